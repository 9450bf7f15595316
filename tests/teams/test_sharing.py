"""Profiles with several parents, with rules of their own, and in installed packages."""

import subprocess
import sys

import pytest
from support.team_projects import document, refusal, rules_found

from memind_lint import lint
from memind_lint.config.profile_loader import load_profile
from memind_lint.load.read import Reader

API = document("GET /notes: {}")
IN_YAML = """
id: acme/described
summary: Operations are described.
for: operation
require: {description: {present: true}}
message: No description; add one
"""
IN_PYTHON = """
from memind_lint.api import Operation, Problem, rule

@rule("acme/coded")
def coded(operation: Operation):
    "Reports every operation."
    yield Problem(operation, "Seen")
"""
BOTH = ["acme/coded", "acme/described"]


def shared(folder):
    return {
        f"{folder}/__init__.py": "raise SystemExit('imported')",
        f"{folder}/profile.yaml": "extends: base.yaml",
        f"{folder}/base.yaml": "rules: {lint: on}\nrule-paths: [rules]",
        f"{folder}/rules/described.yaml": IN_YAML,
        f"{folder}/rules/coded.py": IN_PYTHON,
    }


def git_init(folder):
    subprocess.run(["git", "init", "-q", str(folder)], check=True)


def test_a_later_parent_wins_and_a_shared_one_undoes_nothing(project):
    project(
        {
            "a.yaml": "extends: memind-v1\ncasing: {fields: snake_case, enums: kebab-case}",
            "b.yaml": "extends: memind-v1\ncasing: {enums: PascalCase}",
            "ours.yaml": "extends: [a.yaml, b.yaml]\ncasing: {parameters: false}",
        }
    )
    assert load_profile("ours.yaml", ".", Reader())["casing"] == {"fields": "snake_case", "enums": "PascalCase"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: [openapi, ours.yaml]", "extends[1]: the profiles extend each other in a circle"),
        ("extends: [openapi, memind-v2]", 'extends[1]: there is no profile "memind-v2"; did you mean'),
        ("extends: []", "extends: must not be empty"),
        ("extends: no_such_package:profile.yaml", 'install the package "no_such_package"'),
        ("extends: json:profile.yaml", "the package has no such file"),
        ("extends: json:../os.py", "there is no profile"),
        ("rule-paths: [nowhere]", 'rule-paths[0]: there is no file or folder "nowhere"'),
    ],
)
def test_a_faulty_reference_is_refused(project, text, message):
    project({"ours.yaml": text, "api.json": API})
    assert message in refusal("api.json", profile="ours.yaml")


def test_carried_rules_run_only_under_their_profile(project):
    settings = 'profile = "openapi"\n[profiles]\n"a.json" = "ours/profile.yaml"'
    project({**shared("ours"), "memind-lint.toml": settings, "a.json": API, "b.json": API})
    found = [(one.file, one.rule) for one in lint().findings if one.rule.startswith("acme")]
    assert sorted(found) == [("a.json", rule) for rule in BOTH]


@pytest.mark.parametrize("package", ["acme_api", "acme_api.inner"])
def test_a_package_is_trusted_and_never_imported(project, monkeypatch, package):
    files = {".gitignore": "site", "site/acme_api/__init__.py": "raise SystemExit('imported')"}
    files |= {"other/memind-lint.toml": f'profile = "{package}:profile.yaml"', "other/api.json": API}
    folder = project(shared("site/" + package.replace(".", "/")) | files)
    git_init(folder)
    git_init(folder / "other")
    monkeypatch.syspath_prepend(folder / "site")
    assert rules_found("other/api.json") == BOTH
    assert "acme_api" not in sys.modules


@pytest.mark.parametrize("kind", ["checkout", "ignored"])
def test_a_profile_from_elsewhere_runs_python_only_if_the_settings_list_it(project, kind):
    settings = 'profile = "theirs/profile.yaml"\n'
    folder = project({**shared("theirs"), "api.json": API, "memind-lint.toml": settings})
    git_init(folder)
    assert rules_found("api.json") == BOTH
    git_init(folder / "theirs") if kind == "checkout" else project({".gitignore": "theirs"})
    found = {one.rule: one.message for one in lint("api.json").findings}
    assert found.keys() == {"acme/described", "lint/not-checked"}
    assert '"rule-paths"' in found["lint/not-checked"]
    project({"memind-lint.toml": settings + 'rule-paths = ["theirs/rules"]'})
    assert rules_found("api.json") == BOTH


def test_a_folder_is_no_package_for_being_in_the_working_folder(project):
    project({**shared("theirs"), "api.json": API})
    arguments = [sys.executable, "-m", "memind_lint", "api.json", "--profile", "theirs:profile.yaml"]
    assert 'install the package "theirs"' in subprocess.run(arguments, capture_output=True, text=True).stderr


def test_a_change_to_a_carried_rule_checks_everything(project, command):
    project({**shared("ours"), "memind-lint.toml": 'profile = "ours/profile.yaml"', "api.json": API})
    assert "acme/described" in command("--changed", "ours/rules/described.yaml").stdout


def test_a_draft_for_a_folder_follows_most_of_all_its_apis(project, command):
    def api(*fields):
        answers = ({"responses": {200: {"schema": {"properties": {name: {"type": "string"}}}}}} for name in fields)
        return document({f"GET /p{index}": answer for index, answer in enumerate(answers)})

    project({f"apis/{name}.json": api(f"{name}_a", f"{name}_b") for name in "bcdefg"})
    project({"apis/a.json": api("oddOne", "oddTwo", "oddSix"), "apis/0.yaml": "openapi: 3.1.0\n: [", "empty/x.txt": ""})
    assert "there is no OpenAPI document in empty" in command("init", "--infer", "empty").stderr
    assert "in 8 documents" in command("init", "--infer", "apis").stdout
    findings = lint(select="naming/field-case").findings
    assert [one.file for one in findings if one.rule == "naming/field-case"] == ["apis/a.json"] * 3
