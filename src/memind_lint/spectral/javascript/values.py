"""JavaScript's view of plain values, which filters, core functions and messages all take."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from memind_lint.core.address import Key
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote


class _Undefined:
    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "undefined"


UNDEFINED: Any = _Undefined()
NUMBERS = (int, float)  # compare with `type(value) in`, since a bool is an int too
CONTAINERS = (dict, list)

_LONGEST_TEXT = 1_000_000  # chained calls, or references among lists, can multiply a text without bound
_DECIMAL = re.compile(r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|Infinity)").fullmatch
_PREFIXED = re.compile(r"0(?:[xX][0-9a-fA-F]{1,200}|[oO][0-7]{1,200}|[bB][01]{1,200})").fullmatch
_INDEX = re.compile(r"0|[1-9][0-9]{0,9}").fullmatch
_TYPE_NAMES = {str: "string", int: "number", float: "number", bool: "boolean", _Undefined: "undefined"}


def is_truthy(value: Any) -> bool:
    """An empty list or mapping is true, and NaN is false."""
    return value == value if value else type(value) in CONTAINERS


def type_of(value: Any) -> str:
    return _TYPE_NAMES.get(type(value), "function" if callable(value) else "object")


def is_integer(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def joined(pieces: Iterable[str], glue: str = "", source: str = "") -> str:
    """Refuses a text that grows past the limit, and past the length of the `source` that it is made from."""
    kept, room = [], max(_LONGEST_TEXT, len(source)) + len(glue)
    for piece in pieces:
        kept.append(piece)
        room -= len(piece) + len(glue)
        if room < 0:
            raise LintError(f"a text grows past {_LONGEST_TEXT:,} characters; test the value without building one")
    return glue.join(kept)


def as_text(value: Any) -> str:
    """`String(value)`."""
    kind = type(value)
    if kind is str:
        return value  # type: ignore[no-any-return]
    if kind is list:
        return joined(("" if item is None or item is UNDEFINED else as_text(item) for item in value), ",")
    if kind is dict:
        return "[object Object]"
    if kind is float and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    return json.dumps(value) if kind in (int, float, bool) or value is None else str(value)


def as_number(value: Any) -> float:
    """`Number(value)`."""
    if type(value) in (int, float, bool) or value is None:
        return math.inf * (-1) ** (value < 0) if type(value) is int and value.bit_length() > 1023 else +(value or 0)
    text = as_text(value).strip()
    if _DECIMAL(text):
        return float(text)
    return int(text, 0) if _PREFIXED(text) else math.nan if text else 0


def as_index(key: Key) -> int | None:
    """The list position that a key stands for."""
    return key if isinstance(key, int) else int(key) if _INDEX(key) else None


def strictly_equal(left: Any, right: Any) -> bool:
    """`===`."""
    if type(left) in CONTAINERS or type(left) is bool or type(right) is bool:
        return left is right
    return bool(left == right)


def loosely_equal(left: Any, right: Any) -> bool:
    """`==`."""
    if type(left) is str is type(right):
        return left == right
    if left is None or left is UNDEFINED or right is None or right is UNDEFINED:
        return (left is None or left is UNDEFINED) and (right is None or right is UNDEFINED)
    if type(left) in CONTAINERS:
        return left is right if type(right) in CONTAINERS else loosely_equal(as_text(left), right)
    if type(right) in CONTAINERS:
        return loosely_equal(left, as_text(right))
    return as_number(left) == as_number(right)


def length_of(items: Any) -> int:
    """A text's length is in units of UTF-16."""
    is_wide = type(items) is str and not items.isascii()
    return len(items.encode("utf-16-le", "surrogatepass")) // 2 if is_wide else len(items)


def member(holder: Any, key: Key) -> Any:
    """`holder?.[key]`, for what data holds."""
    kind = type(holder)
    if kind is dict:
        return holder.get(key if type(key) is str else str(key), UNDEFINED)
    if kind is list or kind is str:
        if key == "length":
            return length_of(holder)
        if (index := as_index(key)) is not None and 0 <= index < len(holder):
            return holder[index]
    return UNDEFINED


def printed(value: Any) -> str:
    """A value as Spectral's messages show it."""
    if type(value) is str:
        return json.dumps(value, ensure_ascii=False)
    return "Array[]" if type(value) is list else "Object{}" if type(value) is dict else as_text(value)


def shown(value: Any) -> str:
    """A value as our own messages show it. What a mapping or list holds is left out, as references can multiply it."""
    return ("{...}" if type(value) is dict else "[...]") if value and type(value) in CONTAINERS else quote(value)
