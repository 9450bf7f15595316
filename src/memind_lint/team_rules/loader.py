"""Loads a team's rules from its `rule-paths`."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence

from memind_lint.config.validation import published, validate
from memind_lint.config.value import ConfigValue, read_config
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote, quoted
from memind_lint.engine.rule import Rule
from memind_lint.load.read import Reader
from memind_lint.team_rules.language.compiler import compile_rule, rules_in

_EXTENSIONS = (".yaml", ".yml", ".py")
_VERSIONS = ("2", "2.0", "3", "3.0", "3.1", "3.2")
_IS_NO_RULE_FILE = re.compile(r"[._]|test_.*\.py|conftest\.py|.*_test\.py").match


class TeamRules:
    """The rules under `rule-paths`. `unloaded` lists the Python files passed over where no code may be run."""

    def __init__(
        self, paths: Sequence[str], reader: Reader, may_run: Callable[[str], bool], taken: Collection[str]
    ) -> None:
        self.rules: list[Rule] = []
        self.unloaded: list[str] = []
        self._reader = reader
        self._taken = taken
        self.files: dict[str, str] = {}  # by the id of the rule
        seen: set[str] = set()
        for path in paths:
            files = [path] if reader.exists(path) else list(_files_below(path))
            fresh = [file for file in files if os.path.realpath(file) not in seen]
            seen.update(map(os.path.realpath, fresh))
            count = len(self.rules) + len(self.unloaded)
            self._load(fresh, may_run)
            if fresh == files and count == len(self.rules) + len(self.unloaded):
                advice = "add a .yaml rule or a .py file with @rule, or take it out of rule-paths"
                raise LintError(f"there is no rule in {reader.name(path)}; {advice}")

    def _load(self, files: list[str], may_run: Callable[[str], bool]) -> None:
        code = [file for file in files if file.lower().endswith(".py")]
        for file in (file for file in files if file not in code):
            written = read_config(file, self._reader)
            for one in () if _is_profile(written) else rules_in(written):
                validate(one, "rule")
                self._add(compile_rule(one), file)
        self.unloaded += [file for file in code if not may_run(file)]
        if code := list(filter(may_run, code)):
            from memind_lint.team_rules.python_rules import rules_defined_in

            for rule, file in rules_defined_in(code, self._reader):
                self._add(rule, file)

    def _add(self, rule: Rule, file: str) -> None:
        origin = self._reader.name(file)
        form = published("rule.schema.json")["definitions"]["rule"]["properties"]["id"]
        if not re.fullmatch(form["pattern"], str(rule.id)):
            raise LintError(f"{origin}: the id {quote(rule.id)} must be {form['description']}")
        if rule.group in self._taken:
            own = quote("acme/" + rule.id.partition("/")[2])
            raise LintError(f"{origin}: the group {quote(rule.group)} is built in; use one of your own, as in {own}")
        if rule.documentation_url and not rule.url:
            raise LintError(f'{origin}: the documentation URL of {rule.id} must start with "https://" or "http://"')
        if stray := next((one for one in rule.versions if one not in _VERSIONS), None):
            raise LintError(f"{origin}: {rule.id} names the version {quote(stray)}; use {quoted(_VERSIONS, 'or')}")
        if rule.versions and rule.subject.__name__ == "Endpoint":
            raise LintError(f"{origin}: {rule.id} is for code, which has no OpenAPI version; remove its versions")
        if rule.versions and rule.subject.__name__ == "Server" and {*rule.versions} <= {"2", "2.0"}:
            raise LintError(f"{origin}: {rule.id} is for servers, which Swagger 2.0 lacks; test a document's raw.host")
        if rule.id in self.files:
            other = self._reader.name(self.files[rule.id])
            raise LintError(f"{origin}: {quote(rule.id)} is also the id of a rule in {other}; rename one")
        self.files[rule.id] = file
        self.rules.append(rule)


def _files_below(folder: str) -> Iterator[str]:
    """The rule files below a folder. `.gitignore` is not read, since the folder may be one that CI fetches."""

    def refuse(error: OSError) -> None:
        raise LintError(f"cannot read {error.filename}: {error.strerror}")

    for current, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name[0] not in "._" and name not in ("node_modules", "venv"))
        for name in sorted(names):
            if name.lower().endswith(_EXTENSIONS) and not _IS_NO_RULE_FILE(name):
                yield os.path.join(current, name)


def _is_profile(written: ConfigValue) -> bool:
    """Whether a YAML file is a profile, which often lies beside a team's rules."""
    value = written.value
    if not isinstance(value, dict) or not value.keys() <= published("profile.schema.json")["properties"].keys():
        return False
    levels = value.get("rules", {})
    return bool(value) and isinstance(levels, dict) and not any(isinstance(one, dict) for one in levels.values())
