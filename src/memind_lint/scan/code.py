"""All the scanned code under one contract, and the subjects that it offers to rules."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from memind_lint.contract.contract import Contract
from memind_lint.contract.scope import Placement, ServedPath
from memind_lint.contract.shapes import Shape
from memind_lint.core.address import Address, Span
from memind_lint.core.cached import cached_property
from memind_lint.core.gaps import Gap, Unchecked
from memind_lint.engine.rule import Rule
from memind_lint.engine.suppress import Suppression
from memind_lint.scan import gaps
from memind_lint.scan.drift.counterparts import Counterparts
from memind_lint.scan.drift.routes import Documented
from memind_lint.scan.export.document import ExportedDocument
from memind_lint.scan.export.value import Entry, Export, entries_of
from memind_lint.scan.facts import Answer, Comparison, Endpoint, ExceptionHandler, Fact, Scan, Switch, Unparsed, Unread
from memind_lint.scan.failures import Application
from memind_lint.scan.files import Files
from memind_lint.scan.results import Results
from memind_lint.scan.subjects import JsonAnswer, JudgedEndpoint, json_answers
from memind_lint.scan.suppressions import suppressions_in
from memind_lint.scan.wire_type import SourceConstant, WireField, WireType

_CODE_FIELD = "code"


class Code:
    reach = 0

    def __init__(self, files: Files, scans: Sequence[Scan], contract: Contract, documented: Documented) -> None:
        self.files = files
        self.contract = contract
        self.documented = documented
        self.results = Results(contract)
        self._scans = scans
        self.address = Address(files.scanned[0] if files.scanned else files.unread[0].address.file, ())
        found = [endpoint for scan in scans for endpoint in scan.endpoints]
        self.all_endpoints = sorted(found, key=_position)
        self.exception_handlers = [handler for scan in scans for handler in scan.exception_handlers]
        for scan in scans:
            scan.failures.settle_statuses(contract.error.name if contract.error else None)
            if scan.endpoints and contract.payload_key and scan.wraps_bodies(contract.payload_key):
                for endpoint in scan.endpoints:
                    endpoint.handler.is_rewrapped = True
        self.has_prefixed_paths = self._settle_scope()
        self.endpoints = [endpoint for endpoint in self.all_endpoints if endpoint.in_scope]
        self.failures = [scan.failures for scan in scans]
        self.middleware = [one for scan in scans for one in scan.middleware if any(map(one.guards, self.endpoints))]
        self.exception_handlers += self.middleware
        self.labels = [endpoint.label for endpoint in self.all_endpoints]
        for index, endpoint in enumerate(self.all_endpoints):
            endpoint.reach = 1 << index
            endpoint.is_async = self.results.is_async(endpoint)
            endpoint.is_paginated = self.results.is_paginated(endpoint)
        self.reached_by = self._reach()
        self.unread = self._unread()
        self.noted_gaps: list[Gap] = []  # those that a rule has met

    def _settle_scope(self) -> bool:
        """Place each route whose whole path is known in or out of scope, and say whether any is under the prefixes."""
        scope, bases = self.contract.scope, self.documented.bases
        # A base path that holds the contract's prefix is put before the routes only if they do not spell it out.
        is_spelt_out = any(scope.prefix_of(one.path, [one.base]) for one in self.all_endpoints if one.path)
        placements: dict[Endpoint, Placement] = {}
        for scan in self._scans:
            for endpoint in scan.endpoints:
                if endpoint.path is None:
                    continue
                forms, every = [endpoint.path, *map(endpoint.path.removeprefix, bases)], [endpoint.base, *bases]
                before = [endpoint.base] if is_spelt_out else every
                prefixes = (scope.prefix_of(form, before) for form in forms)
                prefix = next((one for one in prefixes if one is not None), None)
                endpoint.prefix = prefix or ""
                endpoint.is_excluded = any(scope.excludes(form, every) for form in forms)
                if endpoint.prefix:
                    endpoint.is_mounted = True  # nothing more can stand before the contract's own prefix
                elif scan.has_app and not endpoint.is_mounted:
                    endpoint.path = None
                endpoint.in_scope = not endpoint.is_excluded
                if endpoint.is_placed:
                    is_exempt = any(scope.exempts(form, every) for form in forms)
                    placements[endpoint] = Placement(prefix, endpoint.is_excluded, is_exempt)
        has_prefixed = scope.settle(placements.values())
        for endpoint, placed in placements.items():
            endpoint.is_exempt, endpoint.is_outside, endpoint.in_scope = placed.exempt, placed.outside, placed.in_scope
        return has_prefixed

    def _served_paths(self) -> Iterator[ServedPath]:
        """A path that is outside the prefixes in a document too is reported there."""
        for endpoint in self.all_endpoints if self.has_prefixed_paths else ():
            if endpoint.path and endpoint.is_placed and (endpoint.in_scope or endpoint.is_outside):
                operations = self.documented.operations_at(endpoint) if endpoint.is_outside else []
                if not any(operation.path_item.outside for operation in operations):
                    yield ServedPath(endpoint.path, endpoint.is_outside, endpoint.address, endpoint.reach)

    def _unread(self) -> list[Unread]:
        """The unread routes, once for each router, without those whose paths the contract leaves out."""
        scope, routers = self.contract.scope, dict[object, Unread]()
        found = [*self.files.unread, *(one for scan in self._scans for one in scan.unread)]
        for one in sorted(found, key=_position):
            placements = [Placement(scope.prefix_of(at), scope.excludes(at), scope.exempts(at)) for at in one.paths]
            if not placements or any(placement.in_scope for placement in placements):
                routers.setdefault(one.router, one)
        return list(routers.values())

    @property
    def faults(self) -> list[Unparsed]:
        return [file.fault for file in self.files.opened.values() if file.fault]

    @property
    def has_every_route(self) -> bool:
        is_placed = all(one.is_placed and not one.has_other_paths for one in self.all_endpoints)
        return bool(self.all_endpoints) and is_placed and not self.unread and not self.faults

    def answers(self) -> Iterator[tuple[Answer, Endpoint | None]]:
        """The answers of the endpoints under the contract, and of the exception handlers."""
        for endpoint in self.endpoints:
            yield from ((answer, endpoint) for answer in endpoint.handler.answers if endpoint.has_body_rules)
        yield from ((answer, None) for handler in self.exception_handlers for answer in handler.answers)

    def _reach(self) -> dict[WireType, int]:
        """The endpoints that each type travels by."""
        starts = [(answer.body, endpoint.reach if endpoint else 0) for answer, endpoint in self.answers()]
        for endpoint in self.endpoints:
            named = (one for one in endpoint.handler.parameters.values() if one.location in ("query", "path"))
            taken = (branch for one in named for branch in one.schema.branches)
            enums = (one for branch in taken for one in (branch, *branch.arguments) if one.members)
            starts += [(wire, endpoint.reach) for wire in (*endpoint.handler.request_bodies, *enums)]
        reach: dict[WireType, int] = {}
        for wire, bits in starts:
            reach[wire] = reach.get(wire, 0) | bits
        pending = dict.fromkeys(reach)
        while pending:
            turn, pending = pending, {}
            for wire in turn:
                for part in wire.parts:
                    if part not in reach or reach[wire] & ~reach[part]:
                        reach[part] = reach.get(part, 0) | reach[wire]
                        pending[part] = None
        return reach

    def export(self, entries: Iterable[Entry], handlers: Sequence[ExceptionHandler] = ()) -> ExportedDocument:
        export = Export(entries, handlers, self.results)
        return ExportedDocument(export, self.contract, self.files.reader, self.labels, self.address)

    @cached_property
    def document(self) -> ExportedDocument:
        """All that is under the contract."""
        return self.export(entries_of(self.endpoints), self.exception_handlers)

    @cached_property
    def counterparts(self) -> Counterparts:
        return Counterparts(self.document, self.documented, self.all_endpoints)

    def framework_of(self, endpoint: Endpoint) -> str:
        """Flask itself writes no document, so it goes by the extension that does, if there is one."""
        return self._flask_extension if endpoint.framework == "flask" else endpoint.framework

    @cached_property
    def _flask_extension(self) -> str:
        used = (name for name in ("apiflask", "flask_smorest") for file in self.files.scanned if name in file.text)
        return next(used, "flask")

    @cached_property
    def _code_holder(self) -> Shape | None:
        """The shape that has the code as a member of its own."""
        holder, route = self.contract.error, self.contract.error_code_route
        for name in route[:-1]:
            holder = holder.members[name].held_shape if holder and name in holder.members else None
        return holder if route and self.contract.error_codes else None

    @cached_property
    def error_code_fields(self) -> list[WireField]:
        """The field that holds the code in each error that is answered; failing any, in the contract's error type."""
        holder, route = self._code_holder, self.contract.error_code_route
        if not holder:
            return []
        shaped = (pair for answer, endpoint in self.answers() for pair in self.results.shapes_in(answer, endpoint))
        if fields := _fields_at([wire for wire, shape in shaped if shape is self.contract.error], route):
            return fields
        named = (wire for scan in self._servers for wire in scan.types_named(holder.name))
        return _fields_at(list(filter(holder.has_members, named)), route[-1:])

    def foreign_error_codes(self) -> Iterator[SourceConstant]:
        """The codes given to the contract's error type, where that is imported from outside the project."""
        if holder := self._code_holder:
            for scan in self._servers:
                yield from scan.given_to_foreign(holder.name, self.contract.error_code_route[-1])

    @property
    def _servers(self) -> list[Scan]:
        """A client library has error types too, and makes up codes of its own."""
        return [scan for scan in self._scans if scan.endpoints or scan.exception_handlers]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The comparisons of `code`, one for each line, since `code == "200" or code == "success"` is one test."""
        by_line: dict[object, Comparison] = {}
        for scan in self._scans if _CODE_FIELD in self.contract.business_codes else ():
            for one in scan.comparisons(_CODE_FIELD):
                file = one.address.file
                first = by_line.setdefault((file, file.text.rfind("\n", 0, file.spans([one.address])[0][0])), one)
                first.values = list(dict.fromkeys([*first.values, *one.values]))
        return list(by_line.values())

    @cached_property
    def switches(self) -> list[Switch]:
        fields = self.contract.profile.get("open-enums", ())
        return [one for field in fields for scan in self._scans for one in scan.switches(field)]

    @cached_property
    def applications(self) -> list[Application]:
        """The applications that serve JSON under the contract, if that has an error envelope."""
        served = {one.address for one in self.endpoints if one.answers_json and self.contract.error}
        found = (one for failures in self.failures for one in failures.applications()) if served else ()
        return [one for one in found if not served.isdisjoint(one.handlers)]

    def gaps(self) -> list[Gap]:
        results = self.results
        found = [
            *gaps.of_routers(self.unread, any(one.in_scope or one.is_outside for one in self.all_endpoints)),
            *(gap for scan in self._scans for gap in scan.gaps),
            *(gap for endpoint in self.endpoints for gap in gaps.of_endpoint(endpoint, results)),
            *(gap for handler in self.exception_handlers for gap in gaps.of_exception_handler(handler, results)),
            *gaps.of_types(self.reached_by, self.endpoints, results),
            *self._uncompared(),
            *(one.gap for one in self.applications if one.doubt),
            *(gaps.of_outside(endpoint) for endpoint in self.all_endpoints if endpoint.is_outside),
            *self.noted_gaps,
        ]
        distinct: dict[object, Gap] = {}  # a handler may serve several routes, and a generic type has many uses
        for gap in found:
            distinct.setdefault((gap.address, gap.message), gap).reach |= gap.reach
        return list(distinct.values())

    def _uncompared(self) -> Iterator[Gap]:
        """Routes that may be in the part of a document that could not be read."""
        documented = self.documented
        for endpoint in self.endpoints if documented.documents and not documented.is_whole else ():
            if documented.lacks(endpoint):
                message = (
                    f"{endpoint.label} was not found in a document that could not be read whole; mend the document"
                )
                noun = "route(s) that could not be compared with a document"
                yield Unchecked(endpoint.address, noun, message, endpoint.reach, "openapi/unresolved-ref")

    def title(self) -> str:
        """The name that the code gives its API, if it gives one."""
        return next(filter(None, (scan.title() for scan in self._scans)), "")

    def suppressions(self) -> list[Suppression]:
        return [one for file in list(self.files.opened.values()) for one in suppressions_in(file)]

    def subjects(self, rule: Rule) -> Iterable[Any]:
        if rule.subject is Endpoint:
            return self.all_endpoints if rule.everywhere else self.endpoints
        if rule.subject is ServedPath:
            return self._served_paths()
        if rule.subject is Comparison:
            return self.comparisons
        if rule.subject is Switch:
            return self.switches
        offered: dict[type, Iterable[Any]] = {
            Code: [self],
            ExceptionHandler: self.exception_handlers,
            JudgedEndpoint: (JudgedEndpoint(one, self.results, self.documented) for one in self.endpoints),
            JsonAnswer: json_answers(self.endpoints, self.results),
        }
        return offered.get(rule.subject, ())


def _position(fact: Endpoint | Fact) -> tuple[str, list[Span]]:
    return fact.address.file.name, fact.address.file.spans([fact.address])


def _fields_at(holders: list[WireType], route: Sequence[str]) -> list[WireField]:
    fields: list[WireField] = []
    for name in route:
        held = (one for holder in holders for branch in holder.branches for one in branch.elements or [branch])
        branches = dict.fromkeys(branch for one in held for branch in one.branches)
        fields = [branch.fields[name] for branch in branches if name in branch.fields]
        holders = [field.schema for field in fields]
    return fields
