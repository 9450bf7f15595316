"""How YAML 1.2 spells a scalar: where a plain, quoted or block one ends, and which text it stands for."""

import re
from typing import Any

from memind_lint.load.data_file import Entry

# A repeated group is atomic, `(?>(?:...)*)`, because Python before 3.11.5 can mismatch a possessive one.
BLANK_NEXT = r"(?![^ \t\r\n])"
MARKER = rf"(?<![^\r\n])(?:---|\.\.\.){BLANK_NEXT}"  # the start or the end of a document
_LINE_WITH_MARKER = rf"[\r\n]{MARKER}"  # a search is quicker for a pattern that starts with a character
FLOW_INDICATORS = r",\[\]{}"
_BREAK = r"(?:\r\n?+|\n)"


def plain_line(stops: str = "") -> str:
    """The pattern of a plain scalar's first line, with any blanks behind it. It also ends at one of `stops`."""
    return rf"""(?:[^ \t\r\n{FLOW_INDICATORS}#&*!|>'"%@`?:-]|-(?=[^ \t\r\n])|[?:](?=[^ \t\r\n{stops}]))""" + _rest(
        stops
    )


def _rest(stops: str) -> str:
    run = rf"[^\r\n:#{stops}]*+"
    return rf"{run}(?>(?:(?::(?=[^ \t\r\n{stops}])|(?<![ \t\r\n])#){run})*)"


def literal_scalar(stops: str = "") -> str:
    """The pattern of a scalar that needs no unescaping, if it is on one line."""
    return rf"""{plain_line(stops)}(?<![ \t])|'[^'\r\n]*+'|"[^"\\\r\n]*+\""""


_PLAIN: dict[bool, tuple[Any, Any]] = {
    in_flow: (
        re.compile(f"(?!{MARKER}){plain_line(stops)}").match,
        re.compile(rf"(?>(?:[ \t]*+[\r\n])+)(?!{MARKER})( *+)[ \t]*+({_rest(stops)})").match,
    )
    for in_flow, stops in ((False, ""), (True, FLOW_INDICATORS))
}
_QUOTED = re.compile(r"""'[^']*+(?>(?:''[^']*+)*)'|"[^"\\]*+(?>(?:\\.[^"\\]*+)*)\"""", re.DOTALL).match
_split_escapes = re.compile(r"\\([\r\n][ \t\r\n]*+|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)").split
_ESCAPES = dict(zip('0abt\tnvfre "/\\N_LP', '\0\a\b\t\t\n\v\f\r\x1b "/\\\x85\xa0\u2028\u2029', strict=True))
_BLOCK_HEADER: Any = re.compile(r"[|>]([1-9][-+]?|[-+][1-9]?|)[ \t]*+(?:#[^\r\n]*+)?").match
_block_lines = re.compile(rf"{_BREAK}( *+)([^\r\n]*+)").finditer
at_marker = re.compile(MARKER).match

TABS = "indent with spaces, not tabs"


class YamlError(Exception):
    def __init__(self, problem: str, offset: int) -> None:
        self.problem = problem
        self.offset = offset


def line_number(text: str, offset: int) -> int:
    return len(_lines(text[:offset]))


def plain(text: str, start: int, outer: int, in_flow: bool) -> tuple[str, int]:
    """A plain scalar and its end. It goes on over the lines that are indented further than `outer`."""
    first_line, next_line = _PLAIN[in_flow]
    if not (line := first_line(text, start)):
        raise YamlError(_cannot_start(text[start]), start)
    end = line.end()
    while (line := next_line(text, end)) and line[2] and len(line[1]) > outer:
        end = line.end()
    written = text[start:end].rstrip(" \t")
    return _fold(written), start + len(written)


def _cannot_start(char: str) -> str:
    if char in "-?":
        return f'an entry that opens with "{char}" cannot start here; give it a line of its own, or quote the text'
    return f'text cannot start with "{char}"; put it in quotes'


def quoted(text: str, start: int) -> tuple[str, int]:
    """A scalar in single or double quotes, and its end."""
    match = _QUOTED(text, start)
    if not match or (("---" in match[0] or "..." in match[0]) and re.search(_LINE_WITH_MARKER, match[0])):
        raise YamlError("this quote is never closed; add the closing one", start)
    written = match[0][1:-1]
    if text[start] == "'":
        return _fold(written).replace("''", "'"), match.end()
    return _unescape(written, start + 1) if "\\" in written else _fold(written), match.end()


def _unescape(written: str, offset: int) -> str:
    pieces, has_surrogates = _split_escapes(written), False
    parts = [_fold(pieces[0])]
    for index in range(1, len(pieces), 2):
        escape = pieces[index]
        if escape in _ESCAPES:
            parts.append(_ESCAPES[escape])
        elif escape[0] in "\r\n":
            parts.append("\n" * (len(_lines(escape)) - 2))
        elif len(escape) > 1 and (code := int(escape[1:], 16)) <= 0x10FFFF:
            parts.append(chr(code))
            has_surrogates |= 0xD800 <= code <= 0xDFFF
        else:
            offset += sum(map(len, pieces[:index])) + index // 2
            raise YamlError(f"\\{escape} is no escape; double the backslash, or use single quotes", offset)
        parts.append(_fold(pieces[index + 1]))
    whole = "".join(parts)
    return whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if has_surrogates else whole


def _lines(written: str) -> list[str]:
    return (written.replace("\r\n", "\n").replace("\r", "\n") if "\r" in written else written).split("\n")


def _fold(written: str) -> str:
    """Folds a scalar's lines: one break becomes a space, further ones stay, and the blanks around them go."""
    if "\n" not in written and "\r" not in written:
        return written
    first, *middle, last = _lines(written)
    parts, breaks = [first.rstrip(" \t")], ""
    for line in middle:
        if line := line.strip(" \t"):
            parts += (breaks or " ", line)
            breaks = ""
        else:
            breaks += "\n"
    return "".join((*parts, breaks or " ", last.lstrip(" \t")))


def block(text: str, start: int, outer: int) -> tuple[str, int]:
    """A `|` or `>` scalar, and the start of the first line that is no part of it."""
    header = _BLOCK_HEADER(text, start)
    if text[header.end() : header.end() + 1] not in "\r\n":
        raise YamlError(f'the text of a "{text[start]}" block starts on the next line; move it there', header.end())
    digit = header[1].strip("+-")
    indent = max(outer, 0) + int(digit) if digit else None
    least, end = outer + 1, len(text)
    lines = []
    for line in _block_lines(text, header.end()):
        spaces, content = line.groups()
        if indent is None:
            least = max(least, len(spaces))
            if content:
                indent = least
        if indent is None:
            lines.append("")
        elif not content or (len(spaces) >= indent and (spaces or not at_marker(text, line.start(1)))):
            lines.append(spaces[indent:] + content)
        elif content[0] == "\t":
            raise YamlError(TABS, line.start(2))
        else:
            end = line.start(1)
            lines.append("")
            break
    else:
        if lines and spaces and not content:  # blanks that end the file are a whole line
            end -= 0 if lines[-1] else len(spaces)
            lines.append("")
    whole = "\n".join(lines)
    body = whole.rstrip("\n")
    breaks = whole[len(body) :]
    if text[start] == ">":
        body = _fold_block(body)
    return body + (breaks if "+" in header[1] else "" if "-" in header[1] or not body else breaks[:1]), end


def _fold_block(body: str) -> str:
    """The breaks around a line that is indented further are kept."""
    parts: list[str] = []
    breaks, follows_text = "", False
    for line in body.split("\n"):
        if line:
            is_text = line[0] not in " \t"
            parts += (breaks[1:] or " " if is_text and follows_text else breaks, line)
            breaks, follows_text = "", is_text
        breaks += "\n"
    return "".join(parts)


# Nearly every line is a literal key or a dash, with a literal value or none. One match reads such a line and the
# indentation of the next. Where a group is missing, `block_node` reads the value.
_NEXT_INDENT = r"[\r\n]++( *+)(?=[^\t\r\n#])(?!---|\.\.\.)"
usual_member: Any = re.compile(
    rf"({literal_scalar()}):(?:(?: ++({literal_scalar()}))?{_NEXT_INDENT}|{BLANK_NEXT})"
).match
usual_item: Any = re.compile(rf"-(?: ++(?:({literal_scalar()}){_NEXT_INDENT})?|{BLANK_NEXT})").match


def whole_entry(text: str, entry: Entry | int) -> Entry:
    """Completes a member's entry. For a literal value the parser keeps only the start, since few are asked for."""
    if not isinstance(entry, int):
        return entry
    line = usual_member(text, entry)
    return entry, line.end(1), line.start(2), line.end(2)
