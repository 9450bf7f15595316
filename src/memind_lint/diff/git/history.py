"""Finds each document's earlier version at a commit, following renames, and the documents deleted since."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from memind_lint.core.cached import cached_property
from memind_lint.core.errors import LintError
from memind_lint.diff.git.snapshot import Snapshot
from memind_lint.load.read import Reader
from memind_lint.load.workspace.documents import DOCUMENT_EXTENSIONS, is_root_document
from memind_lint.load.workspace.paths import folders_above
from memind_lint.load.workspace.tracked import left_out
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import template


class History:
    """`open_earlier` makes a document of a path in the snapshot, or gives None if it cannot be read as one."""

    def __init__(self, snapshot: Snapshot, open_earlier: Callable[[str], Document | None]) -> None:
        self._snapshot = snapshot
        self._open = open_earlier
        self._taken: set[str] = set()
        self._is_gone = cache(self._find_whether_gone)
        self._left_out = cache(left_out)
        self._now = Reader(folder=snapshot.folder)
        self.unavailable: dict[str, str] = {}  # deleted files whose content this clone lacks, with the cause

    def paths_of(self, documents: Sequence[Document], links: Mapping[str, str]) -> dict[Document, str]:
        """Where each document was, unless it is new. `links` gives the name by which a symlink led to a file."""
        snapshot = self._snapshot
        paths = {}
        for document in documents:
            path = document.file.path
            earlier = (snapshot.resolve(name) for name in (links.get(path, path), path))
            if found := next((one for one in earlier if snapshot.exists(one)), None) or self._in_other_case(path):
                paths[document] = found
        self._taken.update(paths.values())
        if unknown := [document for document in documents if document not in paths]:
            for document, path in self._renames(unknown):
                if document not in paths and path not in self._taken:
                    paths[document] = path
                    self._taken.add(path)
        return paths

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        return {path.casefold(): path for path in self._snapshot.files()}

    def _in_other_case(self, path: str) -> str | None:
        """Windows and macOS open a file under any case of its name, and git knows only one."""
        other = self._by_folded_name.get(path.casefold())
        is_same = other and os.path.isfile(other) and os.path.isfile(path) and os.path.samefile(other, path)
        return other if is_same else None

    def deleted(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """The documents that are gone or emptied, and were not renamed."""
        return [path for path in self._untaken(is_wanted) if self._is_gone(path)]

    def kept(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """The documents that are where they were, and that nothing is compared with."""
        return [path for path in self._untaken(is_wanted) if self._is_document(path) and self._was_document(path)]

    def _untaken(self, is_wanted: Callable[[str], bool]) -> list[str]:
        paths = (path for path in self._snapshot.files() if path.lower().endswith(DOCUMENT_EXTENSIONS))
        return [path for path in paths if path not in self._taken and is_wanted(path)]

    def _find_whether_gone(self, path: str) -> bool:
        if not os.path.isfile(path):
            folders = set(folders_above(path))
            if any(
                not folders.isdisjoint(self._left_out(one.root))
                for one in self._snapshot.repositories
                if one.is_checked_out
            ):
                return False
        elif self._snapshot.is_unchanged(path) or self._is_document(path):
            return False
        return self._was_document(path)

    def _is_document(self, path: str) -> bool:
        return os.path.isfile(path) and not os.path.islink(path) and is_root_document(path, self._now)

    def _was_document(self, path: str) -> bool:
        try:
            self._snapshot.peek(path)
        except LintError as error:
            if not os.path.isfile(path):
                self.unavailable[path] = str(error)  # most likely data, and so no reason to stop
            return False
        return is_root_document(path, self._snapshot)

    def _renames(self, documents: list[Document]) -> list[tuple[Document, str]]:
        """Possible renames, likeliest first. Git's guess goes by text, and misses a move to YAML or an unadded file."""
        self._snapshot.enter_submodules(lambda _: True)
        gone = {path: earlier for path in self.deleted(lambda _: True) if (earlier := self._open(path))}
        holders: dict[object, list[str]] = {}
        for path, earlier in gone.items():
            for key in (_stem(path), *_operations(earlier)):
                holders.setdefault(key, []).append(path)
        likeness = {}
        for document in documents:
            now, operations = document.file.path, _operations(document)
            shared = Counter(path for key in operations for path in holders.get(key, ()))
            for path in dict.fromkeys([*holders.get(_stem(now), ()), *shared]):
                share = shared[path] / max(1, min(len(gone[path].all_operations), len(operations)))
                has_stem, has_title = _stem(path) == _stem(now), gone[path].title == document.title
                if has_stem or has_title or share >= 0.5:
                    same_ending = sum(map(str.__eq__, *(reversed(_stem(one).split(os.sep)) for one in (path, now))))
                    likeness[document, path] = (has_stem, shared[path], has_title, share, same_ending)
        return sorted(likeness, key=likeness.__getitem__, reverse=True)


def _stem(path: str) -> str:
    return path.rpartition(".")[0]


def _operations(document: Document) -> dict[tuple[str, str], None]:
    return dict.fromkeys((operation.method, template(operation.path)) for operation in document.all_operations)
