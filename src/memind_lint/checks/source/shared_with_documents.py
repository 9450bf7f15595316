"""The rules for documents, applied to what was read from code. Each clause is decided by the rule that it names."""

import re
from typing import Any

from memind_lint.api import Contract, Problem, Problems, quote, quoted, rule
from memind_lint.api.code import CUSTOM_DATE_TIME, LOCAL_DATE_TIME, Code, WireField
from memind_lint.api.internal import fitting_codes, is_stray
from memind_lint.checks.errors import rules as errors
from memind_lint.checks.naming import rules as naming
from memind_lint.checks.operation_basics import parameters as declared
from memind_lint.checks.pagination import rules as pagination
from memind_lint.checks.schema import rules as schema

# Other keys of a literal, such as `en-US`, `EUR` or `404`, are likely to be data.
_IS_NAME = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)+|[a-z]+(?:[A-Z][a-z0-9]+)+").fullmatch
_SEND_ALIASES = "pass by_alias=True where it is dumped or routed, or prefer_alias=True to Litestar's PydanticPlugin"
_NUMERIC_TIMES = ", and let neither @JsonFormat nor write-dates-as-timestamps make it a number"
_WRONG_TIMES = {
    LOCAL_DATE_TIME: "is sent without an offset; use a type that has one, such as an instant or an aware datetime",
    CUSTOM_DATE_TIME: "is sent in a pattern that is not ISO 8601; remove the pattern",
}


@rule("source/field-case", clause="naming")
def field_case(code: Code, contract: Contract) -> Problems:
    """The fields of types that endpoints send or receive follow the contract's casing.

    The name on the wire is what counts: after pydantic's aliases and alias generators, and Jackson's annotations.
    A type that no endpoint reaches may be named as its language likes. The keys of a dictionary that a handler
    spells out are fields too, where they are written as names.
    """
    keys = code.document.export.literal_fields
    remedies: dict[object, str] = {}

    def is_name(_: Any, field: WireField) -> bool:
        if (alias := field.unused_alias()) and contract.field_case and contract.field_case.fits(alias):
            remedies[field.address] = f"it is sent without its alias {quote(alias)}, so {_SEND_ALIASES}"
        return field not in keys or bool(_IS_NAME(field.name))

    for problem in code.document.problems(naming.field_case, is_name):
        if remedy := remedies.get(problem.address):
            problem.message = f"{problem.message.partition(';')[0]}; {remedy}"
        yield problem


@rule("source/enum-case", clause="naming")
def enum_case(code: Code) -> Problems:
    """The values of enums that endpoints send or receive follow the contract's casing.

    A constant may be called `TOOL_USE` as long as it travels as `tool_use`. Error codes have their own rule.
    """
    codes = {one for field in code.error_code_fields for wire in field.schema.branches for one in wire.members or ()}
    return code.document.problems(naming.enum_case, lambda _, member: member not in codes)


@rule("source/parameter-case", follows=naming.parameter_case)
def parameter_case(code: Code) -> Problems:
    """A handler's query and path parameters follow the contract's casing.

    The name in the address is what counts, so an argument may keep its language's style behind an alias.
    """
    return code.document.problems(naming.parameter_case)


@rule("source/identifier", follows=naming.identifier)
def identifier(code: Code) -> Problems:
    """Fields and parameters in code say what they identify: `itemId`, not `id`.

    A bare `id` is ambiguous as soon as it leaves its object. One that many types inherit is reported once.
    """
    return code.document.problems(naming.identifier)


@rule("source/collection", follows=naming.collection)
def collection(code: Code) -> Problems:
    """Collections in code have plural names, not `list` or `…List`.

    The type already says that it is a list; the name says what is in it.
    """
    return code.document.problems(naming.collection)


@rule("source/timestamp", follows=schema.timestamp)
def timestamp(code: Code, contract: Contract) -> Problems:
    """Timestamps in code travel as ISO-8601 strings with an offset.

    A `LocalDateTime`, a naive datetime and a pattern of one's own leave the zone to guesswork, though a generated
    document calls them `date-time`. A field called `timestamp` or `…At` is no number and no plain date. What a field
    that is declared as a string holds is not known.
    """
    document = code.document
    for field in document.fields:
        fault = _WRONG_TIMES.get((field.schema.items or field.schema).format or "")
        if fault and (origin := document.origin(field.address)).address.file.path:
            yield Problem(origin, f"Field {quote(field.name)} {fault}", about=field, values=(field.name,))

    def is_other_type(hit: Any, field: WireField) -> bool:
        written, meta = hit.subject.schema, contract.meta
        if written.types == {"string"}:
            return written.format not in (None, *_WRONG_TIMES)
        is_of_envelope = meta and field.name in meta.members and meta.resembles(hit.subject.owner)
        return bool(written.types) and "string" not in written.types and not is_of_envelope

    for problem in document.problems(schema.timestamp, is_other_type):
        problem.message = f"{problem.message.partition(';')[0]}; give it a date-time type that has an offset"
        problem.message += _NUMERIC_TIMES if problem.address.file.path.endswith(".java") else ""
        yield problem


@rule("source/parameter-limits", follows=declared.parameter_limits)
def parameter_limits(code: Code) -> Problems:
    """A handler's query and path parameters declare their limits.

    A bound, a length, a pattern, an enum or a type with a format lets the framework refuse other values, and tells
    clients what is accepted. A check in the handler's body does neither. Booleans need none.
    """
    return code.document.problems(declared.parameter_limits)


def _pages(code: Code) -> bool:
    return any(endpoint.is_paginated for endpoint in code.endpoints)


@rule(
    "source/parameters",
    follows=pagination.parameters,
    replaces=("source/parameter-case", "source/field-case", "source/parameter-limits"),
    applies=_pages,
)
def parameters(code: Code) -> Problems:
    """A handler that pages takes the contract's paging parameters.

    In memind-v1 these are `page`, from 1 and by default 1, and `pageSize`. One spelling lets clients share their
    paging code. None is called missing while the handler may take parameters that could not be worked out.
    """
    return code.document.problems(pagination.parameters)


@rule("source/page-size-limit", follows=pagination.page_size_limit, applies=_pages)
def page_size_limit(code: Code) -> Problems:
    """A handler that pages declares a maximum for its page size.

    In memind-v1 that is 100 or less, as in `Query(le=100)` or `@Max(100)`. Without one, a client can ask for all rows.
    """
    return code.document.problems(pagination.page_size_limit)


@rule("source/code-status", follows=errors.code_status, applies=lambda code: code.error_code_fields)
def code_status(code: Code, contract: Contract) -> Problems:
    """An error code is sent under the status that it belongs to.

    The table gives each code one status. The two are followed together from a `return`, through helpers and enums, and
    from each place that makes an exception through the handler that answers it.
    """
    table = contract.error_codes
    senders: list[tuple[Any, Any]] = [(one.handler.sent, one) for one in code.endpoints]
    for sent, about in (*senders, *((one.sent, one) for one in code.exception_handlers)):
        for value, statuses, address in sent(contract.error_code_route):
            if min(statuses) >= 400 and all(is_stray(value, str(status), table) for status in statuses):
                own, status = table[value], str(statuses[0])
                fitting = fitting_codes(status, table)
                advice = f"answer {own}" + (f", or use {quoted(fitting, 'or', most=4)}" if fitting else "")
                message = f"Error code {quote(value)} belongs to {own}, not {status}; {advice}"
                yield Problem(address, message, (status,), about=about, values=(value,))
