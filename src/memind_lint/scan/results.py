"""What the bodies in code amount to under a contract. A type that cannot be found goes by the contract's names."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from memind_lint.contract.contract import Contract
from memind_lint.contract.matcher import member_problems
from memind_lint.contract.paging import Paging
from memind_lint.contract.shapes import Shape, build_shapes
from memind_lint.core.address import Address
from memind_lint.core.problem import Problem
from memind_lint.core.words import quote
from memind_lint.scan.facts import ANY_METHOD, Answer, Endpoint
from memind_lint.scan.wire_type import ANYTHING, NOT_JSON, UNKNOWN, WireField, WireType

# Code does not state these in a way that can be relied on, so its types are not held to them.
_DOCUMENT_ONLY = ("minimum", "maximum", "exact")


class ShapeFault(NamedTuple):
    owner: WireType | None  # the declared type in which it is mended; None in a literal
    problem: Problem


class Results:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self._styles: dict[Endpoint, Paging] = {}
        # Every rule asks these of every answer, and many answers have the same body.
        self.is_success_envelope = cache(self._is_success_envelope)
        self.is_error_envelope = cache(self._is_error_envelope)
        self._names = {shape.name for shape in contract.shapes.values()}
        self._shapes = build_shapes(
            {
                key: {**spec, "members": {name: _for_code(one) for name, one in spec.get("members", {}).items()}}
                for key, spec in contract.profile.get("shapes", {}).items()
            }
        )
        for key, shape in contract.shapes.items():
            self._shapes[key].stand_ins = shape.stand_ins

    def is_understood(self, wire: WireType) -> bool:
        return wire.known or wire.name in self._names

    def unclear_bodies(self, answers: list[Answer], is_rewrapped: bool = False) -> list[WireType]:
        """The results of a handler that cannot be judged; its failures, if it has nothing else."""
        has_result = any(answer.may_succeed or answer.status == 204 for answer in answers)
        is_clear = self.is_success_envelope if is_rewrapped else self.is_understood
        bodies = [answer.body for answer in answers if answer.may_succeed or (answer.is_failure and not has_result)]
        return [one for body in bodies for one in body.branches if not (one is NOT_JSON or is_clear(one))]

    def _is_success_envelope(self, wire: WireType) -> bool:
        """Whether a body is meant to be the success envelope, even if it has the wrong fields."""
        shape = self.contract.success
        if not shape or self.contract.is_error_envelope(wire):
            return False
        return is_named(wire, shape) or self.contract.is_success_envelope(wire)

    def _is_error_envelope(self, wire: WireType, must_be: bool) -> bool:
        """Whether a body is meant to be the error envelope. Where an error `must_be` answered, a likeness is enough."""
        shape = self.contract.error
        if not shape:
            return False
        if is_named(wire, shape) or self.contract.is_error_envelope(wire):
            return True
        if must_be:
            return shape.resembles(wire)
        return self.contract.is_like_error(wire) and wire.fields.keys() <= shape.members.keys()

    def payloads(self, answer: Answer) -> Iterator[WireType]:
        """What a success carries, within its envelope."""
        key = self.contract.payload_key
        for branch in answer.body.branches if answer.may_succeed else ():
            if not key:
                yield branch
            elif self.is_success_envelope(branch):
                if key in branch.fields:
                    yield from branch.fields[key].schema.branches
                elif branch.arguments and not branch.known:
                    yield from branch.arguments[0].branches

    def pages(self, answer: Answer, endpoint: Endpoint) -> Iterable[WireType]:
        """What a success carries where a page would stand."""
        if endpoint.is_paginated and self.paging_of(endpoint).is_beside_payload and answer.may_succeed:
            return filter(self.is_success_envelope, answer.body.branches)
        return self.payloads(answer)

    def paging_of(self, endpoint: Endpoint) -> Paging:
        """The contract's style of paging that an endpoint is held to."""
        return self._styles.get(endpoint, self.contract.pagination)

    def is_paginated(self, endpoint: Endpoint) -> bool:
        """Whether an endpoint pages. This also settles its style of paging."""
        paging, handler = self.contract.pagination, endpoint.handler
        successes = [one for one in handler.answers if one.may_succeed or one.status == 204]
        bodies = [branch for answer in successes for branch in answer.body.branches]
        payloads = [payload for answer in successes for payload in self.payloads(answer)]
        fields = {
            name: field
            for body in handler.request_bodies
            for branch in body.branches
            for name, field in branch.fields.items()
            if field.schema.known or field.schema is ANYTHING
        }

        def inputs() -> Collection[str]:
            query: Mapping[str, WireField] = handler.located("query")
            return paging.inputs(query, fields, (one for one in payloads or bodies if one.known))

        self._styles[endpoint] = paging.style_of(inputs, [*payloads, *bodies])
        return paging.is_paginated(
            "get" if endpoint.method == ANY_METHOD else endpoint.method,
            success_statuses=[str(answer.status) for answer in successes],
            answers_json=endpoint.answers_json,
            inputs=inputs,
            results=[*payloads, *bodies],
            names_page=any(not one.known and is_named(one, page) for page in paging.shapes for one in payloads),
        )

    def is_async(self, endpoint: Endpoint) -> bool:
        contract, handler = self.contract, endpoint.handler
        payloads = [payload for answer in handler.answers for payload in self.payloads(answer)]
        if contract.accepted:
            payloads = [_by_name(one, contract.accepted) for one in payloads]
        return contract.async_work.is_async(
            endpoint.method,
            endpoint.tail,
            answers_202="202" in endpoint.statuses,
            flagged=contract.async_work.extension in handler.extensions,
            name=handler.operation_id,
            payloads=payloads,
        )

    def shapes_in(self, answer: Answer, endpoint: Endpoint | None) -> Iterator[tuple[WireType, Shape]]:
        """Each type in an answer that is meant to be one of the contract's shapes. An error has no endpoint."""
        contract = self.contract
        must_fail = endpoint is None or answer.is_failure
        for branch in answer.body.branches:
            if contract.error and self.is_error_envelope(branch, must_fail):
                yield branch, contract.error
            elif contract.success and not must_fail and self.is_success_envelope(branch):
                yield branch, contract.success
        for payload in self.pages(answer, endpoint) if endpoint else ():
            if endpoint and (shape := self.payload_shape(payload, answer, endpoint)):
                yield payload, shape

    def payload_shape(self, payload: WireType, answer: Answer, endpoint: Endpoint) -> Shape | None:
        page, accepted = self.paging_of(endpoint).shape, self.contract.accepted
        for shape, is_due in ((page, endpoint.is_paginated and answer.status != 202), (accepted, endpoint.is_async)):
            if shape and (is_named(payload, shape) or (is_due and shape.resembles(payload))):
                return shape
        return None

    def faults(self, wire: WireType, shape: Shape) -> list[ShapeFault]:
        if not wire.known:
            return []
        problems = list(member_problems(wire, self._shapes[shape.key]))
        if shape is self.contract.success:
            problems += [
                Problem(wire.fields[name], f"{quote(name)} is a business code; remove it and rely on the status")
                for name in self.contract.business_codes
                if name in wire.fields and name not in shape.members
            ]
        owners = dict(_owners(wire, shape)) if problems else {}
        return [ShapeFault(owners.get(problem.address), problem) for problem in problems]


def is_named(wire: WireType, shape: Shape) -> bool:
    return any(part.name == shape.name for part in wire.named_parts)


def _by_name(wire: WireType, shape: Shape) -> WireType:
    """A stand-in with the shape's members, for a type of its name."""
    if not is_named(wire, shape):
        return wire
    return WireType("object", fields=lambda: [WireField(name, wire.address, UNKNOWN) for name in shape.members])


def _for_code(member: object) -> object:
    if not isinstance(member, dict):
        return member
    return {key: value for key, value in member.items() if key not in _DOCUMENT_ONLY}


def _owners(wire: WireType, shape: Shape, passed: Iterable[WireType] = ()) -> Iterator[tuple[Address, WireType]]:
    """The declared type that holds each place that the matcher can point at."""
    for part in reversed(wire.named_parts):
        yield part.address, part
        yield from ((field.address, part) for field in part.fields.values())
    named = {shape.list_in(wire) or "": shape.named_list} if shape.named_list else {}
    for name, member in (shape.members | named).items():
        inner = member.held_shape
        if inner and name in wire.fields and wire not in passed:
            held = (one for branch in wire.fields[name].schema.branches for one in branch.elements or [branch])
            for branch in (branch for one in held for branch in one.branches):
                if branch.is_map and wire.name:  # as in `meta: dict`, which is mended where the field is declared
                    yield branch.address, wire
                yield from _owners(branch, inner, [*passed, wire])
