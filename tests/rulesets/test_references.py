"""The resolved view, and where its findings stand."""

import json

import pytest
from rulesets.conftest import API

from memind_lint import LintError

TITLED = {"rules": {"title": {"given": "$..[?(@.type)]", "then": {"field": "title", "function": "truthy"}}}}


def with_schemas(schemas):
    document = {
        "openapi": "3.0.3",
        "info": {"title": "", "version": ""},
        "paths": {},
        "components": {"schemas": schemas},
    }
    return {"api.yaml": json.dumps(document, indent=1)}


def to(name):
    return {"$ref": f"#/components/schemas/{name}"}


def test_a_shared_target_is_reported_once_with_the_operations_that_it_affects(check):
    rule = {
        "given": "$.paths.*.*.responses.*",
        "message": "{{property}}",
        "then": {"field": "headers", "function": "truthy"},
    }
    assert check({"rules": {"headers": rule}}) == [("headers", 15, "warning")]
    (finding,) = check.result.findings
    assert (finding.message, list(finding.operations)) == ("Notes.headers", ["GET /notes", "POST /notes"])
    assert [line for _, line, _ in check({"rules": {"headers": {**rule, "resolved": False}}})] == [8, 12]


def test_a_circle_of_files_is_seen_whole(check):
    files = {
        "a.yaml": "type: array\nitems: {$ref: b.yaml}\n",
        "b.yaml": "type: array\nitems: {$ref: a.yaml}\n",
        **with_schemas({"A": {"$ref": "a.yaml"}, "Loop": to("Loop"), "Self": {"title": "S", "items": to("Self")}}),
    }
    check(TITLED, files)
    assert [one.file for one in check.result.findings if one.rule == "spectral/title"] == ["a.yaml", "b.yaml"]


def test_a_reference_without_a_target_is_reported_wherever_it_stands(check):
    found = check({"rules": {}}, {"api.yaml": API + "x-samples: {$ref: samples.yaml}\nx-a: 1\nx-a: 2\n"})
    assert found == [("invalid-ref", 20, "error"), ("parser", 22, "error")]


def test_a_chain_of_references_has_no_limit(check):
    chain = {f"S{index}": {"title": "S", "type": "array", "items": to(f"S{index + 1}")} for index in range(3000)}
    assert len(check(TITLED, with_schemas({**chain, "S3000": {"type": "string"}}))) == 1


def test_references_that_multiply_are_walked_once_or_refused(check, monkeypatch):
    twice = {f"S{index}": {"title": "S", "oneOf": [to(f"S{index + 1}")] * 2} for index in range(60)}
    files = with_schemas({**twice, "S60": {"type": "string"}})
    assert len(check(TITLED, files)) == 1
    monkeypatch.setattr("memind_lint.spectral.jsonpath.walk._MOST_ROUTES", 10_000)
    for given in ("$..type^", "$..[?(@path == '')]"):
        with pytest.raises(LintError, match=r"rules.many.given: .* `resolved: false`"):
            check({"rules": {"many": {"given": given, "then": {"function": "truthy"}}}}, files)


def test_what_a_yaml_alias_repeats_is_reported_at_its_anchor(check):
    found = check(TITLED, {"api.yaml": "openapi: 3.0.3\nx-a: &a\n  b: {type: string}\nx-b: *a\nx-c: {<<: *a}\n"})
    assert found == [("title", 3, "warning")]
