"""Texts whose form another standard fixes: addresses, media types and names."""

import re
from collections.abc import Iterator
from typing import Any

from memind_lint.api import Address, Document, Problem, Problems, Server, quote, quoted, rule
from memind_lint.api.internal import HTTP_TOKEN, PLACEHOLDER, Node, essence

_NOT_IN_URL = frozenset(' \t\r\n"<>\\')
_INFO_URLS = (("contact", "url"), ("license", "url"), ("termsOfService",))
_SCHEME_URLS = (
    "authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl", "openIdConnectUrl", "oauth2MetadataUrl",
)  # fmt: skip
_MEDIA_TYPE = f"{HTTP_TOKEN}/{HTTP_TOKEN}"
_USUAL_MEDIA_TYPES = frozenset(("application/json", "*/*", "text/plain", "multipart/form-data"))

Place = tuple[Node, tuple[str, ...]]  # a node, and the keys below it


@rule("openapi/invalid-url")
def invalid_url(document: Document) -> Problems:
    """A field that holds a URL or an email address has one.

    Reference pages link to it and OAuth clients call it. A URL may be relative, and has no space, quote or angle
    bracket. An XML namespace is absolute.
    """
    for node, keys in _url_places(document):
        if (text := _text_at(node, keys)) and not _NOT_IN_URL.isdisjoint(text):
            message = f"{quote(text)} is not a URL; write one, with any space as %20"
            yield Problem(node.value_at(*keys), message, about=node)
    for info in document.nodes("info"):
        if (text := _text_at(info, ("contact", "email"))) and not _is_email(text):
            message = f"{quote(text)} is not an email address; write one, or remove the field"
            yield Problem(info.value_at("contact", "email"), message)
    for schema in document.schemas_with("xml", everywhere=True) if document.version >= (3, 0) else ():
        if (text := _text_at(schema, ("xml", "namespace"))) and not re.fullmatch(r"[A-Za-z][\w+.-]*:\S*", text):
            message = f'Namespace {quote(text)} is not an absolute URI; start it with a scheme, such as "urn:"'
            yield Problem(schema.value_at("xml", "namespace"), message, about=schema)


def _url_places(document: Document) -> Iterator[Place]:
    yield from ((document.root, (key,)) for key in ("$self", "jsonSchemaDialect"))
    # In Swagger 2.0 the terms of service are prose.
    in_info = _INFO_URLS if document.version >= (3, 0) else _INFO_URLS[:2]
    yield from ((info, keys) for info in document.nodes("info") for keys in in_info)
    documented = [document.root, *document.nodes("tag"), *document.nodes("operation")]
    documented += document.schemas_with("externalDocs", everywhere=True)
    yield from ((node, ("externalDocs", "url")) for node in documented if "externalDocs" in node.raw)
    yield from ((node, ("externalValue",)) for node in document.nodes("example") if "externalValue" in node.raw)
    for scheme in document.nodes("security scheme"):
        flows = [("flows", name) for name in scheme.mapping("flows") if not name.startswith("x-")]
        yield from ((scheme, (*keys, key)) for keys in ((), *flows) for key in _SCHEME_URLS)


def _text_at(node: Node, keys: tuple[str, ...]) -> str:
    value: Any = node.raw
    for key in keys:
        value = value.get(key) if type(value) is dict else None
    return value if type(value) is str else ""


def _is_email(text: str) -> bool:
    local, _, domain = text.rpartition("@")
    return bool(local and domain) and (local.startswith('"') or _NOT_IN_URL.union(":,@").isdisjoint(local + domain))


@rule("openapi/server-url")
def server_url(server: Server) -> Problems:
    """A server's address has no query and no fragment.

    Each path is appended to it, and would become part of those. In 3.2 an address also uses each variable only once.
    """
    names, rest = PLACEHOLDER.findall(server.url), PLACEHOLDER.sub("", server.url)
    if "?" in rest or "#" in rest:
        advice = 'query; declare that with "in: query"' if "?" in rest else "fragment; remove it"
        yield Problem(server.address.value_at("url"), f"The address holds a {advice}")
    elif server.openapi_version >= (3, 2) and len(set(names)) < len(names):
        yield Problem(server.address.value_at("url"), "The address uses one variable twice; give each its own name")


@rule("openapi/media-type")
def media_type(document: Document) -> Problems:
    """A media type is spelt `type/subtype`, with any parameters after a semicolon.

    No request or response has any other, so what is declared under it is never used.
    """
    for kind in ("request body", "response", "parameter", "header") if document.version >= (3, 0) else ():
        for node in document.nodes(kind):
            if "content" in node.parts and not _USUAL_MEDIA_TYPES.issuperset(content := node.parts["content"]):
                yield from _not_media_types({name: site.at() for name, site in content.items()}, node)
    for node in (document.root, *document.nodes("operation")) if document.version < (3, 0) else ():
        for key in ("consumes", "produces"):
            if type(names := node.raw.get(key)) is list and node.knows(key):
                yield from _not_media_types({str(name): node.value_at(key, i) for i, name in enumerate(names)}, node)


def _not_media_types(places: dict[str, Address], holder: Node) -> Problems:
    """One problem for a list or a mapping, since several there are most often one body written a level too high."""
    unusual = (name for name in places if name not in _USUAL_MEDIA_TYPES)
    if wrong := [name for name in unusual if not re.fullmatch(_MEDIA_TYPE, essence(name))]:
        advice = "give each an entry of its own" if "," in wrong[0] else 'write one such as "application/json"'
        if re.search(r", *[\w-]+=", wrong[0]):
            advice = "put a semicolon before its parameter"
        message = f"{quoted(wrong, most=3)} {'are not media types' if wrong[1:] else 'is not a media type'}; {advice}"
        yield Problem(places[wrong[0]], message, tuple(wrong), about=holder)


@rule("openapi/header-name", versions=("2", "3.0", "3.1"))
def header_name(document: Document) -> Problems:
    """A header's name is one that HTTP can carry.

    Clients refuse to send a name with a space, a colon or a bracket. In 3.2 `openapi/structure` checks this.
    """
    named: list[tuple[str, Node]] = [(one.name, one) for one in document.nodes("parameter") if one.location == "header"]
    for response in document.nodes("response"):
        if "headers" in response.parts:
            named += response.parts["headers"].items()
    for name, node in named:
        if not (name.isascii() and name.replace("-", "").isalnum()) and name and not re.fullmatch(HTTP_TOKEN, name):
            message = f"{quote(name)} cannot be the name of a header; write the name as it is sent"
            yield Problem(node, message, about=node)


@rule("openapi/component-name", versions="3.0")
def component_name(document: Document) -> Problems:
    """In 3.0, a component's name has only ASCII letters, digits, `.`, `-` and `_`.

    Generators make identifiers of it, and strict parsers refuse the document. From 3.1 on `openapi/structure`
    checks this.
    """
    for named in document.components.values():
        for name, site in named.items():
            if not (name.isascii() and name.replace("-", "a").replace("_", "a").replace(".", "a").isalnum()):
                message = f'Component name {quote(name)} is not allowed; use only letters, digits, ".", "-" and "_"'
                yield Problem(site.at(), message, about=site)
