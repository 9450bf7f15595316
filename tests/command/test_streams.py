"""The command in a pipeline and on a terminal."""

import json
import os
import signal
import subprocess
import sys

import pytest
from support.documents import with_schemas
from support.equivalent_documents import SAMPLES

COMMAND = [sys.executable, "-m", "memind_lint"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes, signals and terminals")


def with_fields(names):
    return json.dumps(with_schemas({"Note": {"properties": {name: {} for name in names}}}), ensure_ascii=False)


@posix
@pytest.mark.parametrize("format", ["text", "concise", "sarif"])
@pytest.mark.parametrize("colour", ["", "1"])
def test_reader_that_leaves_early_causes_no_complaint(project, monkeypatch, format, colour):
    monkeypatch.setenv("FORCE_COLOR", colour)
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
    assert done.stderr == "memind-lint: cannot write to standard output: No space left on device\n"


# Each line with its exit code. Between them they print in every way that the program has.
RUNS = {
    "--help": 0,
    "--version": 0,
    "--bäd": 2,
    "用户.json": 1,
    "用户.json --format=concise": 1,
    "用户.json --format=junit": 1,
    "用户.json --fail-on=never --output=报告.txt": 0,
    "用户.json --diff --unsafe-fixes": 1,
    "没有.json": 2,
    "rules": 0,
    "explain naming/field-case": 0,
    "init": 0,
    "test": 2,
    "routes --source 应用.py": 0,
    "lsp": 1,
}
APPLICATION = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/open/v1/用户')\ndef 读(): pass\n"


@pytest.fixture
def in_shell(project):
    project({"用户.json": with_fields(["用户", "user_name"]), "应用.py": APPLICATION})

    def run(line, redirections):
        script = ["sh", "-c", f'exec "$@" {redirections}', "sh", *COMMAND, *line.split()]
        return subprocess.run(script, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=60)

    return run


@posix
@pytest.mark.parametrize("line", RUNS)
def test_closed_streams_leave_the_exit_code_alone(in_shell, line):
    assert in_shell(line, "<&- >&- 2>&-").returncode == RUNS[line]


@posix
@pytest.mark.parametrize("lost", ["<&-", ">&-", "2>&-", "1</dev/null", "2</dev/null"])
@pytest.mark.parametrize("line", ["用户.json --format=junit", "没有.json"])
def test_a_lost_stream_leaves_the_others_as_they_were(in_shell, line, lost):
    usual, done = in_shell(line, ""), in_shell(line, lost)
    assert done.returncode == RUNS[line]
    assert done.stdout == ("" if lost[0] in ">1" else usual.stdout)
    assert done.stderr == ("" if lost[0] == "2" else usual.stderr)


@posix
def test_a_closed_standard_input_is_no_document(in_shell):
    done = in_shell("-", "<&-")
    assert (done.returncode, done.stderr) == (2, in_shell("-", "").stderr)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["--help", "rules", "没有.json", "用户.json"])
def test_a_full_disk_under_both_streams_is_not_taken_for_findings(in_shell, line):
    assert in_shell(line, ">/dev/full 2>&1").returncode == 2


@pytest.mark.parametrize("line", RUNS)
def test_a_pipe_gets_utf8_whatever_the_encoding(in_shell, process, line):
    variables = {**os.environ, "PYTHONIOENCODING": "cp1252", "FORCE_COLOR": "1", "NO_COLOR": ""}
    done = process(*line.split(), env=variables, input="")
    assert done.returncode == RUNS[line]
    assert "\\u" not in done.stdout + done.stderr


@posix
def test_a_pipe_that_does_not_block_gets_the_whole_report(project):
    project({"openapi.json": with_fields(f"field_{number}" for number in range(5000))})
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with (
        subprocess.Popen([*COMMAND, "--select=naming", "--format=json"], stdout=writing),
        open(reading, "rb", 0) as pipe,
    ):
        os.close(writing)
        report = b"".join(iter(lambda: pipe.read(16), b""))
    assert len(json.loads(report)["findings"]) == 5000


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
    return shown.decode(variables.get("PYTHONIOENCODING", "utf-8"))


@posix
@pytest.mark.parametrize("encoding, shown", [("cp1252", "é\\u7528"), ("cp437", "é\\u7528"), ("ascii", "\\xe9\\u7528")])
@pytest.mark.parametrize("format, plain", [("text", ""), ("text", "1"), ("concise", "")])
def test_a_terminal_gets_its_own_encoding_with_escapes_for_the_rest(project, encoding, shown, format, plain):
    project({"openapi.json": with_fields(["é用"])})
    assert shown in _on_terminal("--format", format, PYTHONIOENCODING=encoding, NO_COLOR=plain)


@posix
def test_colour_only_on_a_terminal_that_wants_it(process, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    faulty = SAMPLES / "faulty.yaml"
    piped = process(faulty).stdout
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


def test_other_scripts_are_printed_whatever_the_locale(project, process):
    project({"openapi.json": with_fields(["用户"])})
    assert "用户" in process(env={**os.environ, "PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}).stdout


def test_minified_document_with_many_findings_stays_readable(project, command):
    project({"openapi.json": with_fields(f"field_{number}" for number in range(30_000))})
    lines = command("--select", "naming").stdout.splitlines()
    assert max(map(len, lines)) < 200
    assert len(lines) < 2000
    assert any("30,000 errors" in line for line in lines)
