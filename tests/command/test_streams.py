"""The command in a pipeline and on a terminal."""

import json
import os
import signal
import subprocess
import sys

import pytest
from documents import with_schemas
from rewriting import SAMPLES

COMMAND = [sys.executable, "-m", "memind_lint"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes, signals and terminals")


def with_fields(names):
    return json.dumps(with_schemas({"Note": {"properties": {name: {} for name in names}}}), ensure_ascii=False)


@posix
@pytest.mark.parametrize("format", ["text", "concise", "sarif"])
def test_reader_that_leaves_early_causes_no_complaint(project, format):
    project({"openapi.json": with_fields(f"field_{number}" for number in range(5000))})
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "--format", format], stdout=writing, stderr=subprocess.PIPE, timeout=60)
    os.close(writing)
    assert (done.returncode, b"Error" in done.stderr, b"Traceback" in done.stderr) == (141, False, False)


@posix
def test_ctrl_c_ends_the_run_quietly_and_writes_nothing(project):
    folder = project({"lint.txt": "earlier"})
    by_default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([*COMMAND, "-", "--output", "lint.txt"], preexec_fn=by_default, **PIPES) as process:
        process.stdin.write(b" " * 2**20)  # more than a pipe holds, so the command is reading by the time this returns
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        printed = process.communicate(timeout=60)
    assert (process.returncode, printed) == (130, (b"", b""))
    assert [path.read_text() for path in folder.iterdir()] == ["earlier"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_full_disk_is_no_pass():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, SAMPLES / "conforming.yaml"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.startswith("memind-lint: ")


def _on_terminal(*arguments, **variables):
    kept = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "FORCE_COLOR")}
    ours, theirs = os.openpty()
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, env={**kept, "TERM": "xterm", **variables}):
        os.close(theirs)
        shown = b""
        try:
            while piece := os.read(ours, 65536):
                shown += piece
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown.decode()


@posix
def test_colour_only_on_a_terminal_that_wants_it(command, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    faulty = SAMPLES / "faulty.yaml"
    piped = command(faulty).stdout
    assert "\x1b[" in _on_terminal(faulty)
    assert "\x1b" not in piped
    assert _on_terminal(faulty, NO_COLOR="1").replace("\r\n", "\n") == piped


@posix
@pytest.mark.parametrize("format", ["text", "concise"])
def test_text_from_a_document_stays_text_on_a_terminal(project, format):
    project({"openapi.json": with_fields(["[bold]a[/nothing]", "b\x1b]0;title\x07", "c\x9b2J", "d\u202e"])})
    shown = _on_terminal("--format", format)
    assert "[bold]a[/nothing]" in shown
    assert not any(control in shown for control in ("\x1b]", "\x07", "\x9b", "\u202e"))


def test_other_scripts_are_printed_whatever_the_locale(project, command):
    project({"openapi.json": with_fields(["用户"])})
    assert "用户" in command(env={**os.environ, "PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}).stdout


def test_minified_document_with_many_findings_stays_readable(project, command):
    project({"openapi.json": with_fields(f"field_{number}" for number in range(30_000))})
    lines = command("--select", "naming").stdout.splitlines()
    assert max(map(len, lines)) < 200
    assert len(lines) < 2000
    assert any("30,000 errors" in line for line in lines)
