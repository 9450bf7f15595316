"""Finds routes in text that is known to be JSON, in one descent that enters only what leads to them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from memind_lint.core.address import KeyPath
from memind_lint.load.data_file import Entry

STRING = r'"[^"\\]*+(?>\\.[^"\\]*+)*+"'
_INDENT = r",?+\n?+ *+"  # a run of one character is matched several times as fast as a class
next_member: Any = re.compile(rf'{_INDENT}[^"}}]*+"({STRING[1:-1]})"[^:]*+:[ \t\r\n]*+').match
next_item: Any = re.compile(rf"{_INDENT}[, \t\r\n]*+").match
# With the hook, no mapping is built for what is skipped.
_skip_value = json.JSONDecoder(object_pairs_hook=len).scan_once  # type: ignore[attr-defined]

# The routes as a tree of their keys. A route's last key has no branch of its own: the branch above it lists that key
# under `_ENDS`, and the descent gives it its entry there.
Tree = dict[Any, Any]
_ENDS = None


def find_entries(text: str, routes: Sequence[KeyPath]) -> list[Entry]:
    """A route that leads nowhere gives the entry of its last key that exists."""
    entries: list[Any] = _find(text, routes)
    if None in entries:
        missed = [route for route, entry in zip(routes, entries, strict=True) if not entry]
        ways = [route[:depth] for route in missed for depth in range(len(route))]
        found = dict(zip(ways, _find(text, ways), strict=True))
        for index, route in enumerate(routes):
            while not entries[index]:
                entries[index] = found[route := route[:-1]]
    return entries


def _find(text: str, routes: Sequence[KeyPath]) -> list[Entry | None]:
    root: Tree = {}
    holders = []
    for route in routes:
        branch = root
        for key in route[:-1]:
            if key not in branch:
                branch[key] = {}
            branch = branch[key]
        if _ENDS not in branch:
            branch[_ENDS] = {}
        holders.append(ends := branch[_ENDS])
        if route:
            ends[route[-1]] = None
    start = next_item(text).end()
    if any(routes) and text[start] in "{[":
        _descend(text, start, root)
    whole = (start, start + 1, start, len(text))
    return [ends[route[-1]] if route else whole for ends, route in zip(holders, routes, strict=True)]


def _descend(text: str, start: int, wanted: Tree) -> int:
    """Note the entries that are wanted in the container at `start`, and return its end.

    What leads to none is skipped by the C scanner.
    """
    position, ends = start + 1, wanted.get(_ENDS, ())
    if text[start] == "{":
        while member := next_member(text, position):
            key, value_start = member[1], member.end()
            if "\\" in key:
                key = json.loads(f'"{key}"')
            if key in wanted and text[value_start] in "{[":
                position = _descend(text, value_start, wanted[key])
            else:
                position = _skip_value(text, value_start)[1]
            if key in ends:
                key_start, key_end = member.span(1)
                ends[key] = (key_start - 1, key_end + 1, value_start, position)
        return text.index("}", position) + 1
    index = 0
    while (opening := text[value_start := next_item(text, position).end()]) != "]":
        if index in wanted and opening in "{[":
            position = _descend(text, value_start, wanted[index])
        else:
            position = _skip_value(text, value_start)[1]
        if index in ends:
            ends[index] = (value_start, value_start + 1 if opening in "{[" else position, value_start, position)
        index += 1
    end: int = value_start + 1
    return end
