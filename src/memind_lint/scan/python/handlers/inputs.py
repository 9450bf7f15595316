"""The parameters and the request body of a handler whose framework reads its signature."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memind_lint.core.address import Address
from memind_lint.model.objects.operation import PLACEHOLDER
from memind_lint.scan import wire_type
from memind_lint.scan.facts import Handler, WireParameter
from memind_lint.scan.http import template
from memind_lint.scan.keywords import NO_KEYWORDS, Keywords
from memind_lint.scan.python.evaluate.classes import Class, class_of, foreign_origins
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Arguments,
    DictValue,
    Frame,
    Function,
    Instance,
    LazyValue,
    Subscripted,
    Value,
    arguments_of,
    foreign_name,
    is_none,
    options,
)
from memind_lint.scan.python.handlers.signature import PROVIDED, Signature, Taken
from memind_lint.scan.python.routes.routers import Route
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.types.declarations import Declaration
from memind_lint.scan.python.types.library_types import BINARY
from memind_lint.scan.python.types.limits import limits_of
from memind_lint.scan.python.types.models import is_pydantic
from memind_lint.scan.python.types.wire_fields import MAY_BE_ABSENT
from memind_lint.scan.python.types.wire_types import FURTHER_FIELDS, PythonTypes
from memind_lint.scan.wire_type import ANYTHING, NOT_JSON, WireField, WireType

JSON, FORM, MULTIPART = "application/json", "application/x-www-form-urlencoded", "multipart/form-data"
LOCATIONS = ("query", "path", "header", "cookie")
# Where a value comes from, by the name of the call or the generic type that marks it: a location, or a body's type.
_SOURCES = {
    **{
        spelling.format(location.title()): location
        for location in LOCATIONS
        for spelling in ("{}", "{}Ex", "From{}", "{}Parameter")
    },
    "Body": JSON,
    "BodyEx": JSON,
    "Form": FORM,
    "FormEx": FORM,
    "File": MULTIPART,
    "URLEncodedBody": FORM,
    "URL_ENCODED": FORM,
    "MultipartBody": MULTIPART,
    "MULTI_PART": MULTIPART,
}
_LOGIN_FORM = wire_type.library_object(("grant_type", "username", "password", "scope", "client_id", "client_secret"))
_DEEPEST_DEPENDENCY = 12


class _BodyPart(NamedTuple):
    field: WireField
    media_type: str
    is_embedded: bool


class InputReader:
    """Reads one route's handler, and all that it depends on."""

    def __init__(
        self,
        handler: Handler,
        route: Route,
        prefix: str,
        evaluator: Evaluator,
        types: PythonTypes,
        signature_of: Callable[[tree.Definition, Frame, bool], Signature],
    ) -> None:
        self._signature_of = signature_of
        self._handler = handler
        self._route = route
        self._framework = route.router.framework
        path = template((prefix if self._framework.sees_prefix else "") + (route.path or ""))
        self._in_path = PLACEHOLDER.findall(path)
        self._evaluator = evaluator
        self._types = types
        self._seen: set[object] = set()
        self._provided: dict[object, LazyValue] = {}  # Litestar's dependencies, by the name of the parameter
        self._body: dict[str, _BodyPart] = {}

    def read(self, settings: Sequence[Arguments]) -> None:
        """`settings` are the arguments of the route and of the routers above it, innermost first."""
        evaluator, handler = self._evaluator, self._handler
        handler.parameters_known = all(one.named.is_whole and not one.get("parameters") for one in settings)
        dependencies = [one for given in reversed(settings) for one in evaluator.each(given.get("dependencies"))]
        for table in dependencies:
            if isinstance(table, DictValue):
                self._provided |= table.entries
                handler.parameters_known &= table.is_whole
        self._read_function(self._route.function, 0)
        handler.parameters_known &= not _may_gain_parameters(self._route.function)
        for dependency in dependencies:
            if given := arguments_of(dependency, *PROVIDED):
                self._read_dependency(evaluator.force(given.get("dependency", 0)), 1)
            elif not (isinstance(dependency, DictValue) or is_none(dependency)):
                handler.parameters_known = False
        if extra := self._route.arguments.get("openapi_extra"):
            table = evaluator.force(extra)
            is_plain = isinstance(table, DictValue) and table.entries.keys().isdisjoint(("parameters", "requestBody"))
            handler.parameters_known &= is_plain
        self._add_body(list(self._body.values()))
        if any(one.get("dto") for one in settings):  # a transfer object may rename or drop any field
            handler.request_bodies = [wire_type.UNKNOWN for _ in handler.request_bodies]

    def _read_function(self, function: Function, depth: int) -> None:
        signature = self._signature_of(function.definition, function.frame, bool(function.receiver))
        for parameter in signature.parameters:
            self._read(parameter, depth)
        self._handler.parameters_known &= not signature.reads_request

    def _read(self, taken: Taken, depth: int) -> None:
        evaluator, name = self._evaluator, taken.name
        if taken.provider:
            self._read_dependency(taken.provider, depth + 1)
        elif name in self._provided:
            provider = evaluator.force(self._provided[name])
            wrapped = arguments_of(provider, "Provide")
            self._read_dependency(evaluator.force(wrapped.get("dependency", 0)) if wrapped else provider, depth + 1)
        elif name in self._framework.reserved_parameters:
            self._handler.parameters_known &= name not in ("query", "body")
        elif not taken.is_given_by_framework:
            self._read_value(name, taken.declaration, taken.address)

    def _read_value(self, name: str, declaration: Declaration, address: Address, is_marked: bool = True) -> None:
        evaluator, framework = self._evaluator, self._framework
        wire = self._types.of_type(declaration.annotation, "in")
        wire = BINARY if wire is NOT_JSON else wire
        source = self._stated_source(declaration) if is_marked else None
        alias = declaration.option("validation_alias", "alias", *framework.alias_options) if is_marked else None
        wire_name = self._types.models.alias_text(alias) if alias else name
        # What a call from elsewhere makes may be a marker, such as a dependency that the library provides.
        is_unclear = declaration.assigned is UNKNOWN or (
            isinstance(declaration.assigned, Instance) and not wire.types and not class_of(declaration.assigned)
        )
        is_unclear = is_unclear or any(one is UNKNOWN for one in declaration.markers)
        if framework.body_parameter == name:
            source = source or JSON
        elif not source and (wire_name in self._in_path or name in self._in_path):
            source = "path"
        elif not source and not (is_unclear and not _is_scalar(wire)):
            source = self._source_by_type(wire, declaration)
        if source is None or wire_name is None or not declaration.is_whole:
            self._handler.parameters_known = False
            return
        converts = source == "header" and framework.converts_underscores
        converts = converts and evaluator.constant(declaration.option("convert_underscores")) is not False
        required = source == "path" or not (declaration.default or (framework.null_is_optional and wire.declares_null))
        required = required and evaluator.constant(declaration.option("required")) is not False
        shown = declaration.option("include_in_schema")
        keywords = declaration.keywords(wire) | (MAY_BE_ABSENT if declaration.assigned is UNKNOWN else NO_KEYWORDS)
        if framework.marker_hides_limits and declaration.assigns_marker:
            doubtful = Keywords({}, frozenset(wire.keywords.stated) - {"format"})
            keywords = keywords | doubtful | limits_of(declaration.markers[:1], wire, evaluator)
        field = WireField(
            wire_name.replace("_", "-") if converts and not alias else wire_name,
            address,
            wire,
            required=required,
            keywords=keywords,
            hidden=shown is not None and evaluator.constant(shown) is not True,
        )
        if source not in LOCATIONS:
            is_embedded = evaluator.constant(declaration.option("embed")) is True
            media_type = evaluator.text(declaration.option("media_type")) or source
            self._body[name] = _BodyPart(field, media_type, is_embedded)
        elif "object" in wire.types and not any(one.is_map for one in wire.branches):
            add_fields(self._handler, wire, source, converts, field.hidden)
        elif wire.name and not wire.known and _has_fields(declaration.type):
            self._handler.parameters_known = False
        else:
            self._handler.add(WireParameter.of_field(field, source))

    def _stated_source(self, declaration: Declaration) -> str | None:
        for location in ("header", "cookie", "query"):  # Litestar's `Parameter(header="X-Key")`
            if declaration.option(location):
                return location
        media_type = self._evaluator.force(declaration.option("media_type"))
        generics = (one for one in (declaration.annotation, declaration.type) if isinstance(one, Subscripted))
        names = map(foreign_name, (media_type, *declaration.markers, *generics))
        return next(filter(None, map(_SOURCES.get, names)), None)

    def _source_by_type(self, wire: WireType, declaration: Declaration) -> str | None:
        """Where a value comes from that nothing marks; None if its type does not tell."""
        held = [one for branch in wire.branches for one in (branch, *branch.arguments)]
        if self._framework.body_parameter:
            is_marked = any(foreign_name(one) == "Parameter" for one in declaration.markers)
            return "query" if is_marked or all(one.types - {"object"} for one in held) else None
        if BINARY in held and foreign_name(declaration.type) != "bytes":
            return MULTIPART
        if wire.types & {"object", "array"} or _has_fields(declaration.type):
            return JSON
        return "query" if _is_scalar(wire) else None

    def _read_dependency(self, provider: Value, depth: int) -> None:
        handler = self._handler
        if isinstance(provider, Subscripted) and class_of(provider):
            provider = provider.generic
        if provider in self._seen:
            return
        self._seen.add(provider)
        origins = foreign_origins(provider)
        method = "__init__" if isinstance(provider, Class) else "__call__"
        function = self._evaluator.attribute(provider, method) if class_of(provider) else provider
        if depth > _DEEPEST_DEPENDENCY:
            handler.parameters_known = False
        elif isinstance(function, Function):
            self._read_function(function, depth)
        elif any(one.library == "fastapi_pagination" for one in origins):
            for name in ("limit", "offset") if "Offset" in foreign_name(provider) else ("page", "size"):
                handler.add(WireParameter(name, "query", handler.address))
        elif any(one.last.startswith("OAuth2PasswordRequestForm") for one in origins):
            self._body["form"] = _BodyPart(WireField("form", handler.address, _LOGIN_FORM), FORM, False)
        elif isinstance(provider, Class) and (fields := self._types.models.fields_of(provider, "in")) is not None:
            for field in fields:  # its constructor takes them; only a dataclass keeps their markers in the signature
                taken = Taken(field.name, field.declaration, field.address, self._evaluator)
                if field.wire_name is None:
                    handler.parameters_known = False
                elif is_pydantic(provider) and not taken.provider:
                    self._read_value(field.wire_name, field.declaration, field.address, is_marked=False)
                else:
                    self._read(taken, depth)
        elif not any(one.name.startswith("fastapi.security") for one in origins):
            handler.parameters_known &= isinstance(provider, Class) and not provider.outside_bases

    def _add_body(self, parts: list[_BodyPart]) -> None:
        """Adds the request body. A single value is the body itself; several, or an embedded one, are its fields."""
        handler = self._handler
        if not parts:
            return
        media_types = [one.media_type for one in parts]
        handler.request_media_type = next((one for one in (MULTIPART, FORM) if one in media_types), media_types[0])
        handler.request_required = any(one.field.required for one in parts)
        first = parts[0].field.schema
        is_form = handler.request_media_type in (MULTIPART, FORM) and not self._framework.body_parameter
        if len(parts) == 1 and not parts[0].is_embedded and not (is_form and "object" not in first.types):
            handler.request_bodies.append(first)
            return
        fields: list[WireField] = []
        for part in parts:
            is_spread = self._framework.spreads_forms and part.media_type == FORM and part.field.schema.fields
            fields += part.field.schema.fields.values() if is_spread else [part.field]
        keywords = NO_KEYWORDS if handler.parameters_known else FURTHER_FIELDS
        handler.request_bodies.append(
            WireType("object", address=handler.address, fields=lambda: fields, keywords=keywords)
        )


def add_fields(handler: Handler, model: WireType, location: str, hyphens: bool = False, hidden: bool = False) -> None:
    """Add a parameter for each field of a model."""
    for field in _leaves(model, set()):
        parameter = WireParameter.of_field(field, location)
        parameter.name = field.name.replace("_", "-") if hyphens else field.name
        parameter.hidden |= hidden
        handler.add(parameter)
    handler.parameters_known &= all(one.known and one.knows("properties") for one in model.branches)


def _leaves(model: WireType, passed: set[WireType]) -> Iterator[WireField]:
    """A model's fields. Ninja takes those of a nested model as parameters too, and no other framework allows one."""
    for field in (one for branch in model.branches for one in branch.fields.values()):
        if not field.schema.fields:
            yield field
        elif field.schema not in passed:
            passed.add(field.schema)
            yield from _leaves(field.schema, passed)


def _may_gain_parameters(handler: Function) -> bool:
    """Whether a decorator adds to a signature, as `@cbv` does with its class's attributes."""
    owner = handler.definition.outer
    if owner and owner.kind == "class" and owner.decorators:
        return True
    return any(tree.last_name(one) in ("ordering", "searching") for one in handler.definition.decorators)  # ninja-extra


def _is_scalar(wire: WireType) -> bool:
    return all(one is ANYTHING or one.types - {"object", "array"} for one in wire.branches)


def _has_fields(declared: Value) -> bool:
    """Whether a class is written as a model is, even if what it extends is unknown."""
    classes = [one for one in map(class_of, options(declared)) if one and not one.is_enum]
    bindings = (bound[0] for cls in classes for one in cls.lineage for bound in one.definition.bindings.values())
    return any(one.annotation is not None for one in bindings) or any(
        "ModelSchema" in one.base_names for one in classes
    )
