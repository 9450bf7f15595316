"""A JSON or YAML file, parsed."""

from collections.abc import Sequence
from typing import Any

from memind_lint.core.address import Address, File, Key, Route, Span


class DataFile(File):
    """Plain values with string keys. A file that does not parse has a `syntax_error` and no value."""

    def __init__(self, path: str, name: str, text: str, encoding: str = "utf-8") -> None:
        super().__init__(path, name, text)
        self.encoding = encoding
        self.value: Any = None
        self.syntax_error: tuple[str, Address] | None = None
        self.repeated_keys: list[Address] = []

    def fail(self, message: str, offset: int) -> None:
        self.value = None
        self.repeated_keys.clear()
        offset = max(0, min(offset, len(self.text.rstrip()) - 1))
        self.syntax_error = (message, TextAddress(self, (), (offset, offset + 1)))

    def spans(self, addresses: Sequence[Address]) -> list[Span]:
        found = iter(self._spans([address for address in addresses if type(address) is not TextAddress]))
        return [address.span if type(address) is TextAddress else next(found) for address in addresses]

    def _spans(self, addresses: Sequence[Address]) -> list[Span]:
        """A route that leads nowhere gives the span of its last key that exists."""
        raise NotImplementedError

    def stable_route(self, route: Route) -> Route:
        if int not in map(type, route):
            return route
        steps: list[Key] = []
        value = self.value
        for key in route:
            try:
                value = value[key]
            except (LookupError, TypeError):
                return route
            steps.append(_identity(value) if type(key) is int else key)
        return tuple(steps)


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
