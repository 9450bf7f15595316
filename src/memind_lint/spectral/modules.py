"""The source of a ruleset's functions and of all that they import, gathered before any of it runs."""

import os
import re
from collections.abc import Iterable
from typing import Any

from memind_lint.load.read import Reader, decoded
from memind_lint.load.workspace.paths import is_within, project_root

_ENDINGS = ("", ".js", ".cjs", ".mjs", ".json", "/index.js")
_CODE = (".js", ".cjs", ".mjs", ".json")
# Spectral's packages that need Node. The sandbox has its own in their place.
_STOOD_IN = [f"@stoplight/spectral-{name}" for name in ("core", "formats", "functions", "runtime")]
_IMPORTED = re.compile(r"""\b(?:require\s*\(|from|import)\s*['"]([^'"\n\0]{1,200})['"]""").findall


def gather_modules(entries: Iterable[str], reader: Reader) -> dict[str, dict[str, Any]]:
    """By path: the source, and the path of each import that is spelt out in it and lies in the same project."""
    modules: dict[str, dict[str, Any]] = {}
    pending = [(path, project_root(path, reader.folder)) for path in entries]
    for path, project in pending:
        if path not in modules:
            content = reader.content(path)
            source = decoded(content)
            found = {name: _locate(name, os.path.dirname(path), reader) for name in _IMPORTED(source)}
            imports = {
                name: one for name, one in found.items() if one and one.endswith(_CODE) and is_within(one, project)
            }
            modules[path] = {"name": reader.name(path), "source": source, "imports": imports}
            pending += [(one, project) for one in imports.values()]
    return modules


def _locate(name: str, folder: str, reader: Reader) -> str | None:
    if name.startswith("."):
        return _file_at(os.path.join(folder, name), reader)
    return None if name in _STOOD_IN else in_packages(name, folder, reader)


def in_packages(name: str, folder: str, reader: Reader) -> str | None:
    """The file that a name stands for in the nearest `node_modules`."""
    while not name.startswith((".", "/")):
        if found := _file_at(os.path.join(folder, "node_modules", name), reader):
            return found
        if folder == (folder := os.path.dirname(folder)):
            break
    return None


def _file_at(path: str, reader: Reader) -> str | None:
    starts = [path]
    if reader.exists(manifest := os.path.join(path, "package.json")):
        value = reader.load(manifest).value
        starts[:0] = (
            [os.path.join(path, value["main"])] if type(value) is dict and type(value.get("main")) is str else []
        )
    found = (start + ending for start in starts for ending in _ENDINGS if reader.exists(start + ending))
    return next(map(reader.resolve, found), None)
