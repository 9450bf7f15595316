"""Checks one large document in two processes, each with a share of the rules. The result is that of one process."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from memind_lint.app.inputs.checker import Checker, drop_suppressed
from memind_lint.app.inputs.documents.input import DocumentInput
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.workers import from_both_ends
from memind_lint.core.address import Address, KeyPath
from memind_lint.core.gaps import Gap
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import RuleRun
from memind_lint.model.objects.document import Document


class _SentGap(NamedTuple):
    """A gap with the path of its file, since the file itself is too large to send."""

    kind: type[Gap]
    path: str
    route: KeyPath
    on_value: bool
    details: tuple[str, str, int, str]


class _Share(NamedTuple):
    part: PartialResult
    gaps: Counter[_SentGap]
    used: list[bool]  # for each suppression


def check_in_shares(document: Document, checker: Checker) -> PartialResult:
    input = DocumentInput(document, checker.plan)
    rules = input.policy.rules
    run = RuleRun(rules, document, input.policy.contract)
    run.run_ahead(filter(checker.plan.catalogue.team.__contains__, rules))  # they may print, or keep a state

    def check(claimed: Iterable[Rule]) -> _Share:
        found = {rule: run.hits(rule) for rule in claimed}
        own, gaps = PartialResult(), Counter(map(_sent, input.gaps()))
        raised = [hit for rule in rules for hit in found.get(rule, ())]
        checker.report(input, drop_suppressed(input, raised, own), own)
        return _Share(own, gaps, [one.used for one in input.suppressions])

    part, met = PartialResult(), Counter[_SentGap]()
    for share in from_both_ends(check, rules):
        for finding in share.part.findings:
            finding.operations.labels = document.labels  # reports tell a document by this very list
        part.findings += share.part.findings
        part.exempt.update(share.part.exempt)
        met |= share.gaps
        for suppression, is_used in zip(input.suppressions, share.used, strict=True):
            suppression.used |= is_used
    return checker.conclude(input, [], [_received(gap, document) for gap in met.elements()], part)


def _sent(gap: Gap) -> _SentGap:
    file, route, on_value = gap.address
    return _SentGap(type(gap), file.path, route, on_value, (gap.noun, gap.message, gap.reach, gap.explained_by))


def _received(gap: _SentGap, document: Document) -> Gap:
    return gap.kind(Address(document.resolver.files[gap.path], gap.route, gap.on_value), *gap.details)
