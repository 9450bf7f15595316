"""Reads files as they were at a commit. The work tree and the index are never touched, and nothing is fetched."""

import os
import subprocess
from contextlib import suppress
from typing import NamedTuple

from memind_lint.core.errors import LintError
from memind_lint.core.lazy import lazy
from memind_lint.core.words import quote
from memind_lint.load.limits import MAX_BYTES, too_large
from memind_lint.load.read import Reader
from memind_lint.load.search import is_within

_LINK, _SUBMODULE = b"120000", b"160000"
_MOST_LINKS = 40
_LFS_POINTER = b"version https://git-lfs."


class UnavailableError(LintError):
    """The commit has a file whose content cannot be had here."""


class Repository:
    def __init__(self, root: str) -> None:
        self.root = root
        # A hook is given these for its own repository, which need not be this one.
        inherited = {key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_WORK_TREE")}
        # A partial clone would fetch what it lacks.
        self._environment = {**inherited, "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
        self._objects: subprocess.Popen[bytes] | None = None

    def _start(self, *arguments: str, stderr: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", "-C", self.root, *arguments], stdin=pipe, stdout=pipe, stderr=stderr, env=self._environment
            )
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

    def blob(self, id: bytes, name: str) -> bytes:
        """One process serves them all, since a document may be thousands of files."""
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


class _Entry(NamedTuple):
    mode: bytes
    id: bytes
    repository: Repository


class Snapshot(Reader):
    """A work tree as it was at a commit, under the paths that it has now. Symlinks are those of that time too."""

    def __init__(self, repository: Repository, commit: str, ref: str) -> None:
        super().__init__()
        self.repository = repository
        self.commit = commit
        self.ref = ref if ref.isprintable() and " " not in ref else quote(ref)
        self._repositories = [repository]

    @lazy
    def _entries(self) -> dict[str, _Entry]:
        return _list(self.repository, self.commit)

    def files(self) -> list[str]:
        return [path for path, entry in self._entries.items() if entry.mode not in (_LINK, _SUBMODULE)]

    def exists(self, path: str) -> bool:
        return path in self._entries and self._entries[path].mode not in (_LINK, _SUBMODULE)

    def peek(self, path: str) -> bytes:
        entry, name = self._entries[path], f"{self.name(path)} at {self.ref}"
        content = entry.repository.blob(entry.id, name)
        if content.startswith(_LFS_POINTER):
            raise UnavailableError(
                f"{name} is kept in Git LFS; check that version out, and name its file with --against"
            )
        return content

    def resolve(self, path: str) -> str:
        path = os.path.abspath(path)
        for _ in range(_MOST_LINKS):
            if (followed := self._follow_first_link(path)) is None:
                break
            path = followed
        return path

    def _follow_first_link(self, path: str) -> str | None:
        root = self.repository.root
        known = root if is_within(path, root) else os.path.splitdrive(path)[0] + os.sep
        steps = path[len(known) :].split(os.sep)
        for index, step in enumerate(steps):
            folder, known = known, os.path.join(known, step)
            entry = self._entries.get(known)
            if entry and entry.mode == _SUBMODULE:
                self._enter_submodule(known)
            elif entry.mode == _LINK if entry else not is_within(known, root) and os.path.islink(known):
                target = os.fsdecode(self.peek(known)) if entry else os.readlink(known)
                return os.path.normpath(os.path.join(folder, target, *steps[index + 1 :]))
        return None

    def _enter_submodule(self, path: str) -> None:
        """Its files are listed only once a reference leads there. If it lacks that commit, they stay missing."""
        commit = self._entries.pop(path).id.decode()
        if os.path.exists(os.path.join(path, ".git")) and (repository := Repository(path)).commit(commit):
            self._repositories.append(repository)
            self._entries.update(_list(repository, commit))

    def close(self) -> None:
        for repository in self._repositories:
            repository.close()


def _list(repository: Repository, commit: str) -> dict[str, _Entry]:
    entries = {}
    prefix = os.path.join(repository.root, "")
    for line in (repository.ask("ls-tree", "-r", "-z", "--full-tree", commit) or b"").split(b"\0")[:-1]:
        facts, _, name = line.partition(b"\t")
        mode, _, id = facts.split()
        entries[prefix + os.fsdecode(name).replace("/", os.sep)] = _Entry(mode, id, repository)
    return entries
