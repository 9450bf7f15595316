"""Follows one answer of a handler through helpers and constructors, to a constant in its body and its status."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memind_lint.scan.facts import SentConstant
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.usages import JavaUsages
from memind_lint.scan.java.jackson.wire_types import JacksonTypes
from memind_lint.scan.java.spring.statuses import status_named
from memind_lint.scan.java.syntax.sites import Site, assignments, instance_fields, is_constant, returned
from memind_lint.scan.java.syntax.units import CALLABLES, enclosing, parameters

_DEEPEST = 12
_MAKE_OBJECTS = ("object_creation_expression", "explicit_constructor_invocation", "enum_constant")


class _Value(NamedTuple):
    """An expression, with what the parameters around it and `this` stand for."""

    site: Site
    given: Mapping[str, "_Value"]

    def part(self, site: Site | None) -> "_Value | None":
        return _Value(site, self.given) if site else None


class SentConstants:
    """`builders` are the statuses of `ResponseEntity`'s static methods."""

    def __init__(
        self, evaluator: JavaEvaluator, types: JacksonTypes, usages: JavaUsages, builders: Mapping[str, int | None]
    ) -> None:
        self._evaluator, self._types, self._usages, self._builders = evaluator, types, usages, builders

    def by(self, method: Site, usual: int | None, keys: Sequence[str]) -> Iterator[SentConstant]:
        """An exception handler is followed once more for each place at which its exception is made."""
        for result in returned(method):
            if found := self._sent(_Value(result, {}), usual, keys):
                yield from (SentConstant(*one, result.unit.address(result.node, "return")) for one in found)
                continue
            for name, made in self._exceptions(method):
                for one in self._sent(_Value(result, {name: _Value(made, {})}), usual, keys):
                    yield SentConstant(*one, made.unit.address(made.node, "<call>"))

    def _exceptions(self, method: Site) -> Iterator[tuple[str, Site]]:
        for node in parameters(method.node) if "ExceptionHandler" in method.unit.annotations(method.node) else ():
            if declared := self._evaluator.declared_type(Site(node, method.unit)).declared:
                yield from ((method.unit.name(node), made) for made in self._usages.creations(declared.name, declared))

    def _sent(self, result: _Value, usual: int | None, keys: Sequence[str]) -> list[tuple[str | int, list[int]]]:
        status, body = self._status_and_body(self._origin(result) or result, usual)
        values = [body]
        for key in keys:
            values = [self._member(item, key) for value in values for item in self._items(self._origin(value))]
        return [(code, [status]) for value in values if status and (code := self._code(self._origin(value)))]

    def _items(self, value: _Value | None) -> list[_Value | None]:
        """What a list is made of where it is written out, or else the value itself."""
        if value and value.site.text.startswith(("List.of(", "Arrays.asList(", "Collections.singletonList(")):
            return [self._origin(value.part(item)) for item in value.site.arguments]
        return [value]

    def _status_and_body(self, result: _Value, usual: int | None) -> tuple[int | None, _Value | None]:
        site = result.site
        if site.node.type == "object_creation_expression" and self._evaluator.type_of(site).name == "ResponseEntity":
            given = site.arguments
            return (self._status(result.part(given[-1])), result.part(given[0])) if given[1:] else (None, None)
        start = site
        while (holder := start.field("object")) and holder.node.type == "method_invocation":
            start = holder
        if site.name != "body" or start.name not in self._builders or not site.arguments:
            return usual, result
        stated = start.arguments[0] if start.name == "status" and start.arguments else None
        return self._builders[start.name] or self._status(result.part(stated)), result.part(site.arguments[0])

    def _status(self, written: _Value | None) -> int | None:
        if not (value := self._origin(written)):
            return None
        site = value.site
        if site.name in ("value", "valueOf") and site.node.type == "method_invocation":
            return self._status(value.part(next(iter(site.arguments), site.field("object"))))
        number = self._evaluator.constant(site)
        return number if isinstance(number, int) else status_named(site.name)

    def _code(self, value: _Value | None) -> str | int | None:
        if value and value.site.node.type == "enum_constant":
            address = value.site.unit.address(value.site.node)
            members = self._types.of(self._evaluator.declared_type(value.site)).members or ()
            constant = next((one.value for one in members if one.address == address), None)
        else:
            constant = self._evaluator.constant(value.site) if value else None
        return constant if isinstance(constant, (str, int)) else None

    def _origin(self, value: _Value | None, depth: int = 0) -> _Value | None:
        """The expression that a value comes from, through names, getters and methods that have one `return`."""
        if value is None or depth > _DEEPEST:
            return None
        site, evaluator, given = value.site.bare, self._evaluator, value.given
        if site.node.type == "method_invocation":
            holder = self._origin(value.part(site.field("object")), depth + 1) or given.get("this")
            methods = evaluator.methods(site)
            if len(methods) == 1 and len(results := returned(methods[0])) == 1:
                passed = _passed(_Value(site, given), methods[0]) | ({"this": holder} if holder else {})
                return self._origin(_Value(results[0], passed), depth + 1)
            if not methods and (field := evaluator.accessed(site)):
                return self._origin(self._member(holder, field.name), depth + 1)
        elif variable := evaluator.variable(site):
            method = enclosing(variable.node, CALLABLES)
            if variable.node.type == "enum_constant":
                return _Value(variable, {})
            rest = site.unit.file.text[variable.node.end_byte : method.end_byte] if method else ""
            if re.search(rf"(?<![\w.]){re.escape(site.name)}\s*=(?!=)", rest):
                return None  # it is assigned again
            if method or (is_constant(variable) and variable.field("value")):
                return self._origin(given.get(site.name) or value.part(variable.field("value")), depth + 1)
            holder = value.part(site.field("object")) if not site.text.startswith("this.") else None
            owner = self._origin(holder, depth + 1) if holder else given.get("this")
            return self._origin(self._member(owner, site.name), depth + 1)
        return _Value(site, given)

    def _member(self, made: _Value | None, name: str) -> _Value | None:
        """What a constructor or `Map.of` was given for a field."""
        if made is None:
            return None
        site, given = made.site, made.site.arguments
        if site.text.startswith("Map.of("):
            pairs = zip(given[::2], given[1::2], strict=False)
            return made.part(next((one for key, one in pairs if self._evaluator.constant(key) == name), None))
        if site.node.type not in _MAKE_OBJECTS:
            return None
        is_new = site.node.type == "object_creation_expression"
        owner = self._evaluator.type_of(site).declared if is_new else site.unit.owner(site.node)
        if owner and site.text.startswith("super"):
            owner = next(iter(self._evaluator.project.ancestors(owner)[1:]), None)
        if not owner:
            return None
        fitting = [Site(one, owner.unit) for one in owner.constructors if len(parameters(one)) == len(given)]
        if len(fitting) == 1 and (values := [one for target, one in assignments(fitting[0]) if target == name]):
            return None if values[1:] else _Value(values[0], _passed(made, fitting[0]))
        names = instance_fields(owner)
        is_generated = not fitting and len(names) == len(given) and name in names  # a record's or Lombok's
        return made.part(given[names.index(name)]) if is_generated else None


def _passed(call: _Value, callee: Site) -> dict[str, _Value]:
    pairs = zip(parameters(callee.node), call.site.arguments, strict=False)
    return {callee.unit.name(parameter): _Value(argument, call.given) for parameter, argument in pairs}
