"""The annotations that Spring sees on a class or a method: its own, inherited ones, and those that others carry."""

from collections.abc import Iterator
from typing import NamedTuple

from memind_lint.core.cached import cached_property
from memind_lint.scan.http import METHODS
from memind_lint.scan.java.evaluate.project import JavaProject, TypeReference
from memind_lint.scan.java.syntax.sites import Site
from memind_lint.scan.java.syntax.units import Annotation, Annotations, TypeDeclaration, parameters

CONTROLLERS = {"Controller", "RestController"}
ADVICES = {"ControllerAdvice", "RestControllerAdvice"}
SPRINGS_ADVICE = "ResponseEntityExceptionHandler"
MAPPINGS = {
    "RequestMapping": None,
    "HttpExchange": None,
    **{f"{method.title()}{kind}": method for method in METHODS[:5] for kind in ("Mapping", "Exchange")},
}


class HandlerMethod(NamedTuple):
    """A method with all that it overrides, nearest first. Spring reads annotations from any of them."""

    sites: list[Site]
    result: TypeReference
    bound: dict[str, TypeReference]
    annotations: Annotations

    def repeated(self, name: str, element: str, around: Annotations) -> list[Annotation]:
        """Each use of one of Swagger's annotations: by itself, in its plural, or as an element of `@Operation`.

        `around` are the controller's annotations, which hold for the method too.
        """
        found = [one for site in self.sites for key, one in site.unit.every_annotation(site.node) if key == name]
        for notes in (self.annotations, around):
            found += [notes[name]] if name in notes else []
            found += notes[f"{name}s"].inner("value") if f"{name}s" in notes else []
            found += notes["Operation"].inner(element) if "Operation" in notes else []
        return list({one.node: one for one in found}.values())


class Hierarchy:
    def __init__(self, project: JavaProject) -> None:
        self._project = project

    def _with_composed(self, annotations: Annotations, owner: TypeDeclaration) -> Annotations:
        """The annotations, with those that the project's own among them carry. A use overrides the definition."""
        carried: Annotations = {}
        for name, annotation in annotations.items():
            declared = self._project.find(name, annotation.unit, owner) if name in self._composed else None
            for inner, written in declared.annotations.items() if declared else ():
                carried[inner] = Annotation(written.unit, written.node, annotation) if inner in MAPPINGS else written
        return {**carried, **annotations}

    @cached_property
    def _composed(self) -> set[str]:
        units = self._project.matching(
            "@interface", r"@\w*(?:Controller|Mapping|ResponseBody|ResponseStatus|ApiResponse)"
        )
        return {name for unit in units for name, one in unit.types.items() if one.kind == "annotation_type"}

    @property
    def marks(self) -> list[str]:
        """The annotations of which a file needs one to hold routes or an advice."""
        return ["Controller", *(name for name in MAPPINGS if name.endswith("Mapping")), *self._composed]

    def annotations(self, declared: TypeDeclaration) -> Annotations:
        found: Annotations = {}
        for one in reversed(self._project.ancestors(declared)):
            found |= self._with_composed(one.annotations, one)
        return found

    def handlers(self, declared: TypeDeclaration) -> Iterator[HandlerMethod]:
        by_signature: dict[tuple[object, ...], list[tuple[Site, TypeReference]]] = {}
        lineage = self._project.lineage_of(declared)
        # Spring's own advice has a method to override for each of its exceptions.
        is_extension = any(one.name == SPRINGS_ADVICE for one in lineage)
        for holder in lineage:
            if owner := holder.declared:
                for node in owner.methods:
                    typed = (Site(one, owner.unit) for one in parameters(node))
                    taken = (self._project.written_type(one, holder.bound).name for one in typed)
                    signature = (owner.unit.name(node), *taken)
                    by_signature.setdefault(signature, []).append((Site(node, owner.unit), holder))
        for found in by_signature.values():
            annotations: Annotations = {}
            for site, holder in reversed(found):
                own = self._with_composed(site.unit.annotations(site.node), holder.declared or declared)
                if not own.keys().isdisjoint(MAPPINGS):
                    annotations = {name: one for name, one in annotations.items() if name not in MAPPINGS}
                annotations |= own
            if is_extension and "Override" in annotations and found[0][0].name.startswith("handle"):
                annotations["ExceptionHandler"] = annotations["Override"]
            if "ExceptionHandler" in annotations or not annotations.keys().isdisjoint(MAPPINGS):
                site, holder = found[0]
                result = self._project.written_type(site, holder.bound)
                yield HandlerMethod([one for one, _ in found], result, holder.bound, annotations)
