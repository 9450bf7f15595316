"""The values that an enum's constants travel as."""

from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.jackson import naming
from memind_lint.scan.java.jackson.mapper import Mapper
from memind_lint.scan.java.syntax.sites import Site
from memind_lint.scan.java.syntax.units import Annotations, TypeDeclaration, chosen


def json_value(declared: TypeDeclaration) -> Site | None:
    """The method or field that stands for a whole object."""
    for holder in (*declared.methods, *(field for field, _ in declared.fields.values())):
        notes = declared.unit.annotations(holder)
        on_getter = "Getter" in notes and "JsonValue" in notes["Getter"].word("onMethod", "onMethod_")
        if on_getter or ("JsonValue" in notes and chosen(notes, "JsonValue") != "false"):
            return Site(holder, declared.unit)
    return None


def enum_values(
    evaluator: JavaEvaluator, mapper: Mapper, enum: TypeDeclaration, notes: Annotations, is_input: bool
) -> list[object] | None:
    """A value for each constant, or None if they cannot be told. `notes` are the enum's, under its property's."""
    constants, unit = enum.constants, enum.unit
    if mapper.library != "jackson":
        stated = (evaluator.text(unit.annotations(one).get("SerializedName"), "value") for one in constants.values())
        return _all([one if one != "" else name for name, one in zip(constants, stated, strict=True)])
    shape = chosen(notes, "JsonFormat", "shape")
    accessor = next(filter(None, map(json_value, evaluator.project.ancestors(enum))), None)
    if accessor and shape != "OBJECT":
        wanted = (accessor.field("declarator") or accessor).name
        return _all([evaluator.enum_value(enum, one, wanted) for one in constants.values()])
    is_index = shape.startswith(("NUMBER", "ARRAY")) or (shape != "STRING" and mapper.is_on("WRITE_ENUMS_USING_INDEX"))
    by_text = mapper.is_on("READ_ENUMS_USING_TO_STRING" if is_input else "WRITE_ENUMS_USING_TO_STRING")
    is_lower = mapper.is_on("WRITE_ENUMS_TO_LOWERCASE")
    if is_lower and is_input:  # it only writes so
        is_lower = mapper.is_on("ACCEPT_CASE_INSENSITIVE_ENUMS")
    strategy = notes["EnumNaming"].word("value") if "EnumNaming" in notes else mapper.option("enum-naming-strategy")
    rename = naming.strategy(strategy)
    is_own = any(one.declared for one in evaluator.classes(notes.get("EnumNaming"), "value"))
    is_own |= is_input and any("JsonCreator" in unit.annotations(one) for one in enum.methods)
    if shape == "OBJECT" or is_own or not rename or None in (is_index, by_text, is_lower):
        return None
    if is_index:
        return [*range(len(constants))]
    values = []
    for name, constant in constants.items():
        value: object = name
        if strategy:
            value = naming.enum_name(name, rename)
        elif by_text:
            value = None if "ToString" in notes else evaluator.enum_value(enum, constant, "toString")
        written = evaluator.text(unit.annotations(constant).get("JsonProperty"), "value")
        values.append(written if written != "" else value.lower() if is_lower and isinstance(value, str) else value)
    return _all(values)


def _all(values: list[object]) -> list[object] | None:
    return None if None in values else values
