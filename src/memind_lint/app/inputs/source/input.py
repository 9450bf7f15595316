"""Code as inputs: the code itself, its files that do not parse, and each document's drift from it."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from memind_lint.app.inputs.base import Input, combined_reach, quoted_prefixes
from memind_lint.app.inputs.source.team_rules import runs_on_code, team_hits
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.policy import Policy
from memind_lint.contract.scope import ServedPath
from memind_lint.core.coverage import Coverage
from memind_lint.core.gaps import NOT_CHECKED, Exemption, Unchecked
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit, Listed
from memind_lint.engine.suppress import IdleSuppression
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Operation
from memind_lint.model.suppressions import suppressions_in
from memind_lint.scan.code import Code
from memind_lint.scan.drift.routes import Operations, Served
from memind_lint.scan.facts import Comparison, Endpoint, ExceptionHandler, Switch, Unparsed
from memind_lint.scan.subjects import JsonAnswer, JudgedEndpoint

if TYPE_CHECKING:
    from memind_lint.baseline.adapter import BaselineAdapter


class CodeInput(Input):
    kind = "code"
    subject_types = (
        Code,
        Endpoint,
        JudgedEndpoint,
        JsonAnswer,
        ServedPath,
        Comparison,
        Switch,
        ExceptionHandler,
        Unparsed,
    )

    def __init__(self, code: Code, policy: Policy, team: Collection[Rule]) -> None:
        super().__init__(code, policy, code.suppressions())
        self._code = code
        self._team = [rule for rule in policy.rules if rule in team and runs_on_code(rule)]
        self._scanned = {file.path for file in code.files.scanned}

    def takes(self, rule: Rule) -> bool:  # type: ignore[override]
        return super().takes(rule) or rule in self._team

    def hits(self) -> list[Hit]:
        return super().hits() + (team_hits(self._team, self._code) if self._team else [])

    def is_surely_unused(self, suppression: IdleSuppression) -> bool:
        """A file beyond the sources may serve routes that this run did not see, or register handlers."""
        is_undecided = self._code.files.named or any(one.doubt for one in self._code.applications)
        needs_all = suppression.rule in ("source/default-errors", "source/unregistered-handler")
        return suppression.address.file.path in self._scanned and not (needs_all and is_undecided)

    def summarise(self, part: PartialResult) -> None:
        code, checked, exempt, files = self._code, part.checked, part.exempt, self._code.files
        part.files |= self._scanned
        checked["source file"] = sum(not file.fault for file in files.scanned)
        checked["route"] = len(code.endpoints)
        checked["exception handler"] = len(code.exception_handlers) - len(code.middleware)
        for endpoint in code.all_endpoints:
            if endpoint.is_excluded:
                exempt[Exemption.EXCLUDED_ROUTE] += 1
            elif endpoint.is_exempt:
                exempt[Exemption.FIXED_ROUTE] += 1
            elif endpoint.in_scope and not endpoint.answers_json:
                exempt[Exemption.BODILESS_ROUTE] += 1
        exempt[Exemption.TEST_PATH] = len(files.passed_over)
        if not (code.all_endpoints or code.unread or code.faults):
            part.notes.append("No route was found in the code, so only the rules for clients applied to it.")
        elif code.contract.scope.prefixes and code.endpoints and not code.has_prefixed_paths:
            part.unprefixed.append("")
            listed = quoted_prefixes(self.policy)
            part.notes.append(f"Where no route lies under {listed}, the contract was applied to every route.")

    def coverage(self) -> Coverage:
        code = self._code
        prefixes: dict[str, int] = {}
        for endpoint in code.endpoints:
            prefixes[endpoint.prefix] = prefixes.get(endpoint.prefix, 0) | endpoint.reach
        unseen = sum(endpoint.reach for endpoint in code.endpoints if _is_unclear(endpoint, code))
        rules = {rule: reach & ~unseen for rule, reach in _covered(code, self.policy.rules)}
        sources = list(map(code.files.reader.name, code.files.sources))
        return Coverage("", code.labels, prefixes, rules, {}, unseen, code.title(), sources)

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.app.inputs.source.baseline import CodeAdapter

        return CodeAdapter(self._code)


class UnparsedInput(Input):
    kind = "code"

    def __init__(self, code: Code, policy: Policy) -> None:
        noun = "source file(s) with a syntax error"
        gaps = [Unchecked(one.address, noun, one.message, explained_by="source/syntax") for one in code.faults]
        super().__init__(Listed([*code.faults, *gaps]), policy)


class DriftInput(Input):
    """A document's operations, set against the routes in code."""

    kind = "drift"
    subject_types = (Served,)

    def __init__(self, document: Document, handled: set[Operation], codes: list[Code], policy: Policy) -> None:
        self._document, self._has_every_route = document, all(code.has_every_route for code in codes)
        self._ids = {rule.id for rule in policy.rules if self.takes(rule)}
        suppressions = [one for one in suppressions_in(document) if one.rule in (*self._ids, NOT_CHECKED)]
        # Code without routes, such as a client, has nothing to compare.
        has_routes = any(code.all_endpoints or code.unread or code.faults for code in codes)
        subjects = Operations(document, handled if has_routes else set(document.operations), self._has_every_route)
        super().__init__(subjects, policy, suppressions)

    def is_surely_unused(self, suppression: IdleSuppression) -> bool:
        return self._has_every_route

    def summarise(self, part: PartialResult) -> None:
        if not self._has_every_route:  # the rule judged nothing, so its suppressions may be needed yet
            own = (one.address for one in self.suppressions if one.rule in self._ids)
            part.used_suppressions |= {(address.file.path, address.route) for address in own}

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.app.inputs.source.baseline import DriftAdapter

        return DriftAdapter(self._document)


def _is_unclear(endpoint: Endpoint, code: Code) -> bool:
    handler = endpoint.handler
    is_judged = endpoint.answers_json and not handler.lacks_declaration
    return is_judged and bool(code.results.unclear_bodies(handler.answers, handler.is_rewrapped))


def _covered(code: Code, rules: Iterable[Rule]) -> Iterator[tuple[str, int]]:
    everything = sum(endpoint.reach for endpoint in code.endpoints)
    for rule in rules:
        subjects = list(rule.applicable(code.subjects(rule)))
        if rule.subject in (Comparison, Switch) and (subjects or everything):
            yield rule.id, 0
        elif (leader := rule.follows) and leader.subject is not Document:
            if judged := list(leader.applicable(code.document.subjects(leader))):
                yield rule.id, combined_reach(judged)
        elif subjects and rule.subject in (Endpoint, JudgedEndpoint, JsonAnswer, ServedPath):
            yield rule.id, combined_reach(subjects)
        elif subjects and (everything or code.exception_handlers):
            yield rule.id, everything
