"""Reads files for the editor's runs, and parses only what has changed since the last one."""

from collections.abc import Mapping

from memind_lint.load.data_file import DataFile
from memind_lint.load.read import Reader, parse
from memind_lint.lsp.sections import SectionParser


class EditorReader(Reader):
    """Every file is read again, since not every editor reports changes on disk. `earlier` is the last run's reader."""

    def __init__(self, buffers: Mapping[str, str], folder: str, earlier: "EditorReader | None") -> None:
        super().__init__(buffers, folder)
        self._parsed: dict[str, tuple[bytes, DataFile]] = dict(earlier._parsed) if earlier else {}
        self._parsers: dict[str, SectionParser] = {}
        if earlier:
            self._parsers = {path: parser for path, parser in earlier._parsers.items() if path in self.buffers}

    def load(self, path: str) -> DataFile:
        content, known = self.content(path), self._parsed.get(path)
        if known and known[0] == content:
            file = known[1]
        elif path in self.buffers:
            file = self._parsers.setdefault(path, SectionParser(path, self.name(path))).parse(content)
        else:
            file = parse(path, self.name(path), content)
        self._parsed[path] = content, file
        return file
