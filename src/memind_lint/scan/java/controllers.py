"""Spring's controllers: their mappings, inputs and exception handlers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memind_lint.core.lazy import lazy
from memind_lint.scan.facts import ANY_METHOD, Answer, Endpoint, ExceptionHandler, Handler
from memind_lint.scan.http import METHODS, is_json_type, join_paths, template
from memind_lint.scan.java.answers import Answers, is_entity, writes_itself
from memind_lint.scan.java.expressions import Expressions, Site, instance_fields, returned
from memind_lint.scan.java.project import Reference
from memind_lint.scan.java.settings import Settings
from memind_lint.scan.java.syntax import Annotation, Type, has_modifier, parameters
from memind_lint.scan.java.wire_types import WireTypes
from memind_lint.scan.wire_type import NOT_JSON, NULL

Annotations = dict[str, Annotation]

_MAPPINGS = {
    "RequestMapping": None,
    "HttpExchange": None,
    **{f"{method.title()}{kind}": method for method in METHODS[:5] for kind in ("Mapping", "Exchange")},
}
# With any other annotation, a parameter is not read from the query.
_NEUTRAL = {
    "Valid",
    "Validated",
    "ModelAttribute",
    "ParameterObject",
    "Parameter",
    "ApiParam",
    "Nullable",
    "NotNull",
    "Min",
    "Max",
    "PageableDefault",
}
_BASE_PATHS = ("server.servlet.context-path", "spring.mvc.servlet.path", "spring.webflux.base-path")


class _Method(NamedTuple):
    """A method with all that it overrides, nearest first. Spring reads annotations from any of them."""

    sites: list[Site]
    result: Reference
    bound: dict[str, Reference]
    annotations: Annotations


class Controllers:
    def __init__(self, expressions: Expressions, types: WireTypes, answers: Answers, settings: Settings) -> None:
        self._expressions = expressions
        self._project = expressions.project
        self._types = types
        self._answers = answers
        self._settings = settings

    def _with_composed(self, annotations: Annotations, owner: Type) -> Annotations:
        """With those that the project's own annotations carry. What is written at the use comes first."""
        carried: Annotations = {}
        for name, annotation in annotations.items():
            declared = self._project.find(name, annotation.unit, owner) if name in self._composed else None
            for inner, written in declared.annotations.items() if declared else ():
                carried[inner] = written.overridden_by(annotation) if inner in _MAPPINGS else written
        return {**carried, **annotations}

    @lazy
    def _composed(self) -> set[str]:
        units = self._project.matching("@interface", r"@\w*(?:Controller|Mapping|ResponseBody|ResponseStatus)")
        return {name for unit in units for name, one in unit.types.items() if one.kind == "annotation_type"}

    @property
    def marks(self) -> list[str]:
        """The annotations of which a file needs one to hold a controller or an advice."""
        return ["Controller", *self._composed]

    def _annotations(self, declared: Type) -> Annotations:
        found: Annotations = {}
        for one in reversed(self._project.ancestors(declared)):
            found |= self._with_composed(one.annotations, one)
        return found

    def _methods(self, declared: Type) -> Iterator[_Method]:
        by_signature: dict[tuple[object, ...], list[tuple[Site, Reference]]] = {}
        lineage = self._project.lineage(Reference(declared.name, declared))
        # Spring's own advice has a method to override for each of its exceptions.
        is_extension = any(one.name == "ResponseEntityExceptionHandler" for one in lineage)
        for holder in lineage:
            for node in holder.declared.methods if holder.declared else ():
                assert holder.declared
                unit = holder.declared.unit
                taken = [
                    self._project.reference(one.child_by_field_name("type"), unit, holder.bound).name
                    for one in parameters(node)
                ]
                by_signature.setdefault((unit.name(node), *taken), []).append((Site(node, unit), holder))
        for found in by_signature.values():
            annotations: Annotations = {}
            for site, holder in reversed(found):
                own = self._with_composed(site.unit.annotations(site.node), holder.declared or declared)
                is_remapped = not own.keys().isdisjoint(_MAPPINGS)
                annotations = {
                    name: one for name, one in annotations.items() if not (is_remapped and name in _MAPPINGS)
                } | own
            if is_extension and "Override" in annotations and found[0][0].name.startswith("handle"):
                annotations["ExceptionHandler"] = annotations["Override"]
            if "ExceptionHandler" in annotations or not annotations.keys().isdisjoint(_MAPPINGS):
                site, holder = found[0]
                result = self._project.reference(site.node.child_by_field_name("type"), site.unit, holder.bound)
                yield _Method([one for one, _ in found], result, holder.bound, annotations)

    def has_unseen_routes(self, declared: Type) -> bool:
        """Whether a controller takes its mappings from a type that is not here, as when a build generates it."""
        if not any(name.endswith("Controller") for name in declared.annotations):
            return False
        lineage = self._project.lineage(Reference(declared.name, declared))
        is_foreign = any(not one.declared and self._project.is_own(one, declared.unit) for one in lineage)
        notes = map(declared.unit.annotations, declared.methods)
        return is_foreign and any("Override" in one and one.keys().isdisjoint(_MAPPINGS) for one in notes)

    def read(self, declared: Type) -> Iterator[Endpoint | ExceptionHandler]:
        own = self._with_composed(declared.annotations, declared)
        if declared.kind not in ("class", "record") or has_modifier(declared.node, "abstract"):
            return
        if not (declared.supertypes or any("Controller" in name for name in own)):
            return
        notes = self._annotations(declared)
        is_controller = "RestController" in notes or "Controller" in notes
        if not (is_controller or "RestControllerAdvice" in notes or "ControllerAdvice" in notes):
            return
        for method in self._methods(declared):
            has_body = is_entity(method.result) or not {
                "RestController",
                "RestControllerAdvice",
                "ResponseBody",
            }.isdisjoint({*notes, *method.annotations})
            has_body = has_body or (method.result.name == "void" and "ResponseStatus" in method.annotations)
            if "ExceptionHandler" in method.annotations:
                yield ExceptionHandler(
                    self._handler(method, notes, has_body or method.result.name == "ProblemDetail", None)
                )
            elif is_controller:
                yield from self._endpoints(method, notes, has_body, declared)

    def _endpoints(self, method: _Method, notes: Annotations, has_body: bool, declared: Type) -> Iterator[Endpoint]:
        name, mapping = next((name, one) for name, one in method.annotations.items() if name in _MAPPINGS)
        outer = notes.get("RequestMapping") or notes.get("HttpExchange")
        produced = self._media_types(mapping) or self._media_types(outer)
        handler = self._handler(method, notes, has_body and (not produced or any(produced)), 200)
        self._read_inputs(handler, method)
        operation = method.annotations.get("Operation") or method.annotations.get("ApiOperation")
        if operation:
            handler.operation_id = next(iter(self._texts(operation, "operationId", "nickname")), None)
        is_hidden = not has_body or not {"Hidden", "ApiIgnore"}.isdisjoint({*notes, *method.annotations})
        written = [
            word.rpartition(".")[2].strip('"').lower()
            for one in (mapping, outer)
            if one
            for word in one.word("method").split()
        ]
        methods = list(dict.fromkeys(filter(None, [_MAPPINGS[name], *written]))) or [ANY_METHOD]
        path = declared.unit.file.path
        for prefix in self._paths(outer, path):
            for own in self._paths(mapping, path):
                tail = "" if own is None else template(join_paths(prefix or "", own))
                for verb in methods:
                    endpoint = Endpoint(verb, None if prefix is None or own is None else tail, tail, handler)
                    endpoint.hidden = is_hidden or bool(operation and operation.word("hidden") == "true")
                    endpoint.base = "".join((self._settings.get(key, path) or "").rstrip("/") for key in _BASE_PATHS)
                    yield endpoint

    def _texts(self, annotation: Annotation | None, *elements: str) -> list[str | None]:
        written = annotation.sites(*elements) if annotation else []
        values = [self._expressions.constant(Site(*one)) for one in written]
        return [value if isinstance(value, str) else None for value in values]

    def _paths(self, mapping: Annotation | None, file: str) -> list[str | None]:
        return [
            text and self._settings.filled(text, file) for text in self._texts(mapping, "value", "path", "url")
        ] or [""]

    def _media_types(self, mapping: Annotation | None) -> list[bool]:
        """For each type that it produces, whether that is JSON."""
        written = [Site(*one) for one in mapping.sites("produces")] if mapping else []
        return [
            is_json_type(text)
            if isinstance(text := self._expressions.constant(one), str)
            else "_JSON" in f"_{one.name}".replace("STREAM_JSON", "") or one.name == "ALL_VALUE"
            for one in written
        ]

    def _handler(self, method: _Method, notes: Annotations, is_json: bool, usual: int | None) -> Handler:
        site = method.sites[0]
        handler = Handler(site.name, site.unit.address(site.node), "java", "spring")
        written = " ".join(site.unit.text(site.node.child_by_field_name("type")).split())
        handler.returns = re.sub(r"(?<=[<.]) | (?=[.>])", "", written)
        stated = method.annotations.get("ResponseStatus") or notes.get("ResponseStatus")
        for status in stated.sites("value", "code") if stated else ():
            usual = self._answers.status(Site(*status), {})
        handler.answers = self._answers.of(site, method.result, usual)
        if not is_json or (self._types.of(method.result) is NULL and writes_itself(site)):
            handler.answers = [Answer(one.status, NOT_JSON, one.address, True) for one in handler.answers]
        handler.is_rewrapped = self._wraps_bodies
        return handler

    @lazy
    def _wraps_bodies(self) -> bool:
        """Whether an advice puts what handlers return into something else."""
        for unit in self._project.matching("ResponseBodyAdvice<", "beforeBodyWrite"):
            for word in unit.words("beforeBodyWrite"):
                results = returned(Site(word.parent or word, unit))
                if any(
                    self._expressions.type_of(one).declared
                    for result in results
                    for one in (result, result.field("alternative"), result.field("consequence"))
                    if one
                ):
                    return True
        return any("extends ResponseBodyResultHandler" in file.text for file in self._project.scanned)

    def _read_inputs(self, handler: Handler, method: _Method) -> None:
        first = method.sites[0]
        for index, parameter in enumerate(parameters(first.node)):
            notes: Annotations = {}
            for site in reversed(method.sites):
                notes |= site.unit.annotations(parameters(site.node)[index])
            taken = self._project.reference(parameter.child_by_field_name("type"), first.unit, method.bound)
            named = notes.get("RequestParam") or notes.get("RequestHeader")
            name = next(filter(None, self._texts(named, "value", "name")), first.unit.name(parameter))
            if "RequestBody" in notes or taken.name in ("HttpEntity", "RequestEntity"):
                handler.request_bodies.append(self._types.of(taken, is_input=True))
            elif named:
                (handler.query if "RequestParam" in notes else handler.headers).append(name)
            elif taken.name == "Pageable":
                handler.query += ["page", "size"]
            elif notes.keys() <= _NEUTRAL:
                wire = self._types.of(taken, is_input=True)
                holders = (
                    self._project.ancestors(taken.declared) if taken.declared and taken.declared.kind != "enum" else []
                )
                handler.query += [field for one in holders for field in instance_fields(one)] or (
                    [name] if wire.types else []
                )
