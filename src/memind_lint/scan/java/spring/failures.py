"""How errors and nulls leave a Spring application."""

import re
from collections.abc import Iterator, Sequence

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.scan.facts import Scan
from memind_lint.scan.failures import (
    Application,
    DefaultError,
    Failures,
    NullOmission,
    Unregistered,
    default_error,
    may_be_null,
)
from memind_lint.scan.java.application_properties import ApplicationProperties
from memind_lint.scan.java.evaluate.project import JavaProject
from memind_lint.scan.java.spring.answers import is_entity, writes_itself
from memind_lint.scan.java.spring.hierarchy import ADVICES, CONTROLLERS, SPRINGS_ADVICE, HandlerMethod, Hierarchy
from memind_lint.scan.java.syntax.units import Annotation, TypeDeclaration, has_modifier, parameters
from memind_lint.scan.languages import JAVA
from memind_lint.scan.text_search import AnyOf
from memind_lint.scan.wire_type import WireType

_ANY = "Exception Throwable"
_REACTIVE = "ResponseStatusException ErrorResponseException"
_MALFORMED = default_error(
    400, "malformed JSON", "HttpMessageNotReadableException",
    f"HttpMessageNotReadableException HttpMessageConversionException ServerWebInputException NestedRuntimeException "
    f"RuntimeException {_REACTIVE} {_ANY}",
)  # fmt: skip
_NOT_FOUND = default_error(
    404, "an unknown address", "NoResourceFoundException",
    f"NoResourceFoundException NoHandlerFoundException ServletException {_REACTIVE} {_ANY}",
)  # fmt: skip
_UNFORESEEN = default_error(500, "an uncaught exception", "Exception", f"RuntimeException {_ANY}")
_COMMON = ("handleExceptionInternal", "createResponseEntity")  # all its answers pass through these
_OVERRIDES = {
    _MALFORMED: (*_COMMON, "handleHttpMessageNotReadable", "handleServerWebInputException"),
    _NOT_FOUND: (
        *_COMMON,
        "handleNoResourceFoundException",
        "handleNoHandlerFoundException",
        "handleResponseStatusException",
    ),
}
# With any other annotation, a class may be an advice by a library's doing.
_NO_ADVICE = {"Component", "Service", "Configuration", "Slf4j", "Order", "ResponseBody", "RequiredArgsConstructor"}
OWN_ERROR_PAGE = "Error(?:Controller|Attributes|Page)"  # what code names if it replaces Spring Boot's
_OWN_HANDLING = AnyOf(OWN_ERROR_PAGE, "HandlerExceptionResolver", "WebExceptionHandler")
_BRINGS_BEANS = AnyOf(
    "scanBasePackage",
    r"@(?:ComponentScan|Import(?:AutoConfiguration)?\()",
)
_ENABLES = re.compile(r"import (?!org\.springframework\.)[\w.]+\.Enable[A-Z]").search
_OMITS = re.compile(r"(?i)non[_-]?(?:null|absent|empty|default)").search
_INCLUSION = "spring.jackson.default-property-inclusion"


class SpringFailures(Failures):
    def __init__(
        self,
        project: JavaProject,
        hierarchy: Hierarchy,
        settings: ApplicationProperties,
        types: Sequence[TypeDeclaration],
        found: Scan,
    ) -> None:
        self._project, self._settings, self._endpoints = project, settings, found.endpoints
        self._hierarchy = hierarchy
        self._classes = [one for one in types if one.kind == "class" and not has_modifier(one.node, "abstract")]
        self._handlers = found.exception_handlers

    def settle_statuses(self, error_name: str | None) -> None:
        methods = {_address(method): method for one in self._classes for method in self._exception_handlers(one)}
        for handler in self._handlers:
            if handler.address in methods and self._answers_200(methods[handler.address], error_name):
                handler.answers = [one._replace(status=one.status or 200) for one in handler.answers]

    def _exception_handlers(self, declared: TypeDeclaration) -> list[HandlerMethod]:
        has_any = any("ExceptionHandler" in one.unit.file.text for one in self._project.ancestors(declared))
        methods = self._hierarchy.handlers(declared) if has_any else ()
        return [one for one in methods if "ExceptionHandler" in one.annotations]

    def _answers_200(self, method: HandlerMethod, error_name: str | None) -> bool:
        """Whether nothing gives a handler's answer a status. A status on the exception's class is not applied."""
        site, result = method.sites[0], method.result
        is_plain = result.declared and not result.name.endswith(("Entity", "ProblemDetail", "ErrorResponse"))
        if not (is_plain or result.name in ("Map", "String", error_name)) or is_entity(result) or writes_itself(site):
            return False
        owner = site.unit.owner(site.node)
        if "ResponseStatus" in method.annotations or (owner and "ResponseStatus" in self._hierarchy.annotations(owner)):
            return False
        is_problem = any(one.name == "ProblemDetail" for one in self._project.lineage(result))
        return not (is_problem or "setStatus" in site.unit.file.text or self._has_status_advice)

    @cached_property
    def _has_status_advice(self) -> bool:
        return any("ResponseBodyAdvice" in one.text and "setStatus" in one.text for one in self._project.scanned)

    @cached_property
    def _starters(self) -> list[Address]:
        units = self._project.matching("@SpringBootApplication")
        return [unit.address(one.node) for unit in units for one in unit.types.values()
                if "SpringBootApplication" in one.annotations]  # fmt: skip

    def applications(self) -> Iterator[Application]:
        """Several applications may share any of the advices, so each is given them all."""
        if not (self._endpoints and self._starters):
            return
        replaced = {error for one in self._classes for error in self._replaced_by(one)}
        for address in self._starters:
            module = _module(address) if len(self._starters) > 1 else ""
            own = [one for one in self._endpoints if one.address.file.path.startswith(module)]
            possible = [_MALFORMED] * any(one.handler.request_bodies for one in own) + [_NOT_FOUND, _UNFORESEEN]
            if any(re.fullmatch(r"[^{]*\*\*", one.tail) for one in own):
                possible.remove(_NOT_FOUND)
            kept = [one for one in possible if one not in replaced]
            if any(map(self._extends_springs_advice, self._classes)):
                # A second handler of what the base class handles is ambiguous, and the application would not start.
                kept = [one._replace(verb="override", remedy=_COMMON[0]) if one in _OVERRIDES else one for one in kept]
            places = frozenset(one.address for one in own)
            yield Application(address, "Spring", places, kept, self._doubt(address) if kept else "")

    def _replaced_by(self, declared: TypeDeclaration) -> set[DefaultError]:
        notes, caught = self._hierarchy.annotations(declared), set[str]()
        is_advice = not ADVICES.isdisjoint(notes)
        for method in self._exception_handlers(declared) if is_advice or notes.keys() & CONTROLLERS else ():
            site, listed = method.sites[0], method.annotations["ExceptionHandler"].word("value", "exception")
            taken = " ".join(site.unit.text(one.child_by_field_name("type")) for one in parameters(site.node))
            caught.update(re.findall(r"\w+", listed or taken))
        possible = [_MALFORMED, _UNFORESEEN, *[_NOT_FOUND] * is_advice]  # no controller sees an unknown address
        replaced = {one for one in possible if not caught.isdisjoint(one.handled_by)}
        if not self._extends_springs_advice(declared):
            return replaced
        # Spring's own advice has closer handlers than one of `Exception`, and they answer with a problem detail.
        methods = {one.unit.name(node) for one in self._project.ancestors(declared) for node in one.methods}
        overridden = {one for one, names in _OVERRIDES.items() if not methods.isdisjoint(names)}
        return replaced & {_UNFORESEEN} | overridden

    def _extends_springs_advice(self, declared: TypeDeclaration) -> bool:
        is_advice = not ADVICES.isdisjoint(self._hierarchy.annotations(declared))
        return is_advice and any(one.name == SPRINGS_ADVICE for one in self._project.lineage_of(declared))

    def _doubt(self, starter: Address) -> str:
        project, files = self._project, self._project.files
        if not files.is_in_sources(starter.file.path):
            return "its file was given alone, and another may hold an advice"
        if any(_OWN_HANDLING(one.text) for one in project.scanned):
            return "it handles errors in a way that is not followed"
        advices = (one for one in self._classes if not ADVICES.isdisjoint(self._hierarchy.annotations(one)))
        bases = (base for one in advices for base in self._project.lineage_of(one) if not base.declared)
        has_foreign_base = any(one.name not in (SPRINGS_ADVICE, "ResponseBodyAdvice", "Ordered") for one in bases)
        # Whatever supplies most results, and so the envelope, is likely to supply the advice too.
        bodies = [answer.body for one in self._endpoints for answer in one.handler.answers if answer.body.name]
        has_foreign_body = 2 * sum(not files.is_scanned(one.address.file) for one in bodies) > len(bodies)
        brings_beans = any(
            _BRINGS_BEANS(one.text) or (".Enable" in one.text and _ENABLES(one.text)) for one in project.scanned
        )
        return "an advice may come from outside the sources" * (has_foreign_base or has_foreign_body or brings_beans)

    def unregistered(self) -> Iterator[Unregistered]:
        """Spring looks for `@ExceptionHandler` only in controllers and advices."""
        files = self._project.files
        for unit in self._project.matching("@ExceptionHandler"):
            for one in unit.named_types() if files.is_in_sources(unit.file.path) else ():
                is_plain = self._hierarchy.annotations(one).keys() <= _NO_ADVICE
                is_whole = all(base.declared or base.name == SPRINGS_ADVICE for base in self._project.lineage_of(one))
                is_concrete = one.kind == "class" and not has_modifier(one.node, "abstract")
                if is_concrete and is_plain and is_whole and self._starters and self._exception_handlers(one):
                    extends = re.compile(rf"extends\s+(?:\w+\.)*{re.escape(one.name)}\b").search
                    if not any(extends(file.text) for file in self._project.scanned if one.name in file.text):
                        yield Unregistered(unit.address(one.node), one.name, "mark it with @RestControllerAdvice")

    def null_omissions(self, handler: Address, envelope: WireType, key: str) -> Iterator[NullOmission]:
        file = envelope.address.file
        if not (may_be_null(envelope, key) and file.path.endswith(JAVA.extensions)):
            return
        unit = self._project.unit(self._project.files.open(file.path))
        declared = next((one for one in unit.named_types() if one.name == envelope.name), None)
        if not declared:
            return
        remedy = f'put @JsonInclude(ALWAYS) on "{key}"'
        if note := next(self._inclusions(declared, key), None):
            if option := _OMITS(note.word("value")):
                yield NullOmission(note.unit.address(note.node, "@JsonInclude"), f"@JsonInclude({option[0]})", remedy)
        elif _OMITS(self._settings.get(_INCLUSION, handler.file.path) or "") and not self._has_own_mapper:
            yield NullOmission(envelope.address, _INCLUSION, remedy)

    @cached_property
    def _has_own_mapper(self) -> bool:
        """Whether the application makes the mapper itself, to which Spring Boot's settings then do not apply."""
        makes = re.compile(r"@Bean\b[^{;]*\b(?:Object|Json)Mapper \w+\(|Inclusion\(|MessageConverters\(").search
        return any(makes(one.text) for one in self._project.scanned if "Mapper" in one.text or "Converter" in one.text)

    def _inclusions(self, declared: TypeDeclaration, key: str) -> Iterator[Annotation]:
        """The `@JsonInclude` annotations that bear on a property, the strongest first."""
        owners = self._project.ancestors(declared)
        for owner in owners:
            getters = (one for one in owner.methods if owner.unit.name(one) in (key, f"get{key.title()}"))
            for node in (*getters, *owner.fields.get(key, ())[:1]):
                yield from filter(None, [owner.unit.annotations(node).get("JsonInclude")])
        yield from filter(None, (one.annotations.get("JsonInclude") for one in owners))


def _address(method: HandlerMethod) -> Address:
    return method.sites[0].unit.address(method.sites[0].node)


def _module(address: Address) -> str:
    return re.split(r"(?<=[/\\])src[/\\]main[/\\]|[^/\\]*$", address.file.path)[0]
