"""What `ast` does not tell: where comments are, and the parts of f-strings and of type parameter lists."""

import re
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from memind_lint.core.address import Span

_COMMENT_OR_QUOTE = "#.*|\"\"\"|\"|'''|'"
_OPENING = re.compile(_COMMENT_OR_QUOTE).search
_TOKEN = re.compile(rf"{_COMMENT_OR_QUOTE}|[=!<>]=|[][(){{}},:!=]|\b(?:for|as)\b").search
_PREFIX = re.compile(r"\b(?i:[bft]r?|r[bft]?|u)\Z").search
_CONVERSION = re.compile(r"![rsa](?>\s|#.*)*[:}]").match
_BRACE = re.compile("[{}]").search


class Token(NamedTuple):
    """A comment, or a string with its prefix."""

    start: int
    end: int
    prefix: str = ""  # in lower case
    quote: str = ""
    parts: list[tuple[bool, Span]] | None = None  # of an f-string or a t-string: text, or if True, an expression


def strings_and_comments(text: str, start: int, end: int) -> Iterator[Token]:
    """Raises `SyntaxError` at a string that does not end."""
    while opening := _OPENING(text, start, end):
        token = Token(*opening.span()) if opening[0][0] == "#" else _string(text, opening)
        start = token.end
        yield token


def comments(text: str) -> list[Span]:
    return [(one.start, one.end) for one in strings_and_comments(text, 0, len(text)) if not one.quote]


def find_outside_brackets(text: str, at: int, wanted: Container[str]) -> int:
    """The offset of the next wanted token, or else of the bracket that closes around `at`."""
    depth = 0
    while token := _TOKEN(text, at):
        word, at = token[0], token.end()
        if not depth and (word in wanted or word in ")]}"):
            return token.start()
        if word[0] in "\"'":
            at = _string(text, token).end
        depth += (word in "([{") - (word in ")]}")
    raise SyntaxError


def list_items(text: str, bracket: int) -> list[Span]:
    """The items of the list that opens at an offset. The last is blank if a comma ends the list."""
    items = [(bracket + 1, find_outside_brackets(text, bracket + 1, [","]))]
    while text[comma := items[-1][1]] == ",":
        items.append((comma + 1, find_outside_brackets(text, comma + 1, [","])))
    return items


def _string(text: str, opening: re.Match[str]) -> Token:
    quote, (start, at) = opening[0], opening.span()
    prefix = found[0].lower() if (found := _PREFIX(text, max(0, start - 2), start)) else ""
    is_formatted = "f" in prefix or "t" in prefix
    plain_text, parts = _plain_text(quote, is_formatted, "r" in prefix), []
    while plain := plain_text.match(text, at):
        parts += [(False, plain.span())] if plain[0] else []
        if text.startswith(quote, at := plain.end()):
            return Token(start - len(prefix), at + len(quote), prefix, quote, parts if is_formatted else None)
        if not text.startswith("{", at):
            break
        expression, at = _field(text, at + 1)
        parts.append((True, expression))
    raise SyntaxError


@cache
def _plain_text(quote: str, is_formatted: bool, is_raw: bool) -> re.Pattern[str]:
    stops = quote[0] + "\n" * (len(quote) == 1) + "{}" * is_formatted
    named_character = "" if is_raw else r"\\N\{[^}]*\}|"
    escape = named_character + r"\\[^{}]?|\{\{|\}\}" if is_formatted else r"\\."
    return re.compile(rf"(?s)(?>[^\\{stops}]+|{escape}|(?!{quote}){quote[0]})*+")


def _field(text: str, start: int) -> tuple[Span, int]:
    """The expression of a replacement field, and the offset past the field."""
    at = end = find_outside_brackets(text, start, ("=", "!", ":"))
    if text[end] == "=":
        at = find_outside_brackets(text, end, ("!", ":"))
    if text[at] == "!" and not _CONVERSION(text, at):
        raise SyntaxError
    while (brace := _BRACE(text, at)) and brace[0] == "{":
        _, at = _field(text, brace.end())
    if not brace:
        raise SyntaxError
    return (start, end), brace.end()
