"""Paths into data, the smaller subjects, and the opt-in `security` group."""

import json
import random
import subprocess
import sys

import pytest
from support.team_projects import RULE_PATHS, document, refusal, rules_found

from memind_lint import lint

API = document(
    """
    GET /notes/{note_id}:
      security: []
      x-limits: {a.b: {c: 1}, plans: [{name: free}, {name: 7}], Odd: 2}
      parameters: [{name: filter.size, schema: {type: integer}}]
      responses:
        200: {content: {application/vnd.notes+json: {schema: {$ref: Note}}}, headers: {ETag: {description: Tag.}}}
        404: {$ref: "#/components/responses/Gone"}
    POST /notes:
      requestBody: {schema: {$ref: Note}}
      responses: {201: {headers: {x_trace: {$ref: "#/components/headers/Trace"}}}}
    schemas:
      Id: {type: string, format: uuid}
      Note: {properties: {id: {$ref: Id}, next: {$ref: Note}}}
    components:
      responses: {Gone: {description: Gone.}}
      headers: {Trace: {schema: {type: string}}}
      securitySchemes: {a: {type: http, scheme: Basic}, b: {type: http, scheme: Basic}}
    document:
      tags: [{name: notes, description: Notes.}, {name: Tags}]
      servers: [{url: "{scheme}://a.example", variables: {scheme: {default: http}}}]
    """
)
PATH, POST = "/paths/~1notes~1{note_id}", "/paths/~1notes/post"
GET, SCHEMES = f"{PATH}/get", "/components/securitySchemes"
GETS = "where: {method: get}"


@pytest.fixture
def with_rule(project):
    def write(kind, require, more="", api=API):
        text = f"id: acme/rule\nsummary: It holds.\nfor: {kind}\nrequire: {require}\n{more}"
        project({"memind-lint.toml": RULE_PATHS, "api-rules/rule.yaml": text, "openapi.json": api})

    return write


def found():
    return [one for one in lint("openapi.json", select="acme").findings if one.rule == "acme/rule"]


@pytest.mark.parametrize(
    ("kind", "require", "more", "places"),
    [
        ("response", "{raw.content.application/vnd.notes+json: {present: true}}", "where: {status: 200}", []),
        ("operation", '{query."filter.size".type: string}', GETS, [GET + "/parameters/0/schema/type"]),
        ("operation", "{x-limits.a.b.c: 2}", GETS, [GET + "/x-limits/a.b/c"]),
        ("operation", "{x-limits.plans.1.name: free}", GETS, [GET + "/x-limits/plans/1/name"]),
        ("operation", "{x-limits.plans.*.name: free}", "", [GET + "/x-limits/plans/1/name"]),
        ("operation", "{responses.*.description: {not: Gone.}}", "", [GET + "/responses"]),
        ("operation", "{raw.responses.404.description: Gone.}", GETS, []),
        ("operation", "{raw.responses.404.$ref: {present: true}}", GETS, []),
        ("field", "{raw.format: uuid, raw.$ref: {present: true}}", "where: {name: id}", []),
        (
            "document",
            "{raw.paths.*.*.responses.*.description: {not: Gone.}}",
            "",
            ["/components/responses/Gone/description"],
        ),
        ("operation", "{x-limits: {keys: {each: {matches: '^[a-z]'}}}}", "", [GET + "/x-limits/Odd"]),
        ("document", "{schemas: {keys: {each: {min-length: 3}}}}", "", ["/components/schemas/Id"]),
        ("operation", "{raw: {keys: {excludes: security}}}", "", [GET]),
        (
            "document",
            "{security_schemes.*.scheme: bearer}",
            "message: Wrong",
            [SCHEMES + "/a/scheme", SCHEMES + "/b/scheme"],
        ),
        (
            "operation",
            "{x-limits: {json-schema: {properties: {Odd: {maximum: 1}}}}}",
            "",
            [GET + "/x-limits/Odd", POST],
        ),
        ("response", "{raw: {json-schema: {required: [headers]}}}", "", ["/components/responses/Gone"]),
        ("operation", "{is_public: true}", "", [POST]),
        ("operation", "{has_own_security: false}", "", [GET + "/security"]),
        ("operation", "{method: get}", "versions: [3.0]", [POST]),
        ("operation", "{method: get}", "versions: [3]", [POST]),
        ("operation", "{method: get}", "versions: [2, 3.1]", []),
        ("path", "{placeholders.*: {casing: camelCase}}", "", [PATH]),
        ("path", "{methods: {includes: get}}", "", ["/paths/~1notes"]),
        ("request", "{required: true}", "where: {method: post}", [POST + "/requestBody"]),
        ("header", "{name: {excludes: _}}", "", [POST + "/responses/201/headers/x_trace"]),
        ("header", "{description: {present: true}}", "", ["/components/headers/Trace"]),
        ("tag", "{description: {present: true}}", "", ["/tags/1"]),
        ("server", "{default_url: {starts-with: 'https:'}}", "", ["/servers/0/url"]),
        ("security_scheme", "{scheme: {not: basic}}", "where: {name: b}", [SCHEMES + "/b/scheme"]),
    ],
)
def test_a_rule_finds_its_places(with_rule, kind, require, more, places):
    with_rule(kind, require, more)
    assert [one.pointer for one in found()] == places


@pytest.mark.parametrize(
    ("require", "more", "said"),
    [
        ("{raw.x-*: a}", "", "is no step of a path"),
        ("{'raw.tags[0]': a}", "", "is no step of a path"),
        ("{raw..summary: a}", "", "is no step of a path"),
        ("{summary.*: a}", "", 'which "*" cannot test'),
        ("{query.filter.size.type: string}", "", "in quotes"),
        ("{id: a}", "message: '{tags.*}'", "use {value}"),
        ("{id: {min-length: 5, max-length: 2}}", "", "nothing could meet both"),
        ("{id: {max-length: -1}}", "", "whole number"),
        ("{id: {starts-with: ''}}", "", "always match"),
        ("{id: {matches: '(a{5000}){5000}'}}", "", "repeats too often"),
        ("{id: {matches: '((a{0,2}){5000}){5000}'}}", "", "repeats too often"),
        ("{tags: {keys: {includes: a}}}", "", 'which "keys" cannot test'),
        ("{request.raw.$ref: {present: true}}", "", "followed before a rule sees it"),
        ("{raw.responses: {each: {casing: snake_case}}}", "", 'test names with "keys'),
        ("{raw: {json-schema: {properties: {a: {requird: [b]}}}}}", "", "requird"),
        ("{raw: {json-schema: {type: strng}}}", "", "not a JSON Schema"),
        ("{raw: {json-schema: {$ref: other.json}}}", "", "not a JSON Schema"),
        ("{id: a}", "versions: [4]", "is not allowed"),
        ("{id: a}", "documentation-url: rules.md", "a web address"),
    ],
)
def test_a_rule_that_cannot_mean_what_it_says_is_refused(with_rule, require, more, said):
    with_rule("operation", require, more)
    message = refusal("openapi.json")
    assert message.startswith("api-rules/rule.yaml:")
    assert said in message


def test_a_slow_pattern_stops_the_run(with_rule, monkeypatch):
    monkeypatch.setattr("memind_lint.team_rules.language.patterns._MOST_SECONDS", 0.01)
    with_rule("operation", "{summary: {matches: '^(a|aa)+$'}}", api=document({"GET /a": {"summary": "a" * 80 + "!"}}))
    assert "rule.yaml:4: require.summary.matches: this pattern took more than" in refusal("openapi.json")


def test_stars_through_a_circle_of_references_stop_the_run(with_rule, monkeypatch):
    monkeypatch.setattr("memind_lint.team_rules.language.budget._MOST_MEMBERS", 100)
    schemas = {f"S{index}": {"properties": {"a": {"$ref": "S0"}, "b": {"$ref": "S0"}}} for index in range(50)}
    api = document({"GET /a": {}, "schemas": schemas})
    with_rule("schema", "{raw.properties.*.*.*: {present: true}}", api=api)
    assert found() == []  # each subject has a count of its own
    for stars, cause in ((60, "more than 100 members of one subject"), (2000, "more than 100 steps")):
        with_rule("schema", json.dumps({"raw" + ".*" * stars: {"present": True}}).replace("{", "{? ", 1), api=api)
        assert "rule.yaml:4: require.raw.*" in refusal("openapi.json")
        assert cause in refusal("openapi.json")


AGAIN = {"$ref": "#"}


def with_schema(with_rule, schema, depth):
    value = 1
    for _ in range(depth):
        value = {"a": [value]}
    api = document({"GET /a": {"x-deep": value}})
    with_rule("operation", json.dumps({"x-deep": {"json-schema": schema}}), api=api)


@pytest.mark.parametrize(
    "schema",
    [
        {"anyOf": [{"properties": {"a": {"items": AGAIN}}}] * 2},
        {"properties": {"a": {"prefixItems": [AGAIN], "contains": AGAIN}}},
        {"patternProperties": {"a": {"items": AGAIN}, ".": {"unevaluatedItems": AGAIN}}},
        {"if": {"$ref": "#/then"}, "then": {"additionalProperties": {"items": AGAIN}}},
        {"allOf": [{"$ref": "#/allOf/1"}, {"dependentSchemas": {"a": {"unevaluatedProperties": {"items": AGAIN}}}}]},
    ],
)
def test_a_json_schema_that_doubles_its_work_at_each_level_stops_the_run(with_rule, schema):
    with_schema(with_rule, schema, depth=3)
    assert found() == []
    with_schema(with_rule, schema, depth=12)
    assert "rule.yaml:4: require.x-deep.json-schema: this schema applies more than 2,000" in refusal("openapi.json")


def test_unevaluated_keywords_inside_one_another_double_the_work_too(with_rule):
    schema = {"properties": {"a": True}}
    for _ in range(12):
        schema = {"allOf": [schema], "unevaluatedProperties": False}
    with_schema(with_rule, schema, depth=1)
    assert "more than 2,000 subschemas" in refusal("openapi.json")


def test_a_recursive_json_schema_is_followed_to_any_depth(with_rule):
    tree = {"type": ["object", "array"], "items": AGAIN, "patternProperties": {"^a": AGAIN, "^b": AGAIN}}
    with_schema(with_rule, {**tree, "additionalProperties": AGAIN}, depth=40)
    assert len(found()) == 1


@pytest.mark.parametrize("schema", [{"$ref": "#a", "$defs": {"a": {"$anchor": "a"}}}, {"not": {"$id": "urn:a"}}])
def test_a_json_schema_refers_only_by_pointers(with_rule, schema):
    with_schema(with_rule, schema, depth=1)
    assert 'only a "$ref" of the form' in refusal("openapi.json")


def test_raw_says_nothing_behind_an_unresolved_reference(with_rule):
    api = document("GET /a: {responses: {200: {$ref: '#/gone'}}}")
    with_rule("operation", "{raw.responses.*.description: {present: true}}", api=api)
    assert found() == []


def test_a_path_outside_the_contract_needs_everywhere(with_rule):
    for more, count in (("", 1), ("everywhere: true", 2)):
        with_rule("path", "{path: /}", more, document("{GET /open/v1/a: {}, GET /internal: {}}"))
        assert len(found()) == count


def test_the_documentation_url_reaches_the_report(with_rule, command):
    with_rule("tag", "{name: notes}", "documentation-url: https://example.com/tags")
    report = json.loads(command("openapi.json", "--select", "acme", "--format", "json").stdout)
    assert [one["helpUrl"] for one in report["findings"]] == ["https://example.com/tags"]


@pytest.mark.parametrize(
    ("subject", "keys", "places"),
    [
        ("Operation", '"x-limits", "plans", -1, "name"', [GET + "/x-limits/plans/1/name", POST]),
        (
            "Operation",
            '"responses", 404, "description"',
            [POST + "/responses", "/components/responses/Gone/description"],
        ),
        (
            "Request",
            '"content", "application/json", "schema", "properties", "id", "format"',
            ["/components/schemas/Id/format"],
        ),
        ("Document", '"tags", 0, "name", 0', ["/tags/0/name"]),
    ],
)
def test_a_python_rule_points_at_any_depth(project, subject, keys, places):
    code = f"from memind_lint.api import *\n@rule('acme/rule', versions='3')\ndef deep(one: {subject}):\n"
    code += f"    yield Problem(locate(one, {keys}), 'Here')\n"
    project({"memind-lint.toml": RULE_PATHS, "api-rules/deep.py": code, "openapi.json": API})
    assert sorted(one.pointer for one in found()) == sorted(places)


def test_a_star_agrees_with_plain_python(with_rule):
    chance = random.Random(5)
    data = {f"k.{outer}": [{"v": chance.randrange(3)} for _ in range(chance.randrange(4))] for outer in range(30)}
    with_rule("operation", "{x-a.*.*.v: {at-least: 1}}", api=document({"GET /a": {"x-a": data}}))
    wrong = {f"/paths/~1a/get/x-a/{key}/{at}/v" for key in data for at, one in enumerate(data[key]) if not one["v"]}
    assert {one.pointer for one in found()} == wrong


def test_security_is_off_until_it_is_asked_for(project):
    project({"openapi.json": API})
    assert not any(id.startswith("security/") for id in lint("openapi.json").rules)
    assert "security/no-basic" in rules_found("openapi.json", select="security")
    project({"memind-lint.toml": '[contract.rules]\nsecurity = "on"\n"security/no-basic" = "off"'})
    for select in ((), "security"):
        rules = rules_found("openapi.json", select=select)
        assert "security/credentials" in rules
        assert "security/no-basic" not in rules


def test_a_plain_run_loads_no_pattern_engine(project):
    project({"openapi.json": API})
    code = "import sys, memind_lint; memind_lint.lint('openapi.json'); sys.exit('regex' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_teams_own_security_group_takes_the_place_of_ours(project):
    own = "id: security/no-basic\nsummary: S.\nfor: tag\nrequire: {name: notes}"
    project({"memind-lint.toml": RULE_PATHS, "api-rules/own.yaml": own, "openapi.json": API})
    assert rules_found("openapi.json", select="security") == ["security/no-basic"]
