"""Finds the data that ships with the package."""

import os

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_IN_WHEEL = os.path.join(_PACKAGE, "shipped")
_IN_CHECKOUT = os.path.dirname(os.path.dirname(_PACKAGE))
_HOME = _IN_WHEEL if os.path.isdir(_IN_WHEEL) else _IN_CHECKOUT


def shipped(*parts: str) -> str:
    """The path of a file under `rules/` or `fixtures/rules/`, in a wheel and in an editable install alike."""
    return os.path.join(_HOME, *parts)
