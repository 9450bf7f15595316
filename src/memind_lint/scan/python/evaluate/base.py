"""The evaluator's base: what a name refers to where it is written, and the interface that classes and operators use."""

import builtins
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from operator import attrgetter

from memind_lint.scan.python.evaluate.modules import Modules
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Arguments,
    Constant,
    Foreign,
    Frame,
    Function,
    LazyValue,
    ListValue,
    Module,
    Unevaluated,
    Value,
    constant_of,
    either,
    options,
)
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.parser import parse_annotation
from memind_lint.scan.python.syntax.tree import END, Binding, Definition, Expression, Imported
from memind_lint.scan.source_file import SourceFile

_OFFSET = attrgetter("at")


class BaseEvaluator(ABC):
    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self.module_frame = cache(self._module_frame)
        self.foreign = cache(Foreign)  # one value for each name
        self._exports: dict[tuple[str, str], Value | None] = {}

    @abstractmethod
    def evaluate(self, expression: Expression, frame: Frame) -> Value: ...

    @abstractmethod
    def assigned(self, binding: Binding, frame: Frame) -> Value: ...

    @abstractmethod
    def parameter(self, name: str, frame: Frame) -> Value:
        """A parameter that no caller gave."""

    @abstractmethod
    def instance_of(self, annotation: Expression | None, frame: Frame) -> Value:
        """Any instance of a declared type."""

    @abstractmethod
    def attribute(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def arguments(self, call: tree.Call, frame: Frame) -> Arguments: ...

    @abstractmethod
    def call_function(self, function: Function, arguments: Arguments | None) -> Value: ...

    @abstractmethod
    def frame_for(self, function: Function, arguments: Arguments | None) -> Frame:
        """A run of a function. Without `arguments`, nothing is known of what it is given, and defaults do not apply."""

    def force(self, lazy: LazyValue | None) -> Value:
        return self.evaluate(lazy.expression, lazy.frame) if isinstance(lazy, Unevaluated) else lazy or UNKNOWN

    def each(self, lazy: LazyValue | None) -> list[Value]:
        """The items of a list, or else the value itself; of alternatives, all."""
        found: list[Value] = []
        for one in options(self.force(lazy)) if lazy else ():
            items: Iterable[LazyValue] = one.items if isinstance(one, ListValue) else [one]
            found += [option for item in items for option in options(self.force(item))]
        return found

    def constant(self, lazy: LazyValue | None) -> object:
        return constant_of(self.force(lazy))

    def text(self, lazy: LazyValue | None) -> str | None:
        value = self.constant(lazy)
        return value if isinstance(value, str) else None

    def annotation(self, lazy: LazyValue | None) -> Value:
        """A type, even if it is written as a string."""
        value = self.force(lazy)
        if isinstance(value, Constant) and isinstance(value.value, str):
            written = parse_annotation(value.value, value.span[0] + 1)
            is_text = isinstance(written, tree.Literal) and written.value
            return UNKNOWN if is_text else self.evaluate(written, value.frame)
        return value

    def _module_frame(self, file: SourceFile) -> Frame | None:
        parsed = self.modules.tree(file)
        return Frame(parsed.definitions[0], file, parsed) if parsed else None

    def lookup(self, name: str, at: int, start: Frame) -> Value | None:
        frame: Frame | None = start
        while frame:
            kind = frame.definition.kind
            if frame.loop and name in frame.given:
                return self.force(frame.given[name])
            if not frame.loop:
                is_visible = kind != "class" or at != END
                own = start if start.definition is frame.definition else frame
                if is_visible and (value := self.variable(name, at, own)):
                    return value
                if name in frame.given or name in frame.definition.type_parameters:
                    return self._given(name, frame)
                at = END if kind == "function" else at
            if not frame.outer:
                return self._through_stars(name, frame) or (
                    self.foreign(f"builtins.{name}") if hasattr(builtins, name) else None
                )
            frame = frame.outer
        return None

    def _given(self, name: str, frame: Frame) -> Value:
        if name not in frame.given:
            frame.given[name] = UNKNOWN  # while it is worked out
            frame.given[name] = self.parameter(name, frame)
        return self.force(frame.given[name])

    def variable(self, name: str, at: int, frame: Frame) -> Value | None:
        """Each value that the frame's own assignments can have given a name by an offset."""
        definition = frame.definition
        bindings = definition.bindings.get(name, [])
        if not bindings and definition.kind != "function":
            return None
        if bindings and (last := bindings[-1]).at <= at <= last.block[0] and last.value is not None:
            return self.bound(last, frame)  # as for most names
        reaching: list[Value] = []
        for index in range(bisect_right(bindings, at, key=_OFFSET) - 1, -1, -1):
            binding = bindings[index]
            if binding.value is not None:
                reaching.append(self.bound(binding, frame))
                if at <= binding.block[0]:
                    return either(reversed(reaching))
        if definition.kind == "function" and any(parameter.name == name for parameter in definition.parameters):
            reaching.append(self._given(name, frame.holding(-1)))
        # An annotation may name what is defined further down.
        if not reaching and bindings and (definition.kind != "class" or isinstance(bindings[-1].value, Definition)):
            return None if "." in name else self.bound(bindings[-1], frame)
        return either(reversed(reaching)) if reaching else None

    def bound(self, binding: Binding, frame: Frame) -> Value:
        frame, key = frame.holding(binding.span[0]), id(binding)
        if key not in frame.known:
            frame.known[key] = UNKNOWN  # while it is worked out, in case it depends on itself
            frame.known[key] = self.assigned(binding, frame)
        return frame.known[key]

    def defined(self, definition: Definition, outer: Frame) -> Value | None:
        """The class or function that a definition makes in the frame around it."""
        bindings = outer.definition.bindings.get(definition.name, ())
        return next((self.bound(one, outer) for one in bindings if one.value is definition), None)

    def imported(self, imported: Imported, file: SourceFile) -> Value:
        path = self.modules.find(imported.module, file.path)
        if path is None:
            return self.foreign(".".join(filter(None, imported)).lstrip("."))
        if imported.member is None:
            return Module(path)
        if value := self.member_of(path, imported.member):
            return value
        # A folder of that name, which is not the package that is meant.
        return UNKNOWN if path.endswith(".py") else self.foreign(f"{imported.module}.{imported.member}".lstrip("."))

    def member_of(self, path: str, name: str) -> Value | None:
        """What a module, or a package without `__init__.py`, holds under a name."""
        if (path, name) not in self._exports:
            below = self.modules.submodule(path, name)
            # `from . import admin` in a package's own `__init__.py` comes back here.
            self._exports[path, name] = inner = Module(below) if below else None
            file = self.modules.open(path) if path.endswith(".py") else None
            may_bind = file and (name in file.text or not name.isascii() or (not inner and "*" in file.text))
            if file and may_bind and (frame := self.module_frame(file)):
                found = self.variable(name, END, frame) or inner or self._through_stars(name, frame)
                self._exports[path, name] = inner if inner and found is UNKNOWN else found
        return self._exports[path, name]

    def _through_stars(self, name: str, frame: Frame) -> Value | None:
        if "*" not in frame.definition.bindings:
            return None
        stars = [one.value for one in frame.definition.bindings["*"] if isinstance(one.value, Imported)]
        paths = {star.module: self.modules.find(star.module, frame.file.path) for star in reversed(stars)}
        for path in paths.values():
            if path and (value := self.member_of(path, name)):
                return value
        libraries = [module for module, path in paths.items() if not path]
        return self.foreign(f"{libraries[0]}.{name}") if libraries and not hasattr(builtins, name) else None
