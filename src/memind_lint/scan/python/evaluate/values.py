"""What an expression may be worked out to be. Parts stay unevaluated, so a module is parsed only when needed."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memind_lint.core.address import Address, Span
from memind_lint.scan.python.syntax.tree import Definition, Expression, Loop, Tree
from memind_lint.scan.source_file import SourceFile


class Value:
    """Values are told apart by identity: a router is the one object that its call gave."""


UNKNOWN = Value()


class Frame:
    """One run of a module's, a class's or a function's body, or one iteration of a loop in it."""

    def __init__(self, definition: Definition, file: SourceFile, tree: Tree, outer: "Frame | None" = None) -> None:
        self.definition = definition
        self.file = file
        self.tree = tree
        self.outer = outer
        self.given: dict[str, LazyValue] = {}  # arguments, type parameters, or a loop's variables
        self.loop: Loop | None = None
        self.known: dict[int, Value] = {}  # by the identity of a call or a binding
        self.iterations: dict[int, list[Frame]] = {}  # by the identity of a loop

    def inner(self, definition: Definition) -> "Frame":
        return Frame(definition, self.file, self.tree, self)

    def holding(self, offset: int) -> "Frame":
        """The frame for an offset: a loop's iteration within the loop, and the frame around it elsewhere."""
        frame = self
        while frame.loop and frame.outer and not frame.loop.start <= offset <= frame.loop.end[0]:
            frame = frame.outer
        return frame

    @property
    def body(self) -> "Frame":
        """The run of the module or function that this frame is part of."""
        return self.outer.body if self.outer and (self.loop or self.definition.kind == "class") else self


class Unevaluated(NamedTuple):
    """An expression that is evaluated when `force` asks for it."""

    expression: Expression
    frame: Frame


LazyValue = Unevaluated | Value


class Constant(Value):
    def __init__(self, value: object, frame: Frame, span: Span = (0, 0)) -> None:
        self.value = value
        self.frame = frame
        self.span = span

    @property
    def address(self) -> Address:
        return self.frame.file.address(self.span, str(self.value))


class ListValue(Value):
    def __init__(self, items: list[LazyValue], is_tuple: bool = False) -> None:
        self.items = items
        self.is_tuple = is_tuple


class DictValue(Value):
    """A dictionary. `is_whole` is False if it may hold keys that are not constants."""

    def __init__(self, frame: Frame, at: int, *parts: Value) -> None:
        self.frame = frame
        self.at = at
        self.entries: dict[object, LazyValue] = {}
        self.others: list[tuple[Value, LazyValue]] = []
        self.is_whole = True
        for part in parts:
            self.add(part)

    @property
    def address(self) -> Address:
        return self.frame.file.address((self.at, self.at + 1), "{}")

    @property
    def values(self) -> list[LazyValue]:
        return [*self.entries.values(), *(value for _, value in self.others)]

    def add(self, other: Value) -> None:
        if isinstance(other, DictValue):
            self.entries.update(other.entries)
            self.others += other.others
        self.is_whole &= isinstance(other, DictValue) and other.is_whole


class Arguments(NamedTuple):
    positional: list[LazyValue]
    named: DictValue

    def get(self, name: str, position: int | None = None) -> LazyValue | None:
        if position is not None and position < len(self.positional):
            return self.positional[position]
        return self.named.entries.get(name)

    @property
    def address(self) -> Address:
        """The address of the name that is called."""
        file, end = self.named.frame.file, self.named.at
        name = re.split(r"\W", file.text[max(0, end - 60) : end])[-1]
        return file.address((end - len(name), end), "<call>")


class Alternatives(Value):
    def __init__(self, options: list[Value]) -> None:
        self.options = options


class Module(Value):
    def __init__(self, path: str) -> None:
        self.path = path


class Foreign(Value):
    """Something that is defined outside the project, by its dotted name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.library = name.partition(".")[0]
        self.last = name.rpartition(".")[2]


class Function(Value):
    def __init__(self, definition: Definition, frame: Frame, receiver: Value | None = None) -> None:
        self.definition = definition
        self.frame = frame
        self.receiver = receiver

    @property
    def address(self) -> Address:
        return self.frame.file.address(self.definition.span)


class Instance(Value):
    """The result of calling a class, or anything foreign. Without `arguments`, it stands for any instance."""

    def __init__(self, of: Value, arguments: Arguments | None) -> None:
        self.of = of
        self.arguments = arguments
        self.initialisers: list[Frame] | None = None
        self.passed_on = arguments  # to the foreign base of its class


class ForeignMember(Value):
    """An attribute that only a foreign base class can explain, such as `router.get` or `model.model_dump`."""

    def __init__(self, receiver: Value, name: str) -> None:
        self.receiver = receiver
        self.name = name


class Subscripted(Value):
    """`Reply[Item]`."""

    def __init__(self, generic: Value, arguments: list[LazyValue]) -> None:
        self.generic = generic
        self.arguments = arguments


class Alias(Value):
    """`type Paged[T] = ...`."""

    def __init__(self, definition: Definition, frame: Frame) -> None:
        self.definition = definition
        self.frame = frame


class TypeVariable(Value):
    def __init__(self, name: str) -> None:
        self.name = name


class EnumMember(Value):
    """A member of an enum of the project's."""

    def __init__(self, value: object, address: Address, enum: Value) -> None:
        self.value = value
        self.enum = enum
        self.address = address


class UnknownArgument(Value):
    """A parameter of a function whose caller is not known."""

    def __init__(self, function: Definition, name: str) -> None:
        self.function = function
        self.name = name


def options(value: Value) -> list[Value]:
    return value.options if isinstance(value, Alternatives) else [value]


def either(values: Iterable[Value]) -> Value:
    distinct = list(values)
    if len(distinct) > 1:
        distinct = list(dict.fromkeys(option for value in distinct for option in options(value)))
    return Alternatives(distinct) if len(distinct) > 1 else distinct[0] if distinct else UNKNOWN


def is_none(value: Value) -> bool:
    return isinstance(value, Constant) and value.value is None


def constant_of(value: Value) -> object:
    """A value's one constant, or else `UNKNOWN`."""
    if not isinstance(value, Alternatives):
        return value.value if isinstance(value, (Constant, EnumMember)) else UNKNOWN
    first, *rest = (one.value if isinstance(one, (Constant, EnumMember)) else UNKNOWN for one in options(value))
    return first if all(first == other for other in rest) else UNKNOWN


def foreign_name(value: Value) -> str:
    """The last part of a foreign name, or of the foreign thing that was called or subscripted."""
    origin = value.of if type(value) is Instance else value.generic if type(value) is Subscripted else value
    return origin.last if type(origin) is Foreign else ""


def arguments_of(value: Value, *callees: str) -> Arguments | None:
    """The arguments that made a value, if it is the result of a foreign call with one of these names."""
    return value.arguments if isinstance(value, Instance) and foreign_name(value) in callees else None
