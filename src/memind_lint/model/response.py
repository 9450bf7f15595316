"""One status of one operation."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from memind_lint.contract.matcher import branch_problems
from memind_lint.contract.shapes import Shape
from memind_lint.core.address import Address
from memind_lint.core.lazy import lazy
from memind_lint.core.problem import Problems
from memind_lint.model.body import Body
from memind_lint.model.error_codes import ErrorCodes
from memind_lint.model.names import Names
from memind_lint.model.node import Node
from memind_lint.model.parameter import Parameter
from memind_lint.model.schema import Schema

if TYPE_CHECKING:
    from memind_lint.model.operation import Operation


class Response:
    def __init__(self, operation: "Operation", status: str, site: Node) -> None:
        self.operation = operation
        self.status = status.upper() if status[1:] == "xx" else status  # `200`, `4XX` or `default`
        self.site = site  # what is written under the status, which may be a reference
        self.node = site.core
        self.reach = operation.reach
        self.is_success = status.startswith("2")
        self.is_error = status.startswith(("4", "5")) or status == "default"

    @property
    def address(self) -> Address:
        """Where the response is written: under its status, or among the components if it is shared."""
        return self.node.address

    @property
    def status_address(self) -> Address:
        return self.site.address

    @property
    def serves_other_statuses(self) -> bool:
        """Whether it is shared with another status, for which it may be right as it is."""
        users = (self.node, self.node.parent, *self.node.other_parents)
        statuses = {str(user.route[-1]) for user in users if user and user.route[-2:-1] == ("responses",)}
        return any(status[:1].isdigit() and status != self.status for status in statuses)

    @property
    def raw(self) -> dict[str, Any]:
        return self.node.raw

    @property
    def known(self) -> bool:
        """False if what it answers cannot be told: it is unresolved, or invalid and without a body."""
        return not self.node.broken or bool(self.bodies)

    @property
    def description(self) -> str:
        return self.node.text("description")

    @lazy
    def headers(self) -> Names[Parameter]:
        return Names({name: site.core for name, site in self.node.parts.get("headers", {}).items()})

    @lazy
    def bodies(self) -> list[Body]:
        operation = self.operation
        bodies = operation.bodies_of(self.node, "produces")
        if not bodies and self.is_success and "produces" in operation.raw:
            # In Swagger 2.0, `produces` alone may describe a download or a stream.
            declared = [Body(media_type, self.node) for media_type in operation.media_types("produces")]
            return [] if any(body.is_json for body in declared) else declared
        return bodies

    @lazy
    def json_bodies(self) -> list[Body]:
        """The bodies that body rules apply to. Answers to HEAD and OPTIONS have none."""
        bodies = self.bodies if self.operation.has_body_rules else []
        found = [body for body in bodies if body.is_json]
        # FastAPI adds JSON with an empty schema to whatever else a handler is said to answer.
        if 0 < len(found) < len(bodies) and self.is_success and all(map(_is_blank, found)):
            return found if all(map(_is_blank, bodies)) else []
        return found

    @lazy
    def schemas(self) -> list[Schema]:
        """The distinct schemas of its JSON bodies."""
        return list(dict.fromkeys(body.schema for body in self.json_bodies if body.schema))

    def branches(self) -> Iterator[Schema]:
        """Each known alternative of each JSON body."""
        return (branch for schema in self.schemas for branch in schema.branches if branch.known)

    @lazy
    def payloads(self) -> list[Schema]:
        """The result that each alternative carries: its `data`, or the whole body where it is not wrapped."""
        contract = self.operation.contract
        payloads: list[Schema] = []
        for branch in self.branches():
            if contract.payload_key and contract.is_wrapped(branch):
                payloads += branch.fields[contract.payload_key].schema.branches
            elif not contract.is_error_envelope(branch):
                payloads.append(branch)
        return [payload for payload in payloads if payload.known]

    @property
    def is_wrapped(self) -> bool:
        """Whether a body of it carries the result in an envelope."""
        return any(map(self.operation.contract.is_wrapped, self.branches()))

    def payload_problems(self, shape: Shape, place: Address) -> Problems:
        """What keeps its result from having a shape. An erased body or `data` is a fault of the envelope."""
        key, payloads = self.operation.contract.payload_key, self.payloads
        if key and not any(body.shows_null(key) for body in self.json_bodies):
            payloads = [payload for payload in payloads if not payload.is_erased]
        return branch_problems(payloads, shape, place, f"the {key}" if key and self.is_wrapped else "the result")

    @lazy
    def error_codes(self) -> list[ErrorCodes]:
        """The codes in each JSON body of an error response."""
        route = self.operation.contract.error_code_route
        return [body.error_codes(route) for body in self.json_bodies] if self.is_error and route else []


def _is_blank(body: Body) -> bool:
    return body.schema is not None and not body.schema.raw and body.schema.known
