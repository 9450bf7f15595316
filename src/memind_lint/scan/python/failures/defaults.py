"""The failures that each framework answers by itself, and the handlers that take them over."""

from typing import NamedTuple

from memind_lint.scan.failures import DefaultError, default_error


class Default(NamedTuple):
    error: DefaultError
    needs: tuple[str, ...] = ()  # patterns, for `AnyOf`, of which the code holds one if the failure can happen
    unless: tuple[str, ...] = ()  # patterns of which it holds one if it replaces the answer in another way
    needs_input: bool = False


_ADDRESS, _INVALID, _UNFORESEEN = "an unknown address", "an invalid request", "an uncaught exception"
_LITESTAR = "ClientException HTTPException LitestarException Exception"
_PROCESSOR = (r"error_(?:processor|callback)\b",)
_URLS = (r"\burlpatterns\b",)
# A handler of `Exception` gets only what no closer handler takes, and most frameworks bring closer ones.
DEFAULTS = {
    "FastAPI": (
        Default(default_error(404, _ADDRESS, "Starlette's HTTPException", "HTTPException", 404)),
        Default(default_error(422, _INVALID, "RequestValidationError", "RequestValidationError"), needs_input=True),
        Default(default_error(500, _UNFORESEEN, "Exception", "Exception", 500)),
    ),
    "Flask": (
        Default(
            default_error(400, "malformed JSON", "HTTPException", "BadRequest HTTPException Exception", 400),
            needs=(r"request\.(?:json\b|get_json\((?![^()]*silent))",),
        ),
        Default(default_error(404, _ADDRESS, "HTTPException", "NotFound HTTPException Exception", 404)),
        Default(default_error(500, _UNFORESEEN, "Exception", "InternalServerError HTTPException Exception", 500)),
    ),
    "APIFlask": (
        Default(default_error(404, _ADDRESS, "HTTPException", "NotFound HTTPException", 404), unless=_PROCESSOR),
        Default(default_error(422, _INVALID, "HTTPError", "HTTPError _ValidationError"), (r"\.input\(",), _PROCESSOR),
        Default(
            default_error(500, _UNFORESEEN, "Exception", "InternalServerError HTTPException Exception", 500),
            unless=_PROCESSOR,
        ),
    ),
    "flask-smorest": (
        Default(default_error(404, _ADDRESS, "HTTPException", "NotFound HTTPException", 404)),
        Default(
            default_error(422, _INVALID, "HTTPException", "UnprocessableEntity HTTPException", 422),
            needs=(r"\.arguments\(",),
        ),
        Default(default_error(500, _UNFORESEEN, "Exception", "InternalServerError HTTPException Exception", 500)),
    ),
    "Django Ninja": (
        Default(default_error(404, "a missing object", "Http404", "Http404"), ("raise Http404", r"_or_404\(")),
        Default(default_error(404, _ADDRESS, "Django's handler404", ""), _URLS, (r"\bhandler404\b",)),
        Default(default_error(422, _INVALID, "Ninja's ValidationError", "ValidationError"), needs_input=True),
        Default(default_error(500, _UNFORESEEN, "Exception", "Exception"), _URLS, (r"\bhandler500\b",)),
    ),
    "Litestar": (
        Default(
            default_error(400, _INVALID, "HTTPException", f"ValidationException ValueError {_LITESTAR}", 400),
            needs_input=True,
        ),
        Default(default_error(404, _ADDRESS, "HTTPException", f"NotFoundException ValueError {_LITESTAR}", 404)),
        Default(default_error(500, _UNFORESEEN, "Exception", "Exception", 500)),
    ),
}  # fmt: skip
# These have the names of exceptions above, and are other classes: the routers never raise them.
NAMESAKES = {("fastapi", "HTTPException"), ("pydantic", "ValidationError"), ("pydantic_core", "ValidationError"),
             ("django", "ValidationError"), ("http", "HTTPException")}  # fmt: skip
