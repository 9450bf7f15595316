"""Parses YAML 1.2: documents, and the mappings and lists that indentation shapes."""

import re
import sys
from typing import Any, NoReturn

from memind_lint.load.data_file import Entry
from memind_lint.load.yaml.flow import COLLECTIONS, KEY_IS_NO_TEXT, FlowParser, Node, Properties
from memind_lint.load.yaml.scalars import literal_text, literal_value
from memind_lint.load.yaml.tokens import (
    BLANK_NEXT,
    TABS,
    YamlError,
    at_marker,
    block,
    line_number,
    plain_line,
    usual_item,
    usual_member,
    whole_entry,
)

# In place of an indentation. The first closes every collection, and the second fits none.
_DOCUMENT_END = -1
_SAME_LINE = sys.maxsize
_CONTROL_CHARACTERS = [chr(code) for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\r\n"]

_gap: Any = re.compile(r"(?>(?:[ \t]*+(?:#[^\r\n]*+)?[\r\n]++)*)( *+)([ \t]*+)(?:#[^\r\n]*+)?").match
_at_dash = re.compile(f"-{BLANK_NEXT}").match
_at_colon = re.compile(rf"[ \t]*+:{BLANK_NEXT}").match
_at_key = re.compile(
    rf"(\?){BLANK_NEXT}|(?>(?:[&!][^ \t\r\n]*+[ \t]++)*)"
    rf"""(?:{plain_line()}|"(?>(?:[^"\\\r\n]++|\\.)*)"|(?>(?:'[^'\r\n]*+')+))?[ \t]*+:{BLANK_NEXT}"""
).match


class Parser(FlowParser):
    """Each `block_` method leaves these at the token behind what it has read, which is also where a collection ends."""

    position = 0
    indent = 0
    behind_tab = -1  # the last token that had a tab before it, and so cannot be an entry

    def document(self) -> tuple[Any, int]:
        """The value and start of the one document that is not empty."""
        text = self.text
        if controls := [text.index(char) for char in _CONTROL_CHARACTERS if char in text]:
            raise YamlError(f"remove the control character U+{ord(text[min(controls)]):04X}", min(controls))
        found: tuple[Any, int] = (None, 0)
        self.skip(offset := 0)
        while (opening := self.position) < len(text):
            value, start, _ = self.block_node(self.directives(offset), -1)
            if self.indent != _DOCUMENT_END:
                self.refuse_token(start)
            if value is not None and found[0] is not None:
                raise YamlError("a second document starts here; keep one document in a file", opening)
            if value is not None:
                found = (value, start)
            if text.startswith("...", self.position):
                self.skip(offset := self.position + 3)
                if self.indent == _SAME_LINE:
                    raise YamlError('"..." ends the document; remove what follows it', self.position)
        return found

    def directives(self, offset: int) -> int:
        """Reads `%YAML`, `%TAG` and `---`, and gives the offset behind them, or this one if there are none."""
        text, first, has_version = self.text, self.position, False
        self.handles = {}
        while self.indent == 0 and text.startswith("%", start := self.position):
            line: Any = re.compile(r"(.[^\r\n]*?)(?:[ \t]#|(?![^\r\n]))").match(text, start)
            name, *words = line[1].split()
            if name == "%YAML":
                if has_version or not re.fullmatch(r"1\.[0-9]+", " ".join(words)):
                    raise YamlError('this directive cannot be read; write "%YAML 1.2" once, or remove it', start)
                has_version = True
            elif name == "%TAG" and len(words) == 2:
                self.handles[words[0]] = words[1]
            self.skip(line.end(1))
        if self.indent == _DOCUMENT_END and text.startswith("---", self.position):
            return self.position + 3
        if self.position != first:
            raise YamlError('a line that starts with "%" is a directive; put "---" below it, or remove it', first)
        return offset

    def skip(self, offset: int) -> None:
        """Moves to the next token, past blanks and comments."""
        text = self.text
        gap = _gap(text, offset)
        self.position = position = gap.end()
        start, end = gap.span(1)
        if gap[2]:
            self.behind_tab = position
        if position == len(text):
            self.indent = _DOCUMENT_END
        elif start and text[start - 1] not in "\r\n":
            self.indent = _SAME_LINE
        else:
            self.indent = _DOCUMENT_END if start == position and at_marker(text, position) else end - start

    def block_node(self, offset: int, outer: int, is_compact: bool = False, is_item: bool = False) -> Node:
        """The node behind the `-`, `?` or `:` of a collection that is indented by `outer`.

        If it `is_compact`, a collection may start on the same line.
        """
        text = self.text
        properties: Properties = {}
        start = end = offset
        while True:
            self.skip(end)
            position, indent = self.position, self.indent
            if indent <= outer and not (indent == outer >= 0 and self.may_stand_level(position, is_item)):
                return self.finish(properties, self.scalar("", properties, True), start, end)
            if not properties:
                start = position
                if is_compact and indent == _SAME_LINE:
                    indent = outer + 1 + position - offset
            if indent != _SAME_LINE:
                if _at_dash(text, position):
                    return self.finish(properties, self.block_sequence(indent), start, self.position)
                if (line := usual_member(text, position)) or self.is_key(position):
                    return self.finish(properties, self.block_mapping(indent, line), start, self.position)
            if text[position] not in "&!":
                break
            end = self.read_property(position, properties)
        if text[position] in "|>":
            spelling, end = block(text, position, outer)
            value = self.scalar(spelling, properties, False)
        elif text[position] in COLLECTIONS:
            value, end = COLLECTIONS[text[position]](self, position)
        else:
            value, end = self.content(position, outer, False, properties)
        self.skip(end)
        if self.indent == _SAME_LINE:
            self.refuse_rest_of_line(value, position)
        return self.finish(properties, value, start, end)

    def may_stand_level(self, start: int, is_item: bool) -> bool:
        """A list need not be indented below its key. Nor, as libyaml has it, need the header of a block scalar."""
        return self.text[start] in "|>" or (not is_item and bool(_at_dash(self.text, start)))

    def is_key(self, start: int) -> bool:
        if self.text[start] == "*":
            return bool(_at_colon(self.text, start + 1 + len(self.alias_name(start))))
        return bool(_at_key(self.text, start))

    def block_sequence(self, indent: int) -> list[Any]:
        text, opening = self.text, self.position
        items: list[Any] = []
        entries: list[Entry] = []
        route = self.builder.enter(items, entries)
        while line := usual_item(text, dash := self.position):
            if dash == self.behind_tab:
                raise YamlError(TABS, dash)
            written, next_indent = line.groups()
            if written and len(next_indent) <= indent:
                value, span = literal_value(written), line.span(1)
                self.position, self.indent = line.end(), len(next_indent)
            else:
                route[-1] = len(items)
                if not written and (first := usual_member(text, start := line.end())):
                    self.position = start
                    value, end = self.block_mapping(indent + start - dash, first), self.position
                else:
                    value, start, end = self.block_node(dash + 1, indent, True, True)
                span = (start, end)
            items.append(value)
            entries.append(span + span)
            if self.indent != indent:
                break
        if self.indent > indent:
            self.refuse_token(opening)
        route.pop()
        return items

    def block_mapping(self, indent: int, line: Any) -> dict[str, Any]:
        """`line` is the match of its first member, if that is a usual one."""
        text, builder, opening = self.text, self.builder, self.position
        members: dict[str, Any] = {}
        entries: dict[str, Entry | int] = {}
        route = builder.enter(members, entries)
        position = opening
        entry: Entry | int
        while True:
            if position == self.behind_tab:
                raise YamlError(TABS, position)
            if line:
                key, written, next_indent = line.groups()
                key = literal_text(key)
                if written and (found := len(next_indent)) <= indent:
                    value, entry, position = literal_value(written), position, line.end()
                else:
                    route[-1] = key
                    is_nested = not written and next_indent and len(next_indent) > indent
                    if is_nested and (first := usual_member(text, start := line.end())):
                        self.position = start
                        value, end = self.block_mapping(len(next_indent), first), self.position
                    else:
                        value, start, end = self.block_node(line.end(1) + 1, indent)
                    entry, position, found = (position, line.end(1), start, end), self.position, self.indent
            else:
                key, value, entry = self.unusual_member(position, indent)
                position, found = self.position, self.indent
            if key in members or key == "<<":
                builder.put(members, key, value, whole_entry(text, entry))
            else:
                members[key] = value
                entries[key] = entry
            if found != indent:
                break
            line = usual_member(text, position)
        self.position, self.indent = position, found
        if found > indent:
            self.refuse_token(opening)
        builder.leave_mapping(members)
        return members

    def unusual_member(self, start: int, indent: int) -> tuple[str, Any, Entry]:
        """Reads a member whose key follows `?`, is empty or an alias, or has escapes, an anchor, a tag or blanks."""
        text = self.text
        if not self.is_key(start):
            self.refuse_member(start)
        is_explicit = text[start] == "?" and text[start + 1 : start + 2] in " \t\r\n"
        key = self.as_key(self.block_node(start + 1, indent, True) if is_explicit else self.flow_node(start, False))
        self.builder.route[-1] = key[0]
        colon = _at_colon(text, self.position if is_explicit else key[2])
        if is_explicit and (not colon or self.indent != indent):
            return key[0], None, key[1:] + (self.position, self.position)
        if not colon or (is_explicit and self.position == self.behind_tab):
            self.refuse_member(self.position if colon else start)
        value, start, end = self.block_node(colon.end(), indent, is_explicit)
        return key[0], value, key[1:] + (start, end)

    def refuse_member(self, start: int) -> NoReturn:
        if start == self.behind_tab:
            raise YamlError(TABS, start)
        if _at_dash(self.text, start):
            raise YamlError("this list item stands among keys; indent it below a key that has no other value", start)
        if self.text[start] in "{[" and re.compile(r"[^\r\n]*[\]}][ \t]*:").match(self.text, start):
            raise YamlError(KEY_IS_NO_TEXT, start)
        raise YamlError("a key is expected here; add a colon and a space behind it, or indent the line", start)

    def refuse_rest_of_line(self, value: Any, start: int) -> NoReturn:
        text, position = self.text, self.position
        if text[position] != ":":
            problem = f"the value from line {line_number(text, start)} ends before this"
            raise YamlError(f"{problem}; put all of it in one pair of quotes", position)
        if isinstance(value, (dict, list)):
            raise YamlError(KEY_IS_NO_TEXT, start)
        problem = f"this colon stands in the value from line {line_number(text, start)}"
        raise YamlError(f"{problem}; put the value in quotes, or line the key up with the others", position)

    def refuse_token(self, opening: int) -> NoReturn:
        """A line that continues no open collection."""
        if self.position == self.behind_tab:
            raise YamlError(TABS, self.position)
        problem = f"this line does not continue what starts on line {line_number(self.text, opening)}"
        raise YamlError(f"{problem}; correct its indentation", self.position)
