"""What handlers in code answer. Each rule serves every language and framework."""

from collections.abc import Iterable, Iterator
from itertools import islice

from memind_lint.api import Address, Contract, Problem, Problems, Shape, quote, rule
from memind_lint.api.code import NULL, Answer, Code, Endpoint, JsonAnswer, JudgedEndpoint, Results, Unparsed, WireType
from memind_lint.api.internal import name_or_type

_NOT_A_FAILURE = "The error envelope is answered with {}; answer failures with a 4xx or 5xx"


@rule("source/syntax", clause="lint", always=True)
def syntax(fault: Unparsed) -> Problems:
    """Each source file that has to be read parses.

    Nothing in a file that does not parse is checked. The other files still are.
    """
    yield Problem(fault, fault.message)


@rule("source/return-type", clause="envelope")
def return_type(code: Code, contract: Contract) -> Problems:
    """A handler returns an envelope.

    Clients read every result in the same way. The declared type is judged by its wire shape, through wrappers such as
    `ResponseEntity`, `Mono` and `Annotated`; so is a body that a `return` spells out. In a framework that documents
    result types, a handler must declare one. Streams, files, pages and redirects are exempt.
    Where a profile wraps no results, only the handler's failures are judged.
    """
    success, results = contract.success, code.results
    said: dict[Address, str] = {}  # a helper's body is one fault, whichever handlers return it
    for endpoint in code.endpoints:
        handler = endpoint.handler
        if not ((success or contract.error) and endpoint.answers_json):
            continue
        with_body = (one for one in handler.answers if str(one.status) not in contract.http.bodiless)
        if success and handler.lacks_declaration and any(answer.may_succeed for answer in with_body):
            message = f"{quote(handler.name)} declares no result type; declare {success.title} {success.outline}"
            yield Problem(endpoint, message, about=endpoint, values=())
            continue
        wrong = [(one, text) for one in handler.answers if (text := _wrong_result(one, endpoint, results, success))]
        # What it returns follows from what it declares.
        declared = [(one, text) for one, text in wrong if one.is_declared]
        for answer, message in declared[:1] or wrong:
            values = _baseline_values(answer.body.branches, results.shapes_in(answer, endpoint), results)
            place = answer.body_address
            yield Problem(place, said.setdefault(place, message), about=endpoint, values=values)


def _wrong_result(answer: Answer, endpoint: Endpoint, results: Results, success: Shape | None) -> str | None:
    error = results.contract.error
    if answer.is_failure:
        return _wrong_error(answer, results, error, f"The {answer.status} answer") if error else None
    if not (success and answer.may_succeed):
        return None
    for branch in answer.body.branches:
        if results.is_error_envelope(branch, must_be=False):
            if answer.status and not answer.is_declared:
                return _NOT_A_FAILURE.format(answer.status)
        elif results.is_success_envelope(branch):
            # A page has a rule of its own.
            pages = results.contract.pagination.shapes
            shaped = [pair for pair in results.shapes_in(answer, endpoint) if pair[1] not in pages]
            if message := next(filter(None, (_literal_faults(*pair, results) for pair in shaped)), None):
                return message
        elif branch is NULL and str(answer.status) in results.contract.http.bodiless:
            continue
        elif results.is_understood(branch) and not endpoint.handler.is_rewrapped:
            shown = quote(endpoint.returns) if answer.is_declared and endpoint.returns else _described(branch)
            result = "nothing" if branch is NULL else f"{shown}, which is not {success.title}"
            return f"{quote(endpoint.name)} returns {result}; return {success.outline}"
    return None


@rule("source/exception-handler", clause="envelope", replaces=("source/return-type",))
def exception_handler(code: Code, contract: Contract) -> Problems:
    """An exception handler produces the error envelope.

    Failures that escape a handler reach clients through these, and clients parse every failure in the same way. The
    same goes for a failure that middleware or a filter answers by itself. A handler that states no status answers 200,
    which is a fault unless results and errors have one envelope, such as `{code, msg, data}`.
    """
    said: dict[Address, str] = {}
    for handler in code.exception_handlers:
        subject = f"The answer of {quote(handler.name)}"
        for answer in handler.answers:
            if not contract.error or (answer.status or 500) // 100 == 3:
                continue
            if message := _wrong_error(answer, code.results, contract.error, subject):
                values = _baseline_values(answer.body.branches, code.results.shapes_in(answer, None), code.results)
                yield Problem(answer.body_address, said.setdefault(answer.body_address, message), values=values)
            elif contract.has_one_envelope:
                continue
            elif answer.status and answer.may_succeed and code.results.is_error_envelope(answer.body, must_be=True):
                yield Problem(answer.address, _NOT_A_FAILURE.format(answer.status), values=(answer.status,))


def _wrong_error(answer: Answer, results: Results, error: Shape, subject: str) -> str | None:
    branches = answer.body.branches
    if branches == [NULL] and results.contract.http.may_be_empty(str(answer.status or "default")):
        return None
    if meant := [branch for branch in branches if results.is_error_envelope(branch, must_be=True)]:
        return next(filter(None, (_literal_faults(branch, error, results) for branch in meant)), None)
    if all(map(results.is_understood, branches)):
        return f"{subject} is {_described(branches[0])}, not {error.title}; make it {error.outline}"
    return None


def _literal_faults(wire: WireType, shape: Shape, results: Results) -> str | None:
    """What is wrong in a body that is spelt out. A declared type's faults are reported at the type."""
    messages = [problem.message for owner, problem in results.faults(wire, shape) if owner is None]
    return ". ".join(dict.fromkeys(messages)).replace("The schema", "The body", 1) or None


def _baseline_values(
    wires: Iterable[WireType], shaped: Iterable[tuple[WireType, Shape]], results: Results
) -> tuple[object, ...]:
    """How a baseline knows a wrong body: by what it is, and by the faults of what it spells out."""
    faults = (problem for pair in shaped for owner, problem in results.faults(*pair) if owner is None)
    return (*map(name_or_type, wires), *(value for one in faults for value in (*one.parts, *(one.values or ()))))


def _described(wire: WireType) -> str:
    if wire.name:
        return quote(wire.name)
    if wire.fields:
        return "{" + ", ".join(list(wire.fields)[:6]) + (", ...}" if len(wire.fields) > 6 else "}")
    kinds = {"array": "a list", "object": "a map", "string": "a string", "boolean": "a boolean"}
    return "empty" if wire is NULL else kinds.get(min(wire.types, default=""), "a number")


@rule("source/envelope-shape", clause="envelope")
def envelope_shape(code: Code) -> Problems:
    """An envelope, a page or accepted work has the contract's wire fields.

    A type is taken to be one of these by its fields or by the contract's name for it, and is then judged by its
    fields alone, after aliases. It is reported once, however many handlers use it.
    """
    problems: dict[object, dict[str, Problem]] = {}
    users: dict[object, tuple[WireType, list[Endpoint | None]]] = {}
    for answer, endpoint in code.answers():
        for wire, shape in code.results.shapes_in(answer, endpoint):
            for owner, problem in code.results.faults(wire, shape):
                if owner:
                    problems.setdefault(owner.address, {})[problem.message] = problem
                    users.setdefault(owner.address, (owner, []))[1].append(endpoint)
    for key, (owner, endpoints) in users.items():
        found = problems[key].values()
        message = ". ".join(_sentences(owner, problems[key]))
        parts = tuple(dict.fromkeys(part for one in found for part in one.parts or [str(one.address.route[-1])]))
        values = tuple(
            value if one.parts else (one.address.route[-1], value) for one in found for value in one.values or ()
        )
        for endpoint in dict.fromkeys(endpoints):
            yield Problem(owner, message, parts, about=endpoint, values=values)


def _sentences(owner: WireType, problems: dict[str, Problem]) -> Iterator[str]:
    for index, (message, problem) in enumerate(problems.items()):
        yield f"In {quote(owner.name)}, {message}" if not index and problem.address != owner.address else message


def _holds_page_or_list(subject: JsonAnswer) -> bool:
    """A page is looked for inside an envelope, so an answer that has none is left to `source/return-type`."""
    answer, endpoint, results = subject.answer, subject.endpoint, subject.results
    return answer.status != 202 and any(
        endpoint.is_paginated
        or results.payload_shape(payload, answer, endpoint) is results.contract.page
        or (endpoint.method == "get" and results.contract.pagination.is_bare_list(payload, endpoint.tail))
        for payload in results.pages(answer, endpoint)
    )


@rule("source/page-result", clause="pagination", applies=_holds_page_or_list)
def page_result(subject: JsonAnswer) -> Problems:
    """A handler that pages, or a GET that lists, returns a page.

    One page shape lets clients share their paging code, and paging cannot be added to a list without breaking them.
    A handler pages if it takes one of the contract's paging parameters, or returns one list beside a count.
    """
    answer, endpoint, results = subject.answer, subject.endpoint, subject.results
    page = results.paging_of(endpoint).shape
    declared = (one.body.name for one in endpoint.handler.answers if one.is_declared)
    if not answer.is_declared and answer.body.name and answer.body.name in declared:
        return  # what it returns follows from what it declares
    for payload in results.pages(answer, endpoint):
        if message := _wrong_page(payload, answer, endpoint, results):
            shaped = [(payload, page)] if page and results.payload_shape(payload, answer, endpoint) is page else []
            yield Problem(answer.address, message, about=endpoint, values=_baseline_values([payload], shaped, results))


def _wrong_page(payload: WireType, answer: Answer, endpoint: Endpoint, results: Results) -> str | None:
    paging, style = results.contract.pagination, results.paging_of(endpoint)
    page = style.shape
    if page and results.payload_shape(payload, answer, endpoint) is page:
        misnamed = (one.message for one in style.naming_problems(payload, endpoint.tail))
        return _literal_faults(payload, page, results) or next(misnamed, None)
    if not endpoint.is_paginated:
        is_list = endpoint.method == "get" and paging.advice and paging.is_bare_list(payload, endpoint.tail)
        return f"{quote(endpoint.name)} returns a list without paging; {paging.advice}" if is_list else None
    if not page or not payload.known or payload is NULL or payload.is_map:
        return None
    advice = f"return {page.title} {page.outline}"
    return f"{quote(endpoint.name)} is paginated, and its result is {_described(payload)}; {advice}"


@rule("source/async-status", clause="async", applies=lambda endpoint: endpoint.is_async)
def async_status(endpoint: Endpoint) -> Problems:
    """An async handler does not answer 200.

    200 says that the work is done, and 202 that it was accepted. A handler is async if it can answer 202, has an
    `async` path segment, or returns accepted work. `async def`, `Mono` and `CompletableFuture` do not make it so.
    """
    done = next((answer for answer in endpoint.handler.answers if answer.status == 200), None)
    if done and endpoint.answers_json:
        advice = "answer 202 always, or split it in two" if "202" in endpoint.statuses else "answer 202"
        yield Problem(done.address, f"{quote(endpoint.name)} accepts work for later, and answers 200; {advice}")


@rule("source/accepted-body", clause="async", applies=lambda judged: judged.endpoint.is_async)
def accepted_body(judged: JudgedEndpoint, contract: Contract) -> Problems:
    """An async handler answers 202 with accepted work.

    The operation's id is what lets a client follow the work. A type that is nearly the accepted shape is left to
    `source/envelope-shape`, and a 200 to `source/async-status`.
    """
    if contract.accepted and judged.endpoint.answers_json:
        yield from islice(_wrong_acceptance(judged.endpoint, judged.results, contract.accepted), 1)


def _wrong_acceptance(endpoint: Endpoint, results: Results, shape: Shape) -> Iterator[Problem]:
    name, answers = quote(endpoint.name), [answer for answer in endpoint.handler.answers if answer.may_succeed]
    if answers and all(answer.status not in (None, 200, 202) for answer in answers):
        message = f"{name} accepts work for later, and answers {answers[0].status}; answer 202"
        yield Problem(answers[0].address, message, about=endpoint, values=(answers[0].status,))
    for answer in answers:
        is_bodiless = answer.body.branches == [NULL] and "202" in results.contract.http.bodiless
        for payload in results.payloads(answer) if answer.status == 202 and not is_bodiless else ():
            if payload.known and not (payload.is_map or results.payload_shape(payload, answer, endpoint) is shape):
                message = f"{name} answers 202, and its result is {_described(payload)}"
                message += f"; return {shape.title} {shape.outline}"
                yield Problem(answer.address, message, about=endpoint, values=(name_or_type(payload),))


@rule("source/no-204", clause="envelope")
def no_204(endpoint: Endpoint, contract: Contract) -> Problems:
    """No handler answers 204.

    A 204 has no body, and so no request id. A command without a result answers 200 with an empty envelope.
    """
    empty = next((answer for answer in endpoint.handler.answers if answer.status == 204), None)
    if empty and endpoint.has_body_rules:
        instead = f'200 with "{contract.payload_key}": null' if contract.payload_key else "200 with a body"
        yield Problem(empty.address, f"{quote(endpoint.name)} answers 204, which has no body; answer {instead}")
