"""Finds what many paths select in one walk. The paths make an automaton, whose states are built as they are met."""

from collections.abc import Container, Iterable, Sequence
from functools import reduce
from typing import Any

from memind_lint.core.address import Key, KeyPath
from memind_lint.core.errors import LintError
from memind_lint.spectral.javascript.methods import ThrownError
from memind_lint.spectral.javascript.values import UNDEFINED, as_index, is_truthy, member
from memind_lint.spectral.jsonpath.filters import Holder, Term
from memind_lint.spectral.jsonpath.paths import Path
from memind_lint.spectral.view import Shared

Match = tuple[KeyPath, Any]
Progress = frozenset[tuple[int, int]]  # the number of a path, and how many of its steps are behind

# References can multiply the routes through a document without bound.
_MOST_KEYS = 40_000_000  # in all routes together
_KEYS_PER_ENTRY = 100  # what it counts for to walk through a shared value once more
_MOST_STATES = 30_000


class SelectionError(LintError):
    """A path, given by its number, cannot be followed through this document."""

    def __init__(self, path: int, cause: str) -> None:
        super().__init__(cause)
        self.path = path


class _State:
    """Where the paths stand on reaching a value. The moves from it are worked out when the walk first enters one."""

    __slots__ = (
        "after_tests", "default", "ended", "ended_on_each_route", "goes_on", "keys", "members", "moves",
        "named", "progress", "tests", "tests_all",
    )  # fmt: skip

    moves: "dict[Key, _State] | None"
    default: "_State | None"

    def __init__(self, progress: Progress, paths: Sequence[Path], on_each_route: Container[int]) -> None:
        ended = sorted(number for number, done in progress if done == len(paths[number].steps))
        self.ended = [number for number in ended if number not in on_each_route]
        self.ended_on_each_route = [number for number in ended if number in on_each_route]
        self.progress = progress
        self.goes_on = len(progress) > len(ended)
        self.moves = self.default = None
        self.tests: list[tuple[Term, tuple[int, int]]] = []
        self.after_tests: dict[tuple[object, ...], _State | None] = {}
        self.tests_all = False  # or else only values under one of `keys`, and mappings with one of `members`
        self.keys: set[str] = set()
        self.members: set[str] = set()
        self.named: set[Key] | None = None  # the only keys under which a text can be selected, if there are such


class Selector:
    """What lies in a value that several references share is selected once, except for the paths in `on_each_route`."""

    def __init__(self, paths: Sequence[Path], on_each_route: Iterable[int] = ()) -> None:
        self.paths = paths
        self._on_each_route = {*on_each_route, *(number for number, path in enumerate(paths) if path.parents)}
        self._states: dict[Progress, _State] = {}
        self._rests = {number: Selector([path.rest], [0]) for number, path in enumerate(paths) if path.rest}

    def select(self, root: Any, shared: Shared) -> list[list[Match]]:
        """The matches of each path. `shared` holds the values that more than one route may lead to."""
        found: list[list[Match]] = [[] for _ in self.paths]
        for looks_above in (False, True):
            numbers = [number for number, path in enumerate(self.paths) if path.looks_above is looks_above]
            if start := self._state(frozenset((number, 0) for number in numbers)):
                self._walk(root, start, found, shared, looks_above)
        return [self._finished(number, matches, root, shared) for number, matches in enumerate(found)]

    def _walk(self, root: Any, start: _State, found: list[list[Match]], shared: Shared, is_full: bool) -> None:
        """With `is_full`, a shared value is entered on each route, since a filter may judge it otherwise there."""
        repeated: list[tuple[list[int], KeyPath, Any]] = []
        entered: dict[object, tuple[int, int, int]] = {}  # its part of `repeated`, and its depth then
        spent = 0

        def visit(node: Any, state: _State, route: KeyPath) -> None:
            moves = self._expand(state) if state.moves is None else state.moves
            default, tests, tests_all, keys = state.default, state.tests, state.tests_all, state.keys
            has_none, named = state.members.isdisjoint, state.named
            for key, value in node.items() if type(node) is dict else enumerate(node):
                if (kind := type(value)) is str and named is not None and key not in named:
                    continue
                following = moves.get(key, default)
                if tests and (tests_all or key in keys or (kind is dict and not has_none(value))):
                    following = self._tested(state, following, value, key, (root, route, node))
                if following is None:
                    continue
                if following.ended:
                    match = (route + (key,), value)
                    for number in following.ended:
                        found[number].append(match)
                if following.ended_on_each_route:
                    repeated.append((following.ended_on_each_route, route + (key,), value))
                if (kind is dict or kind is list) and following.goes_on:
                    (visit_shared if id(value) in shared else visit)(value, following, route + (key,))

        def visit_shared(node: Any, state: _State, route: KeyPath) -> None:
            nonlocal spent
            entry = id(node), state, route == shared[id(node)]
            first, last, depth = entered.get(entry) or (0, 0, None)
            spent += len(route) + is_full * _KEYS_PER_ENTRY
            spent += (last - first) * len(repeated[last - 1][1]) if last > first else 0
            if spent > _MOST_KEYS:
                cause = "references lead to too many places; give it `resolved: false`"
                raise SelectionError(repeated[first][0][0] if last > first else min(state.progress)[0], cause)
            if depth is not None:
                repeated.extend([(numbers, route + old[depth:], value) for numbers, old, value in repeated[first:last]])
            else:
                first = len(repeated)
                visit(node, state, route)
                if not is_full:
                    entered[entry] = first, len(repeated), len(route)

        repeated.append((start.ended + start.ended_on_each_route, (), root))
        if type(root) in (dict, list):
            visit(root, start, ())
        for numbers, route, value in repeated:
            for number in numbers:
                found[number].append((route, value))

    def _state(self, progress: Progress) -> _State | None:
        if progress and progress not in self._states:
            if len(self._states) >= _MOST_STATES:
                numbers = [number for number, _ in progress]
                cause = 'the path can match in too many ways at once; give it fewer steps after ".."'
                raise SelectionError(max(numbers, key=numbers.count), cause)
            self._states[progress] = _State(progress, self.paths, self._on_each_route)
        return self._states.get(progress)

    def _expand(self, state: _State) -> dict[Key, _State]:
        anywhere = set()
        by_name: dict[Key, set[tuple[int, int]]] = {}
        for number, done in sorted(state.progress):
            for step in self.paths[number].steps[done : done + 1]:
                if step.is_deep:
                    anywhere.add((number, done))
                if step.filter:
                    term = step.filter.term
                    state.tests.append((term, (number, done + 1)))
                    state.tests_all = state.tests_all or not (term.keys or term.members)
                    (state.keys if term.keys else state.members).update(term.keys or term.members or ())
                elif step.names is None:
                    anywhere.add((number, done + 1))
                for name in step.names or ():
                    by_name.setdefault(name, set()).add((number, done + 1))
        by_name |= {index: by_name[name] for name in list(by_name) if (index := as_index(name)) is not None}
        state.default = self._state(frozenset(anywhere))
        state.moves = {key: to for key, more in by_name.items() if (to := self._state(frozenset(anywhere | more)))}
        if not (state.tests_all or (state.default and (state.default.ended or state.default.ended_on_each_route))):
            state.named = {*state.moves, *state.keys}
        return state.moves

    def _tested(self, state: _State, untested: _State | None, value: Any, key: Key, holder: Holder) -> _State | None:
        passed: tuple[Any, ...] = ()
        is_mapping = type(value) is dict
        for (evaluate, members, keys, wants, _, _), progress in state.tests:
            if wants and is_mapping and type(text := value.get(wants[0], "")) is str and text != wants[1]:
                continue
            if (keys and key not in keys) or (members and (not is_mapping or value.keys().isdisjoint(members))):
                continue
            try:
                if is_truthy(evaluate(value, key, holder)):
                    passed += (progress,)
            except ThrownError:  # as for a member of null; the filter does not match
                pass
            except LintError as error:
                raise SelectionError(progress[0], str(error)) from None
        if not passed:
            return untested
        if (outcome := (untested, passed)) not in state.after_tests:
            state.after_tests[outcome] = self._state(frozenset(passed).union(untested.progress if untested else ()))
        return state.after_tests[outcome]

    def _finished(self, number: int, matches: list[Match], root: Any, shared: Shared) -> list[Match]:
        path = self.paths[number]
        if path.only_if:
            matches = [match for match in matches if path.only_if.term.evaluate(match[1], "", (root, (), root))]
        if path.parents:
            routes = dict.fromkeys(route[: -path.parents] for route, _ in matches if len(route) >= path.parents)
            matches = [(route, reduce(member, route, root)) for route in routes]
        if path.gives_key:
            return [(route, route[-1] if route else UNDEFINED) for route, _ in matches]
        if path.rest:
            select = self._rests[number].select
            try:
                return [(at + more, value) for at, parent in matches for more, value in select(parent, shared)[0]]
            except SelectionError as error:
                raise SelectionError(number, str(error)) from None
        return matches
