"""Parses modules when they are first needed, and finds the file that an import names."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import product

from memind_lint.core.cached import cached_property
from memind_lint.load.workspace.paths import folders_above, is_within, project_root
from memind_lint.scan.ahead import Ahead
from memind_lint.scan.files import Files, distance
from memind_lint.scan.languages import PYTHON
from memind_lint.scan.python.syntax.parser import parse, parse_lazily
from memind_lint.scan.python.syntax.source import InvalidSyntaxError
from memind_lint.scan.python.syntax.tokens import comments
from memind_lint.scan.python.syntax.tree import Tree
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.suppressions import MARKER
from memind_lint.scan.text_search import holds

_INIT = f"{os.sep}__init__.py"
# A project's own `pydantic.py` or `types.py`, deep in a package, is not what an absolute import means.
LIBRARIES = {
    *sys.stdlib_module_names, "apiflask", "attr", "attrs", "django", "fastapi", "flask", "litestar", "marshmallow",
    "msgspec", "ninja", "pydantic", "pydantic_core", "pydantic_settings", "quart", "sqlalchemy", "sqlmodel",
    "starlette", "typing_extensions",
}  # fmt: skip


def is_plain_module(path: str) -> bool:
    """Whether a path that `find` gave is no package."""
    return path.endswith(".py") and not path.endswith(_INIT)


def _parse(job: tuple[SourceFile, bool]) -> Tree:
    file, whole = job
    return parse(file.text) if whole else parse_lazily(file.text)


class Modules:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.scanned = files.written_in(PYTHON)
        self._trees: dict[SourceFile, Tree | None] = {}
        self.parses = Ahead(list(product(self.scanned, (True, False))), _parse)
        self.find_from = cache(self._find)
        self._roots = cache(self._roots_for)
        self._folder_of, self._join = cache(os.path.dirname), cache(os.path.join)
        self._resolved = cache(files.reader.resolve)
        self._names = cache(self._list)
        self._below = cache(self._find_below)
        self._roots_above = cache(self._find_roots_above)

    def tree(self, file: SourceFile, whole: bool = False) -> Tree | None:
        """Unless it is first asked for `whole`, the bodies of its functions are parsed only where they are needed."""
        if file not in self._trees:
            fail = partial(file.fail, PYTHON.title)
            try:
                self._trees[file] = parsed = self.parses.product((file, whole))
                parsed.on_fault.append(fail)
                file.outline(parsed.declarations, comments(file.text) if MARKER in file.text else ())
            except InvalidSyntaxError as error:
                self._trees[file] = None
                fail(error.cause, error.offset)
        return self._trees[file]

    def matching(self, word: str, passes: Callable[[str], object]) -> list[SourceFile]:
        """The scanned files that have a word and pass a test of their text."""
        has_word = holds(word)
        return [file for file in self.scanned if has_word(file.text) and passes(file.text)]

    def find(self, module: str, importer: str) -> str | None:
        """The path of a module's file, or of its folder if it is a package without `__init__.py`."""
        return self.find_from(module, self._folder_of(importer))

    def origin(self, package: str, folder: str) -> object:
        """What decides, beside its text, where an import of a top-level package or a relative import leads."""
        return folder if package.startswith(".") else self._roots(folder, package)

    def _find(self, module: str, folder: str) -> str | None:
        name = module.lstrip(".")
        parts = tuple(name.split(".")) if name else ()
        if name != module:
            for _ in range(len(module) - len(name) - 1):
                folder = os.path.dirname(folder)
            return self._below(folder, parts)
        if not parts or parts[0] in LIBRARIES:
            return None
        found = [path for root in self._roots(folder, parts[0]) if (path := self._below(root, parts))]
        return next((path for path in found if path.endswith(".py")), found[0] if found else None)

    def _roots_for(self, folder: str, top: str) -> tuple[str, ...]:
        """Where the interpreter might be started: above the importer, or beside a scanned package of that name."""
        names = {top, f"{top}.py"}
        above = [root for root in self._roots_above(folder) if not names.isdisjoint(self._names(root))]
        homes = self._homes.get(top, [])
        if not (above or homes):
            return ()
        homes = sorted(homes, key=lambda root: distance(root, folder)) if len(homes) > 1 else homes
        # A script's own folder is on the path, even if it is a package too.
        return (*(root for root in above if not self._is_package(root)), *homes, *filter(self._is_package, above))

    def _find_roots_above(self, folder: str) -> list[str]:
        limit = project_root(os.path.join(folder, "_"), self.files.reader.folder)
        while self._is_package(limit) and os.path.dirname(limit) != limit:
            limit = os.path.dirname(limit)
        above = [one for one in folders_above(folder) if is_within(one, limit)]
        return above + [os.path.join(one, "src") for one in above if "src" in self._names(one)]

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        """The folders that hold each top-level package among the scanned files."""
        homes: dict[str, list[str]] = {}
        folders = {os.path.dirname(file.path) for file in self.scanned}
        for folder in sorted({above for one in folders for above in folders_above(one)}):
            parent, name = os.path.split(folder)
            if (self._is_package(folder) or os.path.basename(parent) == "src") and not self._is_package(parent):
                homes.setdefault(name, []).append(parent)
        return homes

    def submodule(self, path: str, name: str) -> str | None:
        return None if is_plain_module(path) else self._below(path.removesuffix(_INIT), (name,))

    def open(self, path: str) -> SourceFile:
        return self.files.open(self._resolved(path))

    def _find_below(self, folder: str, parts: tuple[str, ...]) -> str | None:
        for index, part in enumerate(parts):
            names, inner = self._names(folder), self._join(folder, part)
            if index == len(parts) - 1 and f"{part}.py" in names and not self._is_package(inner):
                return f"{inner}.py"
            if part not in names or not self._names(inner):
                return None
            folder = inner
        return self._join(folder, "__init__.py") if self._is_package(folder) else folder

    def _is_package(self, folder: str) -> bool:
        return "__init__.py" in self._names(folder)

    def _list(self, folder: str) -> set[str]:
        """The names in a folder, with those of files that an editor has not saved yet."""
        names = {name for above, name in map(os.path.split, self.files.reader.buffers) if above == folder}
        with suppress(OSError):
            names.update(os.listdir(folder))
        return names
