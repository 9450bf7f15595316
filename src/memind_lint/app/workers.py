"""Spreads documents over the machine's cores."""

import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial

from memind_lint.app.options import Options
from memind_lint.app.outcome import Outcome
from memind_lint.app.plan import Plan
from memind_lint.core.errors import LintError

_plan: Plan


def in_workers(check: Callable[[str, Plan], Outcome], paths: Sequence[str], plan: Plan) -> Iterator[Outcome]:
    """The outcome for each path, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, len(paths), 61)  # Windows allows no more
    pool = ProcessPoolExecutor(
        workers, initializer=_start, initargs=(plan.options._replace(progress=None), list(paths))
    )
    try:
        yield from pool.map(partial(_work, check), paths, chunksize=1 + len(paths) // (50 * workers))
    except BrokenExecutor:
        raise LintError("a worker process died, most likely for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(options: Options, documents: list[str]) -> None:
    global _plan
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    gc.disable()
    _plan = Plan(options)
    _plan.documents = documents


def _work(check: Callable[[str, Plan], Outcome], path: str) -> Outcome:
    return check(path, _plan)
