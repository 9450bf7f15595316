"""What a rule yields."""

from collections.abc import Iterator
from typing import Any, Protocol

from memind_lint.core.address import Address


class Addressed(Protocol):
    @property
    def address(self) -> Address: ...


class Problem:
    """A fault at a place. The engine adds the rule's id, the severity and the line.

    `parts` names the items of a message that lists several, such as missing statuses,
    so that a baseline can tell a further one from those it knows.
    `about` is the operation or schema concerned, where that is not the rule's subject.
    """

    __slots__ = ("about", "address", "message", "parts")

    def __init__(
        self, place: Address | Addressed, message: str, parts: tuple[str, ...] = (), about: Any = None
    ) -> None:
        self.address = place if isinstance(place, Address) else place.address
        self.message = message
        self.parts = parts
        self.about = about


Problems = Iterator[Problem]
