"""Nothing in a document drops out of the checks in silence, and adding a path never turns a failure into a pass."""

import json

import pytest
from support.documents import answering
from support.injected_faults import HEALTH, NAMED, edited

from memind_lint import lint

HEALTH_PATH = HEALTH.removesuffix("/get")
GONE = {"$ref": "gone.json"}
EMPTY_204 = {"delete": {"responses": {"204": {"description": "Gone"}}}}
DONE = {"delete": {"responses": {"200": {"description": "Done"}}}}


@pytest.fixture
def run(project):
    def check(document, settings="", **options):
        project({"openapi.json": json.dumps(document), "memind-lint.toml": settings})
        return lint("openapi.json", **options)

    return check


def api(paths, **more):
    return {"openapi": "3.0.3", "info": {"title": "Shelves", "version": "1"}, "paths": paths, **more}


def places(result, rule):
    return [finding.pointer for finding in result.findings if finding.rule == rule]


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (HEALTH_PATH, GONE),
        (HEALTH_PATH, []),
        (f"{HEALTH_PATH}/POST", {"responses": {}}),
        (HEALTH, GONE),
        (HEALTH, "text"),
        (f"{HEALTH}/responses", []),
        (f"{HEALTH}/responses", GONE),
        (f"{HEALTH}/responses/200", GONE),
        (f"{HEALTH}/responses/200/content", []),
        (f"{HEALTH}/requestBody", GONE),
    ],
    ids=str,
)
def test_a_whole_that_cannot_be_read_has_one_finding_at_its_place(run, place, value):
    document = edited({place: value})
    assert places(run(document, select="naming"), "lint/not-checked") == [place]
    everything = run(document)
    assert everything.fails()
    assert places(everything, "lint/not-checked") == []


def test_each_counted_part_can_be_listed(run):
    edits = {f"{NAMED}/Health/required": "status", f"{NAMED}/Note/properties/owner": GONE}
    result = run(edited(edits), select="naming,lint/unknown-part")
    assert sorted(places(result, "lint/unknown-part")) == sorted(edits)
    assert result.skipped["invalid or unresolved part"] == 2


@pytest.mark.parametrize("paths", [{}, [], GONE, {"/open/v1/a": GONE}, {"/open/v1/a": {"get": None}}], ids=str)
def test_a_document_of_which_nothing_is_checked_fails_whatever_is_selected_or_accepted(run, command, paths):
    assert places(run(api(paths)), "lint/inconclusive") == []  # the cause fails the run by itself
    assert run(api(paths), select="naming").fails()
    command("openapi.json", "--baseline", "known.json", "--update-baseline")
    assert run(api(paths), baseline="known.json").fails()


def test_an_empty_document_is_valid_openapi(run):
    assert run(api({}), select="openapi").findings == []


@pytest.mark.parametrize("added", ["/admin/v1/shelves", "/health", "/left/out", "/other"])
@pytest.mark.parametrize("servers", [[], [{"url": "/api"}]], ids=["", "base path"])
@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ("", {}),
        ("", {"ignore": "versioning"}),
        ("", {"ignore": "versioning/path-prefix"}),
        ('ignore = ["versioning/path-prefix"]', {}),
        ('[contract.rules]\nversioning = "off"', {}),
    ],
    ids=str,
)
def test_adding_a_path_keeps_a_run_failing(run, added, servers, settings, options):
    settings = f'exclude-paths = ["/left/**"]\n{settings}'
    for paths in ({"/crates": EMPTY_204}, {"/crates": EMPTY_204, added: DONE}):
        assert run(api(paths, servers=servers), settings, select="envelope/no-204", **options).fails()


def test_adding_a_path_keeps_a_run_failing_beside_a_baseline(run, command):
    run(api({"/crates": DONE}))
    command("openapi.json", "--select", "envelope/no-204", "--baseline", "known.json", "--update-baseline")
    result = run(api({"/crates": EMPTY_204, "/admin/v1/a": DONE}), select="envelope/no-204", baseline="known.json")
    assert places(result, "versioning/path-prefix") == ["/paths/~1crates"]


def test_a_profile_without_the_versioning_group_checks_every_path(run, project):
    project({"own.yaml": 'prefixes: ["/v{n}/"]\nrules: {envelope/no-204: on}\n'})
    result = run(api({"/crates": EMPTY_204, "/v1/a": DONE}), profile="own.yaml")
    assert [finding.rule for finding in result.findings] == ["envelope/no-204"]


def test_selecting_only_openapi_says_nothing_of_prefixes(run):
    assert run(api({"/crates": EMPTY_204, "/open/v1/a": DONE}), select="openapi").findings == []


def test_a_comparison_alone_says_nothing_of_prefixes(run, project):
    document = api({"/crates": EMPTY_204, "/open/v1/a": DONE})
    project({"old.json": json.dumps(document)})
    assert run(document, select="breaking", against="old.json").findings == []


def test_operations_behind_invalid_paths_are_not_called_removed(run, project):
    project({"old.json": json.dumps(api({"/open/v1/a": DONE}))})
    result = run(api(["/open/v1/a"]), select="breaking", against="old.json")
    assert result.fails()
    assert places(result, "breaking/operation-removed") == []


@pytest.mark.parametrize("other", ["/crates", "/open/v1/crates"])
def test_an_exempt_address_is_counted_and_not_judged(run, other):
    result = run(api({"/health": EMPTY_204, other: DONE}), select="envelope/no-204")
    assert result.findings == []
    assert result.skipped["operation(s) in the profile's exempt-paths"] == 1


def test_a_prefix_in_the_base_path_outweighs_an_exempt_address(run):
    result = run(api({"/health": EMPTY_204}, servers=[{"url": "/open/v1"}]), select="envelope/no-204")
    assert [finding.rule for finding in result.findings] == ["envelope/no-204"]


def test_the_settings_can_replace_the_exempt_addresses(run):
    paths = {"/health": DONE, "/probes/up": DONE, "/open/v1/a": DONE}
    result = run(api(paths), '[contract]\nexempt-paths = ["/probes/**"]', select="versioning")
    assert places(result, "versioning/path-prefix") == ["/paths/~1health"]


def test_a_variant_of_a_large_union_is_judged(run):
    variants = {f"V{n}": {"properties": {f"a{n}": {}}} for n in range(150)}
    variants["V7"]["required"] = ["b"]
    union = {"oneOf": [{"$ref": f"#{NAMED}/{name}"} for name in variants]}
    result = run(api({}, components={"schemas": {**variants, "Any": union}}), select="openapi/undeclared-required")
    assert [finding.pointer for finding in result.findings] == [f"{NAMED}/V7/required/0"]


def test_a_misspelt_method_is_not_taken_for_a_reference(run):
    paths = {"/open/v1/a": {**DONE, "gte": DONE["delete"]}, "/open/v1/b": GONE}
    result = run(api(paths), select="lint", ignore="openapi")
    (message,) = (one.message for one in result.findings if one.pointer.endswith("/gte"))
    assert message.endswith("is invalid, and so not checked; run openapi/structure to see what to mend")


def test_a_path_segment_of_thousands_of_digits_stops_no_rule(project):
    number = {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}
    item = {"get": {"parameters": [number], "responses": {"200": {"description": "Ok"}}}}
    paths = {"/{id}/1": item, f"/{'9' * 5000}/{{id}}": item, "/{id}/2": item, "/3/{id}": item}
    project({"openapi.json": json.dumps({"openapi": "3.1.0", "info": {"title": "T", "version": "1"}, "paths": paths})})
    findings = lint("openapi.json", profile="openapi", select=["openapi/ambiguous-paths"]).findings
    assert {finding.rule for finding in findings} == {"openapi/ambiguous-paths"}


@pytest.mark.parametrize(("most", "rule"), [(1, "lint/unknown-part"), (0, "openapi/invalid-example")])
def test_a_keyword_that_does_not_compile_is_a_gap_and_the_others_still_judge(project, most, rule):
    schema = {"dependentRequired": {"a": ["b", "b"]}, "maxProperties": most, "example": {"a": 1}}
    project({"api.json": answering(schema, "3.1.0")})
    result = lint("api.json", select=["openapi/invalid-example", "lint/unknown-part"])
    assert [finding.rule for finding in result.findings] == [rule]


def test_operations_of_a_protocol_are_counted(run):
    result = run(api({"/open/v1/scim/Users/{id}": EMPTY_204, "/open/v1/shelves": EMPTY_204}))
    assert [one.pointer for one in result.findings if one.rule == "envelope/no-204"] == [
        "/paths/~1open~1v1~1shelves/delete/responses/204"
    ]
    assert result.skipped["operation(s) of a protocol such as OAuth or SCIM"] == 1
