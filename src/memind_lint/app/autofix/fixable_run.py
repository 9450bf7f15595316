"""A run that keeps its models, so that fixes can be made for its findings."""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from typing import Any

from memind_lint.app.autofix.protected_files import ProtectedFiles
from memind_lint.app.autofix.shared_files import DocumentGroup
from memind_lint.app.inputs.checker import Checker
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.plan import Plan
from memind_lint.app.run import check_plan, combine, partial_results
from memind_lint.checks.fixing import Fix, FixContext
from memind_lint.core.address import KeyPath
from memind_lint.core.cached import cached_property
from memind_lint.core.finding import Finding
from memind_lint.edit.edits import Edit, Refusal
from memind_lint.load.data_file import DataFile
from memind_lint.model.objects.document import Document


def replanned(plan: Plan, files: Mapping[str, str | bytes | DataFile] | None = None, **changes: Any) -> Plan:
    """The plan with other options, and with other contents for these real paths. It keeps its rules and policies."""
    other = copy(plan)
    other.reader = copy(plan.reader)
    other.reader.buffers = {**plan.reader.buffers, **(files or {})}
    other.options = plan.options._replace(buffers=other.reader.buffers, **changes)
    return other


class FixableRun:
    def __init__(self, plan: Plan, writes: bool = True) -> None:
        """`writes` is False if the fixes are only to be shown."""
        self.plan, self._writes = replanned(plan, parallel=False, mark_fixable=False), writes
        checker = Checker(self.plan, keeps_inputs=True)
        self._partials: list[PartialResult] = []
        self._unworded: dict[Finding, Finding] = {}  # as each was before the baseline, which rewords findings
        self.result = combine([self.plan], [check_plan(self.plan, map(self._kept, partial_results(checker)))])
        self.inputs, self.documents = checker.kept, checker.documents

    def _kept(self, part: PartialResult) -> PartialResult:
        self._partials.append(kept := copy(part))
        if self.plan.baseline:
            kept.findings = list(map(copy, part.findings))
            self._unworded.update(zip(part.findings, kept.findings, strict=True))
        return part

    def partials(self, mark_fixable: bool) -> list[PartialResult]:
        """What a plain run on the same files would gather. Marking waits until now, since most runs are only trials."""
        for finding, (fix, _) in self._fixes.items() if mark_fixable else ():
            if fix and not fix.obstacle:
                self._unworded.get(finding, finding).fixable = fix.safety
        return self._partials

    @property
    def files(self) -> dict[str, DataFile]:
        """All that the documents are made of, by path."""
        return {file.path: file for document in self.documents for file in document.files}

    @cached_property
    def protected(self) -> ProtectedFiles:
        """For fixes that are made to these documents alone."""
        return ProtectedFiles([DocumentGroup(sorted(self.roots), set(self.files))], [self.plan], self._writes)

    @cached_property
    def roots(self) -> set[str]:
        """The paths of the documents that parse."""
        return {document.file.path for document in self.documents}

    @cached_property
    def _fixes(self) -> dict[Finding, tuple[Fix | None, FixContext]]:
        """For each document's own findings whose rule has a fix, the baselined ones included."""
        fixes = {}
        reported = set(map(_identity, self.result.findings)) if self.plan.baseline else None
        for input, located in self.inputs:
            if context := input.fix_context():
                fixable = [(own, finding) for hit, finding in located if (own := hit.twin or hit).rule.fix]
                context.reported = {
                    hit.problem.address for hit, one in fixable if reported is None or _identity(one) in reported
                }
                fixes.update({finding: (context.fix_for(hit), context) for hit, finding in fixable})
        return fixes

    @cached_property
    def _origins(self) -> dict[object, list[tuple[Fix | None, FixContext]]]:
        """The fixes of one finding, from every document that raises it."""
        origins = defaultdict(list)
        for finding, origin in self._fixes.items():
            origins[_identity(finding)].append(origin)
        return origins

    def fix_for(self, finding: Finding) -> Fix | None:
        """In a file that several documents share, the fix is what all of them ask for."""
        if finding not in self._fixes:
            return None
        if len(self.documents) == 1:
            return self._fixes[finding][0]
        origins = self._origins[_identity(finding)]
        fixes = [fix for fix, _ in origins if fix]
        if len(fixes) < len(origins):
            return None
        raising = {context.document for _, context in origins}

        def edits() -> list[Edit]:
            lists = [fix.edits() for fix in fixes]
            together = tuple(map(id, lists))
            if together not in self._joined:
                self._joined[together] = lists, [edit for edits in lists for edit in edits]
            places = (finding.route[:depth] for depth in range(len(finding.route) + 1))
            if not all(raising.issuperset(self._users.get((finding.path, route), ())) for route in places):
                raise Refusal("another document uses what would change, and has no such finding")
            return self._joined[together][1]

        safety = max(fix.safety for fix in fixes)
        return Fix(safety, fixes[0].title, edits, max(fix.obstacle for fix in fixes))

    @cached_property
    def _joined(self) -> dict[tuple[int, ...], tuple[object, list[Edit]]]:
        """Each union of lists of edits, beside the lists themselves, which keeps their ids from being reused."""
        return {}

    @cached_property
    def _users(self) -> dict[tuple[str, KeyPath], set[Document]]:
        """The documents that take each object from a file other than their own."""
        users: dict[tuple[str, KeyPath], set[Document]] = {}
        for document in self.documents:
            for node in document.all_nodes():
                if node.file is not document.file:
                    users.setdefault((node.file.path, node.route), set()).add(document)
        return users


def _identity(finding: Finding) -> object:
    return finding.path, finding.line, finding.column, finding.rule, finding.parts
