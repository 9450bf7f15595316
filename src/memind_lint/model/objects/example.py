"""An example, wherever and however it is written."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote, unquote_plus

from memind_lint.core.address import Address, Key
from memind_lint.core.cached import cached_property
from memind_lint.model.node import IN_CONTRACT, Node
from memind_lint.model.schema.schema import Schema
from memind_lint.model.validate.values import Validation, judge

ABSENT: Any = object()
_DIRECTIONS = {"request body": "request", "response": "response"}


class Example:
    """`value` is `ABSENT` when the example stands in another file or is serialised, and so cannot be examined."""

    def __init__(self, value: Any, address: Address, holder: Node, schema: Schema | None) -> None:
        # Bundlers put a file's content in the place of a lone `$ref`.
        self.value = ABSENT if type(value) is dict and len(value) == 1 and type(value.get("$ref")) is str else value
        self.address = address
        self.holder = holder
        self.schema = schema

    @property
    def reach(self) -> int:
        return self.holder.reach

    def find(self, *keys: Key) -> Any:
        """The value under these keys, or `ABSENT`."""
        value = self.value
        for key in keys:
            if not isinstance(value, dict) or key not in value:
                return ABSENT
            value = value[key]
        return value

    @cached_property
    def validation(self) -> Validation:
        holder = self.holder
        owner = holder.parent if holder.kind == "media type" and holder.parent else holder
        # In webhooks and callbacks the server sends the request, so no direction is assumed outside the contract.
        direction = _DIRECTIONS.get(owner.kind) if holder.phase == IN_CONTRACT else None
        if not self.schema or self.value is ABSENT:
            return Validation()
        validation = judge(self.value, self.schema, direction)
        if validation.faults and holder.kind == "parameter" and self.address.route[-1] != "dataValue":
            readings = (judge(value, self.schema) for value in _deserialised(self.value, holder))
            return next((one for one in readings if not one.faults), validation)
        return validation


def _deserialised(text: Any, parameter: Node) -> Iterator[Any]:
    """What a parameter's example stands for, if it is written as it travels in an address: `a%2Fb`, or `limit=10`."""
    if type(text) is not str or parameter.text("in") == "header":
        return
    name, is_path = parameter.text("name"), parameter.text("in") == "path"
    prefix = {"matrix": f";{name}=", "label": "."}.get(parameter.text("style"), "" if is_path else f"{name}=")
    bare = text.removeprefix(prefix)
    yield unquote(bare) if is_path else unquote_plus(bare)
    if bare != text and re.fullmatch(r"true|false|-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]+)?", bare):
        yield json.loads(bare)


def examples_in(holder: Node, schema: Schema | None) -> list[Example]:
    raw = holder.raw
    found = [Example(raw["example"], holder.value_at("example"), holder, schema)] if "example" in raw else []
    written = raw.get("examples")
    if holder.kind == "schema":
        members = enumerate(written) if isinstance(written, list) else ()
        found += [Example(value, holder.value_at("examples", index), holder, schema) for index, value in members]
    elif holder.kind == "response" and isinstance(written, dict):  # Swagger 2.0 keys them by media type
        for media_type, value in written.items():
            if "json" in media_type.lower() or media_type == "*/*":
                found.append(Example(value, holder.value_at("examples", media_type), holder, schema))
    elif written:
        for site in holder.parts.get("examples", {}).values():
            named = site.core
            key = "dataValue" if "dataValue" in named.raw else "value"
            if not named.knows(key) or not named.raw.keys().isdisjoint((key, "externalValue", "serializedValue")):
                found.append(Example(named.raw.get(key, ABSENT), named.value_at(key), holder, schema))
    return found


def examples_along(schema: Schema | None, route: Sequence[str]) -> Iterator[tuple[Example, int]]:
    """The examples on a schema and on each field down a route, with how many of its keys lie above each."""
    for depth, branches in enumerate(branches_along(schema, route)):
        for layer in dict.fromkeys(layer for branch in branches for layer in branch.layers):
            if "example" in layer.raw or "examples" in layer.raw:
                yield from ((example, depth) for example in examples_in(layer, layer))


def branches_along(schema: Schema | None, route: Sequence[str]) -> list[list[Schema]]:
    """The readable branches of a schema, and then those of each field down a route, which leads into lists too."""
    levels = [[branch for branch in schema.branches if branch.layers] if schema else []]
    for key in route:
        levels[-1] += [branch for branch in item_branches(levels[-1]) if branch.layers]
        fields = [branch.fields[key] for branch in levels[-1] if key in branch.fields]
        levels.append([branch for field in fields for branch in field.schema.branches if branch.layers])
    return levels


def item_branches(branches: Sequence[Schema]) -> list[Schema]:
    """The branches of the items of those that are lists."""
    return [item for branch in branches if branch.items for item in branch.items.branches]
