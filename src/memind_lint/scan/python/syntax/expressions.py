"""Turns the expressions of `ast` into the tree's."""

import ast
import re
from collections.abc import Callable
from itertools import groupby
from keyword import iskeyword
from typing import Any

from memind_lint.core.address import Span
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.source import InvalidSyntaxError, parse_source
from memind_lint.scan.python.syntax.tokens import strings_and_comments
from memind_lint.scan.python.syntax.tree import END, OPAQUE, Definition, Expression

_new = tuple.__new__  # makes the commonest nodes in a third of the time that calling their class takes
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Pow: "**", ast.BitOr: "|", ast.Mod: "%"}
_ESCAPES = re.compile(r"(?a)\\(?:N\{[ -|]*\}|\w+|[\n\\'\"])").sub
_EQUALITIES = (ast.Eq, ast.NotEq, ast.In, ast.NotIn, ast.Is, ast.IsNot)


class ExpressionReader:
    def __init__(self, text: str) -> None:
        self.text, self.offset = text, 0  # what is being read, and where it stands in its file
        self.lines: list[int] = []
        self.scope = Definition("module", "", (0, 0), None)
        self.definitions = [self.scope]
        self.steps = self.scope.steps
        self.block = [END]
        self.spellings: dict[int, Span] = {}

    def start(self, node: Any) -> int:
        return self.lines[node.lineno] + node.col_offset  # type: ignore[no-any-return]

    def end(self, node: Any) -> int:
        return self.lines[node.end_lineno] + node.end_col_offset  # type: ignore[no-any-return]

    def read(self, node: Any) -> Expression:
        return _READERS.get(type(node), ExpressionReader.skim)(self, node)

    def optional(self, node: Any) -> Expression | None:
        return None if node is None else self.read(node)

    def skim(self, node: Any) -> Expression:
        for child in ast.iter_child_nodes(node):
            self.read(child)
        return OPAQUE

    def read_text(self, source: str, offset: int) -> Expression:
        """An expression that is written inside a string, at an offset."""
        if _is_name(source):  # as most are, and starting the parser takes ten times as long
            return tree.Name(source, offset)
        outer = self.text, self.offset, self.lines
        self.text, self.offset = f"({source}\n)", offset - 1
        try:
            statements, self.lines = parse_source(self.text, self.offset)
            if not (len(statements) == 1 and isinstance(statements[0], ast.Expr) and source.strip()):
                raise InvalidSyntaxError("an expression is expected", offset)
            return self.read(statements[0].value)
        finally:
            self.text, self.offset, self.lines = outer

    def bind(self, target: Expression, value: Expression | None, at: int, annotation: Expression | None = None) -> None:
        if isinstance(target, tree.DottedName) and target.name in tree.PREFIX_ATTRIBUTES and value is not None:
            self.steps.append(tree.SetPrefix(target, value, at, self.block))
        if isinstance(target, tree.Items):
            for index, item in enumerate(target.items):
                key: Expression = tree.Literal(index, (0, 0))
                if isinstance(item, tree.Spread):
                    after = index + 1 - len(target.items)
                    item, key = item.of, tree.Operator(":", [key, tree.Literal(after or None, (0, 0))])
                elif any(isinstance(one, tree.Spread) for one in target.items[:index]):
                    key = tree.Literal(index - len(target.items), (0, 0))
                self.bind(item, tree.Index(value or OPAQUE, [key]), at)
        elif isinstance(target, (tree.Name, tree.DottedName)) and (name := tree.variable_name(target)):
            span = (target.at, target.at + len(target.name))
            binding = tree.Binding(value, at, self.block, span, annotation)
            self.scope.bindings.setdefault(name, []).append(binding)

    def parameters(self, node: ast.arguments) -> list[tree.FormalParameter]:
        positional = [*node.posonlyargs, *node.args]
        defaults = [*[None] * (len(positional) - len(node.defaults)), *node.defaults]
        groups: list[tuple[str, list[Any], list[Any]]] = [
            ("", positional, defaults),
            ("*", [node.vararg], [None]),
            ("named", node.kwonlyargs, node.kw_defaults),
            ("**", [node.kwarg], [None]),
        ]
        return [
            tree.FormalParameter(one.arg, kind, self.optional(one.annotation), self.optional(default), self._key(one))
            for kind, group, values in groups
            for one, default in zip(group, values, strict=True)
            if one
        ]

    def _key(self, node: Any) -> Span:
        """The span of a parameter's name, or of a keyword."""
        start = self.start(node)
        return start, start + len(node.arg)

    def enter(self, function: Definition) -> tuple[Definition, list[tree.Step], list[int]]:
        outer = self.scope, self.steps, self.block
        self.scope, self.steps, self.block = function, function.steps, [END]
        return outer

    def _name(self, node: ast.Name) -> Expression:
        return _new(tree.Name, (node.id, self.lines[node.lineno] + node.col_offset))

    def _attribute(self, node: ast.Attribute) -> Expression:
        return _new(tree.DottedName, (self.read(node.value), node.attr, self.end(node) - len(node.attr)))

    def _constant(self, node: ast.Constant) -> Expression:
        value = node.value
        if type(value) is str and not value.isascii():
            value = value.encode(errors="replace").decode()  # no output can hold the lone surrogate in "\ud800"
        return _new(tree.Literal, (value, (self.start(node), self.end(node))))

    def _formatted(self, node: Any) -> Expression:
        """F-strings are read from the text: 3.11 cannot parse all of them, and gives no places within them."""
        parts: list[Expression] = []
        text, offset = self.text, self.offset
        for token in strings_and_comments(text, self.start(node) - offset, self.end(node) - offset):
            if token.quote and token.parts is None:
                parts.append(self.read_text(text[token.start : token.end], token.start + offset))
            for is_expression, (start, end) in token.parts or ():
                if is_expression:
                    parts.append(self.read_text(text[start:end], start + offset))
                else:
                    plain = text[start:end].replace("{{", "{").replace("}}", "}")
                    if "\\" in plain and "r" not in token.prefix:
                        plain = _unescaped(plain, start + offset)
                    parts.append(tree.Literal(plain, (start + offset, end + offset)))
        return tree.Joined(parts)

    def _call(self, node: ast.Call) -> Expression:
        at = self.end(node.func)
        while (
            at > self.offset and self.text[at - self.offset - 1] in "()[], \n"
        ):  # the callee's last word, as in `Reply[Item]()`
            at -= 1
        call = self.arguments(self.read(node.func), node.args, node.keywords, at)
        self.scope.calls.append(call)
        self.steps.append(call)
        return call

    def arguments(self, callee: Expression, given: list[ast.expr], keywords: list[ast.keyword], at: int) -> tree.Call:
        positional = [*map(self.read, given)]
        pairs: list[tuple[Expression | None, Expression]] = []
        for node in keywords:
            if node.arg:
                pairs.append((tree.Literal(node.arg, self._key(node)), self.read(node.value)))
                if node.arg in tree.RESULT_KEYWORDS:
                    self.spellings[at] = (self.start(node.value), self.end(node.value))
            else:
                # Keywords that are written out win: the table cannot hold them too, as after `kwargs.pop("prefix")`.
                pairs.insert(0, (None, self.read(node.value)))
        return _new(tree.Call, (callee, positional, _new(tree.Pairs, (pairs, at)), at))

    def _subscript(self, node: ast.Subscript) -> Expression:
        of, key = self.read(node.value), self.read(node.slice)
        index = tree.Index(of, key.items if type(key) is tree.Items and key.is_tuple and key.items else [key])
        if type(of) is tree.DottedName:
            self.scope.subscripts.append(index)
        return index

    def _slice(self, node: ast.Slice) -> Expression:
        bounds = (node.lower, node.upper, node.step)
        return tree.Operator(":", [self.optional(one) or tree.Literal(None, (0, 0)) for one in bounds])

    def _items(self, node: Any) -> Expression:
        return tree.Items([*map(self.read, node.elts)], type(node) is ast.Tuple)

    def _starred(self, node: ast.Starred) -> Expression:
        return tree.Spread(self.read(node.value))

    def _dictionary(self, node: ast.Dict) -> Expression:
        pairs = zip(map(self.optional, node.keys), map(self.read, node.values), strict=True)
        return tree.Pairs([*pairs], self.start(node))

    def _operation(self, node: ast.BinOp) -> Expression:
        """A long chain is read in a loop, since it nests as deep as it is long."""
        chain = [node]
        while type(left := chain[-1].left) is ast.BinOp:
            chain.append(left)
        result = self.read(left)
        for operator, links in groupby(reversed(chain), lambda link: _OPERATORS.get(type(link.op))):
            operands = [result, *[self.read(link.right) for link in links]]
            result = tree.Operator(operator, operands) if operator else OPAQUE
        return result

    def _logical(self, node: ast.BoolOp) -> Expression:
        operands = [*map(self.read, node.values)]
        return tree.Operator("or", operands) if type(node.op) is ast.Or else OPAQUE

    def _comparison(self, node: ast.Compare) -> Expression:
        left = self.read(node.left)
        for operator, right in zip(node.ops, map(self.read, node.comparators), strict=True):
            if type(operator) in _EQUALITIES:
                self.scope.comparisons.append((left, right))
            left = right
        return OPAQUE

    def _choice(self, node: ast.IfExp) -> Expression:
        first, test = self.read(node.body), self.read(node.test)
        return tree.Choice(test, [first, self.read(node.orelse)])

    def _comprehension(self, node: Any) -> Expression:
        clause, *inner = node.generators
        outer, self.steps = self.steps, []
        element = self.read(node.elt)
        steps, self.steps = self.steps, outer
        target, source = self.read(clause.target), self.read(clause.iter)
        outer.append(loop := tree.Loop(target, source, steps, self.start(node), [self.end(clause.iter)]))
        for rest in (*clause.ifs, *inner):
            self.read(rest)
        return tree.Comprehension(element, loop)

    def _lambda(self, node: ast.Lambda) -> Expression:
        start = self.start(node)
        function = Definition("function", "<lambda>", (start, start + len("lambda")), self.scope)
        function.parameters = self.parameters(node.args)
        self.definitions.append(function)
        outer = self.enter(function)
        function.returns.append((self.read(node.body), function.span))
        self.scope, self.steps, self.block = outer
        return tree.Lambda(function)

    def _walrus(self, node: ast.NamedExpr) -> Expression:
        target, value = self.read(node.target), self.read(node.value)
        self.bind(target, value, self.end(node))
        return value

    def _await(self, node: ast.Await) -> Expression:
        return self.read(node.value)

    def _unary(self, node: ast.UnaryOp) -> Expression:
        operand = self.read(node.operand)
        return tree.Operator("-", [tree.Literal(0, (0, 0)), operand]) if type(node.op) is ast.USub else OPAQUE

    def _yield(self, node: Any) -> Expression:
        self.scope.yields = True
        return self.skim(node)


def _is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and not iskeyword(text)


def _unescaped(text: str, offset: int) -> str:
    """The text between an f-string's fields. A backslash before a field stands for itself."""
    try:
        escaped = _ESCAPES(lambda found: found[0].encode().decode("unicode_escape"), text)
    except UnicodeDecodeError as error:
        raise InvalidSyntaxError(error.reason, offset) from None
    return escaped.encode(errors="replace").decode()


_READERS: dict[object, Callable[[ExpressionReader, Any], Expression]] = {
    ast.Name: ExpressionReader._name,
    ast.Attribute: ExpressionReader._attribute,
    ast.Constant: ExpressionReader._constant,
    ast.Call: ExpressionReader._call,
    ast.Subscript: ExpressionReader._subscript,
    ast.Slice: ExpressionReader._slice,
    ast.Starred: ExpressionReader._starred,
    ast.Dict: ExpressionReader._dictionary,
    ast.BinOp: ExpressionReader._operation,
    ast.BoolOp: ExpressionReader._logical,
    ast.Compare: ExpressionReader._comparison,
    ast.IfExp: ExpressionReader._choice,
    ast.Lambda: ExpressionReader._lambda,
    ast.NamedExpr: ExpressionReader._walrus,
    ast.Await: ExpressionReader._await,
    ast.UnaryOp: ExpressionReader._unary,
    **dict.fromkeys((ast.Yield, ast.YieldFrom), ExpressionReader._yield),
    **dict.fromkeys((ast.JoinedStr, getattr(ast, "TemplateStr", None)), ExpressionReader._formatted),
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), ExpressionReader._items),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp), ExpressionReader._comprehension),
}
