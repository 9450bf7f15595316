"""How a baseline names files."""

import os
from functools import cache, partial

from memind_lint.load.workspace.documents import DOCUMENT_EXTENSIONS
from memind_lint.load.workspace.paths import relative_name


class RelativePaths:
    """Converts between absolute paths and a baseline's, which start at its folder and so hold from anywhere."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.of = cache(partial(relative_name, folder=folder))

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._folder, name))


def other_spellings(path: str) -> list[str]:
    """The paths that a document would have as JSON or as YAML, other than its own."""
    stem, extension = os.path.splitext(path)
    is_data = extension.lower() in DOCUMENT_EXTENSIONS
    return [stem + other for other in DOCUMENT_EXTENSIONS if other != extension] if is_data else []
