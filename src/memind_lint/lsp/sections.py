"""Parses YAML in sections, so that an edit costs the parsing of the section that it touches.

A section ends with a line that holds only a key, and the next one starts with that line, below copies of the lines of
the keys that lead to it. So the parser sees each section as it would in the whole text, and itself confirms each cut.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from memind_lint.core.address import Key, KeyPath
from memind_lint.load.data_file import DataFile, Entry
from memind_lint.load.read import parse
from memind_lint.load.yaml.file import YamlFile

SECTION_SIZE = 4_000  # characters, at the least
_HEAD = 300  # characters by which a section is recognised
_KEY_LINE = re.compile(r"""(?m)^( *+)[\w/"'$](?>(?:[^\r\n#]++|(?<![ \t])#)*)(?<=:)\r?\n""")


class Cut(NamedTuple):
    """A line that two sections share."""

    route: KeyPath = ()  # of its key
    context: str = ""  # the lines of the keys above it
    line: str = ""


class Section(NamedTuple):
    text: str
    file: DataFile  # of the opening's context and the text
    opening: Cut
    closing: Cut | None  # None at the end of the text


class SectionParser:
    """Parses one version of a file after another. The result is that of `parse`."""

    def __init__(self, path: str, name: str) -> None:
        self._path, self._name = path, name
        self._known: dict[Cut, Section] = {}  # by their openings

    def parse(self, utf8: bytes) -> DataFile:
        """JSON is parsed whole, and so is YAML with a syntax error, an alias or a repeated key."""
        text = utf8.decode("utf-8-sig")
        sections = {} if "%TAG" in text or text.lstrip().startswith("{") else dict(self._split(text))
        is_complete = any(one.closing is None for one in sections.values())
        self._known = ({} if is_complete else self._known) | {one.opening: one for one in sections.values()}
        if is_complete and (joined := JoinedFile(self._path, self._name, text)).join(sections):
            return joined
        return parse(self._path, self._name, utf8)

    def _parse(self, text: str) -> DataFile:
        return parse(self._path, self._name, text.encode())

    def _split(self, text: str) -> Iterator[tuple[int, Section]]:
        """Each section with its start, up to the first that cannot be parsed by itself."""
        heads = {section.text[:_HEAD] for section in self._known.values()}
        start, cut = 0, Cut()
        while section := self._unchanged(text, start, cut) or self._section(text, start, cut, heads):
            yield start, section
            if not (closing := section.closing):
                return
            start, cut = start + len(section.text) - len(closing.line), closing

    def _unchanged(self, text: str, start: int, opening: Cut) -> Section | None:
        known = self._known.get(opening)
        is_there = known and (text.startswith(known.text, start) if known.closing else text[start:] == known.text)
        return known if is_there else None

    def _section(self, text: str, start: int, opening: Cut, heads: set[str]) -> Section | None:
        """The next section, which ends where a known one seems to start, or else at a key that is indented little."""
        known = self._known.get(opening)  # a long one has no place to cut, and each attempt costs its length
        passed = start + max(1, len(known.text) - SECTION_SIZE if known else 0)
        while passed < len(text):
            size = max(SECTION_SIZE, (passed - start) // 4)  # it grows, so that many failed cuts take linear time
            lines = list(_KEY_LINE.finditer(text, passed, passed + 2 * size))
            familiar = [one for one in lines if text[one.start() : one.start() + _HEAD] in heads]
            lines = familiar or [one for one in lines if one.start() > passed + size]
            if line := min(lines, key=lambda one: len(one[1]), default=None):
                own = text[start : line.end()]
                file = self._parse(opening.context + own)
                if not file.syntax_error:  # which a line within quotes or brackets gives
                    if not _stands_alone(file):
                        return None
                    if closing := _cut_at_end(file, line[0]):
                        return Section(own, file, opening, closing)
            passed += 2 * size
        file = self._parse(opening.context + text[start:])
        return Section(text[start:], file, opening, None) if _stands_alone(file) else None


def _stands_alone(file: DataFile) -> bool:
    is_mapping = isinstance(file, YamlFile) and type(file.value) is dict and not file.merged
    return is_mapping and file.encoding == "utf-8" and not (file.aliased or file.repeated_keys)


def _cut_at_end(file: DataFile, line: str) -> Cut | None:
    """None if the last line is not a key among keys: it may lie in a list, or in a scalar of several lines."""
    route: KeyPath = ()
    value, text = file.value, file.text
    while type(value) is dict and value:
        key, value = next(reversed(value.items()))
        route += (key,)
    entries = file.entries_at([route[: depth + 1] for depth in range(len(route))])
    starts = [text.rfind("\n", 0, key_start) + 1 for key_start, *_ in entries]
    lines = [match[0] for start in starts if (match := _KEY_LINE.match(text, start))]
    is_cut = value is None and len(lines) == len(route) and starts[-1:] == [len(text) - len(line)]
    return Cut(route, "".join(lines[:-1]), line) if is_cut else None


class JoinedFile(DataFile):
    """The file that sections make together. Each mapping that spans several is a copy, so theirs stay as they are."""

    def join(self, sections: dict[int, Section]) -> bool:
        """False if two sections have a key in common."""
        self._sections = sections
        # By the id of each such mapping: the sections in which its members start, and the one in which it ends.
        self._homes: dict[int, dict[Key, int]] = defaultdict(dict)
        self._ends: dict[int, int] = {}
        self.value = {}
        for start, section in sections.items():
            whole, part, route = self.value, section.file.value, section.opening.route
            for key in route[:-1]:
                if not self._add(whole, part, start, key):
                    return False
                if id(inner := whole[key]) not in self._homes:
                    whole[key] = dict(inner)
                    self._homes[id(whole[key])] = dict.fromkeys(inner, self._homes[id(whole)][key])
                whole, part = whole[key], part[key]
            if route:
                del whole[route[-1]]  # the section before ends where its value would start
            if not self._add(whole, part, start, None):
                return False
        return True

    def _add(self, whole: dict[Key, Any], part: dict[Key, Any], start: int, shared: Key | None) -> bool:
        new = {key: value for key, value in part.items() if key != shared}
        expected = len(whole) + len(new)
        whole.update(new)
        self._homes[id(whole)].update(dict.fromkeys(new, start))
        self._ends[id(whole)] = start
        return len(whole) == expected

    def entries_at(self, routes: Sequence[KeyPath]) -> list[Entry]:
        return list(map(self._entry_at, routes))

    def _entry_at(self, route: KeyPath) -> Entry:
        value, start = self.value, 0
        for key in route:
            if key not in (homes := self._homes.get(id(value), ())):
                break
            value, start = value[key], homes[key]  # type: ignore[index]
        entry = self._entry_in(start, route)
        return (*entry[:3], self._entry_in(self._ends[id(value)], route)[3]) if id(value) in self._ends else entry

    def _entry_in(self, start: int, route: KeyPath) -> Entry:
        section = self._sections[start]
        by = start - len(section.opening.context)
        key_start, key_end, value_start, value_end = cast(YamlFile, section.file).entry_at(route)
        return key_start + by, key_end + by, value_start + by, value_end + by
