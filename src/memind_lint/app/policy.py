"""A contract, with the rules that are on under it and their severities."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, cast

from memind_lint.app.catalogue import Catalogue
from memind_lint.app.options import Options
from memind_lint.config.settings import Settings
from memind_lint.contract.contract import Contract
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Severity
from memind_lint.core.words import quote, suggestion
from memind_lint.engine.rule import Rule


class Policy:
    """The profile says which rules are on. Then come the settings, and last `--select` and `--ignore`.

    `idle_groups` have nothing to look at in this run, as `source` has without `--source`.
    """

    def __init__(
        self,
        profile: Mapping[str, Any],
        settings: Settings,
        options: Options,
        catalogue: Catalogue,
        idle_groups: Collection[str],
    ) -> None:
        self.contract = Contract(profile, settings.exclude_paths)
        self._levels: Mapping[str, str] = profile.get("rules", {})
        self._settings, self._team = settings, catalogue.team
        self._select, self._ignore = _names(options.select), _names(options.ignore)
        _refuse_unknown(self._select, "--select", catalogue)
        _refuse_unknown(self._ignore, "--ignore", catalogue)
        _refuse_unknown([*settings.ignore, *settings.severity], settings.path or "the settings", catalogue)

        named = [
            *self._levels,
            *settings.severity,
            *self._select,
            *(rule.id for rule in catalogue.team),
            "openapi",
            "source",
        ]
        groups = [
            group for group in dict.fromkeys(name.partition("/")[0] for name in named) if group not in idle_groups
        ]
        levels = {rule: self.severity_of(rule) for rule in catalogue.in_groups(groups)}
        self.rules = [rule for rule, level in levels.items() if level]
        self.severities = {rule.id: level for rule, level in levels.items() if level}
        if all(rule.always for rule in self.rules):
            hint = "".join(
                f'; "{group}" needs {flag}'
                for group, flag in _NEEDS.items()
                if group in idle_groups and any(name.startswith(group) for name in self._select)
            )
            raise LintError(f"no rule is left to run{hint}")

    def severity_of(self, rule: Rule) -> Severity | None:
        """None if the rule is off."""
        if rule.always:
            return "error"
        names, settings = {rule.id, rule.group}, self._settings
        level = self._levels.get(rule.id) or self._levels.get(rule.group) or ("on" if rule in self._team else "off")
        if level != "off" or rule.group not in self._levels:
            level = settings.severity.get(rule.group, level)
        level = settings.severity.get(rule.id, level)
        if rule.id in self._select:
            level = "on" if level == "off" else level
        elif (self._select and rule.group not in self._select) or not names.isdisjoint(settings.ignore):
            return None
        if level == "off" or rule.id in self._ignore or (rule.group in self._ignore and rule.id not in self._select):
            return None
        return rule.severity if level == "on" else cast(Severity, level)


_NEEDS = {"source": "--source", "breaking": "--against"}


def _names(given: Iterable[str]) -> list[str]:
    return [name.strip() for listed in given for name in listed.split(",") if name.strip()]


def _refuse_unknown(names: Iterable[str], origin: str, catalogue: Catalogue) -> None:
    for name in names:
        group = name.partition("/")[0]
        if name not in catalogue.groups and name not in (rule.id for rule in catalogue.in_groups([group])):
            choices = [*catalogue.rules, *catalogue.groups]
            raise LintError(f"{origin}: there is no rule or group {quote(name)}{suggestion(name, choices, 0.5)}")
