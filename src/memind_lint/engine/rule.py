"""A rule, and the decorator that makes one from a function."""

from collections.abc import Callable, Iterable
from typing import Any, get_type_hints

from memind_lint.core.errors import LintError
from memind_lint.core.finding import Severity
from memind_lint.core.problem import Problem

Check = Callable[..., Iterable[Problem] | None]


class Rule:
    """A check with its id and help. It is handed every subject of type `subject`."""

    def __init__(
        self,
        id: str,
        subject: type,
        check: Check,
        *,
        summary: str,
        why: str = "",
        severity: Severity = "error",
        having: tuple[str, ...] = (),
        everywhere: bool = False,
        replaces: tuple[str, ...] = (),
        always: bool = False,
        applies: Callable[[Any], object] | None = None,
        examples: Any = None,
    ) -> None:
        self.id = id
        self.subject = subject
        self.check = check
        self.takes_contract = check.__code__.co_argcount > 1
        self.summary = summary
        self.why = why
        self.severity = severity
        self.having = having
        self.everywhere = everywhere
        self.replaces = replaces
        self.always = always
        self.applies = applies
        self.examples = examples

    @property
    def group(self) -> str:
        return self.id.partition("/")[0]

    def __repr__(self) -> str:
        return f"<Rule {self.id}>"


made: list[Rule] = []  # all that `rule` has made, so that a team's are found even where no name holds them


def rule(
    id: str,
    *,
    severity: Severity = "error",
    having: str | tuple[str, ...] = (),
    everywhere: bool = False,
    replaces: tuple[str, ...] = (),
    always: bool = False,
    applies: Callable[[Any], object] | None = None,
    examples: Any = None,
) -> Callable[[Check], Rule]:
    """Make a rule from a generator of problems.

    The type of its first parameter is its subscription; a second parameter receives the contract.
    The docstring's first paragraph is the summary, and the rest says why.

    `having` passes over subjects in which none of these keys is written.
    `everywhere` adds the subjects outside the contract's scope.
    `replaces` names more general rules, which stay silent at an address where this one speaks.
    `always` marks a rule that cannot be deselected, suppressed or baselined.
    `applies` tells the subjects that the rule has something to say about; reports count only those as checked.
    `examples` holds cases under `pass` and `fail`, for `memind-lint test`.
    """

    def make(check: Check) -> Rule:
        paragraphs = [" ".join(text.split()) for text in (check.__doc__ or id).split("\n\n") if text.strip()]
        made_rule = Rule(
            id,
            _subject_type(id, check),
            check,
            summary=paragraphs[0],
            why="\n\n".join(paragraphs[1:]),
            severity=severity,
            having=(having,) if isinstance(having, str) else having,
            everywhere=everywhere,
            replaces=replaces,
            always=always,
            applies=applies,
            examples=examples,
        )
        made.append(made_rule)
        return made_rule

    return make


def _subject_type(id: str, check: Check) -> type:
    first = check.__code__.co_varnames[0] if check.__code__.co_argcount else ""
    subject = check.__annotations__.get(first)
    if isinstance(subject, str):
        subject = get_type_hints(check)[first]
    if not isinstance(subject, type):
        raise LintError(f"rule {id}: give its first parameter a type, such as `operation: Operation`")
    return subject
