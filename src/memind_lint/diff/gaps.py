"""What a comparison cannot do, and how each such gap is told. All of them have a place in the later version."""

from memind_lint.core.address import Address
from memind_lint.core.gaps import Gap, Unchecked, Unknown
from memind_lint.model.node import ANNOTATIONS, EVERYTHING, Node

PART = "part(s) that could not be compared"
CHANGE = "change(s) that could not be judged"
COMPARISON = "comparison(s) that could not be made"
UNRESOLVED = "openapi/unresolved-ref"
BY_HAND = "review the change by hand"


def not_compared(
    kind: type[Gap], address: Address, what: str, cause: str, advice: str = BY_HAND, in_both: bool = False
) -> Gap:
    gap = kind(address, PART, f"{what} could not be compared, since {cause}{' in both versions' * in_both}; {advice}")
    gap.unread_part = (what, in_both)
    return gap


def unreadable(what: str, place: Node, *, before: bool, now: bool, is_fine: bool = False) -> Gap:
    """`what` is invalid or unresolved in the earlier version, the later one or both. A fine part is only counted."""
    kind = Unknown if is_fine else Unchecked
    if not now:
        cause = "the earlier version is invalid or has an unresolved reference there"
        return not_compared(kind, place.address, what, cause)
    unread = (place.raw if key in (EVERYTHING, "$ref") else place.raw.get(key) for key in place.unknown)
    is_unresolved = any(type(value) is dict and "$ref" in value for value in unread)
    cause = "a reference here leads nowhere" if is_unresolved else "this is invalid"
    gap = not_compared(kind, place.address, what, cause, "correct it", before)
    gap.explained_by = UNRESOLVED if is_unresolved else "openapi/structure"
    return gap


def too_complex(address: Address, cause: str) -> Gap:
    return Unchecked(address, PART, f"This could not be compared in full, since {cause}; simplify it, or {BY_HAND}")


def unjudged(address: Address, change: str, *values: object) -> Gap:
    """A change that was seen, of a kind for which there is no verdict. `values` spell it out for a baseline."""
    gap = Unchecked(address, CHANGE, f"{change}, and no rule judges that; check that clients still work")
    gap.values = values
    return gap


def substance(value: object, are_names: bool = False) -> object:
    """A written value without what only describes it. `are_names` says that its keys are those of `properties`."""
    if isinstance(value, list):
        return sorted(map(substance, value), key=repr)
    if not isinstance(value, dict):
        return value
    keys = (key for key in sorted(value) if are_names or not (key in ANNOTATIONS or key.startswith("x-")))
    return {key: substance(value[key], key == "properties" and not are_names) for key in keys}
