"""Finds the declaration that a type's name refers to, parsing files as they are needed."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from memind_lint.load.workspace.paths import work_tree
from memind_lint.load.workspace.search import files_below
from memind_lint.scan.files import Files, distance, is_not_source
from memind_lint.scan.java.application_properties import module_of
from memind_lint.scan.java.syntax.sites import Site
from memind_lint.scan.java.syntax.units import TypeDeclaration, Unit, child, enclosing, parts
from memind_lint.scan.languages import JAVA
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.text_search import AnyOf, holds
from memind_lint.scan.wire_type import DEEPEST_GENERIC

_PACKAGE = re.compile(r"(?m)^[ \t]*package\s+([\w.]+)\s*;").search
_DECLARATIONS = AnyOf(*(rf"{kind}\s+(?=([\w$]+))" for kind in ("class", "interface", "record", "enum"))).matches
_PRIMITIVES = ("integral_type", "floating_point_type", "boolean_type", "void_type")
_LIBRARIES = (
    "java.",
    "javax.",
    "jakarta.",
    "org.springframework.",
    "reactor.",
    "lombok",
    "com.fasterxml.",
    "tools.jackson.",
    "io.swagger.",
)


class TypeReference(NamedTuple):
    """A use of a type. `name` is empty where even that is unknown."""

    name: str = ""
    declared: TypeDeclaration | None = None
    arguments: tuple["TypeReference", ...] = ()
    depth: int = 0
    packages: tuple[str, ...] = ()  # those that it may be imported from, if it is not the project's

    @property
    def bound(self) -> dict[str, "TypeReference"]:
        return dict(zip(self.declared.variables if self.declared else (), self.arguments, strict=False))


class JavaProject:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.scanned = files.written_in(JAVA)
        self.unit = cache(Unit)
        self._packages: dict[str, list[SourceFile]] = {}
        for file in self.scanned:
            self._packages.setdefault(_package_of(file), []).append(file)
        self._found: dict[tuple[object, ...], TypeDeclaration | None] = {}
        self._lineages: dict[TypeReference, list[TypeReference]] = {}
        self._work_tree = cache(work_tree)
        self._declared_in = cache(self._files_by_type)
        self._above = cache(self._files_above)
        self._files_below = cache(self._paths_by_name)

    def matching(self, word: str, pattern: str = "") -> Iterator[Unit]:
        """The scanned files that hold a word and match a pattern, parsed."""
        has_word = holds(word)
        return (self.unit(file) for file in self.scanned if has_word(file.text) and re.search(pattern, file.text))

    def find(self, name: str, unit: Unit, owner: TypeDeclaration | None) -> TypeDeclaration | None:
        """The project's type that a simple or dotted name means within `owner`."""
        key = (name, unit, owner)
        if key not in self._found:
            self._found[key] = None  # while it is sought, since the search may pass through supertypes
            first, *rest = name.split(".")
            start = self._simple(first, unit, owner)
            self._found[key] = self._inner(start, rest) if start else self.qualified(name, unit) if rest else None
        return self._found[key]

    def _simple(self, name: str, unit: Unit, owner: TypeDeclaration | None) -> TypeDeclaration | None:
        outers = list(outwards(owner))
        if found := next((one.nested[name] for one in outers if name in one.nested), unit.types.get(name)):
            return found
        if name in unit.imports:
            return self.qualified(unit.imports[name], unit)
        if not name[:1].isupper():
            return None
        candidates = (
            self.qualified(f"{package}.{name}".lstrip("."), unit) for package in (unit.package, *unit.wildcards)
        )
        inherited = (self._inner(one, [name]) for one in outers)
        return next(filter(None, candidates), None) or next(filter(None, inherited), None)

    def _inner(self, found: TypeDeclaration | None, names: list[str]) -> TypeDeclaration | None:
        for name in names:
            is_inherited = found and name not in found.nested
            above = [one.declared for one in self.lineage(TypeReference("", found))] if is_inherited else [found]
            found = next((one.nested[name] for one in above if one and name in one.nested), None)
        return found

    def qualified(self, name: str, unit: Unit) -> TypeDeclaration | None:
        names = name.split(".")
        first = next((index for index, part in enumerate(names) if part[:1].isupper()), len(names) - 1)
        package, top = ".".join(names[:first]), names[first]
        if name.startswith(_LIBRARIES) and package not in self._packages:
            return None
        key = (package, top, os.path.dirname(unit.file.path))
        if key not in self._found:
            declared = (self.unit(file).types.get(top) for file in self._holders(package, top, unit))
            self._found[key] = next(filter(None, declared), None)
        return self._inner(self._found[key], names[first + 1 :])

    def _holders(self, package: str, name: str, unit: Unit) -> Iterator[SourceFile]:
        """The files that may declare a type, the likeliest first. Two modules may each have a type of one name."""
        here = unit.file.path
        own = [file for file in self._packages.get(package, ()) if file.path.endswith(f"{os.sep}{name}.java")]
        declaring = own or self._declared_in(package).get(name, [])
        yield from sorted(declaring, key=lambda file: distance(file.path, here))
        if package.split(".")[:2] != unit.package.split(".")[:2]:
            return
        folder = os.path.dirname(here)
        beside = self._files_below(folder) if package == unit.package and unit.file in self.files.named else {}
        paths = [*self._files_below(self._top(unit)).get(name, ()), *(path for one in beside.values() for path in one)]
        yield from (
            file for file in map(self.files.open, paths) if _package_of(file) == package and name in _types_in(file)
        )

    def _files_by_type(self, package: str) -> dict[str, list[SourceFile]]:
        found: dict[str, list[SourceFile]] = {}
        for file in self._packages.get(package, ()):
            for name in _types_in(file):
                found.setdefault(name, []).append(file)
        return found

    def is_own(self, reference: TypeReference, unit: Unit) -> bool:
        """Whether a type that cannot be found is likely to be generated or shared, and no library's."""
        own = ".".join(unit.package.split(".")[:3])
        return any(one.startswith(own) or not f"{one}.".startswith(_LIBRARIES) for one in reference.packages or [own])

    def above(self, unit: Unit, *names: str) -> list[SourceFile]:
        """The files of these names in a source file's folder and those above it in the project, nearest first."""
        folder = os.path.dirname(unit.file.path)
        top = self._top(unit)
        return self._above(folder, min(top, module_of(unit.file.path) or top, key=len), names)

    def _files_above(self, folder: str, top: str, names: tuple[str, ...]) -> list[SourceFile]:
        paths = (os.path.join(folder, name) for name in names)
        found = [self.files.open(path) for path in paths if self.files.reader.exists(path)]
        return found + self._above(os.path.dirname(folder), top, names) if len(folder) > len(top) else found

    def _top(self, unit: Unit) -> str:
        """How far imports are followed: the work tree, or else the root of the file's packages."""
        folder = os.path.dirname(unit.file.path)
        root = folder.removesuffix(os.sep + unit.package.replace(".", os.sep)) if unit.package else folder
        return self._work_tree(root) or root

    def _paths_by_name(self, folder: str) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in [] if folder in self.files.folders else files_below(folder, JAVA.extensions, is_not_source):
            by_name.setdefault(os.path.basename(path).removesuffix(".java"), []).append(path)
        return by_name

    def written_type(self, site: Site, bound: Mapping[str, TypeReference] | None = None) -> TypeReference:
        """The type that is written in a declaration, a cast or a `new`."""
        return self.reference(site.node.child_by_field_name("type"), site.unit, bound)

    def reference(
        self, node: Node | None, unit: Unit, bound: Mapping[str, TypeReference] | None = None, nesting: int = 0
    ) -> TypeReference:
        """The type that a node spells. An array is a list, and `? extends T` is `T`."""
        if node is None or nesting > 2 * DEEPEST_GENERIC:
            return TypeReference()
        if node.type in _PRIMITIVES:
            return TypeReference(unit.text(node), depth=1)
        if node.type in ("annotated_type", "wildcard"):
            inner = [one for one in parts(node) if not one.type.endswith("annotation")]
            if not inner or child(node, "super"):
                return TypeReference("Object")
            return self.reference(inner[-1], unit, bound, nesting + 1)
        if node.type == "array_type":
            element = self.reference(node.child_by_field_name("element"), unit, bound, nesting + 1)
            if element.name in ("byte", "char"):
                return TypeReference(f"{element.name}[]")
            return TypeReference("List", None, (element,), element.depth + 1)
        base = parts(node)[0] if node.type == "generic_type" else node
        name = "".join(unit.text(base).split())
        if bound and name in bound:
            return bound[name]
        owner, method = unit.owner(node), enclosing(node, ("method_declaration",))
        if any(name in one.variables for one in outwards(owner)) or (method and name in unit.type_variables(method)):
            return TypeReference()
        arguments = tuple(self.reference(one, unit, bound, nesting + 1) for one in parts(child(node, "type_arguments")))
        depth = 1 + max((one.depth for one in arguments), default=0)
        if depth > DEEPEST_GENERIC:
            return TypeReference()
        declared, (package, _, last) = self.find(name, unit, owner), unit.imports.get(name, name).rpartition(".")
        packages = () if declared else (package,) if package else tuple(unit.wildcards)
        return TypeReference(last, declared, arguments, depth, packages)

    def parents(self, reference: TypeReference) -> list[TypeReference]:
        declared = reference.declared
        return [self.reference(one, declared.unit, reference.bound) for one in declared.supertypes] if declared else []

    def lineage(self, reference: TypeReference) -> list[TypeReference]:
        """A type and all its supertypes, nearest first, with their type arguments filled in."""
        if reference not in self._lineages:
            self._lineages[reference] = found = [reference]
            for one in found:
                seen = {known.declared or known.name for known in found}
                found += [parent for parent in self.parents(one) if (parent.declared or parent.name) not in seen]
        return self._lineages[reference]

    def lineage_of(self, declared: TypeDeclaration) -> list[TypeReference]:
        return self.lineage(TypeReference(declared.name, declared))

    def ancestors(self, declared: TypeDeclaration) -> list[TypeDeclaration]:
        return [one.declared for one in self.lineage_of(declared) if one.declared]

    def superclasses(self, reference: TypeReference) -> list[TypeReference]:
        """The classes that a type extends, nearest first."""
        derived = (one for one in self.lineage(reference) if one.declared and child(one.declared.node, "superclass"))
        return [self.parents(one)[0] for one in derived]


def outwards(owner: TypeDeclaration | None) -> Iterator[TypeDeclaration]:
    """A type, and each that it is nested in."""
    while owner:
        yield owner
        owner = owner.unit.owner(owner.node)


def _types_in(file: SourceFile) -> set[str]:
    return {found[1] for found in _DECLARATIONS(file.text)}


def _package_of(file: SourceFile) -> str:
    declared = _PACKAGE(file.text)
    return declared[1] if declared else ""
