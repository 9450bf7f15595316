"""A parameter or a response header."""

from memind_lint.core.address import Address
from memind_lint.core.lazy import lazy
from memind_lint.model.node import Node
from memind_lint.model.schema import Schema, unknown_schema


class Parameter(Node):
    @lazy
    def name(self) -> str:
        return str(self.route[-1]) if self.kind == "header" and self.route else self.text("name")

    @lazy
    def location(self) -> str:
        """`query`, `path`, `header`, `cookie` or `querystring`; in Swagger 2.0 also `body` and `formData`."""
        return self.text("in")

    @property
    def required(self) -> bool:
        return self.raw.get("required") is True

    @property
    def deprecated(self) -> bool:
        return self.raw.get("deprecated") is True

    @property
    def description(self) -> str:
        return self.text("description")

    @property
    def address(self) -> Address:
        """Findings about a parameter point at its name."""
        return self.value_at("name") if "name" in self.raw else Address(self.file, self.route)

    @lazy
    def schema(self) -> Schema:
        """Its schema, under `schema` or `content`. Without either it is unknown."""
        holders = [self, *(media.core for media in self.parts.get("content", {}).values())]
        for holder in holders:
            if "schema" in holder.parts:
                schema: Schema = holder.parts["schema"].core
                return schema
        return unknown_schema(self)
