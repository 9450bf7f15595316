"""Finds each document's earlier self at a commit, following renames, and the documents that were deleted since."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence

from memind_lint.core.errors import LintError
from memind_lint.core.lazy import lazy
from memind_lint.diff.endpoints import Endpoints
from memind_lint.diff.git import Snapshot
from memind_lint.load.search import DOCUMENT_EXTENSIONS, is_root_document
from memind_lint.model.document import Document


class History:
    """`open_earlier` makes a document of a path in the snapshot, or gives None if it cannot be read as one."""

    def __init__(self, snapshot: Snapshot, open_earlier: Callable[[str], Document | None]) -> None:
        self._snapshot = snapshot
        self._open = open_earlier
        self._taken: set[str] = set()

    def paths_of(self, documents: Sequence[Document], links: Mapping[str, str]) -> dict[Document, str]:
        """Where each document was, unless it is new. `links` gives the name by which a symlink led to a file."""
        snapshot = self._snapshot
        paths = {}
        for document in documents:
            path = document.file.path
            earlier = (snapshot.resolve(name) for name in (links.get(path, path), path))
            if found := next((one for one in earlier if snapshot.exists(one)), None):
                paths[document] = found
        self._taken.update(paths.values())
        if unknown := [document for document in documents if document not in paths]:
            for document, path in self._renames(unknown):
                if document not in paths and path not in self._taken:
                    paths[document] = path
                    self._taken.add(path)
        return paths

    def deleted(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """Of the documents that are gone, those that were not renamed."""
        return [path for path in self._gone if path not in self._taken and is_wanted(path) and self._was_document(path)]

    @lazy
    def _gone(self) -> list[str]:
        snapshot = self._snapshot
        paths = (path for path in snapshot.files() if path.lower().endswith(DOCUMENT_EXTENSIONS))
        gone = [path for path in paths if not os.path.isfile(path) or os.path.islink(path)]
        if not gone:
            return []
        # A sparse checkout leaves files out without deleting them.
        listed = (snapshot.repository.ask("ls-files", "-t", "-z") or b"").split(b"\0")
        root = snapshot.repository.root
        sparse = {os.path.normpath(os.path.join(root, os.fsdecode(line[2:]))) for line in listed if line[:1] == b"S"}
        return [path for path in gone if path not in sparse]

    def _was_document(self, path: str) -> bool:
        try:
            self._snapshot.peek(path)
        except LintError:
            return False  # a huge or absent data file is no reason to stop
        return is_root_document(path, self._snapshot)

    def _renames(self, documents: list[Document]) -> Iterator[tuple[Document, str]]:
        """The likeliest first. Git's own guess goes by text, so it misses a move to YAML and a file not yet added."""
        gone = {path: earlier for path in self.deleted(lambda _: True) if (earlier := self._open(path))}
        likeness = {}
        for document in documents if gone else ():
            endpoints = Endpoints(document)
            for path, earlier in gone.items():
                operations = earlier.all_operations
                kept = sum(bool(endpoints.at(one) or endpoints.at(one, with_base=False)) for one in operations)
                share = kept / max(1, min(len(operations), len(document.all_operations)))
                has_stem = os.path.splitext(path)[0] == os.path.splitext(document.file.path)[0]
                has_title = _title(earlier) == _title(document)
                if has_stem or share >= 0.5 or (has_title and kept):
                    likeness[document, path] = (has_stem, kept, has_title, share)
        yield from sorted(likeness, key=likeness.__getitem__, reverse=True)


def _title(document: Document) -> object:
    info = document.raw.get("info")
    return info.get("title") if isinstance(info, dict) else None
