"""Files with edits that are not written yet, and writing them."""

import codecs
import os
from collections.abc import Sequence

from memind_lint.core.errors import LintError
from memind_lint.fix.editor import Revision
from memind_lint.fix.edits import Refusal
from memind_lint.fix.splices import composed
from memind_lint.load.read import Reader
from memind_lint.load.write import write_atomically


class Draft:
    """A file as it was read, and the splices that all rounds of edits together make in it."""

    def __init__(self, first: Revision) -> None:
        self.path, self.name, self.encoding = first.old.path, first.old.name, first.old.encoding
        self.original = first.old.text
        self.file = first.new
        self.splices = first.splices

    def extend(self, revision: Revision) -> None:
        self.file = revision.new
        self.splices = composed(self.splices, revision.splices, self.file.text)

    def encoded(self, like: bytes) -> bytes:
        """The new content, with the byte order of the old."""
        if self.encoding not in ("utf-16", "utf-32"):
            return self.file.text.encode(self.encoding)
        order = "le" if like.startswith(codecs.BOM_LE) else "be"
        return f"\ufeff{self.file.text}".encode(f"{self.encoding}-{order}")


def is_writable(path: str) -> bool:
    """A rename would replace a read-only file just as well, so its mode is looked at too."""
    folder = os.path.dirname(path)
    return os.access(path, os.W_OK) and bool(os.stat(path).st_mode & 0o222) and os.access(folder, os.W_OK)


def write_together(drafts: Sequence[Draft]) -> None:
    """Write all of these files or none, since one fix may span several."""
    reader, before = Reader(), {}
    for draft in drafts:
        before[draft] = reader.peek(draft.path) if reader.exists(draft.path) else b""
        if before[draft].decode(draft.encoding, "replace") != draft.original:
            raise Refusal(f"{draft.name} changed while it was being fixed")
    written = []
    try:
        for draft in drafts:
            write_atomically(draft.path, [draft.encoded(like=before[draft])])
            written.append(draft)
    except (LintError, KeyboardInterrupt):
        for draft in written:
            write_atomically(draft.path, [before[draft]])
        raise
