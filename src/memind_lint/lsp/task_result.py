"""One run for the editor, with its findings by file."""

import time
from collections.abc import Mapping

from memind_lint.app.autofix.fixable_run import FixableRun
from memind_lint.app.inputs.documents.input import DocumentInput
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.lsp.reader import EditorReader
from memind_lint.lsp.tasks import Task
from memind_lint.scan.files import NoCodeError


def identity(finding: Finding) -> object:
    """What a finding is known by while lines move."""
    return finding.path, finding.rule, finding.stable_route, finding.message


class TaskResult:
    """`run` is None if the run could not be done, and `failure` then says why."""

    def __init__(
        self, task: Task, buffers: Mapping[str, str], python_rules: bool, earlier: "TaskResult | None"
    ) -> None:
        self.task = task
        self.buffers = dict(buffers)
        self.run: FixableRun | None = None
        self.failure = ""
        self.findings: dict[str, list[Finding]] = {}
        self.texts: dict[str, str] = {}  # of the files with findings, as they were checked
        self.linked: dict[object, Finding] = {}  # the documents' findings, as a run with the code has them
        self.inputs: set[str] = set()
        self._reader: EditorReader = EditorReader(self.buffers, task.folder, earlier._reader if earlier else None)
        started = time.process_time()
        try:
            plan = task.plan(self.buffers, python_rules)
            self._reader.opened, plan.reader = plan.reader.opened, self._reader
            self.run = FixableRun(plan)
            self._sort(self.run)
        except NoCodeError as error:  # a fault only if somebody said that there is code
            self.failure = str(error) if plan.settings.sources else ""
        except (LintError, OSError) as error:
            self.failure = str(error)
        self.seconds = time.process_time() - started

    def _sort(self, run: FixableRun) -> None:
        wanted: set[Finding] = set()
        for input, located in run.inputs:
            # What a document's own rules find comes from a run of its own.
            if not self.task.sources or input.kind != DocumentInput.kind:
                wanted.update(finding for _, finding in located)
                self.texts.update({finding.path: hit.problem.address.file.text for hit, finding in located})
            else:
                self.linked.update({identity(finding): finding for _, finding in located})
        for finding in run.result.findings:
            if finding in wanted:
                self.findings.setdefault(finding.path, []).append(finding)
        self.inputs = run.plan.reader.opened.union(*(one.wanted_paths for one in run.documents))
