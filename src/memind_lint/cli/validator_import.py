"""Imports jsonschema-rs without `email.utils`, which would add a tenth to a small run."""

import sys
from contextlib import suppress
from importlib import import_module
from types import SimpleNamespace


def import_validator() -> None:
    """The library wants that module only to parse the date of its own build. Only for a process with one thread."""
    if "email.utils" in sys.modules:
        return
    sys.modules["email.utils"] = SimpleNamespace(parsedate_to_datetime=str)  # type: ignore[assignment]
    try:
        with suppress(AttributeError, ImportError):  # a release that wants more is imported in the usual way later
            import_module("jsonschema_rs")
    finally:
        del sys.modules["email.utils"]
