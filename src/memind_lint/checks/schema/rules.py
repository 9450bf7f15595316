"""How schemas describe time, variants and null, and inline objects that should be components."""

import json
import marshal
import re
from collections import Counter
from functools import cache

from memind_lint.api import Contract, Document, Example, Field, Problem, Problems, Schema, quote, quoted, rule
from memind_lint.api.internal import UNION_KEYWORDS, Node, may_be_date_time, type_traits, undeclared_shapes
from memind_lint.checks.schema.times import may_be_time

_FEWEST_COPIES = 3
_UNORDERED_LISTS = re.compile(r'("(?:enum|required|type)": \[)([^][{}]*)')


@rule("schema/timestamp", severity="warning", applies=lambda document: document.schemas)
def timestamp(document: Document, contract: Contract) -> Problems:
    """Timestamps are ISO-8601 strings in UTC.

    A field called `timestamp` or `…At` has `type: string` and `format: date-time`, and its examples end in `Z`.
    An epoch number leaves its unit to guesswork, and a local time its zone. A flag, a choice of words, a small number
    or an object such as `lookAt` is no timestamp, nor is a field whose example and description say that it is null.
    A profile with `timestamps: offset` allows any offset.
    """
    for field in document.fields_named(contract.timestamp_names):
        if is_wrong_timestamp(field.name, field, contract):
            advice = 'give it "type: string" and "format: date-time"'
            if field.schema.format == "date":
                advice = 'give it "format: date-time", or name it as a date'
            message = f"Field {quote(field.name)} is not a date-time string; {advice}"
            yield Problem(field, message, about=field, values=type_traits(field.schema))
    for example in filter(_may_hold_time, document.examples):
        for route, date_time in example.validation.date_times:
            if fault := contract.zone_fault(date_time):
                message = f'The example time {quote(date_time)} {fault}; write it with "Z"'
                yield Problem(example.address.value_at(*route), message, about=example)


def _may_hold_time(example: Example) -> bool:
    """Most examples are a word or a number, and need not be validated to tell."""
    value = example.value
    is_long = type(value) is str and len(value) >= len("2020-01-01T00:00")
    return (is_long or type(value) in (dict, list)) and example.holder.in_scope


def is_wrong_timestamp(name: str, field: Field, contract: Contract) -> bool:
    """Whether a field is named as a time, and is not one. `name` is passed apart, so that a fix can try a new one."""
    return name in contract.timestamp_names and not may_be_date_time(field.schema) and may_be_time(field)


@rule("schema/discriminator", fix="add_discriminator", having=UNION_KEYWORDS)
def discriminator(schema: Schema, contract: Contract) -> Problems:
    """Object variants use `oneOf` with a discriminator.

    Without one, clients must try each variant in turn and may pick the wrong one. `X or null` and unions of scalars
    need none. The discriminator may stand on a parent that every variant extends; such a family needs no `oneOf`
    until its members are offered as alternatives. Options that only say which fields must be present are no variants.
    """
    for keyword in () if schema.serves_protocol or _is_oauths_body(schema) else UNION_KEYWORDS:
        options = schema.options(keyword)
        if len(options) < 2:
            continue
        variants = [option for option in options if option.knows("properties") and _is_object(option)]
        # The error envelope beside a result is a fault of its own, and a discriminator would not mend it.
        if len(variants) < 2 or 0 < sum(map(contract.is_error_envelope, variants)) == len(variants) - 1:
            continue
        is_discriminated = _is_discriminated(schema, variants)
        if is_discriminated is None or (not is_discriminated and _only_demand_fields(schema, keyword, variants)):
            continue
        if not is_discriminated:
            advice = "add one" if keyword == "oneOf" else 'add one, and use "oneOf"'
            message = f"{len(variants)} object variants have no discriminator; {advice}"
            yield Problem(schema.at(keyword), message, values=(("absent", "discriminator"),))
        elif keyword == "anyOf":
            message = 'Discriminated variants exclude each other; use "oneOf", not "anyOf"'
            yield Problem(schema.at(keyword), message, values=())


def _is_oauths_body(schema: Schema) -> bool:
    """OAuth's grants and errors have no member that a discriminator could be added to."""
    marks = ("grant_type", "error", "access_token")
    return schema.serves_oauth and all(any(map(one.fields.__contains__, marks)) for one in schema.branches)


def _is_object(option: Schema) -> bool:
    """An option that only adds `required` is a constraint, not a variant."""
    nested = (inner for layer, keyword in option.unions for inner in layer.options(keyword))
    return bool(option.fields) or any(inner.fields for inner in nested)


def _only_demand_fields(schema: Schema, keyword: str, options: list[Schema]) -> bool:
    """Whether a union says "at least one of these fields", or limits the fields that its holder declares."""
    tags = [{name for name, field in one.fields.items() if field.schema.enum} for one in options]
    if set.intersection(*tags) or any(one.name or one.unions for one in options):
        return False
    declared = {name for one in options for name in one.fields}
    if declared <= schema.fields.keys():
        return True
    demanded = [one.required for one in options]
    return keyword == "anyOf" and all(demanded) and declared <= frozenset().union(*demanded)


def _is_discriminated(schema: Schema, variants: list[Schema]) -> bool | None:
    """Whether the union or all its variants have a discriminator; None if that is unknown."""
    holder = schema.parent if schema.route[-2:-1] == ("allOf",) else None
    wrappers = [schema, holder] if isinstance(holder, Schema) else [schema]
    lacking = [variant for variant in variants if not variant.has("discriminator")]
    if not lacking or any(wrapper.has("discriminator") for wrapper in wrappers):
        return True
    is_sure = all(one.knows("discriminator") for one in wrappers) and any(one.knows("discriminator") for one in lacking)
    return False if is_sure else None


@rule("schema/nullable", fix="move_null_to_type", applies=lambda document: document.schemas)
def nullable(document: Document) -> Problems:
    """From OpenAPI 3.1 on, null is written in `type`, not as `nullable: true`.

    The keyword was dropped in 3.1, so validators and generators treat such a field as never null.
    """
    for schema in document.schemas_with("nullable") if document.version >= (3, 1) else ():
        if schema.raw["nullable"] is True and "type" in schema.raw:
            written = schema.raw["type"]
            types = written if isinstance(written, list) else [written]
            advice = "remove it" if "null" in types else f'write "type": {quote([*types, "null"])}'
            message = f'"nullable" has no effect in OpenAPI 3.1 or later; {advice}'
            yield Problem(schema.at("nullable"), message, about=schema)


@rule("schema/reuse", severity="warning", applies=lambda document: document.schemas)
def reuse(document: Document, contract: Contract) -> Problems:
    """An object that is written inline three or more times is declared once, as a component.

    Each inline copy becomes a class of its own in generated clients, and the copies drift apart.
    An envelope or a page that has no name at all is left to `envelope/common-schemas`.
    """
    groups = [copies for copies in _copies(document).values() if len(copies) >= _FEWEST_COPIES]
    shapes = filter(None, (contract.success, contract.error, contract.page, contract.accepted))
    is_shaped = any(shape.has_members(copies[0]) for shape in shapes for copies in groups)
    nameless = [shape for shape, _ in undeclared_shapes(document, contract)] if is_shaped else []
    # Once the outer object is a component, what its later copies hold goes with them.
    going = {copy for copies in groups for copy in copies[1:]}
    for copies in groups:
        staying = [copy for copy in copies if not _is_inside(copy, going)]
        if len(staying) >= _FEWEST_COPIES and not any(shape.has_members(staying[0]) for shape in nameless):
            first = min(staying, key=lambda copy: (copy.file.name, str(copy.file.stable_route(copy.route))))
            fields = quoted(first.raw["properties"], most=3)
            message = f"The object with {fields} is written inline {len(staying)} times; declare it as a component"
            numbers = tuple(("copy", number) for number in range(_FEWEST_COPIES, len(staying) + 1))
            for copy in staying:
                yield Problem(first, message, about=copy, values=numbers)


def _copies(document: Document) -> dict[object, list[Schema]]:
    inline = [
        schema
        for schema in document.schemas_with("properties")
        if len(schema.parts["properties"]) > 1
        and not schema.name
        and schema.unknown.isdisjoint(("properties", "required"))
    ]
    names = [frozenset(schema.raw["properties"]) for schema in inline]
    uses = Counter(names)
    copies: dict[object, list[Schema]] = {}
    # Marshalling is quick. Most copies are the same to the letter, and one in another order has the same size.
    firsts: dict[object, bytes] = {}
    in_order = cache(_in_order)
    settled: set[Schema] = set()  # copies past the third, whose insides can no longer change the verdict
    for schema, own in zip(inline, names, strict=True):
        if uses[own] >= _FEWEST_COPIES and not _is_inside(schema, settled):
            written = marshal.dumps([schema.raw["properties"], sorted(schema.raw.get("required", ()))], 2)
            first = firsts.setdefault((own, len(written)), written)
            is_as_first = written == first or in_order(written) == in_order(first)
            same = copies.setdefault(first if is_as_first else in_order(written), [])
            same.append(schema)
            if len(same) > _FEWEST_COPIES:
                settled.add(schema)
    return copies


def _in_order(marshalled: bytes) -> str:
    """The value as text that ignores the order of its keys and of its unordered lists."""
    text = json.dumps(marshal.loads(marshalled), sort_keys=True, check_circular=False)
    return _UNORDERED_LISTS.sub(lambda found: found[1] + ", ".join(sorted(found[2].split(", "))), text)


def _is_inside(schema: Node, outer: set[Schema]) -> bool:
    parent = schema.parent
    while isinstance(parent, Schema) and parent.target is None:
        if parent in outer:
            return True
        parent = parent.parent
    return False
