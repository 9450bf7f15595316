"""Switches off the rules that an API has never tried to follow, whose findings would be too many to be outliers.

Rules that find defects rather than conventions, as `openapi/*` do, are not listed and stay on.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from memind_lint.api import Document, Field, Operation, Response
from memind_lint.checks.errors.rules import may_be_absent
from memind_lint.contract.casing import fold, is_identifier
from memind_lint.engine.rule import Rule
from memind_lint.infer.allowed import MOST_SLIPS
from memind_lint.infer.draft import ProfileDraft, Share, commonest
from memind_lint.infer.habits import habit


def _checks_version(operation: Operation) -> bool:
    names = [*operation.headers, *operation.query, *operation.request_fields]
    return any(name.lower() in ("if-match", "expectedversion", "expected_version") for name in names)


def _has_success_body(operation: Operation) -> bool:
    return any(response.schemas for response in operation.successes)


def _is_success_body(response: Response) -> bool:
    return response.is_success and bool(response.json_bodies)


def _lacks_result(response: Response) -> bool:
    return response.is_success and (response.status == "204" or response.operation.method == "delete")


def _can_be_added_to(operation: Operation) -> bool:
    return "post" in operation.path_item.node.core.raw


def _repeats_success(response: Response) -> bool:
    results = [branch.fields.keys() for one in response.operation.successes for branch in one.branches()]
    return any(branch.fields and branch.fields.keys() in results for branch in response.branches())


def _names_its_work(operation: Operation) -> bool:
    return any(name.lower().endswith("id") for payload in operation.payloads() for name in payload.fields)


def _is_identifier(field: Field) -> bool:
    """Whether a field identifies its own object. Every API calls a reference to another `ownerId`."""
    name = fold(field.name)
    return name == "id" or (is_identifier(field.name) and name[:-2] in fold(field.owner.name or ""))


def _where(collection: str, test: Callable[[Any], object]) -> Callable[[Document], Collection[Any]]:
    """Selects those of a document's `operations`, `responses` or `fields` that pass a test."""
    return lambda document: list(filter(test, getattr(document, collection)))


def _parameters(document: Document) -> Collection[Any]:
    return [one for one in document.nodes("parameter") if one.in_scope and one.location in ("query", "path")]


def _enum_values(document: Document) -> Collection[Any]:
    return [value for schema in document.schemas_with("enum", "const") for value in schema.enum or ()]


def _objects(document: Document) -> Collection[Any]:
    return [schema for schema in document.schemas_with("properties") if len(schema.raw["properties"]) > 1]


def _object_unions(document: Document) -> Collection[Any]:
    unions = document.schemas_with("oneOf", "anyOf")
    return [schema for schema in unions if sum(bool(branch.fields) for branch in schema.branches) > 1]


# For these rules the subjects that they apply to are counted, under this noun.
_SUBJECTS = {
    "operation/operation-id": "operations",
    "operation/summary": "operations",
    "operation/tags": "operations",
    "operation/success-response": "operations",
    "pagination/bare-list": "operations that return a list",
    "pagination/page-result": "paginated operations",
    "pagination/parameters": "paginated operations",
    "async/no-200": "async operations",
    "async/accepted-body": "async operations",
    "envelope/common-schemas": "documents",
}

# These rules speak of something narrower than their subjects, which is counted instead.
_POPULATIONS: dict[str, tuple[str, Callable[[Document], Collection[Any]]]] = {
    "operation/success-example": ("operations with a body", _where("operations", _has_success_body)),
    "operation/parameter-limits": ("parameters", _parameters),
    "envelope/success": ("success bodies", _where("responses", _is_success_body)),
    "envelope/business-code": ("success bodies", _where("responses", _is_success_body)),
    "envelope/error": ("error responses", _where("responses", lambda one: one.is_error)),
    "envelope/concrete-data": ("success bodies", _where("responses", _is_success_body)),
    "envelope/error-on-success": ("success bodies", _where("responses", _is_success_body)),
    "envelope/no-204": ("answers without a result", _where("responses", _lacks_result)),
    "errors/not-found": ("operations with a path parameter", _where("operations", may_be_absent)),
    "errors/conflict": ("operations with a version check", _where("operations", _checks_version)),
    "naming/identifier": ("own identifiers", _where("fields", _is_identifier)),
    "naming/enum-case": ("enum values", _enum_values),
    "naming/collection": ("array fields", _where("fields", lambda field: field.schema.types == {"array"})),
    "schema/timestamp": ("timestamp fields", lambda document: document.fields_named(document.contract.timestamp_names)),
    "schema/discriminator": ("unions of objects", _object_unions),
    "schema/reuse": ("objects", _objects),
}


def infer_rule_levels(document: Document, rules: Iterable[Rule], draft: ProfileDraft) -> None:
    for rule in rules:
        if ("rules", rule.id) in draft.notes:
            continue  # an earlier step has decided
        if (rule.id in _SUBJECTS or rule.id in _POPULATIONS) and (failing := _failing(rule, document)):
            noun, counted = _population(rule, document)
            if rule.id == "naming/identifier":  # `Id` and `ID` are as bare as `id`
                failing.update(field for field in counted if fold(field.name) == "id")
            total = max(len(counted), len(failing))
            share = Share(total - len(failing), total, noun)
            kind = share.is_nearly_all and (habit(failing, counted) or _exception(rule, failing, counted))
            note = f"holds for {share}, but seldom for a {kind}" if kind else f"holds for {share}"
            # Plural names are usual anyway, so only very few exceptions show that `…List` is avoided.
            is_usual = rule.id == "naming/collection" and len(failing) > max(MOST_SLIPS, total // 20)
            draft.set(("rules", rule.id), "on" if share.is_nearly_all and not (kind or is_usual) else "off", note)
    error = document.contract.error
    # A receipt may well have a `message`, or an `errorCode` of 0, and a shape that few errors have marks none.
    is_telling = error and error.payload and draft.values.get("rules", {}).get("envelope/error") != "off"
    if ("rules", "envelope/error-on-success") in draft.notes and not is_telling:
        draft.set(("rules", "envelope/error-on-success"), "off", "nothing tells an error from a receipt")
    if not document.contract.success:
        draft.set(("rules", "envelope/no-204"), "off", "without an envelope, a 204 lacks nothing")


def _exception(rule: Rule, failing: set[Any], subjects: Collection[Any]) -> str | None:
    """A kind of operation that goes without one rule on purpose."""
    # Most lists without pages are short by nature. A lone one is a slip if clients can add to it.
    if rule.id == "pagination/bare-list" and (len(failing) > 1 or not all(map(_can_be_added_to, failing))):
        return "short list"
    if rule.id == "operation/success-response":
        # The envelope is not shown to hold for a method that never answers with a body.
        answering = {one.method for one in subjects if _has_success_body(one)}
        is_bare = all(one.successes and not any(response.bodies for response in one.successes) for one in failing)
        if is_bare and all(one.method not in ("get", *answering) for one in failing):
            return "command"
    if rule.id == "envelope/error":
        # A gateway's 401 or a validator's 422 may have a body of its own.
        others = {one.status for one in subjects if one not in failing}
        if all(one.branches() and one.status in ("401", "403", "422") and one.status not in others for one in failing):
            return "refusal with a body of its own"
        if all(one.status.startswith("5") and _repeats_success(one) for one in failing):
            return "report on health"
    if rule.id == "async/accepted-body" and all(map(_names_its_work, failing)):
        return "task with an identifier of its own"
    if rule.id == "async/no-200" and any("202" in one.responses for one in failing):
        return "command that may be done at once"
    if rule.id == "errors/not-found":
        # Where nearly every path starts with the caller's account, a wrong one is often refused rather than not found.
        tenant, share = commonest((one.template_names[0] for one in subjects), "")
        own = [one in failing for one in subjects if one.template_names == [tenant]]
        if share.is_most and len(own) < share.holding and 2 < sum(own) > len(own) / 2:
            return f"path whose only parameter is {tenant}"
    return None


def _population(rule: Rule, document: Document) -> tuple[str, Collection[Any]]:
    if rule.id in _SUBJECTS:
        return _SUBJECTS[rule.id], list(rule.applicable(document.subjects(rule)))
    noun, select = _POPULATIONS[rule.id]
    return noun, select(document)


def _failing(rule: Rule, document: Document) -> set[Any]:
    """The subjects that fail a rule. Findings would mislead: one shared response may stand for hundreds."""
    contract = [document.contract] if rule.takes_contract else []
    subjects = rule.applicable(document.subjects(rule))
    problems = ((one, problem) for one in subjects for problem in rule.check(one, *contract) or ())
    is_by_value = rule.id == "naming/enum-case"
    return {problem.address if is_by_value else problem.about or subject for subject, problem in problems}
