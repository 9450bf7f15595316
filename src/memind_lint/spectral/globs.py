"""The patterns in an override's `files`, as Spectral reads them."""

import re
from fnmatch import fnmatchcase
from functools import cache

from memind_lint.core.words import quote

_MOST_CHOICES = 1000
_CHOICE = re.compile(r"\{([^{},]*,[^{}]*)\}|([@+?])\(([^()]*)\)").search
_UNBUILT = re.compile(r"[*!]\(.*\)|\{[^{}]*\.\.[^{}/]*\}|\[:[a-z]+:\]").search


class GlobError(ValueError):
    """A pattern that cannot be followed. The message says what to do."""


def matches(path: str, pattern: str) -> bool:
    """A pattern without a slash looks at the file's name alone. Wildcards pass over names that start with a dot."""
    if pattern.startswith("!"):
        return not matches(path, pattern.lstrip("!"))
    names = path.split("/")
    return any(_fits(names if "/" in one else names[-1:], one.split("/")) for one in choices(pattern))


@cache
def choices(pattern: str) -> list[str]:
    """`{a,b}`, `@(a|b)` and `?(a)`, written out."""
    done: list[str] = []
    pending = [pattern]
    while pending:
        one = pending.pop()
        if group := _CHOICE(one):
            options = group[1].split(",") if group[1] else group[3].split("|") + [""] * (group[2] == "?")
            pending += [one[: group.start()] + option + one[group.end() :] for option in options]
        elif form := _UNBUILT(one):
            raise GlobError(f"a pattern cannot use {quote(form[0])} here; list the files, or write a choice as {{a,b}}")
        else:
            done.append(one.replace("[^", "[!"))
        if len(done) + len(pending) > _MOST_CHOICES:
            raise GlobError(f"the pattern makes more than {_MOST_CHOICES:,} choices; use a wildcard for some of them")
    return done


def _fits(names: list[str], parts: list[str]) -> bool:
    reached = {0}  # how many names the parts so far can have taken
    for part in parts:
        if part == "**":
            for index, name in enumerate(names):
                if index in reached and not name.startswith("."):
                    reached.add(index + 1)
        else:
            open_names = ((index, names[index]) for index in reached if index < len(names))
            reached = {
                at + 1 for at, name in open_names if fnmatchcase(name, part) and (name[0] != "." or part[0] == ".")
            }
    return len(names) in reached
