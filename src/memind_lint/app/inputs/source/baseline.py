"""Code, and its comparison with a document, as a baseline sees them."""

from memind_lint.app.inputs.base import combined_reach
from memind_lint.baseline.adapter import BaselineAdapter, is_known_by_place
from memind_lint.baseline.extents import DRIFT_RULES, operation_sets, places, rule_ids, within_contract
from memind_lint.contract.scope import PATH_PREFIX, ServedPath
from memind_lint.core.extent import Extent
from memind_lint.core.gaps import Gap, Unknown
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit
from memind_lint.model.objects.document import Document
from memind_lint.scan.code import Code
from memind_lint.scan.facts import Comparison, Endpoint, Switch
from memind_lint.scan.wire_type import WireField, WireType


class CodeAdapter(BaselineAdapter):
    def __init__(self, code: Code) -> None:
        self._code = code

    def extents(self, gaps: list[Gap], rules: list[Rule]) -> list[Extent]:
        code, gaps = self._code, within_contract(gaps)
        rules = [rule for rule in rules if code.has_prefixed_paths or rule.id != PATH_PREFIX]  # else it is silent
        if not code.documented.is_whole:
            rules = [rule for rule in rules if rule.id not in DRIFT_RULES]
        affected = combined_reach(gaps)
        others = [endpoint for endpoint in code.all_endpoints if not endpoint.in_scope]
        missed = affected | combined_reach(others)
        handlers = {one.address for one in code.endpoints} - {
            one.address for one in code.all_endpoints if one.reach & missed
        }
        declared = ((wire, bits) for wire, bits in code.reached_by.items() if wire.members or wire.fields)
        types = [wire.address for wire, bits in declared if bits & ~missed or not bits]
        extent = Extent(
            "code",
            rule_ids(rules),
            frozenset(file.path for file in (*code.files.scanned, *code.files.opened.values())),
            rule_ids(rule for rule in rules if rule.subject in (Comparison, Switch)),
            gaps=places(gap.address for gap in gaps),
            outside=places(endpoint.address for endpoint in others),
            judged=places([*handlers, *types, *(handler.address for handler in code.exception_handlers)]),
            **operation_sets(code.labels, affected, combined_reach(others)),
        )
        return [extent]

    def is_per_operation(self, hit: Hit) -> bool:
        """A fault inside a type is mended there. A route that uses it does nothing wrong itself."""
        is_in_type = isinstance(hit.problem.place, (WireType, WireField))
        return isinstance(hit.subject, (Endpoint, ServedPath)) and is_known_by_place(hit) and not is_in_type


class CodeComparisonAdapter(CodeAdapter):
    def extents(self, gaps: list[Gap], rules: list[Rule]) -> list[Extent]:
        """A route that could not be compared may hide any break."""
        if any(type(gap) is not Unknown for gap in gaps):
            return []
        return super().extents([], [rule for rule in rules if rule.group != "lint"])

    def is_per_operation(self, hit: Hit) -> bool:
        return True


class DriftAdapter(BaselineAdapter):
    def __init__(self, document: Document) -> None:
        self._document = document

    def extents(self, gaps: list[Gap], rules: list[Rule]) -> list[Extent]:
        files = frozenset(file.path for file in self._document.files)
        return [] if gaps else [Extent("drift", rule_ids(rules), files)]
