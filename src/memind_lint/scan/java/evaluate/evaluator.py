"""The constant values and the static types of Java expressions, as far as they follow from the project's own code."""

import math
import re
from collections.abc import Mapping
from functools import cache

from tree_sitter import Node

from memind_lint.scan.java.evaluate.project import JavaProject, TypeReference, outwards
from memind_lint.scan.java.syntax.sites import Site, assignments, instance_fields, is_constant, property_name, returned
from memind_lint.scan.java.syntax.units import (
    CALLABLES,
    Annotation,
    TypeDeclaration,
    enclosing,
    parameters,
    parts,
    within,
)

_DEEPEST = 24
_LONGEST = 10_000
_MAKE_THEIR_OWN = ("List", "Set", "ProblemDetail")  # their static methods, such as `List.of`
_BOUNDS = {
    "Integer.MAX_VALUE": 2**31 - 1, "Integer.MIN_VALUE": -(2**31), "Long.MAX_VALUE": 2**63 - 1,
    "Long.MIN_VALUE": -(2**63),
}  # fmt: skip
_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|(.))").sub
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}


class JavaEvaluator:
    def __init__(self, project: JavaProject) -> None:
        self.project = project
        self._locals = cache(_locals_of)
        self._constants: dict[Site, object] = {}
        self.type_of = cache(self._type_of)  # each call in a chain asks twice for the type of the one before

    def variable(self, site: Site, depth: int = 0) -> Site | None:
        """The declarator, parameter, record component or enum constant that a name or a field access means."""
        node, unit, name = site.node, site.unit, site.name
        if node.type == "field_access":
            holder = site.field("object")
            declared = self.type_of(holder, depth + 1).declared if holder else None
            return self._member(declared, name) if declared else None
        if node.type != "identifier":
            return None
        if local := self.local(site):
            return local
        owners = list(outwards(unit.owner(node)))
        holders = [unit.imports[name].rpartition(".")[0]] if name in unit.imports else unit.wildcards
        imported = (self.project.qualified(one, unit) for one in holders if one.rpartition(".")[2][:1].isupper())
        members = (self._member(one, name) for group in (owners, imported) for one in group if one)
        return next(filter(None, members), None)

    def local(self, site: Site) -> Site | None:
        """The variable or the parameter of its own method that a name means."""
        method = enclosing(site.node, CALLABLES) if site.node.type == "identifier" else None
        declared = self._locals(Site(method, site.unit)).get(site.name, ()) if method else ()
        earlier = [one for one in declared if one.start_byte < site.node.start_byte]
        return Site(earlier[-1], site.unit) if earlier else None

    def _member(self, owner: TypeDeclaration, name: str) -> Site | None:
        for one in self.project.ancestors(owner):
            if name in one.fields or name in one.constants:
                return Site(one.constants.get(name) or one.fields[name][1], one.unit)
        return None

    def methods(self, call: Site, depth: int = 0) -> list[Site]:
        """The project's methods that a call may mean, by their name and the number of their parameters."""
        holder, count, unit = call.field("object"), len(call.arguments), call.unit
        if holder:
            owners = [self.type_of(holder, depth + 1).declared]
        else:
            static = unit.imports.get(call.name, "").rpartition(".")[0]
            owners = [*outwards(unit.owner(call.node)), self.project.qualified(static, unit) if static else None]
        for owner in (one for start in owners if start for one in self.project.ancestors(start)):
            if found := [
                one for one in owner.methods if owner.unit.name(one) == call.name and len(parameters(one)) == count
            ]:
                return [Site(one, owner.unit) for one in found]
        return []

    def _type_of(self, site: Site, depth: int = 0) -> TypeReference:
        """The type of a value, or the type itself where the expression names one."""
        node, unit, project = site.node, site.unit, self.project
        if depth > _DEEPEST:
            return TypeReference()
        match node.type:
            case "parenthesized_expression":
                return self.type_of(Site(parts(node)[0], unit), depth + 1)
            case "object_creation_expression" | "cast_expression":
                return project.written_type(site)
            case "string_literal":
                return TypeReference("String")
            case "this" | "super":
                owner = unit.owner(node)
                return TypeReference(owner.name, owner) if owner else TypeReference()
            case "method_invocation":
                return self._result_of(site, depth)
            case "identifier" | "field_access":
                if variable := self.variable(site, depth):
                    return self.declared_type(variable, depth)
                if re.fullmatch(r"[\w.]+", site.text):
                    declared = project.find(site.text, unit, unit.owner(node))
                    if declared or (site.name[:1].isupper() and not site.name.isupper()):
                        return TypeReference(site.name, declared)
        return TypeReference()

    def _result_of(self, call: Site, depth: int) -> TypeReference:
        if results := {self.project.written_type(one) for one in self.methods(call, depth)}:
            return results.pop() if len(results) == 1 else TypeReference()
        if accessed := self.accessed(call, depth):
            return self.declared_type(accessed, depth)
        holder = call.field("object")
        if holder and holder.name in _MAKE_THEIR_OWN:
            return self.project.reference(holder.node, holder.unit)
        return TypeReference("String" if call.name in ("getMessage", "toString") else "")

    def accessed(self, call: Site, depth: int = 0) -> Site | None:
        """The field that `holder.getCode()` or `holder.code()` reads."""
        holder = call.field("object")
        owner = self.type_of(holder, depth + 1).declared if holder and not call.arguments else None
        return self._member(owner, property_name(call.name) or call.name) if owner else None

    def declared_type(self, variable: Site, depth: int = 0) -> TypeReference:
        node, unit = variable
        if node.type == "enum_constant":
            owner = unit.owner(node)
            return TypeReference(owner.name if owner else "", owner)
        declaration = node.parent if node.type == "variable_declarator" and node.parent else node
        written = declaration.child_by_field_name("type")
        if unit.text(written) == "var":
            value = variable.field("value") if node.type == "variable_declarator" else None
            return self.type_of(value, depth + 1) if value else TypeReference()
        return self.project.reference(written, unit)

    def constant(self, site: Site | None, given: Mapping[str, object] | None = None, depth: int = 0) -> object:
        """A string or a number, or else None. `given` holds the values of names, and of `name()` in an enum."""
        if site is None or depth > _DEEPEST:
            return None
        site = site.bare
        kind, given = site.node.type, given or {}
        if kind in ("string_literal", "character_literal"):
            units = _ESCAPE(_unescaped, site.text[1:-1])  # an emoji is escaped as a pair of surrogates
            return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if kind == "decimal_integer_literal":
            return int(site.text.rstrip("lL").replace("_", "")[:20])
        if kind == "decimal_floating_point_literal":
            return number(site.text.rstrip("fFdD").replace("_", ""))
        if operator := site.field("operator") if kind in ("binary_expression", "unary_expression") else None:
            operands = [self.constant(one, given, depth + 1) for one in site.fields("left", "right", "operand")]
            return _operated(operator.text, operands)
        if kind == "field_access" and site.text in _BOUNDS:
            return _BOUNDS[site.text]
        if kind == "method_invocation":
            return self._called(site, given, depth)
        if site.name in given and site.text in (site.name, f"this.{site.name}"):
            return given[site.name]
        if (variable := self.variable(site)) and is_constant(variable):
            if variable not in self._constants:
                self._constants[variable] = self.constant(variable.field("value"), None, depth + 1)
            return self._constants[variable]
        return None

    def elements(self, annotation: Annotation | None, *names: str) -> list[object]:
        """The constants that are given for an annotation's element, with None for each that cannot be worked out."""
        return [self.constant(Site(*one)) for one in annotation.sites(*names)] if annotation else []

    def texts(self, annotation: Annotation | None, *names: str) -> list[str | None]:
        return [one if isinstance(one, str) else None for one in self.elements(annotation, *names)]

    def text(self, annotation: Annotation | None, *names: str) -> str | None:
        """One string element: empty if it is not written, and None if it cannot be worked out."""
        return next(iter(self.texts(annotation, *names)), "")

    def class_named(self, literal: Site) -> TypeReference:
        """The type in `Name.class`."""
        is_literal = literal.node.type == "class_literal"
        return self.project.reference(parts(literal.node)[0], literal.unit) if is_literal else TypeReference()

    def classes(self, annotation: Annotation | None, *names: str) -> list[TypeReference]:
        return [self.class_named(Site(*one)) for one in annotation.sites(*names)] if annotation else []

    def _called(self, call: Site, given: Mapping[str, object], depth: int) -> object:
        holder = call.field("object")
        if not holder or holder.text == "this":
            results = [one for method in self.methods(call) for one in returned(method)] if given else []
            if len(results) == 1:
                return self.constant(results[0], given, depth + 1)
            return given.get(f"{call.name}()", given.get(property_name(call.name) or call.name))
        text = self.constant(holder, given, depth + 1)
        values = [self.constant(one, given, depth + 1) for one in call.arguments]
        if not isinstance(text, str):
            return None
        if call.name == "replace" and len(values) == 2 and None not in values:
            return text.replace(str(values[0]), str(values[1]))[:_LONGEST]
        return {"toLowerCase": text.lower(), "toUpperCase": text.upper()}.get(call.name)

    def enum_value(self, enum: TypeDeclaration, constant: Node, accessor: str) -> object:
        """What a method or a field gives for one constant of an enum."""
        state, unit = self._enum_state(enum, constant), enum.unit
        own = parts(constant.child_by_field_name("body"))
        for one in (*own, *enum.methods):
            if one.type == "method_declaration" and unit.name(one) == accessor and not parameters(one):
                results = returned(Site(one, unit))
                return self.constant(results[0], state) if len(results) == 1 else None
        return state.get(f"{accessor}()", state.get(property_name(accessor) or accessor))

    def _enum_state(self, enum: TypeDeclaration, constant: Node) -> dict[str, object]:
        """The values of one enum constant's fields, and of its `name()`."""
        unit = enum.unit
        values = [self.constant(one) for one in Site(constant, unit).arguments]
        state: dict[str, object] = {"name()": unit.name(constant), "toString()": unit.name(constant)}
        constructor = next((one for one in enum.constructors if len(parameters(one)) == len(values)), None)
        if constructor is None:  # Lombok's
            return state | dict(zip(instance_fields(enum), values, strict=False))
        given = state | dict(zip(map(unit.name, parameters(constructor)), values, strict=True))
        return state | {name: self.constant(value, given) for name, value in assignments(Site(constructor, unit))}


def number(value: object) -> int | float | None:
    """A number, or the finite one that a string spells."""
    try:
        found = float(str(value))
    except ValueError:
        return None
    if not math.isfinite(found):
        return None
    return int(str(value)) if re.fullmatch(r"[-+]?[0-9]{1,30}", str(value)) else found


def _operated(operator: str, operands: list[object]) -> object:
    match operator, operands:
        case "+", [str(), str() | int()] | [int(), str()]:
            return f"{operands[0]}{operands[1]}"[:_LONGEST]
        case "-", [int(only) | float(only)]:
            return -only
        case "+" | "-" | "*", [int(left), int(right)]:
            result = {"+": left + right, "-": left - right, "*": left * right}[operator]
            return result if abs(result) < 2**63 else None
    return None


def _locals_of(method: Site) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for one in within(method.node):
        if one.type in ("variable_declarator", "formal_parameter", "enhanced_for_statement"):
            found.setdefault(method.unit.name(one), []).append(one)
    return found


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _ESCAPED.get(escape[2], escape[2])
