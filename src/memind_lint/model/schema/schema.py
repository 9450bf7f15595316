"""A schema, with `raw` as written and every other attribute flattened through `$ref` and `allOf`."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from memind_lint.contract.shapes import Shape
from memind_lint.core.address import Address, KeyPath
from memind_lint.core.cached import cached_property
from memind_lint.core.problem import Problem
from memind_lint.model.node import EVERYTHING, NOTHING, Node
from memind_lint.model.schema.bounds import LOWER, UPPER, Side
from memind_lint.model.schema.flatten import LayeredSchema, combine
from memind_lint.model.schema.json_types import json_key, json_type
from memind_lint.model.schema.nulls import NULL_KEYWORDS, allows_null
from memind_lint.model.schema.variants import branches_of

_OBJECT_KEYWORDS = ("properties", "additionalProperties", "patternProperties")
_OTHER_PROPERTIES = ("additionalProperties", "unevaluatedProperties")
_TYPE_BY_KEYWORD = {"items": "array", "prefixItems": "array"}
# The keywords that tell a schema from one that allows any object.
_CONCRETE = ("type", "enum", "const", *_OBJECT_KEYWORDS, *_OTHER_PROPERTIES, "maxProperties", "items")
_NO_TYPES: frozenset[str] = frozenset()
_ONE_TYPE = {name: frozenset({name}) for name in ("string", "integer", "number", "boolean", "array", "object")}


class Field:
    """One name under `properties`."""

    __slots__ = ("name", "owner", "required", "schema", "site")

    def __init__(self, name: str, site: "Schema", schema: "Schema", owner: "Schema", required: bool) -> None:
        self.name = name
        self.site = site  # what is written under the name, which may be a reference
        self.schema = schema
        self.owner = owner
        self.required = required

    @property
    def address(self) -> Address:
        return Address(self.site.file, self.site.route)

    @property
    def reach(self) -> int:
        return self.owner.reach

    @property
    def raw(self) -> dict[str, Any]:
        return self.site.raw


class Schema(LayeredSchema):
    mapped: Mapping[KeyPath, "Schema | None"] = NOTHING  # type: ignore[assignment]  # its discriminator's targets
    is_too_branched = False
    constraints: Any = None  # cached by `validate.values`
    error_codes_found: Any = None  # cached by `objects.body`

    @cached_property
    def name(self) -> str | None:
        """The schema's name among the components, or in the file that it was referenced from."""
        route = self.route
        if self._members:
            return self._members[0].name
        is_listed = len(route) > 1 and route[-2] in ("schemas", "definitions", "$defs")
        # A field may be called "schemas" too, and then this is its `items`.
        if self.detached or (is_listed and route[-3:-2] != ("properties",)):
            return str(route[-1]) if route else os.path.splitext(os.path.basename(self.file.path))[0]
        return None

    @property
    def named_parts(self) -> list["Schema"]:
        return [layer for layer in reversed(self.layers) if layer.name]

    @cached_property
    def declared_types(self) -> frozenset[str] | None:
        """The types that the layers' `type` keywords allow together, null aside; None if no layer has one."""
        allowed, is_nullable = None, True
        for layer in self.layers:
            if (written := layer.raw.get("type")) is not None:
                own = _ONE_TYPE.get(written) if type(written) is str else None
                own = own or frozenset([written] if type(written) is str else written) - {"null"}
                is_nullable &= type(written) is list and "null" in written
                allowed = own if allowed is None else _intersection(allowed, own, is_nullable)
        return allowed

    @cached_property
    def types(self) -> frozenset[str]:
        """The JSON types other than null, declared or implied; empty when a value may be anything."""
        if self.declared_types is not None:
            return self.declared_types
        if "type" in self._unknown_in_layers:
            return _NO_TYPES
        if implied := self.implied_types(_TYPE_BY_KEYWORD, _OBJECT_KEYWORDS):
            return implied
        if self.unions and self.branches[0] is not self and all(branch.types for branch in self.branches):
            return _NO_TYPES.union(*(branch.types for branch in self.branches))
        return _NO_TYPES

    def implied_types(self, type_by_keyword: Mapping[str, str], object_keywords: Sequence[str]) -> frozenset[str]:
        """The enum's types, or else the one type that the keywords point to. `object_keywords` settle a tie."""
        if self.enum:
            return frozenset(map(json_type, self.enum))
        if self.has(*object_keywords):
            return _ONE_TYPE["object"]
        types = {type_by_keyword[key] for layer in self.layers for key in layer.raw if key in type_by_keyword}
        return _ONE_TYPE[types.pop()] if len(types) == 1 else _NO_TYPES

    @cached_property
    def nullable(self) -> bool:
        """Whether null is allowed, in any of its spellings."""
        return allows_null(self.members)

    @property
    def declares_null(self) -> bool:
        return self.knows(*NULL_KEYWORDS) and bool(self.declared_types) and self.nullable

    @property
    def format(self) -> str | None:
        written: str | None = self.get("format")
        return written

    @cached_property
    def enum(self) -> list[Any] | None:
        """The values other than null that `enum` and `const` allow."""
        values = None
        for layer in self.layers:
            own = [layer.raw["const"]] if "const" in layer.raw else layer.raw.get("enum")
            if own is not None:
                outer = None if values is None else set(map(json_key, values))
                values = [value for value in own if value is not None and (outer is None or json_key(value) in outer)]
        return values

    def written_values(self, wanted: Callable[[Any], object]) -> Iterator[tuple[Any, Address]]:
        """The wanted values of this object's `enum` and `const`, each with its address."""
        for index, value in enumerate(self.raw.get("enum", ())):
            if wanted(value):
                yield value, self.value_at("enum", index)
        # Pydantic writes a literal as both.
        if "const" in self.raw and wanted(self.raw["const"]) and self.raw["const"] not in self.raw.get("enum", ()):
            yield self.raw["const"], self.value_at("const")

    @property
    def minimum(self) -> float | None:
        """The lowest number that is allowed; for an exclusive bound on a fraction, that bound."""
        return self._bound(LOWER)

    @property
    def maximum(self) -> float | None:
        return self._bound(UPPER)

    def _bound(self, side: Side) -> float | None:
        bounds = [bound[0] for layer in self.layers if (bound := side.read(layer.raw, self.types == {"integer"}))]
        if self.enum and all(json_type(value) in ("integer", "number") for value in self.enum):
            bounds.append(min(value * side.inward for value in self.enum))
        return max(bounds) * side.inward if bounds else None

    def at_most(self, limit: float) -> bool:
        return self.maximum is not None and self.maximum <= limit

    @cached_property
    def required(self) -> frozenset[str]:
        lists = [layer.raw.get("required") for layer in self.layers]
        return _NO_TYPES.union(*(names for names in lists if type(names) is list))

    @cached_property
    def written_fields(self) -> dict[str, Field]:
        """The fields under this object's `properties`."""
        names = self.raw.get("required")
        required = set(names) if type(names) is list else ()
        sites = self.parts.get("properties", NOTHING)
        return {name: Field(name, site, site.core, self, name in required) for name, site in sites.items()}

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        """The fields of all layers. A field that several layers declare has their schemas combined."""
        if self.is_leaf:
            return NOTHING
        is_whole = self.knows("properties")
        if len(self.layers) == 1 and is_whole:
            return self.layers[0].written_fields
        declarations: dict[str, list[Field]] = {}
        for layer in self.layers:
            for name, field in layer.written_fields.items():
                declarations.setdefault(name, []).append(field)
        fields = {}
        for name, declared in declarations.items():
            declared.sort(key=lambda field: field.schema.says_nothing)
            schema = combine([field.schema for field in declared] + ([] if is_whole else [self._unseen]))
            fields[name] = Field(name, declared[0].site, schema, declared[0].owner, name in self.required)
        return fields

    @cached_property
    def _unseen(self) -> "Schema":
        """A placeholder for whatever an unknown layer adds to a field or to the items."""
        return unknown_schema(self)

    @property
    def says_nothing(self) -> bool:
        """Whether the schema is a placeholder, like the `data` of a generic envelope."""
        return not (self.parts or self.target or self.broken or "type" in self.raw or "enum" in self.raw)

    @property
    def is_erased(self) -> bool:
        """Whether the schema says only "anything" or "an object", as a generic does once its type is erased."""
        if not self.knows(*_CONCRETE) or self.fields or self.unions or self.enum is not None or self.types - {"object"}:
            return False
        if self.has("patternProperties", "maxProperties") or self.excludes_all_but_null:
            return False
        others = (site for layer in self.layers for site in layer.nodes_under(*_OTHER_PROPERTIES))
        return all(site.says_nothing and not site.allows_nothing for site in others)

    @property
    def excludes_all_but_null(self) -> bool:
        return any(layer.allows_nothing or layer.is_null for layer in self.layers)

    @cached_property
    def items(self) -> "Schema | None":
        declared = [layer.parts["items"].core for layer in self.layers if "items" in layer.parts]
        declared.sort(key=lambda schema: schema.says_nothing)
        declared += [] if self.knows("items") or not declared else [self._unseen]
        return combine(declared) if declared else None

    @property
    def elements(self) -> list["Schema"]:
        return [self.items] if self.items else []

    @cached_property
    def branches(self) -> list["Schema"]:
        """One flattened schema for each way through the unions, or just this schema."""
        if self.is_leaf or not self.unions:
            return [self]
        branches = branches_of(self)
        if branches is None:
            for written in self.members:
                written.is_too_branched |= bool(written.unions)
        return branches or [unknown_schema(self)]

    def declares(self, shape: Shape) -> bool:
        """Whether the schema has a shape's members, and writes one of them directly or inline in `allOf`."""
        written = (part.parts.get("properties", NOTHING) for part in (self, *self.parts.get("allOf", ())))
        return any(not names.keys().isdisjoint(shape.members) for names in written) and shape.has_members(self)

    @property
    def discriminator(self) -> tuple[str, Address] | None:
        """The property that this object's own `discriminator` names, with the address of that name."""
        name, address = self.raw.get("discriminator"), self.value_at("discriminator")
        if isinstance(name, dict):  # in Swagger 2.0 it is just the name
            name, address = name.get("propertyName"), address.value_at("propertyName")
        return (name, address) if isinstance(name, str) else None

    @cached_property
    def tags_by_target(self) -> dict["Schema", list[str]]:
        """The values that the discriminator's `mapping` gives to each schema."""
        tags: dict[Schema, list[str]] = {}
        for keys, target in self.mapped.items():
            if target and keys[0] == "mapping":
                tags.setdefault(target.core, []).append(str(keys[1]))
        return tags

    @cached_property
    def judged(self) -> dict[object, list[Problem]]:
        """The shape matcher's cache."""
        return {}


def unknown_schema(place: Node) -> Schema:
    schema = Schema("schema", {}, place.file, place.route, place)
    schema.mark_unknown(EVERYTHING)
    return schema


def _intersection(first: frozenset[str], second: frozenset[str], share_null: bool) -> frozenset[str]:
    """The types in both. Two with nothing in common, not even null, are read as the first overriding the second."""
    both_numeric = all(types & {"integer", "number"} for types in (first, second))
    common = first & second
    if not (first and second):
        return _NO_TYPES
    if both_numeric and "number" not in common:
        return common | {"integer"}
    return common if common or share_null else first
