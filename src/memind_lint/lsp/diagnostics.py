"""Sends findings to the editor. They are written as JSON here, since pygls would take several times as long."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, cast

from lsprotocol import types
from pygls.protocol import default_converter
from pygls.uris import from_fs_path

from memind_lint.core.finding import Finding, Related, Severity
from memind_lint.lsp.editor import Editor
from memind_lint.lsp.positions import LineAndCharacter, Positions
from memind_lint.lsp.session import Session
from memind_lint.lsp.task_result import TaskResult

SOURCE = "memind-lint"
_SEVERITIES = {"error": 1, "warning": 2, "info": 3}
_string = json.encoder.encode_basestring_ascii


def diagnostic(finding: Finding, positions: Positions, check: TaskResult) -> types.Diagnostic:
    """For a code action to name."""
    return cast(types.Diagnostic, json.loads(_of_finding(finding, positions, check)))


def _of_finding(finding: Finding, positions: Positions, check: TaskResult) -> str:
    rule = check.run.result.rules.get(finding.rule) if check.run else None
    more = _rule_members(finding.rule, rule and rule.url)
    if finding.related:
        more += f',"relatedInformation":[{json.dumps(_related(finding.related))}]'
    return _as_json(*positions.ends_of(finding), finding.severity, finding.message, more)


@cache
def _rule_members(id: str, url: str | None) -> str:
    return f',"code":{_string(id)}' + (f',"codeDescription":{{"href":{_string(url)}}}' if url else "")


def _related(related: Related) -> dict[str, Any]:
    """The related place in code, at its line's start, since the text is not at hand to count characters in."""
    start = {"line": related.line - 1, "character": 0}
    location = {"uri": from_fs_path(related.path), "range": {"start": start, "end": start}}
    return {"location": location, "message": f"Mend it in the {related.label}{related.advice and '; '}{related.advice}"}


def _as_json(start: LineAndCharacter, end: LineAndCharacter, severity: Severity, message: str, more: str = "") -> str:
    return (
        f'{{"range":{{"start":{{"line":{start[0]},"character":{start[1]}}},'
        f'"end":{{"line":{end[0]},"character":{end[1]}}}}},'
        f'"message":{_string(message)},"severity":{_SEVERITIES[severity]},"source":"{SOURCE}"{more}}}'
    )


def converter() -> Any:
    """The converter of pygls, except that diagnostics pass through unchanged."""
    made = default_converter()  # type: ignore[no-untyped-call]
    made.register_unstructure_hook(types.Diagnostic, lambda sent: sent)
    return made


class Publisher:
    def __init__(self, editor: Editor, session: Session, write: Callable[[bytes], None]) -> None:
        self._editor, self._session, self._write = editor, session, write
        self._shown: dict[str, tuple[str, int | None, Sequence[object]]] = {}

    def publish(self) -> None:
        """Every file whose findings or version have changed, those that are not open included."""
        session = self._session
        with_findings = (path for check in session.checks.values() for path in check.findings)
        for path in dict.fromkeys(
            [*(path for path, tasks in session.tasks.items() if tasks), *with_findings, *self._shown]
        ):
            own = session.tasks.get(path)
            if not own or own[0] not in session.stale:
                self._publish(path)

    def _publish(self, path: str) -> None:
        editor, session = self._editor, self._session
        found, failures = list(session.findings_in(path)), session.failures_in(path)
        told = [
            (one.line, one.column, one.end_column, one.rule, one.severity, one.message, one.related) for one, _ in found
        ]
        state = (editor.uri_of(path), editor.version_of(path), [*told, *failures])
        before = self._shown.pop(path, None)
        if state[2] or session.tasks.get(path):
            self._shown[path] = state
        if before == state:
            return
        if before and before[0] != state[0]:
            self._send(before[0], None, [])  # it was open under another name
        diagnostics = [_as_json((0, 0), (0, 1), "error", f"Not checked: {failure}") for failure in failures]
        if found:
            positions = editor.positions(path, found[0][1].texts[path])
            diagnostics += [_of_finding(finding, positions, check) for finding, check in found]
        self._send(state[0], state[1], diagnostics)

    def _send(self, uri: str, version: int | None, diagnostics: list[str]) -> None:
        versioned = "" if version is None else f'"version":{version},'
        params = f'{{"uri":{_string(uri)},{versioned}"diagnostics":[{",".join(diagnostics)}]}}'
        body = f'{{"jsonrpc":"2.0","method":"{types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS}","params":{params}}}'.encode()
        self._write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
