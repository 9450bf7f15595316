"""The JavaScript methods and global functions that a filter may call, each with all the arguments that it has there."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

from memind_lint.core.errors import LintError
from memind_lint.spectral.javascript.patterns import Pattern, PatternError, compiled
from memind_lint.spectral.javascript.values import (
    UNDEFINED,
    as_number,
    as_text,
    is_integer,
    is_truthy,
    joined,
    member,
    strictly_equal,
)

Method = Callable[..., Any]

_REPLACED = re.compile(r"(\$(?:[$&`']|[0-9]{1,2}|<\w*>))")
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


class ThrownError(Exception):
    """JavaScript throws here, since a value has another type than the expression expects."""


def taking(count: int, method: Method) -> Method:
    """For calls with so many arguments. As in JavaScript, the missing ones are undefined and further ones unused."""
    code = method.__code__
    if count == code.co_argcount or method is _concat:
        return method
    missing = (UNDEFINED,) * (code.co_argcount - count)
    return lambda *given: method(*given[: code.co_argcount], *missing)


def _position(value: Any, default: int = 0) -> int:
    number = default if value is UNDEFINED else as_number(value)
    return 0 if number != number else int(max(-(2**53), min(number, 2**53)))


def _within(text: str, value: Any, default: int = 0) -> int:
    return max(0, min(_position(value, default), len(text)))


def _pattern(value: Any) -> Pattern:
    try:
        return value if type(value) is Pattern else compiled("" if value is UNDEFINED else as_text(value))
    except PatternError as error:
        raise LintError(f"{error}; correct it") from None


def _plain(value: Any) -> str:
    if type(value) is Pattern:
        raise LintError(f'the pattern {value} stands where a text must; use "match"')
    return as_text(value)


def _match(text: str, pattern: Any) -> Any:
    pattern = _pattern(pattern)
    if "g" in pattern.flags:
        return [match[0] for match in pattern.all_matches(text)] or None
    return pattern.groups(text)


def _split(text: str, separator: Any, most: Any) -> list[str]:
    if type(separator) is Pattern:
        pieces, start = [], 0
        matches = separator.all_matches(text)
        joined((group for match in matches for group in match.groups("")), source=text)  # groups may overlap
        for match in matches:
            if match.end() > start and match.start() < len(text):
                pieces += [text[start : match.start()], *match.groups(UNDEFINED)]
                start = match.end()
        pieces += [text[start:]] if text or not separator.test("") else []
    else:
        pieces = [text] if separator is UNDEFINED else text.split(mark) if (mark := as_text(separator)) else list(text)
    return pieces[: _position(most, len(pieces)) % 2**32]


def _replace(text: str, old: Any, new: Any, everywhere: bool) -> str:
    if type(old) is Pattern:
        matches = old.all_matches(text)[: None if "g" in old.flags else 1]
    else:
        matches = list(re.finditer(re.escape(as_text(old)), text))[: None if everywhere else 1]
    template = _REPLACED.split(as_text(new))

    def pieces() -> Iterator[str]:
        start = 0
        for match in matches:
            yield text[start : match.start()]
            for index, part in enumerate(template):
                yield _filled(part[1:], match) if index % 2 else part
            start = match.end()
        yield text[start:]

    return joined(pieces(), source=text)


def _filled(mark: str, match: Any) -> Any:
    """What a `$` and this mark stand for in a replacement."""
    if mark[0] == "<":
        return (match.groupdict().get(mark[1:-1]) or "") if match.groupdict() else f"${mark}"
    if mark in "`'":
        return match.string[: match.start()] if mark == "`" else match.string[match.end() :]
    if not mark.isdigit():
        return match[0] if mark == "&" else "$"
    digits = next((one for one in (mark, mark[0]) if 0 < int(one) <= len(match.groups())), None)
    return (match[int(digits)] or "") + mark[len(digits) :] if digits else f"${mark}"


def _slice(items: Any, start: Any, end: Any) -> Any:
    return items[_position(start) : _position(end, len(items))]


def _substring(text: str, start: Any, end: Any) -> str:
    first, last = sorted((_within(text, start), _within(text, end, len(text))))
    return text[first:last]


def _concat(first: Any, *others: Any) -> Any:
    if type(first) is str:
        return first + "".join(map(as_text, others))
    return [item for one in (first, *others) for item in (one if type(one) is list else [one])]


def _last_in_text(text: str, part: Any, last: Any) -> int:
    start = len(text) if math.isnan(as_number(last)) else _within(text, last)
    return text.rfind(as_text(part), 0, start + len(as_text(part)))


def _index_in(items: list[Any], wanted: Any, positions: range) -> int:
    return next((index for index in positions if strictly_equal(items[index], wanted)), -1)


def _first_in(items: list[Any], wanted: Any, start: Any) -> int:
    return _index_in(items, wanted, range(len(items))[_position(start) :])


def _join(items: list[Any], glue: Any) -> str:
    return joined((as_text([item]) for item in items), "," if glue is UNDEFINED else as_text(glue))


def _parse_float(value: Any) -> float:
    number = re.match(r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|Infinity)", as_text(value).strip())
    return float(number[0]) if number else math.nan


def _parse_int(value: Any, radix: Any) -> float:
    text, base = as_text(value).strip().lower(), _position(radix)
    if base in (0, 16) and re.match("[-+]?0x", text):
        text, base = text.replace("0x", "", 1), 16
    base = base or 10
    number = 1 < base <= len(_DIGITS) and re.match(f"[-+]?[{_DIGITS[:base]}]{{1,1100}}", text)
    return as_number(int(number[0], base)) if number else math.nan


def _keys(value: Any) -> list[str]:
    if value is None or value is UNDEFINED:
        raise ThrownError
    return (
        list(value) if type(value) is dict else list(map(str, range(len(value) if type(value) in (list, str) else 0)))
    )


_ANY: dict[str, Method] = {
    "toString": as_text,
    "hasOwnProperty": lambda holder, key: member(holder, as_text(key)) is not UNDEFINED,
}
_SEQUENCE: dict[str, Method] = {
    "at": lambda items, index: member(items, at if (at := _position(index)) >= 0 else at + len(items)),
    "concat": _concat,
    "slice": _slice,
}
_TEXT: dict[str, Method] = {
    "charAt": lambda text, index: member(text, _position(index)) or "",
    "endsWith": lambda text, part, end: text.endswith(_plain(part), 0, _within(text, end, len(text))),
    "includes": lambda text, part, start: _plain(part) in text[_within(text, start) :],
    "indexOf": lambda text, part, start: text.find(as_text(part), _within(text, start)),
    "lastIndexOf": _last_in_text,
    "match": _match,
    "replace": lambda text, old, new: _replace(text, old, new, everywhere=False),
    "replaceAll": lambda text, old, new: _replace(text, old, new, everywhere=True),
    "search": lambda text, pattern: match.start() if (match := _pattern(pattern).search(text)) else -1,
    "split": _split,
    "startsWith": lambda text, part, start: text.startswith(_plain(part), _within(text, start)),
    "substr": lambda text, start, size: _substring(text[_position(start) :], 0, size),
    "substring": _substring,
    **dict.fromkeys(("toLowerCase", "toLocaleLowerCase"), lambda text: text.lower()),
    **dict.fromkeys(("toUpperCase", "toLocaleUpperCase"), lambda text: text.upper()),
    "trim": lambda text: text.strip(),
    "trimEnd": lambda text: text.rstrip(),
    "trimStart": lambda text: text.lstrip(),
}
_LIST: dict[str, Method] = {
    "includes": lambda items, wanted, start: _first_in(items, wanted, start) >= 0,
    "indexOf": _first_in,
    "join": _join,
    "lastIndexOf": lambda items, wanted, last: _index_in(items, wanted, range(len(items))[_position(last, -1) :: -1]),
}
_PATTERN: dict[str, Method] = {
    "exec": lambda pattern, text: pattern.groups(as_text(text)),
    "test": lambda pattern, text: pattern.test(as_text(text)),
}

METHODS: dict[type, dict[str, Method]] = {
    str: _ANY | _SEQUENCE | _TEXT,
    list: _ANY | _SEQUENCE | _LIST,
    Pattern: _ANY | _PATTERN,
    **dict.fromkeys((dict, int, float, bool), _ANY),
}
# Their argument, a radix or a locale, is not built in.
WITHOUT_ARGUMENTS = ("toString", "toLocaleLowerCase", "toLocaleUpperCase")
# A filter cannot call these, but may read one to tell a list from a mapping.
UNCALLABLE_ON_LISTS = ("every", "filter", "find", "findIndex", "flat", "forEach", "map", "push", "reduce", "some")
FUNCTIONS: dict[str, Method] = {
    "Array.isArray": lambda value: type(value) is list,
    "Boolean": is_truthy,
    "Number": as_number,
    "Number.isInteger": is_integer,
    "Object.keys": _keys,
    "String": as_text,
    "isNaN": lambda value: math.isnan(as_number(value)),
    "parseFloat": _parse_float,
    "parseInt": _parse_int,
}
