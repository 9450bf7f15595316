"""Gathers how errors and nulls leave a Python application."""

import re
from collections.abc import Iterator, Sequence

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.scan.facts import Answer, ExceptionHandler, Scan
from memind_lint.scan.failures import Application, Failures, NullOmission, Unregistered, may_be_null
from memind_lint.scan.python.evaluate.classes import class_of
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    Arguments,
    ForeignMember,
    Function,
    Instance,
    LazyValue,
    Value,
    arguments_of,
    is_none,
    options,
)
from memind_lint.scan.python.failures.applications import Applications
from memind_lint.scan.python.failures.middleware import middleware_frames, refusals
from memind_lint.scan.python.failures.references import is_used, mentions
from memind_lint.scan.python.frameworks import EXCEPTION_DECORATORS
from memind_lint.scan.python.frameworks.framework import Framework
from memind_lint.scan.python.frameworks.litestar import PYDANTIC_PLUGINS
from memind_lint.scan.python.handlers.returns import DUMPS, ReturnReader, may_respond
from memind_lint.scan.python.routes.registry import Registry
from memind_lint.scan.python.routes.routers import Route
from memind_lint.scan.python.syntax.tree import last_name
from memind_lint.scan.wire_type import WireType

# The second parameter of an exception handler, by its name or by its type.
_TAKES_EXCEPTION = re.compile(
    r"def \w+\(\s*_?req\w*[^,()]*,\s*(?:_?(?:exc\w*|err\w*|ex?)\b|\w+: *[\w.]*(?:Error|Exception))"
)
_SETS_STATUS = re.compile(r"(?<!self)\.status(?:_code)? *=[^=]").search


class PythonFailures(Failures):
    def __init__(
        self, evaluator: Evaluator, registry: Registry, returns: ReturnReader, routes: Sequence[Route], found: Scan
    ) -> None:
        self._evaluator, self._modules, self._registry, self._returns = evaluator, evaluator.modules, registry, returns
        self._routes, self._endpoints = routes, found.endpoints
        self._middleware = list(middleware_frames(self._modules, returns.usages)) if routes else []
        self._applications = Applications(evaluator, registry, returns.usages, self._middleware)
        handlers = {one.address: one for one in found.exception_handlers}
        for router, function, _ in registry.exception_handlers:
            if handler := handlers.pop(function.address, None):
                self._settle_statuses(handler, function, router.framework)
        for frame in self._middleware:
            found.middleware += refusals(frame, returns, routes[0].router.framework)

    def _settle_statuses(self, handler: ExceptionHandler, function: Function, framework: Framework) -> None:
        """An exception handler's response that states no status is a 200, unless something may yet change it."""
        is_wrapped = not EXCEPTION_DECORATORS.issuperset(map(last_name, function.definition.decorators))
        if is_wrapped or all(one.status or one.is_declared for one in handler.answers):
            return
        frame = self._evaluator.frame_for(function, None)
        by_return = self._returns.of(frame, framework, [200], everything=True)
        plain: set[Address] = set()
        for (written, _), answers in zip(function.definition.returns, by_return, strict=True):
            values = options(self._evaluator.evaluate(written, frame))
            if {one.status for one in answers} == {200} and all(self._is_final(one, function) for one in values):
                plain.add(answers[0].address)
        answers = [Answer(200, *one[1:]) if not one.status and one.address in plain else one for one in handler.answers]
        handler.answers = answers

    def _is_final(self, response: Value, handler: Function) -> bool:
        made = response.arguments.named.frame if isinstance(response, Instance) and response.arguments else None
        if not made or made.definition is handler.definition:
            return not class_of(response)  # a class of the project's may have a status of its own
        return not (class_of(response) or _SETS_STATUS(made.file.text) or _SETS_STATUS(handler.frame.file.text))

    def applications(self) -> Iterator[Application]:
        return self._applications.serving(self._routes, self._endpoints)

    def unregistered(self) -> Iterator[Unregistered]:
        """Without the application, or with a file alone, whatever registers a handler may be out of sight."""
        modules, files = self._modules, self._modules.files
        made = [one.made for route in self._routes for one in route.router.lineage() if one.is_app and one.made]
        if not any(files.is_in_sources(one.named.frame.file.path) for one in made):
            return
        for function, frame in self._applications.never_run.items():
            yield Unregistered(frame.file.address(function.span), function.name, "call it with the application")
        for frame in self._returns.usages.definitions("req", _TAKES_EXCEPTION.search):
            function, start = frame.definition, frame.definition.span[0] - len("def ")
            is_plain = not function.decorators and function.outer and function.outer.kind != "class"
            is_handler = is_plain and len(function.parameters) == 2 and _TAKES_EXCEPTION.match(frame.file.text, start)
            if is_handler and not (self._applications.is_dynamic or is_used(modules, function.name)):
                by_return = self._returns.of(frame, self._routes[0].router.framework, [None], everything=False)
                if any(by_return):
                    yield Unregistered(frame.file.address(function.span), function.name, "register it, or delete it")

    @cached_property
    def _by_handler(self) -> dict[Address, Route]:
        """Empty if the code has none of the options, as most has not."""
        has_options = mentions(self._modules, r"exclude_(?:none|defaults|unset)")
        return {one.function.address: one for one in self._routes} if has_options else {}

    def null_omissions(self, handler: Address, envelope: WireType, key: str) -> Iterator[NullOmission]:
        if not (route := self._by_handler.get(handler)):
            return
        evaluator, framework, function = self._evaluator, route.router.framework, route.function.definition
        frame = evaluator.frame_for(route.function, None)
        for written, _ in function.returns:
            if framework.is_typed and not may_respond(written, function):
                if may_be_null(envelope, key):
                    yield from self._of_route(route, evaluator.evaluate(written, frame), key)
                continue
            for value in options(evaluator.evaluate(written, frame)):
                yield from self._of_dump(self._returns.status_and_content(value, framework)[1] or value, key)

    def _of_route(self, route: Route, returned: Value, key: str) -> Iterator[NullOmission]:
        """The options under which the framework serialises what a handler returns."""
        name, settings = route.router.framework.name, route.router.mount_points(route.arguments)[0].settings
        if name == "litestar":
            plugins = (one for given in settings for one in self._evaluator.each(given.get("plugins")))
            places = list(filter(None, (arguments_of(one, *PYDANTIC_PLUGINS) for one in plugins)))
            places *= any((cls := class_of(one)) and "BaseModel" in cls.base_names for one in options(returned))
        else:
            places = [route.arguments, *(settings[:1] if name == "ninja" else ())]
        for model in options(returned):
            yield from self._omissions(places, "response_model_" if name == "fastapi" else "", model, key)

    def _of_dump(self, content: LazyValue, key: str) -> Iterator[NullOmission]:
        """`reply.model_dump(exclude_none=True)`, where the reply surely holds None."""
        for dump in options(self._evaluator.force(content)):
            if isinstance(dump, Instance) and (given := dump.arguments):
                if isinstance(dump.of, ForeignMember) and dump.of.name in DUMPS:
                    model = dump.of.receiver
                else:
                    model = self._evaluator.force(
                        given.get("obj", 0) if arguments_of(dump, "jsonable_encoder") else None
                    )
                if class_of(model) and is_none(self._evaluator.attribute(model, key)):
                    yield from self._omissions([given], "", model, key)

    def _omissions(self, places: list[Arguments], prefix: str, model: Value, key: str) -> Iterator[NullOmission]:
        cls, made = class_of(model), model.arguments if isinstance(model, Instance) else None
        has_default = bool(cls and is_none(cls.attribute(key)))
        is_unset = has_default and bool(made and made.named.is_whole and not made.get(key))
        for option, drops in (("exclude_none", True), ("exclude_defaults", has_default), ("exclude_unset", is_unset)):
            given = next((one for one in places if one.get(prefix + option)), None)
            if drops and given and self._evaluator.constant(given.get(prefix + option)) is True:
                file = given.named.frame.file
                at = file.text.find(prefix + option, given.named.at)
                address = given.address if at < 0 else file.address((at, at + len(prefix + option)), option)
                yield NullOmission(address, prefix + option, "remove the option")
