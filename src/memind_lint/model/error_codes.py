"""Finds the error codes that a response documents."""

from collections.abc import Iterator, Sequence
from typing import Any

from memind_lint.core.address import Address
from memind_lint.model.example import ABSENT, Example, examples_in
from memind_lint.model.schema import Schema

Code = tuple[Any, Address]


class ErrorCodes:
    """The codes in one body. `route` leads from the body to the code, as in `["error", "code"]`."""

    def __init__(self, schema: Schema | None, examples: list[Example], route: Sequence[str]) -> None:
        self.schemas: list[Schema] = []  # of the code itself, one for each way through the unions
        self.shown = list(_codes_in(examples, route))  # in the media type's examples
        self.illustrated: list[Code] = []  # in examples and defaults on the schemas, which other statuses may share
        level = [schema] if schema else []
        for depth in range(len(route) + 1):
            self.schemas = [branch for part in level for branch in part.branches if branch.known]
            for layer in _layers(self.schemas):
                self.illustrated += _codes_in(examples_in(layer, layer), route[depth:])
            if depth < len(route):
                level = [branch.fields[route[depth]].schema for branch in self.schemas if route[depth] in branch.fields]
        layers = _layers(self.schemas)
        self.listed = [code for layer in layers for code in layer.written_values(lambda value: value is not None)]
        self.defaults = [
            (layer.raw["default"], layer.value_at("default"))
            for layer in layers
            if layer.raw.get("default") is not None
        ]

    @property
    def allowed(self) -> list[Any] | None:
        """Every value that the code may take, or None if it is not limited to a list."""
        if not self.schemas or any(schema.enum is None for schema in self.schemas):
            return None
        return [value for schema in self.schemas for value in schema.enum or ()]


def _layers(schemas: list[Schema]) -> list[Schema]:
    return list(dict.fromkeys(layer for schema in schemas for layer in schema.layers))


def _codes_in(examples: list[Example], route: Sequence[str]) -> Iterator[Code]:
    for example in examples:
        code = example.find(*route)
        if code is not ABSENT and isinstance(code, (str, int, float)):
            yield code, example.address.value_at(*route)
