"""The subtypes that a sealed or polymorphic type may travel as."""

from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.project import JavaProject, TypeReference
from memind_lint.scan.java.syntax.sites import Site
from memind_lint.scan.java.syntax.units import Annotation, TypeDeclaration, child, has_modifier, parts


def subtypes_of(evaluator: JavaEvaluator, reference: TypeReference, declared: TypeDeclaration) -> list[TypeReference]:
    """The subtypes of a type, with its type arguments handed down."""
    project, unit = evaluator.project, declared.unit
    named = [one for entry in _entries(declared) for one in evaluator.classes(entry, "value")]
    subtypes = named or [
        project.reference(one, unit) for one in parts(child(child(declared.node, "permits"), "type_list"))
    ]
    if not subtypes and has_modifier(declared.node, "sealed"):
        local = unit.named_types()
        subtypes = [TypeReference(one.name, one) for one in local if declared in project.ancestors(one)[1:]]
    return [_specialised(project, one, reference) for one in subtypes]


def type_name(evaluator: JavaEvaluator, declared: TypeDeclaration) -> Site | None:
    """Where the name is written that stands for a subtype in JSON."""
    entries = (entry for one in evaluator.project.ancestors(declared) for entry in _entries(one))
    own = (one for one in entries if any(it.declared is declared for it in evaluator.classes(one, "value")))
    written = declared.annotations["JsonTypeName"].sites("value") if "JsonTypeName" in declared.annotations else []
    return next((Site(*one) for one in (*written, *(it for entry in own for it in entry.sites("name")))), None)


def _entries(declared: TypeDeclaration) -> list[Annotation]:
    return declared.annotations["JsonSubTypes"].inner("value") if "JsonSubTypes" in declared.annotations else []


def _specialised(project: JavaProject, subtype: TypeReference, parent: TypeReference) -> TypeReference:
    if not subtype.declared:
        return subtype
    markers = tuple(TypeReference(f"<{name}>") for name in subtype.declared.variables)
    lineage = project.lineage(subtype._replace(arguments=markers))
    as_parent = (one for one in lineage if one.declared is parent.declared)
    given = dict(zip(next(as_parent, TypeReference()).arguments, parent.arguments, strict=False))
    return subtype._replace(arguments=tuple(given.get(one, TypeReference()) for one in markers), depth=parent.depth)
