"""What code says of a value beyond its type, in the words of JSON Schema."""

from collections.abc import Mapping
from typing import Any, NamedTuple

LIMITS = frozenset((
    "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength",
    "maxLength", "minItems", "maxItems",
))  # fmt: skip

# Values of `format` for a time that is sent in another way than RFC 3339's `date-time`.
LOCAL_DATE_TIME = "date-time-local"  # ISO 8601 without an offset
CUSTOM_DATE_TIME = "date-time-custom"  # a pattern that is not ISO 8601


class Keywords(NamedTuple):
    """A keyword is `stated`, `unknown`, or in neither and so surely absent. Values are plain JSON.

    Either may hold the `LIMITS` and `default`. `unknown` may also hold:

    - `required`, on a field or a parameter whose flag of that name cannot be relied on;
    - `nullable`, where null may be allowed though the type is no union with `NULL`;
    - `properties`, on an object that may have further fields;
    - `enum`, on a type that may be limited to values that could not be listed.
    """

    stated: Mapping[str, Any] = {}
    unknown: frozenset[str] = frozenset()

    def __or__(self, other: "Keywords") -> "Keywords":
        """The keywords of both sides. Where both have one, the right side wins."""
        if not (other.stated or other.unknown):
            return self
        kept = {name: value for name, value in self.stated.items() if name not in other.unknown}
        return Keywords({**kept, **other.stated}, self.unknown.difference(other.stated) | other.unknown)


NO_KEYWORDS = Keywords()
# For a field or a parameter whose declaration was not examined.
UNREAD_KEYWORDS = Keywords({}, LIMITS | {"default", "required", "nullable"})
