"""The error statuses and codes that an API documents."""

import re
from collections import Counter

from memind_lint.api import Document, Operation
from memind_lint.checks.errors.rules import is_asked
from memind_lint.contract.casing import fold
from memind_lint.contract.error_table import is_integer
from memind_lint.infer.draft import ProfileDraft, Share, commonest
from memind_lint.infer.habits import habit
from memind_lint.infer.prefixes import is_probe
from memind_lint.model.objects.error_codes import codes_written_in

_CODE_NAMES = ("code", "errorcode", "type", "error", "reason")
_IS_STATUS = re.compile("[45][0-9][0-9]").fullmatch  # a document may have any key there, and a profile may not


def infer_statuses(document: Document, draft: ProfileDraft) -> None:
    statuses = {response.status for response in document.responses if response.is_error}
    required: list[int | str] = []
    notes = []
    for status in sorted(statuses - {"default"}):
        operations = [one for one in document.operations if status in one.responses or is_asked(status, one)]
        # A range stands in for a status, but does not make a rare one the API's habit.
        is_usual = 2 * sum(status in operation.responses for operation in operations) >= len(operations)
        lacking = [one for one in operations if not (one.documents(status) if is_usual else status in one.responses)]
        share = Share(len(operations) - len(lacking), len(operations), "operations")
        # FastAPI's 422 is on every operation that has an input to refuse, and rightly on no other.
        is_explained = not all(_can_answer(status, one) for one in lacking) or bool(habit(lacking, operations))
        if share.is_nearly_all and not is_explained and (_IS_STATUS(status) or status in ("4XX", "5XX")):
            required.append(int(status) if status.isdecimal() else status)
        if share.is_most:
            notes.append(f"{status} on {share}{', where it can occur' * is_explained}")
    draft.set(("required-statuses",), required, "; ".join(notes) or "no error status is on most operations")


def _can_answer(status: str, operation: Operation) -> bool:
    """Whether the document shows that a status can occur. A 404, a 409 or a 501 depends on what an operation does."""
    if status.endswith("XX") and any(own[0] == status[0] for own in operation.statuses):
        return False  # it names the statuses of that range one by one
    if is_probe(operation.path):
        return status.startswith("5")
    if status in ("400", "422"):
        return bool(operation.query or operation.request or operation.request_fields)
    if status == "403" and operation.method == "get" and not operation.template_names:
        return False
    if status in ("401", "403"):
        return any(operation.raw.get("security", operation.root.raw.get("security")) or ())
    return status in ("429", "4XX", "500", "502", "503", "504", "5XX")


def infer_code_route(draft: ProfileDraft) -> None:
    shapes = draft.values["shapes"]
    routes: list[tuple[str, ...]] = []
    numbers: list[tuple[str, ...]] = []  # a text is the code where there are both, and the number repeats the status
    statuses: list[tuple[str, ...]] = []
    pending: list[tuple[tuple[str, ...], str]] = [((), "error")]
    for route, key in pending:
        for name, member in (shapes.get(key) or {}).get("members", {}).items():
            kind = member if isinstance(member, str) else member["type"]
            if "." not in name and kind in shapes:
                pending.append(((*route, name), kind))
            elif "." not in name and kind == "string" and fold(name) in _CODE_NAMES:
                routes.append((*route, name))
            elif "." not in name and kind == "string" and fold(name) == "status" and route:
                statuses.append((*route, name))
            elif "." not in name and kind == "integer" and fold(name) in (*_CODE_NAMES[:2], "errcode"):
                numbers.append((*route, name))
    for name, member in (shapes.get("error") or {}).get("members", {}).items() if not (routes or numbers) else ():
        item = shapes.get(member.get("items")) if isinstance(member, dict) and "." not in name else None
        for inner, held in item.get("members", {}).items() if item else ():
            if fold(inner) in _CODE_NAMES[:2] and "." not in inner:
                kind = held if isinstance(held, str) else held["type"]
                routes += [(name, inner)] * (kind in ("string", "integer"))
    best = ".".join(min(routes, key=lambda route: _CODE_NAMES.index(fold(route[-1])), default=()))
    best = best or ".".join((statuses or numbers)[0] if numbers else ())
    draft.set(("error-code-at",), best or False, "" if best else "error bodies hold no code")


def infer_codes(document: Document, draft: ProfileDraft) -> None:
    """Drafts each error code with the status that it is shown under. An enum shared by all statuses tells nothing."""
    shown: dict[str, Counter[str]] = {}
    listed: dict[str, Counter[str]] = {}
    for response in document.responses:
        for codes in response.error_codes:
            declared = [code for layer in codes.layers for code in codes_written_in(layer)]
            for table, found in ((shown, codes.shown), (listed, [*declared, *codes.illustrated])):
                for code in dict.fromkeys(str(code) for code, _ in found if type(code) in (str, int)):
                    table.setdefault(code, Counter())[response.status] += 1
    unplaced = 0
    # An envelope that serves results too shows their code by default.
    of_success = {*shown, *listed} & {"0", "200"} if document.contract.has_integer_codes else set()
    for code in sorted({*shown, *listed} - of_success):
        seen = shown.get(code) or listed[code]
        status, share = commonest(seen.elements(), "responses with it")
        is_telling = share.is_most and (code in shown or len(seen) == 1)
        is_code = not document.contract.has_integer_codes or is_integer(code)
        if is_telling and is_code and status and _IS_STATUS(status):
            draft.set(("error-codes", code), int(status), share)
        else:
            unplaced += 1
    for code in sorted(of_success) if "error-codes" in draft.values else ():
        draft.set(("error-codes", code), 200, "that of a success")
    if unplaced and "error-codes" in draft.values:
        note = f"the status of {unplaced} more cannot be told; add them first"
        draft.set(("rules", "errors/unknown-code"), "off", note)
