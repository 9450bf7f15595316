"""Which of a baseline's entries a run has examined. Only those can be called stale, and dropped."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache

from memind_lint.baseline.extents import DRIFT_RULES
from memind_lint.baseline.file import Baseline, Entry
from memind_lint.baseline.paths import RelativePaths, other_spellings
from memind_lint.baseline.places import WrittenPlaces
from memind_lint.core.extent import Extent, Place
from memind_lint.load.workspace.paths import folders_above, is_within, work_tree
from memind_lint.load.workspace.tracked import left_out
from memind_lint.scan.languages import CODE_EXTENSIONS

_IN_DOCUMENTS = ("document", "comparison", "drift")  # the kinds of input whose findings lie in documents
_LISTS_OF_NAMES = ("/properties", "/schemas")


class ExaminedEntries:
    """All paths are absolute. `folders` are those in which the run would have found a file, had it been there.

    `is_whole` is False for a run on changed files, which may have left some of the `sources` alone.
    """

    def __init__(
        self,
        baseline: Baseline,
        names: RelativePaths,
        written: WrittenPlaces,
        *,
        extents: Sequence[Extent],
        documents: Collection[str],
        sources: Sequence[str],
        is_whole: bool,
        folders: Sequence[str],
    ) -> None:
        self._names, self._written, self._folders = names, written, folders
        self.documents, self.sources = documents, sources
        self._scanned = sources if is_whole else []
        self._absent = cache(left_out)
        self._recorded_documents = set(baseline.documents)
        self.other_documents = self._left_out(baseline.documents, lambda path: _is_among(path, documents))
        self.other_sources = self._left_out(baseline.sources, self._is_in_sources)
        # What is found in a shared file depends on the documents or the handlers that lead to it, and none may.
        self._has_all_documents = bool(documents) and not self.other_documents
        self._has_all_code = bool(self._scanned) and not self.other_sources

        self._rules: dict[str, set[str]] = {}
        self._by_file: dict[tuple[str, str], list[Extent]] = {}
        for one in extents:
            self._rules.setdefault(one.kind, set()).update(one.rules)
            for path in one.files:
                self._by_file.setdefault((one.kind, path), []).append(one)
        self._gaps = {gap for one in extents if one.kind == "document" for gap in one.gaps}
        self._recordings = [one for one in extents if one.kind == "traffic"]
        code = [one for one in extents if one.kind == "code"]
        self._path, self._is_gone = cache(names.path), cache(self._is_deleted)
        self._above = cache(_above)
        # A file that is now left out of the sources may hold the only routes that lead to a type elsewhere.
        code_files = {self._path(entry.file) for entry in baseline.entries if entry.file.endswith(CODE_EXTENSIONS)}
        unread = code_files.difference(*(one.files for one in code))
        lost = (path for path in unread if self._is_in_sources(path) and self._still_exists(path))
        self._has_every_route = not (any(one.gaps or one.outside for one in code) or any(lost))

    def _left_out(self, recorded: list[str], is_covered: Callable[[str], bool]) -> list[str]:
        paths = {name: self._names.path(name) for name in recorded}
        return [name for name, path in paths.items() if not is_covered(path) and not self._is_deleted(path)]

    def _is_deleted(self, path: str) -> bool:
        """Whether a file was deleted. Outside the searched folders, a missing one may just not have been generated."""
        is_watched = any(is_within(path, folder) for folder in self._folders)
        return is_watched and not (self._still_exists(path) or any(map(os.path.exists, other_spellings(path))))

    def _still_exists(self, path: str) -> bool:
        """Whether a file exists, or only a sparse checkout or an absent submodule keeps it from the disk."""
        if os.path.exists(path):
            return True
        tree = work_tree(path)
        return bool(tree and not self._absent(tree).isdisjoint(folders_above(path)))

    def _is_in_sources(self, path: str) -> bool:
        return any(is_within(path, source) for source in self._scanned)

    def covers(self, entry: Entry) -> bool:
        kind, path = self._kind_of(entry), self._path(entry.file)
        if entry.rule not in self._rules.get(kind, ()):
            return False
        if (kind == "drift" or entry.rule in DRIFT_RULES) and not (self._has_all_documents and self._has_all_code):
            return False
        if kind == "traffic":
            return self._covers_in_traffic(entry, path)
        if kind in _IN_DOCUMENTS:
            return self._covers_in_document(entry, path, kind)
        return self._covers_in_code(entry, path) if kind == "code" else self._covers_in_own_file(entry, path, kind)

    def _kind_of(self, entry: Entry) -> str:
        """The kind of input that an entry's finding lay in. For a gap, the entry's value opens with that kind."""
        if entry.rule.startswith("lint/") and entry.values:
            return entry.values[0].partition(":")[0]
        if entry.file.endswith(CODE_EXTENSIONS):
            return "code"
        kinds = () if entry.rule.startswith("lint/") else (kind for kind in self._rules if kind != "code")
        return next((kind for kind in kinds if entry.rule in self._rules.get(kind, ())), "document")

    def _covers_in_document(self, entry: Entry, path: str, kind: str) -> bool:
        readers = self._by_file.get(("document", path), [])
        if not readers:
            if self._is_gone(path):
                is_wanted = (path, "") in self._gaps
                return not is_wanted and (self._has_all_documents or entry.file in self._recorded_documents)
            return self._has_all_documents and not self._gaps  # nothing refers to it any more
        if not (self._has_all_documents or path in self.documents):
            return False
        checks = self._by_file.get((kind, path), [])
        if len(checks) < len(readers) or not any(entry.rule in one.rules for one in checks):
            return False
        return not any(self._misses(one, entry, path) for one in (readers if kind == "drift" else checks))

    def _misses(self, check: Extent, entry: Entry, path: str) -> bool:
        is_scoped = entry.rule not in check.unscoped_rules
        if _is_below((path, entry.place), check.gaps):
            return True
        doubted = [check.gaps, check.affected, *([check.outside] if is_scoped else [])]
        if not any(doubted):
            return False
        left = self._written.in_document(path, entry.place)
        if not left:  # it is known by something other than a place
            return True
        if left != entry.place and check.kind == "document":
            # What is gone is fixed, unless it is only misspelt, or now lies behind a reference that leads nowhere.
            return not left.endswith(_LISTS_OF_NAMES) and (path, left) in self._above(check.gaps, 1)
        if entry.operation in check.affected_operations or (is_scoped and entry.operation in check.outside_operations):
            return True
        place = (path, entry.place)
        return any(_is_below(place, places) or place in self._above(places) for places in doubted)

    def _covers_in_code(self, entry: Entry, path: str) -> bool:
        scans = self._by_file.get(("code", path), [])
        if not scans:
            is_unused = self._has_all_code and self._has_every_route and not self._is_in_sources(path)
            return self._is_gone(path) or (is_unused and os.path.exists(path))
        has_run = any(entry.rule in code.rules for code in scans)
        return self._has_all_code and has_run and all(self._is_judged_in(code, entry, path) for code in scans)

    def _is_judged_in(self, code: Extent, entry: Entry, path: str) -> bool:
        place = (path, entry.place)
        if _is_below(place, code.gaps):
            return False
        if self._has_every_route or entry.rule in code.unscoped_rules or not self._written.in_code(path, entry.place):
            return True
        if place in self._above(code.gaps) or entry.operation in code.affected_operations:
            return False
        if entry.operation in code.outside_operations:
            return False
        return entry.operation in code.judged_operations or _is_below(place, code.judged)

    def _covers_in_traffic(self, entry: Entry, path: str) -> bool:
        """Whether a recording covers the entry's route. A fresh one stands in only for a file that is gone."""
        checks = self._by_file.get(("traffic", path)) or ([] if os.path.exists(path) else self._recordings)
        return any(entry.rule in one.rules and _is_below(("", entry.place), one.judged) for one in checks)

    def _covers_in_own_file(self, entry: Entry, path: str, kind: str) -> bool:
        """Whether an entry was examined, for a kind of input whose files do not refer to each other."""
        return self._is_gone(path) or any(
            entry.rule in one.rules
            and not _is_below((path, entry.place), one.gaps)
            and (not entry.operation or entry.operation in one.judged_operations)
            for one in self._by_file.get((kind, path), ())
        )


def _is_among(path: str, documents: Collection[str]) -> bool:
    """Whether a recorded document is among these, be it after a move from JSON to YAML or back."""
    return path in documents or (not os.path.exists(path) and any(one in documents for one in other_spellings(path)))


def _outwards(place: Place) -> Iterator[Place]:
    path, pointer = place
    yield place
    while pointer:
        pointer = pointer.rpartition("/")[0]
        yield path, pointer


def _is_below(place: Place, places: Collection[Place]) -> bool:
    return bool(places) and any(outer in places for outer in _outwards(place))


def _above(places: Iterable[Place], steps: int | None = None) -> set[Place]:
    """The places that hold one of these, at any distance or within so many steps."""
    return {outer for place in places for outer in list(_outwards(place))[1 : steps and steps + 1]}
