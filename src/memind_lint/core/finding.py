"""A problem as it is reported."""

from typing import Literal

from memind_lint.core.address import Route, pointer
from memind_lint.core.reach import Reach

Severity = Literal["error", "warning"]
Safety = Literal["safe", "unsafe"]


class Finding:
    """Plain data: it holds nothing of the document, so it can cross processes and outlive the run."""

    __slots__ = (
        "column", "end_column", "excerpt", "excerpt_column", "file", "fixable", "line", "message",
        "operations", "parts", "path", "route", "rule", "severity", "stable_route",
    )  # fmt: skip

    rule: str
    severity: Severity
    message: str
    file: str  # relative to the current folder, with forward slashes
    path: str  # absolute
    line: int  # lines and columns start at 1, and columns count code points
    column: int
    end_column: int  # exclusive; a finding never spans lines
    route: Route
    stable_route: Route  # survives reformatting and reordering
    parts: tuple[str, ...]
    operations: Reach
    excerpt: str  # the line, or the part of a very long one around the finding
    excerpt_column: int  # the column at which the excerpt starts
    fixable: Safety | None

    @property
    def pointer(self) -> str:
        """The JSON pointer within `file`."""
        return pointer(self.route)

    def __repr__(self) -> str:
        return f"<Finding {self.file}:{self.line}:{self.column} {self.rule}: {self.message}>"
