"""From text to a tree, by way of libcst."""

import re

import libcst as cst

from memind_lint.scan.python.expressions import Expressions
from memind_lint.scan.python.statements import Statements
from memind_lint.scan.python.tree import OPAQUE, Expression, Tree


def parse(text: str) -> Tree | tuple[str, int]:
    """The tree, or else what is wrong and its offset."""
    try:
        module = cst.parse_module(text)
        reader = Statements(text)
        reader.run(module.body)
    except cst.ParserSyntaxError as error:
        lines = text.split("\n")[: error.raw_line]
        cause = re.sub(r"^\w+ error: | at byte range.*", "", " ".join(error.message.split())).rstrip(".")
        return cause[:200], sum(len(line) + 1 for line in lines[:-1]) + min(error.raw_column, len(lines[-1]))
    except cst.CSTValidationError as error:
        return str(error).rstrip("."), 0
    except RecursionError:
        return "it nests too deeply", 0
    reader.cursor.finish()
    return Tree(reader.definitions, reader.imports, reader.declarations, reader.cursor.comments, reader.spellings)


def parse_annotation(source: str, text: str, offset: int) -> Expression:
    """A type that is written as a string, at an offset in `text`."""
    try:
        return Expressions(text, offset).read(cst.parse_expression(f"({source.strip()})"))
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
        return OPAQUE
