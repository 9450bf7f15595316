"""Times whole processes. Needs a POSIX system, for the peak memory of each.

python tests/benchmark/measure.py COMMAND...
"""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Figure(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def once(command, folder=None, output=subprocess.DEVNULL):
    quiet = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL, env=os.environ | quiet)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):  # a refusal is quick, and would flatter whoever made it
        sys.exit(f"exit {child.returncode}: {' '.join(map(str, command))}")
    return Figure(seconds, usage.ru_maxrss * _BYTES_PER_UNIT / 1e6)


def with_workers(figure, command, folder=None):
    """The figure with the memory of all the command's processes, from a further run. Only Linux tells it."""
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    most = figure.megabytes
    while child.poll() is None:
        with suppress(OSError):
            if workers := Path(f"/proc/{child.pid}/task/{child.pid}/children").read_text().split():
                # A forked process shares the pages that neither has written to.
                most = max(most, _megabytes(child.pid, "Rss") + sum(_megabytes(one, "Private_") for one in workers))
        time.sleep(0.002)
    return figure._replace(megabytes=most)


def _megabytes(process, kind):
    lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(kind)) * 1024 / 1e6


def typical(figures):
    return Figure(*map(statistics.median, zip(*figures, strict=True)))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    print(typical([once(sys.argv[1:]) for _ in range(3)]))
