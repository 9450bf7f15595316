"""What list endpoints take."""

from collections.abc import Iterator

from memind_lint.api import Address, Contract, Operation, Problem, Problems, quote, rule
from memind_lint.contract.casing import fold
from memind_lint.contract.paging import Paging
from memind_lint.core.words import joined

Change = tuple[Address | None, str, str]  # where, if anywhere; what it concerns; and what to do


@rule(
    "pagination/parameters",
    replaces=("naming/parameter-case", "naming/field-case"),
    applies=lambda operation: operation.is_paginated,
)
def parameters(operation: Operation, contract: Contract) -> Problems:
    """A paginated operation takes the contract's paging parameters.

    In memind-v1 these are `page`, from 1 and by default 1, and `pageSize`.
    One spelling lets clients share their paging code. They may stand in the query or in the request body.
    """
    if not operation.is_paginated or not operation.parameters_known:
        return
    if changes := [
        *_spelling_changes(operation, contract.pagination),
        *_numbering_changes(operation, contract.pagination),
    ]:
        place = next((address for address, _, _ in changes if address), operation.where("parameters"))
        message = f"Paging does not follow the contract; {joined(advice for _, _, advice in changes)}"
        yield Problem(place, message, tuple(part for _, part, _ in changes))


def _spelling_changes(operation: Operation, paging: Paging) -> Iterator[Change]:
    inputs = operation.paging_inputs
    for wanted, spellings in (
        (paging.page_parameter, paging.page_spellings),
        (paging.size_parameter, paging.size_spellings),
    ):
        if not wanted:
            continue
        others = [name for name in inputs if name != wanted and fold(name) in spellings]
        if wanted in inputs:
            # Beside the right name, a `limit` or a `size` may well mean something else.
            yield from (
                (inputs[name].address, name, f"remove {quote(name)}") for name in others if fold(name) in paging.signals
            )
        elif others:
            name = min(others, key=lambda other: fold(other) not in paging.signals)
            yield inputs[name].address, wanted, f"replace {quote(name)} with {quote(wanted)}"
        else:
            yield None, wanted, f"add {quote(wanted)}"


def _numbering_changes(operation: Operation, paging: Paging) -> Iterator[Change]:
    page, first = operation.paging_inputs.get(paging.page_parameter or ""), paging.first_page
    if page and first is not None and page.schema.known:
        lead = f"give {quote(page.name)}"
        for keyword, actual in (("minimum", page.schema.minimum), ("default", page.schema.get("default"))):
            if actual != first:
                yield page.schema.where(keyword), keyword, f"{lead} a {keyword} of {first}".lstrip()
                lead = ""


@rule("pagination/page-size-limit", applies=lambda operation: operation.is_paginated)
def page_size_limit(operation: Operation, contract: Contract) -> Problems:
    """Paginated endpoints cap their page size.

    In memind-v1 the cap is 100 or less.
    Without a documented maximum, generated clients send sizes that the server rejects.
    """
    paging = contract.pagination
    size = operation.paging_inputs.get(paging.size_parameter or "") if operation.is_paginated else None
    if size and paging.max_size and size.schema.known and not size.schema.at_most(paging.max_size):
        yield Problem(
            size.schema.where("maximum"), f"{quote(size.name)} must have a maximum of {paging.max_size} or less"
        )
