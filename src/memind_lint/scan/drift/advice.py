"""How each framework is told what a generated document lacks."""

from memind_lint.contract.matcher import OptionalMembers
from memind_lint.core.problem import Problem

TITLES = {
    "fastapi": "FastAPI", "ninja": "Django Ninja", "litestar": "Litestar", "spring": "springdoc",
    "apiflask": "APIFlask", "flask_smorest": "flask-smorest",
}  # fmt: skip
GENERATORS = frozenset(TITLES)  # the frameworks whose users generate their document


def _route_argument(argument: str, spring: str, flask: str) -> dict[str, str]:
    given = dict.fromkeys(("fastapi", "ninja", "litestar"), f"give the route `{argument}`")
    return {**given, "spring": f"add `{spring}`", **dict.fromkeys(("apiflask", "flask_smorest"), flask)}


_STATUSES = {
    "fastapi": 'pass `responses={400: {"model": ...}}` to the route, its router or the application',
    "ninja": "give the route `response={200: ..., 400: ...}`",
    "litestar": "give the route `responses={400: ResponseSpec(...)}`",
    "spring": 'add `@ApiResponse(responseCode = "400", ...)` to the handler or its class',
    "apiflask": "add `@app.doc(responses=...)`",
    "flask_smorest": "add `@blp.alt_response(400, schema=...)`",
}
_EXAMPLE = '{200: {"content": {"application/json": {"example": ...}}}}'
_MARSHMALLOW = ("apiflask", "flask_smorest")
_LIMITS = {
    "fastapi": "declare it with `Query(...)` or `Path(...)`, giving `ge`, `le`, `max_length` or `pattern`",
    "ninja": "declare it with `Query(...)` or `Path(...)`, giving `ge`, `le`, `max_length` or `pattern`",
    "litestar": "declare it with `Parameter(...)`, giving `ge`, `le`, `max_length` or `pattern`",
    "spring": "annotate it with `@Min`, `@Max`, `@Size` or `@Pattern`",
    **dict.fromkeys(_MARSHMALLOW, "give the field `validate=Range(...)` or `Length(...)`"),
}
_REQUIRED = {
    "fastapi": "remove the member's default, or set `json_schema_serialization_defaults_required`",
    "spring": "a member is required only with `@NotNull` or `@Schema(requiredMode = REQUIRED)`",
    **dict.fromkeys(_MARSHMALLOW, "a member is required only with `required=True`"),
}
_WIRE_NAME = {
    **dict.fromkeys(("fastapi", "ninja"), "rename it, or give it an `alias`"),
    "spring": "rename it, or give it `@JsonProperty`",
    **dict.fromkeys(_MARSHMALLOW, "rename it, or give it a `data_key`"),
}
_ADVICE: dict[str, dict[str, str]] = {
    "operation/operation-id": _route_argument("operation_id=", "@Operation(operationId = ...)", "set it with `doc`"),
    "operation/summary": _route_argument("summary=", "@Operation(summary = ...)", "give the view a docstring"),
    "operation/tags": _route_argument("tags=[...]", "@Tag(name = ...)", "put the view in a blueprint"),
    "versioning/deprecated-flag": _route_argument("deprecated=True", "@Deprecated", "set it with `doc`"),
    "operation/success-example": {
        # Not on the model: a generic envelope has one configuration for all its payloads.
        "fastapi": f"give the route `responses={_EXAMPLE}`",
        "ninja": f'give the route `openapi_extra={{"responses": {_EXAMPLE}}}`',
        "litestar": "give the route `responses={200: ResponseSpec(..., examples=[...])}`",
        "spring": "add `@ApiResponse(content = @Content(examples = @ExampleObject(...)))`",
        "apiflask": "pass `example=` to `@app.output`",
        "flask_smorest": "pass `example=` to `@blp.response`",
    },
    **dict.fromkeys(
        ("errors/common-responses", "errors/not-found", "errors/conflict", "traffic/undocumented"), _STATUSES
    ),
    "envelope/error": _STATUSES
    | {"fastapi": _STATUSES["fastapi"].replace("400", '"4XX"') + ", which replaces its own 422"},
    **dict.fromkeys(("operation/parameter-limits", "pagination/page-size-limit"), _LIMITS),
    **dict.fromkeys(("naming/field-case", "naming/collection"), _WIRE_NAME),
    "schema/discriminator": {
        **dict.fromkeys(("fastapi", "ninja"), "annotate the union with `Field(discriminator=...)`"),
        "spring": "give the base type `@JsonTypeInfo` and `@JsonSubTypes`",
    },
}
_ADVICE["operation/unique-id"] = _ADVICE["operation/operation-id"]


def advice_for(rule: str, problem: Problem | None, framework: str) -> str:
    """What to do in the code about a finding elsewhere; empty if its own message says enough."""
    advice = (_REQUIRED if isinstance(problem, OptionalMembers) else _ADVICE.get(rule, {})).get(framework)
    return f"with {TITLES[framework]}, {advice}" if advice else ""
