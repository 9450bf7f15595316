"""Works out which documents share files, since a fix to such a file reaches all of them."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from memind_lint.app import collector
from memind_lint.app.inputs.documents import open_document
from memind_lint.app.plan import Plan
from memind_lint.config.settings import FILE_NAMES, salvage_settings
from memind_lint.contract.contract import Contract
from memind_lint.core.address import KeyPath
from memind_lint.core.errors import LintError
from memind_lint.edit.edits import Edit
from memind_lint.load.data_file import DataFile
from memind_lint.load.read import Reader
from memind_lint.load.workspace.documents import DOCUMENT_EXTENSIONS, is_root_document, may_be_composed
from memind_lint.load.workspace.paths import folders_above, work_tree
from memind_lint.load.workspace.search import files_below
from memind_lint.model.node import UNREACHED
from memind_lint.model.objects.document import Document

_MOST_KEPT = 4_000_000  # characters of parsed files


class DocumentGroup(NamedTuple):
    """Documents that are fixed together, and all the files that they are made of."""

    documents: list[str]
    files: set[str]


def files_of(path: str, plan: Plan, parsed: list[DataFile] | None = None) -> set[str]:
    """The files that a document is made of. Empty if a hook passed changed files, and none is among these."""
    files = {path}
    if path in plan.options.checked_already:
        return set()
    if may_be_composed(plan.reader.peek(path)):
        collector.free_last_model()
        if isinstance(document := open_document(path, plan), Document):
            files = document.wanted_paths
            if parsed is not None:
                parsed += document.files
    return files if plan.is_affected(files) else set()


def groups(paths: list[str], plan: Plan) -> tuple[list[DocumentGroup], dict[str, DataFile]]:
    """The documents, with those that share a file together; and some of the files that were parsed to find out."""
    group_of: dict[str, DocumentGroup] = {}  # by each of its files
    kept: dict[str, DataFile] = {}
    size = 0
    for path in paths:
        parsed: list[DataFile] = []
        files = files_of(path, plan, parsed)
        if (size := size + sum(len(file.text) for file in parsed)) < _MOST_KEPT:
            kept |= {file.path: file for file in parsed}
        joined = {id(group): group for group in filter(None, map(group_of.get, files))}.values()
        largest = max(joined, key=lambda group: len(group.files), default=DocumentGroup([], set()))
        for group in (*joined, DocumentGroup([path], files)):
            if group is not largest:
                largest.documents.extend(group.documents)
                largest.files.update(group.files)
                group_of.update(dict.fromkeys(group.files, largest))
    order = {path: position for position, path in enumerate(paths)}
    distinct = {id(group): group for group in group_of.values()}.values()
    found = [DocumentGroup(sorted(group.documents, key=order.__getitem__), group.files) for group in distinct]
    return sorted(found, key=lambda group: order[group.documents[0]]), kept


class OtherDocuments:
    """What documents take from the files of groups that they are not in.

    Such a document's settings only say where it lies, since they may be faulty or name Python rules.
    """

    def __init__(self, groups: Sequence[DocumentGroup], listed: Sequence[str], reader: Reader) -> None:
        """`listed` are the documents and folders that the run's settings name."""
        self._reader = reader
        self._users: dict[tuple[str, KeyPath], dict[str, None]] = defaultdict(dict)
        self._passers: dict[tuple[str, KeyPath], dict[str, None]] = defaultdict(dict)  # of keys on the way to a use
        self._files = Counter(path for group in groups for path in group.files)
        apart, meeting = set[str](), list[str]()
        for group in groups:
            is_apart = all(self._files[path] == 1 for path in group.files)
            (apart.update if is_apart else meeting.extend)(group.documents)
        for root in dict.fromkeys([*meeting, *self._search(groups, listed, apart)]):
            for path, route in self._uses(root):
                self._users[path, route][root] = None
                for depth in range(len(route)):
                    self._passers[path, route[:depth]][root] = None

    def reached_by(self, edit: Edit, fixed: Container[str]) -> str | None:
        """The name of a document, other than the `fixed` ones, that this edit would change too."""
        path, route = edit.address.file.path, edit.address.route
        users = [self._users.get((path, route[:depth]), ()) for depth in range(len(route) + 1)]
        others = (root for roots in (*users, self._passers.get((path, route), ())) for root in roots)
        return next((self._reader.name(root) for root in others if root not in fixed), None)

    def _search(self, groups: Sequence[DocumentGroup], listed: Sequence[str], known: Container[str]) -> Iterator[str]:
        around = set(filter(None, map(_surroundings, groups)))
        outermost = sorted(place for place in around if around.isdisjoint(list(folders_above(place))[1:]))
        found = [path for place in outermost for path in files_below(place, DOCUMENT_EXTENSIONS + FILE_NAMES)]
        # A document that the fixed ones reference counts too, though a search may not find it.
        paths = dict.fromkeys([*sorted(self._files), *(path for path in found if not path.endswith(FILE_NAMES))])
        # So does one that any settings list, though git ignores it.
        settings = (salvage_settings(path, self._reader) for path in found if os.path.basename(path) in FILE_NAMES)
        for place in sorted(set(map(self._reader.resolve, chain(listed, *(one.documents for one in settings))))):
            paths |= dict.fromkeys(files_below(place, DOCUMENT_EXTENSIONS) if os.path.isdir(place) else [place])
        for path in paths:
            with suppress(LintError):
                if path not in known and self._reader.exists(path) and is_root_document(path, self._reader):
                    yield path

    def _uses(self, root: str) -> list[tuple[str, KeyPath]]:
        text = b""
        with suppress(LintError):
            text = self._reader.peek(root)
            if root not in self._files and not may_be_composed(text):
                return []
            collector.free_last_model()
            file = self._reader.load(root)
            if not file.syntax_error:
                nodes = Document(file, self._reader, Contract({})).all_nodes()
                # A document's own file counts only where its operations lead, so a library of components can be fixed.
                used = (
                    node
                    for node in nodes
                    if node.file is not file or (node.phase != UNREACHED and node.route not in ((), ("components",)))
                )
                return [(node.file.path, node.route) for node in used if node.file.path in self._files]
        text = text.replace(b"\0", b"")
        return [(path, ()) for path in self._files if os.fsencode(os.path.basename(path)) in text]


def _surroundings(group: DocumentGroup) -> str | None:
    """Where other documents may lie. A lone file outside git may lie in a home folder, which is not ours to search."""
    if not all(map(os.path.isfile, group.documents)):
        return None
    folder = os.path.commonpath([os.path.dirname(path) for path in group.files])
    return work_tree(folder) or (folder if group.files.difference(group.documents) else None)
