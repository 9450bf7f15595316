"""Fixes a run's documents in memory, one group after another, at a cost that does not depend on the other groups."""

import os
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from memind_lint.app import collector
from memind_lint.app.autofix.fixable_run import replanned
from memind_lint.app.autofix.protected_files import ProtectedFiles
from memind_lint.app.autofix.rounds import FixRounds
from memind_lint.app.autofix.shared_files import DocumentGroup, groups
from memind_lint.app.options import Options
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.plan import Plan
from memind_lint.app.workers import spread
from memind_lint.baseline.file import Baseline, Entry, baseline_text, read_baseline
from memind_lint.baseline.paths import RelativePaths
from memind_lint.core.cached import cached_property
from memind_lint.core.finding import Finding
from memind_lint.edit.pending import PendingFile
from memind_lint.load.data_file import DataFile

_BYTES_PER_WORKER = 400_000
_worker_fixer: "_GroupFixer"


class FixedGroup(NamedTuple):
    """One group of documents as plain data, so that it can come back from another process."""

    drafts: list[PendingFile]
    fixed: Counter[str]
    skipped: list[tuple[Finding, str]]
    partials: list[PartialResult] | None  # of the fixed documents, if the run would find just the same


def fix_groups(
    plans: Sequence[Plan], unsafe: bool, writes: bool, spared: Container[str] = ()
) -> list[list[FixedGroup]]:
    """The groups of each plan, without the `spared` documents."""
    fixable = [
        [path for path in plan.documents if path not in spared and any(rule.fix for rule in plan.policy(path).rules)]
        for plan in plans
    ]
    if len(plans) == len(fixable[0]) == 1 and not plans[0].options.changed:
        alone = DocumentGroup(fixable[0], set())  # its files need not be known beforehand
        return [list(_GroupFixer(plans[0], [alone], {}, unsafe, writes, None).fix_each())]
    grouped = [groups(paths, plan) for paths, plan in zip(fixable, plans, strict=True)]
    protected = ProtectedFiles([group for found, _ in grouped for group in found], plans, writes)
    return [
        list(_GroupFixer(plan, found, parsed, unsafe, writes, protected).fix_each())
        for plan, (found, parsed) in zip(plans, grouped, strict=True)
    ]


class _GroupFixer:
    def __init__(
        self,
        plan: Plan,
        groups: list[DocumentGroup],
        parsed: dict[str, DataFile],
        unsafe: bool,
        writes: bool,
        protected: ProtectedFiles | None,
    ) -> None:
        self._plan, self._groups, self._parsed = plan, groups, parsed
        self._unsafe, self._writes, self._protected = unsafe, writes, protected
        given = plan.options
        differs = plan.kinds or given.select or given.changed
        self._is_as_run = not differs and sum(len(group.documents) for group in groups) == len(plan.documents)

    def fix_each(self) -> Iterator[FixedGroup]:
        plan, given, count = self._plan, self._plan.options, len(self._groups)
        paths = (path for group in self._groups for path in group.documents)
        workers = sum(map(os.path.getsize, paths)) // _BYTES_PER_WORKER if given.parallel and not given.buffers else 0
        if min(workers, count) > 1:
            arguments = (given._replace(progress=None), plan.found, self._groups, self._unsafe, self._writes)
            fixed = spread(_fix_in_worker, range(count), workers, partial(_start_worker, *arguments, self._protected))
        else:
            fixed = map(self.fix, range(count))
        for done, group in enumerate(self._groups):
            if given.progress:
                given.progress(plan.reader.name(group.documents[0]), done, count)
            yield next(fixed)

    def fix(self, index: int) -> FixedGroup:
        collector.free_last_model()
        group, base = self._groups[index], self._base
        parsed = {path: self._parsed.pop(path) for path in group.files if path in self._parsed}
        plan = replanned(base, {**parsed, **self._baseline_of(group)})
        plan.documents = group.documents
        rounds = FixRounds(plan, self._unsafe, self._protected, self._writes)
        partials = rounds.run.partials(base.options.mark_fixable) if self._is_as_run else None
        return FixedGroup(list(rounds.drafts.values()), rounds.fixed, rounds.skipped, partials)

    @cached_property
    def _base(self) -> Plan:
        """The plan for trying fixes out: on documents alone, and without writing the baseline."""
        given = self._plan.options
        plan = replanned(
            self._plan,
            against=None,
            changed=False,
            update_baseline=False,
            only_prune=False,
            progress=None,
            coverage=given.coverage and self._is_as_run,
            select=(*given.select, "openapi") if given.select else (),  # no fix may spoil the document
        )
        plan.paths, plan.changed, plan.policies = {}, None, {}
        if given.update_baseline and not (plan.baseline and os.path.exists(plan.baseline)):
            plan.baseline = None
        return plan

    def _baseline_of(self, group: DocumentGroup) -> dict[str, str]:
        """A buffer with just the group's entries, since reading all of them for each group takes quadratic time."""
        if len(self._groups) == 1 or not self._recorded:
            return {}
        path, baseline, by_file = self._recorded
        entries = [entry for stem in set(map(_stem, group.files)) for entry in by_file.get(stem, ())]
        return {path: baseline_text(baseline._replace(entries=entries, documents=[], sources=[]))}

    @cached_property
    def _recorded(self) -> tuple[str, Baseline, dict[str, list[Entry]]] | None:
        plan = self._base
        if not plan.baseline or not os.path.isfile(plan.baseline):
            return None
        path, names = (
            plan.reader.resolve(plan.baseline),
            RelativePaths(os.path.realpath(os.path.dirname(plan.baseline))),
        )
        baseline = read_baseline(plan.reader.load(path))
        by_file: dict[str, list[Entry]] = {}
        for entry in baseline.entries:
            by_file.setdefault(_stem(names.path(entry.file)), []).append(entry)
        return path, baseline, by_file


def _stem(path: str) -> str:
    """A file that went from JSON to YAML keeps its entries in the baseline."""
    return os.path.splitext(path)[0]


def _start_worker(
    options: Options,
    found: dict[str, bool],
    groups: list[DocumentGroup],
    unsafe: bool,
    writes: bool,
    protected: ProtectedFiles | None,
) -> None:
    """Rules cannot be pickled, so each worker makes the plan again."""
    global _worker_fixer
    plan = Plan(options)
    plan.found = found
    _worker_fixer = _GroupFixer(plan, groups, {}, unsafe, writes, protected)


def _fix_in_worker(index: int) -> FixedGroup:
    return _worker_fixer.fix(index)
