"""Refuses a profile's key that no rule would read, and a rule that is on without the key that it reads."""

from collections.abc import Collection, Sequence

from memind_lint.config.profile import Profile
from memind_lint.config.value import ConfigValue
from memind_lint.core.words import quote

_BODIES = ("envelope", "errors", "pagination", "async", "operations", "traffic", "source/return-type",
           "source/envelope-shape", "source/exception-handler", "source/page-result", "source/accepted-body",
           "source/error-code", "source/code-status", "source/default-errors")  # fmt: skip
_OF_PARAMETERS = ("naming/parameter-case", "source/parameter-case")
# The rules and groups that read each key. The first is the one to advise.
_READERS = {
    "casing.fields": ("naming/field-case", "source/field-case"),
    "casing.parameters": _OF_PARAMETERS,
    "casing.path-parameters": _OF_PARAMETERS,
    "casing.query-parameters": _OF_PARAMETERS,
    "casing.enums": ("naming/enum-case", "source/enum-case"),
    "naming.bare-identifier": ("naming/identifier", "source/identifier"),
    "required-statuses": ("errors/common-responses",),
    "version-checks": ("errors/conflict",),
    "error-codes": ("errors/unknown-code", "errors/code-status", "source/error-code", "source/code-status", "traffic"),
    "pagination": ("pagination", "traffic", "source/parameters", "source/page-result", "source/page-size-limit"),
    "shapes": _BODIES,
    "media-types": ("envelope/media-type", "source/media-type"),
    "bodiless": ("envelope/bodiless",),
    "timestamps": ("schema/timestamp", "traffic"),
}
_OPTIONAL = ("shapes", "timestamps")  # their rules have something to judge without them


def refuse_idle_keys(profile: Profile, layers: Sequence[ConfigValue], named: Collection[str]) -> None:
    """`named` are the rules and groups that anything switches on or off. What is off, or false, is so on purpose."""
    groups = {name.partition("/")[0] for name in named}
    for key, readers in _READERS.items():
        route = tuple(key.split("."))
        is_set = ConfigValue(profile, "", "").has(route)
        written = [layer.part(*route) for layer in layers if layer.has(route)]
        is_read = any(one in named or one in groups or one.partition("/")[0] in named for one in readers)
        if is_set and written and written[-1].value and not is_read:
            raise written[-1].mistake((), f'no rule that is on reads this; add "{readers[0]}: on" under "rules"')
    _refuse_idle_rules(profile, layers)


def _refuse_idle_rules(profile: Profile, layers: Sequence[ConfigValue]) -> None:
    def is_stated(key: str) -> bool:
        route = tuple(key.split("."))
        is_removed = any(layer.has(route[:1]) and layer.value[route[0]] is False for layer in layers)
        return key in _OPTIONAL or is_removed or any(one.has(route) for one in (ConfigValue(profile, "", ""), *layers))

    for rule, level in profile.get("rules", {}).items():
        keys = [key for key, readers in _READERS.items() if rule in readers and "/" in rule]
        is_own = any(layer.has(("rules", rule)) for layer in layers)
        if keys and is_own and level != "off" and not any(map(is_stated, keys)):
            message = f"this rule has nothing to judge by; add {quote(keys[0])}, or switch it off"
            raise profile.mistake(("rules", rule), message)
