"""`--against` for code: both versions are exported, compared as documents, and the breaks are placed in the code."""

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from memind_lint.app.inputs.against.base import BreaksInput
from memind_lint.app.inputs.against.git import divergence, names_file, snapshot_at
from memind_lint.app.inputs.base import GapsOnly
from memind_lint.app.inputs.checker import Checker
from memind_lint.app.inputs.source.earlier import earlier_code
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.policy import Policy
from memind_lint.core.address import Address, WholeFile
from memind_lint.core.gaps import Exemption, Gap, Unchecked, Unknown
from memind_lint.core.listed_change import ListedChange
from memind_lint.core.reach import Reach
from memind_lint.diff.breaks import Break
from memind_lint.diff.change import Change
from memind_lint.diff.comparison import compare_documents
from memind_lint.diff.gaps import BY_HAND, COMPARISON, PART, not_compared
from memind_lint.diff.git.snapshot import Snapshot
from memind_lint.engine.rule import Rule
from memind_lint.engine.suppress import IdleSuppression
from memind_lint.load.workspace.paths import is_within, work_tree
from memind_lint.scan.code import Code
from memind_lint.scan.export.type_arguments import TypeArguments
from memind_lint.scan.export.value import entries_of
from memind_lint.scan.files import may_affect_code
from memind_lint.scan.versions import RoutePairing

if TYPE_CHECKING:
    from memind_lint.baseline.adapter import BaselineAdapter


class CodeChanges:
    """`changes` compares the two exports as any two documents. `place_of` gives a change its place in the code."""

    def __init__(self, earlier: Code, code: Code, ref: str) -> None:
        self._earlier, self._code = earlier, code
        pairing = RoutePairing(earlier, code)
        self._old, self._new = earlier.export(pairing.comparable), code.export(entries_of(code.all_endpoints))
        self._gone = {one.label: self._old.endpoint_of(one).address for one in self._old.all_operations}
        (self.changes,) = compare_documents([(self._old, self._new)], tuple, lambda document: "")
        self.labels = self.changes.labels
        self._doubted = tuple(endpoint.tail for endpoint, _ in pairing.doubts)
        # In a file that has not changed, what is unknown was unknown before, and the code's own check counts it.
        before = {file.name: file.text for file in earlier.files.opened.values()}
        same = {file for file in code.files.opened.values() if before.get(file.name) == file.text}
        gaps = map(self._in_code, self.changes.gaps())
        self._gaps = [
            gap for gap in gaps if not (gap.noun == PART and type(gap) is Unknown and gap.address.file in same)
        ]
        for endpoint, cause in pairing.doubts:
            message = f"{endpoint.label} at {ref} was not compared, since {cause}; {BY_HAND}"
            self._gaps.append(Unchecked(self._today(endpoint.address), COMPARISON, message))
        for fault in earlier.faults:
            message = f"What this file held at {ref} was not compared, since it did not parse; {BY_HAND}"
            self._gaps.append(Unchecked(self._today(fault.address), COMPARISON, message))
        arguments = TypeArguments(self._old.export, self._new.export)
        for found in self.changes.breaks:
            found.address = self._edited_use(found, arguments) or self._place_of_break(found)

    def _place_of_break(self, found: Break) -> Address:
        first, *others = found.changes.values()
        is_alike = not others or all(one.topic == "field" for one in (first, *others))
        return self.place_of(first) if is_alike and not found.site else self._new.in_code(found.address)

    def _edited_use(self, found: Break, arguments: TypeArguments) -> Address | None:
        """The handler or field that gave a generic type another argument, and that the break affects."""
        for at in arguments.edited_uses(found.address.route):
            entry = self._new.export.entries.get((str(at[1]), str(at[2])))
            if not entry or f"{entry.method.upper()} {entry.path}" in Reach(self.labels, found.reach):
                return self._new.in_code(Address(found.address.file, at))
        return None

    def listed(self, rules: Container[str]) -> list[ListedChange]:
        """A route that may be one of those that could not be paired is not called new."""
        from memind_lint.diff.listing import list_changes

        backward = compare_documents([(self._new, self._old)], tuple, lambda document: "")
        return [
            change._replace(file="the code")
            for change in list_changes([self.changes], backward, rules)
            if not (change.kind == "added" and change.is_of_operation and change.operation.endswith(self._doubted))
        ]

    def place_of(self, change: Change) -> Address:
        if change.topic == "operation":
            return self._today(self._gone[change.name])
        if change.topic == "field":  # a literal has a place of its own, apart from the key that holds it
            return self._new.in_code(Address(change.address.file, (*change.address.route, "properties")))
        field = (*change.address.route[:-1], "properties", change.name)
        is_of_field = change.topic == "required" and field in self._new.export.origins
        return self._new.in_code(Address(change.address.file, field) if is_of_field else change.address)

    def _today(self, former: Address) -> Address:
        """An earlier address in today's code: the declaration if it is still there, or else the start of its file."""
        reader = self._code.files.reader
        path = os.path.normpath(
            os.path.join(reader.folder, os.path.relpath(former.file.path, self._earlier.files.reader.folder))
        )
        if file := self._code.files.opened.get(path):
            return Address(file, former.route)
        return Address(WholeFile(path, reader.name(path), ""), former.route)

    def _in_code(self, gap: Gap) -> Gap:
        """What is unknown in both versions is only counted, since this change has hidden nothing."""
        gap.address = self._new.in_code(gap.address)
        if not gap.unread_part:
            return gap
        what, in_both = gap.unread_part
        cause = "it could not be worked out from the code in one version or both"
        reworded = not_compared(Unknown if in_both else type(gap), gap.address, what, cause)
        reworded.reach = gap.reach
        return reworded

    def subjects(self, rule: Rule) -> list[Break]:
        return self.changes.subjects(rule)

    def gaps(self) -> list[Gap]:
        distinct: dict[object, Gap] = {}
        for gap in self._gaps:
            distinct.setdefault((gap.address, gap.message, type(gap)), gap).reach |= gap.reach
        return list(distinct.values())


class CodeComparisonInput(BreaksInput):
    def __init__(self, found: CodeChanges, code: Code, policy: Policy) -> None:
        super().__init__(found, policy, code.suppressions())
        self.changes, self._code = found.changes, code

    def is_surely_unused(self, suppression: IdleSuppression) -> bool:
        """The check of the code itself reports those that neither needs."""
        return False

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.app.inputs.source.baseline import CodeComparisonAdapter

        return CodeComparisonAdapter(self._code)


def check_against(checker: Checker, code: Code) -> Iterator[PartialResult]:
    plan, policy = checker.plan, checker.plan.code_policy()
    ref = plan.options.against or ""
    if not any(map(CodeComparisonInput.takes, policy.rules)):
        return
    remarks = PartialResult()
    root = work_tree(plan.sources[0])
    if not root or names_file(ref, plan):
        remarks.exempt[Exemption.CODE_WITHOUT_HISTORY] = bool(plan.all_documents)  # else the run itself says so
        yield remarks
        return
    if gaps := _outside(root, plan.sources, code):
        yield checker.check(GapsOnly(CodeComparisonInput.kind, gaps, policy))
    with closing(snapshot_at(root, ref, plan)) as snapshot:
        with earlier_code(snapshot, plan, code) as earlier:
            found = earlier and CodeChanges(earlier, code, snapshot.ref)
        if found:
            yield (part := checker.check(CodeComparisonInput(found, code, policy)))
            remarks.notes = divergence(snapshot) if found.changes.breaks and part.findings else []
            if plan.options.lists_changes and not plan.all_documents:  # which would list each change again
                remarks.changes = found.listed(policy.severities)
        elif _has_lost_code(snapshot):
            message = (
                f"This code was not compared, since it lay elsewhere at {snapshot.ref}, or is new; add its files to git"
            )
            yield checker.check(
                GapsOnly(CodeComparisonInput.kind, [Unchecked(code.address, COMPARISON, message)], policy)
            )
        else:
            remarks.exempt[Exemption.NEW_CODE] = 1
    yield remarks


def _outside(root: str, sources: Iterable[str], code: Code) -> list[Gap]:
    """A gap for each source in another repository than the first, since only one history is read."""
    message = "This code was not compared, since it is not in the first source's repository; give it a run of its own"
    others = (source for source in sources if not is_within(source, root))
    firsts = (next((file for file in code.files.scanned if is_within(file.path, one)), None) for one in others)
    return [Unchecked(Address(file, ()), COMPARISON, message) for file in firsts if file]


def _has_lost_code(snapshot: Snapshot) -> bool:
    return any(may_affect_code(path) and not os.path.exists(path) for path in snapshot.files())
