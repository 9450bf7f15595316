"""Reads what can be read of an invalid document.

A mistake whose meaning is plain keeps that meaning. Any other invalid key is taken out of its node's `raw` and marked
unknown. So no rule meets a value of the wrong type, and one that concludes something from a missing key asks `knows`.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from memind_lint.core.address import KeyPath
from memind_lint.model.build.grammar import LIST, ONE
from memind_lint.model.build.walk import Walk
from memind_lint.model.node import Node, reachable
from memind_lint.model.schema.keywords import DEPENDENTS, READABLE

_IS_RANGE = re.compile("[1-5]xx").fullmatch
# A stray key in one of these is most often its body, written a level too high.
_BODY_KEYS = {"response": ("content", "schema"), "request body": ("content",), "media type": ("schema",)}


class Violation(NamedTuple):
    """A breach of the official schema, at `route` below a node."""

    node: Node
    route: KeyPath
    keyword: str  # the one of the official schema that failed, or `$ref` where the value stands in another file
    absent: tuple[str, ...]  # the keys that are missing there, or that a stray one misspells


def tolerate(violations: list[Violation], walk: Walk) -> None:
    walk.has_violations |= bool(violations)
    # The official schemas do not look below an invalid key, so all that lies there is read with the same care.
    starts = [violation.node for violation in violations] + walk.unfollowed
    is_everywhere = any(node.kind == "document" for node in starts)
    suspects = walk.nodes["schema"].values() if is_everywhere else reachable(starts)
    for node in suspects:
        if node.kind == "schema":
            _read_schema(node, walk)
    for violation in violations:
        violation.node.is_invalid = True
        _read_violation(violation, walk)


def _read_schema(schema: Node, walk: Walk) -> None:
    arrangements = walk.grammar["schema"]
    for key, value in schema.raw.items():
        if key in arrangements:
            if not _has_right_container(value, arrangements[key][0]):
                _take_out(schema, key)
            elif value == [] and arrangements[key][0] == LIST:
                _take_out(schema, key, is_unknown=False)
        elif key in READABLE and not _is_readable(schema, key, walk):
            _take_out(schema, key, is_unknown=not (value is None and key in ("title", "description")))


def _is_readable(schema: Node, key: str, walk: Walk) -> bool:
    value = schema.raw[key]
    if key == "required" and _is_swagger_parameter(schema):
        return type(value) is bool
    if key == "discriminator" and walk.version < (3, 0) and type(value) is str:
        return True
    if key == "enum" and value == []:
        return walk.version >= (3, 1)  # there it allows nothing, and before it stands for values that went missing
    return READABLE[key](value)


def _is_swagger_parameter(schema: Node) -> bool:
    return schema.parent is not None and schema.parent.route == schema.route and schema.parent.kind != "schema"


def _has_right_container(value: Any, arrangement: int) -> bool:
    """Whether a list or a mapping stands where one belongs. A single object is judged as a node of its own."""
    if arrangement == ONE:
        return True
    if type(value) is dict and type(value.get("$ref", {})) not in (dict, bool):
        return type(value["$ref"]) is str  # a reference stands for the whole list or mapping
    return type(value) is (list if arrangement == LIST else dict)


def _read_violation(violation: Violation, walk: Walk) -> None:
    node, route = violation.node, violation.route
    table = walk.grammar[node.kind]
    if len(route) == (1 if violation.keyword == "unexpected" else 0):
        _take_out_absent(node, violation.absent)
    if not route:
        return
    key = str(route[0])
    if key not in node.raw or violation.keyword == "uniqueItems":
        return
    if key in table:
        if not _has_right_container(node.raw[key], table[key][0]):
            _take_out(node, key)
        elif violation.keyword == "$ref":
            if node.kind == "schema" and len(route) == 1 and table[key][0] != ONE:
                node.mark_unknown(key)  # its members are read, but `raw` does not have them
        elif node.kind == "operation" and key == "responses" and _hides_a_status(violation):
            node.mark_unknown(key)
    elif violation.keyword == "unexpected" and len(route) == 1:
        _read_stray(node, key)
    elif violation.keyword == "$ref" and len(route) > 1 and node.kind != "schema":
        return  # such as one of its tags
    elif node.kind == "document":
        if key != "paths" or type(node.raw[key]) is not dict:
            node.mark_unknown(key)  # `Document.raw` is the file's own value, so the two stay alike
    elif not (node.kind == "schema" and key in READABLE):
        _take_out(node, key, is_unknown=node.raw[key] is not None or key != "description")


def _hides_a_status(violation: Violation) -> bool:
    return len(violation.route) == 1 or (violation.keyword == "unexpected" and not _IS_RANGE(str(violation.route[1])))


def _read_stray(node: Node, key: str) -> None:
    """Marks what an unexpected key may have been meant as. Most such keys do no harm."""
    if node.kind == "path item" and type(node.raw[key]) is dict:
        node.mark_unknown(key)  # it may well be an operation
    if node.kind == "schema" and type(node.raw[key]) is str and "#/" in node.raw[key]:
        node.mark_unknown("$ref")  # misspelt
    if node.parts.keys().isdisjoint(("content", "schema")):
        node.mark_unknown(*_BODY_KEYS.get(node.kind, ()))


def _take_out_absent(node: Node, keys: Iterable[str]) -> None:
    twin = node.parts.get("schema")  # a Swagger 2.0 parameter is also its own schema
    for key in keys:
        _take_out(node, key)
        if twin and _is_swagger_parameter(twin) and key not in ("name", "in", "required"):
            _take_out(twin, key)


def _take_out(node: Node, key: str, is_unknown: bool = True) -> None:
    """Removes a key from a node's `raw` and `parts`. The node gets copies, so the file's value stays whole."""
    gone = {key, *(DEPENDENTS.get(key, ()) if node.kind == "schema" and is_unknown else ())}
    if is_unknown:
        node.mark_unknown(key, *(gone & node.raw.keys()))
    node.raw = {name: value for name, value in node.raw.items() if name not in gone}
    node.parts = {name: part for name, part in node.parts.items() if name not in gone}
