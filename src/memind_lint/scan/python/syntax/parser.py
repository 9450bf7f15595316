"""From text to a tree."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from memind_lint.scan.python.syntax.bodies import deferrable_bodies
from memind_lint.scan.python.syntax.expressions import ExpressionReader
from memind_lint.scan.python.syntax.newer_syntax import replaced
from memind_lint.scan.python.syntax.source import InvalidSyntaxError, parse_source
from memind_lint.scan.python.syntax.statements import StatementReader
from memind_lint.scan.python.syntax.tree import OPAQUE, DeferredFunction, Expression, Tree


def parse(text: str) -> Tree:
    """Raises `InvalidSyntaxError`."""
    return _parse(text, StatementReader(text))


def parse_lazily(text: str) -> Tree:
    """As `parse`, but a function's body may be parsed only when it is asked for. Then `on_fault` gets its fault."""
    reader, spans = StatementReader(text), list(deferrable_bodies(text))
    reader.deferred = dict.fromkeys((start for start, _ in spans), partial(_read_body, reader))
    with suppress(InvalidSyntaxError):
        parsed = _parse(replaced(text, ((start, f"({' ' * (end - start - 2)})") for start, end in spans)), reader)
        if not reader.deferred:  # or else a part of a string was taken for a body
            return parsed
    return parse(text)


def _read_body(reader: StatementReader, function: DeferredFunction) -> None:
    try:
        with _parsing():
            line = reader.text.rfind("\n", 0, function.body_at)
            block: Any
            source = f"if 1:{reader.text[line : function.body_at]}{function.body}"
            (block, *_), reader.lines = parse_source(source, line - len("if 1:"))
            reader.run_body(function, block.body)
    except InvalidSyntaxError as error:
        for listener in reader.on_fault:
            listener(error.cause, error.offset)


def _parse(text: str, reader: StatementReader) -> Tree:
    with _parsing():
        statements, reader.lines = parse_source(text, 0)
        reader.run(statements)
    reader.lines = []  # the reader is kept for the deferred bodies, which have their own
    return Tree(reader.definitions, reader.imports, reader.declarations, reader.spellings, reader.on_fault)


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # an invalid escape is the code's own affair
            yield
    except (RecursionError, MemoryError):  # the second is how the parser says that its stack is full
        raise InvalidSyntaxError("it nests too deeply", 0) from None


def parse_annotation(source: str, offset: int) -> Expression:
    """An expression that stands at an offset, such as a type that is written as a string."""
    try:
        with _parsing():
            return ExpressionReader("").read_text(source, offset)
    except InvalidSyntaxError:
        return OPAQUE
