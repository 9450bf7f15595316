"""A document as Spectral's rules see it, with references replaced by their targets, and the way back to its text."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from memind_lint.core.address import Address, Key, KeyPath, unescaped
from memind_lint.load.data_file import DataFile
from memind_lint.model.build.references import Target, UnresolvedError
from memind_lint.spectral.javascript.values import UNDEFINED, as_index

Resolve = Callable[[str, DataFile, KeyPath], Target]
Shared = dict[int, KeyPath | None]  # the ids of targets, some with the route on which to enter them once more

_NEEDS_ESCAPE = re.compile(r"[^\w.!~*'()/-]", re.ASCII).search


class Link(NamedTuple):
    """A `$ref`, by where it is written and where it leads."""

    file: DataFile
    route: KeyPath
    target: Target


class Place(NamedTuple):
    """The last value that exists on a route, where it is written, and the keys that lead nowhere."""

    file: DataFile
    route: KeyPath
    value: Any
    missing: KeyPath
    entry: int | None = None  # how many of the route's keys lead to the target of the last reference, if it crossed one

    def shown_route(self) -> KeyPath:
        """Past a reference, Spectral stops before a key that a URL would escape, such as `application/hal+json`."""
        for depth in () if self.entry is None else range(self.entry, len(self.route)):
            if _NEEDS_ESCAPE(str(self.route[depth])):
                return self.route[:depth]
        return self.route


class View:
    """Nothing is copied but what holds a reference, so a target that many references share stays one value.

    As in Spectral, a reference that leads back to itself within one file stays as it is written.
    Across files, only the reference that closes the circle stays.
    """

    def __init__(self, file: DataFile, resolve: Resolve) -> None:
        self.file = file
        self.links: dict[int, Link] = {}  # those that are replaced, by the id of the mapping with the `$ref`
        self.broken: list[tuple[Address, str, str]] = []  # with the reference, and what is wrong with it
        self.referenced: set[KeyPath] = set()  # what a reference from outside itself leads to in the root file
        self.shared: Shared = {}  # the targets as they stand in `resolved`
        self._resolve = resolve
        self._holders: dict[int, list[tuple[Key, Any]]] = {}  # the members in which there are references
        self._find_links()
        for site in self._circular():
            del self.links[site]
        self._built: dict[int, Any] = {}
        self.resolved = self._build(file.value)

    def _find_links(self) -> None:
        pending: list[Target] = [(self.file.value, self.file, ())]
        seen: set[int] = set()
        holders = self._holders

        def holds_reference(value: Any, route: KeyPath) -> bool:
            if type(value) is dict and type(value.get("$ref")) is str:
                if id(value) not in self.links and (target := self._link(value, file, route)):
                    pending.append(target)
                return True
            found = []
            for key, one in value.items() if type(value) is dict else enumerate(value):
                if (
                    type(one) is not str
                    and (type(one) is dict or type(one) is list)
                    and holds_reference(one, route + (key,))
                ):
                    found.append((key, one))
            if found:
                holders[id(value)] = found
            return bool(found)

        for value, file, route in pending:  # noqa: B007  # `holds_reference` reads the file
            if type(value) in (dict, list) and id(value) not in seen and id(value) not in holders:
                seen.add(id(value))
                holds_reference(value, route)

    def _link(self, site: dict[str, Any], file: DataFile, route: KeyPath) -> Target | None:
        try:
            target = self._resolve(site["$ref"], file, route)
        except UnresolvedError as error:
            cause = str(error) or "leads to something that cannot be read"
            self.broken.append((Address(file, route).value_at("$ref"), site["$ref"], cause))
            return None
        if target[1] is self.file and (file is not self.file or route[: len(target[2])] != target[2]):
            self.referenced.add(target[2])
        self.links[id(site)] = Link(file, route, target)
        return target

    def _circular(self) -> list[int]:
        """The links whose two ends lie in one strongly connected part of their file."""
        local = {site: id(link.target[0]) for site, link in self.links.items() if link.target[1] is link.file}
        parts: dict[int, int] = {}  # a node's place on the stack while its part is open, and then that part's number
        stack: list[int] = []
        closed = len(self._holders) + 2 * len(self.links) + 1

        def lowest_from(node: int) -> int:
            nonlocal closed
            own = lowest = parts[node] = len(stack)
            stack.append(node)
            for other in (local[node],) if node in local else [id(one) for _, one in self._holders.get(node, ())]:
                reached = parts[other] if other in parts else lowest_from(other)
                lowest = reached if reached < lowest else lowest
            if lowest == own:
                lowest = closed = closed + 1
                while len(stack) > own:
                    parts[stack.pop()] = closed
            return lowest

        for target in local.values():
            if target not in parts:
                lowest_from(target)
        return [site for site, target in local.items() if parts.get(site) == parts[target]]

    def _build(self, value: Any) -> Any:
        own, built = id(value), self._built
        if own in built:
            return value if built[own] is UNDEFINED else built[own]
        if link := self.links.get(own):
            built[own] = UNDEFINED  # until it is finished
            if built.get(id(link.target[0])) is UNDEFINED:
                del self.links[own]
            else:
                value = self._build(link.target[0])
                if id(value) not in self.shared:
                    self.shared[id(value)] = link.target[2] if _is_shown_at_two_lines(value) else None
        elif own in self._holders:
            built[own], value = UNDEFINED, value.copy()
            for key, one in self._holders[own]:
                if built.get(id(one)) is UNDEFINED:  # a link led to what holds that very link
                    self.links.pop(id(one), None)
                value[key] = self._build(one)
        else:
            return value
        built[own] = value
        return value

    def place(self, route: KeyPath, is_resolved: bool = True) -> Place:
        """Where Spectral reports a route: past each reference, unless the first one has keys beside it that matter."""
        file, value = self.file, self.file.value
        links = self.links if is_resolved else {}
        written: KeyPath = ()
        entry = None
        for depth, wanted in enumerate((*route, UNDEFINED)):
            if id(value) in links:
                target = self._end_of(value)
                is_past = wanted not in value and _key_in(target[0], wanted) is not None
                if entry is not None or len(value) == 1 or is_past:
                    (value, file, written), entry = target, len(target[2])
            key = wanted if type(value) is dict and wanted in value else _key_in(value, wanted)
            if key is None:
                return Place(file, written, value, route[depth:], entry)
            value, written = value[key], written + (key,)
        raise AssertionError("no value holds the last key")

    def _end_of(self, site: Any) -> Target:
        target = self.links[id(site)].target
        for _ in self.links:
            if id(target[0]) not in self.links:
                break
            target = self.links[id(target[0])].target
        return target


def _is_shown_at_two_lines(target: Any) -> bool:
    """Whether a fault in it may have one line when it is reached by a reference, and another when it is not."""
    holders = (target.get("content"), target.get("properties")) if type(target) is dict else ()
    return any(type(one) is dict and _NEEDS_ESCAPE("".join(one)) for one in holders)


def _key_in(holder: Any, wanted: Key) -> Key | None:
    """A function may give a position as text, or a key as a number or as a part of a pointer."""
    if wanted is UNDEFINED:
        return None
    if type(holder) is list:
        return index if (index := as_index(wanted)) is not None and 0 <= index < len(holder) else None
    if type(holder) is dict:
        for key in (str(wanted), unescaped(str(wanted))):
            if key in holder:
                return key
    return None
