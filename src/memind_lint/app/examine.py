"""Runs a policy's rules over anything that offers subjects: a document, scanned code, or changes."""

from collections.abc import Sequence

from memind_lint.app.outcome import Outcome
from memind_lint.app.plan import Plan
from memind_lint.app.policy import Policy
from memind_lint.engine.locate import locate
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Subjects, run_rules
from memind_lint.engine.suppress import IdleSuppression, Suppression, unsuppressed


def examine(source: Subjects, suppressions: Sequence[Suppression], policy: Policy, plan: Plan) -> Outcome:
    outcome = Outcome()
    raised = run_rules(policy.rules, source, policy.contract)
    hits = unsuppressed(raised, suppressions)
    outcome.skipped["suppressed finding"] = len(raised) - len(hits)
    used = {one.address for one in suppressions if one.used}  # a YAML merge gives one several scopes
    if idle := [one for one in suppressions if one.address not in used]:
        audit = _Audit([IdleSuppression(one, one.rule in policy.severities, plan.catalogue.rules) for one in idle])
        hits += unsuppressed(run_rules(policy.rules, audit, policy.contract), suppressions)
    located = locate(hits, policy.severities, source.labels)
    if plan.options.mark_fixable and located:
        from memind_lint.app.fixing import mark_fixable

        mark_fixable(source, located, policy.severities)
    if plan.options.coverage:
        from memind_lint.app.coverage import coverage_of

        outcome.coverage = [coverage_of(source, suppressions, policy, plan.catalogue)]
    if plan.options.observe:
        plan.options.observe(source, located)
    outcome.findings = [finding for _, finding in located]
    outcome.files = {finding.path for finding in outcome.findings} | {one.address.file.path for one in suppressions}
    outcome.used_suppressions = {(one.address.file.path, one.address.route) for one in suppressions if one.used}
    return outcome


class _Audit:
    labels = ()

    def __init__(self, idle: list[IdleSuppression]) -> None:
        self._idle = idle

    def subjects(self, rule: Rule) -> list[IdleSuppression]:
        return self._idle if rule.subject is IdleSuppression else []
