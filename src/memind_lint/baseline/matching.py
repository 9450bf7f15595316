"""Sets findings against a baseline's entries. An entry, and each of its parts, answers for one finding only."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memind_lint.baseline.file import Entry

Part = tuple[tuple[str, str, str], str]  # a file, rule and place, with one of the parts there


class Matched(NamedTuple):
    new: dict[int, tuple[str, ...]]  # the position of each finding that is not covered, with its unknown parts
    stale: list[Entry]  # the entries that are left over, each with only the parts that matched nothing


def match(found: Sequence[Entry], recorded: Iterable[Entry]) -> Matched:
    spare = Counter(recorded)
    unmatched = []
    for position, entry in enumerate(found):
        if spare.get(entry):
            spare[entry] -= 1
        else:
            unmatched.append(position)

    # What is left may still match part by part: one of three missing statuses was added, or a fourth went missing.
    stale = list(spare.elements())
    parts = Counter((entry[:3], part) for entry in stale for part in entry.parts)
    new = {}
    for position in unmatched:
        entry = found[position]
        unknown = tuple(part for part in entry.parts if not _take(parts, (entry[:3], part)))
        if unknown or not entry.parts:
            new[position] = unknown
    unused = ((entry, tuple(part for part in entry.parts if _take(parts, (entry[:3], part)))) for entry in stale)
    return Matched(new, [entry._replace(parts=rest) for entry, rest in unused if rest or not entry.parts])


def _take(stock: Counter[Part], key: Part) -> bool:
    if not stock.get(key):
        return False
    stock[key] -= 1
    return True
