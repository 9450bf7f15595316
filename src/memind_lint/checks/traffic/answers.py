"""What the server answered, against the contract: envelopes, error codes, the request id and async work."""

import re

from memind_lint.api import Problem, Problems, quote, rule
from memind_lint.api.internal import code_advice, fold, is_stray
from memind_lint.api.traffic import HIDDEN, Exchange, Value

_BY_SCHEMA = ("traffic/schema",)
_CODE_FOR_BROKEN_JSON = re.compile("(?:malformed|invalid|bad)json").fullmatch


def _has_envelope(exchange: Exchange) -> object:
    shape = exchange.contract.success if exchange.is_success else exchange.contract.error
    return shape and exchange.has_body_rules and not exchange.is_body_lost


@rule("traffic/envelope", enabled="by default", applies=_has_envelope, replaces=(*_BY_SCHEMA, "traffic/undocumented"))
def envelope(exchange: Exchange) -> Problems:
    """Every recorded answer has the contract's envelope.

    A JSON success is the success envelope, with no business code, and is not a 204. A failure is the error envelope in
    any media type, since a framework's own 404 or 500 reaches clients too. Downloads and streams are exempt.
    """
    contract = exchange.contract
    shape, body = contract.success if exchange.is_success else contract.error, exchange.body
    if not shape:
        return
    if exchange.status == 204:
        if "envelope/no-204" not in exchange.waived:
            instead = f'200 with "{contract.payload_key}": null' if contract.payload_key else "200 with a body"
            yield Problem(exchange.status_address, f"204 has no body; answer {instead}")
    elif _is_bodiless(exchange):
        return
    elif not body:
        what = "empty" if exchange.response.state == "empty" else "not JSON"
        yield Problem(exchange.body_address, f"The body is {what}; make it {shape.title} {shape.outline}")
    elif exchange.is_success and contract.is_error_envelope(body):
        yield Problem(body, "The body is an error, and the status a success; answer with the error's own status")
    else:
        yield from body.problems(shape, "the body")
        if exchange.is_success and contract.is_wrapped(body) and "envelope/business-code" not in exchange.waived:
            for name in filter(body.fields.__contains__, contract.business_codes):
                message = f"{quote(name)} is a business code in a success body; remove it and rely on the status"
                yield Problem(body.fields[name], message)


def _is_bodiless(exchange: Exchange) -> bool:
    """Whether it has no body, under a status that may have none. FastAPI sends `null` for a handler's `None`."""
    if not exchange.contract.http.may_be_empty(str(exchange.status)):
        return False
    return exchange.response.state == "empty" or (exchange.body is not None and exchange.body.raw is None)


@rule("traffic/bodiless", enabled="by default", applies=_is_bodiless)
def bodiless(exchange: Exchange) -> Problems:
    """A recorded 201 or 202 without a body has the header that the profile lists under `bodiless`.

    `Location` is then all that leads a client to what was created, or to the accepted work.
    """
    fault = exchange.contract.http.bodiless_fault(str(exchange.status), exchange.response.headers)
    if fault and "envelope/bodiless" not in exchange.waived:
        yield Problem(exchange.status_address, fault)


def _role(exchange: Exchange) -> str | None:
    """Which of the profile's media types the answer must have, if any."""
    role = "success" if exchange.is_success else "error"
    is_judged = role in exchange.contract.http.media_types and "envelope/media-type" not in exchange.waived
    return role if is_judged and exchange.response.is_json and exchange.body and not _is_bodiless(exchange) else None


@rule("traffic/media-type", enabled="by default", applies=_role)
def media_type(exchange: Exchange) -> Problems:
    """A recorded JSON answer has the media type that the profile lists under `media-types`.

    Clients choose a parser by it. What a request was sent as is the client's affair, and is not judged.
    """
    sent = exchange.response.media_type
    if fault := exchange.contract.http.media_type_fault(_role(exchange) or "", [sent]):
        yield Problem(exchange.address.at("response", "headers"), fault, values=(sent,))


def _has_error_code(exchange: Exchange) -> object:
    return exchange.is_failure and exchange.contract.error_codes and exchange.contract.error_code_route


@rule("traffic/error-code", enabled="by default", applies=_has_error_code, replaces=_BY_SCHEMA)
def error_code(exchange: Exchange) -> Problems:
    """A recorded error has a code from the table, under that code's status.

    Where the table has a code for broken JSON, such as `malformed_json`, a request that does not parse gets that one.
    A refusal that comes before the body is read, such as a 404, a 415 or a 503, keeps its own.
    """
    for found in exchange.body.find_all(exchange.contract.error_code_route) if exchange.body else ():
        yield from _code_problems(found, exchange)


def _code_problems(found: Value, exchange: Exchange) -> Problems:
    contract = exchange.contract
    if found.raw is None or (found.member and found.member.type == "string" and not found.enum):
        return  # a fault of the envelope
    code, status, table = found.raw, str(exchange.status), contract.error_codes
    is_shown = (type(code) in (str, int) and code in table) or exchange.shown(found.address) != HIDDEN
    code = code if is_shown else HIDDEN
    own = next((name for name in table if _CODE_FOR_BROKEN_JSON(fold(str(name)))), None)
    if own and code != own and exchange.status in (table[own], 422, 500) and exchange.sent_broken_json:
        message = f"A request that is not JSON got the code {quote(code)}; answer {table[own]} with {quote(own)}"
        yield Problem(found, message, values=((status, code, own),))
    elif unknown := contract.unknown_code_message(code):
        # A sentence in the place of a code carries ids and users' data, which a baseline must not keep.
        yield Problem(found, unknown, values=(HIDDEN if " " in str(code) else code,))
    elif is_stray(code, status, table):
        message = f"Error code {quote(code)} belongs to {table[code]}, not {status}; {code_advice(status, table)}"
        yield Problem(found, message, values=((status, code),))


def _sent_id(exchange: Exchange) -> str | None:
    header = exchange.contract.request_id_header
    return exchange.request.headers.get(header.lower()) if header and not exchange.is_from_cache else None


@rule("traffic/request-id", enabled="by default", applies=_sent_id, replaces=_BY_SCHEMA)
def request_id(exchange: Exchange) -> Problems:
    """A request's id is echoed in the response's header and in its body.

    The id is how a client's report is found in the server's logs. In memind-v1 it is sent as `X-Request-Id`, and comes
    back under that header and as `meta.requestId`. Only a request that sent one is judged.
    """
    contract = exchange.contract
    header, sent, answered = contract.request_id_header or "", _sent_id(exchange) or "", exchange.response.headers
    names = ("requestid", fold(header.lower().removeprefix("x-")))
    members = exchange.body.expected_members if exchange.body else ()
    # An id that is missing or no string is a fault of the envelope.
    wrong = [one for one in members if one.enum and fold(str(one.address.route[-1])) in names and one.raw != sent]
    places = {str(one.address.route[-1]): one.address for one in wrong}
    echoed = answered.get(header.lower(), "")
    if answered and sent != echoed and sent not in map(str.strip, echoed.split(",")):  # a proxy may add its own
        places[header] = exchange.address.at("response", "headers")
    if places:
        where = " or ".join(f"the {name} header" if name == header else quote(name) for name in places)
        message = f"The request's {header} is not echoed in {where}; send back the id that came"
        yield Problem(next(iter(places.values())), message, tuple(places), known_as=("echo",))


def _is_async(exchange: Exchange) -> bool:
    operation, payload = exchange.route.operation, exchange.payload
    return bool(exchange.is_success and exchange.contract.accepted) and exchange.contract.async_work.is_async(
        exchange.method,
        exchange.route.path,
        answers_202=exchange.status == 202,
        flagged=bool(operation and operation.is_async),
        name=None,
        payloads=[payload] if payload else [],
    )


@rule("traffic/async", enabled="by default", applies=_is_async, replaces=(*_BY_SCHEMA, "traffic/undocumented"))
def async_(exchange: Exchange) -> Problems:
    """Recorded async work answers 202 with the accepted shape.

    200 says that the work is done. Work is async if it answers 202, its path has an `async` segment, its result is
    accepted work, or the document says so. A GET that polls answers 200.
    """
    contract = exchange.contract
    shape = contract.accepted
    if exchange.status == 200:
        yield Problem(exchange.status_address, "Async work must not answer 200; answer 202")
    elif _is_bodiless(exchange):
        return
    elif shape and exchange.status == 202 and exchange.payload:
        yield from exchange.payload.problems(shape, f"the {contract.payload_key or 'body'}")
    elif shape and exchange.status == 202 and not (contract.success or exchange.is_body_lost):
        yield Problem(exchange.body_address, f"The body is not {shape.title}; make it {shape.outline}")
