"""Error responses and common schemas."""

import json

import pytest
from fixing import answer, document, fix, getting, read, ref
from openapi_spec_validator import validate

TEXT = {"type": "string"}
OK = {"200": answer(TEXT)}


def record(**properties):
    return {"type": "object", "required": list(properties), "properties": properties}


META = record(requestId=TEXT, timestamp={"type": "string", "format": "date-time"})


def envelope(code=TEXT):
    return record(error=record(code=code, message=TEXT), meta=META)


def fixed(project, text, select="errors"):
    project({"a.json": text})
    assert fix("a.json", unsafe=False, select=[select]).findings == []
    validate(read("a.json"))
    return read("a.json")


def responses_of(value, path="/notes"):
    return value["paths"][path]["get"]["responses"]


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
def test_missing_statuses_are_added_in_order_with_their_components(project, version):
    parameter = {"name": "n", "in": "path", "required": True, "schema": TEXT}
    operation = {"parameters": [parameter], "responses": {**OK, "422": answer(TEXT), "default": answer(TEXT)}}
    value = fixed(project, document({"/notes/{n}": {"get": operation}}, version))
    assert list(responses_of(value, "/notes/{n}")) == ["200", "400", "404", "422", "500", "503", "default"]
    assert value["components"]["responses"]["NotFound"]["description"] == "Not Found"
    assert set(value["components"]["schemas"]) == {"ApiErrorResult", "ApiError", "ResponseMeta"}


def test_the_documents_own_responses_are_reused(project):
    other = {**OK, "400": ref("Rejected", "responses"), "default": ref("Failure", "responses")}
    shared = dict.fromkeys(("Rejected", "Failure", "ServiceUnavailableError"), answer(ref("Oops")))
    paths = {"/other": {"get": {"responses": other}}, "/notes": {"get": {"responses": OK}}}
    value = fixed(project, document(paths, responses=shared, schemas={"Oops": envelope()}))
    names = [responses_of(value)[status]["$ref"].rpartition("/")[2] for status in ("400", "500", "503")]
    assert names == ["Rejected", "Failure", "ServiceUnavailableError"]
    assert value["components"] == {"responses": shared, "schemas": {"Oops": envelope()}}


def test_an_own_envelope_serves_only_the_statuses_that_its_codes_allow(project):
    schemas = {"Oops": envelope({"type": "string", "enum": ["bad_request", "internal_error"]}), "ApiError": TEXT}
    value = fixed(
        project, document({"/notes": {"get": {"responses": {**OK, "400": answer(ref("Oops"))}}}}, schemas=schemas)
    )
    bodies = {
        name: one["content"]["application/json"]["schema"] for name, one in value["components"]["responses"].items()
    }
    assert bodies == {"InternalServerError": ref("Oops"), "ServiceUnavailable": ref("ApiErrorResult")}
    assert value["components"]["schemas"]["ApiError"] == TEXT
    assert value["components"]["schemas"]["ApiErrorResult"]["properties"]["error"] == ref("CommonApiError")


def test_an_inline_envelope_gets_a_declaration_and_stays(project):
    inline = record(data=TEXT, meta=ref("Trace"))
    value = fixed(project, getting(inline, schemas={"Trace": META}), "envelope/common-schemas")
    assert value["components"]["schemas"]["ApiResult"]["properties"]["meta"] == ref("Trace")
    assert responses_of(value) == {"200": answer(inline)}


def test_a_body_for_an_error_is_unsafe_and_never_for_a_response_that_successes_share(project):
    empty = ref("Empty", "responses")
    statuses = {"200": empty, "404": empty, "500": {"description": "Broken"}}
    project(
        {"a.json": document({"/notes": {"get": {"responses": statuses}}}, responses={"Empty": {"description": "-"}})}
    )
    assert len(fix("a.json", unsafe=False, select=["envelope/error"]).findings) == 2
    assert [one.pointer for one in fix("a.json", select=["envelope/error"]).findings] == ["/components/responses/Empty"]


def swagger(**top):
    paths = {"/notes": {"get": {"responses": {"200": {"description": "Ok", "schema": TEXT}}}}}
    return {"swagger": "2.0", "info": {"title": "Notes", "version": "1"}, "paths": paths, **top}


def test_swagger_keeps_its_own_sections(project):
    value = fixed(project, json.dumps(swagger()))
    assert responses_of(value)["400"] == {"$ref": "#/responses/BadRequest"}
    assert value["responses"]["BadRequest"]["schema"] == {"$ref": "#/definitions/ApiErrorResult"}


def test_a_fragment_refers_back_to_its_document(project):
    project(
        {
            "a.json": document({"/notes": {"$ref": "my paths/n.yaml"}}),
            "my paths/n.yaml": "get:\n  responses: {200: {description: Ok}}\n",
        }
    )
    assert fix("a.json", select=["errors", "openapi/unresolved-ref"]).findings == []
    assert read("my paths/n.yaml")["get"]["responses"]["500"] == {
        "$ref": "../a.json#/components/responses/InternalServerError"
    }
