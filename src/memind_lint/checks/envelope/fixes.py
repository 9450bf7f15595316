"""Gives error responses their envelope, and declares the contract's common schemas."""

from memind_lint.checks.errors.fixes import components_of, lacks_json, may_be_success
from memind_lint.checks.fixing import Fix, FixContext
from memind_lint.edit.edits import Edit, put, rename
from memind_lint.engine.run import Hit
from memind_lint.model.objects.operation import Response


def add_error_body(hit: Hit, context: FixContext) -> Fix | None:
    """Unsafe, since it says that the server sends a body where the document said that it sends none."""
    response: Response = hit.subject
    shape = context.contract.error
    if not shape or response.bodies or response.node.broken or not response.raw.keys().isdisjoint(("content", "$ref")):
        return None
    if response.node in context.cached(_not_for_envelope):
        return None
    if not (context.is_contract_chosen or components_of(context).own_envelope(response.status)):
        return None

    def edits() -> list[Edit]:
        body, declarations = components_of(context).error_body(response.status, response.node.file)
        return [*(put(response.node.at(key), value) for key, value in body.items()), *declarations]

    return Fix("unsafe", f"Give the response {shape.title}", edits, lacks_json(response.operation, context))


def _not_for_envelope(context: FixContext) -> set[object]:
    """The responses that answer a success somewhere, or stand beside a range or a `default` with another body."""
    found: set[object] = set()
    for operation in context.document.all_operations:
        by_status = {response.status: response for response in operation.responses.values()}
        for status, response in by_status.items():
            wider = by_status.get(f"{status[:1]}XX") or by_status.get("default")
            is_contradicted = wider and wider.bodies and not components_of(context).has_envelope(wider)
            if not response.is_error or may_be_success(response) or is_contradicted:
                found.add(response.node)
    return found


def rename_media_type(hit: Hit, context: FixContext) -> Fix | None:
    """Unsafe, since it says that the server sends or takes another type than the document said."""
    place = hit.problem.address
    if place.route[-2:-1] != ("content",) or len(hit.problem.values or ()) > 1:
        return None
    wanted = context.contract.http.media_type(hit.problem.parts[0])
    return Fix("unsafe", f'Change to "{wanted}"', lambda: [rename(place, wanted)])


def declare_shape(hit: Hit, context: FixContext) -> Fix | None:
    """Restates an inline copy that conforms. The copies stay, since generated clients have classes named after them."""
    shape = context.contract.shapes.get(hit.problem.parts[0]) if hit.problem.parts else None
    file, route, _ = hit.problem.address
    inline = next((one for one in context.document.schemas if one.route == route and one.file is file), None)
    if not shape or not inline or not components_of(context).states(inline, shape):
        return None
    return Fix("safe", f"Declare {shape.title}", lambda: components_of(context).declare(shape, inline)[1])
