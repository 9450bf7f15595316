"""Turns a validator's errors into one short sentence for each fault, at the deepest place."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from memind_lint.core.address import KeyPath
from memind_lint.core.validator_errors import UNIONS, causes, failed_keyword
from memind_lint.core.words import article, joined, nearest, quote, quoted
from memind_lint.model.node import value_under
from memind_lint.model.schema.json_types import json_type


class Explained(NamedTuple):
    route: KeyPath
    message: str
    on_value: bool  # whether to point at the value rather than the key
    keyword: str = ""  # the one that failed; "unexpected" for a key that is not allowed
    absent: tuple[str, ...] = ()  # the keys that are missing, or that an unexpected one misspells


_UNEXPECTED = ("additionalProperties", "unevaluatedProperties")
_LIMITS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be above {}",
    "minItems": "must not be empty",
    "minProperties": "must not be empty",
    "maxProperties": "must have at most {} entry",
    "maxContains": "has too many parameters of one kind",
}
# Keys whose value decides which of several forms an object takes.
_SELECTORS = ("in", "type", "flow", "scheme")


def explain(errors: Iterable[Any], value: Any, subject: str, schema: dict[str, Any]) -> list[Explained]:
    """`subject` is what to call `value` itself; `schema` is the whole schema that the errors come from."""
    by_place: dict[KeyPath, list[Any]] = {}
    for error in errors:
        for cause in causes(error, _meant_form):
            by_place.setdefault(tuple(cause.instance_path), []).append(cause)
    has_fault_below = {route[:depth] for route in by_place for depth in range(len(route))}
    explained: list[Explained] = []
    for route, here in by_place.items():
        explained += _Place(route, value, subject, schema).explain(here, route in has_fault_below)
    return list({one[:2]: one for one in explained}.values())


def _meant_form(error: Any, options: list[list[Any]]) -> list[Any]:
    """The errors of the form that fits the value's type and selector keys, and else has the fewest."""
    depth = len(error.instance_path)
    if all(len(option) == 1 and option[0].kind.name == "required" for option in options):
        return [error]
    options = [option for option in options if not any(_is_wrong_kind(cause, depth) for cause in option)] or options
    for key in _SELECTORS:
        fitting = [option for option in options if not any(_rejects(cause, depth, key) for cause in option)]
        wrong = [cause for option in options for cause in option if _is_selector(cause, depth, key)]
        if wrong and not fitting:
            return wrong
        options = fitting or options
    return min(options, key=len)


def _is_wrong_kind(error: Any, depth: int) -> bool:
    is_wrong = error.kind.name == "type" or (error.kind.name == "enum" and isinstance(error.instance, list))
    return is_wrong and len(error.instance_path) == depth


def _rejects(error: Any, depth: int, key: str) -> bool:
    is_unexpected = (
        error.kind.name in _UNEXPECTED and len(error.instance_path) == depth and key in error.kind.unexpected
    )
    return is_unexpected or _is_selector(error, depth, key)


def _is_selector(error: Any, depth: int, key: str) -> bool:
    path = error.instance_path
    return error.kind.name in ("enum", "const") and len(path) == depth + 1 and path[-1] == key


class _Place:
    def __init__(self, route: KeyPath, value: Any, subject: str, schema: dict[str, Any]) -> None:
        self.route, self.value, self.schema = route, value_under(value, route), schema
        if not route:
            self.name = subject.capitalize()
        elif isinstance(route[-1], int):
            self.name = f"This item of {quote(route[-2])}" if len(route) > 1 else "This item"
        else:
            self.name = quote(route[-1])

    def explain(self, errors: list[Any], has_fault_below: bool) -> Iterator[Explained]:
        by_keyword: dict[str, list[Any]] = {}
        for error in errors:
            by_keyword.setdefault(error.kind.name, []).append(error)
        if "enum" in by_keyword or "const" in by_keyword:
            allowed = [option for error in by_keyword.get("enum", ()) for option in error.kind.options]
            allowed += [error.kind.expected_value for error in by_keyword.get("const", ())]
            message = f"{self.name} must be {quoted(dict.fromkeys(allowed), 'or')}, not {quote(self.value)}"
            if quote(self.value) in allowed:
                message = f'{self.name} must be the text "{quote(self.value)}"; put it in quotes'
            yield Explained(self.route, message, True)
            return
        if "type" in by_keyword:
            yield Explained(self.route, self._wrong_type(by_keyword["type"][0].kind.types), True)
            return
        missing = [error.kind.property for error in by_keyword.pop("required", ())]
        unexpected = [error for keyword in _UNEXPECTED for error in by_keyword.pop(keyword, ())]
        if any("$ref" in error.kind.unexpected for error in unexpected):
            missing = []  # the reference's target may well have them
        # When one part of an object fails, `unevaluatedProperties` disowns the keys that this part knows.
        follows = has_fault_below or bool(missing or by_keyword)
        for error in unexpected:
            known = set() if error.kind.unexpected == ["$ref"] else self._known_keys(error)
            for key in error.kind.unexpected:
                if key in known and follows and error.kind.name == "unevaluatedProperties":
                    continue
                meant = None if key in known or not known else nearest(key, known - self.value.keys(), 0.75)
                missing = [name for name in missing if name != meant]
                message = _unexpected(key, meant, self.route)
                yield Explained((*self.route, key), message, False, "unexpected", (meant,) if meant else ())
        if self.route[-1:] == ("responses",) and missing == ["default"]:
            if not unexpected:
                yield Explained(self.route, '"responses" must hold a response; add one', False)
        elif missing:
            absent = tuple(dict.fromkeys(missing))
            yield Explained(self.route, f"{self.name} lacks {quoted(absent)}", False, "required", absent)
        if "not" in by_keyword or "in" in missing:  # without its place, a parameter fits each form or none
            by_keyword.pop("oneOf", None)
        for keyword, (error, *_) in by_keyword.items():
            if not (keyword == "minProperties" and missing):
                yield Explained(*self._other(keyword, error), keyword)

    def _wrong_type(self, types: list[str]) -> str:
        wanted, actual = joined(map(article, sorted(types, reverse=True)), "or"), json_type(self.value)
        if actual in types:
            return f"{self.name} must be a finite number; JSON has no other"
        advice = "; put it in quotes" if "string" in types and actual in ("integer", "number", "boolean") else ""
        return f"{self.name} must be {wanted}, not {'empty' if actual == 'null' else article(actual)}{advice}"

    def _other(self, keyword: str, error: Any) -> tuple[KeyPath, str, bool]:
        route, name = self.route, self.name
        if keyword == "propertyNames":
            key = error.kind.error.instance
            return (*route, key), f"{quote(key)} is not a valid name here", False
        if keyword == "pattern":
            return route, f"{name} must match {quote(error.kind.pattern)}, and {quote(self.value)} does not", True
        if keyword in _LIMITS:
            return route, f"{name} {_LIMITS[keyword].format(getattr(error.kind, 'limit', ''))}", True
        if keyword == "uniqueItems":
            return route, f"{name} holds the same item twice; remove one", False
        if keyword == "falseSchema":
            return route, f"{name} is not allowed here", False
        if keyword == "not" and (keys := _required_keys(error.kind.schema)):
            present = [key for key in keys if key in self.value] or keys
            clash = "cannot be used together" if len(present) > 1 else "cannot be used beside the other keys here"
            return (*route, present[-1]) if present[-1] in self.value else route, f"{quoted(present)} {clash}", False
        if keyword in UNIONS and (keys := _required_keys({keyword: failed_keyword(error, self._schema_at)})):
            how_many = "only one" if sum(key in self.value for key in keys) > 1 else "one"
            return route, f"{name} must have {how_many} of {quoted(keys, 'or')}", False
        return route, f"{name} combines values that the specification does not allow together", False

    def _schema_at(self, uri: str) -> Any:
        return self.schema if uri.startswith("urn:") else None

    def _known_keys(self, error: Any) -> set[str]:
        """Every key that the object may have in any of its forms."""
        keys: set[str] = set()
        pending, followed = [failed_keyword(error, self._schema_at, up=1)], set()
        while pending:
            part = pending.pop()
            if not isinstance(part, dict):
                continue
            keys.update(part.get("properties", ()))
            pending += [*part.get("allOf", ()), *part.get("dependentSchemas", {}).values()]
            pending += [part.get("then"), part.get("else")]
            if (reference := part.get("$ref", "")).startswith("#/") and reference not in followed:
                followed.add(reference)
                pending.append(value_under(self.schema, tuple(reference.split("/")[1:])))
        return keys


def _unexpected(key: str, meant: str | None, route: KeyPath) -> str:
    if meant:
        return f"{quote(key)} is not allowed here; did you mean {quote(meant)}?"
    if key == "$ref":
        return '"$ref" is not allowed here; write its target in its place'
    if route[-1:] == ("responses",):
        return f'{quote(key)} is not a status; use one such as "200", "4XX" or "default"'
    if route == ("paths",):
        return f'Path {quote(key)} must start with "/"'
    return f'{quote(key)} is not allowed here; remove it, or start its name with "x-"'


def _required_keys(schema: Any) -> list[str]:
    if not isinstance(schema, dict):
        return []
    options = [option for keyword in (*UNIONS, "allOf") for option in schema.get(keyword) or ()]
    return [*schema.get("required", ()), *(key for option in options for key in _required_keys(option))]
