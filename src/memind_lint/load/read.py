"""Reads files, and parses them as JSON or YAML."""

import json
import os
import re
from collections.abc import Mapping
from io import BufferedReader
from typing import BinaryIO

from memind_lint.core.errors import LintError
from memind_lint.load.data_file import DataFile
from memind_lint.load.json_file import JsonFile
from memind_lint.load.limits import MAX_BYTES, too_large

_OPENS_LIKE_JSON = re.compile(r"\s*+[{\[]").match


class Reader:
    """Reads files from disk, or from `buffers` (text by absolute path) where an editor or a test holds them.

    `folder` is the run's working folder: relative paths start there, and so do the names in reports.
    """

    def __init__(self, buffers: Mapping[str, str | bytes | DataFile] | None = None, folder: str = os.curdir) -> None:
        self.folder = os.path.realpath(folder)
        self.buffers = {os.path.realpath(self.absolute(path)): content for path, content in (buffers or {}).items()}
        self._here = os.path.join(self.folder, "")
        self.opened: set[str] = set()  # what `content` has read: the inputs of the run
        self._real_folders: dict[str, str] = {}

    def name(self, path: str) -> str:
        """An absolute path as it is shown: from the working folder if it lies below, with forward slashes."""
        return path.removeprefix(self._here).replace(os.sep, "/")

    def absolute(self, path: str) -> str:
        return os.path.abspath(os.path.join(self.folder, path))

    def resolve(self, path: str) -> str:
        """The absolute path, with symlinks followed."""
        folder, _, name = self.absolute(path).rpartition(os.sep)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.join(os.path.realpath(folder + os.sep), "")
        path = self._real_folders[folder] + name
        return os.path.realpath(path) if os.path.islink(path) else path

    def exists(self, path: str) -> bool:
        return path in self.buffers or os.path.isfile(path)

    def content(self, path: str) -> bytes:
        self.opened.add(path)
        return self.peek(path)

    def peek(self, path: str) -> bytes:
        """The bytes of a file, without counting it as an input."""
        if (buffer := self.buffers.get(path)) is not None:
            buffer = buffer.text if isinstance(buffer, DataFile) else buffer
            return buffer if isinstance(buffer, bytes) else buffer.encode(errors="replace")
        try:
            with open(path, "rb", buffering=0) as stream:
                size = os.fstat(stream.fileno()).st_size
                if size > MAX_BYTES:
                    raise too_large(self.name(path))
                return stream.readall() if size else read_stream(BufferedReader(stream), self.name(path))
        except OSError as error:
            raise LintError(f"cannot read {self.name(path)}: {error.strerror}") from None

    def load(self, path: str) -> DataFile:
        if isinstance(parsed := self.buffers.get(path), DataFile):
            self.opened.add(path)
            return parsed
        return parse(path, self.name(path), self.content(path))


def read_stream(stream: BinaryIO, name: str) -> bytes:
    """All of a pipe, whose size is not known beforehand."""
    content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large(name)
    return content


def decoded(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, for a search in which a faulty byte does not matter."""
    return content.decode(json.detect_encoding(content), "replace")


def parse(path: str, name: str, content: bytes) -> DataFile:
    """Parse JSON as JSON and anything else as YAML."""
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        file = JsonFile(path, name, content.decode(encoding, "replace"), encoding)
        offset = len(error.object[: error.start].decode(error.encoding, "replace"))
        file.fail(f"This is not {error.encoding.upper()} text; save the file as UTF-8", offset)
        return file
    if _OPENS_LIKE_JSON(text) or (path.lower().endswith(".json") and text.strip()):
        file = JsonFile(path, name, text, encoding)
        file.parse(content if encoding == "utf-8" else text.encode())
        if not file.syntax_error or not path.lower().endswith((".yaml", ".yml")):
            return file
    from memind_lint.load.yaml.read import parse_yaml

    return parse_yaml(path, name, text, encoding)
