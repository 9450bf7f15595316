"""A recorded JSON value as the shape matcher sees it: the schema that allows just what was sent."""

from collections.abc import Sequence
from typing import Any

from memind_lint.contract.matcher import member_problems, shape_problems
from memind_lint.contract.shapes import Member, Shape
from memind_lint.core.address import Address, Key
from memind_lint.core.cached import cached_property
from memind_lint.core.problem import Problem, Problems
from memind_lint.core.words import quote, quoted
from memind_lint.har.message import mapping
from memind_lint.model.schema.json_types import json_type


class Value:
    """A recorded value, as both `Wire` and `WireProperty`. `shape` and `member` are what the contract expects."""

    name = ""
    known = required = True
    minimum = maximum = None
    named_parts = ()

    def __init__(self, raw: Any, address: Address, shape: Shape | None = None, member: Member | None = None) -> None:
        self.raw, self.address, self.shape, self.member = raw, address, shape, member
        self.declares_null = self.excludes_all_but_null = raw is None
        self.is_unreadable = raw is None  # null has nothing further to judge
        # The form of a time is left to the rule on timestamps.
        self.format = "date-time" if type(raw) is str else None
        self.enum = [raw] if type(raw) is str else None
        self.judged: dict[object, list[Problem]] = {}

    def knows(self, *keywords: str) -> bool:
        """One value does not show which others are allowed, nor an empty list what it may hold."""
        return "enum" not in keywords and "items" not in keywords

    @property
    def types(self) -> frozenset[str]:
        kind = json_type(self.raw)
        return frozenset(["number" if kind == "integer" and self.member and self.member.type == "number" else kind])

    @property
    def schema(self) -> "Value":
        return self

    @property
    def branches(self) -> Sequence["Value"]:
        return (self,)

    @cached_property
    def elements(self) -> list["Value"]:
        items = self.member.items if self.member else None
        held = enumerate(self.raw) if type(self.raw) is list else ()
        return [Value(raw, self.address.value_at(at), items.shape if items else None, items) for at, raw in held]

    @cached_property
    def fields(self) -> dict[str, "Value"]:
        if type(self.raw) is not dict:
            return {}
        members = self.shape.members if self.shape else {}
        named = self.shape.named_list if self.shape else None
        members = {**members, named.name: named} if named else members
        left_out = {name: None for name, member in members.items() if member.omissible and not member.always_sent}
        fields = {}
        for name, raw in (left_out | self.raw).items():
            member = members.get(name) or (named if type(raw) is list else None)
            fields[name] = Value(raw, self.address.value_at(name), member.shape if member else None, member)
        return fields

    def find(self, keys: Sequence[Key]) -> "Value | None":
        found: Value | None = self
        for key in keys:
            found = found and found.fields.get(str(key))
        return found

    def find_all(self, keys: Sequence[str]) -> list["Value"]:
        """The values under these keys, in each item of a list on the way."""
        found = [self]
        for key in keys:
            found = [item.fields[key] for one in found for item in one.elements or [one] if key in item.fields]
        return found

    @cached_property
    def expected_members(self) -> list["Value"]:
        """The values, at any depth, that stand for a member of the shape."""
        own = [field for field in self.fields.values() if field.member] if self.shape else []
        own += self.elements if self.member and self.member.items else []
        return [one for field in own for one in (field, *field.expected_members)]

    def problems(self, shape: Shape, subject: str) -> Problems:
        """What keeps the value from having a shape. A problem is `on_value` where all of the value is wrong."""
        value = self if self.shape is shape else Value(self.raw, self.address, shape)
        # Members that may be left out do not make any object the shape.
        is_other = self.raw and not (shape.list_in(value) or shape.members.keys() & mapping(self.raw).keys())
        if is_other or not shape.resembles(value):
            value = Value({} if self.raw is None else self.raw, self.address)
            yield from (Problem(self, one.message) for one in shape_problems(value, shape, self.address, subject))
            return
        for problem in member_problems(value, shape):
            # The matcher speaks of what is declared.
            message = problem.message.replace("The schema lacks", f"{subject.capitalize()} lacks", 1)
            message = message.replace(" may be null; ", " is null; ", 1).replace("take null out", "send a value", 1)
            yield Problem(problem.address._replace(on_value=not problem.parts), message, problem.parts)
        for field in value.expected_members:
            if field.member and (demand := _unmet_demand(field.raw, field.member)):
                yield Problem(field, f"{quote(field.member.name)} must be {demand}")


def _unmet_demand(raw: Any, member: Member) -> str | None:
    """What a member asks of a value beyond its type."""
    if raw is None:
        return "sent, and not null" if member.always_sent and not (member.nullable or member.optional) else None
    if member.values and raw not in member.values:
        return quoted(member.values, "or")
    if type(raw) not in (int, float):
        return None
    if member.type == "integer" and json_type(raw) != "integer":
        return "an integer"
    if member.minimum is not None and raw < member.minimum:
        return f"at least {member.minimum}"
    return f"at most {member.maximum}" if member.maximum is not None and raw > member.maximum else None
