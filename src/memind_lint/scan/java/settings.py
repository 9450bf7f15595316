"""The few Spring Boot properties that change paths and names on the wire."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from memind_lint.contract.casing import fold
from memind_lint.load.read import Reader

_MAIN = os.path.join(os.sep, "src", "main", "")
_PLACEHOLDER = re.compile(r"\$\{([^${}:]+)(?::([^${}]*))?\}")
_PROPERTY = re.compile(r"(?m)^[ \t]*([\w.\-]+)[ \t]*[=:][ \t]*(.*?)[ \t\r]*$").findall


class Settings:
    """Those of the default profile, in the module of the file that asks."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._of_module = cache(self._read)

    def get(self, key: str, path: str) -> str | None:
        value = self._of_module(path.rpartition(_MAIN)[0]).get(fold(key))
        return None if value is None else self.filled(value, "")

    def filled(self, text: str, path: str) -> str | None:
        """Text with its `${key:default}` placeholders replaced; None if one has no value."""
        for _ in range(text.count("${")):
            if match := _PLACEHOLDER.search(text):
                value = self.get(match[1], path) if path else None
                if value is None and match[2] is None:
                    return None
                text = text.replace(match[0], match[2] if value is None else value)
        return None if "${" in text or "#{" in text else text

    def _read(self, module: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for extension in ("yaml", "yml", "properties") if module else ():
            path = f"{module}{_MAIN}resources{os.sep}application.{extension}"
            if self._reader.exists(path):
                text = self._reader.content(path).decode("utf-8-sig", "replace")
                pairs = _PROPERTY(text) if extension == "properties" else _flattened(_first_document(text), "", 0)
                found.update((fold(key), value) for key, value in pairs)
        return found


def _first_document(text: str) -> Any:
    import yaml

    try:
        # A build replaces `@name@` before Spring reads the file.
        return next(yaml.load_all(re.sub(r"@[\w.\-]+@", "${build}", text), yaml.BaseLoader), None)
    except (yaml.YAMLError, RecursionError):
        return None


def _flattened(value: Any, key: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict) and depth < 5:
        for name, inner in value.items():
            yield from _flattened(inner, f"{key}.{name}", depth + 1)
