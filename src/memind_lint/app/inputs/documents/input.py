"""A document as an input."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from memind_lint.app.inputs.base import Input, combined_reach, quoted_prefixes
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.plan import Plan
from memind_lint.app.policy import Policy
from memind_lint.contract.scope import ServedPath
from memind_lint.core.coverage import Coverage
from memind_lint.core.gaps import Exemption, Gap
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit
from memind_lint.engine.suppress import Suppression
from memind_lint.model.faults import Fault
from memind_lint.model.node import Node
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.example import Example
from memind_lint.model.objects.gaps import nothing_to_check, outside_prefixes
from memind_lint.model.objects.operation import Operation, Response
from memind_lint.model.objects.subjects import Part
from memind_lint.model.schema.schema import Field
from memind_lint.model.suppressions import suppressions_in

if TYPE_CHECKING:
    from memind_lint.baseline.adapter import BaselineAdapter
    from memind_lint.checks.fixing import FixContext

# The rules' silence about such a part says nothing of the operations that lead to it.
_PASSED_OVER_IF_BROKEN = ("schema", "response", "parameter")


class UnreadableInput(Input):
    kind = "document"


class DocumentInput(Input):
    kind = "document"
    subject_types = (Document, Operation, Response, Node, Field, Example, Part, Fault, ServedPath)

    def __init__(self, document: Document, plan: Plan) -> None:
        policy, suppressions = plan.policy(document.file.path), suppressions_in(document)
        super().__init__(document, policy, suppressions)
        self._document, self._plan = document, plan
        if policy.has_contract_rules:
            document.noted_gaps += outside_prefixes(document)
        nothing = nothing_to_check(document, policy.has_contract_rules)
        if nothing and not _is_surely_an_error(nothing.explained_by, policy, plan, suppressions):
            document.noted_gaps.append(nothing)

    def gaps(self) -> Iterable[Gap]:
        """A ruleset reads the text and not the model, so by itself it passes over nothing."""
        return () if self.policy.runs_only_rulesets else self._document.gaps()

    def with_rulesets(self, raised: list[Hit]) -> list[Hit]:
        policy, catalogue = self.policy, self._plan.catalogue
        if not catalogue.rulesets:
            return raised
        fixed = {rule.id for rule in policy.rules if policy.has_own_severity(rule)}
        severities, suppressions = policy.severities, self.suppressions
        return catalogue.rulesets.check(self._document, raised, suppressions, severities, fixed, catalogue.in_groups)

    def summarise(self, part: PartialResult) -> None:
        document, checked, exempt = self._document, part.checked, part.exempt
        part.files |= {file.path for file in document.files}
        checked["document"] = 1
        checked["referenced file"] = len(document.files) - 1
        checked["operation"] = len(document.operations)
        checked["schema"] = len(document.schemas) - document.schemas_outside
        for operation in document.all_operations:
            if operation.path_item.excluded:
                exempt[Exemption.EXCLUDED_OPERATION] += 1
            elif operation.path_item.exempt:
                exempt[Exemption.FIXED_OPERATION] += 1
            elif operation.in_scope and operation.is_standard:
                exempt[Exemption.STANDARD_OPERATION] += 1
            elif operation.in_scope and not operation.answers_json:
                exempt[Exemption.BODILESS_OPERATION] += 1
        exempt[Exemption.SCHEMA_OUTSIDE] = document.schemas_outside
        part.notes += rulesets.notes if (rulesets := self._plan.catalogue.rulesets) else ()
        is_judged = not self.policy.runs_only_rulesets
        if (
            is_judged
            and self.policy.contract.scope.prefixes
            and document.operations
            and not document.has_prefixed_paths
        ):
            part.unprefixed.append(document.file.name)
            where = "No path lies" if len(self._plan.found) < 2 else "In some documents no path lies"
            part.notes.append(
                f"{where} under {quoted_prefixes(self.policy)}, so the contract was applied to every path."
            )

    def coverage(self) -> Coverage:
        document = self._document
        prefixes: dict[str, int] = {}
        for operation in document.operations:
            prefix = operation.path_item.prefix or ""
            prefixes[prefix] = prefixes.get(prefix, 0) | operation.reach
        unseen = combined_reach(node for kind in _PASSED_OVER_IF_BROKEN for node in document.nodes(kind) if node.broken)
        rules = dict(_covered(document, self.policy.rules, unseen))
        return Coverage(document.file.name, document.labels, prefixes, rules, {}, unseen, document.title)

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.app.inputs.documents.baseline import DocumentAdapter

        return DocumentAdapter(self._document)

    def fix_context(self) -> "FixContext":
        from memind_lint.checks.fixing import FixContext

        is_configured = bool(self._plan.settings.path or self._plan.options.profile)
        return FixContext(self._document, self.policy.severities, is_configured)


def _covered(document: Document, rules: Iterable[Rule], unseen: int) -> Iterator[tuple[str, int]]:
    everything = combined_reach(document.operations)
    for rule in rules:
        if issubclass(rule.subject, Fault):
            yield rule.id, everything
        elif subjects := list(rule.applicable(document.subjects(rule))):
            reach = everything if rule.subject is Document else combined_reach(subjects)
            reads_only_itself = rule.subject is Operation and not rule.applies
            if everything or rule.everywhere:
                yield rule.id, reach if reads_only_itself else reach & ~unseen


def _is_surely_an_error(rule: str, policy: Policy, plan: Plan, suppressions: list[Suppression]) -> bool:
    """Whether a finding of this rule fails the run: nothing lowers, silences or accepts it."""
    may_be_accepted = plan.baseline or plan.options.update_baseline or any(one.rule == rule for one in suppressions)
    may_be_lowered = any({rule, rule.partition("/")[0]} & one.levels.keys() for one in plan.settings.overrides)
    return policy.severities.get(rule) == "error" and not (may_be_accepted or may_be_lowered)
