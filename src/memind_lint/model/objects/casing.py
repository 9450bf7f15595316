"""What the casing of a document's names and values depends on: where they are sent, and who uses an enum."""

from collections.abc import Iterator, Sequence

from memind_lint.contract.casing import Casing, fold, folded
from memind_lint.contract.enum_values import cites_code_list, miscased_values
from memind_lint.contract.standard_names import is_oauth_answer, is_oauth_name, is_standard_field
from memind_lint.core.cached import cached_property
from memind_lint.model.node import Node, closure
from memind_lint.model.objects.operation import is_spread
from memind_lint.model.objects.parameter import Parameter
from memind_lint.model.objects.resolved import ResolvedDocument
from memind_lint.model.schema.schema import Field, Schema

_MOST_ALTERNATIVES = 20  # enough to tell a list of codes, and each of them is asked


class DocumentCasing:
    def __init__(self, document: ResolvedDocument) -> None:
        self._document = document

    @cached_property
    def _field_names(self) -> frozenset[str]:
        return folded({field.name for field in self._document.fields})

    def miscased_values(self, schema: Schema, style: Casing, field_case: Casing | None) -> dict[str, Casing]:
        """The miscased values among those that a schema writes, each with the style that it should have."""
        raw = schema.raw
        values = [value for value in (*raw.get("enum", ()), raw.get("const")) if type(value) is str]
        if len(values) == 1 and not style.fits(values[0]):
            values = _with_alternatives(schema, values)
        wrong = miscased_values(values, style, field_case, lambda: labels_of(schema), lambda: self._field_names)
        if not wrong or schema.serves_protocol or _is_of_http_header(schema) or _is_oauths(schema):
            return {}
        return {} if any(map(cites_code_list, _descriptions(schema))) else wrong


def is_own_field(field: Field) -> bool:
    """Whether the API's owner chose a field's name."""
    name, owner = field.name, field.owner
    if owner.serves_protocol or (owner.serves_oauth and is_oauth_name(name)):
        return False
    route = owner.route[:-2] if owner.route[-2:-1] == ("allOf",) else owner.route  # a part goes by its whole's name
    return not is_standard_field(name, owner.written_fields, fold(str(route[-1])) if route else "")


def has_api_name(parameter: Parameter) -> bool:
    """Whether the API chose a parameter's name, and it is sent. `formData` is how Swagger 2.0 writes a form."""
    if parameter.serves_oauth and is_oauth_name(parameter.name):
        return False
    if parameter.serves_protocol and parameter.location != "path":  # a path's names are never sent
        return False
    if is_oauth_answer(parameter.name, parameter.names_beside):
        return False
    return parameter.location in ("query", "path", "formData") and not is_spread(parameter)


def _with_alternatives(schema: Schema, values: list[str]) -> list[str]:
    """The values, with those of the union that holds them. A union of constants is one enum."""
    if schema.route[-2:-1] not in (("oneOf",), ("anyOf",)) or not isinstance(schema.parent, Schema):
        return values
    nearby = schema.parent.parts.get(str(schema.route[-2]), ())[:_MOST_ALTERNATIVES]
    return list({*values, *(value for one in nearby for value in one.core.enum or () if type(value) is str)})


def labels_of(schema: Schema) -> Iterator[str]:
    """The schema's name, and those of the fields and parameters that hold it, as it is or in a list or a union."""
    start: Node = schema
    for node in closure([start], _holders):
        if isinstance(node, Parameter):
            yield node.name
        elif isinstance(node, Schema) and (name := node.route[-1] if _is_field(node) else node.name):
            yield str(name)


def _descriptions(schema: Schema) -> Iterator[str]:
    """What is said of an enum where it is written: on itself, and on the list or the parameter that holds it."""
    yield schema.text("description")
    yield str(schema.mapping("externalDocs").get("url"))
    if schema.parent and schema.route[-1:] in (("items",), ("schema",)):
        yield schema.parent.text("description")


def _is_field(node: Node) -> bool:
    return node.route[-2:-1] == ("properties",)


def _holders(node: Node) -> Sequence[Node]:
    return node.parents() if node.kind == "schema" and not _is_field(node) else ()


def _is_oauths(schema: Schema) -> bool:
    return schema.serves_oauth and any(map(is_oauth_name, labels_of(schema)))


def _is_of_http_header(schema: Schema) -> bool:
    """Whether a schema is that of a header whose values HTTP fixes. One that starts with `X-` is the API's own."""
    node: Node | None = schema
    while node and node.kind == "schema" and not node.other_parents:
        node = node.parent
    if not isinstance(node, Parameter) or (node.kind != "header" and node.location != "header"):
        return False
    return not node.name.lower().startswith("x-")
