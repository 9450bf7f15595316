"""Getters for the attributes of the rule language that the model does not offer directly."""

from collections.abc import Iterable
from typing import Any, NoReturn

from memind_lint.api import (
    Address,
    ApiPath,
    Body,
    Document,
    Example,
    Field,
    Operation,
    Request,
    Response,
    Schema,
    SecurityScheme,
    Server,
)
from memind_lint.core.gaps import UnknownError
from memind_lint.model.node import Node
from memind_lint.model.objects.example import examples_in
from memind_lint.model.objects.headers import HeaderMap
from memind_lint.model.objects.path_items import unread_parts
from memind_lint.model.objects.written import Written
from memind_lint.model.schema.composition import outermost


def unknown() -> NoReturn:
    raise UnknownError


def known(value: Any) -> Any:
    """The value itself, or `UnknownError` for a schema of which nothing can be read."""
    return unknown() if getattr(value, "is_unreadable", False) else value


def knows(owner: Any, key: str) -> bool:
    """Whether a key that is not in the subject's `raw` is truly absent."""
    node = owner.site if isinstance(owner, Field) else getattr(owner, "node", owner)
    return not hasattr(node, "knows") or bool(node.knows(key))


def is_required(named: Any) -> bool:
    """Whether a parameter or a field is required."""
    if named.required or in_whole(named).required:
        return True
    return False if (outermost(named.owner) if isinstance(named, Field) else named).knows("required") else unknown()


def _shown(examples: list[Example], holders: Iterable[Node]) -> list[Example]:
    return examples if examples or all(one.knows("example", "examples") for one in holders) else unknown()


def schema_examples(schema: Schema) -> list[Example]:
    return _shown([example for one in schema.layers for example in examples_in(one, one)], [schema])


def body_examples(body: Body) -> list[Example]:
    return [*body.examples, *body.schema_examples] or ([] if body.examples_known else unknown())


def schema_of(owner: Any) -> Any:
    return known(owner.schema)


class NodeView:
    """A node with a few attributes that only its user knows, such as a header's name."""

    def __init__(self, node: Node, address: Address, **attributes: Any) -> None:
        self.node = unknown() if node.is_opaque else node
        self.address = address
        self.__dict__.update(attributes)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.node, name)


def request_of(operation: Operation) -> Request | None:
    request = operation.request
    if not (request.knows("content", "schema") if request else operation.node.knows("requestBody")):
        unknown()
    return Request(operation, request) if request else None


def request_fields(operation: Operation) -> dict[str, Any]:
    for body in operation.request_bodies if request_of(operation) else ():
        if not body.known or (body.schema and not body.schema.knows("properties")):
            unknown()
    return operation.request_fields


def response_headers(response: Response) -> HeaderMap[NodeView]:
    sites = response.node.parts.get("headers", {}) if response.node.knows("headers") else unknown()
    return HeaderMap(
        {name: NodeView(site.core, site.address, name=name, location="header") for name, site in sites.items()}
    )


def bodies(owner: Any) -> list[Body]:
    """The bodies of a request or a response."""
    return owner.bodies if getattr(owner, "known", True) else unknown()  # type: ignore[no-any-return]


def body_schema(owner: Any) -> Any:
    """The schema of the owner's first JSON body, or else of its first body."""
    described = [body for body in bodies(owner) if body.schema]
    if not described:
        return None if all(body.known for body in owner.bodies) else unknown()
    return known(min(described, key=lambda body: not body.is_json).schema)


def payloads(response: Response) -> list[Schema]:
    is_seen = all(body.known for body in bodies(response)) and all(one.knows("properties") for one in response.schemas)
    return response.payloads if is_seen else unknown()


def parameter_examples(parameter: Any) -> list[Example]:
    holders = [] if isinstance(parameter, Field) else [parameter, *parameter.parts.get("content", {}).values()]
    found = [example for holder in (*holders, *parameter.schema.layers) for example in examples_in(holder, None)]
    return _shown(found, [*holders, parameter.schema] if parameter.schema.layers else holders)


def named_schemas(document: Document) -> dict[str, Schema]:
    return {name: site.core for name, site in document.components.get("schemas", {}).items()}


def security_schemes(document: Document) -> dict[str, Any]:
    return {name: Written(site) for name, site in document.components.get("securitySchemes", {}).items()}


def operations_at(entry: ApiPath) -> list[Operation]:
    return unknown() if any(unread_parts(entry.node)) else entry.operations


def default_url(server: Server) -> str:
    return server.default_url if server.node.knows("url", "variables") else unknown()


def http_scheme(scheme: SecurityScheme) -> str | None:
    """In lower case, as HTTP ignores its case. Swagger 2.0 has a type for `basic`."""
    if not scheme.node.knows("scheme", "type"):
        unknown()
    return "basic" if scheme.raw.get("type") == "basic" else scheme.node.text("scheme").lower() or None


def flows(scheme: SecurityScheme) -> Any:
    """The OAuth flows by name. Swagger 2.0 writes its one flow in the scheme itself."""
    if not scheme.node.knows("flows", "flow"):
        unknown()
    name = scheme.node.text("flow")
    name = {"application": "clientCredentials", "accessCode": "authorizationCode"}.get(name, name)
    return {name: Written(scheme.node)} if name else scheme.node.mapping("flows")


def secured_by(operation: Operation) -> dict[str, Any]:
    if not operation.node.knows("security") or not ("security" in operation.raw or operation.root.knows("security")):
        unknown()
    return operation.raw if "security" in operation.raw else operation.root.raw


def _requirements(holder: dict[str, Any]) -> list[dict[str, Any]]:
    """The security requirements. There are none if one alternative is empty, since anyone may then call."""
    written = holder.get("security", [])
    if not (isinstance(written, list) and all(isinstance(one, dict) for one in written)):
        unknown()
    return written if all(written) else []


def is_public(holder: dict[str, Any]) -> bool:
    """Whether `security` is written, and lets anyone call."""
    return "security" in holder and not _requirements(holder)


def schemes(holder: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(name for requirement in _requirements(holder) for name in requirement))


def scopes(holder: dict[str, Any]) -> list[Any]:
    listed = (one for requirement in _requirements(holder) for one in requirement.values())
    return [scope for one in listed for scope in (one if isinstance(one, list) else unknown())]


def in_whole(field: Any) -> Any:
    """The field with all that the other parts of its schema say of it."""
    return outermost(field.owner).fields.get(field.name, field) if isinstance(field, Field) else field


def travels(field: Any, kind: str) -> bool:
    """Whether a `request body` or a `response` carries the field."""
    if not isinstance(field, Field):
        return kind == "request body"
    if schema_of(field).get("writeOnly" if kind == "response" else "readOnly") is True:
        return False
    return field.owner.is_reached_from(*(("response",) if kind == "response" else (kind, "parameter")))
