"""Keeps text from users' files as text in Markdown, as GitHub and GitLab read it."""

import re

from memind_lint.report.escaping import printable

_SYNTAX = re.compile(r"[\\`*_\[\]<>&|~$]")
# Addresses, mentions, issue numbers and emoji come alive after escapes are undone, but never inside a code span.
_LIVE_WORD = r'(?<![^\s"])[^\s"]*(?:@|://|www\.|[#!%][0-9]|:[\w+-]+:)[^\s"]*'
_VERBATIM = re.compile(f'((?:"[^"]*"|{_LIVE_WORD})+)', re.IGNORECASE)
_BACKTICKS = re.compile("`+")
_AUTHORS_CODE = re.compile(r"(?<![^\s(])`([^`]+)`(?![^\s).,;:]|[).,;:]+\S)")


def text(words: str) -> str:
    """A message. What it quotes becomes code, and the rest is escaped."""
    parts = _VERBATIM.split(printable(words))
    return "".join(code(part) if index % 2 else _SYNTAX.sub(r"\\\g<0>", part) for index, part in enumerate(parts))


def prose(words: str) -> str:
    """A rule's help, in which the author's backticks mark code and nothing else is markup."""
    return "".join(code(part) if index % 2 else text(part) for index, part in enumerate(_AUTHORS_CODE.split(words)))


def code(words: str) -> str:
    words = printable(words)
    fence = "`" * (max(map(len, _BACKTICKS.findall(words)), default=0) + 1)
    padding = " " if words.startswith(("`", " ")) or words.endswith(("`", " ")) else ""
    return f"{fence}{padding}{words}{padding}{fence}"


def row(*cells: str) -> str:
    """A table's row. There a bar ends the cell even inside a code span."""
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |\n"
