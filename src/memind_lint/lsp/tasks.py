"""Works out which runs of the linter speak of an open file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from memind_lint.app.autofix.shared_files import files_of
from memind_lint.app.discovery import Discovery
from memind_lint.app.kinds import SOURCE
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.config.projects import DEFAULTS, Projects
from memind_lint.config.settings import FILE_NAMES
from memind_lint.core.errors import LintError
from memind_lint.load.read import Reader
from memind_lint.load.workspace.documents import is_meant_as_document
from memind_lint.load.workspace.paths import folders_above, is_within, work_tree
from memind_lint.scan.languages import CODE_EXTENSIONS


class Task(NamedTuple):
    """The command in a project's folder. With `sources` it checks code, and the documents are there to compare with."""

    folder: str
    documents: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    other_paths: frozenset[str] = frozenset()  # the code of other projects, which may lie within `sources`
    ignore: tuple[str, ...] = ()

    def plan(self, buffers: Mapping[str, str], python_rules: bool) -> Plan:
        options = Options(self.documents, self.sources, folder=self.folder, ignore=self.ignore)
        plan = Plan(options._replace(buffers=buffers, python_rules=python_rules))
        plan.other_paths = set(self.other_paths)
        if self.sources:
            plan.found = dict.fromkeys(self.documents, False)
        return plan


class TaskFinder:
    """Asks the discovery that a commit hook uses, from where the hook runs, so that the two agree."""

    def __init__(self, buffers: Mapping[str, str]) -> None:
        self.workspace: Sequence[str] = ()
        self._buffers = buffers
        self._discoveries: dict[str, Discovery] = {}  # by the folder that each starts in
        self._documents: set[str] = set()  # all that those have found
        self.parts: dict[str, set[str]] = {}  # the files that each document is made of

    def forget(self, path: str) -> None:
        """A file has changed on disk."""
        if os.path.basename(path) in FILE_NAMES or (path in self._documents) != self._is_document(path):
            self._discoveries.clear()
            self._documents.clear()
        if path not in self._buffers:
            self.parts = {document: parts for document, parts in self.parts.items() if path not in parts}

    def tasks_for(self, path: str) -> list[Task]:
        """Documents are checked apart from code, so that they need not wait for it."""
        above = [folder for folder in folders_above(os.path.dirname(path)) if os.path.isdir(folder)]
        top = work_tree(above[0]) or next((folder for folder in above if folder in self.workspace), None)
        is_code, is_document = path.endswith(CODE_EXTENSIONS), self._is_document(path)
        nearest = above[0]
        with suppress(LintError, OSError):
            nearest = os.path.dirname(Projects(None, Reader(self._buffers, top or nearest)).of(path)) or top or ""
        if not nearest and (is_code or is_document):  # it may lie in a home folder, which is not ours to search
            return [Task(above[0], sources=(path,)) if is_code else Task(above[0], (path,))]
        # Another project's faulty settings must not keep this one's files from being checked.
        for start in dict.fromkeys(filter(None, (top, nearest or above[0]))):
            with suppress(LintError, OSError):
                discovery = self._discovery(start)
                return list(self._of_code(path, discovery) if is_code else self._of_data(path, is_document, discovery))
        # The run fails in the same way, and says why in the file.
        if is_document:
            return [Task(nearest, (path,))]
        return [Task(nearest or above[0])] if is_code or any(path in parts for parts in self.parts.values()) else []

    def _discovery(self, folder: str) -> Discovery:
        if folder not in self._discoveries:
            discovery = Discovery(Options(folder=folder, changed=True, buffers=self._buffers))
            self._documents.update(*discovery.documents.values())
            self._discoveries[folder] = discovery
        return self._discoveries[folder]

    def _of_code(self, path: str, discovery: Discovery) -> Iterator[Task]:
        tasks = {project: _code_task(project, discovery) for project in discovery.paths}
        holders = {one: task for one, task in tasks.items() if any(is_within(path, source) for source in task.sources)}
        nearest = discovery.projects.of(path)
        settings = discovery.projects.settings(nearest)
        if holders:
            yield from [holders[nearest]] if nearest in holders else holders.values()
        elif not settings.inputs:
            yield _code_task(nearest, discovery)._replace(sources=(settings.folder,))
        elif any(is_within(path, os.path.realpath(source)) for source in settings.sources):  # a folder that is new
            yield _code_task(nearest, discovery)._replace(sources=tuple(settings.sources))

    def _of_data(self, path: str, is_document: bool, discovery: Discovery) -> Iterator[Task]:
        """A document is checked by each project that has it, and any other file through the documents that use it."""
        found = {}
        for project, documents in discovery.documents.items():
            roots = [path] if is_document else self._documents_with(path, project, discovery)
            if roots := [root for root in roots if root in documents]:
                found[project] = tuple(roots)
        if is_document and not found:
            found[discovery.projects.of(path)] = (path,)
        for project, checked in found.items():
            yield Task(_folder_of(project, discovery), checked)
        servers = (
            one for checked in found.values() for root in checked for one in discovery.serving_projects.get(root, ())
        )
        yield from (task for one in dict.fromkeys(servers) if (task := _code_task(one, discovery)).sources)

    def _documents_with(self, path: str, project: str, discovery: Discovery) -> list[str]:
        documents = discovery.documents[project]
        if unread := [root for root in documents if root not in self.parts]:
            self.parts |= {root: {root} for root in unread}
            with suppress(LintError):
                plan = Task(_folder_of(project, discovery), tuple(unread)).plan(self._buffers, python_rules=False)
                for root in unread:
                    with suppress(LintError):
                        self.parts[root] = files_of(root, plan)
        return [root for root in documents if path in self.parts[root]]

    def _is_document(self, path: str) -> bool:
        with suppress(LintError):
            text = self._buffers.get(path) or Reader().peek(path).decode(errors="replace")
            is_data = not path.endswith((*CODE_EXTENSIONS, ".md"))
            return is_data and is_meant_as_document(text.removeprefix("\ufeff"), path)
        return False


def _folder_of(project: str, discovery: Discovery) -> str:
    return discovery.folder if project == DEFAULTS else os.path.dirname(project)


def _code_task(project: str, discovery: Discovery) -> Task:
    sources = {one: share.get(SOURCE, []) for one, share in discovery.paths.items()}
    own = tuple(sources.pop(project, ()))
    others = frozenset(path for paths in sources.values() for path in paths)
    documents = tuple(discovery.served_documents(project))
    # A task reads one project's code, and another's may hold an operation's handler.
    is_shared = any(len(discovery.serving_projects.get(path, ())) > 1 for path in documents)
    return Task(_folder_of(project, discovery), documents, own, others, ("source/stale-operation",) * is_shared)
