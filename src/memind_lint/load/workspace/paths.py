"""A path's parents, its git work tree and its project's root."""

import os
from collections.abc import Iterator
from contextlib import suppress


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


def relative_name(path: str, folder: str) -> str:
    """A path as seen from a folder, with forward slashes. One on another drive stays absolute."""
    with suppress(ValueError):
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")


def project_root(path: str, here: str) -> str:
    """The folder that a file's references may not leave: its work tree, else the current folder, else its own."""
    folder = os.path.dirname(path)
    return work_tree(folder) or (here if is_within(folder, here) else folder)
