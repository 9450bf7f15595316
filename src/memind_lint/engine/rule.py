"""A rule, and the decorator that makes one from a function."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, get_type_hints

from memind_lint.core.errors import LintError
from memind_lint.core.finding import Severity
from memind_lint.core.problem import Problem

Check = Callable[..., Iterable[Problem] | None]
Enabled = Literal["with group", "by default", "by id"]


class Rule(NamedTuple):
    """A check with its id and help. It is handed every subject of type `subject`; `rule` explains the options."""

    id: str
    subject: type
    check: Check
    summary: str
    why: str = ""
    severity: Severity = "error"
    having: tuple[str, ...] = ()
    everywhere: bool = False
    replaces: tuple[str, ...] = ()
    always: bool = False
    applies: Callable[[Any], object] | None = None
    examples: Any = None
    fix: str = ""  # the full dotted name of a function
    enabled: Enabled = "with group"
    reports_gaps: bool = False
    counts_under: str = ""
    follows: "Rule | None" = None
    needs_key: str = ""
    documentation_url: str = ""
    versions: tuple[str, ...] = ()  # of OpenAPI, such as "3" or "3.1"; none stands for all

    @property
    def url(self) -> str:
        """Where its help is. A rule comes with a repository and editors open its link, so only the web will do."""
        if not self.documentation_url.lower().startswith(("http://", "https://")):
            return ""
        from urllib.parse import quote

        return quote(self.documentation_url, safe="%/:?#@!$&'*+,;=", errors="replace")

    @property
    def takes_contract(self) -> bool:
        return self.check.__code__.co_argcount > 1

    @property
    def group(self) -> str:
        return self.id.partition("/")[0]

    @property
    def clause(self) -> str:
        return self.counts_under or self.group

    def applicable(self, subjects: Iterable[Any]) -> Iterable[Any]:
        return filter(self.applies, subjects) if self.applies else subjects

    def __hash__(self) -> int:
        return hash(self.id)  # not of all fields, since `examples` is a dict

    def __repr__(self) -> str:
        return f"<Rule {self.id}>"


_recordings: list[list[Rule]] = []


@contextmanager
def recording_rules() -> Iterator[list[Rule]]:
    """Collects what `rule` makes meanwhile, so that a team's rules are found even where no name holds them."""
    _recordings.append([])
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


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
    fix: str = "",
    enabled: Enabled = "with group",
    reports_gaps: bool = False,
    clause: str = "",
    follows: Rule | None = None,
    needs_key: str = "",
    documentation_url: str = "",
    versions: str | Iterable[str] = (),
) -> Callable[[Check], Rule]:
    """Make a rule from a generator of problems.

    The type of its first parameter is its subscription; a second parameter receives the contract.
    The docstring's first paragraph is the summary, and the rest says why.

    `having` passes over subjects in which none of these keys is written.
    `everywhere` adds the subjects outside the contract's scope.
    `replaces` names more general rules, which stay silent at an address where this one speaks.
    `examples` holds cases under `pass` and `fail`, for `memind-lint test`.
    `documentation_url` is the web address of its help.
    `versions` limits it to documents of these OpenAPI versions, such as "3" or "3.1".

    For built-in rules:
    `applies` picks the subjects that the rule is handed; reports count only those as checked.
    `fix` names a function in the `fixes` module of the rule's group.
    `always` marks a rule that cannot be deselected, suppressed or baselined.
    `enabled` says what switches the rule on: its group's level, nothing at all, or only a level under its own id.
    `reports_gaps` keeps the rule on beside a `--select`, since it reports what the selected rules could not look at.
    `clause` names the group under which reports count the rule, if that is not its own.
    `follows` is the rule on documents whose level, on or off, this one has unless it is given its own.
    `needs_key` keeps the rule off under a profile without this key.
    """

    def make(check: Check) -> Rule:
        paragraphs = [" ".join(text.split()) for text in (check.__doc__ or id).split("\n\n") if text.strip()]
        made_rule = Rule(
            id,
            _subject_type(id, check),
            check,
            summary=paragraphs[0],
            why="\n\n".join(paragraphs[1:]),
            severity=follows.severity if follows else severity,
            having=(having,) if isinstance(having, str) else having,
            everywhere=everywhere,
            replaces=replaces,
            always=always,
            applies=applies,
            examples=examples,
            fix=fix and f"{check.__globals__['__package__']}.fixes.{fix}",
            enabled=enabled,
            reports_gaps=reports_gaps,
            counts_under=clause or (follows.clause if follows else ""),
            follows=follows,
            needs_key=needs_key,
            documentation_url=documentation_url,
            versions=tuple(map(str, [versions] if isinstance(versions, (str, int, float)) else versions)),
        )
        if _recordings:
            _recordings[-1].append(made_rule)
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
