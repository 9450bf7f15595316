"""A run with `--fix` or `--diff`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from memind_lint.app.autofix.fixable_run import replanned
from memind_lint.app.autofix.groups import FixedGroup, fix_groups
from memind_lint.app.plan import Plan
from memind_lint.app.run import check_plan, combine
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.core.result import Result
from memind_lint.core.words import counted, first_few, joined
from memind_lint.edit.edits import Refusal
from memind_lint.edit.patch import unified
from memind_lint.edit.pending import PendingFile, write_together
from memind_lint.edit.splices import spliced
from memind_lint.load.workspace.paths import is_within

_MOST_PLACES = 3


def fix_files(plans: Sequence[Plan], *, unsafe: bool, write: bool) -> tuple[Result, bytes]:
    """What remains after the fixes, with notes on them; and their patch, if they are not written."""
    return _FixRun(write).run([_with_pipes_read(plan, write) for plan in plans], unsafe)


def _with_pipes_read(plan: Plan, write: bool) -> Plan:
    """A pipe can be read only once."""
    pipes = [path for path in plan.documents if not os.path.isfile(path)]
    if pipes and write:
        raise LintError(f"{plan.reader.name(pipes[0])} is not a file that can be written back; use --diff")
    return replanned(plan, {one: plan.reader.content(one) for one in pipes})


class _FixRun:
    def __init__(self, write: bool) -> None:
        self._write = write
        self._drafts: list[PendingFile] = []
        self._fixed: Counter[str] = Counter()
        self._skipped: list[tuple[Finding, str]] = []
        self._unwritten: list[str] = []

    def run(self, plans: Sequence[Plan], unsafe: bool) -> tuple[Result, bytes]:
        # All are fixed first, so that a run which cannot be done has written nothing.
        fixed = fix_groups(plans, unsafe, self._write, self._generated(plans))
        accepted = [[group if self._accept(group) else None for group in groups] for groups in fixed]
        remaining = dict(map(self._remaining, plans, accepted))
        result = combine(list(remaining), list(remaining.values()))
        # What has just been skipped is not to be offered again.
        skipped = {(finding.path, finding.route, finding.rule) for finding, _ in self._skipped}
        for finding in result.findings if skipped else ():
            if (finding.path, finding.route, finding.rule) in skipped:
                finding.fixable = None
        result.notes += self._notes()
        return result, b"" if self._write else self._patch(result, plans[0].reader.folder)

    def _generated(self, plans: Sequence[Plan]) -> set[str]:
        """The documents that the code would overwrite. Their patch is still shown, as a list of what to change."""
        spared: set[str] = set()
        for plan in (one for one in plans if self._write and one.sources and one.documents):
            from memind_lint.app.inputs.source import generated_documents

            for path, framework in generated_documents(plan).items():
                spared.add(path)
                self._unwritten.append(
                    f"{plan.reader.name(path)} was left alone, since {framework} would generate it anew from the code; "
                    "change the code. If it is written by hand, name it alone, without --source."
                )
        return spared

    def _remaining(self, plan: Plan, groups: list[FixedGroup | None]) -> tuple[Plan, Result]:
        """The documents are checked again only if a group was not written, or was tried under other options."""
        plan = replanned(plan, update_baseline=plan.options.update_baseline and self._write)
        known = [group.partials for group in groups if group and group.partials]
        if not known or len(known) < len(groups):
            unwritten = (draft for group in groups if group and not self._write for draft in group.drafts)
            plan = replanned(plan, {draft.path: spliced(draft.original, draft.splices) for draft in unwritten})
            return plan, check_plan(plan)
        result = check_plan(plan, chain.from_iterable(known))
        plan.reader.opened |= result.files  # a worker may have read them
        return plan, result

    def _accept(self, fixed: FixedGroup) -> bool:
        """False if its fixes could not be written."""
        try:
            write_together(fixed.drafts if self._write else [])
        except Refusal as refusal:
            self._unwritten.append(f"Not fixed, since {refusal}: {counted(fixed.fixed.total(), 'finding')}.")
            return False
        self._drafts += fixed.drafts
        self._fixed += fixed.fixed
        self._skipped += fixed.skipped
        return True

    def _patch(self, result: Result, folder: str) -> bytes:
        """No tool applies a patch above its own folder, so the names start from one that holds all the files."""
        drafts = sorted(self._drafts)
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
            yield f"Not fixed, since {reason}: {rule} at {first_few((one.place for one in findings), _MOST_PLACES)}."
