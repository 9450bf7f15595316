"""Times memind-lint beside Redocly, Spectral and vacuum, and prints a Markdown table.

    python tests/benchmark/beside_peers.py DOCUMENT...

All four must be on PATH. memind-lint runs every default rule and writes SARIF. The peers run only the part of the
contract that they can state cheaply, which favours them. A peer's column says how many times as long it takes.
"""

import argparse
import json
import os
import tempfile

from measure import once, row, typical, with_workers

CAMEL = "^[a-z][a-zA-Z0-9]*$"
SNAKE = "^[a-z0-9]+(_[a-z0-9]+)*$"
STATUSES = ["400", "500", "503"]
OPERATIONS = "$.paths[*]['get','put','post','delete','patch']"
# A peer that takes this many times as long as the quickest is timed only once.
OUT_OF_THE_RACE = 2


def redocly_settings():
    built_in = [
        "struct",
        "no-unresolved-refs",
        "operation-operationId",
        "operation-operationId-unique",
        "operation-summary",
    ]
    own = {
        "tags": ({"type": "Operation", "property": "tags"}, {"defined": True}),
        "statuses": ({"type": "Responses"}, {"required": STATUSES, "disallowed": ["204"]}),
        "fields": ({"type": "SchemaProperties"}, {"pattern": f"/{CAMEL}/"}),
        "enums": ({"type": "Schema", "property": "enum"}, {"pattern": f"/{SNAKE}/"}),
    }
    rules = dict.fromkeys(built_in, "error")
    rules["no-invalid-media-type-examples"] = {"severity": "error", "allowAdditionalProperties": True}
    rules |= {f"rule/{name}": {"subject": subject, "assertions": wanted} for name, (subject, wanted) in own.items()}
    return {"telemetry": "off", "rules": rules}


def spectral_settings():
    def present(field):
        return {"field": field, "function": "truthy"}

    def matching(given, pattern):
        return {
            "resolved": False,
            "given": given,
            "then": {"function": "pattern", "functionOptions": {"match": pattern}},
        }

    rules = {f"has-{key}": {"given": OPERATIONS, "then": present(key)} for key in ("operationId", "summary", "tags")}
    rules["statuses"] = {"given": f"{OPERATIONS}.responses", "then": [present(status) for status in STATUSES]}
    rules["no-204"] = {"given": f"{OPERATIONS}.responses", "then": {"field": "204", "function": "undefined"}}
    rules |= {"fields": matching("$..properties[*]~", CAMEL), "enums": matching("$..enum[*]", SNAKE)}
    return {"rules": {name: {"severity": "error", **rule} for name, rule in rules.items()}}


def commands(folder):
    redocly, spectral = os.path.join(folder, "redocly.yaml"), os.path.join(folder, "spectral.json")
    for path, settings in ((redocly, redocly_settings()), (spectral, spectral_settings())):
        with open(path, "w") as stream:
            json.dump(settings, stream)
    return {
        "memind-lint": ["memind-lint", "--format", "sarif"],
        "Redocly": ["redocly", "lint", "--config", redocly, "--format", "json", "--max-problems", "1000000"],
        "Spectral": ["spectral", "lint", "-q", "-r", spectral, "-f", "json"],
        "vacuum": ["vacuum", "spectral-report", "-o", "-n", "--remote=false", "-r", spectral],
    }


def compare(document, tools, runs):
    folder, name = os.path.split(os.path.abspath(document))
    figures = {tool: [once([*command, name], folder)] for tool, command in tools.items()}
    quickest = min(found[0].seconds for tool, found in figures.items() if tool != "memind-lint")
    for _ in range(runs - 1):  # in turns, so that a busy moment touches all alike
        for tool, command in tools.items():
            if tool == "memind-lint" or figures[tool][0].seconds < OUT_OF_THE_RACE * quickest:
                figures[tool].append(once([*command, name], folder))
    ours, *peers = map(typical, figures.values())
    ours = with_workers(ours, [*tools["memind-lint"], name], folder)
    size = f"{os.path.getsize(document) / 1000:,.0f} KB"
    ratios = (f"{peer.seconds / ours.seconds:.1f}x" for peer in peers)
    row(name, size, ours, *ratios, f"{ours.megabytes / min(peers).megabytes:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", nargs="+")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tools = commands(scratch)
        heads = ["Document", "Size", *tools, "Share of the fastest peer's memory"]
        row(*heads)
        row(*["---"] * len(heads))
        for path in arguments.documents:
            compare(path, tools, arguments.runs)
