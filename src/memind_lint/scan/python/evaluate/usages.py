"""Searches the scanned code for comparisons, `match` statements, and the constants that reach a field."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from memind_lint.scan.facts import Comparison, Switch
from memind_lint.scan.python.evaluate.classes import Class, ExceptionAttribute, class_of
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Constant,
    DictValue,
    EnumMember,
    Frame,
    Function,
    Instance,
    LazyValue,
    Unevaluated,
    UnknownArgument,
    Value,
    constant_of,
    foreign_name,
    options,
)
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Definition, Expression, last_name
from memind_lint.scan.text_search import line_before, whole_word
from memind_lint.scan.wire_type import SourceConstant

_MATCH = re.compile(r"match(?<!\wmatch)[ (].*:.*\n(?:\s*#.*)*\s*case\b").search
_COMPARES = re.compile(r"[=!]=| in |\bmatch ").search
_CONVERSIONS = ("lower", "upper", "strip", "casefold")


class PythonUsages:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._frames: dict[Definition, Frame] = {}
        self._calls_of = cache(self._find_calls)

    def definitions(self, word: str, passes: Callable[[str], object]) -> Iterator[Frame]:
        """A frame for each definition in the files that may hold what is sought."""
        for file in self._evaluator.modules.matching(word, passes):
            if module := self._evaluator.module_frame(file):
                self._frames[module.definition] = module
                yield from map(self._frame, module.tree.definitions)

    def _frame(self, definition: Definition) -> Frame:
        if definition not in self._frames:
            assert definition.outer
            outer = self._frame(definition.outer)
            defined = self._evaluator.defined(definition, outer)
            frame = self._frames[definition] = defined.frame if isinstance(defined, Class) else outer.inner(definition)
            owner = self._evaluator.defined(outer.definition, outer.outer) if outer.outer else None
            if isinstance(owner, Class) and definition.parameters and definition.parameters[0].name in ("self", "cls"):
                first = definition.parameters[0].name
                frame.given[first] = owner if first == "cls" else Instance(owner, None)
        return self._frames[definition]

    def classes(self, name: str) -> Iterator[Class]:
        return (one for one in self._classes(name, rf"class\s+{re.escape(name)}\b") if one.name == name)

    def _classes(self, word: str, pattern: str) -> Iterator[Class]:
        for frame in self.definitions(word, re.compile(pattern).search):
            if frame.definition.kind == "class" and frame.outer:
                defined = self._evaluator.defined(frame.definition, frame.outer)
                yield from [defined] if isinstance(defined, Class) else []

    def comparisons(self, field: str) -> Iterator[Comparison]:
        for frame in self.definitions(field, partial(_may_compare, field)):
            for compared in frame.definition.comparisons if frame.definition.may_hold(field) else ():
                for read, other in (compared, compared[::-1]):
                    if (at := _reads(read, field, frame)) is not None:
                        values = [constant_of(one) for one in self._evaluator.each(Unevaluated(other, frame))]
                        address = frame.file.address((at, at + len(field)), field)
                        yield Comparison(address, field, [one for one in values if isinstance(one, str)])

    def switches(self, field: str) -> Iterator[Switch]:
        for frame in self.definitions(field, _MATCH):
            for subject, cases, has_default, span in frame.definition.matches:
                if _reads(subject, field, frame) is not None or tree.variable_name(subject) == field:
                    values = [self._evaluator.text(Unevaluated(case, frame)) or last_name(case) for case in cases]
                    yield Switch(frame.file.address(span, f"match {field}"), field, values, has_default)

    def _find_calls(self, name: str) -> list[tuple[Value, tree.Call, Frame]]:
        """Each call of something of that name, under any alias, with what is called."""
        found = []
        for frame in self.definitions(name, whole_word(name)):
            if not frame.outer:  # a module comes before its definitions
                aliases = (key for key, bound in frame.definition.bindings.items() if _is_import_of(bound[-1], name))
                names = {name, "cls", *aliases}
            for call in frame.definition.calls if any(map(frame.definition.may_hold, names)) else ():
                if last_name(call) in names and not isinstance(call.callee, tree.Call):
                    found += [(one, call, frame) for one in options(self._evaluator.evaluate(call.callee, frame))]
        return found

    def given_to_foreign(self, type_name: str, field: str) -> list[SourceConstant]:
        given = [
            self._evaluator.arguments(call, frame).get(field, 0)
            for callee, call, frame in self._calls_of(type_name)
            if foreign_name(callee) == type_name
        ]
        return self.constants(filter(None, given))

    def given_for(self, cls: Class, names: set[str], holders: list[tuple[Class, str]]) -> list[SourceConstant]:
        """The constants put into a model's field, also by a dictionary that one of its `holders` takes in its place."""
        held = (
            self._evaluator.force(one) for holder, name in holders for one in self._attribute_values(holder, {name})
        )
        spelt = [one.entries[name] for one in held if isinstance(one, DictValue) for name in names & one.entries.keys()]
        return self.constants([*self._attribute_values(cls, names), *spelt])

    def constants(self, given: Iterable[LazyValue]) -> list[SourceConstant]:
        """Follow values back through parameters and exceptions to the constants that they start as."""
        found: list[SourceConstant] = []
        followed: set[object] = set()
        pending = list(given)
        for lazy in pending:
            for value in options(self._evaluator.force(lazy)):
                if isinstance(value, (Constant, EnumMember)):
                    if value.value not in (None, UNKNOWN, ...):
                        found.append(SourceConstant(value.value, value.address))
                elif isinstance(value, UnknownArgument) and (key := (value.function, value.name)) not in followed:
                    followed.add(key)
                    pending += self._argument_values(value)
                elif isinstance(value, ExceptionAttribute) and (pair := (value.exception, value.name)) not in followed:
                    followed.add(pair)
                    pending += self._attribute_values(value.exception, {value.name})
                # One member makes its whole enum the one for this field.
                cls = class_of(value.enum if isinstance(value, EnumMember) else value)
                if cls and cls.is_enum and cls not in followed:
                    followed.add(cls)
                    pending += cls.members.values()
        return found

    def _argument_values(self, parameter: UnknownArgument) -> Iterator[LazyValue]:
        evaluator, function = self._evaluator, parameter.function
        made = function.outer if function.name == "__init__" else None
        for callee, call, frame in self._calls_of((made or function).name):
            target = evaluator.attribute(Instance(callee, None), "__init__") if made else callee
            if isinstance(target, Function) and target.definition is function:
                given = evaluator.frame_for(target, evaluator.arguments(call, frame)).given.get(parameter.name)
                yield from [given] if given else []

    def _attribute_values(self, base: Class, names: set[str]) -> Iterator[LazyValue]:
        """The defaults of a class and its subclasses, and what each call of one sets."""
        for cls in self.family(base):
            yield from filter(None, map(cls.find, names))
            yield from filter(None, (cls.initialised(Instance(cls, None), name) for name in names))
            yield from (cls.attribute_of(made, name) for made in self.instances(cls) for name in names)

    def family(self, base: Class) -> list[Class]:
        """A class and all that extend it."""
        family = [base]
        for cls in family:
            extending = self._classes(cls.name, rf"class\s+\w+[^:]*?\b{cls.name}\b")
            family += [one for one in extending if cls in one.parents and one not in family]
        return family

    def instances(self, cls: Class) -> Iterator[Instance]:
        """What each call of a class makes."""
        for callee, call, frame in self._calls_of(cls.name):
            if class_of(callee) is cls:
                yield Instance(cls, self._evaluator.arguments(call, frame))


def _may_compare(field: str, text: str) -> bool:
    """Whether the field is read on a line with a comparison, or into a variable that is later compared."""
    for read in re.finditer(rf"""{field}(?<=["'.]{field})\b""", text):
        before = line_before(text, read.start())
        after = text[read.end() : read.end() + 2000]
        if _COMPARES(before + after.partition("\n")[0]) or re.match(r"\W*\n\s*(?:[=!]=|in |not in )", after):
            return True
        variable = re.match(r"\s*(\w+)\s*(?::[^=]*)?=", before)
        if variable and any(variable[1] in line and _COMPARES(line) for line in after.split("\n")):
            return True
    return False


def _is_import_of(binding: tree.Binding, name: str) -> bool:
    return isinstance(binding.value, tree.Imported) and binding.value.member == name


def _reads(expression: Expression, field: str, frame: Frame, follow: bool = True) -> int | None:
    """The offset at which an expression reads a field, as an attribute or a key, directly or through one variable."""
    match expression:
        case tree.DottedName(of, name, at):
            return at if name == field else _reads(of, field, frame, follow) if name == "value" else None
        case tree.Index(_, [tree.Literal(key, span)]) | tree.Call(
            tree.DottedName(_, "get"), [tree.Literal(key, span), *_]
        ):
            return span[0] + 1 if key == field else None
        case tree.Call(tree.Name("getattr"), [_, tree.Literal(key, span), *_]):
            return span[0] + 1 if key == field else None
        case tree.Call(tree.Name("str"), [inner]) | tree.Operator("or", [inner, _]):
            return _reads(inner, field, frame, follow)
        case tree.Call(tree.DottedName(inner, method)) if method in _CONVERSIONS:
            return _reads(inner, field, frame, follow)
        case tree.Name(name, at) if follow:
            earlier = [one.value for one in frame.definition.bindings.get(name, ()) if one.at <= at]
            if earlier and earlier[-1] is not None and not isinstance(earlier[-1], Definition):
                return None if _reads(earlier[-1], field, frame, follow=False) is None else at
    return None
