"""Runs a team's rules for documents on code. Where a rule asks for what code does not tell, there is a gap."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from memind_lint.core.errors import LintError
from memind_lint.core.gaps import Unknown, UnknownError
from memind_lint.core.problem import Problem, Problems
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit, Listed, run_rules
from memind_lint.model.node import EVERYTHING
from memind_lint.model.objects.content import ResponseNode
from memind_lint.model.objects.operation import Operation, Response
from memind_lint.model.objects.parameter import Parameter
from memind_lint.model.schema.schema import Field, Schema
from memind_lint.scan.code import Code
from memind_lint.scan.export.value import entries_of
from memind_lint.scan.keywords import LIMITS

_SHARED_SUBJECTS = (Operation, Response, Parameter, Schema, Field)
# What generators add from annotations and settings that are not read.
_DOCUMENTATION = frozenset((
    "operationId", "summary", "description", "title", "tags", "externalDocs", "example", "examples", "deprecated",
    "security", "headers", "links", "discriminator",
))  # fmt: skip
_READ_BY_THE_MODEL = ("x-nullable",)
_NOT_TOLD = "check(s) that need what code does not tell"


class _NotToldError(LintError):
    """A rule asked for a key that code does not tell."""


class _PartlyKnown(dict[str, Any]):
    """Rules in Python need not ask `knows`, so an absent key that may well be in the document stops the rule."""

    def __init__(self, written: Mapping[str, Any], untold: frozenset[str]) -> None:
        super().__init__(written)
        self._untold = untold

    def __contains__(self, key: object) -> bool:
        if super().__contains__(key):
            return True
        if key in self._untold or (str(key).startswith("x-") and key not in _READ_BY_THE_MODEL):
            raise _NotToldError
        return False

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __missing__(self, key: str) -> Any:
        _ = key in self  # stops the rule if the key is untold
        raise KeyError(key)


def runs_on_code(rule: Rule) -> bool:
    """Code does not tell which version of OpenAPI its document will have."""
    return rule.subject in _SHARED_SUBJECTS and not rule.versions


def team_hits(rules: list[Rule], code: Code) -> list[Hit]:
    document = code.export(entries_of(code.endpoints), code.exception_handlers)  # a model of their own
    for rule in rules:
        document.subjects(rule)  # listed while the model can still be read freely
    for node in document.all_nodes():
        node.raw = _PartlyKnown(node.raw, _DOCUMENTATION | (node.unknown & LIMITS))
        node.parts = _PartlyKnown(node.parts, frozenset(["headers"])) if node.kind == "response" else node.parts
    for operation in document.all_operations:
        operation.raw = operation.node.raw
    unplaced = sum(endpoint.reach for endpoint in code.endpoints if not endpoint.is_placed)

    def problems(rule: Rule) -> Problems:
        document.noted_gaps.clear()
        yield from document.problems(_cautious(rule, unplaced))
        message = f"{rule.id} is not checked here, since the code does not tell all that it needs; check the document"
        for gap in document.noted_gaps:
            if (origin := document.origin(gap.address)) and origin.address.file.path:
                code.noted_gaps.append(Unknown(origin.address, _NOT_TOLD, message, gap.reach))

    def in_code(rule: Rule) -> Rule:
        return rule._replace(subject=Code, check=lambda _: problems(rule), applies=None)

    originals = {rule.id: rule for rule in rules}
    hits = run_rules(map(in_code, rules), code, code.contract)
    for hit in hits:
        hit.rule = originals[hit.rule.id]
    return hits


def _cautious(rule: Rule, unplaced: int) -> Rule:
    """`unplaced` are the endpoints whose whole path is not known."""

    def problems(subject: Any, contract: object) -> tuple[list[Problem], bool]:
        """Also whether the rule could read all that it asked for."""
        try:
            hits = run_rules([rule], listed := Listed([subject]), contract)
        except _NotToldError:
            return [], False
        return [hit.problem for hit in hits], not listed.noted_gaps

    def check(subject: Any, contract: object) -> Problems:
        if isinstance(subject, (Operation, Response)) and subject.reach & unplaced:
            return
        found, is_whole = problems(subject, contract)
        if found and isinstance(subject, Operation):
            lasting = {one.message for one in problems(_with_every_failure(subject), contract)[0]}
            is_whole = is_whole and all(one.message in lasting for one in found)
            found = [one for one in found if one.message in lasting]
        yield from found
        if not is_whole:
            raise UnknownError

    return rule._replace(check=check, applies=None)


def _with_every_failure(operation: Operation) -> Operation:
    """Exceptions give statuses that no handler shows, so a fault must hold whichever of those there are."""
    node = ResponseNode("response", {}, operation.node.file, operation.node.route, operation.node)
    node.mark_unknown(EVERYTHING)
    other = copy(operation)
    failures = {status: Response(other, status, node) for status in ("default", *map(str, range(400, 600)))}
    other.responses = failures | operation.responses
    return other
