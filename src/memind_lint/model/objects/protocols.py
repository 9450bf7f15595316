"""Finds the operations of SCIM, FHIR and the like, which other people's clients call as the standard describes them."""

from memind_lint.contract.protocols import MEDIA_TYPES, is_protocol_address, names_map_service
from memind_lint.model.objects.body import Body
from memind_lint.model.objects.operation import Operation, used_by
from memind_lint.model.objects.resolved import ResolvedDocument
from memind_lint.model.schema.schema import Schema

_SERVICE = ("service", "SERVICE")
_OF_MAPS = frozenset(("request", "bbox", "layer", "layers"))


def mark_protocols(document: ResolvedDocument) -> None:
    """Marks those operations, and what only they lead to. A schema that the API also uses stays the API's."""
    # Most documents show no sign of one, and then no operation's inputs or responses need be read.
    has_sign = any(one.route and one.route[-1] in MEDIA_TYPES for one in document.nodes("media type"))
    has_sign = has_sign or any(one.name in _SERVICE for one in document.nodes("parameter"))
    found = {one for one in document.all_operations if _is_at_address(one) or (has_sign and _speaks_protocol(one))}
    if found:
        for node in used_by(found) - used_by(set(document.all_operations) - found):
            node.serves_protocol = True


def _is_at_address(operation: Operation) -> bool:
    return any(is_protocol_address(base + operation.path) for base in operation.path_item.bases or ("",))


def _speaks_protocol(operation: Operation) -> bool:
    service = next(filter(None, map(operation.query.get, _SERVICE)), None)
    if service and names_map_service(service.schema.enum or [service.schema.get("default")]):
        return not _OF_MAPS.isdisjoint(map(str.lower, operation.query))  # a warehouse has a WMS too
    bodies = [body for response in operation.successes for body in response.bodies]
    standard = {body.schema for body in bodies if body.media_type in MEDIA_TYPES}
    # An export may offer the protocol's format beside JSON of its own.
    return bool(standard) and all(_is_among(body, standard) for body in bodies if body.is_json)


def _is_among(body: Body, schemas: set[Schema | None]) -> bool:
    return not body.schema or any(one and one.raw == body.schema.raw for one in schemas)
