"""Runs the interpreter's own parser, and turns its lines and columns into offsets."""

import ast
from contextlib import suppress
from itertools import accumulate
from typing import Any

from memind_lint.scan.python.syntax.newer_syntax import in_older_syntax, shows_newer_syntax


class InvalidSyntaxError(Exception):
    def __init__(self, cause: str, offset: int) -> None:
        self.cause, self.offset = cause, offset


class _WideLine:
    """Stands for the offset of a line with characters of several bytes, since `ast` counts columns in bytes."""

    def __init__(self, start: int, line: str) -> None:
        self._offsets = [start + index for index, character in enumerate(f"{line}\n") for _ in character.encode()]

    def __add__(self, column: int) -> int:
        return self._offsets[min(column, len(self._offsets) - 1)]


def parse_source(text: str, offset: int) -> tuple[list[ast.stmt], list[Any]]:
    """The statements of a text that stands at an offset in its file, and its lines' offsets, to add columns to."""
    if "\0" in text:
        raise InvalidSyntaxError("it holds a null character", offset + text.index("\0"))
    module = None
    if not shows_newer_syntax(text):
        with suppress(SyntaxError, ValueError):  # 3.12.1 raises the second for some valid f-strings
            module = ast.parse(text)
    try:
        module = module or ast.parse(text := in_older_syntax(text))
    except SyntaxError as error:
        *above, line = text.split("\n")[: error.lineno or 1]
        column = min(max(0, (error.offset or 0) - 1), len(line))
        raise InvalidSyntaxError(error.msg, offset + sum(map(len, above)) + len(above) + column) from None
    except ValueError:  # and for some that are not, without saying where
        raise InvalidSyntaxError("an f-string in it does not parse", offset) from None
    lines = text.split("\n")
    starts: list[Any] = [0, *accumulate([len(line) + 1 for line in lines], initial=offset)]
    for number, line in () if text.isascii() else enumerate(lines, 1):
        if not line.isascii():
            starts[number] = _WideLine(starts[number], line)
    return module.body, starts
