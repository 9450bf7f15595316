"""`--against GITREF`: pairs the documents of a run with their versions at a commit, and finds those that are gone."""

import os
from collections.abc import Iterator
from contextlib import suppress

from memind_lint.app.inputs.against.former_inputs import FormerInputs
from memind_lint.app.kinds import named_paths
from memind_lint.app.options import STANDARD_INPUT
from memind_lint.app.plan import Plan
from memind_lint.config.settings import FILE_NAME
from memind_lint.core.address import Address, WholeFile
from memind_lint.core.cached import cached_property
from memind_lint.core.errors import LintError
from memind_lint.core.gaps import Gap, Unchecked, Unknown
from memind_lint.core.words import quote
from memind_lint.diff.comparison import Versions
from memind_lint.diff.gaps import BY_HAND, COMPARISON
from memind_lint.diff.git.history import History
from memind_lint.diff.git.repository import Repository, UnavailableError
from memind_lint.diff.git.snapshot import Snapshot
from memind_lint.load.read import Reader
from memind_lint.load.workspace.documents import is_root_document
from memind_lint.load.workspace.paths import is_within, work_tree
from memind_lint.model.objects.document import Document


def open_version(path: str, name: str, reader: Reader, plan: Plan, later_path: str) -> Document:
    """A version of a document, read under the contract that its successor has now."""
    file = reader.load(path)
    if file.syntax_error:
        raise LintError(f"{name} does not parse. {file.syntax_error[0]}")
    return Document(file, reader, plan.policy(later_path).contract)


def repositories_of(documents: list[Document], plan: Plan, ref: str) -> dict[str, list[Document]]:
    """The documents by the repository in which the ref is looked up. The run's own may have none left."""
    may_have_lost = not named_paths(plan.options) or plan.root in map(work_tree, plan.named_folders)
    trees: dict[str, list[Document]] = {}
    roots: dict[str, str] = {}
    for document in documents:
        path = document.file.path
        if os.path.basename(path) == STANDARD_INPUT:
            raise LintError(f"--against: there is no file {quote(ref)}, and standard input has no history in git")
        if not (tree := work_tree(os.path.dirname(path))):
            raise LintError(
                f"--against: there is no file {quote(ref)}, and {document.file.name} is not in a git repository"
            )
        if tree not in roots:
            roots[tree] = _superproject(tree, plan.root)
        trees.setdefault(roots[tree], []).append(document)
    if may_have_lost and work_tree(plan.root):
        trees.setdefault(plan.root, [])
    return trees


def _superproject(tree: str, run_root: str) -> str:
    """The outermost repository that pins this one, but none above that of the run."""
    while tree != run_root and (outer := work_tree(os.path.dirname(tree))) and outer != tree:
        if not Repository(outer).pins(tree):
            break
        tree = outer
    return tree


def names_file(against: str, plan: Plan) -> bool:
    """Whether `--against` names a file rather than a ref. A pipe counts, as in `<(git show ...)`."""
    path = os.path.join(plan.reader.folder, against)
    is_on_disk = os.path.exists(path) and not os.path.isdir(path)
    return is_on_disk or (against.isprintable() and plan.reader.resolve(against) in plan.reader.buffers)


def snapshot_at(root: str, ref: str, plan: Plan) -> Snapshot:
    repository = Repository(root)
    if commit := repository.commit(ref):
        return Snapshot(repository, commit, ref, plan.reader.folder)
    if repository.commit(f"origin/{ref}"):
        advice = f"did you mean {quote(f'origin/{ref}')}?"
    elif repository.is_shallow:
        advice = 'this clone is shallow, so run "git fetch --unshallow", or check out with "fetch-depth: 0" in CI'
    else:
        advice = 'check its spelling, or get it with "git fetch"'
    clone = "this clone" if root == plan.root else f"the repository {plan.reader.name(root)}"
    raise LintError(f"--against: {quote(ref)} is neither a file nor a git ref in {clone}; {advice}")


class Pairing:
    """The versions to compare in one repository, and a gap for each comparison that cannot be made."""

    def __init__(self, snapshot: Snapshot, documents: list[Document], plan: Plan) -> None:
        self._snapshot, self._documents, self._plan = snapshot, documents, plan
        self._earlier: dict[str, Document | str] = {}  # or why it cannot be read
        self._history = History(snapshot, self._open)
        self._has_unreadable = False
        self.gaps: list[Gap] = []
        self.notes: list[str] = []
        self.new: list[Document] = []
        self.versions = list(self._present())
        self.ignored = _ignored(self.new)
        self.versions += self._deleted()

    def _open(self, path: str, later_path: str | None = None) -> Document | None:
        """The earlier version, or None if it is unreadable: that must not stop the change that mends it."""
        if path not in self._earlier:
            try:
                self._earlier[path] = open_version(path, "it", self._snapshot, self._plan, later_path or path)
            except UnavailableError:
                raise
            except LintError as error:
                self._earlier[path] = str(error).partition("; ")[0]
        earlier = self._earlier[path]
        return earlier if isinstance(earlier, Document) else None

    def _present(self) -> Iterator[Versions]:
        snapshot, plan = self._snapshot, self._plan
        named = [*plan.options.paths, *plan.settings.documents]
        links = {plan.reader.resolve(name): plan.reader.absolute(name) for name in named}
        paths = self._history.paths_of(self._documents, links)
        for document in self._documents:
            now, path = document.file.path, paths.get(document)
            old = self._open(path, now) if path else None
            yield old, document
            if path and not old:
                self._note_unreadable(path, document.address, "This document was not compared")
            elif path and path != now:
                self.notes.append(f"{document.file.name} was compared with {snapshot.name(path)} at {snapshot.ref}.")
            elif not path and (folder := snapshot.unread_submodule_around(now)):
                cause = f"at {snapshot.ref} it lay in the submodule {snapshot.name(folder)}, which is not at hand"
                self._note(document.address, f"This document was not compared, since {cause}; {BY_HAND}")
            elif not path:
                self.new.append(document)

    @cached_property
    def others(self) -> list[Versions]:
        """The run's documents that another project or no changed file claims. An operation may have moved there."""
        plan, documents = self._plan, []
        opened = {document.file.path for document in self._documents}
        for path in plan.all_documents:
            if path not in opened and is_within(path, self._snapshot.repository.root):
                try:
                    documents.append(open_version(path, path, plan.reader, plan, path))
                except LintError:
                    self._has_unreadable |= plan.changed is None and is_root_document(path, plan.reader)
        with suppress(UnavailableError):  # whoever compares those says so
            paths = self._history.paths_of(documents, {})
            return [(self._open(paths[one], one.file.path) if one in paths else None, one) for one in documents]
        return []

    def _deleted(self) -> Iterator[Versions]:
        snapshot, plan, history = self._snapshot, self._plan, self._history
        former = FormerInputs(snapshot, plan)
        if former.fault and plan.owns(plan.reader.folder):
            cause = f"the settings at {snapshot.ref} cannot be read ({former.fault.partition('; ')[0]})"
            message = f"Documents that are no longer listed were not looked for, since {cause}; {BY_HAND}"
            self._note(self._whole(plan.settings.path or plan.reader.absolute(FILE_NAME)), message)
        snapshot.enter_submodules(former.touches)

        def is_wanted(path: str) -> bool:
            return former.holds(path) and plan.owns(path) and path not in plan.options.checked_already

        if history.deleted(is_wanted):
            _ = self.others  # one of them may be a deleted document under its new name
        for path in history.deleted(is_wanted):
            if not (old := self._open(path)):
                self._note_unreadable(path, self._whole(path), "What was deleted with this document is not known")
            elif self._has_unreadable:
                message = "This document is gone, and may be one that cannot be read now; correct that one"
                self.gaps.append(Unchecked(old.address, COMPARISON, message, explained_by="openapi/syntax"))
            else:
                yield old, None
        for path, cause in history.unavailable.items():
            if is_wanted(path):
                self._note(self._whole(path), f"This deleted file may have been a document, but {cause}")
        self._note_unread_submodules(former)
        self._note_unlisted(former)

    def _note_unread_submodules(self, former: FormerInputs) -> None:
        """A submodule that is still there, and holds no listed document, is most likely no part of the API."""
        snapshot = self._snapshot
        for folder in snapshot.unread_submodules:
            if former.touches(folder) and self._plan.owns(folder):
                is_listed = any(is_within(path, folder) for path in former.listed)
                kind = Unknown if os.path.isdir(folder) and not is_listed else Unchecked
                message = (
                    f"Deleted documents were not looked for in the submodule {snapshot.name(folder)}, since the commit "
                    f"that {snapshot.ref} pins is not at hand; fetch it, or {BY_HAND}"
                )
                place = self._whole(os.path.join(snapshot.repository.root, ".gitmodules"))
                self.gaps.append(kind(place, "submodule(s) whose earlier files are not at hand", message))

    def _note_unlisted(self, former: FormerInputs) -> None:
        """Striking a document from the settings must not take a break in it past the comparison unseen."""
        plan = self._plan
        checked = set(plan.all_documents)

        def is_wanted(path: str) -> bool:
            return former.held(path) and path not in checked and plan.owns(path)

        for path in () if former.is_named or former.fault else self._history.kept(is_wanted):
            message = (
                f"This document was checked at {self._snapshot.ref} and no longer is, so it was not compared; "
                'list it under "documents" in the settings'
            )
            self._note(self._whole(path), message)

    def _note_unreadable(self, path: str, address: Address, what: str) -> None:
        name = f"{self._snapshot.name(path)} at {self._snapshot.ref}"
        self._note(address, f"{what}, since {name} cannot be read ({self._earlier[path]}); {BY_HAND}")

    def _note(self, address: Address, message: str) -> None:
        self.gaps.append(Unchecked(address, COMPARISON, message))

    def _whole(self, path: str) -> Address:
        return Address(WholeFile(path, self._plan.reader.name(path), ""), ())


def _ignored(documents: list[Document]) -> list[Document]:
    """The documents that git ignores. Each would be new at every ref, and so would always pass."""
    by_tree: dict[str, list[bytes]] = {}
    for path in (document.file.path for document in documents):
        by_tree.setdefault(work_tree(os.path.dirname(path)) or "", []).append(os.fsencode(path) + b"\0")
    ignored: set[bytes] = set()
    for tree, paths in by_tree.items():
        ignored.update(
            (Repository(tree).ask("check-ignore", "-z", "--stdin", given=b"".join(paths)) or b"").split(b"\0")
        )
    return [document for document in documents if os.fsencode(document.file.path) in ignored]


def divergence(snapshot: Snapshot) -> list[str]:
    """A note if the ref has commits that this branch lacks, since what those added looks like a removal."""
    repository = snapshot.repository
    base = repository.commit("HEAD") and repository.ask("merge-base", snapshot.commit, "HEAD")
    if not base or base.decode().strip() == snapshot.commit:
        return []
    return [
        f"{snapshot.ref} has commits that this branch lacks, and what they added counts as removed; "
        f"merge it, or compare with {base.decode()[:12]}, where the two parted."
    ]
