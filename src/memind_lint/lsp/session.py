"""The editor's open files, the runs that speak of them, and which of those are out of date."""

import os
from collections.abc import Iterator

from memind_lint.config.settings import FILE_NAMES
from memind_lint.core.finding import Finding
from memind_lint.load.workspace.paths import is_within
from memind_lint.lsp.task_result import TaskResult, identity
from memind_lint.lsp.tasks import Task, TaskFinder
from memind_lint.scan.languages import CODE_EXTENSIONS


class Session:
    """Paths are absolute, with symlinks resolved."""

    def __init__(self) -> None:
        self.python_rules = False
        self.buffers: dict[str, str] = {}
        self.finder = TaskFinder(self.buffers)
        self.tasks: dict[str, list[Task]] = {}  # for each open file
        self.checks: dict[Task, TaskResult] = {}
        self.stale: set[Task] = set()

    def edit(self, path: str, text: str) -> None:
        """A file has been opened or typed in."""
        self.buffers[path] = text
        if not self.tasks.get(path):
            self.tasks[path] = self.finder.tasks_for(path)
        self._outdate(path)

    def close(self, path: str) -> None:
        self.buffers.pop(path, None)
        self.tasks.pop(path, None)
        self._outdate(path)

    def saved(self, paths: list[str]) -> None:
        """Files have changed on disk, which may change what the open ones belong to."""
        for path in paths:
            self.finder.forget(path)
        self.tasks = {path: self.finder.tasks_for(path) for path in self.buffers}
        self._outdate(*paths)

    def _outdate(self, *paths: str) -> None:
        wanted = {task for tasks in self.tasks.values() for task in tasks}
        self.checks = {task: check for task, check in self.checks.items() if task in wanted}
        self.stale = {task for task in wanted if task in self.stale or any(self._reads(task, path) for path in paths)}
        self.stale |= wanted - self.checks.keys()

    def _reads(self, task: Task, path: str) -> bool:
        check = self.checks.get(task)
        if not check or not check.run or path in check.inputs or os.path.basename(path) in FILE_NAMES:
            return True
        folders = [*check.run.plan.rule_sources.paths, *(task.sources if path.endswith(CODE_EXTENSIONS) else ())]
        return any(is_within(path, os.path.realpath(folder)) for folder in folders)

    def run(self, task: Task) -> TaskResult:
        self.stale.discard(task)
        check = self.checks[task] = TaskResult(task, self.buffers, self.python_rules, self.checks.get(task))
        for document in check.run.documents if check.run else ():
            self.finder.parts[document.file.path] = document.wanted_paths
        return check

    def findings_in(self, path: str) -> Iterator[tuple[Finding, TaskResult]]:
        """The findings of an open file's own runs, or else of any. A run that saw another text has none to show."""
        seen: set[object] = set()
        for task in self.tasks.get(path) or self.checks:
            check = self.checks.get(task)
            if check and check.buffers.get(path) is self.buffers.get(path):
                for finding in check.findings.get(path, ()):
                    if (
                        key := (finding.line, finding.column, finding.rule, finding.message)
                    ) not in seen and self._link(finding):
                        seen.add(key)
                        yield finding, check

    def _link(self, finding: Finding) -> bool:
        """Gives a document's finding its place in code, from the last run there. False if the code shows it already."""
        for check in self.checks.values():
            if linked := check.linked and check.linked.get(identity(finding)):
                finding.related = linked.related
                return linked.repeats is None
        return True

    def failures_in(self, path: str) -> list[str]:
        checks = (self.checks.get(task) for task in self.tasks.get(path, ()))
        return list(dict.fromkeys(check.failure for check in checks if check and check.failure))
