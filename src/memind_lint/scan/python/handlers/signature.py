"""What a function takes, whichever route it serves. Many routes share each dependency, so it is read once."""

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.scan.python.evaluate.classes import foreign_origins
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Frame,
    Unevaluated,
    Value,
    arguments_of,
    foreign_name,
    is_none,
    options,
)
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Definition, FormalParameter
from memind_lint.scan.python.types.declarations import Declaration
from memind_lint.scan.python.types.library_types import is_response

PROVIDED = ("Depends", "Security")
_INJECTED = ("Dependency", "DependencyKwarg", "NamedDependency")
_REQUESTS = ("Request", "WebSocket", "HTTPConnection", "BackgroundTasks", "SecurityScopes")
_RAW_READS = {"query_params", "json", "form", "body", "stream", "GET", "POST", "FILES"}


class Taken:
    """A parameter, or a field that a constructor takes. `provider` is the dependency that gives its value, if any."""

    def __init__(self, name: str, declaration: Declaration, address: Address, evaluator: Evaluator) -> None:
        self.name, self.declaration, self.address = name, declaration, address
        self.provider: Value | None = None
        for marker in (declaration.assigned or UNKNOWN, *declaration.markers):
            if given := arguments_of(marker, *PROVIDED):
                stated = evaluator.force(given.get("dependency", 0) or declaration.type)
                self.provider = declaration.type if is_none(stated) else stated
                break

    @cached_property
    def is_given_by_framework(self) -> bool:
        declaration = self.declaration
        if any(foreign_name(one) in _INJECTED for one in (*declaration.markers, declaration.type)):
            return True
        declared = options(declaration.type)
        return any(is_response(one) or any(at.last in _REQUESTS for at in foreign_origins(one)) for one in declared)


class Signature:
    """Of a function that is defined in a frame."""

    def __init__(self, evaluator: Evaluator, function: Definition, frame: Frame, is_bound: bool) -> None:
        named = [one for one in function.parameters if one.kind in ("", "named")]
        has_receiver = named and (is_bound or named[0].name in ("self", "cls"))
        self.parameters = [_taken(one, frame, evaluator) for one in (named[1:] if has_receiver else named)]
        reads = (*function.calls, *function.subscripts) if function.may_hold("req") else ()
        self.reads_request = any(_reads_request(one[0]) for one in reads)


def _taken(parameter: FormalParameter, frame: Frame, evaluator: Evaluator) -> Taken:
    name, _, annotation, written_default, span = parameter
    default = None if written_default is None else evaluator.evaluate(written_default, frame)
    provider = default and (given := arguments_of(default, *PROVIDED)) and given.get("dependency", 0)
    if provider and not is_none(evaluator.force(provider)):
        annotation = None  # it says nothing of the request, and its module is often large
    declared = evaluator.foreign("typing.Any") if annotation is None else Unevaluated(annotation, frame)
    return Taken(name, Declaration(declared, default, evaluator), frame.file.address(span, name), evaluator)


def _reads_request(written: tree.Expression) -> bool:
    """Whether an expression takes parameters or a body from the request itself, as `request.query_params.get` does."""
    while isinstance(written, tree.DottedName):
        if written.name in _RAW_READS and tree.last_name(written.of) in ("request", "req"):
            return True
        written = written.of
    return False
