"""The JSON Schema of a `json-schema` test."""

from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

import jsonschema_rs

from memind_lint.config.value import ConfigValue
from memind_lint.core.address import KeyPath
from memind_lint.core.gaps import UnknownError
from memind_lint.core.words import quote
from memind_lint.model.objects.written import Written
from memind_lint.team_rules.language.schema_work import require_bounded

_DRAFT = "https://json-schema.org/draft/2020-12/schema"
_LONGEST_COMPLAINT = 200


@cache
def _strict_form() -> Any:
    """The draft's own schema, closed: a misspelt keyword would otherwise allow everything."""
    closed = {"$id": "urn:strict", "$dynamicAnchor": "meta", "$ref": _DRAFT, "unevaluatedProperties": False}
    return jsonschema_rs.Draft202012Validator(closed)


def _no_retrieval(address: str) -> NoReturn:
    raise LookupError('only "#/…" is followed')


def complaints(written: ConfigValue) -> Callable[[Any], list[tuple[KeyPath, str]]]:
    """A function that lists where in a value the schema is not met, and how."""
    if not (isinstance(written.value, dict) and written.value):
        raise written.mistake((), "must be a JSON Schema, such as {type: string}")
    try:
        validator = jsonschema_rs.Draft202012Validator(
            written.value, retriever=_no_retrieval, validate_formats=True, ignore_unknown_formats=False
        )
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        cause = str(error).partition("\n")[0]
        raise written.mistake((), f"this is not a JSON Schema of draft 2020-12: {cause}") from None
    if errors := list(_strict_form().iter_errors(written.value)):
        deepest = max(errors, key=lambda error: len(error.instance_path))
        raise written.mistake(tuple(deepest.instance_path), f"{deepest.message}; use the keywords of draft 2020-12")

    def find(value: Any) -> list[tuple[KeyPath, str]]:
        if value is None:
            return [((), "it is absent")]
        require_bounded(written, plain := _plain(value))
        try:
            errors = list(validator.iter_errors(plain))
        except ValueError:  # too deep, or half of a surrogate pair
            raise UnknownError from None
        for error in errors:
            if "backtrack" in error.kind.name.lower():
                cause = f"a pattern takes too long on {quote(error.instance)}"
                raise written.mistake((), f"{cause}; rewrite it so that no repeat lies inside another")
        return [(tuple(error.instance_path), _shortened(error.message)) for error in errors]

    return find


def _plain(value: Any) -> Any:
    def member(one: Any) -> Any:
        return one.whole() if isinstance(one, Written) else one

    if type(value) is list:
        return list(map(member, value))
    return {key: member(one) for key, one in value.items()} if type(value) is dict else member(value)


def _shortened(text: str) -> str:
    """The validator's sentences open with the whole value."""
    return text if len(text) <= _LONGEST_COMPLAINT else "..." + text[3 - _LONGEST_COMPLAINT :]
