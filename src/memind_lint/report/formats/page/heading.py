"""The words at the head of the page: which API this is, whether the run passed, and what it did not check."""

import os
from collections.abc import Iterable
from typing import Any

from memind_lint.core.gaps import Exemption
from memind_lint.core.result import Result
from memind_lint.core.words import counted, first_few, joined
from memind_lint.report.conformance import Clause, Conformance
from memind_lint.report.escaping import printable
from memind_lint.report.summary import UNCHECKED_RULES, setups_used

_MOST_NAMES = 3
# The rules whose findings stand where something was not checked.
_GAP_RULES = (*UNCHECKED_RULES, "openapi/unresolved-ref", "lint/unknown-part")


def heading(result: Result, conformance: Conformance) -> dict[str, Any]:
    scope = _scope(result, conformance)
    titles = [one.title for one in result.coverage if one.title]
    inputs = [name for one in result.coverage for name in one.sources or [one.origin] if name]
    profiles = _few(setup.profile for setup in result.setups)
    return {
        "title": _few(titles or [os.path.basename(result.root)]),
        "subject": " · ".join(filter(None, [_few(inputs), profiles and f"profile {profiles}"])),
        "verdict": _verdict(result, conformance, has_gaps=bool(scope["gaps"] or scope["gapRules"])),
        "headline": conformance.headline,
        "scope": scope,
    }


def _few(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return printable(first_few(distinct, _MOST_NAMES)) if distinct else ""


def _verdict(result: Result, conformance: Conformance, has_gaps: bool) -> dict[str, str]:
    """Green is kept for a run that checked all that it should, and left nothing to do."""
    if result.fails(result.fail_on):
        return {"tone": "error", "title": "Failed"}
    if result.fails("error"):
        return {"tone": "error", "title": "Errors found, and --fail-on never lets them pass"}
    reservations = {
        "gaps in what was checked": has_gaps,
        "warnings": result.count("warning"),
        "infos": result.count("info"),
        "findings in the baseline": result.baselined,
        "rules left out": any(clause.left_out or _is_left_out(clause) for clause in conformance.clauses),
        "no operation checked": not conformance.operations.everything,
    }
    if held := [words for words, applies in reservations.items() if applies]:
        return {"tone": "warning", "title": f"Passed, with {joined(held)}"}
    return {"tone": "holds", "title": "Passed"}


def _is_left_out(clause: Clause) -> bool:
    """A whole clause that the profile asks for and that needed no further input."""
    return clause.state == "idle" and not clause.group.needs


def _scope(result: Result, conformance: Conformance) -> dict[str, Any]:
    exempt = set(map(str, Exemption))
    skipped = {noun: counted(number, noun) for noun, number in result.skipped.items() if number}
    checked = [counted(number, noun) for noun, number in result.checked.items() if number]
    found = {finding.rule for finding in conformance.findings}
    return {
        "checked": [*checked, counted(len(result.rules), "rule")] if checked else [],
        "gaps": [printable(words) for noun, words in skipped.items() if noun not in exempt],
        "gapRules": [rule for rule in _GAP_RULES if rule in found],
        "hasUncheckedInput": not found.isdisjoint(UNCHECKED_RULES),
        "exempt": [words for noun, words in skipped.items() if noun in exempt],
        "setups": [printable(setups_used(result.setups))] if result.setups else [],
        "notes": list(map(printable, result.notes)),
    }
