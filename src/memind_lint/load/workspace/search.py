"""Finds the files below a folder that git tracks or would add."""

import os
import stat
from collections.abc import Callable
from functools import cache

from memind_lint.core.errors import LintError
from memind_lint.load.workspace.gitignore import is_ignored, read_gitignore
from memind_lint.load.workspace.paths import folders_above, is_within, work_tree

NEVER_SEARCHED = {".git", ".hg", ".svn", "node_modules", "__pycache__", "site-packages"}


def files_below(
    folder: str, extensions: tuple[str, ...], skip_folder: Callable[[str], bool] = lambda path: False
) -> list[str]:
    """Absolute paths in name order. Of what git does not track, ignored files and installed packages are left out."""
    folder = os.path.realpath(folder)
    top = work_tree(folder) or folder
    found = _listed_by_git(folder, top, extensions, skip_folder)
    if found is None:
        found = _walked(folder, top, extensions, skip_folder)
    return sorted({real for path in found if (real := _real_file(path)) and is_within(real, top)})


def _real_file(path: str) -> str | None:
    """The file that a path is or links to, if any."""
    try:
        mode = os.lstat(path).st_mode
    except OSError:
        return None
    if stat.S_ISLNK(mode):
        return os.path.realpath(path) if os.path.isfile(path) else None
    return path if stat.S_ISREG(mode) else None


def _listed_by_git(
    folder: str, top: str, extensions: tuple[str, ...], skip_folder: Callable[[str], bool]
) -> list[str] | None:
    """The files that git lists. None outside a repository, or in an ignored folder that was asked for by name."""
    if not os.path.exists(os.path.join(top, ".git")):
        return None
    from memind_lint.load.workspace.git import git_records

    options = ("-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
    records = git_records(top, "--literal-pathspecs", "ls-files", *options, "--", os.path.relpath(folder, top))
    check_ignore = ("check-ignore", "--quiet", "--no-index", "--", os.path.join(folder, ""))
    if records is None or (folder != top and git_records(top, *check_ignore) is not None):
        return None

    @cache
    def is_searched(inner: str, is_tracked: bool) -> bool:
        if len(inner) <= len(folder):
            return True
        return (
            is_searched(os.path.dirname(inner), is_tracked)
            and (is_tracked or not is_installed(inner))
            and not skip_folder(inner)
        )

    found = []
    for record in records:
        is_tracked = record[0] != "?"
        name = record.partition("\t")[2] if is_tracked else record[2:]
        is_repository = record[2:8] == "160000" if is_tracked else name.endswith("/")
        if is_repository or name.lower().endswith(extensions):
            path = os.path.normpath(os.path.join(top, name))
            if not is_repository:
                found += [path] * is_searched(os.path.dirname(path), is_tracked)
            elif os.path.exists(os.path.join(path, ".git")) and is_searched(path, is_tracked):
                found += files_below(path, extensions, skip_folder)
    return found


def is_installed(folder: str) -> bool:
    return os.path.basename(folder) in NEVER_SEARCHED or os.path.exists(os.path.join(folder, "pyvenv.cfg"))


def _walked(folder: str, top: str, extensions: tuple[str, ...], skip_folder: Callable[[str], bool]) -> list[str]:
    """The files found without git. If there is an index any file may be tracked, so `.gitignore` rules nothing out."""
    marker = os.path.join(top, ".git")
    may_track = os.path.isfile(marker) or os.path.exists(os.path.join(marker, "index"))
    inherited = [above for above in folders_above(folder) if above != folder and is_within(above, top)]
    ignores = [] if may_track else [ignore for above in reversed(inherited) for ignore in read_gitignore(above)]
    if is_ignored(folder + "/", ignores):
        ignores = []  # a folder that is asked for by name is searched
    found, pending = [], [(folder, ignores)]
    while pending:
        current, ignores = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(current)}
        except OSError as error:
            raise LintError(f"cannot search {current}: {error.strerror}") from None
        if ".git" in entries and current != folder:
            found += files_below(current, extensions, skip_folder)
            continue
        if ".gitignore" in entries and not may_track:
            ignores = [*ignores, *read_gitignore(current)]
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                if not (is_installed(entry.path) or skip_folder(entry.path) or is_ignored(entry.path + "/", ignores)):
                    pending.append((entry.path, ignores))
            elif name.lower().endswith(extensions) and not is_ignored(entry.path, ignores):
                found.append(entry.path)
    return found
