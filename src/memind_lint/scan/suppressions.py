"""Comments in code that suppress findings: `memind-lint: ignore[RULE] reason`."""

import re
from collections.abc import Iterator

from memind_lint.core.address import Address
from memind_lint.engine.suppress import Suppression
from memind_lint.scan.source_file import SourceFile

MARKER = "memind-lint:"
_SUPPRESSION = re.compile(rf"{MARKER}\s*ignore\b(?:\s*\[([^\]\n]*)\])?((?:(?!{MARKER}|\*/).)*)")


def suppressions_in(file: SourceFile) -> Iterator[Suppression]:
    for index, (start, end) in enumerate(file.comments if MARKER in file.text else ()):
        for match in _SUPPRESSION.finditer(file.text, start, end):
            scope = Address(file, file.route_on_line(_commented_offset(file, index)))
            reason = match[2].strip(" \t\r#:-–—")  # noqa: RUF001
            for rule in (name.strip() for name in (match[1] or "").split(",")):
                written = file.address((match.start(), match.start(2)), f"<ignore {rule}>")
                yield Suppression(rule, reason, scope, written)


def _commented_offset(file: SourceFile, index: int) -> int:
    """An offset in the line that a comment is about: its own, or the next line of code if it stands alone."""
    text, comments = file.text, file.comments
    start, offset = comments[index]
    if text[text.rfind("\n", 0, start) + 1 : start].strip():
        return start
    while index + 1 < len(comments) and not text[offset : comments[index + 1][0]].strip():
        index += 1
        offset = comments[index][1]
    code = re.compile(r"\S").search(text, offset)
    return code.start() if code else start
