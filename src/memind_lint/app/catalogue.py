"""Every rule that a run could use. A built-in group's rules are loaded only when they are asked for."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from memind_lint import checks
from memind_lint.config.value import read_config
from memind_lint.core.cached import cached_property
from memind_lint.core.group import RULESETS, Group
from memind_lint.core.shipped import shipped
from memind_lint.core.words import quote, suggestion
from memind_lint.engine.rule import Rule
from memind_lint.load.read import Reader

if TYPE_CHECKING:
    from memind_lint.spectral.rulesets import Rulesets


class Catalogue:
    """A built-in group's rules are in its package under `checks`, and in `rules/builtin/GROUP.yaml`."""

    def __init__(
        self,
        rule_paths: Sequence[str],
        reader: Reader,
        may_run: Callable[[str], bool] = lambda file: False,
        rulesets: Sequence[str] = (),
    ) -> None:
        self._ruleset_paths = rulesets
        self._rule_paths, self._reader, self._may_run = rule_paths, reader, may_run
        self._loaded: dict[str, list[Rule]] = {}
        folders = [name for name in os.listdir(checks.__path__[0]) if _is_module(name) and name != "fixing"]
        packages = (import_module(f"{checks.__name__}.{name}") for name in folders)
        self._packages = dict(sorted((package.GROUP.id, package) for package in packages))
        self.built_in_groups: dict[str, Group] = {id: package.GROUP for id, package in self._packages.items()}

    @cached_property
    def _team(self) -> tuple[list[Rule], list[str], dict[str, str]]:
        if not self._rule_paths:
            return [], [], {}
        from memind_lint.team_rules.loader import TeamRules

        taken = [id for id, group in self.built_in_groups.items() if not group.is_opt_in]
        found = TeamRules(self._rule_paths, self._reader, self._may_run, [*taken, RULESETS.id])
        return found.rules, found.unloaded, found.files

    @cached_property
    def rulesets(self) -> "Rulesets | None":
        if not self._ruleset_paths:
            return None
        from memind_lint.spectral.rulesets import Rulesets

        return Rulesets(self._ruleset_paths, self._reader)

    @property
    def team(self) -> list[Rule]:
        return self._team[0]

    @property
    def unloaded(self) -> list[str]:
        """The Python files under `rule-paths` that were not run."""
        return self._team[1]

    def file_of(self, rule: Rule) -> str:
        """Where one of the team's rules is written."""
        return self._team[2][rule.id]

    @property
    def groups(self) -> list[str]:
        return list(
            dict.fromkeys(
                [*self._packages, *(rule.group for rule in self.team), *[RULESETS.id] * bool(self._ruleset_paths)]
            )
        )

    def in_groups(self, groups: Iterable[str]) -> list[Rule]:
        groups = list(dict.fromkeys(groups))
        built_in = [rule for group in groups for rule in self._built_in(group)]
        from_rulesets = self.rulesets.rules if RULESETS.id in groups and self.rulesets else []
        return [*built_in, *(rule for rule in self.team if rule.group in groups), *from_rulesets]

    def group(self, id: str) -> Group:
        return self.built_in_groups.get(id) or (RULESETS if id == RULESETS.id else Group(id, id))

    def _built_in(self, group: str) -> list[Rule]:
        """In the order of their files' names, which is also the order of findings at one place."""
        if self.group(group).is_opt_in and any(rule.group == group for rule in self.team):
            return []
        if group not in self._loaded and (package := self._packages.get(group)):
            modules = [name for name in os.listdir(package.__path__[0]) if _is_module(name, ".py")]
            files = {*modules, *{f"{group}.yaml"}.intersection(os.listdir(shipped("rules", "builtin")))} - {"fixes.py"}
            self._loaded[group] = [rule for name in sorted(files) for rule in self._rules_of(package, name)]
        return self._loaded.get(group, [])

    def _rules_of(self, package: ModuleType, name: str) -> list[Rule]:
        if name.endswith(".py"):
            module = import_module(f"{package.__name__}.{name.removesuffix('.py')}")
            return [value for value in vars(module).values() if isinstance(value, Rule)]
        from memind_lint.team_rules.language.compiler import compile_rule, rules_in

        return [compile_rule(one) for one in rules_in(read_config(shipped("rules", "builtin", name), self._reader))]

    def knows(self, name: str) -> bool:
        """Whether a name is a rule or a group. With Python files unloaded, any name of a team's own may be one."""
        group = name.partition("/")[0]
        if name in self.groups or (self.unloaded and (group not in self._packages or self.group(group).is_opt_in)):
            return True
        return any(rule.id == name for rule in self.in_groups([group]))

    def complaint(self, name: str) -> str:
        """What to say of an unknown name. A name that lacks only its group is nearest to that rule."""
        if name.partition("/")[0] == RULESETS.id and not self.rulesets:
            return f'{quote(name)} needs a ruleset; pass --ruleset, or set "rulesets" in the settings'
        whole = next((id for id in sorted(self.rules) if id.partition("/")[2] == name), name)
        return f"there is no rule or group {quote(name)}{suggestion(whole, [*self.rules, *self.groups], 0.5)}"

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """All rules, by id. Those in unloaded Python files have stand-ins, so that their suppressions are known."""
        sources = (self._reader.peek(path).decode(errors="replace") for path in self.unloaded)
        ids = [id for source in sources for id in re.findall(r"""\brule\(\s*(?:id\s*=\s*)?["']([^"']+)""", source)]
        stand_ins = [Rule(id, type(None), lambda nothing: None, summary=id) for id in ids]
        return {rule.id: rule for rule in (*stand_ins, *self.in_groups(self.groups))}


def _is_module(name: str, extension: str = "") -> bool:
    """Without an extension, whether a folder's entry is named like a package."""
    return name.endswith(extension) and name.removesuffix(extension).isidentifier() and not name.startswith("_")
