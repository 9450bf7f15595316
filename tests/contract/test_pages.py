"""The rule reference and the page on the contract agree with the rules and the profile."""

import json
import re
import runpy

import pytest
import yaml
from support.equivalent_documents import SAMPLES
from support.injected_faults import NAMED, edited

from memind_lint import lint

CHECKOUT = SAMPLES.parent.parent
GENERATOR = runpy.run_path(str(CHECKOUT / "docs" / "generate_rules.py"))
FORMAT = (CHECKOUT / "docs" / "server-api-format.md").read_text(encoding="utf-8")
LINKS = dict(re.findall(r"(?m)^\[(.+)\]: rules\.md#(.+)$", FORMAT))


@pytest.fixture(scope="module")
def reference():
    return GENERATOR["page"]()


def test_rule_reference_is_current(reference):
    is_current = GENERATOR["PAGE"].read_text(encoding="utf-8") == reference
    assert is_current, "run: python docs/generate_rules.py"


def test_each_clause_links_to_a_rule_or_is_marked_as_not_checkable(reference):
    tables = re.findall(r"\| Clause \| Checked by \|\n.*\n((?:\|.*\n)+)", FORMAT)
    cells = [row.split(" | ")[1] for table in tables for row in table.splitlines()]
    named = [re.findall(r"\[(.+?)\]", cell) for cell in cells if not cell.startswith("Not statically checkable")]
    assert all(named)
    assert {rule: GENERATOR["anchor"](rule) for rules in named for rule in rules} == LINKS
    assert [rule for rule in LINKS if f"\n### {rule}\n" not in reference] == []


def test_each_rule_of_the_contract_has_a_clause(reference):
    running = re.findall(r"(?m)^\| \[`(.+?)`\]\S+ \| (?:error|warning) ", reference)
    housekeeping = ("openapi/", "lint/", "operation/none", "source/syntax")
    # These are on for the documents that are mapped to other profiles.
    for_other_styles = {"traffic/bodiless", "traffic/media-type"}
    assert {rule for rule in running if not rule.startswith(housekeeping)} - set(LINKS) == for_other_styles


def test_error_table_is_the_profiles():
    profile = yaml.safe_load((CHECKOUT / "rules" / "profiles" / "memind-v1.yaml").read_text(encoding="utf-8"))
    table = re.findall(r"(?m)^\| `(\w+)` \| (\d+) \|", FORMAT)
    assert {code: int(status) for code, status in table} == profile["error-codes"]


def test_bodies_on_the_page_are_valid_examples_of_the_common_schemas(project):
    success, empty, error, page, accepted = map(json.loads, re.findall(r"(?s)```json\n(.*?)```", FORMAT))
    shown = {"ApiResult": [success, empty, page, accepted], "ApiErrorResult": [error]}
    shown |= {"PageResult": [page["data"]], "OperationAccepted": [accepted["data"]]}
    for name, values in shown.items():
        for value in values:
            project({"openapi.json": json.dumps(edited({f"{NAMED}/{name}/example": value}))})
            assert lint().findings == []
