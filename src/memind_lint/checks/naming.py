"""How fields, parameters and enum values are named."""

from memind_lint.api import Contract, Document, Field, Parameter, Problem, Problems, quote, rule
from memind_lint.model.operation import is_spread


@rule("naming/field-case")
def field_case(field: Field, contract: Contract) -> Problems:
    """Field names follow the contract's casing.

    In memind-v1 that is camelCase. One style lets every client map names by rule rather than by hand.
    """
    style = contract.field_case
    if style and not style.allows(field.name):
        yield Problem(field, f"Field {style.complaint(field.name)}")


@rule("naming/parameter-case")
def parameter_case(parameter: Parameter, contract: Contract) -> Problems:
    """Query and path parameters follow the contract's casing.

    In memind-v1 that is camelCase.
    They become argument names in generated clients. Headers and cookies follow HTTP's own habits.
    """
    style = contract.parameter_case
    if style and _has_api_name(parameter) and not style.allows(parameter.name):
        yield Problem(parameter, f"Parameter {style.complaint(parameter.name)}")


def _has_api_name(parameter: Parameter) -> bool:
    """`formData` is how Swagger 2.0 writes the fields of a form."""
    return parameter.location in ("query", "path", "formData") and not is_spread(parameter)


@rule("naming/enum-case", applies=lambda document: document.schemas)
def enum_case(document: Document, contract: Contract) -> Problems:
    """Enum values follow the contract's casing.

    In memind-v1 that is lower_snake_case.
    Internal constants such as `TOOL_USE` are translated at the API's boundary. Error codes have their own rule.
    """
    style = contract.enum_case
    if not style:
        return
    responses = document.responses if contract.error_codes else ()
    error_codes = {layer for response in responses for codes in response.error_codes for layer in codes.layers}
    allows = style.allows
    for schema in document.schemas_with("enum", "const"):
        if schema not in error_codes:
            for value, address in schema.written_values(lambda value: type(value) is str and not allows(value)):
                yield Problem(address, f"Enum value {style.complaint(value)}", about=schema)


@rule("naming/identifier", severity="warning", applies=lambda document: document.schemas)
def identifier(document: Document, contract: Contract) -> Problems:
    """Identifiers say what they identify: `itemId`, not `id`.

    A bare `id` is ambiguous as soon as it leaves its object, in a path, a log line or a joined result.
    """
    bare = contract.bare_identifier
    if not bare:
        return
    example = "item" + (contract.field_case.suffix(bare) if contract.field_case else bare.title())
    advice = f"does not say what it identifies; name the resource, as in {quote(example)}"
    for field in document.fields_named({bare}):
        yield Problem(field, f"Field {quote(bare)} {advice}", about=field)
    for parameter in document.nodes("parameter"):
        if parameter.name == bare and parameter.in_scope and _has_api_name(parameter):
            yield Problem(parameter, f"Parameter {quote(bare)} {advice}", about=parameter)


@rule("naming/collection", severity="warning", applies=lambda document: document.schemas)
def collection(document: Document, contract: Contract) -> Problems:
    """Collections have plural names, not `list` or `…List`.

    The schema already says that it is an array; the name says what is in it.
    """
    for field in document.fields_named(contract.list_names):
        if field.schema.types == {"array"}:
            message = f'Array {quote(field.name)} is named after its type; use a plural such as "items"'
            yield Problem(field, message, about=field)
