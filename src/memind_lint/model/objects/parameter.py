"""A parameter or a response header."""

from typing import Any

from memind_lint.core.address import Address, KeyPath
from memind_lint.core.cached import cached_property
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import Node
from memind_lint.model.schema.schema import Schema, unknown_schema


class Parameter(Node):
    __slots__ = ("location", "name")

    def __init__(
        self, kind: str, raw: dict[str, Any], file: DataFile, route: KeyPath, parent: Node | None, phase: int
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

    @cached_property
    def names_beside(self) -> set[str]:
        """The names that have its location in the list where it is written. One set serves all of those."""
        is_listed = self.route[-2:-1] == ("parameters",) and type(self.route[-1]) is int
        sites = self.parent.parts.get("parameters", ()) if is_listed and self.parent else ()
        beside = [one for one in sites if isinstance(one, Parameter) and one.core.location == self.location]
        names = {one.core.name for one in beside}
        for one in beside:
            one.names_beside = names
        return names

    @property
    def schema(self) -> Schema:
        """The schema under `schema` or `content`, or an unknown one if there is neither."""
        site: Schema = self.parts.get("schema") or self._schema_of_content
        return site.core

    @cached_property
    def _schema_of_content(self) -> Schema:
        sites = (media.core.parts.get("schema") for media in self.parts.get("content", {}).values())
        return next(filter(None, sites), None) or unknown_schema(self)
