"""Times each stage of a run that writes SARIF in one process, and prints a Markdown table of the least of several runs.

python tests/benchmark/stages.py DOCUMENT...
"""

import gc
import os
import subprocess
import sys
import time
from importlib import import_module

RUNS = 7
# Each stage's functions, where they are called from.
STAGES = {
    "Reading and parsing": ["app.plan:Reader.load"],
    "The walk and the official schema": [
        "model.objects.resolved:ScopeWalk",
        "model.objects.resolved:find_structure_faults",
    ],
    "The rules": ["app.inputs.base:run_rules"],
    "Lines, columns and stable routes": ["app.inputs.checker:locate"],
    "SARIF": ["cli.execute:deliver"],
}


def timed(function, spent, stage):
    def wrapper(*arguments):
        start, before = time.perf_counter(), sum(spent.values())
        result = function(*arguments)
        inner = sum(spent.values()) - before  # the walk reads the files that it meets
        spent[stage] += time.perf_counter() - start - inner
        return result

    return wrapper


def run_once(document):
    gc.disable()
    import_module("memind_lint.cli.validator_import").import_validator()
    import_module("memind_lint.core.processes").may_fork = lambda: False
    spent = dict.fromkeys(STAGES, 0.0)
    for stage, places in STAGES.items():
        for place in places:
            module, _, path = place.partition(":")
            owner, _, name = path.rpartition(".")
            holder = import_module(f"memind_lint.{module}")
            holder = getattr(holder, owner) if owner else holder
            setattr(holder, name, timed(getattr(holder, name), spent, stage))
    status = import_module("memind_lint.cli").main([document, "--format", "sarif"])
    print(*spent.values(), file=sys.stderr, flush=True)
    os._exit(status)


def least(document):
    runs = []
    for _ in range(RUNS):
        start = time.perf_counter()
        command = [sys.executable, __file__, "--once", document]
        child = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        whole = time.perf_counter() - start
        if child.returncode > 1:
            sys.exit(child.stderr)
        stages = list(map(float, child.stderr.splitlines()[-1].split()))
        runs.append([whole - sum(stages), *stages])
    return [min(column) for column in zip(*runs, strict=True)]


if __name__ == "__main__":
    if sys.argv[1] == "--once":
        run_once(sys.argv[2])
    from measure import row

    documents = sys.argv[1:]
    row("Stage", *map(os.path.basename, documents))
    row(*["---"] * (len(documents) + 1))
    for stage, *seconds in zip(["Starting Python and importing", *STAGES], *map(least, documents), strict=True):
        row(stage, *(f"{one:.2f} s" for one in seconds))
