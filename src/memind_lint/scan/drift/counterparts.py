"""Walks documents beside what was read from code: which part stands for which, and where the two differ."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from memind_lint.core.address import Address, File, KeyPath
from memind_lint.core.words import quote
from memind_lint.model.objects.body import Body
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Input, Operation, Response
from memind_lint.model.schema.keywords import HIDDEN_BY
from memind_lint.model.schema.schema import Field, Schema
from memind_lint.scan.drift.routes import Documented
from memind_lint.scan.export.document import ExportedDocument
from memind_lint.scan.export.schemas import HIDDEN_KEY
from memind_lint.scan.facts import Endpoint, Fact
from memind_lint.scan.languages import language_of

# Generators add a package, or the direction, to a type's name.
_DECORATION = re.compile(r"^.*(?:\.|__)|-(?:Input|Output)$")


class Difference(Fact):
    """All that a document says otherwise of one type or handler. `clauses` are by the name that each is about."""

    def __init__(self, topic: str, origin: Any, document: Document) -> None:
        super().__init__(origin.address)
        self.topic = topic  # `field`, `parameter` or `status`
        self.name: str | None = origin.name
        self.document = document.file.name
        self.clauses: dict[str, str] = {}


class Counterparts:
    """`written` stands for a document's side throughout, and `read` for the code's."""

    def __init__(self, code: ExportedDocument, documented: Documented, endpoints: Iterable[Endpoint]) -> None:
        self._code = code
        self._places: dict[tuple[File, KeyPath], list[Address]] = {}
        self._differences: dict[object, Difference] = {}
        self.handlers: dict[Operation, list[Endpoint]] = {}
        for endpoint in endpoints:
            for operation in documented.operations_of(endpoint):
                self.handlers.setdefault(operation, []).append(endpoint)
        self._operations = {(code.endpoint_of(one), one.method): one for one in code.operations}
        self._types: dict[str | None, list[Schema]] = {}
        for schema in code.components.get("schemas", {}).values():
            self._types.setdefault(schema.name, []).append(schema)
        for document in documented.documents:
            self._walk(document)
        self.differences = list(self._differences.values())

    def origins(self, address: Address) -> list[Any]:
        """The facts in code that stand for the innermost part around a place in a document that has any."""
        for depth in range(len(address.route), 0, -1):
            found = map(self._code.origin, self._places.get((address.file, address.route[:depth]), ()))
            if origins := [one for one in found if one and one.address.file.path]:
                return list(dict.fromkeys(origins))
        return []

    def _link(self, written: Address, read: Address) -> None:
        self._places.setdefault(written[:2], []).append(read)

    def _differ(self, topic: str, read: Schema | Operation, name: str, clause: str) -> None:
        if (origin := self._code.origin(read.address)) and origin.address.file.path:
            key = (topic, origin.address, self._document)
            difference = self._differences.setdefault(key, Difference(topic, origin, self._document))
            difference.reach |= read.reach
            difference.clauses.setdefault(name, clause)

    def _walk(self, document: Document) -> None:
        self._document = document
        # Each pair has the direction in which it travels, or None where it is not sure enough to be compared.
        self._pairs: list[tuple[Schema, Schema, str | None]] = []
        for name, site in document.components.get("schemas", {}).items():
            namesakes = self._types.get(_DECORATION.sub("", name), [])
            if len({self._code.in_code(one.address) for one in namesakes}) == 1:
                self._pairs += [(site.core, one, None) for one in namesakes]
        for written in document.all_operations:
            endpoints = self.handlers.get(written, [])
            for read in filter(None, (self._operations.get((one, written.method)) for one in endpoints)):
                self._pair_operations(written, read, len(endpoints) == 1 and endpoints[0].is_placed)
        seen = set()
        for pair in self._pairs:
            if pair not in seen:
                seen.add(pair)
                for written_branch, read_branch in _matching(pair[0].branches, pair[1].branches):
                    self._pair_schemas(written_branch, read_branch, pair[2])

    def _pair_operations(self, written: Operation, read: Operation, is_sure: bool) -> None:
        self._link(written.address, read.address)
        request, response = ("request", "response") if is_sure and written.has_body_rules else (None, None)
        positions = dict(zip(written.template_names, read.template_names, strict=False))
        inputs: list[tuple[Input, Input | None]] = [
            (one, read.path_parameters.get(positions.get(name, ""))) for name, one in written.path_parameters.items()
        ]
        inputs += [(one, read.query.get(name)) for name, one in written.query.items()]
        inputs += [(one, read.headers.get(name)) for name, one in written.headers.items()]
        for own, other in inputs:
            if other:
                self._link(
                    Address(own.address.file, (own.site if isinstance(own, Field) else own).route), other.address
                )
                self._pairs.append((own.schema, other.schema, request))
                if request and own.name in written.query and (clause := _retyped(own.name, own.schema, other.schema)):
                    self._differ("parameter", read, own.name, clause)
        self._pair_bodies(written.request_bodies, read.request_bodies, request)
        lists_statuses = written.responses and written.responses_known and "default" not in written.responses
        for status, answer in read.responses.items():
            if documented := written.responses.get(status) or written.responses.get(f"{status[0]}XX"):
                self._link(documented.status_address, answer.address)
                self._link(documented.address, answer.address)
                self._pair_bodies(documented.json_bodies, answer.bodies, response if status.isdigit() else None)
            elif response and lists_statuses and self._must_be_listed(answer):
                self._differ("status", read, status, f"answers {status}")
        if request:
            self._compare_queries(written, read)

    def _must_be_listed(self, response: Response) -> bool:
        """A result that could not be worked out is given the usual status, though it may bring its own."""
        answers = [one for one in self._code.endpoint_of(response.operation).handler.answers if one.status == 200]
        if response.status == "200":
            return any(one.is_declared or one.body.known for one in answers)
        return response.status.isdigit() and not (response.status == "204" and self._code.contract.success)

    def _compare_queries(self, written: Operation, read: Operation) -> None:
        for name, parameter in read.query.items() if written.query_known else ():
            if name not in written.query and HIDDEN_KEY not in parameter.raw:
                self._differ("parameter", read, name, f"also takes {quote(name)}")
        for name in written.query if read.query_known else ():
            if name not in read.query:
                self._differ("parameter", read, name, f"does not take {quote(name)}")

    def _pair_bodies(self, written: list[Body], read: list[Body], direction: str | None) -> None:
        for own, other in ((own, other) for own in written for other in read):
            if own.schema and other.schema and (own.is_json == other.is_json):
                self._pairs.append((own.schema, other.schema, direction))

    def _pair_schemas(self, written: Schema, read: Schema, direction: str | None) -> None:
        if not (written.layers and read.layers):
            return
        core = next((layer for layer in read.layers if "type" in layer.raw), read)
        if core.name or core.written_fields:
            for layer in (one for one in written.layers if one.name or one.written_fields):
                self._link(layer.address, core.address)
        values = dict(core.written_values(lambda value: type(value) is str))
        for layer in written.layers if values else ():
            for value, address in layer.written_values(lambda value: type(value) is str and value in values):
                self._link(address, values[value])
        for name, field in written.fields.items():
            if other := core.written_fields.get(name):
                self._link(field.address, other.address)
                self._pairs.append((field.schema, other.schema, direction))
        for key in ("items", "additionalProperties"):
            held = [layer.parts[key].core for layer in written.layers if key in layer.parts]
            self._pairs += [(one, core.parts[key].core, direction) for one in held if key in core.parts]
        is_described = core.route in self._code.export.origins and "properties" not in core.unknown
        if direction and is_described:
            for name, clause in (*self._other_fields(written, core, direction), *_other_values(written, core)):
                self._differ("field", core, name, clause)

    def _other_fields(self, written: Schema, read: Schema, direction: str) -> Iterator[tuple[str, str]]:
        """A document that lists no field at all says nothing of them."""
        fields, hiding = read.written_fields, HIDDEN_BY[direction][0]
        if not (written.fields and fields):
            return
        extra = [name for name, field in fields.items() if name not in written.fields and HIDDEN_KEY not in field.raw]
        yield from ((name, f"also has {quote(name)}") for name in extra if written.knows("properties"))
        origin = self._code.origin(read.address)
        language = origin and language_of(origin.address.file.path)
        may_be_computed = direction == "request" and language and language.documents_getters and not extra
        is_loose = may_be_computed or getattr(origin, "is_literal", True)  # a literal may leave out what is optional
        for name, field in written.fields.items():
            if name in fields:
                if clause := _retyped(name, field.schema, fields[name].schema):
                    yield name, clause
            elif read.knows("properties") and (field.required or not is_loose) and not field.schema.get(hiding):
                yield name, f"lacks {quote(name)}"


def _matching(written: list[Schema], read: list[Schema]) -> list[tuple[Schema, Schema]]:
    """The branches that stand for each other: the only ones, or those of one name."""
    if len(written) == len(read) == 1:
        return [(written[0], read[0])]
    by_name = {part.name: branch for branch in read for part in branch.named_parts[:1]}
    names = ((one, _DECORATION.sub("", part.name or "")) for one in written for part in one.named_parts)
    pairs = [(one, by_name[name]) for one, name in names if name in by_name]
    return pairs if len(pairs) == len(dict(pairs)) else []


def _retyped(name: str, written: Schema, read: Schema) -> str | None:
    said, declared = ({"number" if one == "integer" else one for one in side.types} for side in (written, read))
    if said and declared and said.isdisjoint(declared):
        return f"has {quote(name)} as {' or '.join(sorted(read.types))}, not {' or '.join(sorted(written.types))}"
    return None


def _other_values(written: Schema, read: Schema) -> Iterator[tuple[str, str]]:
    """Only an enum that has a name on both sides is meant to be the same list."""
    listed = next((layer.enum for layer in written.named_parts if layer.enum), None)
    if listed and read.name and read.enum:
        for verb, values, others in (("also has", read.enum, listed), ("lacks", listed, read.enum)):
            yield from ((str(one), f"{verb} {quote(one)}") for one in values if one not in others)
