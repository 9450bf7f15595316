"""Discriminators against their variants."""

from collections.abc import Callable

from memind_lint.api import Problem, Problems, Schema, quote, quoted, rule
from memind_lint.api.internal import UNION_KEYWORDS, Discriminator, outermost, suggestion

Test = Callable[[Schema, str], bool]  # of a flattened schema, and the discriminating property's name


@rule("openapi/discriminator-property")
def discriminator_property(discriminator: Discriminator) -> Problems:
    """Every variant has the property that its discriminator names.

    Clients choose the class by that property, and fail on a value without it.
    It may be declared in the parent, and a variant that declares no property at all is not judged.
    """
    if not (lacking := _failing(discriminator, _has_property)):
        return
    schema, name, variants = discriminator.node, discriminator.name, discriminator.variants
    if lacking == variants:
        fields = sorted({field for variant in variants[:5] for field in variant.fields})
        advice = suggestion(name, fields, 0.75) or "; declare it, or name another"
        fault = "The schema has no" if variants == [schema] else "No variant has the"
        yield Problem(discriminator, f"{fault} discriminating property {quote(name)}{advice}", about=schema)
    else:
        named = tuple(variant.name for variant in lacking if variant.name)
        where = quoted(named, most=3) if len(named) == len(lacking) else f"{len(lacking)} of the variants"
        message = f"The discriminating property {quote(name)} is missing from {where}; declare it there"
        yield Problem(discriminator, message, named, about=schema)


@rule("openapi/optional-discriminator", severity="warning")
def optional_discriminator(discriminator: Discriminator) -> Problems:
    """The discriminating property is required.

    Nothing says which variant a value without it is. A default on the property does, and in 3.2 a `defaultMapping`.
    """
    if ("defaultMapping",) in discriminator.node.mapped or _failing(discriminator, _has_property):
        return
    if _failing(discriminator, _settles_property):
        other = ', or add a "defaultMapping"' if discriminator.openapi_version >= (3, 2) else ""
        message = f'The discriminating property {quote(discriminator.name)} is optional; list it under "required"'
        yield Problem(discriminator, message + other, about=discriminator.node)


def _has_property(schema: Schema, name: str) -> bool:
    return name in schema.fields or name in schema.required


def _settles_property(schema: Schema, name: str) -> bool:
    return name in schema.required or (name in schema.fields and schema.fields[name].schema.has("default"))


def _failing(discriminator: Discriminator, test: Test) -> list[Schema]:
    """The variants that fail a test, unless their parent passes it for them."""
    whole, name = outermost(discriminator.node), discriminator.name
    if test(whole, name) or not whole.knows("properties", "required"):
        return []
    return [one for one in discriminator.variants if not all(_may_pass(part, name, test) for part in one.branches)]


def _may_pass(branch: Schema, name: str, test: Test) -> bool:
    return test(branch, name) or not branch.fields or not branch.knows("properties", "required")


@rule("openapi/discriminator-mapping", having="discriminator", everywhere=True)
def discriminator_mapping(schema: Schema) -> Problems:
    """A discriminator's mapping leads to the schema's variants.

    A client that meets such a value has no class to make from it.
    """
    variants = {
        part for keyword in UNION_KEYWORDS for option in schema.options(keyword) for part in _alternatives(option)
    }
    if not all(variant.knows() for variant in variants):
        return
    for keys, target in schema.mapped.items():
        address, label = schema.value_at("discriminator", *keys), quote(keys[-1])
        if target is None:
            yield Problem(address, f"The mapping for {label} has no target; name a schema that exists")
        elif variants and target.core.knows() and {schema, *variants}.isdisjoint(target.core.layers):
            yield Problem(address, f"The mapping for {label} leads to a schema that is not a variant; make it one")


def _alternatives(option: Schema) -> list[Schema]:
    """The schemas that a mapping may name for an option, which may be wrapped or be a union itself."""
    return [option, *(layer for branch in option.branches for layer in branch.named_parts)]
