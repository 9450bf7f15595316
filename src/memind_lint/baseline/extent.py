"""Which of a baseline's entries a run has examined. Only those can be called stale, and dropped."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import cache

from memind_lint.baseline.file import Baseline, Entry
from memind_lint.load.search import DOCUMENT_EXTENSIONS, is_within

# These compare code with documents, and find nothing in a run that has only one of the two.
_NEED_BOTH = ("source/undocumented-route", "source/stale-operation")


class Names:
    """Between absolute paths and a baseline's own, which start at its folder and so hold wherever a run starts."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.of = cache(self._of)

    def _of(self, path: str) -> str:
        try:
            return os.path.relpath(path, self._folder).replace(os.sep, "/")
        except ValueError:  # on another drive
            return path.replace(os.sep, "/")

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._folder, name))


def other_spellings(path: str) -> list[str]:
    """The same document as JSON or YAML."""
    stem, extension = os.path.splitext(path)
    is_data = extension.lower() in DOCUMENT_EXTENSIONS
    return [stem + other for other in DOCUMENT_EXTENSIONS if other != extension] if is_data else []


class Extent:
    """All paths are absolute. `folders` are those in which the run would have found a file, had it been there."""

    def __init__(
        self,
        baseline: Baseline,
        names: Names,
        *,
        rules: Collection[str],
        files: Collection[str],
        documents: Collection[str],
        sources: Sequence[str],
        folders: Sequence[str],
    ) -> None:
        self._names, self._rules, self._files, self._folders = names, rules, files, folders
        self._documents, self._sources = documents, sources
        self.other_documents = self._left_out(baseline.documents, lambda path: _is_among(path, documents))
        self.other_sources = self._left_out(baseline.sources, lambda path: any(is_within(path, one) for one in sources))
        self._covers = cache(self._covers_file)

    def _left_out(self, recorded: list[str], is_covered: Callable[[str], bool]) -> list[str]:
        paths = {name: self._names.path(name) for name in recorded}
        return [name for name, path in paths.items() if not is_covered(path) and not self._is_deleted(path)]

    def _is_deleted(self, path: str) -> bool:
        """Outside what the run looked through, a missing file may just not have been generated or checked out."""
        is_watched = any(is_within(path, folder) for folder in self._folders)
        return is_watched and not any(map(os.path.exists, (path, *other_spellings(path))))

    def covers(self, entry: Entry) -> bool:
        return self._covers(entry.file, entry.rule)

    def _covers_file(self, name: str, rule: str) -> bool:
        path = self._names.path(name)
        if rule not in self._rules:
            return False
        if path not in self._files and self._is_deleted(path):
            return True
        # What is found in a shared file depends on the documents or the handlers that lead to it, and none may.
        has_all_documents = bool(self._documents) and not self.other_documents
        has_all_code = bool(self._sources) and not self.other_sources
        if rule in _NEED_BOTH:
            return has_all_documents and has_all_code
        return has_all_code if path.endswith((".py", ".java")) else has_all_documents or path in self._documents


def _is_among(path: str, documents: Collection[str]) -> bool:
    """A document that went from JSON to YAML is still the one that was recorded."""
    return path in documents or (not os.path.exists(path) and any(one in documents for one in other_spellings(path)))
