"""`--baseline` and `--update-baseline`: leaves the accepted findings out of a result, or records them."""

import os

from memind_lint.app.outcome import UNUSED_SUPPRESSION
from memind_lint.app.plan import Plan
from memind_lint.baseline.extent import Extent, Names, other_spellings
from memind_lint.baseline.file import Baseline, Entry, baseline_text, read_baseline
from memind_lint.baseline.matching import match
from memind_lint.core.address import pointer
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.core.result import Result
from memind_lint.core.words import counted, quoted
from memind_lint.load.write import write_atomically

DEFAULT_NAME = ".memind-lint-baseline.json"


def apply_baseline(result: Result, plan: Plan) -> None:
    path = os.path.abspath(plan.baseline or os.path.join(plan.settings.folder, DEFAULT_NAME))
    names = Names(os.path.realpath(os.path.dirname(path)))
    stored = _open(path, plan)
    baseline = _with_respelt_files(stored or Baseline([], [], []), names, result)

    unacceptable = {rule.id for policy in plan.policies.values() for rule in policy.rules if rule.always}
    findings = [finding for finding in result.findings if finding.rule not in unacceptable]
    found = [
        Entry(names.of(one.path), one.rule, pointer(one.stable_route), tuple(sorted(one.parts))) for one in findings
    ]
    # What does not parse hides findings in other files too, so such a run shows nothing to be fixed.
    is_sound = len(findings) == len(result.findings)
    extent = _extent(baseline, names, result, plan, is_sound)
    new, unmatched = match(found, baseline.entries)
    stood_in = _stood_in_for(unmatched, result, plan)
    repeats = {position for position in new if found[position][:3] in stood_in}
    new = {position: unknown for position, unknown in new.items() if position not in repeats}
    stale = [entry for entry in unmatched if extent.covers(entry)]
    if unmatched and not is_sound:
        result.notes.append("The baseline's entries are all kept while a file does not parse.")

    if plan.options.update_baseline:
        kept = [entry for entry in unmatched if not extent.covers(entry)]
        updated = Baseline(
            sorted(kept + [entry for position, entry in enumerate(found) if position not in repeats]),
            sorted({*extent.other_documents, *(names.of(one) for one in plan.documents if _is_lasting(one, result))}),
            sorted({*extent.other_sources, *map(names.of, plan.sources)}),
        )
        if stored is None or updated != stored._replace(entries=sorted(stored.entries)) or not os.path.getsize(path):
            write_atomically(path, [baseline_text(updated).encode(errors="backslashreplace")])
            plan.reader.opened.add(os.path.realpath(path))
        result.notes += _update_notes(path, updated, [found[position] for position in new], stale, plan)
        new = {}
    elif os.path.isfile(path) and not os.path.getsize(path):
        result.notes.append(f"The baseline {plan.reader.name(path)} is an empty file; fill it with --update-baseline.")
    elif stale:
        matches = "matches" if len(stale) == 1 else "match"
        advice = "repeat this run with --update-baseline"
        result.notes.append(f"{_entries(len(stale))} of the baseline no longer {matches}; {advice}.")
    _leave_out(result, findings, new)


def _open(path: str, plan: Plan) -> Baseline | None:
    if os.path.exists(path):
        return read_baseline(plan.reader.load(plan.reader.resolve(path) if os.path.isfile(path) else path))
    if plan.options.update_baseline:
        return None
    raise LintError(f"there is no baseline {plan.reader.name(path)}; make it with --update-baseline")


def _with_respelt_files(baseline: Baseline, names: Names, result: Result) -> Baseline:
    """A file that went from JSON to YAML, or back, inherits its entries. If both exist, both have them."""
    recorded = {entry.file for entry in baseline.entries}
    heirs: dict[str, list[str]] = {}
    for name in recorded:
        path = names.path(name)
        others = [names.of(other) for other in other_spellings(path) if other in result.files]
        if path not in result.files and (others := [other for other in others if other not in recorded]):
            heirs[name] = [*others, name] if os.path.exists(path) else others
    if not heirs:
        return baseline
    entries = [one._replace(file=name) for one in baseline.entries for name in heirs.get(one.file, [one.file])]
    return baseline._replace(entries=entries)


def _stood_in_for(entries: list[Entry], result: Result, plan: Plan) -> set[tuple[str, str, str]]:
    """Where a specific rule is left out of a run, a general one reports its recorded fault, which is not new."""
    left_out = {entry.rule for entry in entries} - result.rules.keys()
    rules = plan.catalogue.in_groups({id.partition("/")[0] for id in left_out})
    generals = {rule.id: rule.replaces for rule in rules if rule.id in left_out}
    return {(entry.file, general, entry.place) for entry in entries for general in generals.get(entry.rule, ())}


def _extent(baseline: Baseline, names: Names, result: Result, plan: Plan, is_sound: bool) -> Extent:
    options = plan.options
    rules = set(result.rules) if is_sound else set()
    if options.select or options.ignore:
        rules.discard(UNUSED_SUPPRESSION)  # it judges only the suppressions of rules that ran
    is_whole = plan.changed is None
    given = [os.path.realpath(path) for path in (*options.paths, *options.sources)]
    if not given:
        settings = plan.settings
        given = [os.path.realpath(settings.folder if settings.documents or settings.sources else ".")]
    return Extent(
        baseline,
        names,
        rules=rules,
        files=result.files,
        documents={path for path in plan.documents if path in result.files},
        sources=plan.sources if is_whole else [],
        folders=[path for path in given if os.path.isdir(path)] if is_whole and is_sound else [],
    )


def _is_lasting(document: str, result: Result) -> bool:
    """Standard input and pipes are not documents that a later run could be said to leave out."""
    return document in result.files and os.path.isfile(document)


def _entries(number: int) -> str:
    return f"{number:,} {'entry' if number == 1 else 'entries'}"


def _update_notes(path: str, updated: Baseline, added: list[Entry], dropped: list[Entry], plan: Plan) -> list[str]:
    name = plan.reader.name(path)
    notes = [f"The baseline {name} has {_entries(len(updated.entries))}: {len(added):,} new, {len(dropped):,} fixed."]
    if breaks := sum(entry.rule.startswith("breaking/") for entry in added):
        notes.append(f"That accepts {counted(breaks, 'breaking change')}.")
    if not plan.baseline:
        notes.append(f'To use it, pass --baseline {name}, or put baseline = "{DEFAULT_NAME}" in the settings.')
    return notes


def _leave_out(result: Result, findings: list[Finding], new: dict[int, tuple[str, ...]]) -> None:
    for position, unknown in new.items():
        if len(unknown) < len(findings[position].parts):
            findings[position].message += f" (not in the baseline: {quoted(unknown)})"
    result.baselined = [finding for position, finding in enumerate(findings) if position not in new]
    accepted = set(result.baselined)
    result.findings = [finding for finding in result.findings if finding not in accepted]
    result.skipped["finding(s) in the baseline"] += len(accepted)
