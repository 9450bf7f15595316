"""Times each way of calling memind-lint on the same documents, and prints a Markdown table.

    python tests/benchmark/each_way_in.py DOCUMENT...

Each document must be one file. It is copied, so nothing is written beside it.
"""

import argparse
import os
import pty
import shutil
import tempfile
import threading
from contextlib import suppress

from measure import once, row, typical

from memind_lint.report import FORMATS

EXAMPLE_RULES = os.path.join(os.path.dirname(__file__), "..", "..", "rules", "examples")
WAYS = {
    **{f"`--format {name}`": ["--format", name] for name in FORMATS},
    "text on a terminal": [],
    "the hook (`--changed`)": ["--changed"],
    "`--against` itself": ["--against", "{earlier}"],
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


def measure(way, document, folder):
    name = "openapi" + os.path.splitext(document)[1]
    shutil.copyfile(document, os.path.join(folder, name))  # anew, since `--fix` changes it
    command = ["memind-lint", name, *(part.format(earlier=os.path.abspath(document)) for part in WAYS[way])]
    return on_terminal(command, folder) if "terminal" in way else once(command, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {path: tempfile.mkdtemp(dir=scratch) for path in arguments.documents}
        for folder in folders.values():
            shutil.copytree(EXAMPLE_RULES, os.path.join(folder, "team"))
            with open(os.path.join(folder, "team.toml"), "w") as settings:
                settings.write('rule-paths = ["team"]\n')
        row("Way in", *map(os.path.basename, folders))
        row(*["---"] * (len(folders) + 1))
        for way in WAYS:
            row(way, *(typical([measure(way, *pair) for _ in range(arguments.runs)]) for pair in folders.items()))
