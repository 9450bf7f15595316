"""Spreads work over the machine's cores."""

import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import BinaryIO, TypeVar

from memind_lint.app import collector
from memind_lint.core.errors import LintError
from memind_lint.core.processes import cores, forked

Item = TypeVar("Item")
Product = TypeVar("Product")
_MOST_ON_WINDOWS = 61


def spread(
    work: Callable[[Item], Product], items: Sequence[Item], most: int, start: Callable[[], None] | None = None
) -> Iterator[Product]:
    """The product of each item, in order, from at most `most` processes. `start` runs first in each of them."""
    workers = min(cores(), len(items), most, _MOST_ON_WINDOWS)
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


def from_both_ends(work: Callable[[Iterable[Item]], Product], items: Sequence[Item]) -> list[Product]:
    """The product of the first items, from a fork, and that of the last, from here. The two work until they meet.

    Whatever goes wrong in the fork, its items are done again here, where an error can be raised.
    """
    left = list(items)

    def claimed(end: int) -> Iterator[Item]:
        while os.read(tickets.fileno(), 1):
            yield left.pop(end)

    def send_first() -> None:
        inbox.close()
        with outbox:
            outbox.write(pickle.dumps(work(claimed(0)), pickle.HIGHEST_PROTOCOL))

    with ExitStack() as stack:
        try:
            tickets, dispenser = _pipe(stack)
            with dispenser:
                dispenser.write(bytes(len(items)))  # one for each item, and no two processes can read the same
            inbox, outbox = _pipe(stack)
            with outbox:
                stack.enter_context(forked(send_first))
        except OSError:  # the system allows no further process or file
            stack.close()
            return [work(items)]
        own = work(claimed(-1))
        try:
            return [pickle.loads(inbox.read()), own]
        except (EOFError, pickle.UnpicklingError):
            return [work(left), own]


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return stack.enter_context(open(reading, "rb")), stack.enter_context(open(writing, "wb"))
