import json
import random

import pytest
from support.team_projects import RULE_PATHS, document, refusal

from memind_lint import lint
from memind_lint.config.validation import published
from memind_lint.team_rules.language.attributes import KINDS

API = document(
    """
    GET /notes/{noteId}:
      operationId: getNote
      summary: " "
      tags: [notes]
      security: [{oauth: [read]}]
      x-limits: {rate: 5, burst: true, plans: [{name: free}, {name: Pro}]}
      parameters:
        - {name: noteId, in: path, schema: {$ref: Id}}
        - {name: if-match, in: header, example: abc}
        - {name: limit, schema: {type: integer, maximum: 500}}
      responses:
        200: {schema: {$ref: Note}, headers: {ETag: {}}}
        4XX: {$ref: "#/components/responses/Failure"}
    POST /user_notes:
      deprecated: true
      security: [{}, {oauth: []}]
      requestBody: {required: true, schema: {$ref: Draft}}
      responses:
        201: {schema: {$ref: Note}, example: {}}
        4XX: {$ref: "#/components/responses/Failure"}
    schemas:
      Id: {type: string, format: uuid, x-pii: true}
      Draft: {properties: {text: {type: string}, noteId: {allOf: [{$ref: Id}], readOnly: true}}}
      Note:
        allOf:
          - {$ref: Draft}
          - properties: {state: {type: string, enum: [open, DONE]}}
          - required: [state]
    components:
      responses: {Failure: {}}
      securitySchemes: {oauth: {type: http, scheme: bearer}}
    document:
      servers: [{url: "https://a.example"}, {url: "http://b.example"}]
    """
)
GET, POST = "/paths/~1notes~1{noteId}/get", "/paths/~1user_notes/post"
SCHEMAS = "/components/schemas"


def rule(kind, require, more=""):
    return f"id: acme/rule\nsummary: It holds.\nfor: {kind}\nrequire: {require}\n{more}"


@pytest.fixture
def check(project):
    def run(kind, require, more="", api=API):
        project({"memind-lint.toml": RULE_PATHS, "api-rules/rule.yaml": rule(kind, require, more), "openapi.json": api})
        return lint("openapi.json", select="acme").findings

    return run


@pytest.mark.parametrize(
    ("kind", "where", "require", "places"),
    [
        ("operation", "", "{method: GET}", [POST]),
        ("operation", "", "{summary: {present: true}}", [GET + "/summary", POST]),
        ("operation", "", "{id: {casing: camelCase, min-length: 8}}", [GET + "/operationId", POST, POST]),
        ("operation", "", "{segments: {each: {casing: kebab-case}}}", ["/paths/~1user_notes"]),
        ("operation", "", "{path: {excludes: [_, notes/x]}}", ["/paths/~1user_notes"]),
        ("operation", "", "{headers: {includes: If-Match}}", [POST]),
        ("operation", "", "{statuses: {includes: [201, 4XX]}}", [GET + "/responses"]),
        ("operation", "", "{statuses: {includes: 2XX}, responses: {excludes: 5XX}}", []),
        ("operation", "", "{statuses: {includes-any: [404, 3XX]}}", [GET + "/responses", POST + "/responses"]),
        ("operation", "{method: get}", "{statuses: {each: 2XX}}", [GET + "/responses/4XX"]),
        ("response", "{status: 2XX}", "{headers: {includes: etag}}", [POST + "/responses/201"]),
        ("operation", "", "{parameters: {includes: [limit, If-Match], excludes: Limit}}", [POST]),
        ("document", "{version: 3.0.3}", "{paths: {each: {excludes: _}}}", ["/paths/~1user_notes"]),
        ("operation", "", "{statuses: {includes-any: [200, 201]}}", []),
        ("operation", "", "{security: {present: true}}", [POST + "/security"]),
        ("operation", "", "{scopes: {includes: read}}", [POST + "/security"]),
        (
            "operation",
            "{deprecated: false}",
            "{query.limit.maximum: {at-most: 100}}",
            [GET + "/parameters/2/schema/maximum"],
        ),
        ("operation", "{deprecated: false}", "{path_parameters.noteId.format: ulid}", [GET + "/parameters/0/name"]),
        ("operation", "", "{responses.200.headers.etag.type: string}", [POST + "/responses"]),
        (
            "operation",
            "",
            "{successes: {each: {bodies: {some: {examples: {present: true}}}}}}",
            [GET + "/responses/200/content"],
        ),
        ("operation", "{request: {present: true}}", "{request: {required: false}}", [POST + "/requestBody/required"]),
        ("operation", "", "{request: {required: true}}", [GET]),
        ("operation", "", "{request_fields: {excludes: text}}", [POST + "/requestBody"]),
        ("operation", "{method: get}", "{x-limits.rate: {at-least: 6}}", [GET + "/x-limits/rate"]),
        ("operation", "{method: get}", "{x-limits.plans.2.name: {present: false}, x-limits.plans.1.name: Pro}", []),
        ("operation", "{method: get}", "{x-limits.burst: 1}", [GET + "/x-limits/burst"]),
        ("operation", "{method: get}", "{x-limits.burst: {at-least: 1}}", [GET + "/x-limits/burst"]),
        (
            "operation",
            "",
            "{raw.x-limits.plans: {each: {raw.name: {casing: snake_case}}}}",
            [GET + "/x-limits/plans/1/name"],
        ),
        ("operation", "", "{any: [{deprecated: true}, {tags: {includes: notes}}]}", []),
        ("operation", "", "[{not: {deprecated: true}}]", [POST]),
        ("parameter", "{in: [path, header]}", "{examples: {present: true}}", [GET + "/parameters/0/name"]),
        ("parameter", "{type: integer}", "{required: true}", [GET + "/parameters/2/name"]),
        ("response", "{is_error: true}", "{schema: {present: true}}", ["/components/responses/Failure"]),
        ("response", "{method: post}", "{status: 201}", [POST + "/responses/4XX"]),
        (
            "response",
            "{status: 200}",
            "{headers: {each: {name: {starts-with: X-}}}}",
            [GET + "/responses/200/headers/ETag"],
        ),
        ("response", "{status: 200}", "{payloads: {each: {fields: {includes: [text, state]}}}}", []),
        ("field", "", "{enum: {each: {casing: snake_case}}}", [SCHEMAS + "/Note/allOf/1/properties/state/enum/1"]),
        ("field", "{x-pii: true}", "{format: ulid}", [SCHEMAS + "/Draft/properties/noteId"]),
        ("field", "{required: true}", "{owner.name: Draft}", [SCHEMAS + "/Note/allOf/1/properties/state"]),
        ("field", "{in_request: true}", "{maxLength: {present: true}}", [SCHEMAS + "/Draft/properties/text"]),
        ("field", "", "{in_response: true}", []),
        ("schema", "{type: object}", "{description: {present: true}}", [SCHEMAS + "/Draft", SCHEMAS + "/Note"]),
        ("schema", "{format: uuid}", "{maxLength: 36}", [SCHEMAS + "/Id"]),
        ("document", "", "{servers: {each: {starts-with: 'https:'}}}", ["/servers/1"]),
        ("document", "", "{info.license.name: MIT}", ["/info"]),
        ("document", "", "{security_schemes.oauth.scheme: bearer, openapi: {starts-with: 3.0}}", []),
        ("document", "", "{operations: {each: {id: {present: true}}}}", [POST]),
    ],
)
def test_a_rule_finds_its_places(check, kind, where, require, places):
    assert [one.pointer for one in check(kind, require, where and f"where: {where}")] == places


@pytest.mark.parametrize(
    ("require", "message", "said"),
    [
        ("{tags: {includes: [a, b]}}", "", 'It holds; tags must include "a" and "b"'),
        ("{tags: {includes: [notes, b]}}", "", 'It holds; tags must include "b"'),
        ("{tags: {excludes: [notes, b]}}", "", 'It holds; tags must exclude "notes"'),
        (
            "{parameters: {each: {in: [query, path]}}}",
            "",
            'It holds; parameters[if-match].in must be "query" or "path"',
        ),
        (
            "{not: {method: get, id: {present: true}}}",
            "",
            'It holds; method must not be "get", or id must not be present',
        ),
        (
            "{id: x}",
            "{method} {path} {{{value}}} {statuses} {x-limits.burst} {x-no}",
            "get /notes/{noteId} {getNote} 200, 4XX true (none)",
        ),
        ("{id: x, summary: y}", "One fault", "One fault"),
    ],
)
def test_messages(check, require, message, said):
    more = "where: {method: get}\n" + (message and f"message: '{message}'")
    assert [one.message for one in check("operation", require, more)] == [said]


@pytest.mark.parametrize(
    ("kind", "require", "api"),
    [
        ("operation", "{headers: {includes: A}}", "GET /a: {parameters: [{$ref: '#/gone'}]}"),
        ("operation", "{summary: {present: true}}", "GET /a: {summary: 5}"),
        ("operation", "{tags: {present: true}}", "GET /a: {tags: notes}"),
        ("operation", "{security: {includes: key}}", "GET /a: {security: [oauth]}"),
        ("operation", "{scopes: {includes: read}}", "GET /a: {security: [oauth]}"),
        ("document", "{security: {includes: key}}", "document: {security: [oauth]}"),
        ("operation", "{request_fields: {includes: a}}", "POST /a: {requestBody: {schema: {$ref: Gone}}}"),
        ("operation", "{responses.200.description: {present: true}}", "GET /a: {responses: {200: {$ref: '#/gone'}}}"),
        ("operation", "{responses.200.media_types: {present: true}}", "GET /a: {responses: {200: {$ref: '#/gone'}}}"),
        ("response", "{description: {present: true}}", "GET /a: {responses: {200: {$ref: '#/gone'}}}"),
        (
            "response",
            "{payloads: {some: {type: array}}}",
            "GET /a: {responses: {200: {schema: {allOf: [{$ref: Gone}, {properties: {meta: {}}}]}}}}",
        ),
        ("field", "{format: uuid}", "schemas: {A: {properties: {a: {$ref: Gone}}}}"),
        ("schema", "{description: {present: true}}", "schemas: {A: {allOf: [{$ref: Gone}]}}"),
        ("document", "{schemas: {each: {description: {present: true}}}}", "schemas: {A: {$ref: Gone}}"),
    ],
)
def test_nothing_follows_from_a_broken_part(check, kind, require, api):
    assert "acme/rule" not in [one.rule for one in check(kind, require, api=document(api))]


@pytest.mark.parametrize("message", ["", "message: Not fit to publish"])
def test_a_baseline_tells_one_failed_condition_from_another(project, command, message):
    def run(*arguments, **operation):
        project({"openapi.json": document({"GET /a": operation})})
        command("openapi.json", "--select", "acme", "--baseline", "known.json", *arguments)
        return len(lint("openapi.json", select="acme", baseline="known.json").findings)

    require = "{tags: {includes: [a, b, c]}, description: {present: true}, summary: {present: true}}"
    project({"memind-lint.toml": RULE_PATHS, "api-rules/rule.yaml": rule("operation", require, message)})
    assert run("--update-baseline", tags=["a"], summary="S") == 0
    assert run(tags=["a", "b"], summary="S") == run(tags=["a", "b", "c"], summary="S") == 0
    assert run(tags=["b"], summary="S") == run(tags=["a"]) == 1


def test_an_override_is_judged_with_what_it_overrides(check):
    api = "schemas: {A: {properties: {a: {type: string}}}, B: {allOf: [{$ref: A}, {properties: {a: {title: Ours}}}]}}"
    assert check("field", "{type: string}", api=document(api)) == []


def test_everywhere_adds_what_lies_outside_the_contract(check):
    api = document("{GET /open/v1/a: {}, GET /internal: {}}")
    found = [check("operation", "{method: post}", more, api) for more in ("", "everywhere: true")]
    assert [[one.rule for one in findings].count("acme/rule") for findings in found] == [1, 2]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            rule("operation", "{haeders: {includes: A}}"),
            'rule.yaml:4: require.haeders: there is no attribute or operator "haeders" here; did you mean "headers"?',
        ),
        (rule("operation", "{headers: {inclues: A}}"), 'did you mean "includes"?'),
        (rule("operation", "{query.limit.maximun: 1}"), 'did you mean "maximum"?'),
        (rule("operation", "{method: psot}"), 'did you mean "post"?'),
        (rule("operation", "{statuses: {includes: 4xx}}"), 'did you mean "4XX"?'),
        (rule("response", "{media_types: {includes: text/csv;header=present}}"), 'write "text/csv"'),
        (rule("server", "{url: a}") + "\nversions: [2]", "which Swagger 2.0 lacks"),
        (rule("field", "{type: int}"), 'did you mean "integer"?'),
        (rule("field", "{name: {casing: camel}}"), 'did you mean "camelCase"?'),
        (rule("operation", "{tags: admin}"), 'this is a list, which "equals" cannot test'),
        (rule("operation", "{summary: {at-most: 3}}"), 'this is text, which "at-most" cannot test'),
        (rule("operation", "{summary: true}"), "write {present: true}"),
        (rule("operation", "{successes: {includes: a}}"), 'use "some" or "each"'),
        (rule("operation", "{responses: {includes: 4xx}}"), 'did you mean "4XX"?'),
        (rule("operation", "{responses.2000: {present: true}}"), 'did you mean "200"?'),
        (rule("operation", "{responses: {200: {present: true}}}"), 'as in "responses.200"'),
        (rule("operation", "{query: {each: {casing: camelCase}}}"), "such as name"),
        (rule("parameter", "{style: form}"), 'write "raw.style"'),
        (rule("operation", "{id: a}", "description: It holds."), 'under "summary"'),
        (rule("operation", "{x-a: {b: 1}}"), 'write "raw.b"'),
        (rule("operation", "{id: {matches: '('}}"), "not a regular expression"),
        (rule("operation", "{}"), "would always hold"),
        (rule("operation", "{any: {id: a}}"), "must be a list of conditions"),
        (rule("operation", "{id: a}", "message: '{pth}'"), 'did you mean "path"?'),
        (rule("operatoin", "{id: a}"), 'did you mean "operation"?'),
        (rule("operation", "{id: a}", "wher: {id: b}"), 'did you mean "where"?'),
        (rule("operation", "{id: a}", "examples: {fails: []}"), 'did you mean "fail"?'),
        (rule("operation", "{id: a}").replace("acme/rule", "Rule"), "must be a group and a name"),
        (rule("operation", "{id: a}").replace("acme", "naming"), 'the group "naming" is built in'),
        ("id: acme/rule\nsummary: S\nfor: field", '"require" is missing'),
        ("- {id: a/b, summary: S, for: field, require: {name: a}}\n" * 2, "is also the id of a rule"),
        ("extends: spectral:oas\nrules: {a: {given: $}}", "unknown key"),
        ("", "must be a table"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_rule_is_refused(project, text, said):
    project({"memind-lint.toml": RULE_PATHS, "api-rules/rule.yaml": text, "openapi.json": API})
    message = refusal("openapi.json")
    assert message.startswith("api-rules/rule.yaml")
    assert said in message


def test_installed_packages_in_a_rule_path_hold_no_rules(project):
    rule = "id: acme/no-put\nsummary: Updates use PATCH.\nfor: operation\nrequire: {method: {not: put}}\n"
    project({"memind-lint.toml": RULE_PATHS, "api-rules/a.yaml": rule, "openapi.json": document({"PUT /a": {}})})
    project({f"api-rules/{folder}/a.yaml": "[" for folder in ("node_modules", "venv")})
    assert [one.rule for one in lint("openapi.json", select="acme").findings] == ["acme/no-put"]


def test_a_profile_with_every_key_is_no_rule(project):
    profile = json.dumps({key: {} for key in published("profile.schema.json")["properties"]})
    project({"memind-lint.toml": RULE_PATHS, "api-rules/profile.yaml": profile, "openapi.json": API})
    assert "there is no rule in api-rules" in refusal("openapi.json")


def test_a_rule_path_without_rules_is_refused_and_a_profile_there_is_no_rule(project):
    project({"memind-lint.toml": RULE_PATHS, "api-rules/profile.yaml": "extends: memind-v1", "openapi.json": API})
    assert "there is no rule in api-rules" in refusal("openapi.json")
    project({"api-rules/deep/rule.yml": rule("operation", "{id: a}")})
    assert "acme/rule" in lint("openapi.json").rules


SWAGGER = """
swagger: "2.0"
info: {title: Notes, version: "1"}
paths:
  /notes:
    post:
      parameters: [{name: a, in: formData, type: string}, {name: b, in: query, type: array, items: {type: string}}]
      responses: {200: {description: Ok, schema: {properties: {a: {type: string}}}, headers: {A: {type: string}}}}
    put:
      parameters: [{name: body, in: body, schema: {properties: {a: {}}}}]
      responses: {}
"""
SPREAD = document("GET /a: {parameters: [{name: filter, schema: {properties: {a: {type: string}}}}]}")


def _probes(kind, depth):
    """For every attribute that can be reached, a condition that reads it and cannot hold."""
    for name, attribute in KINDS[kind].items():
        inner = "" if isinstance(attribute, str) else attribute.kind
        if inner:
            yield {name: {"all": [True, False] if inner == "flag" else [{"present": True}, {"present": False}]}}
        if depth and inner.strip("[]{}") in KINDS.keys() - {"data"}:
            for probe in _probes(inner.strip("[]{}"), depth - 1):
                yield {name: {"each": probe} if inner[0] in "[{" else probe}


@pytest.mark.parametrize("api", [API, SWAGGER, SPREAD], ids=["3.0", "2.0", "spread"])
def test_every_attribute_can_be_read_on_every_subject(project, api):
    kinds = sorted(KINDS.keys() - {"endpoint", "body", "example", "data"})
    probes = [(kind, probe) for kind in kinds for probe in _probes(kind, 2)]
    rules = [
        {"id": f"acme/r{at}", "summary": "S", "for": kind, "require": probe} for at, (kind, probe) in enumerate(probes)
    ]
    project({"memind-lint.toml": RULE_PATHS, "api-rules/all.yaml": json.dumps(rules), "openapi.yaml": api})
    assert len({one.rule for one in lint("openapi.yaml", select="acme").findings}) > 100


def _random_condition(chance, depth):
    """A condition on `x-v`, and the same in Python."""
    limit = chance.randrange(4)
    if not depth:
        return chance.choice(
            [
                ({"x-v": limit}, lambda value: value == limit),
                ({"x-v": [limit, 0]}, lambda value: value in (limit, 0)),
                ({"x-v": {"at-most": limit}}, lambda value: value is not None and value <= limit),
                ({"x-v": {"not": {"at-least": limit}}}, lambda value: value is None or value < limit),
                ({"x-v": {"present": False}}, lambda value: value is None),
            ]
        )
    written, tests = zip(*(_random_condition(chance, depth - 1) for _ in range(2)), strict=True)
    return chance.choice(
        [
            ({"any": written}, lambda value: any(test(value) for test in tests)),
            ({"all": written}, lambda value: all(test(value) for test in tests)),
            ({"not": written[0]}, lambda value: not tests[0](value)),
        ]
    )


def test_random_conditions_agree_with_plain_python(project):
    chance, values = random.Random(11), [None, 0, 1, 2, 3]
    rules, expected = [], set()
    for at in range(150):
        (where, applies), (require, holds) = _random_condition(chance, 1), _random_condition(chance, 3)
        rules.append({"id": f"acme/r{at}", "summary": "S", "for": "operation", "where": where, "require": require})
        expected |= {(f"acme/r{at}", f"GET /{value}") for value in values if applies(value) and not holds(value)}
    api = document({f"GET /{value}": {} if value is None else {"x-v": value} for value in values})
    project({"memind-lint.toml": RULE_PATHS, "api-rules/all.yaml": json.dumps(rules), "openapi.json": api})
    assert {(one.rule, *one.operations) for one in lint("openapi.json", select="acme").findings} == expected


@pytest.mark.parametrize(
    ("conditions", "gaps"),
    [
        ("require: {description: {matches: a}}", 1),
        ("where: {description: {matches: a}}\nrequire: {id: other}", 1),
        ("where: {description: {matches: a}}\nrequire: {id: one}", 0),  # it holds either way
    ],
)
def test_a_subject_that_a_rule_cannot_judge_is_a_gap(project, conditions, gaps):
    api = "openapi: 3.0.3\ninfo: {title: A, version: '1'}\npaths:\n  /a:\n    get: {operationId: one, description: 5}\n"
    text = f"id: acme/rule\nsummary: S\nfor: operation\n{conditions}"
    project({"memind-lint.toml": RULE_PATHS, "api-rules/rule.yaml": text, "api.yaml": api})
    found = lint("api.yaml", select="acme,lint/unknown-part").findings
    told = [(one.rule, one.line) for one in found if "acme" in one.rule + one.message]
    assert told == [("lint/unknown-part", 5)] * gaps


@pytest.mark.parametrize(
    ("subject", "require"),
    [
        ("security_scheme", "{scheme: {not: Bearer}}"),
        ("response", "{media_types: {excludes: application/vnd.Acme+json}}"),
        ("response", "{bodies: {each: {media_type: {not: {starts-with: Application/vnd.Acme}}}}}"),
        ("response", "{bodies: {each: {media_type: {excludes: Acme}}}}"),
    ],
)
def test_what_http_reads_in_any_case_matches_as_the_document_spells_it(project, subject, require):
    api = {
        "GET /a": {"responses": {"200": {"content": {"application/vnd.Acme+json": {}}}}},
        "components": {"securitySchemes": {"login": {"type": "http", "scheme": "Bearer"}}},
    }
    project({"memind-lint.toml": RULE_PATHS, "api-rules/rule.yaml": rule(subject, require), "a.json": document(api)})
    assert len(lint("a.json", select="acme").findings) == 1
