"""Rewrites the syntax of Python 3.12 to 3.15 so that 3.11 parses it.

Each replacement is as long as what it replaces. So offsets hold, and what is blanked out here (type parameters, and the
inside of f-strings) is read from the text itself. What is not valid in any version is left for the parser to report.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from memind_lint.scan.python.syntax.tokens import Token, find_outside_brackets, list_items, strings_and_comments
from memind_lint.scan.text_search import AnyOf, line_before

Replacement = tuple[int, str]  # an offset, and what to write over the text there

_GAP = r"(?:[ \t]|\\\n)"
_GENERIC = AnyOf(*(rf"{keyword}{_GAP}+\w+{_GAP}*\[" for keyword in ("def", "class"))).matches
_ALIAS = re.compile(rf"type([ \t]){_GAP}*\w+{_GAP}*").finditer
_USUAL = AnyOf(r"type (?<=\ntype )", r"class \w+\[", r"def \w+\[", r"except [\w.]+,")
_EQUALS = re.compile(rf"{_GAP}*=(?!=)").match
_TYPE_PARAMETER = re.compile(r"(?:\*\*?\s*\w+\s*(?:=.*)?|\w+\s*(?:[:=].*)?)").fullmatch
_EXCEPT = re.compile(r"except\b(?<!\wexcept)").finditer
_LAZY_IMPORT = re.compile(r"lazy[ \t]+(import|from)\b").finditer
_UNPACKING = re.compile(r"[\[({]\s*(\*\*?)").finditer


def shows_newer_syntax(text: str) -> bool:
    """A quick test for the usual kinds, to save a parse that would fail."""
    return sys.version_info < (3, 12) and _USUAL(text)


def in_older_syntax(text: str) -> str:
    tokens: list[Token] = []
    replacements: list[Replacement] = []
    with suppress(SyntaxError):
        tokens.extend(strings_and_comments(text, 0, len(text)))
    code = replaced(text, ((one.start, ("_" if one.quote else " ") * (one.end - one.start)) for one in tokens))
    for rewrite in (_generics, _aliases, _exception_lists, _lazy_imports, _unpacking_comprehensions):
        with suppress(SyntaxError):
            replacements.extend(rewrite(code))
    # Fields may hold the string's own quotes, comments and line breaks from 3.12, and t-strings came in 3.14.
    formatted = ((one.start, f'f"{"_" * (one.end - one.start - 3)}"') for one in tokens if one.parts is not None)
    return replaced(text, sorted([*replacements, *formatted]))


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    pieces, end = [], 0
    for start, new in replacements:
        if start >= end:
            pieces += [text[end:start], new]
            end = start + len(new)
    return "".join([*pieces, text[end:]])


def _opens_statement(found: re.Match[str]) -> bool:
    return line_before(found.string, found.start()).rstrip()[-1:] in ("", ";", ":")


def _generics(code: str) -> Iterator[Replacement]:
    """`class Page[T]` and `def first[T]`."""
    return (_blank_parameters(code, found.end() - 1) for found in _GENERIC(code))


def _blank_parameters(code: str, bracket: int) -> Replacement:
    items = list_items(code, bracket)
    written = [" ".join(code[start:end].split()) for start, end in items]
    for parameter in written if written[-1] else written[:-1] or [""]:
        if not _TYPE_PARAMETER(parameter) or code[items[-1][1]] != "]":
            raise SyntaxError
        ast.parse(parameter.lstrip("* "))  # `T: int = str` is a statement too
    return bracket, " " * (items[-1][1] + 1 - bracket)


def _aliases(code: str) -> Iterator[Replacement]:
    """`type Pair[T] = ...` becomes `type:Pair = ...`."""
    for found in _ALIAS(code):
        end = found.end()
        is_generic = code.startswith("[", end)
        if _opens_statement(found) and _EQUALS(code, list_items(code, end)[-1][1] + 1 if is_generic else end):
            yield from [_blank_parameters(code, end)] if is_generic else []
            yield found.start(1), ":"


def _exception_lists(code: str) -> Iterator[Replacement]:
    """`except A, B:` becomes `except A| B:`."""
    for found in _EXCEPT(code):
        commas, at = [], found.end() - 1
        while code[at := find_outside_brackets(code, at + 1, (",", ":", "as"))] == ",":
            commas.append((at, " " if code.startswith(":", at + 1) else "|"))
        yield from commas if code[at] == ":" else ()


def _lazy_imports(code: str) -> Iterator[Replacement]:
    return ((one.start(), one[1].ljust(len(one[0]))) for one in _LAZY_IMPORT(code) if _opens_statement(one))


def _unpacking_comprehensions(code: str) -> Iterator[Replacement]:
    """`[*row for row in rows]` becomes `[~row for row in rows]`."""
    for found in _UNPACKING(code):
        if code.startswith("for", find_outside_brackets(code, found.end(), (",", "for"))):
            yield found.start(1), "~" * len(found[1])
