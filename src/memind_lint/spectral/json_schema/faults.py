"""What Spectral reports of a value that a schema rejects, and of a schema that it cannot use."""

import re
from functools import reduce
from typing import Any

from memind_lint.core.address import KeyPath, pointer
from memind_lint.core.errors import LintError
from memind_lint.core.words import nearest, quote
from memind_lint.spectral.calls import Fault
from memind_lint.spectral.javascript.patterns import PatternError, compiled
from memind_lint.spectral.javascript.values import NUMBERS, UNDEFINED, member, printed, shown, type_of
from memind_lint.spectral.json_schema.parts import (
    ONE_SCHEMA,
    SCHEMA_LISTS,
    SCHEMA_MAPS,
    all_schemas,
    parts_of,
    target_of,
)
from memind_lint.spectral.json_schema.validator import JSON_TYPES, Breach, Validator, draft_of, json_keys

_COUNTS = [end + counted for end in ("max", "min") for counted in ("Length", "Items", "Properties", "Contains")]
_TYPES_OF_KEYWORDS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(ONE_SCHEMA, (dict, bool)),
    **dict.fromkeys((*SCHEMA_LISTS, "enum", "required"), (list,)),
    **dict.fromkeys((*SCHEMA_MAPS, "dependentRequired"), (dict,)),
    **dict.fromkeys((*_COUNTS, "maximum", "minimum", "multipleOf"), NUMBERS),
    **dict.fromkeys(("$ref", "description", "format", "pattern", "title"), (str,)),
    **dict.fromkeys(("nullable", "uniqueItems"), (bool,)),
    "items": (dict, bool, list),
    "type": (str, list),
}
_TYPE_NAMES = (*JSON_TYPES.values(), "integer", "null")
_LEVELS = re.compile(r"/[\w$-]+(?:/[0-9]+)?", re.ASCII).findall


def schema_faults(validator: Validator, schema: Any, value: Any, route: KeyPath) -> list[Fault]:
    if value is UNDEFINED:
        return [Fault('#{{print("property")}}must exist', route)]
    flaw, references = flaws_of(validator, schema, schema)
    if flaw:
        return [Fault(f"The schema is invalid: {flaw}", route)]
    if any(target_of(reference, schema) is UNDEFINED for reference in references):
        return []  # one that the view left in place, as it closes a circle
    if not (breaches := validator.breaches(schema, value)):
        return []
    unmatched = {one.route for one in breaches if one.keyword in ("anyOf", "oneOf") and not one.detail}
    return [
        Fault(_sentence(one, value, route, one.route in unmatched), route + one.route, depth=len(one.route))
        for one in _worth_telling(breaches)
    ]


def flaws_of(validator: Validator, schema: Any, root: Any) -> tuple[str | None, frozenset[str]]:
    """The first thing that is wrong with a schema, and the references in it."""
    if type(schema) is not dict:
        return None if type(schema) is bool else f"{shown(schema)} is no schema", frozenset()
    if (known := validator.flaws.get(id(schema))) is None:
        flaw = _own_flaw(schema, validator.dialect_of(root))
        references = frozenset([schema["$ref"]] if "$ref" in schema and not flaw else ())
        for part in () if flaw else parts_of(schema):
            inner, more = flaws_of(validator, part, root)
            flaw, references = flaw or inner, references | more if more else references
        known = validator.flaws[id(schema)] = flaw, references
    return known


def refuse_unbuilt(root: Any, dialect: str) -> None:
    """Stops at what Spectral would apply and the validator would pass over."""
    keywords = [f"format{kind}{end}" for kind in ("", "Exclusive") for end in ("Maximum", "Minimum")]
    keywords += ["$dynamicRef", "$recursiveRef"] if dialect.startswith("draft20") else []
    for schema in all_schemas(root):
        for name in (*sorted(schema.keys() & keywords), draft_of(schema.get("$ref")) and schema["$ref"]):
            if name:
                raise LintError(f"a schema cannot use {quote(name)} here; say the same with other keywords")


def _own_flaw(schema: dict[str, Any], dialect: str) -> str | None:
    for keyword, written in schema.items():
        allowed = _TYPES_OF_KEYWORDS.get(keyword)
        if keyword in ("exclusiveMaximum", "exclusiveMinimum"):
            allowed = (bool,) if dialect == "draft4" else NUMBERS
        elif keyword == "examples" and dialect != "draft4":
            allowed = (list,)
        if allowed and (
            type(written) not in allowed or (written == [] and keyword in ("enum", "anyOf", "oneOf", "allOf"))
        ):
            return f"{quote(keyword)} cannot be {shown(written)}"
    names = [schema["type"]] if type(schema.get("type")) is str else schema.get("type", ())
    if not all(name in _TYPE_NAMES for name in names):
        return f'"type" cannot be {quote(schema["type"])}'
    if "nullable" in schema and not names:
        return '"nullable" cannot be used without "type"'
    if schema.get("multipleOf", 1) <= 0:
        return '"multipleOf" must be above 0'
    needs = [*schema.get("dependentRequired", {}).values(), schema.get("required", [])]
    needs += [one for one in schema.get("dependencies", {}).values() if type(one) is list]
    if not all(type(one) is list and all(type(name) is str for name in one) for one in needs):
        return "the members that it requires must be listed by name"
    for keyword in ("required", "enum") if not dialect.startswith("draft20") else ("required",):
        if keyword in schema and len(set(json_keys(schema[keyword]))) < len(schema[keyword]):
            return f"{quote(keyword)} repeats an item"
    try:
        for source in (*schema.get("patternProperties", ()), *([schema["pattern"]] if "pattern" in schema else ())):
            compiled(source)
    except PatternError as error:
        return str(error)
    return None


def _worth_telling(breaches: list[Breach]) -> list[Breach]:
    """An `anyOf` gives way to what failed inside the value, and a failed `enum` to anything else beside it."""
    by_place: dict[tuple[str, ...], list[Breach]] = {}
    for breach in breaches:
        if place := tuple(_LEVELS(pointer(breach.route))) if breach.route else ("",):
            by_place.setdefault(place, []).append(breach)
    below: dict[tuple[str, ...], dict[tuple[str, ...], None]] = {}
    for place in by_place:
        for depth in range(len(place)):
            below.setdefault(place[:depth], {})[place[: depth + 1]] = None

    def told(place: tuple[str, ...]) -> list[Breach]:
        own = by_place.get(place, [])
        if place in below and any(one.keyword == "anyOf" for one in own):
            own = []
        if own and all(one.keyword == "enum" for one in own):
            if len(below[place[:-1]]) > 1:
                del below[place[:-1]][place]
                return []
            allowed = [value for one in own for value in one.detail]
            return [own[0]._replace(detail=list(dict(zip(json_keys(allowed), allowed, strict=True)).values()))]
        return own + [one for inner in list(below.get(place, ())) for one in told(inner)]

    return told(())


def _sentence(breach: Breach, checked: Any, route: KeyPath, is_unmatched: bool) -> str:
    keyword, within, message, detail = breach
    if keyword == "errorMessage":
        return message
    if keyword == "additionalProperties":
        return f'Property "{detail}" is not expected to be here'
    value = reduce(member, within, checked)
    if within and type(within[-1]) is int:
        subject = f"Item at index {within[-1]}"
    elif route or within:
        subject = f'"{(route + within)[-1]}" property{" type" if keyword == "type" else ""}'
    else:
        subject = "Value type" if keyword == "type" else type_of(value).title()
    if keyword == "enum":
        meant = nearest(value, [one for one in detail if type(one) is str]) if type(value) is str else None
        listed = ", ".join(printed(one) if type(one) is str else quote(one) for one in detail)
        message += f': {listed}. Did you mean "{meant}"?' if meant else f": {listed}"
    if is_unmatched and keyword in ("anyOf", "oneOf"):
        message += ". None of the schemas matched, see the other errors reported for this value"
    return f"{subject} {message}"
