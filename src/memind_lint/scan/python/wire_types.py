"""From a Python type, or a value, to what it looks like as JSON."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from memind_lint.scan import wire_type
from memind_lint.scan.python import models
from memind_lint.scan.python.classes import Class, class_of, foreign_origins
from memind_lint.scan.python.evaluator import Evaluator
from memind_lint.scan.python.models import Direction
from memind_lint.scan.python.usages import Usages
from memind_lint.scan.python.values import (
    UNKNOWN,
    Alias,
    Applied,
    Constant,
    Either,
    Foreign,
    Instance,
    Later,
    Lazy,
    Listing,
    Member,
    Method,
    Table,
    TypeVariable,
    Value,
    foreign_name,
    is_none,
)
from memind_lint.scan.wire_type import (
    ANYTHING,
    DEEPEST_GENERIC,
    NOT_JSON,
    NULL,
    WireField,
    WireType,
    Written,
    array_of,
    enum_of,
    map_of,
    scalar_of,
    union_of,
)

Bound = Mapping[str, WireType]

_PLAIN = {
    **dict.fromkeys(
        [
            "str",
            "StrictStr",
            "constr",
            "EmailStr",
            "SecretStr",
            "AnyUrl",
            "AnyHttpUrl",
            "HttpUrl",
            "UUID",
            "UUID4",
            "Path",
            "datetime",
            "date",
            "time",
            "AwareDatetime",
            "NaiveDatetime",
            "PastDatetime",
            "FutureDatetime",
        ],
        wire_type.STRING,
    ),
    **dict.fromkeys(("int", "StrictInt", "conint", "PositiveInt", "NonNegativeInt"), wire_type.INTEGER),
    **dict.fromkeys(("float", "StrictFloat", "confloat", "PositiveFloat", "NonNegativeFloat"), wire_type.NUMBER),
    **dict.fromkeys(("bool", "StrictBool"), wire_type.BOOLEAN),
    **dict.fromkeys(("Any", "object", "JsonValue"), ANYTHING),
    **dict.fromkeys(("bytes", "Iterator", "Generator", "AsyncIterator", "AsyncGenerator", "AsyncIterable"), NOT_JSON),
}
_ARRAYS = {"list", "List", "Sequence", "MutableSequence", "Iterable", "Collection", "set", "Set", "frozenset", "tuple",
           "Tuple", "FrozenSet", "deque", "conlist"}  # fmt: skip
_MAPS = {"dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict"}
_WRAPPERS = {"Annotated", "Required", "NotRequired", "ReadOnly", "Final", "Awaitable", "SerializeAsAny", "RootModel",
             "SkipValidation", "SkipJsonSchema", "Response", "Query", "Body", "Form"}  # fmt: skip
_NOT_JSON_RESPONSES = {
    "StreamingResponse", "FileResponse", "RedirectResponse", "HTMLResponse", "PlainTextResponse", "TemplateResponse",
    "EventSourceResponse", "StreamingHttpResponse", "HttpResponseRedirect", "Stream", "File", "Redirect", "Template",
    "ServerSentEvent", "send_file", "send_from_directory", "redirect", "render", "render_template",
    "render_template_string", "stream_with_context", "stream_template", "send_static_file", "get_swagger_ui_html",
    "get_redoc_html",
}  # fmt: skip
_RESPONSE_LIBRARIES = {"fastapi", "starlette", "flask", "quart", "werkzeug", "django", "ninja", "litestar"}
_DUMPS = ("model_dump", "model_dump_json", "dict", "json", "model_validate", "model_construct", "parse_obj", "from_orm")
_ENCODERS = ("jsonable_encoder", "asdict", "dumps", "to_builtins")


def is_not_json(value: Value) -> bool:
    """Whether it is, or makes, a stream, a file, a page or a redirect."""
    if isinstance(value, Instance) and isinstance(value.of, Method):
        return value.of.name in _NOT_JSON_RESPONSES
    return any(origin.last in _NOT_JSON_RESPONSES for origin in foreign_origins(value))


def is_response(value: Value) -> bool:
    """Whether it is a framework's response object, which says nothing of the body that it carries."""
    return any(
        origin.library in _RESPONSE_LIBRARIES and origin.last.endswith(("Response", "ResponseReturnValue"))
        for origin in foreign_origins(value)
    )


class WireTypes:
    def __init__(self, evaluator: Evaluator, usages: Usages) -> None:
        self._evaluator = evaluator
        self._usages = usages
        self._made: dict[object, WireType] = {}
        self._open: list[Value] = []

    def of_type(self, lazy: Lazy | None, direction: Direction, bound: Bound | None = None) -> WireType:
        value = self._evaluator.annotation(lazy)
        if value in self._open or len(self._open) > 4 * DEEPEST_GENERIC:
            return wire_type.UNKNOWN  # an alias that names itself, such as one for any JSON
        self._open.append(value)
        wire = self._of_type(value, direction, bound or {})
        self._open.pop()
        return wire

    def _of_type(self, value: Value, direction: Direction, bound: Bound) -> WireType:
        inner = partial(self.of_type, direction=direction, bound=bound)
        if isinstance(value, Either):
            return self._union(map(inner, value.options))
        if isinstance(value, TypeVariable):
            return bound.get(value.name, wire_type.UNKNOWN)
        if is_none(value):
            return NULL
        generic, given = (value.generic, value.arguments) if isinstance(value, Applied) else (value, [])
        name = foreign_name(generic) if not isinstance(generic, Applied) else ""
        if name == "Literal":
            return self._of_literals(given, direction)
        if name in _WRAPPERS and given:
            return inner(given[0])
        if is_not_json(generic):
            return NOT_JSON
        if is_response(generic):
            return ANYTHING if not given else inner(given[0])
        arguments = [inner(one) for one in given if self._evaluator.constant(one) is not ...]
        if any(argument.depth > DEEPEST_GENERIC for argument in arguments):
            return wire_type.UNKNOWN
        if isinstance(generic, Class):
            return self._once((generic, direction, *arguments), lambda: self._of_class(generic, arguments, direction))
        if isinstance(generic, Alias) and generic.definition.annotation is not None:
            written = Later(generic.definition.annotation, generic.frame.inner(generic.definition))
            return self.of_type(
                written, direction, dict(zip(generic.definition.type_parameters, arguments, strict=False))
            )
        if isinstance(generic, (Applied, Either)):
            return self.of_type(generic, direction, dict(zip(self.variables([generic]), arguments, strict=False)))
        if name in ("Union", "Optional"):
            return self._union(arguments)
        return self._once((name, *arguments), lambda: _of_foreign(name, arguments))

    def _union(self, variants: Iterable[WireType]) -> WireType:
        present = [variant for variant in variants if variant is not NULL] or [NULL]
        return self._once(("|", *present), lambda: union_of(present))

    def _once(self, key: object, make: Callable[[], WireType]) -> WireType:
        if key not in self._made:
            self._made[key] = wire_type.UNKNOWN  # while it is made, in case it extends itself
            self._made[key] = make()
        return self._made[key]

    def _of_literals(self, given: list[Lazy], direction: Direction) -> WireType:
        members: list[Written] = []
        for one in map(self._evaluator.force, given):
            if not isinstance(one, (Constant, Member)):
                members += self.of_type(one, direction).members or ()
            elif one.value is not None and one.value is not UNKNOWN:
                members.append(Written(one.value, one.address))
        return self._once(("Literal", *members), lambda: enum_of(members)) if members else wire_type.UNKNOWN

    def variables(self, types: Iterable[Lazy], depth: int = 0) -> list[str]:
        """The type variables that are written in some types, in order."""
        found = []
        for value in map(self._evaluator.annotation, types) if depth < DEEPEST_GENERIC else ():
            if isinstance(value, TypeVariable):
                found.append(value.name)
            elif isinstance(value, (Applied, Either)) and foreign_name(value) != "Literal":
                found += self.variables(value.arguments if isinstance(value, Applied) else value.options, depth + 1)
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
                        written = base.arguments if isinstance(base, Applied) else []
                        # Pydantic lets `class Child(Parent, Generic[T])` hand its own variables to a bare parent.
                        passed = [self.of_type(argument, direction, bound) for argument in written]
                        pending.append((parent, passed or given))
        return found

    def _of_class(self, cls: Class, arguments: list[WireType], direction: Direction) -> WireType:
        if cls.is_enum:
            members = [Written(one.value, one.address) for one in cls.members.values() if one.value is not UNKNOWN]
            return enum_of(members, cls.name, cls.address) if members else wire_type.UNKNOWN
        bound = self._bindings(cls, arguments, direction)
        for one in cls.lineage:
            if (root := one.definition.bindings.get("root" if "RootModel" in cls.base_names else "__root__")) and root[
                0
            ].annotation:
                return self.of_type(Later(root[0].annotation, one.frame), direction, bound[one])
            for base in one.bases:
                if foreign_name(base) in (*_PLAIN, *_ARRAYS, *_MAPS, "RootModel") and foreign_name(base) != "object":
                    return self.of_type(base, direction, bound[one])
        fields = models.fields_of(cls, direction, self._evaluator)
        if fields is None:
            # `class ItemReply(ApiResult[Item])`, where only the base's name is known.
            named = [base for base in cls.bases if isinstance(base, Applied) and foreign_name(base) != "Generic"]
            return (
                self.of_type(named[0], direction, bound[cls])
                if named
                else WireType(name=cls.name, known=False, arguments=arguments)
            )

        def wire_fields() -> Iterator[WireField]:
            for field in fields:
                schema = self.of_type(field.annotation, direction, bound[field.owner])
                address = field.owner.frame.file.address(field.span)
                yield WireField(
                    field.wire_name, address, schema, partial(self._usages.given_for, cls, field.name, field.wire_name)
                )

        bases = [self.of_type(base, direction, bound[cls]) for base in cls.bases if class_of(base)]
        return WireType(
            "object",
            name=cls.name,
            address=cls.address,
            arguments=arguments,
            fields=wire_fields,
            bases=[base for base in bases if base.known],
        )

    def of_value(self, lazy: Lazy | None, depth: int = 0) -> WireType:
        value = self._evaluator.force(lazy)
        if depth > DEEPEST_GENERIC:
            return wire_type.UNKNOWN
        if isinstance(value, Either):
            return union_of(self.of_value(one, depth + 1) for one in value.options)
        if isinstance(value, (Constant, Member)):
            return scalar_of(value.value)
        if isinstance(value, Listing):
            return array_of(wire_type.UNKNOWN)
        if isinstance(value, Table):
            return self._of_table(value, depth)
        if not isinstance(value, Instance) or is_response(value):
            return wire_type.UNKNOWN
        if isinstance(value.of, Method):
            owner = value.of.receiver
            is_dump = value.of.name in _DUMPS and isinstance(owner, (Instance, Class, Applied))
            return (
                self.of_type(owner.of if isinstance(owner, Instance) else owner, "out")
                if is_dump
                else wire_type.UNKNOWN
            )
        if isinstance(value.of, Foreign) and value.of.last in _ENCODERS and value.arguments:
            return self.of_value(value.arguments.get("obj", 0), depth + 1)
        wire = self.of_type(value.of, "out")
        # A value that is only declared to be a dictionary may have any keys.
        return wire_type.UNKNOWN if wire.types == {"object"} and not wire.name else wire

    def _of_table(self, table: Table, depth: int) -> WireType:
        if not table.is_whole:
            return wire_type.UNKNOWN
        address = table.frame.file.address((table.at, table.at + 1), "{}")

        def fields() -> Iterator[WireField]:
            for key, lazy in table.entries.items():
                yield WireField(
                    str(key), address, self.of_value(lazy, depth + 1), partial(self._usages.constants, lazy)
                )

        return WireType("object", address=address, fields=fields, is_literal=True)


def _of_foreign(name: str, arguments: list[WireType]) -> WireType:
    if name in _ARRAYS:
        return array_of(union_of(arguments))
    if name in _MAPS:
        return map_of(arguments[-1] if arguments else ANYTHING)
    return _PLAIN.get(name) or WireType(name=name or None, known=False, arguments=arguments)
