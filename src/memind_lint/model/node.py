"""An object as it is written, with its place and its links to others."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Self, TypeVar

from memind_lint.core.address import Address, Key, KeyPath
from memind_lint.core.cached import cached_property
from memind_lint.load.data_file import DataFile
from memind_lint.model.reach import leads_to, reach_of

# What first led the walk to a node.
IN_CONTRACT, OUTSIDE_CONTRACT, UNREACHED = range(3)

T = TypeVar("T")
NOTHING: Mapping[str, Any] = MappingProxyType({})

REFERENCE_KEYS = ("$ref", "$dynamicRef")
EVERYTHING = "*"  # among a node's `unknown` keys, where not one of them can be read
# Annotations do not affect values, so a node is not `broken` if only they are unknown.
ANNOTATIONS = frozenset(("description", "title", "summary", "externalDocs", "example", "examples", "xml", "$comment"))


class Node:
    # Slots for what every node has, and a dict for what is worked out for a few.
    __slots__ = (
        "__dict__", "broken", "core", "detached", "file", "kind", "known_reach", "other_parents", "own_reach", "parent",
        "parts", "phase", "raw", "route", "target",
    )  # fmt: skip
    unknown: frozenset[str] = frozenset()  # the keys that are invalid or unresolved; `raw` has none of the invalid
    is_invalid = False  # `openapi/structure` has a fault in it, however harmless
    serves_oauth = False  # it is, or is used by, an operation of the OAuth protocol
    serves_protocol = False  # it is, or is used only by, an operation of a standard such as SCIM

    def __init__(
        self,
        kind: str,
        raw: dict[str, Any],
        file: DataFile,
        route: KeyPath,
        parent: "Node | None",
        phase: int = UNREACHED,
    ) -> None:
        self.kind = kind
        self.raw = raw
        self.file = file
        self.route = route
        self.parent = parent  # the first node that led here
        self.other_parents: Sequence[Node] = ()  # every further node that holds or references it
        self.phase = phase
        # The nodes written inside it, by key: one, a list or a mapping, as the grammar says.
        self.parts: Mapping[str, Any] = NOTHING
        self.target: Self | None = None  # what its `$ref` or `$dynamicRef` points at
        self.core: Self = self  # type: ignore[assignment]  # the end of its chain of bare references
        self.broken = False  # some of its meaning is `unknown`
        self.detached = False  # only a reference leads to it: it lies in another file, or off the grammar
        self.own_reach = 0  # an operation's own bits
        self.known_reach: int | None = None

    @property
    def address(self) -> Address:
        return Address(self.file, self.route)

    def at(self, *keys: Key) -> Address:
        """The address of a key in the node."""
        return Address(self.file, self.route + keys)

    def value_at(self, *keys: Key) -> Address:
        """The address of a value in the node."""
        return Address(self.file, self.route + keys, True)

    @property
    def in_scope(self) -> bool:
        return self.phase != OUTSIDE_CONTRACT

    @property
    def reach(self) -> int:
        """One bit for each operation that leads here."""
        return reach_of(self) if self.known_reach is None else self.known_reach

    @property
    def as_written(self) -> Any:
        """The node's value in the file, invalid keys included."""
        return value_under(self.file.value, self.route)

    @property
    def reference_key(self) -> str | None:
        """The key whose value leads to `target`. A YAML alias has none."""
        return "$ref" if "$ref" in self.raw else "$dynamicRef" if "$dynamicRef" in self.raw else None

    def mark_unknown(self, *keys: str) -> None:
        """Record that keys are invalid or unresolved."""
        self.unknown = self.unknown.union(keys)
        self.broken = not self.unknown <= ANNOTATIONS

    @property
    def is_opaque(self) -> bool:
        """Whether nothing of the node can be read: it is no mapping, or just a reference that leads nowhere."""
        return EVERYTHING in self.unknown

    def knows(self, *keys: str) -> bool:
        """Whether the keys could be read, so that one that is not in `raw` is truly absent."""
        return not self.unknown or self.unknown.isdisjoint((EVERYTHING, "$ref", *keys))

    def text(self, key: str) -> str:
        """The string under a key, or an empty one."""
        value = self.raw.get(key)
        return value if isinstance(value, str) else ""

    def mapping(self, key: str) -> Mapping[str, Any]:
        """The mapping under a key, or an empty one."""
        value = self.raw.get(key)
        return value if isinstance(value, dict) else NOTHING

    def security_names(self) -> Iterator[tuple[str, Address]]:
        """Each scheme that the node's `security` names, with the address of that name."""
        written = self.raw.get("security")
        for index, requirement in enumerate(written if isinstance(written, list) else ()):
            for name in requirement if isinstance(requirement, dict) else ():
                yield name, self.at("security", index, name)

    def add_parent(self, parent: "Node") -> None:
        if isinstance(self.other_parents, list):
            self.other_parents.append(parent)
        else:
            self.other_parents = [parent]

    def children(self) -> Iterator["Node"]:
        """The node that this one references, and the nodes that are written in it."""
        if self.target:
            yield self.target
        yield from self.nodes_under(*self.parts)

    def nodes_under(self, *keys: str) -> Iterator[Any]:
        """The nodes written under these keys, whether singly, in a list or in a mapping."""
        for key in keys:
            part = self.parts.get(key, ())
            yield from (part,) if isinstance(part, Node) else part.values() if isinstance(part, dict) else part

    @cached_property
    def answers(self) -> dict[object, bool]:
        """The cache of `leads_to`."""
        return {}

    def parents(self) -> "Sequence[Node]":
        return (self.parent, *self.other_parents) if self.parent else self.other_parents

    def is_reached_from(self, *kinds: str) -> bool:
        """Whether a node of one of these kinds leads here."""
        return leads_to(self, kinds, lambda node: node.kind in kinds, Node.parents)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.file.name} {self.route}>"


def value_under(value: Any, route: KeyPath) -> Any:
    for key in route:
        value = value[key]
    return value


def closure(starts: Iterable[T], step: Callable[[T], Iterable[T]]) -> list[T]:
    """The given nodes and all that repeated steps lead to, each once and the nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for other in step(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def reachable(starts: Iterable[Node]) -> set[Node]:
    """The given nodes, and all that they hold or reference."""
    return set(closure(starts, Node.children))
