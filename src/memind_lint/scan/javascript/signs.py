"""What a file's text tells without a parser. Most of a front end is never parsed."""

import re
from collections.abc import Iterator

from memind_lint.core.address import Span
from memind_lint.scan.facts import SUCCESS_CODES
from memind_lint.scan.suppressions import MARKER

_SUCCESS = rf"""["'`](?i:{"|".join(SUCCESS_CODES)})["'`]"""
_HAS_SUCCESS = re.compile(_SUCCESS).search
_NEAR = 120  # how many characters around a field's name are looked at
# What may stand between a field's name and an operator, as in `body["code"]?.trim() ===`, and before the name.
_AFTER = r"""(?:["'\]!)]|\??\.\w+\(\)|\s+as\s+\w+|\s*(?:\?\?|\|\|)\s*["']{2})*\s*"""
_BEFORE = r"""[\w$.?!()\["'\s]*\Z"""
_NO_LITERAL = r"(?!undefined\b|null\b)[A-Za-z_$(]"
_COMPARED_AFTER = re.compile(rf"{_AFTER}[!=]==?\s*(?:{_SUCCESS}|{_NO_LITERAL})").match
_COMPARED_BEFORE = re.compile(rf"(?:(?:{_SUCCESS}|[\w$])\s*[!=]==?|\.(?:has|includes|indexOf)\(){_BEFORE}").search
_SWITCHED = re.compile(rf"switch\s*\({_BEFORE}").search
_ASSIGNED = re.compile(rf"[^!=<>]={_BEFORE}").search
_RENAMED = re.compile(r"\s*:\s*[\w$]+\s*[,}=]").match
_ANY_OPERATOR = re.compile(rf"{_AFTER}[!=]=").match

_BUILT = ("webpackChunk", "__webpack_require__", "__commonJS(", "\n//# sourceMappingURL=")
_ROUTE = r"""(?:get|post|put|patch|delete|all|route)(?:<[^()\n]*>)?\(\s*["'`]/"""
_METHOD = r"(?:GET|POST|PUT|PATCH|DELETE)\b"
_SERVERS = "express|fastify|koa|koa-router|@koa/router|hono|elysia|polka|restify|h3|itty-router|@hapi/hapi"
_IMPORTS_SERVER = re.compile(rf"""["'](?:{_SERVERS})["']""").search
_ADDS_ROUTE = re.compile(rf"""\.(?:{_ROUTE}|route\(\s*[{{\[])""").finditer
_TAKES_REQUEST = re.compile(rf"""\.{_ROUTE}[^\n]{{0,200}}?\(\s*_?(?:req(?:uest)?\b[^,()]*,\s*re[sp]|ctx\b)""").finditer
# Words of which a file must hold one, and how routes are written there.
_ROUTES = (
    (("Controller(", "@Route("), r"@(?:Controller|JsonController|Route)\("),
    (("GET", "POST", "PUT", "PATCH", "DELETE"),
     rf"export (?:(?:async )?function {_METHOD}|const {_METHOD}[^=\n]*= *[\w(])"),
    (("NextApiRe",), r"NextApiResponse\b"),
    (("defineEventHandler",), r"defineEventHandler\("),
    ((".serve(",), r"(?:Bun|Deno)\.serve\("),
    (("createServer(",), r"createServer\(\s*(?:async\s*)?(?:function\s*)?\(\s*_?req"),
    (("@trpc/server",), r"initTRPC\b(?=\.)"),
)  # fmt: skip
_MOCKS = re.compile(r"""["'](?:msw|miragejs|supertest|pretender)["'/]""").search


def mentions(text: str, name: str) -> Iterator[Span]:
    """Where a name stands as a whole word. The pattern opens with its letters, which lets the search skip to them."""
    word = re.escape(name)
    return (match.span() for match in re.finditer(rf"{word}(?![\w$])(?<![\w$]{word})", text))


def possible_comparisons(text: str, field: str) -> list[int]:
    """The offsets at which a field may be tested for success, or is given another name in a file that may do so."""
    found, has_success = [], None
    for start, end in mentions(text, field):
        before = text[max(0, start - _NEAR) : start]
        if _COMPARED_AFTER(text, end) or _COMPARED_BEFORE(before) or _SWITCHED(before):
            found.append(start)
        elif _is_renamed(text, before, end):
            has_success = bool(_HAS_SUCCESS(text)) if has_success is None else has_success
            found += [start] * has_success
    return found


def possible_switches(text: str, field: str) -> list[int]:
    found = []
    for start, end in mentions(text, field) if "switch" in text else ():
        before = text[max(0, start - _NEAR) : start]
        found += [start] * bool(_SWITCHED(before) or _is_renamed(text, before, end))
    return found


def _is_renamed(text: str, before: str, end: int) -> bool:
    return bool(_RENAMED(text, end) or (_ASSIGNED(before) and not _ANY_OPERATOR(text, end)))


def first_route(text: str) -> Span | None:
    """Where a file first seems to serve a route. A mock of a server serves none."""
    found = [
        one for words, pattern in _ROUTES if any(map(text.__contains__, words)) for one in re.finditer(pattern, text)
    ]
    added = list(_ADDS_ROUTE(text))
    found = [*_TAKES_REQUEST(text), *found, *(added if _IMPORTS_SERVER(text) else ())] if added else found
    for match in found:
        if not text[text.rfind("\n", 0, match.start()) + 1 : match.start()].lstrip().startswith(("//", "*", "/*")):
            return None if _MOCKS(text) else (match.start(), min(match.end(), match.start() + 20))
    return None


def is_built(text: str) -> bool:
    """Whether a file is a bundle or minified. One long line of data, such as an image, does not make it so."""
    lines = text.count("\n") + 1
    is_dense = len(text) > 200 * lines + 300 and text.count("{") + text.count(";") > 5 * lines
    return is_dense or any(word in text for word in _BUILT)


def can_matter(text: str) -> bool:
    """Whether a file may bear on a finding, in itself or as a constant that another file imports."""
    is_client = MARKER in text or "switch" in text or _HAS_SUCCESS(text) or possible_comparisons(text, "code")
    return bool(is_client or first_route(text))
