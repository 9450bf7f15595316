"""Holds a document, and each part that it references, to the official schema."""

from collections.abc import Iterator
from typing import Any

from memind_lint.core.address import Address, KeyPath
from memind_lint.model.build.grammar import component_kind
from memind_lint.model.build.references import UnresolvedError
from memind_lint.model.build.tolerance import Violation, tolerate
from memind_lint.model.build.walk import Walk
from memind_lint.model.faults import StructureFault
from memind_lint.model.node import EVERYTHING, Node
from memind_lint.model.validate.official_schemas import official_schema, validator
from memind_lint.model.validate.structure_wording import explain

_DIALECTS = ("https://spec.openapis.org/oas/", "https://json-schema.org/draft/2020-12/")


def find_structure_faults(walk: Walk) -> list[StructureFault]:
    """Every breach of the official schema. Invalid keys are taken out of their nodes on the way."""
    violations: list[Violation] = []
    starts = [
        node for nodes in walk.nodes.values() for node in nodes.values() if node.detached or node.kind == "document"
    ]
    breaches = [breach for start in starts for breach in _faults_from(start, walk, violations)]
    tolerate(violations, walk)
    return breaches


def _faults_from(start: Node, walk: Walk, violations: list[Violation]) -> Iterator[StructureFault]:
    value = start.as_written
    is_bare_reference = start.kind != "document" and start.core is not start
    if (
        start.detached
        and not isinstance(value, dict)
        and start.file is walk.resolver.root
        and component_kind(start.route)
    ):
        return  # the document's own check says so
    check = None if is_bare_reference or (start.broken and "$ref" in start.raw) else validator(walk.version, start.kind)
    if check is None or check.is_valid(value):
        return
    if start.detached and (actual := _kind_by_grammar(value, walk)):
        start.mark_unknown(EVERYTHING)
        for site in start.parents():
            if site.target is start:
                walk.note_wrong_kind(site, actual)
        return
    subject = f"the {start.kind}"
    for fault in explain(check.iter_errors(value), value, subject, official_schema(walk.version)):
        route = fault.route
        trail = _trail(value, route)
        node, depth = _innermost_node(trail, walk) or (start, 0)
        violations.append(Violation(node, route[depth:], fault.keyword, fault.absent))
        if bundled := _bundled_reference(trail, route, start, walk):
            violations[-1] = Violation(node, bundled[1][len(start.route) + depth : -1], "$ref", ())
            _check_file_exists(*bundled, node, walk)
            continue
        if node.kind != "schema" or _has_known_dialect(trail, walk):
            address = Address(start.file, start.route + route, fault.on_value)
            yield StructureFault(node, address, fault.message, fault.absent if fault.keyword == "required" else ())


def _kind_by_grammar(value: Any, walk: Walk) -> str | None:
    """What a referenced value is by its place in the document, if it has one."""
    placed = (nodes[id(value)] for nodes in walk.nodes.values() if id(value) in nodes)
    return next((node.kind for node in placed if not node.detached), None)


def _trail(value: Any, route: KeyPath) -> list[Any]:
    trail = [value]
    for key in route:
        trail.append(trail[-1][key])
    return trail


def _innermost_node(trail: list[Any], walk: Walk) -> tuple[Node, int] | None:
    for depth, value in reversed(list(enumerate(trail))):
        for nodes in walk.nodes.values():
            if type(value) is dict and id(value) in nodes:
                return nodes[id(value)], depth
    return None


def _bundled_reference(trail: list[Any], route: KeyPath, start: Node, walk: Walk) -> tuple[str, KeyPath] | None:
    """The `$ref` to another file at a fault's place, if any. Bundlers inline one wherever it stands."""
    depth = len(route) - (route[-1:] == ("$ref",))
    reference = trail[depth].get("$ref") if isinstance(trail[depth], dict) else None
    if isinstance(reference, str) and (start.file is not walk.resolver.root or not reference.startswith("#")):
        return reference, (*start.route, *route[:depth], "$ref")
    return None


def _check_file_exists(reference: str, route: KeyPath, holder: Node, walk: Walk) -> None:
    """Check a reference that the walk did not follow, such as one that stands for a description."""
    try:
        if location := reference.partition("#")[0]:
            walk.resolver.path_of(location, holder.file)
    except UnresolvedError as error:
        walk.note_unresolved(holder, route, reference, str(error))


def _has_known_dialect(trail: list[Any], walk: Walk) -> bool:
    """Whether a schema is in a dialect that we read. In another, what ours rejects is unknown and not wrong."""
    declared = [
        value["$schema"] for value in trail if isinstance(value, dict) and isinstance(value.get("$schema"), str)
    ]
    dialect = declared[-1] if declared else walk.resolver.root.value.get("jsonSchemaDialect", _DIALECTS[0])
    return walk.version < (3, 1) or str(dialect).startswith(_DIALECTS)
