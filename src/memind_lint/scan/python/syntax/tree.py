"""What is kept of a parsed module: what the scanner asks about, with offsets."""

import sys
from collections.abc import Callable
from typing import NamedTuple, get_args

from memind_lint.core.address import Span
from memind_lint.scan.source_file import Declaration

END = sys.maxsize
RESULT_KEYWORDS = ("response_model", "response")
PREFIX_ATTRIBUTES = ("prefix", "url_prefix")


class Name(NamedTuple):
    name: str
    at: int


class Literal(NamedTuple):
    value: object
    span: Span


class DottedName(NamedTuple):
    of: "Expression"
    name: str
    at: int


class Index(NamedTuple):
    of: "Expression"
    keys: list["Expression"]


class Spread(NamedTuple):
    """`*items` or `**table`."""

    of: "Expression"


class Call(NamedTuple):
    callee: "Expression"
    positional: list["Expression"]
    named: "Pairs"
    at: int  # where its callee ends


class Items(NamedTuple):
    """A list, a tuple or a set."""

    items: list["Expression"]
    is_tuple: bool = False


class Pairs(NamedTuple):
    """A dictionary, or named arguments. `**table` has no key."""

    pairs: list[tuple["Expression | None", "Expression"]]
    at: int


class Joined(NamedTuple):
    """An f-string, with the strings beside it."""

    parts: list["Expression"]


class Operator(NamedTuple):
    """Operands with an operator between them. That of a slice is `:`."""

    operator: str
    operands: list["Expression"]


class Choice(NamedTuple):
    test: "Expression"
    options: list["Expression"]


class Comprehension(NamedTuple):
    element: "Expression"
    loop: "Loop"


class Lambda(NamedTuple):
    function: "Definition"


class Imported(NamedTuple):
    module: str  # with leading dots if it is relative
    member: str | None


class Mutated(NamedTuple):
    """A list or a dictionary after a statement such as `routers.append(one)` or `body["meta"] = meta`."""

    before: "Expression"
    added: "Expression"


class Element(NamedTuple):
    """The variable of a loop."""

    of: "Expression"


class Opaque(NamedTuple):
    """Anything whose value is never worked out."""


OPAQUE = Opaque()


class Binding(NamedTuple):
    """One assignment to a name. It holds from `at`, and is certain as far as `block[0]`, the end of its branch."""

    value: "Expression | Definition | None"
    at: int
    block: list[int]
    span: Span
    annotation: "Expression | None" = None


class FormalParameter(NamedTuple):
    name: str
    kind: str  # "", "named", "*" or "**"
    annotation: "Expression | None"
    default: "Expression | None"
    span: Span  # of its name


class Loop(NamedTuple):
    target: "Expression"
    source: "Expression"
    steps: list["Step"]
    start: int
    end: list[int]


class SetPrefix(NamedTuple):
    """`router.prefix = value`. It holds from `at`, and is certain as far as `block[0]`."""

    target: DottedName
    value: "Expression"
    at: int
    block: list[int]


class MatchStatement(NamedTuple):
    subject: "Expression"
    cases: list["Expression"]
    has_default: bool
    span: Span


class Definition:
    """A module, a class or a function, with all that is written directly in it."""

    def __init__(self, kind: str, name: str, span: Span, outer: "Definition | None") -> None:
        self.kind = kind
        self.name = name
        self.span = span
        self.outer = outer
        self.decorators: list[Expression] = []
        self.type_parameters: list[str] = []
        self.parameters: list[FormalParameter] = []
        self.header: Call | None = None  # a class's bases and keywords
        self.annotation: Expression | None = None
        self.clear_body()

    def clear_body(self) -> None:
        self.bindings: dict[str, list[Binding]] = {}
        self.steps: list[Step] = []  # in the order in which they would run
        self.calls: list[Call] = []
        self.returns: list[tuple[Expression, Span]] = []
        self.subscripts: list[Index] = []
        self.comparisons: list[tuple[Expression, Expression]] = []
        self.matches: list[MatchStatement] = []
        self.yields = False

    def may_hold(self, word: str) -> bool:
        """False for a body that need not be parsed to see that it lacks a word."""
        return True


class DeferredFunction(Definition):
    """A function whose body is parsed when one of the attributes that come from it is first asked for."""

    body: str
    body_at: int
    read_body: Callable[["DeferredFunction"], None]

    def may_hold(self, word: str) -> bool:
        return word in self.body

    def clear_body(self) -> None:
        pass

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") or "bindings" in vars(self):
            raise AttributeError(name)
        super().clear_body()
        self.read_body(self)
        return getattr(self, name)


class Tree(NamedTuple):
    definitions: list[Definition]  # the module comes first
    imports: list[Imported]
    declarations: list[Declaration]
    spellings: dict[int, Span]  # where result types are written, by the offset of their function or call
    on_fault: list[Callable[[str, int], None]]  # told the cause and the offset where a deferred body does not parse

    @property
    def libraries(self) -> list[str]:
        """The top-level package of each import, in order."""
        return [one.module.partition(".")[0] for one in self.imports]


Expression = (
    Name | Literal | DottedName | Index | Spread | Call | Items | Pairs | Joined | Operator | Choice | Comprehension
    | Lambda | Imported | Mutated | Element | Opaque
)  # fmt: skip
Step = Call | Definition | Loop | SetPrefix
NODE_TYPES = (*get_args(Expression), Binding, FormalParameter, Loop, Declaration)


def variable_name(target: Expression) -> str | None:
    """A name, or an attribute of one, such as `self.router`."""
    if isinstance(target, DottedName) and isinstance(target.of, Name):
        return f"{target.of.name}.{target.name}"
    return target.name if isinstance(target, Name) else None


def last_name(expression: Expression | Definition | None) -> str:
    """`get` for `router.get`, `router.get(...)` and `get[T]`."""
    while type(expression) is Call or type(expression) is Index:
        expression = expression[0]
    return expression.name if type(expression) is Name or type(expression) is DottedName else ""
