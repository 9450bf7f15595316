"""What a handler takes and answers, from its route's arguments, its signature and its `return` statements."""

import re
from collections.abc import Iterator, Sequence

from memind_lint.core.address import Address
from memind_lint.scan import wire_type
from memind_lint.scan.facts import Answer, Handler
from memind_lint.scan.http import is_json_type, status_named
from memind_lint.scan.python import tree
from memind_lint.scan.python.classes import class_of, foreign_origins
from memind_lint.scan.python.evaluator import Evaluator
from memind_lint.scan.python.frameworks import FLASK, NINJA, Framework
from memind_lint.scan.python.inputs import read_inputs
from memind_lint.scan.python.models import Direction
from memind_lint.scan.python.routers import Route
from memind_lint.scan.python.tree import last_name
from memind_lint.scan.python.values import (
    UNKNOWN,
    Arguments,
    Foreign,
    Frame,
    Function,
    Instance,
    Later,
    Lazy,
    Listing,
    Method,
    Table,
    Value,
    constant_of,
    foreign_name,
    is_none,
    options,
)
from memind_lint.scan.python.wire_types import WireTypes, is_not_json, is_response
from memind_lint.scan.wire_type import ANYTHING, NOT_JSON, NULL, WireType

# Beside a declared result, only these calls are followed: the rest lead into the whole application.
_MAY_RESPOND = re.compile(r"(?i)response$|^error|^fail|^status$").search


class Handlers:
    def __init__(self, evaluator: Evaluator, types: WireTypes) -> None:
        self._evaluator = evaluator
        self._types = types

    def of_route(self, route: Route, method: str, settings: Sequence[Arguments]) -> Handler:
        evaluator, framework, given = self._evaluator, route.router.framework, route.arguments
        frame = evaluator.frame_for(route.function, None)
        handler = _handler(frame, framework)
        handler.operation_id = evaluator.text(given.get("operation_id"))
        extra = evaluator.force(given.get("openapi_extra"))
        if isinstance(extra, Table):
            handler.extensions = [str(key) for key, one in extra.entries.items() if evaluator.constant(one) is True]
        read_inputs(handler, route, frame, evaluator, self._types)

        stated = given.get("status_code")
        is_stated = stated is not None and not is_none(evaluator.force(stated))
        status = self._status(stated) if is_stated else dict(framework.statuses).get(method, 200)
        statuses = self._assigned_statuses(frame, status)
        declared = self._declared(route, handler, statuses, settings)
        is_vague = all(one.body is ANYTHING or (framework is FLASK and not one.body.fields) for one in declared)
        if any(one.body is NOT_JSON for one in declared):
            is_vague = False
        returned = list(self._returned(frame, framework, statuses, everything=is_vague))
        is_typeless = not declared or (is_vague and not self._names_response(route))
        makes_no_json = bool(returned) and all(
            one.body is NOT_JSON or (one.status or 200) // 100 in (3, 4, 5) or one.status == 204 for one in returned
        )
        if framework.is_typed and is_typeless and not makes_no_json:
            handler.lacks_declaration = True
            returned = returned or [Answer(one, wire_type.UNKNOWN, handler.address, True) for one in statuses]
        handler.answers = (returned or declared) if is_vague else [*declared, *returned]
        if status == 204 and is_vague:
            handler.answers = [
                one._replace(address=handler.address) if one.status == 204 else one for one in handler.answers
            ]
        handler.answers = handler.answers or [Answer(status, wire_type.UNKNOWN, handler.address)]
        handler.answers += self._documented(given, handler.address)
        return handler

    def of_exception_handler(self, framework: Framework, function: Function, caught: Value) -> Handler:
        frame = self._evaluator.frame_for(function, None)
        handler = _handler(frame, framework)
        parameters = function.definition.parameters
        if parameters and class_of(caught):
            frame.given[parameters[-1].name] = Instance(caught, None)
        declared = self._types.of_type(Later(function.definition.annotation or tree.OPAQUE, function.frame), "out")
        if declared.name:
            handler.answers = [Answer(None, declared, handler.address, is_declared=True)]
        else:
            handler.answers = list(self._returned(frame, framework, [None], everything=True))
        return handler

    def _declared(
        self, route: Route, handler: Handler, statuses: list[int | None], settings: Sequence[Arguments]
    ) -> list[Answer]:
        evaluator, given, framework = self._evaluator, route.arguments, route.router.framework
        function, address = route.function, handler.address
        result = given.get(framework.result or "")
        classes = [given.get("response_class"), *(one.get("default_response_class") for one in settings)]
        media_type = given.get("media_type")
        if result is None or is_none(evaluator.force(result)):
            response_class = evaluator.force(next(filter(None, classes), None))
            if is_not_json(response_class) or self._is_other_media(media_type) or function.definition.yields:
                return [Answer(one, NOT_JSON, address, True) for one in statuses]
        if result is not None and (framework is NINJA or not is_none(evaluator.force(result))):
            written = result.frame.tree.spellings.get(given.named.at) if isinstance(result, Later) else None
            handler.returns = _spelling(given.named.frame, written) if written else None
        elif framework.reads_annotation and function.definition.annotation is not None:
            result = Later(function.definition.annotation, function.frame.inner(function.definition))
            handler.returns = _spelling(function.frame, function.frame.tree.spellings[function.definition.span[0]])
        else:
            return []
        if any(one.get("return_dto") or one.get("dto") for one in (given, *settings)):
            result = UNKNOWN  # a transfer object may rename or wrap anything
        by_alias = evaluator.constant(given.get("by_alias" if framework is NINJA else "response_model_by_alias"))
        by_alias = next((True for one in settings if one.get("by_alias")), by_alias)
        direction: Direction = (
            "unaliased" if by_alias is False or (framework is NINJA and by_alias is not True) else "out"
        )
        table = evaluator.force(result)
        if isinstance(table, Table):
            keyed = [
                *((key, one) for key, one in table.entries.items()),
                *((self._status(key), one) for key, one in table.others),
            ]
            return [
                Answer(key if isinstance(key, int) else None, self._types.of_type(one, direction), address, True)
                for key, one in keyed
            ]
        body = self._types.of_type(result, direction)
        if framework is FLASK and body.types == {"array"} and "tuple" in (handler.returns or "").lower():
            return []
        return [Answer(one, body, address, True) for one in statuses]

    def _names_response(self, route: Route) -> bool:
        """Whether it says that it builds its own response, which its `return` statements then describe."""
        annotation = Later(route.function.definition.annotation or tree.OPAQUE, route.function.frame)
        named = [
            *options(self._evaluator.annotation(annotation)),
            self._evaluator.force(route.arguments.get("response_class")),
        ]
        return any(map(is_response, named))

    def _documented(self, given: Arguments, address: Address) -> Iterator[Answer]:
        """FastAPI's `responses={404: {"model": Failure}}`."""
        table = self._evaluator.force(given.get("responses"))
        if isinstance(table, Table):
            for key, lazy in [*table.entries.items(), *((self._status(key), one) for key, one in table.others)]:
                entry = self._evaluator.force(lazy)
                if isinstance(entry, Table) and "model" in entry.entries and str(key).isdecimal():
                    yield Answer(int(str(key)), self._types.of_type(entry.entries["model"], "out"), address, True)

    def _assigned_statuses(self, frame: Frame, usual: int | None) -> list[int | None]:
        """`response.status_code = 202` on the response that the framework passes in."""
        statuses = [usual]
        for parameter in frame.definition.parameters:
            for binding in frame.definition.bindings.get(f"{parameter.name}.status_code", ()):
                assigned = [self._status(one) for one in options(self._evaluator.bound(binding, frame))]
                statuses = assigned if binding.block[0] == tree.END else [*statuses, *assigned]
        # Which of its bodies goes with an error status cannot be told.
        return [None] if any((status or 0) >= 400 for status in statuses) else statuses

    def _returned(
        self, frame: Frame, framework: Framework, statuses: list[int | None], everything: bool
    ) -> Iterator[Answer]:
        for expression, span in frame.definition.returns:
            is_pair = isinstance(expression, tree.Items) and expression.is_tuple
            if not (everything or _MAY_RESPOND(last_name(expression)) or (is_pair and framework is FLASK)):
                continue
            address = frame.file.address(span, "return")
            later = frame.definition.bindings.get(f"{last_name(expression)}.status_code")
            for value in options(self._evaluator.evaluate(expression, frame)):
                for status, body in self._replies(value, framework, statuses, everything):
                    status = self._status(self._evaluator.bound(later[-1], frame)) if later else status
                    for branch in body.branches:
                        yield Answer(status, branch, branch.address if branch.is_literal else address)

    def _replies(
        self, value: Value, framework: Framework, statuses: Sequence[int | None], everything: bool = True
    ) -> Iterator[tuple[int | None, WireType]]:
        """The status and the body of each reply that a returned value can make."""
        content: Lazy | None = value
        usual: int | None = None if statuses == [None] else 200
        if isinstance(value, Listing) and value.is_tuple and framework in (FLASK, NINJA) and len(value.items) > 1:
            content, second = value.items[:2] if framework is FLASK else value.items[1::-1]
            statuses = statuses if isinstance(self._evaluator.force(second), Table) else self._statuses(second, None)
        elif isinstance(value, Instance) and is_not_json(value):
            yield None, NOT_JSON
            return
        elif isinstance(value, Instance) and (given := _response_arguments(value)):
            name = value.of.name if isinstance(value.of, Method) else foreign_name(value)
            if name == "jsonify":
                content = (
                    given.positional[0]
                    if len(given.positional) == 1
                    else Listing([])
                    if given.positional
                    else given.named
                )
                yield from ((status, self._types.of_value(content)) for status in statuses)
                return
            first = int(name == "create_response")
            content = given.get("content", first) or given.get("data") or given.get("response")
            stated = given.get("status_code", first + 1) or given.get("status")
            statuses = self._statuses(stated, statuses[0] if framework.name in ("flask", "litestar") else usual)
            statuses = statuses if stated or given.named.is_whole else [None]
            media_type = given.get("media_type") or given.get("mimetype") or given.get("content_type")
            is_raw = name in ("Response", "HttpResponse") and framework.name != "litestar"
            if self._is_other_media(media_type) or (is_raw and media_type is None and content is not None):
                yield from ((status, NOT_JSON) for status in statuses)
                return
            if content is None or (is_raw and self._types.of_value(content).types == {"string"}):
                yield from ((status, NULL if content is None else wire_type.UNKNOWN) for status in statuses)
                return
        elif everything:
            body = self._types.of_value(value)
            # Flask sends a string as a page.
            yield from (
                (one, NOT_JSON if framework is FLASK and body.types == {"string"} else body) for one in statuses
            )
            return
        else:
            return
        for inner in options(self._evaluator.force(content)):
            yield from self._replies(inner, framework, statuses) if inner is not value else ()

    def _statuses(self, given: Lazy | None, usual: int | None) -> list[int | None]:
        return [self._status(one) for one in options(self._evaluator.force(given))] if given else [usual]

    def _status(self, lazy: Lazy | None) -> int | None:
        value = self._evaluator.force(lazy)
        if isinstance(value, Foreign):
            return status_named(value.last)
        number = constant_of(value)
        return number if type(number) is int else None

    def _is_other_media(self, given: Lazy | None) -> bool:
        """One that is worked out at run time counts, since JSON never needs to be."""
        value = self._evaluator.force(given)
        if given is None or is_none(value) or foreign_name(value) == "JSON":
            return False
        return not is_json_type(self._evaluator.text(value) or "")


def _response_arguments(value: Instance) -> Arguments | None:
    """None if it is not a call that makes a response."""
    if isinstance(value.of, Method):
        return value.arguments if value.of.name in ("create_response", "make_response") else None
    if cls := class_of(value):
        cls.initialisers(value)
    is_maker = any(origin.last in ("jsonify", "make_response") for origin in foreign_origins(value))
    return value.passed_on if is_maker or is_response(value) else None


def _handler(frame: Frame, framework: Framework) -> Handler:
    function = frame.definition
    address = frame.file.address(function.span, "<lambda>" if function.name == "<lambda>" else "")
    return Handler(function.name, address, "python", framework.name)


def _spelling(frame: Frame, span: tuple[int, int]) -> str:
    """A type as it is written, on one line."""
    text = " ".join(re.sub(r"#.*", "", frame.file.text[span[0] : span[1]]).split()).lstrip("= ")
    while text.count(")") > text.count("("):
        text = text[: text.rindex(")")].rstrip(", ")
    return re.sub(r"(?<=[\[({]) |,? (?=[\])}])", "", text).strip("\"'")
