"""Recordings as an input. A fault is reported once for each route, and nothing else of the recording is shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memind_lint.app.inputs.base import Input, combined_reach
from memind_lint.app.inputs.traffic.recording import Recording
from memind_lint.app.inputs.traffic.seen import seen_in, sentences
from memind_lint.app.partial_result import PartialResult
from memind_lint.app.policy import Policy
from memind_lint.core.address import Address, KeyPath
from memind_lint.core.coverage import Coverage
from memind_lint.core.finding import Finding
from memind_lint.core.reach import Reach
from memind_lint.core.words import counted, joined, quote
from memind_lint.engine.run import Hit
from memind_lint.har.exchange import HIDDEN, Exchange
from memind_lint.har.file import BODY, BODY_DEPTH, ENTRY_DEPTH
from memind_lint.har.route import Route

if TYPE_CHECKING:
    from memind_lint.baseline.adapter import BaselineAdapter

_MOST_TESTS = 3


class TrafficInput(Input):
    kind = "traffic"
    subject_types = (Exchange,)

    def __init__(self, recording: Recording, policy: Policy) -> None:
        super().__init__(recording, policy)
        self._recording = recording
        self._exchanges = {one.address[:2]: one for one in recording.exchanges}
        self._labels = {one: document.labels for document in recording.documents for one in document.all_operations}
        self._applied: dict[str, set[Route]] = {}  # by rule, where the coverage was asked for

    def hits(self) -> list[Hit]:
        faults: dict[object, list[Hit]] = {}
        for hit in _most_specific(super().hits()):
            problem = hit.problem
            problem.known_as, problem.values = _identity(hit), problem.values or ()
            faults.setdefault((hit.rule, problem.known_as, problem.values), []).append(hit)
        return list(map(_merged, faults.values()))

    def amend(self, located: list[tuple[Hit, Finding]]) -> None:
        for hit, finding in located:
            address = hit.problem.address
            exchange = self._exchanges.get((address.file, address.route[:ENTRY_DEPTH]))
            finding.route = finding.route[:BODY_DEPTH]  # a pointer ends at the text, and keys in it may be data
            lead, marked = _excerpt(hit, exchange)
            lead = lead if len(lead) < finding.column else ""
            finding.excerpt, finding.excerpt_column = lead + marked, finding.column - len(lead)
            if not hit.problem.known_as:  # a gap
                finding.stable_route = (exchange.route.key, str(exchange.status)) if exchange else ("entries",)
            if exchange and (operation := exchange.route.operation):
                finding.operations = Reach(self._labels[operation], operation.reach)
            if exchange and hit.subject is exchange and (handler := exchange.route.handler) and self._recording.code:
                from memind_lint.scan.drift.related import related

                finding.related = related(finding, handler, self._recording.code.framework_of(handler))

    def summarise(self, part: PartialResult) -> None:
        recording = self._recording
        part.files |= {file.path for file in recording.files}
        part.checked["recording"] = len(recording.files)
        part.checked["exchange"] = len(recording.exchanges)
        for reasons in recording.left_out.values():
            part.exempt.update(reasons)
        part.seen = seen_in(recording)
        part.notes += sentences(part.seen)
        if part.coverage:
            part.coverage += self._coverage_of_documents()

    def coverage(self) -> Coverage:
        """The coverage of the routes that no document has. The others count as their document's operations."""
        recording = self._recording
        for rule in filter(self.takes, self.policy.rules):
            if routes := {one.route for one in rule.applicable(recording.exchanges)}:
                self._applied[rule.id] = routes
        prefixes: dict[str, int] = {}
        for route in dict.fromkeys(one.route for one in recording.exchanges if not one.route.operation):
            prefixes[route.prefix] = prefixes.get(route.prefix, 0) | route.reach
        unseen = combined_reach(one for one in recording.exchanges if one.is_body_lost) & ~combined_reach(
            one for one in recording.exchanges if not one.is_body_lost
        )
        rules = {id: combined_reach(routes) for id, routes in self._applied.items()}
        names = [file.name for file in recording.files]
        return Coverage(names[0], recording.labels, prefixes, rules, {}, unseen & sum(prefixes.values()), "", names)

    def _coverage_of_documents(self) -> Iterator[Coverage]:
        for document in self._recording.documents:
            rules = {}
            for id, routes in self._applied.items():
                operations = (route.operation for route in routes if route.operation)
                rules[id] = combined_reach(one for one in operations if self._labels[one] is document.labels)
            yield Coverage(document.file.name, document.labels, {}, rules, {})

    def baseline_adapter(self) -> "BaselineAdapter":
        from memind_lint.app.inputs.traffic.baseline import TrafficAdapter

        return TrafficAdapter(self._recording)


def _most_specific(hits: list[Hit]) -> Iterator[Hit]:
    """Where a rule finds all of a value wrong, the rules that it replaces have nothing to add within that value."""
    wholly_wrong = {
        (general, *hit.problem.address[:2])
        for hit in hits
        if hit.problem.address.on_value
        for general in hit.rule.replaces
    }
    for hit in hits:
        file, route, _ = hit.problem.address
        if not any((hit.rule.id, file, route[:depth]) in wholly_wrong for depth in range(BODY_DEPTH, len(route))):
            yield hit


def _identity(hit: Hit) -> KeyPath:
    """The route, and the place in the body or else the status. It is the same in a fresh recording."""
    problem, exchange = hit.problem, hit.subject
    place = problem.address.route[BODY_DEPTH:] if problem.known_as is None else problem.known_as
    return exchange.route.key, *(["[]" if type(key) is int else key for key in place] or [str(exchange.status)])


def _merged(hits: list[Hit]) -> Hit:
    """One hit for all the exchanges that have a fault, at the first that has the most of it."""
    first = max(hits, key=lambda hit: len(hit.problem.parts))
    problem, exchanges = first.problem, list(dict.fromkeys(hit.subject for hit in [first, *hits]))
    statuses = joined(map(str, sorted({one.status for one in exchanges})), "or")
    tests = list(dict.fromkeys(filter(None, (one.comment for one in exchanges))))
    more = [counted(len(tests) - _MOST_TESTS, "other")] if len(tests) > _MOST_TESTS else []
    where = f" in {joined([*tests[:_MOST_TESTS], *more])}" if tests else ""
    count = counted(len(exchanges), "time")
    problem.message = f"{first.subject.route.label} answered {statuses} ({count}{where}): {problem.message}"
    problem.parts = tuple(dict.fromkeys(part for hit in [first, *hits] for part in hit.problem.parts))
    return first


def _excerpt(hit: Hit, exchange: Exchange | None) -> tuple[str, str]:
    """The text before the marker and under it. It is composed, since the line itself holds other values."""
    address: Address = hit.problem.address
    within, keys = address.route[ENTRY_DEPTH:BODY_DEPTH], address.route[BODY_DEPTH:]
    if not exchange:
        return "", HIDDEN
    if within != BODY or not keys or exchange.response.is_encoded:
        values = {"status": str(exchange.status), "url": quote(f"...{exchange.route.label.partition(' ')[2]}")}
        key = quote(within[-1])
        return (f"{key}: ", values.get(str(within[-1]), HIDDEN)) if address.on_value else ("", key)
    known = hit.problem.known_as or ()
    is_named = type(keys[-1]) is str and (keys[-1] == known[-1] or keys[-1] in hit.problem.parts)
    key = quote(keys[-1]) if is_named else HIDDEN
    if not address.on_value or isinstance(exchange.value_at(keys), (dict, list)):
        return "", key
    return f"{key}: " if is_named else "", exchange.shown(address)
