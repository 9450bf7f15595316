"""Scans a project's Python."""

import re
from collections.abc import Iterator

from memind_lint.scan.facts import Endpoint, ExceptionHandler, Scan
from memind_lint.scan.files import Files
from memind_lint.scan.http import template
from memind_lint.scan.python.evaluator import Evaluator
from memind_lint.scan.python.frameworks import LITESTAR
from memind_lint.scan.python.handlers import Handlers
from memind_lint.scan.python.modules import Modules, ParseAll
from memind_lint.scan.python.prefetch import prefetch
from memind_lint.scan.python.registry import Registry
from memind_lint.scan.python.replies import Replies
from memind_lint.scan.python.routers import Route
from memind_lint.scan.python.routing import Routing, may_route
from memind_lint.scan.python.usages import Usages
from memind_lint.scan.python.wire_types import WireTypes

_DJANGO_VIEWS = re.compile(r"rest_framework(?:\.| import [\w, ]*?)(?:views|viewsets|generics|decorators)\b").search


def scan_python(files: Files, parse_all: ParseAll) -> Scan:
    modules = Modules(files, parse_all)
    uses_ninja = any("NinjaAPI" in file.text for file in modules.scanned)
    seeds = [
        file
        for file in modules.scanned
        if file in files.named or may_route(file) or (uses_ninja and "urlpatterns" in file.text)
    ]
    modules.parse(seeds)
    evaluator = Evaluator(modules)
    registry = Registry(evaluator)
    Routing(evaluator, registry, seeds).run()
    prefetch(modules, registry.routes)
    usages = Usages(evaluator)
    types = WireTypes(evaluator, usages)
    handlers = Handlers(evaluator, types, Replies(evaluator, types, usages))

    scan = Scan()
    endpoints = (endpoint for route in registry.routes for endpoint in _endpoints(route, handlers, registry))
    scan.endpoints = list({(one.label, one.address): one for one in endpoints}.values())
    caught = {one[1].definition: one for one in registry.exception_handlers}
    scan.exception_handlers = [ExceptionHandler(handlers.of_exception_handler(*one)) for one in caught.values()]
    scan.has_app = registry.has_app
    scan.unread_routers = len(registry.unread) + sum(bool(_DJANGO_VIEWS(file.text)) for file in modules.scanned)
    scan.comparisons, scan.switches = usages.comparisons, usages.switches
    scan.given_to_foreign = usages.given_to_foreign
    scan.types_named = lambda name: [types.of_type(cls, "out") for cls in usages.classes(name)]
    return scan


def _endpoints(route: Route, handlers: Handlers, registry: Registry) -> Iterator[Endpoint]:
    router, every = route.router, route.router.places(route.arguments)
    # Under a setting in one branch and under a constant in the other, it is listed once.
    places = [place for place in every if place.is_whole] or every
    if len(places) < len(every):
        registry.unread.add(every[0].root)
    for method in route.methods:
        handler = handlers.of_route(route, method, places[0].settings)
        for place in places:
            tail = "" if route.path is None else template(router.join(place.prefix, route.path))
            tail = tail.rstrip("/") or "/" if router.framework is LITESTAR else tail
            endpoint = Endpoint(method, tail if place.is_whole and route.path is not None else None, tail, handler)
            endpoint.hidden = route.hidden or place.hidden
            endpoint.is_mounted = place.root.is_app
            endpoint.base = place.root.base
            yield endpoint
