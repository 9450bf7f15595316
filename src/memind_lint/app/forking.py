"""Shares a list of tasks with a forked copy of this process, which has all that was worked out before."""

import os
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, NoReturn, TypeVar

Item = TypeVar("Item")
Product = TypeVar("Product")


def from_both_ends(work: Callable[[Iterable[Item]], Product], items: Sequence[Item]) -> list[Product]:
    """The product of the first items, from the copy, and that of the last, from here. The two work until they meet.

    Whatever goes wrong in the copy, its items are done again here, where an error can be raised.
    """
    tickets, dispenser = _pipe()
    with dispenser:
        dispenser.write(bytes(len(items)))  # one for each item, and no two processes can read the same
    left = list(items)

    def claimed(end: int) -> Iterator[Item]:
        while os.read(tickets.fileno(), 1):
            yield left.pop(end)

    inbox, outbox = _pipe()
    with tickets, inbox, outbox:
        try:
            copy = os.fork()
        except OSError:  # the system allows no further process
            return [work(items)]
        if not copy:
            inbox.close()
            _send(lambda: work(claimed(0)), outbox)
        try:
            outbox.close()
            own = work(claimed(-1))
            try:
                return [pickle.loads(inbox.read()), own]
            except (EOFError, pickle.UnpicklingError):
                return [work(left), own]
        finally:
            with suppress(OSError):  # where SIGCHLD is ignored, it may be gone already
                os.kill(copy, signal.SIGKILL)
                os.waitpid(copy, 0)


def _pipe() -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")


def _send(make: Callable[[], object], outbox: BinaryIO) -> NoReturn:
    """The copy leaves at once, so that it repeats none of the original's output or cleaning up."""
    try:
        with outbox:
            outbox.write(pickle.dumps(make(), pickle.HIGHEST_PROTOCOL))
    finally:
        os._exit(0)
