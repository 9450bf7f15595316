"""Reads a profile and applies overrides to it."""

import os
from collections.abc import Mapping
from typing import Any

from memind_lint.core.errors import LintError
from memind_lint.core.shipped import shipped
from memind_lint.load.read import Reader


def load_profile(name: str, folder: str, reader: Reader) -> dict[str, Any]:
    """A built-in profile by its name, or a file relative to `folder`."""
    for path in (shipped("rules", "profiles", f"{name}.yaml"), os.path.join(folder, name)):
        if reader.exists(path):
            profile: dict[str, Any] = reader.load(path).value
            return profile
    raise LintError(f"there is no profile {name}")


def merged(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge, lists replace, and `false` removes an entry."""
    result = dict(base)
    for key, value in overrides.items():
        if value is False:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = value
    return result
