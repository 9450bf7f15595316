"""A type in code as it looks on the wire. It presents the view that the shape matcher judges."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memind_lint.core.address import Address, File
from memind_lint.core.cached import cached_property
from memind_lint.core.problem import Problem
from memind_lint.scan.keywords import NO_KEYWORDS, UNREAD_KEYWORDS, Keywords

_NOWHERE = Address(File("", "", ""), ())
# A generic type that holds a deeper use of itself would otherwise unfold for ever.
DEEPEST_GENERIC = 8


class SourceConstant(NamedTuple):
    """A constant, and where the code writes it."""

    value: object
    address: Address


class WireField:
    """`keywords` are those that its declaration adds to its type's. A `required` field is always sent, or must be."""

    def __init__(
        self,
        name: str,
        address: Address,
        schema: "WireType",
        written: Callable[[], Iterable[SourceConstant]] = tuple,
        required: bool = True,
        keywords: Keywords = UNREAD_KEYWORDS,
        hidden: bool = False,
        unused_alias: Callable[[], str | None] = lambda: None,
    ) -> None:
        self.name = name
        self.address = address
        self.schema = schema
        self.written = written  # searches the code for the constants that are put into it
        self.required = required
        self.keywords = keywords
        self.hidden = hidden  # it travels, and is left out of the generated document on purpose
        self.unused_alias = unused_alias  # the name that it would have if its sender used aliases


class WireType:
    """`name` is set on a declared type. One that is not `known` may still have the name that it is imported by."""

    minimum = maximum = None

    def __init__(
        self,
        json_type: str | None = None,
        *,
        name: str | None = None,
        address: Address = _NOWHERE,
        known: bool = True,
        arguments: Sequence["WireType"] = (),
        members: Sequence[SourceConstant] | None = None,
        fields: Callable[[], Iterable[WireField]] = tuple,
        bases: Sequence["WireType"] = (),
        variants: Callable[[], Iterable["WireType"]] | None = None,
        is_literal: bool = False,
        keywords: Keywords = NO_KEYWORDS,
    ) -> None:
        self._json_type = json_type
        self.name = name
        self.address = address
        self.known = known
        self.arguments = arguments  # of a generic type; for an array or a map, what it holds
        self.members = members  # of an enum
        self._fields = fields
        self._bases = bases
        self._variants = variants
        self.is_literal = is_literal  # an object that is spelt out, as in `{"data": ...}`
        self.keywords = keywords  # those of the type itself, as a UUID has a format
        self.depth: int = 1 + max((argument.depth for argument in arguments), default=0)
        self.judged: dict[object, list[Problem]] = {}  # the matcher's verdicts, by shape

    @property
    def is_unreadable(self) -> bool:
        return not self.known

    def knows(self, *keywords: str) -> bool:
        return self.keywords.unknown.isdisjoint(keywords)

    @cached_property
    def fields(self) -> dict[str, WireField]:
        return {field.name: field for field in self._fields()}

    @cached_property
    def branches(self) -> list["WireType"]:
        """Each alternative of a union other than null, or else just itself."""
        found, pending, seen = [], [self], {self, NULL}
        for one in pending:
            if one._variants is None:
                found.append(one)
            else:
                pending += [variant for variant in dict.fromkeys(one._variants()) if variant not in seen]
                seen.update(pending)
        return found or [NULL]

    @cached_property
    def parts(self) -> list["WireType"]:
        """The types that travel within it. One that cannot be found is taken to hold its type arguments."""
        if self._variants:
            return self.branches
        return [field.schema for field in self.fields.values()] or [*self.arguments]

    @cached_property
    def declares_null(self) -> bool:
        return any(one is NULL or (not one.name and one.declares_null) for one in self.arguments if self._variants)

    @property
    def excludes_all_but_null(self) -> bool:
        return self is NULL

    @property
    def elements(self) -> Sequence["WireType"]:
        return (self.arguments or [UNKNOWN]) if self._json_type == "array" else ()

    @cached_property
    def types(self) -> frozenset[str]:
        return frozenset(branch._json_type for branch in self.branches if branch._json_type)

    @property
    def is_map(self) -> bool:
        """An object whose keys are not known."""
        return self._json_type == "object" and not (self.name or self.is_literal or self.fields)

    @property
    def format(self) -> str | None:
        """Code does not say what a string holds, so any string may be a date-time."""
        return "date-time" if self._json_type == "string" else None

    @property
    def enum(self) -> list[object] | None:
        return None if self.members is None else [member.value for member in self.members]

    @cached_property
    def named_parts(self) -> list["WireType"]:
        parts = [part for base in self._bases for part in base.named_parts]
        return list(dict.fromkeys([*parts, self])) if self.name else parts

    def __repr__(self) -> str:
        return f"<WireType {self.name or '|'.join(sorted(self.types)) or ('any' if self.known else 'unknown')}>"


class TypeCache(dict[object, WireType]):
    """Types are told apart by identity, so a scanner makes each only once."""

    def once(self, key: object, make: Callable[[], WireType]) -> WireType:
        if key not in self:
            self[key] = UNKNOWN  # while it is made, in case it extends itself
            self[key] = make()
        return self[key]


UNKNOWN = WireType(known=False)
ANYTHING = WireType(known=False)  # declared to be anything: `Any`, `Object`, `?`
NULL = WireType()
NOT_JSON = WireType(known=False)  # a stream, a file, a page or a redirect
STRING, INTEGER, NUMBER, BOOLEAN = (WireType(name) for name in ("string", "integer", "number", "boolean"))


def array_of(item: WireType) -> WireType:
    return WireType("array", arguments=[item])


def map_of(value: WireType) -> WireType:
    return WireType("object", arguments=[value])


def library_object(names: Sequence[str], arguments: Sequence[WireType] = ()) -> WireType:
    """A library's type that is well known. If it is generic, it is a page: a list, and then its counts."""
    schemas = [array_of(arguments[0]), *[INTEGER] * len(names)] if arguments else [UNKNOWN] * len(names)
    fields = [WireField(name, _NOWHERE, schema) for name, schema in zip(names, schemas, strict=False)]
    return WireType("object", arguments=arguments, fields=lambda: fields)


def union_of(variants: Iterable[WireType]) -> WireType:
    distinct = list(dict.fromkeys(variants))
    if len(distinct) < 2:
        return distinct[0] if distinct else UNKNOWN
    return WireType(arguments=distinct, variants=lambda: distinct)


def scalar_of(value: object) -> WireType:
    scalars: dict[type, WireType] = {str: STRING, bool: BOOLEAN, int: INTEGER, float: NUMBER, type(None): NULL}
    return scalars.get(type(value), UNKNOWN)


def enum_of(members: Sequence[SourceConstant], name: str | None = None, address: Address = _NOWHERE) -> WireType:
    (json_type,) = (scalar_of(members[0].value).types if members else None) or ("string",)
    return WireType(json_type, name=name, address=address, members=members)
