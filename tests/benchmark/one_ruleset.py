"""Times one Spectral ruleset in memind-lint, Spectral and vacuum, and prints a Markdown table.

    python tests/benchmark/one_ruleset.py [--ruleset FILE]... DOCUMENT...

All three must be on PATH. Without a ruleset it runs `extends: spectral:oas`. A tool that refuses a ruleset is left out
of that row. vacuum's `spectral:oas` has rules of its own, so its findings differ.
"""

import argparse
import os
import tempfile

from beside_peers import OUT_OF_THE_RACE
from measure import once, row, typical

TOOLS = {
    "memind-lint": ["memind-lint", "--select", "spectral", "--format", "json", "--ruleset"],
    "Spectral": ["spectral", "lint", "-q", "-f", "json", "-r"],
    "vacuum": ["vacuum", "spectral-report", "-o", "-n", "--remote=false", "-r"],
}


def compare(title, ruleset, document, runs):
    commands = {tool: [*command, ruleset, document] for tool, command in TOOLS.items()}
    figures = {}
    for tool, command in commands.items():
        try:
            figures[tool] = [once(command)]
        except SystemExit:
            continue
    peers = [tool for tool in figures if tool != "memind-lint"]
    quickest = min((figures[tool][0].seconds for tool in peers), default=0)
    for _ in range(runs - 1):  # in turns, so that a busy moment touches all alike
        for tool, found in figures.items():
            if tool not in peers or found[0].seconds < OUT_OF_THE_RACE * quickest:
                found.append(once(commands[tool]))
    usual = {tool: typical(found) for tool, found in figures.items()}
    ratios = ["", ""]
    if peers and (ours := usual.get("memind-lint")):
        best = min(usual[tool] for tool in peers)
        ratios = [f"{best.seconds / ours.seconds:.1f}x", f"{ours.megabytes / best.megabytes:.2f}"]
    size = f"{os.path.getsize(document) / 1000:,.0f} KB"
    row(title, os.path.basename(document), size, *(usual.get(tool, "refuses") for tool in TOOLS), *ratios)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", nargs="+")
    parser.add_argument("--ruleset", action="append", default=[])
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    heads = ["Ruleset", "Document", "Size", *TOOLS, "Speed against the faster peer", "Share of its memory"]
    row(*heads)
    row(*["---"] * len(heads))
    with tempfile.TemporaryDirectory() as scratch:
        with open(usual_path := os.path.join(scratch, "oas.yaml"), "w") as stream:
            stream.write("extends: spectral:oas\n")
        for title, path in [(one, one) for one in arguments.ruleset] or [("spectral:oas", usual_path)]:
            for document in arguments.documents:
                compare(title, path, document, arguments.runs)
