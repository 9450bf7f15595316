"""The changes between two versions of a document as an input."""

from typing import TYPE_CHECKING

from memind_lint.app.inputs.against.allowed import summarise_allowed
from memind_lint.app.inputs.base import Input
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.policy import Policy
from memind_lint.core.coverage import Coverage
from memind_lint.diff.breaks import Break
from memind_lint.diff.comparison import Changes
from memind_lint.diff.verdicts import OPERATION_REMOVED, REMOVALS
from memind_lint.engine.suppress import IdleSuppression, Suppression
from memind_lint.model.suppressions import suppressions_in

if TYPE_CHECKING:
    from memind_lint.baseline.adapter import BaselineAdapter


class ComparisonInput(Input):
    """`is_whole` is False for a deleted document, and for one of which only the moved operations were compared."""

    kind = "comparison"
    subject_types = (Break,)

    def __init__(self, changes: Changes, policy: Policy, *, is_deleted: bool, is_whole: bool) -> None:
        super().__init__(changes, policy, [] if is_deleted else suppressions_in(changes.document))
        self._changes, self._is_whole = changes, is_whole
        for suppression in self.suppressions:
            suppression.used = bool(suppression.reason) and _allows_a_later_removal(suppression)

    def is_surely_unused(self, suppression: IdleSuppression) -> bool:
        return self._is_whole

    def summarise(self, part: PartialResult) -> None:
        part.checked["operation(s) of an earlier version"] = self._changes.compared.bit_count()
        summarise_allowed(self._changes, self.policy.severities, part)

    def coverage(self) -> Coverage:
        changes = self._changes
        rules = {rule.id: changes.compared for rule in self.policy.rules if changes.compared and self.takes(rule)}
        return Coverage(changes.document.file.name, changes.labels, {}, rules, {})

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.app.inputs.against.baseline import ComparisonAdapter

        return ComparisonAdapter(self._changes.document)


def _allows_a_later_removal(suppression: Suppression) -> bool:
    """Whether a suppression stands on the very thing that may be removed, and so is idle until that happens."""
    holder = suppression.scope.route[-2:-1]
    is_on_a_part = holder in (("parameters",), ("properties",), ("responses",), ("headers",))
    return suppression.rule == OPERATION_REMOVED or (suppression.rule in REMOVALS and is_on_a_part)
