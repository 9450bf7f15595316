"""Finds the values of an enum that an outside standard spells, which the API's owner cannot respell."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from memind_lint.contract import code_lists

_ZONE_AREAS = "Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Brazil|Canada|Chile|Etc|Europe|Indian|Mexico"
_MEDIA_TYPES = "application|audio|font|haptics|image|message|model|multipart|text|video"
_ZONE = rf"(?:{_ZONE_AREAS}|Pacific|US)/[\w/+-]+|(?:UTC|GMT)(?:[+-][\d:]+)?"
_EVIDENT = (
    rf"(?i:(?:{_MEDIA_TYPES}|\*)/(?:\*|[\w.+-]+)(?: ?;.*)?)"
    r"|[a-z][a-z0-9+.-]*://\S*|urn:\S+"  # addresses
    r"|(?i:utf-(?:8|16|32)(?:[bl]e)?|iso-8859-\d+|us-ascii|windows-125\d)"  # IANA's character sets
    r"|[EHPR]?S(?:256|384|512)|SHA-?\d+|MD5"  # algorithms
    r"|(?:TLS|SSL)v\d(?:\.\d)?|HTTP/\d(?:\.\d)?|IPv[46]|\+?E\.164|(?:dns|http|tls-alpn)-01"  # protocols
    r"|[a-z]+(?:-gov)?-(?:north|south|east|west|central){1,2}-?\d[a-z]?"  # the regions of clouds
    r"|(?:RFC|ISO)[ -]?\d{3,5}[A-Za-z]*"  # the numbers of standards
    r"|public-read(?:-write)?|(?:authenticated|aws-exec)-read|bucket-owner-(?:read|full-control)"  # S3's canned ACLs
    r"|x{1,3}-(?:small|large)|sans-serif|(?:flex|self)-(?:start|end)|space-(?:between|around|evenly)|no-repeat"  # CSS
    r"|P(?=T?\d)(?:[\d.]+[YMWD])*(?:T(?:[\d.]+[HMS])+)?|\d{4}-\d\d-\d\dT\d\d:\S+"  # ISO 8601's durations and times
    # Formats of dates and times.
    r"|(?:yy(?:yy)?|YY(?:YY)?|MMM?|dd|DD|HH|hh?)(?:[-./: T](?:yy(?:yy)?|YY(?:YY)?|MMM?|dd|DD|HH|hh|mm|ss|[aA]))+"
)
_LANGUAGE_TAG = r"([a-z]{2,3})(?:[-_]([A-Za-z][a-z]{3}))?(?:[-_]([A-Za-z]{2}|\d{3}))?"
_JSON_PATCH = frozenset(("add", "remove", "replace", "move", "copy", "test"))
_GEOJSON = frozenset(
    f"{many}{one}" for many in ("", "Multi") for one in ("Point", "LineString", "Polygon")
) | {"GeometryCollection", "Feature", "FeatureCollection"}  # fmt: skip
_GRANTS = ("authorization_code", "client_credentials", "refresh_token", "password", "implicit")
_DNS_TYPES = frozenset(("AAAA", "CAA", "CNAME", "DNSKEY", "MX", "NAPTR", "PTR", "SOA", "SRV", "SSHFP", "TLSA"))
_OTHER_DNS_TYPES = ("A", "ALIAS", "CERT", "DS", "HTTPS", "LOC", "NS", "SPF", "TXT", "URI")  # these prove nothing
# Case is part of a unit's symbol: `mW` and `MW`, `Mb` and `MB`.
_UNIT = r"[mkKMGTP]?(?:i?B|b|bit|bps|Wh?|Hz|Pa|VA?|Ah?|J|N|L)|°?[CFK]|dBm?"
_SMALLEST_TABLE = 13  # more than there are months, or operators
_SCRIPTS = ("Arab", "Cyrl", "Deva", "Hans", "Hant", "Latn")

# Each list, with the words that a field or a parameter of such codes has in its name.
_LISTS = (
    (code_lists.CURRENCIES, ("currenc", "ccy")),
    (code_lists.COUNTRIES, ("countr", "nationalit")),
    (code_lists.LONG_COUNTRIES, ("countr", "nationalit")),
    (code_lists.US_STATES, ()),
    (code_lists.LANGUAGES, ("lang", "locale")),
    (frozenset(map(str.upper, code_lists.LANGUAGES)), ("lang", "locale")),
    (code_lists.HTTP_METHODS, ("httpmethod", "verb")),
)


@lru_cache(maxsize=1024)  # generators write one enum out wherever it is used
def standard_values(values: tuple[str, ...], label: str) -> frozenset[str]:
    """The values of an enum that are codes. `label` holds the folded names that the enum goes by."""
    # Most enums hold only words, and then no pattern need be compiled.
    marked = [value for value in values if not value.replace("_", "").isalpha()]
    found = {value for value in marked if re.fullmatch(_EVIDENT, value)}
    found.update(value for value in values if value in ("true", "false", "null", "EdDSA", "UTC", "GMT"))
    zones = {value for value in marked if re.fullmatch(_ZONE, value)}
    # The time zone database also has names without an area, such as `Japan` and `EST5EDT`.
    is_of_zones = len(zones) > 10 and 2 * len(zones) > len(values)
    found.update(zones, (value for value in values if is_of_zones and not value[0].islower()))
    if len(values) > 1 and _JSON_PATCH.issuperset(values) and (len(values) > 2 or "op" in label.split()):
        found.update(values)
    if _GEOJSON.issuperset(values) and (len(values) > 1 or "type" in label):
        found.update(values)
    found.update(value for value in values if "samesite" in label and value in ("Strict", "Lax", "None"))
    found.update(value for value in values if "granttype" in label and value in _GRANTS)
    if not _DNS_TYPES.isdisjoint(values):
        records = [value for value in values if value in _DNS_TYPES or value in _OTHER_DNS_TYPES]
        found.update(records if records != ["MX"] else ())  # which is Mexico too
    found.update(_units(values, label), _table(values), _grades(values), _language_tags(values, label))
    for codes, words in _LISTS:
        if not codes.isdisjoint(values):
            found.update(_listed(values, codes, any(word in label for word in words)))
    return frozenset(found)


def _units(values: Collection[str], label: str) -> list[str]:
    """Symbols of units, under a name that says so or in the mixed case that only they have: `kWh`, `GiB`."""
    is_named_so = any(name.endswith(("unit", "units", "uom")) or name.startswith("unit") for name in label.split())
    short = (one for one in values if len(one) < 5 and (is_named_so or not (one.isupper() or one[1:].islower())))
    return [value for value in short if re.fullmatch(_UNIT, value)]


def _table(values: Collection[str]) -> list[str]:
    """The codes of a long table, such as provinces or chemical elements. They are no words, and so have no casing."""
    if len(values) < _SMALLEST_TABLE:
        return []
    codes = [one for one in values if len(one) < 3 or (len(one) == 3 and one == one.upper())]
    return codes if 5 * len(codes) >= 4 * len(values) else []


def _grades(values: Collection[str]) -> list[str]:
    """Blood groups, ratings and the like, where a sign shows that the letters are no words: `[A+, A, A-]`."""
    letters = [one for one in values if len(bare := one.rstrip("+-#")) < 4 and bare.isalpha() and bare.isupper()]
    return letters if len(letters) > 1 and not all(map(str.isalpha, letters)) else []


def _listed(values: Collection[str], codes: frozenset[str], is_named_so: bool) -> list[str]:
    """The enum decides as a whole, since one pair of letters in three is some country's code."""
    hits = [value for value in values if value in codes]
    if not (hits and is_named_so) and all(value.upper() in code_lists.WORDS for value in hits):
        return []
    # An enum that respells as many codes as it keeps, as `[se, NO]` does, is spelt by its owner.
    respelt = {value.swapcase() for value in values} & codes
    if len(respelt - code_lists.WORDS - set(hits)) >= len(hits):
        return []
    if codes is code_lists.HTTP_METHODS:
        return hits if 3 * len(hits) >= 2 * len(values) else []
    alike = [one for one in values if len(one) == len(hits[0]) and one.isalpha() and one.isupper() == hits[0].isupper()]
    if is_named_so and hits[0].isupper() and len(hits) > 2 and 2 * len(hits) > len(alike):
        return alike + hits
    is_most = 3 * len(hits) >= 2 * len(alike) and 2 * len(hits) >= len(values)
    if is_most and 5 * len(hits) >= 4 * len(alike):
        return alike + hits  # the few others are withdrawn codes, or newer than the list
    return hits if is_most or is_named_so or codes is code_lists.CURRENCIES else []


def _language_tags(values: Collection[str], label: str) -> Iterator[str]:
    """Tags such as `pt-BR`. In lower case a tag needs company or a telling name, since `to-do` is one too."""
    tags = [match for value in values if value[:2].islower() and (match := re.fullmatch(_LANGUAGE_TAG, value))]
    known = [
        tag
        for tag in tags
        if tag[1] in code_lists.LANGUAGES
        and (
            (tag[2] or "").title() in _SCRIPTS
            or (tag[3] and (tag[3].isdecimal() or tag[3].upper() in code_lists.COUNTRIES))
        )
    ]
    evident = [tag for tag in known if not tag[0].islower()]
    is_named_so = "lang" in label or "locale" in label
    is_of_tags = known and (is_named_so or ((evident or len(known) > 1) and 3 * len(tags) >= 2 * len(values)))
    return (tag[0] for tag in (tags if is_of_tags else evident))
