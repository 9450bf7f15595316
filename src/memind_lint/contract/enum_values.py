"""Which values of an enum are miscased, and by which style. Documents, code, fixes and inference all ask here."""

import re
from collections.abc import Callable, Collection, Iterable

from memind_lint.contract.casing import Casing, fold

# The folded names of inputs whose values name fields: `sortBy`, `$orderby`, `fields[crate]`, `CrateSortField`.
_SELECTS_FIELDS = r"sort|order(?:by|ing)|groupby|^fields|^(?:order|include|exclude|expand|embed|select)s?$|fields$"
_CAPTIONS = ("label", "displayname", "title", "message", "description")  # these hold text for people
_SENTENCE = 3  # a value with so many spaces is text for people too
_SIGN_OR_DIRECTION = r"(?i)^[-+]|[ _:,.-]?(?:asc|desc)(?:ending)?$"
# A standard that lists codes. Those of times are cited for other reasons, and the lists in `code_lists` are known.
_STANDARD = (
    r"\b(?:ISO(?:/IEC)?[ -]?(?!8601|4217|3166|639)\d{3}|(?i:RFC[ -]?)(?!3339|2822|7807|9457)\d{3}|IANA"
    r"|UN/(?:ECE|CEFACT)|EDIFACT|X12|HL7)"
)
# A mere mention is too little: the audit under an ISO standard, or an HL7 message, has states of the API's own.
_AS_SOURCE = (
    r"(?i)code\b|codes|values|value set|registry|(?:defined|specified|listed|registered) |^\W*(?:from|see|per|as in) "
)
_OF_LISTS = r"iana\.org/assignments|hl7\.org/|(?i:incoterms)"


def cites_code_list(description: str) -> bool:
    """Whether an enum's description says that a standard lists its values."""
    if re.search(_STANDARD, description):
        clauses = re.split(r"[.;]\s", description)
        if any(re.search(_STANDARD, one) and re.search(_AS_SOURCE, one) for one in clauses):
            return True
    return bool(re.search(_OF_LISTS, description))


def selects_fields(folded_name: str) -> bool:
    return bool(re.search(_SELECTS_FIELDS, folded_name))


def miscased_values(
    values: Collection[str],
    enum_case: Casing,
    field_case: Casing | None,
    labels: Callable[[], Iterable[str]],
    fields: Callable[[], Collection[str]],
) -> dict[str, Casing]:
    """Each miscased value of one enum, with the style that it should have.

    `labels` gives the names that the enum goes by: its own, and those of the fields and parameters that have it.
    `fields` gives the folded names of the API's fields. Both are asked only where the answer matters.
    """
    wrong = {value: enum_case for value in values if not enum_case.fits(value) and value.count(" ") < _SENTENCE}
    if not wrong and (not field_case or all(map(field_case.fits, values))):
        return wrong
    written = list(labels())
    if "@type" in written:
        return {}  # JSON-LD's types are the terms of some vocabulary
    names = list(map(fold, written))
    is_selector = any(map(selects_fields, names))
    if is_selector or (wrong and any(name.endswith(("field", "column", "attribute", "property")) for name in names)):
        known = fields()
        for value in values:
            key = re.sub(_SIGN_OR_DIRECTION, "", value)
            is_name = _is_name(value, known)
            if value in enum_case.exempt or not (is_name or _is_name(key, known)):
                continue
            if not field_case or field_case.fits(value if is_name else key):
                wrong.pop(value, None)
            # In an API whose enums are capitalised, `CREATED_AT` is a constant like any other.
            elif is_name and (value in wrong or (is_selector and not value[0].isupper())):
                wrong[value] = field_case
    # Under `name`, several single words are constants as often as they are proper names.
    is_proper = "name" in names and (len(values) == 1 or any(" " in value for value in values))
    if is_proper or any(name.endswith(_CAPTIONS) for name in names):
        wrong = {value: style for value, style in wrong.items() if " " not in value and not value.istitle()}
    if wrong:
        from memind_lint.contract.standard_values import standard_values

        for value in standard_values(tuple(filter(None, values)), " ".join(names)):
            wrong.pop(value, None)
    return wrong


def _is_name(value: str, fields: Collection[str]) -> bool:
    """Whether a value is a field's name in some casing, or a dotted path of such names."""
    return bool(value) and all(fold(part) in fields for part in value.split("."))
