"""An API's casing."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

from memind_lint.api import Document, Schema
from memind_lint.contract.casing import Casing, casing
from memind_lint.infer.allowed import MOST_SLIPS, NAME_STYLES, allowed_names, allowed_values, is_compound, is_marked
from memind_lint.infer.draft import ProfileDraft, Share
from memind_lint.model.objects.casing import has_api_name, is_own_field

_VALUE_STYLES = ("lower_snake_case", "UPPER_SNAKE_CASE", "camelCase", "kebab-case", "PascalCase")


def infer_casing(document: Document, draft: ProfileDraft) -> None:
    """Drafts the casings by vote. Each distinct name has one vote, and so has each enum, however long."""
    fields = {field.name for field in document.fields if is_own_field(field)}
    uses = [one for one in document.nodes("parameter") if one.in_scope and has_api_name(one)]
    parameters = {one.name for one in uses}
    marked = set(filter(is_marked, fields | parameters))

    field_case, share = _vote(draft, "fields", fields - marked, NAME_STYLES, "field names")
    _set_level(draft, "field", share, MOST_SLIPS)
    styles = (field_case.name, *NAME_STYLES)
    parameter_case, share = _vote(draft, "parameters", parameters - marked, styles, "parameter names")
    _set_level(draft, "parameter", share, MOST_SLIPS if parameter_case.name == field_case.name else 0)
    odd_uses = sum(not parameter_case.fits(one.name) for one in uses)
    if odd_uses > max(MOST_SLIPS, len(uses) // 3) and share.total - share.holding > 1:
        _set_level(draft, "parameter", share, 0)  # the names are few, but much used
    values = _infer_enums(document, draft, field_case)

    in_query = {one.name for one in uses if one.location != "path"}
    in_path = {one.name for one in uses if one.location == "path"}
    if query_case := _vote_apart(draft, in_path - marked, in_query - marked, styles):
        parameter_case = query_case
    elif any(
        _has_own_style(names, parameter_case, 1 + (parameter_case.name == field_case.name))
        for names in (in_query, parameters - in_query)
    ):
        draft.set(("rules", "naming/parameter-case"), "off", "the path and the query each have a style of their own")

    drafted = draft.values["casing"]
    is_judged = drafted["fields"] or drafted["parameters"]
    names = allowed_names(document, field_case, parameter_case) if is_judged else set()
    if query_case:  # the path's names were held against the query's style
        path_case = casing(drafted["path-parameters"], of_parameters=True)
        names -= set(filter(path_case.fits, in_path - in_query - fields))
        # Paths have few names, so one that recurs in the fields' style is a second habit.
        odd = Counter(one.name for one in uses if one.location == "path" and not path_case.fits(one.name))
        names.update(name for name, count in odd.items() if count > MOST_SLIPS and field_case.fits(name))
    for key, allowed in (("allowed-names", names), ("allowed-values", values)):
        if listed := sorted(filter(None, allowed or ())):
            draft.set(("casing", key), listed, "these differ too often or too consistently to be slips")


def _infer_enums(document: Document, draft: ProfileDraft, field_case: Casing) -> set[str]:
    """Drafts the style of enums, and returns the values that are allowed to differ."""
    enums = {str(schema.enum): schema for schema in document.schemas_with("enum", "const")}.values()
    value_styles = list(map(casing, _VALUE_STYLES))

    def miscased(schema: Schema, style: Casing) -> set[str]:
        """Values that name fields say nothing of the others, so they are judged by no style here."""
        return set(document.casing.miscased_values(schema, style, None))

    def follows(style: Casing, schema: Schema) -> bool:
        """An enum that no style fits whole votes for the one that misses a single value, unless that is a caption."""
        wrong = miscased(schema, style)
        is_slip = len(wrong) == 1 and len(schema.enum or ()) > 2 and not min(wrong).istitle()
        return not wrong or (is_slip and all(miscased(schema, other) for other in value_styles))

    style, share = _vote(draft, "enums", enums, _VALUE_STYLES, "enums", follows)
    if not draft.values["casing"]["enums"]:
        return set()
    allowed = allowed_values(document, style, field_case)
    odd = {one: wrong for one in document.schemas_with("enum", "const") if (wrong := miscased(one, style) - allowed)}
    most = max(MOST_SLIPS, share.total // 10)
    if not share.is_nearly_all or sum(one in odd for one in enums) > most:
        # The API has a second habit. That is recorded, so that the rule can stay on for what is written next.
        lone = {value for one in odd for value in miscased(one, style) if _is_lone_slip(value, one, style)} - allowed
        allowed |= set().union(*odd.values()) - (lone if len(lone) <= most else set())
    return allowed


def _is_lone_slip(value: str, schema: Schema, style: Casing) -> bool:
    """Whether a value joins its words in another way than the style, which all the values beside it follow."""
    others = [one for one in schema.enum or () if one != value and type(one) is str]
    return len(others) > 1 and all(map(style.fits, others)) and bool(is_compound(value))


def _vote_apart(draft: ProfileDraft, in_path: set[str], in_query: set[str], styles: tuple[str, ...]) -> Casing | None:
    """Drafts a style each for the path and the query, if each has names that only its own fits."""
    votes = []
    for names, noun in ((in_path, "names in paths"), (in_query, "names in queries")):
        trial = ProfileDraft()
        trial.set(("casing",), {})
        style, share = _vote(trial, "parameters", names, styles, noun)
        if not (trial.values["casing"]["parameters"] and (share.is_nearly_all or share.total - share.holding == 1)):
            return None
        votes.append((style, share))
    (path, path_share), (query, query_share) = votes
    apart = ((in_path, path, query), (in_query, query, path))
    fewest, most = sorted(sum(own.fits(one) and not other.fits(one) for one in names) for names, own, other in apart)
    # One name sets no style, unless that is the fields' style.
    lone = path if sum(path.fits(one) and not query.fits(one) for one in in_path) == 1 else query
    if not fewest or most < 2 or (fewest == 1 and lone.name != styles[0]):
        return None
    draft.set(("casing", "parameters"), query.name, query_share)
    draft.set(("casing", "path-parameters"), path.name, path_share)
    draft.unset(("rules", "naming/parameter-case"))
    return query


def _has_own_style(names: set[str], usual: Casing, fewest: int) -> bool:
    """Whether at least so many of the names miss the usual style, and all of them follow another."""
    misfits = sum(not usual.fits(name) for name in names)
    return misfits >= fewest and any(all(map(casing(style).fits, names)) for style in NAME_STYLES)


def _set_level(draft: ProfileDraft, subject: str, share: Share, most_slips: int) -> None:
    if draft.values["casing"][f"{subject}s"] and not share.is_nearly_all and share.total - share.holding > most_slips:
        draft.set(("rules", f"naming/{subject}-case"), "off", f"holds for {share}")


def _vote(
    draft: ProfileDraft,
    key: str,
    candidates: Collection[Any],
    styles: tuple[str, ...],
    noun: str,
    fits: Callable[[Casing, Any], bool] = lambda style, name: style.fits(name),
) -> tuple[Casing, Share]:
    casings = {name: casing(name, of_parameters=key == "parameters") for name in styles}
    fitting = {style.name: {one for one in candidates if fits(style, one)} for style in casings.values()}
    # What fits every style was not the owner's choice, and has no vote.
    unjudged = set.intersection(*fitting.values())
    best, *others = sorted(fitting, key=lambda style: -len(fitting[style]))
    share = Share(len(fitting[best] - unjudged), len(candidates) - len(unjudged), noun)
    # Single words fit most styles, so the winner must also lead clearly on the names that tell them apart.
    rivals = [one for one in others if len(fitting[best] - fitting[one]) < 2 * len(fitting[one] - fitting[best])]
    # One parameter sets no style against that of the fields, nor does one enum if another follows theirs.
    # Values in snake_case are usual beside fields of any style, but values in camelCase are not beside those.
    usual = draft.values["casing"].get("fields")
    usual = "lower_snake_case" if (key, usual) == ("enums", "snake_case") else usual
    is_shown = usual in fitting and (
        key == "parameters"
        or (usual, best) == ("lower_snake_case", "camelCase")
        or any(fitting[usual] - fitting[one] for one in (best, *rivals))
    )
    is_settled = False
    if is_shown and len(fitting[best] - fitting[usual]) <= 1:
        near = share._replace(holding=len(fitting[usual] - unjudged))
        # Of two parameters, the one that follows the fields is right.
        is_settled = key == "parameters" and (near.holding, near.total) == (1, 2) and bool(rivals)
        if near.is_most or is_settled:
            best, share, rivals = usual, near, []
    if not share.total:
        draft.set(("casing", key), False, f"there are no {noun} to go by")
    elif is_settled or (share.is_most and not rivals):
        draft.set(("casing", key), best, share)
    else:
        second = f", and {rivals[0]} {len(fitting[rivals[0]] - unjudged)}" if rivals else ""
        draft.set(("casing", key), False, f"no style prevails: {best} fits {share}{second}")
    return casings[best], share
