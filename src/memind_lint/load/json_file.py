"""Parses JSON, and finds routes in its text."""

import json
import re
from collections.abc import Sequence
from typing import Any

import jiter

from memind_lint.core.address import Address, Key, Route, Span
from memind_lint.load.data_file import DataFile, TextAddress
from memind_lint.load.limits import MAX_DEPTH, too_deep

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_MEMBER = re.compile(rf"[\s,]*+({_STRING})\s*+:\s*+").match
_ITEM = re.compile(r"[\s,]*+").match
_skip_value = json.JSONDecoder().scan_once  # type: ignore[attr-defined]


class JsonFile(DataFile):
    def parse(self, utf8: bytes) -> None:
        try:
            self.value = jiter.from_json(utf8, allow_inf_nan=False, catch_duplicate_keys=True)
        except ValueError as error:
            if "recursion limit" in str(error):
                raise too_deep(self.name) from None
            self._parse_faulty()

    def _parse_faulty(self) -> None:
        """Goes on past a repeated key or half a surrogate pair, and words a real error."""
        try:
            json.loads(self.text, parse_constant=self._refuse_constant, parse_int=len)
        except json.JSONDecodeError as error:
            self.fail(f"This is not valid JSON: {_explain(error)}", error.pos)
            return
        except RecursionError:
            raise too_deep(self.name) from None
        self._note_repeats(_ITEM(self.text).end(), ())  # type: ignore[union-attr]
        escapes = r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))"
        whole = re.sub(escapes, lambda escape: r"\ufffd" if escape[1] else escape[0], self.text, flags=re.IGNORECASE)
        try:
            self.value = jiter.from_json(whole.encode())
        except ValueError as error:
            self.fail(f"This JSON cannot be read: {error}", 0)

    def _refuse_constant(self, word: str) -> None:
        outside_strings = (match for match in re.finditer(f"{_STRING}|({word})", self.text) if match[1])
        raise json.JSONDecodeError(f"{word} is not a JSON value", self.text, next(outside_strings).start())

    def _note_repeats(self, start: int, route: Route) -> int:
        text = self.text
        if text[start] not in "{[":
            return _token_end(text, start)
        if len(route) >= MAX_DEPTH:
            raise too_deep(self.name)
        position, seen = start + 1, set[Key]()
        while True:
            key: Key = len(seen)
            if text[start] == "{" and (member := _MEMBER(text, position)):
                key, position = json.loads(member[1]), member.end()
                if key in seen:
                    self.repeated_keys.append(TextAddress(self, (*route, key), member.span(1)))
            position = _ITEM(text, position).end()  # type: ignore[union-attr]
            if text[position] in "}]":
                return position + 1
            seen.add(key)
            position = self._note_repeats(position, (*route, key))

    def _spans(self, addresses: Sequence[Address]) -> list[Span]:
        if not addresses:
            return []
        root: dict[Any, Any] = {}
        leaves = []
        for address in addresses:
            branch = root
            for key in address.route:
                branch = branch.get(key) or branch.setdefault(key, {None: None, ...: branch})
            leaves.append(branch)
        start = _ITEM(self.text).end()  # type: ignore[union-attr]
        root[None] = (start, start + 1, start, start + 1)
        if self.text[start] in "{[":
            _descend(self.text, start, root)
        spans = []
        for address, leaf in zip(addresses, leaves, strict=True):
            while leaf[None] is None:
                leaf = leaf[...]
            key_start, key_end, value_start, value_end = leaf[None]
            on_value = address.on_value and self.text[value_start] not in "{["
            spans.append((value_start, value_end) if on_value else (key_start, key_end))
        return spans


def _descend(text: str, start: int, wanted: dict[Any, Any]) -> int:
    """Notes the offsets of the wanted keys in the container at `start`, and returns its end.

    `wanted` is a tree of keys. Under `None` each branch gets its offsets, and under `...` it holds its parent.
    Whatever is not wanted is skipped by the C scanner.
    """
    position = start + 1
    if text[start] == "{":
        while member := _MEMBER(text, position):
            key = member[1]
            value_start = member.end()
            branch = wanted.get(json.loads(key) if "\\" in key else key[1:-1])
            if branch is not None and len(branch) > 2 and text[value_start] in "{[":
                position = _descend(text, value_start, branch)
            else:
                position = _skip_value(text, value_start)[1]
            if branch is not None:
                branch[None] = (*member.span(1), value_start, position)
        return text.index("}", position) + 1
    index = 0
    while text[value_start := _ITEM(text, position).end()] != "]":  # type: ignore[union-attr]
        branch = wanted.get(index)
        is_container = text[value_start] in "{["
        if branch is not None and len(branch) > 2 and is_container:
            position = _descend(text, value_start, branch)
        else:
            position = _skip_value(text, value_start)[1]
        if branch is not None:
            branch[None] = (value_start, value_start + 1 if is_container else position, value_start, position)
        index += 1
    return value_start + 1


def _token_end(text: str, start: int) -> int:
    return re.compile(rf"{_STRING}|[^\s,\]}}]+").match(text, start).end()  # type: ignore[union-attr]


def _explain(error: json.JSONDecodeError) -> str:
    rest, before = error.doc[error.pos : error.pos + 7], error.doc[: error.pos].rstrip()
    if not error.doc[error.pos :].strip() or error.msg.startswith("Unterminated"):
        return "the file ends too early"
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if rest in ("<<<<<<<", "=======", ">>>>>>>"):
        return "a merge conflict is still marked here"
    if (rest[0] in "}]" and before.endswith(",")) or "trailing comma" in error.msg:
        return "remove the comma after the last member"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")
