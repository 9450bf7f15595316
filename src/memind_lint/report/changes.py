"""The list of changes as text, as Markdown release notes, and as JSON."""

import json
from collections.abc import Callable, Iterable, Iterator

from memind_lint.core.finding import Finding
from memind_lint.core.listed_change import ListedChange
from memind_lint.core.result import Result
from memind_lint.core.version import VERSION
from memind_lint.core.words import counted
from memind_lint.report import markup
from memind_lint.report.escaping import defused_json, printable
from memind_lint.report.summary import UNCHECKED_RULES

_BREAKING = "Breaking changes"
_ALLOWED = "Breaking changes that are allowed or accepted"
_SECTIONS = (_BREAKING, _ALLOWED, "Added", "Deprecated", "Changed", "Removed")
_NOT_COMPARED = "Not compared"

Operations = dict[str, list[ListedChange]]


def _section(change: ListedChange) -> str:
    if change.is_breaking:
        return _ALLOWED if change.allowance else _BREAKING
    return change.kind.capitalize()


def _sections(result: Result) -> dict[str, Operations]:
    """Breaking ones first. An operation's name has its document only where two documents have changes."""
    sections: dict[str, Operations] = {title: {} for title in _SECTIONS}
    has_files = len({change.file for change in result.changes}) > 1
    for change in sorted(result.changes, key=lambda one: (one.file, one.operation.partition(" ")[::-1])):
        name = f"{change.operation} in {change.file}" if has_files else change.operation
        sections[_section(change)].setdefault(name, []).append(change)
    return {title: operations for title, operations in sections.items() if operations}


def _gaps(result: Result) -> list[Finding]:
    """What keeps the list from being whole."""
    return [finding for finding in result.findings if finding.rule in UNCHECKED_RULES]


def _said(change: ListedChange) -> str:
    return change.message + (f" ({change.allowance})" if change.allowance else "")


def _is_told_by_title(changes: list[ListedChange]) -> bool:
    return len(changes) == 1 and changes[0].is_of_operation and not changes[0].is_breaking


def _total(result: Result) -> str:
    if not result.changes:
        return "No changes in what could be compared." if _gaps(result) else "No changes."
    operations = len({change[:2] for change in result.changes})
    breaking = sum(change.is_breaking for change in result.changes)
    allowed = sum(bool(change.allowance) for change in result.changes)
    total = f"{counted(len(result.changes), 'change')} in {counted(operations, 'operation')}, {breaking:,} breaking"
    return f"{total} ({allowed:,} allowed or accepted)." if allowed else f"{total}."


def as_text(result: Result) -> Iterator[str]:
    for title, operations in _sections(result).items():
        yield f"{title}\n"
        for name, changes in operations.items():
            yield f"  {printable(name)}\n"
            for change in () if _is_told_by_title(changes) else changes:
                yield f"    {printable(_said(change))}{f' [{change.id}]' if title == _BREAKING else ''}\n"
        yield "\n"
    if gaps := _gaps(result):
        yield f"{_NOT_COMPARED}\n"
        yield from (f"  {printable(gap.place)}: {printable(gap.message)}\n" for gap in gaps)
        yield "\n"
    yield _total(result) + "\n"


def release_notes(result: Result) -> Iterator[str]:
    yield f"## API changes\n\n{_total(result)}\n"
    for title, operations in _sections(result).items():
        yield f"\n### {title}\n\n"
        for names, changes in _with_same_changes(operations):
            yield f"- {', '.join(map(markup.code, names))}\n"
            yield from (f"  - {markup.text(_said(one))}\n" for one in changes if not _is_told_by_title(changes))


def _with_same_changes(operations: Operations) -> Iterable[tuple[list[str], list[ListedChange]]]:
    """An edit of a shared schema is told once, for all the operations in which nothing else differs."""
    groups: dict[object, tuple[list[str], list[ListedChange]]] = {}
    for name, changes in operations.items():
        key = name if any(one.is_of_operation for one in changes) else tuple(map(_said, changes))
        groups.setdefault(key, ([], changes))[0].append(name)
    return groups.values()


def as_markdown(result: Result) -> Iterator[str]:
    yield from release_notes(result)
    if gaps := _gaps(result):
        yield f"\n### {_NOT_COMPARED}\n\n"
        yield from (f"- {markup.code(gap.place)} {markup.text(gap.message)}\n" for gap in gaps)


def as_json(result: Result) -> Iterator[str]:
    changes = [
        {"file": one.file, "operation": one.operation, "kind": one.kind, "breaking": one.is_breaking}
        | {"message": one.message, "rule": one.rule, "id": one.id, "allowed": one.allowance}
        for operations in _sections(result).values()
        for listed in operations.values()
        for one in listed
    ]
    gaps = [{"file": gap.file, "line": gap.line, "message": gap.message} for gap in _gaps(result)]
    yield defused_json(json.dumps({"version": VERSION, "changes": changes, "notCompared": gaps}, indent=2)) + "\n"


CHANGE_FORMATS: dict[str, Callable[[Result], Iterator[str]]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
}
