"""Schema keywords that have no effect, or one that nobody can have meant."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from memind_lint.api import Address, Document, Problem, Problems, Schema, quote, quoted, rule
from memind_lint.api.internal import (
    ANNOTATIONS,
    KEYWORD_TYPES,
    RANGE_KEYWORDS,
    UNION_KEYWORDS,
    Node,
    Pattern,
    ReferenceWithSiblings,
    article,
    crossed_limits,
    fits_type,
    has_mistyped_enum,
    joined,
    may_have_limits,
    read_pattern,
)

# Generators write these values whatever the type, and they limit nothing.
_IDLE: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("minLength", "minItems", "minProperties"), (0,)),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum", "additionalProperties"), (False, True)),
    "uniqueItems": (False,),
    "required": (False, True),  # that of a Swagger 2.0 parameter
}
# What a reference loses that matters on the wire. Prose is not among it.
_LOST_BESIDE_REF = {
    "schema": {*KEYWORD_TYPES, "type", "format", "enum", "const", "default", "allOf", "oneOf", "anyOf", "not"},
    "parameter": {"name", "in", "required", "schema", "content", "style", "explode", "type", "enum", "default"},
    "header": {"required", "schema", "content"},
    "request body": {"required", "content"},
    "response": {"content", "headers", "links", "schema"},
}


@rule("openapi/empty-range", having=(*RANGE_KEYWORDS, "allOf"), everywhere=True)
def empty_range(schema: Schema) -> Problems:
    """A lower limit is not above its upper limit.

    No value is valid then, so a validating gateway refuses every request with that field.
    Limits from `allOf` and `$ref` count, and between the bounds of an integer there must be an integer.
    """
    if ("allOf" not in schema.raw or _may_join_limits(schema)) and (ends := crossed_limits(schema)):
        low, high = (f"{end.keyword} {quote(end.layer.raw[end.keyword])}" for end in ends)
        outer = min(ends, key=lambda end: schema.layers.index(end.layer))
        yield Problem(outer.layer.value_at(outer.keyword), f"No value meets both {low} and {high}; correct one of them")


def _may_join_limits(schema: Schema) -> bool:
    """False also for an `allOf` that only describes another schema, which is judged by itself."""
    parts = [one for one in schema.parts["allOf"] if one.target or not one.raw.keys() <= ANNOTATIONS]
    is_wrapper = len(parts) < 2 and schema.raw.keys().isdisjoint((*RANGE_KEYWORDS, *UNION_KEYWORDS, "$ref"))
    return not is_wrapper and may_have_limits(schema)


@rule("openapi/misplaced-keyword", severity="warning")
def misplaced_keyword(document: Document) -> Problems:
    """A keyword applies to the type of its schema.

    Validators pass over `maxLength` on a number and `items` on an object, so the limit or the structure that was meant
    does not exist. Values that limit nothing, such as `uniqueItems: false`, are left alone.
    """
    misplaced: dict[Schema, list[str]] = {}
    for keyword, wanted in KEYWORD_TYPES.items():
        for schema in document.schemas_with(keyword, everywhere=True):
            if schema.raw.get("type") != wanted and not fits_type(keyword, schema) and not _is_idle(keyword, schema):
                misplaced.setdefault(schema, []).append(keyword)
    for schema, keywords in misplaced.items():
        if has_mistyped_enum(schema):
            continue  # the type is wrong, and `openapi/enum-type` says so
        keywords.sort(key=list(schema.raw).index)
        items = None if schema.is_leaf else schema.items
        suit_items = items is not None and all(fits_type(keyword, items) for keyword in keywords)
        message = _misplaced(parts := tuple(keywords), schema.declared_types, suit_items)
        yield Problem(schema.at(keywords[0]), message, parts, about=schema, known_as=schema.route)


@lru_cache(maxsize=256)  # a generator repeats its slip in every schema
def _misplaced(keywords: tuple[str, ...], declared: frozenset[str] | None, suit_items: bool) -> str:
    types, them = sorted(declared or ()), "them" if keywords[1:] else "it"
    advice = f"remove {them}, or correct the type"
    counted = {"array": "Items", "string": "Length"}.get(types[0] if types else "")
    if counted and all(keyword.startswith(("min", "max")) for keyword in keywords):
        meant = dict.fromkeys(keyword[:3] + counted for keyword in keywords)
        advice = f"write {quoted(meant)}, or correct the type"
    if suit_items:
        advice = f'move {them} under "items", or remove {them}'
    return f"{quoted(keywords)} cannot apply to {joined(map(article, types), 'or')}; {advice}"


def _is_idle(keyword: str, schema: Schema) -> bool:
    value = schema.raw[keyword]
    return value in ({}, [], "") or any(value is idle for idle in _IDLE.get(keyword, ()))


@rule("openapi/ignored-beside-ref", severity="warning")
def ignored_beside_ref(reference: ReferenceWithSiblings) -> Problems:
    """No constraint or default stands beside a `$ref` that hides it.

    Before 3.1 a schema's other keywords are ignored there. So are those of a parameter, header, request body or
    response in every version. Prose, flags such as `nullable`, and what the target says too are left alone.
    """
    site, written = reference.node, reference.node.as_written
    keys = [key for key in written if key in _LOST_BESIDE_REF.get(site.kind, ())]
    if not keys or site.target is None or site.target.core.broken:
        return
    if lost := [key for key in keys if not _is_said_by(site.target.core, key, written[key])]:
        advice = 'put the "$ref" under "allOf"'
        if site.kind != "schema":
            advice = f"write the {site.kind} in full here, or change the target"
        message = f'{quoted(lost)} {"are" if lost[1:] else "is"} ignored beside "$ref"; {advice}'
        yield Problem(site.at(lost[0]), message, tuple(lost), about=site, known_as=site.route)


def _is_said_by(target: Node, key: str, value: Any) -> bool:
    if value in (None, {}, []) or any(value is idle for idle in _IDLE.get(key, ()) if target.kind == "schema"):
        return True
    if not isinstance(target, Schema):
        return bool(target.raw.get(key, False) == value)
    if key == "type":
        return True  # a generator's echo of the target, right or wrong
    return any(layer.raw.get(key) == value for layer in target.layers)


@rule("openapi/read-and-write-only", severity="warning", having="writeOnly", everywhere=True)
def read_and_write_only(schema: Schema) -> Problems:
    """A field is not both `readOnly` and `writeOnly`.

    It would travel in neither direction. OpenAPI 3.0 forbids that outright.
    """
    if schema.raw["writeOnly"] is True and schema.raw.get("readOnly") is True:
        yield Problem(schema.at("writeOnly"), '"readOnly" and "writeOnly" are both true; remove one')


@rule("openapi/invalid-pattern", having=("pattern", "patternProperties"), everywhere=True)
def invalid_pattern(schema: Schema) -> Problems:
    """A pattern is a regular expression.

    Validators fail on the whole schema otherwise. It is read as ECMA-262 reads it, with or without the `u` flag.
    """
    yield from (Problem(address, pattern.error) for pattern, address in _patterns(schema) if pattern.error)


@rule("openapi/pattern-dialect", severity="warning", having=("pattern", "patternProperties"), everywhere=True)
def pattern_dialect(schema: Schema) -> Problems:
    r"""A pattern uses the syntax of ECMA-262.

    Validators reject Java's or Ruby's `(?i)`, and read `\A`, `\z` and JavaScript's enclosing slashes as plain
    characters. No example is held to such a pattern.
    """
    yield from (Problem(address, pattern.foreign) for pattern, address in _patterns(schema) if pattern.foreign)


def _patterns(schema: Schema) -> Iterator[tuple[Pattern, Address]]:
    if type(schema.raw.get("pattern")) is str:
        yield read_pattern(schema.raw["pattern"]), schema.value_at("pattern")
    for source, site in schema.parts.get("patternProperties", {}).items():
        yield read_pattern(source), site.address
