"""A root document with all the files that it references, walked once, and the indexes of its objects."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from memind_lint.contract.contract import Contract
from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.core.errors import NotOpenApiError
from memind_lint.core.words import quote
from memind_lint.load.data_file import DataFile
from memind_lint.load.read import Reader
from memind_lint.model.build import grammar
from memind_lint.model.build.references import Resolver, UnresolvedError
from memind_lint.model.build.scope import ScopeWalk, references_in
from memind_lint.model.build.walk import Walk
from memind_lint.model.faults import ReferenceFault
from memind_lint.model.node import OUTSIDE_CONTRACT, Node, value_under
from memind_lint.model.objects.body import is_json
from memind_lint.model.objects.content import ResponseNode
from memind_lint.model.objects.example import Example, examples_in
from memind_lint.model.objects.operation import Operation, Response
from memind_lint.model.objects.parameter import Parameter
from memind_lint.model.objects.path_items import operation_sites
from memind_lint.model.schema.schema import Field, Schema
from memind_lint.model.validate.structure import find_structure_faults

_VERSIONS = {"openapi": ((3, 0), (3, 1), (3, 2)), "swagger": ((2, 0),)}
_NODE_CLASSES = {"schema": Schema, "parameter": Parameter, "header": Parameter, "response": ResponseNode}


class ResolvedDocument:
    def __init__(self, file: DataFile, reader: Reader, contract: Contract) -> None:
        self.file = file
        self.contract = contract
        self.version = _version(file)
        self.raw: dict[str, Any] = file.value
        self.resolver = Resolver(file, reader, has_identifiers=self.version >= (3, 1))
        self._walk = Walk(self.resolver, self.version, _NODE_CLASSES)
        walked = ScopeWalk(self._walk, contract.scope)
        self.root = walked.root
        self.bases = walked.bases
        self.paths = walked.paths
        self.has_prefixed_paths = walked.has_prefixed_paths
        self.components_node = walked.components
        self._structure_faults = find_structure_faults(self._walk)
        self.dynamic_schemas: list[Node] = []  # those whose meaning rests on a `$dynamicRef`
        if self._walk.dynamic_references:
            from memind_lint.model.build.dynamic_scope import bind_dynamic_references

            self.dynamic_schemas = bind_dynamic_references(self._walk)
        self.unbound_schemas = self._walk.unbound
        self.schemes_by_address = walked.schemes_by_address  # None where the address leads nowhere
        self.all_operations = list(self._operations())  # those outside the contract too
        self.operations = [operation for operation in self.all_operations if operation.in_scope]
        self.labels = [operation.label for operation in self.all_operations]
        self.serialised_examples: list[Example] = []  # those that `examples` leaves out
        self._nodes: dict[str, list[Any]] = {}

    def _operations(self) -> Iterator[Operation]:
        sites = ((item, *entry) for item in self.paths for entry in operation_sites(item.node).items())
        readable = ((item, method, site.core) for item, method, site in sites if not site.core.is_opaque)
        for index, (item, method, node) in enumerate(readable):
            operation = Operation(item, method, node, self.root, self.contract, 1 << index)
            for part in (node, *operation.parameter_sites):
                part.own_reach |= operation.reach
            yield operation

    @property
    def address(self) -> Address:
        return self.root.at("openapi" if "openapi" in self.raw else "swagger")

    def where(self, key: str) -> Address:
        """The address of a top-level key, or of the version if there is no such key."""
        return self.root.at(key) if key in self.raw else self.address

    @property
    def title(self) -> str:
        title = self.root.mapping("info").get("title")
        return title.strip() if isinstance(title, str) else ""

    @property
    def files(self) -> list[DataFile]:
        return list(self.resolver.files.values())

    @property
    def wanted_paths(self) -> set[str]:
        """The absolute path of each file that the document is made of, or that it names and misses."""
        return {*self.resolver.files, *self.resolver.missing}

    @property
    def probably_meant(self) -> set[str]:
        """The names that references most likely stand for, where those are faulty or lie in a part that is not read."""
        walk, root = self._walk, self.root
        unread = [node.as_written for node in {one.node for one in self._structure_faults} if node and node is not root]
        top_keys = {one.address.route[:1] for one in self._structure_faults if one.node is root and one.address.route}
        unread += [self.raw.get(str(key)) for (key,) in top_keys if key not in ("components", "definitions")]
        unread += [node.as_written for node in (*walk.unfollowed, *self.unresolved_holders) if node is not root]
        unread += [value for site in walk.ignoring_siblings for value in site.as_written.values()]
        references = [*references_in(unread), *self.resolver.suggested]
        for schema in self.schemas_with("discriminator", everywhere=True):
            lost = [keys for keys, target in schema.mapped.items() if target is None]
            references += [value_under(schema.raw["discriminator"], keys) for keys in lost]
        return {str(reference).rpartition("/")[2].lstrip("#") for reference in references}

    @property
    def is_whole(self) -> bool:
        """False if some of the document is unseen: a referenced file could not be read, or `paths` cannot be read."""
        lacks_a_file = self.resolver.missing or any(file.syntax_error for file in self.files)
        return self.root.knows("paths") and not lacks_a_file

    @cached_property
    def knows_every_operation(self) -> bool:
        """False if an operation, or its id, may lie in a part that cannot be read."""
        holders = (*self.nodes("path item"), *self.nodes("callback"))
        return (
            self.is_whole
            and self.root.knows("webhooks")
            and not any(holder.broken for holder in holders)
            and all(operation.knows("operationId", "callbacks") for operation in self.nodes("operation"))
        )

    @property
    def has_unknown_parts(self) -> bool:
        return self._walk.has_violations or bool(self._walk.unresolved or self._walk.unfollowed) or not self.is_whole

    @cached_property
    def unresolved_holders(self) -> set[Node]:
        """The nodes with a reference that `openapi/unresolved-ref` reports."""
        return {node for node, _, _ in self._walk.unresolved}

    def nodes(self, kind: str) -> list[Any]:
        """Every written object of a kind in `grammar`, in or out of scope, other than bare references."""
        if kind not in self._nodes:
            self._nodes[kind] = [node for node in self._walk.nodes[kind].values() if node.core is node]
        return self._nodes[kind]

    def all_nodes(self) -> Iterator[Node]:
        return (node for nodes in self._walk.nodes.values() for node in nodes.values())

    @property
    def size(self) -> int:
        """How many objects the document has."""
        return sum(map(len, self._walk.nodes.values()))

    @property
    def references(self) -> list[Node]:
        return self._walk.references

    def node_at(self, fragment: str, kind: str, holder: Node) -> Node | None:
        """The object of a kind that `#/…` points at, in the holder's file or in the root."""
        for file in (holder.file, self.file):
            with suppress(UnresolvedError):
                node = self._walk.nodes[kind].get(id(self.resolver.resolve(fragment, file, holder.route)[0]))
                return node and node.core
        return None

    @cached_property
    def security_holders(self) -> list[Node]:
        """The root and the operations, as far as they have a `security` that is written or unknown."""
        return [one for one in (self.root, *self.nodes("operation")) if "security" in one.raw or one.unknown]

    def security_scheme(self, name: str, holder: Node) -> Node | None:
        """What is written under the name, or at the address, that a security requirement gives."""
        declared: Node | None = self.components.get("securitySchemes", {}).get(name)
        return declared or self.schemes_by_address.get((holder.file, name))

    @property
    def reference_faults(self) -> list[ReferenceFault]:
        return [ReferenceFault(*fault) for fault in self._walk.unresolved]

    @cached_property
    def components(self) -> dict[str, dict[str, Any]]:
        """What is written under each name of each section. Swagger 2.0's sections go by their 3.x names."""
        parts = self.components_node.parts
        return {grammar.SWAGGER_SECTIONS.get(section, section): named for section, named in parts.items()}

    @cached_property
    def responses(self) -> list[Response]:
        """The responses of the operations under the contract."""
        return responses_of(self.operations)

    @cached_property
    def schemas(self) -> list[Schema]:
        """Every schema object of which something can be read, in or out of scope."""
        return [node for node in self.nodes("schema") if not (node.broken and node.is_opaque)]

    def schemas_with(self, *keywords: str, everywhere: bool = False) -> list[Schema]:
        """The schemas in which one of these keywords is written: those under the contract, or all."""
        found = list(dict.fromkeys(chain.from_iterable(self._schemas_by_keyword[keyword] for keyword in keywords)))
        if everywhere or not self.schemas_outside:
            return found
        return [schema for schema in found if schema.phase != OUTSIDE_CONTRACT]

    @cached_property
    def schemas_outside(self) -> int:
        """How many schemas lie outside the contract."""
        return [schema.phase for schema in self.schemas].count(OUTSIDE_CONTRACT)

    @cached_property
    def _schemas_by_keyword(self) -> dict[str, list[Schema]]:
        index = defaultdict(list)
        for schema in self.schemas:
            for keyword in schema.raw:
                index[keyword].append(schema)
        return index

    @cached_property
    def fields(self) -> list[Field]:
        """Every field that is written in a schema under the contract."""
        return fields_of(self.schemas_with("properties"))

    def fields_named(self, names: Container[str]) -> list[Field]:
        """The fields under the contract whose names are among these."""
        return [field for name, fields in self._fields_by_name.items() if name in names for field in fields]

    @cached_property
    def _fields_by_name(self) -> dict[str, list[Field]]:
        index = defaultdict(list)
        for field in self.fields:
            index[field.name].append(field)
        return index

    @cached_property
    def examples(self) -> list[Example]:
        """Every example that stands beside a schema that can judge it."""
        examples: list[Example] = []
        for schema in self.schemas_with("example", "examples", everywhere=True):
            examples += examples_in(schema, schema)
        for kind in ("media type", "parameter", "header", "response"):
            for holder in self.nodes(kind):
                raw, site = holder.raw, holder.parts.get("schema")
                if ("example" in raw or "examples" in raw) and site and site.route != holder.route:
                    for example in examples_in(holder, site.core):
                        (self.serialised_examples if _may_be_serialised(example) else examples).append(example)
        return examples


def responses_of(operations: list[Operation]) -> list[Response]:
    return [response for operation in operations for response in operation.responses.values()]


def fields_of(owners: list[Schema]) -> list[Field]:
    return [field for owner in owners for field in owner.written_fields.values()]


def _may_be_serialised(example: Example) -> bool:
    """Outside JSON, a string may show a value as it travels: `a,b` for a list, or a piece of XML."""
    holder, schema = example.holder, example.schema
    if not isinstance(example.value, str) or not schema or "string" in schema.types:
        return False
    if holder.kind == "media type":
        return not is_json(str(holder.route[-1]) if holder.route else "")
    return holder.kind != "response" and not schema.types.isdisjoint(("array", "object"))


def _version(file: DataFile) -> tuple[int, int]:
    if file.value is None:
        raise NotOpenApiError(f"{file.name} is empty, so it is not an OpenAPI document")
    for key, supported in _VERSIONS.items():
        if isinstance(file.value, dict) and key in file.value:
            numbers = re.match(r"\s*v?([0-9]{1,3})(?:\.([0-9]{1,3}))?", str(file.value[key]))
            if numbers and (version := (int(numbers[1]), int(numbers[2] or 0))) in supported:
                return version
            declared = f"{key} {quote(file.value[key])}"
            raise NotOpenApiError(f"{file.name} declares {declared}; OpenAPI 3.0, 3.1 and 3.2 and Swagger 2.0 are read")
    raise NotOpenApiError(f'{file.name} is not an OpenAPI document: it has no top-level "openapi" key')
