import json
import sys

import pytest
from support.team_projects import RULE_PATHS, document, refusal, rules_found

from memind_lint.app.options import Options
from memind_lint.app.run import run

API = document("{PUT /notes: {}, GET /notes: {}}")
HEAD = "from memind_lint.api import *\n"
NO_PUT = (
    HEAD
    + '''
@rule("acme/no-put", severity="warning", examples={"fail": [{"PUT /a": {}}], "pass": [{"PATCH /a": {}}]})
def no_put(operation: Operation):
    """Updates use PATCH.

    A PUT drops the fields that its sender does not know.
    """
    if operation.method == "put":
        yield Problem(operation, "Use PATCH")
'''
)
NO_GET = "{id: acme/no-get, summary: No reading., why: It is secret., for: operation, require: {method: put}}"
FILES = {
    "memind-lint.toml": RULE_PATHS,
    "openapi.json": API,
    "api-rules/no_put.py": NO_PUT,
    "api-rules/no-get.yaml": NO_GET,
}


def test_team_rules_appear_as_built_in_ones_do(project, command):
    project(FILES)
    listed = {
        row["id"]: (row["severity"], row["summary"]) for row in json.loads(command("rules", "--format", "json").stdout)
    }
    assert (listed["acme/no-put"], listed["acme/no-get"]) == (
        ("warning", "Updates use PATCH."),
        ("error", "No reading."),
    )
    explained = command("explain", "acme/no-put").stdout
    assert all(text in explained for text in ("A PUT drops the fields", "Fails:", "PATCH /a"))
    (sarif,) = json.loads(command("--select", "acme", "--format", "sarif").stdout)["runs"]
    described = {one["id"]: json.dumps(one) for one in sarif["tool"]["driver"]["rules"]}
    assert "It is secret." in described["acme/no-get"]
    assert sorted((one["ruleId"], one["level"]) for one in sarif["results"]) == [
        ("acme/no-get", "error"),
        ("acme/no-put", "warning"),
    ]


def test_settings_and_profiles_govern_team_rules(project):
    project(
        {
            **FILES,
            "memind-lint.toml": RULE_PATHS + 'ignore = ["acme/no-get"]',
            "p.yaml": "rules: {acme/no-put: off, lint: on}",
        }
    )
    assert rules_found(select="acme") == ["acme/no-put"]
    assert rules_found(profile="p.yaml") == []


def test_python_outside_rule_paths_is_never_run(project):
    marker = "open('ran', 'w').close()"
    folder = project(
        {**FILES, **dict.fromkeys(("rules/a.py", "conftest.py", "api-rules/test_a.py", "api-rules/_a.py"), marker)}
    )
    assert rules_found(select="acme") == ["acme/no-get", "acme/no-put"]
    assert not (folder / "ran").exists()


def test_without_python_rules_none_is_run_and_their_names_are_still_accepted(project):
    api = document("{PUT /notes: {x-memind-lint-ignore: {acme/no-put: Old}}, GET /notes: {}}")
    settings = RULE_PATHS + '[severity]\n"acme/no-put" = "error"'
    code = "open('ran', 'w').close()\n" + NO_PUT
    folder = project({**FILES, "openapi.json": api, "memind-lint.toml": settings, "api-rules/no_put.py": code})
    assert [one.rule for one in run(Options(python_rules=False, select=["acme", "lint"])).findings] == ["acme/no-get"]
    assert not (folder / "ran").exists()


def test_helpers_are_importable_and_leave_nothing_behind(project):
    code = "from __future__ import annotations\nimport dataclasses\nfrom verbs import BAD\nfrom no_put import no_put\n"
    code += HEAD + "@dataclasses.dataclass\nclass Verb:\n    name: str\n"
    code += "@rule('acme/verbs')\ndef verbs(one: Operation):\n    if one.method == BAD: yield Problem(one, 'No')\n"
    for bad, count in (("get", 1), ("head", 0)):
        folder = project({**FILES, "api-rules/a.py": code, "api-rules/verbs.py": f"BAD = {bad!r}"})
        assert rules_found(select="acme/verbs,acme/no-put") == ["acme/no-put", *["acme/verbs"] * count]
    assert "verbs" not in sys.modules
    assert not list(folder.rglob("__pycache__"))


def test_a_rule_that_raises_names_itself_and_its_subject(project, command):
    project({**FILES, "api-rules/no_put.py": NO_PUT.replace("yield Problem(operation,", "yield Problem(1 / 0,")})
    done = command()
    assert (done.returncode, done.stdout) == (2, "")
    assert all(
        text in done.stderr for text in ("acme/no-put", "/paths/~1notes/put", "ZeroDivisionError", "no_put.py:10")
    )


def test_what_a_rule_prints_stays_out_of_the_report(project, process):
    project(
        {
            **FILES,
            "api-rules/no_put.py": "print('loading')\n" + NO_PUT.replace("    if ", "    print('looking')\n    if "),
        }
    )
    done = process("--format", "json")
    assert json.loads(done.stdout)
    assert "loading" in done.stderr and "looking" in done.stderr


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("\ndef (", "a.py:2: cannot load its rules: SyntaxError"),
        ("import nothing_by_this_name", "a.py:1: cannot load its rules: ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        (HEAD + "@rule('acme/a')\ndef a(operation): ...", "give its first parameter a type"),
        (HEAD + "@rule('acme/a')\ndef a(body: Body): ...", "takes a Body"),
        (HEAD + "@rule\ndef a(one: Operation): ...", 'write @rule("acme/'),
        (HEAD + "@rule('acme/a', severity='warn')\ndef a(one: Operation): ...", 'use "error", "warning" or "info"'),
        (HEAD + "@rule('a')\ndef a(one: Operation): ...", "must be a group and a name"),
        (HEAD + "@rule(5)\ndef a(one: Operation): 'S.'", "must be a group and a name"),
        (HEAD + "@rule('acme/no-get')\ndef a(one: Operation): ...", "also the id of a rule in api-rules/no-get.yaml"),
        (HEAD + "@rule('acme/a')\ndef a(one: Operation): yield 'text'", "yields Problem"),
    ],
)
def test_faulty_python_is_refused(project, code, said):
    project({**FILES, "api-rules/a.py": code})
    assert said in refusal()


def test_team_rules_run_in_worker_processes(project, process):
    large = json.dumps({**json.loads(API), "x-padding": "x" * 1_000_000})
    code = "import os\n" + NO_PUT.replace('"Use PATCH"', "str(os.getpid())") + "print(os.getpid())"
    project({**FILES, "openapi.json": large, "second.json": large, "api-rules/no_put.py": code})
    done = process("--select", "acme", "--format", "json")
    findings = json.loads(done.stdout)["findings"]
    assert sorted(one["rule"] for one in findings) == ["acme/no-get"] * 2 + ["acme/no-put"] * 2
    assert done.stderr.split()[0] not in [one["message"] for one in findings]


def test_a_rule_runs_although_no_name_holds_it(project):
    factory = "def ban(method):\n    @rule(f'acme/ban-{method}')\n    def check(one: Operation):\n"
    factory += "        if one.method == method: yield Problem(one, 'No')\nban('get')\nban('put')\n"
    copied = NO_PUT.replace("acme/no-put", "acme/no-head").replace('"put"', '"head"')
    project({**FILES, "api-rules/no_put.py": NO_PUT + copied + factory})
    assert rules_found(select="acme") == ["acme/ban-get", "acme/ban-put", "acme/no-get", "acme/no-put"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (NO_PUT + NO_PUT, "is also the id"),
        (NO_PUT.replace("def no_put", "async def no_put"), "plain def"),
        (NO_PUT.replace(": Operation", ": Operation, document: Document"), 'the Contract as "document"'),
    ],
    ids=["copied whole", "async", "two subjects"],
)
def test_a_rule_that_cannot_work_as_meant_is_refused(project, code, said):
    project({**FILES, "api-rules/no_put.py": code})
    assert said in refusal()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("explain", "acme"), '"acme/no-get" or "acme/no-put"'),
        (("explain", "field-case"), 'did you mean "naming/field-case"?'),
        (("test", "acme/no-pt"), 'memind-lint: there is no rule or group "acme/no-pt"; did you mean "acme/no-put"?'),
        (("test", "naming"), "is built in"),
    ],
)
def test_a_command_says_what_is_wrong_with_a_name(project, command, arguments, said):
    project(FILES)
    done = command(*arguments)
    assert (done.returncode, said in done.stderr) == (2, True)
