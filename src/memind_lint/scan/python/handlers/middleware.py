"""Middleware, route classes and hooks that put what handlers return into another body."""

import re

from memind_lint.scan.python.evaluate.modules import Modules
from memind_lint.scan.text_search import AnyOf

_IS_HOOK = AnyOf("body_iterator", "get_route_handler", "after_(?:app_)?request", r"http\.response\.body")
_READS_BODY = re.compile(r"\bloads\(|\.get_json\(|response\.json\b").search
_WRITES_BODY = re.compile(r"JSONResponse\(|jsonify\(|\.set_data\(|\.(?:body|data) *=[^=]|\bResponse\(").search


def wraps_bodies(modules: Modules, key: str) -> bool:
    """Whether any middleware or hook reads a response's JSON, and writes a body that has this key."""
    has_key = re.compile(rf"""["']{re.escape(key)}["'] *:|[(,]\s*{re.escape(key)}=""").search

    def wraps(text: str) -> bool:
        return bool(_IS_HOOK(text) and _READS_BODY(text) and _WRITES_BODY(text) and has_key(text))

    trees = ((file, modules.tree(file)) for file in modules.matching(key, wraps))
    return any(wraps(file.text[one.start : one.end]) for file, tree in trees if tree for one in tree.declarations)
