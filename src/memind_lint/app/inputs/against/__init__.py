"""`--against`: finds the earlier version of each document, in a file or in git, and reports what breaks."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from memind_lint.app.inputs.against.git import (
    Pairing,
    divergence,
    names_file,
    open_version,
    repositories_of,
    snapshot_at,
)
from memind_lint.app.inputs.against.input import ComparisonInput
from memind_lint.app.inputs.base import GapsOnly
from memind_lint.app.inputs.checker import Checker
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.plan import Plan
from memind_lint.core.errors import LintError
from memind_lint.core.gaps import Exemption, Gap, Unchecked
from memind_lint.core.words import quote, quoted
from memind_lint.diff.comparison import Versions, compare_documents
from memind_lint.diff.gaps import COMPARISON
from memind_lint.diff.git.repository import Repository
from memind_lint.diff.git.snapshot import Snapshot
from memind_lint.load.workspace.paths import work_tree
from memind_lint.model.objects.document import Document

_FOR_IGNORED = "commit it, or generate the earlier version and name that file with --against"


def check(checker: Checker) -> list[PartialResult]:
    plan, documents = checker.plan, checker.documents
    against = plan.options.against or ""
    parts: list[PartialResult] = []
    if not (any(_is_on(path, plan) for path in plan.documents) or _is_on(None, plan)):
        return [_exempt(Exemption.COMPARISON_SWITCHED_OFF, len(documents))]
    if names_file(against, plan):
        parts += _report(_in_file(against, documents, plan), checker) if plan.documents else ()
    else:
        for root, members in repositories_of(documents, plan, against).items():
            with closing(snapshot_at(root, against, plan)) as snapshot:
                parts += _in_git(snapshot, members, checker)
    has_earlier_code = plan.sources and work_tree(plan.sources[0]) and not names_file(against, plan)
    if not (plan.all_documents or has_earlier_code or _has_breaks(parts)):
        if _may_go_on(plan):
            parts.append(_exempt(Exemption.COMPARISON_WITHOUT_DOCUMENT, 1))
        elif not plan.options.changed:
            raise LintError(
                "--against has nothing to compare; name an OpenAPI document, or give --source and a git ref"
            )
    return parts


def _is_on(path: str | None, plan: Plan) -> bool:
    return any(map(ComparisonInput.takes, plan.policy(path).rules))


def _has_breaks(parts: list[PartialResult]) -> bool:
    return any(finding.rule.startswith("breaking/") for part in parts for finding in part.findings)


def _exempt(exemption: Exemption, number: int) -> PartialResult:
    part = PartialResult()
    part.exempt[exemption] = number
    return part


def _may_go_on(plan: Plan) -> bool:
    """Whether `--if-tracked` lets the run do without a comparison. It does not if no other rule is left to run."""
    policies = [plan.policy(path) for path in (*plan.documents, None)]
    asked = (rule for policy in policies for rule in policy.rules if policy.is_asked_for(rule))
    return plan.options.if_tracked and not all(map(ComparisonInput.takes, asked))


def _report(
    versions: list[Versions], checker: Checker, others: Callable[[], Sequence[Versions]] = tuple
) -> Iterator[PartialResult]:
    plan = checker.plan
    present, deleted = {new for _, new in versions}, {old for old, new in versions if not new}

    def service_of(document: Document) -> str:
        return plan.project_of(document.file.path)

    compared = list(compare_documents(versions, others, service_of))
    if plan.options.lists_changes:
        from memind_lint.diff.listing import list_changes

        backward = compare_documents([(new, old) for old, new in versions], tuple, service_of)
        rules = {rule for policy in plan.policies.values() for rule in policy.severities}
        listing = PartialResult()
        listing.changes = list_changes(compared, backward, rules)
        yield listing
    for changes in compared:
        document = changes.document
        if not _is_on(document.file.path, plan):
            yield _exempt(Exemption.COMPARISON_SWITCHED_OFF, 1)
            continue
        policy = plan.policy(document.file.path)
        yield checker.check(
            ComparisonInput(changes, policy, is_deleted=document in deleted, is_whole=document in present)
        )


def _in_git(snapshot: Snapshot, documents: list[Document], checker: Checker) -> list[PartialResult]:
    plan = checker.plan
    pairing = Pairing(snapshot, documents, plan)
    ignored = pairing.ignored
    if ignored and len(ignored) == len(plan.all_documents) and not _may_go_on(plan):
        raise LintError(f"git ignores {ignored[0].file.name}, so it has no earlier version; {_FOR_IGNORED}")
    message = f"Git ignores this document, so it was not compared; {_FOR_IGNORED}"
    gaps: list[Gap] = [*pairing.gaps, *(Unchecked(document.address, COMPARISON, message) for document in ignored)]
    parts = list(_report(pairing.versions, checker, lambda: pairing.others))

    remarks = _exempt(Exemption.NEW_DOCUMENT, len(pairing.new) - len(ignored))
    remarks.notes = pairing.notes
    if (root := snapshot.repository.root) != plan.root and work_tree(plan.root):
        remarks.notes.append(f"{plan.reader.name(root)} is another repository, so its own {snapshot.ref} was used.")
    if _has_breaks(parts):
        remarks.notes += divergence(snapshot)
    parts += [checker.check(GapsOnly(ComparisonInput.kind, [gap], plan.policy(gap.address.file.path))) for gap in gaps]
    return [*parts, remarks]


def _in_file(against: str, documents: list[Document], plan: Plan) -> list[Versions]:
    path = plan.reader.resolve(against)
    path = path if plan.reader.exists(path) else plan.reader.absolute(against)
    _refuse_ambiguity(against, plan)
    # A search finds the earlier version too, where that lies in the project.
    others = [one for one in plan.all_documents if one != path] or plan.all_documents
    if len(others) > 1:
        names = quoted(map(plan.reader.name, others), most=3)
        raise LintError(f"--against names one file, and {names} are being checked; name the one to compare")
    return [
        (open_version(path, plan.reader.name(path), plan.reader, plan, document.file.path), document)
        for document in documents
        if document.file.path in others
    ]


def _refuse_ambiguity(against: str, plan: Plan) -> None:
    """Refuses a name that is both a file and a ref, since a pull request could add a file called `main`."""
    if os.path.isabs(against) or against.startswith(".") or not work_tree(plan.root):
        return
    try:
        is_ref = Repository(plan.root).commit(against)
    except LintError:
        return  # a file needs no git
    if is_ref:
        raise LintError(
            f"--against: {quote(against)} is both a file and a git ref; "
            f"write {quote(f'./{against}')} for the file, or {quote(f'{against}^0')} for the ref"
        )
