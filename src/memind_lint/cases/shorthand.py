"""Fills a case's shorthand out to a whole, valid document."""

import json
import re
from collections.abc import Mapping
from typing import Any

from memind_lint.contract.contract import Contract
from memind_lint.contract.declarations import COMPONENTS, declaration
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote, suggestion

_ENDPOINT = re.compile(r"([A-Z]+) (/.*)").fullmatch
_SECTIONS = ("openapi", "schemas", "components", "document", "files", "before")
_MEDIA_KEYS = ("schema", "example", "examples")


def describes_document(content: Mapping[str, Any]) -> bool:
    return any(key not in ("files", "before") for key in content)


def expand(content: Mapping[str, Any], contract: Contract) -> dict[str, Any]:
    content = json.loads(json.dumps(content))  # a copy in which YAML aliases no longer share anything
    version = str(content.get("openapi", "3.0.3"))
    paths: dict[str, Any] = {}
    for key, written in content.items():
        if endpoint := _ENDPOINT(key):
            paths.setdefault(endpoint[2], {})[endpoint[1].lower()] = _operation(written or {})
        elif key not in _SECTIONS:
            hint = suggestion(key, _SECTIONS) or '; an operation is written as "GET /path"'
            raise LintError(f"an example has no key {quote(key)}{hint}")
    components = content.get("components", {})
    components["schemas"] = {**components.get("schemas", {}), **content.get("schemas", {})}
    for section, fill in (("responses", _response), ("requestBodies", _with_content)):
        for name, written in components.get(section, {}).items():
            components[section][name] = fill(written)
    document = {
        "openapi": version,
        "info": {"title": "Example", "version": "1"},
        "paths": paths,
        "components": components,
    }
    document.update(content.get("document", {}))
    _resolve_names(document)
    _declare_shapes(document, contract, (3, 0) if version.startswith("3.0") else (3, 1))
    return document


def _operation(written: dict[str, Any]) -> dict[str, Any]:
    if "requestBody" in written:
        written["requestBody"] = _with_content(written["requestBody"])
    for parameter in written.get("parameters", ()):
        if isinstance(parameter, dict) and "name" in parameter:
            if parameter.setdefault("in", "query") == "path":
                parameter.setdefault("required", True)
            if "content" not in parameter:
                parameter.setdefault("schema", {"type": "string"})
    responses = written.get("responses", {"200": {}})
    return {**written, "responses": {status: _response(response or {}) for status, response in responses.items()}}


def _response(written: dict[str, Any]) -> dict[str, Any]:
    return written if "$ref" in written else {"description": "Response", **_with_content(written)}


def _with_content(written: dict[str, Any]) -> dict[str, Any]:
    """`schema` and `example` written straight on a response or a request body stand for a JSON body."""
    media = {key: written.pop(key) for key in _MEDIA_KEYS if key in written}
    return {**written, "content": {"application/json": media}} if media else written


def _resolve_names(value: Any) -> None:
    """`$ref: Item` stands for the component schema of that name."""
    if isinstance(value, dict) and re.fullmatch(r"\w+", str(value.get("$ref", ""))):
        value["$ref"] = COMPONENTS + value["$ref"]
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _resolve_names(member)


def _declare_shapes(document: dict[str, Any], contract: Contract, version: tuple[int, int]) -> None:
    """Add those of the contract's common schemas that are referenced and not declared."""
    schemas = document["components"].setdefault("schemas", {})
    for _ in contract.shapes:
        text = json.dumps(document)
        for shape in contract.shapes.values():
            if shape.name not in schemas and f'"{COMPONENTS}{shape.name}"' in text:
                schemas[shape.name] = declaration(shape, version)
