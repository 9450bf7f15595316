"""The schemas that a schema is a part of. What it lacks by itself, one of those may supply."""

from collections.abc import Iterator

from memind_lint.model.schema import Schema

_IN_LISTS = ("allOf", "oneOf", "anyOf")
_ALONE = ("not", "if", "then", "else")
_MOST_WHOLES = 64


def wholes(schema: Schema) -> Iterator[Schema]:
    """The schema itself, then each that applies it to the same value: by composition, or by overriding a field."""
    seen, pending = {schema}, [schema]
    while pending and len(seen) < _MOST_WHOLES:
        part = pending.pop()
        if part.core is part:
            yield part
        for holder in (part.parent, *part.other_parents):
            if isinstance(holder, Schema) and holder not in seen and _applies(holder, part):
                seen.add(holder)
                pending.append(holder)
    if schema.route[-2:-1] == ("properties",) and isinstance(schema.parent, Schema):
        for owner in wholes(schema.parent):
            for branch in owner.branches:
                if (field := branch.fields.get(str(schema.route[-1]))) and field.schema is not schema:
                    yield field.schema


def _applies(holder: Schema, part: Schema) -> bool:
    parts = holder.parts
    return (
        holder.target is part
        or any(part in parts.get(keyword, ()) for keyword in _IN_LISTS)
        or any(parts.get(keyword) is part for keyword in _ALONE)
        or part in parts.get("dependentSchemas", {}).values()
    )
