"""Refuses a profile's key that no rule would read, and a rule that is on without the key that it reads."""

from collections.abc import Collection, Sequence

from memind_lint.config.coherence import held_types
from memind_lint.config.profile import Profile
from memind_lint.config.value import ConfigValue
from memind_lint.core.words import quote

_OF_CODES = ("errors/unknown-code", "errors/code-status", "source/error-code", "source/code-status", "traffic")
_OF_LISTS = ("naming/collection", "source/collection")
_OF_TIMES = ("schema/timestamp", "source/timestamp", "traffic")
_OF_PARAMETERS = ("naming/parameter-case", "source/parameter-case")
# The rules and groups that read each key, and judge nothing without it. The first is the one to advise.
_READERS = {
    "casing.fields": ("naming/field-case", "source/field-case"),
    "casing.parameters": _OF_PARAMETERS,
    "casing.path-parameters": _OF_PARAMETERS,
    "casing.query-parameters": _OF_PARAMETERS,
    "casing.enums": ("naming/enum-case", "source/enum-case"),
    "naming.bare-identifier": ("naming/identifier", "source/identifier"),
    "naming.list-name": _OF_LISTS,
    "naming.list-suffix": _OF_LISTS,
    "prefixes": ("versioning/path-prefix",),
    "business-codes": ("envelope/business-code",),
    "request-id-header": ("envelope/request-id-header", "traffic"),
    "required-statuses": ("errors/common-responses",),
    "version-checks": ("errors/conflict",),
    "error-codes": _OF_CODES,
    "pagination": ("pagination", "traffic", "source/parameters", "source/page-result", "source/page-size-limit"),
    "pagination.max-size": ("pagination/page-size-limit", "source/page-size-limit", "traffic"),
    "pagination.figures": ("pagination/example", "traffic"),
    "shapes.success": ("envelope/success", "traffic"),
    "shapes.error": ("envelope/error", "traffic"),
    "shapes.meta": ("envelope/meta", "traffic"),
    "shapes.accepted": ("async/accepted-body", "source/accepted-body", "traffic"),
    "shapes.operation": ("operations/resource",),
    "open-enums": ("operations/open-enum", "source/open-enum-default"),
    "media-types": ("envelope/media-type", "source/media-type"),
    "bodiless": ("envelope/bodiless",),
}
_OF_BODIES = ("source/return-type", "source/envelope-shape")
# Further readers, which have something to judge without the key.
_OTHER_READERS = {
    "naming.timestamp-name": _OF_TIMES,
    "naming.timestamp-suffix": _OF_TIMES,
    "timestamps": _OF_TIMES,
    "business-codes": ("source/client-success-code", *_OF_BODIES, "traffic"),
    "error-code-at": _OF_CODES,
    "shapes.success": _OF_BODIES,
    "shapes.error": ("source/exception-handler", "source/default-errors", *_OF_BODIES, *_OF_CODES),
    "shapes.meta": _OF_BODIES,
    "shapes.page": ("pagination/page-result", "pagination/bare-list", "source/page-result", "traffic"),
    "async": ("async", "operations", "source/async-status", "source/accepted-body", "traffic"),
    "operations": ("operations",),
}


def refuse_idle_keys(profile: Profile, layers: Sequence[ConfigValue], named: Collection[str]) -> None:
    """`named` are the rules and groups that anything switches on or off. What is off, or false, is so on purpose."""
    # A built-in base names rules for code and traffic that serve several keys, and judge no document.
    shared = (name for name in profile.get("rules", ()) if name in _OF_BODIES or name.startswith("traffic/"))
    named = set(named) - {name for name in shared if not profile.is_own("rules", name)}
    groups = {name.partition("/")[0] for name in named}
    for key in _READERS | _OTHER_READERS:
        route, readers = tuple(key.split(".")), (*_READERS.get(key, ()), *_OTHER_READERS.get(key, ()))
        is_set = ConfigValue(profile, "", "").has(route)
        written = [layer.part(*route) for layer in layers if layer.has(route)]
        is_read = any(one in named or one in groups or one.partition("/")[0] in named for one in readers)
        is_read |= key == "prefixes" and "versioning" not in groups  # a profile may leave the whole group out
        if is_set and written and written[-1].value and not (is_read or _is_held(profile, route)):
            raise written[-1].mistake((), f'no rule that is on reads this; add "{readers[0]}: on" under "rules"')
    _refuse_idle_rules(profile, layers)


def _is_held(profile: Profile, route: tuple[str, ...]) -> bool:
    """Whether a shape is a member of another, whose rule then judges it. The envelopes leave `meta` to its own."""
    is_shape = route[0] == "shapes" and route[1] != "meta"
    return is_shape and any(route[1] in held_types(shape) for shape in profile["shapes"].values())


def _refuse_idle_rules(profile: Profile, layers: Sequence[ConfigValue]) -> None:
    def is_stated(key: str) -> bool:
        route = tuple(key.split("."))
        is_removed = any(layer.has(route[:1]) and layer.value[route[0]] is False for layer in layers)
        return is_removed or any(one.has(route) for one in (ConfigValue(profile, "", ""), *layers))

    for rule, level in profile.get("rules", {}).items():
        keys = [key for key, readers in _READERS.items() if rule in readers and ("/" in rule or rule == key)]
        keys += ["shapes.page"] * (rule == "pagination")
        is_own = any(layer.has(("rules", rule)) for layer in layers)
        if keys and is_own and level != "off" and not any(map(is_stated, keys)):
            message = f"this rule has nothing to judge by; add {quote(keys[0])}, or switch it off"
            raise profile.mistake(("rules", rule), message)
