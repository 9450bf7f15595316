"""Adds error responses and the contract's common schemas."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memind_lint.core.words import joined
from memind_lint.engine.run import Hit
from memind_lint.fix.edits import Edit, put
from memind_lint.fixers import Fix, Workshop
from memind_lint.model.body import is_json
from memind_lint.model.operation import Operation
from memind_lint.model.response import Response

if TYPE_CHECKING:
    from memind_lint.fixers.components import Components


def common_responses(hit: Hit, shop: Workshop) -> Fix | None:
    return _adding(hit.problem.parts, hit.subject, shop)


def not_found(hit: Hit, shop: Workshop) -> Fix | None:
    return _adding(["404"], hit.subject, shop)


def conflict(hit: Hit, shop: Workshop) -> Fix | None:
    return _adding(["409"], hit.subject, shop)


def _adding(statuses: Sequence[str], operation: Operation, shop: Workshop) -> Fix | None:
    if not isinstance(operation.raw.get("responses", {}), dict):
        return None

    def edits() -> list[Edit]:
        from memind_lint.fixers.pointers import reference

        sites = operation.node.parts.get("responses", {})
        # A reference may stand for the whole mapping.
        first = next(iter(sites.values()), None)
        home = first.address._replace(route=first.route[:-1]) if first else operation.node.at("responses")
        found = []
        for status in statuses:
            target, declarations = _components(shop).response(status)
            after = max((other for other in sites if other < status), default=None)
            found += [put(home.at(status), {"$ref": reference(target, home.file)}, after), *declarations]
        return found

    return Fix(
        "safe", f"Add the {joined(statuses)} response{'s' * (len(statuses) > 1)}", edits, _lacks_json(operation, shop)
    )


def error_body(hit: Hit, shop: Workshop) -> Fix | None:
    """Unsafe, since it says that the server sends a body where the document said that it sends none."""
    response: Response = hit.subject
    shape = shop.contract.error
    if not shape or response.bodies or response.node.broken or not response.raw.keys().isdisjoint(("content", "$ref")):
        return None
    if response.node in shop.tool(_not_for_errors):
        return None

    def edits() -> list[Edit]:
        body, declarations = _components(shop).error_body(response.status, response.node.file)
        return [*(put(response.node.at(key), value) for key, value in body.items()), *declarations]

    return Fix("unsafe", f"Give the response {shape.title}", edits, _lacks_json(response.operation, shop))


def _not_for_errors(shop: Workshop) -> set[object]:
    """A shared empty response may answer successes too."""
    responses = (response for operation in shop.document.all_operations for response in operation.responses.values())
    return {response.node for response in responses if not response.is_error}


def _lacks_json(operation: Operation, shop: Workshop) -> str:
    """In Swagger 2.0 all of an operation's responses share its media types."""
    produces = shop.document.version < (3, 0) and (operation.raw.get("produces") or shop.document.raw.get("produces"))
    if isinstance(produces, list) and operation.answers_json and not any(is_json(str(name)) for name in produces):
        return '"produces" names no JSON media type for an error body'
    return ""


def common_schemas(hit: Hit, shop: Workshop) -> Fix | None:
    """The inline copies stay, since generated clients have named classes after them."""
    shape = shop.contract.shapes.get(hit.problem.parts[0]) if hit.problem.parts else None
    return Fix("safe", f"Declare {shape.title}", lambda: _components(shop).declare(shape)[1]) if shape else None


def _components(shop: Workshop) -> "Components":
    from memind_lint.fixers.components import Components

    return shop.tool(Components)
