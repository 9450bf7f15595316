"""A parsed Java file and the types that it declares."""

import re
from collections.abc import Iterator
from functools import cache, partial

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.core.words import quote
from memind_lint.scan.languages import JAVA
from memind_lint.scan.source_file import Declaration, SourceFile
from memind_lint.scan.suppressions import MARKER

_LANGUAGE = Language(tree_sitter_java.language())
TYPE_KINDS = (
    "class_declaration",
    "interface_declaration",
    "record_declaration",
    "enum_declaration",
    "annotation_type_declaration",
)
CALLABLES = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
_FIELDS = ("field_declaration", "constant_declaration")
_COMMENTS = ("line_comment", "block_comment")
_NOT_ASCII = re.compile(r"[^\0-\x7f]").sub
# Java that is newer than the grammar. What is blanked out or joined up here has no bearing on any rule.
_TOO_NEW = re.compile(
    r"(?m)^import\s+module\s+[\w.]+\s*;"
    r"|(?<=\bcase )\s*(?:\w+\.)+(?=\w+\()|(?<=\binstanceof )\s*(?:\w+\.)+(?=\w+\()|(?<=\bcase )\s*final\b"
    r"|(?<= _),\s*[\w.]+ _\b|@\w+\s*(?=\.\.\.)|\b(?:super|this)(?=\()"
).sub


def parts(node: Node | None) -> list[Node]:
    """A node's named children other than comments."""
    return [child for child in node.named_children if child.type not in _COMMENTS] if node else []


def child(node: Node | None, kind: str) -> Node | None:
    for one in node.children if node else ():
        if one.type == kind:
            return one
    return None


def within(node: Node | None, stop: tuple[str, ...] = ()) -> Iterator[Node]:
    """The node and all below it, in source order, without entering nodes of the kinds in `stop`."""
    pending = [node] if node else []
    while pending:
        yield (current := pending.pop())
        if current.type not in stop:
            pending += reversed(current.named_children)


def enclosing(node: Node, kinds: tuple[str, ...]) -> Node | None:
    above = node.parent
    while above and above.type not in kinds:
        above = above.parent
    return above


def arguments(node: Node) -> list[Node]:
    return parts(node.child_by_field_name("arguments"))


def parameters(node: Node) -> list[Node]:
    return [one for one in parts(node.child_by_field_name("parameters")) if one.type != "receiver_parameter"]


class Unit:
    def __init__(self, file: SourceFile) -> None:
        self.file = file
        # One byte for each character keeps the tree's offsets those of the text.
        source = file.text if file.text.isascii() else _NOT_ASCII("_", file.text)
        self.root = Parser(_LANGUAGE).parse(source.encode()).root_node
        if self.root.has_error:
            plainer = _TOO_NEW(
                lambda match: "_" * len(match[0]) if match[0] in ("super", "this") else " " * len(match[0]), source
            )
            self.root = Parser(_LANGUAGE).parse(plainer.encode()).root_node
        self.package = ""
        self.imports: dict[str, str] = {}
        self.wildcards: list[str] = []
        self.types: dict[str, TypeDeclaration] = {}
        self.owner = cache(self._owner)
        self.type_of = cache(partial(TypeDeclaration, self))
        self.every_annotation = cache(self._every_annotation)
        if self.root.has_error:
            self._fail()
            return
        comments = [one for one in within(self.root) if one.type in _COMMENTS] if MARKER in file.text else []
        file.outline(self._declarations(), [one.byte_range for one in comments])
        for node in self.root.named_children:
            if node.type in TYPE_KINDS:
                self.types[self.name(node)] = self.type_of(node)
            elif node.type in ("package_declaration", "import_declaration"):
                self._read_header(node)

    def _read_header(self, node: Node) -> None:
        name = "".join(self.text(child(node, "scoped_identifier") or child(node, "identifier")).split())
        if node.type == "package_declaration":
            self.package = name
        elif child(node, "asterisk"):
            self.wildcards.append(name)
        else:
            self.imports[name.rpartition(".")[2]] = name

    def _fail(self) -> None:
        node = self.root
        while inner := next((one for one in node.children if one.has_error), None):
            node = inner
        shown = self.text(node).strip().partition("\n")[0][:40]
        cause = f"{quote(node.type)} is missing" if node.is_missing else f"the parser stopped at {quote(shown)}"
        self.file.fail(JAVA.title, cause, node.start_byte)

    def _declarations(self) -> Iterator[Declaration]:
        pending = [node for node in self.root.named_children if node.type in TYPE_KINDS]
        for node in pending:
            named = node.child_by_field_name("declarator") or node
            if named.child_by_field_name("name"):
                yield Declaration(self.name(named), node.start_byte, node.end_byte)
            if node.type in TYPE_KINDS:
                pending += [*parameters(node), *members_of(node)]

    def text(self, node: Node | None) -> str:
        return self.file.text[node.start_byte : node.end_byte] if node else ""

    def name(self, node: Node) -> str:
        return self.text(node.child_by_field_name("name"))

    def address(self, node: Node, detail: str = "") -> Address:
        """The address of a declaration's name, or of any other node as a `detail`."""
        return self.file.address((node if detail else node.child_by_field_name("name") or node).byte_range, detail)

    def named_types(self) -> list["TypeDeclaration"]:
        """The file's types, nested ones included, without those that are local to a method."""
        return [self.type_of(one) for one in within(self.root, stop=CALLABLES) if one.type in TYPE_KINDS]

    def type_variables(self, declaration: Node) -> list[str]:
        declared = parts(declaration.child_by_field_name("type_parameters"))
        return [self.text(child(one, "type_identifier")) for one in declared]

    def _owner(self, node: Node) -> "TypeDeclaration | None":
        """The type in whose declaration a node stands."""
        declaration = enclosing(node, TYPE_KINDS)
        return self.type_of(declaration) if declaration else None

    def annotations(self, node: Node) -> dict[str, "Annotation"]:
        return dict(self.every_annotation(node))

    def _every_annotation(self, node: Node) -> list[tuple[str, "Annotation"]]:
        """Each with its simple name, repeated ones too."""
        written = [one for one in parts(_modifiers(node)) if one.type.endswith("annotation")]
        return [(self.name(one).rpartition(".")[2], Annotation(self, one)) for one in written]


def members_of(declaration: Node) -> list[Node]:
    members = parts(declaration.child_by_field_name("body"))
    return [
        one for member in members for one in (parts(member) if member.type == "enum_body_declarations" else [member])
    ]


def has_modifier(node: Node, word: str) -> bool:
    return bool(child(_modifiers(node), word))


def _modifiers(node: Node) -> Node | None:
    """They always come first, so the other children need not be made."""
    first = node.child(0) if node.child_count else None
    return first if first and first.type == "modifiers" else None


class Annotation:
    """`use` is the project's own annotation that carries this one. The elements that are written there come first."""

    def __init__(self, unit: Unit, node: Node, use: "Annotation | None" = None) -> None:
        self.unit = unit
        self.node = node
        self._use = use

    def sites(self, *names: str) -> list[tuple[Node, Unit]]:
        return (self._use and self._use.sites(*names)) or [(one, self.unit) for one in self.values(*names)]

    def values(self, *names: str) -> list[Node]:
        """What is given for the first of these elements that is written; an array gives its items."""
        for written in arguments(self.node):
            is_pair = written.type == "element_value_pair"
            if (self.unit.text(written.child_by_field_name("key")) if is_pair else "value") in names:
                value = (written.child_by_field_name("value") if is_pair else None) or written
                return parts(value) if value.type == "element_value_array_initializer" else [value]
        return []

    def word(self, *names: str) -> str:
        """An element as it is written."""
        return " ".join(map(self.unit.text, self.values(*names)))

    def choice(self, *names: str) -> str:
        """An element that is a boolean or an enum's constant, without what qualifies it."""
        return self.word(*names).rpartition(".")[2]

    def inner(self, *names: str) -> list["Annotation"]:
        """The annotations that are given for an element."""
        return [Annotation(self.unit, one) for one in self.values(*names) if one.type.endswith("annotation")]


Annotations = dict[str, Annotation]


def chosen(annotations: Annotations, name: str, element: str = "value") -> str:
    """`Annotation.choice`, or nothing if there is no such annotation."""
    return annotations[name].choice(element) if name in annotations else ""


class TypeDeclaration:
    def __init__(self, unit: Unit, node: Node) -> None:
        self.unit = unit
        self.node = node
        self.name = unit.name(node)
        self.kind = node.type.removesuffix("_declaration")
        self.members = members = members_of(node)
        self.variables = unit.type_variables(node)
        self.methods = [one for one in members if one.type == "method_declaration"]
        self.constructors = [one for one in members if one.type == "constructor_declaration"]
        self.constants = {unit.name(one): one for one in members if one.type == "enum_constant"}

    @cached_property
    def annotations(self) -> dict[str, Annotation]:
        return self.unit.annotations(self.node)

    @cached_property
    def nested(self) -> dict[str, "TypeDeclaration"]:
        return {self.unit.name(one): self.unit.type_of(one) for one in self.members if one.type in TYPE_KINDS}

    @cached_property
    def supertypes(self) -> list[Node]:
        """The superclass, if there is one, and then the interfaces."""
        listed = child(self.node, "super_interfaces") or child(self.node, "extends_interfaces")
        return [*parts(child(self.node, "superclass")), *parts(child(listed, "type_list"))]

    @cached_property
    def fields(self) -> dict[str, tuple[Node, Node]]:
        """Each field or record component: the node that has its type and modifiers, and the one that has its name."""
        found = [(one, one) for one in parameters(self.node)]
        for one in self.members:
            if one.type in _FIELDS:
                found += [(one, named) for named in one.children_by_field_name("declarator")]
        return {self.unit.name(named): (declared, named) for declared, named in found}
