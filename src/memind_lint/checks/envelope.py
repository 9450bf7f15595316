"""The envelopes around success and error bodies."""

from memind_lint.api import (
    Contract,
    Document,
    Problem,
    Problems,
    Response,
    Schema,
    Shape,
    field_problems,
    quote,
    rule,
    shape_problems,
)  # fmt: skip
from memind_lint.contract.matcher import not_the_shape


@rule("envelope/success")
def success(response: Response, contract: Contract) -> Problems:
    """A 2xx body is the success envelope.

    In memind-v1 it declares and requires `data` and `meta`, so that clients read every result the same way.
    The body is judged by its shape, whatever its schema is called.
    """
    if contract.success and response.is_success and response.status != "204":
        for branch in response.branches():
            if contract.payload_key in branch.fields and not contract.is_wrapped(branch):
                yield not_the_shape(branch, contract.success, response.address, "the body")
            elif not contract.is_error_envelope(branch):
                yield from shape_problems(branch, contract.success, response.address, "the body", leave=("meta",))


@rule("envelope/error")
def error(response: Response, contract: Contract) -> Problems:
    """An error response is the error envelope.

    In memind-v1 it declares and requires `error{code, message}` and `meta`, and has no `data`, so that clients parse
    every failure the same way. This covers 4xx, 5xx and `default`, a framework's own 422 included.
    """
    shape = contract.error
    if not (shape and response.is_error and response.operation.has_body_rules and response.known):
        return
    for schema in response.schemas:
        yield from shape_problems(schema, shape, response.address, "the body", leave=("meta",))
    if not response.bodies:
        yield Problem(response, f"The error response has no body; give it {shape.title} {shape.outline}")
    elif any(body.known and not body.schema for body in response.json_bodies):
        yield Problem(response, f"The error response has no schema; give it {shape.title} {shape.outline}")
    elif not response.json_bodies and response.operation.answers_json:
        yield Problem(response, f"The error response is not JSON; give it {shape.title} {shape.outline}")


@rule("envelope/meta", replaces=("schema/timestamp",))
def meta(response: Response, contract: Contract) -> Problems:
    """An envelope's metadata is complete.

    In memind-v1, `meta` has a required string `requestId` and a date-time `timestamp`.
    The request id is how a client's failure is found in the server's logs.
    """
    envelope = contract.success if response.is_success else contract.error if response.is_error else None
    for member in envelope.members.values() if envelope and contract.meta else ():
        if member.shape is contract.meta:
            for branch in response.branches():
                if member.name in branch.fields and envelope and envelope.resembles(branch):
                    yield from field_problems(branch.fields[member.name], member)


@rule("envelope/business-code")
def business_code(response: Response, contract: Contract) -> Problems:
    """A success envelope has no `code` or `success` beside `data`.

    The HTTP status says whether a request worked. A second verdict in the body invites clients to test the wrong one.
    """
    for branch in response.branches() if response.is_success else ():
        if contract.is_wrapped(branch):
            for name in contract.business_codes:
                if name in branch.fields:
                    message = f"{quote(name)} is a business code in a success body; remove it and rely on the status"
                    yield Problem(branch.fields[name], message)


@rule("envelope/error-on-success")
def error_on_success(response: Response, contract: Contract) -> Problems:
    """A 2xx never carries the error envelope.

    Clients treat every 2xx as success, and would read `data` from a failure.
    """
    shape = contract.error
    if not (shape and response.is_success) or response.status == "204":
        return
    advice = "answer failures with a 4xx or 5xx"
    payload = shape.members.get(shape.payload or "")
    for branch in response.branches():
        if contract.is_error_envelope(branch):
            message = f"The {response.status} response can be the error envelope; {advice}"
            yield Problem(response.status_address, message)
        elif payload and payload.shape and contract.is_wrapped(branch):
            field = branch.fields.get(payload.name)
            if field and payload.shape.has_members(field.schema):
                yield Problem(
                    field, f"A success envelope carries {quote(field.name)}; answer failures with a 4xx or 5xx"
                )


@rule("envelope/no-204")
def no_204(response: Response, contract: Contract) -> Problems:
    """No JSON endpoint answers 204.

    A 204 has no body, and so no `meta.requestId`. A command without a result answers 200 with `data: null`.
    """
    if response.status == "204" and response.operation.has_body_rules:
        instead = f'200 with "{contract.payload_key}": null' if contract.payload_key else "200 with a body"
        yield Problem(response.status_address, f"204 has no body; answer {instead}")


@rule("envelope/request-id-header")
def request_id_header(response: Response, contract: Contract) -> Problems:
    """Every response documents the `X-Request-Id` header.

    The server echoes the request id there, and generated clients expose only the headers that are documented.
    """
    header = contract.request_id_header
    if header and response.known and header not in response.headers:
        yield Problem(response, f'The response does not document the {quote(header)} header; add it under "headers"')


@rule("envelope/common-schemas", applies=lambda document: document.responses)
def common_schemas(document: Document, contract: Contract) -> Problems:
    """The contract's shapes are declared as components.

    This covers each envelope, page and accepted shape that is in use.
    Generators turn a named schema into one shared class, and each inline copy into a class of its own.
    Any name will do.
    """
    responses = document.responses
    successes = [response for response in responses if response.is_success]
    uses = (
        (contract.success, (branch for response in successes for branch in response.branches())),
        (contract.error, (branch for response in responses if response.is_error for branch in response.branches())),
        (contract.page, (payload for response in successes for payload in response.payloads)),
        (contract.accepted, (payload for response in successes for payload in response.payloads)),
    )
    for shape, schemas in uses:
        like = [schema for schema in dict.fromkeys(schemas) if shape.resembles(schema)] if shape else []
        first = next((schema for schema in like if shape and shape.has_members(schema)), None)
        if shape and first and not _is_declared(shape, like, document):
            advice = f"declare it once as a component such as {quote(shape.name)}"
            yield Problem(first, f"This is {shape.title}, written inline; {advice}", (shape.key,))


def _is_declared(shape: Shape, uses: list[Schema], document: Document) -> bool:
    """One that is faulty still counts: that is another rule's finding."""
    for schema in document.nodes("schema"):
        written = schema.parts.get("properties", {})
        if (schema.broken and any(name in written for name in shape.members)) or (
            schema.name and schema.declares(shape)
        ):
            return True
    return any(shape.resembles(part) for use in uses for part in use.named_parts)
