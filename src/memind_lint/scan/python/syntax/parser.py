"""From text to a tree."""

import warnings

from memind_lint.scan.python.syntax.expressions import ExpressionReader
from memind_lint.scan.python.syntax.source import InvalidSyntaxError, parse_source
from memind_lint.scan.python.syntax.statements import StatementReader
from memind_lint.scan.python.syntax.tree import OPAQUE, Expression, Tree

_TOO_DEEP = (RecursionError, MemoryError)  # the second is how the parser says that its stack is full


def parse(text: str) -> Tree:
    """Raises `InvalidSyntaxError`."""
    reader = StatementReader(text)
    try:
        with warnings.catch_warnings(action="ignore"):  # an invalid escape is the code's own affair
            statements, reader.lines = parse_source(text, 0)
            reader.run(statements)
    except _TOO_DEEP:
        raise InvalidSyntaxError("it nests too deeply", 0) from None
    return Tree(reader.definitions, reader.imports, reader.declarations, reader.spellings)


def parse_annotation(source: str, offset: int) -> Expression:
    """An expression that stands at an offset, such as a type that is written as a string."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ExpressionReader("").read_text(source, offset)
    except (InvalidSyntaxError, *_TOO_DEEP):
        return OPAQUE
