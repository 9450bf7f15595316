"""JavaScript's regular expressions.

regress reads them as they are and starts at once, but backtracks without limit. So it matches only where the pattern's
form bounds its work. For the rest, the pattern is translated for an engine that can give up.
"""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from memind_lint.core.cached import cached_property
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote
from memind_lint.model.validate.patterns import longest_safe_text
from memind_lint.spectral.javascript.values import UNDEFINED

_MOST_SECONDS = 2.0  # for one search
_LONGEST_FOR_REGRESS = 1000  # characters of a pattern, which it compiles by recursion
_LARGEST_COUNT = 1_000_000  # the engine lays out a repeat's least count when it compiles

_SPACES = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_CLASSES = {"d": "[0-9]", "w": "[0-9A-Za-z_]", "s": f"[{_SPACES}]"}
_CLASSES |= {letter.upper(): f"[^{members[1:]}" for letter, members in _CLASSES.items()}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v", "0": "\0"}
_ESCAPE = r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|c[A-Za-z]|[pPu]\{[\w=]+\}|k<\w+>|[1-9][0-9]?|.)"
_REPEAT = r"(?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})\??"
_TOKEN = rf"(?s){_ESCAPE}|\[(?>\\.|[^\]\\])*+\]|\(\?(?:<[=!]|<\w+>|.)|({_REPEAT})|."
_MEMBER = rf"(?s)({_ESCAPE}|.)(?:-({_ESCAPE}|.))?"


class PatternError(LintError):
    """JavaScript would not compile the pattern either."""


class Pattern:
    def __init__(self, source: str, flags: str = "") -> None:
        from regress import Regex, RegressError

        if len(set(flags)) < len(flags) or not set(flags) <= set("dgimsuvy"):
            raise PatternError(f"{quote(flags)} are not the flags of a pattern")
        self.source, self.flags = source, flags
        self._longest = longest_safe_text(source) if len(source) < _LONGEST_FOR_REGRESS and "y" not in flags else -1
        self._find: Any = None
        with suppress(RegressError, UnicodeEncodeError):
            self._find = self._longest > 0 and Regex(source, flags).find
        if not self._find:
            self._longest, self._compiled = -1, self._compiled  # a mistake shows now, and not at the first text

    @cached_property
    def _compiled(self) -> Any:
        import regex

        try:
            options = regex.V1 | (regex.IGNORECASE if "i" in self.flags else 0)
            return regex.compile(_translated(self.source, self.flags), options)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise PatternError(f"{quote(self.source)} is not a JavaScript pattern: {cause}") from None

    def test(self, text: str) -> bool:
        return (self._find(text) if self._suits_regress(text) else self.search(text)) is not None

    def groups(self, text: str) -> list[Any] | None:
        """What `exec` gives: the match, and then each group."""
        if not self._suits_regress(text):
            return (match := self.search(text)) and [match[0], *match.groups(UNDEFINED)]
        if not (match := self._find(text)):
            return None
        spans = map(match.group, range(self._group_count + 1))
        return [text.encode()[span].decode() if span else UNDEFINED for span in spans]

    @cached_property
    def _group_count(self) -> int:
        tokens = (match[0] for match in re.finditer(_TOKEN, self.source))
        return sum(token == "(" or (token[0] == "(" and token[-1] == ">") for token in tokens)

    def _suits_regress(self, text: str) -> bool:
        """Whether regress may match a text: a short one, without half of a surrogate pair."""
        return len(text) <= self._longest and (text.isascii() or not re.search(r"[\ud800-\udfff]", text))

    def search(self, text: str) -> Any:
        try:
            return self._compiled.search(text, timeout=_MOST_SECONDS)
        except (TimeoutError, MemoryError):
            raise self._too_slow(text) from None

    def all_matches(self, text: str) -> list[Any]:
        try:
            return list(self._compiled.finditer(text, timeout=_MOST_SECONDS))
        except (TimeoutError, MemoryError):
            raise self._too_slow(text) from None

    def _too_slow(self, text: str) -> LintError:
        return LintError(
            f"the pattern {quote(self.source)} took more than {_MOST_SECONDS:g} s on {quote(text)}; "
            "rewrite it so that no repeat lies inside another"
        )

    def __str__(self) -> str:
        return f"/{self.source}/{self.flags}"


@lru_cache(maxsize=1024)
def compiled(source: str, flags: str = "") -> Pattern:
    return Pattern(source, flags)


def _translated(source: str, flags: str) -> str:
    is_unicode = "u" in flags or "v" in flags
    plain = {
        ".": "(?s:.)" if "s" in flags else r"[^\n\r\u2028\u2029]",
        "^": r"(?<![^\n\r])" if "m" in flags else r"\A",
        "$": r"(?![^\n\r])" if "m" in flags else r"\Z",
        r"\b": r"(?a:\b)",
        r"\B": r"(?a:\B)",
        **{mark: mark for mark in ("(", ")", "|", "(?:", "(?=", "(?!", "(?<=", "(?<!")},
    }
    parts: list[str] = []
    follows_repeat, count = False, 1
    for match in re.finditer(_TOKEN, source):
        token = match[0]
        if match[1]:
            least = re.match(r"\{([0-9]+)", token)
            count = (count if parts[-1:] == [")"] else 1) * max(1, int(least[1][:9]) if least else 1)
            if follows_repeat or parts[-1:] == ["("] or count > _LARGEST_COUNT:
                raise ValueError(f"{quote(token)} has nothing to repeat" if count <= _LARGEST_COUNT else "too large")
            parts.append(token)
        elif token in plain:
            parts.append(plain[token])
        elif token in ("[", "\\") or (token.startswith("(?") and not token.endswith(">")):
            raise ValueError(f"{quote(token)} is out of place")
        elif token.startswith("(?"):
            parts.append(f"(?P{token[2:]}")
        elif token.startswith("["):
            parts.append(_character_class(token[1:-1], is_unicode))
        elif token.startswith("\\k<"):
            parts.append(f"(?P={token[3:-1]})")
        elif token[0] == "\\" and token[1] in "123456789":
            parts.append(f"(?({token[1:]}){token})")  # a group that took no part matches the empty text
        else:
            parts.append(_atom(token, is_unicode))
        follows_repeat = bool(match[1])
    return rf"\A(?:{''.join(parts)})" if "y" in flags else "".join(parts)


def _character_class(body: str, is_unicode: bool) -> str:
    negation = "^" if body.startswith("^") else ""
    members = []
    for first, last in re.findall(_MEMBER, body[len(negation) :]):
        ends = [_atom("\b" if end == r"\b" else end, is_unicode) for end in (first, last) if end]
        is_range = not any(end.startswith(("[", r"\p", r"\P")) for end in ends)
        members.append(("-" if is_range else r"\-").join(ends))
    if not members:
        return "(?s:.)" if negation else "(?!)"
    return f"[{negation}{''.join(members)}]"


def _atom(token: str, is_unicode: bool) -> str:
    """One character or class of them. An escape that JavaScript does not know stands for its letter."""
    if len(token) > 1:
        letter, rest = token[1], token[2:]
        if letter in _CLASSES:
            return _CLASSES[letter]
        if is_unicode and letter in "pP":
            return token
        if rest and letter in "xu" and (is_unicode or rest[0] != "{"):
            token = chr(int(rest.strip("{}"), 16))
        else:
            token = chr(ord(rest) % 32) if rest and letter == "c" else _CONTROLS.get(letter, letter) + rest
    return "".join(one if one.isalnum() else f"\\U{ord(one):08x}" for one in token)
