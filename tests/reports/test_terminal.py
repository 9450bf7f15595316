"""The text and concise formats, in a pipe and on a terminal."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest
from reports.making import CONFORMING, MIGRATING, api

from memind_lint.report.formats.text import window

STYLE = re.compile("\x1b\\[[0-9;]*m")


def on_terminal(*arguments, **variables):
    """What the command prints to a pseudo-terminal."""
    pty = pytest.importorskip("pty", reason="there are no pseudo-terminals here")
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "60", **variables}
    command = [sys.executable, "-m", "memind_lint", *arguments]
    printed = b""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 65536):
                printed += chunk
    os.close(ours)
    return printed.decode().replace("\r\n", "\n")


def test_a_frame_shows_the_place_the_operations_and_what_to_do(project, command):
    project({"api.yaml": MIGRATING})
    assert command("--select=naming/enum-case").stdout.startswith(
        'error[naming/enum-case]: Enum value "ON_HOLD" is not lower_snake_case\n'
        "   --> api.yaml:151:49\n"
        "    |\n"
        "151 |         standing: {type: string, enum: [active, ON_HOLD]}\n"
        "    |                                                 ^^^^^^^\n"
        "    = at: /components/schemas/Member/properties/standing/enum/1\n"
        "    = affects: GET /admin/v1/members, POST /admin/v1/members, GET /admin/v1/members/{memberId}"
        " and 1 more operation\n"
        '    = help: use "on_hold"\n'
    )


def test_a_terminal_gets_colour_and_the_very_text_of_a_pipe(project, process):
    project({"api.yaml": MIGRATING})
    piped, coloured = process().stdout, on_terminal()
    assert "\x1b" not in piped
    assert "\x1b[1;31merror[envelope/no-204]" in coloured and "\x1b[1;33mwarning[" in coloured
    assert STYLE.sub("", coloured) == piped


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"NO_COLOR": "1", "FORCE_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_refused(project, process, variables):
    project({"api.yaml": MIGRATING})
    assert on_terminal(**variables) == process().stdout


def test_colour_can_be_forced_into_a_pipe_but_never_into_a_file(project, process):
    folder = project({"api.yaml": MIGRATING})
    done = process("--report=text=report.txt", env={**os.environ, "FORCE_COLOR": "1", "TERM": "xterm"})
    assert "\x1b[" in done.stdout
    assert (folder / "report.txt").read_text("utf-8") == STYLE.sub("", done.stdout)


def test_names_are_not_styles_on_a_terminal(project, process):
    project({"api.json": api({"Item": ["[red]a[/red]", "[link=x]b", ":smile:a_b", "\x1b[2J\x1b]0;title\x07\x9b"]})})
    printed = STYLE.sub("", on_terminal())
    assert printed == process().stdout
    assert 'Field "[red]a[/red]"' in printed and 'Field ":smile:a_b"' in printed
    assert printed.replace("\n", "").isprintable()


def test_a_pipe_does_without_rich(project, process):
    project({"api.yaml": MIGRATING})
    imports = process(env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert re.search(r"\| +argparse$", imports, re.MULTILINE)
    assert not re.search(r"\| +rich\b", imports)


def test_a_minified_document_gets_short_frames_that_mark_the_name(project, command):
    names = [f"bad_name_{n}" for n in range(60)]
    project({"api.json": json.dumps(json.loads(api({"Item": names})))})
    lines = command("--select=naming").stdout.splitlines()
    marked = [lines[n - 1][line.index("^") : len(line)] for n, line in enumerate(lines) if line.endswith("^")]
    assert marked == [f'"{name}"' for name in names]
    assert max(map(len, lines)) <= 120


def test_text_shows_some_of_each_rule_and_concise_shows_all(crowded):
    text = (crowded / "text.out").read_text("utf-8")
    assert len(text.splitlines()) < 1000
    assert all(f"[{rule}]" in text for rule in ("naming/field-case", "naming/identifier", "operation/tags"))
    assert "Found 30,600 errors and 600 warnings.\nShown: the first" in text
    *lines, last = (crowded / "concise.out").read_text("utf-8").splitlines()
    assert len(lines) == 31_200 and last.startswith("Found 30,600 errors")
    assert all(re.fullmatch(r"api\.json:\d+:\d+: (error|warning)\[\S+\] .+", line) for line in lines)


@pytest.mark.parametrize("format", ["text", "concise", "github"])
def test_a_clean_run_says_what_was_checked(project, command, format):
    project({"api.yaml": CONFORMING})
    done = command(f"--format={format}")
    assert done.returncode == 0
    assert re.match(r"No findings\.\sChecked 1 document, \d+ operations", done.stdout)


@pytest.mark.parametrize(("length", "is_cut"), [(110, False), (111, True)])
@pytest.mark.parametrize("column", [1, 60])
def test_a_line_is_cut_only_if_it_is_wider_than_the_frame(length, is_cut, column):
    finding = SimpleNamespace(excerpt="x" * length, excerpt_column=1, column=column, end_column=column + 1)
    assert ("".join(window(finding)[:3]) != finding.excerpt) == is_cut


def test_a_plain_run_does_without_the_email_package_and_a_teams_rule_can_still_import_it(project, process):
    project({"api.yaml": MIGRATING})
    imports = process(env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert re.search(r"\| +jsonschema_rs\.jsonschema_rs$", imports, re.MULTILINE)
    assert not re.search(r"\| +(email\.charset|memind_lint\.team_rules)\b", imports)
    rule = """
from email.utils import parseaddr
from memind_lint.api import Document, Problem, rule

@rule("acme/contact")
def contact(document: Document):
    yield Problem(document, parseaddr("Desk <desk@example.com>")[1])
"""
    project({"rules/contact.py": rule, "memind-lint.toml": 'rule-paths = ["rules"]'})
    assert "desk@example.com" in process("--select=acme").stdout
