"""The model that rules and comparisons work on, built over what was read from code."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Any

from memind_lint.contract.contract import Contract
from memind_lint.contract.scope import Scope
from memind_lint.core.address import Address
from memind_lint.core.problem import Problem, Problems
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit, run_rules
from memind_lint.load.data_file import DataFile
from memind_lint.load.read import Reader
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Operation, Response
from memind_lint.model.objects.path_items import operation_sites
from memind_lint.scan.export.schemas import UNKNOWN_KEY
from memind_lint.scan.export.value import Export
from memind_lint.scan.facts import Endpoint, Fact
from memind_lint.scan.wire_type import SourceConstant, WireField


class ExportedDocument(Document):
    """Every operation in it is in scope. Its reach is its endpoint's, among the code's `labels`.

    Its own addresses lie in no file, so `in_code` must translate them before they are reported.
    """

    def __init__(
        self, export: Export, contract: Contract, reader: Reader, labels: Sequence[str], start: Address
    ) -> None:
        self.export, self._start = export, start
        file = DataFile(start.file.path, start.file.name, "")
        file.value = export.value
        contract = copy(contract)
        contract.scope = Scope((), ())
        super().__init__(file, reader, contract)
        self.labels = list(labels)
        for node in self.all_nodes():
            if UNKNOWN_KEY in node.raw:
                node.mark_unknown(*node.raw[UNKNOWN_KEY])
        for schema in self.components.get("schemas", {}).values():
            schema.name = schema.raw["title"]  # one generic type gives several components

    def _operations(self) -> Iterator[Operation]:
        for item in self.paths:
            for method, node in operation_sites(item.node).items():
                entry = self.export.entries[node.route[1], method]  # type: ignore[index]
                endpoint = entry.endpoint
                operation = Operation(item, method, node, self.root, self.contract, endpoint.reach)
                operation.path = entry.path
                # The code's own verdicts also allow for types that are known only by name.
                operation.is_async, operation.is_paginated = endpoint.is_async, endpoint.is_paginated
                operation.answers_json = endpoint.answers_json
                for part in (node, *operation.parameter_sites):
                    part.own_reach |= endpoint.reach
                yield operation

    def endpoint_of(self, operation: Operation) -> Endpoint:
        return self.export.entries[str(operation.node.route[1]), operation.method].endpoint

    def origin(self, address: Address) -> Any:
        """The innermost fact that a place stands for or lies in, or None."""
        origins, route = self.export.origins, address.route
        while route and route not in origins:
            route = route[:-1]
        return origins.get(route)

    def in_code(self, address: Address) -> Address:
        """Where the code is to be changed. A library's own field has no place, so whatever holds it stands in."""
        while (origin := self.origin(address)) and not origin.address.file.path:
            address = address._replace(route=address.route[:-1])
        return origin.address if origin else self._start

    def problems(self, rule: Rule, keep: Callable[[Hit, Any], object] = lambda hit, origin: True) -> Problems:
        """What a rule for documents finds, at places in the code. `keep` is given each hit with its origin.

        A field that several types inherit is one fault, and one that a library declares is nobody's to mend.
        """
        said: dict[object, str] = {}
        for hit in run_rules([rule], self, self.contract):
            origin = self.origin(hit.problem.address)
            if not (origin and origin.address.file.path and keep(hit, origin)):
                continue
            message, parts, values = hit.problem.message, hit.problem.parts, hit.problem.values
            if isinstance(origin, WireField):
                message = said.setdefault((origin.address, origin.name, parts), message)
                parts = parts or ((origin.name,) if origin in self.export.literal_fields else ())  # they share a place
            if values is None and isinstance(origin, (WireField, SourceConstant)):
                values = (origin.name if isinstance(origin, WireField) else origin.value,)
            yield Problem(origin, message, parts, about=self._about(hit, origin), values=values)

    def _about(self, hit: Hit, origin: Any) -> Endpoint | Fact:
        operation = hit.subject.operation if isinstance(hit.subject, Response) else hit.subject
        if isinstance(operation, Operation) and hit.reach == operation.reach:
            return self.endpoint_of(operation)
        shared = Fact(origin.address)
        shared.reach = hit.reach
        return shared
