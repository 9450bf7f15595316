"""Turns hits into findings. Lines are worked out here, last, and only for what is reported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from memind_lint.core.address import File, line_break
from memind_lint.core.finding import Finding, Severity
from memind_lint.core.reach import Reach
from memind_lint.engine.run import Hit

# A minified document is one line, so an excerpt is a window on it.
_EXCERPT_BEFORE = 100
_EXCERPT_AFTER = 120


def locate(hits: Iterable[Hit], severities: Mapping[str, Severity], labels: Sequence[str]) -> list[tuple[Hit, Finding]]:
    """Each hit with its finding, in line order within each file."""
    by_file: dict[File, list[Hit]] = defaultdict(list)
    for hit in hits:
        by_file[hit.problem.address.file].append(hit)
    return [pair for file, found in by_file.items() for pair in _locate_in(file, found, severities, labels)]


def _locate_in(
    file: File, hits: list[Hit], severities: Mapping[str, Severity], labels: Sequence[str]
) -> Iterator[tuple[Hit, Finding]]:
    text, name, path = file.text, file.name, file.path
    newline = line_break(text)
    spans = file.spans([hit.problem.address for hit in hits])
    line, line_start, passed = 1, 0, 0
    reach = Reach(labels, 0)
    starts = [start for start, _ in spans]
    for index in sorted(range(len(hits)), key=starts.__getitem__):
        (start, end), hit = spans[index], hits[index]
        if breaks := text.count(newline, passed, start):
            line += breaks
            line_start = text.rfind(newline, passed, start) + 1
        passed = start
        window_start = line_start if start - line_start < _EXCERPT_BEFORE else start - _EXCERPT_BEFORE
        window_end = text.find(newline, start, start + _EXCERPT_AFTER)
        excerpt = text[window_start : window_end if window_end >= 0 else start + _EXCERPT_AFTER].rstrip("\r")
        shown_end = window_start + len(excerpt)
        if end > shown_end:
            end = shown_end
        if hit.reach != reach.bits:  # neighbours mostly affect the same operations
            reach = Reach(labels, hit.reach)

        problem, rule = hit.problem, hit.rule.id
        route = problem.address.route
        yield (
            hit,
            Finding(  # by position, since keywords take twice as long on this hot path
                rule,
                hit.severity or severities[rule],
                problem.message,
                name,
                path,
                line,
                start - line_start + 1,
                (end if end > start else start + 1) - line_start + 1,
                route,
                file.stable_route(problem.known_as or route),
                problem.parts,
                reach,
                excerpt,
                window_start - line_start + 1,
            ),
        )
