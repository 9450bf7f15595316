"""Records each routing call as a router, a mount, a route or an exception handler."""

import re

from memind_lint.scan.facts import ANY_METHOD
from memind_lint.scan.http import METHODS
from memind_lint.scan.python import frameworks, tree
from memind_lint.scan.python.classes import Class, class_of, foreign_origins
from memind_lint.scan.python.evaluator import Evaluator
from memind_lint.scan.python.frameworks import BY_LIBRARY, FLASK, LITESTAR, NINJA, Framework, framework_of
from memind_lint.scan.python.routers import Mount, Route, Router
from memind_lint.scan.python.tree import last_name
from memind_lint.scan.python.values import (
    UNKNOWN,
    Arguments,
    Constant,
    Foreign,
    Frame,
    Function,
    Given,
    Instance,
    Lazy,
    Method,
    Module,
    Table,
    Value,
    foreign_name,
    is_none,
    options,
)

_ROUTER_NAME = re.compile(r"(?i)(?:^|_)(?:app|application|api|bp|blueprint|routes|v\d+)(?:_|$)|router").search


class Registry:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._routers: dict[object, Router] = {}
        self.classes: dict[Frame, Class] = {}
        self.routes: list[Route] = []
        self.exception_handlers: list[tuple[Framework, Function, Value]] = []
        self.unread: set[tuple[str, int]] = set()  # the calls that add routes which cannot be listed

    @property
    def has_app(self) -> bool:
        return any(router.is_app for router in self._routers.values())

    def router(self, value: Value) -> Router | None:
        if isinstance(value, Method) and value.name in ("router", "urls", "default_router"):
            value = value.receiver
        if value in self._routers or not isinstance(value, Instance) or not (found := framework_of(value)):
            return self._routers.get(value)
        if cls := class_of(value):
            cls.initialisers(value)
        (framework, is_app), given = found, value.passed_on
        prefix = self._prefix(given, *(("path", None) if is_app else framework.prefix)) if given or not is_app else ""
        router = self._routers[value] = Router(
            framework, "" if is_app and framework is not LITESTAR else prefix, is_app, given
        )
        if given:
            router.hidden = self._is_hidden(given)
            router.base = self._evaluator.text(given.get("root_path")) or ""
            for child in (
                self._evaluator.each(given.get("route_handlers", 0 if is_app else 1)) if framework is LITESTAR else ()
            ):
                self._include(child, Mount(router, ""), given)
            for handlers in self._evaluator.each(given.get("exception_handlers")):
                self._add_exception_handlers(framework, handlers)
        return router

    def _add_exception_handlers(self, framework: Framework, handlers: Value) -> None:
        if isinstance(handlers, Table):
            for caught, handler in [*((UNKNOWN, one) for one in handlers.entries.values()), *handlers.others]:
                self._add_exception_handler(framework, handler, caught)

    def _add_exception_handler(self, framework: Framework, handler: Lazy | None, caught: Lazy | None) -> None:
        for function in self._evaluator.each(handler):
            if isinstance(function, Function):
                self.exception_handlers.append((framework, function, self._evaluator.force(caught)))

    def _prefix(self, arguments: Arguments | None, name: str, position: int | None) -> str | None:
        if not name:
            return ""
        given = arguments.get(name, position) if arguments else None
        if given is None:
            return "" if arguments and arguments.named.is_whole else None
        return "" if is_none(self._evaluator.force(given)) else self._evaluator.text(given)

    def _is_hidden(self, arguments: Arguments) -> bool:
        """Also where that depends on a setting: it is hidden on purpose somewhere."""
        given = arguments.get("include_in_schema")
        return given is not None and self._evaluator.constant(given) is not True

    def _receivers(self, call: tree.Call, frame: Frame, is_sure: bool) -> list[Router]:
        """The routers that a method is called on. One that cannot be traced is known by its name and its module."""
        if not isinstance(call.callee, tree.Attribute):
            return []
        values = options(self._evaluator.evaluate(call.callee.of, frame))
        routers = [router for value in values if (router := self.router(value))]
        name = last_name(call.callee.of)
        if routers or name == "super" or not (is_sure or _ROUTER_NAME(name)) or any(map(class_of, values)):
            return routers
        libraries = (imported.module.partition(".")[0] for imported in frame.tree.imports)
        framework = next((BY_LIBRARY[library] for library in libraries if library in BY_LIBRARY), None)
        framework = framework or _FRAMEWORK_BY_VERB.get(call.callee.name)
        if framework and (is_sure or all(isinstance(one, (Given, Foreign)) or one is UNKNOWN for one in values)):
            stand_in = Router(framework, None)
            return [self._routers.setdefault((frame.definition, name), stand_in)]
        self.unread.add((frame.file.path, -1))
        return []

    def apply(self, call: tree.Call, frame: Frame) -> bool:
        """A call such as `include_router` or `add_api_route`. False if it is not made on a router."""
        verb, evaluator = last_name(call), self._evaluator
        if verb in frameworks.UNREAD_ADDERS:
            self.unread.add((frame.file.path, call.at))
            return False
        is_common_word = verb in ("register", "mount")
        if is_common_word and not (isinstance(call.callee, tree.Attribute) and _ROUTER_NAME(last_name(call.callee.of))):
            return False
        routers = (
            [
                one
                for one in self._receivers(call, frame, not is_common_word)
                if verb != "register" or one.framework is LITESTAR
            ]
            if verb != "register" or "litestar" in frame.file.text
            else []
        )
        arguments = evaluator.arguments(call, frame)
        for router in routers:
            if include := frameworks.INCLUDES.get(verb):
                prefix = self._prefix(arguments, *include.prefix)
                given = arguments.get(*include.prefix)
                replaces = include.replaces_prefix and given is not None and not is_none(evaluator.force(given))
                prefix = prefix.rstrip("/") if prefix and verb == "mount" else prefix
                for child in evaluator.each(arguments.get(*include.router)):
                    if verb != "mount" or self.router(child):
                        self._include(
                            child, Mount(router, prefix, self._is_hidden(arguments), replaces, arguments), arguments
                        )
            elif verb in frameworks.EXCEPTION_ADDERS:
                handler = arguments.get("handler", 1) or arguments.get("f")
                self._add_exception_handler(router.framework, handler, arguments.get("exc_class_or_status_code", 0))
            else:
                for handler in evaluator.each(arguments.get(*frameworks.ROUTE_ADDERS[verb])):
                    self._add_route(router, verb, arguments, handler)
        return bool(routers)

    def _include(self, child: Value, mount: Mount, arguments: Arguments) -> None:
        if isinstance(child, Constant) and isinstance(child.value, str):
            module, _, member = child.value.rpartition(".")
            child = self._evaluator.imported(tree.Imported(module, member), child.frame.file)
        if router := self.router(child) or (
            self._litestar_router(child) if mount.parent.framework is LITESTAR else None
        ):
            router.mounts.append(mount)
        elif not is_none(child):
            self.unread.add((arguments.named.frame.file.path, arguments.named.at))

    def _litestar_router(self, value: Value) -> Router | None:
        """A controller, or a handler by itself, is a router of its own."""
        if isinstance(value, Function):
            return self._routers.setdefault(value.definition, Router(LITESTAR, ""))
        if isinstance(value, Class) and value not in self._routers:
            path, shown = value.find("path"), value.find("include_in_schema")
            router = self._routers[value] = Router(LITESTAR, self._evaluator.text(path) if path else "")
            router.hidden = shown is not None and self._evaluator.constant(shown) is not True
            self._add_exception_handlers(LITESTAR, value.find("exception_handlers") or UNKNOWN)
            for parent in value.parents:
                if isinstance(parent, Class) and (inherited := self._litestar_router(parent)):
                    inherited.mounts.append(Mount(router, "", replaces_prefix=True))
        return self._routers.get(value)

    def add_url_pattern(self, call: tree.Call, frame: Frame) -> None:
        """Django's `path("api/", api.urls)` and `path("api/", include("shop.urls"))`."""
        route, target = (self._evaluator.evaluate(one, frame) for one in call.positional[:2])
        prefix = self._evaluator.text(route)
        if isinstance(target, Instance) and target.arguments and foreign_name(target) == "include":
            target = self._evaluator.force(target.arguments.get("", 0))
        if isinstance(target, Constant) and isinstance(target.value, str):
            target = self._evaluator.imported(tree.Imported(target.value, None), frame.file)
        child = self._url_patterns(target.path) if isinstance(target, Module) else self.router(target)
        if child:
            child.mounts.append(Mount(self._url_patterns(frame.file.path), prefix and prefix.lstrip("^")))

    def _url_patterns(self, path: str) -> Router:
        return self._routers.setdefault(path, Router(NINJA, "", is_app=True))

    def method_of(self, function: Function) -> Function:
        """A function in a class's body, as a method of any instance."""
        cls = self.classes.get(function.frame.holding(-1))
        if not cls or any(last_name(one) == "staticmethod" for one in function.definition.decorators):
            return function
        return Function(function.definition, function.frame, Instance(cls, None))

    def decorate(self, decorator: tree.Call, frame: Frame, handler: Value) -> None:
        verb = last_name(decorator)
        callee = self._evaluator.evaluate(decorator.callee, frame)
        arguments = self._evaluator.arguments(decorator, frame)
        if any(origin.library == "litestar" for origin in foreign_origins(callee)):
            router = self._litestar_router(self.classes.get(frame, handler))
            routers = [router] if router else []
        elif verb in frameworks.EXCEPTION_DECORATORS or not _names_something_else(decorator):
            routers = self._receivers(decorator, frame, verb in frameworks.EXCEPTION_DECORATORS)
        else:
            routers = [
                router for one in options(callee) if isinstance(one, Method) and (router := self.router(one.receiver))
            ]
        for router in routers:
            if verb in frameworks.EXCEPTION_DECORATORS:
                self._add_exception_handler(router.framework, handler, arguments.get("", 0))
            else:
                self._add_route(router, verb, arguments, handler)

    def _add_route(self, router: Router, verb: str, arguments: Arguments, handler: Value) -> None:
        evaluator, framework = self._evaluator, router.framework
        given = arguments.get("path", int(verb == "api_operation")) or arguments.get("rule")
        paths = (
            [evaluator.text(one) for one in evaluator.each(given)] if given else ["" if framework is LITESTAR else None]
        )
        listed = arguments.get("methods", {"api_operation": 0, "add_api_operation": 1}.get(verb)) or arguments.get(
            "http_method"
        )
        methods = (
            [verb] if verb in METHODS else [self._method(one) for one in evaluator.each(listed) if not is_none(one)]
        )
        view = handler.of.receiver if isinstance(handler, Instance) and isinstance(handler.of, Method) else handler
        if isinstance(view, Class) and framework is FLASK:
            instance = Instance(view, None)
            served = [([one], view.attribute_of(instance, one)) for one in methods or METHODS if view.find(one)]
            served = served or [(methods or ["get"], view.attribute_of(instance, "dispatch_request"))]
        else:
            served = [(methods or ["get"], handler)]
        hidden = self._is_hidden(arguments) or (verb == "route" and framework is frameworks.FASTAPI)
        for names, function in served:
            if isinstance(function, Function):
                self.routes += [Route(router, names, path, function, arguments, hidden) for path in paths]
            else:
                self.unread.add((arguments.named.frame.file.path, arguments.named.at))

    def _method(self, value: Value) -> str:
        name = (self._evaluator.text(value) or foreign_name(value)).lower()
        return name if name in METHODS else ANY_METHOD


_FRAMEWORK_BY_VERB = {
    "include_router": frameworks.FASTAPI,
    "add_api_route": frameworks.FASTAPI,
    "register_blueprint": FLASK,
    "add_url_rule": FLASK,
}


def _names_something_else(decorator: tree.Call) -> bool:
    """As in `@mock.patch("shop.clock")`: its first argument is a string, and not a path."""
    first = decorator.positional[0] if decorator.positional else None
    return (
        isinstance(first, tree.Literal)
        and isinstance(first.value, str)
        and "." in first.value
        and "/" not in first.value
    )
