"""Spring's controllers: their mappings, inputs and exception handlers."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import partial

from memind_lint.core.address import File
from memind_lint.core.cached import cached_property
from memind_lint.core.words import quote
from memind_lint.scan.facts import ANY_METHOD, Answer, Endpoint, ExceptionHandler, Handler, Unread
from memind_lint.scan.http import join_paths, template
from memind_lint.scan.java.application_properties import ApplicationProperties
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.jackson.properties import Use
from memind_lint.scan.java.jackson.wire_types import JacksonTypes
from memind_lint.scan.java.spring.answers import AnswerReader, is_entity, writes_itself
from memind_lint.scan.java.spring.hierarchy import ADVICES, CONTROLLERS, MAPPINGS, HandlerMethod, Hierarchy
from memind_lint.scan.java.spring.inputs import InputReader
from memind_lint.scan.java.spring.prefixes import PathPrefixes
from memind_lint.scan.java.syntax.sites import Site, around, returned
from memind_lint.scan.java.syntax.units import Annotation, Annotations, TypeDeclaration, has_modifier, parts
from memind_lint.scan.languages import JAVA
from memind_lint.scan.wire_type import NOT_JSON, NULL

_WRITE_BODIES = {"RestController", "RestControllerAdvice", "ResponseBody"}
_CLIENT_GONE = re.compile(r"\b(?:ClientAbort|AsyncRequestNotUsable)Exception\b").search
_BASE_PATHS = ("server.servlet.context-path", "spring.mvc.servlet.path", "spring.webflux.base-path")


class ControllerReader:
    def __init__(
        self,
        evaluator: JavaEvaluator,
        hierarchy: Hierarchy,
        types: JacksonTypes,
        answers: AnswerReader,
        settings: ApplicationProperties,
    ) -> None:
        self._evaluator = evaluator
        self._project = evaluator.project
        self._hierarchy = hierarchy
        self._types = types
        self._answers = answers
        self._settings = settings
        self._inputs = InputReader(evaluator, types, settings)
        self._prefixes = PathPrefixes(evaluator, hierarchy, settings)

    def unread(self, types: Sequence[TypeDeclaration], reported: Container[File]) -> Iterator[Unread]:
        """The classes that serve routes which `read` does not give."""
        classes = list(filter(_is_concrete, types))
        controllers = {one for one in classes if not CONTROLLERS.isdisjoint(self._hierarchy.annotations(one))}
        bases = {base for one in controllers for base in self._project.ancestors(one)}
        for one in classes:
            if one.unit.file in reported:
                continue
            if one in controllers and (foreign := self._foreign_mappings(one)):
                cause = (
                    f"takes mappings from {quote(foreign)}, which is not in the project; add its source to the sources"
                )
            elif one not in bases and any(MAPPINGS.keys() & one.unit.annotations(node) for node in one.methods):
                cause = "has mappings, and is not known to be a controller; mark it with @RestController"
            else:
                continue
            yield Unread(one.unit.address(one.node), f"{quote(one.name)} {cause}")

    def _foreign_mappings(self, declared: TypeDeclaration) -> str | None:
        """The type that a controller takes its mappings from, if that is not here, as when a build generates it."""
        lineage = self._project.lineage_of(declared)
        foreign = (one.name for one in lineage if not one.declared and self._project.is_own(one, declared.unit))
        notes = map(declared.unit.annotations, declared.methods)
        overrides = any("Override" in one and one.keys().isdisjoint(MAPPINGS) for one in notes)
        return next(foreign, None) if overrides or not any(self._hierarchy.handlers(declared)) else None

    def read(self, declared: TypeDeclaration) -> Iterator[Endpoint | ExceptionHandler]:
        if not _is_concrete(declared):
            return
        notes = self._hierarchy.annotations(declared)
        is_controller = not CONTROLLERS.isdisjoint(notes)
        if not is_controller and ADVICES.isdisjoint(notes):
            return
        for method in self._hierarchy.handlers(declared):
            has_body = is_entity(method.result) or not _WRITE_BODIES.isdisjoint([*notes, *method.annotations])
            # Without a view to render, these answer for themselves.
            has_body |= method.result.name == "ProblemDetail"
            has_body |= method.result.name == "void" and "ResponseStatus" in method.annotations
            if "ExceptionHandler" in method.annotations:
                yield ExceptionHandler(self._handler(method, notes, has_body and _answers(method), None))
            elif is_controller:
                yield from self._endpoints(method, notes, has_body, declared)

    def _endpoints(
        self, method: HandlerMethod, notes: Annotations, has_body: bool, declared: TypeDeclaration
    ) -> Iterator[Endpoint]:
        name, mapping = next((name, one) for name, one in method.annotations.items() if name in MAPPINGS)
        outer = notes.get("RequestMapping") or notes.get("HttpExchange")
        produced = self._media_types(mapping) or self._media_types(outer)
        handler = self._handler(method, notes, has_body and (not produced or any(produced)), 200)
        handler.media_type = self._produced(mapping if mapping.sites("produces") else outer)
        path, added = declared.unit.file.path, self._prefixes.of(declared)
        prefixes, tails = self._paths(outer, path), self._paths(mapping, path)
        self._inputs.read(handler, method, mapping, [one for one in (*prefixes, *tails) if one])
        handler.answers += self._answers.documented(method.repeated("ApiResponse", "responses", notes), handler.answers)
        operation = method.annotations.get("Operation") or method.annotations.get("ApiOperation")
        if operation:
            handler.operation_id = next(iter(self._evaluator.texts(operation, "operationId", "nickname")), None)
        is_hidden = not has_body or not {"Hidden", "ApiIgnore"}.isdisjoint({*notes, *method.annotations})
        words = (word for one in (mapping, outer) if one for word in one.word("method").split())
        written = [word.rpartition(".")[2].strip('"').lower() for word in words]
        methods = list(dict.fromkeys(filter(None, [MAPPINGS[name], *written]))) or [ANY_METHOD]
        for prefix in prefixes:
            for own in tails:
                tail = "" if own is None else join_paths(prefix or "", own)
                tail = template(join_paths(added, tail) if added and None not in (prefix, own) else tail)
                for verb in methods:
                    endpoint = Endpoint(verb, None if prefix is None or own is None else tail, tail, handler)
                    endpoint.is_mounted = added is not None
                    endpoint.hidden = is_hidden or bool(operation and operation.word("hidden") == "true")
                    endpoint.base = "".join((self._settings.get(key, path) or "").rstrip("/") for key in _BASE_PATHS)
                    endpoint.is_base_known = self._settings.are_known(_BASE_PATHS, path)
                    yield endpoint

    def _paths(self, mapping: Annotation | None, file: str) -> list[str | None]:
        written = self._evaluator.texts(mapping, "value", "path", "url")
        return [text and self._settings.filled(text, file) for text in written] or [""]

    def _media_types(self, mapping: Annotation | None) -> list[bool]:
        """Whether each media type that a mapping produces is JSON."""
        return [self._answers.is_json(Site(*one)) for one in mapping.sites("produces")] if mapping else []

    def _produced(self, mapping: Annotation | None) -> str:
        """The one media type that a mapping produces. Without one, the request's `Accept` decides."""
        sites = [Site(*one) for one in mapping.sites("produces")] if mapping else []
        if len(sites) != 1:
            return ""
        text = self._evaluator.constant(sites[0])
        return text if isinstance(text, str) else "application/json" * (sites[0].name == "APPLICATION_JSON_VALUE")

    def _handler(self, method: HandlerMethod, notes: Annotations, is_json: bool, usual: int | None) -> Handler:
        site = method.sites[0]
        handler = Handler(site.name, site.unit.address(site.node), JAVA.name, "spring")
        written = " ".join(site.unit.text(site.node.child_by_field_name("type")).split())
        handler.returns = re.sub(r"(?<=[<.]) | (?=[.>])", "", written)
        stated = method.annotations.get("ResponseStatus") or notes.get("ResponseStatus")
        usual = 500 if stated else usual  # the annotation's default
        for status in stated.sites("value", "code") if stated else ():
            usual = self._answers.statuses(Site(*status), {})[0]
        view = next(iter(self._evaluator.classes(method.annotations.get("JsonView"), "value")), None)
        handler.answers = self._answers.of(site, method.result, usual, Use(view=view))
        if not is_json or (self._types.of(method.result) is NULL and writes_itself(site)):
            handler.answers = [Answer(one.status, NOT_JSON, one.address, True) for one in handler.answers]
        handler.sent = partial(self._answers.sent.by, site, usual)
        handler.is_rewrapped = self._wraps_bodies
        return handler

    @cached_property
    def _wraps_bodies(self) -> bool:
        """Whether an advice puts what handlers return into something else."""
        for unit in self._project.matching("ResponseBodyAdvice<", "beforeBodyWrite"):
            for method in around("beforeBodyWrite", unit):
                results = returned(method)
                options = (one for result in results for one in (result, *result.fields("consequence", "alternative")))
                if any(self._evaluator.type_of(one).declared for one in options):
                    return True
        return any("extends ResponseBodyResultHandler" in file.text for file in self._project.scanned)


def _is_concrete(declared: TypeDeclaration) -> bool:
    return declared.kind in ("class", "record") and not has_modifier(declared.node, "abstract")


def _answers(exception_handler: HandlerMethod) -> bool:
    """Whether an exception handler answers, and does not just throw again or note that the client has gone."""
    site = exception_handler.sites[0]
    throws = [one.type for one in parts(site.node.child_by_field_name("body"))][-1:] == ["throw_statement"]
    return exception_handler.result.name != "void" or not (throws or _CLIENT_GONE(site.text))
