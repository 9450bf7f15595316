"""Searches the scanned code for comparisons, switches, and the constants that reach a field."""

from collections.abc import Iterator

from tree_sitter import Node

from memind_lint.scan.facts import Comparison, Switch
from memind_lint.scan.java.expressions import (
    Expressions,
    Site,
    assignments,
    instance_fields,
    is_constant,
    property_name,
    returned,
)
from memind_lint.scan.java.syntax import TYPE_KINDS, Type, Unit, child, enclosing, parameters, parts
from memind_lint.scan.wire_type import Written

_EQUALITIES = ("equals", "equalsIgnoreCase", "contentEquals", "contains")
_CONVERSIONS = ("toString", "asText", "asString", "textValue", "getAsString", "trim", "toLowerCase", "toUpperCase")
_READS = ("get", "getString", "optString", "path", "getOrDefault")


class Usages:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions = expressions
        self._project = expressions.project

    def comparisons(self, field: str) -> Iterator[Comparison]:
        # Each pattern opens with letters, which lets the search skip to them.
        tail = field[1:]
        mentions = rf"{tail}\b(?:(?<=\b{field})|(?<=\bget{field.title()}))"
        for unit in self._project.matching(tail, mentions):
            for word in unit.words(rf"{'|'.join(sorted(_EQUALITIES, key=len, reverse=True))}|[=!]="):
                test = Site(word.parent or word, unit)
                sides = [test.field("left"), test.field("right"), test.field("object"), *test.arguments]
                present = [side for side in sides if side]
                yield from self._compared([one for one in present if self._reads(one, field)][:1], present, field)
            for subject, labels, _ in self._switches(unit.words("switch"), unit):
                yield from self._compared([subject] if self._reads(subject, field) else [], labels, field)

    def _compared(self, reads: list[Site], others: list[Site], field: str) -> Iterator[Comparison]:
        for read in reads:
            values = [value for other in others if other is not read for value in self._strings(other)]
            yield Comparison(read.unit.address(read.node, field), field, values)

    def _strings(self, site: Site) -> list[str]:
        """A constant string, or those of a constant set."""
        variable = self._expressions.variable(site)
        source = (variable.field("value") if variable and is_constant(variable) else None) or site
        items = source.arguments if source.name in ("of", "asList") else [site]
        return [value for value in map(self._expressions.constant, items) if isinstance(value, str)]

    def _reads(self, site: Site, field: str, follow: bool = True) -> bool:
        """Whether it reads that field of some object, directly or through one local variable."""
        site = site.bare
        holder, given = site.field("object"), site.arguments
        if site.node.type == "method_invocation":
            if site.name in _CONVERSIONS or site.name == "valueOf":
                inner = given[0] if given and site.name == "valueOf" else holder
                return bool(inner and self._reads(inner, field, follow))
            if given:
                return site.name in _READS and self._expressions.constant(given[0]) == field
            # An enum's own code is not a reply's.
            owner = (
                self._expressions.type_of(holder).declared
                if holder and field in (site.name, property_name(site.name))
                else None
            )
            return field in (site.name, property_name(site.name)) and not (owner and owner.kind == "enum")
        if site.node.type == "field_access" or not (variable := self._expressions.variable(site)):
            return site.name == field and site.node.type == "field_access"
        if not enclosing(variable.node, ("method_declaration", "constructor_declaration")):
            owner = variable.unit.owner(variable.node)
            return site.name == field and not (owner and owner.kind == "enum")
        value = variable.field("value") if variable.node.type == "variable_declarator" else None
        return bool(follow and value and self._reads(value, field, follow=False))

    def switches(self, field: str) -> Iterator[Switch]:
        for unit in self._project.matching("switch", rf"(?i){field}"):
            for subject, labels, has_default in self._switches(unit.words("switch"), unit):
                if self._reads(subject, field) or subject.name == field:
                    cases = [str(self._expressions.constant(label) or label.name) for label in labels]
                    keyword = enclosing(subject.node, ("switch_expression",)) or subject.node
                    yield Switch(unit.address(keyword.children[0], f"switch {field}"), field, cases, has_default)

    def _switches(self, keywords: Iterator[Node], unit: Unit) -> Iterator[tuple[Site, list[Site], bool]]:
        for keyword in keywords:
            whole = Site(keyword.parent or keyword, unit)
            if (subject := whole.field("condition")) and (body := whole.field("body")):
                labels = [one for branch in parts(body.node) for one in parts(branch) if one.type == "switch_label"]
                values = [Site(value, unit) for label in labels for value in parts(label)]
                has_default = any(child(label, "default") for label in labels) or any(
                    one.text == "default" for one in values
                )
                yield subject.bare, values, has_default

    def types_named(self, name: str) -> Iterator[Type]:
        for unit in self._project.matching(name, rf"(?:class|record|interface)\s+{name}\b"):
            yield from (
                unit.type_of(one.parent)
                for one in unit.words(name)
                if one.parent and one.parent.type in TYPE_KINDS and unit.name(one.parent) == name
            )

    def _creations(self, name: str, declared: Type | None) -> Iterator[Site]:
        for unit in self._project.matching(name, rf"(?:new\s+[\w.]*|extends\s+|class\s+|record\s+){name}\b"):
            for word in unit.words(r"new|super|this"):
                call = Site(word.parent or word, unit)
                if call.node.type == "object_creation_expression" and name in unit.text(
                    call.node.child_by_field_name("type")
                ):
                    made = self._expressions.type_of(call)
                    yield from [call] if (made.name, made.declared) == (name, declared) else []
                elif call.node.type == "explicit_constructor_invocation" and (owner := unit.owner(word)):
                    target = self._project.ancestors(owner)[int(word.type == "super") :]
                    yield from [call] if target[:1] == [declared] else []

    def _calls(self, name: str) -> Iterator[Site]:
        for unit in self._project.matching(f"{name}("):
            calls = (Site(word.parent or word, unit) for word in unit.words(name))
            yield from (call for call in calls if call.node.type == "method_invocation" and call.name == name)

    def given_to_foreign(self, type_name: str, field: str) -> list[Written]:
        return self.constants([one for call in self._creations(type_name, None) for one in call.arguments[:1]])

    def given_for(self, field: Site) -> list[Written]:
        return self.constants(list(self._sources_of(field)))

    def constants(self, pending: list[Site]) -> list[Written]:
        """Follow values back through variables, parameters and fields to the constants that they start as."""
        found: list[Written] = []
        seen: set[Site] = set()
        for site in (one.bare for one in pending):
            if site in seen:
                continue
            seen.add(site)
            if site.node.type in ("string_literal", "decimal_integer_literal", "binary_expression"):
                if (value := self._expressions.constant(site)) is not None:
                    found.append(Written(value, site.unit.address(site.node, str(value))))
            elif site.node.type == "ternary_expression":
                pending += filter(None, (site.field("consequence"), site.field("alternative")))
            elif site.node.type == "method_invocation":
                found += self._enum_values(site)
                pending += self._results(site)
            elif variable := self._expressions.variable(site):
                pending += self._sources_of(variable)
        return found

    def _enum_values(self, call: Site) -> Iterator[Written]:
        """One constant makes its whole enum the one for the field."""
        holder = call.field("object")
        enum = self._expressions.type_of(holder).declared if holder else None
        if enum and enum.kind == "enum":
            for constant in enum.constants.values():
                if (value := self._expressions.enum_value(enum, constant, call.name)) is not None:
                    yield Written(value, enum.unit.address(constant))

    def _results(self, call: Site) -> Iterator[Site]:
        methods, accessed = self._expressions.methods(call), self._expressions.accessed(call)
        for target in methods or filter(None, [accessed]):
            owner = target.unit.owner(target.node)
            if owner and owner.kind != "enum":
                yield from returned(target) if methods else self._sources_of(target)

    def _sources_of(self, variable: Site) -> Iterator[Site]:
        """The expressions that are put into a local variable, a parameter, a field or a record component."""
        node, unit, name = *variable, variable.name
        owner, method = unit.owner(node), enclosing(node, ("method_declaration", "constructor_declaration"))
        yield from filter(None, [variable.field("value") if node.type == "variable_declarator" else None])
        if not owner or (is_constant(variable) and variable.field("value")):
            return
        scopes = [method] if method else [*owner.constructors, *owner.methods]
        yield from (value for scope in scopes for target, value in assignments(Site(scope, unit)) if target == name)
        if method and node in parameters(method):
            count, index = len(parameters(method)), parameters(method).index(node)
            if method.type == "constructor_declaration":
                calls = [call for call in self._creations(owner.name, owner) if self._fits(call, Site(method, unit))]
            else:
                calls = [
                    call
                    for call in self._calls(unit.name(method))
                    if Site(method, unit) in self._expressions.methods(call) and self._fits(call, Site(method, unit))
                ]
            yield from (call.arguments[index] for call in calls if len(call.arguments) == count)
        elif not method and name in (names := instance_fields(owner)):
            yield from self._generated_sources(owner, names, name)

    def _fits(self, call: Site, method: Site) -> bool:
        """Tells overloads of one length apart, by which of their parameters are strings."""
        for given, parameter in zip(call.arguments, parameters(method.node), strict=False):
            passed, taken = (
                self._expressions.type_of(given).name,
                method.unit.text(parameter.child_by_field_name("type")),
            )
            if passed and (passed == "String") != (taken == "String") and taken != "Object" and len(taken) > 1:
                return False
        return True

    def _generated_sources(self, owner: Type, names: list[str], name: str) -> Iterator[Site]:
        """Through a record's or Lombok's constructor, setter and builder."""
        if owner.kind == "record" or all(len(parameters(one)) != len(names) for one in owner.constructors):
            calls = self._creations(owner.name, owner)
            yield from (call.arguments[names.index(name)] for call in calls if len(call.arguments) == len(names))
        for call in (
            *self._calls(f"set{name[:1].upper()}{name[1:]}"),
            *(self._calls(name) if "Builder" in owner.annotations else ()),
        ):
            start = call
            while inner := start.field("object") if start.node.type == "method_invocation" else None:
                start = inner
            if len(call.arguments) == 1 and self._expressions.type_of(start).declared is owner:
                yield call.arguments[0]
