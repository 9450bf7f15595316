"""Links and callbacks: the operations that they name, and their runtime expressions."""

import re
from collections.abc import Iterator

from memind_lint.api import Address, Document, Problem, Problems, quote, rule
from memind_lint.api.internal import (
    HTTP_TOKEN,
    MOST_SUGGESTIONS,
    PLACEHOLDER,
    Link,
    Node,
    closure,
    links_of,
    parameters_of,
    suggestion,
)

_LOOKS_LIKE_EXPRESSION = ("$request.", "$response.")
_EXPRESSION = (
    rf"\$(?:url|method|statusCode|(request|response)\.(?:(header)\.({HTTP_TOKEN})|(query|path)\.(.+)"
    r"|body(?:#(?:/(?:[^~/]|~[01])*)*)?))"
)


@rule("openapi/link-target", applies=lambda document: document.nodes("link"))
def link_target(document: Document) -> Problems:
    """A link leads to an operation.

    Clients and test generators that follow links stop at one that does not.
    An `operationRef` into another document is not followed.
    """
    lost = [link.node for link in links_of(document) if link.target is None and document.knows_every_operation]
    ids = [one.text("operationId") for one in document.nodes("operation")] if len(lost) <= MOST_SUGGESTIONS else []
    for link in lost:
        if name := link.text("operationId"):
            advice = suggestion(name, ids, 0.75) or "; name one that exists"
            message = f"No operation has the operationId {quote(name)}{advice}"
            yield Problem(link.value_at("operationId"), message, about=link)
        else:
            message = f'{quote(link.text("operationRef"))} is no operation; point at one, as in "#/paths/~1items/get"'
            yield Problem(link.value_at("operationRef"), message, about=link)


@rule("openapi/link-parameter", severity="warning")
def link_parameter(link: Link) -> Problems:
    """A link passes only parameters that its operation takes.

    Any other value is dropped, and the operation goes without it. A field of the body belongs under `requestBody`.
    """
    passed = link.node.mapping("parameters")
    if link.target and passed and (parameters := parameters_of(link.target)) is not None:
        names = [spelt for one in parameters for spelt in _spellings(one.text("in"), one.text("name"))]
        for key in passed:
            if key not in names and f"header.{key.lower().removeprefix('header.')}" not in names:
                has_body = "requestBody" in link.target.parts
                other = 'move it under "requestBody"' if has_body else "remove it"
                advice = suggestion(key, names, 0.75) or f"; {other}, or declare it there"
                message = f"The linked operation takes no parameter {quote(key)}{advice}"
                yield Problem(link.node.at("parameters", key), message, about=link.node)


def _spellings(location: str, name: str) -> tuple[str, str]:
    """A parameter's name, bare and behind its location. A header's name has no case."""
    return name, f"{location}.{name.lower() if location == 'header' else name}"


@rule("openapi/runtime-expression", severity="warning")
def runtime_expression(document: Document) -> Problems:
    """A runtime expression is well formed, and reads only request parameters that are declared.

    Otherwise the link passes the expression's text as a constant, or the callback has no address.
    """
    for holder, text, address in _texts(document):
        whole = [text] if text.startswith(_LOOKS_LIKE_EXPRESSION) else []
        for expression in whole or [part for part in PLACEHOLDER.findall(text) if part.startswith("$")]:
            if not (match := re.fullmatch(_EXPRESSION, expression)):
                advice = 'write it like "$response.body#/id" or "$request.path.id"'
                yield Problem(address, f"{quote(expression)} is no runtime expression; {advice}", about=holder)
                continue
            location, name = match[2] or match[4], match[3] or match[5]
            if match[1] == "request" and location and _is_undeclared(location, name, holder):
                message = f"The operation declares no {location} parameter {quote(name)}; declare it, or correct this"
                yield Problem(address, message, about=holder)


def _texts(document: Document) -> Iterator[tuple[Node, str, Address]]:
    """The texts in which expressions are evaluated."""
    for link in document.nodes("link"):
        values = {("parameters", key): value for key, value in link.mapping("parameters").items()}
        for keys, value in (*values.items(), (("requestBody",), link.raw.get("requestBody"))):
            if type(value) is str:
                yield link, value, link.value_at(*keys)
    for callback in document.nodes("callback"):
        for key, item in callback.parts.get("items", {}).items():
            yield callback, key, item.address


def _is_undeclared(location: str, name: str, holder: Node) -> bool:
    """Whether none of the operations that have this link or callback takes the parameter."""
    if location == "header" and name.lower() in ("accept", "content-type", "authorization"):
        return False  # these cannot be declared as parameters
    above = closure([holder], lambda node: () if node.kind == "operation" else node.parents())
    operations = [node for node in above if node.kind == "operation"]
    wanted = _spellings(location, name)[1]
    for parameters in map(parameters_of, operations):
        if parameters is None or any(_may_supply(one, wanted) for one in parameters):
            return False
    return bool(operations)


def _may_supply(parameter: Node, wanted: str) -> bool:
    location = parameter.text("in")
    is_query = location == "querystring" and wanted.startswith("query.")
    return is_query or _spellings(location, parameter.text("name"))[1] == wanted
