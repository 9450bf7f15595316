"""Asks git about a repository. The work tree and the index are never touched, and nothing is fetched."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress

from memind_lint.core.errors import LintError
from memind_lint.load.limits import MAX_BYTES, too_large
from memind_lint.load.workspace.git import start_git
from memind_lint.load.workspace.paths import relative_name

SUBMODULE = b"160000"


class UnavailableError(LintError):
    """The commit has a file whose content cannot be had here."""


class Repository:
    """A git repository. `git_dir` is where git keeps the objects of a submodule that is not checked out."""

    def __init__(self, root: str, git_dir: str | None = None) -> None:
        self.root = root
        self._git_dir = git_dir
        self.is_checked_out = not git_dir
        self._objects: subprocess.Popen[bytes] | None = None

    def _start(self, *arguments: str, stderr: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        # Without a work tree of our choosing, git would refuse for want of the one in its settings.
        location = ("--git-dir=.", "--work-tree=.") if self._git_dir else ()
        try:
            return start_git(self._git_dir or self.root, *location, *arguments, stderr=stderr)
        except OSError as error:
            raise LintError(f"--against: cannot run git: {error.strerror}; install it, or name a file") from None

    def ask(self, *arguments: str, given: bytes = b"") -> bytes | None:
        """What a command prints, or None if its answer is no."""
        process = self._start(*arguments)
        output, errors = process.communicate(given)
        if process.returncode not in (0, 1):
            raise LintError(f"--against: git says: {' '.join(errors.decode(errors='replace').split())}")
        return None if process.returncode else output

    def commit(self, ref: str) -> str | None:
        """The id of the commit that a ref names. It goes in as data, so it cannot be taken for an option."""
        if not ref.isprintable():
            return None
        try:
            answer = self.ask("cat-file", "--batch-check", given=os.fsencode(f"{ref}^{{commit}}\n")) or b""
        except LintError:
            self.ask("rev-parse", "--git-dir")  # if the fault is the repository's and not the ref's, this says so
            return None
        fields = answer.split()
        return fields[0].decode() if len(fields) == 3 and fields[1] == b"commit" and fields[2].isdigit() else None

    @property
    def is_shallow(self) -> bool:
        return (self.ask("rev-parse", "--is-shallow-repository") or b"").strip() == b"true"

    def pins(self, folder: str) -> bool:
        """Whether the index has a submodule at a folder."""
        name = relative_name(folder, self.root)
        listed = self.ask("--literal-pathspecs", "ls-files", "--stage", "-z", "--", name) or b""
        return listed.startswith(SUBMODULE) and listed.partition(b"\t")[2].startswith(os.fsencode(name) + b"\0")

    def submodule(self, folder: str, commit: str, pinned: str) -> "Repository | None":
        """A repository that has the commit which one of ours pins at a folder."""
        for candidate in self._stores_of(folder, commit):
            with suppress(LintError):
                if candidate.commit(pinned):
                    return candidate
        return None

    def _stores_of(self, folder: str, commit: str) -> Iterator["Repository"]:
        """Git keeps the objects of a submodule that was moved or removed, and each worktree may have its own."""
        if os.path.exists(os.path.join(folder, ".git")):
            yield Repository(folder)
        with suppress(LintError):
            written = self.ask("config", "-z", "--blob", f"{commit}:.gitmodules", "--get-regexp", r"\.path$") or b""
            homes = os.fsdecode(self.ask("rev-parse", "--git-dir", "--git-common-dir") or b"").splitlines()
            for key, _, path in (record.partition("\n") for record in os.fsdecode(written).split("\0")):
                name = key.removeprefix("submodule.").removesuffix(".path")
                if os.path.normpath(os.path.join(self.root, path)) == folder and ".." not in name:
                    stores = (os.path.join(self._git_dir or self.root, home, f"modules/{name}") for home in homes)
                    yield from (Repository(folder, store) for store in dict.fromkeys(stores) if os.path.isdir(store))

    def blob(self, id: bytes, name: str) -> bytes:
        """A blob's content. One git process serves all blobs, since a document may be thousands of files."""
        process = self._objects = self._objects or self._start("cat-file", "--batch", stderr=subprocess.DEVNULL)
        assert process.stdin and process.stdout
        with suppress(OSError):  # if it has died, the answer is empty
            process.stdin.write(id + b"\n")
            process.stdin.flush()
        header = process.stdout.readline().split()
        if len(header) != 3 or int(header[2]) > MAX_BYTES:
            self.close()
            if len(header) == 3:
                raise UnavailableError(too_large(name))
            raise UnavailableError(f"this clone lacks the content of {name}; clone without --filter, or name a file")
        return process.stdout.read(int(header[2]) + 1)[:-1]

    def close(self) -> None:
        if process := self._objects:
            self._objects = None
            process.kill()
            process.communicate()
