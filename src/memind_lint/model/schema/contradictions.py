"""Keywords of one schema that no value can meet together."""

from typing import NamedTuple

from memind_lint.model.reach import leads_to
from memind_lint.model.schema.bounds import LOWER, UPPER, Bound, Side
from memind_lint.model.schema.flatten import UNION_KEYWORDS
from memind_lint.model.schema.json_types import has_type
from memind_lint.model.schema.keywords import KEYWORD_TYPES
from memind_lint.model.schema.schema import Schema

_COUNTED = ("Length", "Items", "Properties", "Contains")
_RANGES = [(LOWER, UPPER), *((Side(f"min{name}", "", 1), Side(f"max{name}", "", -1)) for name in _COUNTED)]
RANGE_KEYWORDS = tuple(key for sides in _RANGES for side in sides for key in side[:2] if key)


class RangeEnd(NamedTuple):
    bound: Bound
    layer: Schema
    keyword: str


def crossed_limits(schema: Schema) -> tuple[RangeEnd, RangeEnd] | None:
    """A lower and an upper limit with nothing between them, unless they do not apply to the schema's type."""
    written = {key for layer in schema.layers for key in layer.raw}
    for lower, upper in _RANGES:
        if written.isdisjoint(lower[:2]) or written.isdisjoint(upper[:2]) or not fits_type(lower.inclusive, schema):
            continue
        low, high = _strictest(lower, schema), _strictest(upper, schema)
        if low and high:
            (least, is_low_open), (most, is_high_open) = low.bound, high.bound
            if least > -most or (least == -most and (is_low_open or is_high_open)):
                return low, high
    return None


def may_have_limits(schema: Schema) -> bool:
    """False if no layer has a limit. It takes no flattening, which for each link of a long chain is quadratic."""
    return leads_to(schema, "limits", lambda one: not one.raw.keys().isdisjoint(RANGE_KEYWORDS), _parts)


def _may_rule_out(wanted: str, schema: Schema) -> bool:
    """False if every layer allows a type. Like `may_have_limits`, it takes no flattening."""

    def rules_out(one: Schema) -> bool:
        written = one.raw.get("type", wanted)
        return wanted not in written if type(written) is list else written != wanted

    return leads_to(schema, ("without", wanted), rules_out, _parts)


def _parts(schema: Schema) -> list[Schema]:
    return [*schema.nodes_under("allOf", *UNION_KEYWORDS), *filter(None, [schema.target])]


def _strictest(side: Side, schema: Schema) -> RangeEnd | None:
    ends = [
        RangeEnd(bound, layer, side.inclusive if side.inclusive in layer.raw else side.exclusive)
        for layer in schema.layers
        if (bound := side.read(layer.raw, schema.declared_types == frozenset({"integer"})))
    ]
    return max(ends, key=lambda end: end.bound, default=None)


def fits_type(keyword: str, schema: Schema) -> bool:
    """Whether the schema's declared types leave a value that the keyword says something of."""
    wanted = KEYWORD_TYPES[keyword]
    if "allOf" in schema.parts and not _may_rule_out(wanted, schema):
        return True
    types = schema.declared_types
    return not types or wanted in types or (wanted == "number" and "integer" in types) or "file" in types


def has_mistyped_enum(schema: Schema) -> bool:
    """Whether a schema's type rejects every value of its own `enum` or `const`."""
    raw = schema.raw
    values = raw["enum"] if "enum" in raw else [raw["const"]] if "const" in raw else []
    if not (values and (types := schema.declared_types)):
        return False
    return not any(has_type(value, types) for value in values) and any(value is not None for value in values)


def is_contradicted(value: object, schema: Schema) -> bool:
    """Whether a schema that rejects a value is itself at fault: its type or its limits rule out what it asks for."""
    if (ends := crossed_limits(schema)) and has_type(value, frozenset({KEYWORD_TYPES[ends[0].keyword]})):
        # Limits that cross only where two declarations of a field meet are reported nowhere else.
        return any(map(crossed_limits, schema.members))
    return any(map(has_mistyped_enum, schema.layers))
