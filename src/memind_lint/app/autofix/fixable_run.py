"""A run that keeps its models, so that fixes can be made for its findings."""

from copy import copy
from typing import Any

from memind_lint.app.autofix.guard import WriteGuard
from memind_lint.app.autofix.shared_files import DocumentGroup
from memind_lint.app.inputs.checker import Checker
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.plan import Plan
from memind_lint.app.run import check_plan, combine, partial_results
from memind_lint.checks.fixing import Fix, FixContext
from memind_lint.core.address import Address, KeyPath
from memind_lint.core.cached import cached_property
from memind_lint.core.finding import Finding
from memind_lint.edit.edits import Edit, Refusal
from memind_lint.engine.run import Hit
from memind_lint.load.read import Reader
from memind_lint.model.objects.document import Document


def replanned(plan: Plan, **changes: Any) -> Plan:
    """The plan with other options and a fresh reader. It keeps its inputs, its rules and its policies."""
    other = copy(plan)
    other.options = plan.options._replace(**changes)
    other.reader = Reader(other.options.buffers, plan.reader.folder)
    other.reader.opened = plan.reader.opened
    return other


class FixableRun:
    def __init__(self, plan: Plan, writes: bool = True) -> None:
        """`writes` is False if the fixes are only to be shown."""
        self.plan, self._writes = replanned(plan, parallel=False), writes
        checker = Checker(self.plan, keeps_inputs=True)
        self.partials: list[PartialResult] = []  # as they were before the baseline, which rewords findings
        self.result = combine([self.plan], [check_plan(self.plan, map(self._kept, partial_results(checker)))])
        self.inputs, self.documents = checker.kept, checker.documents

    def _kept(self, part: PartialResult) -> PartialResult:
        self.partials.append(kept := copy(part))
        if self.plan.baseline:
            kept.findings = list(map(copy, part.findings))
        return part

    @cached_property
    def guard(self) -> WriteGuard:
        """For fixes that are made to these documents alone."""
        files = {file.path for document in self.documents for file in document.files}
        return WriteGuard([DocumentGroup(sorted(self.roots), files)], [self.plan], self._writes)

    @cached_property
    def roots(self) -> set[str]:
        """The paths of the documents that parse."""
        return {document.file.path for document in self.documents}

    @cached_property
    def _origins(self) -> dict[object, list[tuple[Hit, FixContext]]]:
        """Each reported finding that may have a fix, with its hit in every document that raises it."""
        origins: dict[object, list[tuple[Hit, FixContext]]] = {
            _identity(finding): [] for finding in self.result.findings if self.plan.catalogue.has_fix(finding.rule)
        }
        for input, located in self.inputs:
            if context := input.fix_context():
                reported = context.reported = set[Address]()
                for hit, finding in located:
                    if (own := hit.twin or hit).rule.fix and (hits := origins.get(_identity(finding))) is not None:
                        hits.append((own, context))
                        reported.add(own.problem.address)
        return origins

    def fix_for(self, finding: Finding) -> Fix | None:
        """In a file that several documents share, the fix is what all of them ask for."""
        origins = self._origins.get(_identity(finding), [])
        fixes = [fix for hit, context in origins if (fix := context.fix_for(hit))]
        if not fixes or len(fixes) < len(origins):
            return None
        if len(self.documents) == 1:
            return fixes[0]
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
