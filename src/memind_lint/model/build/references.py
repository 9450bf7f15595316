"""Finds what a `$ref` points at. Nothing is fetched, and nothing outside the project is read."""

import os
import re
from collections import ChainMap, Counter
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from memind_lint.core.address import KeyPath, pointer, unescaped
from memind_lint.core.words import MOST_SUGGESTIONS, nearest, quote
from memind_lint.load.data_file import DataFile
from memind_lint.load.read import Reader
from memind_lint.load.workspace.paths import is_within, project_root
from memind_lint.model.build.grammar import COMPONENT_KINDS

Target = tuple[Any, DataFile, KeyPath]

_HAS_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|\\\\").match
_DATA_KEYS = ("example", "examples", "default", "enum", "const")
_NAME_MAPS = (("properties",), ("schemas",), ("$defs",), ("responses",))
_SECTIONS = {("components",), ("definitions",), *(("components", section) for section in COMPONENT_KINDS)}
_MOST_HOPS = 20  # references that one pointer may pass through


class UnresolvedError(Exception):
    """A reference leads nowhere. There is no message if the cause, such as a syntax error, is reported elsewhere."""


class Resolver:
    def __init__(self, root: DataFile, reader: Reader, has_identifiers: bool) -> None:
        self.root = root
        self.files = {root.path: root}
        self.missing: set[str] = set()
        self.suggested: set[str] = set()
        self.dynamic_names: Counter[str] = Counter()  # how often each `$dynamicAnchor` is declared
        self._reader = reader
        self._project = project_root(root.path, reader.folder)
        self._has_identifiers = has_identifiers  # `$id`, `$anchor` and `$self` came with 3.1
        self._targets: dict[tuple[object, str], Target] = {}
        self._paths: dict[tuple[str, str], str] = {}
        self._identified: dict[str, Target] = {}
        self._bases: dict[DataFile, dict[KeyPath, str]] = {}
        self._anchors: dict[tuple[DataFile, KeyPath, str], Target] = {}
        self._dynamic_anchors: dict[tuple[DataFile, KeyPath], dict[str, Target]] = {}  # by the schema that they hold in
        self._suggestions = 0
        self._index(root)

    def resolve(self, reference: str, file: DataFile, route: KeyPath) -> Target:
        """The target of a reference that is written at `route`."""
        if self._identified and (target := self._by_identifier(reference, file, route)):
            return target
        # Files in one folder mean the same by a reference to another file.
        key = (file if reference.startswith("#") or not reference else file.folder, reference)
        if (target := self._targets.get(key)) is None:
            target = self._targets[key] = self._by_location(reference, file, _MOST_HOPS)
        return target

    def dynamic_anchors(self, file: DataFile, route: KeyPath) -> ChainMap[str, Target]:
        """The dynamic anchors that come into scope at a place: those of the innermost schema with an `$id`."""
        declared = []
        for depth in range(len(route), -1, -1):
            if anchors := self._dynamic_anchors.get((file, route[:depth])):
                declared.append(anchors)
            if route[:depth] in self._bases.get(file, ()):
                break
        return ChainMap(*reversed(declared))

    def path_of(self, location: str, file: DataFile) -> str:
        """The existing file inside the project that a reference's location names."""
        if (path := self._paths.get((file.folder, location))) is None:
            if _HAS_SCHEME(location):
                raise UnresolvedError("is a remote address, which is never fetched; copy its target into the project")
            written = os.path.join(
                file.folder, os.fsdecode(unquote(location).replace("\\", "/").encode(errors="replace"))
            )
            path = written if "\0" in written else self._reader.resolve(written)
            if not is_within(path, self._project):
                raise UnresolvedError("leads outside the project; copy its target into the project")
            if path not in self.files and not self._reader.exists(path):
                self.missing.add(path)
                raise UnresolvedError("names a file that does not exist")
            self._paths[file.folder, location] = path
        return path

    def _by_location(self, reference: str, file: DataFile, hops: int) -> Target:
        location, _, fragment = reference.partition("#")
        if location:
            path = self.path_of(location, file)
            if path not in self.files:
                self.files[path] = self._reader.load(path)
                self._index(self.files[path])
            file = self.files[path]
        if file.syntax_error:
            raise UnresolvedError
        if file.value is None:
            raise UnresolvedError("names a file that is empty")
        return self._within((file.value, file, ()), fragment, hops)

    def _within(self, resource: Target, fragment: str, hops: int) -> Target:
        value, file, route = resource
        fragment = unquote(fragment)
        if fragment and not fragment.startswith("/"):
            if anchored := self._anchors.get((file, route, fragment)):
                return anchored
            raise UnresolvedError('has no target; a pointer starts with "#/"' if "/" in fragment else "has no target")
        for step in fragment.split("/")[1:]:
            key: Any = unescaped(step)
            while isinstance(value, dict) and key not in value and isinstance(value.get("$ref"), str) and hops:
                hops -= 1
                value, file, route = self._by_location(value["$ref"], file, hops // 2)
            if isinstance(value, list) and re.fullmatch("[0-9]{1,9}", key) and int(key) < len(value):
                key = int(key)
            elif not (isinstance(value, dict) and key in value):
                is_invalid_section = not isinstance(value, dict) and route in _SECTIONS and file is self.root
                raise UnresolvedError() if is_invalid_section else UnresolvedError(self._no_such_key(key, value, route))
            value, route = value[key], (*route, key)
        return value, file, route

    def _no_such_key(self, key: str, holder: Any, route: KeyPath) -> str:
        self._suggestions += 1
        may_suggest = isinstance(holder, dict) and self._suggestions <= MOST_SUGGESTIONS
        fault = f"has no target: {quote(pointer(route)) if route else 'the file'} has no {quote(key)}"
        if meant := nearest(key, holder, 0.75) if may_suggest else None:
            self.suggested.add(meant)
            return f"{fault}; did you mean {quote(meant)}?"
        return f"{fault}; declare it, or correct the reference"

    def _by_identifier(self, reference: str, file: DataFile, route: KeyPath) -> Target | None:
        bases = self._bases.get(file, {})
        base = next((bases[route[:depth]] for depth in range(len(route), -1, -1) if route[:depth] in bases), "")
        try:
            address, fragment = urldefrag(urljoin(base, reference))
            if reference.startswith("#"):
                address = base
            if address in self._identified:
                return self._within(self._identified[address], fragment, _MOST_HOPS)
            # An address beside the file's own `$self` is a file beside it.
            folder = bases.get((), "").rpartition("/")[0] + "/"
            if len(folder) > 1 and address.startswith(folder):
                return self._by_location(f"{address.removeprefix(folder)}#{fragment}", file, _MOST_HOPS)
        except (UnresolvedError, ValueError):
            pass  # many documents carry an `$id` and still point from the top of the file
        return None

    def _index(self, file: DataFile) -> None:
        if not self._has_identifiers or not re.search(r"\$(?:id|anchor|dynamicAnchor|self)\b", file.text):
            return
        bases = self._bases[file] = {}
        pending: list[tuple[Any, KeyPath, str, KeyPath]] = [(file.value, (), "", ())]
        seen = set()
        dynamic: dict[tuple[KeyPath, str], list[Target]] = {}
        while pending:
            value, route, base, resource = pending.pop()
            if not isinstance(value, (dict, list)) or id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, dict):
                identifier = value.get("$id" if route or "$id" in value else "$self")
                if isinstance(identifier, str) and "[" not in identifier and not identifier.startswith("#"):
                    base, resource = urldefrag(urljoin(base, identifier)).url, route
                    bases[route], self._identified[base] = base, (value, file, route)
                for anchor in (value.get("$anchor"), value.get("$dynamicAnchor")):
                    if isinstance(anchor, str):
                        self._anchors[file, resource, anchor] = (value, file, route)
                if isinstance(name := value.get("$dynamicAnchor"), str):
                    dynamic.setdefault((resource, name), []).append((value, file, route))
            data = () if route[-1:] in _NAME_MAPS else _DATA_KEYS
            members = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [(member, (*route, key), base, resource) for key, member in members if key not in data]
        for (resource, name), targets in dynamic.items():
            self.dynamic_names[name] += len(targets)
            for target in targets:
                # The instances of a generic often lack an `$id`. Each one's anchor then holds in that instance.
                route = target[2]
                owner = resource if len(targets) == 1 else route[:-2] if route[-2:-1] == ("$defs",) else route
                self._dynamic_anchors.setdefault((file, owner), {})[name] = target
