"""Finds a project's root, and the files below a folder that git would not ignore."""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from memind_lint.core.errors import LintError
from memind_lint.load.read import Reader

NEVER_SEARCHED = {".git", ".hg", ".svn", "node_modules", "__pycache__", "site-packages"}
DOCUMENT_EXTENSIONS = (".json", ".yaml", ".yml")
_VERSION_KEYS = ("openapi", "swagger")
# A version number must follow, or every package.json with an "openapi" script would be a document.
_VERSION = r"""(?:openapi|swagger)["']?[ \t]*:\s*["']?[0-9]"""

IgnoreFile = tuple[str, Any]  # its folder and its patterns


def work_tree(folder: str) -> str | None:
    """The root of the git work tree that holds an absolute folder."""
    return next((above for above in folders_above(folder) if os.path.exists(os.path.join(above, ".git"))), None)


def folders_above(folder: str) -> Iterator[str]:
    """The folder itself, then each of its parents."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def project_root(path: str) -> str:
    """What a file's references may not leave: its work tree, else the current folder, else its own folder."""
    folder, here = os.path.dirname(path), os.path.realpath(os.getcwd())
    return work_tree(folder) or (here if is_within(folder, here) else folder)


def files_below(
    folder: str, extensions: tuple[str, ...], skip_folder: Callable[[str], bool] = lambda path: False
) -> list[str]:
    """Absolute paths in name order, honouring `.gitignore` and passing over virtual environments and symlinks."""
    folder = os.path.realpath(folder)
    top = work_tree(folder) or folder
    inherited = [above for above in folders_above(folder) if above != folder and is_within(above, top)]
    ignores = [ignore for above in reversed(inherited) for ignore in _ignore_file(above)]
    if _is_ignored(folder + "/", ignores):
        ignores = []  # a folder that is asked for by name is searched
    found, pending = [], [(folder, ignores)]
    while pending:
        current, ignores = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(current)}
        except OSError as error:
            raise LintError(f"cannot search {current}: {error.strerror}") from None
        if "pyvenv.cfg" in entries and current != folder:
            continue
        if ".gitignore" in entries:
            ignores = [*ignores, *_ignore_file(current)]
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                if not (name in NEVER_SEARCHED or skip_folder(entry.path) or _is_ignored(entry.path + "/", ignores)):
                    pending.append((entry.path, ignores))
            elif name.lower().endswith(extensions) and entry.is_file() and not _is_ignored(entry.path, ignores):
                path = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
                if is_within(path, top):
                    found.append(path)
    return sorted(set(found))


def _ignore_file(folder: str) -> list[IgnoreFile]:
    path = os.path.join(folder, ".gitignore")
    if not os.path.isfile(path):
        return []
    from contextlib import suppress

    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    with open(path, encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            with suppress(ValueError, re.error):  # git passes over a pattern that it cannot read
                patterns += GitIgnoreSpec.from_lines([line]).patterns
    return [(os.path.join(folder, ""), GitIgnoreSpec(patterns))]


def _is_ignored(path: str, ignores: list[IgnoreFile]) -> bool:
    for folder, patterns in reversed(ignores):
        verdict: bool | None = patterns.check_file(path.removeprefix(folder)).include
        if verdict is not None:
            return verdict
    return False


def documents_below(folder: str, reader: Reader) -> list[str]:
    return [path for path in files_below(folder, DOCUMENT_EXTENSIONS) if is_root_document(path, reader)]


def is_root_document(path: str, reader: Reader) -> bool:
    """Whether a file has a top-level `openapi` or `swagger` version, even if the rest does not parse."""
    try:
        content = reader.peek(path)
    except LintError:
        return _opens_like_document(path)
    return names_version(content.decode(json.detect_encoding(content), "replace"))


def _opens_like_document(path: str) -> bool:
    """For a file past the size limit: a huge document must be refused, and a huge data file passed over."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as stream:
            return names_version(stream.read(1 << 20))
    except OSError:
        return False


def names_version(text: str) -> bool:
    if not any(key in text for key in _VERSION_KEYS):
        return False
    if not re.match(r"\s*+[{\[]", text):
        indent = re.search(r"(?:^|[\r\n])( *)(?!---)[^\s#%]", text)
        return bool(indent and re.search(rf"""(?:^|[\r\n]){indent[1]}["']?{_VERSION}""", text))
    depth = 0
    for token in re.finditer(rf"""((?="?{_VERSION}))|"[^"\\]*+(?:\\.[^"\\]*+)*+"|([{{\[])|([}}\]])""", text):
        if token[1] is not None and depth == 1:
            return True
        depth += bool(token[2]) - bool(token[3])
    return False
