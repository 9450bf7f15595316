"""What a handler takes and answers, from its route's arguments, its signature and its `return` statements."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from memind_lint.core.address import Span
from memind_lint.scan.facts import Answer, Handler
from memind_lint.scan.languages import PYTHON
from memind_lint.scan.python.evaluate.classes import class_of
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    Arguments,
    DictValue,
    Foreign,
    Frame,
    Function,
    Instance,
    LazyValue,
    Unevaluated,
    Value,
    arguments_of,
    foreign_name,
    is_none,
    options,
)
from memind_lint.scan.python.frameworks.framework import Framework
from memind_lint.scan.python.handlers import media_types
from memind_lint.scan.python.handlers.flask_views import FlaskViews
from memind_lint.scan.python.handlers.inputs import InputReader
from memind_lint.scan.python.handlers.ninja_paging import NinjaPaging
from memind_lint.scan.python.handlers.returns import ReturnReader, Statuses, builds_its_own_body
from memind_lint.scan.python.handlers.sent import SentConstants
from memind_lint.scan.python.handlers.signature import Signature
from memind_lint.scan.python.routes.routers import MountPoint, Route
from memind_lint.scan.python.syntax.tree import END, OPAQUE, Call, Expression, Operator
from memind_lint.scan.python.types.library_types import is_not_json, is_response
from memind_lint.scan.python.types.models import Direction
from memind_lint.scan.python.types.wire_types import PythonTypes
from memind_lint.scan.wire_type import ANYTHING, NOT_JSON, UNKNOWN, WireType

_RENDERERS = ("response_class", "default_response_class", "renderer")


class HandlerReader:
    def __init__(self, evaluator: Evaluator, types: PythonTypes, returns: ReturnReader) -> None:
        self._evaluator = evaluator
        self._types = types
        self._returns = returns
        self._signature_of = cache(partial(Signature, evaluator))
        self._sent = SentConstants(evaluator, returns, returns.usages)
        self._views = FlaskViews(evaluator, returns)
        self._paging = NinjaPaging(evaluator, types)

    def of_route(self, route: Route, method: str, point: MountPoint) -> Handler:
        evaluator, given, framework, settings = self._evaluator, route.arguments, route.router.framework, point.settings
        frame = evaluator.frame_for(route.function, None)
        handler = _handler(frame, framework)
        handler.operation_id = evaluator.text(given.get("operation_id"))
        if isinstance(extra := evaluator.force(given.get("openapi_extra")), DictValue):
            handler.extensions = [str(key) for key, one in extra.entries.items() if evaluator.constant(one) is True]
        framework.read_inputs(handler, route.function)
        output = None
        if framework.injects_parameters:
            InputReader(handler, route, point.prefix, evaluator, self._types, self._signature_of).read(
                [given, *settings]
            )
            handler.parameters_known &= point.is_whole and point.root.is_app and route.path is not None
        else:
            output = self._views.read(handler, route.function, point.prefix + (route.path or ""))
        statuses = output.statuses if output else self._statuses(route, method, frame)
        through = output.body if output and output.body is not ANYTHING else None
        pairs = [(one, through) for one in statuses] if through else self._declared(route, handler, statuses, settings)
        declared = [Answer(*one, handler.address, True) for one in pairs]
        handler.answers = self._answers(route, handler, frame, statuses, declared, through)
        if not any(one.may_succeed and one.media_type for one in handler.answers):
            handler.media_type = media_types.of_route([given, *settings], framework, evaluator) * point.is_whole
        handler.answers += self._documented([given, *settings], self._returns.direction(framework))
        handler.sent = partial(self._sent.by, frame, framework, None)
        renderers = (one.get(name) for one in (given, *settings) for name in _RENDERERS)
        renderer = class_of(evaluator.force(next(filter(None, renderers), None)))
        handler.is_rewrapped = bool(renderer and builds_its_own_body(renderer))
        if not framework.is_typed:
            handler.returns = through.name if through else handler.returns
            handler.answers += self._views.documented(route.function)
            handler.is_rewrapped = self._is_rewrapped(route.function, output.outer_decorators if output else None)
        return handler

    def is_hidden(self, route: Route) -> bool:
        """Whether a decorator keeps the handler out of the document."""
        return not route.router.framework.is_typed and self._views.is_hidden(route.function)

    def _is_rewrapped(self, function: Function, outer_decorators: int | None) -> bool:
        """Whether a decorator of the project's never hands the handler's result on as it is, as one that envelops."""
        evaluator, stand_in = self._evaluator, Foreign("<handler>")
        given = Arguments([stand_in], DictValue(function.frame, 0))
        for written in function.definition.decorators[:outer_decorators]:
            wrapper = evaluator.call(evaluator.evaluate(written, function.frame), given)
            if isinstance(wrapper, Function):
                results = options(evaluator.call_function(wrapper, None))
                if not any(isinstance(one, Instance) and one.of is stand_in for one in results):
                    return True
        return False

    def _documented(self, settings: Sequence[Arguments], direction: Direction) -> Iterator[Answer]:
        """The models under `responses`. Many routes may share one entry, so that is where it is reported."""
        tables = (self._evaluator.force(one.get("responses")) for one in reversed(settings))
        for status, lazy in dict(pair for table in tables for pair in self._by_status(table)).items():
            entry = self._evaluator.force(lazy)
            if status and (spec := arguments_of(entry, "ResponseSpec")):  # Litestar's
                body = self._types.of_type(spec.get("data_container", 0), direction)
                yield from [Answer(status, body, spec.address, is_declared=True)] if status >= 400 else []
            elif status and isinstance(entry, DictValue):
                model = entry.entries.get("model")
                # A model that a call makes cannot be worked out, and trying would parse whatever holds the callee.
                if model and not (isinstance(model, Unevaluated) and _is_called(model.expression)):
                    yield Answer(status, self._types.of_type(model, direction), entry.address, is_declared=True)

    def _answers(
        self,
        route: Route,
        handler: Handler,
        frame: Frame,
        statuses: Statuses,
        declared: list[Answer],
        through: WireType | None,
    ) -> list[Answer]:
        framework = route.router.framework
        is_vague = all(one.body is ANYTHING for one in declared)
        annotated = options(self._evaluator.annotation(_annotation(route.function)))
        named = [*annotated, self._given(route, "response_class")]
        builds_response = not framework.is_typed or any(is_response(self._evaluator.force(one)) for one in named)
        by_return = self._returns.of(frame, framework, statuses, is_vague and builds_response, through)
        returned = [answer for answers in by_return for answer in answers]
        is_all_seen = bool(by_return) and all(by_return)
        if not is_vague:
            sent = list(dict.fromkeys(one.status for one in returned if one.may_succeed))
            if is_all_seen and sent and len(declared) == 1:
                declared = [declared[0]._replace(status=status) for status in sent]
            is_sent = not (through and is_all_seen) or any(one.body in through.branches for one in returned)
            return [*(declared if is_sent else ()), *returned]
        if not is_all_seen:
            unseen = [one.status for one in declared] or statuses
            returned += [Answer(status, UNKNOWN, handler.address) for status in unseen]
        handler.lacks_declaration = not builds_response and any(
            one.may_succeed and one.body is not NOT_JSON for one in returned
        )
        # A status that the route states is changed there.
        is_stated = self._given(route, "status_code") is not None
        return [one._replace(address=handler.address) if is_stated and one.status == 204 else one for one in returned]

    def of_exception_handler(self, framework: Framework, function: Function, caught: Value) -> Handler:
        frame = self._evaluator.frame_for(function, None)
        handler = _handler(frame, framework)
        if function.definition.parameters and class_of(caught):
            frame.given[function.definition.parameters[-1].name] = Instance(caught, None)
        handler.sent = partial(self._sent.by, frame, framework, caught)
        declared = self._types.of_type(_annotation(function), self._returns.direction(framework))
        if declared.name:
            handler.answers.append(Answer(None, declared, handler.address, is_declared=True))
        for answers in [] if declared.fields else self._returns.of(frame, framework, [None], everything=True):
            handler.answers += [one for one in answers if not declared.name or one.body.name != declared.name]
        return handler

    def _given(self, route: Route, name: str) -> LazyValue | None:
        given = route.arguments.get(name)
        return None if is_none(self._evaluator.force(given)) else given

    def _statuses(self, route: Route, method: str, frame: Frame) -> Statuses:
        """What the route states, and `response.status_code = 202` on the response that the framework passes in."""
        stated = self._given(route, "status_code")
        statuses = (
            self._returns.statuses(stated) if stated else [route.router.framework.default_statuses.get(method, 200)]
        )
        for parameter in frame.definition.parameters:
            for binding in frame.definition.bindings.get(f"{parameter.name}.status_code", ()):
                assigned = self._returns.statuses(self._evaluator.bound(binding, frame))
                statuses = assigned if binding.block[0] == END else [*statuses, *assigned]
        # Which of its bodies goes with an error status cannot be told.
        return [None] if any((status or 0) >= 400 for status in statuses) else statuses

    def _declared(
        self, route: Route, handler: Handler, statuses: Statuses, settings: Sequence[Arguments]
    ) -> list[tuple[int | None, WireType]]:
        evaluator, given, framework, function = self._evaluator, route.arguments, route.router.framework, route.function
        name = framework.result_argument
        result = given.get(name) if framework.none_is_result else self._given(route, name)
        classes = [given.get("response_class"), *(one.get("default_response_class") for one in settings)]
        if result:
            handler.returns = _spelling(given.named.frame, given.named.frame.tree.spellings.get(given.named.at))
        elif framework.reads_annotation and function.definition.annotation is not None:
            result = _annotation(function)
            handler.returns = _spelling(function.frame, function.frame.tree.spellings[function.definition.span[0]])
        if (
            is_not_json(evaluator.force(next(filter(None, classes), None)))
            or self._returns.is_other_media(given.get("media_type"))
            or function.definition.yields
        ):
            return [(status, NOT_JSON) for status in statuses]
        if result is None:
            return []
        if any(one.get("return_dto") or one.get("dto") for one in (given, *settings)):
            return [(status, UNKNOWN) for status in statuses]  # a transfer object may rename or wrap anything
        flagged = next((one for one in (given, *settings) if one.get(framework.by_alias)), None)
        usual = framework.declared_direction or self._returns.direction(framework)
        is_encoded = any(one.get("type_encoders") for one in (given, *settings))  # the project may dump models itself
        direction = "undecided" if is_encoded else self._returns.dumped(flagged, framework.by_alias, usual)
        pairs = list(self._by_status(evaluator.force(result))) or [(status, result) for status in statuses]
        bodies = [(status, self._types.of_type(one, direction)) for status, one in pairs]
        bodies = [(status, self._returns.picked(body, given, "response_model_")) for status, body in bodies]
        lists = (index for index, (_, body) in enumerate(bodies) if body.types == {"array"})
        if framework.name == "ninja" and (first := next(lists, None)) is not None:
            bodies[first] = bodies[first][0], self._paging.apply(handler, route, bodies[first][1], direction)
        return [(status, body) for status, body in bodies if framework.is_typed or body.name]

    def _by_status(self, table: Value) -> Iterator[tuple[int | None, LazyValue]]:
        if isinstance(table, DictValue):
            yield from ((_status(str(key)), one) for key, one in table.entries.items())
            yield from (
                (_status(foreign_name(key)) or self._returns.statuses(key)[0], one) for key, one in table.others
            )


@cache
def _status(key: str) -> int | None:
    """`404`; or the first of a range, which FastAPI writes `4XX` and Ninja `codes_4xx`."""
    found = re.fullmatch(r"(?:codes_)?([1-5][0-9][0-9])", key.lower().replace("x", "0"))
    return int(found[1]) if found else None


def _is_called(written: Expression) -> bool:
    return any(map(_is_called, written.operands)) if isinstance(written, Operator) else isinstance(written, Call)


def _annotation(function: Function) -> Unevaluated:
    return Unevaluated(function.definition.annotation or OPAQUE, function.frame.inner(function.definition))


def _handler(frame: Frame, framework: Framework) -> Handler:
    function = frame.definition
    address = frame.file.address(function.span, "<lambda>" if function.name == "<lambda>" else "")
    return Handler(function.name, address, PYTHON.name, framework.name)


def _spelling(frame: Frame, span: Span | None) -> str | None:
    """A type as it is written, on one line."""
    text = " ".join(re.sub(r"#.*", "", frame.file.text[span[0] : span[1]]).split()) if span else ""
    return re.sub(r"(?<=[\[({]) |,? (?=[\])}])", "", text).strip("\"'") or None
