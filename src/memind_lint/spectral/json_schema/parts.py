"""The schemas within a schema, and the one that a reference names."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urljoin

from memind_lint.core.address import unescaped
from memind_lint.spectral.javascript.values import UNDEFINED, member

ONE_SCHEMA = (
    "items", "additionalItems", "additionalProperties", "contains", "not", "if", "then", "else", "propertyNames",
    "unevaluatedItems", "unevaluatedProperties",
)  # fmt: skip
SCHEMA_LISTS = ("allOf", "anyOf", "oneOf", "prefixItems")
SCHEMA_MAPS = ("properties", "patternProperties", "definitions", "$defs", "dependentSchemas", "dependencies")


def parts_of(schema: dict[str, Any]) -> list[Any]:
    parts = []
    for keyword, written in schema.items():
        if keyword in SCHEMA_MAPS and type(written) is dict:
            parts += [one for one in written.values() if keyword != "dependencies" or type(one) is not list]
        elif keyword in SCHEMA_LISTS or keyword in ONE_SCHEMA:
            parts += written if type(written) is list else [written]
    return parts


def all_schemas(root: Any) -> Iterator[dict[str, Any]]:
    """Each once, however many references or aliases share it."""
    pending, seen = [root], set()
    for schema in pending:
        if type(schema) is dict and id(schema) not in seen:
            seen.add(id(schema))
            yield schema
            pending += parts_of(schema)


def target_of(reference: str, root: Any) -> Any:
    """What a `$ref` names within its schema, or UNDEFINED."""
    address, _, fragment = unquote(reference).partition("#")
    if address:
        root = next((one for one in all_schemas(root) if _is_named(one, address, root)), UNDEFINED)
    if fragment[:1] not in ("", "/"):
        named = (one for one in all_schemas(root) if one.get("$anchor") == fragment or one.get("$id") == f"#{fragment}")
        return next(named, UNDEFINED)
    for step in fragment.split("/")[1:] if fragment != "/" else ():
        root = member(root, unescaped(step))
    return root


def _is_named(schema: dict[str, Any], address: str, root: Any) -> bool:
    own, base = schema.get("$id"), str(root.get("$id", ""))
    try:
        return type(own) is str and urljoin(base, own).rstrip("#") == urljoin(base, address)
    except ValueError:  # no URL
        return False
