"""A whole run, from options to a result."""

import os
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from memind_lint.app import collector, inputs
from memind_lint.app.inputs import documents
from memind_lint.app.inputs.base import GapsOnly
from memind_lint.app.inputs.checker import Checker
from memind_lint.app.inputs.documents.input import DocumentInput
from memind_lint.app.options import Options
from memind_lint.app.partial_result import PartialResult, gather
from memind_lint.app.plan import Plan, plans
from memind_lint.config.settings import DEFAULT_PROFILE
from memind_lint.contract.scope import ServedPath
from memind_lint.core.address import Address, WholeFile
from memind_lint.core.finding import most_severe
from memind_lint.core.gaps import Unchecked
from memind_lint.core.group import RULESETS
from memind_lint.core.reach import Reach
from memind_lint.core.result import Result, RuleHelp, Setup
from memind_lint.core.words import quoted


def run(options: Options) -> Result:
    return run_plans(plans(options))


def run_plans(planned: Sequence[Plan]) -> Result:
    return combine(planned, [check_plan(plan) for plan in planned])


def partial_results(checker: Checker) -> Iterator[PartialResult]:
    yield from documents.check(checker)
    for kind in checker.plan.kinds:
        yield from import_module(f"{inputs.__name__}.{kind.package}").check(checker)


def check_plan(plan: Plan, parts: Iterable[PartialResult] | None = None) -> Result:
    """One project's result, before any baseline. `parts` are the plan's own, if they are at hand."""
    with collector.paused():
        result = gather(partial_results(Checker(plan)) if parts is None else parts, plan.root)
    if result.checked and not all(map(plan.rule_sources.may_run, plan.catalogue.unloaded)):
        result = gather([result, _unloaded_rules(plan)], plan.root)
    result.groups = {**plan.catalogue.built_in_groups, RULESETS.id: RULESETS}
    settings = plan.settings.path and plan.reader.name(plan.settings.path)
    result.setups = [Setup(settings, name) for name in plan.policies if result.checked]
    for policy in plan.policies.values():
        for rule in policy.rules:
            is_for_code = plan.sources and (rule.subject is ServedPath or rule in plan.catalogue.team)
            if plan.documents or is_for_code or not DocumentInput.takes(rule):
                severity = policy.severities[rule.id]
                result.rules[rule.id] = RuleHelp(rule.id, severity, rule.summary, rule.why, rule.clause, rule.url)
    return result


def combine(planned: Sequence[Plan], results: Sequence[Result]) -> Result:
    """The run's result from those of its projects. Projects that share a baseline are set against it together."""
    by_baseline: dict[object, dict[Plan, Result]] = {}
    for plan, result in zip(planned, results, strict=True):
        by_baseline.setdefault(plan.baseline or plan, {})[plan] = result
    groups = list(by_baseline.values())
    used = [group for group in groups if _uses_baseline(group)]
    if planned[0].options.only_prune and not (used or planned[0].options.changed):
        used = groups  # which says that there is no baseline
    result = _merged([_concluded(group, group in used) for group in groups])
    if (idle := [id for id, met in result.accepted_ids.items() if not met]) and not planned[0].options.changed:
        result.notes.append(
            f"No break in what was compared has the accepted id {quoted(idle, 'or')}; "
            'once its change is merged or withdrawn, remove it from "changes.accepted".'
        )
    return result


def _uses_baseline(projects: dict[Plan, Result]) -> bool:
    """A baseline is not read for projects that a commit leaves alone, nor pruned for one that has none."""
    plan = next(iter(projects))
    if plan.options.only_prune and not plan.baseline:
        from memind_lint.app.baseline import path_of

        return os.path.exists(path_of(plan))
    is_checked = any(one.changed is None or result.files or result.checked for one, result in projects.items())
    return plan.options.update_baseline or bool(plan.baseline and is_checked)


def _merged(results: list[Result]) -> Result:
    return results[0] if len(results) == 1 else gather(results, results[0].root)


def _concluded(projects: dict[Plan, Result], uses_baseline: bool) -> Result:
    result = _merged(list(projects.values()))
    if uses_baseline:
        from memind_lint.app.baseline import apply_baseline

        with collector.paused():
            apply_baseline(result, projects)
    if any(plan.sources for plan in projects):
        _drop_repeats(result)
    for plan, own in projects.items():
        if own.unprefixed and not (plan.settings.path or plan.options.profile) and _judges_contract(result, own):
            result.notes.append(_assumed_contract(own.unprefixed, bool(plan.options.rulesets)))
    return result


def _drop_repeats(result: Result) -> None:
    """A fault in both a document and the code is shown in the code, unless the baseline accepts it in either.

    Both findings meet the baseline first, so that it also serves a run on the document or the code alone.
    """
    accepted = {twin for finding in result.baselined for twin in finding.repeats or ()}
    for finding in result.findings:
        for twin in finding.repeats or ():
            accepted.discard(twin)
            own = twin.operations  # the checklist counts the document's operations as affected too
            twin.operations = Reach(own.labels, own.bits, (*(own.parts or (own,)), finding.operations))
            twin.severity = most_severe(twin.severity, finding.severity)
    result.findings = [one for one in result.findings if one.repeats is None and one not in accepted]


def _judges_contract(result: Result, project: Result) -> bool:
    findings = (finding for finding in result.findings if finding.path in project.files)
    return any(result.group_of(finding.rule).scoped for finding in findings)


def _assumed_contract(unprefixed: list[str], has_rulesets: bool) -> str:
    document = next(filter(None, unprefixed), "DOCUMENT")
    alone = "check it without a house style, pass --profile openapi"
    alone = "run only the ruleset, pass --select spectral" if has_rulesets else alone
    return (
        f"With no settings, the contract {DEFAULT_PROFILE} was assumed, and this API may follow another. "
        f'To draft a profile of your own, run "memind-lint init --infer {document}". '
        f"To {alone}."
    )


def _unloaded_rules(plan: Plan) -> PartialResult:
    advice = plan.rule_sources.advice(plan.reader.name(plan.settings.path or ""))
    message = f"These rules were not run, since they are another checkout's; to trust them, {advice}"
    files = [
        WholeFile(path, plan.reader.name(path), plan.reader.peek(path).decode(errors="replace"))
        for path in plan.catalogue.unloaded
        if not plan.rule_sources.may_run(path)
    ]
    gaps = [Unchecked(Address(file, ()), "file(s) of another checkout's Python rules", message) for file in files]
    return Checker(plan).check(GapsOnly(DocumentInput.kind, gaps, next(iter(plan.policies.values()))))
