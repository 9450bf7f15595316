"""Opens and checks a plan's documents: in turn, or spread over processes."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from memind_lint.app import collector
from memind_lint.app.inputs.checker import Checker
from memind_lint.app.inputs.documents.input import DocumentInput, UnreadableInput
from memind_lint.app.kinds import TRAFFIC
from memind_lint.app.options import Options
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.plan import Plan
from memind_lint.core.errors import LintError, NotOpenApiError
from memind_lint.load.workspace.documents import may_be_composed
from memind_lint.model.objects.document import Document, NearMiss, UnreadableDocument

# Starting workers costs more than it saves below this many bytes of documents.
_WORTH_WORKERS = 1_500_000
# Forking costs more than it saves below this many objects in a document.
_WORTH_SHARING = 5_000
_worker_checker: Checker


def check(checker: Checker) -> Iterator[PartialResult]:
    plan = checker.plan
    paths, options = plan.documents, plan.options
    for path in paths:
        plan.policy(path)  # bad settings are refused before any work is done
    if plan.changed is not None and not plan.catalogue.rulesets:  # a hook need not parse the rest
        paths = [path for path in paths if plan.is_affected([path]) or may_be_composed(plan.reader.peek(path))]
    stay_open = checker.keeps_inputs or bool(plan.kinds)
    may_spread = options.parallel and len(paths) > 1 and not (stay_open or options.buffers)
    if may_spread and sum(map(os.path.getsize, paths)) > _WORTH_WORKERS:
        from memind_lint.app.workers import spread

        start = partial(_start_worker, options._replace(progress=None, parallel=False), plan.found)
        parts = spread(_check_in_worker, paths, len(paths), start)
    else:
        parts = (_check_path(path, checker, stay_open) for path in paths)
    for done, path in enumerate(paths):
        if options.progress:
            options.progress(plan.reader.name(path), done, len(paths))
        yield next(parts)
    if notes := plan.notes:
        remarks = PartialResult()
        remarks.notes = notes
        yield remarks


def _check_path(path: str, checker: Checker, stays_open: bool = False) -> PartialResult:
    plan = checker.plan
    if len(plan.documents) > 1 and not stays_open:
        collector.free_last_model()
    document = open_document(path, plan)
    if document is None:
        return PartialResult()
    if isinstance(document, UnreadableDocument):
        part = checker.check(UnreadableInput(document, plan.policy(path)))
    elif not stays_open and _is_worth_sharing(document, plan):
        from memind_lint.app.inputs.documents.shares import check_in_shares

        part = check_in_shares(document, checker)
    else:
        part = checker.check(DocumentInput(document, plan))
        checker.documents += [document] if stays_open else []
    part.inputs.add(path)
    return part


def _is_worth_sharing(document: Document, plan: Plan) -> bool:
    """A ruleset needs all of our hits at once, to leave out those that repeat them."""
    if plan.options.parallel and not plan.catalogue.rulesets and document.size >= _WORTH_SHARING:
        from memind_lint.core.processes import may_fork

        return may_fork()
    return False


def open_document(path: str, plan: Plan) -> Document | UnreadableDocument | None:
    """None if a hook passed changed files, and none of them is part of this document."""
    if path in plan.options.checked_already:
        return None
    if path.lower().endswith(TRAFFIC.extensions):  # a document's code frames would show its secrets
        raise LintError(f"{plan.reader.name(path)} is a recording; put --traffic before it, or name its folder there")
    contract = plan.policy(path).contract
    file = plan.reader.load(path)
    try:
        document = UnreadableDocument(file) if file.syntax_error else Document(file, plan.reader, contract)
    except NotOpenApiError:
        if plan.found.get(path, True) and plan.is_affected([path]):
            raise
        document = NearMiss(file)
    paths = document.wanted_paths if isinstance(document, Document) else {path}
    if plan.changed is not None and plan.catalogue.rulesets and isinstance(document, Document):
        paths |= plan.catalogue.rulesets.paths_in(document)
    return document if plan.is_affected(paths) else None


def served_documents(checker: Checker) -> list[Document]:
    """The readable documents that further inputs are compared with, those that a commit does not touch included."""
    plan, opened = checker.plan, {document.file.path: document for document in checker.documents}
    for path in plan.served_documents:
        if path not in opened and not (file := plan.reader.load(path)).syntax_error:
            with suppress(NotOpenApiError):  # which its own check reports
                opened[path] = Document(file, plan.reader, plan.policy(path).contract)
    return list(opened.values())


def _start_worker(options: Options, found: dict[str, bool]) -> None:
    """Rules cannot be pickled, so each worker makes the plan again."""
    global _worker_checker
    _worker_checker = Checker(Plan(options))
    _worker_checker.plan.found = found


def _check_in_worker(path: str) -> PartialResult:
    return _check_path(path, _worker_checker)
