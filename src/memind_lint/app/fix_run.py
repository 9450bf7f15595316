"""A run with `--fix` or `--diff`."""

import gc
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from memind_lint.app.mending import Mending
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.app.run import run
from memind_lint.app.sharing import groups
from memind_lint.app.workers import spread
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.core.result import Result
from memind_lint.core.words import counted, joined
from memind_lint.fix.drafts import Draft, is_writable, write_together
from memind_lint.fix.edits import Refusal
from memind_lint.fix.patch import unified
from memind_lint.fix.splices import spliced
from memind_lint.fixers import FIXERS
from memind_lint.load.read import Reader
from memind_lint.load.search import is_within

_MOST_PLACES = 3
_BYTES_PER_WORKER = 400_000


class _Mended(NamedTuple):
    """One group of documents as plain data, so that it can come back from another process."""

    drafts: list[Draft]
    fixed: Counter[str]
    skipped: list[tuple[Finding, str]]
    opened: set[str]
    result: Result | None


def _mend(options: Options, unsafe: bool, write: bool, keeps_result: bool, paths: list[str]) -> _Mended:
    gc.collect(0)  # the last group's models
    obstacle = cache(lambda path: f"{Reader().name(path)} is read-only" * (write and not is_writable(path)))
    mending = Mending(options._replace(paths=paths), unsafe, obstacle)
    opened, result = mending.inspection.plan.reader.opened, mending.inspection.result if keeps_result else None
    return _Mended(list(mending.drafts.values()), mending.fixed, mending.skipped, opened, result)


class FixRun:
    def __init__(self, plan: Plan, unsafe: bool, write: bool) -> None:
        self._plan, self._unsafe, self._write = plan, unsafe, write
        self._drafts: list[Draft] = []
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
        options, result = self._plan.options, None
        # All are mended first, so that a run which cannot be done has written nothing.
        for mended in list(self._mended()):
            result = mended.result if self._accept(mended) else None
        if not result:
            unsaved = {} if self._write else {one.path: spliced(one.original, one.splices) for one in self._drafts}
            update = options.update_baseline and self._write
            result = run(options._replace(buffers=self._buffers | unsaved, update_baseline=update))
        # What has just been skipped is not to be offered again.
        skipped = {(finding.path, finding.route, finding.rule) for finding, _ in self._skipped}
        for finding in result.findings if skipped else ():
            if (finding.path, finding.route, finding.rule) in skipped:
                finding.fixable = None
        result.notes += self._notes()
        return result, b"" if self._write else self._patch(result)

    def _mended(self) -> Iterator[_Mended]:
        """Documents that share a file are fixed together."""
        plan, given = self._plan, self._plan.options
        paths = [path for path in plan.documents if not FIXERS.keys().isdisjoint(plan.policy(path).severities)]
        together = groups(paths, plan)
        differs = plan.sources or given.against or given.update_baseline or given.select
        is_whole_run = together == [plan.documents] and not differs
        options = given._replace(
            sources=(), against=None, changed=False, update_baseline=False, progress=None, buffers=self._buffers
        )
        if given.select:
            options = options._replace(select=(*given.select, "openapi"))  # no fix may spoil the document
        if not is_whole_run:
            options = options._replace(mark_fixable=False, coverage=False)
        if given.update_baseline and not (plan.baseline and os.path.exists(plan.baseline)):
            options = options._replace(baseline=None, settings_baseline=False)
        size = sum(map(os.path.getsize, paths)) if given.parallel and not self._buffers else 0
        work = partial(_mend, options, self._unsafe, self._write, is_whole_run)
        mended = spread(work, together, size // _BYTES_PER_WORKER)
        for done, group in enumerate(together):
            if given.progress:
                given.progress(plan.reader.name(group[0]), done, len(together))
            yield next(mended)

    def _accept(self, mended: _Mended) -> bool:
        """False if its fixes could not be written."""
        self._plan.reader.opened |= mended.opened
        try:
            write_together(mended.drafts if self._write else [])
        except Refusal as refusal:
            self._unwritten.append(f"Not fixed, since {refusal}: {counted(mended.fixed.total(), 'finding')}.")
            return False
        self._drafts += mended.drafts
        self._fixed += mended.fixed
        self._skipped += mended.skipped
        return True

    def _patch(self, result: Result) -> bytes:
        """No tool applies a patch above its own folder, so the names start from one that holds all the files."""
        drafts, folder = sorted(self._drafts), os.path.realpath(os.getcwd())
        if not all(is_within(draft.path, folder) for draft in drafts):
            is_in_project = all(is_within(draft.path, result.root) for draft in drafts)
            folder = result.root if is_in_project else os.path.commonpath([os.path.dirname(one.path) for one in drafts])
            result.notes.append(f"Apply the patch in {folder}.")
        return "".join(line for draft in drafts for line in unified(draft, folder)).encode(errors="surrogateescape")

    def _notes(self) -> Iterator[str]:
        if self._fixed:
            rules = joined(f"{number:,} {rule}" for rule, number in self._fixed.most_common())
            amount = f"{counted(self._fixed.total(), 'finding')} in {counted(len(self._drafts), 'file')}"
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
