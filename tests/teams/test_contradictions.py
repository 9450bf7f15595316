"""Profiles that no document could satisfy or that would check nothing, and error codes that are integers."""

import pytest
from support.team_projects import TEXT, document, record, refusal, rules_found

from memind_lint import lint

NUMBER = {"type": "integer"}
ENVELOPE = "extends: memind-v1\nreplace: [shapes.success]\n"
ENVELOPE += "shapes: {success: {payload: data, members: {code: integer, data: any}}}\n"


def errors(members, route, codes):
    shape = f"shapes: {{error: {{members: {members}}}}}"
    return f"{shape}\nerror-code-at: {route}\nerror-codes: {codes}\nrules: {{errors: on, source/error-code: on}}"


def page(members, more=""):
    return f"extends: memind-v1\nreplace: [shapes.page]\nshapes: {{page: {{members: {members}, {more}}}}}\n"


BESIDE = "pagination: {beside-payload: true, figures: false}\n"
STYLE = "extends: memind-v1\npagination:\n  alternatives:\n    other: "
META = "extends: code-msg-data\nshapes: {success: {members: {meta: meta}}, meta: {members: {id: string}}}"
INTEGERS = errors("{code: integer}", "code", "{40001: 400, 40901: 409}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENVELOPE + "business-codes: [code]", '"code" is also a member of the success shape'),
        (errors("{errors: {type: array, items: string}}", "errors.code", "{a: 400}"), "leads through a string member"),
        ("extends: json-api\nerror-code-at: errors.cod", 'did you mean "code"'),
        ("extends: rfc-9457\nerror-code-at: false\nerror-codes: {a: 400}", 'add "error-code-at"'),
        (page("{rows: array}") + "pagination: {figures: {page: rows.page}}", "leads through an array member"),
        (errors("{error: string}", "error.code", "{a: 400}"), "leads through a string member"),
        (errors("{errors: array}", "errors", "{a: 400}"), "a code is a string or an integer"),
        (errors("{code: integer}", "code", "{a: 400}"), '"a" cannot be one'),
        ("extends: memind-v1\nshapes: {error-body: {members: {code: integer}}}", "replace: [error-codes]"),
        (errors("{code: {type: string, values: [1]}}", "code", "{}"), '1 is not of the type "string"'),
        (errors("{code: {type: string, maximum: 1}}", "code", "{}"), "only a number has bounds"),
        ("extends: openapi\ncasing: {allowed-values: [A]}", "exceptions to no style"),
        ("extends: openapi\ncasing: {fields: snake_case}", 'add "naming/field-case: on"'),
        ("extends: openapi\nshapes: {error: {members: {code: string}}}", 'add "envelope/error: on"'),
        ("extends: rfc-9457\nshapes: {success: {members: {data: any}}}", 'add "envelope/success: on"'),
        ("extends: rfc-9457\nshapes: {page: {members: {items: array}}}", 'add "pagination/page-result: on"'),
        ("extends: google-aip\nshapes: {accepted: {members: {name: string}}}", 'add "async/accepted-body: on"'),
        ("extends: google-aip\nshapes: {operation: {members: {name: string}}}", 'add "operations/resource: on"'),
        ("extends: google-aip\nshapes: {meta: {members: {name: string}}}", "make it a member's type"),
        (META, 'add "envelope/meta: on"'),
        ("extends: json-api\npagination: {max-size: 50}", 'add "pagination/page-size-limit: on"'),
        ("extends: rfc-9457\nprefixes: [/api/]", 'add "versioning/path-prefix: on"'),
        ("extends: openapi\nerror-code-at: code", 'add "errors/unknown-code: on"'),
        ("extends: openapi\nrequest-id-header: X-Trace", 'add "envelope/request-id-header: on"'),
        ("extends: code-msg-data\nbusiness-codes: [ok]", 'add "envelope/business-code: on"'),
        ("extends: openapi\nnaming: {list-suffix: list}", 'add "naming/collection: on"'),
        ("extends: openapi\nnaming: {timestamp-suffix: time}", 'add "schema/timestamp: on"'),
        ("extends: openapi\nasync: {path-segment: jobs}", 'add "async: on"'),
        ("extends: openapi\nrules: {envelope/success: on}", 'add "shapes.success"'),
        ("extends: openapi\nrules: {pagination: on}", 'add "pagination"'),
        ("extends: openapi\nrules: {versioning/path-prefix: on}", 'add "prefixes"'),
        ("extends: google-aip\ncasing: {parameters: snake_case}", '"query-parameters" takes its place'),
        ("extends: openapi\nrules: {naming/enum-case: on}", 'add "casing.enums"'),
        ("extends: rfc-9457\ncasing: {path-parameters: snake_case}", 'add "naming/parameter-case: on"'),
        ("extends: openapi\ntimestamps: offset", 'add "schema/timestamp: on"'),
        ("extends: openapi\nmedia-types: {error: application/json}", 'add "envelope/media-type: on"'),
        ("extends: openapi\nrules: {envelope/media-type: on}", 'add "media-types"'),
        ("extends: rfc-9457\nmedia-types: {error: text/html}", "must be a JSON media type"),
        ("extends: openapi\nbodiless: {201: Location}", 'add "envelope/bodiless: on"'),
        ("extends: rfc-9457\nbodiless: {201: true}", "no shape asks for a body"),
        ("extends: memind-v1\nbodiless: {204: true}", "unknown key"),
        (page("{rows: {type: string, items: string}}"), 'only an array has "items"'),
        (page("{rows: {type: array, items: strng}}"), 'did you mean "string"'),
        (page("{rows: {type: array, items: page}}"), "in a circle"),
        (page("{rows: {type: array, or-list: true}}"), "may be a list already"),
        (page("{rows: {optional: true, always-sent: true}}"), 'is not "always-sent"'),
        (page("{rows: array}", "any-of: [rows]"), "is not an optional member"),
        (page("{rows: array}", "any-of: [lines]"), "is not an optional member"),
        (page('{"{resource}": string}'), "stands for the list of a page"),
        (errors('{"{resource}": array}', "false", "{}"), "stands for the list of a page"),
        (page('{"{resource}": array, rows: array}', "payload: rows"), "the page's list is"),
        (page("{data: array, meta: string}") + BESIDE, 'disagree on "meta"'),
        (page("{data: array, code: integer}") + BESIDE, 'disagree on "code"'),
        ("extends: google-aip\n" + BESIDE, 'does nothing without "shapes.success.payload"'),
        ("extends: memind-v1\nshapes: {success: {members: {data: array}}, page: {name: P}}", "cannot hold a page"),
        ("extends: json-api\nrules: {pagination/bare-list: on}", "has nothing to report"),
        ("extends: openapi\npagination: {optional: true}", 'does nothing without "shapes.page"'),
        (STYLE + "{size-parameter: limit}", "give each one of its own"),
        (STYLE + "{page-parameter: page}", "give each one of its own"),
        (STYLE + "{page-parameter: a, size-parameter: a}", 'is also the "page-parameter"'),
        (STYLE + "{page-parameter: a, max-size: 9}", 'does nothing without "size-parameter"'),
        (STYLE + "{page-parameter: a, shape: feed}", 'there is no page shape "feed"'),
        (STYLE + "{page-parameter: a, figures: {page: number}}", 'has no member "number"'),
    ],
)
def test_it_is_refused(project, text, message):
    project({"ours.yaml": text, "api.json": document("GET /a: {}")})
    assert message in refusal("api.json", profile="ours.yaml")


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("casing: {fields: snake_case}\nrules: {naming: off}", ""),
        ("casing: {fields: snake_case}", '[severity]\nnaming = "on"'),
        ("casing: {fields: false}\nrules: {naming/field-case: on}", ""),
        ("casing: {path-parameters: snake_case}\nrules: {naming/parameter-case: on}", ""),
        ("shapes: {error: {members: {code: string}}}\nrules: {source/return-type: on}", ""),
        ("shapes: {error: {members: {a: accepted}}, accepted: {members: {b: any}}}\nrules: {envelope/error: on}", ""),
        ("", "[contract.error-codes]\ngone = 410"),
    ],
)
def test_what_is_idle_on_purpose_is_accepted(project, text, settings):
    project({"ours.yaml": "extends: openapi\n" + text, "memind-lint.toml": settings, "a.json": document("GET /a: {}")})
    assert lint(profile="ours.yaml").checked["document"] == 1


def test_a_member_of_the_envelope_is_no_business_code(project):
    body = record(code=NUMBER, success={"type": "boolean"}, data=record(a=TEXT))
    project({"ours.yaml": ENVELOPE, "api.json": document({"GET /a": {"responses": {200: {"schema": body}}}})})
    found = lint(profile="ours.yaml", select="envelope/business-code").findings
    assert [one.route[-1] for one in found] == ["success"]


@pytest.mark.parametrize(
    ("code", "example", "messages"),
    [
        (NUMBER | {"enum": [40001, 40901]}, 40001, []),
        (NUMBER | {"enum": [40001, 40002]}, 40001, ["Error code 40002 is not in the contract; use one from the table"]),
        (NUMBER, 40901, ["Error code 40901 belongs to 409, not 400; use 40001"]),
        ({}, "40001", ['Error code "40001" is not an integer; write 40001']),
        (TEXT, "bad", []),  # the envelope's fault
    ],
)
def test_integer_codes_in_a_document(project, code, example, messages):
    response = {"schema": record(code=code), "example": {"code": example}}
    project({"ours.yaml": INTEGERS, "api.json": document({"GET /a": {"responses": {400: response}}})})
    found = lint(profile="ours.yaml", select="errors").findings
    assert [one.message.partition(", or add")[0] for one in found] == messages


@pytest.mark.parametrize(("code", "rules"), [(40001, []), (7, ["source/error-code"]), (40901, ["source/code-status"])])
def test_integer_codes_in_code(project, code, rules):
    source = f"""
from fastapi import FastAPI
from fastapi.responses import JSONResponse
app = FastAPI()
@app.get("/a")
def a():
    return JSONResponse({{"code": {code}}}, status_code=400)
"""
    project({"ours.yaml": INTEGERS, "app.py": source})
    assert rules_found(sources="app.py", profile="ours.yaml", select="source/error-code,source/code-status") == rules
