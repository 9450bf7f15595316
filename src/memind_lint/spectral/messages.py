"""Fills the placeholders in a rule's message."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import quote as url_quote

from memind_lint.core.address import Key, pointer
from memind_lint.spectral.javascript.values import as_index, as_text, printed
from memind_lint.spectral.view import Place

_split = lru_cache(maxsize=1024)(re.compile(r"(#?\{\{[^}\n]{1,200}\}\})").split)
# What `#{{...}}` may join with `+`: a text, `print("name")`, or a name, in upper case or not.
_TERMS = re.compile(r"""'([^']*)'|"([^"]*)"|print\(['"](\w+)['"]\)|(\w+)(\.toUpperCase\(\))?""").findall


def message_of(template: str | None, description: str | None, error: str, place: Place) -> str:
    """Without a `message`, the description takes the place of what the function said."""
    if template is None and description is not None:
        return description.strip()
    error = _filled(error, description, error, place)
    return (error if template is None else _filled(template, description, error, place)).strip()


def _filled(template: str, description: str | None, error: str, place: Place) -> str:
    def value_of(name: str) -> Any:
        if name == "property":
            return _property(place)
        if name == "path":
            return "#" + url_quote(pointer(place.route), safe="/$&+,;=:@!*'()")
        return {"error": error, "description": description or "", "value": place.value}.get(name, "")

    def term(single: str, double: str, shown: str, name: str, upper: str) -> str:
        if shown == "property":
            return f'"{named}" property ' if (named := _property(place)) else "The document "
        if shown == "value":
            return printed(place.value)
        text = single or double or as_text(value_of(shown or name))
        return text.upper() if upper else text

    if "{{" not in template:
        return template
    pieces = _split(template)[:]
    for index in range(1, len(pieces), 2):
        inside = pieces[index][:-2].partition("{{")[2]
        is_expression = pieces[index][0] == "#"
        pieces[index] = "".join([term(*one) for one in _TERMS(inside)]) if is_expression else as_text(value_of(inside))
    return "".join(pieces)


def _property(place: Place) -> str:
    """What is missing is named with its owner, as in `get.summary`."""
    if not place.missing:
        return str(place.route[-1]) if place.route else ""
    return dotted((place.route[-1], *place.missing) if place.route else place.missing[-1:])


def dotted(keys: tuple[Key, ...]) -> str:
    def step(key: Key) -> str:
        return f"[{key}]" if as_index(key) is not None else f".{key}" if str(key).split() == [key] else f"['{key}']"

    return "".join(map(step, keys)).removeprefix(".")
