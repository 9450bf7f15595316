"""Which of its framework's own error answers an application keeps, and whether that is certain."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from memind_lint.core.cached import cached_property
from memind_lint.core.words import quote
from memind_lint.scan.facts import Endpoint
from memind_lint.scan.failures import Application
from memind_lint.scan.http import status_named
from memind_lint.scan.python.evaluate.classes import Class, class_of, foreign_origins
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.usages import PythonUsages
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Arguments,
    Constant,
    Foreign,
    ForeignMember,
    Frame,
    Function,
    Instance,
    UnknownArgument,
    Value,
    foreign_name,
    options,
)
from memind_lint.scan.python.failures.defaults import DEFAULTS, NAMESAKES, Default
from memind_lint.scan.python.failures.references import is_used, mentions
from memind_lint.scan.python.frameworks import BY_LIBRARY, EXCEPTION_ADDERS, EXCEPTION_DECORATORS
from memind_lint.scan.python.routes.registry import Registry
from memind_lint.scan.python.routes.routers import Route, Router
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Definition, last_name
from memind_lint.scan.text_search import line_before
from memind_lint.scan.wire_type import STRING

# Libraries that are handed an application, or add middleware to it, and leave its error answers alone.
_HARMLESS = {
    *BY_LIBRARY, "a2wsgi", "asgi_correlation_id", "asgiref", "brotli_asgi", "builtins", "daphne", "django",
    "fastapi_pagination", "flask_babel", "flask_bcrypt", "flask_caching", "flask_compress", "flask_cors", "flask_login",
    "flask_mail", "flask_marshmallow", "flask_migrate", "flask_sqlalchemy", "functools", "gevent", "granian", "httpx",
    "hypercorn", "logfire", "mangum", "opentelemetry", "prometheus_fastapi_instrumentator", "quart_cors", "sentry_sdk",
    "starlette", "typing", "uvicorn", "waitress", "werkzeug", "wsgiref",
}  # fmt: skip
_HANDLES_ERRORS = re.compile("Exception|Error|Problem").search
_REGISTERING = EXCEPTION_ADDERS | EXCEPTION_DECORATORS
_REGISTRATIONS = re.compile(rf"\.(?:{'|'.join(sorted(_REGISTERING))})\(").finditer
_OWN_HANDLING = (
    r"\.exception_handlers\b",
    r"\.error_handler_spec\b",
    "json_errors",
    r"def get_route_handler\([\s\S]{0,2000}?\bexcept\b",
    r"class \w+\([\w.]*(?:API|Api|Flask|Quart|Litestar)\)[\s\S]*?def (?:handle_(?:user_|http_)?exception|on_exception|"
    r"build_middleware_stack|set_default_exception_handlers)\(",
)
_FINDS_FUNCTIONS = (r"\bgetmembers\(", r"\bglobals\(\)", r"\biter_modules\(", r"\bwalk_packages\(", r"\bentry_points\(")
_BEFORE_ARGUMENT = re.compile(r"(?:\.\w+)*\s*[(,=]").match  # in the text read backwards
_TAKES_ANY_PATH = re.compile(r"[^{<]*(?:\{\w+:path\}|\{path:\w+\}|<path:\w+>)/?").fullmatch


class Applications:
    def __init__(self, evaluator: Evaluator, registry: Registry, usages: PythonUsages, middleware: list[Frame]) -> None:
        self._evaluator, self._modules = evaluator, evaluator.modules
        self._registry, self._usages, self._middleware = registry, usages, middleware

    def serving(self, routes: Sequence[Route], endpoints: Sequence[Endpoint]) -> Iterator[Application]:
        served: dict[Router, list[Route]] = {}
        for route in routes:
            for app in _nearest_apps(route.router):
                served.setdefault(app, []).append(route)
        for app, own in served.items():
            if app.made and self._modules.files.is_scanned(app.made.named.frame.file):
                places = frozenset(one.function.address for one in own)
                title = self._title(app)
                handled = set(self._handled(app, title))
                has_input = any(_can_be_invalid(one) for one in endpoints if one.address in places)
                if any(_TAKES_ANY_PATH(one.path or "") for one in own):
                    handled.add(404)
                kept = [one.error for one in DEFAULTS[title] if self._is_kept(one, handled, has_input)]
                doubt = self._doubt(app, app.made, handled) if kept else ""
                yield Application(app.made.address, title, places, kept, doubt)

    def _title(self, app: Router) -> str:
        imported = app.made.named.frame.tree.libraries if app.made else []
        if app.framework.name == "flask" and "apiflask" in imported:
            return "APIFlask"
        is_smorest = app.framework.name == "flask" and mentions(self._modules, r"\bflask_smorest\b")
        return "flask-smorest" if is_smorest else app.framework.title

    def _is_kept(self, default: Default, handled: set[object], has_input: bool) -> bool:
        if not handled.isdisjoint(default.error.handled_by) or (default.needs_input and not has_input):
            return False
        can_happen = not default.needs or mentions(self._modules, *default.needs)
        return can_happen and not mentions(self._modules, *default.unless)

    def _handled(self, app: Router, title: str) -> Iterator[object]:
        """The statuses and the exceptions' names that have a handler; `UNKNOWN` for one that cannot be worked out."""
        for one in self._registry.registrations:
            apps = _nearest_apps(one.router)
            # An extension serves its routes through an application that it is handed.
            is_own = app in apps or not apps or title == "flask-smorest"
            if is_own and not (one.frame and one.frame.body.definition in self.never_run):
                keys = [self._key(value) for value in options(one.caught)]
                # An address that no route has reaches no router's handler.
                is_whole = one.router.is_app or not one.router.made or one.is_app_wide
                yield from keys if is_whole else _without_404(keys)

    def _key(self, caught: Value) -> object:
        if isinstance(caught, Foreign):
            return None if (caught.library, caught.last) in NAMESAKES else status_named(caught.last) or caught.last
        return caught.value if isinstance(caught, Constant) else None if isinstance(caught, Class) else UNKNOWN

    @cached_property
    def never_run(self) -> dict[Definition, Frame]:
        """The functions that register handlers on the application that they are handed, and that nothing calls."""
        found: dict[Definition, Frame] = {}
        for frame in self._usages.definitions("andler(", _registers):
            function = frame.definition
            if function.kind == "function" and not function.decorators and frame.outer and not frame.outer.outer:
                called = (one.callee for one in function.calls if last_name(one) in _REGISTERING)
                receivers = {last_name(one.of) for one in called if isinstance(one, tree.DottedName)}
                is_set_up = any(one.name in receivers for one in function.parameters)
                if is_set_up and not (self.is_dynamic or is_used(self._modules, function.name)):
                    found[function] = frame
        return found

    @cached_property
    def is_dynamic(self) -> bool:
        """Whether the code may find functions without naming them."""
        return mentions(self._modules, *_FINDS_FUNCTIONS)

    @cached_property
    def _has_untraced_handling(self) -> bool:
        traced = {one.frame.file for one in self._registry.registrations if one.frame}
        traced.update(frame.file for frame in self.never_run.values())
        registering = self._modules.matching("andler(", _registers)
        return not traced.issuperset(registering) or mentions(self._modules, *_OWN_HANDLING)

    def _doubt(self, app: Router, made: Arguments, handled: set[object]) -> str:
        modules, given = self._modules, app.arguments
        if not modules.files.is_in_sources(made.named.frame.file.path):
            return "its file was given alone, and another may register handlers"
        if UNKNOWN in handled or not (given and given.named.is_whole):
            return "what it handles could not be worked out"
        if self._has_untraced_handling:
            return "it handles errors in a way that is not followed"
        if any(self._may_replace_errors(one) for one in self._middleware):
            return "its middleware may replace error answers"
        added = (
            one for name in ("middleware", "plugins", "on_app_init") for one in self._evaluator.each(given.get(name))
        )
        foreign = next(filter(None, map(self._stranger, added)), "") or self._handed_to(app, made)
        return f"{foreign} may register handlers or replace error answers" if foreign else ""

    def _may_replace_errors(self, frame: Frame) -> bool:
        """Whether a middleware makes an answer after catching anything, or after testing the status of another."""
        function = frame.definition
        text = frame.file.text[function.span[0] : max((one.at for one in function.calls), default=0) + 200]
        answers = r"[\s\S]*?(?:return +(?:await +)?(?!call_next)[\w.]+\(|Response\(|send\(|set_data\()"
        tests = r"""except(?: +\(?(?:Base)?Exception\b|:)|(?:status_code|["']status["']\]) *(?:[=><!]=|[<>]|in )"""
        return function.name == "process_exception" or bool(re.search(rf"(?:{tests}){answers}", text))

    def _stranger(self, value: Value) -> str:
        """What to call a middleware, a plugin or a callee whose effect on errors is not known."""
        while isinstance(value, ForeignMember) or (isinstance(value, Instance) and isinstance(value.of, ForeignMember)):
            value = value.receiver if isinstance(value, ForeignMember) else value.of
        if (
            isinstance(value, Instance)
            and value.arguments
            and foreign_name(value) in ("Middleware", "DefineMiddleware")
        ):
            return self._stranger(self._evaluator.force(value.arguments.get("cls", 0)))
        origins = [value] if isinstance(value, Foreign) else foreign_origins(value)
        strangers = (one for one in origins if one.library not in _HARMLESS or _HANDLES_ERRORS(one.last))
        if stranger := next(strangers, None):
            return quote(stranger.name)
        return "" if origins or class_of(value) or isinstance(value, Function) else "code that could not be traced"

    def _handed_to(self, app: Router, made: Arguments) -> str:
        """A stranger that is handed the application or is added to it, also by way of the project's functions."""
        bindings = made.named.frame.definition.bindings
        own = [
            name for name, bound in bindings.items() for one in bound if getattr(one.value, "at", 0) == made.named.at
        ]
        names = list(dict.fromkeys(["app", "application", *(name.rpartition(".")[2] for name in own)]))
        for name in names:
            for frame in self._usages.definitions(name, partial(_hands_on, name)):
                for call in frame.definition.calls:
                    for callee, parameter in self._receivers(app, name, call, frame):
                        if stranger := self._stranger(callee):
                            return stranger
                        names += [parameter] if parameter and parameter not in names else []
        return ""

    def _receivers(self, app: Router, name: str, call: tree.Call, frame: Frame) -> Iterator[tuple[Value, str]]:
        """What a call hands the application to, with the name that it has there."""
        evaluator = self._evaluator
        if last_name(call) == "add_middleware":
            yield evaluator.force(evaluator.arguments(call, frame).get("middleware_class", 0)), ""
        for position, (key, written) in enumerate([*((None, one) for one in call.positional), *call.named.pairs]):
            if not isinstance(written, (tree.Name, tree.DottedName)) or written.name != name:
                continue
            values = options(evaluator.evaluate(written, frame))
            if not any(one is UNKNOWN or isinstance(one, UnknownArgument) or self._may_be(app, one) for one in values):
                continue
            for callee in options(evaluator.evaluate(call.callee, frame)):
                function = callee.find("__init__") if isinstance(callee, Class) else callee
                listed = function.definition.parameters if isinstance(function, Function) else []
                taken = [one.name for one in listed if one.name not in ("self", "cls")][position : position + 1]
                yield callee, str(key.value) if isinstance(key, tree.Literal) else "".join(taken)

    def _may_be(self, app: Router, value: Value) -> bool:
        router = self._registry.router(value)
        return bool(router and router.is_app and router.framework is app.framework)


def _registers(text: str) -> bool:
    return any("#" not in line_before(text, one.start()) for one in _REGISTRATIONS(text))


def _hands_on(name: str, text: str) -> bool:
    """Whether a text may pass a variable as an argument, or add middleware to it."""
    uses = re.finditer(rf"{name}(?<!\w{name})(?:\s*[,)]|(\.add_middleware\())", text)
    return any(use[1] or _BEFORE_ARGUMENT(text[max(0, use.start() - 200) : use.start()][::-1]) for use in uses)


def _nearest_apps(router: Router) -> list[Router]:
    """The applications whose handlers serve a router. One that is mounted on another keeps its own."""
    found = [router]
    for one in found:
        found += [] if one.is_app else [up for up in dict.fromkeys(m.parent for m in one.mounts) if up not in found]
    return [one for one in found if one.is_app and one.made]


def _without_404(keys: list[object]) -> Iterator[object]:
    """The statuses other than 404 that some keys take over, in any framework."""
    errors = [one.error for defaults in DEFAULTS.values() for one in defaults if one.error.status != 404]
    yield from (one.status for one in errors if not one.handled_by.isdisjoint(keys))
    yield from (key for key in keys if key is UNKNOWN)


def _can_be_invalid(endpoint: Endpoint) -> bool:
    """Whether a request can fail validation. Text that is optional, or part of the path, always passes."""
    return bool(endpoint.handler.request_bodies) or any(
        (one.required and one.location != "path")
        or one.keywords.stated.keys() - {"default"}
        or any(branch.known and branch is not STRING for branch in one.schema.branches)
        for one in endpoint.handler.parameters.values()
    )
