"""The JavaScript methods and global functions that a filter may call."""

import math
import re
from collections.abc import Callable
from typing import Any

from memind_lint.spectral.javascript.patterns import Pattern, PatternError, compiled
from memind_lint.spectral.javascript.values import (
    UNDEFINED,
    as_number,
    as_text,
    is_integer,
    is_truthy,
    member,
    strictly_equal,
)

Method = Callable[..., Any]


def _position(value: Any, default: int = 0) -> int:
    number = default if value is UNDEFINED else as_number(value)
    return 0 if number != number else int(max(-(2**53), min(number, 2**53)))


def _pattern(value: Any) -> Pattern:
    try:
        return value if type(value) is Pattern else compiled(as_text(value))
    except PatternError:
        raise TypeError from None


def _groups(match: Any) -> Any:
    return match and [match[0], *match.groups(UNDEFINED)]


def _match(text: str, pattern: Any) -> Any:
    pattern = _pattern(pattern)
    if "g" in pattern.flags:
        return [match[0] for match in pattern.all_matches(text)] or None
    return _groups(pattern.search(text))


def _split(text: str, separator: Any = UNDEFINED, most: Any = UNDEFINED) -> list[str]:
    if type(separator) is Pattern:
        pieces, start = [], 0
        for match in separator.all_matches(text):
            if match.end() > start and match.start() < len(text):
                pieces += [text[start : match.start()], *match.groups(UNDEFINED)]
                start = match.end()
        pieces.append(text[start:])
    else:
        pieces = [text] if separator is UNDEFINED else text.split(as_text(separator)) if separator != "" else list(text)
    return pieces[: _position(most, len(pieces))]


def _replace(text: str, old: Any, new: Any, everywhere: bool = False) -> str:
    if type(old) is not Pattern:
        return text.replace(as_text(old), as_text(new), -1 if everywhere else 1)
    for match in reversed(old.all_matches(text)[: None if "g" in old.flags else 1]):
        groups = {f"${index}": group or "" for index, group in enumerate(match.groups(), 1)} | {"$&": match[0]}
        filled = "".join(groups.get(piece, piece) for piece in re.split(r"(\$[&1-9])", as_text(new)))
        text = text[: match.start()] + filled + text[match.end() :]
    return text


def _slice(items: Any, start: Any = 0, end: Any = UNDEFINED) -> Any:
    return items[_position(start) : _position(end, len(items))]


def _substring(text: str, start: Any, end: Any = UNDEFINED) -> str:
    first, last = sorted((max(0, _position(start)), max(0, _position(end, len(text)))))
    return text[first:last]


def _index_in(items: list[Any], wanted: Any) -> int:
    return next((index for index, item in enumerate(items) if strictly_equal(item, wanted)), -1)


def _parse_number(form: str, value: Any) -> float:
    number = re.match(form, as_text(value).strip())
    return float(number[0]) if number else math.nan


def _keys(value: Any) -> list[str]:
    if value is None or value is UNDEFINED:
        raise TypeError
    return list(value) if type(value) is dict else list(map(str, range(len(value)))) if type(value) is list else []


_ANY: dict[str, Method] = {
    "toString": as_text,
    "hasOwnProperty": lambda holder, key: member(holder, as_text(key)) is not UNDEFINED,
}
_SEQUENCE: dict[str, Method] = {
    "at": lambda items, index: member(items, at if (at := _position(index)) >= 0 else at + len(items)),
    "slice": _slice,
}
_TEXT: dict[str, Method] = {
    "charAt": lambda text, index=0: member(text, _position(index)) or "",
    "concat": lambda text, *others: text + "".join(map(as_text, others)),
    "endsWith": lambda text, end: text.endswith(as_text(end)),
    "includes": lambda text, part: as_text(part) in text,
    "indexOf": lambda text, part, start=0: text.find(as_text(part), max(0, _position(start))),
    "lastIndexOf": lambda text, part: text.rfind(as_text(part)),
    "match": _match,
    "replace": _replace,
    "replaceAll": lambda text, old, new: _replace(text, old, new, everywhere=True),
    "search": lambda text, pattern: match.start() if (match := _pattern(pattern).search(text)) else -1,
    "split": _split,
    "startsWith": lambda text, part, start=0: text.startswith(as_text(part), max(0, _position(start))),
    "substr": lambda text, start, *size: _substring(_slice(text, start), 0, *size),
    "substring": _substring,
    "toLocaleLowerCase": str.lower,
    "toLocaleUpperCase": str.upper,
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
    "trim": str.strip,
    "trimEnd": str.rstrip,
    "trimStart": str.lstrip,
}
_LIST: dict[str, Method] = {
    "includes": lambda items, wanted: _index_in(items, wanted) >= 0,
    "indexOf": _index_in,
    "join": lambda items, *glue: as_text((*glue, ",")[0]).join("" if item is None else as_text(item) for item in items),
}
_PATTERN: dict[str, Method] = {
    "exec": lambda pattern, text: _groups(pattern.search(as_text(text))),
    "test": lambda pattern, text: pattern.search(as_text(text)) is not None,
}

METHODS: dict[type, dict[str, Method]] = {
    str: _ANY | _SEQUENCE | _TEXT,
    list: _ANY | _SEQUENCE | _LIST,
    Pattern: _ANY | _PATTERN,
    **dict.fromkeys((dict, int, float, bool), _ANY),
}
FUNCTIONS: dict[str, Method] = {
    "Array.isArray": lambda value: type(value) is list,
    "Boolean": is_truthy,
    "Number": as_number,
    "Number.isInteger": is_integer,
    "Object.keys": _keys,
    "String": as_text,
    "isNaN": lambda value: as_number(value) != as_number(value),
    "parseFloat": lambda value: _parse_number(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", value),
    "parseInt": lambda value, *_: _parse_number(r"[-+]?[0-9]+", value),
}
