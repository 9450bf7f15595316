"""A document as an input of a run: the subjects that it offers to rules, and what of it goes unchecked."""

from collections.abc import Callable, Iterable
from typing import Any

from memind_lint.contract.contract import Contract
from memind_lint.contract.scope import ServedPath
from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.core.gaps import Gap, Inconclusive
from memind_lint.core.words import quote
from memind_lint.engine.rule import Rule
from memind_lint.load.data_file import DataFile
from memind_lint.load.read import Reader
from memind_lint.model.build.scope import PathItem
from memind_lint.model.faults import ReferenceFault, RepeatedKey, StructureFault, SyntaxFault, syntax_faults
from memind_lint.model.objects import subjects as parts
from memind_lint.model.objects.casing import DocumentCasing
from memind_lint.model.objects.example import Example
from memind_lint.model.objects.gaps import gaps_in, unparsed
from memind_lint.model.objects.oauth import mark_oauth
from memind_lint.model.objects.operation import Operation, Response
from memind_lint.model.objects.parameter import Parameter
from memind_lint.model.objects.protocols import mark_protocols
from memind_lint.model.objects.resolved import ResolvedDocument, fields_of, responses_of
from memind_lint.model.schema.schema import Field, Schema


class UnreadableDocument:
    """A root file that does not parse. Its one subject is that fault."""

    labels = ()

    def __init__(self, file: DataFile) -> None:
        self.file = file

    def gaps(self) -> list[Gap]:
        return list(unparsed([self.file], "document(s) with a syntax error"))

    def subjects(self, rule: Rule) -> list[SyntaxFault]:
        return syntax_faults([self.file]) if rule.subject is SyntaxFault else []


class NearMiss(UnreadableDocument):
    """A file that a search took for a document, and that names no version that can be read."""

    def gaps(self) -> list[Gap]:
        keys = list(self.file.value) if isinstance(self.file.value, dict) else []
        key = next((key for key in keys if key in ("openapi", "swagger")), None)
        if key:
            address = Address(self.file, (key,), on_value=True)
            cause = f"{quote(self.file.value[key])} is none of OpenAPI 3.0, 3.1 and 3.2 and Swagger 2.0"
            advice = "correct the version"
        elif {"info", "paths"}.isdisjoint(keys):
            address = Address(self.file, tuple(keys[:1]))
            cause, advice = "it is empty or holds an error in the document's place", "export it again"
        else:
            address = Address(self.file, tuple(keys[:1]))
            cause, advice = 'it has no top-level "openapi" key', "add one"
        message = (
            f"This looks like an OpenAPI document and was not checked, since {cause}; "
            f'{advice}, or list the real documents under "documents" in the settings'
        )
        return [Inconclusive(address, "document(s) without a version that can be read", message)]


class Document(ResolvedDocument):
    reach = 0

    def __init__(self, file: DataFile, reader: Reader, contract: Contract) -> None:
        super().__init__(file, reader, contract)
        self.noted_gaps: list[Gap] = []  # those that a rule or the run has met
        mark_oauth(self)
        mark_protocols(self)
        self.casing = DocumentCasing(self)
        self._subjects: dict[tuple[type, bool], list[Any]] = {}

    def gaps(self) -> list[Gap]:
        return [*gaps_in(self), *self.noted_gaps]

    def subjects(self, rule: Rule) -> Iterable[Any]:
        if rule.versions and not "{}.{}".format(*self.version).startswith(rule.versions):
            return []
        if rule.subject is Schema and rule.having:
            return self.schemas_with(*rule.having, everywhere=rule.everywhere)
        key = (rule.subject, rule.everywhere)
        if key not in self._subjects:
            self._subjects[key] = self._find_subjects(*key)
        subjects = self._subjects[key]
        if rule.having:
            isdisjoint = frozenset(rule.having).isdisjoint
            return [subject for subject in subjects if not isdisjoint(subject.raw)]
        return subjects

    def _find_subjects(self, kind: type, everywhere: bool) -> list[Any]:
        operations = self.all_operations if everywhere else self.operations
        parameters = (node for node in self.nodes("parameter") if node.name and node.location)
        repeated = (address for file in self.files for address in file.repeated_keys)
        schemes = self.components.get("securitySchemes", {}).items()
        finders: dict[type, Callable[[], Iterable[Any]]] = {
            Document: lambda: [self],
            Operation: lambda: operations,
            Response: lambda: responses_of(operations) if everywhere else self.responses,
            Parameter: lambda: (node for node in parameters if everywhere or node.in_scope),
            Schema: lambda: (schema for schema in self.schemas if everywhere or schema.in_scope),
            Field: lambda: fields_of(self.schemas_with("properties", everywhere=True)) if everywhere else self.fields,
            Example: lambda: (example for example in self.examples if everywhere or example.holder.in_scope),
            parts.PathEntry: lambda: (parts.PathEntry(*entry) for entry in self._by_path.items()),
            parts.Server: lambda: (parts.Server(node, self.version) for node in self.nodes("server")),
            parts.Discriminator: lambda: parts.discriminators_of(self),
            parts.Link: lambda: parts.links_of(self),
            parts.ReferenceWithSiblings: lambda: map(parts.ReferenceWithSiblings, self._walk.ignoring_siblings),
            parts.ApiPath: lambda: (
                parts.ApiPath(*one) for one in self._by_path.items() if everywhere or one[0].in_scope
            ),
            parts.Request: lambda: parts.requests_of(operations),
            parts.Header: lambda: parts.headers_of(responses_of(operations)),
            parts.Tag: lambda: (parts.Tag(node) for node in self.nodes("tag") if not node.is_opaque),
            parts.SecurityScheme: lambda: (parts.SecurityScheme(*one) for one in schemes if not one[1].core.is_opaque),
            ServedPath: self._served_paths,
            SyntaxFault: lambda: syntax_faults(self.files),
            RepeatedKey: lambda: (RepeatedKey(None, address, str(address.route[-1])) for address in repeated),
            StructureFault: lambda: self._structure_faults,
            ReferenceFault: lambda: self.reference_faults,
        }
        return list(finders[kind]()) if kind in finders else []

    @cached_property
    def _by_path(self) -> dict[PathItem, list[Operation]]:
        return parts.operations_by_path(self.paths, self.all_operations)

    def _served_paths(self) -> list[ServedPath]:
        return [
            ServedPath(item.path, item.outside, item.node.address, sum(one.reach for one in operations))
            for item, operations in self._by_path.items()
            if self.has_prefixed_paths and item.path.startswith("/") and (item.in_scope or item.outside)
        ]
