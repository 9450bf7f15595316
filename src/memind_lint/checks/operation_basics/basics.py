"""What every operation defines."""

import re
from operator import itemgetter

from memind_lint.api import Document, Operation, Problem, Problems, Response, quote, rule
from memind_lint.api.internal import successes_known

_TEXT_AND_FORMS = ("text/", "multipart/", "application/x-www-form", "application/xml")
# Verbs that are no nouns as well, at the start of a segment: `addToGroup`, `verify-email`.
_COMMAND = (
    r"(?:add|remove|delete|cancel|(?:de)?activate|enable|disable|(?:un)?subscribe|reset|resend|revoke|confirm"
    r"|validate|clear|flush|reboot|restart)(?![a-z])|verify|(?:(?:log|sign)[-_]?(?:[oO]ut|[iI]n)|ping)$"
)
# What a summary or a description opens with where a GET changes something.
_ACTION = (
    r"(?i)(?:add|remove|delete|(?:de)?activate|enable|disable|(?:un)?subscribe|resend|revoke|flush|reboot)(?:e?s)?\b"
    # These may be nouns too, as in "Update history" and "Stops near a place".
    r"|(?:cancel|reset|send|clear|flash|(?:re)?start|stop|pause|resume|trigger|set|update|mark|turn|forward|redirect)"
    r"(?:$| (?:an?|the|all|this|your|on|off|to)\b|e?s (?!(?:of|for|near|by|in|at|since|from)\b))"
)
_LEADS_ON = frozenset(("101", "300", "301", "302", "303", "307", "308", "3XX"))


@rule("operation/none")
def none(document: Document) -> Problems:
    """A document has an operation to check.

    A generator that found no controllers writes a valid, empty document, which must not look like a pass.
    """
    if not document.operations and document.is_whole:
        cause = "add one, or check how it is generated"
        if document.all_operations:
            is_excluded = any(operation.path_item.excluded for operation in document.all_operations)
            cause = f"{'exclude' if is_excluded else 'exempt'}-paths leaves none to check"
        yield Problem(document.where("paths"), f"The document has no operation under the contract; {cause}")


@rule("operation/unique-id", fix="derive_id")
def unique_id(document: Document) -> Problems:
    """No two operations share an operationId.

    Generators overwrite one method with the other, or number them in an order that can change.
    """
    first: dict[str, Operation] = {}
    for operation in document.operations:
        earlier = first.setdefault(operation.id, operation)
        if earlier is not operation and operation.id.strip():
            message = f"operationId {quote(operation.id)} is also that of {earlier.label}; choose another"
            place = operation.node.value_at("operationId")
            yield Problem(place, message, about=operation, known_as=("operationId", operation.id))


@rule("operation/request-schema")
def request_schema(operation: Operation) -> Problems:
    """A request body has a schema.

    Without one, clients cannot be generated and nobody can tell what to send. A raw upload, such as an image, needs
    none.
    """
    request = operation.request
    if request and request.knows("content", "schema") and not operation.request_bodies:
        yield Problem(request, "The request body has no media type; add one with its schema")
    for body in operation.request_bodies:
        is_xml = body.media_type.startswith("application/") and body.media_type.endswith("+xml")
        is_structured = body.is_json or body.media_type.startswith(_TEXT_AND_FORMS) or is_xml
        if body.known and is_structured and not body.schema and "itemSchema" not in body.holder.parts:
            yield Problem(body, 'The request body has no "schema"; describe what to send, or remove the body')


@rule("operation/success-response", replaces=("async/accepted-body",))
def success_response(operation: Operation) -> Problems:
    """Every operation documents a 2xx response and its body.

    Clients are generated from the success schema. Downloads and event streams need none, and a redirect or a switch
    of protocols is a success too. Under a contract without a success envelope, only a GET must have a body. It
    need not with a 202 or a 101, beside another success that has one, or where its path ends in a command such as
    `logout` or its summary opens with one. OAuth's endpoints need none, except the one that gives tokens.
    """
    wants_202 = operation.contract.accepted and not operation.successes and operation.is_async  # its own rule says so
    if (
        not operation.successes
        and operation.responses_known
        and not wants_202
        and _LEADS_ON.isdisjoint(operation.responses)
    ):
        advice = "add one"
        if operation.method == "get" and re.search(r"(?i)web ?socket", f"{operation.summary} {operation.path}"):
            advice = "add the 101 that opens its WebSocket, or a 2xx"
        yield Problem(operation.where("responses"), f"The operation documents no 2xx response; {advice}")
    for response in operation.successes if operation.has_body_rules else ():
        if response.status in ("204", "205") or not response.known or response.is_bodiless:
            continue
        if not response.bodies:
            is_oauths = operation.node.serves_oauth and "token" not in operation.path.lower()
            if not is_oauths and (operation.contract.success or _must_answer(response)):
                yield Problem(response, "The success response has no body; add its media type and schema")
            continue
        # Where results need no envelope, a bare `*/*` is a download.
        typed = (body for body in response.json_bodies if operation.contract.success or body.media_type != "*/*")
        if any(body.known and not body.schema for body in typed):
            yield Problem(response, 'The success response has no "schema"; describe its body')


def _must_answer(response: Response) -> bool:
    """Whether a response has a body in any API, be it one that lets commands answer with a status alone."""
    operation = response.operation
    if operation.method != "get" or response.status == "202" or "101" in operation.responses:
        return False
    if response.status != "200" and any(one.bodies for one in operation.successes):
        return False
    if any(re.match(_ACTION, operation.node.text(key)) for key in ("summary", "description")):
        return False
    last = next((part for part in reversed(operation.path.split("/")) if part and "{" not in part), "")
    return not re.match(_COMMAND, last[:1].lower() + last[1:])


@rule("operation/success-example")
def success_example(operation: Operation) -> Problems:
    """Every operation shows an example of its success response.

    One example, on the media type or on its schema, shows readers at a glance what they get.
    """
    if not successes_known(operation):
        return
    bare = []
    for response in operation.successes:
        for body in response.json_bodies if response.status != "204" and not response.is_bodiless else ():
            if not (body.known and body.examples_known):
                return
            if body.schema:
                if body.examples or body.schema_examples:
                    return
                bare.append((response.status, body.media_type, body))
    if bare:
        *_, first = min(bare, key=itemgetter(0, 1))  # so that reordering the document does not move the finding
        yield Problem(first, 'The success response has no example; add "example" here or to its schema')
