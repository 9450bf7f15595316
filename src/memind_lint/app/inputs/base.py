"""What every kind of input provides. `Checker` knows an input through this alone."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from memind_lint.app.partial_result import PartialResult
from memind_lint.app.policy import Policy
from memind_lint.core.coverage import Coverage
from memind_lint.core.finding import Finding
from memind_lint.core.gaps import Gap
from memind_lint.core.words import quoted
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit, Listed, Subjects, run_rules
from memind_lint.engine.suppress import IdleSuppression, Suppression

if TYPE_CHECKING:
    from memind_lint.baseline.adapter import BaselineAdapter
    from memind_lint.checks.fixing import FixContext


class Input:
    """One thing that rules run over, such as a document or a project's code."""

    kind: str  # baselines record it, so its spelling is fixed
    subject_types: tuple[type, ...] = ()

    def __init__(self, subjects: Subjects, policy: Policy, suppressions: Sequence[Suppression] = ()) -> None:
        self.subjects, self.policy, self.suppressions = subjects, policy, suppressions
        self.suppressed: list[Hit] = []  # set by `Checker`, where it keeps the input

    @classmethod
    def takes(cls, rule: Rule) -> bool:
        return issubclass(rule.subject, cls.subject_types)

    def hits(self) -> list[Hit]:
        return run_rules(self.policy.rules, self.subjects, self.policy.contract)

    def gaps(self) -> Iterable[Gap]:
        return self.subjects.gaps()

    def with_rulesets(self, raised: list[Hit]) -> list[Hit]:
        """The hits of our own rules, with those of any Spectral rulesets."""
        return raised

    def amend(self, located: list[tuple[Hit, Finding]]) -> None:
        """Changes the findings as soon as they are made, before a baseline or a report sees them."""

    def summarise(self, part: PartialResult) -> None:
        """Adds what was checked and what was exempt, the files, and any notes."""

    def is_surely_unused(self, suppression: IdleSuppression) -> bool:
        """Whether a suppression that silenced nothing here can be needed nowhere else."""
        return True

    def coverage(self) -> Coverage:
        """What each of this input's rules had to check."""
        return Coverage("", self.subjects.labels, {}, {}, {})

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.baseline.adapter import BaselineAdapter

        return BaselineAdapter()

    def fix_context(self) -> "FixContext | None":
        """None for an input that fixes do not edit."""
        return None


class GapsOnly(Input):
    """Gaps that lie in no input that was checked. A baseline files them under `kind`."""

    def __init__(self, kind: str, gaps: Iterable[Gap], policy: Policy) -> None:
        super().__init__(Listed(gaps), policy)
        self.kind = kind


def combined_reach(subjects: Iterable[Any]) -> int:
    bits = 0
    for subject in subjects:
        bits |= subject.reach
    return bits


def quoted_prefixes(policy: Policy) -> str:
    return quoted(policy.contract.scope.spelt("<n>"), "or")
