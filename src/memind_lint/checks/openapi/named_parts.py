"""Names that one part of a document takes from another."""

from memind_lint.api import Document, Problem, Problems, quote, quoted, rule
from memind_lint.api.internal import PLACEHOLDER, UNREACHED, Server, pointer


@rule("openapi/server-variables")
def server_variables(server: Server) -> Problems:
    """Every variable in a server's address is declared, with a default that its enum allows.

    Otherwise a client is left with braces in its base address.
    """
    node = server.node
    if not node.knows("variables"):
        return
    variables = node.raw.get("variables", {})
    if undeclared := [name for name in PLACEHOLDER.findall(node.text("url")) if name not in variables]:
        message = f'The address uses {quoted(undeclared)}; declare each under "variables"'
        yield Problem(node.value_at("url"), message, tuple(undeclared))
    for name, variable in variables.items():
        if variable.get("enum") and variable.get("default") not in variable["enum"]:
            message = f"The default of {quote(name)} is not in its enum; use {quoted(variable['enum'], 'or')}"
            yield Problem(node.value_at("variables", name, "default"), message)


@rule("openapi/repeated-tag")
def repeated_tag(document: Document) -> Problems:
    """A tag is declared once.

    Reference pages show one of the two descriptions, or the group twice.
    """
    first: dict[str, object] = {}
    for site in document.root.parts.get("tags", ()):
        earlier = first.setdefault(name := site.core.text("name"), site.core.raw)
        # Two that are the same to the letter break the older schemas, and are reported as that.
        if name and earlier is not site.core.raw and not (earlier == site.core.raw and document.version < (3, 1)):
            yield Problem(site.core.value_at("name"), f"Tag {quote(name)} is declared twice; merge the two")


@rule("openapi/tag-parent", versions="3.2")
def tag_parent(document: Document) -> Problems:
    """A tag's parent is a declared tag, and no tag is its own ancestor.

    Reference pages build their navigation from these, and drop a tag that hangs from nothing.
    """
    tags = {tag.text("name"): tag for tag in document.nodes("tag")}
    is_seen = document.root.knows("tags") and all(tag.knows("name") for tag in document.nodes("tag"))
    first_seen_from: dict[str, str] = {}
    for start, tag in sorted(tags.items()):
        if is_seen and "parent" in tag.raw and (parent := tag.text("parent")) not in tags:
            message = f'Tag {quote(parent)} is not declared; add it to "tags", or correct this name'
            yield Problem(tag.value_at("parent"), message)
        name = start
        while name in tags and name not in first_seen_from:
            first_seen_from[name] = start
            name = tags[name].text("parent")
        if name and first_seen_from.get(name) == start:
            yield Problem(tags[name].value_at("parent"), f"Tag {quote(name)} is its own ancestor; remove one parent")


@rule("openapi/repeated-operation-id")
def repeated_operation_id(document: Document) -> Problems:
    """An operationId is unique in the whole document, with its webhooks and callbacks.

    Links and generators find an operation by it. A repeat between two operations under the contract is left to
    `operation/unique-id`.
    """
    first = {operation.id: operation.node for operation in document.operations}
    covered = {operation.node for operation in document.operations}
    others = [node for node in document.nodes("operation") if node not in covered and node.phase != UNREACHED]
    served = {operation.node: operation.label for operation in document.all_operations} if others else {}
    for node in sorted(others, key=lambda node: (node not in served, node.file.name, pointer(node.route))):
        earlier = first.setdefault(name := node.text("operationId"), node)
        if earlier is not node and name.strip():
            rival = served.get(earlier, "a webhook or callback")
            message = f"operationId {quote(name)} is also that of {rival}; choose another"
            yield Problem(node.value_at("operationId"), message, about=node)
