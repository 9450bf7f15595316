"""A file that a team wrote: settings, a profile or rules. Its mistakes are told with the file and the place."""

import json
import os
from collections.abc import Iterable
from typing import Any

from memind_lint.core.address import Address, Route
from memind_lint.core.errors import LintError
from memind_lint.core.words import suggestion
from memind_lint.load.data_file import DataFile
from memind_lint.load.read import Reader


class Written:
    """The value under `route` in a file. `file` gives line numbers; TOML has none, so places are also named by keys."""

    def __init__(self, value: Any, path: str, name: str, file: DataFile | None = None, route: Route = ()) -> None:
        self.value = value
        self.path = path
        self.name = name
        self._file = file
        self._route = route

    def part(self, *keys: str | int) -> "Written":
        value = self.value
        for key in keys:
            value = value[key]
        return Written(value, self.path, self.name, self._file, self._route + keys)

    def has(self, route: Route) -> bool:
        try:
            self.part(*route)
        except (LookupError, TypeError):
            return False
        return True

    def mistake(self, route: Route, message: str) -> LintError:
        route = self._route + route
        place = _with_line(Address(self._file, route)) if self._file else self.name
        keys = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in route).removeprefix(".")
        return LintError(f"{place}: {keys}: {message}" if keys else f"{place}: {message}")


def read_written(path: str, reader: Reader) -> Written:
    """TOML by its extension, and anything else as JSON or YAML."""
    name = reader.name(path)
    if path.lower().endswith(".toml"):
        return Written(_toml(reader.content(path), name), path, name)
    file = reader.load(path)
    if file.syntax_error:
        message, address = file.syntax_error
        raise LintError(f"{_with_line(address)}: {message}")
    for address in file.repeated_keys:
        raise LintError(f"{_with_line(address)}: {address.route[-1]}: this key is written twice; merge the two")
    return Written(file.value, path, name, file)


def _toml(content: bytes, name: str) -> Any:
    import tomllib

    try:
        values = tomllib.loads(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError:
        raise LintError(f"{name}: This is not UTF-8 text; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise LintError(f"{name}: This is not valid TOML: {error}") from None
    return json.loads(json.dumps(values, default=str))  # a date becomes text, as it does in YAML


def _with_line(address: Address) -> str:
    file = address.file
    ((start, _),) = file.spans([address])
    line = file.text.count("\n" if "\n" in file.text else "\r", 0, start) + 1
    return f"{file.name}:{line}"


def nearest_file(written: str, folder: str, others: Iterable[str] = ()) -> str:
    """`; did you mean ...?` for a path that is written from `folder` and does not exist."""
    parent, name = os.path.split(written.rstrip("/"))
    while parent and not os.path.isdir(os.path.join(folder, parent)) and parent != os.path.dirname(parent):
        parent, name = os.path.split(parent)
    try:
        siblings = os.listdir(os.path.join(folder, parent))
    except (OSError, ValueError):
        siblings = []
    head = f"{parent.rstrip('/')}/" if parent else ""
    return suggestion(head + name, [*others, *(head + sibling for sibling in siblings)], 0.75)
