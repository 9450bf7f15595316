"""Which paths a contract covers, in documents and in code.

A path is under the contract, left out on purpose, or outside the prefixes, which `versioning/path-prefix` reports.
There is no fourth way, so adding a path cannot take another out of the checks in silence.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from memind_lint.core.address import Address

PATH_PREFIX = "versioning/path-prefix"
STAGE = "(?:p[0-9]+)?(?:alpha|beta)[0-9]*"  # what follows the number in `v2alpha`, `v1beta1` and `v1p1beta1`


class Placement:
    """Whether a path is in scope. `Scope.settle` sets `outside`, which depends on the other paths."""

    def __init__(self, prefix: str | None, excluded: bool, exempt: bool) -> None:
        self.prefix = prefix
        self.excluded = excluded  # by the settings
        self.exempt = exempt and prefix is None and not excluded  # by the profile: others fix this address
        self.outside = False

    @property
    def in_scope(self) -> bool:
        return not (self.excluded or self.exempt or self.outside)


class ServedPath(NamedTuple):
    """The subject of `versioning/path-prefix`: a path, or a route in code, of an API that uses the prefixes."""

    path: str
    outside: bool
    address: Address
    reach: int


class Scope:
    """The paths under a contract. Unless `is_enforced`, no rule reports those outside the prefixes, so they stay in."""

    def __init__(
        self, prefixes: Sequence[str], excluded: Sequence[str], exempt: Sequence[str] = (), is_enforced: bool = True
    ) -> None:
        self.prefixes = prefixes
        self.is_enforced = is_enforced
        self._prefix = _any_of(map(_prefix_pattern, prefixes))
        self._excluded = _any_of(_glob(pattern) + r"\Z" for pattern in excluded)
        self._exempt = _any_of(_glob(pattern) + r"/?\Z" for pattern in exempt)

    def settle(self, placements: Collection[Placement]) -> bool:
        """Mark the paths that are outside, and say whether any path lies under the prefixes. If none does, none is."""
        candidates = [one for one in placements if not (one.excluded or one.exempt)]
        has_prefixed = any(one.prefix is not None for one in candidates)
        for one in candidates:
            one.outside = has_prefixed and self.is_enforced and one.prefix is None
        return has_prefixed

    def prefix_of(self, path: str, bases: Iterable[str] = ()) -> str | None:
        """The contract's prefix as it stands in a path, such as `/open/v1`, with or without a server's base path."""
        if match := self._prefix.match(path):
            return match[0]
        for base in bases:
            match = self._prefix.search(base + path)
            if match and match.start() <= len(base):
                return match[0]
        return None

    def spelt(self, number: str) -> list[str]:
        """The prefixes as a message shows them."""
        return [prefix.replace("{n}", number).replace("{stage}", "") for prefix in self.prefixes]

    def excludes(self, path: str, bases: Iterable[str] = ()) -> bool:
        """Whether the settings leave this path out."""
        return any(self._excluded.match(base + path) for base in ("", *bases))

    def exempts(self, path: str, bases: Iterable[str] = ()) -> bool:
        """Whether the profile lists this address as one that others fix, such as `/.well-known/jwks.json`."""
        return any(self._exempt.match(base + path) for base in ("", *bases))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)")


def _prefix_pattern(prefix: str) -> str:
    pattern = re.escape(prefix.rstrip("/")).replace(r"\{n\}", "[0-9]+").replace(r"\{stage\}", f"(?:{STAGE})?")
    return pattern + ("(?=[/:]|$)" if "{stage}" in prefix else "(?=/|$)")  # `/v1:search` is a custom method


def _glob(pattern: str) -> str:
    """`*` stays within a segment and `**` crosses them; `/a/**` also matches `/a`."""
    wildcards = {"/**": "(?:/.*)?", "**": ".*", "*": "[^/]*"}
    return "".join(wildcards.get(part) or re.escape(part) for part in re.split(r"(/\*\*|\*\*|\*)", pattern))
