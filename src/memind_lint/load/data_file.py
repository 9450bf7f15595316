"""A JSON or YAML file, parsed."""

import os
from collections.abc import Sequence
from typing import Any

from memind_lint.core.address import Address, File, Route, Span

# Where the key starts and ends, and where the value does. In a list, the value's opening stands for the key.
Entry = tuple[int, int, int, int]


class DataFile(File):
    """Plain values with string keys. A file that does not parse has a `syntax_error` and no value."""

    def __init__(self, path: str, name: str, text: str, encoding: str = "utf-8") -> None:
        super().__init__(path, name, text)
        self.folder = os.path.dirname(path)
        self.encoding = encoding
        self.value: Any = None
        self.syntax_error: tuple[str, Address] | None = None
        self.repeated_keys: list[Address] = []
        self.aliased: set[str] = set()  # the YAML anchors that an alias uses
        self.aliases: dict[Route, Route] = {}  # from each alias of a mapping or list to its anchor
        self.merges: dict[Route, Route] = {}  # from each key that `<<` brought in to where it is written
        self._followed: dict[Route, tuple[Route, Any]] = {}

    def fail(self, message: str, offset: int) -> None:
        self.value = None
        self.repeated_keys.clear()
        offset = max(0, min(offset, len(self.text.rstrip()) - 1))
        self.syntax_error = (message, TextAddress(self, (), (offset, offset + 1)))

    def entries_at(self, routes: Sequence[Route]) -> list[Entry]:
        """Where each route is written. One that leads nowhere gives the entry of its last key that exists."""
        raise NotImplementedError

    def spans(self, addresses: Sequence[Address]) -> list[Span]:
        if self.syntax_error:
            return [address.span if type(address) is TextAddress else (0, 1) for address in addresses]
        spans = []
        for address, entry in zip(addresses, self.entries_at([address.route for address in addresses]), strict=True):
            if type(address) is TextAddress:
                spans.append(address.span)
            elif address.on_value and self._is_scalar(entry):
                spans.append(entry[2:])
            else:
                spans.append(entry[:2])
        return spans

    def _is_scalar(self, entry: Entry) -> bool:
        """A finding about a value that takes many lines, or none, points at its key instead."""
        start, end = entry[2:]
        return start < end and self.text[start] not in "{[" and self.text.find("\n", start, end) < 0

    def written_route(self, route: Route) -> Route:
        written: Route = ()
        for key in route:
            written = self.aliases.get(written, written) + (key,)
            written = self.merges.get(written, written)
        return written

    def stable_route(self, route: Route) -> Route:
        try:
            return self._follow(route)[0]
        except (LookupError, TypeError):
            return route

    def _follow(self, route: Route) -> tuple[Route, Any]:
        """The stable route and the value at a route. Findings have most of their way in common, so that is kept."""
        if not route:
            return (), self.value
        above = route[:-1]
        if (known := self._followed.get(above)) is None:
            known = self._followed[above] = self._follow(above)
        steps, holder = known
        key = route[-1]
        if type(key) is int:
            return steps + (_identity(holder[key]),), holder[key]
        return steps + (key,), holder.get(key) if type(holder) is dict else None


class TextAddress(Address):
    """An address whose span is known already, for what has no place in the value: a syntax error, a repeated key."""

    span: Span

    def __new__(cls, file: File, route: Route, span: Span) -> "TextAddress":
        address = super().__new__(cls, file, route)
        address.span = span
        return address

    def __hash__(self) -> int:
        return hash(self.span)

    def __eq__(self, other: object) -> bool:
        return self is other


def _identity(member: Any) -> str:
    """What tells a list's member from its neighbours, whatever their order."""
    if isinstance(member, list):
        return "[]"
    if not isinstance(member, dict):
        return f"[{member}]"
    if isinstance(member.get("name"), str):
        return f"[{member['in']}:{member['name']}]" if "in" in member else f"[{member['name']}]"
    for key in ("$ref", "title", "url"):
        if isinstance(member.get(key), str):
            return f"[{member[key].rpartition('/')[2]}]"
    return "[]"
