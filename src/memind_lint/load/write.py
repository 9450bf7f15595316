"""Writes files so that a failure leaves the old content whole."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress

from memind_lint.core.errors import LintError


def write_atomically(path: str, chunks: Iterable[bytes]) -> None:
    """Replace the file behind `path`, keeping its owner and permissions. A device or a pipe is simply written to."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as stream:
                stream.writelines(chunks)
        else:
            _replace(os.path.realpath(path), chunks)
    except OSError as error:
        raise LintError(f"cannot write {path}: {error.strerror}") from None


def _replace(target: str, chunks: Iterable[bytes]) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        with open(draft, "xb") as stream:
            if os.path.exists(target):
                old = os.stat(target)
                with suppress(OSError, AttributeError):  # root in a container must not take the user's file from them
                    os.chown(draft, old.st_uid, old.st_gid)
                os.chmod(draft, stat.S_IMODE(old.st_mode))
            stream.writelines(chunks)
        os.replace(draft, target)
    finally:
        if os.path.exists(draft):
            os.remove(draft)
