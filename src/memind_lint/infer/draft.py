"""A profile being drafted, with a note on how widely each of its values holds."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from memind_lint.load.yaml.scalars import plain_value
from memind_lint.model.node import value_under

Item = TypeVar("Item", bound=Hashable)

_IS_PLAIN = re.compile(r"[A-Za-z_](?:[\w./-]| (?=\w))*", re.ASCII).fullmatch


class Share(NamedTuple):
    holding: int
    total: int
    noun: str

    @property
    def is_most(self) -> bool:
        """Two thirds or more: enough to say which of several conventions is the API's own."""
        return 0 < 2 * self.total <= 3 * self.holding

    @property
    def is_nearly_all(self) -> bool:
        """Four fifths or more: enough to call the rest outliers."""
        return 0 < 4 * self.total <= 5 * self.holding

    def __str__(self) -> str:
        return f"{self.holding} of {self.total} {self.noun} ({100 * self.holding // max(self.total, 1)}%)"


def commonest(items: Iterable[Item | None], noun: str) -> tuple[Item | None, Share]:
    """The most common item and its share. None counts towards the total, but never wins."""
    counts = Counter(items)
    winner, count = next((pair for pair in counts.most_common() if pair[0] is not None), (None, 0))
    return winner, Share(count, counts.total(), noun)


class ProfileDraft:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.notes: dict[tuple[str, ...], str] = {}

    def set(self, route: tuple[str, ...], value: Any, note: object = "") -> None:
        table = self.values
        for key in route[:-1]:
            table = table.setdefault(key, {})
        table[route[-1]] = value
        self.notes[route] = str(note)

    def unset(self, route: tuple[str, str]) -> None:
        if self.notes.pop(route, None) is not None:
            del self.values[route[0]][route[1]]

    def amend(self, route: tuple[str, ...], details: dict[str, Any]) -> None:
        """Adds to a member of a shape, which may so far be just its type."""
        member: Any = value_under(self.values, route)
        self.set(route, ({"type": member} if isinstance(member, str) else member) | details, self.notes[route])

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines(self.values, ()))

    def _lines(self, table: dict[str, Any], route: tuple[str, ...]) -> Iterator[str]:
        for key, value in table.items():
            here = (*route, key)
            inner_keys = value if isinstance(value, dict) else ()
            is_block = any(not route or (*here, inner) in self.notes for inner in inner_keys)
            line = f"{'  ' * len(route)}{_flow(key)}:{'' if is_block else ' ' + _flow(value)}"
            note = self.notes.get(here, "")
            yield from [""] if is_block and not route else ()
            yield f"{line:<44}  # {note if note.isprintable() else ascii(note)}" if note else line
            yield from self._lines(value, here) if is_block else ()


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, str) and _IS_PLAIN(value) and plain_value(value) == value:
        return value
    return json.dumps(value, ensure_ascii=not str(value).isprintable())
