"""The fields, accessors and constructor parameters of a class, by the property that each stands for."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from memind_lint.core.cached import cached_property
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.project import TypeReference
from memind_lint.scan.java.lombok import Lombok, constructed
from memind_lint.scan.java.syntax.sites import Site, instance_fields
from memind_lint.scan.java.syntax.units import Annotations, TypeDeclaration, Unit, has_modifier, parameters

FIELD, GETTER, IS_GETTER, SETTER, CREATOR = "field", "getter", "isGetter", "setter", "creator"
_ACCESSOR = re.compile(r"(get|is|set)(.+)").fullmatch
_PREFIXES = {SETTER: "set", GETTER: "get", IS_GETTER: "is"}
_BOOLEANS = ("boolean", "Boolean", "AtomicBoolean", "Optional<Boolean>")


class Member(NamedTuple):
    """`site` is where its name is written: for an accessor that Lombok writes, at the field."""

    kind: str
    name: str
    site: Site
    type_node: Node | None
    holder: TypeReference
    annotations: Annotations
    level: str  # PUBLIC, PROTECTED, PACKAGE or PRIVATE; or NONE for a method that is not named as an accessor

    def has_modifier(self, word: str) -> bool:
        return self.kind == FIELD and has_modifier(self.site.node.parent or self.site.node, word)


class Beans:
    def __init__(self, evaluator: JavaEvaluator) -> None:
        self._project = evaluator.project
        self._lombok = Lombok(evaluator)
        self.of = cache(self._of)

    def _of(self, reference: TypeReference, keeps_capitals: bool) -> dict[str, list[Member]]:
        """In the order of declaration, a base's first. A member has the annotations of those that it overrides."""
        found: dict[str, dict[str, Member]] = {}
        for holder in reversed(self._project.lineage(reference)):
            for one in self._declared(holder, holder.declared, keeps_capitals) if holder.declared else ():
                if one.kind != CREATOR or holder == reference:
                    kinds, key = found.setdefault(one.name, {}), f"{one.kind} {one.level == 'NONE'}"
                    inherited = kinds[key].annotations if key in kinds and one.kind != FIELD else {}
                    kinds[key] = one._replace(annotations=inherited | one.annotations) if inherited else one
        return {name: list(kinds.values()) for name, kinds in found.items()}

    def _declared(self, holder: TypeReference, declared: TypeDeclaration, keeps_capitals: bool) -> Iterator[Member]:
        unit, is_record, taken = declared.unit, declared.kind == "record", constructed(declared)
        for name in instance_fields(declared):
            node, named = declared.fields[name]
            notes, type_node = self.annotations(unit, node), node.child_by_field_name("type")
            field = Member(FIELD, name, Site(named, unit), type_node, holder, notes, _level(node, declared))
            yield field
            if is_record:
                yield field._replace(kind=GETTER, level="PUBLIC")
            if is_record or name in taken:
                yield field._replace(kind=CREATOR, annotations=notes if is_record else {}, level="PUBLIC")
            for generated, method, level in self._lombok.accessors(declared, name, notes):
                kind, implied, is_named = _role(method, generated == "Setter", unit.text(type_node), keeps_capitals)
                yield field._replace(kind=kind, name=implied, annotations={}, level=level if is_named else "NONE")
        for node in declared.methods:
            given, written, result = parameters(node), unit.name(node), node.child_by_field_name("type")
            if given[1:] or has_modifier(node, "static") or not (given or unit.text(result) != "void"):
                continue
            kind, name, is_named = _role(written, bool(given), unit.text(result), keeps_capitals)
            if is_record and not given and written in declared.fields:
                kind, name, is_named = GETTER, written, True
            type_node = given[0].child_by_field_name("type") if given else result
            level, notes = _level(node, declared) if is_named else "NONE", self.annotations(unit, node)
            if is_named or notes:
                yield Member(kind, name, Site(node, unit), type_node, holder, notes, level)
        for node in parameters(creator) if (creator := creator_of(declared)) else ():
            site, notes = Site(node, unit), self.annotations(unit, node)
            yield Member(CREATOR, site.name, site, node.child_by_field_name("type"), holder, notes, "PUBLIC")

    def annotations(self, unit: Unit, node: Node) -> Annotations:
        """A declaration's annotations, with those in the project's bundles of Jackson's."""
        own = unit.annotations(node)
        bundles = (self._project.find(name, unit, unit.owner(node)) for name in own if name in self._bundles)
        return {name: one for bundle in bundles if bundle for name, one in bundle.annotations.items()} | own

    def type_annotations(self, reference: TypeReference) -> Annotations:
        """The annotations of a type and its supertypes. The nearest of a kind wins."""
        types = (one.declared for one in reversed(self._project.lineage(reference)) if one.declared)
        return {name: note for one in types for name, note in self.annotations(one.unit, one.node).items()}

    def is_of_ignored_type(self, member: Member) -> bool:
        if not self._ignores_types:
            return False
        notes = self.type_annotations(self._project.reference(member.type_node, member.site.unit, member.holder.bound))
        return "JsonIgnoreType" in notes and notes["JsonIgnoreType"].choice("value") != "false"

    @cached_property
    def _ignores_types(self) -> bool:
        return any("JsonIgnoreType" in file.text for file in self._project.scanned)

    @cached_property
    def _bundles(self) -> set[str]:
        units = self._project.matching("JacksonAnnotationsInside")
        return {one.name for unit in units for one in unit.named_types() if one.kind == "annotation_type"}


def creator_of(declared: TypeDeclaration) -> Node | None:
    """The constructor or factory that makes an object from its properties, if the class writes one."""
    unit, constructors = declared.unit, declared.constructors
    marked = [one for one in (*constructors, *declared.methods) if "JsonCreator" in unit.annotations(one)]
    named = [one for one in constructors if any("JsonProperty" in unit.annotations(it) for it in parameters(one))]
    is_sole = len(constructors) == 1 and declared.kind == "class" and "NoArgsConstructor" not in declared.annotations
    return next(iter(marked or named or (constructors if is_sole else ())), None)


def _accessor(method: str, keeps_capitals: bool) -> tuple[str, str]:
    """A method's prefix, if it has one, and its property. `getURL` is `url` in Jackson 2, and `URL` in 3 and Spring."""
    if not (match := _ACCESSOR(method)):
        return "", method
    prefix, rest = match.groups()
    if keeps_capitals:
        return prefix, rest if rest[1:2].isupper() else rest[0].lower() + rest[1:]
    return prefix, re.sub(r"^[A-Z]+", lambda run: run[0].lower(), rest)


def _role(method: str, takes_value: bool, result: str, keeps_capitals: bool) -> tuple[str, str, bool]:
    """A method's kind and property, and whether it is named as such an accessor should be."""
    prefix, name = _accessor(method, keeps_capitals)
    kind = SETTER if takes_value else IS_GETTER if prefix == "is" else GETTER
    is_named = prefix == _PREFIXES[kind] and (kind != IS_GETTER or result in _BOOLEANS)
    return kind, name if is_named else method, is_named


def _level(node: Node, declared: TypeDeclaration) -> str:
    stated = (word.upper() for word in ("public", "protected", "private") if has_modifier(node, word))
    return next(stated, {"interface": "PUBLIC", "record": "PRIVATE"}.get(declared.kind, "PACKAGE"))
