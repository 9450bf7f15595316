import gzip
import json
import random
import re
from collections import Counter

import pytest
import yaml
from reports.making import CONFORMING, MIGRATING, api
from support.equivalent_documents import shuffle_keys
from support.repositories import git


def only_run(text):
    log = json.loads(text)
    assert log["version"] == "2.1.0" and log["$schema"]
    (run,) = log["runs"]
    return run


def place(result):
    (location,) = result["locations"]
    return location["physicalLocation"]["artifactLocation"]["uri"], location["physicalLocation"]["region"]


def test_sarif_has_all_that_github_requires(project, command):
    project({"api.yaml": MIGRATING})
    run = only_run(command("--format=sarif").stdout)
    driver = run["tool"]["driver"]
    assert (driver["name"], run["columnKind"], len(run["results"])) == ("memind-lint", "unicodeCodePoints", 13)
    assert "automationDetails" not in run  # it would override the upload's category
    for rule in driver["rules"]:
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
        assert rule["help"]["text"] and "security-severity" not in rule["properties"]
    for result in run["results"]:
        region = place(result)[1]
        assert driver["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert result["level"] in ("error", "warning") and result["message"]["text"]
        assert region["startLine"] == region["endLine"] and 0 < region["startColumn"] < region["endColumn"]
        assert all(re.fullmatch(r"\w+/v\d+", key) for key in result["partialFingerprints"])


def test_braces_are_doubled_in_every_message(project, command):
    project({"api.yaml": MIGRATING})
    texts = []
    json.loads(
        command("--format=sarif").stdout,
        object_hook=lambda held: texts.extend(held[key] for key in ("text", "markdown") if key in held),
    )
    assert any("/open/v1/books/{{bookId}}" in text for text in texts)
    assert [text for text in texts if re.search("[{}]", re.sub("{{|}}", "", text))] == []


def test_a_uri_is_encoded_and_starts_at_the_repositorys_root(project, command):
    root = project({"my service/naïve #1.yaml": MIGRATING})
    git("init")
    run = only_run(command("--format=sarif", cwd=root / "my service").stdout)
    assert {place(result)[0] for result in run["results"]} == {"my%20service/na%C3%AFve%20%231.yaml"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_columns_count_code_points_and_not_the_bom(project, command, encoding):
    text = json.dumps(json.loads(api({"Item": ["bad_name"]}).replace('"T"', '"😀é"')), ensure_ascii=False)
    project({"api.json": text.encode(encoding)})
    (result,) = only_run(command("api.json", "--format=sarif", "--select=naming").stdout)["results"]
    region = place(result)[1]
    assert text[region["startColumn"] - 1 : region["endColumn"] - 1] == '"bad_name"'


def test_a_clean_run_has_empty_results_and_a_failed_run_no_report(project, command):
    folder = project({"api.yaml": CONFORMING, "other.yaml": "a: 1"})
    assert only_run(command("api.yaml", "--format=sarif").stdout)["results"] == []
    done = command("other.yaml", "--format=sarif", "--report=sarif=out.sarif")
    assert (done.returncode, done.stdout, (folder / "out.sarif").exists()) == (2, "", False)


def test_all_documents_share_one_run_and_a_syntax_error_has_a_place(project, command):
    project({"api.yaml": MIGRATING, "broken.yaml": "openapi: 3.0.3\npaths: ["})
    results = only_run(command("--format=sarif").stdout)["results"]
    assert Counter(place(result)[0] for result in results) == {"api.yaml": 13, "broken.yaml": 1}
    assert results[-1]["ruleId"] == "openapi/syntax"


def test_a_suppressed_finding_is_left_out(project, command):
    document = json.loads(api({"Item": ["bad_name"], "Other": ["worse_name"]}))
    document["components"]["schemas"]["Item"]["x-memind-lint-ignore"] = {"naming/field-case": "A partner's format."}
    project({"api.json": json.dumps(document)})
    (result,) = only_run(command("--format=sarif", "--select=naming").stdout)["results"]
    assert "worse_name" in result["message"]["text"]


@pytest.mark.parametrize("seed", range(3))
def test_fingerprints_survive_reordering_and_a_move_to_json(project, process, seed):
    def fingerprints(name):
        results = only_run(process(name, "--format=sarif").stdout)["results"]
        return {json.dumps(result["partialFingerprints"]): result["ruleId"] for result in results}

    document = shuffle_keys(json.loads(json.dumps(yaml.safe_load(MIGRATING))), random.Random(seed))
    document["components"]["schemas"]["Member"]["properties"]["standing"]["enum"].reverse()
    project({"api.yaml": MIGRATING, "api.json": json.dumps(document)})
    assert len(fingerprints("api.yaml")) == 13
    assert fingerprints("api.json") == fingerprints("api.yaml")


def test_past_githubs_limit_errors_come_first_and_each_rule_has_a_share(crowded):
    text = (crowded / "sarif.out").read_bytes()
    run = only_run(text)
    assert Counter(result["ruleId"] for result in run["results"]) == {
        "naming/field-case": 24_400,
        "operation/tags": 600,
    }
    assert len(gzip.compress(text, 1)) < 10_000_000
    assert "25,000 of 31,200" in json.dumps(run["invocations"])
    assert "25,000 of 31,200" in (crowded / "stderr").read_text()


def test_json_gives_each_finding_and_the_counts(project, command):
    project({"api.yaml": MIGRATING})
    report = json.loads(command("--format=json").stdout)
    summary = report["summary"]
    assert (summary["errors"], summary["warnings"], summary["checked"]["operation"]) == (9, 4, 11)
    assert {
        "rule": "envelope/no-204",
        "severity": "error",
        "message": '204 has no body; answer 200 with "data": null',
        "file": "api.yaml",
        "line": 40,
        "column": 32,
        "endColumn": 37,
        "pointer": "/paths/~1open~1v1~1books~1{bookId}/delete/responses/204",
        "operations": ["DELETE /open/v1/books/{bookId}"],
        "operationCount": 1,
    }.items() <= report["findings"][0].items()


def test_json_lists_twenty_operations_and_counts_all(project, command):
    project({"api.json": api({"Item": ["bad_name"]}, {f"/open/v1/p{n}": "Item" for n in range(30)})})
    (finding,) = json.loads(command("--format=json", "--select=naming").stdout)["findings"]
    assert (len(finding["operations"]), finding["operationCount"]) == (20, 30)


def test_json_and_gitlab_are_never_cut(crowded):
    assert len(json.loads((crowded / "json.out").read_bytes())["findings"]) == 31_200
    assert len({entry["fingerprint"] for entry in json.loads((crowded / "gitlab.out").read_bytes())}) == 31_200
