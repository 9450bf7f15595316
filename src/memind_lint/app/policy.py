"""A contract, with the rules that are on under it and their severities."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import cast

from memind_lint.app.catalogue import Catalogue
from memind_lint.app.options import Options
from memind_lint.config.profile import Profile
from memind_lint.config.settings import Settings
from memind_lint.contract.contract import Contract
from memind_lint.contract.scope import ServedPath
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Severity
from memind_lint.core.group import RULESETS
from memind_lint.engine.rule import Rule


class Policy:
    """The profile says which rules are on. Then come the settings, and last `--select` and `--ignore`.

    `inputs` are the options that give this run more than documents. A group that needs another one is idle.
    `team` are the team's rules that come with the settings or this profile. Another profile's are off unless named.
    """

    def __init__(
        self,
        profile: Profile,
        settings: Settings,
        options: Options,
        catalogue: Catalogue,
        inputs: Collection[str],
        team: Collection[Rule],
    ) -> None:
        built_in = catalogue.built_in_groups.values()
        self.idle_groups = {group.id: group.needs for group in built_in if group.needs and group.needs not in inputs}
        self._levels: Mapping[str, str] = profile.get("rules", {})
        if catalogue.rulesets:
            self._levels = catalogue.rulesets.levels_with(self._levels)
        self._settings, self._team, self._profile = settings, team, profile
        self._select, self._ignore = _names(options.select), _names(options.ignore)
        _refuse_unknown(settings, profile, catalogue)
        # A team's rule may read any key, and `[contract]` is not written for a profile on the command line.
        layers = [layer for layer in profile.layers if not (options.profile and layer is settings.contract)]
        if layers and not (catalogue.team or catalogue.unloaded):
            from memind_lint.config.idle_keys import refuse_idle_keys

            with_traffic = ["traffic"] * bool(settings.listed["traffic"] or options.traffic)
            named = [*self._levels, *settings.severity, *settings.ignore, *self._select, *with_traffic]
            refuse_idle_keys(profile, layers, named)
        self._catalogue = catalogue
        selected = [catalogue.group(name.partition("/")[0]) for name in self._select]
        self._selects_no_contract_rule = bool(selected) and not any(group.scoped for group in selected)

        always = [group.id for group in sorted(built_in, key=attrgetter("position")) if group.always_loaded]
        named = [*self._levels, *settings.severity, *self._select, *(rule.id for rule in catalogue.team), *always]
        groups = [group for name in named if (group := name.partition("/")[0]) not in self.idle_groups]
        if self._selects_no_contract_rule:  # then the other built-in groups need not be loaded
            unselected = {group.id for group in built_in if not (group.always_loaded or group in selected)}
            groups = [group for group in groups if group not in unselected]
        levels = {rule: self.severity_of(rule) for rule in catalogue.in_groups(groups)}
        self.rules = [rule for rule, level in levels.items() if level]
        self.severities = {rule.id: level for rule, level in levels.items() if level}
        self.has_contract_rules = any(catalogue.group(rule.group).scoped and not rule.always for rule in self.rules)
        self.runs_only_rulesets = {rule.group for rule in self.rules if self.is_asked_for(rule)} == {RULESETS.id}
        is_enforced = any(rule.subject is ServedPath for rule in self.rules) or self._selects_no_contract_rule
        self.contract = Contract(profile, settings.exclude_paths, is_enforced)

    def severity_of(self, rule: Rule) -> Severity | None:
        """None if the rule is off."""
        if rule.always:
            return "error"
        level = self._level_of(rule)
        if level == "off" and rule.group in self._select and self._catalogue.group(rule.group).is_opt_in:
            level = self._settings.severity.get(rule.id, self._levels.get(rule.id, "on"))
        if rule.id in self._select:
            level = "on" if level == "off" else level
        elif self._is_ignored(rule) or (
            self._select and rule.group not in self._select and not self._runs_beside_selection(rule)
        ):
            return None
        if level == "off" or rule.id in self._ignore or (rule.group in self._ignore and rule.id not in self._select):
            return None
        return rule.severity if level == "on" else cast(Severity, level)

    def has_own_severity(self, rule: Rule) -> bool:
        """Whether the profile or the settings name a severity for it, and do not just switch it on."""
        return self._level_of(rule) not in ("on", "off")

    def is_switched_off(self, rule: Rule) -> bool:
        """Whether the profile or the settings keep the rule from running, whatever the command line says."""
        return self._level_of(rule) == "off" or self._is_ignored(rule)

    def is_asked_for(self, rule: Rule) -> bool:
        """False for the rules that run beside any selection, and so are no reason for a run."""
        runs_anyway = self._runs_beside_selection(rule) if self._select else rule.enabled == "by default"
        return not rule.always and (not runs_anyway or not {rule.id, rule.group}.isdisjoint(self._select))

    def is_deselected(self, rule: Rule) -> bool:
        """Whether only `--select` or `--ignore` keeps the rule from running."""
        return self.severity_of(rule) is None and not self.is_switched_off(rule)

    def _runs_beside_selection(self, rule: Rule) -> bool:
        """Whether `--select` leaves a rule on that reports gaps. The contract's scope is no gap for unscoped rules."""
        return rule.reports_gaps and not (self._selects_no_contract_rule and self._catalogue.group(rule.group).scoped)

    def _is_ignored(self, rule: Rule) -> bool:
        """Whether the settings ignore a rule. A severity under its own id brings it back from an ignored group."""
        settings = self._settings
        return rule.id in settings.ignore or (rule.group in settings.ignore and rule.id not in settings.severity)

    def _level_of(self, rule: Rule) -> str:
        """A rule's level by the profile and the settings. A group's level wakes no rule that is off by its id."""
        levels, severity = self._levels, self._settings.severity
        if rule.needs_key and not self._profile.get(rule.needs_key):
            return "off"
        if rule.enabled == "by id":
            return severity.get(rule.id, levels.get(rule.id, "off"))
        level = (
            levels.get(rule.id)
            or levels.get(rule.group)
            or ("on" if rule in self._team or rule.enabled == "by default" else "off")
        )
        has_rule_on = any(name.partition("/")[0] == rule.group and own != "off" for name, own in levels.items())
        if level != "off" or not (has_rule_on or rule.id in levels):
            level = severity.get(rule.group, level)
        if (leader := rule.follows) and rule.id not in levels and level != "off":
            is_ignored = self._is_ignored(leader) or not {leader.id, leader.group}.isdisjoint(self._ignore)
            followed = "off" if is_ignored else self._level_of(leader)
            level = followed if followed == "off" or level == "on" else level
        return severity.get(rule.id, level)


def _names(given: Iterable[str]) -> list[str]:
    return [name.strip() for listed in given for name in listed.split(",") if name.strip()]


def refuse_unknown_selection(options: Options, catalogues: Sequence[Catalogue]) -> None:
    """A team's rule need be known to only one of the run's projects."""
    for flag, given in (("--select", options.select), ("--ignore", options.ignore)):
        for name in _names(given):
            if not any(catalogue.knows(name) for catalogue in catalogues):
                raise LintError(f"{flag}: {catalogues[0].complaint(name)}")


def refuse_idle_run(options: Options, policies: Sequence[Policy]) -> None:
    if policies and not any(policy.is_asked_for(rule) for policy in policies for rule in policy.rules):
        hint = "".join(
            f'; "{group}" needs {flag}'
            for group, flag in policies[0].idle_groups.items()
            if any(name.startswith(group) for name in _names(options.select))
        )
        raise LintError(f"no rule is left to run{hint}")


def refuse_idle_overrides(settings: Settings, catalogue: Catalogue, policies: Sequence[Policy]) -> None:
    """An override changes findings, so it can do nothing for a rule that is off under every profile, or always on."""
    for override in settings.overrides:
        for name, level in override.levels.items():
            rules = [rule for rule in catalogue.in_groups([name.partition("/")[0]]) if name in (rule.id, rule.group)]
            if rules and all(rule.always for rule in rules):
                raise override.written.mistake(("severity", name), "this rule is always an error; take it out")
            if rules and level != "off" and all(one.is_switched_off(rule) for one in policies for rule in rules):
                advice = 'switch it on under [severity], and off in an earlier override with files = ["**"]'
                raise override.written.mistake(("severity", name), f"this is off everywhere; {advice}")


def _refuse_unknown(settings: Settings, profile: Profile, catalogue: Catalogue) -> None:
    tables = [(layer, "rules") for layer in profile.layers]
    tables += [(settings.written, key) for key in ("ignore", "severity") if settings.written]
    tables += [(override.written, "severity") for override in settings.overrides]
    for written, key in tables:
        listed = written.value.get(key) or ()
        for index, name in enumerate(listed):
            if not catalogue.knows(name):
                raise written.mistake((key, index if isinstance(listed, list) else name), catalogue.complaint(name))
