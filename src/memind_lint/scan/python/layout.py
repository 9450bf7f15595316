"""Tells `init` which Python files serve routes, and which folder to name as their source."""

import os
import re

from memind_lint.scan.python.frameworks import BY_LIBRARY

_IMPORTS = re.compile(rf"(?m)^[ \t]*(?:from|import) +(?:{'|'.join(BY_LIBRARY)})\b".encode()).search
_ROUTES = re.compile(rb"\b(?:get|post|put|patch|delete|route|include_router|register_blueprint|add_router)\(").search


def serves_routes(content: bytes) -> bool:
    return bool(_IMPORTS(content) and _ROUTES(content))


def source_root(folders: list[str]) -> str:
    """The outermost package among the folders above a file, innermost first; or else the file's own folder."""
    return next((one for one in reversed(folders) if os.path.isfile(os.path.join(one, "__init__.py"))), folders[0])
