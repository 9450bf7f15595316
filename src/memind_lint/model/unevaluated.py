"""Which parts of a value `unevaluatedProperties` and `unevaluatedItems` apply to."""

from collections.abc import Sequence
from typing import Any

from memind_lint.core.address import Key
from memind_lint.model import assertions
from memind_lint.model.schema import Schema

UNEVALUATED: dict[type, str] = {dict: "unevaluatedProperties", list: "unevaluatedItems"}
# What these evaluate depends on the value, or is all of it.
_MAY_EVALUATE: dict[type, tuple[str, ...]] = {
    dict: ("additionalProperties", "dependentSchemas", "if"),
    list: ("items", "contains", "if"),
}


def unevaluated(value: Any, schema: Schema) -> tuple[Sequence[Key], bool]:
    """The keys of a mapping or a list that nothing in the schema can evaluate, and whether there can be no others."""
    kind = type(value)
    written = [layer.parts for layer in {layer for branch in schema.branches for layer in branch.layers}]
    is_open = any(not parts.keys().isdisjoint(_MAY_EVALUATE[kind]) for parts in written)
    if is_open or sum(UNEVALUATED[kind] in parts for parts in written) != 1:
        return (), False
    if kind is list:
        return range(max(len(parts.get("prefixItems", ())) for parts in written), len(value)), not schema.unions
    return [name for name in value if not any(_names(parts, name) for parts in written)], not schema.unions


def _names(parts: Any, name: str) -> bool:
    patterns = parts.get("patternProperties", ())
    return name in parts.get("properties", ()) or any(assertions.matches(one, name) is not False for one in patterns)
