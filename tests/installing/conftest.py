"""These tests install the project, so they need a package index."""

import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent.parent
SHIPPED = (
    "src",
    "rules",
    "fixtures",
    "pyproject.toml",
    "hatch_build.py",
    "README.md",
    "LICENSE",
    ".gitignore",
    ".pre-commit-hooks.yaml",
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a program that can see neither the checkout nor the user's own git and pre-commit settings."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    home = tmp_path_factory.mktemp("home")
    settings = home / "gitconfig"
    settings.write_text("[user]\nname = Test\nemail = test@example.com\n")
    variables |= {"GIT_CONFIG_GLOBAL": str(settings), "PRE_COMMIT_HOME": str(home / "hooks")}
    variables["PIP_COMPILE"] = "0"  # most of what is installed is never imported

    def start(*arguments, status=0, **options):
        done = subprocess.run(
            list(map(str, arguments)), env=variables, capture_output=True, encoding="utf-8", timeout=600, **options
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return start


@pytest.fixture(scope="module")
def clone(tmp_path_factory, run):
    """A git repository of the project as it stands, uncommitted changes included, tagged `v0`."""
    folder = tmp_path_factory.mktemp("clone")
    copy_tree = partial(shutil.copytree, ignore=shutil.ignore_patterns("__pycache__"))
    for name in SHIPPED:
        (copy_tree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, folder / name)
    for step in ("init", "add .", "commit -m Snapshot", "tag v0"):
        run("git", *step.split(), cwd=folder)
    return folder


@pytest.fixture
def commit(project, run):
    """Commits files in the current folder, a mapping as JSON, and returns what git and its hooks printed."""

    def make(files, status=0):
        project({name: json.dumps(value) if isinstance(value, dict) else value for name, value in files.items()})
        run("git", "add", "--all")
        printed = run("git", "commit", "--message", "Change", status=status)
        run("git", "reset", "--hard")
        return printed

    return make
