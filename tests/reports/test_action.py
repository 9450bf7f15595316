"""The GitHub Action, with its scripts run by bash in real repositories."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from reports.job import ACTION, Job
from reports.making import CONFORMING, MIGRATING, REPOSITORY, annotations, api
from support.repositories import git

FREE_TEXT = (
    "paths",
    "sources",
    "traffic",
    "against",
    "baseline",
    "profile",
    "config",
    "select",
    "ignore",
    "fail-on",
    "reports",
)
PARTIAL = [[f"--filter={filter}", *depth] for filter in ("blob:none", "tree:0") for depth in (["--depth=1"], [])]


@pytest.fixture
def job(tool, tmp_path_factory):
    return lambda **options: Job(tool("bash"), tmp_path_factory.mktemp("runner"), **options)


def test_findings_are_annotated_summed_up_and_uploaded_though_the_gate_fails(project, job):
    root = project({"service/api.yaml": MIGRATING})
    git("init")
    done = job(inputs={"upload-sarif": "true", "working-directory": "service"})
    assert (done.status, done.outputs["exit-code"]) == (1, "1")
    assert [one["file"] for one in annotations(done.log)] == ["service/api.yaml"] * 13
    assert "Free of errors: 6 of 11 operations" in done.summary
    upload = done.used["upload"]
    assert Path(upload["checkout_path"]) == root and upload["sarif_file"] == done.outputs["sarif-file"]
    assert len(json.loads(Path(upload["sarif_file"]).read_text())["runs"][0]["results"]) == 13
    assert git("status", "--porcelain", "--untracked-files=all") == "?? service/api.yaml"


def test_a_clean_run_is_uploaded_only_if_asked(project, job):
    project({"api.yaml": CONFORMING})
    done = job()
    assert (done.status, annotations(done.log), "upload" in done.used) == (0, [], False)
    assert "upload" in job(inputs={"upload-sarif": "true"}).used


def test_a_run_that_could_not_be_done_fails_and_uploads_nothing(project, job):
    project({"api.yaml": CONFORMING})
    done = job(inputs={"paths": "missing.yaml", "upload-sarif": "true", "fail-on": "never"})
    assert (done.status, done.outputs) == (2, {"exit-code": "2", "sarif-file": ""})
    assert "upload" not in done.used and "missing.yaml" in done.log


def test_lists_are_read_a_line_at_a_time(project, job):
    folder = project({"my api.yaml": MIGRATING, "-b.json": api({"Item": ["bad_name"]}), "left-out.yaml": MIGRATING})
    inputs = {
        "paths": "my api.yaml\r\n\n  -b.json \n",
        "select": "naming\nasync,envelope",
        "ignore": "naming/identifier, naming/collection\nenvelope",
        "fail-on": "never",
        "reports": "html=out/my report.html\njunit=out/junit.xml",
    }
    done = job(inputs=inputs)
    assert done.status == 0
    assert [one["file"] for one in annotations(done.log)] == ["-b.json", *["my api.yaml"] * 3]
    assert sorted(os.listdir(folder / "out")) == ["junit.xml", "my report.html"]


@pytest.mark.parametrize("name", FREE_TEXT)
def test_an_input_is_never_code_and_never_an_option(project, job, name):
    folder = project({"api.yaml": CONFORMING})
    value = "$(touch made) `touch made` \"; touch made; \" '; touch made; ' *\n--output=made"
    assert job(inputs={name: value}).status == 2
    assert os.listdir(folder) == ["api.yaml"]


def test_no_script_has_an_expression_in_it():
    assert [step["id"] for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


def test_the_projects_own_modules_are_not_imported(project, job):
    project({"api.yaml": CONFORMING, "argparse.py": "raise SystemExit(9)", "memind_lint.py": "raise SystemExit(9)"})
    assert job().status == 0


@pytest.fixture
def pull_request(project, tmp_path, monkeypatch):
    """A branch drops /b. Since it began, main has dropped /c, gained /d and moved on past the event's base."""

    def commit(paths, name="api.json"):
        project({name: api({"Item": ["name"]}, {f"/open/v1/{path}": "Item" for path in paths})})
        git("add", ".")
        git("commit", "--allow-empty", "--message=Change")
        return git("rev-parse", "HEAD")

    origin = project({})
    git("init", "--initial-branch=main")
    commit("a")
    commit("abc")
    git("switch", "--create", "feature")
    head = commit("ac")
    git("switch", "main")
    base = commit("abcd")
    latest = commit("abd")
    commit("ad")
    git("switch", "--create", "trial", git("commit-tree", "HEAD^{tree}", "-p", latest, "-p", head, "-m", "Merge"))
    git("branch", "--force", "main", latest)
    git("config", "uploadpack.allowFilter", "true")

    def check_out(branch, *options):
        git("clone", f"--branch={branch}", *options, origin.as_uri(), tmp_path / "checkout")
        monkeypatch.chdir(tmp_path / "checkout")
        return {"pull_request.base.sha": base, "pull_request.head.sha": head, "latest": latest}

    return check_out


def removed(done):
    return [one["message"].partition("GET /open/v1/")[2][0] for one in annotations(done.log)]


@pytest.mark.parametrize("branch", ["trial", "feature"])
@pytest.mark.parametrize("options", [["--depth=1"], [], *PARTIAL], ids=" ".join)
def test_a_pull_request_answers_only_for_its_own_changes(pull_request, job, branch, options):
    done = job(inputs={"select": "breaking"}, event=pull_request(branch, *options))
    assert (done.status, removed(done)) == (1, ["b"]), done.log
    assert "--depth=1" in options or git("rev-parse", "--is-shallow-repository") == "false"


def test_a_merge_queue_is_compared_with_its_base(pull_request, job):
    event = {"merge_group.base_sha": pull_request("trial", "--depth=1")["latest"]}
    assert removed(job(inputs={"select": "breaking"}, event=event)) == ["b"]


@pytest.mark.parametrize("ref, before, status", [("main", None, 1), ("feature", None, 0), ("main", "0" * 40, 0)])
def test_a_push_to_the_default_branch_is_compared_with_what_it_replaces(pull_request, job, ref, before, status):
    latest = pull_request("trial", "--depth=1")["latest"]
    done = job(event={"ref": f"refs/heads/{ref}", "before": before or latest, "repository.default_branch": "main"})
    assert ("breaking/operation-removed" in done.log, "not looked for" in done.log) == (status, not status)


@pytest.mark.parametrize("base", ["latest", "pull_request.base.sha"])
def test_a_checkout_without_the_pull_request_is_no_pass(pull_request, job, monkeypatch, base):
    event = pull_request("main", "--depth=1")
    monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request_target")
    monkeypatch.setenv("GITHUB_SHA", event["latest"])
    done = job(inputs={"select": "breaking"}, event={**event, "pull_request.base.sha": event[base]})
    assert done.status == 2 and "does not hold this pull request" in done.log


def test_a_whole_clone_that_lacks_the_base_stays_whole(pull_request, job):
    event = {"merge_group.base_sha": pull_request("feature", "--single-branch")["latest"]}
    assert job(inputs={"select": "breaking"}, event=event).status == 1
    assert git("rev-parse", "--is-shallow-repository") == "false"


def _commit(folder):
    git("add", ".", folder=folder)
    git("commit", "--message=Change", folder=folder)
    return git("rev-parse", "HEAD", folder=folder)


@pytest.mark.parametrize("options", [["--depth=1"], *PARTIAL], ids=" ".join)
def test_a_sparse_checkout_with_a_submodule_gets_what_it_needs_and_no_more(
    project, job, tmp_path, monkeypatch, options
):
    """The change drops a field in a submodule's file, and a path in a file that it deletes."""
    for name, value in {"COUNT": "1", "KEY_0": "protocol.file.allow", "VALUE_0": "always"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    document = json.loads(api({"Item": ["name"]}, {"/open/v1/a": "Item"}))
    document["components"]["schemas"]["Item"] = {"$ref": "the models/item.json"}
    gone = {"/open/v1/b": {"$ref": "b.json"}}
    root = project(
        {
            "models/item.json": json.dumps({"properties": {"name": {}, "size": {}}, "required": ["name", "size"]}),
            "origin/api/api.json": json.dumps({**document, "paths": document["paths"] | gone}),
            "origin/api/b.json": json.dumps({"get": {"responses": {"200": {"description": "OK"}}}}),
            "origin/data/large.json": "[]",
        }
    )
    for name in ("models", "origin"):
        git("init", name)
        git("config", "uploadpack.allowFilter", "true", folder=name)
    _commit("models")
    git("submodule", "add", (root / "models").as_uri(), "api/the models", folder="origin")
    base = _commit("origin")
    project({"models/item.json": json.dumps({"properties": {"name": {}}, "required": ["name"]})})
    _commit("models")
    git("pull", "--ff-only", folder="origin/api/the models")
    project({"origin/api/api.json": json.dumps(document)})
    os.remove("origin/api/b.json")
    _commit("origin")
    git("clone", "--sparse", *options, (root / "origin").as_uri(), tmp_path / "checkout")
    monkeypatch.chdir(tmp_path / "checkout")
    git("sparse-checkout", "set", "api")
    git("submodule", "update", "--init", *options)

    done = job(inputs={"select": "breaking", "working-directory": "api"}, event={"merge_group.base_sha": base})
    messages = [one["message"] for one in annotations(done.log)]
    assert (done.status, len(messages)) == (1, 2), done.log
    assert "GET /open/v1/b" in messages[0] and '"size"' in messages[1]
    unfetched = git("rev-parse", "HEAD:data/large.json")
    assert (f"?{unfetched}" in git("rev-list", "--objects", "--missing=print", "HEAD")) == (options in PARTIAL)


@pytest.mark.skipif(sys.platform != "linux", reason="container jobs run on Linux")
def test_python_finds_its_library_where_a_container_has_mounted_it(project, job, tool, tmp_path):
    """The launcher stands for a Python that has been moved: it is linked to a library that the loader cannot find."""
    home = tmp_path / "x64"
    for name in ("bin", "lib"):
        (home / name).mkdir(parents=True)
    project({"api.yaml": CONFORMING})
    library = "#include <unistd.h>\nint start(char **a) { a[0] = PYTHON; return execv(a[0], a); }"
    launcher = "int start(char **); int main(int n, char **a) { return start(a); }"
    for source, options in (
        (library, ["-shared", "-fPIC", f'-DPYTHON="{sys.executable}"', "-olib/libmoved.so"]),
        (launcher, ["-obin/python", "-Llib", "-lmoved"]),
    ):
        subprocess.run([tool("cc"), "-xc", "-", *options], input=source, text=True, cwd=home, check=True)
    assert subprocess.run([home / "bin/python", "-V"], capture_output=True).returncode == 127
    done = job(python=home / "bin/python")
    assert done.status == 0, done.log


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a folder away")
def test_a_workspace_that_belongs_to_the_runners_user_is_compared(pull_request, job, monkeypatch):
    event = pull_request("trial", "--depth=1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GITHUB_WORKSPACE", os.getcwd())
    os.chown(".", 1001, 1001)
    assert removed(job(inputs={"select": "breaking"}, event=event)) == ["b"]


@pytest.mark.parametrize("options", [[], ["--filter=tree:0"]], ids=" ".join)
def test_the_comparison_can_be_chosen_or_switched_off(pull_request, job, options):
    event = pull_request("trial", *options)
    assert removed(job(inputs={"select": "breaking", "against": "origin/feature"}, event=event)) == ["c"]
    assert job(inputs={"select": "breaking,naming", "against": ""}, event=event).status == 0


def test_code_alone_is_checked_and_compared(pull_request, job):
    event = pull_request("trial")
    Path("client.py").write_text('if reply["code"] == "success":\n    pass\n')
    done = job(inputs={"sources": "client.py"}, event=event)
    assert [one["title"] for one in annotations(done.log)] == ["source/client-success-code"]
    assert "comparison of code that is new" in done.log


def test_settings_that_name_only_code_are_checked_and_compared(pull_request, job):
    event = pull_request("trial")
    Path("memind-lint.toml").write_text('sources = ["client.py"]')
    Path("client.py").write_text('if reply["code"] == "success":\n    pass\n')
    done = job(event=event)
    titles = [one["title"] for one in annotations(done.log)]
    assert (done.status, titles) == (1, ["source/client-success-code", "lint/not-checked"])  # it had a document
    assert job(inputs={"against": "HEAD"}, event=event).status == 1


def test_a_generated_document_is_checked_and_said_not_to_be_compared(pull_request, job):
    event = pull_request("trial")
    Path(".gitignore").write_text("built.yaml\n")
    Path("built.yaml").write_text(CONFORMING, "utf-8")
    done = job(inputs={"paths": "built.yaml"}, event=event)
    assert done.status == 0 and "Git ignores this document, so it was not compared" in done.summary
    assert job(inputs={"paths": "built.yaml", "select": "breaking"}, event=event).status == 2
    assert job(inputs={"paths": "built.yaml", "against": "HEAD"}, event=event).status == 2


def test_a_base_that_cannot_be_fetched_fails_and_says_what_to_do(pull_request, job):
    event = pull_request("trial", "--depth=1")
    git("remote", "remove", "origin")
    done = job(event=event)
    assert done.status == 2 and "fetch-depth: 0" in annotations(done.log)[0]["message"]


@pytest.mark.skipif(not os.environ.get("CI"), reason="installs from the package index")
def test_it_installs_a_linter_that_can_write_the_page(project, job, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    folder = project({"api.yaml": CONFORMING, "pip.py": "raise SystemExit(9)"})
    done = job(inputs={"reports": "html=report.html"}, install=True)
    assert done.status == 0, done.log
    assert "function showGrid" in (folder / "report.html").read_text("utf-8")


def test_actionlint_accepts_the_action_its_steps_and_our_workflows(project, tool):
    """It reads an action's steps only in a workflow, so they are also set in one that takes the same inputs."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: spec["value"] for name, spec in ACTION["outputs"].items()}
    steps = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": steps}}
    own = [REPOSITORY / "action.yml", *REPOSITORY.glob(".github/workflows/*.yml")]
    project({str(path.relative_to(REPOSITORY)): path.read_bytes() for path in own})
    project({".github/workflows/steps.yml": yaml.safe_dump(workflow)})
    git("init")
    done = subprocess.run([tool("actionlint")], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_shellcheck_accepts_the_actions_scripts():
    if not (shellcheck := shutil.which("shellcheck")):
        pytest.skip("shellcheck is not on PATH")
    done = subprocess.run([shellcheck, *REPOSITORY.glob("action/*.sh")], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_a_ruleset_is_run_and_its_infos_are_notices(project, job):
    ruleset = "rules: {audience: {severity: info, given: $.info, then: {field: x-audience, function: truthy}}}"
    project({"api.yaml": CONFORMING, "style.yaml": ruleset})
    done = job(inputs={"rulesets": "style.yaml\n", "fail-on": "info"})
    assert done.status == 1 and "::notice file=api.yaml," in done.log
