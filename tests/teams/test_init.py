import random
import re
import tomllib

import pytest
from support.team_projects import TEXT, document, record

from memind_lint import lint
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.contract.casing import casing
from memind_lint.infer.profile import draft_profile
from memind_lint.load.read import Reader

SMALL = document("GET /notes: {}")
ROUTES = "from fastapi import APIRouter\nrouter = APIRouter()\n@router.get('/a')\ndef a(): ...\n"
CONTROLLER = "import org.springframework.web.bind.annotation.*;\n@RestController class A {}"
NUMBER = {"type": "integer"}


def settings_in(folder):
    return tomllib.loads((folder / "memind-lint.toml").read_text("utf-8"))


@pytest.mark.parametrize("library", ["apiflask", "flask_smorest", "quart"])
def test_it_finds_the_routes_of_a_frameworks_extension(project, command, library):
    folder = project({"a/app.py": f"from {library} import Blueprint\nb = Blueprint()\n@b.route('/a')\ndef a(): ...\n"})
    assert command("init").returncode == 0
    assert settings_in(folder)["sources"] == ["a"]


def test_an_application_at_the_top_is_checked_with_its_routers(project, command):
    main = "from fastapi import FastAPI\nfrom routers.a import router\napp = FastAPI()\n"
    folder = project({"main.py": main + "app.include_router(router, prefix='/open/v1')\n", "routers/a.py": ROUTES})
    assert command("init").returncode == 0
    assert settings_in(folder)["sources"] == ["."]
    assert {"source/default-errors", "GET /open/v1/a"} <= set(re.findall(r"GET \S+|source/[\w-]+", command().stdout))


def test_it_finds_documents_and_sources(project, command):
    folder = project(
        {
            "api/größe 1.json": SMALL,
            "api/fragment.yaml": "type: object",
            "out/openapi.json": SMALL,
            ".gitignore": "out/",
            "src/shop/__init__.py": "",
            "src/shop/routes/orders.py": ROUTES,
            "main.py": ROUTES,
            "tests/app.py": ROUTES,
            "scripts/fetch.py": "import httpx\nhttpx.get('/a')",
            "server/src/main/java/com/example/A.java": CONTROLLER,
            "server/src/test/java/B.java": CONTROLLER,
        }
    )
    assert command("init", "--profile", "operations-v2").returncode == 0
    assert settings_in(folder) == {
        "documents": ["api/größe 1.json"],
        "sources": ["main.py", "server/src/main/java", "src/shop"],
        "profile": "operations-v2",
    }


def test_an_empty_folder_gets_settings_that_say_so(project, command):
    folder = project({})
    assert "found no OpenAPI document" in command("init").stdout
    assert settings_in(folder) == {"profile": "memind-v1"}


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({"memind-lint.toml": "# ours"}, []),
        ({"memind-lint.toml": "not TOML"}, []),
        ({"pyproject.toml": "[tool.memind-lint]"}, []),
        ({"api-profile.yaml": "# ours"}, ["--infer", "openapi.json"]),
        ({}, ["--profile", "memind-v2"]),
        ({}, ["--infer", "gone.json"]),
        ({"bad.json": "{"}, ["--infer", "bad.json"]),
        ({"none.json": document({})}, ["--infer", "none.json"]),
    ],
)
def test_a_refusal_changes_nothing(project, command, files, arguments):
    files = {"openapi.json": SMALL, **files}
    folder = project(files)
    assert command("init", *arguments).returncode == 2
    assert {path.name: path.read_text("utf-8") for path in folder.iterdir()} == files


def test_infer_leaves_existing_settings_alone(project, command):
    folder = project({"openapi.json": SMALL, "memind-lint.toml": "[contract.error-codes]\ngone = 410"})
    assert 'profile = "ours.yaml"' in command("init", "--infer", "openapi.json", "--profile", "ours.yaml").stdout
    assert settings_in(folder) == {"contract": {"error-codes": {"gone": 410}}}
    assert (folder / "ours.yaml").exists()


def house_api(style="snake_case", payload="result", page=("page_no", "per_page"), wrapped=True):
    """Ten collections that all follow one set of conventions."""
    spell = casing(style).respell

    def answer(schema):
        return {"schema": record(**{payload: schema, spell("trace_id"): TEXT}) if wrapped else schema}

    def failure(code):
        return {"schema": {"$ref": "Failure"}, "example": {"error": {"code": code, "text": "No"}}}

    api = {"schemas": {"Failure": record(error=record(code=TEXT, text=TEXT))}}
    for at in range(10):
        api["schemas"][f"Thing{at}"] = record(
            **{spell(f"field{at}_name"): TEXT, "state": {**TEXT, "enum": ["ON", f"IS_{at}"]}}
        )
        rows = record(**{"rows": {"type": "array", "items": {"$ref": f"Thing{at}"}}, spell("total_count"): NUMBER})
        inputs = [
            {"name": spell(page[0]), "schema": {**NUMBER, "minimum": 0, "default": 0}},
            {"name": spell(page[1]), "schema": {**NUMBER, "maximum": 50}},
        ]
        errors = {"401": failure("NO_TOKEN"), "500": failure("BROKEN")}
        api[f"GET /shop/v2/things{at}"] = {"parameters": inputs, "responses": {"200": answer(rows), **errors}}
        api[f"POST /shop/v2/things{at}"] = {"responses": {"200": answer({"$ref": f"Thing{at}"}), **errors}}
    return api


def drafted(project, api):
    folder = project({"openapi.json": document(api)})
    project({"ours.yaml": draft_profile(str(folder / "openapi.json"), Plan(Options()))})
    return Reader().load(str(folder / "ours.yaml")).value, lint("openapi.json", profile="ours.yaml").findings


def test_infer_finds_the_conventions_and_leaves_only_outliers(project, command):
    api = house_api()
    api["schemas"]["Thing0"]["properties"]["oddName"] = TEXT
    api["POST /shop/v2/things1"]["responses"]["200"] = {"schema": {"$ref": "Thing1"}}
    api["GET /shop/v2/things2"]["parameters"][0]["name"] = "offset"
    del api["GET /shop/v2/things3"]["responses"]["500"]
    folder = project({"openapi.json": document(api)})
    assert "It leaves 4 findings" in command("init", "--infer", "openapi.json").stdout
    assert sorted((one.rule, *one.operations)[:2] for one in lint().findings) == [
        ("envelope/success", "POST /shop/v2/things1"),
        ("errors/common-responses", "GET /shop/v2/things3"),
        ("naming/field-case", "GET /shop/v2/things0"),
        ("pagination/parameters", "GET /shop/v2/things2"),
    ]
    draft = Reader().load(str(folder / "api-profile.yaml"))
    profile = draft.value
    assert profile["prefixes"] == ["/shop/v{n}/"]
    assert profile["casing"] == {"fields": "snake_case", "parameters": "snake_case", "enums": "UPPER_SNAKE_CASE"}
    assert profile["shapes"]["success"]["members"] == {"result": "any", "trace_id": "string"}
    assert profile["shapes"]["page"]["members"] == {"rows": "array", "total_count": "integer"}
    assert (profile["error-code-at"], profile["error-codes"]) == ("error.code", {"BROKEN": 500, "NO_TOKEN": 401})
    assert (profile["required-statuses"], profile["rules"]["operation/summary"]) == ([401, 500], "off")
    assert (profile["pagination"]["first-page"], profile["pagination"]["max-size"]) == (0, 50)
    assert "# 9 of 10 paginated operations (90%)" in draft.text


def test_a_consistent_api_has_no_findings_under_its_own_draft(project):
    chance = random.Random(7)
    for _ in range(12):
        style = chance.choice(["camelCase", "snake_case", "PascalCase", "kebab-case"])
        payload, wrapped = casing(style).respell(chance.choice(["data", "outcome", "on"])), chance.random() < 0.7
        page = chance.choice([("page", "page_size"), ("offset", "limit"), ("page_token", "max_results")])
        api = house_api(style, payload, page, wrapped)
        if style == "PascalCase":
            api = {key: value for key, value in api.items() if key.startswith(("POST", "schemas"))}
        profile, findings = drafted(project, api)
        assert [one for one in findings if one.rule != "naming/field-case" or style != "PascalCase"] == []
        assert (profile["shapes"]["success"] or {}).get("payload") == (payload if wrapped else None)


def test_no_convention_is_claimed_where_the_api_is_split(project):
    names = [f"{word}{ending}" for word in "abcde" for ending in ("", "1", "2", "_id", "Id")]
    profile, findings = drafted(
        project, {"GET /a": {"responses": {"200": {"schema": record(**dict.fromkeys(names, TEXT))}}}}
    )
    assert (profile["casing"]["fields"], findings) == (False, [])


def test_a_status_that_only_inputs_cause_is_not_demanded_of_the_rest(project):
    api = {f"GET /a{at}": {"parameters": [{"name": "q"}], "responses": {"200": {}, "422": {}}} for at in range(9)}
    assert drafted(project, {**api, "GET /version": {}})[0]["required-statuses"] == []


def test_a_documents_text_stays_text_in_the_draft(project):
    odd = ["a\nrules: false", "no", "1", "x: #y", "\u2028", "größe", "", "null"]
    body = {"schema": record(data=TEXT, **dict.fromkeys(odd, record(a=TEXT)))}
    profile, _ = drafted(project, {f"GET /a{at}": {"responses": {"400": body}} for at in range(3)})
    assert list(profile["shapes"]["error"]["members"]) == ["data", *odd]


@pytest.mark.parametrize(("placed", "level"), [(True, "off"), (False, None)])
def test_unknown_codes_are_let_through_only_by_a_draft_that_lists_some(project, placed, level):
    failure = {"schema": record(code={**TEXT, "enum": ["GONE", "VAGUE"]})}
    gone = {**failure, "example": {"code": "GONE"}} if placed else failure
    profile, _ = drafted(project, {f"GET /a{at}": {"responses": {"400": failure, "410": gone}} for at in range(3)})
    assert profile.get("error-codes") == ({"GONE": 410} if placed else None)
    assert profile["rules"].get("errors/unknown-code") == level


def test_a_rule_is_weighed_only_against_what_it_applies_to(project):
    api = {f"GET /a{at}": {} for at in range(9)}
    api["POST /jobs"] = {"responses": {"200": {}, "202": {}}}
    assert drafted(project, api)[0]["rules"]["async/no-200"] == "off"
