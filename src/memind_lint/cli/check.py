"""`memind-lint [PATH]...`"""

from typing import Any

from memind_lint.cli.arguments import Parser
from memind_lint.core.errors import LintError
from memind_lint.core.finding import SEVERITIES
from memind_lint.core.version import VERSION
from memind_lint.report import DEFAULT_FORMAT, FORMATS

_COMMANDS = """\
Other commands (each has its own --help):
  changes  List every change since an earlier version.
  rules    List the rules.
  explain  Say what a rule checks and why, with examples.
  init     Write the settings for this project.
  test     Run the examples of your own rules.
  routes   List the endpoints found in code.
  lsp      Serve an editor over standard input and output.

Exit codes: 0 nothing at or above --fail-on, 1 findings, 2 the run could not be done.
"""


def declare(parser: Parser) -> None:
    parser.epilog = _COMMANDS
    parser.operands("paths", "PATH", "An OpenAPI document, a folder to search, or - for standard input.")
    parser.values("--source", "PATH", "Code to scan.", dest="sources")
    parser.values("--traffic", "PATH", "A HAR recording, or a folder of them.")
    parser.value("--against", "FILE|GITREF", "Report breaking changes since that version.")
    parser.flag("--if-tracked", "With --against: go on if git tracks no document to compare.")
    parser.value("--profile", "NAME|FILE", "The contract: a built-in profile or your own. Default: memind-v1.")
    parser.values("--ruleset", "FILE", "A Spectral ruleset to run.", dest="rulesets")
    parser.settings()
    parser.values("--select", "RULE", "Run only these rules or groups. Commas allowed.")
    parser.values("--ignore", "RULE", "Leave out these rules or groups. Commas allowed.")
    parser.choice("--fail-on", "LEVEL", [*SEVERITIES, "never"], "What exits with 1:")
    parser.choice("--format", "FORMAT", list(FORMATS))
    parser.value("--output", "FILE", "Write the report here, not to standard output.")
    parser.values("--report", "FORMAT=FILE", "A further report.", dest="reports", type=_report)
    parser.value("--baseline", "FILE", "Leave out the findings that this file records.")
    parser.flag("--update-baseline", "Record the current findings in the baseline.")
    parser.flag("--prune-baseline", "Remove what is fixed from the baseline, and add nothing.")
    parser.flag("--fix", "Apply the fixes that say nothing new about the server.")
    parser.flag("--unsafe-fixes", "With --fix or --diff: the other fixes too.")
    parser.flag("--diff", "Print the fixes as a patch, and write nothing.")
    parser.flag("--changed", "Take each PATH as a changed file, and check what it is part of.")
    parser.add_argument("--version", action="version", version=f"memind-lint {VERSION}")


def _report(given: str) -> tuple[str, str]:
    format, _, path = given.partition("=")
    if format not in FORMATS or not path:
        raise LintError(f"--report takes FORMAT=FILE, where FORMAT is one of {', '.join(FORMATS)}")
    return format, path


def command(
    paths: list[str],
    fail_on: str,
    format: str,
    output: str | None,
    reports: list[tuple[str, str]],
    fix: bool,
    unsafe_fixes: bool,
    diff: bool,
    update_baseline: bool,
    prune_baseline: bool,
    **given: Any,
) -> int:
    """Hold an API to its contract.

    With no PATH, the settings' documents, sources and traffic are checked, or else the current folder
    is searched.
    """
    from memind_lint.app.options import Options
    from memind_lint.cli.execute import execute

    if unsafe_fixes and not (fix or diff):
        raise LintError("--unsafe-fixes goes with --fix or --diff")
    if update_baseline and prune_baseline:
        raise LintError("--update-baseline accepts new findings and --prune-baseline does not; give one")
    if diff and (output or reports or format != DEFAULT_FORMAT):
        raise LintError("--diff prints a patch and no report; redirect standard output to keep it")
    destinations = [(FORMATS[name], None if path == "-" else path) for name, path in ((format, output), *reports)]
    if sum(path is None for _, path in destinations) > 1:
        raise LintError("only one report can go to standard output")
    options = Options(
        paths,
        update_baseline=update_baseline or prune_baseline,
        only_prune=prune_baseline,
        mark_fixable=any(one.shows_fixes for one, _ in destinations),
        coverage=any(one.needs_coverage for one, _ in destinations),
        lists_changes=any(one.has_job_summary for one, _ in destinations),
        parallel=True,
        **given,
    )
    return execute(options, destinations, fail_on, fix=fix, diff=diff, unsafe=unsafe_fixes)
