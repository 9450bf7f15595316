"""Which paths a contract covers."""

import re
from collections.abc import Iterable, Sequence


class Scope:
    def __init__(self, prefixes: Sequence[str], excluded: Sequence[str]) -> None:
        self.prefixes = prefixes
        self._prefix = _any_of(
            re.escape(prefix.rstrip("/")).replace(r"\{n\}", "[0-9]+") + "(?=/|$)" for prefix in prefixes
        )
        self._excluded = _any_of(_glob(pattern) + r"\Z" for pattern in excluded)

    def prefix_of(self, path: str, bases: Iterable[str] = ()) -> str | None:
        """The contract's prefix as it stands in a path, such as `/open/v1`, with or without a server's base path."""
        if match := self._prefix.match(path):
            return match[0]
        for base in bases:
            match = self._prefix.search(base + path)
            if match and match.start() <= len(base):
                return match[0]
        return None

    def excludes(self, path: str, bases: Iterable[str] = ()) -> bool:
        """Whether the settings leave this path out."""
        return any(self._excluded.match(base + path) for base in ("", *bases))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)")


def _glob(pattern: str) -> str:
    """`*` stays within a segment and `**` crosses them; `/a/**` also matches `/a`."""
    wildcards = {"/**": "(?:/.*)?", "**": ".*", "*": "[^/]*"}
    return "".join(wildcards.get(part) or re.escape(part) for part in re.split(r"(/\*\*|\*\*|\*)", pattern))
