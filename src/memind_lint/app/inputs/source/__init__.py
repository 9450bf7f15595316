"""Scans and checks code, by itself and against the documents."""

from collections.abc import Iterator
from contextlib import suppress

from memind_lint.app.inputs.checker import Checker
from memind_lint.app.inputs.documents import served_documents
from memind_lint.app.inputs.source.by_profile import plans_by_profile
from memind_lint.app.inputs.source.input import CodeInput, DriftInput, UnparsedInput
from memind_lint.app.inputs.source.scanning import scan_files
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.plan import Plan
from memind_lint.core.gaps import Exemption
from memind_lint.scan.code import Code
from memind_lint.scan.drift.routes import Documented
from memind_lint.scan.files import Files, NoCodeError, may_affect_code, may_hold_findings


def check(checker: Checker) -> Iterator[PartialResult]:
    plan = checker.plan
    # For a commit that touches no document, what the scan reads decides whether the code is concerned.
    changed = (
        None
        if not plan.changed or _has_changed_document(checker)
        else list(filter(may_affect_code, plan.changed.paths))
    )
    changed = changed and [path for path in changed if may_hold_findings(path, plan.reader)]
    if changed == [] or set(plan.sources) <= set(plan.options.checked_already):
        return
    try:
        code = code_of(checker)
    except NoCodeError:
        if _is_implied(plan):
            return  # nobody said that there is code
        if changed and plan.changed and not (plan.options.sources or plan.changed.reach_into(plan.sources)):
            return  # another service's fault
        raise
    shares = [_share(checker, one, code) for one in plans_by_profile(plan, code)]
    parts = [one.check(CodeInput(own, one.plan.code_policy(), plan.catalogue.team)) for one, own in shares]
    if changed is not None and not any(own.files.is_affected_by(path) for _, own in shares for path in changed):
        return
    for (one, own), part in zip(shares, parts, strict=True):
        part.inputs.update(plan.sources if part.checked["source file"] else ())
        if own.faults:  # after the rules, whose own searches parse further files
            unparsed = one.check(UnparsedInput(own, one.plan.code_policy()))
            part.findings += unparsed.findings
            part.gaps.update(unparsed.gaps if part is parts[0] else ())
        if part is not parts[0]:
            del part.exempt[Exemption.TEST_PATH]  # every scan passes over the same ones
        if code.all_endpoints and not own.all_endpoints:
            part.notes.clear()  # which say that the code has no routes
        yield part
    if any(map(DriftInput.takes, plan.code_policy().rules)):
        yield from map(checker.check, _drift_inputs(code, plan))
    for one, own in shares:
        if plan.options.against:
            from memind_lint.app.inputs.source.comparison import check_against

            yield from check_against(one, own)
        if code.documented.documents:
            from memind_lint.app.inputs.source.linking import link

            link(one, own)
        checker.kept += [pair for pair in one.kept if pair not in checker.kept]


def _share(checker: Checker, plan: Plan, code: Code) -> tuple[Checker, Code]:
    """The checker and the code for one profile. Its findings are linked only with those in the documents."""
    if plan is checker.plan:
        return checker, code
    own = Checker(plan, checker.keeps_inputs)
    own.kept = list(checker.kept)
    return own, scan(plan, code.documented)


def _is_implied(plan: Plan) -> bool:
    return bool(plan.options.changed) and not (plan.options.sources or plan.settings.sources)


def _has_changed_document(checker: Checker) -> bool:
    plan = checker.plan
    if checker.documents or len(plan.served_documents) == len(plan.documents):
        return bool(checker.documents)
    return any(plan.is_affected(document.wanted_paths) for document in served_documents(checker))


def _drift_inputs(code: Code, plan: Plan) -> Iterator[DriftInput]:
    """An operation is stale only if no project that serves its document has a handler for it."""
    scanned: dict[str | None, list[Code]] = {}  # by project
    handled = set(code.counterparts.handlers)
    for document in code.documented.documents:
        if (others := plan.other_serving_plans(document.file.path)) is None:
            continue
        codes = [code]
        for other_plan in () if handled.issuperset(document.operations) else others:
            if (project := other_plan.options.project) not in scanned:
                scanned[project] = []
                with suppress(NoCodeError):  # which its own check reports
                    scanned[project] = [scan(other_plan, code.documented)]
            codes += scanned[project]
        endpoints = (endpoint for other in codes[1:] for endpoint in other.all_endpoints)
        elsewhere = {operation for endpoint in endpoints for operation in code.documented.operations_of(endpoint)}
        yield DriftInput(document, handled | elsewhere if elsewhere else handled, codes, plan.code_policy())


def code_of(checker: Checker) -> Code:
    """The plan's code, which is scanned once however many kinds of input ask for it."""
    if checker.code is None:
        documents = served_documents(checker)
        has_all = bool(documents) and len(documents) == len(checker.plan.served_documents)
        checker.code = scan(checker.plan, Documented(documents, has_all and all(one.is_whole for one in documents)))
    return checker.code


def generated_documents(plan: Plan) -> dict[str, str]:
    """The framework that each generated document comes from, by the document's path."""
    from memind_lint.app.inputs.source.linking import generator_of

    try:
        code = code_of(Checker(plan))
    except NoCodeError:
        return {}
    return {one.file.path: name for one in code.documented.documents if (name := generator_of(one, code))}


def scan(plan: Plan, documented: Documented | None = None) -> Code:
    if plan.options.progress:
        plan.options.progress("the source code", len(plan.documents), len(plan.documents) + 1)
    files = Files(plan.sources, plan.reader, plan.other_paths.difference(plan.sources))
    files.is_implied = _is_implied(plan)
    return scan_files(files, plan, documented or Documented())
