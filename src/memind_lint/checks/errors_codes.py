"""Error codes against the contract's table."""

from collections.abc import Iterable

from memind_lint.api import Address, Contract, Document, Problem, Problems, Response, Schema, quote, quoted, rule
from memind_lint.model.error_codes import Code, codes_written_in


@rule("errors/unknown-code", applies=lambda document: document.responses)
def unknown_code(document: Document, contract: Contract) -> Problems:
    """Every error code is in the contract's table.

    Clients branch on `error.code`, so the set of codes is part of the API. Enums, constants, defaults and examples
    are all read. A number such as "500" is a status, not a code.
    """
    listing: dict[Schema, None] = {}  # one long enum often serves every response
    for response in document.responses if contract.error_codes else ():
        for codes in response.error_codes:
            listing.update(dict.fromkeys(codes.layers))
            yield from _unknown((*codes.shown, *codes.illustrated), response, contract)
    for layer in listing:
        yield from _unknown(codes_written_in(layer), layer, contract)


def _unknown(codes: Iterable[Code], about: Response | Schema, contract: Contract) -> Problems:
    for code, address in codes:
        if message := contract.unknown_code_message(code):
            yield Problem(address, message, about=about)


@rule("errors/code-status", applies=lambda document: document.responses)
def code_status(document: Document, contract: Contract) -> Problems:
    """An error code is documented under the status that it belongs to.

    The table gives each code one status. `4XX` admits any 4xx code, and `default` any code.
    One enum of all codes may serve every status.
    """
    table = contract.error_codes
    responses = [response for response in document.responses if response.error_codes] if table else []
    # An example on a schema that several statuses share can only be right for one of them.
    statuses_of: dict[Address, set[str]] = {}
    for response in responses:
        for codes in response.error_codes:
            for _, address in codes.illustrated:
                statuses_of.setdefault(address, set()).add(response.status)
    for response in responses:
        status = response.status
        for codes in response.error_codes:
            shown = [*codes.shown, *(code for code in codes.illustrated if len(statuses_of[code[1]]) == 1)]
            strays = [(code, address) for code, address in shown if code in table and not _admits(status, table[code])]
            for code, address in strays:
                message = f"Error code {quote(code)} belongs to {table[code]}, not {status}; {_advice(status, table)}"
                yield Problem(address, message, (status,), about=response)
            allowed = codes.allowed
            if (
                allowed
                and not strays
                and all(
                    isinstance(code, str) and code in table and not _admits(status, table[code]) for code in allowed
                )
            ):
                _, listed = next(code for layer in codes.layers for code in codes_written_in(layer))
                is_inline = (
                    listed.file is response.node.file
                    and listed.route[: len(response.node.route)] == response.node.route
                )
                message = f"None of the codes that this response allows belongs to {status}; {_advice(status, table)}"
                yield Problem(listed if is_inline else response.status_address, message, (status,), about=response)


def _admits(status: str, code_status: int) -> bool:
    return status in ("default", str(code_status), f"{code_status // 100}XX")


def _advice(status: str, table: dict[str, int]) -> str:
    fitting = [code for code, own in table.items() if _admits(status, own)]
    return (
        f"use {quoted(fitting, 'or', most=4)}" if fitting else f"add a code for {status} under [contract.error-codes]"
    )
