"""A HAR file, in which an address may lead on into the JSON that a response's `text` holds."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from memind_lint.core.address import Address, File, KeyPath, Span
from memind_lint.core.errors import LintError
from memind_lint.har.message import Message, mapping
from memind_lint.load.data_file import DataFile
from memind_lint.load.json_file import JsonFile
from memind_lint.load.limits import MAX_BYTES, too_large

BODY: KeyPath = ("response", "content", "text")
ENTRY_DEPTH = 3  # log, entries, and the entry's number
BODY_DEPTH = ENTRY_DEPTH + len(BODY)
_ESCAPE = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.")


class HarFile(File):
    def __init__(self, source: DataFile) -> None:
        super().__init__(source.path, source.name, source.text)
        self._source = source
        self.entries: list[Any] = _entries(source)
        self._inflated = 0

    def count_inflated(self, size: int) -> None:
        """Bodies are held in memory, and a small file could otherwise fill it."""
        self._inflated += size
        if self._inflated > MAX_BYTES:
            raise too_large(self.name, "has compressed bodies that together pass")

    def spans(self, addresses: Sequence[Address]) -> list[Span]:
        spans = self._source.spans([one._replace(route=one.route[:BODY_DEPTH]) for one in addresses])
        inner: dict[Any, list[int]] = {}
        for position, address in enumerate(addresses):
            if len(address.route) > BODY_DEPTH:
                inner.setdefault(address.route[ENTRY_DEPTH - 1], []).append(position)
        holders = self._source.entries_at([("log", "entries", number, *BODY) for number in inner]) if inner else []
        for (number, positions), (_, _, start, end) in zip(inner.items(), holders, strict=True):
            response = Message(self.entries[number]["response"], "content")
            if response.is_encoded:  # the value has no place of its own
                continue
            body = JsonFile(self.path, self.name, (response.text or "").replace("\ufeff", " ", 1))
            wanted = [Address(body, addresses[one].route[BODY_DEPTH:], addresses[one].on_value) for one in positions]
            escapes = _Escapes(self.text[start + 1 : end - 1])
            for position, (first, last) in zip(positions, body.spans(wanted), strict=True):
                spans[position] = (start + 1 + escapes.written(first), start + 1 + escapes.written(last))
        return spans


class _Escapes:
    """Turns an offset in a string's value into the offset in the JSON that spells it."""

    def __init__(self, written: str) -> None:
        self._offsets: list[int] = []
        self._extra = [0]
        for escape in _ESCAPE.finditer(written):
            self._offsets.append(escape.start() - self._extra[-1])
            self._extra.append(self._extra[-1] + len(escape[0]) - 1)

    def written(self, offset: int) -> int:
        return offset + self._extra[bisect_left(self._offsets, offset)]


def _entries(source: DataFile) -> list[Any]:
    if not isinstance(source, JsonFile):  # the YAML parser's messages quote the text
        cause = "it is not JSON" if source.text.strip() else "it is empty"
    elif source.syntax_error:
        message, address = source.syntax_error
        cause = f"on line {address.line()}, {message[0].lower()}{message[1:]}"
    elif type(entries := mapping(mapping(source.value).get("log")).get("entries")) is list:
        return entries
    else:
        cause = 'it has no list "log.entries"'
    raise LintError(f"{source.name} is no HAR recording: {cause}")
