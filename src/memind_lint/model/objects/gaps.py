"""What of a document could not be checked, each with its place and its cause."""

from collections.abc import Iterable, Iterator

from memind_lint.contract.scope import PATH_PREFIX
from memind_lint.core.address import Address
from memind_lint.core.gaps import Gap, Inconclusive, Unchecked, Unknown
from memind_lint.core.words import quote
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import ANNOTATIONS, EVERYTHING, REFERENCE_KEYS, Node
from memind_lint.model.objects.example import ABSENT, Example
from memind_lint.model.objects.operation import Operation
from memind_lint.model.objects.path_items import unread_parts
from memind_lint.model.objects.resolved import ResolvedDocument
from memind_lint.model.validate.patterns import read_pattern

_STRUCTURE, _UNRESOLVED, _SYNTAX = "openapi/structure", "openapi/unresolved-ref", "openapi/syntax"
_PART = "invalid or unresolved part"
_EXAMPLE = "example(s) not fully validated"
_PROSE = ANNOTATIONS - {"example", "examples"}

Part = tuple[Node, str]  # a node with one of its unknown keys


def gaps_in(document: ResolvedDocument) -> Iterator[Gap]:
    yield from unparsed(document.files, "referenced file(s) with a syntax error")
    if document.has_unknown_parts:
        yield from _unknown_parts(document)
    yield from _too_branched(document)
    yield from _unbound(document)
    yield from _unvalidated(document)


def unparsed(files: Iterable[DataFile], noun: str) -> Iterator[Gap]:
    for file in files:
        if file.syntax_error:
            message = "The file is not checked, since it does not parse; mend it"
            yield Unchecked(file.syntax_error[1], noun, message, explained_by=_SYNTAX)


def outside_prefixes(document: ResolvedDocument) -> Iterator[Gap]:
    for operation in document.all_operations:
        if operation.path_item.outside:
            is_path = operation.path.startswith("/")
            advice = "move it under one, or list it in exclude-paths" if is_path else 'start its path with "/"'
            message = f"{operation.label} is not checked, since it lies outside the contract's prefixes; {advice}"
            noun, rule = "operation(s) outside the contract's prefixes", PATH_PREFIX if is_path else _STRUCTURE
            yield Unchecked(operation.address, noun, message, operation.reach, rule)


def nothing_to_check(document: ResolvedDocument, needs_operations: bool) -> Inconclusive | None:
    """Why a pass would mean nothing, if so: no operation can be read, or the contract has no subject."""
    if document.operations:
        return None
    if unread := next(_unread_paths(document), None):
        message = "No operation of the document could be read, so a pass would mean nothing; mend its paths"
        return Inconclusive(document.where("paths"), "", message, explained_by=_cause(*unread[0], document))
    if needs_operations and len(document.schemas) == document.schemas_outside:
        message = "The document has no operation or schema under the contract; add one, or leave it out of the run"
        return Inconclusive(document.where("paths"), "", message, explained_by="operation/none")
    return None


def _unknown_parts(document: ResolvedDocument) -> Iterator[Gap]:
    """An unknown path, operation, request body or response is `Unchecked`; any finer part is `Unknown`."""
    wholes = dict(_unread_paths(document))
    for operation in document.operations:
        wholes.update(_unread_messages(operation))
    for (node, key), name in wholes.items():
        cause = _cause(node, key, document)
        fault = "invalid" if cause == _STRUCTURE else "behind a reference that cannot be followed"
        message = f"{name} {fault}, and so not checked; run {cause} to see what to mend"
        yield Unchecked(_address(node, key), _PART, message, node.reach, cause)
    for node in document.all_nodes():
        for key in sorted(node.unknown - _PROSE) if node.unknown and node.in_scope else ():
            if (node, key) not in wholes and (key == EVERYTHING or key in node.as_written):
                subject = f"The {node.kind}" if key == EVERYTHING else quote(key)
                message = f"{subject} cannot be read, so nothing is concluded from it; {_advice(node, key)}"
                yield Unknown(_address(node, key), _PART, message, node.reach)


def _unread_paths(document: ResolvedDocument) -> Iterator[tuple[Part, str]]:
    if "paths" in document.root.unknown:
        yield (document.root, "paths"), "The paths are"
    for item in document.paths:
        for node, key, method in unread_parts(item.node) if not (item.excluded or item.exempt) else ():
            if method and key == EVERYTHING:
                yield (node, key), f"{method.upper()} {item.path} is"
            elif key == EVERYTHING or key in node.as_written:
                name = "Path" if key in (EVERYTHING, "$ref") else f"{quote(key)} in path"
                yield (node, key), f"{name} {quote(item.path)} is"


def _unread_messages(operation: Operation) -> Iterator[tuple[Part, str]]:
    if not operation.responses_known:
        yield (operation.node, "responses"), f"{'Some' if operation.responses else 'The'} responses are"
    holders = [("request body", operation.request), *(("response", one.node) for one in operation.responses.values())]
    for kind, holder in holders:
        if holder and holder.broken and (key := next((k for k in (EVERYTHING, "content") if k in holder.unknown), "")):
            yield (holder, key), f"The {kind} is"


def _address(node: Node, key: str) -> Address:
    return node.at(key) if key != EVERYTHING and key in node.as_written else node.at()


def _is_reference(node: Node, key: str) -> bool:
    written = node.as_written if key in (EVERYTHING, *REFERENCE_KEYS) else node.as_written.get(key)
    return type(written) is dict and any(type(written.get(name)) is str for name in REFERENCE_KEYS)


def _cause(node: Node, key: str, document: ResolvedDocument) -> str:
    """The rule that reports why a part is unknown."""
    if not _is_reference(node, key):
        return _STRUCTURE
    return _UNRESOLVED if node in document.unresolved_holders else _SYNTAX if not document.is_whole else _STRUCTURE


def _advice(node: Node, key: str) -> str:
    if not _is_reference(node, key):
        return "write it as this version of OpenAPI asks"
    if key == "$dynamicRef" and "$ref" in node.raw:
        return 'move it under "allOf"'
    is_whole = key in (EVERYTHING, *REFERENCE_KEYS)
    return "point it at a definition in the project" if is_whole else "write its value in place"


def _too_branched(document: ResolvedDocument) -> Iterator[Gap]:
    """The schemas whose unions were too many to expand. As a response's body, such a schema is unchecked."""
    if branched := [schema for schema in document.schemas if schema.is_too_branched and schema.in_scope]:
        bodies = {schema for response in document.responses if not response.branches() for schema in response.schemas}
        noun = "schema(s) with too many nested unions to judge"
        message = "The schema combines with others in too many ways to judge each; nest fewer unions"
        for schema in branched:
            yield (Unchecked if schema in bodies else Unknown)(schema.address, noun, message, schema.reach)


def _unbound(document: ResolvedDocument) -> Iterator[Gap]:
    message = 'The schema is not checked, since "$dynamicRef" gives too many instances; nest fewer generic schemas'
    for address, schema in {one.address: one for one in document.unbound_schemas if one.in_scope}.items():
        yield Unchecked(address, "schema(s) with too many generic instances to judge", message, schema.reach)


def _unvalidated(document: ResolvedDocument) -> Iterator[Gap]:
    """The examples and patterns that a rule tried to validate and could not. Nothing new is validated here."""
    for example in vars(document).get("examples", ()):
        if (validation := vars(example).get("validation")) is None:
            continue
        if example.value is ABSENT:
            yield _example(example, "is not written out here; give it as a plain value")
        elif validation.unsure and not validation.faults:
            yield _example(example, "meets a part of its schema that cannot be judged; mend or simplify that")
    for example in document.serialised_examples:
        yield _example(example, "is text as it travels; give it as a plain value")
    for schema in document.schemas_with("pattern", everywhere=True):
        if schema.constraints and not read_pattern(schema.raw["pattern"]).is_readable:
            message = "The pattern cannot be compiled, so no value is held to it; write it in ECMA-262's syntax"
            yield Unknown(schema.value_at("pattern"), "pattern(s) that cannot be compiled", message, schema.reach)


def _example(example: Example, cause: str) -> Unknown:
    # The key for its value is what an external example lacks.
    address = Address(example.address.file, example.address.route[:-1]) if example.value is ABSENT else example.address
    return Unknown(address, _EXAMPLE, f"The example is not fully validated, since it {cause}", example.reach)
