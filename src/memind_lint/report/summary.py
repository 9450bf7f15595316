"""The sentences that close a report: what was found, what was checked, and what was not."""

from collections import Counter
from itertools import islice

from memind_lint.core.finding import SEVERITIES
from memind_lint.core.reach import Reach
from memind_lint.core.result import Result, Setup
from memind_lint.core.words import counted, first_few, joined
from memind_lint.report.escaping import printable

# The rules whose findings stand where a whole input or operation was not checked.
UNCHECKED_RULES = ("openapi/syntax", "source/syntax", "lint/inconclusive", "lint/not-checked")
_MOST_SETUPS = 10


def verdict(result: Result) -> str:
    if result.findings:
        counts = Counter(finding.severity for finding in result.findings)
        return f"Found {joined(counted(counts[one], one) for one in SEVERITIES if counts[one] or one != 'info')}."
    return "No findings." if result.checked else "Nothing was checked."


def closing_sentences(result: Result) -> list[str]:
    """A sentence each for what was checked and what was skipped, then the notes."""
    sentences = []
    if result.checked:
        sentences.append(f"Checked {_listed(result.checked)} with {counted(len(result.rules), 'rule')}.")
    if +result.skipped:
        sentences.append(f"Skipped {_listed(result.skipped)}.")
    if result.setups:
        sentences.append(f"Used {setups_used(result.setups)}.")
    return [*sentences, *result.notes]


def in_one_line(result: Result, *more: str) -> str:
    """The verdict and the closing sentences, safe to print."""
    return printable(" ".join([verdict(result), *closing_sentences(result), *more]))


def setups_used(setups: list[Setup]) -> str:
    profiles: dict[str, list[str]] = {}
    for one in setups:
        profiles.setdefault(one.settings or "no settings", []).append(one.profile)
    uses = (
        f"{settings} with the profile{'s' * bool(names[1:])} {first_few(names, _MOST_SETUPS)}"
        for settings, names in profiles.items()
    )
    return first_few(uses, _MOST_SETUPS)


def _listed(counts: Counter[str]) -> str:
    return joined(counted(number, noun) for noun, number in counts.items() if number)


def affected(operations: Reach, most: int = 3) -> str:
    """`GET /a, GET /b and 12 more operations`, or nothing."""
    shown = list(islice(operations, most))
    if len(operations) > most:
        shown.append(counted(len(operations) - most, "more operation"))
    return joined(shown) if shown else ""
