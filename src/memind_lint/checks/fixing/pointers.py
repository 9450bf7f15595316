"""Writes references, and keeps existing references pointing at what is renamed."""

import os
from collections.abc import Iterator
from urllib.parse import quote, unquote

from memind_lint.checks.fixing import FixContext
from memind_lint.core.address import Address, File, KeyPath, pointer
from memind_lint.edit.edits import Edit, Refusal, put
from memind_lint.load.workspace.paths import relative_name
from memind_lint.model.node import Node


def reference(target: Address, file: File) -> str:
    """A `$ref` to the target, as it is written in this file."""
    fragment = f"#{_escaped(target.route)}" if target.route else ""
    if target.file is file:
        return fragment or "#"
    relative = relative_name(target.file.path, os.path.dirname(file.path))
    return quote(relative if relative.startswith("../") else f"./{relative}") + fragment


def _escaped(route: KeyPath) -> str:
    return quote(pointer(route), safe="/$")


class Pointers:
    """The references that lead through each key."""

    def __init__(self, context: FixContext) -> None:
        self._through: dict[tuple[File, KeyPath], list[tuple[Node, int]]] = {}
        for site in context.document.references:
            if (target := site.target) and site.reference_key:
                for depth in range(1, len(target.route) + 1):
                    steps_after = len(target.route) - depth
                    self._through.setdefault((target.file, target.route[:depth]), []).append((site, steps_after))

    def following(self, key: Address, new: str) -> Iterator[Edit]:
        """The edits that go with giving a key a new name."""
        for site, steps_after in self._through.get(key[:2], ()):
            keyword = site.reference_key or "$ref"
            location, _, fragment = site.raw[keyword].partition("#")
            steps = fragment.split("/")
            if len(steps) == 1:
                continue  # by an anchor or an identifier, which moves along
            index = len(steps) - 1 - steps_after
            if index < 1 or f"/{unquote(steps[index])}" != pointer(key.route[-1:]):
                raise Refusal("a reference leads through the old name in a way that cannot be rewritten")
            steps[index] = (_escaped((new,)) if "%" in steps[index] else pointer((new,)))[1:]
            yield put(site.value_at(keyword), f"{location}#{'/'.join(steps)}")
