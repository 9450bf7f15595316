"""The baseline's format. Every later release must open what this one writes."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from memind_lint.core.errors import LintError
from memind_lint.core.words import quote
from memind_lint.load.data_file import DataFile
from memind_lint.load.read import decoded

VERSION = 2
DEFAULT_NAME = ".memind-lint-baseline.json"

_MARK = "memind-lint-baseline"
_MARKED = re.compile(rf'"format"\s*:\s*"{_MARK}"').search
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Entry(NamedTuple):
    """One finding, or its share for one operation. Two of a kind at one place are two entries."""

    file: str  # from the baseline's folder, with forward slashes
    rule: str
    place: str  # a JSON pointer, with list positions replaced by what they hold
    parts: tuple[str, ...]  # sorted
    operation: str = ""  # empty for any
    values: tuple[str, ...] | None = None  # sorted; None for any


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(
        entries, key=lambda entry: (*entry[:3], entry.operation, entry.parts, entry.values is None, entry.values)
    )


class Baseline(NamedTuple):
    """`documents` and `sources` are what its findings were gathered from, and show whether a run covers it all."""

    entries: list[Entry]
    documents: list[str]
    sources: list[str]
    version: int = VERSION


def read_baseline(file: DataFile) -> Baseline:
    if not file.text.strip():
        return Baseline([], [], [])
    if file.syntax_error:
        cause, address = file.syntax_error
        raise _damaged(file, f"at line {address.line()}, {cause[0].lower()}{cause[1:]}")
    written = file.value
    if not isinstance(written, dict) or written.get("format") != _MARK:
        raise LintError(f"{file.name} is not a baseline, so it is left as it is; name another file")
    version = written.get("version")
    if type(version) is not int or version < 1:
        raise _damaged(file, 'its "version" is not a whole number')
    if version > VERSION:
        raise LintError(
            f"the baseline {file.name} has format version {version}, and this release reads up to {VERSION}; "
            "upgrade memind-lint"
        )
    if file.repeated_keys:
        raise _damaged(file, f"{quote(file.repeated_keys[0].route[-1])} is written twice")
    inputs = [written.get(key, []) for key in ("documents", "sources")]
    if not all(map(_is_texts, inputs)):
        raise _damaged(file, '"documents" and "sources" must be lists of paths')
    return Baseline(in_order(_entries(file)), inputs[0], inputs[1], version)


def _entries(file: DataFile) -> Iterator[Entry]:
    files = file.value.get("findings")
    if not isinstance(files, dict) or not all(isinstance(rules, dict) for rules in files.values()):
        raise _damaged(file, '"findings" must map each file to its rules')
    for name, rules in files.items():
        for rule, listed in rules.items():
            for one in listed if isinstance(listed, list) else [{}]:
                if not _is_entry(one):
                    raise _damaged(file, f'{quote(rule)} of {quote(name)} must list entries such as {{"at": "/paths"}}')
                values = tuple(sorted(one["values"])) if "values" in one else None
                yield Entry(
                    name, rule, one["at"], tuple(sorted(one.get("parts", ()))), one.get("operation", ""), values
                )


def _is_entry(one: Any) -> bool:
    return (
        isinstance(one, dict)
        and _is_texts([one.get("at"), one.get("operation", "")])
        and all(_is_texts(one.get(key, [])) for key in ("parts", "values"))
    )


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) for one in value)


def is_baseline(content: bytes) -> bool:
    """Whether a file is meant to be one, also if it is damaged or of a later format."""
    text = decoded(content)
    return text.lstrip().startswith(("{", "<<<<<<<")) and bool(_MARKED(text))


def _damaged(file: DataFile, cause: str) -> LintError:
    return LintError(
        f"the baseline {file.name} cannot be read: {cause}; mend it, or delete it and run with --update-baseline"
    )


def baseline_text(baseline: Baseline) -> str:
    """Sorted, with a line for each entry, so that a review shows just what was added and what was fixed."""
    files: dict[str, dict[str, list[str]]] = {}
    for entry in in_order(baseline.entries):
        files.setdefault(entry.file, {}).setdefault(entry.rule, []).append(_line(entry))
    blocks = [
        _block(file, "{}", [_block(rule, "[]", lines, 3) for rule, lines in rules.items()], 2)
        for file, rules in files.items()
    ]
    members = [
        f'"format": "{_MARK}"',
        f'"version": {baseline.version}',
        _block("documents", "[]", [_encode(path) for path in sorted(baseline.documents)], 1),
        _block("sources", "[]", [_encode(path) for path in sorted(baseline.sources)], 1),
        _block("findings", "{}", blocks, 1),
    ]
    return "{\n  " + ",\n  ".join(members) + "\n}\n"


def _line(entry: Entry) -> str:
    line = f'{{"at": {_encode(entry.place)}'
    if entry.operation:
        line += f', "operation": {_encode(entry.operation)}'
    if entry.parts:
        line += f', "parts": {_encode(entry.parts)}'
    return line + ("}" if entry.values is None else f', "values": {_encode(entry.values)}}}')


def _block(key: str, brackets: str, members: list[str], depth: int) -> str:
    indent = "\n" + "  " * depth
    inside = ",".join(f"{indent}  {member}" for member in members) + indent if members else ""
    return f"{_encode(key)}: {brackets[0]}{inside}{brackets[1]}"
