"""From one case style to another, as serialisers convert the names of fields."""

import re
from collections.abc import Callable

Rename = Callable[[str], str]


def pascal(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def camel(name: str) -> str:
    return name[:1].lower() + pascal(name)[1:]


def separated(separator: str) -> Rename:
    return lambda name: re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", separator, name).lower()
