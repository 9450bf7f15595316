"""Keeps fixes out of the files that they may not change."""

import os
from collections.abc import Iterable, Sequence

from memind_lint.app.autofix.shared_files import DocumentGroup, OtherDocuments
from memind_lint.app.plan import Plan
from memind_lint.core.cached import cached_property
from memind_lint.core.errors import LintError
from memind_lint.edit.edits import Edit, Refusal, changing
from memind_lint.edit.pending import is_writable
from memind_lint.load.read import Reader
from memind_lint.load.workspace.foreign import foreign_files


class ProtectedFiles:
    """One instance serves a run, so git is asked and other documents are read once, and only if there is a fix.

    Unless it `writes`, a document that is named gets its patch wherever it lies: that of a generated one lists what
    to change in the code.
    """

    def __init__(self, groups: Sequence[DocumentGroup], plans: Sequence[Plan], writes: bool) -> None:
        self._groups, self._writes = groups, writes
        self._buffers, self._folder = plans[0].options.buffers, plans[0].reader.folder
        self._listed = [path for plan in plans for path in plan.settings.documents]
        self._named = set() if writes else {path for plan in plans for path, named in plan.found.items() if named}
        self._unwritable: dict[str, bool] = {}

    @cached_property
    def _foreign(self) -> dict[str, str]:
        found = foreign_files({path for group in self._groups for path in group.files}, self._folder)
        for group in self._groups:
            if all(path in self._named and path in found for path in group.documents):
                for path in group.files:
                    found.pop(path, None)
        return found

    @cached_property
    def _others(self) -> OtherDocuments | LintError:
        try:
            return OtherDocuments(self._groups, self._listed, Reader(self._buffers, self._folder))
        except LintError as error:
            return error

    def is_foreign(self, path: str) -> bool:
        return path in self._foreign

    def refuse_edits(self, edits: Iterable[Edit], fixed: set[str]) -> None:
        """Raises `Refusal` if these edits, made for the `fixed` documents, reach where they may not."""
        for edit in changing(edits):
            file = edit.address.file
            if reason := self._foreign.get(file.path):
                raise Refusal(f"{file.name} {reason}")
            if file.path not in self._unwritable:
                self._unwritable[file.path] = self._writes and os.path.isfile(file.path) and not is_writable(file.path)
            if self._unwritable[file.path]:
                raise Refusal(f"{file.name} is read-only")
            if isinstance(self._others, LintError):
                raise Refusal(f"other documents may share the file ({self._others})")
            if other := self._others.reached_by(edit, fixed):
                raise Refusal(f"it would also change {other}, which is not being fixed with it")
