"""Scans a project's Python."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain

from memind_lint.scan.facts import Endpoint, ExceptionHandler, Scan
from memind_lint.scan.files import Files
from memind_lint.scan.http import template
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.imports import imported_beyond, imported_types
from memind_lint.scan.python.evaluate.modules import Modules
from memind_lint.scan.python.evaluate.usages import PythonUsages
from memind_lint.scan.python.failures.reader import PythonFailures
from memind_lint.scan.python.handlers.middleware import wraps_bodies
from memind_lint.scan.python.handlers.reader import HandlerReader
from memind_lint.scan.python.handlers.returns import ReturnReader
from memind_lint.scan.python.routes.registry import Registry
from memind_lint.scan.python.routes.routers import MOST_MOUNT_POINTS, Route, Router
from memind_lint.scan.python.routes.tracer import RouteTracer, own_decorators, shows_routes, uses_any
from memind_lint.scan.python.routes.unread import unread_routes
from memind_lint.scan.python.syntax.tree import NODE_TYPES
from memind_lint.scan.python.types.wire_types import PythonTypes
from memind_lint.scan.source_file import SourceFile

_WORTH_A_HELPER = 100_000  # characters in the files with routes


def scan(files: Files) -> Scan:
    modules = Modules(files)
    is_seed = cache(lambda file: file in files.named or shows_routes(file))
    seeds = list(filter(is_seed, modules.scanned))
    if not (files.may_fork and sum(len(one.text) for one in seeds) > _WORTH_A_HELPER):
        return _scan(modules, is_seed)
    # The scan parses the seeds, and then the types of their routes. The helper does each from the other end.
    guesses = chain(((one, True) for one in reversed(seeds)), ((one, False) for one in imported_types(modules, seeds)))
    with modules.parses.helped(guesses, NODE_TYPES):
        return _scan(modules, is_seed)


def _scan(modules: Modules, is_seed: Callable[[SourceFile], bool]) -> Scan:
    files, beyond = modules.files, imported_beyond(modules)
    decorators = own_decorators([*modules.scanned, *beyond])
    seeds = [file for file in (*modules.scanned, *beyond) if is_seed(file) or uses_any(decorators, file)]
    for seed in seeds:
        modules.tree(seed, whole=True)
    evaluator = Evaluator(modules)
    registry = Registry(evaluator)
    tracer = RouteTracer(evaluator, registry, seeds, decorators)
    tracer.run()
    is_served = cache(partial(_is_served, files))
    routes = registry.served_routes()
    routes = [one for one in routes if files.is_scanned(one.arguments.named.frame.file) or is_served(one.router)]
    usages = PythonUsages(evaluator)
    types = PythonTypes(evaluator, usages)
    returns = ReturnReader(evaluator, types, usages, registry.app_arguments)
    handlers = HandlerReader(evaluator, types, returns)

    found = Scan()
    endpoints = (endpoint for route in routes for endpoint in _endpoints(route, handlers))
    found.endpoints = list({(one.label, one.address): one for one in endpoints}.values())
    caught = {
        function.definition: (router.framework, function, exception)
        for router, function, exception in registry.exception_handlers
        if files.is_scanned(function.frame.file) or is_served(router)
    }
    found.exception_handlers = [ExceptionHandler(handlers.of_exception_handler(*one)) for one in caught.values()]
    found.has_app, found.title = registry.has_app, registry.title
    found.failures = PythonFailures(evaluator, registry, returns, routes, found)
    in_sources = [*modules.scanned, *(one for one in beyond if files.is_in_sources(one.path))]
    found.unread = list(unread_routes(modules, in_sources))
    views = tracer.django_urls.unread_views({one.address.file for one in found.unread})
    for router, unread in (*registry.unread, *views):
        file = unread.address.file
        if files.is_scanned(file) or files.is_in_sources(file.path) or (router and is_served(router)):
            found.unread.append(unread)
    found.comparisons, found.switches = usages.comparisons, usages.switches
    found.given_to_foreign = usages.given_to_foreign
    found.wraps_bodies = partial(wraps_bodies, modules)
    found.types_named = lambda name: [types.of_type(cls, "out") for cls in usages.classes(name)]
    return found


def _is_served(files: Files, router: Router) -> bool:
    """Whether the sources make or include a router. A module that they import may belong to another application."""
    for one in router.lineage():
        calls = filter(None, [one.made, *(mount.arguments for mount in one.mounts)])
        sites = [*(call.named.frame.file for call in calls), *filter(None, (mount.site for mount in one.mounts))]
        if any(files.is_scanned(site) or (one.is_app and files.is_in_sources(site.path)) for site in sites):
            return True
    return False


def _endpoints(route: Route, handlers: HandlerReader) -> Iterator[Endpoint]:
    router, every = route.router, route.router.mount_points(route.arguments)
    # Under a setting in one branch and under a constant in the other, it is listed once.
    points = [point for point in every if point.is_whole] or every
    for method in route.methods:
        handler = handlers.of_route(route, method, points[0])
        for point in points:
            tail = "" if route.path is None else template(router.join(point.prefix, route.path))
            tail = router.framework.served_path(tail)
            endpoint = Endpoint(method, tail if point.is_whole and route.path is not None else None, tail, handler)
            endpoint.hidden = route.hidden or point.hidden or handlers.is_hidden(route)
            endpoint.is_mounted = point.root.is_app
            endpoint.has_other_paths = len(points) < len(every) or len(every) >= MOST_MOUNT_POINTS
            endpoint.base = point.root.base
            yield endpoint
