"""Writes new values in the manner of the file that they go into."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memind_lint.core.cached import cached_property

_PLAIN = re.compile(r"(?:[A-Za-z_$/]|\.\.?/)[A-Za-z0-9_$/.#~%-]*(?: [A-Za-z][A-Za-z0-9_-]*)*").fullmatch
# Many readers still follow YAML 1.1, in which these are not text either.
_NOT_TEXT = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
_SAMPLE = 1 << 18  # a file's style shows long before its end


class Style:
    def __init__(self, text: str, is_json: bool) -> None:
        self.is_json = is_json
        self._sample = re.sub(r"\r\n?", "\n", text[:_SAMPLE])
        first = re.search(r"\r\n?|\n", text)
        self.newline = first[0] if first else "\n"

    @cached_property
    def step(self) -> str:
        """One level of indentation."""
        if self.is_json:
            nested = re.search(r"(?m)^([ \t]*)\S*[{\[][ \t]*\n\1([ \t]+)", self._sample)
        else:
            nested = re.search(r"(?m)^( *)[^\s#-][^\n#]*: *(?:#.*)?\n(?> *(?:#.*)?\n)*+\1( +)[^\s#-]", self._sample)
        return nested[2] if nested else "  "

    @cached_property
    def dash(self) -> str | None:
        """The text that opens a list's item, from its key's column on; None where lists of scalars go in brackets."""
        if re.search(r"""(?m)^ *["']?(?:required|enum|tags)["']?: *\[[^\]]""", self._sample):
            return None
        listed = re.search(r"(?m)^( *)[^\s#-][^\n#]*: *\n\1( *- +)\S", self._sample)
        return listed[2] if listed else None

    @cached_property
    def quote(self) -> str:
        double, single = (self._sample.count(f": {mark}") + self._sample.count(f"{mark}:") for mark in "\"'")
        return "'" if single > double and not self.is_json else '"'

    def scalar(self, value: Any, like: str = "") -> str:
        """A scalar as text, with the quotes of `like`, which is how a neighbour or the old value is written."""
        mark = like[0] if like.startswith(("'", '"')) else ""
        if not isinstance(value, str) or self.is_json:
            return json.dumps(value, ensure_ascii=False)
        if not mark and is_plain(value):
            return value
        if (mark or self.quote) == "'" and value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        return json.dumps(value, ensure_ascii=not value.isprintable())

    def key(self, key: str, like: str = "") -> str:
        """A key as text. The quotes of its neighbour `like` are kept only if both keys need them, or neither does."""
        if key.isdigit() and like.isdigit():
            return key
        return self.scalar(key, like if is_plain(key) == is_plain(like.strip("'\"")) else "")

    def inline(self, value: Any, comma: str = ", ", colon: str = ": ") -> str:
        if isinstance(value, dict):
            members = (self.key(key) + colon + self.inline(member, comma, colon) for key, member in value.items())
            return "{" + comma.join(members) + "}"
        if isinstance(value, list):
            return "[" + comma.join(self.inline(item, comma, colon) for item in value) + "]"
        return self.scalar(value)

    def spread(self, value: Any, indent: str, colon: str = ": ") -> str:
        """Brackets over several lines, for a value that opens on a line with this indentation."""
        if not isinstance(value, (dict, list)) or not value:
            return self.inline(value)
        inner = indent + self.step
        if isinstance(value, dict):
            members = [self.key(key) + colon + self.spread(member, inner, colon) for key, member in value.items()]
        else:
            members = [self.spread(item, inner, colon) for item in value]
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        lead = self.newline + inner
        return opening + lead + f",{lead}".join(members) + self.newline + indent + closing

    def block(self, key: str, value: Any) -> Iterator[str]:
        """The lines of one member of a YAML mapping. `key` is as it will be written."""
        if isinstance(value, dict) and value:
            yield f"{key}:"
            for inner, member in value.items():
                yield from (self.step + line for line in self.block(self.key(inner), member))
        elif isinstance(value, list) and value and self.dash:
            yield f"{key}:"
            yield from (self.dash + self.inline(item) for item in value)
        else:
            yield f"{key}: {self.inline(value)}"


def is_plain(text: str) -> bool:
    """Whether every YAML reader reads the text back unchanged without quotes, in a block and in brackets alike."""
    return bool(_PLAIN(text)) and text.lower() not in _NOT_TEXT
