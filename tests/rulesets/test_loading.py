"""What a ruleset comes to, and what is refused."""

import json

import pytest
from rulesets.conftest import API, SUMMARY

from memind_lint import LintError, lint
from memind_lint.spectral import globs

BASE = json.dumps({"rules": {"summary": SUMMARY, "extra": {**SUMMARY, "recommended": False}}})


@pytest.mark.parametrize(
    ("written", "severity"), [("error", "error"), ("warn", "warning"), ("info", "info"), ("hint", "info"), (0, "error")]
)
def test_each_severity_has_one_of_ours(check, written, severity):
    assert check({"rules": {"summary": {**SUMMARY, "severity": written}}}) == [("summary", 5, severity)]


@pytest.mark.parametrize(
    ("ruleset", "rules"),
    [
        ({"extends": "base.json"}, ["summary"]),
        ({"extends": [["./base.json", "all"]]}, ["summary", "extra"]),
        ({"extends": [["./base.json", "off"]], "rules": {"extra": True}}, ["extra"]),
        ({"extends": ["style"], "rules": {"summary": "off", "extra": "warn"}}, ["extra"]),
        ({"extends": ["base.json", "rules.yaml", "spectral:asyncapi"], "rules": {"asyncapi-tags": "off"}}, ["summary"]),
        ({"extends": "base.json", "overrides": [{"files": ["*.{yml,yaml}"], "rules": {"summary": "off"}}]}, []),
        ({"extends": "base.json", "overrides": [{"files": ["v2/**"], "rules": {"summary": "off"}}]}, ["summary"]),
        ({"extends": "base.json", "overrides": [{"files": ["**#/paths/~1notes"], "rules": {"summary": "off"}}]}, []),
        (
            {"extends": "base.json", "overrides": [{"files": ["**#/paths/~1no"], "rules": {"summary": "off"}}]},
            ["summary"],
        ),
        ({"overrides": [{"files": ["api.yaml"], "rules": {"own": SUMMARY}}]}, ["own"]),
        ({"formats": ["oas2"], "rules": {"summary": SUMMARY}}, ["unrecognized-format"]),
        ({"rules": {"old": {**SUMMARY, "formats": ["oas3_1"]}, "new": {**SUMMARY, "formats": ["oas3.0"]}}}, ["new"]),
    ],
)
def test_extends_overrides_and_formats_choose_the_rules(check, ruleset, rules):
    package = {"node_modules/style/package.json": '{"main": "rules.json"}', "node_modules/style/rules.json": BASE}
    assert [rule for rule, _, _ in check(ruleset, {"base.json": BASE, **package})] == rules


def rule(**keys):
    return {"rules": {"one": {**SUMMARY, **keys}}}


def schema(written, **keys):
    return rule(then={"function": "schema", "functionOptions": {"schema": written}}, **keys)


@pytest.mark.parametrize(
    ("pattern", "covered", "other"),
    [
        ("api?(-v2).y?ml", "api.yaml", "api-v3.yaml"),
        ("v[^1]/**", "v2/a/b", "v1/a"),
        ("../{a,b}/*", "../b/c", "../b/.c"),
    ],
)
def test_an_overrides_pattern_covers_what_it_names(pattern, covered, other):
    assert globs.matches(covered, pattern) and not globs.matches(other, pattern)


@pytest.mark.parametrize(
    ("ruleset", "told"),
    [
        ({"extends": "https://rules.invalid/style.yaml"}, "rules.yaml:2: extends: .* never fetched; save it"),
        ({"extends": "style.js"}, "written in JavaScript.*write its rules in YAML"),
        ({"extends": "@acme/style"}, "install it with npm"),
        ({"extends": "bse.json"}, 'did you mean "base.json"'),
        ({"extends": "spectral:openapi"}, 'did you mean "spectral:oas"'),
        ({"extends": "base.json", "rules": {"sumary": "off"}}, 'no rule "sumary" to switch; did you mean "summary"'),
        ({"functions": ["mine"], "rules": {}}, 'no file "functions/mine.js"'),
        ({"description": "Empty"}, 'no "rules"'),
        ({"rule": {}}, 'did you mean "rules"'),
        (rule(severity="warning"), 'did you mean "warn"'),
        (rule(formats=["oas4"]), "not allowed"),
        (rule(given="paths"), 'starts with "\\$"'),
        (rule(given=["$", "$.paths[?(@.a"]), r"rules.one.given\[1\]: the filter needs"),
        (rule(given="#Nothing"), 'no alias "Nothing"'),
        ({"aliases": {"A": ["#B"], "B": ["#A.x"]}, **rule(given="#A")}, "leads back to itself"),
        (rule(then={"function": "truthi"}), 'did you mean "truthy"'),
        (rule(then={"function": "pattern"}), '"functionOptions" is missing'),
        (rule(then={"function": "pattern", "functionOptions": {"match": "(?i)a"}}), "not a JavaScript pattern"),
        (rule(then={"function": "casing", "functionOptions": {"type": "camelCase"}}), 'did you mean "camel"'),
        (rule(then={"function": "schema", "functionOptions": {"schema": {"$ref": "#"}}}), "leads back to itself"),
        (rule(given="$.paths[?(@property.match('('))]"), "one.given: .* not a JavaScript pattern"),
        (rule(given="$.paths[?(@property.includes(/a/))]"), 'where a text must; use "match"'),
        (schema({"items": {"format": "date", "formatMinimum": "2020-01-01"}}), 'cannot use "formatMinimum"'),
        (schema({"$ref": "http://json-schema.org/draft-07/schema#"}), 'cannot use "http://json-schema.org'),
        (schema({"$schema": "https://json-schema.org/draft/2020-12/schema", "$dynamicRef": "#a"}), "dynamicRef"),
        (schema({"$ref": "far.json"}, resolved=False), '"far.json" cannot be followed'),
        ({"overrides": [{"files": ["*", "{a,b}" * 10], "rules": {}}]}, r"files\[1\]: .* more than 1,000 choices"),
        ({"overrides": [{"files": ["!(old).yaml"], "rules": {}}]}, "cannot use .*; list the files"),
        ({"overrides": [{"files": ["v{1..3}.yaml"], "rules": {}}]}, "cannot use .*; list the files"),
        ({"overrides": [{"files": ["*#/paths"], "rules": {"one": SUMMARY}}]}, "can only set severities"),
        ("rules: [", "not valid YAML"),
        ("", "not empty"),
    ],
)
def test_what_cannot_run_stops_the_run_and_says_what_to_do(check, ruleset, told):
    with pytest.raises(LintError, match=told):
        check(ruleset, {"base.json": BASE, "style.js": ""})


@pytest.mark.parametrize(
    ("name", "told"),
    [("", "is empty"), ("no.yaml", "does not exist"), (".", "is a folder"), ("https://a.invalid/r", "never fetched")],
)
def test_a_ruleset_that_is_no_file_is_refused(project, name, told):
    project({"api.yaml": API})
    with pytest.raises(LintError, match=told):
        lint("api.yaml", rulesets=[name])


def test_what_spectral_passes_over_in_silence_is_told(check):
    inner = json.dumps({"rules": {}, "overrides": [{"files": ["*"], "rules": {}}]})
    ruleset = """\
extends: inner.json
rules:
  far: {given: $, then: {function: schema, functionOptions: {schema: {$ref: far.json}}}}
  id: {given: $, then: {function: falsy}}
  id: {given: "$.paths.*[get, post]", then: {field: operationId, function: truthy}}
"""
    assert check(ruleset, {"inner.json": inner}) == []
    told = " ".join(check.result.notes)
    assert '"far.json" cannot be followed' in told
    assert (
        'never looks at "post"' in told and "overrides in inner.json do not apply" in told and "written twice" in told
    )


def test_of_two_rulesets_both_run_and_the_later_has_the_last_word(project):
    project({"api.yaml": API, "a.json": BASE, "b.json": json.dumps({"rules": {"extra": {**SUMMARY, "severity": 0}}})})
    found = lint("api.yaml", rulesets=["a.json", "b.json"], select="spectral").findings
    assert [(one.rule, one.severity) for one in found] == [("spectral/summary", "warning"), ("spectral/extra", "error")]


def test_parser_options_set_the_severity_of_a_repeated_key(check):
    ruleset = {"extends": "base.json", "parserOptions": {"duplicateKeys": "warn"}}
    found = check(ruleset, {"base.json": '{"rules": {}}', "api.yaml": API + "x-a: 1\nx-a: 2\n"})
    assert found == [("parser", 21, "warning")]


def test_a_schema_whose_references_lead_somewhere_gets_no_note(check):
    check(schema({"$ref": "#/definitions/a", "definitions": {"a": {"required": ["summary"]}}}))
    assert [one.line for one in check.result.findings] == [5] and check.result.notes == []
