"""Works out which documents share files, since a fix to such a file reaches all of them."""

import gc
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from memind_lint.app.documents import open_document
from memind_lint.app.inspection import Inspection
from memind_lint.app.plan import Plan
from memind_lint.core.address import Route
from memind_lint.core.errors import LintError
from memind_lint.fix.edits import Edit
from memind_lint.load.search import documents_below, work_tree
from memind_lint.model.document import Document, UnreadableDocument

_OUTWARD_REFERENCE = re.compile(rb"""\$ref["']?\s*+:(?!\s*+["']#)""").search


def files_of(path: str, plan: Plan) -> set[str]:
    """Those that a document is made of. Empty if a hook passed changed files, and none of them is among these."""
    document = _open_if_composed(path, plan)
    files = document.wanted_paths if isinstance(document, Document) else {path}
    return set() if plan.changed is not None and plan.changed.isdisjoint(files) else files


def _open_if_composed(path: str, plan: Plan) -> Document | UnreadableDocument | None:
    content = plan.reader.peek(path)
    if not _OUTWARD_REFERENCE(content) and b"\0" not in content:  # UTF-16 hides its references
        return None
    gc.collect(0)  # the last one's model
    return open_document(path, plan)


def groups(paths: list[str], plan: Plan) -> list[list[str]]:
    """The documents, with those that share a file together."""
    if len(paths) == 1 and plan.changed is None:
        return [paths]
    group_of: dict[str, set[str]] = {}  # by each of its files
    roots = []
    for path in paths:
        if files := files_of(path, plan):
            roots.append(path)
            files = files.union(*{id(group_of[one]): group_of[one] for one in files if one in group_of}.values())
            group_of.update(dict.fromkeys(files, files))
    found: dict[int, list[str]] = {}
    for path in roots:
        found.setdefault(id(group_of[path]), []).append(path)
    return list(found.values())


class Bystanders:
    """What the documents that are not being fixed take from the files of those that are."""

    def __init__(self, inspection: Inspection) -> None:
        self._users: dict[tuple[str, Route], str] = {}
        self._passers: dict[tuple[str, Route], str] = {}  # of the keys on the way to what is used
        files = {file.path for document in inspection.documents for file in document.files}
        for other in _others(inspection, files):
            if isinstance(other, Document):
                used = [(node.file.path, node.route) for node in other.all_nodes() if node.file.path in files]
            else:
                used = [(path, ()) for path in files if os.path.basename(path) in other.file.text]
            for path, route in used:
                self._users[path, route] = other.file.name
                self._passers.update({(path, route[:depth]): other.file.name for depth in range(len(route))})

    def reached_by(self, edit: Edit) -> str | None:
        """The name of a document that this edit would change too."""
        path, route = edit.address.file.path, edit.address.route
        users = (self._users.get((path, route[:depth])) for depth in range(len(route) + 1))
        return next(filter(None, users), None) or self._passers.get((path, route))


def _others(inspection: Inspection, files: set[str]) -> Iterator[Document | UnreadableDocument]:
    """They are sought among the settings' documents, or else in the folder that holds all these files."""
    plan = Plan(inspection.plan.options)
    roots = {document.file.path for document in inspection.documents}
    folder = os.path.commonpath([os.path.dirname(path) for path in files])
    # A lone file outside any project may lie in a home folder, which is not ours to search.
    is_alone = (files == roots and not work_tree(folder)) or not all(map(os.path.isfile, roots))
    for place in map(plan.reader.resolve, plan.settings.documents or ([] if is_alone else [folder])):
        with suppress(LintError):
            for path in documents_below(place, plan.reader) if os.path.isdir(place) else [place]:
                with suppress(LintError):
                    if path not in files and (other := _open_if_composed(path, plan)):
                        yield other
