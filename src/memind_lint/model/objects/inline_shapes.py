"""The contract's shapes that a document uses without declaring them as components."""

from collections.abc import Iterator

from memind_lint.contract.contract import Contract
from memind_lint.contract.paging import Paging
from memind_lint.contract.shapes import Shape
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Response
from memind_lint.model.schema.schema import Schema


def undeclared_shapes(document: Document, contract: Contract) -> Iterator[tuple[Shape, Schema]]:
    """Each shape that is in use and has no name, with its first use."""
    responses = document.responses
    successes = [response for response in responses if response.is_success]
    uses = (
        (contract.success, (branch for response in successes for branch in response.branches())),
        (contract.error, (branch for response in responses if response.is_error for branch in response.branches())),
        *((one.shape, _pages(one, successes)) for one in contract.pagination.styles),
        (contract.accepted, (payload for response in successes for payload in response.payloads)),
    )
    for shape, schemas in uses:
        if shape and not shape.named_list:  # such a page differs for each resource
            like = list(filter(shape.resembles, dict.fromkeys(schemas)))
            if (first := next(filter(shape.has_members, like), None)) and not _is_declared(shape, like, document):
                yield shape, first


def _pages(paging: Paging, successes: list[Response]) -> Iterator[Schema]:
    for response in successes:
        if response.operation.is_paginated and response.operation.paging is paging:
            yield from response.branches() if paging.is_beside_payload else response.payloads


def _is_declared(shape: Shape, uses: list[Schema], document: Document) -> bool:
    """Whether a component declares the shape. A faulty one counts, since its faults are another rule's."""
    if any(shape.resembles(part) or part.name == shape.name for use in uses for part in use.named_parts):
        return True
    for schema in document.nodes("schema"):
        written = schema.parts.get("properties", {})
        if schema.name and schema.declares(shape):
            return True
        if schema.broken and not schema.knows("properties"):
            names = {*written, *schema.required}
            if schema.name == shape.name or not names.isdisjoint(shape.members):
                return True
    return False
