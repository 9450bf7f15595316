import gc
import io
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from unittest import mock

import pytest

from memind_lint.cli import main


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty current folder. Call it with {name: text or bytes} to add files."""
    folder = (tmp_path / "project").resolve()
    folder.mkdir()
    monkeypatch.chdir(folder)

    def write(files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


def _without_crash(done):
    assert "Traceback" not in done.stderr, done.stderr
    assert "internal error" not in done.stderr, done.stderr
    return done


@pytest.fixture
def process():
    """Runs the real command in a process of its own. For tests of its streams, its workers or what it imports."""

    def run(*arguments, **options):
        line = [sys.executable, "-m", "memind_lint", *map(str, arguments)]
        return _without_crash(subprocess.run(line, capture_output=True, encoding="utf-8", timeout=120, **options))

    return run


@pytest.fixture
def command(process):
    """Runs the command in this process, which is many times quicker. Another environment takes a `process`."""

    def run(*arguments, input="", cwd=os.curdir, env=None):
        if env is not None:
            return process(*arguments, input=input, cwd=cwd, env=env)
        stdin, stdout, stderr = (
            io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", "backslashreplace", write_through=True)
            for text in (input, "", "")
        )
        with mock.patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr), chdir(cwd):
            status = main(list(map(str, arguments)))
        stdout.seek(0)
        stderr.seek(0)
        return _without_crash(subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read()))

    return run


@pytest.fixture(scope="module", autouse=True)
def _frozen_heap():
    """Fixes collect garbage between rounds, and would each time go through all that pytest and the frameworks hold."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def tool():
    """Finds a program. Without it, a test is skipped on a laptop and fails in CI."""

    def find(name):
        return shutil.which(name) or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")

    return find
