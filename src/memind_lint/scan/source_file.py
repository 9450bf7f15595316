"""A file of code. Its addresses name declarations, so they hold while lines move."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from memind_lint.core.address import Address, File, KeyPath, Span
from memind_lint.core.cached import cached_property
from memind_lint.scan.facts import Unparsed

_START = attrgetter("start")


class Declaration(NamedTuple):
    """A class, a function, a field or a constant, with its decorators or annotations."""

    name: str
    start: int
    end: int


class _Scope(NamedTuple):
    route: KeyPath
    start: int
    end: int
    outer: "_Scope | None"


class SourceFile(File):
    def __init__(self, path: str, name: str, text: str) -> None:
        super().__init__(path, name, text)
        self.fault: Unparsed | None = None
        self._declarations: Iterable[Declaration] = ()
        self.comments: Sequence[Span] = ()
        self._spans: dict[KeyPath, Span] = {}
        self._addresses: dict[tuple[Span, str], Address] = {}
        self._uses: dict[KeyPath, int] = {}

    def outline(self, declarations: Iterable[Declaration], comments: Sequence[Span]) -> None:
        """Called by the parser. The declarations are read only if an address is asked for."""
        self._declarations, self.comments = declarations, comments

    def fail(self, language: str, cause: str, offset: int) -> None:
        offset = min(offset, len(self.text.rstrip()))
        is_garbled = "\N{REPLACEMENT CHARACTER}" in self.text[offset : offset + 200].partition("\n")[0]
        cause, advice = ("it is not UTF-8", "save it as that") if is_garbled else (cause, "correct it")
        message = f"This is not valid {language}: {cause}; {advice}, since nothing in it was checked"
        self.fault = Unparsed(self.address((offset, offset + 1), "<syntax>"), message)

    def spans(self, addresses: Sequence[Address]) -> list[Span]:
        # A team's rule may point at a key below a place, which code does not have.
        return [
            next(filter(None, (self._spans.get(route[:depth]) for depth in range(len(route), 0, -1))), (0, 0))
            for _, route, _ in addresses
        ]

    def address(self, span: Span, detail: str = "") -> Address:
        """The address of a declaration by the span of its name, or of a `detail` that is written within one."""
        if (span, detail) not in self._addresses:
            scope = self._innermost(span[0], span[0])
            route = self._unique((*(scope.route if scope else self._outside(span[0])), *filter(None, [detail])))
            self._spans[route] = span
            self._addresses[span, detail] = Address(self, route)
        return self._addresses[span, detail]

    def _line(self, offset: int) -> Span:
        return self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset) % (len(self.text) + 1)

    def _outside(self, offset: int) -> KeyPath:
        """The route of a line that is in no declaration, which is how the line opens."""
        start, end = self._line(offset)
        return (self.text[start : min(end, start + 80)].strip(),)

    def _unique(self, route: KeyPath) -> KeyPath:
        use = self._uses[route] = self._uses.get(route, 0) + 1
        return route if use == 1 else (*route, use)

    @cached_property
    def _scopes(self) -> list[_Scope]:
        scopes: list[_Scope] = []
        uses: dict[KeyPath, int] = {}
        for name, start, end in sorted(self._declarations, key=lambda one: (one.start, -one.end)):
            outer = scopes[-1] if scopes else None
            while outer and outer.end <= start:
                outer = outer.outer
            within = outer.route if outer else ()
            repeat = uses[*within, name] = uses.get((*within, name), 0) + 1
            scopes.append(_Scope((*within, name if repeat == 1 else f"{name}#{repeat}"), start, end, outer))
        return scopes

    def _innermost(self, start: int, end: int) -> _Scope | None:
        """The last declaration that starts by `end` and has not ended by `start`."""
        index = bisect_right(self._scopes, end, key=_START)
        scope = self._scopes[index - 1] if index else None
        while scope and scope.end <= start:
            scope = scope.outer
        return scope

    def route_on_line(self, offset: int) -> KeyPath:
        """The declaration that opens on the line of an offset, or else the one that holds the line."""
        start, end = self._line(offset)
        scopes = self._scopes
        first, last = (bisect_right(scopes, at, key=_START) for at in (start - 1, end))
        opened = [scope for scope in scopes[first:last] if not scope.outer or scope.outer.start < start]
        scope = opened[0] if opened else self._innermost(start, end)
        if scope and len(opened) > 1:
            scope = scope.outer or scope
        return scope.route if scope else self._outside(offset)
