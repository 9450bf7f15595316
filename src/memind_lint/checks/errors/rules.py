"""The error responses that an operation documents, and their codes against the contract's table."""

import re
from collections.abc import Iterable

from memind_lint.api import (
    Address,
    Contract,
    Document,
    Operation,
    Parameter,
    Problem,
    Problems,
    Response,
    Schema,
    quote,
    rule,
)
from memind_lint.api.internal import WrittenCode, code_advice, codes_written_in, fold, is_identifier, is_stray, joined

# A wrong code often breaks its schema too.
_BY_SCHEMA = ("openapi/invalid-example", "openapi/invalid-default", "openapi/enum-type")
_REFUSALS = ("401", "403")
_COORDINATES = ("lat", "latitude", "lon", "lng", "longitude", "latlon", "latlng", "coordinates", "bbox")
_UPSERT = r"(?i)upsert|(?:create|add|insert)s?[\W_]*(?:or|/)[\W_]*(?:update|replace|overwrite)|update.?or.?create"


@rule("errors/common-responses", fix="add_common_responses")
def common_responses(operation: Operation, contract: Contract) -> Problems:
    """Every operation documents the common error statuses.

    In memind-v1 these are 400, 500 and 503.
    Clients decide by the status whether to retry. `4XX` and `5XX` count; `default` does not, since it names no status.
    A 401 or a 403 is not asked of an operation that says it is public, nor of OAuth's own.
    A protocol such as SCIM or WMS decides for itself how its operations fail.
    """
    missing = tuple(
        status
        for status in contract.required_statuses
        if not operation.documents(status) and is_asked(status, operation)
    )
    if missing and operation.responses_known:
        advice = f"add {'it' if len(missing) == 1 else 'them'}"
        # Owners often forget to take a public operation out of the document's security.
        if "security" not in operation.raw and operation.root.raw.get("security") and {*missing} <= {*_REFUSALS}:
            advice += ', or write "security: []" if the operation is public'
        message = f"The operation does not document {joined(missing)}; {advice}"
        yield Problem(operation.where("responses"), message, missing)


def is_asked(status: str, operation: Operation) -> bool:
    """Whether a status that the contract requires is asked of this operation."""
    if operation.node.serves_protocol:
        return False
    if status not in _REFUSALS:
        return True
    # Only the operation's own word counts: generators write `security: []` for a document of which they know nothing.
    return not (operation.node.serves_oauth or operation.raw.get("security") in ([], [{}]))


@rule("errors/not-found", fix="add_not_found", severity="warning")
def not_found(operation: Operation, contract: Contract) -> Problems:
    """An operation on an identified resource documents 404.

    Whatever a path parameter names may not exist. A choice from an enum, a coordinate and the term of a search name
    nothing, and an upsert or an upload creates what its last segment names. An upsert says so in its summary or id, or
    is a PUT with a 201, or a POST that also has a 200 or a 409.
    A profile that requires 404 of every operation leaves this to `errors/common-responses`.
    """
    if "404" in contract.required_statuses:
        return
    if not operation.documents("404") and operation.responses_known and may_be_absent(operation):
        yield Problem(operation.where("responses"), "The path has a parameter, but no 404 is documented; add it")


def may_be_absent(operation: Operation) -> list[str]:
    """The path parameters that name something which has to exist, and may not."""
    names, declared = operation.template_names, operation.path_parameters
    if names and operation.method in ("put", "post") and operation.path.rstrip("/").endswith(f"/{{{names[-1]}}}"):
        # Without a sign that the record may exist already, a POST creates something below it.
        creates = "201" in operation.responses and (
            operation.method == "put" or {"200", "409"} & {*operation.responses}
        )
        if creates or _creates_its_record(operation) or re.search(_UPSERT, f"{operation.summary} {operation.id}"):
            names = names[:-1]
    names = [name for name in names if f"/search/{{{name}}}" not in operation.path or is_identifier(name)]
    return [name for name in names if not (name in declared and _names_nothing(declared[name]))]


def _creates_its_record(operation: Operation) -> bool:
    """Whether the summary says so, as "Create a secret" does at `/secrets/{name}`."""
    words = (operation.summary or "").lower().rstrip(".").split()
    collection = operation.path.rstrip("/").rpartition("/")[0].lower()
    is_making = len(words) > 1 and words[0] in ("create", "creates", "upload", "uploads")
    if is_making and operation.method == "put" and not is_identifier(operation.template_names[-1]):
        return True  # the client chooses the name
    return (
        is_making and not {"in", "to", "for", "on", "of", "from"} & {*words} and collection.endswith(f"/{words[-1]}s")
    )


def _names_nothing(parameter: Parameter) -> bool:
    """Whether every value is as good as another: a choice, or a place on the globe."""
    if parameter.schema.enum or parameter.schema.types == {"boolean"}:
        return True
    return fold(parameter.name) in _COORDINATES or "6709" in parameter.description  # ISO's notation for them


@rule("errors/conflict", fix="add_conflict", severity="warning")
def conflict(operation: Operation, contract: Contract) -> Problems:
    """A write with a version check documents 409.

    A request that takes `expectedVersion` or `If-Match` can lose the race, and clients must expect that.
    The query, the headers and the top-level fields of the body are read. A flag or an object is no version.
    """
    if operation.method in ("get", "head", "options", "trace", "query") or operation.documents("409"):
        return
    checks = {fold(name) for name in contract.version_checks}
    # A field called `ifMatch` is not the header.
    fields = [(name, one) for name, one in operation.request_fields.items() if fold(name) != "ifmatch"]
    for name, one in (*operation.query.items(), *operation.headers.items(), *fields):
        if fold(name) in checks and operation.responses_known and one.schema.types not in ({"boolean"}, {"object"}):
            message = f"The operation takes {quote(name)}, but documents no 409; add it"
            yield Problem(operation.where("responses"), message)
            return


@rule("errors/unknown-code", replaces=_BY_SCHEMA, applies=lambda document: document.responses)
def unknown_code(document: Document, contract: Contract) -> Problems:
    """Every error code is in the contract's table.

    Clients branch on `error.code`, so the set of codes is part of the API. Enums, constants, defaults and examples
    are all read. A number such as "500" is a status, not a code. A code that is not declared with the contract's type
    is left to `envelope/error`.
    """
    listing: dict[Schema, None] = {}  # one long enum often serves every response
    for response in document.responses if contract.error_codes else ():
        for codes in response.error_codes:
            if codes.may_be("integer", "number") if contract.has_integer_codes else codes.may_be("string"):
                listing.update(dict.fromkeys(codes.layers))
                yield from _unknown((*codes.shown, *codes.illustrated), response, contract)
    for layer in listing:
        yield from _unknown(codes_written_in(layer), layer, contract)


def _unknown(codes: Iterable[WrittenCode], about: Response | Schema, contract: Contract) -> Problems:
    for code, address in codes:
        if message := contract.unknown_code_message(code):
            yield Problem(address, message, about=about)


@rule("errors/code-status", replaces=_BY_SCHEMA, applies=lambda document: document.responses)
def code_status(document: Document, contract: Contract) -> Problems:
    """An error code is documented under the status that it belongs to.

    The table gives each code one status. `4XX` admits any 4xx code, and `default` any code.
    One enum of all codes may serve every status, and so may an example on a schema that several statuses share.
    """
    table = contract.error_codes
    responses = [response for response in document.responses if response.error_codes] if table else []
    # An example on a schema that several statuses share can only be right for one of them.
    statuses_of: dict[Address, set[str]] = {}
    for response in responses:
        for codes in response.error_codes:
            for _, address in codes.illustrated:
                statuses_of.setdefault(address, set()).add(response.status)
    unserved: dict[tuple[Schema, str], list[Response]] = {}  # by the enum that has no code for the status
    for response in responses:
        status = response.status
        for codes in response.error_codes:
            shown = [*codes.shown, *(code for code in codes.illustrated if len(statuses_of[code[1]]) == 1)]
            strays = [(code, address) for code, address in shown if is_stray(code, status, table)]
            for code, address in strays:
                message = (
                    f"Error code {quote(code)} belongs to {table[code]}, not {status}; {code_advice(status, table)}"
                )
                yield Problem(address, message, (status,), about=response)
            if (allowed := codes.allowed) and not strays and all(is_stray(code, status, table) for code in allowed):
                listing = next(layer for layer in codes.layers if "enum" in layer.raw or "const" in layer.raw)
                unserved.setdefault((listing, status), []).append(response)
    for (listing, status), users in unserved.items():
        yield from _unserved(listing, status, users, table)


def _unserved(listing: Schema, status: str, users: list[Response], table: dict[str, int]) -> Problems:
    """Reports an enum with no code for a status: at the enum if it is inline or fails several, else at the response."""
    _, listed = next(codes_written_in(listing))
    nodes = {response.node for response in users}
    is_inline = any(listed.is_within(node.at()) for node in nodes)
    for response in users:
        place = response.status_address if response.serves_other_statuses else response.address
        if len(nodes) > 1 or (is_inline and not response.serves_other_statuses):
            place = listed
        message = f"None of the codes that are allowed here belongs to {status}; {code_advice(status, table)}"
        yield Problem(place, message, (status,), about=response)
