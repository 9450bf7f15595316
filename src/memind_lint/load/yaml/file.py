"""A YAML file: where a route leads in its text, through aliases and merges."""

from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

from memind_lint.core.address import Key, KeyPath
from memind_lint.load.data_file import DataFile, Entry
from memind_lint.load.yaml.tokens import whole_entry


class YamlFile(DataFile):
    def __init__(self, path: str, name: str, text: str, encoding: str) -> None:
        super().__init__(path, name, text, encoding)
        # By the id of each mapping and list, so that an alias leads to the place of its anchor.
        self.entries: dict[int, Any] = {}
        self.homes: dict[int, KeyPath] = {}  # where it stands, if it is anchored or merged
        self.merged: dict[int, list[dict[str, Any]]] = {}  # what `<<` brought into a mapping
        self._settled_homes: dict[tuple[int, Key], KeyPath] = {}
        self._writers: dict[int, dict[Key, Any]] = {}
        self.start = 0  # of the top value

    def entries_at(self, routes: Sequence[KeyPath]) -> list[Entry]:
        return list(map(self.entry_at, routes))

    def entry_at(self, route: KeyPath) -> Entry:
        while route:
            route, key = route[:-1], route[-1]
            try:
                holder = reduce(getitem, route, self.value)
                entry = self.entries[id(self._writer(holder, key) if self.merged else holder)][key]
            except (LookupError, TypeError):
                continue
            return whole_entry(self.text, entry)
        keys = self.entries[id(self.value)].values() if type(self.value) is dict else ()
        first_key = whole_entry(self.text, next(iter(keys), (self.start, self.start + 1, 0, 0)))
        return first_key[0], first_key[1], self.start, len(self.text)

    def written_route(self, route: KeyPath) -> KeyPath:
        written: KeyPath = ()
        value = self.value
        for key in route:
            if id(writer := self._writer(value, key)) in self.homes:
                written = self._home_of(writer, key, written)
            written, value = written + (key,), _member(value, key)
        return written

    def _home_of(self, writer: Any, key: Key, use: KeyPath) -> KeyPath:
        """The one route above a shared key. Where an override or a repeated key hides its own, its first use serves."""
        if (id(writer), key) not in self._settled_homes:
            home = self.homes[id(writer)]
            self._settled_homes[id(writer), key] = home if self._writer(self._value_at(home), key) is writer else use
        return self._settled_homes[id(writer), key]

    def link_aliases(self, sites: list[tuple[KeyPath, Any]]) -> None:
        for site, value in sites:
            home = self.homes[id(value)]
            if self._value_at(site) is value is self._value_at(home) and (home := self.written_route(home)) != site:
                self.aliases[site] = home

    def _value_at(self, route: KeyPath) -> Any:
        return reduce(_member, route, self.value)

    def _writer(self, holder: Any, key: Key) -> Any:
        """The mapping in which one of its keys is written: itself, or one that `<<` merged in."""
        return self._writers_in(holder).get(key, holder) if id(holder) in self.merged else holder

    def _writers_in(self, mapping: Any) -> dict[Key, Any]:
        if (writers := self._writers.get(id(mapping))) is None:
            writers = self._writers[id(mapping)] = {}
            for source in reversed(self.merged.get(id(mapping), ())):
                writers.update(self._writers_in(source))
            writers.update(dict.fromkeys(self.entries[id(mapping)], mapping))
        return writers


def _member(holder: Any, key: Key) -> Any:
    try:
        return holder[key]
    except (LookupError, TypeError):
        return None
