"""Tells a point in time from another thing whose name ends in `At`."""

import re

from memind_lint.api import Field, Schema
from memind_lint.api.internal import fold

_TIME_PARTS = frozenset(("seconds", "nanos", "epochsecond", "millis", "year", "date", "time", "timestamp", "iso"))
_OTHER_FORMATS = ("uri", "url", "uri-reference", "email", "hostname", "uuid", "time", "duration", "byte")
_PAGE_SIZES = ("maxResults", "max_results", "limit")
_POSITION = (
    r"(?i)\b(?:offset|position|index|(?:in|into|within) the (?:video|audio|recording|track|stream|file))\b"
    r"|^(?:the )?(?:\w+ )?hour\b"
)
_ONLY_NULL = r"(?i)\b(?:always|becomes|set (?:this |it )?to)(?: be)?\W+null\b"
_LEAST_EPOCH = 10**7  # of seconds; four months into 1970


def may_be_time(field: Field) -> bool:
    """False where the schema shows that a field holds something else, whatever it is called."""
    is_offset = fold(field.name) == "startat" and any(name in field.owner.fields for name in _PAGE_SIZES)
    return not (is_offset and field.schema.types == {"integer"}) and any(map(_may_be_time, field.schema.branches))


def _may_be_time(schema: Schema) -> bool:
    types, example = schema.types, schema.get("example")
    if types == {"boolean"} or schema.enum or schema.format in _OTHER_FORMATS:
        return False
    if schema.raw.get("example", "") in (None, "null") and re.search(_ONLY_NULL, str(schema.get("description"))):
        return False  # it is there to be null
    if types == {"object"}:  # serialisers leak their own date classes
        return not schema.fields or not _TIME_PARTS.isdisjoint(map(fold, schema.fields))
    if types == {"array"}:  # Jackson's [year, month, day]
        return schema.items is not None and schema.items.types == {"integer"}
    if types and types <= {"integer", "number"}:
        is_small = schema.at_most(_LEAST_EPOCH) or (type(example) in (int, float) and 1 < example < _LEAST_EPOCH)
        return not (is_small or re.search(_POSITION, str(schema.get("description"))))
    return True
