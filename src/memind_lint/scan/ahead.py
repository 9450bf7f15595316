"""Makes on a second core what this process is likely to ask for."""

import mmap
import os
import pickle
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Generic, TypeVar

from memind_lint.core.processes import forked

Key = TypeVar("Key")
Product = TypeVar("Product")
_FREE, _MINE, _HELPERS = range(3)
_NOTICE = struct.Struct("3Q")  # the number of a key, and the length and the offset of its product


class Ahead(Generic[Key, Product]):
    """A forked helper makes the product of each key that it guesses, and each key goes to whoever comes first.

    Nothing rests on the helper. Whatever it has not made, for any cause, is made here when it is asked for.
    """

    def __init__(self, keys: Sequence[Key], make: Callable[[Key], Product]) -> None:
        self._keys, self._make = keys, make
        self._numbers: dict[Key, int] = {}
        self._received: dict[int, bytes] = {}
        self._is_helped = False

    def product(self, key: Key) -> Product:
        if (number := self._numbers.get(key)) is not None:
            if self._owners[number] == _FREE:
                self._owners[number] = _MINE  # if both sides take it at once, it is only made twice
            while self._owners[number] == _HELPERS and number not in self._received and self._receive():
                pass
            if pickled := self._received.pop(number, None):
                return pickle.loads(pickled)  # type: ignore[no-any-return]
        return self._make(key)

    @contextmanager
    def helped(self, guesses: Iterable[Key], tuples: Iterable[type]) -> Iterator[None]:
        """The helper runs through `guesses` while this lasts. `tuples` are the named tuples that products hold."""
        with ExitStack() as stack:
            # No further process, file or memory is to be had, or this build of Python has no `memfd_create`.
            with suppress(OSError, AttributeError):
                self._start(guesses, tuples, stack)
            yield

    def _start(self, guesses: Iterable[Key], tuples: Iterable[type], stack: ExitStack) -> None:
        self._owners = mmap.mmap(-1, len(self._keys))
        self._numbers = {key: number for number, key in enumerate(self._keys)}
        # Products go through a file, since a pipe would fill up and stop the helper.
        self._products = stack.enter_context(open(os.memfd_create("products"), "r+b"))  # noqa: SIM115
        reading, writing = os.pipe()
        self._notices = stack.enter_context(open(reading, "rb"))  # noqa: SIM115
        with open(writing, "wb", buffering=0) as notices:
            stack.callback(self._receive_rest)
            stack.enter_context(forked(lambda: self._help(guesses, tuples, notices.write)))
        self._is_helped = True

    def _help(self, guesses: Iterable[Key], tuples: Iterable[type], notify: Callable[[bytes], object]) -> None:
        self._notices.close()
        pickler = pickle.Pickler(self._products, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = dict.fromkeys(tuples, _as_plain_tuple)
        for key in guesses:
            if (number := self._numbers.get(key)) is not None and self._owners[number] == _FREE:
                self._owners[number], start, length = _HELPERS, self._products.tell(), 0
                with suppress(Exception):  # the other side meets it too, if it asks
                    pickler.clear_memo()
                    pickler.dump(self._make(key))
                    self._products.flush()
                    length = self._products.tell() - start
                notify(_NOTICE.pack(number, length, start))

    def _receive(self) -> bool:
        """Waits for the helper's next product. False once it has ended."""
        if notice := self._is_helped and self._notices.read(_NOTICE.size):
            number, length, offset = _NOTICE.unpack(notice)
            self._received[number] = os.pread(self._products.fileno(), length, offset)
        return bool(notice)

    def _receive_rest(self) -> None:
        while self._receive():
            pass
        self._is_helped = False


def _as_plain_tuple(named: Any) -> Any:
    """Pickles a named tuple without its class's own `__new__`, which is written in Python."""
    return tuple.__new__, (type(named), named[:])
