"""The rules that a ruleset comes to for one file, once `extends` and `overrides` are applied in Spectral's way."""

import os
from collections.abc import Mapping
from copy import copy
from typing import Any
from urllib.parse import unquote

from memind_lint.config.value import ConfigValue
from memind_lint.core.address import KeyPath, pointer
from memind_lint.core.finding import Severity
from memind_lint.core.words import quote, suggestion
from memind_lint.load.workspace.paths import relative_name
from memind_lint.spectral import globs
from memind_lint.spectral.ruleset_file import Definition

_SEVERITIES: dict[Any, Severity | None] = {
    "error": "error",
    "warn": "warning",
    "info": "info",
    "hint": "info",
    "off": None,
    0: "error",
    1: "warning",
    2: "info",
    3: "info",
    -1: None,
}
# Names of Spectral 5 that it still takes.
_RENAMED = {
    **{
        f"oas2-valid-{one}-example": "oas2-valid-schema-example"
        for one in ("parameter", "response-schema", "definition")
    },
    **{f"oas3-valid-oas-{one}-example": "oas3-valid-media-example" for one in ("parameter", "content", "header")},
    **{f"oas3-valid-{one}-schema-example": "oas3-valid-schema-example" for one in ("header", "parameter")},
    "oas2-valid-response-example": "oas2-valid-media-example",
    "oas3-unused-components-schema": "oas3-unused-component",
}


class RuleSpec:
    """A rule of a ruleset. A later definition of it replaces only the keys that it has."""

    def __init__(self, name: str, owner: Definition) -> None:
        self.name = name
        self.owner = owner
        self.keys: dict[str, Any] = {"formats": owner.formats, "severity": "warn"}
        self.is_on = True
        self.is_switched = False  # whether a team has said how severe it is, or that it is off
        self.by_pointer: list[tuple[str, str, Severity | None]] = []  # a pattern for files, a pointer, its severity

    def define(self, written: ConfigValue, functions: Mapping[str, str], definition: Definition) -> None:
        self.keys = self.keys | written.value
        self.written, self.functions, self.aliases = written, functions, definition.aliases
        self.is_built_in = definition.is_built_in
        self.is_on = True

    @property
    def severity(self) -> Severity | None:
        return _SEVERITIES[self.keys["severity"]]

    @property
    def reports(self) -> bool:
        """Whether the rule can give a finding anywhere."""
        return bool(self.is_on and self.severity) or any(severity for _, _, severity in self.by_pointer)

    @property
    def same_as(self) -> list[str]:
        """The ids of our own rules that look for the same fault."""
        return self.keys.get("x-same-as", []) if self.is_built_in else []


Rules = dict[str, RuleSpec]


class Ruleset:
    """`base` holds the rules that every ruleset has."""

    def __init__(self, path: str, definition: Definition, base: Definition) -> None:
        self._folder = os.path.dirname(path)
        self._definition = definition._replace(parents=((base, None), *definition.parents))
        self._merged: dict[tuple[int, str | None], tuple[Definition, Rules, set[str]]] = {}
        self._by_overrides: dict[tuple[tuple[int, str], ...], Rules] = {}
        self.rules = self._overridden(())
        for files, override in definition.overrides:
            for written in files.items():
                try:
                    globs.choices(written.value.partition("#")[0])
                except globs.GlobError as error:
                    raise written.mistake((), str(error)) from None
            if any("#" in one for one in files.value) and not _only_sets_severities(override):
                raise files.mistake((), 'with a "#" pointer, an override can only set severities; split it in two')

    def variants(self) -> list[Rules]:
        """The ruleset's rules under each override in turn."""
        overrides = enumerate(self._definition.overrides)
        return [self._overridden(tuple((index, one) for one in files.value)) for index, (files, _) in overrides]

    def rules_for(self, path: str) -> Rules:
        return self._overridden(
            tuple(
                (index, pattern)
                for index, (files, _) in enumerate(self._definition.overrides)
                for pattern in files.value
                if self._covers(pattern.partition("#")[0], path)
            )
        )

    def severity_at(self, rule: RuleSpec, path: str, route: KeyPath, usual: Severity | None) -> Severity | None:
        """The longest pointer wins, and of equal ones the last."""
        place, longest = pointer(route) + "/", 0
        for pattern, prefix, severity in rule.by_pointer:
            if len(prefix) >= longest and place.startswith(prefix + "/") and self._covers(pattern, path):
                usual, longest = severity, len(prefix)
        return usual

    def _covers(self, pattern: str, path: str) -> bool:
        try:
            return globs.matches(relative_name(path, self._folder), pattern)
        except ValueError:  # on another drive
            return False

    def _overridden(self, matched: tuple[tuple[int, str], ...]) -> Rules:
        if matched not in self._by_overrides:
            definition, overrides = self._definition, self._definition.overrides
            if whole := [overrides[index][1] for index in dict.fromkeys(at for at, one in matched if "#" not in one)]:
                definition = _with_overrides(definition, whole)
            rules = self._by_overrides[matched] = _copied(self._merge(definition, None)[1])
            for index, pattern in matched:
                files, mark, place = pattern.partition("#")
                for name, (written, _) in (overrides[index][1].rules or {}).items() if mark else ():
                    if rule := rules.get(name):
                        rule.by_pointer = [*rule.by_pointer, (files, unquote(place), _SEVERITIES[written.value])]
        return self._by_overrides[matched]

    def _merge(self, definition: Definition, level: str | None) -> tuple[Definition, Rules, set[str]]:
        """With the prefixes of the rules that it takes from rulesets for other kinds of document."""
        if (id(definition), level) not in self._merged:
            rules: Rules = {}
            foreign = {definition.foreign_prefix} if definition.foreign_prefix else set()
            for parent, own_level in definition.parents:
                _, inherited, prefixes = self._merge(parent, own_level)
                rules |= _copied(inherited)
                foreign |= prefixes
            for rule in rules.values() if level else ():
                rule.is_on = _is_on_at(rule, level)
            for name, (written, functions) in (definition.rules or {}).items():
                applied = _apply(rules, name, written, functions, definition, foreign)
                if applied and (level or applied.owner is definition):
                    applied.is_on = _is_on_at(applied, level)
            self._merged[id(definition), level] = definition, rules, foreign
        return self._merged[id(definition), level]


def _copied(rules: Rules) -> Rules:
    return {name: copy(rule) for name, rule in rules.items()}


def _is_on_at(rule: RuleSpec, level: str | None) -> bool:
    return level == "all" or (level != "off" and rule.keys.get("recommended", True))


def _apply(
    rules: Rules,
    name: str,
    written: ConfigValue,
    functions: Mapping[str, str],
    definition: Definition,
    foreign: set[str],
) -> RuleSpec | None:
    value = written.value
    if isinstance(value, dict):
        rule = rules[name] = rules.get(name) or RuleSpec(name, definition)
        rule.define(written, functions, definition)
        rule.is_switched = rule.is_switched or ("severity" in value and not definition.is_built_in)
    elif found := rules.get(name) or rules.get(_RENAMED.get(name, "")):
        rule = found
        rule.keys = rule.keys if isinstance(value, bool) else rule.keys | {"severity": value}
        rule.is_on = value is not False and value != "off"
        rule.is_switched = rule.is_switched or value is not True
    elif name.startswith(tuple(foreign)) or name == "parser":
        return None
    else:
        hint = suggestion(name, rules, 0.75) or "; remove this line, or extend the ruleset that has it"
        raise written.mistake((), f"there is no rule {quote(name)} to switch{hint}")
    if definition.url and "documentationUrl" not in rule.keys:
        rule.keys = rule.keys | {"documentationUrl": f"{definition.url}#{name}"}
    return rule


def _only_sets_severities(override: Definition) -> bool:
    return bool(override.rules) and all(type(one.value) in (str, int) for one, _ in (override.rules or {}).values())


def _with_overrides(definition: Definition, overrides: list[Definition]) -> Definition:
    """The overrides become one ruleset, in which the last word on each rule stands, and which extends the rest."""
    parents, formats, aliases = definition.parents, definition.formats, dict(definition.aliases)
    rules: dict[str, tuple[ConfigValue, Mapping[str, str]]] = {}
    for override in overrides:
        parents = (definition.parents[0], *override.parents) if override.parents else parents
        formats = formats if override.formats is None else override.formats
        aliases |= override.aliases
        rules |= override.rules or {}
    if rules and definition.rules is not None:
        parents = (*parents, (definition, None))
    return Definition(parents, rules or definition.rules, aliases, formats, definition.url)
