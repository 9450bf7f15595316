"""Leaves the findings that a baseline accepts out of a result, and updates or prunes that baseline."""

import os
from collections.abc import Callable, Collection, Iterable
from functools import cache

from memind_lint.app.kinds import named_paths
from memind_lint.app.partial_result import UNUSED_SUPPRESSION
from memind_lint.app.plan import Plan
from memind_lint.baseline.examined import ExaminedEntries
from memind_lint.baseline.file import DEFAULT_NAME, VERSION, Baseline, Entry, baseline_text, in_order, read_baseline
from memind_lint.baseline.matching import Unmatched, match
from memind_lint.baseline.paths import RelativePaths, other_spellings
from memind_lint.baseline.places import WrittenPlaces
from memind_lint.core.address import pointer
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.core.gaps import Exemption
from memind_lint.core.result import Result
from memind_lint.core.words import counted, quoted
from memind_lint.load.write import write_atomically
from memind_lint.model.objects.operation import template

_HasRun = Callable[[str, str], bool]


def apply_baseline(result: Result, projects: dict[Plan, Result]) -> None:
    """`result` is that of all the `projects` that share one baseline."""
    plan = next(iter(projects))  # for the options and the reader, which are alike in all
    path = path_of(plan)
    name, names = plan.reader.name(path), RelativePaths(os.path.realpath(os.path.dirname(path)))
    stored = _open(path, plan)
    baseline = _with_respelt_files(stored or Baseline([], [], []), names, result)

    unacceptable = {
        rule.id for one in projects for policy in one.policies.values() for rule in policy.rules if rule.always
    }
    findings = [finding for finding in result.findings if finding.rule not in unacceptable]
    found = [_entries_of(finding, names) for finding in findings]
    # What does not parse hides findings in other files too, so such a run shows nothing to be fixed.
    is_sound = len(findings) == len(result.findings)
    examined = _examined_entries(baseline, names, result, projects, is_sound)
    has_run = _has_run(names, result, projects)

    def is_examined(entry: Entry) -> bool:
        return examined.covers(entry) and not _suppresses_idle_rule(entry, has_run, projects)

    new, unused = match(found, baseline.entries)
    stood_in = _stood_in_for([baseline.entries[position] for position in unused], has_run, projects)
    places = {one[:3] for one in stood_in}
    for position in [one for one in new if stood_in and _is_stood_in(found[one], stood_in, places)]:
        found[position] = []
        del new[position]
    stale = {position: rest for position, rest in unused.items() if is_examined(baseline.entries[position])}
    if unused and not is_sound:
        result.notes.append(
            "The baseline's entries are all kept while a file does not parse or a check is inconclusive."
        )

    if not plan.options.update_baseline:
        result.notes += _remarks(path, name, baseline, len(stale))
    elif plan.options.only_prune:
        left = (stale.get(position, entry) for position, entry in enumerate(baseline.entries))
        pruned = _with_inputs(baseline._replace(entries=in_order(filter(None, left))), examined, names)
        pruned = pruned._replace(
            documents=[one for one in pruned.documents if _is_recorded(one, baseline.documents)],
            sources=baseline.sources,
        )
        if stale:
            _write(path, pruned, plan)
        result.notes.append(f"The baseline {name} has {_entries(len(pruned.entries))}: {len(stale):,} fixed.")
    else:
        entries = _updated(found, [entry for entry in baseline.entries if not is_examined(entry)])
        updated = _with_inputs(Baseline(entries, [], []), examined, names)
        if updated != stored or not os.path.getsize(path):
            _write(path, updated, plan)
        result.notes += _update_notes(name, updated, new, len(stale), plan)
        new = {}
    _leave_out(result, findings, found, new)


def path_of(plan: Plan) -> str:
    return plan.baseline or os.path.join(plan.settings.folder, DEFAULT_NAME)


def _open(path: str, plan: Plan) -> Baseline | None:
    if os.path.exists(path):
        return read_baseline(plan.reader.load(plan.reader.resolve(path) if os.path.isfile(path) else path))
    if plan.options.update_baseline and not plan.options.only_prune:
        return None
    raise LintError(f"there is no baseline {plan.reader.name(path)}; make it with --update-baseline")


def _write(path: str, baseline: Baseline, plan: Plan) -> None:
    write_atomically(path, [baseline_text(baseline).encode(errors="backslashreplace")])
    plan.reader.opened.add(os.path.realpath(path))


def _entries_of(finding: Finding, names: RelativePaths) -> list[Entry]:
    file, place, parts = names.of(finding.path), pointer(finding.stable_route), tuple(sorted(finding.parts))
    operations = sorted(set(map(template, finding.operations))) if finding.is_per_operation else []
    return [Entry(file, finding.rule, place, parts, operation, finding.values) for operation in operations or [""]]


def _updated(found: list[list[Entry]], kept: list[Entry]) -> list[Entry]:
    """The kept entries, with what the findings add. A kept entry stays whole: it may cover more than was seen."""
    if not kept:
        return in_order(entry for entries in found for entry in entries)
    lacking = (one for unknown in match(found, kept).new.values() for one in unknown)
    return in_order([*kept, *(one.entry._replace(parts=one.parts or one.entry.parts) for one in lacking)])


def _with_inputs(baseline: Baseline, examined: ExaminedEntries, names: RelativePaths) -> Baseline:
    """The baseline with its lists of documents and sources. Standard input and pipes are left out of those."""
    lasting = map(names.of, filter(os.path.isfile, examined.documents))
    return baseline._replace(
        documents=sorted({*examined.other_documents, *lasting}),
        sources=sorted({*examined.other_sources, *map(names.of, examined.sources)}),
    )


def _is_recorded(document: str, recorded: list[str]) -> bool:
    return any(one in recorded for one in (document, *other_spellings(document)))


def _with_respelt_files(baseline: Baseline, names: RelativePaths, result: Result) -> Baseline:
    """A file that went from JSON to YAML, or back, inherits its entries. If both exist, both have them."""
    recorded = {entry.file for entry in baseline.entries}
    renamed: dict[str, list[str]] = {}
    for name in recorded:
        path = names.path(name)
        others = [names.of(other) for other in other_spellings(path) if other in result.files]
        if path not in result.files and (others := [other for other in others if other not in recorded]):
            renamed[name] = [*others, name] if os.path.exists(path) else others
    if not renamed:
        return baseline
    entries = [one._replace(file=name) for one in baseline.entries for name in renamed.get(one.file, [one.file])]
    return baseline._replace(entries=entries)


def _stood_in_for(entries: list[Entry], has_run: _HasRun, plans: Iterable[Plan]) -> set[tuple[str, ...]]:
    """The places where a general rule may report a recorded fault, because the specific rule did not run."""
    entries = [entry for entry in entries if not has_run(entry.rule, entry.file)]
    left_out = {entry.rule for entry in entries}
    rules = (rule for plan in plans for rule in plan.catalogue.in_groups({id.partition("/")[0] for id in left_out}))
    generals = {rule.id: rule.replaces for rule in rules if rule.id in left_out}
    return {
        (entry.file, general, entry.place, entry.operation)
        for entry in entries
        for general in generals.get(entry.rule, ())
    }


def _is_stood_in(entries: list[Entry], stood_in: set[tuple[str, ...]], places: set[tuple[str, ...]]) -> bool:
    if not entries[0].operation:
        return entries[0][:3] in places
    return all((*one[:3], one.operation) in stood_in or (*one[:3], "") in stood_in for one in entries)


def _examined_entries(
    baseline: Baseline, names: RelativePaths, result: Result, plans: Collection[Plan], is_sound: bool
) -> ExaminedEntries:
    is_whole = all(plan.changed is None for plan in plans)
    return ExaminedEntries(
        baseline,
        names,
        WrittenPlaces(next(iter(plans)).reader),
        extents=result.extents if is_sound else [],
        documents={path for plan in plans for path in plan.documents if path in result.files},
        sources=[path for plan in plans for path in plan.sources],
        is_whole=is_whole,
        folders=[path for plan in plans for path in _searched_folders(plan)] if is_whole and is_sound else [],
    )


def _searched_folders(plan: Plan) -> list[str]:
    given = [*(plan.options.paths if plan.options.changed else ()), *named_paths(plan.options)]
    usual = plan.settings.folder if plan.settings.inputs else plan.reader.folder
    return list(filter(os.path.isdir, map(plan.reader.resolve, given or [usual])))


def _has_run(names: RelativePaths, result: Result, projects: dict[Plan, Result]) -> _HasRun:
    """Whether a rule ran on a file. Projects may differ in their rules, so those that read the file decide."""

    @cache
    def has_run(rule: str, file: str) -> bool:
        path = names.path(file)
        return any(rule in one.rules for one in [one for one in projects.values() if path in one.files] or [result])

    return has_run


def _suppresses_idle_rule(entry: Entry, has_run: _HasRun, plans: Iterable[Plan]) -> bool:
    """Whether an entry is about a suppression whose rule did not run, and which therefore was not judged."""
    if entry.rule != UNUSED_SUPPRESSION:
        return False
    suppressed = entry.place.rpartition("/")[2].replace("~1", "/").removeprefix("<ignore ").removesuffix(">")
    return not has_run(suppressed, entry.file) and any(suppressed in plan.catalogue.rules for plan in plans)


def _entries(number: int) -> str:
    return f"{number:,} {'entry' if number == 1 else 'entries'}"


def _remarks(path: str, name: str, baseline: Baseline, stale: int) -> list[str]:
    if os.path.isfile(path) and not os.path.getsize(path):
        return [f"The baseline {name} is an empty file; fill it with --update-baseline."]
    if stale:
        matches = "matches" if stale == 1 else "match"
        return [f"{_entries(stale)} of the baseline no longer {matches}; repeat this run with --prune-baseline."]
    if baseline.version < VERSION and baseline.entries:
        advice = "run with --update-baseline once, while nothing is new"
        return [f"The baseline {name} is of format 1, which accepts any value and operation at a place; {advice}."]
    return []


def _update_notes(name: str, updated: Baseline, new: dict[int, list[Unmatched]], fixed: int, plan: Plan) -> list[str]:
    added = sum(map(len, new.values()))
    notes = [f"The baseline {name} has {_entries(len(updated.entries))}: {added:,} new, {fixed:,} fixed."]
    if breaks := sum(unknown[0].entry.rule.startswith("breaking/") for unknown in new.values()):
        notes.append(f"That accepts {counted(breaks, 'breaking change')}.")
    if not plan.baseline:
        notes.append(f'To use it, pass --baseline {name}, or put baseline = "{DEFAULT_NAME}" in the settings.')
    return notes


def _leave_out(
    result: Result, findings: list[Finding], found: list[list[Entry]], new: dict[int, list[Unmatched]]
) -> None:
    for position, unknown in new.items():
        if news := _what_is_new(findings[position], found[position], unknown):
            findings[position].message += f" (not in the baseline: {quoted(news)})"
    result.baselined = [finding for position, finding in enumerate(findings) if position not in new]
    accepted = set(result.baselined)
    result.findings = [finding for finding in result.findings if finding not in accepted]
    result.skipped[Exemption.BASELINED.value] += len(accepted)


def _what_is_new(finding: Finding, entries: list[Entry], unknown: list[Unmatched]) -> list[str]:
    """The new operations, parts or values; nothing if the whole finding is new."""
    if len(unknown) < len(entries):
        operations = {one.entry.operation for one in unknown}
        return [label for label in finding.operations if template(label) in operations]
    parts = sorted({part for one in unknown for part in one.parts})
    if parts:
        return parts if len(parts) < len(finding.parts) else []
    values = sorted({value for one in unknown for value in one.values})
    return values if len(values) < len(finding.values or ()) else []
