"""What a discriminator says: which schemas may stand for their parent, and which value selects each."""

from itertools import product

from memind_lint.core.cached import cached_property
from memind_lint.model.node import closure
from memind_lint.model.schema.schema import Schema

Tag = tuple[tuple[str, str], ...]  # each discriminator's property, with the value that selects a variant


class Subtypes:
    """A parent with a discriminator and no `oneOf` is a union of the schemas that extend it."""

    def __init__(self, schemas: list[Schema]) -> None:
        self._schemas = schemas
        self._by_parent: dict[Schema, dict[Schema, None]] = {}

    @cached_property
    def _children(self) -> dict[Schema, list[Schema]]:
        children: dict[Schema, list[Schema]] = {}
        for schema in self._schemas:
            for base in (*schema.parts.get("allOf", ()), *([schema.target] if schema.target else ())):
                children.setdefault(base.core, []).append(schema)
        return children

    def of(self, parent: Schema) -> dict[Schema, None]:
        """The schemas that a parent's discriminator maps, then the named ones that extend it at any depth."""
        if parent not in self._by_parent:
            below = closure([parent], lambda schema: self._children.get(schema, ()))
            mapped = [target.core for target in parent.mapped.values() if target]
            self._by_parent[parent] = dict.fromkeys([*mapped, *(schema for schema in below[1:] if schema.name)])
        return self._by_parent[parent]

    def open_choice(self, schema: Schema, chosen: tuple[Schema, ...]) -> list[Schema]:
        """The subtypes that may stand for a schema, unless it is one of them already."""
        for parent in schema.layers:
            if "discriminator" in parent.raw and parent not in chosen and not _options(parent):
                subtypes = self.of(parent)
                if subtypes and not any(layer in subtypes for layer in schema.layers if layer is not parent):
                    return list(subtypes)
        return []


def _named(schema: Schema) -> Schema:
    """A schema, or the named one that it only wraps, as `allOf` does to add a description or null."""
    for layer in schema.layers:
        inner = len(layer.parts.get("allOf", ())) + bool(layer.target) + len(_options(layer))
        if layer.name or inner != 1 or "properties" in layer.raw:
            return layer
    return schema


def name_of(schema: Schema) -> str | None:
    return _named(schema).name


def tags_of(branch: Schema, chosen: tuple[Schema, ...]) -> list[Tag]:
    """Each way in which discriminators select a branch. `chosen` holds the options taken, the last first."""
    values: dict[str, list[str]] = {}
    for layer in branch.layers:
        name = layer.discriminator[0] if "discriminator" in layer.raw and layer.discriminator else None
        if name is not None and name not in values and (found := _values(layer, name, branch, chosen)):
            values[name] = found
    return list(product(*([(name, value) for value in values[name]] for name in sorted(values)))) if values else [()]


def _options(layer: Schema) -> list[Schema]:
    return layer.options("oneOf") or layer.options("anyOf")


def _values(parent: Schema, name: str, branch: Schema, chosen: tuple[Schema, ...]) -> list[str]:
    if not chosen and not (len(options := _options(parent)) == 1 and (chosen := (options[0],))):
        return []
    field = branch.fields.get(name)
    allowed = [value for value in field.schema.enum or () if isinstance(value, str)] if field else []
    for option in chosen:
        if mapped := parent.tags_by_target.get(option) or parent.tags_by_target.get(_named(option)):
            return [value for value in mapped if value in allowed] or mapped
    implied = chosen[0].raw.get("x-discriminator-value") or name_of(chosen[0])
    if len(allowed) == 1:
        return allowed
    return [implied] if isinstance(implied, str) and (not allowed or implied in allowed) else []
