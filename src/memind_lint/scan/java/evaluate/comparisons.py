"""Searches the scanned code for comparisons and switches on a field."""

import re
from collections.abc import Iterator

from memind_lint.scan.facts import Comparison, Switch
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.syntax.sites import Site, around, is_constant, property_name
from memind_lint.scan.java.syntax.units import Unit, enclosing, parts

_EQUALITIES = ("equals", "equalsIgnoreCase", "contentEquals", "contains")
_CONVERSIONS = ("toString", "asText", "asString", "textValue", "getAsString", "trim", "toLowerCase", "toUpperCase")
_TAKES_ANY = re.compile(r"(?:case\s+null\s*,\s*)?default|case\s+(?:String|Object)\s+\w+").fullmatch
_READS = ("get", "getString", "optString", "path", "getOrDefault")


class ComparisonSearch:
    def __init__(self, evaluator: JavaEvaluator) -> None:
        self._evaluator = evaluator
        self._project = evaluator.project

    def comparisons(self, field: str) -> Iterator[Comparison]:
        # `code` or `getCode`. The pattern opens with the letters that they share, which lets the search skip to them.
        # Javadoc's `{@code` and `<code>` are in most files, and are no reason to parse one.
        tail = field[1:]
        mentions = rf"{tail}\b(?:(?<=\b{field})(?<!@{field})(?!(?<=[</]{field})>)|(?<=\bget{field.title()}))"
        for unit in self._project.matching(tail, mentions):
            for test in around(rf"{'|'.join(sorted(_EQUALITIES, key=len, reverse=True))}|[=!]=", unit):
                sides = [*test.fields("left", "right", "object"), *test.arguments]
                if any(one.node.type in ("null_literal", "decimal_integer_literal") for one in sides):
                    continue  # most tests are these, and none of them is with a string
                if read := next((one for one in sides if self._reads(one, field)), None):
                    yield self._compared(read, sides, field)
            for subject, labels, _ in _switches(unit):
                if self._reads(subject, field):
                    yield self._compared(subject, labels, field)

    def _compared(self, read: Site, others: list[Site], field: str) -> Comparison:
        values = [value for other in others if other is not read for value in self._strings(other)]
        return Comparison(read.unit.address(read.node, field), field, values)

    def _strings(self, site: Site) -> list[str]:
        """A constant string, or those of a constant set."""
        variable = self._evaluator.variable(site)
        source = (variable.field("value") if variable and is_constant(variable) else None) or site
        items = source.arguments if source.name in ("of", "asList") else [site]
        return [value for value in map(self._evaluator.constant, items) if isinstance(value, str)]

    def _reads(self, site: Site, field: str, follow: bool = True) -> bool:
        """Whether an expression reads a field of some object, directly or through one local variable."""
        site = site.bare
        holder, given = site.field("object"), site.arguments
        if site.node.type == "method_invocation":
            if site.name in _CONVERSIONS or site.name == "valueOf":
                inner = given[0] if given and site.name == "valueOf" else holder
                return bool(inner and self._reads(inner, field, follow))
            if given:
                return site.name in _READS and self._evaluator.constant(given[0]) == field
            if field not in (site.name, property_name(site.name)):
                return False
            owner = self._evaluator.type_of(holder).declared if holder else None
            return not (owner and owner.kind == "enum")  # an enum's own code is not a reply's
        # A field of another name is of no interest, and the search for one leads through every supertype.
        find = self._evaluator.variable if site.name == field else self._evaluator.local
        if site.node.type == "field_access" or not (variable := find(site)):
            return site.name == field and site.node.type == "field_access"
        if not enclosing(variable.node, ("method_declaration", "constructor_declaration")):
            owner = variable.unit.owner(variable.node)
            return site.name == field and not (owner and owner.kind == "enum")
        value = variable.field("value") if variable.node.type == "variable_declarator" else None
        return bool(follow and value and self._reads(value, field, follow=False))

    def switches(self, field: str) -> Iterator[Switch]:
        for unit in self._project.matching("switch", rf"(?i){field}"):
            for subject, labels, has_default in _switches(unit):
                if self._reads(subject, field) or subject.name == field:
                    cases = [str(self._evaluator.constant(label) or label.name) for label in labels]
                    keyword = enclosing(subject.node, ("switch_expression",)) or subject.node
                    yield Switch(unit.address(keyword.children[0], f"switch {field}"), field, cases, has_default)


def _switches(unit: Unit) -> Iterator[tuple[Site, list[Site], bool]]:
    """The subject of each `switch`, the values of its labels, and whether it has a default."""
    for whole in around("switch", unit):
        if (subject := whole.field("condition")) and (body := whole.field("body")):
            labels = [one for branch in parts(body.node) for one in parts(branch) if one.type == "switch_label"]
            values = [Site(value, unit) for label in labels for value in parts(label)]
            yield subject.bare, values, any(_TAKES_ANY(unit.text(label)) for label in labels)
