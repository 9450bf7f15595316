"""What checking one input gave, and how several such parts make a result."""

from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from memind_lint.core.address import KeyPath
from memind_lint.core.finding import Finding, most_severe
from memind_lint.core.gaps import Exemption
from memind_lint.core.result import Result

UNUSED_SUPPRESSION = "lint/unused-suppression"


class PartialResult(Result):
    """Plain data, so that it can come back from another process. `gather` works out `skipped` from its two counts."""

    def __init__(self) -> None:
        super().__init__(root="")
        self.exempt: Counter[Exemption] = Counter()
        self.gaps: Counter[str] = Counter()  # by noun; only `Checker` writes it


def gather(partials: Iterable[Result], root: str) -> Result:
    """The partial results of one project, or the results of several."""
    result = Result(root)
    is_shared = False
    for part in partials:
        is_shared = is_shared or not result.files.isdisjoint(part.files)
        result.findings += part.findings
        result.checked += part.checked
        result.notes += part.notes
        result.changes += part.changes
        result.accepted_ids.update(part.accepted_ids)
        result.unprefixed += part.unprefixed
        result.coverage += part.coverage
        result.seen += part.seen
        result.extents += part.extents
        result.inputs |= part.inputs
        result.files |= part.files
        result.used_suppressions |= part.used_suppressions
        result.skipped += part.skipped
        result.rules |= part.rules
        result.groups |= part.groups
        result.setups += part.setups
        result.baselined += part.baselined
        if isinstance(part, PartialResult):
            result.skipped += Counter({str(exemption): number for exemption, number in part.exempt.items()})
            result.skipped += part.gaps
    result.notes = list(dict.fromkeys(result.notes))
    if is_shared:
        result.findings = _once_each(result.findings, result.used_suppressions)
    result.findings.sort(key=attrgetter("file", "line", "column"))
    return result


def _once_each(findings: list[Finding], used: set[tuple[str, KeyPath]]) -> list[Finding]:
    """A file that several documents share has each fault once, and a suppression that any of them needs is in use."""
    distinct: dict[object, Finding] = {}
    for finding in findings:
        if finding.rule == UNUSED_SUPPRESSION and (finding.path, finding.route) in used:
            continue
        first = distinct.setdefault(
            (finding.path, finding.line, finding.column, finding.rule, finding.message), finding
        )
        if first is not finding:
            first.operations |= finding.operations
            first.severity = most_severe(first.severity, finding.severity)  # projects may differ
    return list(distinct.values())
