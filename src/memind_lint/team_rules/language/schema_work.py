"""Refuses a `json-schema` test that would take too long, before the validator starts: it cannot be interrupted."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from memind_lint.config.value import ConfigValue
from memind_lint.core.address import Key, unescaped
from memind_lint.model.validate.patterns import matches

_MOST_SUBSCHEMAS = 2000  # that apply to one value, with repeats


def require_bounded(written: ConfigValue, value: Any) -> None:
    """Follows the schema through the value, taking every branch that the validator might."""
    pending = [([written.value], value)]
    while pending:
        starts, value = pending.pop()
        schemas = _all_on_value(starts, written)
        if type(value) is dict and (of_names := [one["propertyNames"] for one in schemas if "propertyNames" in one]):
            pending.append((of_names, ""))
        for key, member in value.items() if type(value) is dict else enumerate(value) if type(value) is list else ():
            if inner := [part for schema in schemas for part in _on_member(schema, key) if type(part) is dict]:
                pending.append((inner, member))


def _all_on_value(starts: list[Any], root: ConfigValue) -> list[dict[str, Any]]:
    """These schemas, and all that they apply to the same value, once for each route to it."""
    applied, count = [(schema, 1) for schema in starts if type(schema) is dict], 0
    for schema, times in applied:
        if (count := count + times) > _MOST_SUBSCHEMAS:
            cause = f"this schema applies more than {_MOST_SUBSCHEMAS:,} subschemas to one value"
            advice = 'let fewer "$ref"s lead to the same place, and nest fewer "unevaluated" keywords'
            raise root.mistake((), f"{cause}; {advice}")
        runs = 2 if "unevaluatedProperties" in schema or "unevaluatedItems" in schema else 1
        applied += [(part, times * runs) for part in _on_same_value(schema, root) if type(part) is dict]
    return [schema for schema, _ in applied]


def _on_same_value(schema: dict[str, Any], root: ConfigValue) -> Iterator[Any]:
    reference = schema.get("$ref", "#")
    if reference[:2] not in ("#", "#/") or "$dynamicRef" in schema or ("$id" in schema and schema is not root.value):
        raise root.mistake((), 'only a "$ref" of the form "#/…" is followed; remove any "$dynamicRef" or inner "$id"')
    if "$ref" in schema:
        target = root.value
        for step in unquote(reference).split("/")[1:]:
            target = target[int(step) if type(target) is list else unescaped(step)]
        yield target
    for keyword, part in schema.items():
        if keyword in ("not", "if", "then", "else"):
            yield part
        elif keyword in ("allOf", "anyOf", "oneOf"):
            yield from part
        elif keyword in ("dependentSchemas", "dependencies"):
            yield from part.values()


def _on_member(schema: dict[str, Any], key: Key) -> list[Any]:
    if isinstance(key, int):
        own = schema.get("prefixItems", [])[key : key + 1] or [schema.get("items", schema.get("unevaluatedItems"))]
        return [*own, schema.get("contains")]
    own = [part for source, part in schema.get("patternProperties", {}).items() if matches(source, key) is not False]
    own += [schema["properties"][key]] if key in schema.get("properties", ()) else ()
    return own or [schema.get("additionalProperties", schema.get("unevaluatedProperties"))]
