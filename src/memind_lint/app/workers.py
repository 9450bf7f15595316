"""Spreads work over the machine's cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from memind_lint.app import collector
from memind_lint.core.errors import LintError

Item = TypeVar("Item")
Product = TypeVar("Product")
_MOST_ON_WINDOWS = 61


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def has_idle_core() -> bool:
    """Linux tells how many threads want a core at this moment. Elsewhere a second core is taken to be idle."""
    running = 1
    with suppress(OSError, ValueError, IndexError), open("/proc/loadavg", "rb") as stream:
        running = int(stream.read().split()[3].partition(b"/")[0])
    return _cores() > 1 and running < (os.cpu_count() or 1)


def spread(
    work: Callable[[Item], Product], items: Sequence[Item], most: int, start: Callable[[], None] | None = None
) -> Iterator[Product]:
    """The product of each item, in order, from at most `most` processes. `start` runs first in each of them."""
    workers = min(_cores(), len(items), most, _MOST_ON_WINDOWS)
    if workers < 2 and start is None:
        yield from map(work, items)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_prepare, initargs=(start,))
    try:
        yield from pool.map(work, items, chunksize=1 + len(items) // (50 * workers))
    except BrokenExecutor:
        raise LintError("a worker process died, most likely for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(start: Callable[[], None] | None) -> None:
    from threading import Thread

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback
    collector.switch_off()
    Thread(target=_leave_with_parent, daemon=True).start()
    if start:
        start()


def _leave_with_parent() -> None:
    """A worker whose parent is killed would wait for ever, and keep the caller's pipes open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
