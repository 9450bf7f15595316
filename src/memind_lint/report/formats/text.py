"""The report for people: a code frame for each finding, then a summary by rule."""

from collections import Counter
from collections.abc import Iterator
from unicodedata import combining, east_asian_width

from memind_lint.core.finding import SEVERITIES, Finding, most_severe
from memind_lint.core.result import Result
from memind_lint.core.words import counted
from memind_lint.report.escaping import printable
from memind_lint.report.summary import affected, closing_sentences, verdict

Styled = tuple[str, str]  # text, and its style in rich's words

_COLOURS = {"error": "bold red", "warning": "bold yellow", "info": "bold cyan"}
_GUTTER = "bold blue"
# Nobody reads thousands of frames. Past this many, each rule shows its first few and the summary counts the rest.
_MOST_FRAMES = 100
_FEWEST_FRAMES_PER_RULE = 3
_FRAME_WIDTH = 110
_CONTEXT_BEFORE = 40


def render(result: Result) -> Iterator[str]:
    return (text for text, _ in styled(result))


def styled(result: Result) -> Iterator[Styled]:
    totals = Counter(finding.rule for finding in result.findings)
    allowance = _frames_per_rule(totals)
    shown: Counter[str] = Counter()
    for finding in result.findings:
        if shown[finding.rule] < allowance:
            shown[finding.rule] += 1
            yield from _frame(finding, rule.url if (rule := result.rules.get(finding.rule)) else "")
    yield from _by_rule(result, totals)
    found = {finding.severity for finding in result.findings}
    yield verdict(result) + "\n", _COLOURS[most_severe(*found)] if found else "bold green"
    if shown != totals:
        advice = "Narrow with --select, or list all with --format concise"
        yield f"Shown: the first {allowance} of each rule. {advice}.\n", ""
    yield from _fixable(result)
    for sentence in closing_sentences(result):
        yield printable(sentence) + "\n", "dim"


def _frames_per_rule(totals: Counter[str]) -> int:
    allowances = range(_MOST_FRAMES, _FEWEST_FRAMES_PER_RULE, -1)
    fitting = (most for most in allowances if sum(min(most, total) for total in totals.values()) <= _MOST_FRAMES)
    return next(fitting, _FEWEST_FRAMES_PER_RULE)


def _frame(finding: Finding, url: str) -> Iterator[Styled]:
    colour, margin = _COLOURS[finding.severity], " " * len(str(finding.line))
    fault, advice = split_message(finding.message)
    before, marked, after, is_cut = window(finding)
    yield f"{finding.severity}[{finding.rule}]", colour
    yield f": {printable(fault)}\n", "bold"
    yield f"{margin}--> ", _GUTTER
    yield printable(finding.place) + "\n", ""
    yield f"{margin} |\n{finding.line} | ", _GUTTER
    yield f"{before}{marked}{after}\n", ""
    yield f"{margin} | ", _GUTTER
    yield " " * _width(before) + "^" * max(_width(marked), 1) + "\n", colour
    # A line of a generated file, such as `"200": {`, says little by itself.
    notes = {
        "at": finding.pointer if is_cut or len(finding.operations) != 1 else "",
        "affects": affected(finding.operations),
        "help": advice,
        "docs": url,
    }
    if related := finding.related:
        notes["code"] = f"{related.place}, the {related.label}" + (related.advice and f"; {related.advice}")
    for label, note in notes.items():
        if note:
            yield f"{margin} = ", _GUTTER
            yield f"{label}: ", "bold cyan" if label == "help" else "bold"
            yield printable(note) + "\n", ""
    yield "\n", ""


def split_message(message: str) -> tuple[str, str]:
    """A message's fault and its advice, which the first semicolon outside quotes separates."""
    index = message.find("; ")
    while index >= 0 and message.count('"', 0, index) % 2:
        index = message.find("; ", index + 1)
    return (message[:index], message[index + 2 :]) if index >= 0 else (message, "")


def window(finding: Finding) -> tuple[str, str, str, bool]:
    """The excerpt before, under and after the marker, cut to the frame's width."""
    excerpt = finding.excerpt.replace("\t", " ")
    start, end = finding.column - finding.excerpt_column, finding.end_column - finding.excerpt_column
    before, marked, after = excerpt[:start], excerpt[start:end], excerpt[end:]
    is_cut = finding.excerpt_column > 1 or (len(excerpt) > _FRAME_WIDTH and len(before) > _CONTEXT_BEFORE)
    if is_cut:
        before = "..." + before[-_CONTEXT_BEFORE:]
    room = max(_FRAME_WIDTH - len(before), _CONTEXT_BEFORE)
    if len(marked) + len(after) > room:
        marked, after = marked[:room], after[: max(room - len(marked), 0)] + "..."
    lead = len(printable(before))
    whole = printable(before + marked + after)
    mark_end = lead + len(printable(marked))
    return whole[:lead], whole[lead:mark_end], whole[mark_end:], is_cut


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def _by_rule(result: Result, totals: Counter[str]) -> Iterator[Styled]:
    if len(result.findings) < 2:
        return
    severities = {finding.rule: finding.severity for finding in result.findings}
    number_width, rule_width = len(f"{max(totals.values()):,}"), max(map(len, totals))
    for rule, total in sorted(totals.items(), key=lambda row: (SEVERITIES.index(severities[row[0]]), -row[1], row[0])):
        yield f"{total:>{number_width},}  ", "bold"
        yield f"{severities[rule]:<7}  ", _COLOURS[severities[rule]]
        yield f"{rule:<{rule_width}}  ", ""
        yield printable(result.rules[rule].summary) + "\n", "dim"
    yield "\n", ""


def _fixable(result: Result) -> Iterator[Styled]:
    counts = Counter(finding.fixable for finding in result.findings)
    if counts["safe"]:
        more = f", and {counts['unsafe']:,} more with --unsafe-fixes" if counts["unsafe"] else ""
        yield f"{counted(counts['safe'], 'finding')} can be fixed with --fix{more}.\n", ""
    elif counts["unsafe"]:
        yield f"{counted(counts['unsafe'], 'finding')} can be fixed with --fix --unsafe-fixes.\n", ""
