"""Works out the values of expressions, as far as they follow from the code alone."""

from collections.abc import Callable

from memind_lint.scan.python.evaluate import operators
from memind_lint.scan.python.evaluate.base import BaseEvaluator
from memind_lint.scan.python.evaluate.classes import Class, class_of
from memind_lint.scan.python.evaluate.modules import Modules
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Constant,
    DictValue,
    EnumMember,
    Foreign,
    ForeignMember,
    Frame,
    Function,
    Instance,
    LazyValue,
    ListValue,
    Module,
    Subscripted,
    TypeVariable,
    Unevaluated,
    UnknownArgument,
    Value,
    arguments_of,
    either,
    foreign_name,
    is_none,
    options,
)
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Binding, Definition, Expression

# Limits on the search for one value, past which it is unknown.
_DEEPEST_NESTING = 60
_DEEPEST_CALLS = 8
_MOST_CALLS = 200


class Evaluator(BaseEvaluator):
    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        # Told of each call that is followed, so that what the function does to routers is seen.
        self.on_call: Callable[[Frame], None] = lambda frame: None
        self._nesting = 0
        self._calls: list[Definition] = []
        self._calls_left = _MOST_CALLS

    def evaluate(self, expression: Expression, frame: Frame) -> Value:
        if self._nesting > _DEEPEST_NESTING:
            return UNKNOWN
        self._nesting += 1
        value = self._evaluate(expression, frame)
        self._nesting -= 1
        return value

    def _evaluate(self, expression: Expression, frame: Frame) -> Value:
        # Not `match`, whose patterns take several times as long as these tests.
        if type(expression) is tree.Name:
            return self.lookup(expression.name, expression.at, frame) or UNKNOWN
        if type(expression) is tree.Literal:
            return Constant(expression.value, frame, expression.span)
        if type(expression) is tree.DottedName:
            dotted = tree.variable_name(expression) or ""
            assigned = self.variable(dotted, expression.at, frame) if dotted in frame.definition.bindings else None
            return assigned or self.attribute(self.evaluate(expression.of, frame), expression.name)
        if type(expression) is tree.Call:
            frame = frame.holding(expression.at)
            if id(expression) not in frame.known:
                frame.known[id(expression)] = UNKNOWN
                callee, arguments = self.evaluate(expression.callee, frame), self.arguments(expression, frame)
                frame.known[id(expression)] = either([self.call(one, arguments) for one in options(callee)])
            return frame.known[id(expression)]
        if type(expression) is tree.Imported:
            return self.imported(expression, frame.file)
        if type(expression) is tree.Lambda:
            return Function(expression.function, frame)
        return operators.evaluate(self, expression, frame)

    def assigned(self, binding: Binding, frame: Frame) -> Value:
        if isinstance(defined := binding.value, Definition):
            if defined.kind == "class":
                return Class(defined, frame, self)
            return Alias(defined, frame) if defined.kind == "alias" else Function(defined, frame)
        value = UNKNOWN if defined is None else self.evaluate(defined, frame)
        return self.instance_of(binding.annotation, frame) if value is UNKNOWN else value

    def parameter(self, name: str, frame: Frame) -> Value:
        function = frame.definition
        if name in function.type_parameters:
            return TypeVariable(name)
        declared = next(one for one in function.parameters if one.name == name)
        value = self.instance_of(declared.annotation, frame.outer or frame)
        is_plain = value is UNKNOWN or foreign_name(value) == "str"
        return UnknownArgument(function, name) if is_plain else value

    def instance_of(self, annotation: Expression | None, frame: Frame) -> Value:
        declared = self.annotation(Unevaluated(annotation, frame)) if annotation is not None else UNKNOWN
        while isinstance(declared, Subscripted) and foreign_name(declared) in ("Annotated", "Optional", "Final"):
            declared = self.annotation(declared.arguments[0])
        types = [one for one in options(declared) if not is_none(one) and foreign_name(one) != "Any"]
        return either(
            Instance(one, None) if isinstance(one, (Class, Subscripted, Foreign)) else UNKNOWN for one in types
        )

    def attribute(self, owner: Value, name: str) -> Value:
        return either(self._attribute(one, name) for one in options(owner) if not is_none(one))

    def _attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Module):
            return self.member_of(owner.path, name) or UNKNOWN
        if isinstance(owner, Foreign):
            return owner if name == "value" else self.foreign(f"{owner.name}.{name}")
        if isinstance(owner, (EnumMember, UnknownArgument)) and name == "value":
            return owner
        if cls := class_of(owner):
            return cls.attribute_of(owner, name) if isinstance(owner, Instance) else cls.attribute(name)
        return UNKNOWN if owner is UNKNOWN else ForeignMember(owner, name)

    def arguments(self, call: tree.Call, frame: Frame) -> Arguments:
        return Arguments(operators.items(self, call.positional, frame), operators.table(self, call.named, frame))

    def call(self, callee: Value, arguments: Arguments) -> Value:
        if isinstance(callee, Function):
            return self.call_function(callee, arguments)
        if fixed := arguments_of(callee, "partial"):
            (first, *earlier), named = fixed.positional or [UNKNOWN], arguments.named
            merged = DictValue(named.frame, named.at, fixed.named, named)
            return self.call(self.force(first), Arguments([*earlier, *arguments.positional], merged))
        if isinstance(callee, (Foreign, ForeignMember)) and (value := operators.call(self, callee, arguments)):
            return value
        makes_instance = isinstance(callee, (Class, Subscripted, Foreign, ForeignMember))
        return Instance(callee, arguments) if makes_instance else UNKNOWN

    def call_function(self, function: Function, arguments: Arguments | None) -> Value:
        definition = function.definition
        self._calls_left = self._calls_left - 1 if self._calls else _MOST_CALLS
        value = UNKNOWN
        if self._calls_left > 0 and len(self._calls) < _DEEPEST_CALLS and definition not in self._calls:
            frame = self.frame_for(function, arguments)
            self._calls.append(definition)
            self.on_call(frame)
            value = either(self.evaluate(returned, frame) for returned, _ in definition.returns)
            self._calls.pop()
        if value is UNKNOWN or (isinstance(value, Instance) and isinstance(value.of, ForeignMember)):
            declared = self.instance_of(definition.annotation, function.frame)
            return declared if value is UNKNOWN or class_of(declared) else value
        return value

    def renew_budget(self) -> None:
        self._calls_left = _MOST_CALLS

    def frame_for(self, function: Function, arguments: Arguments | None) -> Frame:
        frame = function.frame.inner(function.definition)
        positional: list[LazyValue] = [function.receiver] if function.receiver else []
        named = DictValue(frame, 0)
        if arguments:
            positional += arguments.positional
            named.add(arguments.named)
        for name, kind, _, default, _ in function.definition.parameters:
            if kind == "" and positional:
                frame.given[name] = positional.pop(0)
            elif name in named.entries:
                frame.given[name] = named.entries.pop(name)
            elif arguments and kind in ("*", "**"):
                frame.given[name] = ListValue(positional) if kind == "*" else named
            elif arguments and named.is_whole and default is not None:
                frame.given[name] = Unevaluated(default, function.frame)
        return frame
