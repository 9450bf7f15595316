"""Compares what two operations take outside the body."""

from typing import NamedTuple

from memind_lint.diff.change import ALTERED, NARROWER, WIDER, key_or_whole
from memind_lint.diff.graph import Pair
from memind_lint.diff.keywords import Shown
from memind_lint.model.node import Node
from memind_lint.model.operation import Operation, is_spread
from memind_lint.model.parameter import Parameter
from memind_lint.model.schema import Field, Schema

# OpenAPI has tools ignore these as parameters, since other keys describe them.
_DESCRIBED_ELSEWHERE = ("accept", "content-type", "authorization")
_COLLECTION_FORMATS = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}


class Input(NamedTuple):
    name: str
    parameter: Parameter
    site: Parameter  # what is written in the list of parameters
    field: Field | None = None  # set where an object is spread over the query

    @property
    def schema(self) -> Schema:
        return (self.field or self.parameter).schema

    @property
    def required(self) -> bool:
        return self.parameter.required and (self.field is None or self.field.required)

    @property
    def kind(self) -> str:
        location = self.parameter.location
        return location if location in ("header", "cookie") else "query parameter"


def _inputs(operation: Operation) -> dict[tuple[str, str | int], Input]:
    """By what identifies each on the wire: a path parameter's position, a header's name in any case."""
    inputs: dict[tuple[str, str | int], Input] = {}
    for site in operation.parameter_sites:
        parameter = site.core
        name, location = parameter.name, parameter.location
        if location == "path":
            if name in operation.template_names:
                inputs[location, operation.template_names.index(name)] = Input(name, parameter, site)
        elif location == "header":
            if name.lower() not in _DESCRIBED_ELSEWHERE:
                inputs[location, name.lower()] = Input(name, parameter, site)
        elif is_spread(parameter) and (fields := parameter.schema.fields):
            inputs.update({("query", key): Input(key, parameter, site, field) for key, field in fields.items()})
        elif location == "querystring":
            inputs[location, ""] = Input(name, parameter, site)
        elif name and location in ("query", "cookie"):
            inputs[location, name] = Input(name, parameter, site)
    return inputs


def _is_known(operation: Operation) -> bool:
    """False if a parameter is unresolved, or might be an object whose fields are unseen."""
    in_query = (parameter for parameter in operation.parameters if parameter.location in ("query", "querystring"))
    return operation.parameters_known and all(one.schema.known or not _has_reference(one) for one in in_query)


def _has_reference(parameter: Parameter) -> bool:
    return "schema" in parameter.parts and "$ref" in parameter.parts["schema"].raw


def compare_parameters(pair: Pair, old: Operation, new: Operation) -> None:
    before, after = _inputs(old), _inputs(new)
    for key, was in before.items():
        if now := after.get(key):
            _compare_input(pair, was, now)
        elif key[0] != "path" and _is_known(new):
            owner, holder = _former_holder(was, old, new, after)
            address = key_or_whole(holder, "parameters")
            pair.note("parameter", NARROWER, owner, address, was.name, kind=was.kind)
    for key, now in after.items():
        earlier = before.get(key)
        if key[0] != "path" and now.required and (not earlier.required if earlier else _is_known(old)):
            # A new use of a shared parameter is an edit of the operation, not of the parameter.
            place = now.field or (now.parameter if earlier or now.site is now.parameter else now.site)
            state = "optional" if earlier else "absent"
            pair.note("required", NARROWER, "The request", place.address, now.name, state, kind=now.kind)


def _former_holder(
    was: Input, old: Operation, new: Operation, after: dict[tuple[str, str | int], Input]
) -> tuple[Node | str, Node]:
    """What lost a parameter: the object that is spread over the query, the path or the operation."""
    for now in after.values() if was.field else ():
        if now.field and now.parameter.name == was.parameter.name:
            return now.parameter.schema, now.parameter.schema
    if was.site in old.node.parts.get("parameters", ()):
        return new.label, new.node
    return new.path_item.node, new.path_item.node.core


def _compare_input(pair: Pair, old: Input, new: Input) -> None:
    parameter = new.parameter
    site = new.field.site if new.field else parameter.parts.get("schema")
    pair.link(old.schema, new.schema, site, with_null="content" in parameter.raw)
    if not (old.schema.known and new.schema.known):
        return
    was, now = _style(old), _style(new)
    if was != now and old.schema.types == new.schema.types:
        address = key_or_whole(parameter, "content", "collectionFormat", "style", "explode")
        pair.note("keyword", ALTERED, parameter, address, "its serialisation", Shown(was), Shown(now))
    for flag in ("allowEmptyValue", "allowReserved"):
        allowed, allows = (one.parameter.raw.get(flag) is True for one in (old, new))
        if allowed != allows:
            address = key_or_whole(parameter, flag)
            pair.note("keyword", WIDER if allows else NARROWER, parameter, address, flag, allowed, allows)


def _style(input: Input) -> str:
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
