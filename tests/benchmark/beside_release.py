"""Times `--source` beside another installed release, in turns, and prints a table of medians.

python tests/benchmark/beside_release.py OTHER_COMMAND FOLDER...

Each FOLDER is checked from the folder above it. The command that is timed first is `memind-lint` on PATH.
"""

import os
import sys
from pathlib import Path

from measure import once, row, typical

TURNS = 5


def main(other, *folders):
    # PYTHONPATH may point at this checkout, which the other release must not load.
    commands = (["memind-lint"], ["env", "-u", "PYTHONPATH", os.path.abspath(other)])
    row("Code", "This release", "The other", "Ratio")
    row(*["---"] * 4)
    for folder in (Path(one).resolve() for one in folders):
        turns = [[once([*one, "--source", folder.name], folder.parent) for one in commands] for _ in range(TURNS)]
        ours, theirs = map(typical, zip(*turns, strict=True))
        row(f"{folder.parent.name}/{folder.name}", ours, theirs, f"{theirs.seconds / ours.seconds:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
