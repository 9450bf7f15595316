"""The id, summary and tags by which reference pages and generated clients list an operation."""

from memind_lint.api import Operation, Problem, Problems, rule


@rule("operation/operation-id", fix="derive_id")
def operation_id(operation: Operation) -> Problems:
    """Every operation has an operationId.

    Generated clients name their methods after it.
    """
    if not operation.id.strip():
        yield from _lacking(operation, "operationId", "add a unique one")


@rule("operation/summary")
def summary(operation: Operation) -> Problems:
    """Every operation has a summary.

    It is the operation's title in reference pages and in generated clients.
    """
    if not operation.summary.strip():
        yield from _lacking(operation, "summary", "say in a line what it does")


@rule("operation/tags")
def tags(operation: Operation) -> Problems:
    """Every operation has a tag.

    Reference pages and generated clients group operations by their tags.
    """
    if operation.tags == operation.raw.get("tags", []) and not any(map(str.strip, operation.tags)):
        yield from _lacking(operation, "tags", "add the group that it belongs to")


def _lacking(operation: Operation, key: str, advice: str) -> Problems:
    node = operation.node
    if node.knows(key):
        place = node.value_at(key) if key in node.raw else node.address
        yield Problem(place, f'The operation has no "{key}"; {advice}')
