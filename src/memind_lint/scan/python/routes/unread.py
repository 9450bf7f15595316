"""Signs of routes in Python that are not read: other frameworks, and ways to add a route that are not followed."""

import re
from collections.abc import Iterator

from memind_lint.core.address import Span
from memind_lint.scan.facts import Unread
from memind_lint.scan.python.evaluate.modules import Modules
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Expression, Tree, last_name
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.text_search import AnyOf

_VERBS = "get|post|put|patch|delete|route|view"
# What the routes are called, the libraries, and the rest of the dotted name that is called, extended or decorates.
_FRAMEWORKS = (
    ("Django REST framework views", "rest_framework|adrf", r"(?:\w+\.)?(?:\w*APIView|\w*ViewSet|api_view)"),
    ("Tastypie resources", "tastypie", r"resources\.\w*Resource"),
    ("django-ninja-extra controllers", "ninja_extra", r"(?:\w+\.)*api_controller"),
    ("Flask resources", "flask_restful|flask_restx|flask_restplus", "Resource"),
    ("Flask-Classful views", "flask_classful|flask_classy", "FlaskView"),
    ("Flask-AppBuilder views", "flask_appbuilder", r"(?:\w+\.)*(?:expose|ModelRestApi)"),
    ("Routes in a list", "starlette|fastapi", r"routing\.(?:API)?Route"),
    ("aiohttp routes", "aiohttp", rf"web\.(?:{_VERBS}|View|RouteTableDef)"),
    ("Tornado handlers", "tornado", r"web\.RequestHandler"),
    ("Pyramid views", "pyramid|cornice", r"view\.view_config|Service|resource\.resource"),
    ("CherryPy handlers", "cherrypy", "expose"),
    ("Sanic views", "sanic", r"views\.HTTPMethodView"),
    ("BlackSheep routes", "blacksheep", rf"(?:\w+\.)*(?:{_VERBS})"),
    ("hug routes", "hug", f"{_VERBS}|http"),
    ("Bottle routes", "bottle", _VERBS),
    ("web.py applications", "web", "application"),
    ("Esmerald routes", "esmerald|ravyn|lilya", r"(?:\w+\.)*(?:Gateway|routing\.Path)"),
)
_SIGNS = [(name, re.compile(rf"(?:{libraries})\.(?:{rest})").fullmatch) for name, libraries, rest in _FRAMEWORKS]
_LIBRARIES = "|".join(libraries for _, libraries, _ in _FRAMEWORKS if "starlette" not in libraries)
_IMPORTED = rf"(?:(?:{_LIBRARIES})\b|(?:starlette|fastapi)(?:\.| import .*)routing)"
_IMPORTS = (re.compile(f"from {_IMPORTED}").search, re.compile(f"import {_IMPORTED}").search)
# Most files that import aiohttp use its client. Its server is `aiohttp.web`, and `web` is among these names anyway.
_NAMES_LIBRARY = AnyOf("routing", *(rf"\b{one}\b" for one in _LIBRARIES.split("|") if one != "aiohttp"))
# Whatever these are called on, a path among their first arguments makes them add a route.
_ADDERS = re.compile(rf"add_(?:{_VERBS}|resource|sink)").fullmatch
_SERVERS = {"aiohttp", "falcon", "fastapi", "flask_restful", "flask_restx", "pyramid", "sanic", "starlette"}
_OF_ONE_LIBRARY = {"add_api": "connexion", "register_controllers": "ninja_extra"}
_ROUTER = r"(?:\w*router|app|bp|blueprint)"
_CALLS = AnyOf(
    rf"\.add_(?:{_VERBS}|resource|sink|api)\(", r"\.register_controllers\(", rf"getattr\((?:self\.)?{_ROUTER},"
)


def unread_routes(modules: Modules, files: list[SourceFile]) -> Iterator[Unread]:
    for file in files:
        if _may_hold_routes(file.text) and (parsed := modules.tree(file)):
            for span, name, path in sorted(_signs(parsed), key=lambda sign: sign[0]):
                yield Unread.of_kind(file.address(span, "<routes>"), name, [path] if path else [])


def _may_hold_routes(text: str) -> bool:
    return _CALLS(text) or (_NAMES_LIBRARY(text) and any(imports(text) for imports in _IMPORTS))


def _signs(parsed: Tree) -> Iterator[tuple[Span, str, str | None]]:
    """Where routes are added, what they are called, and their path if it is written there."""
    imports = _Imports(parsed)
    for definition in parsed.definitions:
        bases = definition.header.positional if definition.header else []
        # A subclass of a route changes how routes behave, and adds none.
        for written in (*(one for one in bases if not last_name(one).endswith("Route")), *definition.decorators):
            if name := imports.sign(written):
                yield definition.span, name, _path(written)
        decorating = [one for one in definition.decorators if isinstance(one, tree.Call)]
        if any(_is_looked_up(one.callee) for one in decorating):
            yield definition.span, "Routes whose method is looked up by name", None
        for call in definition.calls:
            verb = last_name(call)
            span = (call.at - len(verb), call.at)
            if name := imports.sign(call):
                yield span, name, _path(call)
            elif isinstance(call.callee, tree.DottedName) and _adds_route(call, imports.libraries):
                yield span, f"Routes that {verb} adds", _path(call)
            elif isinstance(call.callee, tree.Call) and _is_looked_up(call.callee.callee):
                yield (call.at - 1, call.at), "Routes whose method is looked up by name", None


class _Imports:
    """The dotted names that a module's own imports give to what is written in it."""

    def __init__(self, parsed: Tree) -> None:
        self.libraries = set(parsed.libraries)
        self._names: dict[str, list[str]] = {}
        for definition in parsed.definitions:
            for name, bindings in definition.bindings.items():
                imported = (one.value for one in bindings if isinstance(one.value, tree.Imported))
                self._names.setdefault(name, []).extend(".".join(filter(None, one)) for one in imported)

    def sign(self, written: Expression) -> str | None:
        names = self._dotted(written[0] if isinstance(written, (tree.Call, tree.Index)) else written)
        return next((name for name, matches in _SIGNS if any(map(matches, names))), None)

    def _dotted(self, written: Expression) -> list[str]:
        if isinstance(written, tree.DottedName):
            return [f"{start}.{written.name}" for start in self._dotted(written.of)]
        if not isinstance(written, tree.Name):
            return []
        return self._names.get(written.name, [f"{star}.{written.name}" for star in self._names.get("*", ())])


def _adds_route(call: tree.Call, libraries: set[str]) -> bool:
    verb = last_name(call)
    if not _ADDERS(verb):
        return _OF_ONE_LIBRARY.get(verb) in libraries
    has_handler = len(call.positional) + len(call.named.pairs) > 1
    return has_handler and bool(_path(call) or libraries & _SERVERS)


def _is_looked_up(callee: Expression) -> bool:
    """`getattr(router, method)`, where the method is no constant."""
    if not (isinstance(callee, tree.Call) and last_name(callee) == "getattr" and len(callee.positional) == 2):
        return False
    return bool(re.fullmatch(_ROUTER, last_name(callee.positional[0])))


def _path(written: Expression) -> str | None:
    given = written.positional[:2] if isinstance(written, tree.Call) else []
    texts = (one.value for one in given if isinstance(one, tree.Literal) and isinstance(one.value, str))
    return next((text for text in texts if text.startswith("/")), None)
