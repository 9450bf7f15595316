"""Saves and checks a test run's recording, under the project's settings."""

import json
import os
import shlex
from collections.abc import Iterator
from typing import Any

from memind_lint.app.options import Options
from memind_lint.app.run import run
from memind_lint.config.projects import Projects
from memind_lint.core.errors import LintError
from memind_lint.core.result import Result
from memind_lint.core.version import VERSION
from memind_lint.har.credentials import without_credentials
from memind_lint.load.read import Reader
from memind_lint.load.write import write_atomically
from memind_lint.report.escaping import line_start, printable
from memind_lint.report.summary import closing_sentences, verdict

_UNSAVED_NAME = "pytest.har"  # stands for the recording in memory
_SUGGESTED_NAME = "run.har"
_BASELINE_OPTIONS = ("--update-baseline", "--prune-baseline")


def check(entries: list[dict[str, Any]], folder: str, saved_as: str | None) -> tuple[bool, list[str]]:
    """Whether the recording passes, and the lines of the report."""
    har = {"log": {"version": "1.2", "creator": {"name": "memind-lint", "version": VERSION}, "entries": entries}}
    if saved_as:
        write_atomically(saved_as, [_encoded(without_credentials(har))])
    if not entries:
        raise LintError(
            "nothing to check: no request was recorded; call the API through Starlette's, FastAPI's, Flask's or "
            "Django's test client, or through httpx with an ASGI or WSGI transport"
        )
    reader = Reader(folder=folder)
    projects = Projects(None, reader)
    settings = projects.settings(projects.current)
    path = reader.resolve(saved_as or os.path.join(settings.folder, _UNSAVED_NAME))
    options = Options(
        paths=settings.documents,
        sources=settings.sources,
        traffic=[path],
        buffers={path: _encoded(har)},  # with the credentials, so that their values are judged too
        folder=folder,
        config=settings.path,
        select=["traffic"],
    )
    try:
        result = run(options)
    except LintError as error:
        raise LintError(_for_pytest(str(error), options, reader, saved_as)) from error
    result.notes[:] = [_for_pytest(note, options, reader, saved_as) for note in result.notes]
    return not result.fails(), list(_report(result, None if saved_as else path))


def _for_pytest(text: str, options: Options, reader: Reader, saved_as: str | None) -> str:
    """Advice on the baseline names an option of the command, which pytest lacks. This spells the command out."""
    if not (option := next((one for one in _BASELINE_OPTIONS if one in text), None)):
        return text
    inputs = [*map(reader.name, options.paths), *(f"--source={reader.name(one)}" for one in options.sources)]
    recording = reader.name(options.traffic[0]) if saved_as else _SUGGESTED_NAME
    command = shlex.join(["memind-lint", *inputs, f"--traffic={recording}", "--select=traffic", option])
    saving = "" if saved_as else f"save the recording with --memind-lint-har {recording}, then "
    return f"{text.removesuffix('.')}. That is an option of the command, so {saving}run `{command}`."


def _encoded(har: dict[str, Any]) -> bytes:
    """An entry on each line, so that findings have the same lines with and without the credentials."""
    opening = json.dumps({"log": {**har["log"], "entries": []}}).removesuffix("]}}")
    return "\n".join([opening, ",\n".join(map(json.dumps, har["log"]["entries"])), "]}}\n"]).encode()


def _report(result: Result, unsaved: str | None) -> Iterator[str]:
    for finding in result.findings:
        place = "" if finding.path == unsaved else f"{line_start(finding.file)}:{finding.line}: "
        handler = f" (in code: {finding.related.place})" if finding.related else ""
        yield f"{place}{finding.severity}[{finding.rule}] {printable(finding.message + handler)}"
    yield from map(printable, [verdict(result), *closing_sentences(result)])
