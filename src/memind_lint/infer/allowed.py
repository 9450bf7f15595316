"""The names and values that differ from an API's casing too often, or too consistently, to be slips."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from memind_lint.api import Document, Field, Parameter, Schema
from memind_lint.app.inputs.base import combined_reach
from memind_lint.contract.casing import Casing, Exempt, casing
from memind_lint.contract.standard_names import is_oauth_name, is_reserved
from memind_lint.model.objects.casing import has_api_name, is_own_field, labels_of

# In order of preference, for names such as `status` that fit several.
NAME_STYLES = ("camelCase", "snake_case", "lower_snake_case", "kebab-case", "PascalCase", "UPPER_SNAKE_CASE")
MOST_SLIPS = 3  # so few names are outliers, however small the API
_SMALLEST_FAMILY = 10
_SMALLEST_VOCABULARY = 5
_IS_ACRONYM = re.compile(r"[A-Z]{3,4}(?:s|v?\d+)?|\d\w*").fullmatch  # `SKU`, `CVSSv3` or `3dSecure`
_IS_INITIALS = re.compile(r"(?!ID|NO|OK|ON|UP|IN|GO|TO)[A-Z]{2}|[B-DF-HJ-NP-TV-XZ]{3,5}").fullmatch  # `IP` or `MCQ`
# No style spells words so, and a respelling would blur an acronym or a generated key.
_IS_OPAQUE = re.compile(
    r"[^\W_]__+[^\W_]"  # `Acme__Key`
    r"|^[a-z][A-Z]{2}|^[A-Z]{2,}_?[A-Z]?[a-z]{2}"  # `sAMAccountName`, `IOSSNumber`
    r"|[-_](?=[^\W_]*\d[A-Z])(?=[^\W_]*[a-z][A-Z])[^\W_]{8}"  # `key-6VMVochwUWo`
).search
_HAS_PLACEHOLDER = re.compile(r"[a-z0-9]_+[A-Z]{5,}(?:_|$)").search  # `custom_NNNNNN` stands for many names
is_compound = re.compile(r"[a-z0-9][-_A-Z]").search  # two single words may be alike by chance
_HAS_NUMBERS = re.compile(r"[A-Za-z0-9]*\d(?:[_-]\d+)+[A-Za-z0-9]*").fullmatch  # `iso639_1` is not `iso6391`
_IS_HEADER = re.compile(
    r"(?i)content-(?:type|length|disposition|encoding|language|md5)|user-agent|cache-control|accept-\w+|last-modified"
    r"|message-id|reply-to|x-(?:amz|goog|ms|forwarded)-.+"
).fullmatch
_IS_SYMBOL = re.compile(r"^..?$|\d|[^\w -]").search  # `kg`, `4K` or `C#`, as against a word
_IS_FILE_TYPE = re.compile(
    r"(?i)json|xml|ya?ml|[ct]sv|pdf|html?|txt|xlsx?|docx?|pptx?|zip|gz(?:ip)?|png|jpe?g|gif|svg|web[pm]|tiff?|bmp|mp[34]"
    r"|eps|xslt|letter|a[3-6]"  # and sizes of paper
).fullmatch
_HOLDS_BRANDS = re.compile(r"(?i)(?:provider|vendor|brand|carrier|gateway|browser|platform|protocol)s?$").search
# Services whose objects and parameters other APIs pass on as they are.
_SERVICES = re.compile(
    r"stripe|paypal|braintree|adyen|plaid|shopify|salesforce|hubspot|zendesk|slack|discord|telegram|twilio|sendgrid"
    r"|mailchimp|mailgun|github|gitlab|jira|keycloak|okta|auth0|firebase|facebook|twitter|kubernetes|docker"
    r"|elasticsearch|prometheus|grafana|samsung|android|roku|linkedin|youtube|whatsapp"
).findall
# Types of .NET and Java that generators describe as if they were the API's.
_IS_RUNTIME_TYPE = re.compile(
    r"System\.[\w.]+|CancellationToken|(?:Safe)?WaitHandle|TimeSpan|Uri|UR[IL]|String|Locale|InputStream|Pageable"
).fullmatch
_HOLDS_KEYS = re.compile(r"(?i)(?:flags|permissions|parameters|metadata|labels|annotations|keys)$").search


def is_marked(name: str) -> bool:
    """Whether a name is set apart as the system's own, as `_id` and `$typeVersion` are."""
    return name.startswith(("_", "$")) and not is_reserved(name)


def usual_parameters(document: Document) -> set[Parameter]:
    """Those on a quarter of a large API's operations, or declared once for all of a small one's."""
    uses = [one for operation in document.operations for one in operation.parameters if has_api_name(one)]
    counts, total = Counter(one.name for one in uses), len(document.operations)
    return {
        one
        for one in uses
        if counts[one.name] > max(2 * MOST_SLIPS, total // 4)
        or (counts[one.name] == total and one.location == "query" and one.route[:1] != ("paths",))
    }


def allowed_names(document: Document, field_case: Casing, parameter_case: Casing) -> set[str]:
    parameters = {one.name for one in document.nodes("parameter") if one.in_scope and has_api_name(one)}
    odd_parameters = {name for name in parameters if not parameter_case.fits(name)}
    misfits = [one for one in document.fields if not field_case.fits(one.name) and is_own_field(one)]
    odd = {one.name for one in misfits}

    names = odd_parameters.intersection(one.name for one in usual_parameters(document))
    for test in (is_marked, _IS_ACRONYM, _IS_INITIALS, _IS_OPAQUE, _IS_HEADER, _HAS_PLACEHOLDER, _HAS_NUMBERS):
        names.update(filter(test, odd | odd_parameters))
    names.update([name for name in odd if (head := name.partition("_")[0]).isupper() and head in names])  # `ISIN_name`
    names.update(name for name, count in Counter(one.name for one in misfits).items() if count >= _SMALLEST_FAMILY)
    sent = {one.name for operation in document.operations for one in operation.parameters}
    names.update(odd_parameters - sent - odd)  # no operation takes them
    names.update(odd & _credentials(document))
    names.update(_quoted(odd, parameters, parameter_case))
    names.update(_quoted(odd_parameters, {one.name for one in document.fields}, field_case))
    names.update(_of_resources(odd | odd_parameters, document))
    own_services = _own_services(document)
    names.update(name for name in odd if set(_SERVICES(name.lower())) - own_services)  # `stripeToken`
    names.update(name for name in odd_parameters if "[$" in name and field_case.fits(name))  # `createdAt[$gte]`
    names.update(name for name in odd_parameters if name.count(".") > 1)  # the route to a key: `search.scan.PatientID`
    # Generators leave schemas behind that no operation uses, and whose names are therefore never sent.
    unsent = odd - {one.name for one in misfits if one.reach}
    names.update(unsent if len(unsent) >= _SMALLEST_FAMILY else ())
    names.update(odd.intersection(_of_own_place(document, field_case)))
    names.update(_passed_on(document, misfits, odd_parameters, own_services))
    names.update(one.name for one in misfits if _IS_RUNTIME_TYPE(one.owner.name or "") or _is_map(one.owner))

    families = _families(odd, field_case)
    in_family = Exempt(families)
    enums = [set(map(str, schema.enum or ())) for schema in document.schemas_with("enum")]
    # A key that repeats a value is spelt as that is. If the spelling is a slip, it is reported at the value.
    names.update(name for name in odd.intersection(set().union(*enums)) if "_" in name or is_compound(name))
    for operation in document.operations:
        own = odd_parameters.intersection(operation.query)
        names.update(own if len(own) >= _SMALLEST_FAMILY else own.intersection(_of_oauth(operation.query)))
    for keys in _siblings(misfits):
        # A standard's names count too, since its extensions are spelt as they are.
        apart = {name for name in keys if not field_case.fits(name) and name not in in_family}
        names.update(odd.intersection(_vocabulary(apart, keys, enums)))
        names.update(odd & apart if _is_other_style(apart, keys - apart) else ())
    return names | set(families)


def allowed_values(document: Document, style: Casing, field_case: Casing) -> set[str]:
    values: set[str] = set()
    uses: Counter[str] = Counter()
    of_usual = {one.schema for one in usual_parameters(document)}
    field_names = {one.name for one in document.fields}
    for schema in document.schemas_with("enum", "const"):
        wrong = set(document.casing.miscased_values(schema, style, None))
        apart = [value for value in schema.enum or () if type(value) is str and not style.allows(value)]
        is_vocabulary = schema in of_usual or len(wrong) >= _SMALLEST_VOCABULARY
        is_vocabulary |= all(map(_IS_FILE_TYPE, wrong))
        is_vocabulary |= bool(wrong) and any(map(_HOLDS_BRANDS, labels_of(schema)))
        if len(apart) > 1 and apart == schema.enum:
            # `UNKNOWN` may follow a list of currencies, and a value may tell which of the fields is there.
            follows_codes = len(wrong) < len(apart) and all(map(str.isupper, apart))
            # Constants in capitals leak from code. An enum that is all in another spelling holds the names of things.
            are_names = all(" " in one or not one.isupper() for one in apart)
            are_names |= any(map(_IS_INITIALS, apart)) or {"ACCEPT", "DROP"} <= wrong  # or a firewall's verdicts
            is_vocabulary |= follows_codes or are_names or len(apart) >= _SMALLEST_VOCABULARY or wrong <= field_names
        values.update(wrong if is_vocabulary else _several(wrong, _IS_SYMBOL))
        if len(wrong) == 1:  # among other capitals, it is a constant like them
            values.update(filter(_IS_INITIALS, wrong))
        uses.update(wrong)
    # A value that has no respelling has marks that mean something: `100..`, `_all`.
    values.update(one for one in uses if uses[one] >= _SMALLEST_FAMILY or _IS_OPAQUE(one) or not style.corrected(one))
    values.update(_quoted(set(filter(is_compound, uses)), field_names, field_case))
    return values | set(_of_resources(uses, document))


def _is_other_style(apart: set[str], others: set[str]) -> bool:
    """Whether several names of one object share another style, and none of the others is against it."""
    return len(apart) > 1 and any(all(map(style.allows, (*apart, *others))) for style in map(casing, NAME_STYLES))


def _of_resources(names: Iterable[str], document: Document) -> list[str]:
    """The names that spell a resource as its path does: `pay-method` and `payMethod_id`, beside `/payMethods`."""
    segments = {part for operation in document.operations for part in operation.path.split("/") if is_compound(part)}
    stems = ((name, re.sub("^id_|_id$", "", name)) for name in names)
    return [name for name, stem in stems if stem in segments or f"{stem}s" in segments]


def _vocabulary(wrong: set[str], keys: set[str], enums: list[set[str]]) -> Collection[str]:
    """Those of one object's miscased keys that come from a vocabulary."""
    if _of_oauth(keys):
        return [name for name in wrong if name.islower()]  # what extends OAuth is spelt as OAuth is
    if len(wrong) > (MOST_SLIPS if wrong == keys else _SMALLEST_FAMILY - 1):
        return wrong
    if len(keys) > 1 and all(len(key) < 3 or _IS_FILE_TYPE(re.split("[-_]", key)[0]) for key in keys):
        return wrong  # a map by code or by file type
    if sum("/" in key for key in keys) > 1 or (len(keys) > 1 and any(keys <= values for values in enums)):
        return wrong  # a map by category, or by an enum's values
    if all(" " in key for key in wrong) and not any(map(is_compound, keys - wrong)):
        return wrong  # the keys of a sample
    if {"Key", "Value"} <= wrong:
        return ("Key", "Value")  # an entry of a .NET dictionary
    return _several(wrong, str.isupper)


def _of_oauth(keys: Collection[str]) -> list[str]:
    """OAuth's names among these, if they are enough to show that they are meant as OAuth's."""
    found = [key for key in keys if "_" in key and is_oauth_name(key)]
    return found if len(found) > 1 or "grant_type" in found else []


def _is_map(schema: Schema) -> bool:
    """Whether an object lists the known keys of a map, such as `feature_flags`, whose values are all alike."""
    route, kinds = schema.route, {frozenset(field.schema.types) for field in schema.fields.values()}
    if len(schema.fields) > 1 and all("href" in field.schema.fields for field in schema.fields.values()):
        return True  # its keys are link relations
    return route[-2:-1] == ("properties",) and bool(_HOLDS_KEYS(str(route[-1]))) and len(kinds) == 1


def _of_own_place(document: Document, usual: Casing) -> Iterator[str]:
    """The keys of forms, or the outermost keys of requests, if those have a style of their own.

    Frameworks take them from a handler's arguments, and all other names from its types.
    """
    places: dict[bool, list[str]] = {True: [], False: []}
    for operation in document.operations:
        is_form = any("form" in body.media_type for body in operation.request_bodies)
        places[is_form] += operation.request_fields
    for is_form, uses in places.items():
        for other in map(casing, NAME_STYLES):
            following = [name for name in uses if other.fits(name) and not usual.fits(name)]
            against = sum(usual.fits(name) and not other.fits(name) for name in uses)
            is_several = len(following) >= MOST_SLIPS if is_form else len(set(following)) >= _SMALLEST_FAMILY
            if is_several and len(following) >= 4 * against:
                yield from following


def _credentials(document: Document) -> set[str]:
    """The names under which keys are sent. A field that hands one out is called the same."""
    roots = {one.root for one in document.operations}
    tables = (
        root.mapping("components").get("securitySchemes") or root.mapping("securityDefinitions") for root in roots
    )
    schemes = (one for table in tables if isinstance(table, dict) for one in table.values())
    return {str(one.get("name")) for one in schemes if isinstance(one, dict)}


def _own_services(document: Document) -> set[str]:
    roots = {one.root for one in document.operations}  # a folder has several
    return {name for root in roots for name in _SERVICES(str(root.mapping("info").get("title")).lower())}


def _passed_on(document: Document, misfits: list[Field], parameters: set[str], own: set[str]) -> Iterator[str]:
    """The miscased names in an object that is called after another service, or several at addresses that are."""
    abroad = [one for one in document.operations if set(_SERVICES(one.path.lower())) - own]
    reach = combined_reach(abroad)
    by_owner: dict[object, list[str]] = {}
    for field in misfits:
        is_named_so = set(_SERVICES((field.owner.name or str(field.owner.route[-1:])).lower())) - own
        if is_named_so:
            yield field.name
        elif field.reach and not field.reach & ~reach:
            by_owner.setdefault(field.owner, []).append(field.name)
    for operation in abroad:
        by_owner[operation] = list(parameters.intersection(operation.query))
    yield from (name for names in by_owner.values() if len(names) > 1 for name in names)


def _quoted(names: set[str], others: Collection[str], style: Casing) -> list[str]:
    """The names that repeat a well-spelt one of the other kind, as the filter `createdAt[gte]` does a field."""
    return [name for name in names if (word := name.partition("[")[0]) in others and style.fits(word)]


def _siblings(fields: list[Field]) -> Iterable[set[str]]:
    """The names beside these fields. The branches of a union count as one object too."""
    groups: dict[object, set[str]] = {}
    for owner in {one.owner for one in fields}:
        groups.setdefault(owner, set()).update(owner.written_fields)
        if owner.route[-2:-1] in (("oneOf",), ("anyOf",)):
            groups.setdefault(owner.parent, set()).update(owner.written_fields)
    return groups.values()


def _several(names: set[str], test: Callable[[str], object]) -> list[str]:
    """The names that pass a test, unless they are only one or two."""
    passing = list(filter(test, names))
    return passing if len(passing) > 2 else []


def _families(names: set[str], style: Casing) -> list[str]:
    """The starts, such as `order_*`, that set many names apart from the usual style."""
    starts = Counter(found[0] for name in names if not style.fits(name) and (found := re.match(r"[^\W_]+[_-]", name)))
    return [f"{start}*" for start, count in starts.items() if count >= _SMALLEST_FAMILY and not style.fits(f"{start}a")]
