"""Middleware and hooks that answer a request by themselves."""

import re
from collections.abc import Iterator
from copy import copy

from memind_lint.scan.facts import Handler, Middleware
from memind_lint.scan.languages import PYTHON
from memind_lint.scan.python.evaluate.modules import Modules
from memind_lint.scan.python.evaluate.usages import PythonUsages
from memind_lint.scan.python.evaluate.values import Frame
from memind_lint.scan.python.failures.references import is_used, mentions
from memind_lint.scan.python.frameworks import BY_LIBRARY
from memind_lint.scan.python.frameworks.framework import Framework
from memind_lint.scan.python.handlers.returns import ReturnReader
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Definition, last_name
from memind_lint.scan.text_search import AnyOf, holds

_DECORATORS = {"middleware", "before_request", "before_app_request", "after_request", "after_app_request"}
_METHODS = ("dispatch", "__call__", "handle", "process_request", "process_view", "process_exception")
_SIGN = AnyOf(
    r"\.middleware\(",
    *sorted(_DECORATORS - {"middleware"}),
    "call_next",
    "get_response",
)
_CLASS = re.compile(r"class \w*(?:\([\w.]*)?Middleware").search
_MAY_FAIL = re.compile(r"\b[45]\d\d\b|HTTP_[45]|HTTPStatus\.|except\b").search
_READS_PATH = re.compile(r"""\.path(?:_info)?\b|["']path["']|\bpath\b|\.endpoint\b""").search
_PATHS = re.compile(r"""["'](/[^"']*)["']""").findall


def middleware_frames(modules: Modules, usages: PythonUsages) -> Iterator[Frame]:
    """The functions that requests pass through, in the files in which one may answer or catch a failure."""
    for frame in usages.definitions("", _may_hold_middleware):
        if frame.definition.kind == "function" and _is_middleware(frame.definition, modules, frame.file.text):
            yield frame


def _may_hold_middleware(text: str) -> object:
    has_sign = _SIGN(text) or (holds("Middleware")(text) and _CLASS(text))
    return has_sign and ("status" in text or _MAY_FAIL(text))


def _is_middleware(function: Definition, modules: Modules, text: str) -> bool:
    outer = function.outer
    if not outer or not _DECORATORS.isdisjoint(map(last_name, function.decorators)):
        return bool(outer)
    if outer.kind == "class":
        names = [outer.name, *map(last_name, outer.header.positional if outer.header else ())]
        return function.name in _METHODS and any("Middleware" in one for one in names) and is_used(modules, outer.name)
    if any(one.name == "get_response" for one in outer.parameters):  # Django's form of it as a function
        return is_used(modules, outer.name)
    if any(one.name == "call_next" for one in function.parameters):
        return is_used(modules, function.name) and not function.name.startswith("_")
    hook = rf"before_request(?: *= *|\(){re.escape(function.name)}\b"
    return "before_request" in text and mentions(modules, hook)


def refusals(frame: Frame, returns: ReturnReader, usual: Framework) -> Iterator[Middleware]:
    """Each failure that a middleware answers. `usual` is the framework for a file that imports none."""
    libraries = map(BY_LIBRARY.get, frame.tree.libraries)
    framework, function = next(filter(None, libraries), usual), copy(frame.definition)
    # Plain ASGI middleware answers by calling a response: `await response(scope, receive, send)`.
    sent = [one for one in function.calls if len(one.positional) == 3 and last_name(one.positional[2]) == "send"]
    function.returns = [*function.returns, *((one.callee, _span_of(one.callee, one.at)) for one in sent)]
    run = Frame(function, frame.file, frame.tree, frame.outer)
    run.given = frame.given
    owner = function.outer if function.outer and function.outer.kind == "class" else function
    for (_, span), answers in zip(function.returns, returns.of(run, framework, [None], everything=True), strict=True):
        handler = Handler(owner.name, frame.file.address(function.span), PYTHON.name, framework.name)
        handler.answers = [one for one in answers if one.is_failure]
        if handler.answers:
            yield Middleware(handler, _confined_to(frame.file.text[function.span[0] : span[0]]))


def _span_of(callee: tree.Expression, end: int) -> tuple[int, int]:
    return (end - len(callee.name), end) if isinstance(callee, tree.Name) else (end - 1, end)


def _confined_to(before: str) -> list[str]:
    """How the paths open for which an answer is given, by the tests of the path in the text before it."""
    *lines, last = before.split("\n")
    depth, confining = len(last) - len(last.lstrip()), []
    for line in [last, *reversed(lines)]:
        indent = len(line) - len(line.lstrip())
        encloses = line is last or (bool(line.strip()) and indent < depth)
        depth = indent if encloses else depth
        if line.lstrip().startswith(("if ", "elif ")) and _READS_PATH(line):
            # An earlier branch that passes other paths on confines it as well as one that holds it.
            confining += [line] * (encloses != bool(re.search(r"\bnot\b|!=", line)))
    return [path for line in confining for path in _PATHS(line)] if confining else [""]
