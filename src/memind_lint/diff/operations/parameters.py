"""Compares what two operations take outside the body."""

from typing import NamedTuple

from memind_lint.core.gaps import Unchecked
from memind_lint.core.words import quote
from memind_lint.diff.change import ALTERED, NARROWER, REQUEST, WIDER, key_or_whole
from memind_lint.diff.gaps import not_compared, unreadable
from memind_lint.diff.graph import Pair
from memind_lint.diff.markers import compare_markers
from memind_lint.diff.normal.keywords import Unquoted
from memind_lint.diff.normal.variant import broken_part_of, unknown_in
from memind_lint.diff.operations.security import api_keys
from memind_lint.diff.schemas.values import compare_defaults
from memind_lint.model.node import EVERYTHING, Node
from memind_lint.model.objects.operation import Operation, is_spread
from memind_lint.model.objects.parameter import Parameter
from memind_lint.model.schema.schema import Field, Schema

# OpenAPI has tools ignore these as parameters, since other keys describe them.
_DESCRIBED_ELSEWHERE = ("accept", "content-type", "authorization")
_FIELDS = (EVERYTHING, "properties")
_SCALARS = frozenset(("string", "integer", "number", "boolean"))
_STYLE = ("style", "explode", "collectionFormat", "content")
_COLLECTION_FORMATS = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}


class WireParameter(NamedTuple):
    name: str
    parameter: Parameter
    site: Parameter  # what is written in the list of parameters
    field: Field | None = None  # set where an object is spread over the query

    @property
    def schema(self) -> Schema:
        return (self.field or self.parameter).schema

    @property
    def node(self) -> Node:
        return self.field.site if self.field else self.parameter

    @property
    def required(self) -> bool:
        return self.parameter.required and (self.field is None or self.field.required)

    @property
    def kind(self) -> str:
        location = self.parameter.location
        return location if location in ("header", "cookie") else "query parameter"


WireParameters = dict[tuple[str, str | int], WireParameter]


def _inputs(operation: Operation) -> WireParameters:
    """By what identifies each on the wire: a path parameter's position, a header's name in any case."""
    inputs: WireParameters = {}
    for site in operation.parameter_sites:
        parameter = site.core
        name, location = parameter.name, parameter.location
        if location == "path":
            inputs[location, _position(name, operation)] = WireParameter(name, parameter, site)
        elif location == "header":
            if name.lower() not in _DESCRIBED_ELSEWHERE:
                inputs[location, name.lower()] = WireParameter(name, parameter, site)
        elif is_spread(parameter) and (fields := parameter.schema.fields):
            inputs.update({("query", key): WireParameter(key, parameter, site, field) for key, field in fields.items()})
        elif location == "querystring":
            inputs[location, ""] = WireParameter(name, parameter, site)
        elif name and location in ("query", "cookie"):
            inputs[location, name] = WireParameter(name, parameter, site)
    return inputs


def _position(name: str, operation: Operation) -> int | str:
    """A path parameter's place in the template. One that is misnamed takes the only free place, or keeps its name."""
    names, declared = operation.template_names, operation.path_parameters
    if name in names:
        return names.index(name)
    free = [index for index, one in enumerate(names) if one not in declared]
    return free[0] if len(free) == len(declared.keys() - names) == 1 else name


def _unread_part(operation: Operation) -> Node | None:
    """What may hide a parameter: one that is unresolved, or that might be an object whose fields are unseen."""
    if not operation.parameters_known:
        cores = (site.core for site in operation.parameter_sites)
        holders = (operation.node, operation.path_item.node.core)
        suspects = [*(core for core in cores if not (core.name and core.location)), *operation.parameters, *holders]
        return next((node for node in suspects if node.broken), operation.node)
    in_query = (parameter for parameter in operation.parameters if parameter.location in ("query", "querystring"))
    unseen = (one.schema for one in in_query if one.parts and not unknown_in(one.schema).isdisjoint(_FIELDS))
    return next((broken_part_of(schema) for schema in unseen if schema.types <= {"object"}), None)


def compare_parameters(pair: Pair, old: Operation, new: Operation) -> None:
    before, after = _inputs(old), _inputs(new)
    former, obstacle = _unread_part(old), _unread_part(new)
    # Where both have the same names, a schema that is unknown is a gap of its own, and hides no other parameter.
    if not (old.parameters_known and new.parameters_known) or ((former or obstacle) and before.keys() != after.keys()):
        pair.skip(unreadable("Some parameters", obstacle or new.node, before=bool(former), now=bool(obstacle)))
    else:
        _note_unpaired(pair, before, after, new)
    for key, was in before.items():
        if now := after.get(key):
            _compare_input(pair, was, now)
        elif key[0] != "path" and not obstacle:
            if any(key in keys for keys in api_keys(new, pair.graph.new.document)):
                continue  # it is still taken, as a credential
            owner, holder = _former_holder(was, old, new, after)
            address = key_or_whole(holder, "parameters")
            pair.note("parameter", NARROWER, owner, address, was.name, kind=was.kind, former=was.node)
    for key, now in after.items():
        earlier = before.get(key)
        if key[0] == "path" or (earlier and not _is_readable(pair, earlier, now, "required")):
            continue
        if not earlier and not now.parameter.knows("required"):
            pair.skip(unreadable(f"Whether {quote(now.name)} is required", now.parameter, before=False, now=True))
        elif earlier and earlier.required and not now.required:
            pair.note("required", WIDER, "The request", (now.field or now.parameter).address, now.name, kind=now.kind)
        elif now.required and (not earlier.required if earlier else not former):
            if all(key in keys for keys in api_keys(old, pair.graph.old.document)):
                continue  # clients send it already, as a credential
            # A new use of a shared parameter is an edit of the operation, not of the parameter.
            place = now.field or (now.parameter if earlier or now.site is now.parameter else now.site)
            state = "optional" if earlier else "absent"
            pair.note("required", NARROWER, "The request", place.address, now.name, state, kind=now.kind)


def _note_unpaired(pair: Pair, before: WireParameters, after: WireParameters, new: Operation) -> None:
    """A path parameter that only one version has is undeclared or misnamed in the other."""
    for key, one in (before | after).items():
        if key[0] == "path" and (key in before) != (key in after) and new.template_names:
            address = one.parameter.address if key in after else new.address
            cause = "the path and its parameters do not agree in one of the versions"
            pair.skip(not_compared(Unchecked, address, f"The path parameter {quote(one.name)}", cause))


def _former_holder(
    was: WireParameter, old: Operation, new: Operation, after: WireParameters
) -> tuple[Node | str, Node]:
    """What lost a parameter: the object that is spread over the query, the path or the operation."""
    for now in after.values() if was.field else ():
        if now.field and now.parameter.name == was.parameter.name:
            return now.parameter.schema, now.parameter.schema
    if was.site in old.node.parts.get("parameters", ()):
        return new.label, new.node
    return new.path_item.node, new.path_item.node.core


def _is_readable(pair: Pair, old: WireParameter, new: WireParameter, *keys: str) -> bool:
    """Whether these keys of a parameter can be read in both versions. If not, that is noted as a gap."""
    before, now = old.parameter.knows(*keys), new.parameter.knows(*keys)
    return pair.can_read(f"The {quote(keys[0])} of {quote(new.name)}", new.parameter, before, now, before == now)


def _compare_input(pair: Pair, old: WireParameter, new: WireParameter) -> None:
    parameter = new.parameter
    site = new.field.site if new.field else parameter.parts.get("schema")
    compare_markers(pair, old.node, new.node, new.node)
    if pair.passes_over_unstable(old.node, old.schema, new.schema, new.node):
        return
    if not (old.required or new.required):
        compare_defaults(pair, old.schema, new.schema)
    if item := _item_for_value(pair, old, new):
        pair.note("list", WIDER, new.node, new.node.address)
        pair.link(old.schema, item, with_null=False)
        return
    pair.link(old.schema, new.schema, site, with_null="content" in parameter.raw)
    was, now = _style(old), _style(new)
    is_same_type = old.schema.knows("type") and new.schema.knows("type") and old.schema.types == new.schema.types
    if _is_readable(pair, old, new, *_STYLE) and was != now and is_same_type:
        address = key_or_whole(parameter, "content", "collectionFormat", "style", "explode")
        pair.note("keyword", ALTERED, parameter, address, "its serialisation", Unquoted(was), Unquoted(now))
    for flag in ("allowEmptyValue", "allowReserved"):
        allowed, allows = (one.parameter.raw.get(flag) is True for one in (old, new))
        if _is_readable(pair, old, new, flag) and allowed != allows:
            address = key_or_whole(parameter, flag)
            pair.note("keyword", WIDER if allows else NARROWER, parameter, address, flag, allowed, allows)


def _item_for_value(pair: Pair, old: WireParameter, new: WireParameter) -> Schema | None:
    """Where a single value became a list, and is written as a list of one is: the schema of that one."""
    was, now = old.schema, new.schema
    if pair.direction != REQUEST or not was.types or not was.types <= _SCALARS or now.types != {"array"}:
        return None
    style = _style(new)
    may_be_split = was.types == {"string"} and not was.enum and was.format not in ("uuid", "date")
    is_same_text = style == "form (exploded)" or (style in ("simple", "form (not exploded)") and not may_be_split)
    return now.items if is_same_text and _style(old) in ("form", "simple") and now.get("minItems", 0) <= 1 else None


def _style(input: WireParameter) -> str:
    """How a value is written, in words that are the same wherever the text on the wire is."""
    parameter, types = input.parameter, input.schema.types
    raw = parameter.raw
    default = "simple" if parameter.location in ("path", "header") else "form"
    if "content" in raw and not input.field:
        return ", ".join(sorted(parameter.parts["content"]))
    if input.field:
        style, explode = "form", True
    elif "schema" in raw:
        style = parameter.text("style") or default
        explode = raw.get("explode", style in ("form", "cookie")) is True
    else:  # Swagger 2.0
        written = parameter.text("collectionFormat")
        style, explode = _COLLECTION_FORMATS.get(written, default), written == "multi"
    if types.isdisjoint(("array", "object")):
        return style if style in ("label", "matrix") else default
    if explode and style.endswith("Delimited"):
        style = "form"
    is_moot = style == "deepObject" or (style == "simple" and "object" not in types)
    return style if is_moot else f"{style} ({'exploded' if explode else 'not exploded'})"
