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


def test_a_long_chain_of_references_is_followed(check):
    chain = {f"S{index}": {"title": "S", "type": "array", "items": to(f"S{index + 1}")} for index in range(3000)}
    assert len(check(TITLED, with_schemas({**chain, "S3000": {"type": "string"}}))) == 1


def test_references_that_multiply_are_walked_once_or_refused(check, monkeypatch):
    twice = {f"S{index}": {"title": "S", "oneOf": [to(f"S{index + 1}")] * 2} for index in range(60)}
    files = with_schemas({**twice, "S60": {"type": "string"}})
    assert len(check(TITLED, files)) == 1
    monkeypatch.setattr("memind_lint.spectral.jsonpath.walk._MOST_KEYS", 500_000)
    for given in ("$..type^", "$..[?(@path == '')]", "$.components^..type"):
        with pytest.raises(LintError, match=r"rules.many.given: .* `resolved: false`"):
            check({"rules": {"many": {"given": given, "then": {"function": "truthy"}}}}, files)
    with pytest.raises(LintError, match=r"then.field: .* `resolved: false`"):
        check({"rules": {"many": {"given": "$", "then": {"field": "$..type", "function": "truthy"}}}}, files)


def test_a_path_with_too_many_partial_matches_is_refused(check, monkeypatch):
    monkeypatch.setattr("memind_lint.spectral.jsonpath.walk._MOST_STATES", 200)
    twice = {f"S{index}": {"items": to(f"S{index + 1}"), "not": to(f"S{index + 1}")} for index in range(20)}
    rule = {"given": "$..items" + ".*" * 12, "then": {"function": "truthy"}}
    with pytest.raises(LintError, match=r"rules.many.given: .* too many ways"):
        check({"rules": {"title": TITLED["rules"]["title"], "many": rule}}, with_schemas({**twice, "S20": {}}))


def test_references_that_multiply_in_an_enum_are_read_once_and_in_a_schema_refused(check, monkeypatch):
    def twice(keyword, **more):
        schemas = {f"S{index}": {keyword: [to(f"S{index + 1}")] * 2, **more} for index in range(40)}
        return with_schemas({**schemas, "S40": {}})

    found = check({"extends": [["spectral:oas", "off"]], "rules": {"duplicated-entry-in-enum": True}}, twice("enum"))
    assert len(found) == 40
    monkeypatch.setattr("memind_lint.spectral.json_schema.validator._MOST_CHECKS", 1000)
    with pytest.raises(LintError, match="more than 1,000 checks"):
        check({"extends": "spectral:oas"}, twice("allOf", type="string", example="a"))


def test_a_schema_reads_a_shared_value_once_unless_it_fails_on_every_route(check):
    files = with_schemas({f"S{index}": dict.fromkeys("ab", to(f"S{index + 1}")) for index in range(40)} | {"S40": {}})

    def ruleset(**more):
        options = {"allErrors": True, "schema": {"additionalProperties": {"$ref": "#"}, **more}}
        then = {"function": "schema", "functionOptions": options}
        return {"rules": {"deep": {"given": "$.components.schemas.S0", "then": then}}}

    assert check(ruleset(), files) == []
    with pytest.raises(LintError, match=r"rules.deep.then: .* 2,000,000 checks"):
        check(ruleset(required=list("uvwxyz")), files)


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("@" + ".replace(/S/g, 'SSSS')" * 8, "a text grows past"),
        ("@" + ".replace(/.+/, '$&$&$&$&')" * 8, "a text grows past"),
        ("@" + ".split('').join('SSSS')" * 6, "a text grows past"),
        (f"'{'S' * 200}'.split(/(?=(.*))/)", "a text grows past"),
        ("@root.components.schemas.S0 == 'a'", "a text grows past"),
        ("@root.components.schemas[?(" * 4 + "false" + ")]" * 4, "the filters inside this one"),
    ],
)
def test_a_filter_that_multiplies_its_work_is_refused(check, monkeypatch, test, cause):
    monkeypatch.setattr("memind_lint.spectral.javascript.values._LONGEST_TEXT", 1000)
    monkeypatch.setattr("memind_lint.spectral.jsonpath.filters._MOST_INNER_TESTS", 1000)
    lists = {f"S{index}": [to(f"S{index + 1}")] * 2 for index in range(12)}
    files = with_schemas({**lists, "S12": [], "Text": {"title": "SS"}})
    with pytest.raises(LintError, match=f"rules.many.given: {cause}"):
        check(
            {"rules": {"many": {"given": f"$.components.schemas.Text[?({test})]", "then": {"function": "falsy"}}}},
            files,
        )


def test_a_filter_may_shorten_a_text_that_is_past_the_limit(check, monkeypatch):
    monkeypatch.setattr("memind_lint.spectral.javascript.values._LONGEST_TEXT", 2)
    rule = {"given": "$.info[?(@.replace('s', '') === 'Note')]", "then": {"function": "falsy"}}
    assert check({"rules": {"short": rule}}) == [("short", 2, "warning")]


def test_what_a_yaml_alias_repeats_is_reported_at_its_anchor(check):
    found = check(TITLED, {"api.yaml": "openapi: 3.0.3\nx-a: &a\n  b: {type: string}\nx-b: *a\nx-c: {<<: *a}\n"})
    assert found == [("title", 3, "warning")]


def test_below_a_key_that_a_url_would_escape_a_shared_fault_has_both_of_spectrals_lines(check):
    files = {"api.yaml": API.replace("application/json", "application/hal+json")}
    assert [line for _, line, _ in check(TITLED, files)] == [17, 17, 19, 19]
    only_by_reference = {**TITLED["rules"]["title"], "given": "$.paths..schema"}
    assert [line for _, line, _ in check({"rules": {"title": only_by_reference}}, files)] == [17]
