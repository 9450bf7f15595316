"""A problem as it is reported."""

from operator import attrgetter
from typing import Literal, NamedTuple

from memind_lint.core.address import KeyPath, pointer
from memind_lint.core.reach import Reach

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")  # the gravest first
Safety = Literal["safe", "unsafe"]

_FIELDS = (
    "rule", "severity", "message", "file", "path", "line", "column", "end_column", "route", "stable_route", "parts",
    "operations", "excerpt", "excerpt_column", "fixable", "values", "is_per_operation", "related", "repeats",
)  # fmt: skip
_values = attrgetter(*_FIELDS)


class Related(NamedTuple):
    """Where in the code a finding that lies elsewhere is mended."""

    file: str
    path: str
    line: int
    column: int
    label: str  # such as `handler "notes"`
    advice: str  # for its framework; may be empty

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Finding:
    """A finding holds nothing of the document, so it can cross processes and outlive the run."""

    __slots__ = _FIELDS

    def __init__(
        self,
        rule: str,
        severity: Severity,
        message: str,
        file: str,
        path: str,
        line: int,
        column: int,
        end_column: int,
        route: KeyPath,
        stable_route: tuple[str, ...],
        parts: tuple[str, ...],
        operations: Reach,
        excerpt: str,
        excerpt_column: int,
        fixable: Safety | None = None,
        values: tuple[str, ...] | None = None,
        is_per_operation: bool = False,
        related: Related | None = None,
        repeats: "list[Finding] | None" = None,
    ) -> None:
        self.rule = rule
        self.severity = severity
        self.message = message
        self.file = file  # relative to the current folder, with forward slashes
        self.path = path  # absolute
        self.line = line  # lines and columns start at 1, and columns count code points
        self.column = column
        self.end_column = end_column  # exclusive; a finding never spans lines
        self.route = route
        self.stable_route = stable_route  # survives reformatting and reordering
        self.parts = parts
        self.operations = operations
        self.excerpt = excerpt  # the line, or the part of a very long one around the finding
        self.excerpt_column = excerpt_column  # the column at which the excerpt starts
        self.fixable = fixable
        # These two are worked out only for a baseline.
        self.values = values  # what is wrong at the place, sorted; None where the place says it all
        self.is_per_operation = is_per_operation  # each of `operations` is at fault, and not merely affected
        self.related = related
        self.repeats = repeats  # the findings in code that say the same; empty if what it repeats is suppressed

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A tuple of values pickles several times quicker than slots by name."""
        return Finding, _values(self)

    @property
    def pointer(self) -> str:
        """The JSON pointer within `file`."""
        return pointer(self.route)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def __repr__(self) -> str:
        return f"<Finding {self.place} {self.rule}: {self.message}>"


def most_severe(*severities: Severity) -> Severity:
    return min(severities, key=SEVERITIES.index)


def failing_at(fail_on: str) -> tuple[Severity, ...]:
    """The severities that fail a run under a value of `--fail-on`."""
    if fail_on not in (*SEVERITIES, "never"):
        raise ValueError(f'fail_on must be "error", "warning", "info" or "never", not {fail_on!r}')
    return SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on in SEVERITIES else ()
