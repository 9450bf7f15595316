"""Sends findings to the editor."""

from collections.abc import Sequence

from lsprotocol import types

from memind_lint.core.finding import Finding
from memind_lint.lsp.editor import Editor
from memind_lint.lsp.positions import Positions
from memind_lint.lsp.session import Session

SOURCE = "memind-lint"
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 1))


def diagnostic(finding: Finding, positions: Positions) -> types.Diagnostic:
    return types.Diagnostic(
        positions.of(finding), finding.message, severity=_SEVERITIES[finding.severity], code=finding.rule, source=SOURCE
    )


class Publisher:
    def __init__(self, editor: Editor, session: Session) -> None:
        self._editor, self._session = editor, session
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
        told = [(one.line, one.column, one.end_column, one.rule, one.severity, one.message) for one, _ in found]
        state = (editor.uri_of(path), editor.version_of(path), [*told, *failures])
        before = self._shown.pop(path, None)
        if state[2] or session.tasks.get(path):
            self._shown[path] = state
        if before == state:
            return
        send = editor.server.text_document_publish_diagnostics
        if before and before[0] != state[0]:
            send(types.PublishDiagnosticsParams(before[0], []))  # it was open under another name
        diagnostics = [
            types.Diagnostic(_TOP, f"Not checked: {failure}", severity=_SEVERITIES["error"], source=SOURCE)
            for failure in failures
        ]
        if found:
            positions = editor.positions(path, found[0][1].texts[path])
            diagnostics += [diagnostic(finding, positions) for finding, _ in found]
        send(types.PublishDiagnosticsParams(state[0], diagnostics, state[1]))
