"""The parameters and the body that a Spring handler takes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.scan.facts import Handler, WireParameter
from memind_lint.scan.java.application_properties import ApplicationProperties
from memind_lint.scan.java.beans import CREATOR, FIELD, SETTER
from memind_lint.scan.java.constraints import OPTIONALS, PRIMITIVES, anchored, keywords_of, typed
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.project import TypeReference
from memind_lint.scan.java.jackson.library_types import of_library
from memind_lint.scan.java.jackson.properties import Use
from memind_lint.scan.java.jackson.times import FORMATS, of_pattern, text_in
from memind_lint.scan.java.jackson.wire_types import INPUT, JacksonTypes
from memind_lint.scan.java.spring.hierarchy import HandlerMethod
from memind_lint.scan.java.spring.pageable import Pageable
from memind_lint.scan.java.syntax.sites import Site
from memind_lint.scan.java.syntax.units import CALLABLES, Annotation, Annotations, chosen, parameters
from memind_lint.scan.keywords import NO_KEYWORDS, Keywords
from memind_lint.scan.text_search import AnyOf
from memind_lint.scan.wire_type import UNKNOWN, WireType, array_of

_LOCATIONS = {
    "RequestParam": "query", "PathVariable": "path", "RequestHeader": "header", "CookieValue": "cookie",
    "RequestPart": "form",
}  # fmt: skip
# With one of these, a parameter comes from elsewhere than the request's own text.
_SUPPLIED = {"AuthenticationPrincipal", "CurrentSecurityContext", "RequestAttribute", "SessionAttribute", "Value"}
_SUPPLIED_TYPES = {
    "HttpServletResponse", "ServletResponse", "ServerHttpResponse", "HttpSession", "WebSession", "Principal",
    "Authentication", "Locale", "TimeZone", "ZoneId", "Model", "ModelMap", "RedirectAttributes", "BindingResult",
    "Errors", "SessionStatus", "UriComponentsBuilder", "HttpMethod", "OutputStream", "Writer",
}  # fmt: skip
# An annotation from any other package may hand the parameter to a resolver of its own.
_NEUTRAL_PACKAGES = re.compile(
    r"java[x.]|jakarta\.|lombok|io\.swagger|org\.(?:springdoc|hibernate|jspecify|jetbrains)"
    r"|org\.springframework\.(?:validation|format|lang|data\.web|web\.bind\.annotation\.ModelAttribute)"
).match
_NEUTRAL = {
    "Valid", "Validated", "ModelAttribute", "ParameterObject", "Parameter", "ApiParam", "Schema", "Nullable", "NotNull",
    "NotBlank", "NotEmpty", "Min", "Max", "Size", "Pattern", "Positive", "PositiveOrZero", "DateTimeFormat",
    "PageableDefault", "SortDefault",
}  # fmt: skip
_FILES = ("MultipartFile", "FilePart", "Part")
_MULTIPART, _FORM = "multipart/form-data", "application/x-www-form-urlencoded"
_MEDIA_TYPES = {
    "MULTIPART_FORM_DATA_VALUE": _MULTIPART, "APPLICATION_FORM_URLENCODED_VALUE": _FORM,
    "APPLICATION_OCTET_STREAM_VALUE": "application/octet-stream", "TEXT_PLAIN_VALUE": "text/plain",
    "APPLICATION_XML_VALUE": "application/xml",
}  # fmt: skip
_PATH_PATTERN = re.compile(r"\{(\w+):((?:[^{}]|\{[^{}]*\})+)\}").findall
_BINARY = text_in("binary")
_SOME_WORD = WireType("string", keywords=Keywords({}, frozenset(["enum"])))
_DEEPEST_OBJECT = 2


class _Taken(NamedTuple):
    """A parameter of a handler, or a property of an object that Spring fills from the query."""

    name: str
    held: TypeReference
    annotations: Annotations
    address: Address


class InputReader:
    def __init__(self, evaluator: JavaEvaluator, types: JacksonTypes, settings: ApplicationProperties) -> None:
        self._evaluator, self._project, self._types, self._settings = evaluator, evaluator.project, types, settings
        self._pageable = Pageable(evaluator, settings)

    def read(self, handler: Handler, method: HandlerMethod, mapping: Annotation, paths: list[str]) -> None:
        """`paths` are those of the mapping and the controller, with their patterns."""
        handler.parameters_known = not mapping.values("params", "headers")
        for taken in self._parameters(method):
            self._read_one(handler, taken, method.sites[0])
        for name, pattern in (one for path in paths for one in _PATH_PATTERN(path)):
            if found := handler.parameters.get(("path", name)):
                found.keywords = Keywords({"pattern": anchored(pattern)}) | found.keywords
        self._read_documented(handler, method)
        written = [Site(*one) for one in mapping.sites("consumes")]
        consumed = [self._evaluator.constant(one) or _MEDIA_TYPES.get(one.name) for one in written]
        if consumed and all(isinstance(one, str) for one in consumed):
            handler.request_media_type = str(consumed[0])
        # Spring also takes the other parameters from a form, so they are listed in the query alone.
        if parts := {name: handler.parameters.pop(("form", name)) for name in handler.located("form")}:
            handler.request_bodies.append(WireType("object", fields=parts.values))
            handler.request_media_type = _MULTIPART
            handler.request_required = any(one.required for one in parts.values())

    def _parameters(self, method: HandlerMethod) -> Iterator[_Taken]:
        first = method.sites[0]
        for index, node in enumerate(parameters(first.node)):
            notes: Annotations = {}
            for site in reversed(method.sites):
                for name, one in site.unit.every_annotation(parameters(site.node)[index]):
                    is_swaggers = name == "RequestBody" and "swagger" in site.unit.imports.get(
                        name, ""
                    ) + site.unit.name(one.node)
                    # Where Swagger's is imported, Spring's is written in full.
                    if not is_swaggers or "springframework" in site.unit.name(one.node):
                        notes[name] = one
            own = Site(node, first.unit).field("name") or Site(node, first.unit)
            held = self._project.written_type(Site(node, first.unit), method.bound)
            yield _Taken(own.text, held, notes, first.unit.address(own.node, own.text))

    def _read_one(self, handler: Handler, taken: _Taken, method: Site) -> None:
        _, held, notes, _ = taken
        binding = next((name for name in notes if name in _LOCATIONS), None)
        is_optional = held.name in OPTIONALS or "Nullable" in notes
        if "RequestBody" in notes or held.name in ("HttpEntity", "RequestEntity"):
            view = next(iter(self._evaluator.classes(notes.get("JsonView"), "value")), None)
            handler.request_bodies.append(self._types.of(held, Use(True, view)))
            is_demanded = "RequestBody" in notes and chosen(notes, "RequestBody", "required") != "false"
            handler.request_required = is_demanded and not is_optional
        elif binding:
            self._read_bound(handler, taken, binding, is_optional, method)
        elif self._is_supplied(held) or not _SUPPLIED.isdisjoint(notes):
            return
        elif held.name in self._resolved or not all(map(_is_neutral, notes.items())):
            handler.parameters_known = False
        elif held.name in ("Pageable", "Sort") and not held.declared:
            usual = notes.get("PageableDefault")
            found = self._pageable.parameters(held.name, usual, taken.address)
            handler.parameters_known &= found is not None
            for one in found or ():
                handler.add(one)
        else:
            self._read_attribute(handler, taken, ())

    def _is_supplied(self, held: TypeReference) -> bool:
        """Whether Spring has a value of this type at hand. An authentication token is a `Principal`."""
        foreign = (one.name for one in self._project.lineage(held) if not one.declared)
        return any(name in _SUPPLIED_TYPES or name.endswith("AuthenticationToken") for name in foreign)

    def _read_bound(self, handler: Handler, taken: _Taken, binding: str, is_optional: bool, method: Site) -> None:
        note, location = taken.annotations[binding], _LOCATIONS[binding]
        name = self._evaluator.text(note, "value", "name")
        name = name and self._settings.filled(name, method.unit.file.path)
        if name is None or (not name and re.search("Map|Headers", taken.held.name)):
            handler.parameters_known = False
            return
        defaults = [
            one and self._settings.filled(one, method.unit.file.path)
            for one in self._evaluator.texts(note, "defaultValue")
        ]
        is_required = location == "path" or not (defaults or is_optional or note.word("required") == "false")
        found = self._parameter(taken._replace(name=name or taken.name), location, is_required)
        if note.word("required") not in ("", "true", "false"):
            found.keywords |= Keywords({}, frozenset(["required"]))
        for default in defaults:
            found.keywords |= keywords_of({"default": None if default is None else typed(default, found.schema)})
        handler.add(found)

    def _parameter(self, taken: _Taken, location: str, is_required: bool) -> WireParameter:
        name, held, notes, address = taken
        schema = self._types.of(held, INPUT) if location == "form" else self._converted(held, notes)
        if any(one.name in _FILES for one in (held, *held.arguments)):
            location, schema = "form", array_of(_BINARY) if schema.types == {"array"} else _BINARY
        declared = self._types.constraints.of(notes, held, schema)
        is_required |= bool(declared.is_required and not notes.keys() & _LOCATIONS)
        return WireParameter(
            name, location, address, declared.schema, is_required, declared.keywords, declared.is_hidden
        )

    def _converted(self, held: TypeReference, notes: Annotations) -> WireType:
        """The type of a value that Spring converts from text, in which Jackson has no part."""
        if enum := held.declared if held.declared and held.declared.kind == "enum" else None:
            names: list[object] = [*enum.constants]
            # An enum that is spelt otherwise in bodies may well have a converter that is not seen.
            is_plain = self._types.of(held).enum == names and not {held.name, "Enum"} & self._converted_types
            return self._types.enum_with(enum, names) if is_plain else _SOME_WORD
        if held.declared or held.name in self._converted_types:
            return UNKNOWN
        if held.name in FORMATS and (stated := notes.get("DateTimeFormat")):
            if (pattern := self._evaluator.text(stated, "pattern")) != "":
                return of_pattern(pattern)
            if stated.choice("iso") == "DATE":
                return text_in("date")
        return of_library(held, [self._converted(one, notes) for one in held.arguments])

    def _read_attribute(self, handler: Handler, taken: _Taken, outer: tuple[_Taken, ...]) -> WireParameter | None:
        """A value without a binding is a query parameter, and so is each property of an object that can be set."""
        declared = taken.held.declared
        if declared and declared.kind != "enum" and taken.held.name not in self._converted_types:
            self._read_object(handler, taken, outer)
            return None
        name = ".".join(one.name for one in (*outer[1:], taken))
        found = self._parameter(taken._replace(name=name), "query", False)
        found.hidden |= any(chosen(one.annotations, "Parameter", "hidden") == "true" for one in outer)
        is_plain = all(one.known and "object" not in one.types for one in (found.schema, *found.schema.arguments))
        # A field of an unknown type is a parameter all the same, where a handler's own may be anything.
        if is_plain or (outer and not found.schema.is_map):
            handler.add(found)
        handler.parameters_known &= is_plain
        return found

    def _read_object(self, handler: Handler, taken: _Taken, outer: tuple[_Taken, ...]) -> None:
        if len(outer) > _DEEPEST_OBJECT or any(one.held == taken.held for one in outer):
            handler.parameters_known = False
            return
        project, groups = self._project, self._types.beans.of(taken.held, True)
        members = [one for group in groups.values() for one in group]
        fields = {one.name: one for one in members if one.kind == FIELD}
        setters = {one.name: one for one in members if one.kind in (SETTER, CREATOR) and one.level == "PUBLIC"}
        handler.parameters_known &= bool(setters) and all(one.declared for one in project.superclasses(taken.held))
        # Without any setter, only a binder with direct access to the fields can fill it.
        for name, setter in (setters or fields).items():
            place = fields.get(setter.site.name) or fields.get(name) or setter
            notes = {key: note for one in (*groups[name], place) for key, note in one.annotations.items()}
            held = project.reference(setter.type_node, setter.site.unit, setter.holder.bound)
            bound = self._evaluator.text(notes.get("BindParam"), "value") or name
            inner = _Taken(bound, held, notes, place.site.unit.address(place.site.node))
            if found := self._read_attribute(handler, inner, (*outer, taken)):
                found.keywords |= self._initial(found, place.site, held)

    def _initial(self, parameter: WireParameter, field: Site, held: TypeReference) -> Keywords:
        """What a field holds if the query does not set it. A constructor or a getter may supply that instead."""
        if start := field.field("value"):
            text = start.text if start.node.type in ("true", "false") else self._evaluator.constant(start)
            text = start.name if held.declared and start.name in held.declared.constants else text
            return keywords_of({"default": None if text is None else typed(str(text), parameter.schema)})
        owner, name = field.unit.owner(field.node), re.escape(field.name)
        code = " ".join(field.unit.text(one) for one in (owner.members if owner else ()) if one.type in CALLABLES)
        is_supplied = code and re.search(rf"\b{name}\s*(?:[=!]= *null|[<>]|= *[\d\"A-Z])|\({name}[,)]", code)
        is_unsure = (is_supplied or held.name in PRIMITIVES) and "default" not in parameter.keywords.stated
        return keywords_of({"default": None}) if is_unsure else NO_KEYWORDS

    def _read_documented(self, handler: Handler, method: HandlerMethod) -> None:
        """The parameters that a method declares for the document, which it may read from the raw request."""
        for note in method.repeated("Parameter", "parameters", {}):
            name, location = self._evaluator.text(note, "name"), note.choice("in").lower()
            same = [one for one in handler.parameters.values() if one.name == name and location in ("", one.location)]
            if name and not same and location in _LOCATIONS.values():
                address, is_required = note.unit.address(note.node, name), note.word("required") == "true"
                same = [WireParameter(name, location, address, UNKNOWN, is_required)]
                handler.add(same[0])
            for one in same:
                declared = self._types.constraints.of({"Parameter": note}, TypeReference(), one.schema)
                one.schema = declared.schema
                one.keywords |= declared.keywords
                one.hidden |= declared.is_hidden

    @cached_property
    def _resolved(self) -> set[str]:
        """The types that the project's own resolvers may supply."""
        texts = (file.text for file in self._project.scanned if "supportsParameter" in file.text)
        return {name for text in texts for name in re.findall(r"(\w+)\.class\b", text)}

    @cached_property
    def _converted_types(self) -> set[str]:
        """The types that the project converts from text itself."""
        texts = (file.text for file in self._project.scanned if "Converter" in file.text or "Formatter<" in file.text)
        openings = (r"Converter(?:Factory)?<String,\s*", "Formatter<", r"addConverter\(String\.class,\s*")
        converts = AnyOf(*(rf"\b{one}([\w.]+)" for one in openings)).matches
        names = {one[1].removesuffix(".class").rpartition(".")[2] for text in texts for one in converts(text)}
        return names - {"String"}


def _is_neutral(annotation: tuple[str, Annotation]) -> bool:
    name, note = annotation
    return name in _NEUTRAL or bool(_NEUTRAL_PACKAGES(note.unit.imports.get(name) or note.unit.name(note.node)))
