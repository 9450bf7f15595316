"""Finds the error codes that a response documents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from memind_lint.core.address import Address, KeyPath
from memind_lint.model.objects.example import Example, branches_along, examples_along, item_branches
from memind_lint.model.schema.schema import Schema

WrittenCode = tuple[Any, Address]


class ErrorCodes:
    """The codes in one body. `route` leads from the body to the code, as in `["error", "code"]`.

    Where it meets a list, it goes on in each item.
    """

    def __init__(self, schema: Schema | None, examples: list[Example], route: Sequence[str]) -> None:
        self.schemas = branches_along(schema, route)[-1]  # of the code itself, one for each way through the unions
        self._is_whole = _is_seen_along(schema, route)
        self.layers = list(dict.fromkeys(layer for branch in self.schemas for layer in branch.layers))
        self.shown = list(_codes_in(((example, 0) for example in examples), route))  # on the media type
        self.illustrated = list(_codes_in(examples_along(schema, route), route))  # on schemas, which may be shared

    def may_be(self, *types: str) -> bool:
        """False where the code is declared with another type. That is one fault, whatever its values."""
        return all(schema.declared_types is None or not schema.types.isdisjoint(types) for schema in self.schemas)

    @property
    def allowed(self) -> Iterable[Any] | None:
        """Every value that the code may take, or None if it is not limited to a list."""
        if not (self.schemas and self._is_whole) or not all(schema.enum for schema in self.schemas):
            return None
        return (value for schema in self.schemas for value in schema.enum or ())


def codes_written_in(layer: Schema) -> Iterator[WrittenCode]:
    """The values of a code's own `enum`, `const` and `default`."""
    yield from layer.written_values(lambda value: value is not None)
    if layer.raw.get("default") is not None:
        yield layer.raw["default"], layer.value_at("default")


def _is_seen_along(schema: Schema | None, route: Sequence[str]) -> bool:
    """Whether no unknown part on the way to the code could allow further codes."""
    branches = schema.branches if schema else []
    for key in route:
        branches = [*branches, *item_branches(branches)]
        if not all(branch.knows("properties", "items") for branch in branches):
            return False
        branches = [inner for one in branches if key in one.fields for inner in one.fields[key].schema.branches]
    return all(branch.knows() for branch in branches)


def _codes_in(examples: Iterable[tuple[Example, int]], route: Sequence[str]) -> Iterator[WrittenCode]:
    for example, depth in examples:
        found: list[tuple[Any, KeyPath]] = [(example.value, ())]
        for key in route[depth:]:
            found += [(item, (*at, n)) for one, at in found if isinstance(one, list) for n, item in enumerate(one)]
            found = [(one[key], (*at, key)) for one, at in found if isinstance(one, dict) and key in one]
        yield from ((code, example.address.value_at(*at)) for code, at in found if isinstance(code, (str, int, float)))
