"""The attributes that a YAML rule can test, for each kind of subject.

A kind is `text`, `token` (text that HTTP reads in any case, kept in lower case), `number`, `flag`, `data` (whatever
the document holds), a kind of object in `KINDS`, one of `CHOICES`, `[kind]` for a list, or `{kind}` for members by
name. None stands for what is absent.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from memind_lint.api import Address, Document, Operation, Schema
from memind_lint.contract.wire import BOUNDS
from memind_lint.core.gaps import UnknownError
from memind_lint.model.build.grammar import METHODS
from memind_lint.model.objects.headers import HeaderMap
from memind_lint.model.objects.operation import PLACEHOLDER
from memind_lint.model.objects.written import written
from memind_lint.model.schema.composition import outermost
from memind_lint.model.schema.nulls import NULL_KEYWORDS
from memind_lint.scan.languages import SERVER_LANGUAGES
from memind_lint.team_rules.language import accessors

Getter = Callable[[Any], Any]

CHOICES = {
    "method": (*METHODS, "any"),
    "location": ("query", "path", "header", "cookie", "querystring", "body", "formData"),
    "type": ("string", "integer", "number", "boolean", "array", "object"),
    "status": ("default", *(f"{number}XX" for number in range(1, 6)), *map(str, range(100, 600))),
    "scheme type": ("apiKey", "http", "oauth2", "openIdConnect", "mutualTLS", "basic"),
    "language": tuple(language.name for language in SERVER_LANGUAGES),
}


class Attribute:
    """A typed getter. `key` is its key in the owner; `place` locates one written outside: a path, a status."""

    def __init__(self, kind: str, get: Getter | str, key: str = "", place: Callable[[Any], Address] | None = None):
        self.kind = kind
        self.get: Getter = attrgetter(get) if isinstance(get, str) else get
        self.key = key
        self.place = place


def _written(kind: str, key: str, python_type: type, default: Any = None) -> Attribute:
    def get(owner: Any) -> Any:
        value = owner.raw.get(key, default)
        if type(value) is python_type or (key not in owner.raw and accessors.knows(owner, key)):
            return value
        raise UnknownError

    return Attribute(kind, get, key)


def _text(key: str) -> Attribute:
    return _written("text", key, str)


def _flag(key: str) -> Attribute:
    return _written("flag", key, bool, False)


def _given(kind: str, name: str, is_known: str, key: str = "") -> Attribute:
    """An attribute of the model that holds only where another says that all of it could be read."""
    get, known = attrgetter(name), attrgetter(is_known)
    return Attribute(kind, lambda owner: get(owner) if known(owner) else accessors.unknown(), key)


def _keyword(kind: str, key: str, default: Any = None) -> Attribute:
    return Attribute(kind, lambda schema: schema.get(key, default) if schema.knows(key) else accessors.unknown(), key)


def _from(kind: str, get: Getter | str, *keywords: str) -> Attribute:
    """An attribute of a schema that is worked out from these keywords, and is written under the first."""
    read = attrgetter(get) if isinstance(get, str) else get
    return Attribute(kind, lambda schema: read(schema) if schema.knows(*keywords) else accessors.unknown(), keywords[0])


def _sole_type(schema: Schema) -> str | None:
    return next(iter(schema.types)) if len(schema.types) == 1 else None


def _tags(operation: Operation) -> list[str]:
    tags = operation.tags
    return tags if tags == operation.raw.get("tags", []) and operation.node.knows("tags") else accessors.unknown()


def _listed(document: Document, key: str, inner: str) -> list[str]:
    return [node.text(inner) for node in document.root.parts.get(key, ())]


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment and "{" not in segment]


_RAW = {"raw": Attribute("data", written)}
_PROSE = {"description": _text("description"), **_RAW}
_NAME = Attribute("text", "name")
_GIVEN_NAME = Attribute("text", "name", place=attrgetter("site.address"))
_SCHEMA = Attribute("schema", accessors.schema_of)
_TYPING = ("type", "enum", "const")
_BOUNDS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "multipleOf")
_BODY = {
    "media_types": Attribute("[token]", lambda one: [body.media_type for body in accessors.bodies(one)], "content"),
    "bodies": Attribute("[body]", accessors.bodies, "content"),
    "schema": Attribute("schema", accessors.body_schema),
    **_PROSE,
}

_SCHEMA_ATTRIBUTES = {
    "name": _NAME,
    "type": _from("type", _sole_type, *_TYPING),
    "types": _from("[type]", lambda schema: sorted(schema.types), *_TYPING),
    **{key: _keyword("text", key) for key in ("title", "description", "format", "pattern")},
    **{key: _keyword("number", key) for key in _BOUNDS},
    "minimum": _from("number", "minimum", "minimum", *BOUNDS),
    "maximum": _from("number", "maximum", "maximum", *BOUNDS),
    **{key: _keyword("flag", key, False) for key in ("deprecated", "readOnly", "writeOnly", "uniqueItems")},
    **{key: _keyword("data", key) for key in ("default", "additionalProperties", "discriminator")},
    "nullable": _from("flag", "nullable", "nullable", *NULL_KEYWORDS),
    "enum": _from("[data]", "enum", "enum", "const"),
    "examples": Attribute("[example]", accessors.schema_examples),
    "required": _from("[text]", lambda schema: sorted(schema.required), "required"),
    "fields": _from("{field}", "fields", "properties"),
    "items": _from("schema", lambda schema: accessors.known(schema.items), "items"),
    "branches": Attribute("[schema]", "branches"),
    **_RAW,
}


def _of_its_schema(*but: str) -> dict[str, str]:
    """A field or a parameter answers for its schema: `format` is short for `schema.format`."""
    return {name: f"schema.{name}" for name in _SCHEMA_ATTRIBUTES if name not in but}


# A string stands for the attribute at that path.
KINDS: dict[str, dict[str, Attribute | str]] = {
    "document": {
        "openapi": Attribute("text", lambda document: str(document.raw[document.address.route[0]]), "openapi"),
        "info": Attribute("data", lambda document: document.raw.get("info"), "info"),
        "servers": Attribute("[text]", lambda document: _listed(document, "servers", "url"), "servers"),
        "tags": Attribute("[text]", lambda document: _listed(document, "tags", "name"), "tags"),
        "paths": Attribute("[text]", lambda document: [item.path for item in document.paths], "paths"),
        "operations": _given("[operation]", "operations", "is_whole", "paths"),
        "schemas": Attribute("{schema}", accessors.named_schemas, "components"),
        "security": Attribute("[text]", lambda document: accessors.schemes(document.raw), "security"),
        "is_public": Attribute("flag", lambda document: accessors.is_public(document.raw), "security"),
        "security_schemes": Attribute("{data}", accessors.security_schemes, "components"),
        **_RAW,
        "version": "openapi",
    },
    "operation": {
        "method": Attribute("method", "method"),
        "path": Attribute("text", "path", place=attrgetter("path_item.node.address")),
        "segments": Attribute("[text]", lambda one: _segments(one.path), place=attrgetter("path_item.node.address")),
        "label": Attribute("text", "label"),
        "id": _text("operationId"),
        "summary": _text("summary"),
        "tags": Attribute("[text]", _tags, "tags"),
        "deprecated": _flag("deprecated"),
        "parameters": _given("[parameter]", "parameters", "parameters_known"),
        **{name: _given("{parameter}", name, "parameters_known") for name in ("query", "headers", "path_parameters")},
        "request": Attribute("request", accessors.request_of, "requestBody"),
        "request_fields": Attribute("{field}", accessors.request_fields, "requestBody"),
        "statuses": _given("[status]", "statuses", "responses_known", "responses"),
        "responses": _given("{response}", "responses", "responses_known", "responses"),
        "successes": _given("[response]", "successes", "responses_known", "responses"),
        "security": Attribute("[text]", lambda one: accessors.schemes(accessors.secured_by(one)), "security"),
        "scopes": Attribute("[text]", lambda one: accessors.scopes(accessors.secured_by(one)), "security"),
        "is_public": Attribute("flag", lambda one: accessors.is_public(accessors.secured_by(one)), "security"),
        "has_own_security": Attribute("flag", lambda one: accessors.secured_by(one) is one.raw, "security"),
        "is_async": Attribute("flag", "is_async"),
        "is_paginated": Attribute("flag", "is_paginated"),
        **_PROSE,
        "operationId": "id",
        "requestBody": "request",
    },
    "parameter": {
        **_of_its_schema(),
        "name": _NAME,
        "location": Attribute("location", lambda parameter: getattr(parameter, "location", "query"), "in"),
        "required": Attribute("flag", accessors.is_required),
        "deprecated": _flag("deprecated"),
        "schema": _SCHEMA,
        "examples": Attribute("[example]", accessors.parameter_examples),
        **_PROSE,
        "in": "location",
    },
    "response": {
        "status": Attribute("status", "status", place=attrgetter("status_address")),
        "is_success": Attribute("flag", "is_success"),
        "is_error": Attribute("flag", "is_error"),
        "headers": Attribute("{parameter}", accessors.response_headers, "headers"),
        "payloads": Attribute("[schema]", accessors.payloads),
        "operation": Attribute("operation", "operation"),
        **_BODY,
        "method": "operation.method",
        "path": "operation.path",
    },
    "schema": {**_SCHEMA_ATTRIBUTES, "properties": "fields"},
    "field": {
        **_of_its_schema(),
        "name": _NAME,
        "required": Attribute("flag", accessors.is_required),
        "schema": _SCHEMA,
        "owner": Attribute("schema", lambda field: outermost(field.owner) if hasattr(field, "owner") else None),
        "in_request": Attribute("flag", lambda field: accessors.travels(field, "request body")),
        "in_response": Attribute("flag", lambda field: accessors.travels(field, "response")),
        **_RAW,
    },
    "endpoint": {
        "method": Attribute("method", "method"),
        "path": Attribute("text", lambda endpoint: endpoint.path or accessors.unknown()),
        "segments": Attribute("[text]", lambda endpoint: _segments(endpoint.path or endpoint.tail)),
        **{name: Attribute("text", name) for name in ("label", "name", "framework", "returns")},
        "language": Attribute("language", "language"),
        "statuses": Attribute("[status]", lambda endpoint: endpoint.statuses or accessors.unknown()),
        "query": Attribute("[text]", "query"),
        "headers": Attribute("[text]", lambda endpoint: HeaderMap({name: name for name in endpoint.headers})),
        **{name: Attribute("flag", name) for name in ("hidden", "is_async", "is_paginated")},
    },
    "path": {
        "path": Attribute("text", "path"),
        "segments": Attribute("[text]", lambda entry: _segments(entry.path)),
        "placeholders": Attribute("[text]", lambda entry: PLACEHOLDER.findall(entry.path)),
        "methods": Attribute("[method]", lambda entry: [one.method for one in accessors.operations_at(entry)]),
        "operations": Attribute("[operation]", accessors.operations_at),
        **_RAW,
    },
    "request": {
        "required": _flag("required"),
        "operation": Attribute("operation", "operation"),
        **_BODY,
        "method": "operation.method",
        "path": "operation.path",
    },
    "header": {
        **_of_its_schema(),
        "name": _GIVEN_NAME,
        "required": _flag("required"),
        "deprecated": _flag("deprecated"),
        "schema": _SCHEMA,
        "examples": Attribute("[example]", lambda header: accessors.parameter_examples(header.node)),
        "response": Attribute("response", "response"),
        **_PROSE,
    },
    "tag": {"name": _text("name"), **_PROSE},
    "server": {
        "url": _text("url"),
        "default_url": Attribute("text", accessors.default_url, "url"),
        **_PROSE,
    },
    "security_scheme": {
        "name": _GIVEN_NAME,
        "type": _written("scheme type", "type", str),
        "scheme": Attribute("token", accessors.http_scheme, "scheme"),
        "location": _written("location", "in", str),
        "flows": Attribute("{data}", accessors.flows, "flows"),
        **_PROSE,
        "in": "location",
    },
    "body": {
        "media_type": Attribute("token", "media_type"),
        "is_json": Attribute("flag", "is_json"),
        "schema": _SCHEMA,
        "examples": Attribute("[example]", accessors.body_examples),
    },
    "example": {"raw": Attribute("data", "value")},
    "data": {"raw": Attribute("data", lambda value: value)},
}


def extension(kind: str, key: str) -> Attribute | None:
    """An `x-` key, where this kind of object can have one."""
    if kind == "schema":
        return _keyword("data", key)
    if kind == "field":
        return Attribute("data", lambda field: field.raw.get(key, accessors.schema_of(field).get(key)), key)
    has_keys = kind not in ("data", "example") and "raw" in KINDS.get(kind, ())
    return Attribute("data", lambda owner: owner.raw.get(key), key) if has_keys else None
