"""Hands subjects to the rules that take them."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from itertools import chain
from types import GeneratorType
from typing import Any, Protocol

from memind_lint.core.address import Address, pointer
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Severity
from memind_lint.core.gaps import Gap, Unknown, UnknownError
from memind_lint.core.problem import Problem
from memind_lint.engine.rule import Rule


class Subjects(Protocol):
    """Something to check: a document, scanned code, or the changes between two versions.

    Each subject has an `address`, and a `reach`: one bit for each of `labels` that it affects.
    """

    @property
    def labels(self) -> Sequence[str]: ...

    def subjects(self, rule: Rule) -> Iterable[Any]:
        """The subjects of the rule's type; none if that type is not among them."""

    def gaps(self) -> Iterable[Gap]:
        """All that is in scope and could not be checked. Asked after the rules have run, which may find more."""


class Listed:
    """Subjects that are at hand already, each offered to the rules that take its type."""

    labels = ()

    def __init__(self, items: Iterable[Any]) -> None:
        self._items = list(items)
        self.noted_gaps: list[Gap] = []  # those that a rule has met

    def subjects(self, rule: Rule) -> list[Any]:
        return [item for item in self._items if type(item) is rule.subject and not isinstance(item, Gap)]

    def gaps(self) -> list[Gap]:
        return [item for item in self._items if isinstance(item, Gap)] + self.noted_gaps


class Hit:
    """A problem, with the rule and the first subject that raised it."""

    __slots__ = ("problem", "reach", "rule", "severity", "subject")

    twin: "Hit | None" = None  # another rule's hit that this one stands for, and takes its fix from

    def __init__(self, rule: Rule, subject: Any, problem: Problem) -> None:
        self.rule = rule
        self.subject = subject = problem.about or subject
        self.problem = problem
        self.reach: int = subject.reach
        self.severity: Severity | None = None  # where it is not that of its rule


class RuleRun:
    """The hits of each rule, in whatever order they are asked for. The rules that replace others run at once."""

    def __init__(self, rules: Iterable[Rule], source: Subjects, contract: object) -> None:
        self._source, self._contract = source, contract
        self._found: dict[Rule, list[Hit]] = {}
        self._taken: dict[str, set[object]] = {}  # for a general rule, the places where a specific one speaks
        self.run_ahead(rule for rule in rules if rule.replaces)
        for specific, found in self._found.items():
            for general in specific.replaces if found else ():
                self._taken.setdefault(general, set()).update(hit.problem.address[:2] for hit in found)

    def run_ahead(self, rules: Iterable[Rule]) -> None:
        with redirect_stdout(sys.stderr):  # a `print` in a team's rule must not end up in the report
            for rule in rules:
                if rule not in self._found:
                    self._found[rule] = _run_rule(rule, self._source, self._contract)

    def hits(self, rule: Rule) -> list[Hit]:
        self.run_ahead([rule])
        found, taken = self._found[rule], self._taken.get(rule.id)
        return [hit for hit in found if hit.problem.address[:2] not in taken] if taken else found


def run_rules(rules: Iterable[Rule], source: Subjects, contract: object) -> list[Hit]:
    """One hit for each fault, however many subjects lead to it."""
    distinct = dict.fromkeys(rules)
    run = RuleRun(distinct, source, contract)
    return list(chain.from_iterable(map(run.hits, distinct)))


def _run_rule(rule: Rule, source: Subjects, contract: object) -> list[Hit]:
    hits: dict[object, Hit] = {}
    check, applies, takes_contract = rule.check, rule.applies, rule.takes_contract
    for subject in source.subjects(rule):
        try:
            if applies and not applies(subject):
                continue
            found = check(subject, contract) if takes_contract else check(subject)
            if found is None:
                continue
            if type(found) is not GeneratorType and not hasattr(found, "__iter__"):
                raise TypeError(f"it returned {type(found).__name__}; a rule yields Problem(place, message)")
            for problem in found:
                if not isinstance(problem, Problem) or type(problem.message) is not str:
                    raise TypeError("a rule yields Problem(place, message), where the message is a string")
                address = problem.address
                if address.file.has_aliases and type(address) is Address:
                    address = problem.address = address._replace(route=address.file.written_route(address.route))
                hit = Hit(rule, subject, problem)
                first = hits.setdefault((address, problem.message), hit)
                if first is not hit:
                    first.reach |= hit.reach
        except UnknownError:
            message = f"{rule.id} is not checked here, since a part that it needs cannot be read; mend that part"
            gap = Unknown(subject.address, "check(s) needing a part that cannot be read", message, subject.reach)
            getattr(source, "noted_gaps", []).append(gap)
        except (LintError, KeyboardInterrupt, MemoryError):
            raise
        except BaseException as error:
            raise LintError(_crash_message(rule, subject, error)) from error
    return list(hits.values())


def _crash_message(rule: Rule, subject: Any, error: BaseException) -> str:
    from traceback import extract_tb

    code = rule.check.__code__
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == code.co_filename]
    file, route, _ = subject.address
    return (
        f"rule {rule.id} crashed on {type(subject).__name__} at {file.name}#{pointer(route)}: "
        f"{type(error).__name__}: {error} ({code.co_filename}:{lines[-1] if lines else code.co_firstlineno})"
    )
