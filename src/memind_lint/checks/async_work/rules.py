"""Endpoints that accept work for later."""

from memind_lint.api import Contract, Operation, Problem, Problems, rule


@rule("async/no-200", applies=lambda operation: operation.is_async)
def no_200(operation: Operation) -> Problems:
    """An async operation does not answer 200.

    200 says that the work is done, and 202 that it was accepted; clients must be able to tell which.
    An operation is async if it has a 202, an `async` path segment, `x-async: true`, or accepted work as its data.
    A GET is async only by a 202 or `x-async`, since polling answers 200.
    A GET may answer 200 with a file, and 202 until that is ready.
    """
    if (done := operation.responses.get("200")) and not (
        operation.method == "get" and done.bodies and not done.json_bodies
    ):
        advice = "remove it, or split the operation in two" if "202" in operation.responses else "answer 202"
        yield Problem(done.status_address, f"An async operation must not answer 200; {advice}")


@rule("async/accepted-body", applies=lambda operation: operation.is_async)
def accepted_body(operation: Operation, contract: Contract) -> Problems:
    """An async operation answers 202 with the accepted shape.

    The operation's id is what lets a client follow the work, or retry without doing it twice.
    A value that differs only in casing, such as `ACCEPTED`, is left to `naming/enum-case`.
    A profile may allow a 202 with a header in the place of a body.
    """
    shape = contract.accepted
    if not (shape and operation.has_body_rules):
        return
    response = operation.responses.get("202")
    if response is None:
        if "200" not in operation.responses and operation.responses_known:
            yield Problem(operation.where("responses"), f"The async operation has no 202; add one with {shape.outline}")
    elif response.is_bodiless:
        return
    elif response.known and not response.schemas and all(body.is_json and body.known for body in response.bodies):
        yield Problem(response, f"The 202 response has no schema; describe {shape.title} {shape.outline}")
    else:
        place = response.status_address if response.serves_other_statuses else response.address
        yield from response.payload_problems(shape, place)
