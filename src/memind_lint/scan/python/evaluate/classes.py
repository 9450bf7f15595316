"""Classes that the project defines: their ancestry, their attributes and their instances."""

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.scan.python.evaluate.base import BaseEvaluator
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Arguments,
    EnumMember,
    Foreign,
    ForeignMember,
    Frame,
    Function,
    Instance,
    Subscripted,
    Unevaluated,
    Value,
    arguments_of,
    constant_of,
    options,
)
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import END, Definition, last_name

_ENUMS = {"Enum", "StrEnum", "IntEnum", "TextChoices", "IntegerChoices"}
FIELD_MAKERS = ("Field", "field", "ib", "Query", "Parameter")


class Class(Value):
    def __init__(self, definition: Definition, outer: Frame, evaluator: BaseEvaluator) -> None:
        self.definition = definition
        self.name = definition.name
        self.frame = outer.inner(definition)
        self._evaluator = evaluator
        self._annotations: dict[int, Value] = {}

    @property
    def address(self) -> Address:
        return self.frame.file.address(self.definition.span)

    @cached_property
    def bases(self) -> list[Value]:
        """The base classes as they are written, type arguments included."""
        self.bases = []  # while they are worked out
        header = self.definition.header
        values = [self._evaluator.evaluate(base, self.frame) for base in (header.positional if header else ())]
        # Of `try: from enum import StrEnum`, and a class of that name to fall back on, the first will do.
        return [options(value)[0] for value in values]

    @property
    def parents(self) -> list[Value]:
        return [base.generic if isinstance(base, Subscripted) else base for base in self.bases]

    @cached_property
    def lineage(self) -> list["Class"]:
        """The class, and then its ancestors in the project, with each after all that extend it."""
        self.lineage = [self]  # while it is worked out
        above = [one for parent in self.parents if isinstance(parent, Class) for one in parent.lineage]
        return [self, *reversed(dict.fromkeys(one for one in reversed(above) if one is not self))]

    @cached_property
    def outside_bases(self) -> list[Value]:
        """The ancestors that are foreign or unknown."""
        return [parent for one in self.lineage for parent in one.parents if not isinstance(parent, Class)]

    @cached_property
    def foreign_bases(self) -> list[Foreign]:
        return [base for base in self.outside_bases if isinstance(base, Foreign)]

    @cached_property
    def base_names(self) -> set[str]:
        return {base.last for base in self.foreign_bases}

    @property
    def is_enum(self) -> bool:
        return not _ENUMS.isdisjoint(self.base_names)

    @property
    def is_exception(self) -> bool:
        return any(name.endswith(("Exception", "Error")) for name in self.base_names)

    @cached_property
    def members(self) -> dict[str, EnumMember]:
        """An enum's members. A value that cannot be worked out is `UNKNOWN`."""
        self.members = members = dict[str, EnumMember]()
        for name, bindings in self.definition.bindings.items():
            written = bindings[-1].value
            if name.startswith("_") or written is None or isinstance(written, (Definition, tree.Imported)):
                continue
            if isinstance(written, tree.Items) and written.items and self.base_names & {"str", "TextChoices"}:
                written = written.items[0]  # the rest is for its `__new__`, or is a label
            value = constant_of(self._evaluator.evaluate(written, self.frame))
            if isinstance(written, tree.Call) and last_name(written) == "auto":
                value = self._automatic(name, len(members))
            members[name] = EnumMember(value, self.frame.file.address(bindings[-1].span), self)
        return members

    def _automatic(self, name: str, count: int) -> object:
        if any("_generate_next_value_" in one.definition.bindings for one in self.lineage):
            return UNKNOWN
        return name.lower() if "StrEnum" in self.base_names else count + 1

    def annotation(self, written: tree.Expression) -> Value:
        """The type of one of the class's own attributes. It is cached, since each subclass asks again."""
        if id(written) not in self._annotations:
            self._annotations[id(written)] = self._evaluator.annotation(Unevaluated(written, self.frame))
        return self._annotations[id(written)]

    def find(self, name: str, after: "Class | None" = None) -> Value | None:
        """A class attribute, its own or inherited. A model's field gives its default."""
        lineage = self.lineage[self.lineage.index(after) + 1 :] if after else self.lineage
        for one in lineage:
            bindings = one.definition.bindings.get(name)
            if bindings and (binding := bindings[-1]).value is None:
                return self._evaluator.instance_of(binding.annotation, one.frame)
            if bindings:
                value = self._evaluator.variable(name, END, one.frame) or UNKNOWN
                if not (field := arguments_of(value, *FIELD_MAKERS)):
                    return value
                default = field.get("default", 0) or self._evaluator.instance_of(binding.annotation, one.frame)
                return self._evaluator.force(default)
        return None

    def attribute(self, name: str) -> Value:
        if self.is_enum and name in self.members:
            return self.members[name]
        value = self.find(name)
        if isinstance(value, Function) and _is_decorated(value, "classmethod"):
            return Function(value.definition, value.frame, self)
        return value or ForeignMember(self, name)

    def bind(self, function: Function, instance: Instance) -> Function:
        receiver = self if _is_decorated(function, "classmethod") else instance
        is_static = _is_decorated(function, "staticmethod")
        return Function(function.definition, function.frame, None if is_static else receiver)

    def attribute_of(self, instance: Instance, name: str) -> Value:
        value = self.find(name)
        if isinstance(value, Function):
            method = self.bind(value, instance)
            is_property = _is_decorated(value, "property", "cached_property")
            return self._evaluator.call_function(method, None) if is_property else method
        if self.is_enum:
            return instance if name == "value" else UNKNOWN
        if instance.arguments is None and self.is_exception:
            return ExceptionAttribute(self, name)
        if assigned := self.initialised(instance, name):
            return assigned
        given = instance.passed_on and instance.passed_on.get(name, self._position_of(name))
        return self._evaluator.force(given) if given else value or ForeignMember(instance, name)

    def initialised(self, instance: Instance, name: str) -> Value | None:
        """What an `__init__` assigns to an attribute."""
        for frame in self.initialisers(instance):
            own = frame.definition.parameters[0].name if frame.definition.parameters else ""
            if assigned := self._evaluator.variable(f"{own}.{name}", END, frame):
                return assigned
        return None

    def _position_of(self, name: str) -> int | None:
        """A field's position among a dataclass's arguments."""
        if not any(one.definition.decorators for one in self.lineage):
            return None
        declared = [one.definition.bindings for one in reversed(self.lineage)]
        fields = list(dict.fromkeys(key for own in declared for key, bound in own.items() if bound[0].annotation))
        return fields.index(name) if name in fields else None

    def initialisers(self, instance: Instance) -> list[Frame]:
        """Each `__init__` that an instance's arguments pass through, by way of `super()`."""
        if instance.initialisers is None:
            instance.initialisers = []
            evaluator = self._evaluator
            for one in self.lineage:
                method = evaluator.variable("__init__", END, one.frame)
                if not isinstance(method, Function):
                    continue
                frame = evaluator.frame_for(Function(method.definition, method.frame, instance), instance.passed_on)
                instance.initialisers.append(frame)
                onward = next((call for call in method.definition.calls if last_name(call) == "__init__"), None)
                instance.passed_on = evaluator.arguments(onward, frame) if onward else None
                if onward is None or instance.passed_on is None:
                    break
                if isinstance(onward.callee, tree.DottedName) and last_name(onward.callee.of) != "super":
                    del instance.passed_on.positional[:1]  # `Base.__init__(self, ...)`
        return instance.initialisers


class ExceptionAttribute(Value):
    """An attribute of an exception that was caught."""

    def __init__(self, exception: Class, name: str) -> None:
        self.exception = exception
        self.name = name


def _is_decorated(function: Function, *names: str) -> bool:
    return any(last_name(decorator) in names for decorator in function.definition.decorators)


def _origin(value: Value) -> Value:
    made = value.of if isinstance(value, Instance) else value
    return made.generic if isinstance(made, Subscripted) else made


def class_of(value: Value) -> Class | None:
    """The project's class, for the class itself, a generic use of it, or an instance."""
    origin = _origin(value)
    return origin if isinstance(origin, Class) else None


def base_arguments(value: Value) -> Arguments | None:
    """The arguments that reach an instance's foreign class, after any `__init__` of the project's."""
    if not isinstance(value, Instance):
        return None
    if cls := class_of(value):
        cls.initialisers(value)
    return value.passed_on


def foreign_origins(value: Value) -> list[Foreign]:
    """The foreign classes that a value is, extends, or is an instance of."""
    origin = _origin(value)
    return origin.foreign_bases if isinstance(origin, Class) else [origin] if isinstance(origin, Foreign) else []
