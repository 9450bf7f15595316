"""Whether a schema allows null, in any of the spellings that OpenAPI's versions and generators have for it."""

from collections.abc import Iterable

from memind_lint.model.schema.flatten import UNION_KEYWORDS, LayeredSchema

NULL_KEYWORDS = frozenset(("type", "nullable", "enum", "const"))


def names_null(layer: LayeredSchema) -> bool:
    """Whether a layer mentions null outright, where others allow it only by having no type."""
    raw = layer.raw
    return (
        _is_flagged(layer)
        or layer.is_null
        or (type(raw.get("type")) is list and "null" in raw["type"])
        or ("enum" in raw and None in raw["enum"])
        or any(option.core.is_null_option for key in UNION_KEYWORDS for option in layer.parts.get(key, ()))
    )


def allows_null(starts: Iterable[LayeredSchema]) -> bool:
    """Whether the schemas all allow null. `nullable: true` speaks for a `$ref` or an `allOf` beside it too."""
    seen, pending = set(), list(starts)
    while pending:
        layer = pending.pop().core
        if layer in seen or _is_flagged(layer) or (layer.broken and _may_allow_null(layer)):
            continue
        seen.add(layer)
        if not _keywords_allow_null(layer):
            return False
        pending += layer.parts.get("allOf", ())
        pending += [layer.target] if layer.target else []
        for keyword in UNION_KEYWORDS:
            if keyword in layer.parts and not _has_null_option(layer, keyword):
                return False
    return True


def _is_flagged(layer: LayeredSchema) -> bool:
    return layer.raw.get("nullable") is True or layer.raw.get("x-nullable") is True


def _may_allow_null(layer: LayeredSchema) -> bool:
    return layer.is_opaque or not NULL_KEYWORDS.isdisjoint(layer.unknown)


def _has_null_option(union: LayeredSchema, keyword: str) -> bool:
    seen, pending = {union}, [site.core for site in union.parts[keyword]]
    while pending:
        option = pending.pop()
        if option in seen:
            continue
        seen.add(option)
        inner = [site.core for layer in option.layers for name in UNION_KEYWORDS for site in layer.parts.get(name, ())]
        if option.raw.get("nullable") is True or _may_allow_null(option) or (not inner and allows_null([option])):
            return True
        if all(map(_keywords_allow_null, option.layers)):
            pending += inner
    return False


def _keywords_allow_null(layer: LayeredSchema) -> bool:
    raw = layer.raw
    written = raw.get("type", "null")
    typed = written == "null" or (isinstance(written, list) and "null" in written)
    # A type that names null says what is meant, even if the enum beside it leaves null out.
    valued = "type" in raw or (None in raw.get("enum", [None]) and raw.get("const") is None)
    return (typed and valued and not layer.allows_nothing) or raw.get("nullable") is True
