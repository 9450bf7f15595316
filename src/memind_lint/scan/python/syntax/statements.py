"""Keeps of the statements of `ast` what can matter."""

import ast
import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.expressions import ExpressionReader
from memind_lint.scan.python.syntax.tokens import list_items
from memind_lint.scan.python.syntax.tree import END, OPAQUE, Definition, Expression
from memind_lint.scan.source_file import Declaration

_HEADER = re.compile(r"(?:async[\s\\]+)?(?:def|class|type)[\s\\]+([^\s\\(\[:=]+)[\s\\]*(\[)?").match
_TYPE_PARAMETER = re.compile(r"(?>[\s*]|#.*)*+(\w+)").match


class StatementReader(ExpressionReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.imports: list[tree.Imported] = []
        self.declarations: list[Declaration] = []
        # What reads each body that was left out of the text, by the offset of the placeholder.
        self.deferred: dict[int, Callable[[tree.DeferredFunction], None]] = {}
        self.on_fault: list[Callable[[str, int], None]] = []

    def run(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            _READERS.get(type(node), StatementReader.skim)(self, node)

    def run_body(self, definition: Definition, statements: list[ast.stmt]) -> None:
        outer = self.enter(definition)
        self.run(statements)
        self.scope, self.steps, self.block = outer

    def _branch(self, body: list[ast.stmt]) -> None:
        if body:
            outer, self.block = self.block, [self.end(body[-1])]
            self.run(body)
            self.block = outer

    def _expression(self, node: ast.Expr) -> None:
        if type(call := self.read(node.value)) is not tree.Call:
            return
        callee, given, end = call.callee, call.positional, self.end(node)
        if type(callee) is tree.DottedName:
            owner, method = callee.of, callee.name
            if method in ("append", "add", "insert"):
                self._change(owner, tree.Items(given[-1:]), end)
            elif method == "extend":
                self._change(owner, tree.Items([tree.Spread(one) for one in given]), end)
            elif method == "update":
                self._change(owner, tree.Pairs([*((None, one) for one in given), *call.named.pairs], call.at), end)
            elif method == "setdefault" and len(given) == 2:
                self._change(owner, tree.Pairs([(given[0], given[1]), (None, owner)], call.at), end)
        match call:
            case tree.Call(tree.Name("setattr"), [owner, tree.Literal(name, span), value]):
                if name in tree.PREFIX_ATTRIBUTES:
                    self.bind(tree.DottedName(owner, str(name), span[0]), value, end)

    def _change(self, owner: Expression, added: Expression, at: int) -> None:
        """What is added in any branch counts as added, or each `if` would double the alternatives."""
        if isinstance(owner, tree.Index) and len(owner.keys) == 1:
            self._change(owner.of, tree.Pairs([(owner.keys[0], tree.Mutated(owner, added))], at), at)
        elif earlier := self.scope.bindings.get(name := tree.variable_name(owner) or ""):
            earlier.append(earlier[-1]._replace(value=tree.Mutated(owner, added), at=at))
        elif any(parameter.name == name for parameter in self.scope.parameters):
            self.scope.bindings[name] = [tree.Binding(tree.Mutated(owner, added), at, [END], self.scope.span)]

    def _assign(self, node: ast.Assign) -> None:
        targets, value, end = [*map(self.read, node.targets)], self.read(node.value), self.end(node)
        for target in targets:
            if isinstance(target, tree.Index) and len(target.keys) == 1:
                self._change(target.of, tree.Pairs([(target.keys[0], value)], end), end)
            self.bind(target, value, end)
        self._declare_variable(targets[0], end)

    def _annotated(self, node: ast.AnnAssign) -> None:
        target, end = self.read(node.target), self.end(node)
        if type(target) is tree.Name and target.name == "type" and _HEADER(self.text, target.at):
            self._type_alias(node)  # as `newer_syntax` has rewritten it
            return
        annotation = self.read(node.annotation)
        self.bind(target, self.optional(node.value), end, annotation)
        self._declare_variable(target, end)

    def _declare_variable(self, target: Expression, end: int) -> None:
        if isinstance(target, tree.Name) and self.scope.kind != "function":
            self.declarations.append(Declaration(target.name, target.at, end))

    def _augmented(self, node: ast.AugAssign) -> None:
        target, value = self.read(node.target), self.read(node.value)
        operator = {ast.Add: "+", ast.BitOr: "|"}.get(type(node.op))
        self.bind(target, tree.Operator(operator, [target, value]) if operator else OPAQUE, self.end(node))

    def _header(self, kind: str, node: Any, make: type[Definition] = Definition) -> Definition:
        """A definition with its name and type parameters. Only the text has the place of one, and in 3.11 the other."""
        header = _HEADER(self.text, self.start(node))
        assert header
        defined = make(kind, normalize("NFKC", header[1]), header.span(1), self.scope)
        if header[2]:
            names = (_TYPE_PARAMETER(self.text, *item) for item in list_items(self.text, header.start(2)))
            defined.type_parameters = [normalize("NFKC", name[1]) for name in names if name]
        return defined

    def _type_alias(self, node: Any) -> None:
        alias = self._header("alias", node)
        alias.annotation = self.read(node.value)
        self._define(alias, alias.span[0], self.end(node))

    def _definition(self, node: Any) -> None:
        earlier = len(self.steps)
        read_body = self.deferred.pop(self.start(node.body[0]), None) if len(node.body) == 1 else None
        kind = "class" if type(node) is ast.ClassDef else "function"
        defined = self._header(kind, node, tree.DeferredFunction if read_body else Definition)
        defined.decorators = [*map(self.read, node.decorator_list)]
        del self.steps[earlier:]  # they are applied with the definition, and are not steps of their own
        if defined.kind == "class":
            defined.header = self.arguments(OPAQUE, node.bases, node.keywords, defined.span[1])
        else:
            defined.parameters = self.parameters(node.args)
            if node.returns:
                defined.annotation = self.read(node.returns)
                self.spellings[defined.span[0]] = (self.start(node.returns), self.end(node.returns))
        self.definitions.append(defined)
        if isinstance(defined, tree.DeferredFunction) and read_body:
            defined.body_at, defined.read_body = self.start(node.body[0]), read_body
            defined.body = self.text[defined.body_at : self.end(node)]
        else:
            self.run_body(defined, node.body)
        self.steps.append(defined)
        start = self.text.rfind("@", 0, self.start(node.decorator_list[0])) if defined.decorators else self.start(node)
        self._define(defined, start, self.end(node))

    def _define(self, defined: Definition, start: int, end: int) -> None:
        self.scope.bindings.setdefault(defined.name, []).append(tree.Binding(defined, end, self.block, defined.span))
        self.declarations.append(Declaration(defined.name, start, end))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        origin = "." * node.level + (node.module or "") if isinstance(node, ast.ImportFrom) else None
        for alias in node.names:
            name, end = alias.name, self.end(alias)
            bound = alias.asname or name.partition(".")[0]
            if origin is None:
                imported = tree.Imported(name if alias.asname else bound, None)
            else:
                imported = tree.Imported(origin, None if name == "*" else name)
            self.imports.append(imported)
            binding = tree.Binding(imported, end, self.block, (end - len(bound), end))
            self.scope.bindings.setdefault(bound, []).append(binding)

    def _return(self, node: ast.Return) -> None:
        start = self.start(node)
        span = (start, start + len("return"))
        self.scope.returns.append((self.optional(node.value) or tree.Literal(None, span), span))

    def _if(self, node: ast.If | ast.While) -> None:
        while True:  # a chain of `elif` nests as deep as it is long
            self.read(node.test)
            self._branch(node.body)
            if not (len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If)):
                return self._branch(node.orelse)
            node = node.orelse[0]

    def _for(self, node: ast.For) -> None:
        target, source = self.read(node.target), self.read(node.iter)
        self.steps.append(loop := tree.Loop(target, source, [], self.end(node.iter), [self.end(node.body[-1])]))
        outer = self.steps, self.block
        self.steps, self.block = loop.steps, loop.end
        self.bind(target, tree.Element(source), loop.start)
        self.run(node.body)
        self.steps, self.block = outer
        self._branch(node.orelse)

    def _with(self, node: ast.With) -> None:
        for item in node.items:
            self.read(item.context_expr)
            if item.optional_vars:
                self.bind(self.read(item.optional_vars), OPAQUE, self.end(item.optional_vars))
        self.run(node.body)

    def _try(self, node: ast.Try) -> None:
        self.run(node.body)
        for handler in node.handlers:
            self.optional(handler.type)
            if handler.name:
                at = self.end(handler.type)
                self.bind(tree.Name(handler.name, at), OPAQUE, at)
            self._branch(handler.body)
        self._branch(node.orelse)
        self._branch(node.finalbody)

    def _match(self, node: ast.Match) -> None:
        start, subject = self.start(node), self.read(node.subject)
        cases: list[Expression] = []
        has_default = False
        for case in node.cases:
            for pattern in case.pattern.patterns if isinstance(case.pattern, ast.MatchOr) else [case.pattern]:
                has_default |= _takes_any_string(pattern) and not case.guard
                if isinstance(pattern, ast.MatchValue):
                    cases.append(self.read(pattern.value))
                    self.scope.comparisons.append((subject, cases[-1]))
            self.optional(case.guard)
            self._branch(case.body)
        self.scope.matches.append(tree.MatchStatement(subject, cases, has_default, (start, start + len("match"))))


def _takes_any_string(pattern: ast.pattern) -> bool:
    if isinstance(pattern, ast.MatchAs):
        return pattern.pattern is None or _takes_any_string(pattern.pattern)
    return isinstance(pattern, ast.MatchClass) and getattr(pattern.cls, "id", None) == "str"


_READERS: dict[object, Callable[[StatementReader, Any], object]] = {
    ast.Expr: StatementReader._expression,
    ast.Assign: StatementReader._assign,
    ast.AnnAssign: StatementReader._annotated,
    ast.AugAssign: StatementReader._augmented,
    ast.Return: StatementReader._return,
    ast.Match: StatementReader._match,
    getattr(ast, "TypeAlias", None): StatementReader._type_alias,
    **dict.fromkeys((ast.For, ast.AsyncFor), StatementReader._for),
    **dict.fromkeys((ast.With, ast.AsyncWith), StatementReader._with),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), StatementReader._definition),
    **dict.fromkeys((ast.Import, ast.ImportFrom), StatementReader._import),
    **dict.fromkeys((ast.If, ast.While), StatementReader._if),
    **dict.fromkeys((ast.Try, ast.TryStar), StatementReader._try),
}
