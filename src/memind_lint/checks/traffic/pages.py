"""The pages that the server answered."""

import re
from typing import Any

from memind_lint.api import Problem, Problems, quote, rule
from memind_lint.api.internal import Paging, fold
from memind_lint.api.traffic import Exchange, Value


def _is_page(exchange: Exchange) -> bool:
    paging, payload, operation = exchange.contract.pagination, exchange.payload, exchange.route.operation
    is_beside = exchange.is_success and any(one.is_beside_payload for one in paging.styles)
    payload = payload or (exchange.body if is_beside else None)  # a page may have its list in the payload's place
    if not ((paging.shapes or paging.headers) and payload):
        return False
    if operation and operation.is_paginated:
        return True
    if operation and any(one.fields for one in operation.payloads()):
        return False  # the document knows better than one answer
    path = exchange.route.path
    return paging.is_paginated(
        exchange.method,
        success_statuses=[str(exchange.status)],
        answers_json=True,
        inputs=lambda: exchange.inputs if paging.is_bare_list(payload, path) else (),  # a server may ignore them
        results=[payload, *[exchange.body or payload] * is_beside],
        names_page=paging.is_linked(exchange.response.headers, [payload], path),
    )


@rule("traffic/page", enabled="by default", applies=_is_page, replaces=("traffic/schema",))
def page(exchange: Exchange) -> Problems:
    """A recorded page's figures agree with each other, with its items and with the request.

    Clients page by these figures, so a wrong one makes them lose items or loop. A page has the contract's shape, and
    its size is within the limit. The server may cap the size that was asked for, and a page past the end is empty.
    Where a profile pages by a header, a route that answers a full page is seen to send it.
    """
    contract = exchange.contract
    paging = contract.pagination.style_of(lambda: exchange.inputs, filter(None, (exchange.payload, exchange.body)))
    if (operation := exchange.route.operation) and paging.page_parameter not in exchange.inputs:
        paging = operation.paging if operation.is_paginated else paging
    key = None if paging.is_beside_payload else contract.payload_key
    if not (payload := exchange.payload if key else exchange.body):
        return
    if paging.shape:
        yield from payload.problems(paging.shape, f"the {key or 'body'}")
        yield from paging.naming_problems(payload, exchange.route.path)
    items = payload.find([paging.shape.list_in(payload) or ""]) if paging.shape else exchange.payload
    if items and type(items.raw) is list:
        yield from _against_size(exchange, paging, items)
    found = {figure: one for figure, route in paging.figures.items() if (one := payload.find(route.split(".")))}
    figures = {figure: one.raw for figure, one in found.items()}
    numbers = {figure: raw for figure, raw in figures.items() if type(raw) is int}
    least = {"page": paging.first_page or 0, "size": 1, "total-items": 0}
    if low := [figure for figure in least if numbers.get(figure, least[figure]) < least[figure]]:
        yield from (Problem(found[one], f"{quote(_name(found[one]))} must be at least {least[one]}") for one in low)
        return
    if wrong := paging.corrections(figures):
        names = tuple(_name(found[figure]) for figure in wrong)
        changes = " and ".join(f"{quote(_name(found[one]))} to {quote(value)}" for one, value in wrong.items())
        message = f"The page's figures contradict each other; set {changes}"
        yield Problem(found[next(iter(wrong))], message, names, known_as=("figures",))
    if items and type(items.raw) is list and (fault := _wrong_length(len(items.raw), numbers, paging)):
        message = f"{quote(_name(items))} holds {fault}; count and fetch with the same filter and size"
        yield Problem(items.address._replace(on_value=False), message)
    yield from _against_request(exchange, paging, {figure: found[figure] for figure in numbers})


def _against_size(exchange: Exchange, paging: Paging, items: Value) -> Problems:
    """What a list's length shows. A server may send its paging header only where there is another page."""
    asked, length = _number(exchange.inputs.get(paging.size_parameter or "")), len(items.raw)
    if "size" not in paging.figures and length > (most := min(asked or length, paging.max_size or length)):
        advice = f"honour {quote(paging.size_parameter)}" if most == asked else f"cap the size at {most}"
        yield Problem(
            items.address._replace(on_value=False), f"The page holds too many items; {advice}", values=("size",)
        )
    elif paging.header and asked and length == asked and paging.header.lower() not in exchange.route.headers:
        message = f"A full page has no {quote(paging.header)} header, nor has any other answer here; send it"
        yield Problem(exchange.address.at("response", "headers"), message, values=(paging.header,))


def _wrong_length(length: int, numbers: dict[str, int], paging: Paging) -> str | None:
    number, size, total = map(numbers.get, ("page", "size", "total-items"))
    if size and length > size:
        return "more items than the page's size"
    if size and number is not None and total is not None:
        expected = max(0, min(size, total - (number - (paging.first_page or 0)) * size))
        if length != expected:
            return f"{'more' if length > expected else 'fewer'} items than the figures leave for this page"
    return None


def _against_request(exchange: Exchange, paging: Paging, found: dict[str, Value]) -> Problems:
    inputs, first = exchange.inputs, paging.first_page
    if size := found.get("size"):
        asked = _number(inputs.get(paging.size_parameter or ""))
        if paging.max_size and size.raw > paging.max_size:
            message = (
                f"{quote(_name(size))} is above the limit of {paging.max_size}; cap the size, or refuse the request"
            )
            yield Problem(size, message, values=("limit",))
        elif asked and 0 < asked < size.raw:
            message = (
                f"{quote(_name(size))} is above the size that was asked for; honour {quote(paging.size_parameter)}"
            )
            yield Problem(size, message, values=("request",))
    if (number := found.get("page")) and first is not None:
        is_default = exchange.shows_inputs and paging.page_spellings.isdisjoint(map(fold, inputs))
        asked = first if is_default else _number(inputs.get(paging.page_parameter or ""))
        if asked is not None and asked >= first and asked != number.raw:
            message = f"{quote(_name(number))} is not the page that was asked for; answer that one, even if it is empty"
            yield Problem(number, message, values=("request",))


def _number(given: Any) -> int | None:
    return int(given) if type(given) in (int, str) and re.fullmatch("[0-9]{1,18}", str(given)) else None


def _name(value: Value) -> str:
    return str(value.address.route[-1])
