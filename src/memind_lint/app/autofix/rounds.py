"""Fixes documents in memory, round after round, until nothing more can be fixed."""

from collections import Counter
from collections.abc import Iterable

from memind_lint.app import collector
from memind_lint.app.autofix.bisect import Blame, bisect_failures
from memind_lint.app.autofix.fixable_run import FixableRun, replanned
from memind_lint.app.autofix.protected_files import ProtectedFiles
from memind_lint.app.plan import Plan
from memind_lint.contract.casing import fold
from memind_lint.core.address import KeyPath
from memind_lint.core.finding import Finding, Safety
from memind_lint.edit.editor import Claims, Revision, revise
from memind_lint.edit.edits import ADDS_FINDING, Edit, Refusal, changing
from memind_lint.edit.pending import PendingFile, pending_file

# Searching for a fix that fails means reading the documents again and again, so it is bounded in characters.
_SEARCH_ALLOWANCE = 100_000_000
_FEWEST_RUNS, _MOST_RUNS = 6, 300
_CLASH = "it clashes with another fix, or the documents that share the file need different ones"


class Job:
    """Edits that are made together or not at all, and the findings that they mend."""

    def __init__(self, edits: list[Edit], safety: Safety) -> None:
        self.edits, self.safety = edits, safety
        self.findings: list[Finding] = []


class FixRounds:
    """A round is kept only if the rules, run again, find less and nothing new, so the rounds come to an end.
    What a round does depends on the text alone, and the last one changes nothing, so neither does a second run.

    Without `protected`, these documents are taken to be all that the run fixes.
    """

    def __init__(self, plan: Plan, unsafe: bool, protected: ProtectedFiles | None = None, writes: bool = True) -> None:
        self._unsafe = unsafe
        self.drafts: dict[str, PendingFile] = {}
        self.skipped: list[tuple[Finding, str]] = []  # of the findings that remain, with the reason
        self.run = FixableRun(plan, writes)
        self._protected = protected or self.run.protected
        self._has_tried = False
        before = self._by_rule()
        while self._round():
            pass
        self.fixed = before - self._by_rule()

    def _by_rule(self) -> Counter[str]:
        return Counter(finding.rule for finding in self.run.result.findings)

    def _round(self) -> bool:
        self.skipped = []
        size = sum(len(file.text) for file in self.run.files.values())
        attempts = min(max(_SEARCH_ALLOWANCE // (size + 1), _FEWEST_RUNS), _MOST_RUNS)
        jobs, revisions, unwritable = bisect_failures(self._jobs(), _revised, 2 * attempts)
        _, trial, harmful = bisect_failures(
            jobs, lambda some: self._try(some, revisions if revisions and some == jobs else _revised(some)), attempts
        )
        self.skipped += [(finding, reason) for job, reason in (*unwritable, *harmful) for finding in job.findings]
        if trial is None:
            return False
        made, self.run = trial
        for path, revision in made.items():
            self.drafts[path] = pending_file(revision, self.drafts.get(path))
        return True

    def _jobs(self) -> list[Job]:
        """Sorted, since what makes one fix fail tends to go for others of its kind."""
        jobs: dict[int, Job] = {}
        fixes = ((finding, fix) for finding in self.run.result.findings if (fix := self.run.fix_for(finding)))
        wanted = [(finding, fix) for finding, fix in fixes if self._unsafe or fix.safety == "safe"]
        for finding, fix in sorted(wanted, key=lambda pair: (pair[0].rule, pair[0].message)):
            try:
                if fix.obstacle:
                    raise Refusal(fix.obstacle)
                edits = fix.edits()
                jobs.setdefault(id(edits), Job(edits, fix.safety)).findings.append(finding)
            except Refusal as refusal:
                self.skipped.append((finding, str(refusal)))
        admitted, claims = [], Claims()
        for job in sorted(jobs.values(), key=lambda job: job.safety):  # in a clash, a safe one goes first
            try:
                self._protected.refuse_edits(job.edits, self.run.roots)
                if not claims.admit(job.edits):
                    raise Refusal(_CLASH)  # it gets its turn in the next round
                admitted.append(job)
            except Refusal as refusal:
                self.skipped += [(finding, str(refusal)) for finding in job.findings]
        return admitted

    def _try(self, jobs: list[Job], revisions: dict[str, Revision]) -> tuple[dict[str, Revision], FixableRun]:
        if self._has_tried:
            collector.free_all_models()
        self._has_tried = True
        after = FixableRun(
            replanned(self.run.plan, self.run.files | {path: one.new for path, one in revisions.items()})
        )
        before, now = self.run.result.findings, after.result.findings
        if grown := _tally(now) - _tally(before):
            known = {(_place(old.path, old.route), old.rule) for old in before if (old.path, old.rule) in grown}
            new = [
                finding
                for finding in now
                if (finding.path, finding.rule) in grown
                and (_place(finding.path, finding.route), finding.rule) not in known
            ]
            raise Blame(_culprits(jobs, new), ADDS_FINDING.format(min(rule for _, rule in grown)))
        if len(now) == len(before):
            raise Refusal("the finding would remain")
        return revisions, after


def _culprits(jobs: list[Job], new: list[Finding]) -> dict[Job, str]:
    """A new finding is laid to the job that edited its place, or else the nearest that holds it."""
    editors = {_place(edit.address.file.path, edit.address.route): job for job in jobs for edit in changing(job.edits)}
    culprits = {}
    for finding in new:
        place = _place(finding.path, finding.route)
        holders = (editors.get(place[:depth]) for depth in range(len(place), 1, -1))
        if job := next(filter(None, holders), None):
            culprits[job] = ADDS_FINDING.format(finding.rule)
    return culprits


def _place(path: str, route: KeyPath) -> tuple[str, ...]:
    """A key for a place that stays the same when a name on the way is renamed."""
    return (path, *(fold(str(key)) for key in route))


def _revised(jobs: Iterable[Job]) -> dict[str, Revision]:
    return revise(edit for job in jobs for edit in job.edits)


def _tally(findings: Iterable[Finding]) -> Counter[tuple[str, str]]:
    return Counter((finding.path, finding.rule) for finding in findings)
