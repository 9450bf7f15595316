"""Routers, how they are nested, and the full paths that follow."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memind_lint.scan.http import join_paths
from memind_lint.scan.python.frameworks import Framework
from memind_lint.scan.python.values import Arguments, Function

# Routers that each include the next twice double the paths at every level.
_MOST_PLACES = 64


class Mount(NamedTuple):
    parent: "Router"
    prefix: str | None
    hidden: bool = False
    replaces_prefix: bool = False
    arguments: Arguments | None = None


class Place(NamedTuple):
    """Where a router's routes are served. `prefix` is only the known end of it unless `is_whole`."""

    prefix: str
    is_whole: bool
    root: "Router"
    hidden: bool
    settings: tuple[Arguments, ...]  # of each router and inclusion on the way, innermost first


class Router:
    """`prefix` is None where it cannot be worked out."""

    def __init__(
        self, framework: Framework, prefix: str | None, is_app: bool = False, arguments: Arguments | None = None
    ) -> None:
        self.framework = framework
        self.prefix = prefix
        self.is_app = is_app
        self.arguments = arguments
        self.hidden = False
        self.base = ""
        self.mounts: list[Mount] = []

    def places(self) -> list[Place]:
        start = Place("", True, self, False, ())
        found = {place[:2]: place for place in islice(self._above(start, frozenset()), _MOST_PLACES)}
        return [place for place in found.values() if place.root.is_app] or list(found.values())

    def _above(self, below: Place, passed: frozenset["Router"]) -> Iterator[Place]:
        mounts = [mount for mount in self.mounts if mount.parent not in passed and mount.parent is not self]
        if not mounts or len(passed) > _MOST_PLACES:
            yield self._under(below, self.prefix, self.hidden, self.arguments)._replace(root=self)
            return
        for mount in mounts:
            place = self._under(below, "" if mount.replaces_prefix else self.prefix, self.hidden, self.arguments)
            yield from mount.parent._above(
                self._under(place, mount.prefix, mount.hidden, mount.arguments), passed | {self}
            )

    def _under(self, place: Place, prefix: str | None, hidden: bool, arguments: Arguments | None) -> Place:
        is_whole = place.is_whole and prefix is not None
        return Place(
            self.join(prefix or "", place.prefix) if is_whole else place.prefix,
            is_whole,
            place.root,
            place.hidden or hidden,
            (*place.settings, arguments) if arguments else place.settings,
        )

    def join(self, prefix: str, path: str) -> str:
        return join_paths(prefix, path) if self.framework.joins_with_slash else prefix + path


class Route(NamedTuple):
    """`path` is None where it cannot be worked out."""

    router: Router
    methods: list[str]
    path: str | None
    function: Function
    arguments: Arguments
    hidden: bool
