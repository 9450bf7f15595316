"""Times each way of calling memind-lint on the same inputs, and prints a Markdown table.

    python tests/benchmark/each_way_in.py [--only WORD] [--with-folder DOCUMENT] DOCUMENT_OR_FOLDER...

A folder holds many documents, and `--with-folder` is for a document of many files. Each input is copied into a git
repository, so nothing is written beside it. In brackets is the time as a multiple of a plain check's, run in turn.
"""

import argparse
import os
import pty
import shutil
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from growth import commit
from measure import once, row, typical

from memind_lint.report import FORMATS

EXAMPLE_RULES = os.path.join(os.path.dirname(__file__), "..", "..", "rules", "examples")
WAYS = {
    **{f"`--format {name}`": ["--format", name] for name in FORMATS},
    "text on a terminal": [],
    "the hook (`--changed`)": ["--changed"],
    "`--against` itself": ["--against", "HEAD"],
    "`--update-baseline`": ["--baseline", "baseline", "--update-baseline"],
    "`--baseline`": ["--baseline", "baseline"],
    "the example team rules": ["--config", "team.toml"],
    "`--fix`": ["--fix"],
    "`--fix --unsafe-fixes`": ["--fix", "--unsafe-fixes"],
    "`--help`": ["--help"],
}


def on_terminal(command, folder):
    screen, terminal = pty.openpty()

    def watch():
        with suppress(OSError):
            while os.read(screen, 1 << 16):
                pass

    threading.Thread(target=watch, daemon=True).start()
    try:
        return once(command, folder, terminal)
    finally:
        os.close(terminal)


def prepare(input, with_folder, scratch):
    """The repository, and the input's name in it."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    if with_folder or input.is_dir():
        shutil.copytree(input.parent if with_folder else input, folder / "api", ignore=shutil.ignore_patterns(".git"))
    else:
        (folder / "api").mkdir()
        shutil.copy(input, folder / "api")
    shutil.copytree(EXAMPLE_RULES, folder / "team")
    (folder / "team.toml").write_text('rule-paths = ["team"]\n')
    commit(folder)
    return folder, "api" if input.is_dir() else f"api/{input.name}"


def cell(way, folder, name, runs):
    plain, own = [], []
    for _ in range(runs):
        plain.append(once(["memind-lint", name], folder))
        own.append((on_terminal if "terminal" in way else once)(["memind-lint", name, *WAYS[way]], folder))
        subprocess.run(["git", "checkout", "--quiet", "."], cwd=folder, check=True)  # `--fix` changes files
    return f"{typical(own)} ({typical(own).seconds / typical(plain).seconds:.1f}x)"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", type=Path)
    parser.add_argument("--with-folder", action="append", default=[], type=Path)
    parser.add_argument("--only", default="", help="the ways whose name holds this")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    inputs = [*arguments.inputs, *arguments.with_folder]
    with tempfile.TemporaryDirectory() as scratch:
        places = [prepare(input, input in arguments.with_folder, scratch) for input in inputs]
        row("Way in", *(input.name for input in inputs))
        row(*["---"] * (len(inputs) + 1))
        for way in (way for way in WAYS if arguments.only in way):
            row(way, *(cell(way, *place, arguments.runs) for place in places))
