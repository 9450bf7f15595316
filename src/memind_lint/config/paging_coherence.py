"""Refuses styles of paging that no operation could follow, or with a key that would do nothing."""

from collections.abc import Mapping
from typing import Any

from memind_lint.config.profile import Profile
from memind_lint.contract.contract import Contract
from memind_lint.contract.paging import Paging
from memind_lint.contract.shapes import Member, Shape
from memind_lint.core.words import quote, suggestion

Route = tuple[str, ...]


def style_specs(profile: Profile) -> dict[Route, Mapping[str, Any]]:
    """What is written of each style, by its place in the profile."""
    paging = profile.get("pagination", {})
    others = paging.get("alternatives", {})
    return {("pagination",): paging} | {("pagination", "alternatives", name): one for name, one in others.items()}


def check_paging(profile: Profile) -> None:
    contract, specs = Contract(profile), style_specs(profile)
    taken: set[str | None] = set()
    for (route, spec), style in zip(specs.items(), contract.pagination.styles, strict=True):
        if style.page_parameter and style.page_parameter == style.size_parameter:
            raise profile.mistake((*route, "size-parameter"), 'this is also the "page-parameter"; change one')
        if len(specs) > 1 and (not style.page_parameter or style.page_parameter in taken):
            raise profile.mistake(route, 'styles are told apart by their "page-parameter"; give each one of its own')
        taken.add(style.page_parameter)
        if spec.get("shape", "none") != "none" and (
            not style.shape or style.shape in (contract.success, contract.error)
        ):
            hint = suggestion(spec["shape"], contract.shapes) if not style.shape else ""
            message = f"there is no page shape {quote(spec['shape'])}"
            raise profile.mistake((*route, "shape"), message + (hint or '; declare it under "shapes"'))
        _check_idle_keys(profile, route, style, contract)
        if style.shape and contract.success and contract.payload_key:
            _check_place(profile, route, style, style.shape, contract.success)
    is_demanded = profile.is_own("rules", "pagination/bare-list") and profile["rules"]["pagination/bare-list"] != "off"
    if contract.pagination.is_optional and is_demanded:
        message = 'paging is "optional", so this rule has nothing to report; set that to false'
        raise profile.mistake(("rules", "pagination/bare-list"), message)


def _check_idle_keys(profile: Profile, route: Route, style: Paging, contract: Contract) -> None:
    has_page = style.shape or style.header
    lacks = {
        "first-page": style.first_page is not None and not (style.page_parameter or style.figures) and "page-parameter",
        "max-size": style.max_size and not (style.size_parameter or style.figures) and "size-parameter",
        "optional": style.is_optional and not has_page and "shapes.page",
        "figures": style.figures and route[1:] and not style.shape and "shape",
        "beside-payload": style.is_beside_payload
        and ((not contract.payload_key and "shapes.success.payload") or (not style.shape and "shapes.page")),
    }
    for key, needed in lacks.items():
        if needed and profile.is_own(*route, key):
            raise profile.mistake((*route, key), f"this does nothing without {quote(needed)}; add that, or remove this")


def _check_place(profile: Profile, route: Route, style: Paging, page: Shape, success: Shape) -> None:
    """A page must fit where the success envelope has room for it."""
    payload = success.members[success.payload or ""]
    if not style.is_beside_payload:
        is_own = profile.is_own("shapes", page.key) or profile.is_own(*route, "beside-payload")
        if is_own and payload.type not in ("any", "object"):
            message = f'{quote(payload.name)} cannot hold a page; make it "any", or set "beside-payload: true" for it'
            raise profile.mistake(("shapes", page.key), message)
        return
    codes = [name for name in profile.get("business-codes", ()) if name not in success.members]
    clashes = [name for name in page.needed if name in (*success.forbidden, *codes)]
    clashes += [name for name in success.needed if name in page.forbidden]
    clashes += [name for name in page.needed if _differ(page.members[name], success.members.get(name))]
    if clashes:
        message = f"a page is the success envelope too, and the two disagree on {quote(clashes[0])}; change one"
        raise profile.mistake(("shapes", page.key), message)


def _differ(first: Member, second: Member | None) -> bool:
    if not second or "any" in (first.type, second.type):
        return False
    kinds = {"date-time": "string", "integer": "number"}
    one, other = ({kinds.get(each.type, each.type), *["array"] * each.or_list} for each in (first, second))
    return one.isdisjoint(other)
