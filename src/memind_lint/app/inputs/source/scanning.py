"""Runs each language's scanner."""

from memind_lint.app.plan import Plan
from memind_lint.core.errors import LintError
from memind_lint.core.processes import may_fork
from memind_lint.scan.code import Code
from memind_lint.scan.drift.routes import Documented
from memind_lint.scan.files import Files
from memind_lint.scan.languages import LANGUAGES


def scan_files(files: Files, plan: Plan, documented: Documented) -> Code:
    files.may_fork = plan.options.parallel and may_fork()
    try:
        scans = [one.module("scanner").scan(files) for one in filter(files.written_in, LANGUAGES)]
        if plan.narrow_scan:
            plan.narrow_scan(files, scans)
        return Code(files, scans, plan.code_policy().contract, documented)
    except RecursionError:
        raise LintError("the code's types extend or hold one another too deeply to be followed") from None
