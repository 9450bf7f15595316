"""Installed outside the checkout, the command has all that it needs."""

import json
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from rewriting import SAMPLES

PIP = (sys.executable, "-m", "pip")


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_installed_command_does_the_main_job(project, tmp_path, run, clone, origin):
    home = tmp_path / "environment"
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
