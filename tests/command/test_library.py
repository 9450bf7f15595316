"""`memind_lint.lint`, and the examples on its page."""

import gc
import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.equivalent_documents import SAMPLES

import memind_lint
from memind_lint import LintError, lint

FAULTY = SAMPLES / "faulty.yaml"
PAGE = SAMPLES.parent.parent / "docs" / "python-api.md"


def test_findings_are_those_of_the_command(process):
    printed = json.loads(process(FAULTY, "--format", "json").stdout)["findings"]
    keys = ("rule", "severity", "message", "file", "line", "column", "pointer")
    findings = lint(FAULTY).findings
    assert [[getattr(finding, key) for key in keys] for finding in findings] == [
        [one[key] for key in keys] for one in printed
    ]
    assert [list(finding.operations) for finding in findings] == [one["operations"] for one in printed]


@pytest.mark.parametrize("paths", [str(FAULTY), FAULTY, [FAULTY], (str(FAULTY),), SAMPLES])
def test_one_path_or_many(paths):
    assert len(lint(paths).findings) == 6


@pytest.mark.parametrize("select", ["naming,schema", ["naming", "schema"], {"naming", "schema/timestamp"}])
def test_select_and_ignore(select):
    result = lint(FAULTY, select=select, ignore="naming/enum-case")
    assert [finding.rule for finding in result.findings] == ["naming/field-case", "schema/timestamp"]
    assert "naming/field-case" in result.rules
    assert "naming/enum-case" not in result.rules


def test_fails_and_count():
    warned = lint(FAULTY, select="schema")
    assert (warned.count("error"), warned.count("warning")) == (0, 1)
    assert (warned.fails(), warned.fails("warning"), warned.fails("never")) == (False, True, False)
    assert lint(FAULTY).fails()


def test_misspelt_threshold_is_no_pass():
    with pytest.raises((LintError, ValueError)):
        lint(FAULTY).fails("errors")


def test_raises_where_the_command_exits_with_2(project):
    with pytest.raises(LintError, match=r"absent\.yaml"):
        lint("absent.yaml")
    with pytest.raises(LintError, match="nothing to check"):
        lint()


def test_each_call_reads_the_files_afresh(project):
    project({"openapi.yaml": FAULTY.read_bytes()})
    assert lint().fails()
    project({"openapi.yaml": (SAMPLES / "conforming.yaml").read_bytes()})
    assert not lint().fails()


def test_call_leaves_the_process_as_it_was(project, capfd):
    lint(FAULTY)
    with pytest.raises(LintError):
        lint("absent.yaml")
    assert gc.isenabled()
    assert capfd.readouterr() == ("", "")


def test_calls_may_run_in_threads():
    with ThreadPoolExecutor(4) as pool:
        assert {len(result.findings) for result in pool.map(lint, [FAULTY] * 12)} == {6}
    assert gc.isenabled()


def test_result_is_plain_data():
    result = lint(FAULTY)
    assert repr(pickle.loads(pickle.dumps(result)).findings) == repr(result.findings)


def test_examples_on_the_page_run(project, capsys):
    project({"openapi.yaml": FAULTY.read_bytes()})
    page = PAGE.read_text(encoding="utf-8")
    for code in re.findall(r"(?s)```python\n(.*?)```", page):
        exec(code, {})
    assert capsys.readouterr().out == "".join(re.findall(r"(?s)```text\n(.*?)```", page))
    assert all(name in page for name in memind_lint.__all__)
