"""The shapes that a profile asks for: envelopes, a page, accepted work."""

from collections.abc import Mapping
from typing import Any

from memind_lint.contract.wire import Wire
from memind_lint.core.cached import cached_property
from memind_lint.core.words import joined

MEMBER_TYPES = ("any", "string", "date-time", "integer", "number", "boolean", "array", "object")
NAMED_LIST = "{resource}"  # in the place of a member's name: the list that each page names after what it holds


class Member:
    """One member of a shape. `type` is one of `MEMBER_TYPES`; a member that names another shape is an object."""

    def __init__(self, name: str, spec: str | Mapping[str, Any], shapes: Mapping[str, "Shape"]) -> None:
        details: Mapping[str, Any] = {"type": spec} if isinstance(spec, str) else spec
        declared = details.get("type", "any")
        self._spec, self._shapes = spec, shapes
        self.name = name
        self.shape = None if declared in MEMBER_TYPES else shapes[declared]
        self.type: str = "object" if self.shape else declared
        self.optional: bool = details.get("optional", False)  # it may be left out of `required`, or altogether
        self.always_sent: bool = details.get("always-sent", False)  # omissible in a schema, and not in an answer
        self.omissible: bool = details.get("omissible", self.always_sent)  # it must be declared, and not be required
        self.or_list: bool = details.get("or-list", False)  # a list of its type will do too
        item_type = declared if self.or_list else details.get("items")
        self.items = Member(name, item_type, shapes) if item_type else None
        self.nullable: bool = details.get("nullable", False)
        self.values: list[Any] = details.get("values", [])
        self.exact: bool = details.get("exact", False)  # an enum must be declared, with these values and no more
        self.minimum: float | None = details.get("minimum")
        self.maximum: float | None = details.get("maximum")

    @property
    def held_shape(self) -> "Shape | None":
        """Its own shape, or that of its items."""
        return self.items.shape if self.items else self.shape

    def renamed(self, name: str) -> "Member":
        return Member(name, self._spec, self._shapes)


class Shape:
    def __init__(self, key: str, spec: Mapping[str, Any]) -> None:
        self.key = key
        self.name: str = spec.get("name", key)  # what it is usually called in documents and code
        self.title: str = spec.get("title", f"the {key} shape")
        self.payload: str | None = None if spec.get("payload") == NAMED_LIST else spec.get("payload")
        self.any_of: list[str] = spec.get("any-of", [])
        self.forbidden: list[str] = spec.get("forbidden", [])
        self.members: dict[str, Member] = {}
        # Where the payload may be left out: the members of the pages that may stand in its place.
        self.stand_ins: set[str] | None = None
        self.named_list: Member | None = None  # not among the members, since it has no name of its own

    @cached_property
    def outline(self) -> str:
        """`{data, meta}`."""
        names = [name for name in self.members if name in (self.payload, *self.needed) and name not in self.any_of]
        if len(self.members) == 1 and names and not self.named_list and (inner := self.members[names[0]].shape):
            return f"{{{names[0]}{inner.outline}}}"
        choice = [joined(self.any_of, "or")] if self.any_of else []
        listing = ["<resource>"] if self.named_list else ["<list>"] if self._leaves_list_open else []
        return "{" + ", ".join([*listing, *names, *choice]) + "}"

    @property
    def _leaves_list_open(self) -> bool:
        """Whether this is a page that names only its figures. It has a list all the same."""
        return self.key == "page" and not self.payload and all(one.type != "array" for one in self.members.values())

    @cached_property
    def needed(self) -> list[str]:
        return [name for name, member in self.members.items() if not member.optional]

    def resembles(self, wire: Wire) -> bool:
        """Whether a body is meant to be this shape: it has the payload key, or most of the members."""
        fields = wire.fields
        if self.payload in fields or (self.any_of and not fields.keys().isdisjoint(self.any_of)):
            return True
        return self.has_most(wire) or bool(self.named_list and "id" not in fields and self.list_in(wire))

    def has_most(self, wire: Wire) -> bool:
        needed = self.needed or list(self.members)
        return 2 * sum(map(wire.fields.__contains__, needed)) > len(needed)

    def has_members(self, wire: Wire) -> bool:
        """Whether a body declares every member that the shape needs, whatever their types."""
        fields = wire.fields
        if not (fields and all(map(fields.__contains__, self.needed))):
            return False
        if self.any_of and fields.keys().isdisjoint(self.any_of):
            return False
        return not self.named_list or self.list_in(wire) is not None

    def list_in(self, wire: Wire) -> str | None:
        """The field that holds a page's list. Of several that could be the named one, it is the first of objects."""
        fields = wire.fields
        if not self.named_list:
            return self.payload if self.payload in fields else None
        lists = [name for name, one in fields.items() if name not in self.members and one.schema.types == {"array"}]
        of_objects = (name for name in lists if any(one.fields for one in fields[name].schema.elements))
        return next(of_objects, lists[0]) if lists else None


def build_shapes(specs: Mapping[str, Mapping[str, Any]]) -> dict[str, Shape]:
    shapes = {key: Shape(key, spec) for key, spec in specs.items()}
    for key, spec in specs.items():
        shapes[key].members = {name: Member(name, member, shapes) for name, member in spec.get("members", {}).items()}
        shapes[key].named_list = shapes[key].members.pop(NAMED_LIST, None)
    return shapes
