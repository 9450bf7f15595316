"""What `--diff` prints."""

import sys

from memind_lint.cli.output import show
from memind_lint.core.result import Result
from memind_lint.report.escaping import printable
from memind_lint.report.summary import verdict

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def show_patch(patch: bytes, result: Result) -> int:
    """Exits with 1 if a fix would change something, or if a file does not parse and so cannot be told to need none."""
    if sys.stdout.isatty():
        lines = patch.decode(errors="replace").replace("\r\n", "\n").split("\n")[:-1]
        show((printable(line.expandtabs(4)) + "\n", _STYLES.get(line[:1], "")) for line in lines)
    else:
        sys.stdout.buffer.write(patch)
    sys.stdout.flush()
    unread = [finding for finding in result.findings if finding.rule == "openapi/syntax"]
    remarks = [f"{one.place}: {one.message}" for one in unread]
    remarks += [*result.notes, f"After the patch: {verdict(result)}" if patch else verdict(result)]
    print("\n".join(map(printable, remarks)), file=sys.stderr)
    return int(bool(patch or unread))
