"""Code together with the document that FastAPI itself generates from it."""

import json
import random
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from baseline.projects import NAME, prune, recorded, update
from source.random_apps import application

from memind_lint import lint
from memind_lint.lsp.diagnostics import diagnostic
from memind_lint.lsp.positions import Positions
from memind_lint.lsp.session import Session

APP = """\
from enum import Enum
from typing import Generic, TypeVar
from fastapi import FastAPI
from pydantic import BaseModel
T = TypeVar("T")
app = FastAPI()
class Reply(BaseModel, Generic[T]):
    data: T
class Mood(Enum):
    CALM = "CALM"
class Record(BaseModel):
    id: int
class Note(Record):
    tag_list: list[str] = []
    mood: Mood | None
class Tag(Record):
    createdAt: int
@app.get("/open/v1/notes")
def notes(page_size: int = 5) -> Reply[list[Note]]: ...
@app.put("/open/v1/tags/{tag_id}")
def put(tag_id: str, note: Note) -> Tag: ...
@app.delete("/open/v1/tags", status_code=204)
def clear() -> None: ...
"""
BOTH = {"paths": ["openapi.json"], "sources": ["app.py"]}


@pytest.fixture(autouse=True)
def generated(write):
    write({"app.py": APP})
    write({"openapi.json": json.dumps(runpy.run_path("app.py")["app"].openapi(), indent=2)})


def in_document(**options):
    return [one for one in lint(**BOTH, **options).findings if one.file == "openapi.json"]


def test_what_both_show_is_left_to_the_code():
    assert len({one.rule for one in lint("openapi.json").findings}) > 12
    assert {one.rule for one in in_document() if "alidationError" not in one.pointer} == {
        "operation/tags", "operation/success-example", "errors/common-responses", "errors/not-found", "envelope/error",
    }  # fmt: skip
    in_code = [(one.rule, one.line) for one in lint(**BOTH).findings if one.file == "app.py"]
    assert in_code == [(one.rule, one.line) for one in lint(sources="app.py").findings]


def test_document_keeps_a_finding_whose_rule_on_code_is_off():
    (finding,) = in_document(select=["naming/enum-case"])
    assert (finding.related.line, finding.related.label) == (10, 'value "Mood.CALM"')


def test_fault_that_the_documents_baseline_accepts_is_not_new_in_the_code():
    update("openapi.json", select=["naming"])
    options = {"select": ["naming", "source/identifier", "source/field-case"], "baseline": NAME}
    assert lint(**BOTH, **options).findings == []
    entries = recorded()
    prune("openapi.json", sources=["app.py"], select=options["select"])
    assert recorded() == entries


@pytest.mark.parametrize("name", ["app.py", "openapi.json"])
def test_suppression_on_either_side_silences_both(write, name):
    document = json.loads(Path("openapi.json").read_text())
    document["x-memind-lint-ignore"] = {"naming/identifier": "Clients rely on it."}
    code = APP.replace("    id: int", "    id: int  # memind-lint: ignore[source/identifier] Clients rely on it.")
    write({name: code if name == "app.py" else json.dumps(document)})
    assert lint(**BOTH, select=["naming/identifier", "source/identifier", "lint"]).findings == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["warning"]),
        ('ignore = ["naming/identifier"]', []),
        ('profile = "operations-v2"', []),
        ('[severity]\n"naming/identifier" = "error"', ["error"]),
        ('ignore = ["naming"]\n[severity]\n"source/identifier" = "error"', ["error"]),
    ],
)
def test_rule_on_code_has_the_level_of_its_rule_on_documents(write, settings, expected):
    write({"memind-lint.toml": settings})
    assert [one.severity for one in lint(sources="app.py").findings if one.rule == "source/identifier"] == expected


def test_shared_fault_has_the_higher_severity(write):
    write({"memind-lint.toml": '[severity]\n"source/identifier" = "info"'})
    (finding,) = lint(**BOTH, select=["naming/identifier", "source/identifier"]).findings
    assert (finding.file, finding.severity) == ("app.py", "warning")


def test_each_format_names_the_handler(command):
    reports = [word for name in ("json", "sarif", "concise") for word in ("--report", f"{name}=out.{name}")]
    done = command("openapi.json", "--source", "app.py", "--select", "operation/tags", *reports)
    assert 'code: app.py:19:5, the handler "notes"; with FastAPI, give the route `tags=[...]`' in done.stdout
    assert "(in code: app.py:19:5)" in Path("out.concise").read_text()
    related = json.loads(Path("out.json").read_text())["findings"][0]["related"]
    assert (related["file"], related["line"], related["label"]) == ("app.py", 19, 'handler "notes"')
    (location,) = json.loads(Path("out.sarif").read_text())["runs"][0]["results"][0]["relatedLocations"]
    assert location["physicalLocation"] == {
        "artifactLocation": {"uri": "app.py"},
        "region": {"startLine": 19, "startColumn": 5},
    }


def test_editor_shows_a_documents_findings_as_the_command_does(write):
    write({"memind-lint.toml": 'documents = ["openapi.json"]\nsources = ["app.py"]'})
    session, path = Session(), str(Path("openapi.json").resolve())
    session.edit(path, Path(path).read_text())
    for task in list(session.stale):
        session.run(task)
    shown = [(one.rule, one.line, one.related) for one, _ in session.findings_in(path)]
    assert shown == [(one.rule, one.line, one.related) for one in in_document()]
    finding, check = next(pair for pair in session.findings_in(path) if pair[0].rule == "operation/tags")
    sent = diagnostic(finding, Positions(check.texts[path], "utf-16"), check)
    (location,) = (one["location"] for one in sent["relatedInformation"])
    assert (location["uri"], location["range"]["start"]["line"]) == (Path("app.py").resolve().as_uri(), 18)


@pytest.mark.parametrize("framework", ["fastapi", "ninja", "apiflask", "smorest"])
def test_random_application_has_no_drift_from_the_document_that_it_generates(write, framework):
    """Not so with Litestar, which documents aliases that it does not send, nor for a status that a `return` sets."""
    write({"app.py": application(framework, random.Random(7), 12)})
    ran = subprocess.run([sys.executable, "-W", "ignore", "app.py"], capture_output=True, text=True, check=True)
    write({"openapi.json": json.dumps(json.loads(ran.stdout)[0])})
    drift = [f"source/{name}-drift" for name in ("field", "parameter")]
    assert [one.message for one in lint(**BOTH, select=drift).findings if one.rule in drift] == []
    assert all(one.related for one in in_document(select=["errors/common-responses"]))


def test_fix_leaves_it_alone_and_says_why(command):
    before, options = Path("openapi.json").read_text(), ("--fix", "--unsafe-fixes")
    said = command("openapi.json", "--source", "app.py", *options).stdout
    assert "FastAPI would generate it anew" in said
    assert "can be fixed" not in said
    assert Path("openapi.json").read_text() == before
    command("openapi.json", *options)
    assert Path("openapi.json").read_text() != before


@pytest.mark.parametrize(
    ("start", "given", "document"),
    [
        ("from fastapi import FastAPI as Api", "response_model=Reply[int]", "app.openapi()"),
        (
            "from django.conf import settings; settings.configure(); from ninja import NinjaAPI as Api",
            "response=Reply[int]",
            "app.get_openapi_schema(path_prefix='/')",
        ),
    ],
    ids=["fastapi", "ninja"],
)
def test_advice_on_examples_works_for_a_generic_envelope(write, command, start, given, document):
    def report(argument):
        app = f"""\
            {start}
            import json, pydantic, typing
            T = typing.TypeVar("T")
            class Reply(pydantic.BaseModel, typing.Generic[T]):
                data: T
            app = Api()
            @app.get("/open/v1/count", {given}, {argument})
            def count(request: int): ...
            print(json.dumps({document}))
            """
        write({"app.py": app})
        write({"openapi.json": subprocess.check_output([sys.executable, "app.py"])})
        return command("openapi.json", "--source", "app.py", "--select", "operation/success-example")

    advice = report("").stdout.split("`")[1]
    assert report(advice.replace("...", '{"data": 1}')).returncode == 0


def test_advice_on_a_member_depends_on_whether_it_is_missing_or_optional(write):
    def advice():
        findings = lint(**BOTH, select=["envelope/success"]).findings
        return {one.related.advice for one in findings if one.related and "Reply" in one.related.label}

    assert advice() == {""}
    write({"app.py": APP.replace("    data: T\n", "    data: T\n    meta: int = 0\n")})
    write({"openapi.json": json.dumps(runpy.run_path("app.py")["app"].openapi())})
    assert any("remove the member's default" in one for one in advice())
