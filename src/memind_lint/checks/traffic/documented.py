"""What the server answered, against the document."""

import re

from memind_lint.api import Problem, Problems, quote, rule
from memind_lint.api.internal import json_type
from memind_lint.api.traffic import HIDDEN, REDACTED, Exchange

# These are answered whether or not a route exists.
_SHOW_NO_ROUTE = (401, 403, 404, 405)
_IS_NAME = re.compile(r"[a-z_$@]{1,20}+(?>[A-Z][a-z]{1,19}+|[-_][a-z]{1,20}+){0,5}+[0-9]{0,2}").fullmatch


def _has_document(exchange: Exchange) -> object:
    return exchange.route.operation or exchange.route.belongs_in_document


@rule("traffic/undocumented", enabled="by default", applies=_has_document)
def undocumented(exchange: Exchange) -> Problems:
    """The document has every route and status that was recorded.

    Generated clients cannot call or handle what it leaves out. `4XX` counts, and for a failure so does `default`.
    A 401, 403, 404 or 405 does not show that a route exists, and a route that the code hides on purpose is left alone.
    The rule needs a document.
    """
    operation = exchange.route.operation
    if operation and not exchange.documented and operation.responses_known:
        message = f"The operation does not document {exchange.status}; add it, or answer a status that it has"
        yield Problem(exchange.status_address, message)
    elif not operation and exchange.status not in _SHOW_NO_ROUTE:
        message = "The document has no such operation; add it, or list the path under exclude-paths"
        yield Problem(exchange.address.value_at("request", "url"), message, known_as=("route",))


@rule("traffic/schema", enabled="by default", applies=lambda exchange: exchange.schema and not exchange.is_body_lost)
def schema(exchange: Exchange) -> Problems:
    """A recorded body is valid against the document's schema for its status.

    Generated clients fail on a body that the schema rejects. It is judged as an example is, so a `writeOnly` field
    must not be in it. What another rule on traffic reports is not repeated. The rule needs a document.
    """
    body, documented = exchange.body, exchange.documented
    if not body:
        if documented and documented.is_bodiless:
            return
        if documented and documented.bodies == documented.json_bodies and not exchange.response.is_json:
            message = "The body is not JSON, and the document describes nothing else; correct it or the document"
            yield Problem(exchange.body_address, message)
        elif exchange.response.is_json and exchange.has_body_rules:
            yield Problem(
                exchange.body_address, "The body is empty or does not parse; send the JSON that is documented"
            )
        return
    reported = set()  # a long list may have one fault in each item
    for mismatch in exchange.validation.own_faults:
        keys, missing = mismatch.route, mismatch.missing
        value, steps = exchange.value_at(keys), exchange.declared(keys)
        address = body.address.value_at(*keys)
        is_key = mismatch.keyword in ("false", "propertyNames", "writeOnly")
        if is_key and steps[-1:] == ["*"] and _IS_NAME(name := str(keys[-1])) and not exchange.holds_secret(name):
            steps[-1] = name
        if (fault := (*steps, missing, json_type(value))) in reported or (value == REDACTED and not is_key):
            continue
        reported.add(fault)
        what = mismatch.complaint if exchange.shown(address) == HIDDEN else mismatch.complaint_with_value
        place = ".".join(steps).replace(".[]", "[]")
        yield Problem(
            address._replace(on_value=not (is_key or missing)),
            f"{quote(place) if place else 'The body'} {what}; correct it or the schema",
            missing,
            known_as=tuple(steps),
            values=() if is_key else (json_type(value),),
        )
