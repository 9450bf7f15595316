"""A parsed file, and what a name in it is bound to."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from memind_lint.core.words import quote
from memind_lint.scan.source_file import Declaration, SourceFile
from memind_lint.scan.suppressions import MARKER

# TSX holds JavaScript and JSX too. Only a `.ts` file can have a cast such as `<T>value`.
_TSX, _TYPESCRIPT = (
    Language(tree_sitter_typescript.language_tsx()),
    Language(tree_sitter_typescript.language_typescript()),
)
_NOT_ASCII = re.compile(r"[^\0-\x7f]").sub
_NAMED = (
    "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration",
    "enum_declaration", "method_definition", "public_field_definition", "variable_declarator",
)  # fmt: skip
_HOLDS_DECLARATIONS = ("export_statement", "lexical_declaration", "variable_declaration")
_HOLDS_NAMES = (
    *_HOLDS_DECLARATIONS, "formal_parameters", "object_pattern", "array_pattern", "rest_pattern", "import_statement",
    "import_clause", "named_imports", "namespace_import", "switch_case",
)  # fmt: skip
# The field of each kind of node in which it binds names.
_BINDS = {
    **dict.fromkeys(_NAMED, "name"), "required_parameter": "pattern", "optional_parameter": "pattern",
    "pair_pattern": "value", "assignment_pattern": "left", "object_assignment_pattern": "left",
}  # fmt: skip
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def bare(node: Node) -> Node:
    """An expression without parentheses and casts."""
    while node.type in (*_TRANSPARENT, "type_assertion") and (inner := parts(node)):
        node = inner[-1 if node.type == "type_assertion" else 0]
    return node


class Script:
    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self._is_typescript = file.path.endswith(("ts", "tsx"))
        # One byte for each character keeps the tree's offsets those of the text.
        plain = (
            file.text if file.text.isascii() else _NOT_ASCII(lambda one: " " if one[0].isspace() else "_", file.text)
        )
        self.root = Parser(_TYPESCRIPT if file.path.endswith("ts") else _TSX).parse(plain.encode()).root_node
        self._names = cache(self._names_in)
        comments = [one.byte_range for one in self._comments()] if MARKER in file.text else []
        file.outline(self._declarations(), comments)

    def require(self, offsets: Iterable[int] | None) -> None:
        """Fail the file if a statement at one of some offsets does not parse; without offsets, if any does not.

        An error elsewhere hides nothing, and may be syntax that the grammar lacks, such as Flow's.
        """
        for node in (one for one in self.root.children or [self.root] if one.has_error or self.root.is_error):
            if not self.file.fault and (
                offsets is None or any(node.start_byte <= at < node.end_byte for at in offsets)
            ):
                while inner := next((one for one in node.children if one.has_error), None):
                    node = inner
                shown = self.text(node).strip().partition("\n")[0][:40]
                cause = f"{quote(node.type)} is missing" if node.is_missing else f"the parser stopped at {quote(shown)}"
                self.file.fail("TypeScript" if self._is_typescript else "JavaScript", cause, node.start_byte)

    def text(self, node: Node | None) -> str:
        return self.file.text[node.start_byte : node.end_byte] if node else ""

    def around(self, pattern: str) -> Iterator[Node]:
        """The node around each token that matches a pattern. Searching the text is quicker than a walk."""
        for match in re.finditer(pattern, self.file.text):
            token = self.root.descendant_for_byte_range(*match.span())
            if token and token.parent and token.byte_range == match.span():
                yield token.parent

    def _comments(self) -> Iterator[Node]:
        for match in re.finditer(r"/[/*]", self.file.text):
            token = self.root.descendant_for_byte_range(*match.span())
            if token and token.type == "comment" and token.start_byte == match.start():
                yield token

    def _declarations(self) -> Iterator[Declaration]:
        """What is declared at the top of the file, and the members of its classes."""
        pending = [(one, one) for one in parts(self.root)]
        for node, whole in pending:
            if node.type in _HOLDS_DECLARATIONS:
                inner = parts(node)
                pending += [(one, whole if one == inner[-1] and len(inner) == 1 else one) for one in inner]
            elif node.type in _NAMED and (name := node.child_by_field_name("name")):
                yield Declaration(" ".join(self.text(name).split()), whole.start_byte, whole.end_byte)
                if "class" in node.type:
                    pending += [(one, one) for one in parts(node.child_by_field_name("body"))]

    def binding(self, name: str, use: Node) -> Node | None:
        """The name as it is written where it is declared, in the innermost scope around a use that has it."""
        scope: Node | None = use
        while scope and name not in self._names(scope):
            scope = scope.parent
        return self._names(scope)[name] if scope else None

    def _names_in(self, scope: Node) -> dict[str, Node]:
        is_block = scope.type in ("program", "statement_block", "switch_body")
        fields = ("left",) if scope.type == "for_in_statement" else ("parameters", "parameter", "initializer")
        pending = list(filter(None, map(scope.child_by_field_name, fields))) if not is_block else parts(scope)
        found: dict[str, Node] = {}
        for node in pending:
            if node.type in ("identifier", "shorthand_property_identifier_pattern"):
                if not (node.parent and node.parent.type in ("export_statement", "switch_case")):
                    found.setdefault(self.text(node), node)
            elif node.type == "import_specifier":
                pending += parts(node)[-1:]
            elif node.type in _HOLDS_NAMES:
                pending += parts(node)
            elif node.type in _BINDS:
                pending += filter(None, [node.child_by_field_name(_BINDS[node.type])])
        return found
