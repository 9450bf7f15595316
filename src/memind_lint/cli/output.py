"""Sends reports to standard output and to files."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from memind_lint.app.plan import Plan
from memind_lint.core.errors import LintError
from memind_lint.core.result import Result
from memind_lint.load.limits import MAX_BYTES
from memind_lint.load.workspace.documents import is_root_document
from memind_lint.load.write import write_atomically
from memind_lint.report import Format
from memind_lint.report.summary import in_one_line


def deliver(result: Result, destinations: Sequence[tuple[Format, str | None]], plans: list[Plan]) -> None:
    """Each destination is a format, and a path or None for standard output."""
    files = [(format, path) for format, path in destinations if path]
    _refuse_clashes([path for _, path in files], result, plans)
    for format, file in files:
        write_atomically(file, _encoded(format.render(result)))
    formats = dict.fromkeys(format for format, _ in destinations)
    for format in formats:
        if format.has_job_summary and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
            with open(summary, "ab") as stream:
                stream.write(format.module.job_summary(result, used=stream.tell()))
    if all(path or not format.has_summary for format, path in destinations):
        wrote = [f"Wrote {', '.join(path for _, path in files)}."] if files else []
        print(in_one_line(result, *wrote), file=sys.stderr)
    for format in formats:
        if format.may_overflow and (warning := format.module.overflow_warning(result)):
            print(warning, file=sys.stderr)
    for format, path in destinations:
        if path is None and format.has_colour:
            show(format.module.styled(result))
        elif path is None and format.is_for_terminal:
            _print_plain(format.render(result))
        elif path is None:
            sys.stdout.buffer.writelines(_encoded(format.render(result)))


def show(pieces: Iterable[tuple[str, str]]) -> None:
    """Print styled text: in colour on a terminal, and plain anywhere else."""
    wants_colour = (sys.stdout.isatty() or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")
    if not wants_colour:
        _print_plain(text for text, _ in pieces)
        return
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    class Terminal(Console):
        def on_broken_pipe(self) -> None:  # rich would exit with 1, which means findings
            raise BrokenPipeError

    segments = [Segment(text, Style.parse(style) if style else None) for text, style in pieces]
    Terminal(soft_wrap=True).print(Segments(segments), end="")


def _print_plain(pieces: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(_encoded(pieces, sys.stdout.encoding))


def _encoded(pieces: Iterable[str], encoding: str = "utf-8") -> Iterator[bytes]:
    remaining = iter(pieces)
    while batch := list(islice(remaining, 512)):
        yield "".join(batch).encode(encoding, errors="backslashreplace")


def _refuse_clashes(paths: list[str], result: Result, plans: list[Plan]) -> None:
    inputs = set(result.files)
    for plan in plans:
        inputs |= {*plan.reader.opened, *plan.documents, *filter(None, [plan.baseline])}
    taken = set()
    for path in paths:
        target = os.path.realpath(path)
        if os.path.isfile(target) and (
            any(os.path.isfile(one) and os.path.samefile(one, target) for one in inputs)
            or is_root_document(target, plans[0].reader)
        ):
            raise LintError(f"{path} is an input, and a report is never written over one")
        if os.path.isfile(target) and _is_baseline(target):
            raise LintError(f"{path} is a baseline, and a report is never written over one")
        if target in taken:
            raise LintError(f"two reports would both be written to {path}")
        taken.add(target)


def _is_baseline(path: str) -> bool:
    """Whether a file is a baseline, of this run or not. One that cannot be read is taken for none."""
    from memind_lint.baseline.file import DEFAULT_NAME, is_baseline

    with suppress(OSError), open(path, "rb") as stream:
        return os.path.basename(path) == DEFAULT_NAME or is_baseline(stream.read(MAX_BYTES))
    return False
