"""Turns offsets in a text into the protocol's positions, and back."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from lsprotocol import types

from memind_lint.core.address import line_break
from memind_lint.core.cached import cached_property
from memind_lint.core.finding import Finding

_WIDE = {"utf-8": "[^\x00-\x7f]", "utf-16": "[\U00010000-\U0010ffff]"}  # what takes more than one unit

LineAndCharacter = tuple[int, int]  # the protocol's own classes are slow to make by the thousand


class Positions:
    """A minified document is one line, so no position may cost the length of its line.

    `has_mark` says that the editor's copy opens with a byte order mark, which `text` lacks.
    """

    def __init__(self, text: str, encoding: str, has_mark: bool = False) -> None:
        self.text = text
        self._has_stray_returns = "\r" in text and "\n" in text and text.count("\r") != text.count("\r\n")
        wide = list(re.finditer(_WIDE[encoding], text)) if _has_wide(text, encoding) else []
        extra = (len(match[0].encode(errors="replace")) - 1 if encoding == "utf-8" else 1 for match in wide)
        self._wide, self._extra = [match.start() for match in wide], [0, *accumulate(extra)]
        self._mark = has_mark * (3 if encoding == "utf-8" else 1)

    @cached_property
    def _finding_lines(self) -> list[int]:
        """Where each line starts, as findings count them."""
        return [0, *accumulate(len(line) + 1 for line in self.text.split(line_break(self.text)))]

    @cached_property
    def _lines(self) -> list[int]:
        if not self._has_stray_returns:
            return self._finding_lines
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text)), len(self.text) + 1]

    def ends_of(self, finding: Finding) -> tuple[LineAndCharacter, LineAndCharacter]:
        if self._wide or self._mark or self._has_stray_returns:
            start, end = self.span_of(finding)
            return self.at(start), self.at(end)
        return (finding.line - 1, finding.column - 1), (finding.line - 1, finding.end_column - 1)

    def at(self, offset: int) -> LineAndCharacter:
        offset = min(offset, len(self.text))
        line = bisect_right(self._lines, offset) - 1
        start = self._lines[line]
        extra = self._extra[bisect_left(self._wide, offset)] - self._extra[bisect_left(self._wide, start)]
        return line, offset - start + extra + (0 if line else self._mark)

    def between(self, start: int, end: int) -> types.Range:
        return types.Range(types.Position(*self.at(start)), types.Position(*self.at(end)))

    def offset_at(self, position: types.Position) -> int:
        """A character past the end of its line means that end."""
        if position.line >= len(self._lines) - 1:
            return len(self.text)
        start, end = self._lines[position.line : position.line + 2]
        length = len(self.text[start:end].rstrip("\r\n"))
        return start + bisect_left(range(start, start + length), (position.line, position.character), key=self.at)

    def offset_of(self, finding: Finding) -> int:
        return self._finding_lines[finding.line - 1] + finding.column - 1

    def span_of(self, finding: Finding) -> tuple[int, int]:
        start = self.offset_of(finding)
        return start, start + finding.end_column - finding.column


def _has_wide(text: str, encoding: str) -> bool:
    """Encoding a text takes a tenth of the time of searching it."""
    if encoding == "utf-16":
        return len(text.encode("utf-16-le", "surrogatepass")) > 2 * len(text)
    return encoding == "utf-8" and not text.isascii()
