"""Choosing rules, exit codes, and where the report goes."""

import json
import os

import pytest
from support.documents import HEAD, answering
from support.equivalent_documents import SAMPLES

FAULTY = (SAMPLES / "faulty.yaml").read_text(encoding="utf-8")
WARNING_ONLY = ["faulty.yaml", "--select", "schema"]


@pytest.fixture(autouse=True)
def folder(project):
    return project({"faulty.yaml": FAULTY, "conforming.yaml": (SAMPLES / "conforming.yaml").read_bytes()})


def rules_in(report):
    return sorted({finding["rule"] for finding in json.loads(report)["findings"]})


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ("--select naming", ["naming/enum-case", "naming/field-case"]),
        (
            "--select naming/enum-case,schema --select envelope",
            ["envelope/no-204", "naming/enum-case", "schema/timestamp"],
        ),
        ("--select naming --ignore naming/enum-case", ["naming/field-case"]),
        ("--ignore naming,errors --ignore envelope/no-204", ["schema/timestamp"]),
        ("--select envelope/request-id-header", ["envelope/request-id-header"]),
    ],
)
def test_select_and_ignore(command, options, rules):
    assert rules_in(command("faulty.yaml", "--format=json", *options.split()).stdout) == rules


@pytest.mark.parametrize("name", ["-a.txt", "--a=b c", "@a%s"])
def test_a_value_or_a_path_may_look_like_an_option(command, project, name):
    folder = project({f"{name}.yaml": FAULTY})
    assert command("--output", name, "--format", "json", "--", f"{name}.yaml").returncode == 1
    assert {one["file"] for one in json.loads((folder / name).read_bytes())["findings"]} == {f"{name}.yaml"}


@pytest.mark.parametrize("options", [["--select", "naming"], ["--ignore", "openapi"]])
def test_syntax_fault_is_always_reported_and_the_other_files_are_checked(project, command, options):
    project({"torn.yaml": "openapi: 3.0.3\ninfo: ["})
    done = command("--format=json", *options)
    assert done.returncode == 1
    assert {"openapi/syntax", "naming/field-case"} <= set(rules_in(done.stdout))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["conforming.yaml", "--fail-on", "warning"], 0),
        (["check", "faulty.yaml"], 1),
        (["faulty.yaml", "--fail-on", "never"], 0),
        (WARNING_ONLY, 0),
        ([*WARNING_ONLY, "--fail-on", "warning"], 1),
    ],
)
def test_exit_code_follows_fail_on(command, arguments, status):
    done = command(*arguments)
    assert (done.returncode, done.stderr) == (status, "")
    assert "Checked 1 document" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.yaml", "absent.yaml"),
        ("faulty.yaml absent.yaml --fail-on never", "absent.yaml"),
        ("other/compose.yaml", "compose.yaml"),
        ("other/empty.yaml", "empty.yaml"),
        ("other/list.json", "list.json"),
        ("other", "nothing to check"),
        ("future.yaml", "4.0.0"),
        ("-", "stdin"),
        ("faulty.yaml --select naming/feild-case", "naming/field-case"),
        ("faulty.yaml --ignore namng", "naming"),
        ("faulty.yaml --select naming --ignore naming", "rule"),
        ("faulty.yaml --format xml", "sarif"),
        ("faulty.yaml --forma=json", 'there is no option "--forma"; did you mean "--format"?'),
        ("faulty.yaml --format", "--format"),
        ("faulty.yaml --report lint.json", "FORMAT=FILE"),
        ("faulty.yaml --output --fix", "--output has no value; write --output FILE"),
        ("faulty.yaml --select=--", "--select has no value"),
        ("faulty.yaml --baseline", "--baseline has no value"),
        ("rules naming", 'the argument "naming" is not expected'),
        ("explain", "RULE"),
        ("faulty.yaml --profile memind-v9", "memind-v1"),
        ("faulty.yaml --config absent.toml", "absent.toml"),
        ("faulty.yaml --output other", "other"),
    ],
)
def test_run_that_cannot_be_done_exits_with_2_and_prints_no_report(project, command, arguments, cause):
    project({"other/compose.yaml": "services: {}", "other/empty.yaml": "", "other/list.json": "[]"})
    project({"future.yaml": HEAD.replace("3.0.3", "4.0.0")})
    done = command(*arguments.split(), input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "faulty.yaml --format json conforming.yaml --fail-on never ./-dash.yaml",
        "--format json --fail-on never -- faulty.yaml conforming.yaml -dash.yaml",
        "faulty.yaml --fail-on=never conforming.yaml --format=json -- -dash.yaml",
    ],
)
def test_paths_stand_anywhere_among_the_options(project, command, folder, line):
    project({"-dash.yaml": (folder / "faulty.yaml").read_text()})
    report = json.loads(command(*line.split()).stdout)
    assert {finding["file"] for finding in report["findings"]} == {"faulty.yaml", "-dash.yaml"}


def test_output_takes_the_report_off_standard_output(command, folder):
    project_files = set(folder.iterdir())
    done = command("faulty.yaml", "--format", "json", "--output", "out/lint.json")
    assert (done.returncode, done.stdout) == (1, "")
    assert len(rules_in((folder / "out/lint.json").read_text())) == 6
    assert set(folder.rglob("*")) - project_files == {folder / "out", folder / "out/lint.json"}


def test_earlier_report_is_replaced_but_outlives_a_run_that_fails(command, folder):
    command("faulty.yaml", "--format", "json", "--output", "lint.json")
    assert command("absent.yaml", "--format", "json", "--output", "lint.json").returncode == 2
    assert len(rules_in((folder / "lint.json").read_text())) == 6
    assert command("conforming.yaml", "--format", "json", "--output", "lint.json").returncode == 0
    assert rules_in((folder / "lint.json").read_text()) == []


@pytest.mark.parametrize(
    "option",
    ["--output=api.json", "--output=parts/../api.json", "--output=parts/user.json", "--output=twin.json",
     "--output=memind-lint.toml", "--output=faulty.yaml", "--report=sarif=parts/user.json"],
)  # fmt: skip
def test_report_is_never_written_over_an_input(project, command, folder, option):
    project(
        {"api.json": answering({"$ref": "parts/user.json"}), "parts/user.json": "{}", "memind-lint.toml": "ignore = []"}
    )
    os.link(folder / "parts/user.json", folder / "twin.json")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    done = command("api.json", "--report", "json=first.json", option)
    assert done.returncode == 2
    assert "input" in done.stderr
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


def test_report_is_not_written_over_a_fragment_of_a_document_that_was_checked_in_another_process(
    project, command, folder
):
    large = answering({"$ref": "user.json"}, **{"x-filler": "a" * 1_000_000})
    project({"large/a.json": large, "large/b.json": large, "large/user.json": "{}"})
    assert command("large", "--output", "large/user.json").returncode == 2
    assert (folder / "large/user.json").read_text() == "{}"


def test_help_and_version(command):
    assert "--fail-on" in command("--help").stdout
    assert command("--version").stdout.startswith("memind-lint ")
