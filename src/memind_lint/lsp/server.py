"""Answers the protocol's messages. The server and its runs share one thread."""

import asyncio
import os
import sys
import time
from typing import Any, BinaryIO, TextIO, cast

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from memind_lint.app import collector
from memind_lint.core.errors import LintError
from memind_lint.core.finding import Finding
from memind_lint.core.version import VERSION
from memind_lint.lsp.actions import FIX_ALL, PLACE_CURSOR, fix_all, quick_fixes
from memind_lint.lsp.client_process import exit_with
from memind_lint.lsp.diagnostics import SOURCE, Publisher, converter
from memind_lint.lsp.editor import Editor
from memind_lint.lsp.hover import Examples, rule_help
from memind_lint.lsp.positions import Positions
from memind_lint.lsp.session import Session
from memind_lint.lsp.task_result import TaskResult
from memind_lint.lsp.tasks import Task
from memind_lint.scan.languages import CODE_EXTENSIONS

# In seconds. A quick run starts as soon as the keystrokes that are already on their way have been read. A slow one
# waits for a pause in the typing, since the next edit would have to wait for it. Code is slow sooner, since it also
# holds up the documents.
_SLOW_DOCUMENTS, _SLOW_CODE = 1.0, 0.3
_BRIEF_WAIT, _PAUSE = 0.002, 0.5
# Freeing a run's model would hold up the next edit, so it waits for a pause, or until runs add up to this.
_MOST_UNFREED_SECONDS = 0.5
_MOST_FINDINGS_WITH_ACTIONS = 8  # a selection may hold thousands
_WATCHED = "**/*.{json,yaml,yml,toml," + ",".join(one.removeprefix(".") for one in CODE_EXTENSIONS) + "}"


class _Channel:
    """The way to the editor. If that fails the server ends, since pygls would keep trying to send it the error."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, message: bytes) -> None:
        try:
            self._stream.buffer.write(message)
            self._stream.flush()
        except (OSError, LintError):
            os._exit(1)

    def flush(self) -> None:
        """Each message has been flushed."""

    def close(self) -> None:
        """Standard output closes with the process."""


class Server:
    def __init__(self, examples: Examples) -> None:
        # Whole texts are asked for, since a thousand ranged changes at once would each cost the length of the text.
        sync = types.TextDocumentSyncKind.Full
        self._server = server = LanguageServer(SOURCE, VERSION, sync, converter_factory=converter)
        self._session = Session()
        self._editor = Editor(server, self._session)
        self._channel = _Channel(sys.stdout)
        self._publisher = Publisher(self._editor, self._session, self._channel.write)
        self._examples = examples
        self._timers: list[asyncio.TimerHandle] = []
        self._told: set[str] = set()
        self._is_shut_down = False
        self._freed_at = 0.0  # in CPU time
        kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix, FIX_ALL])
        handlers: dict[str, Any] = {
            types.INITIALIZE: self._initialize,
            types.INITIALIZED: self._initialized,
            types.SHUTDOWN: self._shutdown,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._read_folders,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda params: self._saved([one.uri for one in params.changes]),
            types.TEXT_DOCUMENT_DID_SAVE: lambda params: self._saved([params.text_document.uri]),
            types.TEXT_DOCUMENT_DID_OPEN: self._edited,
            types.TEXT_DOCUMENT_DID_CHANGE: self._edited,
            types.TEXT_DOCUMENT_DID_CLOSE: self._closed,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_CODE_ACTION: self._code_actions,
        }
        for method, handler in handlers.items():
            server.feature(method, kinds if method == types.TEXT_DOCUMENT_CODE_ACTION else None)(_plain(handler))

        @server.command(PLACE_CURSOR)
        def place_cursor(uri: str, line: int, character: int) -> None:
            place = types.Position(line, character)
            server.window_show_document(
                types.ShowDocumentParams(uri, take_focus=True, selection=types.Range(place, place))
            )

    def serve(self) -> int:
        """Until the editor leaves. The exit code is 1 if it did not ask for a shutdown first."""
        sys.stdout = sys.stderr  # a stray `print` would break the protocol
        collector.switch_off()  # `_catch_up` collects once the editor has its answer
        self._server.start_io(sys.stdin.buffer, cast(BinaryIO, self._channel))
        return int(not self._is_shut_down)

    def _initialize(self, params: types.InitializeParams) -> None:
        options = params.initialization_options
        self._session.python_rules = isinstance(options, dict) and options.get("pythonRules") is True
        self._read_folders(params)
        if params.process_id:
            exit_with(params.process_id)

    def _read_folders(self, params: object) -> None:
        workspace = self._server.workspace
        uris = filter(None, [*workspace.folders, workspace.root_uri])
        self._session.finder.workspace = list(filter(None, map(self._editor.path_of, uris)))

    def _initialized(self, params: object) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            watch = types.Registration(SOURCE, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self._server.client_register_capability(types.RegistrationParams([watch]))

    def _shutdown(self, params: object) -> None:
        self._is_shut_down = True
        self._schedule()

    def _edited(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if path := self._editor.path_of(uri):
            self._editor.opened[path] = (uri, params.text_document.version)
            if isinstance(params, types.DidOpenTextDocumentParams):
                self._session.edit(path, params.text_document.text)
            else:
                self._session.edit(path, self._editor.changed(path, params.content_changes))
            self._schedule()

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if path := self._editor.path_of(params.text_document.uri):
            self._editor.opened.pop(path, None)
            self._session.close(path)
            self._schedule()

    def _saved(self, uris: list[str]) -> None:
        self._session.saved(list(filter(None, map(self._editor.path_of, uris))))
        self._schedule()

    def _schedule(self) -> None:
        for timer in self._timers:
            timer.cancel()
        later = asyncio.get_running_loop().call_later
        self._timers = (
            [] if self._is_shut_down else [later(_BRIEF_WAIT, self._catch_up), later(_PAUSE, self._catch_up, True)]
        )

    def _catch_up(self, slow_too: bool = False) -> None:
        session = self._session
        due = [task for task in session.stale if slow_too or self._is_quick(task)]
        earlier = list(session.checks.values())  # held, so that the editor does not wait while they are freed
        for task in sorted(due, key=lambda task: bool(task.sources)):
            try:
                self._tell_of_unloaded_rules(session.run(task))
            except Exception as error:  # nothing else would show it, from a timer
                self._tell(types.MessageType.Error, f"{SOURCE} failed: {error!r}")
            self._publisher.publish()
        if not due:
            self._publisher.publish()
        del earlier
        if slow_too or time.process_time() - self._freed_at > _MOST_UNFREED_SECONDS:
            collector.free_all_models()
            self._freed_at = time.process_time()

    def _is_quick(self, task: Task) -> bool:
        check = self._session.checks.get(task)
        return not check or check.seconds < (_SLOW_CODE if task.sources else _SLOW_DOCUMENTS)

    def _tell_of_unloaded_rules(self, check: TaskResult) -> None:
        if check.run and check.run.plan.catalogue.unloaded:
            advice = 'set "pythonRules" in the initialization options if you trust it'
            self._tell(types.MessageType.Info, f"This project's Python rules are not run; {advice}.")

    def _tell(self, kind: types.MessageType, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._server.window_show_message(types.ShowMessageParams(kind, message))

    def _findings_at(self, path: str, place: types.Range) -> list[tuple[Finding, TaskResult, Positions]]:
        self._catch_up()
        found = list(self._session.findings_in(path))
        positions = self._editor.positions(path, found[0][1].texts[path]) if found else Positions("", "")
        first, last = positions.offset_at(place.start), positions.offset_at(place.end)
        return [
            (finding, check, positions)
            for finding, check in found
            if check.task not in self._session.stale
            and (marked := positions.span_of(finding))[0] <= last
            and first <= marked[1]
        ]

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        path = self._editor.path_of(params.text_document.uri)
        found = self._findings_at(path, types.Range(params.position, params.position)) if path else []
        rules = {one.rule: check.run.plan.catalogue.rules[one.rule] for one, check, _ in found if check.run}
        if not rules:
            return None
        text = "\n\n---\n\n".join("\n\n".join(rule_help(rule, self._examples)) for rule in rules.values())
        finding, _, positions = found[0]
        marked = positions.between(*positions.span_of(finding))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text), marked)

    def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        path, context = self._editor.path_of(params.text_document.uri), params.context
        asked = [getattr(kind, "value", kind) for kind in context.only or ()]
        actions: list[types.CodeAction] = []
        if path and (not asked or "quickfix" in asked):
            for found in self._findings_at(path, params.range)[:_MOST_FINDINGS_WITH_ACTIONS]:
                actions += quick_fixes(*found, self._editor)
            actions.sort(key=lambda action: action.is_preferred is None)
        # Fixing all takes several runs, so it is not worked out each time that the cursor moves.
        is_invoked = not asked and context.trigger_kind == types.CodeActionTriggerKind.Invoked
        if is_invoked or any(f"{FIX_ALL}.".startswith(f"{kind}.") for kind in asked):
            for task in self._session.tasks.get(path or "", ()):
                if task.documents and not task.sources and (action := fix_all(task, self._session, self._editor)):
                    actions.append(action)
        self._schedule()  # which frees what the fixes have built
        return actions


def _plain(handler: Any) -> Any:
    """pygls marks each handler with an attribute, which a bound method cannot take."""
    return lambda params: handler(params)
