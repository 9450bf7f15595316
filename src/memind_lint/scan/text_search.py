"""Patterns that are sought in every file of a project, to find the few files that must be parsed."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from regress import Regex

_OPENING_TEXT = re.compile(r"(?:\\b)?((?:(?:[\w @]|\\\W)(?![?*{]))*)").match
_SYNTAX = re.compile(r"[\\^$.*+?()[\]{}|]")


@lru_cache(maxsize=1024)
def holds(word: str) -> Callable[[str], object]:
    """`word in text`, as a function of the text. regress seeks a word with SIMD, eight times as fast as `in`."""
    return Regex(_SYNTAX.sub(r"\\\g<0>", word)).find


class AnyOf:
    """Alternative patterns, each of which opens with plain text, or with `\\b` and plain text.

    That text is sought, and a pattern is tried only there. That is tens of times faster than one expression with `|`,
    which is tried at every character.
    """

    def __init__(self, *patterns: str) -> None:
        self._patterns = [(holds(opening := _opening_text(one)), opening, one) for one in patterns]

    def __call__(self, text: str) -> bool:
        """Whether any of them is in a text."""
        return any(self.matches(text))

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Those of the first pattern, then those of the second, and so on."""
        for is_opened, opening, pattern in self._patterns:
            if is_opened(text):
                match, at = re.compile(pattern).match, 0  # most patterns are never needed, and so never compiled
                while (at := text.find(opening, at)) >= 0:
                    if found := match(text, at):
                        yield found
                    at = found.end() if found else at + 1


def whole_word(word: str) -> AnyOf:
    return AnyOf(rf"\b{re.escape(word)}\b")


def line_before(text: str, offset: int) -> str:
    """What precedes an offset on its line, as far back as a line of code may go."""
    return text[max(0, offset - 200) : offset].rpartition("\n")[2]


def _opening_text(pattern: str) -> str:
    opening = _OPENING_TEXT(pattern)
    assert opening and opening[1], f"{pattern} does not open with plain text"
    return re.sub(r"\\(\W)", r"\1", opening[1])
