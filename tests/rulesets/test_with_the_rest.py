"""A ruleset's findings are findings like any other."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from rulesets.conftest import API, SUMMARY
from support.lsp_client import Editor

from memind_lint import LintError, lint

URL = "https://style.test/rules#summary"
RULESET = json.dumps(
    {
        "documentationUrl": "https://style.test/rules",
        "rules": {
            "summary": {**SUMMARY, "description": "Sum it up.", "severity": "info"},
            "extra": {**SUMMARY, "recommended": False, "documentationUrl": "javascript:alert(1)"},
        },
    }
)
FILES = {"api.yaml": API, ".spectral.yaml": RULESET, "memind-lint.toml": 'rulesets = [".spectral.yaml"]\n'}
BOTH = "spectral,operation/operation-id,openapi/invalid-example"


def named(found, *words):
    return [one for one in found if any(word in one[0] for word in words)]


def test_a_fault_that_we_also_look_for_is_reported_once_and_no_less_severely(check):
    found = check({"extends": "spectral:oas"}, select=BOTH)
    assert named(found, "operationId", "operation-id", "example") == [
        ("operation-operationId", 9, "error"),
        ("oas3-valid-schema-example", 19, "error"),
    ]


@pytest.mark.parametrize(("switch", "wanted"), [("info", [("operation-operationId", 9, "info")]), ("off", [])])
def test_a_switch_under_spectrals_name_holds_for_our_rule_too(check, switch, wanted):
    rules = {"operation-operationId": switch}
    for ruleset in ({"rules": rules}, {"overrides": [{"files": ["api.yaml"], "rules": rules}]}):
        assert named(check({"extends": "spectral:oas", **ruleset}, select=()), "operationId", "operation-id") == wanted


def test_our_rule_stays_where_the_settings_ask_for_it(check):
    settings = {"memind-lint.toml": '[severity]\n"operation/operation-id" = "warning"\n'}
    found = check({"extends": "spectral:oas", "rules": {"operation-operationId": "off"}}, settings, select=())
    assert named(found, "operationId", "operation-id") == [("operation/operation-id", 9, "warning")]


@pytest.mark.parametrize("rule", ["operation/operation-id", "spectral/operation-operationId"])
def test_a_suppression_under_either_name_covers_the_fault(check, rule):
    document = {"api.yaml": API.replace("    post:\n", f"    post:\n      x-memind-lint-ignore: {{{rule}: Old}}\n")}
    found = check({"extends": "spectral:oas"}, document, select=f"{BOTH},lint")
    assert named(found, "operationId", "operation-id", "lint/") == []
    assert not lint("api.yaml", select="operation/operation-id,lint/unused-suppression").count("warning")


def test_a_suppression_is_no_part_of_the_api(check):
    document = {"api.yaml": API.replace("  /notes:\n", "  /notes:\n    x-memind-lint-ignore: {other/rule: Old}\n")}
    assert check({"rules": {"summary": SUMMARY}}, document) == [("summary", 6, "warning")]


def test_the_structure_is_our_own_check_under_spectrals_name(check):
    document = {"api.yaml": API.replace("operationId", "operationID")}
    for select in ("spectral", "spectral,openapi"):
        assert named(check({"extends": "spectral:oas"}, document, select), "3-schema", "structure", "lint/") == [
            ("oas3-schema", 6, "error")
        ]


def test_a_file_referenced_where_openapi_allows_none_is_reported_as_spectral_does(check):
    files = {
        "api.yaml": "openapi: 3.0.3\ninfo: {title: A, version: '1', contact: {email: me}}\n"
        "paths:\n  /a:\n    get:\n      $ref: get.yaml\n",
        "get.yaml": "responses: {'200': {description: Fine}}\n",
    }
    assert [line for _, line, _ in named(check({"extends": "spectral:oas"}, files), "3-schema")] == [2, 5, 6]


@pytest.mark.parametrize(
    ("settings", "options", "wanted"),
    [
        ('[severity]\n"spectral/summary" = "error"', {}, [("summary", "error")]),
        ('[severity]\nspectral = "warning"', {}, [("summary", "warning")]),
        ('[severity]\n"spectral/extra" = "info"', {}, [("summary", "info"), ("extra", "info")]),
        ("", {"select": "spectral/extra"}, [("extra", "warning")]),
        ('ignore = ["spectral/summary"]', {}, []),
    ],
)
def test_the_settings_have_the_last_word(project, settings, options, wanted):
    project({**FILES, "memind-lint.toml": FILES["memind-lint.toml"] + settings})
    found = lint("api.yaml", **options).findings
    assert [(one.rule[9:], one.severity) for one in found if one.rule.startswith("spectral/")] == wanted


def test_selecting_a_ruleset_that_is_not_there_is_refused(project):
    project({"api.yaml": API})
    with pytest.raises(LintError, match="needs a ruleset"):
        lint("api.yaml", select="spectral")


@pytest.mark.parametrize(
    ("format", "marks"),
    [
        ("text", ["info[spectral/summary]: Sum it up.", f"docs: {URL}", "Found 0 errors, 0 warnings and 1 info."]),
        ("concise", ["api.yaml:5:5: info[spectral/summary] Sum it up."]),
        ("json", ['"infos":1', '"severity":"info"', f'"helpUrl":"{URL}"']),
        ("sarif", ['"level":"note"', f'"helpUri": "{URL}"']),
        ("github", ["::notice file=api.yaml,line=5,"]),
        ("gitlab", ['"severity":"info"']),
        ("junit", ['<skipped message="Sum it up.">']),
        ("markdown", ["**1 info**"]),
    ],
)
def test_each_format_tells_an_info_and_it_fails_nothing(project, command, format, marks):
    project(FILES)
    done = command("--select=spectral", f"--format={format}", "--fail-on=warning")
    assert done.returncode == 0 and [mark for mark in marks if mark not in done.stdout] == []


def test_an_info_fails_the_run_only_if_asked(project, command):
    project(FILES)
    done = command("--select=spectral", "--fail-on=info", "--format=junit")
    assert done.returncode == 1 and '<failure type="info"' in done.stdout


def test_rules_and_explain_know_a_ruleset(project, command):
    project({"style.yaml": RULESET})
    listed = {
        row["id"]: row["severity"]
        for row in json.loads(command("rules", "--ruleset=style.yaml", "--format=json").stdout)
    }
    assert (listed["spectral/summary"], listed["spectral/extra"]) == ("info", "off")
    assert command("explain", "spectral/summary", "--ruleset=style.yaml").stdout.split() == [
        "spectral/summary", "(info)", "Sum", "it", "up.", URL,
    ]  # fmt: skip
    assert "javascript" not in command("explain", "spectral/extra", "--ruleset=style.yaml").stdout


@pytest.mark.parametrize("name", [".spectral.yaml", ".spectral.yml", ".spectral.json"])
def test_init_picks_up_the_ruleset(project, command, name):
    project({"api.yaml": API, name: RULESET})
    assert name in command("init").stdout
    assert "spectral/summary" in [one.rule for one in lint().findings]


def test_a_baseline_covers_what_it_recorded_and_not_a_further_missing_key(project, command):
    then = [{"field": field, "function": "truthy"} for field in ("tags", "operationId")]
    ruleset = json.dumps({"rules": {"keys": {"description": "Has all.", "given": "$.paths.*.get", "then": then}}})
    project({**FILES, ".spectral.yaml": ruleset})
    assert command("--select=spectral", "--baseline=known.json", "--update-baseline").returncode == 0
    project({"api.yaml": "# Moved down.\n" + API})
    assert lint(select="spectral", baseline="known.json").findings == []
    project({"api.yaml": API.replace("operationId", "x-id")})
    assert [one.rule for one in lint(select="spectral", baseline="known.json").findings] == ["spectral/keys"]


@pytest.mark.parametrize(
    ("changed", "is_checked"),
    [("layered.yaml", True), ("core.yaml", True), ("functions/words.js", True), ("x.yaml", True), ("oas.yaml", False)],
)
def test_a_change_to_any_file_of_a_ruleset_checks_the_documents(project, command, changed, is_checked):
    settings = 'documents = ["api.yaml"]\nrulesets = ["layered.yaml", "scripted.yaml"]\n'
    folder = project({"api.yaml": API + "x-more: {$ref: x.yaml}\n", "x.yaml": "a: 1\n", "memind-lint.toml": settings})
    shutil.copytree(Path(__file__).parents[2] / "fixtures" / "spectral", folder, dirs_exist_ok=True)
    assert command("--changed", changed, "--select=spectral").returncode == is_checked


def test_the_editor_shows_an_info_with_its_link_and_follows_the_ruleset(project):
    editor = Editor(project(FILES))
    editor.type("api.yaml")
    found = editor.found("api.yaml", lambda codes: "spectral/summary" in codes)
    (told,) = [one for one in found if one.code == "spectral/summary"]
    assert (told.range.start.line, told.severity, told.code_description.href) == (4, 3, URL)
    project({".spectral.yaml": RULESET.replace('"summary": {', '"renamed": {')})
    editor.changed_on_disk(".spectral.yaml")
    assert editor.found("api.yaml", lambda codes: "spectral/renamed" in codes)
    assert editor.leave() == 0


def test_a_run_without_rulesets_imports_nothing_for_them(project):
    project({"api.yaml": API})
    script = "import sys, memind_lint; memind_lint.lint('api.yaml'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "memind_lint.app.run" in modules and not [name for name in modules if "spectral" in name or name == "regex"]


def test_every_rule_that_is_named_as_a_twin_exists(project, command):
    project({})
    known = {row["id"] for row in json.loads(command("rules", "--format=json").stdout)}
    files = (Path(__file__).parents[2] / "rules" / "spectral").glob("*.yaml")
    rules = [rule for file in files for rule in yaml.safe_load(file.read_text("utf-8"))["rules"].values()]
    twins = {twin for rule in rules for twin in rule.get("x-same-as", ())}
    assert len(twins) > 20 and twins <= known


def test_a_servers_missing_variable_is_reported_once(check):
    document = {"api.yaml": API + "servers:\n  - url: https://{a}.test\n    variables: {}\n"}
    found = check({"extends": "spectral:oas"}, document, select="spectral,openapi")
    assert named(found, "server-variables") == [("oas3-server-variables", 22, "error")]


def test_a_finding_that_stands_for_one_of_ours_has_its_fix(project, command):
    folder = project({"api.yaml": API, "oas.yaml": "extends: spectral:oas"})
    options = ["api.yaml", "--ruleset=oas.yaml", f"--select={BOTH}"]
    told = command(*options).stdout
    assert "spectral/operation-operationId" in told and "operation/operation-id" not in told and "--fix" in told
    assert "[spectral/operation-operationId]" not in command(*options, "--fix", "--unsafe-fixes").stdout
    assert (folder / "api.yaml").read_text("utf-8").count("operationId") == 2


def test_a_message_names_a_plain_value_and_not_what_a_mapping_holds(check):
    check({"extends": "spectral:oas"}, {"api.yaml": API + "x-a: {enum: [a, a]}\nx-b: {enum: [{a: 1}, {a: 1}]}\n"})
    told = [one.message for one in check.result.findings if "enum" in one.rule]
    assert told == ['The enum lists "a" twice; remove one', "The enum lists {...} twice; remove one"]
