"""Runs each language's scanner."""

import os
import sys

from memind_lint.app.plan import Plan
from memind_lint.app.workers import has_idle_core
from memind_lint.core.errors import LintError
from memind_lint.scan.code import Code
from memind_lint.scan.drift.routes import Documented
from memind_lint.scan.files import Files
from memind_lint.scan.languages import LANGUAGES


def can_fork() -> bool:
    """Only a fork starts soon enough to help a scan. Windows has none, and on macOS it is not safe."""
    return sys.platform == "linux" and hasattr(os, "memfd_create") and has_idle_core()


def scan_files(files: Files, plan: Plan, documented: Documented) -> Code:
    files.may_fork = plan.options.parallel and can_fork()
    try:
        scans = [one.module("scanner").scan(files) for one in filter(files.written_in, LANGUAGES)]
        if plan.narrow_scan:
            plan.narrow_scan(files, scans)
        return Code(files, scans, plan.code_policy().contract, documented)
    except RecursionError:
        raise LintError("the code's types extend or hold one another too deeply to be followed") from None
