"""Refuses a profile whose values, each valid alone, make no sense together. Such a contract would pass in silence."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from memind_lint.config.paging_coherence import check_paging, style_specs
from memind_lint.config.profile import Profile
from memind_lint.contract.contract import STABILITY_LEVELS
from memind_lint.contract.error_table import is_integer
from memind_lint.contract.shapes import MEMBER_TYPES, NAMED_LIST
from memind_lint.core.address import KeyPath
from memind_lint.core.words import article, quote, quoted, suggestion

# The shapes that rules ask for. Any other is there to be the type of a member.
ROLES = ("success", "error", "meta", "page", "accepted", "operation")
# The Python types of the values that a member of each type can have.
_VALUE_TYPES = {"string": (str,), "date-time": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}


def check_coherence(profile: Profile) -> None:
    if "rules" not in profile and not profile.carried:
        message = 'the profile switches on no rule; add "extends: memind-v1", or list them under "rules"'
        raise profile.mistake((), message)
    shapes = profile.get("shapes", {})
    pages = {spec.get("shape", "page") for spec in style_specs(profile).values()}
    for key in shapes:
        _check_shape(profile, key)
        _check_lists(profile, key, is_page=key in pages)
    inner = {key: [kind for kind in held_types(shape) if kind in shapes] for key, shape in shapes.items()}
    try:
        TopologicalSorter(inner).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        message = f'the shapes hold each other in a circle ({" -> ".join(circle)}); make one member an "object"'
        own = next(key for key in circle if profile.is_own("shapes", key))
        raise profile.mistake(("shapes", own), message) from None
    asked_for = [role for role in ROLES if role != "meta"]  # which is judged only within an envelope
    used = {*asked_for, *pages, *(kind for kinds in inner.values() for kind in kinds)}
    for key in shapes:
        if key not in used and profile.is_own("shapes", key):
            hint = suggestion(key, asked_for) or f"; make it a member's type, or call it {quoted(asked_for, 'or')}"
            raise profile.mistake(("shapes", key), f"nothing uses this shape{hint}")
    _check_business_codes(profile)
    _check_casing(profile)
    _check_errors(profile)
    _check_figures(profile)
    check_paging(profile)
    _check_bodiless(profile)
    _check_changes(profile)


def _details(member: str | Mapping[str, Any]) -> Mapping[str, Any]:
    return {"type": member} if isinstance(member, str) else member


def _types(shape: Mapping[str, Any]) -> dict[str, str]:
    return {name: _details(member).get("type", "any") for name, member in shape.get("members", {}).items()}


def held_types(shape: Mapping[str, Any]) -> list[str]:
    """The types of a shape's members, and of their items."""
    items = (_details(member).get("items") for member in shape.get("members", {}).values())
    return [*_types(shape).values(), *filter(None, items)]


def _check_shape(profile: Profile, key: str) -> None:
    shapes = profile["shapes"]
    shape, types = shapes[key], _types(shapes[key])
    route = ("shapes", key)
    if key in MEMBER_TYPES:
        raise profile.mistake(route, "this is the name of a type; call the shape something else")
    if not types:
        raise profile.mistake(route, 'the shape has no "members"; list them, or set the shape to false')
    for name, kind in types.items():
        here, details = (*route, "members", name), _details(shape["members"][name])
        for held in (kind, details.get("items", "any")):
            if held not in MEMBER_TYPES and held not in shapes:
                hint = suggestion(held, [*MEMBER_TYPES, *shapes], 0.7) or "; declare it, or set this member to false"
                raise profile.mistake(here, f"there is no type or shape {quote(held)}{hint}")
        if details.get("always-sent") and details.get("optional"):
            raise profile.mistake(here, 'what is "optional" is not "always-sent"; set one to false')
        if details.get("exact") and not details.get("values"):
            raise profile.mistake(here, '"exact" has no "values" to hold it to; list them')
        if details.get("minimum", float("-inf")) > details.get("maximum", float("inf")):
            raise profile.mistake(here, '"minimum" is above "maximum"; change one')
        if kind not in ("any", "integer", "number") and details.keys() & {"minimum", "maximum"}:
            raise profile.mistake(here, f"only a number has bounds, and this is {quote(kind)}; remove them")
        for value in details.get("values", ()) if kind != "any" else ():
            if type(value) not in _VALUE_TYPES.get(kind, ()):
                raise profile.mistake(here, f"{quote(value)} is not of the type {quote(kind)}; change one")
        if name in shape.get("forbidden", ()):
            raise profile.mistake((*route, "forbidden"), f"{quote(name)} is also a member; take it out of one")
    for name in shape.get("any-of", ()):
        if name == NAMED_LIST or not _details(shape["members"].get(name, "")).get("optional"):
            message = f'{quote(name)} is not an optional member; give it "optional: true", or take it out'
            raise profile.mistake((*route, "any-of"), message)
    if "payload" in shape and shape["payload"] not in types:
        hint = suggestion(shape["payload"], types) or f"; use {quoted(types, 'or')}, or set it to false"
        raise profile.mistake((*route, "payload"), f"{quote(shape['payload'])} is not one of the members{hint}")


def _check_lists(profile: Profile, key: str, is_page: bool) -> None:
    shape = profile["shapes"][key]
    for name, kind in _types(shape).items():
        here, details = ("shapes", key, "members", name), _details(shape["members"][name])
        if "items" in details and kind != "array":
            raise profile.mistake(here, f'only an array has "items", and this is {quote(kind)}; change one')
        if details.get("or-list") and kind in ("any", "array"):
            raise profile.mistake(here, f'{quote(kind)} may be a list already; remove "or-list", or name a type')
        if name != NAMED_LIST:
            continue
        if not is_page or kind != "array":
            raise profile.mistake(here, 'this name stands for the list of a page; use it there, with the type "array"')
        if shape.get("payload", name) != name:
            raise profile.mistake(("shapes", key, "payload"), f"the page's list is {quote(name)}; set this to false")


def _check_bodiless(profile: Profile) -> None:
    shapes = profile.get("shapes", {})
    for status, header in profile.get("bodiless", {}).items():
        needs_body = ("error" if status == "errors" else "success") in shapes or (
            status == "202" and "accepted" in shapes
        )
        if header is True and not needs_body and profile.is_own("bodiless", status):
            message = (
                "no shape asks for a body here; remove this"
                + ', or name a header such as "Location"' * status.isdecimal()
            )
            raise profile.mistake(("bodiless", status), message)


def _check_business_codes(profile: Profile) -> None:
    """Refuses a team's business code that is also in the success shape. A built-in base's code just gives way."""
    members = profile.get("shapes", {}).get("success", {}).get("members", {})
    for name in profile.get("business-codes", ()) if profile.is_own("business-codes") else ():
        if name in members:
            message = f"{quote(name)} is also a member of the success shape; take it out of one"
            raise profile.mistake(("business-codes",), message)


def _check_casing(profile: Profile) -> None:
    casing = profile.get("casing", {})
    # A team that writes `parameters` means the query above all.
    is_overruled = "path-parameters" in casing or not profile.is_own("casing", "query-parameters")
    if {"parameters", "query-parameters"} <= casing.keys() and profile.is_own("casing", "parameters") and is_overruled:
        message = '"query-parameters" takes its place in the query; set that to false, or set that instead'
        raise profile.mistake(("casing", "parameters"), message)
    of_names = ("fields", "parameters", "path-parameters", "query-parameters")
    for key, styles in (("allowed-names", of_names), ("allowed-values", ("enums",))):
        is_stated = any(style in casing or profile.is_own("casing", style) for style in styles)
        if casing.get(key) and not is_stated:
            message = f"these are exceptions to no style; add {quoted(styles[:2], 'or')}, or remove them"
            raise profile.mistake(("casing", key), message)


def _check_route(profile: Profile, origin: KeyPath, written: str, key: str, enters_lists: bool = False) -> str:
    """Follows a dotted route through the shapes, for as long as they say what a member holds. Returns its type."""
    shapes = profile.get("shapes", {})
    items = "any"
    for name in written.split("."):
        key = items if key == "array" and enters_lists else key
        if key == "array" or key in _VALUE_TYPES:
            message = (
                f"this leads through {article(key)} member, which cannot be followed; change it, or set it to false"
            )
            raise profile.mistake(origin, message)
        if key not in shapes:
            return "any"
        types = _types(shapes[key])
        if name not in types:
            hint = suggestion(name, types) or f"; use {quoted(types, 'or')}, or set this to false"
            raise profile.mistake(origin, f"the shape {quote(key)} has no member {quote(name)}{hint}")
        key, items = types[name], _details(shapes[key]["members"][name]).get("items", "any")
    return key


def _check_errors(profile: Profile) -> None:
    if "error-code-at" in profile:
        kind = _check_route(profile, ("error-code-at",), profile["error-code-at"], "error", enters_lists=True)
        if profile.get("error-codes") and kind not in ("any", "string", "integer", "number"):
            message = f"a code is a string or an integer, and this is {quote(kind)}; lead to the code itself"
            raise profile.mistake(("error-code-at",), message)
        # The codes of a built-in base matter only to rules that a team may have switched off.
        for code in profile.get("error-codes", ()) if kind in ("integer", "number") else ():
            if not is_integer(code) and (profile.is_own("error-codes", code) or _judges_codes(profile)):
                advice = 'list only integers, with "replace: [error-codes]" to drop those of the base'
                raise profile.mistake(
                    ("error-codes",), f"the code is a number, so {quote(code)} cannot be one; {advice}"
                )
    elif _judges_codes(profile) and profile.get("error-codes") and profile.is_own("error-codes"):
        message = 'nothing says where the code stands in a body; add "error-code-at", such as "error.code"'
        raise profile.mistake(("error-codes",), message)


def _judges_codes(profile: Profile) -> bool:
    levels = profile.get("rules", {})
    return bool(levels.get("errors/unknown-code", levels.get("errors", "off")) != "off")


def _check_figures(profile: Profile) -> None:
    for route, spec in style_specs(profile).items():
        for figure, written in spec.get("figures", {}).items():
            if profile.is_own(*(origin := (*route, "figures", figure))):
                _check_route(profile, origin, written, spec.get("shape", "page"))


def _check_changes(profile: Profile) -> None:
    changes = profile.get("changes", {})
    levels = changes.get("stability-levels", STABILITY_LEVELS)
    for level in changes.get("unstable", ()):
        if level not in levels[:-1]:
            message = f'{quote(level)} is not one of the "stability-levels" below the last; list it there'
            raise profile.mistake(("changes", "unstable"), message)
