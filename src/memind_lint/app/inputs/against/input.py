"""The changes between two versions of a document as an input."""

from typing import TYPE_CHECKING

from memind_lint.app.inputs.against.base import BreaksInput
from memind_lint.app.policy import Policy
from memind_lint.diff.comparison import Changes
from memind_lint.diff.verdicts import OPERATION_REMOVED, REMOVALS
from memind_lint.engine.suppress import IdleSuppression, Suppression
from memind_lint.model.suppressions import suppressions_in

if TYPE_CHECKING:
    from memind_lint.baseline.adapter import BaselineAdapter


class ComparisonInput(BreaksInput):
    """`is_whole` is False for a deleted document, and for one of which only the moved operations were compared."""

    def __init__(self, changes: Changes, policy: Policy, *, is_deleted: bool, is_whole: bool) -> None:
        super().__init__(changes, policy, [] if is_deleted else suppressions_in(changes.document))
        self.changes, self.origin, self._is_whole = changes, changes.document.file.name, is_whole
        for suppression in self.suppressions:
            suppression.used = bool(suppression.reason) and _allows_a_later_removal(suppression)

    def is_surely_unused(self, suppression: IdleSuppression) -> bool:
        return self._is_whole

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.app.inputs.against.baseline import ComparisonAdapter

        return ComparisonAdapter(self.changes.document)


def _allows_a_later_removal(suppression: Suppression) -> bool:
    """Whether a suppression stands on the very thing that may be removed, and so is idle until that happens."""
    holder = suppression.scope.route[-2:-1]
    is_on_a_part = holder in (("parameters",), ("properties",), ("responses",), ("headers",))
    return suppression.rule == OPERATION_REMOVED or (suppression.rule in REMOVALS and is_on_a_part)
