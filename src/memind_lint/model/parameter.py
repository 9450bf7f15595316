"""A parameter or a response header."""

from typing import Any

from memind_lint.core.address import Address, Route
from memind_lint.core.lazy import lazy
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import Node
from memind_lint.model.schema import Schema, unknown_schema


class Parameter(Node):
    __slots__ = ("location", "name")

    def __init__(
        self, kind: str, raw: dict[str, Any], file: DataFile, route: Route, parent: Node | None, phase: int
    ) -> None:
        Node.__init__(self, kind, raw, file, route, parent, phase)
        self.name = str(route[-1]) if kind == "header" and route else self.text("name")
        # `query`, `path`, `header`, `cookie` or `querystring`; in Swagger 2.0 also `body` and `formData`.
        self.location = self.text("in")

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
        sites = [self.parts.get("schema")]
        if "content" in self.parts:
            sites += [media.core.parts.get("schema") for media in self.parts["content"].values()]
        for site in sites:
            if site:
                schema: Schema = site.core
                return schema
        return unknown_schema(self)
