"""Whether a further process is worth starting, and how a copy of this one is run."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def may_fork() -> bool:
    """Windows has no fork, and on macOS it is not safe. Without an idle core, a copy costs more than it saves."""
    if sys.platform != "linux" or cores() < 2:
        return False
    with suppress(OSError, ValueError, IndexError), open("/proc/loadavg", "rb") as stream:
        running_now = int(stream.read().split()[3].partition(b"/")[0])
        return running_now < (os.cpu_count() or 1)
    return False


@contextmanager
def forked(work: Callable[[], object]) -> Iterator[None]:
    """A copy of this process does the work while this lasts. What goes wrong there is not told."""
    if not (copy := os.fork()):
        try:
            work()
        finally:
            os._exit(0)  # so that it repeats none of the original's output or cleaning up
    try:
        yield
    finally:
        with suppress(ProcessLookupError, ChildProcessError):  # where children are reaped as they end
            os.kill(copy, signal.SIGKILL)
            os.waitpid(copy, 0)
