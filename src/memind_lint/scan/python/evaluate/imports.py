"""The modules that the sources import, and that the search for sources did not find."""

import os
import re
from collections.abc import Iterator
from functools import cache

from memind_lint.scan.python.evaluate.modules import LIBRARIES, Modules, is_plain_module
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.text_search import AnyOf

# The module and the members after `from`, or else the modules after `import`.
_STATEMENTS = re.compile(
    r"\n[ \t]*+(?=[fi])(?:from +([\w.]+) +import\b *(\([^()]*\)|(?:[^\n\\#]+|\\\n)*)"
    r"|import +([\w.]+(?: +as +\w+)?(?: *, *[\w.]+(?: +as +\w+)?)*))"
).findall
# Django and Ninja name a module in a string.
_QUOTED = AnyOf(
    *(rf"""{call}\((?:[^(),]*,)?\s*["']([\w.]+)["']""" for call in ("include", "import_module", "add_router"))
)
# The lines that look like a header, a field, a parameter or an alias.
_DECLARATIONS = re.compile(r"\n(?:[@)]|class |def |async |\w+ =|    \w+[:=]).*").findall
_WORDS = re.compile(r"\w+").findall


def imported_beyond(modules: Modules) -> list[SourceFile]:
    """The imported files. Imports are read from the text, since parsing every module would be many times slower."""
    reached, paths = list(modules.scanned), {file.path for file in modules.scanned}
    found_by_origin: dict[object, str | None] = {}
    with_packages = cache(_with_packages)
    followed: set[object] = set()
    for file in reached:
        folder = os.path.dirname(file.path)
        for module, members in _imports_in(file.text):
            # Most imports are written in many files, and mean the same in each.
            if not (names := with_packages(module)):
                continue
            found, key = [], (modules.origin(names[0], folder), module)
            if key not in found_by_origin:
                found = [modules.find_from(one, folder) for one in names]
                found_by_origin[key] = found[-1]
            # A member of a package may be a module.
            if (last := found_by_origin[key]) and not is_plain_module(last) and (key, members) not in followed:
                followed.add((key, members))
                start = module if module.endswith(".") else f"{module}."
                found += [modules.find_from(start + name, folder) for name in _WORDS(members)]
            for path in found:
                if path and path not in paths and path.endswith(".py") and os.path.isfile(path):
                    paths.add(path)
                    reached.append(modules.open(path))
    return [file for file in dict.fromkeys(reached[len(modules.scanned) :]) if not modules.files.is_scanned(file)]


def imported_types(modules: Modules, importers: list[SourceFile]) -> Iterator[SourceFile]:
    """A guess at the modules whose types some files declare things with, directly or not. The last file goes first."""
    seen, pending = set(importers), list(importers)
    while pending:
        for path in _sources_of_types(modules, pending.pop()):
            if (imported := modules.files.opened.get(path or "")) and imported not in seen:
                seen.add(imported)
                pending.append(imported)
                yield imported


def _sources_of_types(modules: Modules, file: SourceFile) -> Iterator[str | None]:
    # A package hands on all that it imports.
    declared = "".join(_DECLARATIONS(file.text)) if is_plain_module(file.path) else file.text
    for module, members in _imports_in(file.text):
        if path := modules.find(module, file.path):
            for name in _WORDS(members):
                if f"{name}." in declared:  # as in `schemas.Item`
                    yield modules.submodule(path, name)
                if name[0].isupper() and name in declared:
                    yield path


def _imports_in(text: str) -> list[tuple[str, str]]:
    """Each module that a text may import, with the text that lists its members."""
    statements = _STATEMENTS(f"\n{text}")
    return [
        *[(match[1], "") for match in _QUOTED.matches(text)],
        *[(module, members) for module, members, _ in statements if module],
        *[(part.split()[0], "") for _, _, modules in statements if modules for part in modules.split(",")],
    ]


def _with_packages(module: str) -> list[str]:
    """The packages above a module, which an import runs too, and then the module. Nothing for a known library."""
    if module.partition(".")[0] in LIBRARIES:
        return []
    return [module[: word.end()] for word in re.finditer(r"\w+|^\.+$", module)]
