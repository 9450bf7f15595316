"""The breaks that a profile allows, that a thing allows in advance, and that a team accepts one by one."""

import json

import pytest
from support.comparisons import answering, document, ref

from memind_lint import LintError, lint

TEXT = {"type": "string"}
PAST, AHEAD = {"deprecated": True, "x-sunset": "2020-01-01"}, {"deprecated": True, "x-sunset": "2999-01-01"}
BETA = {"x-stability-level": "beta"}


def api(operation=None, parameter=None, field=None, version="1.0"):
    """Each argument holds the markers of a thing that is there."""
    fields = {"id": TEXT} | ({} if field is None else {"title": {**TEXT, **field}})
    parameters = [] if parameter is None else [{"name": "tag", "in": "query", "schema": TEXT, **parameter}]
    paths = {"/open/v1/a": {"get": {**answering({"properties": fields}), "parameters": parameters}}}
    paths |= {} if operation is None else {"/open/v1/b": {"get": {**answering(TEXT), **operation}}}
    return document(paths) | {"info": {"title": "Notes", "version": version}}


@pytest.fixture
def check(project):
    def run(old, new, policy=""):
        project({"old.json": json.dumps(old), "new.json": json.dumps(new)})
        project({"memind-lint.toml": f"[contract.changes]\n{policy}"})
        return lint("new.json", against="old.json", select=["breaking", "lint"])

    return run


@pytest.mark.parametrize("thing", ["operation", "parameter", "field"])
@pytest.mark.parametrize(
    ("policy", "markers", "is_allowed"),
    [
        ("", PAST | BETA, False),
        ('allow-removal = "after-deprecation"', {"deprecated": True}, True),
        ('allow-removal = "after-deprecation"', {}, False),
        ('allow-removal = "after-sunset"', PAST, True),
        ('allow-removal = "after-sunset"', AHEAD, False),
        ('allow-removal = "after-sunset"', {"deprecated": True, "x-sunset": "soon"}, False),
        ('allow-removal = "after-sunset"', {"x-sunset": "2020-01-01"}, False),
        ('allow-removal = "after-sunset"\nsunset-key = "x-end"', {"deprecated": True, "x-end": "2020-01-01"}, True),
        ('unstable = ["beta"]', BETA, True),
        ('unstable = ["alpha"]', BETA, False),
    ],
)
def test_removal(check, thing, policy, markers, is_allowed):
    result = check(api(**{thing: markers}), api(), policy)
    assert [finding.rule for finding in result.findings] == [f"breaking/{thing}-removed"] * (not is_allowed)
    assert result.skipped["break(s) that the policy allows"] == is_allowed


@pytest.mark.parametrize("thing", ["operation", "parameter", "field"])
def test_removal_is_allowed_in_advance(check, thing):
    marked = api(**{thing: {"x-memind-lint-ignore": {f"breaking/{thing}-removed": "A preview"}}})
    assert check(marked, marked).findings == check(marked, api()).findings == []
    assert check(api(**{thing: {"x-memind-lint-ignore": {f"breaking/{thing}-removed": ""}}}), api()).fails()


def test_unstable_field_may_change_and_no_change_excuses_itself(check):
    retyped = api(field={"type": "integer", **BETA})
    assert check(api(field=BETA), retyped, 'unstable = ["beta"]').findings == []
    rules = {finding.rule for finding in check(api(field={}), retyped, 'unstable = ["beta"]').findings}
    assert rules == {"breaking/type-changed", "breaking/promise-lowered"}


def test_shared_schema_breaks_only_the_stable_operations(check):
    def sharing(*fields):
        paths = {
            f"/open/v1/{name}": {"get": {**answering(ref("Note")), **own}} for name, own in (("a", {}), ("b", BETA))
        }
        return document(paths, {"Note": {"properties": dict.fromkeys(fields, TEXT)}})

    (finding,) = check(sharing("id", "title"), sharing("id"), 'unstable = ["beta"]').findings
    assert list(finding.operations) == ["GET /open/v1/a"]


@pytest.mark.parametrize(
    ("was", "now", "is_allowed"),
    [("1.9", "2.0", True), ("v1", "v2", True), ("1.0", "1.1", False), ("2026.1", "2027.1", False)],
)
def test_new_major_version(check, was, now, is_allowed):
    old, new = api(field={}, version=was), api(version=now)
    assert check(old, new, "allow-in-new-major-version = true").fails() != is_allowed
    assert check(old, new).fails()


def test_one_break_is_accepted_without_the_others(check, command):
    old, new = api(field={}), api()
    del new["paths"]["/open/v1/a"]["get"]["responses"]["200"]["content"]["application/json"]["schema"]["properties"][
        "id"
    ]
    check(old, new)
    changes = json.loads(command("changes", "new.json", "--against", "old.json", "--format", "json").stdout)["changes"]
    (id,) = (change["id"] for change in changes if "title" in change["message"])
    result = check(old, new, f'accepted = {{"{id}" = "Nobody reads it"}}')
    assert [finding.parts for finding in result.findings] == [("removed field id",)]
    assert any(id in note and '"title" (Nobody reads it)' in note for note in result.notes)
    assert not any("accepted id" in note for note in result.notes)


def test_an_accepted_id_that_no_break_has_is_named(check):
    result = check(api(), api(), 'accepted = {"5d41402abc" = "Long since merged"}')
    assert not result.findings
    assert any('accepted id "5d41402abc"' in note for note in result.notes)


def test_unknown_level_is_refused(check):
    with pytest.raises(LintError, match="preview"):
        check(api(), api(), 'unstable = ["preview"]')
