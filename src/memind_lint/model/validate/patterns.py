"""Patterns as ECMA-262 reads them: with the `u` flag, or without it where only that accepts one.

regress implements that standard, but backtracks without limit. So it matches only where the pattern's form bounds its
work. jsonschema-rs, which runs in linear time or gives up, matches the rest.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import jsonschema_rs

from memind_lint.core.cached import cached_property
from memind_lint.core.words import quote

_MOST_STEPS = 10_000_000
_MOST_ALTERNATIVES = 1000  # regress compiles them by recursion, and far more overflow the stack

# An escape or a whole character class, so that what is inside one is not taken for syntax.
_ATOM = r"\\[pPu]\{[^{}]*\}|\\.|\[(?:\\.|[^\]\\])*\]?"
_ESCAPE = r"\\[pP](?:\{[^{}]*\}|[A-Z])|\\x\{|\\."
# Other dialects' syntax, which ECMA-262 rejects or reads as plain characters.
_LITERAL = r"/(?:\^.*|.*[^\\]\$)/[dgimsuvy]*"  # in JavaScript's slashes, with an anchor that they keep from matching
_FOREIGN_LETTERS = frozenset("AEGHKQRXZaehz")
_FOREIGN_SYNTAX = r"\(\?(?:[a-zA-Z-]+\)|P[<=]|[>#|'])|(?:[*+?]|[0-9,]\})\+|\{,[0-9]+\}"
_FOREIGN_CLASS = r"\[:\^?[a-z]+:\]|&&\["
_EQUIVALENTS = {"\\A": "^", "\\z": "$", "\\Z": "$"}


class Pattern:
    """A pattern with an `error` or a `foreign` part says nothing of any text. Each of the two is a message."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._skeleton = _skeleton(source)
        self._regex: Any = None
        self.error = self.foreign = ""
        escapes = re.findall(_ESCAPE, source) if "\\" in source else []
        if source.startswith("/") and re.fullmatch(_LITERAL, source):
            self.foreign = "The slashes around the pattern are read as part of it; remove them, and any flags"
        elif part := next(self._foreign_parts(escapes), ""):
            advice = f"use {quote(_EQUIVALENTS[part])}" if part in _EQUIVALENTS else "write it in that syntax"
            self.foreign = f"In this pattern, {quote(part)} is not ECMA-262's syntax; {advice}"
        elif self._skeleton.count("|") <= _MOST_ALTERNATIVES:
            self._compile(next(filter(_is_property, escapes), ""))

    def _foreign_parts(self, escapes: list[str]) -> Iterator[str]:
        for escape in escapes:
            is_unknown_property = _is_property(escape) and _compiled(escape, "u")[1]
            if is_unknown_property or escape[1] in _FOREIGN_LETTERS or escape == "\\x{":
                yield escape
        # Plain searches first: compiling these expressions would show in a small run.
        if any(mark in self._skeleton for mark in ("(?", "{,", "*+", "++", "?+", "}+")):
            yield from re.findall(_FOREIGN_SYNTAX, self._skeleton)
        if "[:" in self.source or "&&[" in self.source:
            for atom in re.findall(_ATOM, self.source):
                yield from re.findall(_FOREIGN_CLASS, atom[1:])

    def _compile(self, unicode_property: str) -> None:
        self._regex, strict_error = _compiled(self.source, "u")
        if not strict_error:
            return
        regex, error = _compiled(self.source, None)
        if error:
            self.error = f"Pattern {quote(self.source)} is no regular expression ({error}); correct it"
        elif unicode_property:  # without the flag, `\p{L}` would stand for four characters, which nobody means
            fault = f'{quote(unicode_property)} needs the "u" flag, which rejects this pattern ({strict_error})'
            self.foreign = f"{fault}; escape only what is syntax, and each hyphen in a class"
        else:
            self._regex = regex

    @property
    def is_readable(self) -> bool:
        return not (self.foreign or self.error)

    def matches(self, text: str) -> bool | None:
        """Whether the pattern matches somewhere in the text; None if that cannot be told."""
        try:
            if self._regex and len(text) <= self._longest_safe_text:
                return self._regex.find(text) is not None
            # The other engine's word boundaries count letters outside ASCII.
            if not self.is_readable or not self._limited or ("\\b" in self.source.lower() and not text.isascii()):
                return None
            error = next(self._limited.iter_errors(text), None)
        except ValueError:  # half of a surrogate pair
            return None
        return True if error is None else False if error.kind.name == "pattern" else None

    @cached_property
    def _longest_safe_text(self) -> float:
        return longest_safe_text(self.source)

    @cached_property
    def _limited(self) -> Any:
        """The engine with a limit. It has other meanings for `\\<` and `\\>`, and rejects the hyphen in `[\\w-.]`."""
        spelt = re.sub(r"\\([<>])|(\\[dDsSwW])-|\\.", _unambiguous, self.source)
        try:
            return jsonschema_rs.Draft202012Validator({"pattern": spelt})
        except ValueError:
            return None


def _skeleton(source: str) -> str:
    return re.sub(_ATOM, "a", source, flags=re.DOTALL).replace("(?:", "(")


def longest_safe_text(source: str) -> float:
    """For regress. Each repetition may end anywhere in the text, as may the search's start. Each choice doubles that.

    On each of those ways, a count or a reference to a group may read the whole text.
    """
    skeleton = _skeleton(source)
    if re.search(r"\)[*+{]", skeleton) or skeleton.count("|") > _MOST_ALTERNATIVES:
        return -1
    degree = 1 + sum(map(skeleton.count, "*+,")) + bool("{" in skeleton or re.search(r"\\[1-9k]", source))
    choices = min(skeleton.count("?") + skeleton.count("|"), 64)
    return float((_MOST_STEPS / 2**choices / max(len(skeleton), 1)) ** (1 / degree)) - 1


def _compiled(source: str, flags: str | None) -> tuple[Any, str]:
    """The expression, or why it is none. Neither, for a pattern with half of a surrogate pair."""
    from regress import Regex, RegressError

    try:
        return Regex(source, flags), ""
    except RegressError as error:
        return None, str(error).partition(",")[0].rstrip(".").lower()
    except UnicodeEncodeError:
        return None, ""


def _is_property(escape: str) -> bool:
    return escape[1] in "pP" and len(escape) > 2


def _unambiguous(escape: re.Match[str]) -> str:
    return f"\\x{ord(escape[1]):x}" if escape[1] else escape[2] + r"\x2d" if escape[2] else escape[0]


@lru_cache(maxsize=4096)
def read_pattern(source: str) -> Pattern:
    return Pattern(source)


def matches(source: str, text: str) -> bool | None:
    """Whether a pattern matches somewhere in a text; None if that cannot be told."""
    return read_pattern(source).matches(text)
