"""A forked helper parses ahead of the scan. Whatever becomes of it, the result is that of one process."""

import os
import sys
import time
from typing import NamedTuple

import pytest

from memind_lint.app.options import Options
from memind_lint.app.run import run
from memind_lint.scan.ahead import Ahead
from memind_lint.scan.python import scanner
from memind_lint.scan.python.evaluate import modules

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks a helper")


class Made(NamedTuple):
    key: str
    by: int


def _made(key):
    return Made(key, os.getpid())


def _wait_for(path):
    deadline = time.monotonic() + 30
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def _then_touch(keys, path):
    yield from keys
    path.touch()


def _is_gone(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return True
    return False


def test_what_the_helper_has_made_is_taken_also_after_it_has_ended(tmp_path):
    ahead = Ahead("abc", _made)
    with ahead.helped(_then_touch("abz", tmp_path / "done"), [Made]):
        _wait_for(tmp_path / "done")
        first = ahead.product("a")
    assert first.by != os.getpid() and _is_gone(first.by)
    assert [ahead.product(key) for key in "bcz"] == [Made("b", first.by), _made("c"), _made("z")]


@pytest.mark.parametrize("mishap", [lambda: 1 / 0, lambda: os._exit(1), lambda: lambda: "cannot be pickled"])
def test_what_the_helper_fails_at_is_made_here(tmp_path, mishap):
    here = os.getpid()

    def make(key):
        if key == "b" and os.getpid() != here:
            (tmp_path / "begun").touch()
            return mishap()
        return _made(key)

    ahead = Ahead("abc", make)
    with ahead.helped("abc", [Made]):
        _wait_for(tmp_path / "begun")
        a, b, c = map(ahead.product, "abc")
    assert (a.by != here, b, c.key) == (True, _made("b"), "c")


def test_a_helper_that_is_still_at_work_is_not_waited_for(tmp_path):
    here = os.getpid()

    def make(key):
        if os.getpid() != here:
            (tmp_path / "begun").touch()
            time.sleep(600)
        return _made(key)

    ahead = Ahead("ab", make)
    with ahead.helped("ab", [Made]):
        _wait_for(tmp_path / "begun")
    assert [ahead.product(key) for key in "ab"] == [_made("a"), _made("b")]


def test_the_work_is_done_where_no_process_can_be_started(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    ahead = Ahead("ab", _made)
    with ahead.helped("ab", [Made]):
        assert ahead.product("a") == _made("a")


APP = """
from fastapi import FastAPI
from broken import Lost
from models import Item, Paths
app = FastAPI()
for version in ("v1", "v2"):
    @app.post(f"/open/{version}/items")
    def create(item: Item, lost: Lost) -> Item: ...
@app.get(Paths.one() + "/b")
def read() -> Item: ...
@app.get(Paths.faulty())
def other() -> list[Item]: ...
"""
MODELS = """
from pydantic import BaseModel, Field
from kinds import Kind
class Item(BaseModel):
    item_name: str = Field(alias="Näme")
    kinds: "list[Kind] | None" = [one for one in ()]
class Paths:
    @staticmethod
    def one():
        return "/open/v1/a"
    @staticmethod
    def faulty():
        return {} {}
"""


def test_a_scan_finds_the_same_in_the_helpers_trees(project, monkeypatch, tmp_path_factory):
    kinds = "from enum import Enum\nclass Kind(Enum):\n    A = 'Bad'\n"
    project({"app.py": APP, "models.py": MODELS, "kinds.py": kinds, "broken.py": "class Lost(:\n"})

    def found(parallel):
        findings = run(Options(sources=["."], parallel=parallel)).findings
        return [(one.rule, one.file, one.line, one.column, one.message, list(one.operations)) for one in findings]

    alone = found(parallel=False)
    assert {"source/syntax", "source/field-case", "source/enum-case"} <= {one[0] for one in alone}
    done, parsed_here = tmp_path_factory.mktemp("helper") / "done", []
    guess, scan, parse = scanner.imported_types, scanner._scan, modules._parse
    monkeypatch.setattr(scanner, "_WORTH_A_HELPER", 0)
    monkeypatch.setattr("memind_lint.app.inputs.source.scanning.may_fork", lambda: True)
    monkeypatch.setattr(scanner, "imported_types", lambda *given: _then_touch(guess(*given), done))
    monkeypatch.setattr(scanner, "_scan", lambda *given: _wait_for(done) or scan(*given))
    monkeypatch.setattr(modules, "_parse", lambda job: parsed_here.append(job[0].name) or parse(job))
    assert found(parallel=True) == alone
    assert parsed_here == ["broken.py"]
