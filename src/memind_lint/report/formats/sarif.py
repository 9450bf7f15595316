"""SARIF 2.1.0, within what GitHub code scanning accepts."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from json.encoder import encode_basestring_ascii as string
from typing import Any
from urllib.parse import quote

from memind_lint.core.finding import SEVERITIES, Finding, Related
from memind_lint.core.result import Result, RuleHelp
from memind_lint.core.version import VERSION
from memind_lint.report.escaping import defused_json
from memind_lint.report.fingerprints import fingerprints
from memind_lint.report.summary import affected, closing_sentences

# GitHub rejects a run with more results, and a description that is longer.
MOST_RESULTS = 25_000
_LONGEST_DESCRIPTION = 1024
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(result: Result) -> Iterator[str]:
    rules = sorted(result.rules)
    notes = [("note", sentence) for sentence in closing_sentences(result)]
    notes += [("warning", warning)] if (warning := overflow_warning(result)) else []
    notifications = [{"level": level, "message": {"text": _literal(text)}} for level, text in notes]
    driver = {"name": "memind-lint", "semanticVersion": VERSION, "rules": [_rule(result.rules[id]) for id in rules]}
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
    }
    yield f'{{"$schema":"{_SCHEMA}","version":"2.1.0","runs":[{defused_json(json.dumps(run))[:-1]},"results":['
    yield from _results(result, {id: f'"ruleId":{string(id)},"ruleIndex":{index}' for index, id in enumerate(rules)})
    yield "\n]}]}\n"


def overflow_warning(result: Result) -> str | None:
    if len(result.findings) <= MOST_RESULTS:
        return None
    return (
        f"The SARIF report holds {MOST_RESULTS:,} of {len(result.findings):,} findings, the most that GitHub accepts: "
        "errors first, and an even share of each rule. The json and concise formats hold all."
    )


def _results(result: Result, rule_members: dict[str, str]) -> Iterator[str]:
    """The results as JSON text: building and encoding a dozen objects for each would double the time of a run."""
    findings = _within_limit(result.findings)
    uris = {path: string(_uri(path, result)) for path in {finding.path for finding in findings}}
    key: object
    openings: dict[object, str] = {}  # the same few messages and operations recur
    endings: dict[object, str] = {}
    separator, reach = "\n", None
    for finding, fingerprint in zip(findings, fingerprints(findings, result), strict=True):
        if finding.operations is not reach:
            reach = finding.operations
            if (ending := endings.get(key := reach.key)) is None:
                ending = endings[key] = _in_string(f" Affects {affected(reach, most=2)}.") if reach.bits else ""
        line = str(finding.line)
        if (opening := openings.get(key := (finding.rule, finding.severity, finding.message))) is None:
            sentence = finding.message + ("" if finding.message.endswith(("?", ".")) else ".")
            level, text = _LEVELS[finding.severity], _in_string(sentence)
            opening = openings[key] = f'{rule_members[finding.rule]},"level":"{level}","message":{{"text":"{text}'
        yield (
            f'{separator}{{{opening}{ending}"}},'
            f'"locations":[{{"physicalLocation":{{"artifactLocation":{{"uri":{uris[finding.path]}}},'
            f'"region":{{"startLine":{line},"startColumn":{finding.column},'
            f'"endLine":{line},"endColumn":{finding.end_column}}}}},'
            f'"logicalLocations":[{{"fullyQualifiedName":{defused_json(string(finding.pointer))}}}]}}],'
            f"{_related(finding.related, result) if finding.related else ''}"
            f'"partialFingerprints":{{"memindLintPlace/v1":"{fingerprint}"}}}}'
        )
        separator = ",\n"


def _related(related: Related, result: Result) -> str:
    location = {
        "physicalLocation": {
            "artifactLocation": {"uri": _uri(related.path, result)},
            "region": {"startLine": related.line, "startColumn": related.column},
        },
        "message": {"text": _literal(f"Mend it in the {related.label}{related.advice and '; '}{related.advice}.")},
    }
    return f'"relatedLocations":[{defused_json(json.dumps(location, separators=(",", ":")))}],'


def _within_limit(findings: list[Finding]) -> list[Finding]:
    if len(findings) <= MOST_RESULTS:
        return findings
    shares: dict[str, int] = {}
    room = MOST_RESULTS
    for severity in SEVERITIES:
        totals = Counter(finding.rule for finding in findings if finding.severity == severity)
        for index, (rule, total) in enumerate(reversed(totals.most_common())):
            shares[rule + severity] = share = min(total, room // (len(totals) - index))
            room -= share
    kept = []
    for finding in findings:
        if shares[key := finding.rule + finding.severity]:
            shares[key] -= 1
            kept.append(finding)
    return kept


def _rule(rule: RuleHelp) -> dict[str, Any]:
    full = f"{rule.summary}\n\n{rule.why}".strip()
    pointer = f"Run `memind-lint explain {rule.id}` for examples."
    return {
        "id": rule.id,
        "shortDescription": {"text": _description(rule.summary)},
        "fullDescription": {"text": _description(" ".join(full.split()))},
        "help": {"text": _literal(f"{full}\n\n{pointer}"), "markdown": _literal(f"{full}\n\n{pointer}")},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        **({"helpUri": rule.url} if rule.url else {}),
        "properties": {"tags": [rule.id.partition("/")[0]]},
    }


def _description(text: str) -> str:
    return _literal(text.replace("`", '"')[: _LONGEST_DESCRIPTION // 2])


def _in_string(message: str) -> str:
    """A piece of a message as it stands inside a JSON string."""
    return defused_json(string(_literal(message)))[1:-1]


def _literal(text: str) -> str:
    """Escapes a SARIF message, in which a single brace opens a placeholder and `](` makes a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")


def _uri(path: str, result: Result) -> str:
    relative = result.project_path(path)
    if os.path.isabs(relative):
        return "file:///" + quote(os.fsencode(relative.lstrip("/")), safe="/:")
    return quote(os.fsencode(relative))
