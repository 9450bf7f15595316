"""Compiles `where` and `require`. `holds` is all that runs on most subjects; the rest explains a failure."""

from collections.abc import Iterable
from typing import Any

from memind_lint.config.value import ConfigValue
from memind_lint.core.gaps import UnknownError
from memind_lint.core.words import quote, quoted
from memind_lint.model.node import value_under
from memind_lint.model.objects.written import Written
from memind_lint.team_rules.language.accessors import known, unknown
from memind_lint.team_rules.language.attributes import KINDS
from memind_lint.team_rules.language.budget import budget
from memind_lint.team_rules.language.operators import OPERATORS, Member, Predicate, family, members
from memind_lint.team_rules.language.paths import AttributePath, Location, split_at_star

_LOGIC = ("not", "any", "all")
_QUANTIFIERS = ("each", "some")
_MEMBERSHIP = ("includes", "excludes")
_TEXT_TESTS = ("matches", "starts-with", "ends-with", "casing")
_MOST_STEPS = 100  # in a path; each "*" nests the calls deeper
_RANGES = (("at-least", "at-most"), ("min-length", "max-length"))
WORDS = (*OPERATORS, *_MEMBERSHIP, *_QUANTIFIERS, "keys", "json-schema", *_LOGIC)

Fault = tuple[Location, Any, "Condition"]  # where, the value there, and what it does not meet


class Condition:
    holds: Predicate
    is_plural = False  # it can fail in several ways at once

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        """The ways in which a value fails this condition."""
        return [(location, value, self)]

    def demand(self, trail: str, is_negated: bool = False) -> str:
        """The condition in words: `summary must be present`."""
        raise NotImplementedError

    def demands(self, trail: str) -> list[str]:
        """The condition in words, one sentence for each thing that can be mended by itself."""
        return [self.demand(trail)]

    def wrong_values(self, value: Any, is_negated: bool = False) -> list[object]:
        """The values that fail the condition, so that a baseline can tell them from other wrong values."""
        return []


class _Test(Condition):
    def __init__(self, holds: Predicate, wording: str) -> None:
        self.holds, self._wording = holds, wording

    def demand(self, trail: str, is_negated: bool = False) -> str:
        return f"{trail or 'it'} must {'not ' * is_negated}{self._wording}"

    def wrong_values(self, value: Any, is_negated: bool = False) -> list[object]:
        if isinstance(value, (str, int, float)):
            return [value]
        members = _scalars(value)
        if not members or bool(self.holds([])) == is_negated:
            return []  # a list that lacks something is no more wrong for what else it holds
        # Where no member fails by itself, as in a list that is too long, they all do.
        return [one for one in members if bool(self.holds([one])) == is_negated] or members


class _Membership(_Test):
    """`includes` or `excludes`. A fault names only the members that are amiss."""

    def __init__(self, wanted: list[Member], includes: bool) -> None:
        self._wanted, self._includes = wanted, includes
        self.is_plural = len(wanted) > 1
        tests = [has for _, has in wanted]
        has_some = _join(tests, needs_all=False)
        wording = f"{'include' if includes else 'exclude'} {quoted(member for member, _ in wanted)}"
        super().__init__(_join(tests, needs_all=True) if includes else lambda value: not has_some(value), wording)

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        amiss = [(member, has) for member, has in self._wanted if has(value) != self._includes]
        yield location, value, _Membership(amiss, self._includes)

    def demands(self, trail: str) -> list[str]:
        return [_Membership([one], self._includes).demand(trail) for one in self._wanted]


class _TextInData(_Test):
    """A test of text, on data that may turn out to be a mapping."""

    def __init__(self, holds: Predicate, wording: str, written: ConfigValue) -> None:
        def checked(value: Any) -> object:
            first = next(iter(value.values()), None) if type(value) is dict else value
            if isinstance(first, Written):  # OpenAPI has an object here, so no document could pass
                advice = 'test names with "keys: {each: …}", or reach a value with a dot'
                raise written.mistake((), f"this tests text, and meets a mapping; {advice}")
            return holds(value)

        super().__init__(checked, wording)

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        if type(value) is dict:
            return [(location, value, _Test(self.holds, f"{self._wording}, but its value is a mapping"))]
        return super().faults(value, location)


class _JsonSchema(_Test):
    def __init__(self, written: ConfigValue) -> None:
        from memind_lint.team_rules.language.json_schema import complaints

        self._complaints = find = complaints(written)
        super().__init__(lambda value: not find(value), "fit the schema")
        self.is_plural = True

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        for route, complaint in self._complaints(value):
            inner = location.below(value, route).called(".".join([location.trail, *map(str, route)]))
            yield inner, value_under(value, route), _Test(lambda _: False, f"fit the schema: {complaint}")


class _Keys(Condition):
    """A condition on the list of a mapping's keys."""

    def __init__(self, inner: Condition) -> None:
        self._inner, self.is_plural = inner, inner.is_plural
        self.holds = lambda value: inner.holds(_keys(value))

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        for inner, wrong, unmet in self._inner.faults(_keys(value), location.called(f"{location.trail}.keys")):
            if type(wrong) is str:
                key = location.into(wrong, value[wrong], value)
                yield key._replace(trail=inner.trail, item=key.address), wrong, unmet
            else:
                yield inner, wrong, unmet

    def demand(self, trail: str, is_negated: bool = False) -> str:
        return self._inner.demand(f"{trail}.keys", is_negated)

    def wrong_values(self, value: Any, is_negated: bool = False) -> list[object]:
        return self._inner.wrong_values(_keys(value), is_negated)


def _keys(value: Any) -> list[str]:
    return list(value.whole() if isinstance(value, Written) else value if hasattr(value, "keys") else ())


class _At(Condition):
    """A condition on an attribute."""

    def __init__(self, path: AttributePath, inner: Condition, may_be_absent: bool) -> None:
        self._path, self._inner, self.is_plural = path, inner, inner.is_plural
        get, holds = path.get, inner.holds
        if may_be_absent:
            self.holds = lambda owner: holds(None if owner is None else get(owner))
        else:
            self.holds = lambda owner: holds(get(owner))

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        return self._inner.faults(None if value is None else self._path.get(value), self._path.follow(value, location))

    def demand(self, trail: str, is_negated: bool = False) -> str:
        return self._inner.demand(f"{trail}.{self._path.text}" if trail else self._path.text, is_negated)

    def wrong_values(self, value: Any, is_negated: bool = False) -> list[object]:
        return self._inner.wrong_values(None if value is None else self._path.get(value), is_negated)


class _Not(Condition):
    def __init__(self, inner: Condition) -> None:
        self._inner = inner
        holds = inner.holds
        self.holds = lambda value: not holds(value)

    def demand(self, trail: str, is_negated: bool = False) -> str:
        return self._inner.demand(trail, not is_negated)

    def wrong_values(self, value: Any, is_negated: bool = False) -> list[object]:
        return self._inner.wrong_values(value, not is_negated)


class _Joined(Condition):
    def __init__(self, parts: list[Condition], needs_all: bool) -> None:
        self._parts, self._needs_all = parts, needs_all
        self.is_plural = needs_all and (len(parts) > 1 or parts[0].is_plural)
        self.holds = _join([part.holds for part in parts], needs_all)

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        if not self._needs_all:
            return super().faults(value, location)
        unmet = (part for part in self._parts if _verdict(part, value) is False)
        return [fault for part in unmet for fault in part.faults(value, location)]

    def demand(self, trail: str, is_negated: bool = False) -> str:
        word = " and " if self._needs_all != is_negated else ", or "
        return word.join(part.demand(trail, is_negated) for part in self._parts)

    def wrong_values(self, value: Any, is_negated: bool = False) -> list[object]:
        amiss = (part for part in self._parts if _verdict(part, value) is is_negated)
        return [found for part in amiss for found in part.wrong_values(value, is_negated)]


def _join(tests: list[Predicate], needs_all: bool) -> Predicate:
    """Joins predicates in pairs, which is quicker than `all`, and by halves, so that a long list does not nest deep."""
    if len(tests) == 1:
        return tests[0]
    first, second = _join(tests[: len(tests) // 2], needs_all), _join(tests[len(tests) // 2 :], needs_all)
    if needs_all:
        return lambda value: first(value) and second(value)
    return lambda value: first(value) or second(value)


class _Quantified(Condition):
    def __init__(self, inner: Condition, written: ConfigValue, needs_all: bool, is_itemised: bool) -> None:
        self._written = written
        self._is_itemised = is_itemised  # each member that fails is a finding of its own, whatever the message
        self._inner, self._needs_all, self.is_plural = inner, needs_all, needs_all
        self.holds = self._holds

    def _holds(self, value: Any) -> bool:
        """A member that is unknown matters only if none of the others settles it."""
        members = _members(value)
        budget.spend(len(members), self._written)
        verdicts = {_verdict(self._inner, member) for member in members.values()}
        if (not self._needs_all) in verdicts:
            return not self._needs_all
        return unknown() if None in verdicts else self._needs_all

    def faults(self, value: Any, location: Location) -> Iterable[Fault]:
        if not self._needs_all:
            yield from super().faults(value, location)
            return
        for key, member in _members(value).items():
            if _verdict(self._inner, member) is False:
                name = key if isinstance(key, str) else member if type(member) is str else getattr(member, "name", key)
                inner = location.into(key, member, value).called(f"{location.trail}[{name}]")
                for found, wrong, unmet in self._inner.faults(member, inner):
                    yield found._replace(item=found.item or inner.address) if self._is_itemised else found, wrong, unmet

    def demand(self, trail: str, is_negated: bool = False) -> str:
        return self._inner.demand(f"{trail}[{'each' if self._needs_all != is_negated else 'some'}]", is_negated)

    def wrong_values(self, value: Any, is_negated: bool = False) -> list[object]:
        members = _members(value).values() if self._needs_all != is_negated else ()
        amiss = (member for member in members if _verdict(self._inner, member) is is_negated)
        return [found for member in amiss for found in self._inner.wrong_values(member, is_negated)]


def _verdict(test: Condition, value: Any) -> bool | None:
    """Whether a condition holds of a value, or None if that cannot be told."""
    try:
        return bool(test.holds(known(value)))
    except UnknownError:
        return None


def _members(value: Any) -> Any:
    return value if hasattr(value, "keys") else dict(enumerate(value)) if type(value) is list else {}


def _scalars(value: Any) -> list[object]:
    """The names in a mapping, or the plain members of a list."""
    members = value if type(value) is list or hasattr(value, "keys") else ()
    return [one for one in members if isinstance(one, (str, int, float))]


def condition(written: ConfigValue, kind: str, may_be_absent: bool = False) -> Condition:
    """A mapping joins attributes and operators with "and". A bare value means `equals`, and a list `one-of`."""
    value = written.value
    if isinstance(value, list) and family(kind) == "object":
        return _listed(written, kind, may_be_absent, needs_all=True)
    if not isinstance(value, dict):
        return _operator("equals", written, kind)
    if not value:
        raise written.mistake((), "this is empty, so it would always hold; add a condition")
    clauses = [_clause(key, written.part(key), kind, may_be_absent) for key in value]
    for least, most in _RANGES:
        if least in value and most in value and value[least] > value[most]:
            raise written.mistake((least,), f"this is above {quote(most)}, so nothing could meet both; correct one")
    return _Joined(clauses, needs_all=True)


def _clause(key: str, written: ConfigValue, kind: str, may_be_absent: bool) -> Condition:
    if key == "not":
        return _Not(condition(written, kind, may_be_absent))
    if key in _LOGIC:
        return _listed(written, kind, may_be_absent, needs_all=key == "all")
    if key in _QUANTIFIERS:
        if family(kind) not in ("list", "data"):
            raise _unsuited(key, written, kind)
        inner = condition(written, _member_kind(kind))
        return _Quantified(inner, written, needs_all=key == "each", is_itemised=kind == "{data}")
    if key in WORDS:
        return _operator(key, written, kind)
    if key.count(".") >= _MOST_STEPS:
        raise written.mistake((), f"this path has more than {_MOST_STEPS} steps; shorten it")
    return _along(key, written, kind, may_be_absent)


def _member_kind(kind: str) -> str:
    return kind if kind == "data" else kind[1:-1]


def _along(text: str, written: ConfigValue, kind: str, may_be_absent: bool, is_continued: bool = False) -> Condition:
    """A condition at the end of a path. `a.*.b` is `b` in each member of `a`."""
    if is_continued and not text:
        return condition(written, kind)
    before, after = split_at_star(text) or (text, None)
    path = AttributePath(before, kind, written, tuple(_suited(kind)), is_continued) if before or after is None else None
    kind = path.kind if path else kind
    if after is None:
        inner = condition(written, kind, may_be_absent=True)
    elif family(kind) in ("list", "data"):
        rest = _along(after, written, _member_kind(kind), False, True)
        inner = _Quantified(rest, written, needs_all=True, is_itemised=True)
    else:
        raise _unsuited("*", written, kind)
    return _At(path, inner, may_be_absent) if path else inner


def _listed(written: ConfigValue, kind: str, may_be_absent: bool, needs_all: bool) -> Condition:
    if not (isinstance(written.value, list) and written.value):
        raise written.mistake((), 'must be a list of conditions, each after a "-"')
    return _Joined([condition(item, kind, may_be_absent) for item in written.items()], needs_all)


def _operator(name: str, written: ConfigValue, kind: str) -> Condition:
    if name not in _suited(kind):
        raise _unsuited(name, written, kind)
    if name in _MEMBERSHIP:
        return _Membership(members(written, kind), includes=name == "includes")
    if name == "keys":
        return _Keys(condition(written, "[status]" if kind == "{response}" else "[text]"))
    if name == "json-schema":
        return _JsonSchema(written)
    test = OPERATORS[name][0](written, kind)
    return _TextInData(*test, written) if kind == "data" and name in _TEXT_TESTS else _Test(*test)


def _suited(kind: str) -> list[str]:
    own = family(kind)
    tests = [name for name, (_, families) in OPERATORS.items() if own in families or own == "data"]
    tests += _MEMBERSHIP if "includes-any" in tests else ()
    tests += ["keys"] * (own == "data" or kind[0] == "{")
    tests += ["json-schema"] * (own in ("data", "text", "number") or kind in ("[text]", "[token]", "[data]"))
    return [*tests, *(_QUANTIFIERS if own in ("list", "data") else ()), *_LOGIC]


def _unsuited(name: str, written: ConfigValue, kind: str) -> Exception:
    what = {"list": "a list", "object": "an object", "number": "a number", "flag": "true or false"}
    advice = f"use {quoted(_suited(kind)[:-3], 'or', 20)}"
    if family(kind) == "object":
        advice = f"test one of its attributes{', such as name' * ('name' in KINDS[kind])}"
    return written.mistake((), f"this is {what.get(family(kind), 'text')}, which {quote(name)} cannot test; {advice}")
