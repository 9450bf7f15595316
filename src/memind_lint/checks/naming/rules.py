"""How fields, parameters and enum values are named."""

import re

from memind_lint.api import Contract, Document, Field, Parameter, Problem, Problems, Schema, quote, rule
from memind_lint.api.internal import casing, fold, has_api_name, is_own_field

# What generators and habit put around a resource's name: `app.UserPublic`, `CreateUserDto`.
_DECORATION = re.compile(
    r"^.*\.|^(?i:get|create|update|new)(?=[A-Z])"
    r"|(?:Public|Response|Request|Result|Body|Dto|DTO|Vo|VO|Model|Schema|View|Out|Detail|Info|Read|Write|Create|Update"
    r"|Search|Id|V\d)+$"
)
# JSON:API, JSON-RPC, CloudEvents and GeoJSON fix the `id` of an object that has these members.
_FIXING_ID = (
    {"type", "attributes"},
    {"jsonrpc"},
    {"method", "params"},
    {"specversion"},
    {"type", "geometry", "properties"},
)
_AS_MAP = ', or write "additionalProperties" if the keys are data'
# In these, "list" is part of the thing's name.
_IS_TERM = re.compile(r"(?:allow|deny|block|white|black|safe|wait|wish|watch|check|play|mailing|control)list$").search


@rule("naming/field-case", fix="rename_field")
def field_case(field: Field, contract: Contract) -> Problems:
    """Field names follow the contract's casing.

    In memind-v1 that is camelCase. One style lets every client map names by rule rather than by hand.
    Signs, brackets and dots are syntax, and each word between them is judged. Names that HAL, JSON-LD or OData
    reserve are not judged, nor are OAuth's, or the keys of a map of headers or codes.
    """
    style = contract.field_case
    if style and not style.fits(field.name) and is_own_field(field):
        # A schema that was made from a sample lists the sample's keys as if they were fields.
        otherwise = _AS_MAP if " " in field.name.strip() else ""
        yield Problem(field, f"Field {style.complaint_among(field.name, field.owner.written_fields)}{otherwise}")


@rule("naming/parameter-case", fix="rename_parameter")
def parameter_case(parameter: Parameter, contract: Contract) -> Problems:
    """Query and path parameters follow the contract's casing.

    In memind-v1 that is camelCase.
    They become argument names in generated clients. Headers and cookies follow HTTP's own habits.
    Swagger 2.0's form fields count as parameters. The name of an object that is spread over the query is never sent,
    so its fields are judged instead. In `filter[ownerId]` or `tagId[]`, each word is judged and the brackets stay.
    """
    style, name = contract.case_in(parameter.location), parameter.name
    if style and not style.fits(name) and has_api_name(parameter):
        yield Problem(parameter, f"Parameter {style.complaint_among(name, parameter.names_beside)}")


@rule("naming/enum-case", fix="rename_enum_value", applies=lambda document: document.schemas)
def enum_case(document: Document, contract: Contract) -> Problems:
    """Enum values follow the contract's casing.

    In memind-v1 that is lower_snake_case.
    Internal constants such as `TOOL_USE` are translated at the API's boundary. Error codes have their own rule.
    HTTP decides the values of a header such as `Accept`, so only headers that start with `X-` are judged.

    Codes that a standard spells, such as `EUR`, `pt-BR` or `image/png`, are not judged, nor is an enum whose
    description cites the standard that lists it. A value of a sort or field-selection input that names a field follows
    the fields' casing.
    """
    style = contract.enum_case
    if not style:
        return
    responses = document.responses if contract.error_codes else ()
    error_codes = {layer for response in responses for codes in response.error_codes for layer in codes.layers}
    for schema in document.schemas_with("enum", "const"):
        wrong = document.casing.miscased_values(schema, style, contract.field_case)
        if wrong and schema not in error_codes:
            written = list(schema.written_values(lambda value: type(value) is str))
            taken = {value for value, _ in written}
            for value, address in written:
                if own := wrong.get(value):
                    yield Problem(address, f"Enum value {own.complaint_among(value, taken)}", about=schema)


@rule("naming/identifier", severity="warning", applies=lambda document: document.schemas or document.nodes("parameter"))
def identifier(document: Document, contract: Contract) -> Problems:
    """Identifiers say what they identify: `itemId`, not `id`.

    A bare `id` is ambiguous as soon as it leaves its object, in a path, a log line or a joined result.
    An `id` that the contract, JSON:API, JSON-RPC, CloudEvents, GeoJSON or SCIM asks for is left alone.
    """
    bare = contract.bare_identifier
    if not bare:
        return
    for field in document.fields_named({bare}):
        if not _is_fixed(field, contract):
            yield _bare_identifier(field, "Field", _resource_of(field.owner), contract)
    for parameter in document.nodes("parameter"):
        if parameter.name == bare and parameter.in_scope and has_api_name(parameter):
            yield _bare_identifier(parameter, "Parameter", _collection_before(parameter), contract)


def _is_fixed(field: Field, contract: Contract) -> bool:
    owner = field.owner
    if field.name in contract.demanded_names and any(
        field.name in shape.members and shape.has_members(owner) for shape in contract.shapes.values()
    ):
        return True
    return owner.serves_protocol or any(map(owner.written_fields.keys().__ge__, _FIXING_ID))


def _resource_of(schema: Schema) -> str | None:
    """The name of an object, or of the one that it is a part of, or of the field that holds it."""
    route = schema.route
    if schema.name or len(route) < 2:
        return schema.name
    if (whole := _whole(schema)) is not schema:
        return _resource_of(whole)
    if route[-3:-2] == ("properties",) and route[-1] == "items":
        return _singular(str(route[-2]))
    return str(route[-1]) if route[-2] == "properties" and route[-1] not in ("data", "result") else None


def _whole(schema: Schema) -> Schema:
    """The object that a schema is a part of, or else itself."""
    return schema.parent if schema.route[-2:-1] == ("allOf",) and isinstance(schema.parent, Schema) else schema


def _collection_before(parameter: Parameter) -> str | None:
    """`project` for the `id` of `/projects/{id}`."""
    before, found, _ = str(parameter.route[1:2]).partition(f"/{{{parameter.name}}}")
    return _singular(before.rpartition("/")[2]) if found else None


def _singular(word: str) -> str | None:
    if not word.endswith("s") or word.endswith(("ss", "us", "ses", "xes", "hes")):
        return None
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def _bare_identifier(named: Field | Parameter, kind: str, owner: str | None, contract: Contract) -> Problem:
    style = contract.case_in(named.location) if isinstance(named, Parameter) else None
    style = style or contract.field_case or casing("camelCase")
    resource = _DECORATION.sub("", owner or "")
    example = (resource and style.respell(f"{resource}_{named.name}")) or style.respell(f"item_{named.name}")
    advice = f"name the resource, as in {quote(example)}"
    if isinstance(named, Field) and example in _whole(named.owner).fields:
        advice = f"drop it for {quote(example)}, or say what else it identifies"
    message = f"{kind} {quote(named.name)} does not say what it identifies; {advice}"
    return Problem(named, message, about=named)


@rule("naming/collection", severity="warning", applies=lambda document: document.schemas)
def collection(document: Document, contract: Contract) -> Problems:
    """Collections have plural names, not `list` or `…List`.

    The schema already says that it is an array; the name says what is in it. Terms such as `allowList` are names,
    and `streamList` is left alone where another field is called `streams`.
    """
    for field in document.fields_named(contract.list_names):
        if is_named_after_type(field.name, field, contract):
            message = f'Array {quote(field.name)} is named after its type; use a plural such as "items"'
            yield Problem(field, message, about=field)


def is_named_after_type(name: str, field: Field, contract: Contract) -> bool:
    """Whether an array is called `list` or `…List`. `name` is passed apart, so that a fix can try a new one."""
    is_named_so = name in contract.list_names and name not in contract.demanded_names and not _IS_TERM(fold(name))
    return is_named_so and field.schema.types == {"array"} and not _is_plural_taken(name, field)


def _is_plural_taken(name: str, field: Field) -> bool:
    stem = fold(name).removesuffix("list")
    plural = stem if stem.endswith("s") else f"{stem[:-1]}ies" if stem.endswith("y") else f"{stem}s"
    return bool(stem) and plural in map(fold, field.owner.written_fields)
