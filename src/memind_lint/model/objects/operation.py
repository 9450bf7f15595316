"""An operation, which is one method of one path, and its responses."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from memind_lint.contract.contract import Contract
from memind_lint.contract.matcher import branch_problems
from memind_lint.contract.paging import Paging
from memind_lint.contract.shapes import Shape
from memind_lint.core.address import Address, Key
from memind_lint.core.cached import cached_property
from memind_lint.core.problem import Problems
from memind_lint.model.build.scope import PathItem
from memind_lint.model.node import Node, reachable
from memind_lint.model.objects.body import Body
from memind_lint.model.objects.content import Content, ResponseNode
from memind_lint.model.objects.error_codes import ErrorCodes
from memind_lint.model.objects.headers import HeaderMap
from memind_lint.model.objects.parameter import Parameter
from memind_lint.model.objects.path_items import path_item_layers
from memind_lint.model.schema.schema import Field, Schema

Input = Parameter | Field
_LOCATIONS = ("query", "path", "header", "cookie", "querystring", "body", "formData")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class Response:
    """One status of one operation."""

    def __init__(self, operation: "Operation", status: str, site: ResponseNode) -> None:
        self.operation = operation
        self.status = status.upper() if status[1:] == "xx" else status  # `200`, `4XX` or `default`
        self.site = site  # what is written under the status, which may be a reference
        self.node = site.core
        self.reach = operation.reach
        self.is_success = status.startswith("2")
        self.is_error = status.startswith(("4", "5")) or status == "default"
        content = self._content()
        self.bodies = content.bodies
        self.json_bodies = content.json_bodies  # those that body rules apply to
        self.schemas = content.schemas  # the distinct schemas of those
        self._branches = content.branches
        if len(self.schemas) > 1:  # what is offered beside the contract's media type is another format
            wanted = operation.contract.http.media_types.get("success" if self.is_success else "error", ())
            if own := [body for body in self.json_bodies if body.media_type in wanted]:
                self._branches = Content(own, self.is_success, True).branches

    def _content(self) -> Content:
        node, key = self.node, (self.is_success, self.operation.has_body_rules)
        if not node.other_parents or "swagger" in self.operation.root.raw:  # there the operation names the media types
            return Content(self._bodies(), *key)
        if key not in node.contents:
            node.contents[key] = Content(self._bodies(), *key)
        return node.contents[key]

    def _bodies(self) -> list[Body]:
        bodies = self.operation.bodies_of(self.node, "produces")
        if not bodies and self.is_success and "produces" in self.operation.raw:
            # In Swagger 2.0, `produces` alone may describe a download or a stream.
            declared = [Body(media_type, self.node) for media_type in self.operation.media_types("produces")]
            return [] if any(body.is_json for body in declared) else declared
        return bodies

    @property
    def address(self) -> Address:
        """Where the response is written: under its status, or among the components if it is shared."""
        return self.node.address

    @property
    def status_address(self) -> Address:
        return self.site.address

    @property
    def serves_other_statuses(self) -> bool:
        """Whether the response is shared with another status, for which it may be right as it is."""
        users = (self.node, *self.node.parents())
        statuses = {str(user.route[-1]) for user in users if user.route[-2:-1] == ("responses",)}
        return any(status[:1].isdigit() and status != self.status for status in statuses)

    @property
    def raw(self) -> dict[str, Any]:
        return self.node.raw

    @property
    def known(self) -> bool:
        """False if the response is unresolved, or the key that holds its body is invalid."""
        return bool(self.bodies) or (self.node.knows("content", "schema") and self.operation.node.knows("produces"))

    @property
    def description(self) -> str:
        return self.node.text("description")

    @cached_property
    def headers(self) -> HeaderMap[Parameter]:
        return HeaderMap({name: site.core for name, site in self.node.parts.get("headers", {}).items()})

    def lacks_header(self, name: str) -> bool:
        return self.node.knows("headers") and name not in self.headers

    @property
    def is_bodiless(self) -> bool:
        """Whether the response has no body, under a status that the contract lets go without one."""
        http = self.operation.contract.http
        return bool(http.bodiless) and http.may_be_empty(self.status) and self.says_nothing

    @property
    def says_nothing(self) -> bool:
        """Whether the response has no body, or the JSON with an empty schema that FastAPI writes for `None`."""
        blank = (one.is_json and one.known and not (one.schema and one.schema.raw) for one in self.bodies)
        return self.known and all(blank)

    def branches(self) -> list[Schema]:
        """Each alternative of each JSON body, of which something can be read."""
        return self._branches

    @cached_property
    def payloads(self) -> list[Schema]:
        """The result that each alternative carries: its `data`, or the whole body where it is not wrapped."""
        contract = self.operation.contract
        payloads: list[Schema] = []
        for branch in self.branches():
            if contract.payload_key and contract.is_wrapped(branch):
                payloads += branch.fields[contract.payload_key].schema.branches
            elif not contract.is_error_envelope(branch) and (not contract.payload_key or branch.knows("properties")):
                payloads.append(branch)
        return [payload for payload in payloads if payload.layers]

    @property
    def is_wrapped(self) -> bool:
        """Whether one of the bodies carries the result in an envelope."""
        return any(map(self.operation.contract.is_wrapped, self.branches()))

    def payload_problems(self, shape: Shape, place: Address) -> Problems:
        """What keeps the result from having a shape. An erased body or `data` is a fault of the envelope."""
        key, payloads = self.operation.contract.payload_key, self.payloads
        if key and not any(body.shows_null(key) for body in self.json_bodies):
            payloads = [payload for payload in payloads if not payload.is_erased]
        return branch_problems(payloads, shape, place, f"the {key}" if key and self.is_wrapped else "the result")

    @cached_property
    def error_codes(self) -> list[ErrorCodes]:
        """The codes in each JSON body of an error response."""
        route = self.operation.contract.error_code_route
        return [body.error_codes(route) for body in self.json_bodies] if self.is_error and route else []


class Operation:
    def __init__(self, item: PathItem, method: str, node: Node, root: Node, contract: Contract, reach: int) -> None:
        self.path_item = item
        self.path = item.path
        self.method = method.lower()
        self.node = node
        self.raw = node.raw
        self.root = root
        self.contract = contract
        self.reach = reach
        self.in_scope = item.in_scope
        self.has_body_rules = self.method not in ("head", "options")

    @property
    def label(self) -> str:
        """`GET /items`."""
        return f"{self.method.upper()} {self.path}"

    @property
    def address(self) -> Address:
        return self.node.address

    def where(self, key: Key) -> Address:
        """The address of a key, or of the operation if it has no such key."""
        return self.node.at(key) if key in self.raw else self.node.address

    @property
    def id(self) -> str:
        return self.node.text("operationId")

    @property
    def summary(self) -> str:
        return self.node.text("summary")

    @property
    def description(self) -> str:
        return self.node.text("description")

    @property
    def tags(self) -> list[str]:
        written = self.raw.get("tags")
        return [tag for tag in written if isinstance(tag, str)] if isinstance(written, list) else []

    @property
    def deprecated(self) -> bool:
        return self.raw.get("deprecated") is True

    @cached_property
    def template_names(self) -> list[str]:
        """The names in braces in the path."""
        return PLACEHOLDER.findall(self.path)

    @cached_property
    def parameter_sites(self) -> list[Parameter]:
        """The entries under the path's `parameters` and then the operation's, references included."""
        holders = [*reversed(path_item_layers(self.path_item.node)), self.node]
        return [site for holder in holders for site in holder.parts.get("parameters", ())]

    @cached_property
    def parameters(self) -> list[Parameter]:
        """The parameters of the operation and of its path. The operation's override."""
        cores = (site.core for site in self.parameter_sites)
        return list({(core.location, core.name): core for core in cores if core.name and core.location}.values())

    @property
    def parameters_known(self) -> bool:
        """False if the operation may take a parameter whose name or location cannot be read."""
        holders = (self.node, *path_item_layers(self.path_item.node))
        return all(holder.knows("parameters") for holder in holders) and all(
            (not site.core.is_invalid and not site.core.broken) or (site.core.name and site.core.location in _LOCATIONS)
            for site in self.parameter_sites
        )

    @property
    def query_known(self) -> bool:
        """False also if an object whose fields cannot be told may be spread over the query."""
        in_query = (one for one in self.parameters if one.location in ("query", "querystring") and one.parts)
        return self.parameters_known and all(_shows_its_fields(one.schema) for one in in_query)

    def _located(self, location: str) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.parameters if parameter.location == location}

    @cached_property
    def query(self) -> dict[str, Input]:
        """The query parameters by name. An object that is spread over the query gives its fields instead."""
        inputs: dict[str, Input] = {}
        for parameter in self.parameters:
            if parameter.location in ("query", "querystring"):
                inputs.update(parameter.schema.fields if is_spread(parameter) else {parameter.name: parameter})
        return inputs

    @cached_property
    def headers(self) -> HeaderMap[Parameter]:
        return HeaderMap(self._located("header"))

    @cached_property
    def path_parameters(self) -> dict[str, Parameter]:
        return self._located("path")

    @cached_property
    def request(self) -> Node | None:
        """The request body object; in Swagger 2.0, the body parameter."""
        site: Node | None = self.node.parts.get("requestBody")
        return site.core if site else next(iter(self._located("body").values()), None)

    @cached_property
    def request_bodies(self) -> list[Body]:
        return self.bodies_of(self.request, "consumes") if self.request else []

    @property
    def inputs_known(self) -> bool:
        """False if a parameter, or a field of the request body, cannot be read."""
        if not self.node.knows("requestBody") or (self.request and not self.request.knows("content", "schema")):
            return False
        return self.query_known and all(
            body.known and all(map(_shows_its_fields, body.schema.branches if body.schema else ()))
            for body in self.request_bodies
        )

    @cached_property
    def request_fields(self) -> dict[str, Input]:
        """The top-level fields of the request body, in any media type."""
        schemas = [body.schema for body in self.request_bodies if body.schema]
        fields = {name: field for schema in schemas for part in schema.branches for name, field in part.fields.items()}
        return {**fields, **self._located("formData")}

    def media_types(self, key: str) -> list[str]:
        """The media types that the operation `consumes` or `produces`, in Swagger 2.0."""
        declared = self.raw.get(key) or self.root.raw.get(key)
        names = [name for name in declared if isinstance(name, str)] if isinstance(declared, list) else []
        return names or ["application/json"]

    def bodies_of(self, holder: Node, swagger_key: str) -> list[Body]:
        if "schema" in holder.parts:
            is_declared = self.node.knows(swagger_key)
            return [Body(media_type, holder, is_declared) for media_type in self.media_types(swagger_key)]
        return [Body(media_type, site) for media_type, site in holder.parts.get("content", {}).items()]

    @cached_property
    def responses(self) -> dict[str, Response]:
        responses = (Response(self, status, site) for status, site in self.node.parts.get("responses", {}).items())
        return {response.status: response for response in responses}

    @property
    def responses_known(self) -> bool:
        """False if the operation may document a status that cannot be read."""
        return self.node.knows("responses")

    @property
    def statuses(self) -> list[str]:
        return list(self.responses)

    def documents(self, status: str) -> bool:
        """Whether the operation has this status, or the range that holds it. `default` does not count."""
        return status in self.responses or f"{status[0]}XX" in self.responses

    @cached_property
    def successes(self) -> list[Response]:
        return [response for response in self.responses.values() if response.is_success]

    @cached_property
    def answers_json(self) -> bool:
        """False for a download or an event stream, which has success bodies of which none is JSON."""
        answers = [response for response in self.successes if response.bodies]
        return self.has_body_rules and (not answers or any(response.json_bodies for response in answers))

    def payloads(self) -> Iterator[Schema]:
        return (payload for response in self.successes for payload in response.payloads)

    @cached_property
    def paging_inputs(self) -> dict[str, Input]:
        """Where paging parameters may stand: the query, and the request body."""
        return self.contract.pagination.inputs(self.query, self.request_fields, self.payloads())

    @property
    def paging(self) -> Paging:
        """The contract's style of paging that the operation is held to."""
        paging = self.contract.pagination
        return paging.style_of(lambda: self.paging_inputs, self._results()) if paging.styles[1:] else paging

    def _results(self) -> Iterator[Schema]:
        return (wire for response in self.successes for wire in {*response.payloads, *response.branches()})

    @property
    def is_standard(self) -> bool:
        """Whether a protocol such as OAuth or SCIM, and not the API's owner, fixes its answers."""
        return self.node.serves_oauth or self.node.serves_protocol

    @cached_property
    def is_paginated(self) -> bool:
        paging = self.contract.pagination
        return not self.is_standard and paging.is_paginated(
            self.method,
            success_statuses=[response.status for response in self.successes],
            answers_json=self.answers_json,
            inputs=lambda: self.paging_inputs,
            results=self._results(),
            names_page=bool(paging.headers)
            and any(paging.is_linked(one.headers, one.payloads, self.path) for one in self.successes),
        )

    @cached_property
    def is_async(self) -> bool:
        return not self.is_standard and self.contract.async_work.is_async(
            self.method,
            self.path,
            answers_202="202" in self.responses,
            flagged=self.raw.get(self.contract.async_work.extension or "") is True,
            name=self.id,
            payloads=self.payloads(),
        )

    def __repr__(self) -> str:
        return f"<Operation {self.label}>"


def used_by(operations: Iterable[Operation]) -> set[Node]:
    """The operations, and all that they and their paths' parameters hold or reference."""
    return reachable(node for operation in operations for node in (operation.node, *operation.parameter_sites))


def template(path: str) -> str:
    """A path, or an operation's label, without the names of its parameters, which never travel."""
    return PLACEHOLDER.sub("{}", path) if "{" in path else path


def path_forms(path: str, bases: Iterable[str]) -> set[str]:
    """A path behind all, the end or none of each base path, since a gateway may take off the base's start.

    The names of parameters and a final slash make no difference.
    """
    ends = (base[slash.start() :].rstrip("/") for base in bases for slash in re.finditer("/", base))
    return {template(end + path).rstrip("/") for end in ("", *ends)}


def is_spread(parameter: Parameter) -> bool:
    """Whether an object's fields are the names in the query, and the parameter's own name never travels."""
    if parameter.location != "query" or parameter.schema.is_leaf:
        return parameter.location == "querystring"
    raw = parameter.raw
    exploded = "schema" in raw and raw.get("style", "form") == "form" and raw.get("explode", True) is True
    schema = parameter.schema
    return exploded and (bool(schema.fields) or (schema.types == {"object"} and not schema.knows("properties")))


def _shows_its_fields(schema: Schema) -> bool:
    return schema.knows("properties") or bool(schema.types and "object" not in schema.types)
