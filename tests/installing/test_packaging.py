"""Installed outside the checkout, the command has all that it needs."""

import json
import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from reports.making import REPOSITORY
from support.equivalent_documents import SAMPLES

pytestmark = pytest.mark.slow

PIP = (sys.executable, "-m", "pip")
UV = (sys.executable, "-m", "uv", "--quiet", "pip")
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-unknown-linux-musl",
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
)
with_index = pytest.mark.skipif(not os.environ.get("CI"), reason="asks the package index about other platforms")


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_installed_command_does_the_main_job(project, tmp_path, run, clone, origin):
    home, clone = tmp_path / "environment", shutil.copytree(clone, tmp_path / "clone")
    venv.create(home)
    folders = {name: Path(path) for name, path in sysconfig.get_paths("venv", {"base": home, "platbase": home}).items()}
    python, command = folders["scripts"] / "python", folders["scripts"] / "memind-lint"
    if origin == "wheel":
        run(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
    requirement = next(tmp_path.glob("*.whl"), f"git+{clone.as_uri()}")
    run(*PIP, "--python", home, "install", "--no-deps", requirement)
    clone.rename(tmp_path / "moved")
    # The dependencies are borrowed, to save an install. The hook's test installs those that the project declares.
    (folders["purelib"] / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    project({name: (SAMPLES / name).read_bytes() for name in ("conforming.yaml", "faulty.yaml")})

    assert str(home) in run(python, "-c", "import memind_lint; print(memind_lint.__file__)")
    assert "No findings" in run(command, "conforming.yaml")
    assert len(json.loads(run(command, "faulty.yaml", "--format", "sarif", status=1))["runs"][0]["results"]) == 6
    assert "user_name" in run(command, "explain", "naming/field-case")
    assert "envelope/success" in run(command, "rules")

    if origin == "wheel":
        example = shutil.copytree(REPOSITORY / "fixtures" / "fastapi-example", tmp_path / "example")
        # A program may import the package before it starts pytest.
        start = "import memind_lint, pytest; raise SystemExit(pytest.main())"
        strict = ("-W", "error::pytest.PytestAssertRewriteWarning")
        assert "12 exchanges" in run(python, "-c", start, "--memind-lint", *strict, cwd=example)


def _resolved(run, platform, python, *options):
    target = (f"--python={sys.executable}", f"--python-platform={platform}", f"--python-version={python}")
    return run(*UV, "compile", REPOSITORY / "pyproject.toml", "--no-header", "--no-annotate", *target, *options)


@with_index
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_an_install_needs_no_compiler(run, platform, python):
    """pip takes the newest release even if it must build it, so the newest must be one with a wheel."""
    assert _resolved(run, platform, python, "--only-binary=:all:") == _resolved(run, platform, python)
