"""What could not be checked in code, each with its place and its cause."""

from collections.abc import Iterator, Mapping, Sequence

from memind_lint.contract.scope import PATH_PREFIX
from memind_lint.core.gaps import Gap, Inconclusive, Unchecked, Unknown
from memind_lint.core.words import quote
from memind_lint.scan.facts import Answer, Endpoint, ExceptionHandler, Unread
from memind_lint.scan.results import Results
from memind_lint.scan.wire_type import ANYTHING, NOT_JSON, UNKNOWN, WireType

_RESULT = "result(s) that could not be worked out"
_TYPE = "type(s) that could not be worked out"


def of_routers(unread: Sequence[Unread], has_checked_routes: bool) -> Iterator[Gap]:
    for one in unread:
        yield Unchecked(one.address, "router(s) that could not be read", one.message)
    if unread and not has_checked_routes:
        advice = "check the API's OpenAPI document instead, and leave this code out of the sources"
        yield Inconclusive(unread[0].address, "", f"The code has routes, and none of them could be checked; {advice}")


def of_outside(endpoint: Endpoint) -> Gap:
    message = f"{endpoint.label} is outside the contract's prefixes; move it, or list it in exclude-paths"
    return Unchecked(endpoint.address, "route(s) outside the contract's prefixes", message, endpoint.reach, PATH_PREFIX)


def of_endpoint(endpoint: Endpoint, results: Results) -> Iterator[Gap]:
    handler, name = endpoint.handler, quote(endpoint.name)
    if not endpoint.is_placed or endpoint.has_other_paths:
        cause = "No application was seen to include" if not endpoint.is_mounted else "A constant does not give"
        subject = "the router" if not endpoint.is_mounted else "the whole path"
        message = f"{cause} {subject} of {name}; its prefix was not checked, nor compared with a document"
        yield Unknown(endpoint.address, "route path(s) that could not be worked out", message, endpoint.reach)
    elif not handler.parameters_known:
        message = f"{name} may take parameters that could not be worked out; only those that it shows were checked"
        yield Unknown(endpoint.address, "parameter list(s) that could not be worked out", message, endpoint.reach)
    if not endpoint.answers_json or handler.lacks_declaration:
        return
    if unclear := results.unclear_bodies(handler.answers, handler.is_rewrapped):
        message = f"The result of {name} was not checked, since {_cause(unclear[0], results)}"
        yield Unchecked(endpoint.address, _RESULT, message, endpoint.reach)
    else:
        yield from _of_answers(handler.answers, name, endpoint.reach, results)
    if any(UNKNOWN in body.branches for body in handler.request_bodies):
        message = f"The request body of {name} could not be worked out; its fields were not checked"
        yield Unknown(endpoint.address, _TYPE, message, endpoint.reach)


def of_exception_handler(handler: ExceptionHandler, results: Results) -> Iterator[Gap]:
    if unclear := results.unclear_bodies(handler.answers):
        message = f"The answer of {quote(handler.name)} was not checked, since {_cause(unclear[0], results)}"
        yield Unchecked(handler.address, _RESULT, message)


def _cause(body: WireType, results: Results) -> str:
    if results.is_understood(body):
        return "the application may wrap it in another body; return the envelope from the handler itself"
    if body.name:
        return f"the fields of {quote(body.name)} could not be worked out; use a type that the project defines plainly"
    return "its body could not be worked out; declare its type, or build it where it is returned"


def _of_answers(answers: Sequence[Answer], name: str, reach: int, results: Results) -> Iterator[Gap]:
    """The unknown statuses and error bodies of a handler whose result was judged."""
    for answer in answers:
        if answer.status is None and answer.body is not NOT_JSON:
            message = f"A status of {name} could not be worked out; the answer was judged as a success"
            yield Unknown(answer.address, "status code(s) that could not be worked out", message, reach)
        elif answer.is_failure and results.unclear_bodies([answer]):
            message = f"The body of the {answer.status} answer of {name} could not be worked out; it was not checked"
            yield Unknown(answer.address, "error answer(s) that could not be worked out", message, reach)


def of_types(reach: Mapping[WireType, int], endpoints: Sequence[Endpoint], results: Results) -> Iterator[Gap]:
    """The unknown types, each where it is used, since its definition may not be in the project."""
    for wire, bits in reach.items():
        if wire.name and wire.known and not wire.knows("properties"):
            message = f"The type {quote(wire.name)} may have fields that could not be worked out; they were not checked"
            yield Unknown(wire.address, _TYPE, message, bits)
        for field in wire.fields.values():
            if field.address.file.path:  # a library's own types have no place
                for shown in _unknown_in(field.schema, results, not wire.is_literal):
                    message = f"{shown} of {quote(field.name)} could not be worked out; nothing in it was checked"
                    yield Unknown(field.address, _TYPE, message, bits)
    for endpoint in endpoints:
        foreign = (one for answer in endpoint.handler.answers for one in answer.body.branches if not one.known)
        for wire in (*endpoint.handler.request_bodies, *(held for one in foreign for held in one.arguments)):
            for shown in _unknown_in(wire, results, False):
                message = f"{shown} in {quote(endpoint.name)} could not be worked out; nothing in it was checked"
                yield Unknown(endpoint.address, _TYPE, message, endpoint.reach)


def _unknown_in(start: WireType, results: Results, with_nameless: bool) -> Iterator[str]:
    """The names for unknown types within unions, lists and maps, down to the types that have fields."""
    pending = [start]
    for wire in pending:
        if wire.name and not results.is_understood(wire):
            yield f"The type {quote(wire.name)}"
        elif not (wire.known or wire.name or wire in (ANYTHING, NOT_JSON)) and with_nameless:
            yield "The type"
        if not wire.fields:
            pending += [part for part in wire.parts if part not in pending]
