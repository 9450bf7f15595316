"""A document as a baseline sees it."""

from collections.abc import Iterable

from memind_lint.app.inputs.base import combined_reach
from memind_lint.baseline.adapter import BaselineAdapter, Container, is_known_by_place
from memind_lint.baseline.extents import operation_sets, places, rule_ids, within_contract
from memind_lint.contract.scope import PATH_PREFIX, ServedPath
from memind_lint.core.address import File, KeyPath
from memind_lint.core.cached import cached_property
from memind_lint.core.extent import Extent, Place
from memind_lint.core.finding import Finding
from memind_lint.core.gaps import Gap
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit
from memind_lint.model.faults import StructureFault
from memind_lint.model.node import UNREACHED, Node
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Operation, Response


class DocumentAdapter(BaselineAdapter):
    def __init__(self, document: Document) -> None:
        self._document = document

    def extents(self, gaps: list[Gap], rules: list[Rule]) -> list[Extent]:
        return [document_extent(self._document, gaps, rules)]

    def is_per_operation(self, hit: Hit) -> bool:
        """A fault inside a named schema is mended there. An operation that uses it does nothing wrong itself."""
        if not (isinstance(hit.subject, (Operation, Response, ServedPath)) and is_known_by_place(hit)):
            return False
        file, route, _ = hit.problem.address
        return not any((file, route[:depth]) in self._named_schemas for depth in range(len(route) + 1))

    def values_within(self, hit: Hit, finding: Finding, written: Container) -> list[str] | None:
        """The keys that an invalid object lacks."""
        return list(hit.subject.missing) if isinstance(hit.subject, StructureFault) else None

    @cached_property
    def _named_schemas(self) -> set[tuple[File, KeyPath]]:
        return {(schema.file, schema.route) for schema in self._document.nodes("schema") if schema.name}


def document_extent(document: Document, gaps: list[Gap], rules: list[Rule]) -> Extent:
    gaps = within_contract(gaps)
    rules = [rule for rule in rules if document.has_prefixed_paths or rule.id != PATH_PREFIX]  # else it is silent
    if not document.is_whole:  # these say what no part of the document declares or uses
        rules = [rule for rule in rules if not (rule.group == "openapi" and rule.subject is Document)]
    unread = places(gap.address for gap in gaps)
    files = frozenset(file.path for file in document.files)
    affected = combined_reach(gaps)
    outside = combined_reach(operation for operation in document.all_operations if not operation.in_scope)
    # What no operation leads to may be just what a gap leads to.
    nodes = (node for node in document.all_nodes() if node.reach & affected or _is_unreached_component(node))
    return Extent(
        "document",
        rule_ids(rules),
        files,
        rule_ids(rule for rule in rules if rule.everywhere or rule.group == "openapi" or rule.id == PATH_PREFIX),
        gaps=unread | {(path, "") for path in document.wanted_paths - files},
        affected=_outermost(nodes if unread else ()),
        outside=_outermost(node for node in document.all_nodes() if not node.in_scope and _is_of_paths(node)),
        **operation_sets(document.labels, affected, outside),
    )


def _is_of_paths(node: Node) -> bool:
    """Whether a node belongs to paths. The root and what describes the whole document do not."""
    return node.kind in ("path item", "schema") or bool(node.reach)


def _is_unreached_component(node: Node) -> bool:
    return node.phase == UNREACHED and node.kind not in ("document", "components")


def _outermost(nodes: Iterable[Node]) -> frozenset[Place]:
    """The places of the nodes that lie in none of the others. A place stands for all that is written below it."""
    chosen = set(nodes)
    return places(
        node.at()
        for node in chosen
        if not (node.parent and node.parent in chosen and node.at().is_within(node.parent.at()))
    )
