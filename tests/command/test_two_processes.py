"""One large document is checked by two processes, and gives the report that one would."""

import multiprocessing
import os
import signal
import subprocess
import sys
from itertools import chain
from pathlib import Path
from unittest import mock

import pytest

from memind_lint.app import workers
from memind_lint.app.inputs import documents
from memind_lint.app.inputs.documents import shares
from memind_lint.core import processes
from memind_lint.report import FORMATS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

FAULTY = (Path(__file__).parents[2] / "fixtures/samples/faulty.yaml").read_text("utf-8")
# Its gaps, suppressions and replaced findings each come from rules at both ends of the list.
AWKWARD = """
openapi: 3.0.3
info: {title: Notes, version: "1"}
paths:
  /open/v1/notes:
    get:
      x-memind-lint-ignore:
        naming/parameter-case: Old clients send it.
        operation/tags: None fits.
        schema/reuse: This one silences nothing.
      parameters:
        - {name: page_size, in: query, schema: {type: integer}}
        - {name: sort_by, in: query, schema: {type: string}}
      responses:
        "200":
          description: Ok
          content:
            application/json:
              schema: {$ref: "parts.yaml#/Note"}
              examples: {elsewhere: {externalValue: "https://example.com/note.json"}}
        "400": {$ref: "#/components/responses/Gone"}
  /outside:
    get: {responses: {"200": {description: Ok}}}
components:
  schemas:
    Unused: {x-memind-lint-ignore: {openapi/unused-component: Kept for later.}, type: string, maxItems: 1}
"""
PARTS = """
Note:
  type: object
  properties:
    note_id: {type: string, pattern: "(", example: a}
    state: {type: string, enum: [OPEN, OPEN]}
    createdAt: {type: integer, minimum: 5, maximum: 1}
"""
SETTINGS = """
[severity]
"lint/unknown-part" = "warning"

[[overrides]]
files = ["parts.yaml"]
severity = { "naming/enum-case" = "off", "openapi/empty-range" = "off" }
"""


def in_halves(work, items, cut):
    """The real fork, in which neither process can take the other's items."""
    both = multiprocessing.get_context("fork").Barrier(2)

    def work_on_half(halves):
        first = next(halves)
        both.wait(30)
        return work(chain(first, *halves))

    return workers.from_both_ends(work_on_half, [items[:cut], items[cut:]])


@pytest.fixture
def split(monkeypatch):
    """Has every document checked by two processes, the first with this many rules. Gives the number of shares made."""
    made = []

    def at(cut):
        def share(work, items):
            made.extend(products := in_halves(work, items, cut))
            return products

        monkeypatch.setattr(documents, "_WORTH_SHARING", 0)
        monkeypatch.setattr(processes, "may_fork", lambda: True)
        monkeypatch.setattr(shares, "from_both_ends", share)
        return made

    return at


@pytest.mark.parametrize("cut", range(0, 100, 9))
@pytest.mark.parametrize("text", [FAULTY, AWKWARD], ids=["faulty", "awkward"])
def test_report_is_the_same_wherever_the_rules_are_divided(project, command, split, text, cut):
    project({"api.yaml": text, "parts.yaml": PARTS, "memind-lint.toml": SETTINGS})
    alone = command("api.yaml", "--format", "json")
    made = split(cut)
    shared = command("api.yaml", "--format", "json")
    assert len(made) == 2
    assert (shared.returncode, shared.stdout) == (1, alone.stdout)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_the_same(project, command, split, format):
    project({"api.yaml": FAULTY})
    alone = command("api.yaml", "--format", format)
    made = split(65)
    assert command("api.yaml", "--format", format).stdout == alone.stdout
    assert all(share.part.findings for share in made)


def test_baseline_is_the_same(project, command, split):
    folder = project({"api.yaml": FAULTY})
    command("api.yaml", "--baseline", "alone.jsonl", "--update-baseline")
    split(65)
    command("api.yaml", "--baseline", "shared.jsonl", "--update-baseline")
    assert (folder / "shared.jsonl").read_text("utf-8") == (folder / "alone.jsonl").read_text("utf-8")
    assert command("api.yaml", "--baseline", "alone.jsonl").returncode == 0


def test_team_rules_run_once_and_in_the_process_that_loaded_them(project, command, split):
    code = """
import os
from memind_lint.api import Document, Problem, rule

LOADED_IN = os.getpid()

@rule("acme/process")
def process(document: Document):
    print("It ran.")
    yield Problem(document, f"The same process: {os.getpid() == LOADED_IN}")
"""
    project({"api.yaml": FAULTY, "rules/acme.py": code, "memind-lint.toml": 'rule-paths = ["rules"]'})
    split(1000)
    done = command("api.yaml", "--format", "concise")
    assert "The same process: True" in done.stdout
    assert done.stderr.count("It ran.") == 1


def test_each_item_is_taken_once():
    first, last = workers.from_both_ends(list, range(300))
    assert first + last[::-1] == list(range(300))


def fail(_):
    raise ValueError("It cannot be done.")


@pytest.mark.parametrize("mishap", [fail, lambda _: os.kill(os.getpid(), signal.SIGKILL)], ids=["raises", "is killed"])
def test_items_of_a_copy_that_fails_are_done_again(mishap):
    original = os.getpid()
    both = multiprocessing.get_context("fork").Barrier(2)

    def work(items):
        if isinstance(items, list):
            return items
        first = next(items)
        both.wait(30)
        return [first, *items] if os.getpid() == original else mishap(first)

    assert workers.from_both_ends(work, "abcd") == [["a"], ["d", "c", "b"]]


def test_error_is_raised_and_no_copy_is_left(monkeypatch):
    copies, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: copies.append(fork()) or copies[-1])
    with pytest.raises(ValueError, match="cannot be done"):
        workers.from_both_ends(fail, "ab")
    with pytest.raises(ChildProcessError):
        os.waitpid(copies[0], os.WNOHANG)


@pytest.mark.parametrize("call", ["fork", "pipe"])
def test_one_process_does_all_where_no_other_may_start(monkeypatch, call):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, call, refuse)
    assert workers.from_both_ends(list, "abc") == [["a", "b", "c"]]


def test_workers_leave_when_their_parent_is_killed():
    script = """
import functools, os, time
from memind_lint.app.workers import spread

list(spread(time.sleep, [60], 1, functools.partial(os.write, 1, b"started")))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.read(7) == b"started"
        parent.kill()
        assert parent.communicate(timeout=30) == (b"", None)  # the pipe ends once no worker holds it


@pytest.mark.parametrize(("cores", "running", "forks"), [(4, 3, True), (4, 4, False), (1, 1, False)])
def test_a_fork_needs_an_idle_core(monkeypatch, cores, running, forks):
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    monkeypatch.setattr(processes, "cores", lambda: cores)
    load = mock.mock_open(read_data=b"3.10 2.00 1.00 %d/250 1234\n" % running)
    monkeypatch.setattr(processes, "open", load, raising=False)
    assert processes.may_fork() is forks
