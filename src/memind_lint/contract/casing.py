"""Naming styles: whether a name follows one, and how it would be spelt in it."""

import re
from collections.abc import Callable, Container, Iterable
from functools import cache, lru_cache

from memind_lint.contract.standard_names import is_reserved
from memind_lint.core.words import quote

_WORDS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z0-9]*[A-Z][0-9]*(?![a-z])|[A-Z]?[a-z0-9]+").findall
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+").sub
# Signs, brackets and dots, as in `-weight`, `$top`, `tagId[]`, `range.min`, `name:asc` and `sentAt>=`.
_SYNTAX = r"(?:^|(?<=[,\[]))-|[][(){}.,:*+$@<>=!~]+"
_QUERY_SYNTAX = _SYNTAX + r"|(?<=[^\W_])__(?=[^\W_])"  # Django's lookups: `weight__gte`
# A respelling would drop any other mark, and with it the meaning of `C#`, `n/a` or `_rev`.
_PLAIN_WORDS = r"[A-Za-z0-9]+(?:[-_ ]+[A-Za-z0-9]+)*"


class Exempt:
    """Names or values that fit every style. One that ends in `*` stands for all that begin so."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(names)
        self._starts = tuple(name[:-1] for name in self._names if name.endswith("*") and name != "*")

    def __contains__(self, name: str) -> bool:
        return name in self._names or name.startswith(self._starts)


class Casing:
    """`allows` tests the bare style. `fits` is what rules ask, and judges only what the API's owner chose."""

    def __init__(self, name: str, pattern: str, join: Callable[[list[str]], str], exempt: Exempt, syntax: str) -> None:
        self.name = name
        self._join = join
        self._syntax = f"({syntax})"
        self.exempt = exempt
        self.allows: Callable[[str], object] = re.compile(pattern).fullmatch
        # The same few names recur throughout a document.
        self.fits = cache(self._fits)
        self.corrected = cache(self._corrected)
        self.complaint = cache(self._complaint)

    def _fits(self, name: str) -> bool:
        if self.allows(name) or name in self.exempt:
            return True
        return all(map(self._fits_part, self._split(name)[::2])) or is_reserved(name)

    def _split(self, name: str) -> list[str]:
        """The words, with the syntax between them at the odd positions."""
        return [name] if name.isidentifier() and "__" not in name else re.split(self._syntax, name)

    def _fits_part(self, part: str) -> bool:
        """What has no letter, such as a date or the empty string, has no casing."""
        return bool(self.allows(part)) or not any(map(str.isalpha, part))

    def _corrected(self, name: str) -> str | None:
        """What a miscased name becomes, with its syntax kept; None if it fits, or more than spelling must change."""
        if self.fits(name):
            return None
        parts = self._split(name)
        for index, part in enumerate(parts):
            if index % 2 == 0 and not self._fits_part(part):
                if not (spelt := re.fullmatch(_PLAIN_WORDS, part) and self.respell(part)):
                    return None
                parts[index] = spelt
        return "".join(parts)

    def respell(self, name: str) -> str | None:
        """The name in this style, or None where that would lose letters or still not conform."""
        words = list(map(str.lower, _WORDS(name)))
        spelt = self._join(words) if words and name.isascii() else ""
        return spelt if self.allows(spelt) else None

    def suffix(self, word: str) -> str:
        """How a lower-case word is written at the end of a longer name: `At`, `_at`."""
        return self._join(["x", word])[1:]

    def advice(self, name: str) -> str:
        """The end of a message about a name that is not in this style."""
        spelt = self.corrected(name)
        return f'is not {self.name}; use "{spelt}"' if spelt else f"is not {self.name}; rename it"

    def complaint_among(self, name: str, taken: Container[str]) -> str:
        """The complaint about a name whose respelling may be in use beside it."""
        if (twin := self.corrected(name)) and twin in taken:
            return f"{quote(name)} is not {self.name}; drop it for {quote(twin)}, or rename it"
        return self.complaint(name)

    def _complaint(self, name: str) -> str:
        return f"{quote(name)} {self.advice(name)}"


def _camel(words: list[str]) -> str:
    return words[0] + "".join(map(str.capitalize, words[1:]))


_STYLES: dict[str, tuple[str, Callable[[list[str]], str]]] = {
    "camelCase": (r"[a-z][a-zA-Z0-9]*", _camel),
    "PascalCase": (r"[A-Z][a-zA-Z0-9]*", lambda words: _camel(["", *words])),
    "snake_case": (r"[a-z][a-z0-9]*(_[a-z0-9]+)*", "_".join),
    "lower_snake_case": (r"[a-z0-9]+(_[a-z0-9]+)*", "_".join),
    "UPPER_SNAKE_CASE": (r"[A-Z0-9]+(_[A-Z0-9]+)*", lambda words: "_".join(words).upper()),
    "kebab-case": (r"[a-z0-9]+(-[a-z0-9]+)*", "-".join),
}
CASING_NAMES = tuple(_STYLES)


@lru_cache(maxsize=16)  # so that an editor's next run finds its names judged
def casing(name: str, exempt: frozenset[str] = frozenset(), of_parameters: bool = False) -> Casing:
    """A style by its name. Whatever is `exempt` fits it."""
    return Casing(name, *_STYLES[name], Exempt(exempt), _QUERY_SYNTAX if of_parameters else _SYNTAX)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without its casing, so that `page_size` and `pageSize` compare equal."""
    return _NOT_ALPHANUMERIC("", name).lower()


def folded(values: Iterable[object]) -> frozenset[str]:
    """Names or enum values without their casing."""
    return frozenset(fold(str(value)) for value in values)


def is_identifier(name: str) -> bool:
    return name in ("id", "Id", "ID") or name.endswith(("Id", "_id", "ID"))
