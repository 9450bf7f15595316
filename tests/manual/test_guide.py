"""Follows docs/guide.md, with the installed package in the place of the steps that need a package index."""

import os
import re
import subprocess
import sysconfig

import yaml
from reports.job import Job
from reports.making import REPOSITORY, annotations
from support.repositories import git

BLOCKS = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (REPOSITORY / "docs/guide.md").read_text("utf-8"))
NEEDS_AN_INDEX = ("python3 -m venv", "pip install", "pre-commit autoupdate")


def with_installed_hooks(text):
    shipped = {hook["id"]: hook for hook in yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text("utf-8"))}
    (source,) = yaml.safe_load(text)["repos"]
    hooks = [{**shipped[hook["id"]], "language": "system"} for hook in source["hooks"]]
    return yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})


def test_the_guide_leads_to_a_gated_pull_request(project, tool, tmp_path):
    (tmp_path / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    variables = {
        **os.environ,
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"),
        "PRE_COMMIT_HOME": str(tmp_path / "hooks"),
        "PYTEST_PLUGINS": "pytest_memind_lint",  # where the checkout is not installed
    }

    def follow(line, shown):
        done = subprocess.run([tool("bash"), "-c", line], env=variables, capture_output=True, encoding="utf-8")
        printed = done.stdout + done.stderr
        assert done.returncode == line.endswith("# fails"), f"{line}\n{printed}"
        for expected in shown.splitlines():
            assert re.search("(?m)^{}$".format(".*".join(map(re.escape, expected.split("...")))), printed), printed

    for language, text in BLOCKS:
        if language != "console":
            name = text.split()[1]
            project({name: with_installed_hooks(text) if "pre-commit" in name else text})
        for line, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", text):
            if not line.startswith(NEEDS_AN_INDEX):
                follow(line, shown)

    git("switch", "rename-text")
    event = {"pull_request.base.sha": git("rev-parse", "main"), "pull_request.head.sha": git("rev-parse", "HEAD")}
    job = Job(tool("bash"), tmp_path, event=event)
    found = [(one["file"], one["title"]) for one in annotations(job.log)]
    assert (job.status, found) == (1, [("main.py", "breaking/field-removed")]), job.log
