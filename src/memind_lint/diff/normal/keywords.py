"""The JSON Schema keywords that limit a single value: how each is read, and when one limit admits another."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from memind_lint.diff.normal import patterns
from memind_lint.model.objects.body import is_json
from memind_lint.model.schema.bounds import LOWER, UPPER, Bound, Side
from memind_lint.model.schema.keywords import KEYWORD_TYPES, is_number
from memind_lint.model.schema.schema import Schema
from memind_lint.model.validate import assertions

ANY = "any"  # the type of a schema that names none

Raw = dict[str, Any]

_NO_REAL_LIMIT = 2**31 - 1  # what Java's generators write for a size without a maximum
_MATCHES_ALL = ("", ".*", "^.*", "^.*$", "[\\s\\S]*", "^[\\s\\S]*$")
_IDLE_FORMATS = frozenset(("int64", "double"))  # clients assume these where there is no format
# Each format with the one that holds all of its values.
_WIDER_FORMAT = {
    "int8": "int16", "int16": "int32", "int32": "int64", "uint8": "uint16", "uint16": "uint32", "uint32": "uint64",
    "float": "double", "uri": "uri-reference", "uri-reference": "iri-reference", "iri": "iri-reference",
    "email": "idn-email", "hostname": "idn-hostname", "uuid4": "uuid",
}  # fmt: skip
_INTEGER_FORMAT = re.compile("(u)?int(8|16|32|64|128)?").fullmatch
_SAME_FORMAT = {"base64": "byte", "url": "uri", "password": None}


class Keyword(NamedTuple):
    type: str  # the type of value that it applies to
    spellings: tuple[str, ...]
    read: Callable[[Raw, str], Any]  # its limit in one schema object of a given type, or None
    meet: Callable[[Any, Any], Any]  # the limit that two make together
    admits: Callable[[Any, Any], bool]  # whether the first limit allows all that the second does
    show: Callable[[Any], Any] = lambda limit: limit
    is_idle: Callable[[Any], bool] = lambda limit: False  # whether it is as good as having none


class Limit(NamedTuple):
    value: Any
    layers: tuple[Schema, ...]  # where it is written, the deciding one first


def _least(type: str, key: str, idle: int = 0) -> Keyword:
    def read(raw: Raw, _: str) -> Any:
        return raw[key] if is_number(raw[key]) and raw[key] != idle else None

    return Keyword(type, (key,), read, max, operator.le, is_idle=lambda limit: limit < idle)


def _most(type: str, key: str) -> Keyword:
    def read(raw: Raw, _: str) -> Any:
        return raw[key] if is_number(raw[key]) and raw[key] < _NO_REAL_LIMIT else None

    return Keyword(type, (key,), read, min, operator.ge)


def _bound(side: Side) -> Keyword:
    def read(raw: Raw, type: str) -> Bound | None:
        bound = side.read(raw, type == "integer")
        return (int(bound[0]), False) if bound and type == "integer" else bound  # shown without a fraction

    def show(bound: Bound) -> Any:
        return Unquoted(f"{bound[0] * side.inward} (exclusive)") if bound[1] else bound[0] * side.inward

    return Keyword("number", (side.inclusive, side.exclusive), read, max, operator.le, show)


class Unquoted(str):
    """A description that stands for a value in a message, and so is not put in quotes."""


def _step(raw: Raw, type: str) -> Fraction | None:
    step = Fraction(str(raw["multipleOf"])) if is_number(raw["multipleOf"]) else Fraction(0)
    return None if step <= 0 or (type == "integer" and step.numerator == 1) else step


def _common_step(first: Fraction, second: Fraction) -> Fraction:
    return Fraction(math.lcm(first.numerator, second.numerator), math.gcd(first.denominator, second.denominator))


def _pattern(raw: Raw, _: str) -> frozenset[str] | None:
    return None if raw["pattern"] in _MATCHES_ALL else frozenset([str(raw["pattern"])])


def _patterns_admit(outer: frozenset[str], inner: frozenset[str]) -> bool:
    return all(any(patterns.holds(wide, narrow) for narrow in inner) for wide in outer - inner)


def _dependencies(raw: Raw, _: str) -> frozenset[str] | None:
    written = raw["dependentRequired"] if isinstance(raw["dependentRequired"], dict) else {}
    pairs = (f"{key} needs {name}" for key, names in written.items() if isinstance(names, list) for name in names)
    return frozenset(pairs) or None


def _format(raw: Raw, _: str) -> frozenset[str] | None:
    """3.1 spells `byte` as an encoding and `binary` as a media type, and Swagger 2.0 has the type `file`."""
    name = raw.get("format") or raw.get("contentEncoding")
    media_type = raw.get("contentMediaType")
    is_text = not isinstance(media_type, str) or is_json(media_type) or media_type.startswith("text/")
    if raw.get("type") == "file" or not (name or is_text):
        name = "binary"
    name = _SAME_FORMAT.get(name, name) if isinstance(name, str) else None
    return frozenset([name]) if name else None


def _formats_admit(outer: frozenset[str], inner: frozenset[str]) -> bool:
    held = set(inner)
    for name in inner:
        while name := _WIDER_FORMAT.get(name, ""):
            held.add(name)
    return outer <= held


def _one_or_all(names: frozenset[str]) -> Any:
    return min(names) if len(names) == 1 else sorted(names)


KEYWORDS = {
    "format": Keyword(
        ANY,
        ("format", "contentEncoding", "contentMediaType", "type"),
        _format,
        operator.or_,
        _formats_admit,
        _one_or_all,
        _IDLE_FORMATS.issuperset,
    ),
    "contentMediaType": Keyword(
        "string",
        ("contentMediaType",),
        lambda raw, _: str(raw["contentMediaType"]).lower(),
        min,
        lambda outer, inner: outer in (inner, "application/octet-stream"),
        is_idle=lambda _: True,  # 3.0 cannot say it, so only a change from one to another counts
    ),
    "minLength": _least("string", "minLength"),
    "maxLength": _most("string", "maxLength"),
    "pattern": Keyword("string", ("pattern",), _pattern, operator.or_, _patterns_admit, _one_or_all),
    "minimum": _bound(LOWER),
    "maximum": _bound(UPPER),
    "multipleOf": Keyword(
        "number",
        ("multipleOf",),
        _step,
        _common_step,
        lambda outer, inner: inner % outer == 0,
        lambda step: step.numerator if step.denominator == 1 else float(step),
    ),
    "minItems": _least("array", "minItems"),
    "maxItems": _most("array", "maxItems"),
    "uniqueItems": Keyword(
        "array", ("uniqueItems",), lambda raw, _: raw["uniqueItems"] is True or None, max, operator.eq
    ),
    "minContains": _least("array", "minContains", idle=1),
    "maxContains": _most("array", "maxContains"),
    "minProperties": _least("object", "minProperties"),
    "maxProperties": _most("object", "maxProperties"),
    "dependentRequired": Keyword(
        "object", ("dependentRequired",), _dependencies, operator.or_, operator.le, _one_or_all
    ),
}

# With those, the keywords that say something of a value, each with the type that it applies to.
_STRUCTURAL = dict.fromkeys(("type", "enum", "const", "x-extensible-enum", "not", "if"), ANY) | KEYWORD_TYPES
APPLIES_TO = {key: keyword.type for keyword in KEYWORDS.values() for key in keyword.spellings} | _STRUCTURAL
_READ_FROM = {key: [name for name, keyword in KEYWORDS.items() if key in keyword.spellings] for key in APPLIES_TO}


def family(type: str) -> str:
    return "number" if type == "integer" else type


def applies(name: str, type: str) -> bool:
    return type == ANY or APPLIES_TO[name] in (ANY, family(type))


def limits_in(layers: Iterable[Schema], type: str) -> dict[str, Limit]:
    """What the layers of a schema demand together of a value of one type."""
    limits: dict[str, Limit] = {}
    for layer in layers:
        for name in dict.fromkeys(name for key in layer.raw for name in _READ_FROM.get(key, ())):
            keyword = KEYWORDS[name]
            if not applies(name, type) or (value := keyword.read(layer.raw, type)) is None:
                continue
            if (known := limits.get(name)) is None:
                limits[name] = Limit(value, (layer,))
            elif (both := keyword.meet(known.value, value)) != known.value:
                limits[name] = Limit(both, (layer,) if both == value else (layer, *known.layers))
    return limits


def with_format(name: str, limits: dict[str, Limit]) -> Limit | None:
    """A keyword's limit, tightened to the range of an integer format such as `uint32`."""
    limit, formats = limits.get(name), limits.get("format")
    for written in formats.value if formats and name in ("minimum", "maximum") else ():
        if sized := _INTEGER_FORMAT(written):
            values = 2 ** int(sized[2] or 64)
            least = 0 if sized[1] else -values // 2
            bound = KEYWORDS[name].read({"minimum": least, "maximum": least + values - 1}, "integer")
            limit = limit if limit and limit.value >= bound else Limit(bound, ())
    return limit


def number_type(format: str | None) -> str | None:
    """The type of number that a format belongs to."""
    return "number" if format in ("float", "double") else "integer" if _INTEGER_FORMAT(str(format)) else None


def admits(name: str, outer: Limit | None, inner: Limit | None, values: Sequence[Any] | None) -> bool:
    """Whether `outer` allows all that a schema with the limit `inner` does. `values` is that schema's closed enum."""
    keyword = KEYWORDS[name]
    if outer is None:
        return inner is None or name != "minContains" or inner.value > 0
    if keyword.is_idle(outer.value) if inner is None else keyword.admits(outer.value, inner.value):
        return True
    if values is None:
        return False
    judges = (
        assertions.of({key: layer.raw[key] for key in keyword.spellings if key in layer.raw}) for layer in outer.layers
    )
    return all(judge.failed_keyword(value) == "" for judge in judges if judge for value in values)
