"""The error responses that an operation documents."""

from memind_lint.api import Contract, Operation, Problem, Problems, quote, rule
from memind_lint.contract.casing import fold
from memind_lint.core.words import joined


@rule("errors/common-responses")
def common_responses(operation: Operation, contract: Contract) -> Problems:
    """Every operation documents the common error statuses.

    In memind-v1 these are 400, 500 and 503.
    Clients decide by the status whether to retry. `4XX` and `5XX` count; `default` does not, since it names no status.
    """
    missing = tuple(status for status in contract.required_statuses if not operation.documents(status))
    if missing and operation.responses_known:
        message = f"The operation does not document {joined(missing)}; add {'it' if len(missing) == 1 else 'them'}"
        yield Problem(operation.where("responses"), message, missing)


@rule("errors/not-found", severity="warning")
def not_found(operation: Operation) -> Problems:
    """An operation on an identified resource documents 404.

    Whatever a path parameter names may not exist.
    """
    if operation.template_names and not operation.documents("404") and operation.responses_known:
        yield Problem(operation.where("responses"), "The path has a parameter, but no 404 is documented; add it")


@rule("errors/conflict", severity="warning")
def conflict(operation: Operation, contract: Contract) -> Problems:
    """A write with a version check documents 409.

    A request that takes `expectedVersion` or `If-Match` can lose the race, and clients must expect that.
    The query, the headers and the top-level fields of the body are read.
    """
    if operation.method in ("get", "head", "options", "trace", "query") or operation.documents("409"):
        return
    checks = {fold(name) for name in contract.version_checks}
    for name in (*operation.query, *operation.headers, *operation.request_fields):
        if fold(name) in checks and operation.responses_known:
            yield Problem(
                operation.where("responses"), f"The operation takes {quote(name)}, but documents no 409; add it"
            )
            return
