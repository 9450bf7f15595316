"""The values of `format` that Spectral asserts, as leniently as it does."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Any

import jsonschema_rs

from memind_lint.spectral.javascript.patterns import PatternError, compiled
from memind_lint.spectral.javascript.values import NUMBERS, is_integer

_TIME = r"(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d|23:59:60)(?:\.\d+)?(?:[zZ]|[-+]\d\d(?::?\d\d)?)?"
_ATOM, _LABEL = r"[\w!#$%&'*+/=?^`{|}~-]++", r"(?!-)[a-zA-Z\d-]++(?<!-)"
_FORMS = {
    "byte": r"(?m:.*\n)*?(?>[A-Za-z\d+/]{4})*+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?(?:\n(?s:.*))?",  # any one line
    "email": rf"{_ATOM}(?>\.{_ATOM})*+@{_LABEL}(?>\.{_LABEL})++",
    "hostname": rf"(?=.{{1,253}}\.?\Z)(?!.*[^.]{{64}}){_LABEL}(?>\.{_LABEL})*+\.?",
    "json-pointer-uri-fragment": r"#(?:/(?>[\w.!$&'()*+,;:=@/-]|%[\da-fA-F]{2}|~[01])*+)?",
    "time": _TIME,
    "url": r"(?i:https?|ftp)://(?:[^\s/@]++@)?[^\s/:.{}_]++(?>\.[^\s/:.{}_?#]++)++(?::\d{2,5})?(?:/\S*+)?",
    "uuid": r"(?i:(?:urn:uuid:)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})",
}
_STANDARD = (
    "duration",
    "ipv4",
    "ipv6",
    "json-pointer",
    "relative-json-pointer",
    "uri",
    "uri-reference",
    "uri-template",
)


def _is_date(text: str) -> bool:
    try:
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", text) and date.fromisoformat(text.replace("0000", "2000", 1)))
    except ValueError:
        return False


def _is_date_time(text: str) -> bool:
    return _is_date(text[:10]) and bool(re.fullmatch(rf"[tT\s]{_TIME}", text[10:], re.ASCII))


def _is_pattern(text: str) -> bool:
    try:
        return bool(compiled(text))
    except PatternError:
        return False


@cache
def _test_of(name: str) -> Callable[[str], object] | None:
    if name in _FORMS:
        return re.compile(_FORMS[name], re.ASCII).fullmatch
    if name in _STANDARD:
        return jsonschema_rs.Draft202012Validator({"format": name}, validate_formats=True).is_valid
    return {"date": _is_date, "date-time": _is_date_time, "regex": _is_pattern}.get(name)


def has_format(value: Any, name: str) -> bool:
    if type(value) in NUMBERS:
        is_small = name != "int32" or -(2**31) <= value < 2**31
        return name not in ("int32", "int64") or (is_integer(value) and is_small)
    test = _test_of(name)
    return not test or bool(test(value))
