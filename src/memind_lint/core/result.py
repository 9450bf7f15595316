"""The result of a run: its findings, and counts of what it looked at."""

import os
from collections import Counter
from typing import NamedTuple

from memind_lint.core.address import KeyPath
from memind_lint.core.coverage import Coverage, Seen
from memind_lint.core.extent import Extent
from memind_lint.core.finding import Finding, Severity, failing_at
from memind_lint.core.group import Group
from memind_lint.core.listed_change import ListedChange


class RuleHelp(NamedTuple):
    """A rule's id, severity and help, as reports show them."""

    id: str
    severity: Severity
    summary: str
    why: str
    clause: str  # the group under which it counts
    url: str = ""  # where its help is on the web


class Setup(NamedTuple):
    """A settings file and a profile that a run used together, by the names that reports show."""

    settings: str | None
    profile: str


class Result:
    """Findings in file and line order, with the counts that show what was and was not checked.

    The keys of `checked` and `skipped` are phrases for `words.counted`.
    """

    def __init__(self, root: str) -> None:
        self.root = root  # the git work tree, or else the current folder
        self.fail_on = "error"  # the command's threshold, for reports that show what fails
        self.findings: list[Finding] = []
        self.rules: dict[str, RuleHelp] = {}  # those that ran
        self.groups: dict[str, Group] = {}  # the built-in ones
        self.checked: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self.notes: list[str] = []
        self.changes: list[ListedChange] = []  # only for the reports that ask for them
        self.accepted_ids: Counter[str] = Counter()  # of the breaks that profiles accept, with how often each was met
        self.setups: list[Setup] = []
        self.unprefixed: list[str] = []  # the inputs with no path under the contract's prefixes; code is ""
        self.used_suppressions: set[tuple[str, KeyPath]] = set()
        self.baselined: list[Finding] = []  # those that the baseline left out of `findings`
        self.coverage: list[Coverage] = []  # only for the reports that ask for it
        self.seen: list[Seen] = []  # only with both traffic and documents
        self.extents: list[Extent] = []  # only for a baseline
        self.inputs: set[str] = set()  # absolute paths of the documents and the sources that were checked
        self.files: set[str] = set()  # absolute paths of all that was examined

    def group_of(self, rule: str) -> Group:
        id = rule.partition("/")[0]
        return self.groups.get(id) or Group(id, id)

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, fail_on: str = "error") -> bool:
        """Whether there is a finding at or above `error`, `warning` or `info`; `never` never fails."""
        failing = failing_at(fail_on)
        return any(finding.severity in failing for finding in self.findings)

    def project_path(self, path: str) -> str:
        """An absolute path as seen from the project's root, with forward slashes. One outside stays absolute."""
        return path.removeprefix(os.path.join(self.root, "")).replace(os.sep, "/")
