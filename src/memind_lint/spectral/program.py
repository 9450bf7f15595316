"""A ruleset's rules made ready for one kind of document: their paths parsed, and their functions bound."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any, NamedTuple

from memind_lint.config.value import ConfigValue
from memind_lint.core.address import KeyPath
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote, quoted, suggestion
from memind_lint.spectral.calls import Check
from memind_lint.spectral.functions import CORE, lost_references
from memind_lint.spectral.javascript.patterns import PatternError
from memind_lint.spectral.javascript.values import CONTAINERS, UNDEFINED, member
from memind_lint.spectral.jsonpath.filters import PathError
from memind_lint.spectral.jsonpath.paths import Path, parse_path
from memind_lint.spectral.jsonpath.walk import Match, SelectionError, Selector
from memind_lint.spectral.ruleset import RuleSpec
from memind_lint.spectral.view import Shared

_FIELD_KEYS = re.compile(r"""\[(?:'([^']*)'|"([^"]*)"|([^\]]*))\]|([^.\[\]]+)""").finditer
_MOST_PATHS = 1000  # that the aliases in one rule may come to


class Then(NamedTuple):
    written: ConfigValue
    check: Check | None  # None for a function in JavaScript
    script: str | None  # and then its file
    field: str | None
    keys: KeyPath  # of a plain field
    selector: Selector | None  # of a field that is a path

    def targets(self, matches: list[Match], shared: Shared) -> list[Match]:
        """What its function is called on."""
        if self.field is None:
            return matches
        if len(self.keys) == 1 and self.field == self.keys[0]:
            key, keys = self.field, self.keys
            return [(at + keys, member(one, key)) if type(one) in CONTAINERS else (at, one) for at, one in matches]
        return [
            (route + keys, one)
            for route, value in matches
            for keys, one in self._within(value, shared) or [((), UNDEFINED)]
        ]

    def _within(self, value: Any, shared: Shared) -> list[Match]:
        if type(value) not in CONTAINERS:
            return [((), value)]
        if self.selector:
            try:
                return self.selector.select(value, shared)[0]
            except SelectionError as error:
                raise self.written.mistake(("field",), str(error)) from None
        if self.field == "@key":
            return [((key,), key) for key in (value if type(value) is dict else map(str, range(len(value))))]
        is_one_key = type(value) is dict and self.field in value
        return [(self.keys, value[self.field] if is_one_key else reduce(member, self.keys, value))]


class Compiled(NamedTuple):
    rule: RuleSpec
    paths: list[int]  # positions among the selector's paths
    then: list[Then]


class Program:
    """The rules that see the resolved document, or those that see it as it is written."""

    def __init__(self, rules: Iterable[RuleSpec], formats: frozenset[str]) -> None:
        self.rules: list[Compiled] = []
        self.notes: list[str] = []
        paths: list[Path] = []
        numbers: dict[tuple[str, bool], int] = {}
        for rule in rules:
            then = [_then(rule, written) for written in rule.written.part("then").one_or_many()]
            on_each_route = any(one.script or one.written.value.get("x-reads-route") for one in then)
            for one in (one.written.value for one in then if not rule.is_built_in):
                if lost := one["function"] == "schema" and lost_references(one["functionOptions"]):
                    if not rule.keys.get("resolved", True):  # Spectral fails every value
                        cause = f"{quoted(lost)} cannot be followed; write that part into the ruleset"
                        raise rule.written.mistake(("then",), cause)
                    self.notes.append(
                        f"As in Spectral, the schema of the rule {quote(rule.name)} passes everything, since "
                        f"{quoted(lost)} cannot be followed; to have it checked, write that part into the ruleset."
                    )
            own = []
            for given in rule.written.part("given").one_or_many():
                for text in _without_aliases(given.value, given, rule, formats):
                    if (text, on_each_route) not in numbers:
                        numbers[text, on_each_route] = len(paths)
                        paths.append(_parsed(text, given))
                    own.append(numbers[text, on_each_route])
                    if dead := paths[own[-1]].dead_names:
                        self.notes.append(
                            f"As in Spectral, the rule {quote(rule.name)} never looks at {quoted(dead, 'or')}; "
                            "to have them checked, write the list in its path without spaces and quotes."
                        )
            self.rules.append(Compiled(rule, list(dict.fromkeys(own)), then))
        self.selector = Selector(paths, [number for (_, on_each_route), number in numbers.items() if on_each_route])


def _parsed(text: str, written: ConfigValue, is_lenient: bool = False) -> Path:
    try:
        return parse_path(text, is_lenient)
    except PathError as error:
        raise written.mistake((), str(error)) from None


def _without_aliases(text: str, written: ConfigValue, rule: RuleSpec, formats: frozenset[str]) -> Iterator[str]:
    pending: list[tuple[str, tuple[str, ...]]] = [(text, ())]
    for text, trail in pending:
        if not (alias := re.match(r"#([\w-]*)", text)):
            yield text
            continue
        if (name := alias[1]) not in rule.aliases:
            hint = suggestion(name, rule.aliases) or '; define it under "aliases" in the same file'
            raise written.mistake((), f"there is no alias {quote(name)}{hint}")
        if name in trail or len(pending) > _MOST_PATHS:
            cause = "leads back to itself" if name in trail else f"stands for more than {_MOST_PATHS} paths"
            raise written.mistake((), f"the alias {quote(name)} {cause}; write its paths out")
        paths = rule.aliases[name]
        if type(paths) is dict:
            fitting = [one["given"] for one in paths["targets"] if fits(one["formats"], formats)]
            paths = fitting[-1] if fitting else []
        pending += [(path + text[alias.end() :], (*trail, name)) for path in paths]


def fits(wanted: Iterable[str] | None, formats: frozenset[str]) -> bool:
    return wanted is None or any(name.replace(".", "_") in formats for name in wanted)


def _then(rule: RuleSpec, written: ConfigValue) -> Then:
    name, field = written.value["function"], written.value.get("field")
    functions = CORE
    if rule.is_built_in and name not in CORE:
        from memind_lint.spectral.oas import FUNCTIONS as functions
    if name not in functions and name not in rule.functions:
        hint = suggestion(name, [*CORE, *rule.functions], 0.75) or '; list its file under "functions"'
        raise written.mistake(("function",), f"there is no function {quote(name)}{hint}")
    try:
        check = functions[name](written.value.get("functionOptions")) if name in functions else None
    except PatternError as error:
        raise written.mistake(("functionOptions",), f"{error}; correct it") from None
    except LintError as error:
        raise written.mistake(("functionOptions",), str(error)) from None
    script = None if check else rule.functions[name]
    if field and field.startswith("$"):
        path = field if field[1:2] in ("", ".", "[") else f"$.{field}"  # `$ref` is a path of one step
        return Then(written, check, script, field, (), Selector([_parsed(path, written.part("field"), True)], [0]))
    keys = () if field in (None, "@key") else tuple(key[key.lastindex or 0] for key in _FIELD_KEYS(field)) or (field,)
    return Then(written, check, script, field, keys, None)
