"""Says in a sentence what a break is."""

from collections.abc import Iterable, Sequence
from typing import Any

from memind_lint.core.words import counted, first_few, joined, quote, quoted
from memind_lint.diff.breaks import Break
from memind_lint.diff.change import NARROWER, WIDER, Change
from memind_lint.diff.normal.keywords import Unquoted
from memind_lint.model.node import Node, closure
from memind_lint.model.schema.schema import Schema

_MOST_CLAUSES = 3
_LONGEST = 200  # a label made of a user's names
# By topic and effect, or by topic alone. `{noun}` is plural where there are several `{names}`.
_CLAUSES: dict[object, str] = {
    "operation": "was removed",
    "document": "was deleted with its {noun} {names}",
    "base path": "changed its base path from {before} to {after}",
    "parameter": "no longer takes the {noun} {names}",
    "credentials": "took {before} and now requires {after}",
    "flow": "no longer offers the {noun} {names}",
    "default": "changed its default from {before} to {after}",
    "overlap": 'has a "oneOf" in which {name} now also matches {after}',
    "status": "no longer answers with the {noun} {names}",
    "other status": "no longer answers with the {noun} {names}",
    "optional header": "lost the optional {noun} {names}",
    "other credentials": "took {before} and now takes {after}",
    "shown field": "is no longer {flag}",
    ("stated default", NARROWER): "now has the default {after}",
    ("stated default", WIDER): "no longer has the default {before}",
    "list": "now also takes a list of values",
    "deprecated": "is now deprecated",
    "undeprecated": "is no longer deprecated",
    "unstable": "is unstable, and changed",
    "header": "lost the required {noun} {names}",
    "media type": "lost the {noun} {names}",
    "field": "lost the {noun} {names}",
    "hidden field": "is now {flag}, which it was not",
    ("value", NARROWER): "lost the {noun} {names}",
    ("value", WIDER): "gained the {noun} {names}",
    ("variant", NARROWER): "lost the {noun} {names}",
    ("variant", WIDER): "gained the {noun} {names}",
    ("null", NARROWER): "was nullable and no longer is",
    ("null", WIDER): "was not nullable and now is",
    ("required", NARROWER): "now requires the {state} {noun} {names}",
    ("required", WIDER): "may now lack the formerly required {noun} {names}",
}
_INSIDE = {
    **dict.fromkeys(("items", "prefixItems", "unevaluatedItems"), "an item of {}"),
    **dict.fromkeys(("additionalProperties", "patternProperties", "unevaluatedProperties"), "a value of {}"),
    "contentSchema": "the content of {}",
}


def sentence(found: Break) -> str:
    """Changes of one kind share a clause, and the clauses about one thing share their subject."""
    subjects: dict[str, dict[object, list[Change]]] = {}
    for part, change in found.changes.items():
        kind = (change.topic, change.effect, change.kind, change.before) if "{names}" in _template(change) else part
        subjects.setdefault(_owner(change, found.site), {}).setdefault(kind, []).append(change)
    said = [f"{subject} {_cut(map(_clause, kinds.values()), 'change')}" for subject, kinds in subjects.items()]
    text = _cut(said, "part")
    if isinstance(site := found.site, Schema):
        name = next((layer.name for layer in site.core.layers if layer.name), None)
        text = f"{_use_of(site)} now refers to {f'schema {quote(name)}' if name else 'another schema'}, so {text}"
    return text[0].upper() + text[1:]


def statement(change: Change, site: Node | None, operation: str, is_break: bool = True) -> str:
    """One change, for a list that has it under an operation."""
    if change.topic == "document":
        return "Was removed with its document"
    if change.topic == "required" and not is_break and change.name is not None:
        clause = f"the {change.kind} {_value(change.name)}"
        clause = f"now always has {clause}" if change.effect == NARROWER else f"no longer requires {clause}"
        return _under(operation, change, site, clause)
    return _under(operation, change, site, _clause([change]))


def addition(removal: Change, site: Node | None, operation: str) -> str:
    """What was added, from its removal in the comparison the other way round."""
    if removal.topic in ("operation", "document"):
        return "Was added" if removal.topic == "document" else _under(operation, removal, site, "was added")
    return _under(operation, removal, site, f"gained the {removal.kind or removal.topic} {_value(removal.name)}")


def _under(operation: str, change: Change, site: Node | None, clause: str) -> str:
    subject = _owner(change, site)
    if subject.startswith("field ") and isinstance(change.owner, Schema) and (holder := _holder_of_field(change.owner)):
        subject = f"{subject} of {_subject(holder)}"  # the list gives no place that would tell namesakes apart
    elif isinstance(site, Schema):
        subject = _use_of(site) if subject == "it" else f"in {_use_of(site)}, {subject.removeprefix('its ')}"
    if isinstance(node := site or change.owner, Node) and (context := _context(node)):
        subject = f"in {context}, {subject}"
    text = clause if subject == operation else f"{subject} {clause}"
    return text[0].upper() + text[1:]


def _context(node: Node) -> str | None:
    """The callback or the response that an inline schema is in, unless that is the operation's plain 200."""
    above = list(closure([node], lambda one: [one.parent] if one.parent and not _is_named(one) else []))
    if callback := next((one for one in above if one.kind == "callback" and one.route), None):
        return f"callback {quote(callback.route[-1])}"
    response = next((one for one in above[1:] if one.kind == "response"), None)
    return _holder(response) if response and response.route and str(response.route[-1]) != "200" else None


def _is_named(node: Node) -> bool:
    return isinstance(node, Schema) and bool(node.name)


def _holder_of_field(node: Node) -> Node | None:
    while (parent := node.parent) and parent.kind == "schema" and parent.route == node.route[: len(parent.route)]:
        if node.route[len(parent.route) :][:1] == ("properties",):
            return parent
        node = parent
    return None


def _owner(change: Change, site: Node | None) -> str:
    """Behind a reference that leads elsewhere, the schemas are as they were: it is their user that changed."""
    if isinstance(change.owner, str):
        return change.owner
    if not isinstance(site, Schema):
        return _subject(change.owner)
    if change.owner is site or change.owner in site.core.layers:
        return "it"
    subject = _subject(change.owner)
    return f"its {subject}" if subject.startswith("field") else subject


def _use_of(site: Schema) -> str:
    """A named schema that is only a reference goes by its name too."""
    return f"schema {quote(site.route[-1])}" if site.route[-2:-1] == ("schemas",) else _subject(site)


def _cut(clauses: Iterable[str], noun: str) -> str:
    distinct = list(dict.fromkeys(clauses))
    rest = len(distinct) - _MOST_CLAUSES
    text = joined(distinct[:_MOST_CLAUSES])
    return f"{text} (with {counted(rest, f'more {noun}(s) like that')})" if rest > 0 else text


def _template(change: Change) -> str:
    if template := _CLAUSES.get((change.topic, change.effect)) or _CLAUSES.get(change.topic):
        return template
    if change.topic == "condition":
        verb = "gained" if change.before is None else "lost" if change.after is None else "changed"
        return f"{verb} the condition under {{name}}"
    if change.before is None:
        return "had no {name} and now has {after}"
    return "had {name} {before} and now has none" if change.after is None else "changed {name} from {before} to {after}"


def _clause(changes: Sequence[Change]) -> str:
    change = changes[0]
    noun = change.kind or change.topic
    names = [one.name for one in changes if one.name is not None or one.topic == "value"]
    clause = _template(change).format(
        noun=noun if len(names) < 2 else f"{noun}es" if noun.endswith("s") else f"{noun}s",
        names=first_few(names, 8, _value) if names else "",
        name=_value(change.name) if change.topic == "overlap" else _plain(str(change.name)),
        before=_value(change.before),
        after=_value(change.after),
        flag=change.after,
        state="new" if change.before == "absent" else f"formerly {change.before}",
    )
    return clause.rstrip()


def _plain(text: str) -> str:
    return text if len(text) <= _LONGEST and text.isprintable() else quote(text)


def _value(value: Any) -> str:
    if isinstance(value, Unquoted):
        return _plain(value)
    return quoted(value, "or") if isinstance(value, list) and value else quote(value)


def _subject(node: Node) -> str:
    """What a reader calls a node: `field "id"`, `an item of schema "List"`, `the 200 response`."""
    wrap = "{}"
    while isinstance(node, Schema) and node.parent:
        route, parent = node.route, node.parent
        if node.name:
            return wrap.format(f"schema {quote(node.name)}")
        if parent.kind == "schema" and parent.route != route[: len(parent.route)]:
            return wrap.format(_by_place(node))  # a reference into the middle of another schema led here
        steps = route[len(parent.route) :] if parent.kind == "schema" else ()
        if steps[:1] == ("properties",):
            return wrap.format(f"field {quote(steps[1])}")
        if steps and wrap == "{}":
            wrap = _INSIDE.get(str(steps[0]), "{}")
        node = parent
    return wrap.format(_holder(node))


def _holder(node: Node) -> str:
    key = node.route[-1] if node.route else ""
    if node.kind == "parameter" and node.text("in") != "body":
        return f"parameter {quote(node.text('name'))}"
    if node.kind in ("header", "path item"):
        return f"{node.kind.removesuffix(' item')} {quote(key)}"
    if node.kind == "response":
        is_status = str(key)[:1].isdigit() or key == "default"
        return f"the {_plain(str(key))} response" if is_status else f"response {quote(key)}"
    if node.kind == "media type":
        return "the request body" if node.parent and node.parent.kind == "request body" else "the response body"
    if node.kind == "schema":
        return _by_place(node)
    return "the request" if node.kind == "operation" else "the request body"


def _by_place(schema: Node) -> str:
    """A schema without a name goes by the field or the key that it is written under, or else by its file."""
    route = schema.route
    fields = [route[index + 1] for index in range(len(route) - 1) if route[index] == "properties"]
    keys = [key for key in route if isinstance(key, str)]
    return f"field {quote(fields[-1])}" if fields else f"schema {quote(keys[-1] if keys else schema.file.name)}"
