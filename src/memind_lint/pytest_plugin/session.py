"""The hooks of a run with `--memind-lint`."""

import json
import os
import sys
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import pytest

from memind_lint.app import collector
from memind_lint.core.errors import LintError
from memind_lint.core.words import counted, joined
from memind_lint.pytest_plugin.clients import Clients
from memind_lint.pytest_plugin.recorder import Recorder

_MARKER = "memind_lint_ignore"
_WORKER_OUTPUT = "memind_lint"


class Session:
    """Under xdist each worker records, and the controller checks what they all recorded."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        start, har = config.invocation_params.dir, config.option.memind_lint_har
        if har is not None and not har.lower().endswith(".har"):  # it would take a test's path for its value
            raise pytest.UsageError(f'--memind-lint-har needs a name that ends in .har, not "{har}"')
        self._saved_as = har and os.path.join(start, har)
        self._folder = str(start if start.is_relative_to(config.rootpath) else config.rootpath)
        self._recorder, patch = Recorder(), pytest.MonkeyPatch()
        self._clients = Clients(self._recorder, patch)
        config.add_cleanup(patch.undo)
        config.add_cleanup(self._clients.stop_watching)
        self._shares: list[dict[str, Any]] = []  # what each process recorded
        self._has_run = self._has_failed = False
        self._report: list[str] = []

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self._recorder.test, self._recorder.is_paused = item.nodeid, bool(item.get_closest_marker(_MARKER))
        yield
        self._recorder.test, self._recorder.is_paused = "", False

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if any(marker.args or marker.kwargs.keys() - {"reason"} for marker in item.iter_markers(_MARKER)):
            pytest.fail(f'{_MARKER} leaves out the whole test, whatever the rule; give it only reason="..."', False)

    def pytest_runtest_logreport(self) -> None:
        self._has_run = not self._config.getoption("setuponly", False)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # Taken out, since xdist calls this twice for a worker that was interrupted. One that crashed has none.
        if share := getattr(node, "workeroutput", {}).pop(_WORKER_OUTPUT, None):
            self._shares.append(json.loads(share))

    @pytest.hookimpl(trylast=True)
    @collector.paused()
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        share = {
            "entries": [exchange.as_har() for exchange in self._recorder.exchanges],
            "ignored": self._recorder.ignored,
            "unsupported": list(self._clients.unsupported),
        }
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput[_WORKER_OUTPUT] = json.dumps(share)
        elif self._has_run and session.exitstatus != pytest.ExitCode.INTERRUPTED:
            self._shares.append(share)
            status = self._check()
            self._has_failed = status != pytest.ExitCode.OK
            session.exitstatus = session.exitstatus or status

    def _check(self) -> pytest.ExitCode:
        entries = sorted((one for share in self._shares for one in share["entries"]), key=itemgetter("startedDateTime"))
        try:
            if unsupported := {name for share in self._shares for name in share["unsupported"]}:
                raise LintError(f"this release of {joined(sorted(unsupported))} cannot be recorded; use another")
            with pytest.MonkeyPatch.context() as patch:
                # pytest would rewrite the assertions in every module of a plugin's package, which takes seconds.
                rewriter: object = self._config.pluginmanager.rewrite_hook
                patch.setattr(sys, "meta_path", [finder for finder in sys.meta_path if finder is not rewriter])
                from memind_lint.pytest_plugin.check import check

                passes, self._report = check(entries, self._folder, self._saved_as)
            status = pytest.ExitCode.OK if passes else pytest.ExitCode.TESTS_FAILED
        except LintError as error:
            status, self._report = pytest.ExitCode.USAGE_ERROR, [f"error: {error}"]
        if ignored := sum(share["ignored"] for share in self._shares):
            self._report.append(f"Left out {counted(ignored, 'request')} of tests marked {_MARKER}.")
        return status

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._report:
            title = "memind-lint: FAILED" if self._has_failed else "memind-lint"
            terminalreporter.section(title, red=self._has_failed, bold=self._has_failed)
            terminalreporter.line("\n".join(self._report))
            self._report = []

    def pytest_unconfigure(self) -> None:
        if self._report and self._has_failed:  # with --no-summary, a failed run must still say why
            print("memind-lint: FAILED", *self._report, sep="\n", file=sys.stderr)
