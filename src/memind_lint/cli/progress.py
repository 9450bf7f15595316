"""Shows on a terminal that a long run is under way."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from memind_lint.report.escaping import printable

# A quicker run shows nothing, and so never pays for importing rich.
_DELAY_SECONDS = 0.7


@contextmanager
def progress_display() -> Iterator[Callable[[str, int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    import threading

    display = _Display()
    starting = threading.Lock()
    if hasattr(os, "register_at_fork"):  # a worker that is forked in mid-import would wait for that import for ever
        os.register_at_fork(before=starting.acquire, after_in_parent=starting.release, after_in_child=starting.release)

    def start() -> None:
        with starting:
            display.start()

    timer = threading.Timer(_DELAY_SECONDS, start)
    timer.start()
    try:
        yield display.update
    finally:
        timer.cancel()
        timer.join()
        display.stop()


class _Display:
    def __init__(self) -> None:
        self._text = "Checking"
        self._live: Any = None

    def update(self, name: str, done: int, total: int) -> None:
        self._text = f"Checking {printable(name)}" + (f" ({done + 1:,} of {total:,})" if total > 1 else "")

    def start(self) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        console = Console(stderr=True)
        spinner = Spinner("line" if console.options.ascii_only else "dots")

        def current() -> Spinner:
            spinner.update(text=Text(self._text, no_wrap=True, overflow="crop"))
            return spinner

        self._live = Live(
            console=console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            get_renderable=current,
        )
        self._live.start()

    def stop(self) -> None:
        if self._live:
            self._live.stop()
