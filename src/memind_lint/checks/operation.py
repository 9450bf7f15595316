"""What every operation defines. The simplest rules of this group are in rules/builtin/operation.yaml."""

from memind_lint.api import Document, Operation, Problem, Problems, quote, rule


@rule("operation/none")
def none(document: Document) -> Problems:
    """A document has an operation to check.

    A generator that found no controllers writes a valid, empty document, which must not look like a pass.
    """
    if not document.operations and document.is_whole:
        cause = (
            "exclude-paths leaves none to check" if document.all_operations else "add one, or check how it is generated"
        )
        yield Problem(document.where("paths"), f"The document has no operation under the contract; {cause}")


@rule("operation/unique-id")
def unique_id(document: Document) -> Problems:
    """No two operations share an operationId.

    Generators overwrite one method with the other, or number them in an order that can change.
    """
    first: dict[str, Operation] = {}
    for operation in document.all_operations:
        earlier = first.setdefault(operation.id, operation)
        if earlier is not operation and operation.id.strip() and (operation.in_scope or earlier.in_scope):
            later, other = (operation, earlier) if operation.in_scope else (earlier, operation)
            message = f"operationId {quote(later.id)} is also that of {other.label}; choose another"
            yield Problem(later.node.value_at("operationId"), message, about=later, known_as=("operationId", later.id))


@rule("operation/request-schema")
def request_schema(operation: Operation) -> Problems:
    """A request body has a schema.

    Without one, clients cannot be generated and nobody can tell what to send.
    """
    request = operation.request
    if request and not request.broken and not operation.request_bodies:
        yield Problem(request, "The request body has no media type; add one with its schema")
    for body in operation.request_bodies:
        takes_fields = body.is_json or body.media_type.startswith(("multipart/", "application/x-www-form"))
        if body.known and takes_fields and not body.schema and "itemSchema" not in body.holder.parts:
            yield Problem(body, 'The request body has no "schema"; describe what to send')


@rule("operation/success-response", replaces=("async/accepted-body",))
def success_response(operation: Operation) -> Problems:
    """Every operation documents a 2xx response and its body.

    Clients are generated from the success schema. Downloads and event streams need none.
    """
    if not operation.successes and operation.responses_known:
        yield Problem(operation.where("responses"), "The operation documents no 2xx response; add one")
    for response in operation.successes if operation.has_body_rules else ():
        if response.status == "204" or not response.known:
            continue
        if not response.bodies:
            yield Problem(response, "The success response has no body; add its schema")
        elif any(body.known and not body.schema for body in response.json_bodies):
            yield Problem(response, 'The success response has no "schema"; describe its body')


@rule("operation/success-example")
def success_example(operation: Operation) -> Problems:
    """Every operation shows an example of its success response.

    One example, on the media type or on its schema, shows readers at a glance what they get.
    """
    responses = [response for response in operation.successes if response.status != "204"]
    bodies = [body for response in responses for body in response.json_bodies if body.schema]
    if any(body.examples or body.schema_examples for body in bodies):
        return
    if bodies and all(body.schema and body.schema.known and body.known for body in bodies):
        yield Problem(bodies[0], 'The success response has no example; add "example" here or to its schema')
