"""`memind-lint changes [PATH]... --against FILE|GITREF`"""

import sys
from typing import Any

from memind_lint.app.options import Options
from memind_lint.app.run import run
from memind_lint.cli.arguments import Parser
from memind_lint.cli.execute import with_standard_input
from memind_lint.cli.output import show
from memind_lint.report.changes import CHANGE_FORMATS
from memind_lint.report.escaping import printable


def declare(parser: Parser) -> None:
    parser.operands("paths", "PATH", "An OpenAPI document, a folder to search, or - for standard input.")
    parser.value("--against", "FILE|GITREF", "The earlier version. Required.", required=True)
    parser.values("--source", "PATH", "Code to compare.", dest="sources")
    parser.value("--profile", "NAME|FILE", "The contract whose policy says which breaks are allowed.")
    parser.settings()
    parser.choice("--format", "FORMAT", list(CHANGE_FORMATS))


def command(paths: list[str], format: str, **given: Any) -> int:
    """List every change since an earlier version, by operation, with the breaking ones first.

    The list is no gate: it exits with 1 only if an input could not be compared at all.
    """
    options = Options(paths, select=["breaking"], settings_baseline=False, lists_changes=True, parallel=True, **given)
    result = run(with_standard_input(options))
    show((text, "") for text in CHANGE_FORMATS[format](result))
    for note in result.notes:
        print(printable(note), file=sys.stderr)
    return int(any(one.severity == "error" and not one.rule.startswith("breaking/") for one in result.findings))
