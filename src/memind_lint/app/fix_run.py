"""A run with `--fix` or `--diff`."""

import gc
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache

from memind_lint.app.documents import open_document
from memind_lint.app.mending import Mending
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.app.run import run
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.core.result import Result
from memind_lint.core.words import counted, joined
from memind_lint.fix.drafts import Draft, is_writable, write_together
from memind_lint.fix.edits import Refusal
from memind_lint.fix.patch import unified
from memind_lint.fixers import FIXERS
from memind_lint.model.document import Document

_MOST_PLACES = 3


class FixRun:
    def __init__(self, plan: Plan, unsafe: bool, write: bool) -> None:
        self._plan, self._unsafe, self._write = plan, unsafe, write
        self._drafts: list[Draft] = []  # kept only for the patch
        self._files_fixed = 0
        self._fixed: Counter[str] = Counter()
        self._skipped: list[tuple[Finding, str]] = []
        self._unwritten: list[str] = []
        self._buffers = dict(plan.options.buffers or {})
        for path in plan.documents:
            if not os.path.isfile(path):
                if write:
                    raise LintError(f"{plan.reader.name(path)} is not a file that can be written back; use --diff")
                plan.reader.buffers[path] = self._buffers[path] = plan.reader.content(path)  # a pipe is read once

    def carry_out(self) -> tuple[Result, bytes]:
        plan, options = self._plan, self._plan.options
        result = None
        groups = self._groups()
        for done, paths in enumerate(groups):
            if options.progress:
                options.progress(plan.reader.name(paths[0]), done, len(groups))
            if done:
                gc.collect(0)  # the last group's models
            result = self._mend(paths)
            if paths != plan.documents:
                result = None
        if not result or plan.sources or options.against or options.update_baseline:
            unsaved = {draft.path: draft.file for draft in self._drafts}
            update = options.update_baseline and self._write
            result = run(self._options()._replace(buffers=self._buffers | unsaved, update_baseline=update))
        # What has just been skipped is not to be offered again.
        skipped = {(finding.path, finding.route, finding.rule) for finding, _ in self._skipped}
        for finding in result.findings if skipped else ():
            if (finding.path, finding.route, finding.rule) in skipped:
                finding.fixable = None
        result.notes += self._notes()
        drafts = sorted(self._drafts, key=lambda draft: draft.name)
        return result, "".join(line for draft in drafts for line in unified(draft)).encode(errors="surrogateescape")

    def _options(self) -> Options:
        return self._plan.options._replace(buffers=self._buffers)

    def _groups(self) -> list[list[str]]:
        """Documents that share a file are fixed together."""
        plan = self._plan
        paths = [path for path in plan.documents if not FIXERS.keys().isdisjoint(plan.policy(path).severities)]
        if len(paths) == 1 and plan.changed is None:
            return [paths]
        groups: dict[str, set[str]] = {}  # by each of their files
        roots = []
        for path in paths:
            gc.collect(0)
            if isinstance(document := open_document(path, plan), Document):
                roots.append(path)
                files = {file.path for file in document.files}
                files = files.union(*{id(groups[one]): groups[one] for one in files if one in groups}.values())
                groups.update(dict.fromkeys(files, files))
        by_group: dict[int, list[str]] = {}
        for path in roots:
            by_group.setdefault(id(groups[path]), []).append(path)
        return list(by_group.values())

    def _mend(self, paths: list[str]) -> Result | None:
        """What remains in these documents, or None if their fixes could not be written."""
        plan = self._plan
        options = self._options()._replace(
            paths=paths, sources=(), against=None, changed=False, update_baseline=False, progress=None
        )
        if plan.options.update_baseline and not (plan.baseline and os.path.exists(plan.baseline)):
            options = options._replace(baseline=None, settings_baseline=False)
        obstacle = cache(
            lambda path: f"{plan.reader.name(path)} is read-only" * (self._write and not is_writable(path))
        )
        mending = Mending(options, self._unsafe, obstacle)
        plan.reader.opened |= mending.inspection.plan.reader.opened
        drafts = list(mending.drafts.values())
        try:
            if self._write:
                write_together(drafts)
        except Refusal as refusal:
            self._unwritten.append(f"Not fixed, since {refusal}: {counted(mending.fixed.total(), 'finding')}.")
            return None
        self._drafts += [] if self._write else drafts
        self._files_fixed += len(drafts)
        self._fixed += mending.fixed
        self._skipped += mending.skipped
        return mending.inspection.result

    def _notes(self) -> Iterator[str]:
        if self._fixed:
            rules = joined(f"{number:,} {rule}" for rule, number in self._fixed.most_common())
            amount = f"{counted(self._fixed.total(), 'finding')} in {counted(self._files_fixed, 'file')}"
            yield f"{'Fixed' if self._write else 'Would fix'} {amount}: {rules}."
        else:
            yield "Nothing was fixed." if self._write else "Nothing would be fixed."
        yield from self._unwritten
        by_cause: dict[tuple[str, str], list[Finding]] = {}
        for finding, reason in sorted(self._skipped, key=lambda pair: (pair[0].file, pair[0].line, pair[0].column)):
            by_cause.setdefault((reason, finding.rule), []).append(finding)
        for (reason, rule), findings in by_cause.items():
            places = [f"{finding.file}:{finding.line}:{finding.column}" for finding in findings[:_MOST_PLACES]]
            places += [f"{len(findings) - _MOST_PLACES:,} more"] if len(findings) > _MOST_PLACES else []
            yield f"Not fixed, since {reason}: {rule} at {joined(places)}."
