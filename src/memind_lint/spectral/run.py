"""Checks one document against one ruleset's rules."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, NamedTuple

from memind_lint.core.address import Address, KeyPath
from memind_lint.core.errors import LintError
from memind_lint.core.words import names_in
from memind_lint.load.data_file import DataFile
from memind_lint.spectral.calls import Context, Fault
from memind_lint.spectral.functions import PROPERTY, VALUE
from memind_lint.spectral.javascript.values import CONTAINERS
from memind_lint.spectral.jsonpath.walk import Match, SelectionError
from memind_lint.spectral.messages import dotted, message_of
from memind_lint.spectral.program import Program, Then
from memind_lint.spectral.ruleset import RuleSpec
from memind_lint.spectral.view import Place

_DEEPEST_CALL = 200_000


class Breach(NamedTuple):
    rule: RuleSpec
    message: str
    place: Place
    address: Address
    extent: KeyPath  # the faulty thing as a whole, such as the example that it lies in
    missing: list[str]  # the keys whose lack it stands for
    values: tuple[str, ...] | None  # for a baseline, where the place is not the wrong value itself


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """A chain of references makes a view as deep as it is long. Calls between Python functions take no C stack."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _DEEPEST_CALL))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def formats_of(document: dict[str, Any]) -> frozenset[str]:
    if "openapi" not in document:
        return frozenset(["oas2"])
    minor = re.fullmatch(r"3\.([012])(?:\.[0-9]*)?", str(document["openapi"]))
    return frozenset(["oas3", f"oas3_{minor[1]}"] if minor else ["oas3"])


def find_breaches(programs: dict[bool, Program], context: Context, modules: Any) -> list[Breach]:
    """`programs` are by whether their rules are `resolved`. `modules` gives the sources of some functions."""
    view = context.view
    found: list[Breach] = []
    scripted = [one for program in programs.values() for rule in program.rules for one in rule.then if one.script]
    with ExitStack() as stack:
        if scripted:
            from memind_lint.spectral.sandbox import Sandbox

            sandbox = stack.enter_context(
                closing(Sandbox(modules(one.script for one in scripted), context, scripted[0]))
            )
        for is_resolved, program in programs.items():
            root, shared = (view.resolved, view.shared) if is_resolved else (view.file.value, {})
            selected = _select(program, root, shared)
            for rule, paths, thens in program.rules:
                seen: dict[object, Breach] = {}
                for number in paths:
                    for then in thens:
                        targets = then.targets(selected[number], shared)
                        faults = sandbox.faults(rule, then, targets) if then.script else _faults(then, targets, context)
                        on_key = then.field == "@key" or program.selector.paths[number].gives_key
                        found += _placed(rule, faults, context, is_resolved, on_key, seen)
    return found


def _select(program: Program, root: Any, shared: Any) -> list[list[Match]]:
    try:
        return program.selector.select(root, shared)
    except SelectionError as error:
        rule = next(one.rule for one in program.rules if error.path in one.paths)
        raise rule.written.mistake(("given",), str(error)) from None


def _faults(then: Then, targets: Iterable[Match], context: Context) -> list[tuple[KeyPath, Fault]]:
    check: Any = then.check
    try:
        return [(route, fault) for route, value in targets for fault in check(value, route, context)]
    except RecursionError:
        raise then.written.mistake((), 'its schema leads back to itself without end; correct its "$ref"') from None
    except LintError as error:
        raise then.written.mistake((), str(error)) from None


def _placed(
    rule: RuleSpec,
    faults: Iterable[tuple[KeyPath, Fault]],
    context: Context,
    is_resolved: bool,
    on_key: bool,
    seen: dict[object, Breach],
) -> Iterator[Breach]:
    template, description, locate = rule.keys.get("message"), rule.keys.get("description"), context.view.place
    for route, (error, own_route, address, depth) in faults:
        if address is None:
            place = locate(route if own_route is None else own_route, is_resolved)
            message = message_of(template, description, error, place) or f"This breaks the rule {rule.name}"
            if place.file.has_aliases:
                place = place._replace(route=place.file.written_route(place.route))
        else:
            assert isinstance(address.file, DataFile)
            place, message = Place(address.file, address.route, None, ()), error
        key: object
        breach = seen.get(key := (address or place.file, place.route, message))
        if breach and place.entry != breach.place.entry and place.shown_route() != breach.place.shown_route():
            breach = seen.get(key := (key, place.shown_route()))
        if breach is None:
            address = address or Address(place.file, place.route, not (on_key or place.missing))
            is_whole = not place.missing and not on_key and type(place.value) in CONTAINERS
            values = tuple(names_in(error.replace(PROPERTY, "").replace(VALUE, ""))) if is_whole else None
            extent = place.route[: len(place.route) - depth] if depth else place.route
            breach = seen[key] = Breach(rule, message, place, address, extent, [], values or None)
            yield breach
        if place.missing and (name := dotted(place.missing)) not in breach.missing:
            breach.missing.append(name)
