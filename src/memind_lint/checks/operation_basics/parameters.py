"""What parameters declare."""

from memind_lint.api import Contract, Parameter, Problem, Problems, Schema, quote, rule
from memind_lint.api.internal import is_spread

_LIMITS = (
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems",
    "minProperties", "maxProperties", "pattern", "format", "enum", "const",
)  # fmt: skip


@rule("operation/parameter-limits", severity="warning")
def parameter_limits(parameter: Parameter, contract: Contract) -> Problems:
    """Query and path parameters state their limits.

    A bound, length, pattern, format or enum tells clients what the server accepts. Booleans need none.
    """
    has_own_rule = parameter.name in contract.pagination.bounded
    if parameter.location not in ("query", "path", "querystring") or (has_own_rule and parameter.location == "query"):
        return
    for named in parameter.schema.fields.values() if is_spread(parameter) else [parameter]:
        if not _is_limited(named.schema):
            message = f"Parameter {quote(named.name)} has no limits; add a bound, length, pattern, format or enum"
            yield Problem(named, message)


def _is_limited(schema: Schema, depth: int = 3) -> bool:
    for branch in (schema,) if schema.is_leaf else schema.branches:
        if not depth or branch.has(*_LIMITS) or branch.declared_types == frozenset({"boolean"}):
            continue
        if not branch.knows(*_LIMITS, "type", "items", "properties"):
            continue
        if branch.is_leaf:
            return False
        inner = [branch.items] if branch.items else [field.schema for field in branch.fields.values()]
        if not inner or not all(_is_limited(part, depth - 1) for part in inner):
            return False
    return True
