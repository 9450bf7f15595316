"""The resource that tracks accepted work, its event stream, and cancelling it."""

import re
from collections.abc import Iterator
from copy import copy

from memind_lint.api import (
    Contract,
    Document,
    Field,
    Operation,
    Problem,
    Problems,
    Schema,
    Shape,
    quote,
    rule,
    shape_problems,
)
from memind_lint.api.internal import PLACEHOLDER, fold, reachable, successes_known

_EVENT_STREAM = "text/event-stream"


@rule("operations/resource")
def resource(document: Document, contract: Contract) -> Problems:
    """`GET …/operations/{id}` answers with the operation resource.

    Clients poll it until the work is done. It has a `state` with exactly five values, `stage`, `kind`, a `progress`
    from 0 to 1, `search_ready` and `failure`.
    """
    shape, segment = contract.shapes.get("operation"), _value(contract, "segment")
    if not (shape and segment):
        return
    endpoints = _gets(document, "")
    if not endpoints and _is_fully_seen(document):
        yield Problem(document.where("paths"), f"There is no GET …/{segment}/{{id}}; add it, so that clients can poll")
    for operation in endpoints:
        if successes_known(operation) and not any(one.schemas for one in operation.successes):
            message = f"The operation resource has no JSON schema; answer 200 with {shape.outline}"
            yield Problem(operation.where("responses"), message, about=operation)
        for response in operation.successes:
            each = _for_variants(shape, response.payloads)
            for payload in response.payloads:
                for problem in shape_problems(payload, each, response.address, "The body"):
                    problem.about = operation
                    yield problem


def _for_variants(shape: Shape, variants: list[Schema]) -> Shape:
    """The shape without the values that the variants list between them, as with one variant for each state."""
    relaxed = copy(shape)
    relaxed.members = dict(shape.members)
    for name, member in shape.members.items() if len(variants) > 1 else ():
        enums = [_values(one.fields[name].schema) for one in variants if name in one.fields]
        if all(enums) and {str(value) for values in enums for value in values} == set(map(str, member.values)):
            relaxed.members[name] = copy(member)
            relaxed.members[name].values = []
    return relaxed


@rule("operations/open-enum")
def open_enum(document: Document, contract: Contract) -> Problems:
    """An operation's `stage` and `kind` are open enumerations.

    The server adds values, and a client that was generated from a closed enum fails on the first new one.
    `x-extensible-enum`, a plain string, and an enum in `anyOf` beside a string are all open.
    """
    for field in _open_fields(document, contract):
        is_text = field.schema.types == {"string"}  # another type is a fault of the resource
        if is_text and all(map(_is_closed, field.schema.branches)):
            listed = next((layer for layer in field.schema.layers if "enum" in layer.raw), None)
            message = f'{quote(field.name)} is a closed enum; list its values under "x-extensible-enum"'
            yield Problem(listed.at("enum") if listed else field, message, about=field)


def _is_closed(schema: Schema) -> bool:
    return schema.knows() and schema.enum is not None and not schema.get("x-extensible-enum")


def _open_fields(document: Document, contract: Contract) -> Iterator[Field]:
    """The resource's open fields, and other fields of those names that list mostly the same values."""
    known = contract.profile.get("open-enums", {})
    for payload in (payload for operation in _gets(document, "") for payload in operation.payloads()):
        yield from (payload.fields[name] for name in known if name in payload.fields)
    requested = reachable(operation.request for operation in document.operations if operation.request)
    answered = reachable(response.site for response in document.responses) if requested else set()
    for field in document.fields:
        if field.name in known and (field.owner not in requested or field.owner in answered):
            values = _values(field.schema)
            if len(values) > 1 and 2 * sum(value in known[field.name] for value in values) > len(values):
                yield field


def _values(schema: Schema) -> list[object]:
    return [value for branch in schema.branches for value in branch.enum or ()]


@rule("operations/event-stream")
def event_stream(document: Document, contract: Contract) -> Problems:
    """`GET …/operations/{id}/events` is an event stream that can be resumed.

    It answers `text/event-stream`, takes `Last-Event-ID`, and documents `event_history_expired`, after which a client
    must reconnect without the header.
    """
    segment, events = _value(contract, "segment"), _value(contract, "events-segment")
    if not (segment and events):
        return
    # The stream is wherever the acceptance's link leads, which need not be below the operation.
    streams = _gets(document, events) or [
        one
        for one in document.operations
        if one.method == "get" and one.path.rstrip("/").endswith(f"/{events}") and _is_stream(one)
    ]
    advice = f"add GET …/{segment}/{{id}}/{events}, answering {_EVENT_STREAM}"
    if not streams and _is_fully_seen(document):
        polled = next(iter(_gets(document, "")), None)
        yield Problem(polled or document.where("paths"), f"Operations have no event stream; {advice}", about=polled)
    header, code = _value(contract, "resume-header"), _value(contract, "expired-code")
    for stream in streams:
        if not _is_stream(stream) and successes_known(stream):
            place = stream.successes[0].address if stream.successes else stream.where("responses")
            yield Problem(place, f"The events are not a stream; answer with {quote(_EVENT_STREAM)}", about=stream)
        if header and header not in stream.headers and stream.parameters_known:
            yield Problem(stream, f"The stream cannot be resumed; take the {quote(header)} header", about=stream)
        elif header in stream.headers and (resume := stream.headers[header]).required:
            message = f"A first connection has no {quote(header)} to send; make the header optional"
            yield Problem(resume.at("required"), message, about=stream)
        if code and _lacks_code(stream, code):
            yield _undocumented(stream, code, "410")


def _is_stream(operation: Operation) -> bool:
    return any(body.media_type == _EVENT_STREAM for response in operation.successes for body in response.bodies)


def _cancels(operation: Operation) -> bool:
    name, action = _value(operation.contract, "cancel-id"), _value(operation.contract, "cancel-segment")
    if name and fold(operation.id) == fold(name):
        return True
    own = _action(operation)
    return bool(action) and (own == action or (own == "" and action in _words(operation.id)))


@rule("operations/cancel", applies=_cancels)
def cancel(operation: Operation, contract: Contract) -> Problems:
    """`operations.cancel` documents `cancellation_conflict`.

    An operation may finish while the request to cancel it is on its way, so every client meets this error.
    """
    code = _value(contract, "cancel-code")
    if code and _lacks_code(operation, code):
        yield _undocumented(operation, code, "409")


@rule("operations/no-ready-endpoint")
def no_ready_endpoint(operation: Operation, contract: Contract) -> Problems:
    """There is no separate search-ready endpoint.

    Clients wait on the operation's `search_ready`. A second source for one fact can disagree with the first.
    """
    field = _value(contract, "ready-field")
    # What sets a flag, or tells whether the service is up, says nothing of an operation.
    is_other = operation.method in ("put", "patch", "delete") or "health" in _words(operation.path)
    if is_other or not (wanted := _words(field)):
        return
    names = (PLACEHOLDER.sub("", operation.path), operation.id)
    last_words = {wanted[-1], *contract.profile["operations"].get("ready-words", ())}
    endings = [[*wanted[:-1], word] for word in last_words]
    is_named_so = any(_words(name)[-len(wanted) :] in endings for name in names)
    if is_named_so or not last_words.isdisjoint(_words(_action(operation) or "")[-1:]):
        message = f"This is a separate readiness endpoint; remove it, since {quote(field)} says the same"
        yield Problem(operation, message)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name)]


def _value(contract: Contract, key: str) -> str:
    return str(contract.profile.get("operations", {}).get(key, ""))


def _action(operation: Operation) -> str | None:
    """What follows `…/operations/{id}` in the operation's path, after `/` or `:`; None for another path."""
    segment = re.escape(_value(operation.contract, "segment"))
    match = re.search(rf"/{segment}/\{{[^{{}}/]+\}}(?:[/:]([^/]+))?/?\Z", operation.path)
    return match[1] or "" if match else None


def _gets(document: Document, action: str) -> list[Operation]:
    """The GETs of the operation resource, or of an action below it. A nested collection may only share its name."""
    shape = document.contract.shapes.get("operation")
    gets = [one for one in document.operations if one.method == "get"]
    tracking = {
        _collection(one) for one in gets if shape and _action(one) == "" and any(map(shape.resembles, one.payloads()))
    }
    # Only a nested collection can be another thing's, so a wrong resource of the same depth is still judged.
    depth = max((path.count("{") for path in tracking), default=None)
    return [one for one in gets if _action(one) == action and (depth is None or _collection(one).count("{") <= depth)]


def _collection(operation: Operation) -> str:
    return operation.path.rpartition(f"/{_value(operation.contract, 'segment')}/")[0]


def _is_fully_seen(document: Document) -> bool:
    """Whether an endpoint that is not found is truly missing, rather than behind a broken reference or left out."""
    segment = f"/{_value(document.contract, 'segment')}/"
    return bool(document.operations) and not any(
        segment in item.path
        and (not item.in_scope or item.node.core.broken or any(node.core.is_opaque for node in item.node.children()))
        for item in document.paths
    )


def _lacks_code(operation: Operation, code: str) -> bool:
    """Whether no error response, description or stream of the operation mentions an error code."""
    responses = operation.responses.values()
    nodes = reachable(response.site for response in responses if response.is_error)
    if not operation.responses_known or any(node.broken for node in nodes):
        return False
    texts = [operation.description, *(response.description for response in responses)]
    texts += [str(response.raw) for response in operation.successes if _is_stream(operation)]
    for node in nodes:
        texts += [str(node.route[-1:]), *(str(value) for key, value in node.raw.items() if key not in node.parts)]
    return not any(re.search(rf"(?<!\w){re.escape(code)}(?!\w)", text.replace("\\n", " ")) for text in texts)


def _undocumented(operation: Operation, code: str, status: str) -> Problem:
    message = f"The operation does not document the error {quote(code)}; add a response such as {status} with that code"
    return Problem(operation.where("responses"), message, about=operation)
