"""Finds the bodies of functions whose parsing can wait. Of a module that defines types, few are ever asked for."""

import re
from collections.abc import Iterator

from memind_lint.core.address import Span

# A header on one line, or with its closing bracket below `def`; then the lines that are indented further, unless a
# comment follows, after which the body may go on.
_FUNCTION = re.compile(
    r"\n( *+)(?:async )?def \w+\((?:.*|.*\n(?>\1 .*\n)*+\1\).*):\n"
    r"\1 ++([^#\s].*+(?>\n++\1 .*+)*+)(?!\s*+#)"
).finditer
_DECLARES = ("def ", "class ", "import ", "lambda")
_ALIAS = re.compile(r"type +\w+ *[=\[]").search


def deferrable_bodies(text: str) -> Iterator[Span]:
    """Those that declare nothing, so that the outline of a module is complete without them."""
    for found in _FUNCTION(text):
        body = found[2]
        if len(body) > len("pass") and _is_whole(body) and not (any(map(body.count, _DECLARES)) or _ALIAS(body)):
            yield found.span(2)


def _is_whole(body: str) -> bool:
    """False if a string, a bracket or a line goes on at the margin, and for most mistakes in typing."""
    is_closed = all(body.count(opening) == body.count(closing) for opening, closing in ("()", "[]", "{}"))
    return is_closed and not (body.count('"') % 2 or body.count("'''") % 2 or body.endswith("\\"))
