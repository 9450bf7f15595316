"""Sets findings against a baseline's entries. An entry, and each of its parts, answers for one finding only."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memind_lint.baseline.file import Entry
from memind_lint.scan.languages import CODE_EXTENSIONS

# These rules show a fault of a whole document, operation or enum at whichever of its places comes first.
_ONCE_PER_DOCUMENT = "envelope/common-schemas"
_ONCE_PER_OPERATION = "pagination/parameters"
_ONCE_PER_ENUM = "errors/code-status"
_UNKNOWN_PREFIX = " .../"


class Unmatched(NamedTuple):
    """An entry that a finding would need, with the parts and the values of it that the baseline lacks."""

    entry: Entry
    parts: tuple[str, ...]
    values: tuple[str, ...]


class Matched(NamedTuple):
    new: dict[int, list[Unmatched]]  # by the position of each finding that is not covered
    stale: dict[int, Entry | None]  # by the position of each entry that is not wholly used: what is used of it, if any


def match(found: Sequence[Sequence[Entry]], recorded: Sequence[Entry]) -> Matched:
    """The findings that are new and the entries that are stale. A finding has an entry for each operation at fault.

    An entry that names no operation stands for all of them, and one that has no values for any value.
    """
    # Most are just as they were recorded.
    spare = Counter(recorded)
    pending: dict[int, list[Entry]] = {}
    for position, entries in enumerate(found):
        for entry in entries:
            if spare.get(entry):
                spare[entry] -= 1
            else:
                pending.setdefault(position, []).append(entry)
    spare_entries = _SpareEntries(_left_over(recorded, spare))
    new = {}
    for position, entries in pending.items():
        unknown = [one for entry in entries if (one := spare_entries.take(entry))]
        if unknown and unknown[0].entry.operation:
            general = spare_entries.take(unknown[0].entry._replace(operation=""))
            unknown = [rest for one in unknown if (rest := general and _in_neither(one, general))]
        if unknown:
            new[position] = unknown
    return Matched(new, {one.position: one.used() for one in spare_entries.records if one.used() != one.entry})


def _left_over(recorded: Sequence[Entry], spare: Counter[Entry]) -> Iterator["_Record"]:
    for position, entry in enumerate(recorded):
        if spare[entry]:
            spare[entry] -= 1
            yield _Record(position, entry)


def _in_neither(own: Unmatched, general: Unmatched) -> Unmatched:
    """What is new in a finding, by the closer of two entries: the operation's own, and one for all operations."""
    return min(own, general._replace(entry=own.entry), key=lambda one: len(one.parts))


class _Record:
    """A recorded entry, and what findings have taken of it."""

    def __init__(self, position: int, entry: Entry) -> None:
        self.position, self.entry = position, entry
        self.parts: list[str] = []
        self.values: set[str] | None = None  # None until a finding takes it

    def lacks(self, values: Iterable[str] | None) -> set[str]:
        return set() if self.entry.values is None else set(values or ()).difference(self.entry.values)

    def is_unlike(self, found: Entry) -> bool:
        """Whether the finding has none of this entry's values, so that the entry stood for another fault."""
        own = self.entry.values
        return bool(own) and found.values is not None and set(found.values).isdisjoint(own or ())

    def used(self) -> Entry | None:
        entry, taken = self.entry, self.values
        if taken is None:
            return None
        values = entry.values and tuple(value for value in entry.values if value in taken)
        return entry._replace(parts=tuple(sorted(self.parts)), values=values)


class _SpareEntries:
    """The entries that no finding equals. One may still match in part: one of three missing statuses was added."""

    def __init__(self, records: Iterable[_Record]) -> None:
        self.records = list(records)
        self._offers: dict[object, list[_Record]] = {}
        self._operations: dict[object, dict[str, None]] = {}  # in code, by place
        for record in self.records:
            entry = record.entry
            for part in entry.parts or (None,):
                self._offers.setdefault((_place(entry), entry.operation, part), []).append(record)
            if entry.operation and entry.file.endswith(CODE_EXTENSIONS):
                self._operations.setdefault(_place(entry), {})[entry.operation] = None

    def take(self, entry: Entry) -> Unmatched | None:
        """What the spare entries lack of this entry, if anything."""
        place, operation = _place(entry), self._recorded_operation(entry)
        parts, values = [], set(entry.values or ())
        for part in entry.parts or (None,):
            offers = self._offers.get((place, operation, part), [])
            record = min(
                offers,
                key=lambda one: (len(one.lacks(entry.values)), one.is_unlike(entry), one.entry.values is None),
                default=None,
            )
            if record and part is None and record.is_unlike(entry):
                record = None
            if not record:
                if part is None:
                    return Unmatched(entry, (), entry.values or ())
                parts.append(part)
                continue
            offers.remove(record)
            record.parts += [] if part is None else [part]
            record.values = (record.values or set()).union(
                record.entry.values or () if entry.values is None else entry.values
            )
            values = record.lacks(values)
        return Unmatched(entry, tuple(parts), tuple(sorted(values))) if parts or values else None

    def _recorded_operation(self, entry: Entry) -> str:
        """The label under which an entry's operation is recorded. Either label may lack a prefix that was unknown."""
        known = self._operations.get(_place(entry), {})
        if not entry.operation or entry.operation in known:
            return entry.operation
        same = (one for one in known if _ends_as(one, entry.operation) or _ends_as(entry.operation, one))
        return next(same, entry.operation)


def _ends_as(route: str, partial: str) -> bool:
    method, is_partial, tail = partial.partition(_UNKNOWN_PREFIX)
    return bool(is_partial) and route.startswith(f"{method} ") and route.endswith(f"/{tail}")


def _place(entry: Entry) -> tuple[str, ...]:
    if entry.rule.startswith("traffic/") or (entry.rule.startswith("lint/") and entry.values == ("traffic",)):
        return entry[1:3]  # a fresh recording may have any name
    if entry.rule == _ONCE_PER_ENUM and entry.place.rpartition("/")[0].endswith("/enum"):
        return entry.file, entry.rule, entry.place.rpartition("/")[0]
    is_anywhere = entry.rule == _ONCE_PER_DOCUMENT or (entry.rule == _ONCE_PER_OPERATION and entry.operation)
    return entry[:2] if is_anywhere else entry[:3]
