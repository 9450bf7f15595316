"""The media types that JSON answers are sent as. The empty string stands for one that cannot be told."""

from collections.abc import Sequence

from memind_lint.scan.python.evaluate.classes import base_arguments, class_of, foreign_origins
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import Arguments, DictValue, Instance, ListValue, Value, foreign_name
from memind_lint.scan.python.frameworks.framework import Framework
from memind_lint.scan.python.types.library_types import is_response

_JSON = "application/json"
_JSON_RESPONSES = ("JSONResponse", "ORJSONResponse", "UJSONResponse", "JsonResponse", "jsonify")
_ARGUMENTS = ("media_type", "mimetype", "content_type")


def of_returned(value: Value, framework: Framework, evaluator: Evaluator) -> str | None:
    """None for a plain value, which is sent as its route says."""
    if isinstance(value, ListValue) and value.is_tuple and framework.name == "flask" and len(value.items) > 1:
        last = evaluator.force(value.items[-1])
        if value.items[2:] or isinstance(last, (DictValue, ListValue)):
            return _in_headers(last, evaluator) or ""
        return of_returned(evaluator.force(value.items[0]), framework, evaluator)
    if isinstance(value, Instance) and (is_response(value) or foreign_name(value) in ("jsonify", "make_response")):
        return _of_response(value, evaluator)
    if isinstance(value, Instance) and not class_of(value):
        return ""  # what a library makes may be a response
    return _JSON if framework.name == "flask" else None


def of_route(settings: Sequence[Arguments], framework: Framework, evaluator: Evaluator) -> str:
    """`settings` are the route's arguments, and then those of its routers and its application."""
    if framework.name not in ("fastapi", "litestar"):
        return ""
    for given in settings:
        if stated := given.get("media_type"):
            return evaluator.text(stated) or ""
        if chosen := given.get("response_class") or given.get("default_response_class"):
            return _of_response(evaluator.force(chosen), evaluator)
        if not given.named.is_whole:
            return ""
    return _JSON


def _of_response(response: Value, evaluator: Evaluator) -> str:
    """The media type of a response, or of its class."""
    if given := base_arguments(response):
        if in_headers := _in_headers(evaluator.force(given.get("headers")), evaluator):
            return in_headers
        if stated := next(filter(None, map(given.get, _ARGUMENTS)), None):
            return evaluator.text(stated) or ""
        if not given.named.is_whole or given.positional[3:]:
            return ""
    if (cls := class_of(response)) and (own := cls.find("media_type")):
        return evaluator.text(own) or ""
    return _JSON if any(one.last in _JSON_RESPONSES for one in foreign_origins(response)) else ""


def _in_headers(headers: Value, evaluator: Evaluator) -> str | None:
    entries = headers.entries.items() if isinstance(headers, DictValue) else ()
    return next((evaluator.text(one) for name, one in entries if str(name).lower() == "content-type"), None)
