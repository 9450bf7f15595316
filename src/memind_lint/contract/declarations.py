"""Writes a contract's shapes out as component schemas."""

from typing import Any

from memind_lint.contract.shapes import Member, Shape

COMPONENTS = "#/components/schemas/"


def declaration(shape: Shape, version: tuple[int, int]) -> dict[str, Any]:
    """The schema of a shape. Inner shapes are referenced by their names."""
    properties = {name: _member(member, version) for name, member in shape.members.items()}
    return {"type": "object", **({"required": shape.needed} if shape.needed else {}), "properties": properties}


def _member(member: Member, version: tuple[int, int]) -> dict[str, Any]:
    if member.shape:
        return {"$ref": COMPONENTS + member.shape.name}
    by_type: dict[str, dict[str, Any]] = {
        "any": {},
        "date-time": {"type": "string", "format": "date-time"},
        "array": {"type": "array", "items": _member(member.items, version) if member.items else {}},
    }
    schema = by_type.get(member.type, {"type": member.type})
    limits = {"enum": list(member.values) or None, "minimum": member.minimum, "maximum": member.maximum}
    schema.update({keyword: value for keyword, value in limits.items() if value is not None})
    if member.nullable and version == (3, 0):
        schema["nullable"] = True
    elif member.nullable and version > (3, 0) and "type" in schema:
        schema["type"] = [schema["type"], "null"]
    return schema
