"""Runs a policy's rules over any input."""

from collections.abc import Iterator
from operator import attrgetter
from typing import TYPE_CHECKING

from memind_lint.app.catalogue import Catalogue
from memind_lint.app.inputs.base import Input
from memind_lint.app.partial_result import UNUSED_SUPPRESSION, PartialResult
from memind_lint.app.plan import Plan
from memind_lint.app.policy import Policy
from memind_lint.core.coverage import Coverage
from memind_lint.core.finding import Finding
from memind_lint.core.gaps import Exemption, Gap, Unchecked
from memind_lint.core.group import RULESETS
from memind_lint.engine.locate import locate
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit, Listed, run_rules
from memind_lint.engine.suppress import IdleSuppression, unsuppressed
from memind_lint.model.objects.document import Document

if TYPE_CHECKING:
    from memind_lint.scan.code import Code

Located = list[tuple[Hit, Finding]]


class Checker:
    """Checks the inputs of one plan, and holds the models that later kinds of input are compared with.

    With `keeps_inputs` or with code, it also holds each input with its hits, to make fixes or to link them.
    """

    def __init__(self, plan: Plan, keeps_inputs: bool = False) -> None:
        self.plan, self.keeps_inputs = plan, keeps_inputs
        self.kept: list[tuple[Input, Located]] = []
        self.documents: list[Document] = []  # those that were checked and parse; empty if nothing needs them later
        self.code: Code | None = None  # once it is scanned

    def check(self, input: Input) -> PartialResult:
        return self.conclude(input, input.hits(), list(input.gaps()), PartialResult())

    def conclude(self, input: Input, raised: list[Hit], gaps: list[Gap], part: PartialResult) -> PartialResult:
        """Completes `part` once every rule has run. `raised` are the hits that it has no findings for yet."""
        plan, policy, suppressions = self.plan, input.policy, input.suppressions
        if gaps:
            gaps.sort(key=attrgetter("noun", "message"))  # and not by which process met each
            part.gaps.update(gap.noun for gap in gaps if gap.noun)
            raised += run_rules(policy.rules, _Unexplained(gaps, policy), policy.contract)
        raised = input.with_rulesets(raised)
        hits = drop_suppressed(input, raised, part)
        located = self.report(input, hits + self._unused_suppressions(input), part)
        if plan.options.coverage:
            part.coverage = [_coverage(input, plan.catalogue)]
        if plan.baseline or plan.options.update_baseline:
            rules = [rule for rule in policy.rules if rule.group == "lint" or input.takes(rule)]
            part.extents = input.baseline_adapter().extents(gaps, rules)
        if self.keeps_inputs or plan.sources:
            shown = set(hits)
            input.suppressed = [hit for hit in raised if hit not in shown]
            self.kept.append((input, located))
        part.files |= {one.address.file.path for one in suppressions}
        part.used_suppressions = {(one.address.file.path, one.address.route) for one in suppressions if one.used}
        input.summarise(part)
        return part

    def report(self, input: Input, hits: list[Hit], part: PartialResult) -> Located:
        """Adds a finding to `part` for each hit that the settings keep."""
        plan = self.plan
        if plan.settings.overrides:
            from memind_lint.app.inputs.overrides import overridden

            count, hits = len(hits), overridden(hits, plan.settings.overrides, input)
            part.exempt[Exemption.OVERRIDDEN] += count - len(hits)
        located = locate(hits, input.policy.severities, input.subjects.labels)
        input.amend(located)
        if plan.options.mark_fixable and located:
            _mark_fixable(input, located)
        if plan.baseline or plan.options.update_baseline:
            input.baseline_adapter().identify(located, input.kind, plan.catalogue.team)
        part.files |= {finding.path for _, finding in located}
        part.findings += [
            one for hit, one in located if one.rule != UNUSED_SUPPRESSION or input.is_surely_unused(hit.subject)
        ]
        return located

    def _unused_suppressions(self, input: Input) -> list[Hit]:
        policy, suppressions = input.policy, input.suppressions
        used = {one.address for one in suppressions if one.used}  # a YAML merge gives one several scopes
        idle = [
            IdleSuppression(one, one.rule in policy.severities, self.plan.catalogue.rules)
            for one in suppressions
            # Without the ruleset, nothing is known of its rules.
            if one.address not in used and (self.plan.catalogue.rulesets or one.rule.partition("/")[0] != RULESETS.id)
        ]
        return unsuppressed(run_rules(policy.rules, Listed(idle), policy.contract), suppressions) if idle else []


class _Unexplained:
    """The gaps whose cause no running rule reports, as subjects for the `lint` rules."""

    labels = ()

    def __init__(self, gaps: list[Gap], policy: Policy) -> None:
        self._gaps = [gap for gap in gaps if type(gap) is not Unchecked or gap.explained_by not in policy.severities]

    def subjects(self, rule: Rule) -> list[Gap]:
        return [gap for gap in self._gaps if type(gap) is rule.subject]

    def gaps(self) -> tuple[()]:
        return ()


def drop_suppressed(input: Input, raised: list[Hit], part: PartialResult) -> list[Hit]:
    hits = unsuppressed(raised, input.suppressions)
    part.exempt[Exemption.SUPPRESSED] += len(raised) - len(hits)
    return hits


def _mark_fixable(input: Input, located: Located) -> None:
    if context := input.fix_context():
        for hit, finding in located:
            if (own := hit.twin or hit).rule.fix and (fix := context.fix_for(own)) and not fix.obstacle:
                finding.fixable = fix.safety


def _coverage(input: Input, catalogue: Catalogue) -> Coverage:
    coverage = input.coverage()
    audits = {rule.id: 0 for rule in input.policy.rules if input.suppressions and rule.subject is IdleSuppression}
    return coverage._replace(rules=coverage.rules | audits, left_out=dict(_left_out(input, catalogue)))


def _left_out(input: Input, catalogue: Catalogue) -> Iterator[tuple[str, str]]:
    """The rules and groups that the profile asks for and that did not run on this input, each with its clause."""
    policy = input.policy
    levels = policy.contract.profile.get("rules", {})
    running = [group for rule in policy.rules for group in (rule.group, rule.clause)]
    asked = [name.partition("/")[0] for name, level in levels.items() if level != "off"]
    for group in dict.fromkeys([*asked, *running, *(rule.group for rule in catalogue.team)]):
        if group in running:
            for rule in filter(policy.is_deselected, catalogue.in_groups([group])):
                if input.takes(rule) or not catalogue.group(group).scoped:
                    yield rule.id, rule.clause
        else:
            yield group, group
