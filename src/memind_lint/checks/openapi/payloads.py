"""How a request or a response says what it carries, where one part of that must agree with another."""

from memind_lint.api import Document, Operation, Problem, Problems, Schema, quote, rule
from memind_lint.api.internal import MOST_SUGGESTIONS, Node, essence, suggestion

_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


@rule("openapi/conflicting-parameters", versions=("2", "3.2"), everywhere=True)
def conflicting_parameters(operation: Operation) -> Problems:
    """An operation describes its body, and its query, in one way.

    In Swagger 2.0 it has one body parameter or else form parameters, and a file needs a form's media type.
    In 3.2 it has one `querystring` parameter or else `query` parameters. Those of its path count.
    """
    whole, part = ("querystring", "query") if "openapi" in operation.root.raw else ("body", "formData")
    sites = {site.core: site for site in operation.parameter_sites}
    wholes = [sites[one] for one in operation.parameters if one.location == whole]
    parts = [sites[one] for one in operation.parameters if one.location == part]
    for other in wholes[1:] + parts if wholes else ():
        first = wholes[0]
        is_one_list = other.parent is first.parent
        # Within one list, `openapi/structure` and `openapi/repeated-parameter` report most of these.
        if not is_one_list or not (other.core.location == "body" or (first.parent and first.parent.is_invalid)):
            rival = f"the {other.core.location} parameter {quote(other.core.name)}"
            message = f"The {whole} parameter {quote(first.core.name)} cannot be used with {rival}; keep one kind"
            yield Problem(first, message)
            break
    files = [site for site in parts if site.core.raw.get("type") == "file"]
    if files and not wholes and not _may_take_form(operation):
        message = f'A file is sent in a form; list {quote(_FORMS[0])} under the operation\'s "consumes"'
        yield Problem(operation.where("consumes"), message)


def _may_take_form(operation: Operation) -> bool:
    is_known = operation.node.knows("consumes") and operation.root.knows("consumes")
    return not is_known or any(essence(name) in _FORMS for name in operation.media_types("consumes"))


@rule("openapi/example-media-type", versions="2")
def example_media_type(document: Document) -> Problems:
    """In Swagger 2.0, a response's example is of a media type that the operation produces.

    Reference pages and mock servers look examples up by that type. A shared response needs one operation that does.
    """
    produced: dict[Node, set[str]] = {}
    for operation in document.all_operations:
        is_declared = operation.raw.get("produces") or document.raw.get("produces")
        is_known = is_declared and operation.node.knows("produces") and document.root.knows("produces")
        names = operation.media_types("produces") if is_known else ["*/*"]
        for response in operation.responses.values():
            if "examples" in response.raw:
                produced.setdefault(response.node, set()).update(map(essence, names))
    for node, offered in produced.items():
        for name in node.mapping("examples"):
            if offered.isdisjoint((essence(name), "*/*", name.partition("/")[0] + "/*")):
                message = f'The operation does not produce {quote(name)}; add it to "produces", or correct this key'
                yield Problem(node.at("examples", name), message, about=node)


@rule("openapi/encoding-target")
def encoding_target(document: Document) -> Problems:
    """An encoding describes a part that the body's schema has.

    One for any other name is ignored, so the part goes out with the default content type and style.
    In 3.2, `prefixEncoding` and `itemEncoding` need an array or an `itemSchema`.
    """
    for media in dict.fromkeys(encoding.parent for encoding in document.nodes("encoding")):
        if media.kind != "media type" or media.is_invalid or not media.knows("schema", "itemSchema"):
            continue
        site: Schema | None = media.parts.get("schema")
        branches = site.core.branches if site else []
        if not all(branch.knows("properties", "type") for branch in branches):
            continue
        fields = sorted({name for branch in branches for name in branch.fields})
        strays = [name for name in media.parts.get("encoding", ()) if fields and name not in fields]
        for name in strays:
            advice = suggestion(name, fields if len(strays) <= MOST_SUGGESTIONS else (), 0.75)
            message = f"The schema has no property {quote(name)} to encode{advice or '; declare it, or remove this'}"
            yield Problem(media.parts["encoding"][name], message, about=media)
        is_list = "itemSchema" in media.raw or any("array" in one.types or not one.types for one in branches)
        if not is_list and (key := next((key for key in ("prefixEncoding", "itemEncoding") if key in media.raw), "")):
            message = f'{quote(key)} has no items to encode; add an "itemSchema", or make the schema an array'
            yield Problem(media.at(key), message, about=media)


@rule("openapi/query-only-field", severity="warning", versions="3.0")
def query_only_field(document: Document) -> Problems:
    """In 3.0, only query parameters set `allowEmptyValue` and `allowReserved`.

    They have no effect elsewhere, and a header must not have them. In other versions `openapi/structure` checks this.
    """
    for node in (*document.nodes("parameter"), *document.nodes("header")):
        if "allowEmptyValue" in node.raw or "allowReserved" in node.raw:
            for key in ("allowEmptyValue", "allowReserved"):
                if node.raw.get(key) is True and node.location != "query" and node.knows("in"):
                    yield Problem(node.at(key), f"{quote(key)} applies only to query parameters; remove it", about=node)


@rule("openapi/xml-node", severity="warning")
def xml_node(document: Document) -> Problems:
    """A schema says of its XML form only what it can have, and all that it needs.

    Only an array is `wrapped`. In 3.2 the inline schema of an XML body names its root element.
    """
    for schema in document.schemas_with("xml", everywhere=True):
        if schema.mapping("xml").get("wrapped") is True and "array" not in (schema.declared_types or ("array",)):
            message = '"wrapped" applies only to an array; remove it, or move it to the array'
            yield Problem(schema.at("xml", "wrapped"), message, about=schema)
    for media in document.nodes("media type") if document.version >= (3, 2) else ():
        site = media.parts.get("schema")
        if site and media.route and essence(str(media.route[-1])).endswith(("/xml", "+xml")) and _is_nameless(site):
            yield Problem(site, 'The root element has no name; add "xml: {name: …}"', about=site)


def _is_nameless(site: Schema) -> bool:
    xml = site.mapping("xml")
    is_element = xml.get("nodeType", "element") == "element" and "name" not in xml
    return is_element and "properties" in site.raw and not site.target and site.knows("xml")
