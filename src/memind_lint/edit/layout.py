"""Turns the changes to a file's containers into splices of its text."""

import re
from collections.abc import Iterator
from typing import Any

from memind_lint.core.address import Key, KeyPath
from memind_lint.edit.edits import THROUGH_ALIAS, Refusal
from memind_lint.edit.lines import Lines
from memind_lint.edit.member_changes import MemberChanges
from memind_lint.edit.splices import Splice
from memind_lint.edit.style import Style
from memind_lint.load.data_file import DataFile, Entry
from memind_lint.load.json_file import JsonFile

_GAP = r"(?>\s|#[^\r\n]*+)*+"
_PROPERTIES = re.compile(rf"(?>[&!][^\s,\[\]{{}}]*+{_GAP})*+")  # a YAML anchor or tag
_TAG = re.compile(r"(?<!\S)!\S*[ \t]*")
_COMMA = re.compile(rf"{_GAP}(,)[ \t]*+")
_REST_OF_LINE = re.compile(r"[ \t]*+(,)?[ \t]*+(#[^\r\n]*+)?(?=[\r\n]|\Z)")
_BLANKS = re.compile(r"\s*")
_BLOCK_SCALAR = re.compile(r"(?<= )[|>]([0-9]?[-+]?)[0-9]?[ \t]*?([ \t]#[^\r\n]*)?[\r\n]")
_WIDEST_INLINE = 100


class Layout:
    def __init__(self, file: DataFile, changes: dict[KeyPath, MemberChanges]) -> None:
        self.text = file.text
        self.style = Style(file.text, isinstance(file, JsonFile))
        self._changes = changes
        self._lines = Lines(file.text)
        routes = list({wanted for route, change in changes.items() for wanted in _wanted(route, change)})
        self._entries = dict(zip(routes, file.entries_at(routes), strict=True))

    def splices(self) -> list[Splice]:
        """All splices, in the order of the text. Of additions at one offset, the innermost container's comes first."""
        found = [
            (splice, -len(route)) for route, change in self._changes.items() for splice in self._splices(route, change)
        ]
        found.sort(key=lambda pair: (pair[0][:2], pair[1]))
        return [splice for splice, _ in found]

    def _splices(self, route: KeyPath, change: MemberChanges) -> Iterator[Splice]:
        entries = self._entries
        for key, new in change.renamed.items():
            yield self._renamed(entries[*route, key], str(key), new)
        for key, value in change.replaced.items():
            yield self._replaced(entries[*route, key], value)
        if change.removed is not None:
            entry, previous = entries[*route, change.removed], _before(change.container, change.removed)
            if "#" in self.text[entry[1] : self._scalar(entry)[0]]:
                raise Refusal("a comment would be lost")
            if self._is_flow(route):
                yield from self._removed_from_flow(entry, None if previous is None else entries[*route, previous])
            else:
                yield self._removed_from_block(entry)
        if change.added and not change.container:
            yield from self._filled(route, change)
        elif change.added:
            add = self._added_to_flow if self._is_flow(route) else self._added_to_block
            for anchor, members in _by_anchor(change).items():
                yield from add(route, self._own_entry(route, change, anchor), members)

    def _start(self, offset: int) -> int:
        """Where the key or value at this offset starts, behind its anchor and tag."""
        return _PROPERTIES.match(self.text, offset).end()  # type: ignore[union-attr]

    def _is_flow(self, route: KeyPath) -> bool:
        return self.text[self._start(self._entries[route][2])] in "{["

    def _own_entry(self, route: KeyPath, change: MemberChanges, key: Key) -> Entry:
        """The entry to add members behind. One that `<<` merged in is written elsewhere, and will not do."""
        start = self._entries[route][2]
        for candidate in (key, next(iter(change.container)) if isinstance(key, str) else key):
            if (entry := self._entries[*route, candidate])[0] >= start:
                return entry
        raise Refusal(THROUGH_ALIAS)

    def _renamed(self, entry: Entry, old: str, new: str) -> Splice:
        start = self._start(entry[0])
        written = self.text[start : entry[1]]
        is_plain_path = written == old and old.startswith("/")
        return start, entry[1], new if is_plain_path else self.style.scalar(new, written)

    def _replaced(self, entry: Entry, value: Any) -> Splice:
        start, end, comment = self._scalar(entry)
        old = self.text[start:end]
        if isinstance(value, list):
            kept = _TAG.sub("", self.text[entry[2] : start])  # a scalar's tag does not suit a list
            start, new = entry[2], kept + "[" + ", ".join(self.style.scalar(item, old) for item in value) + "]"
        else:
            new = self.style.inline(value) if isinstance(value, dict) else self.style.scalar(value, old)
        return start, end, (new if old or self.text[start - 1] == " " else f" {new}") + comment

    def _scalar(self, entry: Entry) -> tuple[int, int, str]:
        """Where a scalar starts and ends, and the comment that a block scalar may have inside that."""
        start = min(self._start(entry[2]), entry[3])
        if header := _BLOCK_SCALAR.match(self.text, start):
            return start, start + len(self.text[start : entry[3]].rstrip()), header[2] or ""
        return start, entry[3], ""

    def _new_lines(self, offset: int, indent: str, lines: list[str]) -> Splice:
        """New lines behind the line that ends at this offset."""
        newline = self._lines.end(offset)[0] or self.style.newline
        return offset, offset, "".join(newline + indent + line for line in lines)

    def _removed_from_block(self, entry: Entry) -> Splice:
        """Removes a member from a block mapping, and keeps its comment."""
        start, (_, end, comment) = entry[0], self._scalar(entry)
        rest = _REST_OF_LINE.match(self.text, end)
        if comment or (rest and rest[2]):
            return start, rest.start(2) if rest and rest[2] else end, comment.lstrip()
        if self._lines.indent(start) is None:
            return start, _BLANKS.match(self.text, end).end(), ""  # type: ignore[union-attr]  # behind a dash
        start, line_end = self._lines.blank_start(start), self._lines.end(end)
        if start and line_end[0]:
            # With the break before it, since an outer mapping may add lines at its end.
            return start - 1 - self.text.endswith("\r\n", 0, start), line_end.start(), ""
        return start, line_end.end(), ""

    def _removed_from_flow(self, entry: Entry, previous: Entry | None) -> Iterator[Splice]:
        text, (start, _, _, end) = self.text, entry
        own, other = _COMMA.match(text, end), _COMMA.match(text, previous[3]) if previous else None
        if own and "#" not in own[0]:
            end = own.end()
        elif own:
            yield own.start(1), own.end(1), ""
        elif other and not text[other.end(1) : start].strip():
            yield other.start(1), end, ""
            return
        elif other:
            yield other.start(1), other.end(1), ""
        is_whole_line = self._lines.indent(start) is not None and text[end : end + 1] in ("\r", "\n")
        yield (self._lines.blank_start(start), self._lines.end(end).end(), "") if is_whole_line else (start, end, "")

    def _filled(self, route: KeyPath, change: MemberChanges) -> Iterator[Splice]:
        """Adds the first members to an empty `{}` or `[]`."""
        style, entry = self.style, self._entries[route]
        start, indent = self._start(entry[2]), self._lines.indent(entry[0])
        value = change.added if isinstance(change.container, dict) else list(change.added.values())
        if not route or "#" in self.text[start : entry[3]]:
            yield start + 1, start + 1, style.inline(value)[1:-1]
        elif indent is None:
            is_minified = style.is_json and self.text[start - 1] == ":"
            yield start, entry[3], style.inline(value, ",", ":") if is_minified else style.inline(value)
        elif self._is_flow(route[:-1]) or isinstance(value, list) or isinstance(route[-1], int):
            yield start, entry[3], style.spread(value, indent)
        else:
            yield self._lines.blank_start(start), entry[3], ""
            lines = [line for key, member in value.items() for line in style.block(style.key(str(key)), member)]
            yield self._new_lines(self._lines.end(entry[3]).start(), indent + style.step, lines)

    def _added_to_flow(self, route: KeyPath, anchor: Entry, members: dict[Key, Any]) -> Iterator[Splice]:
        text, style = self.text, self.style
        key_start, key_end, value_start, end = anchor
        between = text[key_end:value_start] if key_start < value_start else ": "
        colon = between if re.fullmatch(" ?: ?", between) and (style.is_json or between[-1] == " ") else ": "
        comma = "," if colon == ":" else ", "
        indent, rest = self._lines.indent(key_start), _REST_OF_LINE.match(text, end)
        is_spread = indent is not None and not self._is_one_line_mapping(anchor)
        written = []
        for key, value in members.items():
            shown = style.inline(value, comma, colon)
            if indent is not None and (is_spread or len(shown) > _WIDEST_INLINE):
                shown = style.spread(value, indent, colon)
            written.append(style.key(key, text[key_start:key_end]) + colon + shown if isinstance(key, str) else shown)
        if indent is None:
            yield end, end, "".join(comma + member for member in written)
        elif rest and (rest[1] or not _COMMA.match(text, end)):
            # Behind the end of the line, so that a comment there stays with its member.
            if not rest[1]:
                yield end, end, ","
            lines = [*(f"{one}," for one in written[:-1]), written[-1] + (rest[1] or "")]
            yield self._new_lines(rest.end(), indent, lines)
        else:
            yield end, end, "".join(f",{style.newline}{indent}{member}" for member in written)

    def _is_one_line_mapping(self, entry: Entry) -> bool:
        start, end = entry[2:]
        return self.text.startswith("{", start) and end - start > 2 and self._lines.is_one(start, end)

    def _added_to_block(self, route: KeyPath, anchor: Entry, members: dict[Key, Any]) -> Iterator[Splice]:
        text, style = self.text, self.style
        is_list = isinstance(self._changes[route].container, list)
        first = self._start(self._entries[route][2]) if is_list else anchor[0]
        column = first - self._lines.start(first)
        lines = []
        for key, value in members.items():
            if is_list:
                lines.append(f"- {style.inline(value)}")
                continue
            name = style.key(str(key), text[anchor[0] : anchor[1]])
            if self._is_one_line_mapping(anchor) and len(style.inline(value)) <= _WIDEST_INLINE:
                lines.append(f"{name}: {style.inline(value)}")
            else:
                lines += style.block(name, value)
        end = self._content_end(anchor, column)
        if end == len(text) and not is_list and _BLOCK_SCALAR.search(text, anchor[1]):
            # A block scalar that ends the file without a line break would gain one, so these go before it.
            yield anchor[0], anchor[0], "".join(line + style.newline + " " * column for line in lines)
        else:
            yield self._new_lines(end, " " * column, lines)

    def _content_end(self, entry: Entry, column: int) -> int:
        """The end of a member's last line. Blank lines and outer comments below it belong to what follows."""
        text, end = self.text, entry[3]
        start = self._lines.start(end)
        if not text[start:end].strip():
            start = self._lines.start(start - 1)
        keeps_blanks = any("+" in chomping for chomping, _ in _BLOCK_SCALAR.findall(text, entry[0], end))
        while start > entry[0]:
            line = text[start : self._lines.end(start).start()]
            body = line.lstrip(" ")
            is_outer = len(line) - len(body) <= column
            if not is_outer or (not body.startswith("#") if body else keeps_blanks):
                break
            start = self._lines.start(start - 1)
        return self._lines.end(start).start()


def _before(container: dict[Key, Any], key: Key) -> Key | None:
    keys = list(container)
    index = keys.index(key)
    return keys[index - 1] if index else None


def _by_anchor(change: MemberChanges) -> dict[Key, dict[Key, Any]]:
    """The new members, by the old one that they go behind."""
    container = change.container
    last = next(reversed(container)) if isinstance(container, dict) else len(container) - 1
    groups: dict[Key, dict[Key, Any]] = {}
    for key, value in change.added.items():
        after = change.after.get(key)
        groups.setdefault(after if after is not None and after in container else last, {})[key] = value
    # Statuses that different fixes add still stand in order.
    return {
        anchor: dict(sorted(members.items())) if all(str(key).isdigit() for key in members) else members
        for anchor, members in groups.items()
    }


def _wanted(route: KeyPath, change: MemberChanges) -> Iterator[KeyPath]:
    """The routes whose offsets a change needs."""
    keys: list[Key | None] = [*change.renamed, *change.replaced]
    if change.removed is not None:
        keys += (change.removed, _before(change.container, change.removed))
    if change.added and change.container:
        keys += (*_by_anchor(change), next(iter(change.container)) if isinstance(change.container, dict) else None)
    yield from (route, route[:-1], *((*route, key) for key in keys if key is not None))
