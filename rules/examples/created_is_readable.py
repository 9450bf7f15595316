"""A rule in Python, for what YAML cannot say: it compares one operation with the others."""

import re

from memind_lint.api import Document, Problem, Problems, rule

EXAMPLES = {
    "fail": [{"POST /orders": {"responses": {"201": {}}}, "says": "GET /orders/{id}"}],
    "pass": [{"POST /orders": {"responses": {"201": {}}}, "GET /orders/{orderId}": {}}],
    "skip": [{"POST /orders/search": {}}],
}


@rule("example/created-is-readable", severity="warning", examples=EXAMPLES)
def created_is_readable(document: Document) -> Problems:
    """What a POST creates can be read back.

    A client that has lost the answer needs a way to see what the server holds.
    """
    readable = {_without_names(operation.path) for operation in document.operations if operation.method == "get"}
    for operation in document.operations:
        member = operation.path.rstrip("/") + "/{id}"
        if operation.method == "post" and "201" in operation.responses and _without_names(member) not in readable:
            yield Problem(operation, f"Nothing reads what this creates; add GET {member}", about=operation)


def _without_names(path: str) -> str:
    return re.sub(r"\{[^{}]*\}", "{}", path).rstrip("/")
