"""The shapes that most of an API's bodies share."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from memind_lint.api import Document, Field, Schema
from memind_lint.contract.casing import fold
from memind_lint.infer.draft import ProfileDraft, Share, commonest

_PAYLOAD_NAMES = ("data", "result", "payload", "response")
_WIDEST_ENVELOPE = 8
_FEWEST_SAMPLES = 2
_DEEPEST = 2
_KINDS = frozenset(("type", "kind", "object"))


def infer_success(document: Document, draft: ProfileDraft) -> None:
    responses = [response for response in document.responses if response.is_success]
    bodies = [branch for response in responses for branch in response.branches() if not branch.is_erased]
    shared = _shared_fields(bodies)
    payload = max(shared, key=lambda name: (fold(name) in _PAYLOAD_NAMES, variety(shared[name])), default=None)
    wrappers = [body for body in bodies if payload in body.fields and len(body.fields) <= _WIDEST_ENVELOPE]
    share = Share(len(wrappers), len(bodies), "success bodies")
    # Records share fields too. What makes an envelope is a member that holds something else each time.
    if (
        payload
        and share.is_most
        and _is_payload(payload, shared[payload], share)
        and not _is_page(payload, shared, share)
    ):
        write_shape(draft, "success", "the success envelope", wrappers, share, payload, "any")
        others = {name for body in wrappers for name in body.fields} - {payload}
        empty = [body for body in bodies if body.fields and body.fields.keys() <= others]
        # Where there is no result, only the other members show the envelope, so one of them has to stay.
        mark = _mark_of_no_result(draft, wrappers, empty, payload)
        _relax_unpromised(draft, "success", [*wrappers, *empty], None if empty and not mark else payload)
        route = ("shapes", "success", "members", payload)
        if empty:
            draft.set(route, {"type": "any", "optional": True}, f"{len(empty)} have the envelope and no result")
        results = [one for field in shared[payload] for one in field.schema.branches]
        holds_page = any(field.schema.types == {"array"} for one in results for field in one.fields.values())
        if not holds_page and (kind := write_resource(draft, "resource", [one.items or one for one in results])):
            draft.amend(route, {"type": kind, "or-list": True, "nullable": True})
        members = draft.values["shapes"]["success"]["members"]
        kept = [name for name in document.contract.business_codes if name not in shared and name not in members]
        draft.set(("business-codes",), kept, "names that the envelope does not have, and must not gain")
    else:
        draft.set(("shapes", "success"), False, nothing_shared(bodies, "success bodies", "envelope"))


def _mark_of_no_result(draft: ProfileDraft, wrappers: list[Schema], empty: list[Schema], payload: str) -> str | None:
    """Drafts the choice of the payload or another member, where no member is in every envelope: `data` or `meta`."""
    common = [name for name in empty[0].fields if all(name in one.fields for one in empty)] if empty[1:] else []
    if not common or any(all(name in one.fields for one in wrappers) for name in common):
        return None
    mark, route = common[0], ("shapes", "success")
    member = {"type": _usual_type([one.fields[mark] for one in empty]), "optional": True}
    draft.set((*route, "members", mark), member, f"the {len(empty)} without a result have it")
    draft.set((*route, "any-of"), [payload, mark])
    return mark


def write_resource(draft: ProfileDraft, key: str, results: Sequence[Schema]) -> str | None:
    """Drafts the members by which results of any kind say what they are, and returns the key of that shape."""
    samples = list({frozenset(one.fields) | {one.name or one.address}: one for one in results}.values())
    share = Share(sum("id" in one.fields and not _KINDS.isdisjoint(one.fields) for one in samples), len(samples), "")
    if not (share.is_nearly_all and share.holding > _FEWEST_SAMPLES):
        return None
    key = _free_key(draft, key)
    share = share._replace(noun="kinds of result")
    write_shape(draft, key, "a resource", samples, share, keeps=lambda name: name == "id" or name in _KINDS)
    for name in draft.values["shapes"][key]["members"]:
        kind = _usual_type([one.fields[name] for one in samples if name in one.fields])
        route = ("shapes", key, "members", name)
        draft.set(route, {"type": kind, "always-sent": True}, draft.notes[route])  # few list these under `required`
    return key


def _is_page(payload: str, shared: dict[str, list[Field]], share: Share) -> bool:
    """Where most operations list things, their page looks like an envelope, though no single record is put in it."""
    is_always_list = all(one.schema.types == {"array"} for one in shared[payload])
    has_figures = any(re.search("page|total", fold(name)) for name in shared)
    return is_always_list and has_figures and share.holding < share.total


def _is_payload(name: str, fields: list[Field], share: Share) -> bool:
    """A `result` that is mostly a number or a text is an answer's one field, unless every answer has it."""
    scalars = sum(bool(one.schema.types) and one.schema.types.isdisjoint(("object", "array")) for one in fields)
    is_named_so = fold(name) in _PAYLOAD_NAMES and (2 * scalars <= len(fields) or share.holding == share.total)
    # One word such as `content` names any result, while `airport_list` names a resource.
    is_general = (name[1:].isalpha() and name[1:].islower()) or any(word in fold(name) for word in _PAYLOAD_NAMES)
    return is_named_so or (is_general and variety(fields) > 2 and not re.search("link|meta", fold(name)))


def infer_error(document: Document, draft: ProfileDraft) -> None:
    responses = [response for response in document.responses if response.is_error]
    bodies = [branch for response in responses for branch in response.branches() if not branch.is_erased]
    shared = _shared_fields(bodies)
    if not shared:
        draft.set(("shapes", "error"), False, nothing_shared(bodies, "error bodies", "field"))
        return
    share = Share(sum(shared.keys() <= body.fields.keys() for body in bodies), len(bodies), "error bodies")
    payload = next((name for name in shared if fold(name) in ("error", "errors")), None)
    write_shape(draft, "error", "the error envelope", bodies, share, payload)
    alike = [body for body in bodies if 2 * len(shared.keys() & body.fields.keys()) >= len(shared)]
    _relax_unpromised(draft, "error", alike, payload)


def _relax_unpromised(draft: ProfileDraft, key: str, envelopes: list[Schema], mark: str | None) -> None:
    """Clients cannot count on a member that no envelope requires, so one that never sends it need not declare it."""
    shape = draft.values["shapes"][key]
    members = shape.get("members", {})
    always = [name for name in members if all(name in one.fields for one in envelopes)]
    for name, member in members.items() if always or mark else ():
        is_promised = any(one.fields[name].required for one in envelopes if name in one.fields)
        if name not in (*always, shape.get("payload")) and not is_promised:
            route = ("shapes", key, "members", name)
            draft.set(route, {"type": member["type"], "optional": True}, draft.notes[route])


def infer_accepted(document: Document, draft: ProfileDraft) -> None:
    results = [one for response in document.responses if response.status == "202" for one in response.payloads]
    shared = _shared_fields(results)
    if 0 < len(shared) <= _WIDEST_ENVELOPE:  # a wider one is the record itself
        share = Share(sum(shared.keys() <= one.fields.keys() for one in results), len(results), "results of a 202")
        write_shape(draft, "accepted", "accepted work", results, share)


def nothing_shared(samples: Sequence[Schema], noun: str, what: str) -> str:
    if len(samples) < _FEWEST_SAMPLES:
        return f"there are too few {noun} to go by"
    return f"the {len(samples)} {noun} share no {what}"


def write_shape(
    draft: ProfileDraft,
    key: str,
    title: str,
    samples: Sequence[Schema],
    share: Share,
    payload: str | None = None,
    payload_type: str | None = None,
    depth: int = 0,
    keeps: Callable[[str], bool] = lambda name: True,
) -> None:
    """Drafts a shape from samples. `payload_type` is given where the payload differs for each operation."""
    draft.set(("shapes", key), {}, share)
    if name := _usual_name(samples):
        draft.set(("shapes", key, "name"), name)
    draft.set(("shapes", key, "title"), title)
    if payload:
        draft.set(("shapes", key, "payload"), payload)
    for name, fields in _shared_fields(samples).items():
        if not keeps(name):
            continue
        kind = payload_type if name == payload and payload_type else _usual_type(fields)
        inner = [field.schema for field in fields]
        if kind == "object" and depth < _DEEPEST and _is_structure(_shared_fields(inner), name == payload):
            kind = _free_key(draft, f"{key}-{fold(name)}")
            holding = Share(len(inner), len(samples), "of those")
            write_shape(draft, kind, f"the {name} object", inner, holding, depth=depth + 1)
        required = Share(sum(field.required for field in fields), len(fields), "")
        member: Any = kind if required.is_nearly_all else {"type": kind, "omissible": True}
        if name != payload and not Share(len(fields), len(samples), "").is_nearly_all:
            member = {"type": kind, "optional": True}
        note = f"declared in {len(fields)} of {len(samples)}, required in {required.holding}"
        draft.set(("shapes", key, "members", name), member, note)
        items = [one.items for one in inner if one.items]
        if kind == "array" and name == payload and not payload_type and _shared_fields(items):
            item = _free_key(draft, f"{key}-item")
            write_shape(draft, item, f"an item of {name}", items, Share(len(items), len(samples), "of those"), depth=1)
            _relax_unpromised(draft, item, items, None)
            draft.amend(("shapes", key, "members", name), {"items": item})
        if name == "list":
            draft.set(("naming", "list-name"), False, f"{title} calls a member so")


def _is_structure(fields: Collection[str], is_payload: bool) -> bool:
    """Whether a nested object is part of the envelope, and not a record such as the order that an error is about."""
    return bool(fields) and (is_payload or ("id" not in fields and len(fields) <= _WIDEST_ENVELOPE))


def _free_key(draft: ProfileDraft, key: str) -> str:
    while key in draft.values["shapes"]:
        key += "-2"
    return key


def _shared_fields(samples: Sequence[Schema]) -> dict[str, list[Field]]:
    """The fields that most samples have, in the order in which they are first written."""
    found: dict[str, list[Field]] = {}
    for sample in samples if len(samples) >= _FEWEST_SAMPLES else ():
        for name, field in sample.fields.items():
            found.setdefault(name, []).append(field)
    return {name: fields for name, fields in found.items() if Share(len(fields), len(samples), "").is_most}


def variety(fields: list[Field]) -> int:
    """How many different objects and lists a member holds."""
    held = (field.schema.items or field.schema for field in fields)
    return len({frozenset(schema.fields) for schema in held if schema.fields})


def _usual_type(fields: list[Field]) -> str:
    kind, share = commonest((_type_of(field.schema) for field in fields), "")
    return kind if kind and share.is_most else "any"


def _type_of(schema: Schema) -> str | None:
    if schema.types == {"string"} and schema.format == "date-time":
        return "date-time"
    return next(iter(schema.types)) if len(schema.types) == 1 and "file" not in schema.types else None


def _usual_name(samples: Sequence[Schema]) -> str | None:
    """The longest start that most samples' names share, since generators append a generic type's argument."""
    names = [sample.named_parts[0].name or "" for sample in samples if sample.named_parts]
    stems = (re.split(r"(?<=[^\W_])[_«\[<]", name)[0] for name in names)
    starts = [stem[: word.end()] for stem in stems for word in re.finditer(r"[A-Z]*[^A-Z]+|[A-Z]+", stem)]
    counts = Counter(names) | Counter(starts)
    usual = (name for name, count in counts.items() if Share(count, len(samples), "").is_most)
    return max(usual, key=len, default=None)
