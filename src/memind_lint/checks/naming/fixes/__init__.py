"""Decides which fields, parameters and enum values can be respelt. Each such fix changes the wire format."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from memind_lint.checks.fixing import Fix, FixContext
from memind_lint.checks.naming.fixes.new_names import objection, respelt, spellings
from memind_lint.contract.casing import Casing
from memind_lint.edit.edits import ADDS_FINDING, NAME_TAKEN, Edit
from memind_lint.engine.run import Hit
from memind_lint.model.objects.operation import Input
from memind_lint.model.schema.schema import Field, Schema


def rename_field(hit: Hit, context: FixContext) -> Fix | None:
    subject: Field = hit.subject
    new = respelt(subject.name, context.contract.field_case)
    return _renaming(subject, new, context, new in subject.owner.raw["properties"]) if new else None


def rename_parameter(hit: Hit, context: FixContext) -> Fix | None:
    new = respelt(hit.subject.name, context.contract.case_in(hit.subject.location))
    return _renaming(hit.subject, new, context, is_taken=False) if new else None


def _renaming(subject: Input, new: str, context: FixContext, is_taken: bool) -> Fix:
    limits: list[Edit] | None = []
    obstacle = NAME_TAKEN if is_taken else objection(subject, new, context)
    paging = next((one for one in context.contract.pagination.styles if new == one.size_parameter), None)
    if paging and subject.address in context.cached(_paging_places):
        from memind_lint.checks.fixing.page_bounds import capping

        if "pagination/page-size-limit" in context.rules and (limits := capping(subject, paging)) is None:
            obstacle = ADDS_FINDING.format("pagination/page-size-limit")

    def edits() -> list[Edit]:
        from memind_lint.checks.naming.fixes.renaming import rename_input

        renames = rename_input(subject, new, context)
        return [*renames, *limits] if limits else renames

    return Fix("unsafe", f'Rename to "{new}"', edits, obstacle)


def rename_enum_value(hit: Hit, context: FixContext) -> Fix | None:
    schema: Schema = hit.subject
    address, listed = hit.problem.address, schema.raw.get("enum", ())
    old = schema.raw["const"] if address.route[-1] == "const" else listed[address.route[-1]]
    style = context.cached(_styles)(schema)[old]
    if not (new := style.corrected(old)):
        return None

    def edits() -> list[Edit]:
        from memind_lint.checks.naming.fixes.renaming import rename_value

        return rename_value(address, old, new, style, context)

    is_taken = context.cached(_values)(schema, style)[new] > 1
    return Fix("unsafe", f'Rename to "{new}"', edits, NAME_TAKEN if is_taken else "")


def _styles(context: FixContext) -> Callable[[Schema], dict[str, Casing]]:
    enums, fields = context.contract.enum_case, context.contract.field_case
    return cache(lambda schema: context.document.casing.miscased_values(schema, enums, fields) if enums else {})


def _values(context: FixContext) -> Callable[[Schema, Casing], Counter[str]]:
    return cache(lambda schema, style: spellings((v for v in schema.raw.get("enum", ()) if type(v) is str), style))


def _paging_places(context: FixContext) -> set[object]:
    paginated = (operation for operation in context.document.operations if operation.is_paginated)
    return {one.address for operation in paginated for one in operation.paging_inputs.values()}
