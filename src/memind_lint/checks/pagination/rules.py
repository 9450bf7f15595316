"""What list endpoints answer, and the paging parameters that they take."""

from collections.abc import Iterator
from itertools import takewhile

from memind_lint.api import (
    Address,
    Contract,
    Operation,
    Problem,
    Problems,
    Response,
    Schema,
    Shape,
    quote,
    quoted,
    rule,
)
from memind_lint.api.internal import BOUNDS, Paging, branch_problems, examples_along, fold, name_or_type

Correction = tuple[Address | None, tuple[str, ...], str]  # where, if anywhere; what it concerns; and what to do


@rule("pagination/page-result", applies=lambda operation: operation.is_paginated)
def page_result(operation: Operation, contract: Contract) -> Problems:
    """A paginated operation returns the contract's page.

    In memind-v1 that is `data{items, page}`.
    One page shape lets clients share their paging code. An operation is paginated if it takes `page`, `pageSize`,
    `pageNo`, `perPage`, `offset` or `cursor` in any casing, or returns one array beside a count or a page number.

    Only a GET, POST or QUERY that answers JSON, with more than a 201 or a 202, can be paginated. A body's `page` or
    `offset` that is not a number is the domain's own, and so is a flag or a choice of words under such a name, a text
    `offset` beside a `page`, and a lone `offset` where no list is answered.

    A record with an identifier, or with three or more other fields
    and no figure for pages, is not a page. A figure may be typed `number`, as TypeScript generators do.

    A list of pages answers several questions at once, and is left alone, as is the address that `…/export` answers.
    Where only one branch of a union shows paging, the others need not be pages.

    Where a profile pages by a header such as `Link`, the response documents that header.
    """
    paging = operation.paging
    for response in operation.successes:
        if response.status in ("202", "204"):
            continue
        if paging.header and response.json_bodies and response.lacks_header(paging.header):
            message = f'The page does not document the {quote(paging.header)} header; add it under "headers"'
            yield Problem(response, message, (paging.header,), values=())
        if not paging.shape or _is_link_to_export(response):
            continue
        if response.payloads and all(_is_record(one, paging.shape) for one in response.payloads):
            wanted = f"{paging.shape.title} {paging.shape.outline}"
            advice = f"take the paging parameters out, or return {wanted}"
            message = f"The operation is paginated, but answers one record; {advice}"
            if lists := _paged_lists(response.payloads[0]):
                message = f"The operation pages {quoted(lists)} inside a record; return each list as {wanted}"
            yield Problem(response, message, values=tuple(map(name_or_type, response.payloads)))
            continue
        if response.payloads and all(_is_left_alone(one, paging.shape) for one in response.payloads):
            continue
        if paging.is_beside_payload:
            pages = [one for one in response.branches() if not (one.is_erased or contract.is_error_envelope(one))]
            yield from branch_problems(pages, paging.shape, response.address, "the body")
        elif response.payloads[1:] and not paging.has_position(operation.paging_inputs):
            # Only a branch of the result shows paging here, so the others are no pages.
            pages = [one for one in response.payloads if paging.is_page_like(one)] or response.payloads
            yield from branch_problems(pages, paging.shape, response.address, "the result")
        else:
            pages = response.payloads
            yield from response.payload_problems(paging.shape, response.address)
        for page in pages if paging.shape.named_list else ():
            yield from paging.naming_problems(page, operation.path)


def _is_record(result: Schema, page: Shape) -> bool:
    return "id" in result.fields and result.knows("properties") and not page.resembles(result)


def _is_link_to_export(response: Response) -> bool:
    """Whether the pages go into a file, and the answer says where that is."""
    is_export = response.operation.path.endswith("/export") and bool(response.payloads)
    return is_export and all("href" in one.fields or "url" in one.fields for one in response.payloads)


def _is_left_alone(result: Schema, page: Shape) -> bool:
    """A page whose members are all optional asks nothing of an object that has none of them."""
    needs_nothing = not (page.needed or page.any_of or page.named_list)
    return _is_batch(result, page) or (needs_nothing and bool(result.fields) and not page.resembles(result))


def _is_batch(result: Schema, page: Shape) -> bool:
    """Whether a result is or holds a list of pages, one for each of several questions."""
    if len(page.needed) < 2 or page.has_most(result):
        return False
    lists = (result, *(field.schema for field in result.fields.values()))
    return any(one.items and page.has_members(one.items) for one in lists)


def _paged_lists(record: Schema) -> list[str]:
    """The lists of a record that holds nothing else but its id, and so is no record that is paged by mistake."""
    names = [name for name in record.fields if name != "id"]
    return names if all(record.fields[name].schema.types == {"array"} for name in names) else []


def _is_lookup(operation: Operation) -> bool:
    """Whether the request must list the records that it wants, so that the answer is no longer than that list."""
    required = (one for one in operation.query.values() if one.required)
    return any(fold(one.name) == "ids" or (fold(one.name) == "id" and one.schema.items) for one in required)


def _bare_lists(operation: Operation) -> list[Response]:
    """The successes of a GET whose result is a list with no page around it."""
    if operation.method != "get" or not operation.query_known or _is_lookup(operation):
        return []
    paging, key = operation.contract.pagination, operation.contract.payload_key
    enveloped = (response for response in operation.successes if not key or response.is_wrapped)
    return [
        response
        for response in enveloped
        for one in response.payloads
        if paging.is_bare_list(one, operation.path) and not (one.items and one.items.enum)
    ]


@rule("pagination/bare-list", applies=lambda operation: operation.is_paginated or _bare_lists(operation))
def bare_list(operation: Operation, contract: Contract) -> Problems:
    """A GET that returns a list is paginated.

    A list grows, and paging cannot be added later without breaking its clients. A list of an enum's values cannot grow,
    nor can the answer to a required list of `ids`.
    """
    if not operation.is_paginated and (advice := contract.pagination.advice):
        for response in dict.fromkeys(_bare_lists(operation)):
            yield Problem(response, f"The result is a bare list; {advice}")


@rule("pagination/example", applies=lambda response: response.operation.is_paginated)
def example(response: Response, contract: Contract) -> Problems:
    """The figures in a page example agree with each other.

    `totalPages` is `totalItems / pageSize` rounded up, and the two flags follow from the page number.
    Readers learn the rules of paging from the example.
    """
    paging = response.operation.paging
    if not (paging.figures and response.is_success):
        return
    wrapper = [contract.payload_key] if contract.payload_key and not paging.is_beside_payload else []
    routes = {figure: [*wrapper, *route.split(".")] for figure, route in paging.figures.items()}
    steps = zip(*(route[:-1] for route in routes.values()), strict=False)
    shared = [keys[0] for keys in takewhile(lambda keys: len(set(keys)) == 1, steps)]  # down to what holds them all
    for body in response.json_bodies:
        for shown, depth in [(one, 0) for one in body.examples] + list(examples_along(body.schema, shared)):
            figures = {figure: shown.find(*route[depth:]) for figure, route in routes.items()}
            if wrong := paging.corrections(figures):
                changes = [f"{quote(routes[figure][-1])} to {quote(value)}" for figure, value in wrong.items()]
                message = f"The page's figures contradict each other; set {' and '.join(changes)}"
                address = shown.address.value_at(*routes[next(iter(wrong))][depth:])
                values = tuple((routes[figure][-1], figures[figure]) for figure in wrong)
                yield Problem(address, message, values=values)


@rule(
    "pagination/parameters",
    fix="follow_paging",
    replaces=("naming/parameter-case", "naming/field-case", "operation/parameter-limits", "openapi/invalid-default"),
    applies=lambda operation: operation.is_paginated,
)
def parameters(operation: Operation) -> Problems:
    """A paginated operation takes the contract's paging parameters.

    In memind-v1 these are `page`, from 1 and by default 1, and `pageSize`.
    One spelling lets clients share their paging code. They may stand in the query or in the request body.
    A spelling such as `page_size` is reported here, and not by the naming rules as well.
    Where a profile has several styles, an operation is held to the one that it comes nearest to. Where paging is
    `optional`, a list that takes no position may be answered whole or cut short, and is asked for no further input.
    """
    paging = operation.paging
    if changes := [*_spelling_changes(operation, paging), *_numbering_changes(operation, paging)]:
        place = next((address for address, _, _ in changes if address), operation.where("parameters"))
        message = f"Paging does not follow the contract; {', and '.join(advice for _, _, advice in changes)}"
        parts = tuple(part for _, concerned, _ in changes for part in concerned)
        yield Problem(place, message, parts, values=tuple(_wrong_values(operation, paging)))


def _wrong_values(operation: Operation, paging: Paging) -> Iterator[object]:
    """The other spellings that the operation takes, and the numbers that it gives the first page."""
    inputs, spellings = operation.paging_inputs, {*paging.page_spellings, *paging.size_spellings}
    right = (paging.page_parameter, paging.size_parameter)
    yield from (name for name in inputs if name not in right and fold(name) in spellings)
    if page := inputs.get(paging.page_parameter or ""):
        written = {"minimum": page.schema.minimum, "default": page.schema.get("default")}
        yield from (pair for pair in written.items() if pair[1] not in (None, paging.first_page))


def _spelling_changes(operation: Operation, paging: Paging) -> Iterator[Correction]:
    inputs, absent = operation.paging_inputs, []
    pairs = ((paging.page_parameter, paging.page_spellings), (paging.size_parameter, paging.size_spellings))
    for wanted, spellings in pairs:
        others = [name for name in inputs if name != wanted and fold(name) in spellings]
        if wanted in inputs:
            # Beside the right name, a `limit` or a `size` may well mean something else.
            signals = [name for name in others if fold(name) in paging.signals and name not in paging.parameters]
            yield from ((inputs[name].address, (name,), f"remove {quote(name)}") for name in signals)
        elif not operation.inputs_known or any(name.endswith("[*]") for name in inputs):
            continue  # it may be among those that cannot be told
        elif wanted and others:
            name = min(others, key=lambda other: (fold(other) not in paging.signals, fold(other) == "size"))
            yield inputs[name].address, (wanted,), f"replace {quote(name)} with {quote(wanted)}"
        elif wanted:
            absent.append(wanted)
    if absent and (not operation.contract.pagination.is_optional or paging.has_position(inputs)):
        yield None, tuple(absent), f"add {quoted(absent)}"


def _numbering_changes(operation: Operation, paging: Paging) -> Iterator[Correction]:
    page, first = operation.paging_inputs.get(paging.page_parameter or ""), paging.first_page
    if page and first is not None:
        written = {"minimum": page.schema.minimum, "default": page.schema.get("default")}
        known = {"minimum": page.schema.knows(*BOUNDS), "default": page.schema.knows("default")}
        if wrong := tuple(keyword for keyword, actual in written.items() if actual != first and known[keyword]):
            advice = f"give {quote(paging.page_parameter)} a {' and '.join(wrong)} of {first}"
            yield page.schema.where(wrong[0]), wrong, advice


@rule("pagination/page-size-limit", fix="cap_page_size", applies=lambda operation: operation.is_paginated)
def page_size_limit(operation: Operation) -> Problems:
    """Paginated endpoints cap their page size.

    In memind-v1 the cap is 100 or less.
    Without a documented maximum, generated clients send sizes that the server rejects.
    """
    paging = operation.paging
    size = operation.paging_inputs.get(paging.size_parameter or "")
    if size and paging.max_size and size.schema.knows(*BOUNDS) and not size.schema.at_most(paging.max_size):
        message = f"{quote(paging.size_parameter)} must have a maximum of {paging.max_size} or less"
        yield Problem(size.schema.where("maximum"), message, values=(size.schema.maximum,))
