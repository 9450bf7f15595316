"""Gives paging parameters the contract's names, defaults and limits."""

from memind_lint.checks.fixing import Fix, FixContext
from memind_lint.checks.fixing.page_bounds import capping, numbering
from memind_lint.contract.casing import fold
from memind_lint.edit.edits import ADDS_FINDING, Edit
from memind_lint.engine.run import Hit
from memind_lint.model.objects.operation import Input, Operation
from memind_lint.model.objects.parameter import Parameter


def cap_page_size(hit: Hit, context: FixContext) -> Fix | None:
    """Unsafe, since requests for larger pages stop being valid."""
    paging = hit.subject.paging
    edits = capping(hit.subject.paging_inputs[paging.size_parameter], paging)
    return Fix("unsafe", f"Set a maximum of {paging.max_size}", lambda: edits) if edits else None


def follow_paging(hit: Hit, context: FixContext) -> Fix | None:
    """Unsafe, since even a default says what the server does. A parameter that the operation lacks is never made up."""
    operation: Operation = hit.subject
    paging, inputs = operation.paging, operation.paging_inputs
    if not {paging.page_parameter, paging.size_parameter, "minimum", "default"}.issuperset(hit.problem.parts):
        return None  # one of two parameters has to go
    limits: list[Edit] = []
    renames: list[tuple[Input, str]] = []
    pairs = ((paging.page_parameter, paging.page_spellings), (paging.size_parameter, paging.size_spellings))
    for wanted, spellings in pairs:
        is_page = wanted == paging.page_parameter
        if not wanted or (wanted in inputs and not is_page):
            continue
        names = [wanted] if wanted in inputs else [name for name in inputs if fold(name) in spellings]
        # An offset or a cursor is not a page number under another name.
        if len(names) != 1 or (is_page and not any(word in fold(names[0]) for word in (fold(wanted), "current"))):
            return None
        one = inputs[names[0]]
        if names != [wanted] and "[" in wanted + names[0] and not isinstance(one, Parameter):
            return None  # a field would have to move into an object, or out of one
        bounds = (numbering if is_page else capping)(one, paging)
        if bounds is None:
            return None
        limits += bounds
        renames += [(one, wanted)] if names != [wanted] else []

    def edits() -> list[Edit]:
        from memind_lint.checks.naming.fixes.renaming import rename_input

        return [*limits, *(edit for one, new in renames for edit in rename_input(one, new, context, alone=True))]

    obstacle = "" if all(_only_pages(one, context) for one, _ in renames) else ADDS_FINDING.format(hit.rule.id)
    return Fix("unsafe", "Follow the contract's paging", edits, obstacle)


def _only_pages(one: Input, context: FixContext) -> bool:
    """Whether each operation that shares the input has both paging parameters. Another would get a new finding."""
    bits, paging = one.reach, context.contract.pagination
    while bits:
        operation = context.document.all_operations[bits.bit_length() - 1]
        names = set(map(fold, operation.paging_inputs))
        if operation.in_scope and (names.isdisjoint(paging.page_spellings) or names.isdisjoint(paging.size_spellings)):
            return False
        bits ^= operation.reach
    return True
