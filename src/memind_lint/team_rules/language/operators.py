"""The operators that test one value. An absent value fails all but `excludes`, `max-length` and `present: false`."""

from collections.abc import Callable
from functools import partial
from operator import ge, le
from typing import Any

from memind_lint.config.value import ConfigValue
from memind_lint.contract.casing import CASING_NAMES, casing
from memind_lint.core.words import quote, quoted, suggestion
from memind_lint.team_rules.language.attributes import CHOICES, KINDS
from memind_lint.team_rules.language.patterns import searcher

Predicate = Callable[[Any], object]
Test = tuple[Predicate, str]  # with what it demands, to follow "must"
Member = tuple[Any, Predicate]  # what is looked for, and whether a value holds it


def family(kind: str) -> str:
    """The family of a kind, which decides its operators: `text`, `number`, `flag`, `data`, `list` or `object`."""
    if kind[0] in "[{":
        return "list"
    if kind in CHOICES or kind == "token":
        return "text"
    return "object" if kind in KINDS and kind != "data" else kind


def _operand(written: ConfigValue, kind: str) -> Any:
    """A value to compare with, as the model spells it. One that nothing could ever equal is refused."""
    value, wanted = written.value, family(kind)
    if wanted == "text" and type(value) in (str, int, float):
        value = str(value).lower() if kind in ("method", "token") else str(value)
        if kind == "token" and ";" in value:
            raise written.mistake((), f"this is read without parameters; write {quote(value.partition(';')[0])}")
        if kind in CHOICES and value not in CHOICES[kind]:
            hint = suggestion(value, CHOICES[kind]) or f"; use {quoted(CHOICES[kind], 'or', 12)}"
            raise written.mistake((), f"there is no {kind} {quote(value)}{hint}")
        return value
    if type(value) in {"number": (int, float), "flag": (bool,), "data": (str, int, float, bool)}.get(wanted, ()):
        return value
    hint = "; to ask whether it is there, write {present: true} or {present: false}"
    name = {"text": "text", "number": "a number", "flag": "true or false"}.get(wanted, "a single value")
    is_presence = value is None or isinstance(value, bool)
    raise written.mistake((), f"must be {name}, not {quote(value)}{hint if is_presence else ''}")


def _operands(written: ConfigValue, kind: str) -> list[Any]:
    if not isinstance(written.value, list):
        return [_operand(written, kind)]
    if not written.value:
        raise written.mistake((), "must not be empty")
    return [_operand(item, kind) for item in written.items()]


def members(written: ConfigValue, kind: str) -> list[Member]:
    """The operands of `includes` and its kin, each with its test: a part of a text, a name, or a member of a list."""
    if kind in ("[status]", "{response}"):
        return [(status, partial(_has_status, _covered([status]))) for status in _operands(written, "status")]
    if kind == "[parameter]":
        return [(name, partial(_has_parameter, name)) for name in _operands(written, "text")]
    inner = kind[1:-1] if kind[0] == "[" else kind if kind in ("data", "token") else "text"
    if family(inner) == "object":
        raise written.mistake((), f'each {inner} here is an object; use "some" or "each" with a condition')
    return [(member, partial(_has, member)) for member in _operands(written, inner)]


def _covered(statuses: list[str]) -> frozenset[str]:
    """The statuses with their ranges expanded: `4XX` stands for itself and for each status in it."""
    return frozenset(one for one in CHOICES["status"] if one in statuses or f"{one[0]}XX" in statuses)


def _has_status(wanted: frozenset[str], statuses: Any) -> bool:
    return not wanted.isdisjoint(statuses or ())


def _has_parameter(name: str, parameters: Any) -> bool:
    return any(
        one.name == name or (one.location == "header" and one.name.lower() == name.lower()) for one in parameters or ()
    )


def _has(member: Any, value: Any) -> bool:
    return hasattr(value, "__contains__") and (member if type(value) is list else str(member)) in value


def _one_of(written: ConfigValue, kind: str) -> Test:
    wanted = _operands(written, kind)
    demand = f"be {quoted(wanted, 'or')}"
    if kind != "data":
        return (_covered(wanted) if kind == "status" else frozenset(wanted)).__contains__, demand
    # In Python, True equals 1.
    return lambda value: any(value == one and (type(value) is bool) == (type(one) is bool) for one in wanted), demand


def _matches(written: ConfigValue, kind: str) -> Test:
    pattern = _operand(written, "text")
    search = searcher(pattern, written)
    return lambda value: type(value) is str and search(value), f"match /{pattern}/"


def _affix(has: Callable[[str, tuple[str, ...]], bool], verb: str, written: ConfigValue, kind: str) -> Test:
    affixes = tuple(_operands(written, "token" if kind == "token" else "text"))
    if "" in affixes:
        raise written.mistake((), "empty text would always match; give some text")
    return lambda value: type(value) is str and has(value, affixes), f"{verb} with {quoted(affixes, 'or')}"


def _casing(written: ConfigValue, kind: str) -> Test:
    name = _operand(written, "text")
    if name not in CASING_NAMES:
        hint = suggestion(name, CASING_NAMES, 0.5) or f"; use {quoted(CASING_NAMES, 'or')}"
        raise written.mistake((), f"there is no casing {quote(name)}{hint}")
    allows = casing(name).allows
    return lambda value: type(value) is str and allows(value), f"be {name}"


def _bound(compare: Callable[[Any, Any], bool], words: str, written: ConfigValue, kind: str) -> Test:
    limit = _operand(written, "number")
    return lambda value: type(value) in (int, float) and compare(value, limit), f"be {words} {limit}"


def _length(compare: Callable[[Any, Any], bool], words: str, written: ConfigValue, kind: str) -> Test:
    limit = _operand(written, "number")
    if type(limit) is not int or limit < 0:
        raise written.mistake((), f"must be a whole number from 0 up, not {quote(limit)}")
    demand = f"have a length of {words} {limit}"
    return lambda value: compare(len(value) if hasattr(value, "__len__") else 0, limit), demand


def is_present(value: Any) -> bool:
    """Blank text counts as absent, and so does a list that holds nothing else."""
    if type(value) is str:
        return bool(value) and not value.isspace()
    if type(value) is list:
        return any(map(is_present, value))
    return value is not None and (not hasattr(value, "__len__") or len(value) > 0)


def _present(written: ConfigValue, kind: str) -> Test:
    if not _operand(written, "flag"):
        return lambda value: not is_present(value), "be absent"
    return is_present, "be present"


def _includes_any(written: ConfigValue, kind: str) -> Test:
    wanted, tests = zip(*members(written, kind), strict=True)
    return lambda value: any(has(value) for has in tests), f"include {quoted(wanted, 'or')}"


# Each with the families that it suits. All of them suit `data`.
OPERATORS: dict[str, tuple[Callable[[ConfigValue, str], Test], tuple[str, ...]]] = {
    "equals": (_one_of, ("text", "number", "flag")),
    "one-of": (_one_of, ("text", "number")),
    "present": (_present, ("text", "number", "list", "object")),
    "matches": (_matches, ("text",)),
    "starts-with": (partial(_affix, str.startswith, "start"), ("text",)),
    "ends-with": (partial(_affix, str.endswith, "end"), ("text",)),
    "casing": (_casing, ("text",)),
    "at-least": (partial(_bound, ge, "at least"), ("number",)),
    "at-most": (partial(_bound, le, "at most"), ("number",)),
    "min-length": (partial(_length, ge, "at least"), ("text", "list")),
    "max-length": (partial(_length, le, "at most"), ("text", "list")),
    "includes-any": (_includes_any, ("text", "list")),
}
