"""An API's media types, its statuses without a body, and the zone of its times."""

import re

from memind_lint.api import Body, Contract, Document, Response
from memind_lint.infer.draft import ProfileDraft, Share, commonest

_IS_SPECIAL = re.compile(r"[a-z]+/[a-z0-9._+-]+\+json").fullmatch
_POINTERS = ("Location", "Content-Location", "Operation-Location")


def infer_media_types(document: Document, draft: ProfileDraft) -> None:
    sent = {
        "success": [one.json_bodies for one in document.responses if one.is_success and not _is_empty(one)],
        "error": [one.json_bodies for one in document.responses if one.is_error],
        "request": [[body for body in one.request_bodies if body.is_json] for one in document.operations],
    }
    for role, messages in sent.items():
        name, share = commonest((_special_type(bodies, role) for bodies in messages if bodies), f"{role} bodies")
        if share.is_nearly_all and share.holding > 1:
            draft.set(("media-types", role), name, share)


def _special_type(bodies: list[Body], role: str) -> str | None:
    """One that plain JSON stands beside is an offer and no demand, unless it is that of a problem."""
    offered = [one.media_type for one in bodies]
    if role == "error" and "application/problem+json" in offered:
        return "application/problem+json"
    return None if "application/json" in offered else next(filter(_IS_SPECIAL, offered), None)


def infer_bodiless(document: Document, draft: ProfileDraft) -> None:
    empty = [one for one in document.responses if one.status in ("201", "202") and _is_empty(one)]
    if sum(_pointer(one) is not None for one in empty) < 2:
        return
    for status in ("201", "202"):
        header, share = commonest((_pointer(one) for one in empty if one.status == status), "without a body")
        if share.is_most:
            draft.set(("bodiless", status), header, share)


def _is_empty(response: Response) -> bool:
    return response.operation.has_body_rules and response.says_nothing


def _pointer(response: Response) -> str | None:
    return next((name for name in _POINTERS if name in response.headers), None)


def infer_time_zone(document: Document, draft: ProfileDraft) -> None:
    times = [time for one in document.examples if one.holder.in_scope for _, time in one.validation.date_times]
    lenient, strict = Contract({"timestamps": "offset"}), Contract({})
    zoned = [time for time in times if not lenient.zone_fault(time)]
    elsewhere = Share(sum(bool(strict.zone_fault(time)) for time in zoned), len(zoned), "example times")
    if elsewhere.holding > 1 and 5 * elsewhere.holding > elsewhere.total:
        draft.set(("timestamps",), "offset", f"{elsewhere} have an offset other than UTC's")
