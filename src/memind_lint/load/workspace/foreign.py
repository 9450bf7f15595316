"""Finds the files that fixes must not edit: installed packages, submodules and what git ignores."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from memind_lint.load.workspace.gitignore import matches_gitignore
from memind_lint.load.workspace.paths import folders_above, is_within, relative_name, work_tree
from memind_lint.load.workspace.search import is_installed


def foreign_files(paths: Iterable[str], here: str) -> dict[str, str]:
    """The foreign files among these absolute paths, each with the reason. The run's own folder is never foreign."""
    own_tree, tree_of, holds_packages = work_tree(here), cache(work_tree), cache(is_installed)
    found: dict[str, str] = {}
    by_tree: dict[str, list[str]] = {}
    for path in filter(os.path.isfile, paths):
        folder = os.path.dirname(path)
        tree = tree_of(folder)
        if any(holds_packages(above) for above in folders_above(folder) if not is_within(here, above)):
            found[path] = "belongs to an installed package"
        elif tree and not is_within(here, tree) and _is_nested(tree, own_tree):
            found[path] = "belongs to a submodule"
        elif tree:
            by_tree.setdefault(tree, []).append(path)
    for tree, inside in by_tree.items():
        found |= dict.fromkeys(_ignored(inside, tree), "is ignored by git")
    return found


def _is_nested(tree: str, own_tree: str | None) -> bool:
    outer = work_tree(os.path.dirname(tree))
    return bool((own_tree and is_within(tree, own_tree)) or (outer and os.path.isfile(f"{outer}/.gitmodules")))


def _ignored(paths: list[str], tree: str) -> list[str]:
    """The paths that git ignores; a tracked file is not one. Where git cannot be asked, `.gitignore` decides alone."""
    from memind_lint.load.workspace.git import start_git

    # The "./" keeps a name that opens with a colon from being read as a pathspec's magic.
    names = {os.fsencode("./" + relative_name(path, tree)): path for path in paths}
    with suppress(OSError):
        process = start_git(tree, "check-ignore", "-z", "--stdin")
        output, _ = process.communicate(b"\0".join(names) + b"\0")
        if process.returncode in (0, 1):
            return [names[name] for name in output.split(b"\0")[:-1]]
    return [path for path in paths if matches_gitignore(path, tree)]
