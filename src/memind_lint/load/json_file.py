"""Parses JSON, and finds routes in its text."""

import json
import re
from collections.abc import Sequence
from typing import Any

import jiter

from memind_lint.core.address import Key, Route
from memind_lint.load.data_file import DataFile, Entry, TextAddress
from memind_lint.load.limits import MAX_DEPTH, too_deep

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_MEMBER = re.compile(rf'[^"}}]*+"({_STRING[1:-1]})"[^:]*+:[ \t\r\n]*+').match  # in text that is known to be JSON
_ITEM = re.compile(r"[, \t\r\n]*+").match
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
                key, position = json.loads(f'"{member[1]}"'), member.end()
                if key in seen:
                    self.repeated_keys.append(
                        TextAddress(self, (*route, key), (member.start(1) - 1, member.end(1) + 1))
                    )
            position = _ITEM(text, position).end()  # type: ignore[union-attr]
            if text[position] in "}]":
                return position + 1
            seen.add(key)
            position = self._note_repeats(position, (*route, key))

    def entries_at(self, routes: Sequence[Route]) -> list[Entry]:
        start = _ITEM(self.text).end()  # type: ignore[union-attr]
        root = _Wanted(None)
        root.entry = (start, start + 1, start, len(self.text))
        holders = {(): root}
        leaves = [_want(route, holders) if route else root for route in routes]
        if root.below and self.text[start] in "{[":
            _descend(self.text, start, root.below)
        return [leaf.entry or leaf.nearest_entry() for leaf in leaves]


class _Wanted:
    """A branch in the tree of the routes that are looked for."""

    __slots__ = ("above", "below", "entry")

    def __init__(self, above: "_Wanted | None") -> None:
        self.above = above
        self.below: dict[Key, _Wanted] | None = None
        self.entry: Entry | None = None

    def nearest_entry(self) -> Entry:
        return self.entry or self.above.nearest_entry()  # type: ignore[union-attr]


def _want(route: Route, holders: dict[Any, _Wanted]) -> _Wanted:
    above = route[:-1]
    if (holder := holders.get(above)) is None:
        holder = holders[above] = _want(above, holders)
    if holder.below is None:
        holder.below = {}
    if (branch := holder.below.get(route[-1])) is None:
        branch = holder.below[route[-1]] = _Wanted(holder)
    return branch


def _descend(text: str, start: int, wanted: dict[Key, _Wanted]) -> int:
    """Note the entries of the wanted keys in the container at `start`, and return its end.

    Whatever is not wanted is skipped by the C scanner.
    """
    position = start + 1
    if text[start] == "{":
        while member := _MEMBER(text, position):
            key, value_start = member[1], member.end()
            if "\\" in key:
                key = json.loads(f'"{key}"')
            if key not in wanted:
                position = _skip_value(text, value_start)[1]
                continue
            branch = wanted[key]
            if branch.below and text[value_start] in "{[":
                position = _descend(text, value_start, branch.below)
            else:
                position = _skip_value(text, value_start)[1]
            key_start, key_end = member.span(1)
            branch.entry = (key_start - 1, key_end + 1, value_start, position)
        return text.index("}", position) + 1
    index = 0
    while (opening := text[value_start := _ITEM(text, position).end()]) != "]":  # type: ignore[union-attr]
        item = wanted.get(index)
        if item and item.below and opening in "{[":
            position = _descend(text, value_start, item.below)
        else:
            position = _skip_value(text, value_start)[1]
        if item:
            item.entry = (value_start, value_start + 1 if opening in "{[" else position, value_start, position)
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
    if rest.startswith("```"):
        return "remove the Markdown fence around it"
    if rest[0] == "\xa0":
        return "replace this no-break space with an ordinary one"
    if rest in ("<<<<<<<", "=======", ">>>>>>>"):
        return "a merge conflict is still marked here"
    if (rest[0] in "}]" and before.endswith(",")) or "trailing comma" in error.msg:
        return "remove the comma after the last member"
    return error.msg.removesuffix(" at").replace("Expecting", "expected").replace("Invalid", "invalid")
