"""Types in code as JSON Schema."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from memind_lint.contract.contract import Contract
from memind_lint.contract.shapes import Shape
from memind_lint.core.address import KeyPath
from memind_lint.core.problem import Addressed
from memind_lint.model.node import EVERYTHING
from memind_lint.scan.keywords import LIMITS, Keywords
from memind_lint.scan.wire_type import ANYTHING, NULL, WireField, WireType

Json = dict[str, Any]

UNKNOWN_KEY = "x-unknown"  # lists the keys of its object that could not be worked out; `*` stands for all
HIDDEN_KEY = "x-hidden"


def with_unknown(written: Json, keys: Collection[str]) -> Json:
    if keys:
        unknown = sorted({*written.get(UNKNOWN_KEY, ()), *keys})
        written[UNKNOWN_KEY] = [EVERYTHING] if EVERYTHING in unknown else unknown
    return written


class Schemas:
    """`origins` is filled with the fact that stands behind each place. A declared type becomes a component."""

    def __init__(self, contract: Contract, origins: dict[KeyPath, Addressed]) -> None:
        self._shapes = {shape.name: shape for shape in contract.shapes.values()}
        self._origins = origins
        self._keys: dict[WireType, str] = {}
        self._uses: dict[str, int] = {}
        self._pending: list[WireType] = []
        self.literal_fields: set[WireField] = set()
        self.components: dict[str, Json] = {}
        self.references: dict[KeyPath, WireType] = {}  # the declared type that each `$ref` leads to

    def write_components(self) -> None:
        """Writes those that were referred to so far, and all that they lead to."""
        for wire in self._pending:
            key = self._keys[wire]
            self.components[key] = {"title": wire.name, **self._inline(wire, ("components", "schemas", key))}
        self._pending = []

    def of(self, wire: WireType, at: KeyPath) -> Json:
        if not (wire.name and (wire.known or wire.fields)):
            return self._inline(wire, at)
        self.references[at] = wire
        if wire not in self._keys:
            stem = re.sub(r"[^A-Za-z0-9._]", "_", "_".join(names_in(wire)))
            self._uses[stem] = use = self._uses.get(stem, 0) + 1
            self._keys[wire] = stem if use == 1 else f"{stem}-{use}"
            self._pending.append(wire)
        return {"$ref": f"#/components/schemas/{self._keys[wire]}"}

    def of_field(self, field: WireField, at: KeyPath) -> Json:
        """The type of a field or a parameter, with what its declaration adds."""
        schema, unknown = self.of(field.schema, at), field.keywords.unknown - {"required"}
        if not (unknown or UNKNOWN_KEY in schema):
            return {**schema, **field.keywords.stated}
        if field.schema.types and field.schema.types <= {"object", "boolean"}:
            unknown -= LIMITS
        if field.schema.declares_null:
            unknown -= {"nullable"}
        own = Keywords(schema, frozenset(schema.pop(UNKNOWN_KEY, ())))
        # A bound of the type's own holds whatever the declaration may add, but a format may be replaced.
        merged = own | Keywords(field.keywords.stated, unknown - (schema.keys() - {"format"}))
        return with_unknown(dict(merged.stated), merged.unknown)

    def unknown(self, held: Iterable[WireType], at: KeyPath) -> Json:
        """A schema that says nothing, and still leads to the types that travel somewhere within it."""
        inner = {str(index): self.of(wire, (*at, "$defs", str(index))) for index, wire in enumerate(held)}
        return with_unknown({"$defs": inner} if inner else {}, [EVERYTHING])

    def _inline(self, wire: WireType, at: KeyPath) -> Json:
        if wire.address.file.path:
            self._origins.setdefault(at, wire)
        if wire is ANYTHING:
            return {}
        if not wire.known and wire.fields:  # it is known in part
            return {"type": "object", **self._members(wire, at)}
        if not wire.known:
            shape = self._shapes.get(wire.name or "")
            return self._by_name(wire, shape, at) if shape else self.unknown(wire.arguments, at)
        if wire.branches == [NULL]:
            return {"type": "null"}
        schema = self._union(wire, at) if wire.branches != [wire] else self._single(wire, at)
        return with_unknown({**schema, **wire.keywords.stated}, wire.keywords.unknown - {"properties"})

    def _union(self, wire: WireType, at: KeyPath) -> Json:
        first, *others = wire.branches
        if not others and not first.name and first.types and first.members is None:
            schema = self._inline(first, at)
            return {**schema, "type": [schema["type"], "null"]} if wire.declares_null else schema
        branches = [*wire.branches, *[NULL] * wire.declares_null]
        return {"anyOf": [self.of(branch, (*at, "anyOf", index)) for index, branch in enumerate(branches)]}

    def _single(self, wire: WireType, at: KeyPath) -> Json:
        schema: Json = {"type": min(wire.types)} if wire.types else {}
        if wire.members is not None:
            members = list({repr(one.value): one for one in wire.members}.values())
            if not all(type(one.value) in (str, int, float, bool) for one in members):
                return with_unknown({}, [EVERYTHING])
            self._origins |= {(*at, "enum", index): one for index, one in enumerate(members)}
            schema["enum"] = [one.value for one in members]
        elif wire.arguments and (wire.is_map or wire.types == {"array"}):
            key = "additionalProperties" if wire.is_map else "items"
            schema[key] = self.of(wire.arguments[-1], (*at, key))
        elif wire.types == {"object"}:
            schema |= self._members(wire, at)
        return schema

    def _members(self, wire: WireType, at: KeyPath) -> Json:
        properties = {}
        if wire.is_literal:
            self.literal_fields.update(wire.fields.values())
            self._origins[*at, "properties"] = wire  # `at` itself may stand for a key of a helper's literal
        for name, field in wire.fields.items():
            self._origins[*at, "properties", name] = field
            properties[name] = self.of_field(field, (*at, "properties", name))
            if wire.is_literal and field.schema is NULL:  # None says nothing of what else the key may hold
                properties[name] = self.unknown((), at)
            properties[name] |= {HIDDEN_KEY: True} if field.hidden else {}
        certain = [field for field in wire.fields.values() if "required" not in field.keywords.unknown]
        required = [field.name for field in certain if field.required]
        schema: Json = {"properties": properties, **({"required": required} if required else {})}
        if not (wire.known and wire.knows("properties")):
            schema["allOf"] = [self.unknown((), at)]
        is_in_outline = not all(field.address.file.path for field in wire.fields.values())  # as a library's type is
        return with_unknown(schema, ["required"] * (len(certain) < len(properties)) + ["properties"] * is_in_outline)

    def _by_name(self, wire: WireType, shape: Shape, at: KeyPath) -> Json:
        """A type from outside the project that has one of the contract's names is taken to have that shape."""
        properties = {name: self.unknown((), at) for name in shape.members}
        if (key := shape.payload) and wire.arguments:
            is_list = shape.members[key].type == "array"
            held = self.of(wire.arguments[0], (*at, "properties", key, *["items"] * is_list))
            properties[key] = {"type": "array", "items": held} if is_list else held
        return with_unknown({"type": "object", "properties": properties}, ["properties", "required"])


def names_in(wire: WireType) -> list[str]:
    """`Reply`, `array` and `Note` for `Reply[list[Note]]`."""
    return [
        *filter(None, [wire.name or min(wire.types, default="")]),
        *(one for held in wire.arguments for one in names_in(held)),
    ]
