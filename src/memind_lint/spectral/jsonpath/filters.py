"""The expression in `[?(...)]`: a part of JavaScript, parsed here into closures. No text is ever evaluated."""

import math
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from memind_lint.core.address import Key
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote, suggestion
from memind_lint.spectral.javascript.methods import (
    FUNCTIONS,
    METHODS,
    UNCALLABLE_ON_LISTS,
    WITHOUT_ARGUMENTS,
    ThrownError,
    taking,
)
from memind_lint.spectral.javascript.patterns import Pattern, PatternError, compiled
from memind_lint.spectral.javascript.values import (
    CONTAINERS,
    UNDEFINED,
    as_number,
    as_text,
    is_integer,
    is_truthy,
    loosely_equal,
    member,
    strictly_equal,
    type_of,
)

# The root, and the route and value of what holds the candidate. In an inner filter, also a count of the values tested.
Holder = tuple[Any, ...]
Evaluate = Callable[[Any, Key, Holder], Any]  # takes the candidate, its key and its holder


class PathError(ValueError):
    """A path or a filter that cannot be read. The message says why."""


class Term(NamedTuple):
    """A part of an expression, with what the walk needs in order to skip the candidates that it cannot hold for."""

    evaluate: Evaluate
    members: frozenset[str] | None = None  # it is true only of a mapping that has one of these keys,
    keys: frozenset[str] | None = None  # or only of what stands under one of these
    wants: tuple[str, str] | None = None  # it is false of a mapping that has another text than this under this key
    name: str = ""  # as written, for `@`, `@property`, a member of `@` and a method
    constant: tuple[Any, ...] = ()  # its one value, if it is a literal


class Filter(NamedTuple):
    term: Term
    looks_above: bool  # whether it reads the route to the candidate's holder


_MOST_TOKENS = 600  # each may nest the closures one deeper
_MOST_NESTING = 40
_MOST_INNER_TESTS = 1_000_000  # for one candidate; filters inside one another multiply them
_TOKEN = re.compile(
    r"""\s*+(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<word>[@$\w]+)"""
    r"""|(?P<text>'(?>\\.|[^'\\])*+'|"(?>\\.|[^"\\])*+")"""
    r"""|(?P<mark>[=!]==?|[<>~]=|&&|\|\||\?\?|\?\.(?![0-9])|[-+*/%<>!?:.,()\[\]])|(?P<end>\Z))""",
    re.DOTALL,
).match
_REGEX_REST = re.compile(r"((?>\\.|\[(?>\\.|[^\]\\])*+\]|[^/\\\[])++)/([a-z]*)", re.DOTALL).match
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v"}
_METHOD_NAMES = {name for methods in METHODS.values() for name in methods}
_INHERITED = {"length", "constructor", *_METHOD_NAMES, *UNCALLABLE_ON_LISTS}
_READ_AS_TEXT = (str, list, dict, Pattern)  # by `+` and `<`
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}
_CONSTRUCTORS = {
    kind: {"name": name}
    for kind, name in ((dict, "Object"), (list, "Array"), (str, "String"), (int, "Number"), (float, "Number"))
} | {bool: {"name": "Boolean"}, Pattern: {"name": "RegExp"}}


def _parent(value: Any, key: Key, holder: Holder) -> Any:
    """As in Spectral, the parent of the holder and not of the candidate."""
    return reduce(member, holder[1][:-1], holder[0]) if holder[1] else UNDEFINED


def _path(value: Any, key: Key, holder: Holder) -> str:
    return "$" + "".join(f"['{step}']" if type(step) is str else f"[{step}]" for step in (*holder[1], key))


_ABOVE: dict[str, Evaluate] = {
    "@parent": _parent,
    "@parentProperty": lambda value, key, holder: holder[1][-1] if holder[1] else UNDEFINED,
    "@path": _path,
}
_VARIABLES: dict[str, Evaluate] = {
    "@": lambda value, key, holder: value,
    "@property": lambda value, key, holder: key,
    "@root": lambda value, key, holder: holder[0],
    **_ABOVE,
}
_TYPE_TESTS: dict[str, Callable[[Any], bool]] = {
    "@array": lambda value: type(value) is list,
    "@boolean": lambda value: type(value) is bool,
    "@integer": is_integer,
    "@null": lambda value: value is None,
    "@number": lambda value: type_of(value) == "number",
    "@object": lambda value: type(value) in CONTAINERS,
    "@scalar": lambda value: type(value) not in CONTAINERS,
    "@string": lambda value: type(value) is str,
}


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def holds(a: Any, b: Any) -> bool:
        read: Any = as_text if type(a) in _READ_AS_TEXT and type(b) in _READ_AS_TEXT else as_number
        return compare(read(a), read(b))

    return holds


def _arithmetic(apply: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    return lambda a, b: apply(float(as_number(a)), float(as_number(b)))


def _add(left: Any, right: Any) -> Any:
    is_text = type(left) in _READ_AS_TEXT or type(right) in _READ_AS_TEXT
    return as_text(left) + as_text(right) if is_text else float(as_number(left)) + as_number(right)


def _method(name: str, count: int) -> Callable[..., Any]:
    """Calls the method of its first argument, with so many others."""
    by_type = {kind: taking(count + 1, methods[name]) for kind, methods in METHODS.items() if name in methods}

    def call(owner: Any, *arguments: Any) -> Any:
        if (method := by_type.get(type(owner))) is None:
            raise ThrownError
        return method(owner, *arguments)

    return call


_includes = _method("includes", 1)

# Each with how tightly it binds. `in` looks among a list's items, as it does in Spectral.
_OPERATORS: dict[str, tuple[int, Any]] = {
    "??": (1, None),
    "||": (1, None),
    "&&": (2, None),
    "==": (3, loosely_equal),
    "!=": (3, lambda a, b: not loosely_equal(a, b)),
    "===": (3, strictly_equal),
    "!==": (3, lambda a, b: not strictly_equal(a, b)),
    "<": (4, _ordering(operator.lt)),
    "<=": (4, _ordering(operator.le)),
    ">": (4, _ordering(operator.gt)),
    ">=": (4, _ordering(operator.ge)),
    "+": (5, _add),
    "-": (5, _arithmetic(operator.sub)),
    "*": (6, _arithmetic(operator.mul)),
    "/": (6, _arithmetic(lambda a, b: a / b if b else a * math.inf)),
    "%": (6, _arithmetic(lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else math.nan)),
    "in": (7, lambda a, b: _includes(b, a)),
    "~=": (8, lambda a, b: METHODS[str]["match"](as_text(a), b) is not None),
}
_UNARY: dict[str, Callable[[Any], Any]] = {
    "!": lambda value: not is_truthy(value),
    "-": lambda value: -as_number(value),
    "+": as_number,
    "typeof": type_of,
}


def parse_filter(text: str, start: int = 0) -> tuple[Filter, int]:
    """The expression that starts at an offset, and the offset of the first token after it."""
    parser = _Parser(text, start)
    term = parser.expression()
    return Filter(term, parser.looks_above), parser.token_start


def _unescaped(escape: re.Match[str]) -> str:
    return _ESCAPES.get(escape[3], escape[3]) if escape[3] else chr(int(escape[1] or escape[2], 16))


def _literal(value: Any) -> Term:
    return Term(lambda _value, _key, _holder: value, constant=(value,))


def _applied(function: Callable[..., Any], *arguments: Term) -> Term:
    parts = [argument.evaluate for argument in arguments]
    if len(parts) == 1:
        (only,) = parts
        return Term(lambda value, key, holder: function(only(value, key, holder)))
    return Term(lambda value, key, holder: function(*[part(value, key, holder) for part in parts]))


def _read(holder: Any, key: Any) -> Any:
    if holder is None or holder is UNDEFINED:
        raise ThrownError
    found = member(holder, key if type(key) is int else as_text(key))
    if found is UNDEFINED and type(key) is str and key in _INHERITED and (kind := type(holder)) in METHODS:
        if key == "constructor":
            return _CONSTRUCTORS[kind]
        if key in METHODS[kind] or (kind is list and key in UNCALLABLE_ON_LISTS):
            return _read  # any function will do: a method is read to see whether it can be called
    return found


def _read_optional(holder: Any, key: Any) -> Any:
    return UNDEFINED if holder is None or holder is UNDEFINED else _read(holder, key)


def _member_of(owner: Term, name: Term, is_optional: bool) -> Term:
    read = _read_optional if is_optional else _read
    written = name.constant[0] if name.constant else None
    if owner.name == "@" and type(written) is str and written not in _INHERITED and written[:1] > "9":

        def evaluate(value: Any, key: Key, holder: Holder) -> Any:
            return value.get(written, UNDEFINED) if type(value) is dict else read(value, written)

        return Term(evaluate, members=frozenset([written]), name=f"@.{written}")
    # Without the owner, its member is undefined or throws.
    return _applied(read, owner, name)._replace(members=owner.members if owner.name[:2] == "@." else None)


def _either(left: frozenset[str] | None, right: frozenset[str] | None) -> frozenset[str] | None:
    return left and right and left | right


def _combined(mark: str, left: Term, right: Term) -> Term:
    first, second = left.evaluate, right.evaluate
    if mark == "&&":
        return Term(
            lambda value, key, at: second(value, key, at) if is_truthy(found := first(value, key, at)) else found,
            left.members or right.members,
            left.keys or right.keys,
            left.wants or right.wants,
        )
    if mark == "||":
        return Term(
            lambda value, key, at: found if is_truthy(found := first(value, key, at)) else second(value, key, at),
            _either(left.members, right.members),
            _either(left.keys, right.keys),
        )
    if mark == "??":
        return Term(
            lambda value, key, at: (
                second(value, key, at) if (found := first(value, key, at)) in (None, UNDEFINED) else found
            )
        )
    apply = _OPERATORS[mark][1]
    if not right.constant:
        return Term(lambda value, key, at: apply(first(value, key, at), second(value, key, at)))
    (constant,) = right.constant
    term = Term(lambda value, key, at: apply(first(value, key, at), constant))
    is_equal_to_text = mark in ("==", "===") and type(constant) is str
    if left.name == "@property" and is_equal_to_text and (mark == "===" or math.isnan(as_number(constant))):
        return term._replace(keys=frozenset([constant]))  # `==` also holds for a position in a list
    if left.name[:2] == "@." and _OPERATORS[mark][0] in (3, 4) and not apply(UNDEFINED, constant):
        return term._replace(members=left.members, wants=(left.name[2:], constant) if is_equal_to_text else None)
    return term


def _any_member(owner: Term, test: Term) -> Term:
    """A filter inside a filter holds if it holds for any member."""

    def evaluate(value: Any, key: Key, holder: Holder) -> bool:
        spent = holder[3] if len(holder) > 3 else [0]
        inner = owner.evaluate(value, key, holder)
        members = inner.items() if type(inner) is dict else enumerate(inner) if type(inner) is list else ()
        spent[0] += len(inner) if members else 0
        if spent[0] > _MOST_INNER_TESTS:
            raise LintError(f"the filters inside this one test more than {_MOST_INNER_TESTS:,} values; nest fewer")
        at = (holder[0], (*holder[1], key), inner, spent)
        return any(is_truthy(test.evaluate(one, name, at)) for name, one in members)

    return Term(evaluate)


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.looks_above = False
        self.position = self.token_start = start
        self.kind = self.token = ""
        self._tokens = self._depth = 0
        self._advance()

    def _advance(self) -> str:
        passed = self.token
        if not (match := _TOKEN(self.text, self.position)):
            raise PathError(f"the filter cannot be read from {quote(self.text[self.position :].strip())} on")
        self._tokens += 1
        if self._tokens > _MOST_TOKENS:
            raise PathError("the filter is too long; split it over several paths")
        self.kind = str(match.lastgroup)
        self.token, self.token_start, self.position = match[self.kind], match.start(self.kind), match.end()
        return passed

    def _takes(self, mark: str) -> bool:
        return self.token == mark and bool(self._advance())

    def _expect(self, mark: str) -> None:
        if not self._takes(mark):
            raise PathError(f"the filter needs {quote(mark)} {self._where()}")

    def _where(self) -> str:
        return f"before {quote(self.text[self.token_start :])}" if self.token else "at its end"

    def expression(self) -> Term:
        self._depth += 1
        if self._depth > _MOST_NESTING:
            raise PathError("the filter nests too deeply; split it over several paths")
        term = self._binary(0)
        if self._takes("?"):
            test, chosen = term.evaluate, self.expression().evaluate
            self._expect(":")
            other = self.expression().evaluate
            term = Term(lambda value, key, at: (chosen if is_truthy(test(value, key, at)) else other)(value, key, at))
        self._depth -= 1
        return term

    def _binary(self, least: int) -> Term:
        term = self._unary()
        while (strength := _OPERATORS.get(self.token, (0,))[0]) > least:
            term = _combined(self._advance(), term, self._binary(strength))
        return term

    def _unary(self) -> Term:
        marks = []
        while self.token in _UNARY or self.token == "void":
            marks.append(self._advance())
        term = self._postfix(self._primary())
        for mark in reversed(marks):
            term = _literal(UNDEFINED) if mark == "void" else _applied(_UNARY[mark], term)
        return term

    def _postfix(self, term: Term) -> Term:
        is_optional = False
        while self.token in (".", "?.", "["):
            mark = self._advance()
            is_optional = is_optional or mark == "?."
            if mark == "[" or self._takes("["):
                if self._takes("?"):
                    term = _any_member(term, self.expression())
                else:
                    term = _member_of(term, self.expression(), is_optional)
                self._expect("]")
            elif self.kind != "word":
                raise PathError(f"the filter needs a name {self._where()}")
            elif (name := self._advance()) and self._takes("("):
                term = self._call(term, name, is_optional)
            elif term.name in ("match", "exec") and name in ("groups", "index", "input"):
                raise PathError(
                    f'a filter cannot read {quote(name)} of a match; take a group by its number, or use "search"'
                )
            else:
                term = _member_of(term, _literal(name), is_optional)
        return term

    def _call(self, owner: Term, name: str, is_optional: bool) -> Term:
        if name not in _METHOD_NAMES:
            hint = suggestion(name, _METHOD_NAMES, 0.75) or "; move the test into a function of the ruleset"
            raise PathError(f"a filter cannot call {quote(name)}{hint}")
        if owner.name == "@property" and name in METHODS[str]:
            owner = _applied(as_text, owner)  # a position in a list
        if (arguments := self._list(")")) and name in WITHOUT_ARGUMENTS:
            raise PathError(f"a filter can call {quote(name)} only without arguments; move the test into a function")
        call = _method(name, len(arguments))

        def call_if_there(one: Any, *rest: Any) -> Any:
            return UNDEFINED if one is None or one is UNDEFINED else call(one, *rest)

        term = _applied(call_if_there if is_optional else call, owner, *arguments)
        return term._replace(members=owner.members if owner.name[:2] == "@." else None, name=name)

    def _list(self, closing: str) -> list[Term]:
        terms = []
        while not self._takes(closing):
            terms.append(self.expression())
            if self.token != closing:
                self._expect(",")
        return terms

    def _primary(self) -> Term:
        if self.token == "/":
            return self._regex()
        kind, where = self.kind, self._where()
        token = self._advance()
        if kind == "number":
            return _literal(int(token) if token.isdigit() and len(token) < 16 else float(token))
        if kind == "text":
            return _literal(_ESCAPE.sub(_unescaped, token[1:-1]))
        if kind == "word":
            return self._word(token)
        if token == "[":
            return _applied(lambda *items: list(items), *self._list("]"))
        if token != "(":
            raise PathError(f"the filter needs a value {where}")
        term = self.expression()
        self._expect(")")
        return term

    def _regex(self) -> Term:
        if not (match := _REGEX_REST(self.text, self.position)):
            raise PathError(f'the filter needs a "/" to close the pattern {self._where()}')
        self.position = match.end()
        self._advance()
        try:
            return _literal(compiled(match[1], match[2]))
        except PatternError as error:
            raise PathError(str(error)) from None

    def _word(self, word: str) -> Term:
        if word in _CONSTANTS:
            return _literal(_CONSTANTS[word])
        if word in _VARIABLES:
            self.looks_above = self.looks_above or word in _ABOVE
            return Term(_VARIABLES[word], name=word)
        if word in _TYPE_TESTS:
            if self._takes("("):
                self._expect(")")
            return _applied(_TYPE_TESTS[word], Term(_VARIABLES["@"]))
        if self._takes("."):
            word += f".{self._advance()}"
        if word in FUNCTIONS and self._takes("("):
            arguments = self._list(")")
            return _applied(taking(len(arguments), FUNCTIONS[word]), *arguments)
        hint = suggestion(word, [*_VARIABLES, *FUNCTIONS], 0.75) or "; put quotes around a text, and write @['a-b']"
        raise PathError(f"the filter does not know {quote(word)}{hint}")
