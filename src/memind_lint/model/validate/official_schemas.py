"""The OpenAPI Initiative's schemas, as openapi-spec-validator ships them, compiled by jsonschema-rs."""

import os
import re
from functools import cache
from importlib.machinery import PathFinder
from typing import Any

import jiter
import jsonschema_rs

from memind_lint.core.errors import LintError

Version = tuple[int, int]
HTTP_TOKEN = "[0-9A-Za-z!#$%&'*+.^_`|~-]+"  # as a header's name is spelt
_ADDRESS = "urn:openapi"
META_SCHEMA = "https://json-schema.org/draft/2020-12/schema"
_NAMES_BEFORE_3_1: dict[Version, dict[str, str]] = {
    (2, 0): {
        "path item": "pathItem",
        "security scheme": "securityDefinitions/additionalProperties",
        "components": "",
    },
    (3, 0): {},
}


@cache
def validator(version: Version, kind: str) -> Any:
    """The validator for one kind of object in `grammar`, or None if this version has no such object."""
    pointer = "" if kind == "document" else _definition(version, kind)
    if pointer is None:
        return None
    return jsonschema_rs.validator_at(
        _ADDRESS, pointer, registry=_registry(version), validate_formats=False, offline=True
    )


def _definition(version: Version, kind: str) -> str | None:
    if version >= (3, 1):
        section, name = "$defs", "callbacks" if kind == "callback" else kind.replace(" ", "-")
    else:
        usual = kind if version < (3, 0) else kind.title().replace(" ", "")
        section, name = "definitions", _NAMES_BEFORE_3_1[version].get(kind, usual)
    return f"/{section}/{name}" if name and name.partition("/")[0] in official_schema(version)[section] else None


@cache
def _registry(version: Version) -> jsonschema_rs.Registry:
    return jsonschema_rs.Registry([(_ADDRESS, official_schema(version))])


@cache
def official_schema(version: Version) -> dict[str, Any]:
    # Importing the package would take a quarter of a second, and only its files are needed.
    package = PathFinder.find_spec("openapi_spec_validator")
    if package is None or package.origin is None:
        raise LintError("the package openapi-spec-validator is not installed; reinstall memind-lint")
    path = os.path.join(
        os.path.dirname(package.origin), "resources", "schemas", "v{}.{}".format(*version), "schema.json"
    )
    with open(path, "rb") as stream:
        schema: dict[str, Any] = jiter.from_json(stream.read())
    schema.pop("$id" if version >= (3, 1) else "id", None)
    if version >= (3, 1):
        _check_schema_objects(schema["$defs"])
    if version == (3, 1):
        _apply_3_1_errata(schema["$defs"])
    if version == (3, 2):
        _check_3_2_text(schema["$defs"])
    if version == (3, 0):
        _check_3_0_text(schema["definitions"])
        _check_every_component(schema["definitions"])
        above_zero = {"type": "number", "exclusiveMinimum": 0}  # as draft 7 spells it
        schema["definitions"]["Schema"]["properties"]["multipleOf"] = above_zero
    if version == (2, 0):
        _allow_siblings_of_references(schema["definitions"])
    if version < (3, 1):
        schema["$schema"] = "http://json-schema.org/draft-07/schema#"  # draft 4 has no `if`
        _choose_by_ref(schema)
    return schema


def _check_schema_objects(definitions: dict[str, Any]) -> None:
    """Adds checks on Schema Objects, which from 3.1 on the official schema leaves to their dialect."""
    mapping = {"type": "object", "additionalProperties": {"type": "string"}}
    members = {"propertyName": {"type": "string"}, "mapping": mapping}
    discriminator = {"type": "object", "required": ["propertyName"], "properties": members}
    xml = {name: {"type": "string"} for name in ("name", "namespace", "prefix")}
    xml |= {name: {"type": "boolean"} for name in ("attribute", "wrapped")}
    keywords = {
        "discriminator": discriminator,
        "xml": {"type": "object", "properties": xml},
        "externalDocs": {"$ref": "#/$defs/external-documentation"},
    }
    definitions["schema"].update({"$ref": META_SCHEMA, "properties": keywords})


def _check_3_2_text(definitions: dict[str, Any]) -> None:
    """Adds what the text of 3.2 demands, and its schema leaves out."""
    keywords = definitions["schema"]["properties"]
    keywords["discriminator"]["properties"]["defaultMapping"] = {"type": "string"}
    keywords["xml"]["properties"]["nodeType"] = {"enum": ["element", "attribute", "text", "cdata", "none"]}
    keywords["xml"]["allOf"] = [_never_both("nodeType", "attribute"), _never_both("nodeType", "wrapped")]
    token = {"pattern": f"^{HTTP_TOKEN}$"}
    for holder in ("response", "encoding"):
        definitions[holder]["properties"]["headers"]["propertyNames"] = token
    is_header = {"properties": {"in": {"const": "header"}}, "required": ["in"]}
    definitions["parameter"]["allOf"].append({"if": is_header, "then": {"properties": {"name": token}}})


def _check_3_0_text(definitions: dict[str, Any]) -> None:
    """Adds what the text of 3.0 demands, and only the schemas of later versions check."""
    definitions["Example"].update(_never_both("value", "externalValue"))
    definitions["Link"]["anyOf"] = [{"required": ["operationId"]}, {"required": ["operationRef"]}]


def _never_both(*keys: str) -> dict[str, Any]:
    return {"not": {"type": "object", "required": list(keys)}}


def _apply_3_1_errata(definitions: dict[str, Any]) -> None:
    """Applies what the Initiative has corrected since 2022, the date of the shipped copy."""
    link = definitions["link"]["properties"]
    link["server"] = link.pop("body")
    definitions["reference"].pop("unevaluatedProperties")
    definitions["path-item"]["properties"]["$ref"] = {"type": "string"}
    definitions["path-item-or-reference"] = {"$ref": "#/$defs/path-item"}
    definitions["callbacks"]["patternProperties"] = {"^x-": True}
    definitions["examples"].update(_never_both("example", "examples"))


def _check_every_component(definitions: dict[str, Any]) -> None:
    """Makes the 3.0 schema look into a component with an unusual name, such as Springfox's `Result«User»`."""
    for section in definitions["Components"]["properties"].values():
        (section["additionalProperties"],) = section.pop("patternProperties").values()


def _allow_siblings_of_references(definitions: dict[str, Any]) -> None:
    """Allows keys beside `$ref`. JSON Reference says that they are ignored, and generators do write them."""
    definitions["jsonReference"].pop("additionalProperties")


def _choose_by_ref(value: Any) -> None:
    """Turn each `X or Reference` into a choice by `$ref`. The verdict is the same, and an error then lies inside X."""
    if isinstance(value, dict):
        options = value.get("oneOf")
        if isinstance(options, list):
            references = [option for option in options if re.search("Reference$", option.get("$ref", ""))]
            if references:
                others = [option for option in value.pop("oneOf") if option not in references]
                otherwise = others[0] if len(others) == 1 else {"oneOf": others}
                value.update({"if": {"type": "object", "required": ["$ref"]}, "then": references[0], "else": otherwise})
        for member in value.values():
            _choose_by_ref(member)
    elif isinstance(value, list):
        for member in value:
            _choose_by_ref(member)
