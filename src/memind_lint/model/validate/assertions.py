"""The JSON Schema keywords that judge a single value, run by the JSON Schema library and by `patterns`."""

import marshal
import re
from functools import cache, lru_cache
from typing import Any

import jsonschema_rs

from memind_lint.core.words import quote, quoted
from memind_lint.model.schema.bounds import LOWER, UPPER
from memind_lint.model.validate.official_schemas import META_SCHEMA
from memind_lint.model.validate.patterns import matches

_KEYWORDS = frozenset((
    "enum", "const", "format", "pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties",
    "dependentRequired",
))  # fmt: skip
# Formats are annotations in JSON Schema. These are asserted because generated clients fail to parse anything else.
_ASSERTED_FORMATS = {"date-time": "a date-time", "date": "a date", "uuid": "a UUID"}
# A missing or foreign offset is left to the rule on timestamps.
_DATE_TIME = (
    r"(.{10})[Tt ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::(?:[0-5][0-9]|60)(?:\.[0-9]+)?)?"
    r"(?:[Zz]|[-+](?:[01][0-9]|2[0-3])(?::?[0-5][0-9])?)?"
)
_WORDING = {
    "minLength": "is shorter than {} characters",
    "maxLength": "is longer than {} characters",
    "minimum": "is below the minimum of {}",
    "maximum": "is above the maximum of {}",
    "exclusiveMinimum": "must be above {}",
    "exclusiveMaximum": "must be below {}",
    "multipleOf": "is not a multiple of {}",
    "minItems": "has fewer than {} items",
    "maxItems": "has more than {} items",
    "uniqueItems": "repeats an item",
    "minProperties": "has fewer than {} members",
    "maxProperties": "has more than {} members",
    "pattern": "does not match the pattern {}",
    "const": "must be {}",
    "$ref": "is not a valid JSON Schema",
    "dependentRequired": "lacks a member that another one requires",
}


class Assertions:
    """A keyword that does not compile, such as `dependentRequired` with a name twice, leaves each value in doubt."""

    def __init__(self, keywords: dict[str, Any]) -> None:
        self._keywords = keywords
        self._pattern = keywords.get("pattern")
        others = {key: value for key, value in keywords.items() if key != "pattern"}
        whole = _validator(others)
        self._is_whole = whole is not None
        self._validator = whole or _validator({key: one for key, one in others.items() if _validator({key: one})})

    def failed_keyword(self, value: Any) -> str | None:
        """The first keyword that rejects the value; "" if none does, and None if that cannot be told."""
        try:
            if not self._validator.is_valid(value):
                is_reference = "$ref" in self._keywords
                return "$ref" if is_reference else str(next(self._validator.iter_errors(value)).schema_path[0])
        except ValueError:  # half of a surrogate pair
            return None
        if self._pattern is not None and type(value) is str and not (is_match := matches(self._pattern, value)):
            return None if is_match is None else "pattern"
        return "" if self._is_whole else None

    def complaint(self, keyword: str) -> str:
        """What is wrong with a value that the keyword rejects, as the end of a sentence."""
        written = self._keywords[keyword]
        if keyword == "enum":
            return f"is not one of {quoted(written or [None], 'or', most=5)}"
        if keyword == "format":
            return f"is not {_ASSERTED_FORMATS[written]}"
        return _WORDING[keyword].format(quote(written))


def _validator(keywords: dict[str, Any]) -> Any:
    """None if the library cannot compile the keywords."""
    try:
        return jsonschema_rs.Draft202012Validator(
            keywords, validate_formats=True, offline=True, formats={"date-time": is_date_time}
        )
    except ValueError:
        return None


def is_date_time(text: str) -> bool:
    match = re.fullmatch(_DATE_TIME, text)
    return bool(match and _is_date(match[1]))


@lru_cache(maxsize=1024)  # a recording has thousands of times on a few days
def _is_date(text: str) -> bool:
    date = of({"format": "date"})
    return bool(date and date.failed_keyword(text) == "")


@cache
def of_meta_schema() -> Assertions:
    """What a reference to JSON Schema's own meta-schema asks of a value. The library has a copy of that."""
    return Assertions({"$ref": META_SCHEMA})


def of(raw: dict[str, Any]) -> Assertions | None:
    """The assertions written in one schema object."""
    if _KEYWORDS.isdisjoint(raw):
        return None
    keywords = {key: raw[key] for key in _KEYWORDS.intersection(raw)}
    if "format" in keywords and keywords["format"] not in _ASSERTED_FORMATS:
        del keywords["format"]
    return _compiled(marshal.dumps(keywords, 2)) if keywords else None


@lru_cache(maxsize=4096)
def _compiled(marshalled: bytes) -> Assertions | None:
    """Compile marshalled keywords. The same few sets recur, and marshalling makes the quickest cache key."""
    keywords = marshal.loads(marshalled)
    for side in (LOWER, UPPER):
        keywords = side.without_flag(keywords)
    return Assertions(keywords) if keywords else None
