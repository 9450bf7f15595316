"""The modules that the sources import, and that the search for sources did not find."""

import os
import re
from collections.abc import Iterator
from functools import cache

from memind_lint.scan.python.evaluate.modules import LIBRARIES, Modules, is_plain_module
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.text_search import AnyOf, line_before

_FROM = re.compile(r"from +([\w.]+) +import\b *(\([^()]*\)|(?:[^\n\\#]+|\\\n)*)").finditer
_IMPORT = re.compile(r"import (?<![\w.] import ) *([\w.]+(?: +as +\w+)?(?: *, *[\w.]+(?: +as +\w+)?)*)").finditer
# Django and Ninja name a module in a string.
_QUOTED = AnyOf(
    *(rf"""{call}\((?:[^(),]*,)?\s*["']([\w.]+)["']""" for call in ("include", "import_module", "add_router"))
)
_WORDS = re.compile(r"\w+").findall


def imported_beyond(modules: Modules) -> list[SourceFile]:
    """The imported files. Imports are read from the text, since parsing every module would be many times slower."""
    reached, paths = list(modules.scanned), {file.path for file in modules.scanned}
    found_by_origin: dict[object, str | None] = {}
    with_packages = cache(_with_packages)
    for file in reached:
        folder = os.path.dirname(file.path)
        for module, members in _imports_in(file.text):
            # Most imports are written in many files, and mean the same in each.
            names = with_packages(module)
            if not names:
                continue
            found = []
            if (key := (modules.origin(names[0], folder), module)) not in found_by_origin:
                found = [modules.find_from(one, folder) for one in names]
                found_by_origin[key] = found[-1]
            if (last := found_by_origin[key]) and not is_plain_module(last):  # a member of a package may be a module
                start = module if module.endswith(".") else f"{module}."
                found += [modules.find_from(start + name, folder) for name in _WORDS(members)]
            for path in found:
                if path and path not in paths and path.endswith(".py") and os.path.isfile(path):
                    paths.add(path)
                    reached.append(modules.open(path))
    return [file for file in dict.fromkeys(reached[len(modules.scanned) :]) if not modules.files.is_scanned(file)]


def _imports_in(text: str) -> Iterator[tuple[str, str]]:
    """Each module that a text may import, with the text that lists its members."""
    yield from ((match[1], "") for match in _QUOTED.matches(text))
    yield from ((match[1], match[2]) for match in _FROM(text) if _opens_line(text, match.start()))
    for match in _IMPORT(text):
        if _opens_line(text, match.start()):
            yield from ((part.split()[0], "") for part in match[1].split(","))


def _with_packages(module: str) -> list[str]:
    """The packages above a module, which an import runs too, and then the module. Nothing for a known library."""
    if module.partition(".")[0] in LIBRARIES:
        return []
    return [module[: word.end()] for word in re.finditer(r"\w+|^\.+$", module)]


def _opens_line(text: str, offset: int) -> bool:
    return text[offset - 1] == "\n" or not line_before(text, offset).strip()
