"""`--against` on code, in real git repositories."""

import json
import os
import shutil
from pathlib import Path

import pytest
from baseline.projects import NAME, prune, recorded, update
from support.repositories import commit_all, git

from memind_lint import lint
from memind_lint.core.errors import LintError

APP = """\
from fastapi import APIRouter, FastAPI, Query
from company.web import ApiResult, prefix
from .models import Draft, Note
app = FastAPI()
@app.get("/open/v1/notes/{noteId}")
def note(noteId: str, depth: int = Query(1, le=9)) -> ApiResult[Note]: ...
@app.post("/open/v1/notes")
def create(draft: Draft) -> ApiResult[Note]: ...
@app.get("/open/v1/debug", include_in_schema=False)
def debug() -> ApiResult[str]: ...
"""
MODELS = """\
from pydantic import BaseModel
from company.db import Row
class Note(BaseModel):
    title: str
class Draft(BaseModel):
    text: str
    colour: str = "red"
"""
FILES = {"api/__init__.py": "", "api/app.py": APP, "api/models.py": MODELS}


@pytest.fixture
def committed(write):
    def commit(more=()):
        write(FILES | dict(more))
        commit_all()

    return commit


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


def breaks(*paths, sources="api", **options):
    return lint(paths, sources=sources, against="HEAD", select=["breaking"], **options).findings


def places(*paths, **options):
    return [(one.rule.partition("/")[2], one.file, one.line) for one in breaks(*paths, **options)]


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("app", '"/open/v1/notes")', '"/open/v1/memos")', [("operation-removed", 8)]),
        ("app", "depth", "levels", [("parameter-removed", 6)]),
        ("app", "le=9", "le=5", [("input-narrowed", 6)]),
        ("app", 'notes")', 'notes", status_code=201)', [("response-removed", 8)]),
        ("models", "title", "heading", [("field-removed", 3)]),
        ("models", "title: str", "title: int", [("type-changed", 4)]),
        ("models", "title: str", "title: str | None", [("output-widened", 4)]),
        ("models", ' = "red"', "", [("input-required", 7)]),
        ("app", "noteId", "key", []),
        ("app", "/debug", "/trace", []),
        ("app", "def create", "def add", []),
        ("models", "title: str", "title: str\n    body: str", []),
        # An unknown is no break.
        ("models", "Note(BaseModel)", "Note(Row)", [("not-checked", 6), ("not-checked", 8)]),
        ("app", '"/open/v1/notes")', 'prefix() + "/notes")', [("not-checked", 8)]),
    ],
)
def test_change_is_reported_where_it_is_written(committed, name, old, new, expected):
    committed()
    edit(f"api/{name}.py", old, new)
    assert [(rule, line) for rule, _, line in places()] == expected


GENERIC = """\
from fastapi import FastAPI
from pydantic import BaseModel
class Reply[T](BaseModel):
    data: T
    meta: dict
class Page[T](BaseModel):
    items: list[T]
class Shelf(BaseModel):
    labels: Page[bool]
app = FastAPI()
@app.get("/open/v1/titles")
def titles() -> Reply[Page[str]]: ...
@app.get("/open/v1/counts")
def counts() -> Reply[Page[int]]: ...
@app.get("/open/v1/shelf")
def shelf() -> Reply[Shelf]: ...
"""


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("Reply[Page[int]]", "Reply[Page[str]]", {14}),
        ("Reply[Shelf]", "Reply[list[Shelf]]", {16}),
        ("Page[bool]", "Page[str]", {9}),
        ("items: list[T]", "items: T", {7}),
    ],
)
def test_other_type_argument_is_reported_where_it_is_given(committed, old, new, lines):
    committed({"api/app.py": GENERIC})
    edit("api/app.py", old, new)
    assert {one.line for one in breaks()} == lines


@pytest.mark.parametrize("later", ['{"title": "A"}', '{"name": "A"}'])
def test_key_that_a_literal_lost_is_reported_there_and_not_in_the_helper_that_wraps_it(committed, later):
    app = """\
        from flask import Flask
        app = Flask(__name__)
        def ok(data):
            return {"data": data, "meta": {}}
        @app.get("/open/v1/book")
        def book():
            return ok({"title": "A", "pages": 1})
        """
    committed({"api/app.py": app})
    edit("api/app.py", '{"title": "A", "pages": 1}', later)
    assert places() == [("field-removed", "api/app.py", 7)]


@pytest.mark.parametrize(
    ("before", "after", "is_break"), [("", "/shop", True), ("/shop", "", True), ("/shop", "${BASE}", False)]
)
def test_context_path_that_comes_or_goes_moves_the_routes(committed, write, before, after, is_break):
    def settings(base):
        stated = f"server.servlet.context-path={base}\n" if base else ""
        return {"shop/src/main/resources/application.properties": f"server.port=80\n{stated}"}

    controller = '@RestController class Shop { @GetMapping("/open/v1/name") ApiResult<String> name() {} }'
    committed({"shop/src/main/java/Shop.java": controller, **settings(before)})
    write(settings(after))
    assert ["base path" in one.message for one in breaks(sources="shop")] == [True] * is_break


def test_what_is_unknown_in_both_versions_is_only_counted(committed):
    committed({"api/models.py": MODELS.replace("title: str", "title: Row")})
    assert not lint(sources="api", against="HEAD").skipped["part(s) that could not be compared"]
    edit("api/models.py", "title: Row", "title: Row[int]")
    result = lint(sources="api", against="HEAD", select=["breaking"])
    assert result.findings == []
    assert result.checked["route(s) of an earlier version"] == 2
    assert result.skipped["part(s) that could not be compared"]


def test_routes_of_a_deleted_file_are_gone(committed):
    committed({"api/tags.py": 'from .app import app\n@app.get("/open/v1/tags")\ndef tags() -> str: ...\n'})
    os.remove("api/tags.py")
    assert places() == [("operation-removed", "api/tags.py", 1)]


def test_file_that_does_not_parse_removes_nothing(committed):
    committed()
    edit("api/app.py", "def create(", "def create((")
    assert {rule for rule, _, _ in places()} == {"syntax", "not-checked"}


def test_moved_sources_are_followed(committed):
    committed()
    shutil.move("api", "service")
    edit("service/models.py", "title", "heading")
    assert [rule for rule, _, _ in places(sources="service")] == ["not-checked"]
    git("add", "-A")
    assert places(sources="service") == [("field-removed", "service/models.py", 3)]


def test_clone_that_lacks_a_file_fails_only_if_it_is_among_the_sources(committed):
    def lose(name):
        id = git("rev-parse", f"HEAD:{name}")
        (stored := Path(".git/objects", id[:2], id[2:])).chmod(0o600)
        stored.unlink()

    committed({"tools/build.py": "print()"})
    os.remove("tools/build.py")
    lose("tools/build.py")
    lose("api/models.py")
    assert places() == []
    edit("api/models.py", "title", "heading")
    with pytest.raises(LintError, match="lacks the content"):
        places()


def test_new_code_breaks_nothing(committed, write):
    committed()
    shutil.copytree("api", "second")
    assert places(sources="second") == []


def test_handlers_of_one_path_are_not_taken_for_each_other(committed):
    one, other = (
        f'    @GetMapping(path = "/open/v1/a", params = "{name}") ApiResult<{kind}> {name}() {{ return null; }}\n'
        for name, kind in (("text", "String"), ("number", "Integer"))
    )
    committed({"api/A.java": f"@RestController class A {{\n{one}{other}}}"})
    edit("api/A.java", one + other, other + one)
    assert places() == []


def test_break_is_suppressed_by_a_comment_and_accepted_by_a_baseline(committed):
    committed()
    edit("api/models.py", "title", "heading")
    options = {"sources": ["api"], "against": "HEAD", "select": ["breaking"]}
    update(**options)
    assert breaks(baseline=NAME) == []
    edit("api/models.py", "heading", "title")
    prune(sources=["api"])
    assert len(recorded()) == 2  # a run that compares nothing keeps them
    prune(**options)
    assert recorded() == []
    edit("api/models.py", "):\n    title", "):  # memind-lint: ignore[breaking/field-removed] Agreed.\n    heading")
    assert lint(sources="api", against="HEAD", select=["breaking", "lint"]).findings == []


def test_break_in_both_the_code_and_its_document_is_one_finding(committed, command):
    committed()
    Path("openapi.json").write_text(command("routes", "--source", "api", "--format", "openapi").stdout)
    commit_all()
    edit("api/models.py", "title", "heading")
    edit("api/app.py", '"/open/v1/notes")', '"/open/v1/memos")')
    in_code = [("operation-removed", "api/app.py", 8), ("field-removed", "api/models.py", 3)]
    assert places("openapi.json") == in_code  # the document is stale
    Path("openapi.json").write_text(command("routes", "--source", "api", "--format", "openapi").stdout)
    assert places("openapi.json") == in_code
    document = json.loads(Path("openapi.json").read_text())
    del document["paths"]["/open/v1/debug"]
    Path("openapi.json").write_text(json.dumps(document))
    assert [file for _, file, _ in places("openapi.json")] == ["api/app.py", "api/models.py", "openapi.json"]
    assert command("openapi.json", "--source", "api", "--against", "HEAD", "--format", "html").returncode == 1


def test_code_cannot_be_compared_with_a_file(committed):
    committed({"old.json": "{}"})
    with pytest.raises(LintError, match="git ref"):
        lint(sources="api", against="old.json")


@pytest.mark.skipif(os.name == "nt", reason="no /dev/stdin")
def test_a_document_is_compared_with_a_pipe_beside_code(committed, process):
    committed()
    earlier = process("routes", "--source", "api", "--format", "openapi").stdout
    Path("openapi.json").write_text(earlier.replace('"/open/v1/notes"', '"/open/v1/memos"'))
    done = process("openapi.json", "--source=api", "--against=/dev/stdin", "--select=breaking", input=earlier)
    assert done.returncode == 1 and "POST /open/v1/notes was removed" in done.stdout


def test_code_in_a_second_repository_is_reported_as_not_compared(committed, tmp_path_factory):
    committed()
    other = tmp_path_factory.mktemp("other").resolve()
    shutil.copytree(".", other, dirs_exist_ok=True)
    (finding,) = breaks(sources=["api", other / "api"])
    assert finding.rule == "lint/not-checked" and Path(finding.path).is_relative_to(other)
    assert "give it a run of its own" in finding.message
