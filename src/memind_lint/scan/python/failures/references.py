"""Whether the project uses a name anywhere, judged by its text so that nothing need be parsed."""

import re

from memind_lint.scan.python.evaluate.modules import Modules
from memind_lint.scan.text_search import AnyOf, holds

_NO_USE = re.compile(r"(?m)^[ \t]*(?:#.*|from +[\w.]+ +import *(?:\([^()]*\)|.*))").sub


def texts(modules: Modules) -> list[str]:
    """The sources, and the modules that they import."""
    return [file.text for file in list(modules.files.opened.values()) if file.path.endswith(".py")]


def mentions(modules: Modules, *patterns: str) -> bool:
    return bool(patterns) and any(map(AnyOf(*patterns), texts(modules)))


def is_used(modules: Modules, name: str) -> bool:
    """Whether anything but its definition, a plain import or a comment has the name. A string counts."""
    word = re.escape(name)
    use = re.compile(rf"{word}\b(?<!\w{word})(?<!def {word})(?<!class {word})").search
    return any(f"{name} as " in text or use(_NO_USE("", text)) for text in filter(holds(name), texts(modules)))
