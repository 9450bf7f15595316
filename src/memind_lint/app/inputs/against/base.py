"""What the comparisons of documents and of code have in common as inputs."""

from memind_lint.app.inputs.base import Input
from memind_lint.app.partial_result import PartialResult
from memind_lint.core.coverage import Coverage
from memind_lint.core.gaps import Exemption
from memind_lint.core.reach import Reach
from memind_lint.diff.breaks import ACCEPTED, Break
from memind_lint.diff.comparison import RETIRED, Changes
from memind_lint.diff.wording import statement
from memind_lint.report.summary import affected


class BreaksInput(Input):
    kind = "comparison"
    subject_types = (Break,)
    changes: Changes
    origin = ""  # the document's name; empty for code

    def coverage(self) -> Coverage:
        compared = self.changes.compared
        rules = {rule.id: compared for rule in self.policy.rules if compared and self.takes(rule)}
        return Coverage(self.origin, self.changes.labels, {}, rules, {})

    def summarise(self, part: PartialResult) -> None:
        """Counts what was compared, and the breaks that are allowed or accepted."""
        changes, rules = self.changes, self.policy.severities
        noun = "operation" if self.origin else "route"
        part.checked[f"{noun}(s) of an earlier version"] = changes.compared.bit_count()
        met = {judged.id for judged in changes.judged if judged.allowance.startswith(ACCEPTED)}
        part.accepted_ids.update({id: int(id in met) for id in changes.policy.accepted})
        allowed = {judged.id: judged for judged in changes.judged if judged.allowance and judged.rule in rules}
        for judged in allowed.values():
            if judged.allowance.startswith(ACCEPTED):
                part.exempt[Exemption.ACCEPTED_BREAK] += 1
                where, reason = affected(Reach(changes.labels, judged.reach)), judged.allowance.removeprefix(ACCEPTED)
                what = statement(judged.change, judged.site, where)
                part.notes.append(f"Accepted break {judged.id} in {where}: {what} ({reason}).")
            else:
                is_retired = judged.allowance == RETIRED
                part.exempt[Exemption.RETIRED_OPERATION if is_retired else Exemption.ALLOWED_BREAK] += 1
