"""The accessors and constructors that Lombok adds to a class."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.project import outwards
from memind_lint.scan.java.syntax.sites import instance_fields
from memind_lint.scan.java.syntax.units import Annotations, TypeDeclaration, Unit, has_modifier, parameters

_SETTING = re.compile(r"(?m)^[ \t]*([\w.]+)[ \t]*([+-]?)=[ \t]*(.*?)[ \t\r]*$").findall
_IMPLIED_BY = {"Getter": ("Data", "Value"), "Setter": ("Data",)}


class Lombok:
    def __init__(self, evaluator: JavaEvaluator) -> None:
        self._evaluator = evaluator
        self._config = cache(self._read_config)
        self._written = cache(_written_accessors)

    def accessors(self, declared: TypeDeclaration, field: str, notes: Annotations) -> Iterator[tuple[str, str, str]]:
        """For a field with these annotations: `Getter` or `Setter`, the method's name, and its access level."""
        node, unit = declared.fields[field][0], declared.unit
        for kind, implying in _IMPLIED_BY.items():
            stated = notes.get(kind) or declared.annotations.get(kind)
            level = (stated and stated.choice("value")) or "PUBLIC"
            is_asked = stated or not declared.annotations.keys().isdisjoint(implying)
            is_final = has_modifier(node, "final") or "Value" in declared.annotations
            if not is_asked or level == "NONE" or field.startswith("$") or (kind == "Setter" and is_final):
                continue
            name = self._name(declared, field, notes, kind)
            own = self._written(declared, kind)
            if name and own.isdisjoint(_spellings(name, field, unit.text(node.child_by_field_name("type")))):
                yield kind, name, level

    def _name(self, declared: TypeDeclaration, field: str, notes: Annotations, kind: str) -> str | None:
        config = self._config(declared.unit)
        around = [notes, *(one.annotations for one in outwards(declared))]
        stated = [one["Accessors"] for one in around if "Accessors" in one]
        listed = [self._evaluator.texts(one, "prefix") for one in stated if one.values("prefix")]
        name = _without_prefix(field, listed[0] if listed else config.get("lombok.accessors.prefix", []))
        fluent = [*(one.word("fluent") for one in stated), *config.get("lombok.accessors.fluent", ())]
        if not name or next(filter(None, fluent), "") == "true":
            return name
        is_boolean = declared.unit.text(declared.fields[field][0].child_by_field_name("type")) == "boolean"
        is_boolean &= config.get("lombok.getter.noisprefix") != ["true"]
        name = name[2:] if is_boolean and re.match(r"is[^a-z]", name) else name
        if not (config.get("lombok.accessors.capitalization") == ["beanspec"] and name[1:2].isupper()):
            name = name[0].upper() + name[1:]
        return ("set" if kind == "Setter" else "is" if is_boolean else "get") + name

    def _read_config(self, unit: Unit) -> dict[str, list[str]]:
        files = []
        for file in self._evaluator.project.above(unit, "lombok.config"):
            files.append(_SETTING(file.text))
            if any((key.lower(), value) == ("config.stopbubbling", "true") for key, _, value in files[-1]):
                break
        found: dict[str, list[str]] = {}
        for key, operator, value in (one for settings in reversed(files) for one in settings):
            kept = [one for one in found.get(key.lower(), ()) if one != value] if operator else []
            found[key.lower()] = kept if operator == "-" else [*kept, value]
        return found


def _written_accessors(declared: TypeDeclaration, kind: str) -> set[str]:
    return {declared.unit.name(one).lower() for one in declared.methods if len(parameters(one)) == (kind == "Setter")}


def _spellings(method: str, field: str, type_name: str) -> set[str]:
    """Lombok writes no accessor if the class has a method of one of these names, in any case."""
    prefix = re.match("get|set|is|", method)
    if type_name != "boolean" or method == field.removeprefix("is") or not prefix:
        return {method.lower()}
    prefixes = ("set",) if prefix[0] == "set" else ("get", "is")
    return {method.lower(), *(f"{one}{rest}".lower() for one in prefixes for rest in (field, method[prefix.end() :]))}


def _without_prefix(field: str, prefixes: Sequence[str | None]) -> str | None:
    """None if the field has none of the prefixes, and so gets no accessors."""
    for prefix in prefixes or [""]:
        rest = field.removeprefix(prefix or "")
        if prefix == "":
            return field
        if rest and rest != field and not (prefix and prefix[-1].isalpha() and rest[0].islower()):
            return rest[0].lower() + rest[1:]
    return None


def constructed(declared: TypeDeclaration) -> list[str]:
    """The fields that the class's only constructor or its builder takes, if Lombok writes that."""
    notes, fields = declared.annotations, instance_fields(declared)
    is_built = "Jacksonized" in notes or ("JsonDeserialize" in notes and notes["JsonDeserialize"].values("builder"))
    if not is_built and (declared.constructors or "NoArgsConstructor" in notes):
        return []
    unset = [one for one in fields if not declared.fields[one][1].child_by_field_name("value")]
    if not notes.keys().isdisjoint(("AllArgsConstructor", "Builder", "SuperBuilder")):
        return [one for one in fields if one in unset or not has_modifier(declared.fields[one][0], "final")]
    if "Value" in notes:
        return unset
    takes_final = "Data" in notes or "RequiredArgsConstructor" in notes
    return [one for one in unset if takes_final and has_modifier(declared.fields[one][0], "final")]
