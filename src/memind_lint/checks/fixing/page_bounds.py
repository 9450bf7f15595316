"""The edits that give paging parameters the contract's bounds and defaults."""

from typing import Any

from memind_lint.contract.casing import fold
from memind_lint.contract.paging import Paging
from memind_lint.edit.edits import Edit, put
from memind_lint.model.objects.operation import Input
from memind_lint.model.schema.schema import Schema


def numbering(page: Input, paging: Paging) -> list[Edit] | None:
    first, schema = paging.first_page, page.schema
    if first is None:
        return []
    if not _is_adjustable(page) or any(value < first for value in _shown(page)):
        return None
    if schema.minimum != first and schema.has("exclusiveMinimum"):
        return None
    edits = [] if schema.minimum == first else _setting(schema, "minimum", first)
    return edits + ([] if schema.get("default") == first else _setting(schema, "default", first))


def capping(size: Input, paging: Paging) -> list[Edit] | None:
    """The edits that keep a page size within the contract's limit, or None if that takes judgement."""
    most, schema = paging.max_size, size.schema
    if not most or schema.at_most(most):
        return []
    if not _is_adjustable(size) or any(value > most for value in (*_shown(size), schema.minimum or 0)):
        return None
    if schema.get("exclusiveMaximum") is True:
        return None  # it would leave out the limit itself
    is_too_high = isinstance(default := schema.get("default"), (int, float)) and default > most
    return _setting(schema, "maximum", most) + (_setting(schema, "default", most) if is_too_high else [])


def _is_adjustable(one: Input) -> bool:
    """Whether the schema is a plain number, and not a shared type such as `Count` that other things rely on."""
    schema = one.schema
    if not schema.known or not schema.types or not schema.types <= {"integer", "number"} or schema.unions:
        return False
    is_borrowed = any(layer.other_parents and fold(layer.name or one.name) != fold(one.name) for layer in schema.layers)
    return not is_borrowed and not schema.has("enum", "const")


def _shown(one: Input) -> list[float]:
    """The numbers in a parameter's examples."""
    values: list[Any] = []
    for raw in (one.raw, *(layer.raw for layer in one.schema.layers)):
        several = raw.get("examples")
        values += [raw.get("example"), *(several if isinstance(several, list) else ())]
        if type(several) is dict:
            values += [named.get("value") for named in several.values() if type(named) is dict]
    return [value for value in values if type(value) in (int, float)]


def _setting(schema: Schema, keyword: str, value: int) -> list[Edit]:
    """Sets the keyword wherever it is written. Otherwise a bound goes beside the type, and a default outermost."""
    typed = [layer for layer in schema.layers if "type" in layer.raw and keyword != "default"]
    layers = [layer for layer in schema.layers if keyword in layer.raw] or (typed or schema.layers)[:1]
    return [put(layer.value_at(keyword), value) for layer in layers]
