"""The code that a run is given, and the files beyond it that its imports lead to."""

import os
import re
from collections.abc import Container, Sequence
from contextlib import suppress
from importlib.util import decode_source

from memind_lint.core.address import File
from memind_lint.core.errors import LintError
from memind_lint.core.words import joined
from memind_lint.load.read import Reader, decoded
from memind_lint.load.workspace.paths import folders_above, is_within
from memind_lint.load.workspace.search import files_below
from memind_lint.scan.facts import Unread
from memind_lint.scan.languages import CODE_EXTENSIONS, LANGUAGES, PYTHON, Language, language_of
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.unread_jvm import UNREAD_EXTENSIONS, unread_in_other_languages

_EXTENSIONS = CODE_EXTENSIONS + UNREAD_EXTENSIONS
_TEST_FOLDERS = {"test", "tests", "__tests__", "testFixtures", "integrationTest"}
_TOOL_FOLDERS = {"venv", ".venv", ".tox", ".nox", ".eggs", ".gradle", ".mypy_cache"}
_OUTPUT_FOLDERS = {"build", "dist", "target", "out"}
# These decide which files are found: packages, and what a search passes over.
MARKERS = ("__init__.py", ".gitignore", "pyvenv.cfg")


def may_affect_code(path: str) -> bool:
    """Whether a scan may read or look for a file of this name, wherever it lies and even if it is gone."""
    name = os.path.basename(path)
    is_settings = any(re.fullmatch(language.settings_names, name) for language in LANGUAGES)
    return name.endswith(_EXTENSIONS) or name in MARKERS or is_settings


def may_hold_findings(path: str, reader: Reader) -> bool:
    """False for a file of a front end that holds nothing for any rule, so that a change to it starts no scan."""
    language = language_of(path)
    if not language or language.has_routes or not reader.exists(path):
        return True
    return bool(language.module("signs").can_matter(decoded(reader.peek(path))))


class NoCodeError(LintError):
    """A folder holds neither code that is read, nor routes in another language."""


class Files:
    """`elsewhere` are folders that another scan takes."""

    def __init__(self, sources: Sequence[str], reader: Reader, elsewhere: Container[str] = ()) -> None:
        self.sources, self.reader = sources, reader
        self._elsewhere = elsewhere
        self.opened: dict[str, SourceFile] = {}
        self.named: set[SourceFile] = set()  # given one by one, and so parsed whatever they hold
        self.folders = set(filter(os.path.isdir, sources))
        self.passed_over: set[str] = set()
        self.is_implied = False  # nobody named the sources: they are where a commit has changed code
        self.may_fork = False  # whether a scanner may start a helper, by `Ahead`
        self.unread: list[Unread] = []  # routes in a language that is not read
        found = [file for source in sources for file in self._files_of(source)]
        self.scanned = list(dict.fromkeys(found))
        self._scanned = set(found)

    def is_scanned(self, file: File) -> bool:
        return file in self._scanned

    def is_in_sources(self, path: str) -> bool:
        """Whether a path lies in a folder that was searched, even if the search passed over it."""
        return any(is_within(path, folder) for folder in self.folders)

    def is_affected_by(self, path: str) -> bool:
        """Whether a change to a file can alter what this scan found. Ask once the rules have opened all they need.

        Every file that the scan reads goes through `open`. The others matter only by being there or not.
        """
        if path in self.opened or not may_affect_code(path):
            return path in self.opened
        is_found_by_search = self.is_in_sources(path) and path.endswith(CODE_EXTENSIONS)
        return is_found_by_search or os.path.basename(path) in MARKERS or not self.reader.exists(path)

    def _files_of(self, source: str) -> list[SourceFile]:
        name = self.reader.name(os.path.join(source, "")).rstrip("/") or "."
        titles = joined([language.title for language in LANGUAGES], "or")
        if os.path.isdir(source):
            unsaved = [path for path in self.reader.buffers if is_within(path, source) and not os.path.exists(path)]
            paths = [*files_below(source, _EXTENSIONS, self._passes_over), *unsaved]
            unread = unread_in_other_languages([self.open(path) for path in paths if path.endswith(UNREAD_EXTENSIONS)])
            self.unread += unread
            paths = [path for path in paths if not self._is_skipped(path, source)]
            files = [self.open(path) for path in paths if (one := language_of(path)) and not self._is_test(path, one)]
            if not (files or unread):
                raise NoCodeError(f"nothing to check: there is no {titles} in {name}, outside tests and builds")
            return files
        if not source.endswith(CODE_EXTENSIONS):
            extensions = joined(CODE_EXTENSIONS, "or")
            raise LintError(f"{name} is not {titles}; give --source a folder, or a {extensions} file")
        self.named.add(self.open(source))
        return [self.open(source)]

    def _passes_over(self, folder: str) -> bool:
        if is_not_source(folder):
            self.passed_over.add(folder)
        return folder in self.passed_over or folder in self._elsewhere

    def _is_skipped(self, path: str, source: str) -> bool:
        language, below = language_of(path), path[len(source) :].replace(os.sep, "/")
        if match := language and language.skipped_paths and re.search(language.skipped_paths, below):
            self.passed_over.add(os.path.normpath(source + below[: match.end()]))
        return bool(match)

    def _is_test(self, path: str, language: Language) -> bool:
        """Whether a file holds tests. Its name is not enough: `test_runs.py` may hold routes for test runs."""
        has_name = re.fullmatch(language.test_names, os.path.basename(path))
        if has_name and re.search(language.test_code, self.open(path).text):
            self.passed_over.add(path)
        return path in self.passed_over

    def open(self, path: str) -> SourceFile:
        if path not in self.opened:
            text = _decoded_source(path, self.reader.content(path))
            # Each language reads every kind of line break alike, and no line or column moves.
            text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
            self.opened[path] = SourceFile(path, self.reader.name(path), text)
        return self.opened[path]

    def written_in(self, language: Language) -> list[SourceFile]:
        return [file for file in self.scanned if file.path.endswith(language.extensions)]


def _decoded_source(path: str, content: bytes) -> str:
    """A coding line counts only where the bytes are not UTF-8, since an editor hands over every text as that."""
    text = decoded(content)
    if "\N{REPLACEMENT CHARACTER}" in text and path.endswith(PYTHON.extensions):
        with suppress(SyntaxError, ValueError, LookupError):
            return decode_source(content).encode(errors="replace").decode()  # UTF-7 can spell a lone surrogate
    return text


def is_not_source(folder: str) -> bool:
    """Whether a folder holds tests, tools or build output. A package may have any name, even `build`."""
    parent, name = os.path.split(folder)
    if f"{os.sep}src{os.sep}main{os.sep}" in folder:
        return False
    if (name in _OUTPUT_FOLDERS or name in _TEST_FOLDERS) and _is_java_package(parent):
        return False
    if name in _OUTPUT_FOLDERS:
        return not any(os.path.isfile(os.path.join(one, "__init__.py")) for one in (folder, parent))
    return name in _TEST_FOLDERS or name in _TOOL_FOLDERS


def _is_java_package(folder: str) -> bool:
    """Whether a file in a folder declares a package that ends in the folder's name."""
    declares = re.compile(rf"package\s+(?:[\w.]+\.)?{re.escape(os.path.basename(folder))}\s*;".encode()).search
    with suppress(OSError):
        for name in (one for one in os.listdir(folder) if one.endswith(".java")):
            with open(os.path.join(folder, name), "rb") as stream:
                return bool(declares(stream.read()))
    return False


def distance(one: str, other: str) -> int:
    """How many folders up from the second path the first one branches off."""
    return sum(not is_within(one, above) for above in folders_above(other))
