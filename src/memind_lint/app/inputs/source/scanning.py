"""Runs each language's scanner."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from memind_lint.app.plan import Plan
from memind_lint.app.workers import spread
from memind_lint.core.errors import LintError
from memind_lint.scan.code import Code
from memind_lint.scan.drift.routes import Documented
from memind_lint.scan.files import Files
from memind_lint.scan.languages import LANGUAGES

Parsed = TypeVar("Parsed")

# Starting workers costs more than it saves below this many characters of Python.
_WORTH_WORKERS = 150_000


def scan_files(files: Files, plan: Plan, documented: Documented) -> Code:
    parse_all = _in_workers if plan.options.parallel else map
    try:
        scans = [one.module("scanner").scan(files, parse_all) for one in filter(files.written_in, LANGUAGES)]
        if plan.narrow_scan:
            plan.narrow_scan(files, scans)
        return Code(files, scans, plan.code_policy().contract, documented)
    except RecursionError:
        raise LintError("the code's types extend or hold one another too deeply to be followed") from None


def _in_workers(parse: Callable[[str], Parsed], texts: Sequence[str]) -> Iterable[Parsed]:
    return spread(parse, texts, most=1 + sum(map(len, texts)) // _WORTH_WORKERS)
