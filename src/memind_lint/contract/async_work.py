"""What counts as async work. Documents, code and recordings are all judged here."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from memind_lint.contract.casing import fold, folded
from memind_lint.contract.shapes import Shape
from memind_lint.contract.wire import Wire

# Around an `async` segment, these show that the path is about work that was accepted earlier, or about a setting.
_ABOUT_ASYNC = r"/{0}/(?:(?:job|task|operation|request|result|status)e?s?/)?\{{|/(?:settings|config\w*)/{0}(?:/|$)"


class AsyncWork:
    def __init__(self, written: Mapping[str, Any], shapes: Mapping[str, Shape]) -> None:
        self.extension: str | None = written.get("extension")  # the key that flags an operation, such as `x-async`
        self._ids = folded(written.get("operation-ids", ()))
        self._segment: str = written.get("path-segment", "/")
        self._accepted, self._resource = shapes.get("accepted"), shapes.get("operation")

    def is_async(
        self, method: str, path: str, *, answers_202: bool, flagged: bool, name: str | None, payloads: Iterable[Wire]
    ) -> bool:
        """Whether an endpoint accepts work for later. A GET must say so outright, since polling answers 200."""
        if answers_202 or flagged or (self._ids and fold(name or "") in self._ids):
            return True
        if method in ("get", "head", "options"):
            return False
        segment = self._segment
        is_named_so = segment in path.split("/") and not re.search(_ABOUT_ASYNC.format(re.escape(segment)), path)
        return is_named_so or any(map(self._is_accepted_work, payloads))

    def _is_accepted_work(self, wire: Wire) -> bool:
        if not (self._accepted and self._accepted.has_members(wire) and wire.knows("properties")):
            return False
        if self._resource and self._resource.resembles(wire):
            return False  # the resource that is polled may repeat all that its acceptance said
        for name, member in self._accepted.members.items():
            if member.values and name in wire.fields:
                schema = wire.fields[name].schema
                if not (folded(member.values) & folded(schema.enum) if schema.enum else schema.knows("enum")):
                    return False
        return True
