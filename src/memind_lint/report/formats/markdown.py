"""The migration checklist: by clause and API prefix, what holds and what is left."""

from collections import Counter
from collections.abc import Iterator
from heapq import nlargest

from memind_lint.core.finding import SEVERITIES, Finding
from memind_lint.core.result import Result
from memind_lint.core.words import counted
from memind_lint.report.conformance import Clause, Conformance, tally
from memind_lint.report.markup import code, prose, row, text
from memind_lint.report.summary import affected, closing_sentences, verdict

_MARKS = {"error": "❌", "warning": "⚠️", "holds": "✅"}
_FIRST_TASKS = 10
_MOST_PLACES_PER_RULE = 20
# A table with more columns cannot be read.
_MOST_PREFIXES = 6


def render(result: Result) -> Iterator[str]:
    conformance = Conformance(result)
    yield "# API migration checklist\n\n"
    yield from overview(result, conformance)
    yield from _start_here(conformance)
    if conformance.findings:
        yield "## What is left\n\n"
        known = set(map(id, result.baselined))
        for clause in conformance.clauses:
            yield from _left_in(clause, result, conformance, known) if clause.findings else ()
    if holding := [clause for clause in conformance.clauses if clause.state == "holds"]:
        yield "## What holds\n\n"
        for clause in holding:
            where = f", in {counted(clause.checked.bit_count(), 'operation')}" if clause.checked else ""
            yield f"- [x] **{text(clause.title)}**{where}: {', '.join(map(code, sorted(clause.rules)))}\n"
        yield "\n"
    yield "## What was checked\n\n"
    yield from checked(result)


def overview(result: Result, conformance: Conformance) -> Iterator[str]:
    """The verdict, and a table of clauses by prefixes."""
    known = f" The baseline holds {tally(result.baselined)}, counted here as left to do." if result.baselined else ""
    yield f"**{conformance.headline}** {verdict(result)}{known}\n\n"
    columns = _columns(conformance)
    yield row("Clause", *map(_prefix, columns), "Status")
    yield row(*["---"] * (len(columns) + 2))
    for clause in conformance.clauses:
        status = f"{_MARKS.get(clause.state, '')} {clause.status}".lstrip()
        yield row(text(clause.title), *(_cell(clause, bits) for bits in columns.values()), status)
    legend = "\nA cell counts the operations in which the clause holds, of those that it concerns.\n"
    yield (legend if columns else "") + "\n"


def checked(result: Result) -> Iterator[str]:
    return (f"- {text(sentence)}\n" for sentence in closing_sentences(result) or [verdict(result)])


def _columns(conformance: Conformance) -> dict[str, int]:
    prefixes = conformance.operations.prefixes
    if len(prefixes) <= _MOST_PREFIXES:
        return prefixes
    largest = nlargest(_MOST_PREFIXES - 1, prefixes, key=lambda name: prefixes[name].bit_count())
    columns = {name: bits for name, bits in prefixes.items() if name in largest}
    return {**columns, "The rest": conformance.operations.everything - sum(columns.values())}


def _prefix(name: str) -> str:
    return code(name) if name.startswith("/") else text(name)


def _cell(clause: Clause, operations: int) -> str:
    if not clause.checked & operations:
        return "-"
    state = "error" if clause.errors & operations else "warning" if clause.warnings & operations else "holds"
    mark = "" if state == "holds" and clause.left_out else _MARKS[state] + " "
    return f"{mark}{(clause.holding & operations).bit_count():,} of {(clause.checked & operations).bit_count():,}"


def _start_here(conformance: Conformance) -> Iterator[str]:
    if not (tasks := conformance.tasks()[:_FIRST_TASKS]):
        return
    yield "## Start here\n\nErrors come first, and of those the fixes that clear the most operations.\n\n"
    for number, task in enumerate(tasks, 1):
        first, *others = task.findings
        gain = f"**{counted(task.operations, 'operation')}**: " if task.operations else ""
        place = f"in {code(task.component)}, at {code(first.place)}" if task.component else f"at {code(first.place)}"
        more = f", and {len(others):,} more like it" if others else ""
        yield f"{number}. {gain}{code(first.rule)} {place}{more}. {text(first.message)}\n"
    yield "\n"


def _left_in(clause: Clause, result: Result, conformance: Conformance, known: set[int]) -> Iterator[str]:
    operations = conformance.operations
    by_rule: dict[str, list[Finding]] = {}
    for finding in clause.findings:
        by_rule.setdefault(finding.rule, []).append(finding)
    reached = {rule: operations.affected_by(findings) for rule, findings in by_rule.items()}
    columns = _columns(conformance)
    yield f"### {text(clause.title)}\n\n"
    for rule in sorted(
        by_rule, key=lambda rule: (SEVERITIES.index(by_rule[rule][0].severity), -reached[rule].bit_count(), rule)
    ):
        findings = by_rule[rule]
        yield f"- [ ] {code(rule)}: {prose(result.rules[rule].summary)} "
        yield f"**{tally(findings)}**{_spread(reached[rule], columns)}.{_fixable(findings)}\n"
        for finding in nlargest(_MOST_PLACES_PER_RULE, findings, key=lambda finding: len(finding.operations)):
            yield f"  - [ ] {entry(finding)}{' (in the baseline)' if id(finding) in known else ''}\n"
        if (rest := len(findings) - _MOST_PLACES_PER_RULE) > 0:
            listing = "--format html" if known else f"--select {rule} --format concise"  # which omits the baseline's
            yield f"  - {rest:,} more; list them with {code(listing)}\n"
    yield "\n"


def _spread(operations: int, columns: dict[str, int]) -> str:
    if not operations:
        return ""
    counts = {name: (operations & bits).bit_count() for name, bits in columns.items()}
    shares = ", ".join(f"{_prefix(name)}: {count:,}" for name, count in counts.items() if count)
    return f" in {counted(operations.bit_count(), 'operation')}" + (f" ({shares})" if len(columns) > 1 else "")


def _fixable(findings: list[Finding]) -> str:
    counts = Counter(finding.fixable for finding in findings)
    ways = (("--fix", counts["safe"]), ("--fix --unsafe-fixes", counts["unsafe"]))
    return "".join(f" `{option}` mends {number:,}." for option, number in ways if number)


def entry(finding: Finding) -> str:
    """A finding's place, its message and what it affects."""
    operations = finding.operations
    reach = code(affected(operations)) if len(operations) == 1 else counted(len(operations), "operation")
    return f"{code(finding.place)} {text(finding.message)}" + (f" ({reach})" if operations.bits else "")
