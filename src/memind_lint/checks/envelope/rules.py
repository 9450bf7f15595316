"""The envelopes around success and error bodies, their components, and the data that they carry."""

from memind_lint.api import (
    Address,
    Body,
    Contract,
    Document,
    Field,
    Operation,
    Problem,
    Problems,
    Response,
    Schema,
    field_problems,
    quote,
    rule,
)
from memind_lint.api.internal import branch_problems, name_or_type, successes_known, undeclared_shapes


@rule("envelope/success")
def success(response: Response, contract: Contract) -> Problems:
    """A 2xx body is the success envelope.

    In memind-v1 it declares and requires `data` and `meta`, so that clients read every result the same way.
    The body is judged by its shape, whatever its schema is called.

    A record that has `data` beside three fields of its own, or two with an identifier, is not taken for an envelope.
    The empty JSON schema that FastAPI writes beside a stream or a download is passed over, and so are the bodies
    that a protocol such as OAuth or SCIM fixes.
    """
    if (
        contract.success
        and response.is_success
        and response.status != "204"
        and not response.operation.is_standard
        and not response.is_bodiless
    ):
        key = contract.payload_key
        bodies = [one for one in response.branches() if not (contract.is_error_envelope(one) or _is_standard_file(one))]
        if len(bodies) == 1 and bodies[0].is_erased:  # generators write this for any answer that they cannot tell
            advice = f"describe {contract.success.title} {contract.success.outline}, or the media type of a download"
            yield Problem(response, f"The body has no concrete schema; {advice}", values=(name_or_type(bodies[0]),))
            return
        yield from branch_problems(
            bodies,
            contract.success,
            response.address,
            "the body",
            leave=("meta",),
            is_meant=lambda branch: key not in branch.fields or contract.is_wrapped(branch),
        )


def _is_standard_file(body: Schema) -> bool:
    """Whether other people's software fetches this body, and so decides its shape: TileJSON, or an OpenAPI document."""
    fields = body.fields
    return "tilejson" in fields or ("paths" in fields and ("openapi" in fields or "swagger" in fields))


@rule("envelope/error", fix="add_error_body")
def error(response: Response, contract: Contract) -> Problems:
    """An error response is the error envelope.

    In memind-v1 it declares and requires `error{code, message}` and `meta`, and has no `data`, so that clients parse
    every failure the same way. This covers 4xx, 5xx and `default`, a framework's own 422 included.
    No required member may be null. A download or a stream may fail in a media type other than JSON.
    """
    shape = contract.error
    if not (shape and response.is_error and response.operation.has_body_rules and response.known):
        return
    if response.is_bodiless:
        return
    # A lone `default` stands for the result too, and without an envelope nothing tells the two apart.
    if response.operation.is_standard or (not contract.success and response.operation.statuses == ["default"]):
        return
    yield from branch_problems(response.branches(), shape, response.address, "the body", leave=("meta",))
    advice = f"give it {shape.title} {shape.outline}"
    if not response.bodies:
        yield Problem(response, f"The error response has no body; {advice}", values=())
    elif any(body.known and not body.schema for body in response.json_bodies):
        yield Problem(response, f"The error response has no schema; {advice}", values=())
    elif not response.json_bodies and response.operation.answers_json and successes_known(response.operation):
        media_types = tuple(body.media_type for body in response.bodies)
        if not _shows_download(response):
            yield Problem(response, f"The error response is not JSON; {advice}", values=media_types)


def _shows_download(failure: Response) -> bool:
    """Whether an error's media type is all that tells of an archive or a stream, since no success has a body."""
    is_text = any(one.media_type.startswith("text/") or one.media_type.endswith("xml") for one in failure.bodies)
    return not is_text and not any(one.bodies for one in failure.operation.successes)


@rule("envelope/meta", replaces=("schema/timestamp",))
def meta(response: Response, contract: Contract) -> Problems:
    """An envelope's metadata is complete.

    In memind-v1, `meta` has a required string `requestId` and a date-time `timestamp`, and none of the three
    may be null.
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
                yield Problem(field, f"A success envelope carries {quote(field.name)}; {advice}")


@rule("envelope/no-204")
def no_204(response: Response, contract: Contract) -> Problems:
    """No JSON endpoint answers 204.

    A 204 has no body, and so no `meta.requestId`. A command without a result answers 200 with `data: null`.
    """
    if response.status == "204" and response.operation.has_body_rules and not response.operation.is_standard:
        instead = f'200 with "{contract.payload_key}": null' if contract.payload_key else "200 with a body"
        if contract.accepted and response.operation.is_async:
            instead = f"202 with {contract.accepted.outline}"
        yield Problem(response.status_address, f"204 has no body; answer {instead}")


@rule("envelope/request-id-header")
def request_id_header(response: Response, contract: Contract) -> Problems:
    """Every response documents the `X-Request-Id` header.

    The server echoes the request id there, and generated clients expose only the headers that are documented.
    """
    header = contract.request_id_header
    if header and response.lacks_header(header):
        yield Problem(response, f'The response does not document the {quote(header)} header; add it under "headers"')


@rule("envelope/media-type", fix="rename_media_type", needs_key="media-types")
def media_type(operation: Operation, contract: Contract) -> Problems:
    """A JSON body has the media type that the profile lists under `media-types`.

    Clients choose a parser by it: `application/problem+json` tells a problem from a proxy's own error. Other media
    types may stand beside it. Downloads, forms and OAuth's bodies are not judged. memind-v1 asks for none.
    """
    sent = [("request", "consumes", [one for one in operation.request_bodies if one.is_json])]
    for response in operation.responses.values():
        role = "success" if response.is_success else "error" if response.is_error else ""
        if operation.statuses != ["default"] and not response.is_bodiless:  # a lone one may be either
            sent.append((role, "produces", response.json_bodies))
    for role, key, bodies in () if operation.is_standard else sent:
        offered = [one.media_type for one in bodies]
        if all(one.known for one in bodies) and (fault := contract.http.media_type_fault(role, offered)):
            # Swagger 2.0 lists the media types apart from the bodies.
            lists = [one.at(key) for one in (operation.node, operation.root) if one.raw.get(key)]
            yield Problem(lists[0] if lists else bodies[0], fault, (role,), values=tuple(offered))


@rule("envelope/bodiless", needs_key="bodiless")
def bodiless(operation: Operation, contract: Contract) -> Problems:
    """A 201 or 202 without a body has the header that the profile lists under `bodiless`.

    `Location` is then all that leads a client to what was created, or to the accepted work. memind-v1 lists no status.
    """
    for response in operation.successes if operation.has_body_rules else ():
        is_judged = response.is_bodiless and response.node.knows("headers")
        if is_judged and (fault := contract.http.bodiless_fault(response.status, response.headers)):
            yield Problem(response, fault, values=())


@rule("envelope/common-schemas", fix="declare_shape", applies=lambda document: document.responses)
def common_schemas(document: Document, contract: Contract) -> Problems:
    """The contract's shapes are declared as components.

    This covers each envelope, page and accepted shape that is in use.
    Generators turn a named schema into one shared class, and each inline copy into a class of its own.
    Any name will do.
    """
    for shape, first in undeclared_shapes(document, contract):
        advice = f"declare it once as a component such as {quote(shape.name)}"
        yield Problem(first, f"This is {shape.title}, written inline; {advice}", (shape.key,))


@rule("envelope/concrete-data", replaces=("openapi/array-items",))
def concrete_data(response: Response, contract: Contract) -> Problems:
    """`data`, and a page's `items`, have a concrete schema.

    OpenAPI has no generics, so each endpoint composes the envelope with its own schema. Otherwise clients get an
    untyped value. A command without a result shows `data: null` in its example instead.
    `additionalProperties: true` says no more than `type: object`; a map with typed values is concrete, and so is a
    component that is called empty. Under a profile whose `data` is not nullable, the example shows `data: {}`.
    """
    key = contract.payload_key
    if not (key and response.is_success) or response.status == "204":
        return
    for body in response.json_bodies:
        for branch in body.schema.branches if body.schema else ():
            data = branch.fields.get(key) if contract.is_wrapped(branch) else None
            if not data:
                continue
            if data.schema.is_erased:
                is_empty = "empty" in (data.schema.name or "").lower() and data.schema.types
                is_empty = is_empty or data.schema.raw.get("example", "") is None
                if body.examples_known and not (is_empty or body.shows_null(key) or _shows_empty(body, contract)):
                    advice = f'give it one, or show "{key}": null in the example'
                    yield Problem(_place(data, body), f"{quote(key)} has no concrete schema; {advice}")
            elif items := _page_list(data, response):
                is_untyped = items.schema.items is None or items.schema.items.is_erased
                if is_untyped and items.schema.knows("items") and items.schema.types == {"array"}:
                    message = f"The page's {quote(items.name)} have no concrete schema; give them one"
                    yield Problem(_place(items, body), message)


def _shows_empty(body: Body, contract: Contract) -> bool:
    """Whether an example has `{}` for a result. A contract that has null for that allows no second way."""
    key = contract.payload_key or ""
    member = contract.success.members.get(key) if contract.success else None
    shown = (example.find(key) for example in (*body.examples, *body.schema_examples))
    return bool(member and not member.nullable) and {} in shown


def _page_list(data: Field, response: Response) -> Field | None:
    """The list of a paginated operation's page. Where the contract says what it holds, the page's rule judges that."""
    paging = response.operation.paging if response.operation.is_paginated else None
    if not (paging and paging.shape):
        return None
    member = paging.shape.named_list or paging.shape.members.get(paging.shape.payload or "")
    if member and member.items:
        return None
    return data if paging.is_beside_payload else data.schema.fields.get(paging.shape.list_in(data.schema) or "")


def _place(field: Field, body: Body) -> Address:
    """A generic base is right as it is, and the fault lies with the response that uses it bare."""
    owner, written = field.owner, field.schema.items or field.schema
    users = [owner.parent, *owner.other_parents]
    is_generic = written.says_nothing or any(user and user.route[-2:-1] == ("allOf",) for user in users)
    return body.holder.at("schema") if owner.name and is_generic else field.address
