"""Spectral's dialect of JSONPath, parsed into steps.

Spectral has two engines: a strict one, and a lenient one for paths that the first cannot read or finds too involved.
Where they differ, a path means here what it means to the engine that Spectral would give it to.
"""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from memind_lint.core.address import Key
from memind_lint.core.words import quote
from memind_lint.spectral.jsonpath.filters import Filter, Holder, PathError, Term, parse_filter

_MOST_STEPS = 100
_MOST_RETURNS = 3  # each walks again from every match
_STRICT_NAME = r"""[$\w-]+|'[^']*'|"[^"]*\""""
_STRICT_UNION = re.compile(rf"(?>(?:{_STRICT_NAME}),?)*+", re.ASCII).fullmatch
_STRICT_WORD = re.compile(r"[$\w-]+|\*", re.ASCII).fullmatch
_WORD = re.compile(r"(?:[^.\[\]~^@]|@(?![a-z]+\(\)))+").match
_BRACKETS = re.compile(r"""\[((?>'[^']*'|"[^"]*"|[^\]])*+)\]""").match
_SLICE = re.compile(r"(-?[0-9]{1,9})?:(-?[0-9]{1,9})?(?::([0-9]{1,9})?)?|\(@\.length-([0-9]{1,9})\)").fullmatch
_TYPE_TEST = re.compile(r"@[a-z]+\(\)").match


class Step(NamedTuple):
    """Goes to the members with these names, to those that pass the filter, or with neither to all of them."""

    is_deep: bool  # whether any number of levels may lie before it
    names: tuple[str, ...] | None = None
    filter: Filter | None = None

    @property
    def is_wildcard(self) -> bool:
        return self.names is None and self.filter is None


class Path(NamedTuple):
    steps: tuple[Step, ...]
    parents: int = 0  # how many levels `^` then goes up
    gives_key: bool = False  # `~`
    rest: "Path | None" = None  # what goes on from the parent
    only_if: Filter | None = None  # a type test on what the steps reach
    dead_names: tuple[str, ...] = ()  # those of a union in which Spectral keeps a space or a quote

    @property
    def looks_above(self) -> bool:
        return any(step.filter and step.filter.looks_above for step in self.steps)


def parse_path(text: str, is_lenient: bool = False) -> Path:
    """`is_lenient` is for a `field`, which Spectral always gives to its lenient engine."""
    if not text.startswith("$"):
        raise PathError('a path starts with "$", and an alias with "#"')
    if not is_lenient:
        reader = _Reader(text, is_lenient=False)
        path = reader.path()
        if reader.is_strict and not _is_involved(path.steps):
            return path._replace(steps=_without_deep_wildcards(path.steps))
    return _Reader(text, is_lenient=True).path()


class _Reader:
    def __init__(self, text: str, is_lenient: bool) -> None:
        self.text, self.position = text, 1
        self.is_lenient = is_lenient
        self.is_strict = True  # whether the strict engine could read all so far
        self._dead_names: list[str] = []

    def path(self, returns: int = 0) -> Path:
        steps: list[Step] = []
        only_if = None
        while self.position < len(self.text) and self.text[self.position] not in "~^":
            dots = self._takes(r"\.*")
            is_deep = len(dots) > 1 or (bool(dots) and self.text.startswith("[", self.position))
            if self.text[self.position : self.position + 1] in ("", "~", "^"):
                self.is_strict = self.is_strict and is_deep and not steps
                if is_deep:  # every mapping and list from here down
                    steps.append(Step(True, filter=parse_filter("@object()")[0]))
            elif test := _TYPE_TEST(self.text, self.position):
                self.position = test.end()
                if self.is_lenient and not is_deep:
                    only_if = parse_filter(test[0])[0]
                else:
                    steps.append(Step(is_deep, filter=parse_filter(test[0])[0]))
            elif self.text[self.position] == "[":
                steps.append(self._bracketed(is_deep))
            else:
                steps.append(self._bare(is_deep, dots))
            if len(steps) > _MOST_STEPS:
                raise PathError(f"the path has more than {_MOST_STEPS} steps; shorten it with '..'")
        parents, gives_key = len(self._takes(r"\^*")), bool(self._takes(r"(?:~[~^]*)?"))
        rest = None
        if self.position < len(self.text) and not gives_key:  # the lenient engine stops at `~`
            if returns == _MOST_RETURNS:
                raise PathError(f'the path goes on after "^" more than {_MOST_RETURNS} times; use a filter instead')
            rest = self.path(returns + 1)
        self.is_strict = self.is_strict and not rest and self.position == len(self.text)
        return Path(tuple(steps), parents, gives_key, rest, only_if, tuple(self._dead_names))

    def _takes(self, form: str) -> str:
        taken = re.compile(form).match(self.text, self.position)
        self.position = taken.end() if taken else self.position
        return taken[0] if taken else ""

    def _bare(self, is_deep: bool, dots: str) -> Step:
        if not (word := _WORD(self.text, self.position)):
            raise PathError(f"the path cannot be read from {quote(self.text[self.position :])} on")
        self.position = word.end()
        self.is_strict = self.is_strict and len(dots) in (1, 2) and bool(_STRICT_WORD(word[0]))
        return self._lenient_names(word[0], is_deep)

    def _bracketed(self, is_deep: bool) -> Step:
        if self._takes(r"\[\s*\?\s*\("):
            found, self.position = parse_filter(self.text, self.position - 1)
            if not self._takes(r"\]"):
                raise PathError(f'the filter needs ")]" before {quote(self.text[self.position :])}')
            return Step(is_deep, filter=found)
        if not (brackets := _BRACKETS(self.text, self.position)):
            raise PathError(f'{quote(self.text[self.position :])} lacks its "]"')
        self.position, inside = brackets.end(), brackets[1]
        if bounds := _SLICE(inside):
            return Step(is_deep, filter=_slice(*bounds.groups()))
        if inside.startswith(("(", "?")):
            raise PathError(f"{quote(brackets[0])} is no filter; write [?(...)]")
        self.is_strict = self.is_strict and (inside == "*" or bool(_STRICT_UNION(inside)))
        if self.is_lenient or inside == "*":
            return self._lenient_names(inside, is_deep)
        names = re.findall(_STRICT_NAME, inside)
        return Step(is_deep, tuple(name[1:-1] if name[0] in "'\"" else name for name in names))

    def _lenient_names(self, written: str, is_deep: bool) -> Step:
        """The lenient engine drops only the first and the last quote, and no spaces."""
        names = re.sub(r"""\A['"]|['"]\Z""", "", written).split(",")
        if len(names) > 1:
            self._dead_names += [name.strip(" '\"") for name in names if name != name.strip(" '\"")]
        return Step(is_deep, None if "*" in names else tuple(names))


def _slice(start: str | None, stop: str | None, step: str | None, from_end: str | None) -> Filter:
    first = -int(from_end) if from_end else int(start or 0)
    bounds = slice(first, int(stop) if stop else None, int(step or 1) or 1)

    def holds(value: Any, key: Key, holder: Holder) -> bool:
        return type(key) is int and key in range(len(holder[2]))[bounds]

    return Filter(Term(holds), False)


def _is_involved(steps: tuple[Step, ...]) -> bool:
    """Whether the strict engine passes the path on. It takes one `..`, or `..name` and then one last `..`."""
    deep = [index for index, step in enumerate(steps) if step.is_deep]
    if len(deep) < 2:
        return False
    first, last = steps[deep[0]], steps[-1]
    between = steps[deep[0] + 1 : -1]
    return (
        len(first.names or ()) != 1
        or not last.is_deep
        or last.is_wildcard
        or any(step.is_deep == (step.filter is not None or len(step.names or ()) > 1) for step in between)
    )


def _without_deep_wildcards(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The strict engine reads `..*.name` as `..name`."""
    kept = list(steps[:1])
    for before, step in pairwise(steps):
        if before.is_deep and before.is_wildcard:
            kept[-1] = step._replace(is_deep=True)
        else:
            kept.append(step)
    return tuple(kept)
