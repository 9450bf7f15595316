"""Signs of routes on the JVM that are not read: other frameworks than Spring MVC, and other languages than Java."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from memind_lint.scan.facts import Unread
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.text_search import holds

# What the routes are called, a word that the file must hold, and how they are written.
_FRAMEWORKS = (
    ("Functional routes", "RouterFunction", r"RouterFunctions(?<!\wRouterFunctions)\s*\.\s*(?:route|nest)\b"),
    ("Functional routes", "RouterFunction", r"route\((?:(?<![\w.]route\()|(?<=SpringdocRouteBuilder\.route\())"),
    ("Mappings that are registered by a call", "RequestMappingInfo", r"\.registerMapping\("),
    ("Spring Data REST routes", "RestResource", r"@RepositoryRestResource\b(?!\([^)]*exported\s*=\s*false)"),
    ("JAX-RS resources", ".ws.rs.", r"@Path\("),
    ("Micronaut controllers", "io.micronaut.http.annotation", r"@Controller\b"),
    ("Servlets", "WebServlet", r"@WebServlet\b"),
    ("Vert.x routes", "io.vertx.ext.web", r'\.(?:get|post|put|patch|delete|route)\(\s*"/'),
    ("Javalin routes", "io.javalin", r'\b(?:get|post|put|patch|delete|crud)\(\s*"/'),
    ("Spark routes", "spark.Spark", r'\b(?:get|post|put|patch|delete)\(\s*"/'),
    ("Ktor routes", "ktor.", r"\brouting\s*\{|\bfun\s+Route\."),
)  # fmt: skip
_NOT_IN_JAVA = (
    ("Controllers in {}", "Controller", r"@(?:Rest)?Controller\b"),
    ("Controllers in {}", "Mapping", r"@(?:Request|Get|Post|Put|Patch|Delete)Mapping\b"),
    ("Functional routes", "outer", r"(?<![\w.])(?:coRouter|router)\s*\{"),
)
# Spring runs on these too. They are not parsed, but their routes are reported as unread.
_LANGUAGES = {".kt": "Kotlin", ".groovy": "Groovy", ".scala": "Scala"}
UNREAD_EXTENSIONS = tuple(_LANGUAGES)
_STRING = r''''(?:[^'\\\n]|\\.)'|"""[\s\S]*?(?:"""|\Z)|"(?>[^"\\\n]+|\\.)*+"?'''
_UP_TO_COMMENT = re.compile(rf"""((?>[^"'/]+|{_STRING}|'|/(?![/*]))*+)(//.*|/\*[\s\S]*?(?:\*/|\Z)|)""")
_SUPERTYPES = re.compile(r"(?:\bimplements |\bclass \w+ *(?:\([^()]*\))? *:)([\w\s.,<>()]*)").findall
_FIRST_TYPE = re.compile(r"(?<![.:\w])(class|object|interface)\s+(\w+)").search


def unread_on_the_jvm(files: Sequence[SourceFile]) -> Iterator[tuple[SourceFile, tuple[int, int], str]]:
    """The first sign in each file, and what its routes are called."""
    implemented = cache(partial(_implemented, files))
    for file in files:
        language = _LANGUAGES.get(os.path.splitext(file.path)[1])
        signs = [one for one in (*_FRAMEWORKS, *(_NOT_IN_JAVA if language else ())) if holds(one[1])(file.text)]
        code = _without_comments(file.text) if signs else ""
        for name, _, pattern in signs:
            if (match := re.search(pattern, code)) and not (match[0].startswith("@") and _is_client(code, implemented)):
                yield file, match.span(), name.format(language)
                break


def unread_in_other_languages(files: Sequence[SourceFile]) -> list[Unread]:
    """The routes in files that have no parser. Their comments are found here, for the suppressions in them."""
    for file in files:
        file.outline((), [one.span(2) for one in _UP_TO_COMMENT.finditer(file.text) if one[2]])
    return [Unread.of_kind(file.address(span, "<routes>"), name) for file, span, name in unread_on_the_jvm(files)]


def _without_comments(text: str) -> str:
    return _UP_TO_COMMENT.sub(lambda match: match[1] + " " * len(match[2]), text)


def _implemented(files: Sequence[SourceFile]) -> set[str]:
    return {name for file in files for listed in _SUPERTYPES(file.text) for name in re.findall(r"\w+", listed)}


def _is_client(code: str, implemented: Callable[[], set[str]]) -> bool:
    """Whether a file declares a client: the servers' annotations, on an interface that no class implements."""
    declared = _FIRST_TYPE(code)
    if not declared or declared[1] != "interface" or "@RepositoryRestResource" in code:
        return False
    return "@FeignClient" in code or "@RegisterRestClient" in code or declared[2] not in implemented()
