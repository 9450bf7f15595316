"""Rulesets give what real Spectral gives."""

import json
import shutil
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from support import random_rules
from support.spectral import ours, theirs

FIXTURES = Path(__file__).parents[2] / "fixtures" / "spectral"


@pytest.fixture
def both(project, tool):
    folder = shutil.copytree(FIXTURES, project({}), dirs_exist_ok=True)

    def run(*files):
        """Spectral loses the line of what lies behind a YAML alias, and says 1. We report it once, at the anchor."""
        wanted = theirs(tool("spectral"), *(str(folder / one) for one in files))
        return [one for one in wanted if one.line > 1 or "shop" not in one.path], ours(*files)

    return run


@pytest.mark.parametrize(
    ("ruleset", "document"),
    [("core.yaml", "shop.yaml"), ("core.yaml", "legacy.yaml"), ("scripted.yaml", "shop.yaml")],
)
def test_own_rules_give_the_same_lines_severities_and_messages(both, ruleset, document):
    wanted, found = both(ruleset, f"api/{document}")
    assert {one[:4] for one in found} == {one[:4] for one in wanted} and len(wanted) > 5
    # Of a key that a reference's target lacks, Spectral names only the target.
    messages = [
        {one for one in side if one.rule not in ("described-schemas", "rate-header")} for side in (found, wanted)
    ]
    assert messages[0] == messages[1]


@pytest.mark.parametrize("ruleset", ["oas.yaml", "layered.yaml"])
@pytest.mark.parametrize("document", ["shop.yaml", "legacy.yaml", "hooks.json"])
def test_built_in_rules_and_switches_give_the_same_lines_and_severities(both, ruleset, document):
    """The structure is judged by our own check, which points at the deepest place."""
    wanted, found = (
        {one[:4] for one in side if one.rule not in ("oas2-schema", "oas3-schema")}
        for side in both(ruleset, f"api/{document}")
    )
    assert found == wanted and len(wanted) > 2


def random_run(both, project, rules, values):
    document = {"openapi": "3.0.3", "info": {"title": "", "version": ""}, "paths": {}, "x-data": values}
    named = {f"rule-{index}": rule for index, rule in enumerate(rules)}
    project({"random.json": json.dumps({"rules": named}), "data.json": json.dumps(document, indent=1)})
    wanted, found = (Counter((one.rule, one.line) for one in side) for side in both("random.json", "data.json"))
    assert [named[name] for name in sorted({name for name, _ in wanted.keys() ^ found.keys()})] == []
    assert len({name for name, _ in wanted}) > len(rules) / 2


def test_random_paths_select_the_same(both, project):
    random = Random(1)
    rules = [{"given": random_rules.path(random), "then": {"function": "undefined"}} for _ in range(400)]
    random_run(both, project, rules, [random_rules.data(random, 5) for _ in range(6)])


def test_random_patterns_match_the_same(both, project):
    random = Random(1)
    options = [{"match": random_rules.pattern(random)} for _ in range(400)]
    rules = [{"given": "$.x-data.*", "then": {"function": "pattern", "functionOptions": one}} for one in options]
    random_run(both, project, rules, random_rules.TEXTS)


def test_random_schemas_fail_at_the_same_places(both, project):
    random = Random(1)
    options = [{"schema": random_rules.schema(random), "allErrors": index % 3 == 0} for index in range(200)]
    rules = [{"given": "$.x-data.*", "then": {"function": "schema", "functionOptions": one}} for one in options]
    random_run(both, project, rules, [random_rules.data(random, 3) for _ in range(25)])


def test_keywords_of_later_drafts_and_named_references_fail_at_the_same_places(both, project):
    pair, closed = {"prefixItems": [True, {"type": "string"}]}, {"unevaluatedItems": False}
    schemas = [
        closed,
        {**pair, **closed},
        {"allOf": [pair], "unevaluatedItems": {"type": "string"}},
        {"anyOf": [pair, {"prefixItems": [True]}], **closed},
        {"items": {"type": "integer"}, **closed},
        {"contains": {"type": "string"}, **closed},
        {"allOf": [{"unevaluatedItems": True}], "minItems": 2, **closed},
        {"allOf": [{"properties": {"a": True}}], "unevaluatedProperties": False},
        {"$ref": "#text", "allOf": [{"$defs": {"a": {"$anchor": "text", "type": "string"}}}]},
        {"$id": "https://a.test/b", "$ref": "c#/not", "$defs": {"c": {"$id": "c", "not": {"type": "array"}}}},
        {"format": "json-pointer-uri-fragment"},
        {"format": "hostname"},
    ]
    options = [{"schema": one, "dialect": "draft2020-12"} for one in schemas]
    rules = [{"given": "$.x-data.*", "then": {"function": "schema", "functionOptions": one}} for one in options]
    lists = [[], [1], [1, 2], [1, "a"], [1, "a", 2], [1, "a", "b"]]
    random_run(both, project, rules, [*lists, {"a": 1}, {"b": 1}, "#/a", "a.b", "a" * 64])
