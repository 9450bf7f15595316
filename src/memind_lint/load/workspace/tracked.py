"""Asks git what a work tree tracks, and what its files were at a commit. Where git cannot say, the answer is empty."""

import os
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO

from memind_lint.load.workspace.git import git_records, start_git
from memind_lint.load.workspace.paths import relative_name


def tracked_files(tree: str) -> set[str]:
    return {_absolute(tree, name) for name in git_records(tree, "ls-files", "-z") or ()}


def committed_files(tree: str) -> list[str]:
    """The files and submodules of `HEAD`."""
    return [_absolute(tree, name) for name in git_records(tree, "ls-tree", "-r", "-z", "--name-only", "HEAD") or ()]


def left_out(tree: str) -> set[str]:
    """What is absent without being deleted: by a sparse checkout, or as a submodule that is not checked out."""
    records = git_records(tree, "ls-files", "-t", "--stage", "-z") or ()
    paths = (_absolute(tree, one.partition("\t")[2]) for one in records if one[0] == "S" or one[2:8] == "160000")
    return {path for path in paths if not os.path.exists(os.path.join(path, ".git"))}


def contents_at(ref: str, tree: str, paths: Sequence[str]) -> dict[str, bytes]:
    """The content of each of these files that a commit has."""
    paths = [path for path in paths if f"{ref}{path}".isprintable()]
    names = "".join(f"{ref}:{relative_name(path, tree)}\n" for path in paths)
    found = {}
    with suppress(OSError):
        process = start_git(tree, "cat-file", "--batch=%(objectsize)")
        answers = BytesIO(process.communicate(os.fsencode(names))[0])
        for path in paths:
            if (size := answers.readline().strip()).isdigit():
                found[path] = answers.read(int(size) + 1)[:-1]
    return found


def _absolute(tree: str, name: str) -> str:
    return os.path.normpath(os.path.join(tree, name))
