"""An API's pagination: its parameters, their limits, and the shape of a page."""

import re
from collections import Counter
from collections.abc import Container

from memind_lint.api import Document, Operation, Schema
from memind_lint.contract.casing import fold
from memind_lint.contract.paging import GENERAL_NAMES, unnested
from memind_lint.contract.shapes import NAMED_LIST
from memind_lint.infer.draft import ProfileDraft, Share, commonest
from memind_lint.infer.shapes import nothing_shared, variety, write_resource, write_shape
from memind_lint.model.objects.operation import Input

_TOKENS = ("pagetoken", "paginationtoken", "nexttoken", "continuationtoken", "skiptoken")
_CURSORS = frozenset(("cursor", "startingafter", "marker", *_TOKENS))
_POSITION = r"pag|total|count|limit|offset|next|more|cursor|token|link|meta"
_FAMILIES = ("page", "paging", "pagination")  # objects that hold the paging parameters, as in `page[size]`
_WITHIN_FAMILY = {"number": "pagenumber", "start": "offset", "after": "cursor", "token": "cursor"}

Route = tuple[str, ...]


def infer_paging(document: Document, draft: ProfileDraft) -> None:
    positions = document.contract.pagination.page_spellings | _CURSORS
    paged = {one: _named(one, positions) for one in document.operations if _is_paged(one)}
    draft.set(("pagination", "figures"), False)
    others = _other_styles(list(paged.values()))
    _infer_style([one for one, name in paged.items() if name not in others], ("pagination",), "page", draft)
    for name in others if draft.values["pagination"]["page-parameter"] else ():
        route, key = ("pagination", "alternatives", _kind(name)), f"page-by-{_kind(name)}"
        _infer_style([one for one in paged if paged[one] == name], route, key, draft)
        draft.set((*route, "shape"), key if draft.values["shapes"][key] else "none")
        if not draft.values["shapes"][key]:
            del draft.values["shapes"][key]


def _is_paged(operation: Operation) -> bool:
    is_nested = any(name.partition("[")[0] in _FAMILIES for name in _inputs(operation) if "[" in name)
    return operation.is_paginated or (operation.method == "get" and bool(is_nested or _named(operation, _CURSORS)))


def _kind(position: str) -> str:
    return "cursor" if _word(position) in _CURSORS else "offset" if _word(position) in ("offset", "skip") else "number"


def _other_styles(positions: list[str | None]) -> list[str]:
    """The page parameters of further styles. Another spelling of one kind is a slip, and so is a rare offset."""
    by_kind: dict[str, tuple[str, int]] = {}
    for name, count in Counter(filter(None, positions)).most_common():
        by_kind.setdefault(_kind(name), (name, count))
    kinds = list(by_kind)
    others = [
        (name, count)
        for name, count in list(by_kind.values())[1:]
        if count > 1 and ("cursor" in (kinds[0], _kind(name)) or 5 * count >= len(positions))
    ]
    rest = len(positions) - sum(count for _, count in others)
    return [name for name, _ in others] if others and Share(by_kind[kinds[0]][1], rest, "").is_most else []


def _infer_style(paged: list[Operation], route: Route, key: str, draft: ProfileDraft) -> None:
    paging = paged[0].contract.pagination if paged else None
    positions, sizes = (
        (paging.page_spellings | _CURSORS, paging.size_spellings | {"count", "top"}) if paging else ((), ())
    )
    page = _parameter(draft, (*route, "page-parameter"), paged, positions)
    size = _parameter(draft, (*route, "size-parameter"), paged, sizes)
    inputs = list(map(_inputs, paged))

    pages = [one[page].schema for one in inputs if page in one]
    starts = (one.minimum if type(one.minimum) is int and one.minimum == one.get("default") else None for one in pages)
    first, share = commonest(starts, "state it as minimum and default")
    is_stated = first is not None and first >= 0 and share.is_nearly_all
    draft.set((*route, "first-page"), first if is_stated else False, share if pages else "")

    limits = [one[size].schema.maximum for one in inputs if size in one]
    stated = sorted(int(limit) for limit in limits if limit is not None and 1 <= limit < float("inf"))
    # A higher maximum that one operation states is its owner's choice, and lowering it would break clients.
    share = Share(len(stated), len(limits), "state a maximum")
    draft.set((*route, "max-size"), share.is_nearly_all and stated[-1], share if limits else "")

    linked = sum(any("Link" in response.headers for response in one.successes) for one in paged)
    if (share := Share(linked, len(paged), "paginated operations")).is_nearly_all and linked > 1:
        draft.set((*route, "header"), "Link", share)
    if _page_beside_payload(paged, key, draft):
        draft.set((*route, "beside-payload"), True)
    else:
        _page_shape(paged, key, draft)


def infer_whole_lists(document: Document, draft: ProfileDraft) -> None:
    """Paging is optional in an API that answers some lists whole, unless they are few and say which page they are."""
    paging = document.contract.pagination
    positions = paging.page_spellings | _CURSORS
    lists = [one for one in document.operations if one.is_paginated]
    whole = [one for one in lists if not _named(one, positions)]
    paged = Share(len(lists) - len(whole), len(lists), "lists of that shape take a position")
    if whole and not (paging.page_parameter and paging.shape):
        draft.set(("rules", "pagination/parameters"), "off", "some lists are answered whole, or only cut short")
    elif whole and not (paged.is_nearly_all and all(map(_numbers_its_page, whole))):
        draft.set(("pagination", "optional"), True, paged)
        draft.set(("rules", "pagination/bare-list"), "off", "some lists are answered whole")
    # The drafted page shows further operations to be paginated, and their maximum is their owner's choice too.
    inputs = (one.paging_inputs.get(paging.size_parameter or "") for one in document.operations if one.is_paginated)
    highest = max((one.schema.maximum or 0 for one in inputs if one), default=0)
    if paging.max_size and paging.max_size < highest < float("inf"):
        draft.set(("pagination", "max-size"), int(highest), "the highest that is stated")
    pages = [style.page_parameter for style in paging.styles if style.page_parameter]
    cursors = [_named(one, _CURSORS) for one in document.operations if _inputs(one).keys().isdisjoint(pages)]
    if pages and "cursor" not in map(_kind, pages) and sum(map(bool, cursors)) > 1:
        draft.set(("rules", "pagination/parameters"), "off", "some lists are paged by a cursor")


def _numbers_its_page(operation: Operation) -> bool:
    """Whether an answer says which page it is, so that there must be a way to ask for another."""
    bodies = [body for response in operation.successes for body in response.branches()]
    holders = [*bodies, *(field.schema for body in bodies for field in body.fields.values())]
    return any(fold(name) in ("page", "pagenumber", "currentpage") for one in holders for name in one.fields)


def _inputs(operation: Operation) -> dict[str, Input]:
    return unnested(operation.paging_inputs, _FAMILIES)


def _word(name: str) -> str:
    """A parameter's name as the lists of spellings have it: `limit` for `page[limit]`."""
    family, _, inner = name.partition("[")
    return _WITHIN_FAMILY.get(fold(inner), fold(inner)) if inner and family in _FAMILIES else fold(name)


def _named(operation: Operation, spellings: Container[str]) -> str | None:
    """The paging input with one of these spellings. `page` wins over the ambiguous `offset` and `size`."""
    signals = operation.contract.pagination.signals
    names = [name for name in _inputs(operation) if _word(name) in spellings]
    return min(names, key=lambda name: (fold(name) not in signals, "page" not in fold(name)), default=None)


def _parameter(draft: ProfileDraft, route: Route, paged: list[Operation], spellings: Container[str]) -> str:
    name, share = commonest((_named(operation, spellings) for operation in paged), "paginated operations")
    if name and share.is_most:
        draft.set(route, name, share)
        return name
    draft.set(route, False, f"no name prevails: {name} is on {share}" if name else "none was found")
    return ""


def _answers(operation: Operation, member: str) -> bool:
    return any(member in payload.fields for payload in operation.payloads())


def _says_position(name: str) -> bool:
    return bool(re.search(_POSITION, fold(name)))


def _around_lists(results: list[Schema], lists: list[str | None]) -> Share:
    """How many results have the commonest paging member beside a list, whatever that list is called."""
    beside = Counter(name for one, key in zip(results, lists, strict=True) if key for name in one.fields if name != key)
    most = max((count for name, count in beside.items() if _says_position(name)), default=0)
    return Share(most, len(results), "paginated results")


def _page_beside_payload(paged: list[Operation], key: str, draft: ProfileDraft) -> bool:
    """Drafts the page where the envelope's payload is the list itself, and the paging members stand beside it."""
    success = paged[0].contract.success if paged else None
    if not (success and (payload := success.payload)):
        return False
    bodies = [body for one in paged for response in one.successes for body in response.branches()]
    pages = [one for one in bodies if payload in one.fields and one.fields[payload].schema.types == {"array"}]

    def is_paging(name: str) -> bool:
        """A member of every envelope, such as `meta`, may hold more in a page, but cannot change its type."""
        kind = success.members[name].type if name in success.members else "any"
        held = (one.fields[name].schema.types for one in pages if name in one.fields)
        return _says_position(name) and (kind == "any" or all(types == {kind} for types in held))

    counts = Counter(name for one in pages for name in one.fields if name != payload and is_paging(name))
    share = Share(max(counts.values(), default=0), len(bodies), "paginated bodies")
    if not (share.is_most and share.holding > 1):
        return False
    write_shape(draft, key, "a page", pages, share, payload, "array", keeps=lambda one: one == payload or one in counts)
    draft.amend(("shapes", key, "members", payload), {"omissible": True})  # the envelope's rule asks for it
    if not success.members[payload].shape:
        _write_items(draft, key, payload, [one.fields[payload].schema for one in pages])
    return True


def _write_items(draft: ProfileDraft, key: str, member: str, lists: list[Schema]) -> None:
    if kind := write_resource(draft, f"{key}-item", [one.items for one in lists if one.items]):
        draft.amend(("shapes", key, "members", member), {"items": kind})


def _page_shape(paged: list[Operation], key: str, draft: ProfileDraft) -> None:
    results = [payload for operation in paged for payload in operation.payloads() if not payload.is_erased]
    lists = [[name for name, field in one.fields.items() if field.schema.types == {"array"}] for one in results]
    # Beside the results there may be a list of page numbers.
    chosen = [
        max(names, key=lambda name: bool((items := one.fields[name].schema.items) and items.fields), default=None)
        for one, names in zip(results, lists, strict=True)
    ]
    name, share = commonest(chosen, "paginated results")
    pages = [one for one in results if name in one.fields]
    # Lists of one kind of thing share fields too. A page says where it stands, or holds nothing else.
    is_page = all(len(one.fields) == 1 or any(map(_says_position, one.fields)) for one in pages[:3])
    if name and share.is_most and all(f"/{name}" in one.path for one in paged if _answers(one, name)):
        draft.set(("shapes", key), False, f"most pages hold {name}, and are no model for others")
        return
    # A name that only ever lists one kind of thing is that thing's.
    is_general = fold(name or "") in GENERAL_NAMES or variety([one.fields[name] for one in pages if name]) != 1
    if name and share.is_most and share.holding > 1 and is_page and is_general:
        write_shape(draft, key, "a page", pages, share, name, "array")
        _write_items(draft, key, name, [one.fields[name].schema for one in pages])
    elif (around := _around_lists(results, chosen)).is_nearly_all and around.holding > 1:
        write_shape(draft, key, "a page", results, around, keeps=lambda one: _says_position(one) and one not in chosen)
        named = [
            one.fields[own] for one, own in zip(results, chosen, strict=True) if own and fold(own) not in GENERAL_NAMES
        ]
        if (share := Share(len(named), len(results), "lists are named after their resource")).is_nearly_all:
            member = "array" if all(one.required for one in named) else {"type": "array", "omissible": True}
            draft.set(("shapes", key, "members", NAMED_LIST), member, share)
            _write_items(draft, key, NAMED_LIST, [one.schema for one in named])
    else:
        draft.set(("shapes", key), False, nothing_shared(results, "paginated results", "shape"))
        return
    _relax_members(paged, key, draft)


def _is_open_ended(operation: Operation) -> bool:
    """Whether a list is paged by a cursor, or says only whether there is more."""
    names = [*operation.query, *(name for payload in operation.payloads() for name in payload.fields)]
    return any(name in _CURSORS or name == "hasmore" for name in map(fold, names))


def _relax_members(paged: list[Operation], key: str, draft: ProfileDraft) -> None:
    """A member that some pages lack is demanded only if it tells their position, and repeats no input they lack."""
    shape = draft.values["shapes"][key]
    open_ended = set(filter(_is_open_ended, paged))
    for name, member in shape["members"].items():
        lacking = [one for one in paged if any(name not in payload.fields for payload in one.payloads())]
        is_input = any(name in one.paging_inputs for one in paged)
        is_apart = any(name not in one.paging_inputs if is_input else not _says_position(name) for one in lacking)
        is_apart |= 2 * len(open_ended) < len(paged) and not open_ended.isdisjoint(lacking)  # those have no totals
        if is_apart and name not in (shape.get("payload"), NAMED_LIST):
            route = ("shapes", key, "members", name)
            kind = member if isinstance(member, str) else member["type"]
            draft.set(route, {"type": kind, "optional": True}, draft.notes[route])
