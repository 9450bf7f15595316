"""Profiles for some folders of code, and severities for some files and API paths."""

import subprocess

import pytest
from support.team_projects import TEXT, document, record, refusal

from memind_lint import lint

MODEL = "from pydantic import BaseModel\nclass {0}(BaseModel):\n    {1}_a: str\n    {1}B: str\n"
OLD_ROUTE = "@router.get('/x')\ndef x() -> Old: ...\n"
ROUTER = "from fastapi import APIRouter\nfrom app.models import Old\nrouter = APIRouter()\n"
CODE = {
    "app/__init__.py": "",
    "app/models.py": MODEL.format("Old", "old") + MODEL.format("New", "new"),
    "app/main.py": "from fastapi import FastAPI\nfrom app.legacy.routes import router\nfrom app.models import *\n"
    "app = FastAPI()\napp.include_router(router, prefix='/old')\n@app.get('/new')\ndef new() -> New: ...\n",
    "app/legacy/__init__.py": "",
    "app/legacy/routes.py": ROUTER + OLD_ROUTE,
    "camel.yaml": "extends: openapi\ncasing: {fields: camelCase}\nrules: {source/field-case: on}",
    "snake.yaml": "extends: camel.yaml\ncasing: {fields: snake_case}",
}


def mapped(key):
    return {
        **CODE,
        "memind-lint.toml": f'sources = ["app"]\nprofile = "camel.yaml"\n[profiles]\n"{key}" = "snake.yaml"',
    }


def names(result):
    return sorted(one.message.split('"')[1] for one in result.findings if one.rule == "source/field-case")


@pytest.mark.parametrize(
    ("key", "wrong"),
    [
        ("app", ["newB", "oldB"]),
        ("app/legacy", ["new_a", "oldB"]),
        ("app/*/routes.py", ["new_a", "oldB"]),
        ("app/models.py", ["new_a", "old_a"]),
        ("app/*.yaml", ["new_a", "old_a"]),
    ],
)
def test_a_route_and_its_types_follow_the_profile_of_its_file(project, key, wrong):
    project(mapped(key))
    result = lint()
    assert (names(result), len(result.findings), result.notes) == (wrong, 2, [])
    assert (result.checked["route"], result.checked["source file"]) == (2, 5)
    assert names(lint(profile="snake.yaml")) == ["newB", "oldB"]


def test_the_routes_of_all_profiles_serve_one_document(project):
    project({**mapped("app/legacy"), "api.json": document({"GET /old/x": {}, "GET /new": {}, "GET /gone": {}})})
    found = lint("api.json", sources="app", select="source/stale-operation,source/undocumented-route").findings
    assert [(one.rule, list(one.operations)) for one in found] == [("source/stale-operation", ["GET /gone"])]


def test_a_baseline_covers_the_findings_of_all_profiles(project, command):
    project(mapped("app/legacy"))
    command("--baseline=known.json", "--update-baseline")
    command("--baseline=known.json", "--prune-baseline")
    result = lint(baseline="known.json")
    assert (result.findings, len(result.baselined)) == ([], 2)


def test_a_route_that_moves_to_another_profile_is_not_removed(project):
    project(mapped("app/legacy"))
    for step in ("init -q", "add -A", "-c user.name=a -c user.email=a@example.com commit -qm first"):
        subprocess.run(["git", *step.split()], check=True)
    project({"app/legacy/routes.py": ROUTER})
    assert [one.rule for one in lint(against="HEAD", select="breaking").findings] == ["breaking/operation-removed"]
    project({"app/main.py": CODE["app/main.py"] + OLD_ROUTE.replace("router.get('", "app.get('/old")})
    assert lint(against="HEAD", select="breaking").findings == []


def answering(schema):
    return {"responses": {200: {"schema": schema}}}


SHARED = {"$ref": "#/components/schemas/Shared"}
API = document(
    {
        "GET /old/a": answering(record(in_old=TEXT, shared=SHARED)),
        "GET /new": answering(record(in_new=TEXT, shared=SHARED)),
        "components": {"schemas": {"Shared": record(in_both=TEXT)}},
    }
)
OLD, LOWER = 'paths = ["/old/**"]\n', 'severity = {naming = "warning"}\n'


@pytest.mark.parametrize(
    ("overrides", "old", "new", "both"),
    [
        ([OLD + LOWER], "warning", "error", "error"),
        ([OLD + 'severity = {naming = "info", "naming/field-case" = "off"}'], None, "error", "error"),
        (['files = ["api"]\n' + LOWER], "warning", "warning", "warning"),
        (['files = ["**/*.yaml"]\n' + OLD + LOWER], "error", "error", "error"),
        (['files = ["**"]\nseverity = {naming = false}', OLD + LOWER], "warning", None, "warning"),
    ],
)
def test_an_override_changes_the_findings_at_its_places(project, overrides, old, new, both):
    project({"api/a.json": API, "memind-lint.toml": "".join(f"[[overrides]]\n{one}\n" for one in overrides)})
    result = lint(select="naming/field-case")
    found = {one.message.split('"')[1]: one.severity for one in result.findings}
    assert (found.get("in_old"), found.get("in_new"), found.get("in_both")) == (old, new, both)
    assert result.skipped["finding(s) that an override switches off"] == [old, new, both].count(None)


def test_an_override_reaches_code(project):
    settings = 'profile = "camel.yaml"\n[[overrides]]\n' + OLD + 'severity = {source = "info"}'
    project({**CODE, "memind-lint.toml": settings})
    assert [(one.line, one.severity) for one in lint(sources="app").findings] == [(3, "info"), (7, "error")]


def test_an_override_cannot_hide_a_syntax_error(project):
    project({"a.yaml": "openapi: 3.0.3\npaths: [", "memind-lint.toml": '[[overrides]]\nfiles = ["**"]\n'
             'severity = {openapi = "off"}'})  # fmt: skip
    assert [(one.rule, one.severity) for one in lint().findings] == [("openapi/syntax", "error")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LOWER, "this names no place"),
        (OLD, '"severity" is missing'),
        ('files = ["apo/*.json"]\n' + LOWER, 'there is no file or folder "apo"'),
        (OLD + 'severity = {namng = "off"}', 'did you mean "naming"?'),
        (OLD + 'severity = {"envelope/request-id-header" = "error"}', "this is off everywhere"),
        (OLD + 'severity = {"openapi/syntax" = "off"}', "always an error"),
    ],
)
def test_an_override_that_would_do_nothing_is_refused(project, text, message):
    project({"api/a.json": API, "memind-lint.toml": "[[overrides]]\n" + text})
    assert message in refusal()


def test_the_summary_names_the_settings_once_for_all_their_profiles(project, command):
    settings = 'profile = "openapi"\n[profiles]\n"b.json" = "rfc-9457"'
    project({"memind-lint.toml": settings, "a.json": document("GET /a: {}"), "b.json": document("GET /b: {}")})
    assert "Used memind-lint.toml with the profiles openapi and rfc-9457." in command().stdout
