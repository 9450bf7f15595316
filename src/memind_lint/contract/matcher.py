"""The one shape matcher: what is wrong with a schema or a type that should have a shape, and where to say so."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from memind_lint.contract.casing import fold, folded
from memind_lint.contract.paging import GENERAL_NAMES
from memind_lint.contract.shapes import Member, Shape
from memind_lint.contract.wire import BOUNDS, Wire, WireProperty
from memind_lint.core.address import Address
from memind_lint.core.problem import Problem, Problems
from memind_lint.core.words import article, joined, quote, quoted

# Objects and lists that envelopes hold beside a result.
_ASIDE = r"(?:meta(?:data)?|extra|ext|debug|trace|context|header|link|detail|warning|message|.*error)s?|pag.*"


class OptionalMembers(Problem):
    """A body declares members of its shape, and does not require them. It may lack others too."""


def shape_problems(wire: Wire, shape: Shape, place: Address, subject: str, leave: Collection[str] = ()) -> Problems:
    """Judge each branch. What is not the shape at all is reported at `place`, and called `subject` there.

    `leave` holds the keys of inner shapes that another rule judges.
    """
    return branch_problems(wire.branches, shape, place, subject, leave)


def branch_problems(
    branches: Iterable[Wire],
    shape: Shape,
    place: Address,
    subject: str,
    leave: Collection[str] = (),
    is_meant: Callable[[Wire], bool] | None = None,
) -> Problems:
    """Judge all the bodies that one place may hold. Those that are not the shape at all make one problem."""
    misfits = []
    for branch in branches:
        if branch.is_unreadable:
            continue
        if shape.resembles(branch) and (not is_meant or is_meant(branch)):
            yield from member_problems(branch, shape, leave)
        elif branch.knows("properties") or (branch.types and "object" not in branch.types):
            misfits.append(branch)
    if misfits:
        message = _not_the_shape(frozenset([one.name or "" for one in misfits]), shape, subject)
        yield Problem(place, message, values=tuple(map(name_or_type, misfits)))


def name_or_type(wire: Wire) -> str:
    """How a baseline tells one wrong body from another. A further field does not make it another."""
    return wire.name or ("object" if wire.fields else " ".join(sorted(wire.types)) or "any")


def type_traits(wire: Wire) -> tuple[object, ...]:
    """How a baseline tells one wrong member from another: by all that a shape can ask of it."""
    traits: list[object] = []
    for branch in wire.branches:
        traits += [*branch.types, *(("enum", value) for value in branch.enum or ())]
        written = (("format", branch.format), ("minimum", branch.minimum), ("maximum", branch.maximum))
        traits += [pair for pair in written if pair[1] is not None]
    return tuple(traits)


@lru_cache(maxsize=256)  # one foreign error body often serves every response
def _not_the_shape(names: frozenset[str], shape: Shape, subject: str) -> str:
    named = f" {quoted(sorted(names), 'or', most=3)}" if all(names) else ""
    return f"{subject.capitalize()}{named} is not {shape.title}; make it {shape.outline}"


def member_problems(wire: Wire, shape: Shape, leave: Collection[str] = (), label: str | None = None) -> Problems:
    """Judge something that is meant to be the shape. `label` is what to call it if it has no name."""
    # One envelope often serves every response.
    if (question := (shape, tuple(leave), label)) not in wire.judged:
        wire.judged[question] = list(_member_problems(wire, *question))
    return (type(one)(one.address, one.message, one.parts, values=one.values) for one in wire.judged[question])


def _member_problems(wire: Wire, shape: Shape, leave: Collection[str], label: str | None) -> Problems:
    fields = wire.fields
    if any(gaps := _gaps(wire, shape)):
        yield _lacking(wire, shape, *gaps, label)
    if shape.any_of and fields.keys().isdisjoint(shape.any_of) and wire.knows("properties"):
        message = f"{_owner(wire, label)} lacks {quoted(shape.any_of, 'or')}; {shape.title} requires one of them"
        yield Problem(wire, message, tuple(shape.any_of), values=())
    if shape.named_list:
        yield from _named_list_problems(wire, shape, shape.named_list, label)
    if shape.stand_ins is not None and shape.payload not in fields and wire.knows("properties"):
        yield from _misplaced_result(wire, shape, shape.stand_ins)
    for name in shape.forbidden:
        if name in fields:
            yield Problem(fields[name], f"{quote(name)} does not belong in {shape.title}; remove it")
    for name, member in shape.members.items():
        if name in fields and not (member.shape and member.shape.key in leave):
            yield from field_problems(fields[name], member, leave)


def _misplaced_result(wire: Wire, shape: Shape, stand_ins: Collection[str]) -> Problems:
    """An envelope may go without its payload where there is no result, but not hold one under another name."""
    for name, field in wire.fields.items():
        is_known = name in (*shape.members, *shape.forbidden, *stand_ins) or re.fullmatch(_ASIDE, fold(name))
        if not is_known and (fold(name) in GENERAL_NAMES or not field.schema.types.isdisjoint(("object", "array"))):
            message = f"{quote(name)} holds a result outside {quote(shape.payload)}; move it there"
            yield Problem(field, message, (name,), values=())
            return


def _named_list_problems(wire: Wire, shape: Shape, member: Member, label: str | None) -> Problems:
    others = [one.schema for name, one in wire.fields.items() if name not in shape.members]
    if name := shape.list_in(wire):
        yield from field_problems(wire.fields[name], member.renamed(name))
    elif wire.knows("properties") and not member.optional and not any(_may_be_list(one) for one in others):
        message = f"{_owner(wire, label)} lacks a list; {shape.title} requires {shape.outline}"
        yield Problem(wire, message, (member.name,), values=())


def _may_be_list(wire: Wire) -> bool:
    return wire.is_unreadable or "array" in wire.types or not (wire.types or wire.knows("type"))


def _owner(wire: Wire, label: str | None) -> str:
    return quote(name) if (name := wire.name or label) else "The schema"


def field_problems(field: WireProperty, member: Member, leave: Collection[str] = ()) -> Problems:
    """Judge one member that is there."""
    may_be_null = member.nullable or member.optional or member.omissible or not field.required
    if not may_be_null and field.schema.declares_null:
        message = f"{quote(member.name)} may be null; the contract always has it, so take null out"
        yield Problem(field, message, values=("null",))
    branches = [branch for branch in field.schema.branches if not branch.is_unreadable]
    if member.nullable and member.type != "any":
        branches = [branch for branch in branches if not branch.excludes_all_but_null]
    demands = [_unmet_demand(branch, member) for branch in branches]
    is_seen = len(branches) == len(field.schema.branches) and all(one.knows("enum", "const") for one in branches)
    if not any(demands) and is_seen:
        demands.append(_unmet_values(branches, member))
    if unmet := next(filter(None, demands), None):
        yield Problem(field, f"{quote(member.name)} must {unmet}", values=type_traits(field.schema))
    for branch, demand in zip(branches, demands, strict=False):
        if member.items and "array" in branch.types:
            if member.items.shape and not demand:
                for item in _items(branch):
                    yield from member_problems(item, member.items.shape, leave, f"{member.name}[]")
        elif member.shape and not demand:
            yield from member_problems(branch, member.shape, leave, member.name)


def _items(wire: Wire) -> list[Wire]:
    return [branch for element in wire.elements for branch in element.branches if not branch.is_unreadable]


def _gaps(wire: Wire, shape: Shape) -> tuple[list[str], list[str]]:
    """The members that a body does not declare, and those that it declares and does not require."""
    fields = wire.fields
    declared = [name for name in shape.needed if name in fields]
    optional = [name for name in declared if not (fields[name].required or shape.members[name].omissible)]
    missing = [name for name in shape.needed if name not in fields]
    return missing if wire.knows("properties") else [], optional if wire.knows("required") else []


def _lacking(wire: Wire, shape: Shape, missing: list[str], optional: list[str], label: str | None) -> Problem:
    named = wire.named_parts
    # A base is described as it is written, so that all that extend it give the same finding.
    base = next((part for part in named if shape.resembles(part) and part.fields.keys() >= {*optional}), None)
    if base and base is not wire and any(own := _gaps(base, shape)):
        missing, optional = own
    home = base or (named[-1] if named and wire.fields else wire)
    faults = [f"lacks {quoted(missing)}"] if missing else []
    faults += [f"does not require {quoted(optional)}"] if optional else []
    message = f"{_owner(home, label)} {joined(faults)}; {shape.title} requires {shape.outline}"
    kind = OptionalMembers if optional else Problem
    return kind(home, message, (*missing, *optional), values=tuple(("absent", name) for name in missing))


def _unmet_demand(wire: Wire, member: Member) -> str | None:
    if (items := member.items) and "array" in wire.types and wire.types <= {"array", member.type}:
        is_unsaid = not wire.elements and wire.knows("items")
        is_wrong = is_unsaid or any(_unmet_demand(item, items) for item in _items(wire))
        return f"have items that are each {_wanted(items)}" if is_wrong else None
    is_empty_shape = member.shape and wire.name and not wire.types  # what it lacks is said once, where it is named
    if not (is_empty_shape or _has_type(wire, member) or _may_have_type(wire, member)):
        return f"be {_wanted(member)}{', or a list of them' * member.or_list}"
    bounds = (("minimum", member.minimum, wire.minimum), ("maximum", member.maximum, wire.maximum))
    wrong = [f"a {name} of {wanted}" for name, wanted, actual in bounds if wanted is not None and actual != wanted]
    return f"have {joined(wrong)}" if wrong and wire.knows(*BOUNDS) else None


def _wanted(member: Member) -> str:
    kind = article("date-time string" if member.type == "date-time" else member.type)
    return f"{kind} {member.shape.outline}" if member.shape and member.shape.outline != "{}" else kind


def _unmet_values(branches: list[Wire], member: Member) -> str | None:
    """An enum may be a union of constants. Values that differ only in casing are left to the naming rules."""
    if not member.values:
        return None
    expected = folded(member.values)
    is_closed = all(branch.enum is not None for branch in branches)
    declared = folded(value for branch in branches for value in branch.enum or ())
    if member.exact and not (is_closed and declared == expected):
        return f"be an enum of exactly {quoted(member.values)}"
    return f"allow {quoted(member.values)}" if is_closed and not expected <= declared else None


def _may_have_type(wire: Wire, member: Member) -> bool:
    """Whether an unknown keyword might be all that is lacking."""
    if not wire.types:
        return not wire.knows("type", "enum", "const", "properties", "additionalProperties", "items")
    needs_format = wire.types == {"string"} if member.type == "date-time" else {"string"} < wire.types
    return needs_format and not wire.knows("format")


def _has_type(wire: Wire, member: Member) -> bool:
    if member.type == "any":
        return True
    if member.type == "date-time":
        return wire.types == {"string"} and wire.format == "date-time"
    if member.type in ("integer", "number"):
        # TypeScript has only `number`, and ASP.NET also lists `string`, in which form it can read one.
        types = wire.types - {"string"} if wire.format in ("int32", "int64", "float", "double") else wire.types
        is_fraction = member.type == "number" and (member.minimum, member.maximum) == (0, 1)
        return bool(types) and types <= {"number", "integer"} and not (is_fraction and types == {"integer"})
    return wire.types == {member.type}
