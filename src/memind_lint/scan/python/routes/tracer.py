"""Follows what modules and factories do to routers: decorators, inclusions, loops, and calls of one another."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable

from memind_lint.scan.python import frameworks
from memind_lint.scan.python.evaluate import operators
from memind_lint.scan.python.evaluate.classes import Class, class_of
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import Arguments, DictValue, Frame, Function, Instance, Value, options
from memind_lint.scan.python.frameworks import DECORATORS
from memind_lint.scan.python.routes.calls import COMMON_WORDS, DISPATCHERS, ROUTER_NAME, RouterCalls
from memind_lint.scan.python.routes.django import TRANSLATED, URL_PATTERNS, DjangoUrls
from memind_lint.scan.python.routes.registry import Registry
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Definition, last_name
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.suppressions import MARKER
from memind_lint.scan.text_search import AnyOf, line_before

_ROUTER_METHODS = {*frameworks.INCLUDES, *frameworks.ROUTE_ADDERS, *frameworks.EXCEPTION_ADDERS}
_APPS = {app for framework in frameworks.FRAMEWORKS for app in framework.apps}
_ROUTING_CALLS = {*_ROUTER_METHODS, *_APPS, "Router", TRANSLATED}
_EXTENDERS = ("append", "extend")
_ROUTING_KEYWORDS = ("route_handlers", "exception_handlers")
_VERBS = "|".join(sorted(DECORATORS))
_WORDS = {
    *_ROUTER_METHODS.difference(COMMON_WORDS),
    *_ROUTING_KEYWORDS,
    *(f"{app}(" for app in _APPS),
    *(sign for framework in frameworks.FRAMEWORKS for sign in framework.signs),
    MARKER,
}
_SIGNS = AnyOf(
    *(re.escape(word) for word in sorted(_WORDS) if not word.startswith("add_")),
    f"add_(?:{'|'.join(word.removeprefix('add_') for word in sorted(_WORDS) if word.startswith('add_'))})",
    rf"""@(?:[\w.()]*\b(?:{_VERBS})\s*\(|[\w.]+\(\s*["']/)""",
    r"prefix(?:(?<=\.prefix)|(?<=\.url_prefix)) *(?:: *str *|\+)?=[^=]",
    r"setattr\([\w.]+, *.(?:url_)?prefix\b",
)
_DECORATOR_NAMES = re.compile(r"@(?:\w+\.)*(\w+)").findall
_CALLS_RESULT, _MOUNTS = AnyOf(r"\)\("), AnyOf(r"\.mount\(")
_CALLED_DECORATOR = re.compile(rf"\.(?:{_VERBS})\([^()]*\)\(").search
_ROUTER_DECORATOR = AnyOf(*(rf"{name}\.(?:{_VERBS})\b" for name in ("router", "app", "api", "bp", "blueprint"))).matches
_HANDS_ON = re.compile(r"[ \t]*+(?:(\w+) *=|return) *[\w.]*").fullmatch
_FUNCTION = re.compile(r"\n[ \t]*+def (\w+)").finditer


def own_decorators(files: Iterable[SourceFile]) -> set[str]:
    """The names under which a project hands on a router's decorators, as in `def read(path): return app.get(path)`."""
    names: set[str] = set()
    for file in files:
        lines = ((one.start(), line_before(file.text, one.start())) for one in _ROUTER_DECORATOR(file.text))
        handed = [(at, match[1]) for at, line in lines if (match := _HANDS_ON(line))]
        functions = [(0, ""), *((one.start(), one[1]) for one in _FUNCTION(f"\n{file.text}"))] if handed else []
        names.update(variable or functions[bisect_left(functions, (at, "")) - 1][1] for at, variable in handed)
    return names - {""}


def shows_routes(file: SourceFile) -> bool:
    """Whether a file must be parsed whatever imports it."""
    text = file.text
    return _SIGNS(text) or bool(_CALLS_RESULT(text) and _CALLED_DECORATOR(text)) or (_MOUNTS(text) and "app" in text)


def uses_any(decorators: Container[str], file: SourceFile) -> bool:
    return bool(decorators) and any(name in decorators for name in _DECORATOR_NAMES(file.text))


class RouteTracer:
    def __init__(
        self, evaluator: Evaluator, registry: Registry, files: Iterable[SourceFile], decorators: Container[str]
    ) -> None:
        self._own_decorators = decorators
        self._evaluator = evaluator
        self._registry = registry
        self._router_calls = RouterCalls(evaluator, registry)
        self.django_urls = DjangoUrls(evaluator, registry)
        self._classes: dict[Frame, Class] = {}
        self._modules = [frame for file in files if (frame := evaluator.module_frame(file))]
        self._active: set[Definition] = set()  # those that do something to a router, or call one that does
        self._active_names: set[str] = set()
        self._entered: set[Definition] = set()
        self._started: set[Instance] = set()
        self._defined: list[Function] = []
        self._exits: dict[Definition, list[int]] = {}
        self._find_active([one for frame in self._modules for one in frame.tree.definitions])
        evaluator.on_call = self._enter

    def _find_active(self, definitions: list[Definition]) -> None:
        """Find the active definitions by name alone, so that no module is parsed for a call of no interest."""
        callers: dict[str, list[Definition]] = {}
        pending = []
        for definition in definitions:
            for call in definition.calls:
                callers.setdefault(last_name(call), []).append(definition)
            if any(map(_is_routing, definition.calls)) or _sets_prefix(definition.steps):
                pending.append(definition)
            if definition.outer and any(map(self._may_add_route, definition.decorators)):
                pending.append(definition.outer)
        self._called = set(callers)
        while pending:
            if (definition := pending.pop()) not in self._active:
                self._active.add(definition)
                if definition.kind != "module" and not definition.name.startswith("__"):
                    self._active_names.add(definition.name)
                    pending += callers.pop(definition.name, [])
                pending += [definition.outer] if definition.outer else []

    def run(self) -> None:
        for frame in self._modules:
            self._run(frame.definition.steps, frame)
        # Factories that only the server calls. Those that nothing calls go first, and hand their routers to the rest.
        while waiting := [one for one in self._defined if one.definition not in self._entered]:
            self._defined = []
            for function in sorted(waiting, key=lambda one: one.definition.name in self._called):
                if function.definition not in self._entered:
                    self._enter(self._evaluator.frame_for(function, Arguments([], DictValue(function.frame, 0))))
        self._evaluator.on_call = lambda frame: None
        self._router_calls.mount_configured()

    def _enter(self, frame: Frame) -> None:
        if frame.definition in self._active:
            self._entered.add(frame.definition)
            self._run(frame.definition.steps, frame)

    def _run(self, steps: list[tree.Step], frame: Frame) -> None:
        for step in steps:
            if isinstance(step, tree.Call):
                self._call(step, frame)
            elif isinstance(step, Definition):
                self._define(step, frame)
            elif isinstance(step, tree.SetPrefix):
                self._router_calls.change_prefix(step, frame, self._last_exit(frame.body.definition, step.at))
            elif self._matters(step):
                for iteration in operators.iterations(self._evaluator, step, frame):
                    self._run(step.steps, iteration)

    def _last_exit(self, definition: Definition, before: int) -> int:
        """The offset of the last import, or call of a function that acts on routers."""
        if definition not in self._exits:
            bindings = (one for bound in definition.bindings.values() for one in bound)
            imports = (one.at for one in bindings if isinstance(one.value, tree.Imported))
            calls = (one.at for one in definition.calls if last_name(one) in self._active_names)
            self._exits[definition] = sorted([0, *imports, *calls])
        return self._exits[definition][bisect_left(self._exits[definition], before) - 1]

    def _may_add_route(self, decorator: tree.Expression) -> bool:
        return _is_route_decorator(decorator) or last_name(decorator) in self._own_decorators

    def _matters(self, step: tree.Step) -> bool:
        if isinstance(step, tree.Call):
            return _is_routing(step) or last_name(step) in self._active_names
        if isinstance(step, Definition):
            return step in self._active or any(map(self._may_add_route, step.decorators))
        return isinstance(step, tree.SetPrefix) or any(map(self._matters, step.steps))

    def _call(self, call: tree.Call, frame: Frame) -> None:
        if not self._matters(call):
            return
        evaluator, callee = self._evaluator, call.callee
        if isinstance(callee, tree.Call):
            for handler in evaluator.each(evaluator.arguments(call, frame).get("", 0)):
                self._router_calls.decorate(callee, frame, handler)
        elif last_name(call) in URL_PATTERNS and _is_routing(call):
            self.django_urls.add_pattern(call, frame)
        elif _extends_handlers(call):
            self._router_calls.add_to_config(call, frame)
        elif last_name(call) == TRANSLATED:
            self.django_urls.add_translated(call, frame)
        elif last_name(call) in DISPATCHERS:
            self._router_calls.dispatch(call, frame)
        elif not (last_name(call) in _ROUTER_METHODS and self._router_calls.apply(call, frame)):
            for made in options(evaluator.evaluate(call, frame)):
                self._start(made)

    def _start(self, made: Value) -> None:
        if isinstance(made, Instance) and made not in self._started:
            self._started.add(made)
            self._registry.router(made)
            cls = class_of(made)
            for frame in cls.initialisers(made) if cls else ():
                self._enter(frame)

    def _define(self, definition: Definition, frame: Frame) -> None:
        if not self._matters(definition):
            return
        self._evaluator.renew_budget()
        defined = self._evaluator.defined(definition, frame)
        assert defined
        if isinstance(defined, Function) and (owner := self._classes.get(frame.holding(-1))):
            defined = owner.bind(defined, Instance(owner, None))
        for decorator in definition.decorators:
            if isinstance(decorator, tree.Call) and _is_route_decorator(decorator):
                self._router_calls.decorate(decorator, frame, defined)
            elif self._may_add_route(decorator):
                self._router_calls.decorate_indirectly(decorator, frame, defined)
        if isinstance(defined, Class):
            self._classes[defined.frame] = defined
            self._run(definition.steps, defined.frame)
        elif isinstance(defined, Function) and definition in self._active:
            self._defined.append(defined)


def _sets_prefix(steps: list[tree.Step]) -> bool:
    return any(type(one) is tree.SetPrefix or (type(one) is tree.Loop and _sets_prefix(one.steps)) for one in steps)


def _is_route_decorator(decorator: tree.Expression) -> bool:
    """Whether a decorator has a route decorator's name, or takes a path."""
    if not isinstance(decorator, tree.Call):
        return False
    first = decorator.positional[0] if decorator.positional else None
    return last_name(decorator) in DECORATORS or (isinstance(first, tree.Literal) and str(first.value)[:1] == "/")


def _extends_handlers(call: tree.Call) -> bool:
    """`config.route_handlers.extend(...)`, as a Litestar plugin adds its routes."""
    match call.callee:
        case tree.DottedName(tree.DottedName(_, "route_handlers"), method):
            return method in _EXTENDERS
    return False


def _is_routing(call: tree.Call) -> bool:
    name = last_name(call)
    if isinstance(call.callee, tree.Call):
        return name in DECORATORS
    if name in URL_PATTERNS or name in DISPATCHERS:
        return len(call.positional) + len(call.named.pairs) > 1
    if name == "register":
        return isinstance(call.callee, tree.DottedName) and bool(ROUTER_NAME(last_name(call.callee.of)))
    if name in _ROUTING_CALLS or (name in _EXTENDERS and _extends_handlers(call)):
        return True
    for key, _ in call.named.pairs:  # noqa: SIM110 (every call in a file with routes comes here)
        if type(key) is tree.Literal and key.value in _ROUTING_KEYWORDS:
            return True
    return False
