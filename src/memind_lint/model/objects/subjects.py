"""The smaller parts of a document that rules take as subjects."""

from collections.abc import Iterable, Iterator
from typing import Any

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.model.build.scope import PathItem
from memind_lint.model.node import Node
from memind_lint.model.objects.operation import PLACEHOLDER, Operation, Response
from memind_lint.model.objects.resolved import ResolvedDocument
from memind_lint.model.schema.discriminators import Subtypes
from memind_lint.model.schema.flatten import UNION_KEYWORDS
from memind_lint.model.schema.schema import Schema


class Part:
    """One object of a document. Unless it says otherwise, a fault in it affects no operation by itself."""

    reach = 0

    def __init__(self, node: Node) -> None:
        self.node = node
        self.address = node.address

    @property
    def raw(self) -> dict[str, Any]:
        return self.node.raw

    @property
    def description(self) -> str:
        return self.node.text("description")


class PathEntry(Part):
    """One entry under `paths`, in or out of the contract's scope."""

    def __init__(self, item: PathItem, operations: list[Operation]) -> None:
        super().__init__(item.node)
        self.path = item.path
        self.operations = operations


class ApiPath(PathEntry):
    """One entry under `paths` that is under the contract, with its operations."""

    def __init__(self, item: PathItem, operations: list[Operation]) -> None:
        super().__init__(item, operations)
        self.reach = sum(operation.reach for operation in operations)


class Request(Part):
    """The request body of one operation."""

    def __init__(self, operation: Operation, node: Node) -> None:
        super().__init__(node)
        self.operation = operation
        self.reach = operation.reach
        self.bodies = operation.request_bodies
        self.required = node.raw.get("required") is True
        self.known = node.knows("content", "schema")


class Header(Part):
    """One header of one response. A shared header goes by the name that the response gives it."""

    def __init__(self, response: Response, name: str, site: Any) -> None:
        super().__init__(site.core)
        self.response, self.name, self.site = response, name, site
        self.reach = response.reach
        self.schema = site.core.schema
        self.required: bool = site.core.required


class Tag(Part):
    """A tag that the document declares."""

    @property
    def name(self) -> str:
        return self.node.text("name")


class Server(Part):
    """A server object of the document, a path or an operation."""

    def __init__(self, node: Node, version: tuple[int, int]) -> None:
        super().__init__(node)
        self.openapi_version = version

    @property
    def url(self) -> str:
        return self.node.text("url")

    @property
    def default_url(self) -> str:
        """The URL with each variable's default in its place."""
        variables = self.node.mapping("variables")
        defaults = {name: one.get("default") for name, one in variables.items() if isinstance(one, dict)}
        return PLACEHOLDER.sub(
            lambda found: found[0] if (one := defaults.get(found[1])) is None else str(one), self.url
        )


class SecurityScheme(Part):
    """A security scheme that the document declares."""

    def __init__(self, name: str, site: Node) -> None:
        super().__init__(site.core)
        self.name, self.site = name, site


class Discriminator(Part):
    """A schema's `discriminator`. Its address is that of the property's name."""

    node: Schema

    def __init__(self, schema: Schema, name: str, address: Address, subtypes: Subtypes, version: tuple[int, int]):
        super().__init__(schema)
        self.name, self.address, self.openapi_version = name, address, version
        self._subtypes = subtypes

    @cached_property
    def variants(self) -> list[Schema]:
        """The union's options, else the subtypes, else the schema itself; but none that is the default or is bare."""
        schema = self.node
        options = [option for keyword in UNION_KEYWORDS for option in schema.options(keyword)]
        default = schema.mapped.get(("defaultMapping",))
        return [
            variant
            for variant in options or self._subtypes.of(schema) or [schema]
            if any(branch.fields for branch in variant.branches) and not (default and variant is default.core)
        ]


class Link(Part):
    """A link that names an operation of its document. `target` is None if there is no such operation."""

    def __init__(self, node: Node, target: Node | None) -> None:
        super().__init__(node)
        self.target = target


class ReferenceWithSiblings(Part):
    """A reference beside which something is written that the document's version of OpenAPI does not read."""


def discriminators_of(document: ResolvedDocument) -> list[Discriminator]:
    subtypes, schemas = Subtypes(document.schemas), document.schemas_with("discriminator", everywhere=True)
    return [Discriminator(one, *one.discriminator, subtypes, document.version) for one in schemas if one.discriminator]


def links_of(document: ResolvedDocument) -> Iterator[Link]:
    links = document.nodes("link")
    by_id = {one.text("operationId"): one for one in document.nodes("operation")} if links else {}
    for link in links:
        if name := link.text("operationId"):
            yield Link(link, by_id.get(name))
        elif (reference := link.text("operationRef")).startswith("#"):
            yield Link(link, document.node_at(reference, "operation", link))


def requests_of(operations: Iterable[Operation]) -> list[Request]:
    return [Request(one, one.request) for one in operations if one.request and not one.request.is_opaque]


def headers_of(responses: Iterable[Response]) -> list[Header]:
    return [
        Header(response, name, site)
        for response in responses
        for name, site in response.node.parts.get("headers", {}).items()
        if not site.core.is_opaque
    ]


def operations_by_path(items: Iterable[PathItem], operations: Iterable[Operation]) -> dict[PathItem, list[Operation]]:
    grouped: dict[PathItem, list[Operation]] = {item: [] for item in items}
    for operation in operations:
        grouped[operation.path_item].append(operation)
    return grouped
