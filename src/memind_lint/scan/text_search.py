"""Patterns that are sought in every file of a project, to find the few files that must be parsed."""

import re
from collections.abc import Iterator

_OPENING_TEXT = re.compile(r"(?:\\b)?((?:(?:[\w @]|\\\W)(?![?*{]))*)").match


class AnyOf:
    """Alternative patterns, each of which opens with plain text, or with `\\b` and plain text.

    `str.find` seeks that text, and a pattern is tried only there. That is tens of times faster than one expression with
    `|`, which is tried at every character.
    """

    def __init__(self, *patterns: str) -> None:
        self._patterns = [(_opening_text(one), one) for one in patterns]

    def __call__(self, text: str) -> bool:
        """Whether any of them is in a text."""
        return any(self.matches(text))

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Those of the first pattern, then those of the second, and so on."""
        return (found for opening, one in self._patterns if opening in text for found in _matches(opening, one, text))


def line_before(text: str, offset: int) -> str:
    """What precedes an offset on its line, as far back as a line of code may go."""
    return text[max(0, offset - 200) : offset].rpartition("\n")[2]


def _matches(opening: str, pattern: str, text: str) -> Iterator[re.Match[str]]:
    match, at = re.compile(pattern).match, 0  # most patterns are never needed, and so never compiled
    while (at := text.find(opening, at)) >= 0:
        if found := match(text, at):
            yield found
        at = found.end() if found else at + 1


def _opening_text(pattern: str) -> str:
    opening = _OPENING_TEXT(pattern)
    assert opening and opening[1], f"{pattern} does not open with plain text"
    return re.sub(r"\\(\W)", r"\1", opening[1])
