"""What a JSON value looks like on the wire. Schemas in documents and types in code both present this view."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from memind_lint.core.address import Address
from memind_lint.core.problem import Problem

# The keywords that `minimum` and `maximum` are worked out from.
BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "type", "enum", "const")


class Wire(Protocol):
    @property
    def address(self) -> Address: ...

    @property
    def name(self) -> str | None:
        """The name of the schema or type, if it has one."""

    @property
    def known(self) -> bool:
        """False where some part is invalid or cannot be found. Nothing is concluded from an unknown part."""

    @property
    def is_unreadable(self) -> bool:
        """Whether no part at all is known."""

    def knows(self, *keywords: str) -> bool:
        """False if one of these JSON Schema keywords is written and cannot be read, or may be in an unseen part."""

    @property
    def types(self) -> frozenset[str]:
        """The JSON types other than null; empty when the value may be anything."""

    @property
    def declares_null(self) -> bool:
        """Whether null is named beside the type."""

    @property
    def excludes_all_but_null(self) -> bool: ...

    @property
    def format(self) -> str | None: ...

    @property
    def enum(self) -> Sequence[object] | None:
        """The allowed values other than null, if they are listed."""

    @property
    def minimum(self) -> float | None: ...

    @property
    def maximum(self) -> float | None: ...

    @property
    def fields(self) -> Mapping[str, "WireProperty"]: ...

    @property
    def elements(self) -> Sequence["Wire"]:
        """What an array is said or seen to hold."""

    @property
    def branches(self) -> Sequence["Wire"]:
        """Each alternative of a union, or else just itself."""

    @property
    def named_parts(self) -> Sequence["Wire"]:
        """The named declarations that make up the type, innermost first: its bases, then itself."""

    @property
    def judged(self) -> dict[object, list[Problem]]:
        """The matcher's cache of the problems that it has found here."""


class WireProperty(Protocol):
    @property
    def address(self) -> Address: ...

    @property
    def name(self) -> str: ...

    @property
    def required(self) -> bool: ...

    @property
    def schema(self) -> Wire: ...
