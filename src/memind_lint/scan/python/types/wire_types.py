"""From a Python type, or a value, to what it looks like as JSON."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial

from memind_lint.scan import wire_type
from memind_lint.scan.keywords import NO_KEYWORDS, Keywords
from memind_lint.scan.python.evaluate.classes import Class, class_of
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.usages import PythonUsages
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Alias,
    Alternatives,
    Constant,
    DictValue,
    EnumMember,
    Foreign,
    Instance,
    LazyValue,
    ListValue,
    Subscripted,
    TypeVariable,
    Unevaluated,
    Value,
    arguments_of,
    constant_of,
    foreign_name,
    is_none,
)
from memind_lint.scan.python.types.declarations import is_annotated
from memind_lint.scan.python.types.library_types import (
    DECIMAL,
    EXTENDED_AS_THEY_ARE,
    WRAPPERS,
    is_not_json,
    is_response,
    of_library,
)
from memind_lint.scan.python.types.limits import ANY_LIMITS, limited, limits_of
from memind_lint.scan.python.types.models import OWN_SCHEMA, Direction, Models
from memind_lint.scan.python.types.wire_fields import Bound, WireFields, serialised
from memind_lint.scan.wire_type import ANYTHING, DEEPEST_GENERIC, NOT_JSON, NULL, SourceConstant, WireField, WireType

FURTHER_FIELDS = Keywords({}, frozenset(("properties",)))


class PythonTypes:
    def __init__(self, evaluator: Evaluator, usages: PythonUsages) -> None:
        self._evaluator = evaluator
        self._usages = usages
        self.models = Models(evaluator)
        self._own_names: dict[WireField, str] = {}
        self._made = wire_type.TypeCache()
        self._open: list[Value] = []
        self._holders: dict[WireType, list[tuple[Class, str]]] = {}  # the fields that are declared with each type

    def of_type(self, lazy: LazyValue | None, direction: Direction, bound: Bound | None = None) -> WireType:
        value = self._evaluator.annotation(lazy)
        # A plain name means the same wherever it is written. So does any other type that is read afresh.
        is_fixed = isinstance(value, (Class, Foreign)) or not (bound or self._open)
        if is_fixed and (wire := self._made.get(key := ("type", value, direction))):
            return wire
        if value in self._open or len(self._open) > 4 * DEEPEST_GENERIC:
            return wire_type.UNKNOWN  # an alias that names itself, such as one for any JSON
        self._open.append(value)
        if is_fixed:
            wire = self._made.once(key, lambda: self._of_type(value, direction, {}))
        else:
            wire = self._of_type(value, direction, bound or {})
        self._open.pop()
        return wire

    def _of_type(self, value: Value, direction: Direction, bound: Bound) -> WireType:
        inner = partial(self.of_type, direction=direction, bound=bound)
        if isinstance(value, Alternatives):
            return self._union(inner(one) for one in value.options if foreign_name(one) != "UnsetType")
        if isinstance(value, TypeVariable):
            return bound.get(value.name, wire_type.UNKNOWN)
        if is_none(value):
            return NULL
        generic, given = (value.generic, value.arguments) if isinstance(value, Subscripted) else (value, [])
        name = foreign_name(generic) if not isinstance(generic, Subscripted) else ""
        if name == "Literal":
            return self._made.once((value, direction), lambda: self.of_literals(given, direction))
        if is_annotated(generic) and given:
            markers = [self._evaluator.force(one) for one in reversed(given[1:])]
            return self._annotated(inner(given[0]), markers, direction, bound)
        if given and (name in WRAPPERS or (name in ("Path", "File") and getattr(generic, "library", "") == "ninja")):
            return inner(given[0])
        if isinstance(generic, Instance) and isinstance(generic.of, Foreign) and name.startswith("con"):
            item = generic.arguments and generic.arguments.get("item_type", 0)  # `conint(ge=1)`, `conlist(Item)`
            plain = self._of_foreign(generic.of, [inner(item)] if item else [], direction)
            return self._annotated(plain, [generic], direction, bound)
        if is_not_json(generic):
            return NOT_JSON
        if is_response(generic):
            return ANYTHING if not given else inner(given[0])
        held = [one for one in map(self._evaluator.force, given) if constant_of(one) is not ...]
        arguments = [inner(one) for one in held]
        if any(argument.depth > DEEPEST_GENERIC for argument in arguments):
            return wire_type.UNKNOWN
        if isinstance(generic, Class):
            key = (generic, direction, *arguments)
            return self._made.once(key, lambda: self._of_class(generic, arguments, direction))
        if isinstance(generic, Alias) and generic.definition.annotation is not None:
            written = Unevaluated(generic.definition.annotation, generic.frame.inner(generic.definition))
            return self.of_type(
                written, direction, dict(zip(generic.definition.type_parameters, arguments, strict=False))
            )
        if isinstance(generic, (Subscripted, Alternatives)):
            return self.of_type(generic, direction, dict(zip(self.variables([generic]), arguments, strict=False)))
        if name in ("Union", "Optional"):
            return self._union([*arguments, NULL] if name == "Optional" else arguments)
        if not isinstance(generic, Foreign):
            return wire_type.UNKNOWN
        wire = self._of_foreign(generic, arguments, direction)
        if name.lower() == "tuple" and given and len(held) == len(given):
            return self._limited(wire, Keywords({"minItems": len(held), "maxItems": len(held)}))
        return wire

    def _of_foreign(self, origin: Foreign, arguments: list[WireType], direction: Direction) -> WireType:
        wire = self._made.once((origin, *arguments), lambda: of_library(origin, arguments))
        return self._union([wire_type.NUMBER, wire]) if wire is DECIMAL and direction == "in" else wire

    def _annotated(self, wire: WireType, markers: list[Value], direction: Direction, bound: Bound) -> WireType:
        for marker in markers:
            if direction != "in" and (given := arguments_of(marker, "PlainSerializer", "WrapSerializer")):
                function = self._evaluator.force(given.get("func", 0))
                of_type = partial(self.of_type, direction=direction, bound=bound)
                return serialised(wire, function, given, of_type, self._evaluator)
            is_replaced = direction == "in" and foreign_name(marker) in ("PlainValidator", "ValidateAs")
            own = class_of(marker)
            if is_replaced or foreign_name(marker) == "GetPydanticSchema" or (own and own.find(OWN_SCHEMA)):
                return wire_type.UNKNOWN
        return self._limited(wire, limits_of(markers, wire, self._evaluator))

    def _limited(self, wire: WireType, keywords: Keywords) -> WireType:
        return self._made.once((wire, *keywords.stated.items(), keywords.unknown), lambda: limited(wire, keywords))

    def _union(self, variants: Iterable[WireType]) -> WireType:
        listed = list(variants)
        return self._made.once(("|", *listed), lambda: wire_type.union_of(listed))

    def of_literals(self, given: list[LazyValue], direction: Direction) -> WireType:
        members: list[SourceConstant] = []
        for one in map(self._evaluator.force, given):
            if not isinstance(one, (Constant, EnumMember)):
                members += self.of_type(one, direction).members or [SourceConstant(UNKNOWN, wire_type.UNKNOWN.address)]
            else:
                members.append(SourceConstant(one.value, one.address))
        listed = [one for one in members if one.value is not None]
        wire = self._made.once(("Literal", *listed), lambda: _enum(listed)) if listed else NULL
        return wire if len(listed) == len(members) else self._union([wire, NULL])

    def variables(self, types: Iterable[LazyValue], depth: int = 0) -> list[str]:
        """The type variables that are written in some types, in order."""
        found = []
        for value in map(self._evaluator.annotation, types) if depth < DEEPEST_GENERIC else ():
            if isinstance(value, TypeVariable):
                found.append(value.name)
            elif isinstance(value, (Subscripted, Alternatives)) and foreign_name(value) != "Literal":
                found += self.variables(value.arguments if isinstance(value, Subscripted) else value.options, depth + 1)
        return list(dict.fromkeys(found))

    def _bindings(self, cls: Class, arguments: list[WireType], direction: Direction) -> dict[Class, Bound]:
        """What the type variables of the class, and of each ancestor, stand for."""
        found: dict[Class, Bound] = {}
        pending = [(cls, arguments)]
        for one, given in pending:
            if one not in found:
                generic = [base for base in one.bases if foreign_name(base) == "Generic"]
                names = one.definition.type_parameters or self.variables(generic or one.bases)
                found[one] = bound = dict(zip(names, given, strict=False))
                for base in one.bases:
                    if parent := class_of(base):
                        written = base.arguments if isinstance(base, Subscripted) else []
                        # Pydantic lets `class Child(Parent, Generic[T])` hand its own variables to a bare parent.
                        passed = [self.of_type(argument, direction, bound) for argument in written]
                        pending.append((parent, passed or given))
        return found

    def _of_class(self, cls: Class, arguments: list[WireType], direction: Direction) -> WireType:
        if cls.is_enum:
            members = [SourceConstant(one.value, one.address) for one in cls.members.values()]
            return self._made.once(cls, lambda: _enum(members, cls))
        bound = self._bindings(cls, arguments, direction)
        if cls.find(OWN_SCHEMA) or (direction != "in" and any(self.models.methods(cls, "model_serializer"))):
            return WireType(name=cls.name, known=False)
        root_name = "root" if "RootModel" in cls.base_names else "__root__"
        for one in cls.lineage:
            for root in one.definition.bindings.get(root_name, ()):
                if root.annotation is not None:
                    return self.of_type(Unevaluated(root.annotation, one.frame), direction, bound[one])
            for base in one.bases:
                if foreign_name(base) in EXTENDED_AS_THEY_ARE:
                    wire = self.of_type(base, direction, bound[one])
                    return wire if "RootModel" in cls.base_names else self._limited(wire, ANY_LIMITS)
        fields = self.models.fields_of(cls, direction)
        if fields is None:
            # `class ItemReply(ApiResult[Item])`, where only the base's name is known.
            for base in cls.bases:
                if isinstance(base, Subscripted) and foreign_name(base) not in ("", "Generic"):
                    return self.of_type(base, direction, bound[cls])
            return WireType(name=cls.name, known=False, arguments=arguments)

        def wire_fields() -> Iterator[WireField]:
            reader = WireFields(self._evaluator, self.models, self.of_type, cls, direction)
            for field in fields:
                if field.wire_name is not None:
                    made = reader.of(field, field.wire_name, bound[field.owner])
                    self._holders.setdefault(made.schema, []).append((cls, field.name))
                    made.written = partial(self._usages.given_for, cls, {field.name, made.name}, holders)
                    self._own_names[made] = field.name
                    yield made

        config = self.models.configs.of(cls).entries
        is_tagged = "Struct" in cls.base_names and ("tag" in config or "tag_field" in config)
        is_whole = not is_tagged and all(field.wire_name is not None for field in fields)
        bases = [self.of_type(base, direction, bound[cls]) for base in cls.bases if class_of(base)]
        wire = WireType(
            "object",
            name=cls.name,
            address=cls.address,
            known=is_whole or direction == "in",  # a result cannot be judged for its shape by some of its fields
            arguments=arguments,
            fields=wire_fields,
            bases=[base for base in bases if base.known],
            keywords=NO_KEYWORDS if is_whole else FURTHER_FIELDS,
        )
        holders = self._holders.setdefault(wire, [])
        return wire

    def picked(self, wire: WireType, given: LazyValue | None, keeps: bool) -> WireType:
        """What is left of a model under pydantic's `include`, which `keeps` the fields that it names, or `exclude`."""
        evaluator, value = self._evaluator, self._evaluator.force(given)
        if given is None or is_none(value):
            return wire
        named: dict[object, LazyValue | None] = {UNKNOWN: None}
        if isinstance(value, ListValue):
            named = dict.fromkeys(map(evaluator.constant, value.items))
        elif isinstance(value, DictValue) and value.is_whole:
            named = {
                key: one if evaluator.constant(one) not in (True, ...) else None for key, one in value.entries.items()
            }
        if UNKNOWN in named or not wire.fields:
            return wire_type.UNKNOWN
        fields = []
        for field in wire.fields.values():
            own = self._own_names.get(field)
            if deeper := named.get(own):
                fields.append(changed := copy(field))
                changed.schema = self.picked(field.schema, deeper, keeps)
            elif (own in named) == keeps:
                fields.append(field)
        return with_fields(wire, lambda: fields)


def with_fields(wire: WireType, fields: Callable[[], Iterable[WireField]]) -> WireType:
    """A declared type with some of its fields left out or changed."""
    return WireType(
        "object",
        name=wire.name,
        address=wire.address,
        known=wire.known,
        arguments=wire.arguments,
        fields=fields,
        keywords=wire.keywords,
    )


def _enum(members: list[SourceConstant], cls: Class | None = None) -> WireType:
    if not (known := [one for one in members if one.value is not UNKNOWN]):
        return wire_type.UNKNOWN
    wire = wire_type.enum_of(known, cls.name, cls.address) if cls else wire_type.enum_of(known)
    if len(known) < len(members):
        wire.keywords = Keywords({}, frozenset(("enum",)))
    return wire
