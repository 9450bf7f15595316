"""A project's rulesets, as rules for the catalogue and as hits for the engine. All else here serves this module."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from memind_lint.core.errors import LintError
from memind_lint.core.finding import Severity
from memind_lint.core.group import RULESETS
from memind_lint.core.problem import Problem
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit, run_rules
from memind_lint.engine.suppress import Suppression
from memind_lint.load.read import Reader
from memind_lint.model.build.references import Resolver
from memind_lint.model.objects.document import Document
from memind_lint.model.suppressions import KEY
from memind_lint.spectral.calls import Context
from memind_lint.spectral.lines import addresses_of
from memind_lint.spectral.modules import gather_modules
from memind_lint.spectral.program import Program, fits
from memind_lint.spectral.ruleset import Ruleset, RuleSpec
from memind_lint.spectral.ruleset_file import RulesetFiles
from memind_lint.spectral.run import Breach, find_breaches, formats_of, room_to_recurse
from memind_lint.spectral.twins import Reported, RulesetHit, once_each
from memind_lint.spectral.view import View

_UNRECOGNIZED = "unrecognized-format"


class Rulesets:
    """Where several rulesets have a rule of one name, the last one's stands."""

    def __init__(self, paths: Sequence[str], reader: Reader) -> None:
        self._reader = reader
        self._files = files = RulesetFiles(reader)
        for path in paths:
            if not reader.exists(path):
                cause = "is a folder; name the ruleset's file" if os.path.isdir(path) else "does not exist"
                raise LintError(f"the ruleset {reader.name(path)} {cause}")
        self._rulesets = [
            Ruleset(path, files.read(path), files.built_in("base")) for path in map(reader.resolve, paths)
        ]
        self._usual = {name: rule for one in self._rulesets for name, rule in one.rules.items()}
        self._programs: dict[object, dict[bool, Program]] = {}
        self._modules: dict[frozenset[str], dict[str, Any]] = {}
        self.notes = files.notes
        specs = dict(self._usual)
        for variant in (variant for one in self._rulesets for variant in one.variants()):
            specs |= {name: rule for name, rule in variant.items() if name not in specs or not specs[name].reports}
        self._rules = {name: _as_rule(spec) for name, spec in specs.items()}
        self.rules = list(self._rules.values())
        self._off = {_id(name): "off" for name, spec in specs.items() if not spec.reports}
        switched_off = (spec for spec in self._usual.values() if spec.is_switched and not spec.reports)
        self._twins_off = {twin: "off" for spec in switched_off for twin in spec.same_as}

    def levels_with(self, profile: Mapping[str, str]) -> dict[str, str]:
        """A profile's `rules`, with the rulesets'. A switch under Spectral's name holds for our own rule too."""
        return {RULESETS.id: "on", **self._off, **profile, **self._twins_off}

    @property
    def paths(self) -> set[str]:
        """Every file that they are made of."""
        return {*self._files.paths, *gather_modules(self._files.functions, self._reader)}

    def paths_in(self, document: Document) -> set[str]:
        """The files that a document is made of for a ruleset, which follows a `$ref` wherever it stands."""
        resolver = Resolver(document.file, self._reader, has_identifiers=False)
        resolver.files |= document.resolver.files
        with room_to_recurse():
            View(document.file, resolver.resolve)
        return {*resolver.files, *resolver.missing}

    def check(
        self,
        document: Document,
        raised: list[Hit],
        suppressions: Sequence[Suppression],
        severities: Mapping[str, Severity],
        fixed: Collection[str],
        in_groups: Callable[[list[str]], list[Rule]],
    ) -> list[Hit]:
        """What our own rules `raised`, with the hits of the rulesets' rules that are in `severities`, each fault once.

        The severity there stands for the rules in `fixed`; for the others, the ruleset has it for each file.
        """

        def problems_of(rule_id: str) -> list[Problem]:
            if rule_id in severities:
                return [hit.problem for hit in raised if hit.rule.id == rule_id]
            rules = [rule for rule in in_groups([rule_id.partition("/")[0]]) if rule.id == rule_id]
            return [hit.problem for hit in run_rules(rules, document, document.contract)]

        formats = formats_of(document.raw)
        rules = self._rules_for(document.file.path, formats)
        usual = {rule: self._severity(rule, severities, fixed) for rule in rules if _id(rule.name) in severities}
        running = tuple(rule for rule, severity in usual.items() if severity or rule.reports)
        if not running:
            return raised
        with room_to_recurse():
            context = Context(
                View(document.file, document.resolver.resolve), document.version, formats, problems_of, {}
            )
            breaches = find_breaches(self._compiled(running, formats), context, self._sources)
        nodes = {id(node.raw): node for node in document.all_nodes()} if breaches else {}
        reported = []
        breaches = [one for one in breaches if KEY not in one.place.route]  # a suppression is ours, not the API's
        for breach, address in zip(breaches, addresses_of(breaches), strict=True):
            rule, (file, route, *_) = breach.rule, breach.place
            problem = Problem(address, breach.message, tuple(breach.missing), values=breach.values)
            hit = RulesetHit(self._rules[rule.name], _nearest_node(breach, nodes) or document, problem)
            hit.severity = (
                rules[rule].severity_at(rule, file.path, route, usual[rule]) if rule.by_pointer else usual[rule]
            )
            is_chosen = rule.is_switched or hit.rule.id in fixed or hit.severity != usual[rule]
            reported.append(Reported(hit, breach, is_chosen))
        # A twin that the rulesets switch off for every file runs only because the settings ask for it.
        off = {twin for rule in rules if rule.is_switched and not rule.reports for twin in rule.same_as}
        off -= self._twins_off.keys()
        return once_each([hit for hit in raised if hit.rule.id not in off], reported, suppressions, severities)

    def _rules_for(self, path: str, formats: frozenset[str]) -> dict[RuleSpec, Ruleset]:
        named = {name: (rule, one) for one in self._rulesets for name, rule in one.rules_for(path).items()}
        listed = [rule.keys["formats"] for rule, _ in named.values() if rule.keys["formats"] is not None]
        if not listed or any(fits(one, formats) for one in listed):
            del named[_UNRECOGNIZED]
        return {rule: ruleset for rule, ruleset in named.values() if fits(rule.keys["formats"], formats)}

    def _severity(self, rule: RuleSpec, severities: Mapping[str, Severity], fixed: Collection[str]) -> Severity | None:
        """A rule that runs although no ruleset has it on was switched on by the settings or the command."""
        own, rule_id = rule.severity if rule.is_on else None, _id(rule.name)
        return severities[rule_id] if rule_id in self._off or (own and rule_id in fixed) else own

    def _compiled(self, rules: tuple[RuleSpec, ...], formats: frozenset[str]) -> dict[bool, Program]:
        if (key := (rules, formats)) not in self._programs:
            programs = self._programs[key] = {
                is_resolved: Program([one for one in rules if one.keys.get("resolved", True) is is_resolved], formats)
                for is_resolved in (True, False)
            }
            self.notes += [note for program in programs.values() for note in program.notes]
        return self._programs[key]

    def _sources(self, scripts: Iterable[str]) -> dict[str, Any]:
        if (key := frozenset(scripts)) not in self._modules:
            self._modules[key] = gather_modules(sorted(key), self._reader)
        return self._modules[key]


def _id(name: str) -> str:
    return f"{RULESETS.id}/{name}"


def _as_rule(spec: RuleSpec) -> Rule:
    """The engine hands it the document for the record only: `Rulesets.check` runs all such rules in one walk."""
    keys = spec.keys
    summary, _, why = (keys.get("description") or keys.get("message") or spec.name).strip().partition("\n\n")
    severities = [one for one in (spec.severity, *(one for _, _, one in spec.by_pointer)) if one]
    return Rule(
        _id(spec.name),
        Document,
        lambda document: None,
        summary=" ".join(summary.split()),
        why=why.strip(),
        severity=severities[0] if severities else "warning",
        everywhere=True,
        applies=lambda document: fits(keys["formats"], formats_of(document.raw)),
        documentation_url=keys.get("documentationUrl", ""),
    )


def _nearest_node(breach: Breach, nodes: dict[int, Any]) -> Any:
    """The innermost object of the model around a breach, which knows the operations that lead to it."""
    value = breach.place.file.value
    node = nodes.get(id(value))
    try:
        for key in breach.place.route:
            node = nodes.get(id(value := value[key]), node)
    except (LookupError, TypeError):
        pass
    return node
