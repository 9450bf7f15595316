"""The built-in profiles of public style guides, on their samples."""

import json
import re
from pathlib import Path
from textwrap import dedent

import pytest
from support.recordings import get, har
from support.team_projects import TEXT, document, record, rules_found

from memind_lint import lint
from memind_lint.config.profile_loader import built_in_profiles

SAMPLES = Path(__file__).parents[2] / "fixtures/profiles"
STYLES = ("google-aip", "json-api", "rfc-9457", "code-msg-data")
NUMBER = {"type": "integer"}
TABLE = record(code=NUMBER, msg=TEXT, rows={"type": "array", "items": TEXT}, total=NUMBER)
PAGED = {"GET /a": {"parameters": [{"name": "page"}], "responses": {"200": {"schema": TABLE}}}}


def sample(style, name):
    return (SAMPLES / style / f"{name}.yaml").read_text("utf-8")


@pytest.mark.parametrize("style", STYLES)
def test_the_conforming_sample_passes_only_under_its_style(project, style):
    project({"api.yaml": sample(style, "conforming")})
    assert [one for one in STYLES if not rules_found(profile=one)] == [style]


@pytest.mark.parametrize("style", STYLES)
def test_the_faulty_sample_has_what_its_comments_say(project, style):
    project({"api.yaml": (text := sample(style, "faulty"))})
    lines = enumerate(text.splitlines(), 1)
    expected = [(number, found[1]) for number, line in lines if (found := re.search(r" # (\S+)$", line))]
    assert [(one.line, one.rule) for one in lint(profile=style).findings] == expected


@pytest.mark.parametrize("style", built_in_profiles())
def test_a_copy_of_a_built_in_is_accepted(project, style):
    """Built-in profiles are trusted, so only a copy meets the schema and the checks for contradictions."""
    text = (SAMPLES.parents[1] / f"rules/profiles/{style}.yaml").read_text("utf-8")
    project({"ours.yaml": text, "api.yaml": sample("openapi", "conforming")})
    assert lint("api.yaml", profile="ours.yaml").checked["document"] == 1


def messages(project, profile, api, **options):
    project({"api.json": document(api), "ours.yaml": profile})
    return [one.message for one in lint("api.json", profile="ours.yaml", **options).findings]


def test_swagger_2_has_one_finding_at_its_list_of_media_types(project):
    responses = {status: {"description": "No", "schema": {"type": "object"}} for status in ("400", "404")}
    api = {"swagger": "2.0", "info": {"title": "A", "version": "1"}, "produces": ["application/json"]}
    project({"api.json": json.dumps(api | {"paths": {"/a": {"get": {"responses": responses}}}})})
    (finding,) = lint(profile="rfc-9457", select="envelope/media-type").findings
    assert finding.route == ("produces",)


def test_an_open_deep_object_is_paging_of_which_nothing_is_known(project):
    api = "GET /a: {parameters: [{name: page, style: deepObject, schema: {type: object}}], responses: {200: BODY}}"
    api = api.replace("BODY", "{schema: {properties: {data: {type: object}}}}")
    assert messages(project, "extends: json-api", api, select="pagination") == ['"data" must be an array']


def test_integer_codes_extend_the_built_in(project):
    api = "GET /a: {responses: {404: {schema: {$ref: Reply}, example: {code: 40402, msg: x}}}}\nschemas: {Reply: {}}"
    (message,) = messages(project, "extends: code-msg-data\nerror-codes: {40401: 404}", api, select="errors")
    assert message.startswith("Error code 40402 is not in the contract")


@pytest.mark.parametrize(
    ("style", "body", "status", "fault"),
    [
        ("code-msg-data", {"data": 1}, 200, 'lacks "code" and "msg"'),
        ("code-msg-data", {"code": None, "msg": "ok"}, 200, '"code" must be sent, and not null'),
        ("google-aip", {"error": {"code": 404, "message": "No", "status": "ABORTED"}}, 404, "belongs to 409"),
        ("google-aip", {"detail": "No"}, 404, "make it {error{code, message, status}}"),
        ("google-aip", {"notes": [{}, {}, {}]}, 200, 'too many items; honour "pageSize"'),
        ("json-api", {"data": [{"id": "1"}, {"id": "2"}]}, 200, '"data[]" lacks "type"'),
    ],
)
def test_what_a_schema_may_leave_open_is_judged_in_traffic(project, style, body, status, fault):
    project({"a.har": har(get("/v1/notes?pageSize=2", body, status))})
    (finding,) = lint(traffic="a.har", profile=style, ignore="traffic/media-type").findings
    assert fault in finding.message


def test_traffic_has_the_exemptions_of_its_documents_profile(project):
    settings = '[profiles]\n"api.json" = "json-api"'
    recording = har({"request": "DELETE /a", "status": 204})
    project(
        {"memind-lint.toml": settings, "api.json": document("DELETE /a: {responses: {204: {}}}"), "a.har": recording}
    )
    assert rules_found("api.json", traffic="a.har", select="traffic") == []


@pytest.mark.parametrize("style", ["google-aip", "json-api", "rfc-9457"])
def test_fixes_follow_the_style_and_add_no_finding(project, command, style):
    api = """
    GET /v1/notes/{note_id}:
      operationId: a
      parameters: [{name: note_id, in: path, required: true}]
      responses: {204: {}, 401: {}}
    """
    profile = "casing: {path-parameters: PascalCase}\nrequired-statuses: [500]\n"
    profile += "rules: {errors/common-responses: on, naming/parameter-case: on}"
    project({"api.json": document(api), "ours.yaml": f"extends: {style}\n{profile}"})
    command("--profile", "ours.yaml", "--fix", "--unsafe-fixes")
    assert rules_found(profile="ours.yaml") == []
    assert "{NoteId}" in Path("api.json").read_text("utf-8")


def test_fixes_follow_the_operations_own_style_of_paging(project, command):
    profile = "extends: json-api\nrules: {pagination: on}\npagination: {alternatives: {offset: {max-size: 50}}}"
    api = """
    GET /notes:
      operationId: a
      parameters: [{name: "page[offset]", schema: {type: integer}}, {name: limit, schema: {type: integer}}]
      responses: {200: {schema: {properties: {data: {type: array, items: {$ref: ResourceObject}}}}}}
    schemas: {ResourceObject: {properties: {id: {type: string}, type: {type: string}}}}
    """
    project({"api.json": document(api), "ours.yaml": profile})
    command("--profile", "ours.yaml", "--fix", "--unsafe-fixes")
    assert rules_found(profile="ours.yaml") == []
    size = json.loads(Path("api.json").read_text("utf-8"))["paths"]["/notes"]["get"]["parameters"][1]
    assert (size["name"], size["schema"]["maximum"]) == ("page[limit]", 50)


@pytest.mark.parametrize(("kind", "value", "count"), [("int", 1, 0), ("str", "1", 1)])
def test_a_page_may_stand_in_the_place_of_the_payload(project, kind, value, count):
    profile = """
    extends: code-msg-data
    shapes: {page: {payload: rows, members: {rows: array, total: integer}}}
    pagination: {page-parameter: page, beside-payload: true}
    rules: {pagination: on, source/page-result: on}
    """
    code = f"""
    from fastapi import FastAPI
    from pydantic import BaseModel
    class Table(BaseModel):
        code: int
        msg: str
        rows: list[str]
        total: {kind}
    app = FastAPI()
    @app.get("/a")
    def a(page: int) -> Table: ...
    """
    recording = har(get("/a?page=1", {"code": 0, "msg": "ok", "rows": [], "total": value}))
    project({"ours.yaml": dedent(profile), "app.py": dedent(code), "a.har": recording, "api.json": document(PAGED)})
    options = {"profile": "ours.yaml", "ignore": "source/default-errors,traffic/schema,operation"}
    assert rules_found(sources="app.py", **options) == ["source/envelope-shape"] * count
    assert rules_found("api.json", traffic="a.har", **options) == ["traffic/page"] * count


LIST = {"type": "array", "items": record(name=TEXT)}


def listing(schema, *names):
    return {"GET /v1/a": {"parameters": [{"name": name} for name in names], "responses": {"200": {"schema": schema}}}}


@pytest.mark.parametrize(
    ("more", "is_misplaced"),
    [
        ({"result": TEXT}, True),
        ({"users": LIST}, True),
        ({"users": LIST, "data": TEXT}, False),
        ({"traceId": TEXT, "fieldErrors": LIST, "meta": record(a=TEXT)}, False),
    ],
)
def test_a_payload_that_may_be_left_out_may_not_have_another_name(project, more, is_misplaced):
    api = listing(record(code=NUMBER, msg=TEXT, **more))
    message = f'"{next(iter(more))}" holds a result outside "data"; move it there'
    assert messages(project, "extends: code-msg-data", api, select="envelope") == [message] * is_misplaced


def test_the_unreachable_places_are_not_a_pages_list(project):
    api = listing(record(nextPageToken=TEXT, unreachable={"type": "array", "items": TEXT}), "pageToken", "pageSize")
    (message,) = messages(project, "extends: google-aip", api, select="pagination")
    assert "lacks a list" in message


@pytest.mark.parametrize(("more", "count"), [("", 1), (", signals: false", 0), (", counts: [hits]", 0)])
def test_a_teams_own_paging_sees_a_list_that_is_paged_otherwise(project, more, count):
    profile = f"extends: openapi\nrules: {{pagination: on}}\npagination: {{page-parameter: after{more}}}"
    found = messages(project, profile, listing(record(rows=LIST, total=NUMBER), "offset"), select="pagination")
    assert found == ['Paging does not follow the contract; replace "offset" with "after"'] * count


def test_a_result_under_another_name_in_code_and_traffic(project):
    code = """
    from fastapi import FastAPI
    from pydantic import BaseModel
    app = FastAPI()
    class Reply(BaseModel):
        code: int
        msg: str
        users: list[str]
    @app.get("/a")
    def a() -> Reply: ...
    """
    project({"app.py": dedent(code), "a.har": har(get("/a", {"code": 0, "msg": "ok", "users": []}))})
    for given in ({"sources": "app.py"}, {"traffic": "a.har"}):
        (finding,) = lint(**given, profile="code-msg-data", ignore="source/default-errors").findings
        assert '"users" holds a result outside "data"' in finding.message


@pytest.mark.parametrize(
    ("further", "faults", "skipped"),
    [("", 1, 0), ("def middleware(reply):\n    reply.media_type = 'application/vnd.api+json'\n", 0, 1)],
)
def test_a_media_type_that_code_does_not_tell_is_counted(project, further, faults, skipped):
    app = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef notes():\n    return {'data': []}\n"
    project({"src/app.py": app, "src/hooks.py": further})
    result = lint(sources="src", profile="json-api", select="source/media-type")
    assert sum(one.rule == "source/media-type" for one in result.findings) == faults
    assert result.skipped["media type(s) that could not be worked out"] == skipped
