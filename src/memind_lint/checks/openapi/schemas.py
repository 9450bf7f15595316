"""Schemas that are valid by the letter, and still cannot mean what they say."""

from memind_lint.api import Contract, Document, Parameter, Problem, Problems, Schema, quote, rule
from memind_lint.api.internal import (
    MOST_SUGGESTIONS,
    article,
    enclosing_branches,
    fold,
    has_type,
    joined,
    json_key,
    json_type,
    judge,
    rejection,
    suggestion,
)

_OTHER_MEMBERS = ("additionalProperties", "patternProperties", "if", "dependentSchemas")


@rule("openapi/repeated-enum-value", severity="warning", having="enum", everywhere=True)
def repeated_enum_value(schema: Schema) -> Problems:
    """An enum lists each value once.

    Generators write the constant twice, which does not compile, and the second is often a typo for another value.
    """
    values = schema.raw["enum"]
    if set(map(type, values)) == {str} and len(set(values)) == len(values):
        return
    places: dict[object, list[int]] = {}
    for index, value in enumerate(values):
        places.setdefault(json_key(value), []).append(index)
    for first, *others in places.values():
        if others:
            times = f"{len(others) + 1} times; keep one" if others[1:] else "twice; remove one"
            yield Problem(schema.value_at("enum", others[0]), f"Enum value {quote(values[first])} is listed {times}")


@rule("openapi/enum-type", having=("enum", "const"), everywhere=True)
def enum_type(schema: Schema) -> Problems:
    """The values of `enum` and `const` have the type of their schema.

    A value of another type can never be valid. In YAML it is usually a number or a boolean that lacks its quotes.
    """
    keyword = "enum" if "enum" in schema.raw else "const"
    values = schema.raw["enum"] if keyword == "enum" else [schema.raw["const"]]
    if schema.raw.get("type") == "string" and set(map(type, values)) == {str}:
        return
    if not (types := schema.declared_types):
        return
    # Generators list null in a shared enum, and leave it to each use to say whether null is allowed.
    if wrong := [index for index, value in enumerate(values) if value is not None and not has_type(value, types)]:
        value, wanted = values[wrong[0]], joined(map(article, sorted(types)), "or")
        advice = f'move "{keyword}" under "items"' if types == {"array"} else "change it, or the type"
        advice = "put it in quotes" if "string" in types and not isinstance(value, (dict, list)) else advice
        others = f" (and {len(wrong) - 1} more)" if len(wrong) > 1 else ""
        message = f"Enum value {quote(value)} is {article(json_type(value))}, not {wanted}{others}; {advice}"
        parts = tuple(quote(values[index]) for index in wrong)
        place = schema.value_at("enum", wrong[0]) if keyword == "enum" else schema.value_at("const")
        yield Problem(place, message, parts, known_as=schema.at(keyword).route)


@rule("openapi/invalid-default", having="default", everywhere=True)
def invalid_default(schema: Schema, contract: Contract) -> Problems:
    """A default is valid against its schema.

    Generated clients send it, or fail to compile over it. `default: null` is read as having no default.
    """
    default = schema.raw["default"]
    if default is not None and (faults := judge(default, schema).own_faults) and not _starts_late(schema, contract):
        yield rejection(faults, schema.value_at("default"), "default")


def _starts_late(schema: Schema, contract: Contract) -> bool:
    """Whether this is a page number with the right default and a wrong minimum, which the paging rule reports."""
    paging, holder = contract.pagination, schema.parent
    while isinstance(holder, Schema) and "properties" not in holder.raw:
        holder = holder.parent
    is_page = isinstance(holder, Parameter) and holder.in_scope and holder.name == paging.page_parameter
    return is_page and schema.raw["default"] == paging.first_page != schema.minimum


@rule("openapi/undeclared-required", severity="warning", having="required", everywhere=True)
def undeclared_required(schema: Schema, contract: Contract) -> Problems:
    """`required` names declared properties.

    A name that no property has is most often left over from a rename: the real field is then optional,
    and generated clients cannot send the required one. Properties from `allOf` and from variants count.
    A member that an envelope lacks, and a field in the wrong casing, are left to their own rules.
    """
    required, declared = schema.raw["required"], schema.raw.get("properties")
    if type(required) is not list or not declared or all(map(declared.__contains__, required)):
        return
    views = enclosing_branches(schema, "properties", "required", *_OTHER_MEMBERS)
    if views is None or any(map(_takes_other_members, views)):
        return
    if schema.in_scope and any(_requires_too_little(view, contract) for view in views):
        return
    excused = _left_to_contract(views, contract) if schema.in_scope else set()
    missing = [
        (index, name)
        for index, name in enumerate(required)
        if fold(name) not in excused and not any(name in view.fields for view in views)
    ]
    optional = declared.keys() - required if len(missing) <= MOST_SUGGESTIONS else ()
    for index, name in missing:
        advice = suggestion(name, optional, 0.75) or "; declare it or remove it"
        yield Problem(schema.value_at("required", index), f"{quote(name)} is required, but is not a property{advice}")


def _requires_too_little(view: Schema, contract: Contract) -> bool:
    """Whether a shape's member is not required. The stray name is then most likely meant for that member."""
    return any(shape.has_members(view) and not view.required >= {*shape.needed} for shape in contract.shapes.values())


def _left_to_contract(views: list[Schema], contract: Contract) -> set[str]:
    """The names, folded, of a shape's members and of fields in the wrong casing. Other rules report those."""
    names = {name for view in views for name in (*view.fields, *view.required)}
    shapes = [one for one in contract.shapes.values() if names >= {*one.needed} or any(map(one.resembles, views))]
    style = contract.field_case
    miscased = [name for view in views for name in view.fields if style and not style.fits(name)]
    return set(map(fold, [*miscased, *(name for shape in shapes for name in shape.members)]))


def _takes_other_members(schema: Schema) -> bool:
    others = (layer.parts.get("additionalProperties") for layer in schema.layers)
    is_open = any(one and not one.allows_nothing for one in others)
    return is_open or schema.has("patternProperties", "if", "dependentSchemas")


@rule("openapi/array-items", severity="warning", versions=("2", "3.0"))
def array_items(document: Document) -> Problems:
    """An array says what its items are.

    Before 3.1 the specification demands `items`, and generators stop without it. From 3.1 on it is optional.
    Write `items: {}` where they may be anything.
    """
    for schema in document.schemas_with("type", everywhere=True):
        if schema.raw["type"] == "array" and "items" not in schema.raw:
            views = enclosing_branches(schema, "items", "maxItems")
            if views and not any(view.has("items") or view.get("maxItems") == 0 for view in views):
                yield Problem(schema, 'The array has no "items"; add their schema', about=schema)
