"""A project's settings file."""

import os
from collections.abc import Mapping
from typing import Any

from memind_lint.core.errors import LintError
from memind_lint.load.read import Reader
from memind_lint.load.search import folders_above


class Settings:
    """Paths are absolute here; in the file they are relative to it."""

    def __init__(self, values: Mapping[str, Any], path: str | None = None) -> None:
        self.path = path
        self.folder = os.path.dirname(path) if path else os.getcwd()
        self.documents = self._paths(values.get("documents", ()))
        self.sources = self._paths(values.get("sources", ()))
        self.rule_paths = self._paths(values.get("rule-paths", ()))
        self.baseline = self._paths([values["baseline"]])[0] if "baseline" in values else None
        self.profile: str = values.get("profile", "memind-v1")
        self.exclude_paths: list[str] = values.get("exclude-paths", [])
        self.ignore: list[str] = values.get("ignore", [])
        self.severity: dict[str, str] = values.get("severity", {})
        self.contract: dict[str, Any] = values.get("contract", {})

    def _paths(self, written: Any) -> list[str]:
        return [os.path.normpath(os.path.join(self.folder, path)) for path in written]

    def profile_for(self, path: str | None) -> str:
        """The profile of a document, or of source code when `path` is None."""
        return self.profile


def load_settings(explicit: str | None, reader: Reader) -> Settings:
    """The named file, or else the nearest one at or above the current folder."""
    names = ("memind-lint.toml", "pyproject.toml")
    candidates = [os.path.join(folder, name) for folder in folders_above(os.getcwd()) for name in names]
    for path in [os.path.abspath(explicit)] if explicit else filter(reader.exists, candidates):
        import tomllib

        try:
            values = tomllib.loads(reader.content(path).decode("utf-8-sig"))
        except ValueError as error:
            raise LintError(f"{reader.name(path)}: {error}") from None
        if os.path.basename(path) == "pyproject.toml":
            values = values.get("tool", {}).get("memind-lint")
        if values is not None:
            return Settings(values, path)
    return Settings({})
