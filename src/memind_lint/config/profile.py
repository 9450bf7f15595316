"""A profile's values, and how a layer (an extending profile, or `[contract]`) merges into them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from memind_lint.config.value import ConfigValue
from memind_lint.core.address import KeyPath
from memind_lint.core.errors import LintError
from memind_lint.core.words import quote, suggestion

_NOT_VALUES = ("$schema", "extends", "replace", "rule-paths")
# Tables whose keys no schema can know, so that only the base can show a misspelling.
_OPEN_TABLES = ("error-codes", "shapes", "members", "open-enums", "alternatives")


class CarriedRules(NamedTuple):
    """A file or folder among a profile's `rule-paths`."""

    path: str
    is_installed: bool  # it lies in the package that the profile was named in


class Profile(dict[str, Any]):
    """A contract's values. `layers` is what the team wrote of them, base first; built-in profiles are trusted."""

    layers: tuple[ConfigValue, ...] = ()
    carried: tuple[CarriedRules, ...] = ()

    def is_own(self, *route: str) -> bool:
        """Whether the team wrote this, and not a built-in base."""
        return any(layer.has(route) for layer in self.layers)

    def mistake(self, route: KeyPath, message: str) -> LintError:
        """An error located in the last layer that wrote the route, or else in the layer that came nearest to it."""
        for depth in range(len(route), 0, -1):
            for layer in self.layers[::-1]:
                if layer.has(route[:depth]):
                    return layer.mistake(route, message)
        return self.layers[-1].mistake(route, message)


def level_of(written: str | bool) -> str:
    return written if isinstance(written, str) else "on" if written else "off"


def with_layer(base: Profile, layer: ConfigValue, is_built_in: bool = False) -> Profile:
    kept: dict[str, Any] = base
    for index, name in enumerate(layer.value.get("replace", ())):
        kept = _without(kept, name.split("."), layer.part("replace", index))
    changes = {key: value for key, value in layer.value.items() if key not in _NOT_VALUES}
    levels = changes.get("rules")
    profile = Profile(_merge(kept, changes, layer, ()))
    if isinstance(levels, dict):
        profile["rules"] = _merge_levels(kept.get("rules", {}), levels)
    profile.layers = base.layers if is_built_in else (*base.layers, layer)
    profile.carried = base.carried
    return profile


def _without(table: Any, keys: list[str], origin: ConfigValue) -> dict[str, Any]:
    first, *rest = keys
    known = table if isinstance(table, dict) else {}
    if first not in known:
        raise origin.mistake((), f"the base has no {quote(first)} to replace{suggestion(first, known)}")
    if rest:
        return {**table, first: _without(table[first], rest, origin)}
    return {key: value for key, value in table.items() if key != first}


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any], layer: ConfigValue, route: KeyPath) -> dict[str, Any]:
    """Tables merge, lists replace, and `false` removes an entry."""
    result = dict(base)
    for key, value in changes.items():
        inherited = result.get(key)
        if value is False:
            if key not in base and route and route[-1] in _OPEN_TABLES and (hint := suggestion(key, base, 0.8)):
                raise layer.mistake((*route, key), f"there is no such entry to remove{hint}")
            result.pop(key, None)
        elif isinstance(value, dict):
            # A member written as `name: string` is short for `name: {type: string}`.
            inherited = {"type": inherited} if isinstance(inherited, str) else inherited
            result[key] = _merge(inherited or {}, value, layer, (*route, key))
        else:
            result[key] = value
    return result


def _merge_levels(base: Mapping[str, str], written: Mapping[str, str | bool]) -> dict[str, str]:
    """Merges rule levels, where `false` is off. A group's new level also overrides the base's levels of its rules."""
    levels = {name: level_of(level) for name, level in written.items()}
    overridden = {name for name, level in levels.items() if level != "on"}
    kept = {name: level for name, level in base.items() if level == "off" or name.partition("/")[0] not in overridden}
    return {**kept, **levels}
