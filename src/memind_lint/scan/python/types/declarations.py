"""A field or a parameter as it is declared: its type, its default, and the calls that describe it."""

from collections.abc import Iterator
from copy import copy

from memind_lint.core.cached import cached_property
from memind_lint.scan.keywords import NO_KEYWORDS, Keywords
from memind_lint.scan.python.evaluate.classes import FIELD_MAKERS
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Alias,
    Arguments,
    Instance,
    LazyValue,
    Subscripted,
    Unevaluated,
    Value,
    foreign_name,
    is_none,
)
from memind_lint.scan.python.types.limits import limits_of, plain_json
from memind_lint.scan.wire_type import WireType

# The calls whose first argument is the default, and those that take it only by name.
_DEFAULT_FIRST = (*FIELD_MAKERS, "Path", "Header", "Cookie", "Body", "Form", "File")
_DEFAULT_NAMED = (
    "Parameter", "QueryParameter", "PathParameter", "HeaderParameter", "CookieParameter", "BodyKwarg", "P",
    "computed_field",
)  # fmt: skip
_MARKERS = {*_DEFAULT_FIRST, *_DEFAULT_NAMED}
_NO_DEFAULT = ("Required", "PydanticUndefined", "Undefined", "MISSING", "NODEFAULT", "NOTHING", "Empty")
_NOT_MARKERS = ("pathlib", "anyio")  # they have a `Path` too
_MOST_ALIASES = 8


class Declaration:
    def __init__(self, annotation: LazyValue, default: LazyValue | None, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self.annotation = evaluator.annotation(annotation)
        self.type = self.annotation  # and then without `Annotated` and aliases
        self.markers = list(self._metadata())  # outermost first
        self.assigned = evaluator.force(default) if default else None
        self.assigns_marker = bool(self.assigned and _settings_of(self.assigned))
        if self.assigned and self.assigns_marker:
            self.markers.insert(0, self.assigned)
            self.assigned = None
        self.settings = [given for one in self.markers if (given := _settings_of(one))]
        self._keywords: dict[WireType, Keywords] = {}

    def _metadata(self) -> Iterator[Value]:
        evaluator = self._evaluator
        for _ in range(_MOST_ALIASES):
            declared = self.type
            generic = declared.generic if isinstance(declared, Subscripted) else declared
            if isinstance(generic, Alias) and generic.definition.annotation is not None:
                frame = generic.frame.inner(generic.definition)
                self.type = evaluator.annotation(Unevaluated(generic.definition.annotation, frame))
            elif isinstance(generic, Subscripted) and generic is not declared:
                self.type = generic
            elif isinstance(declared, Subscripted) and is_annotated(declared):
                yield from map(evaluator.force, reversed(declared.arguments[1:]))
                self.type = evaluator.annotation(declared.arguments[0])
            else:
                return

    def between(self, before: list[Arguments], after: list[Arguments]) -> "Declaration":
        """This declaration with further options, which rank above and below its own."""
        other = copy(self)
        other.settings, other._keywords = [*before, *self.settings, *after], {}
        return other

    @property
    def is_whole(self) -> bool:
        """Whether every option is in sight, as it is not in `Field(**options)`."""
        return all(one.named.is_whole for one in self.settings)

    def option(self, *names: str) -> LazyValue | None:
        """The first of these options that is set."""
        for name in names if self.settings else ():
            for one in self.settings:
                if (given := one.named.entries.get(name)) and not is_none(self._evaluator.force(given)):
                    return given
        return None

    @cached_property
    def default(self) -> Value | None:
        """None if it has no default; `UNKNOWN` if a factory makes it."""
        found = [self.assigned] if self.assigned else []
        for marker in self.markers:
            if given := _settings_of(marker):
                stated = given.get("default", None if foreign_name(marker) in _DEFAULT_NAMED else 0)
                found += [self._evaluator.force(stated)] if stated else []
        found = [one for one in found if self._evaluator.constant(one) is not ...]
        made = UNKNOWN if self.option("default_factory", "factory") else None
        return next((one for one in found if foreign_name(one) not in _NO_DEFAULT), made)

    def keywords(self, schema: WireType) -> Keywords:
        """The declaration's limits and its default. Each subclass, and each route with a dependency, asks again."""
        if schema not in self._keywords:
            self._keywords[schema] = self._find_keywords(schema)
        return self._keywords[schema]

    def _find_keywords(self, schema: WireType) -> Keywords:
        found, default = limits_of(self.markers, schema, self._evaluator), self.default
        if default is None:
            return found | (NO_KEYWORDS if self.is_whole else Keywords({}, frozenset(("default", "required"))))
        if is_none(default):  # which is not validated, and so may be sent whatever the type
            return found | (NO_KEYWORDS if schema.declares_null else Keywords({}, frozenset(("nullable",))))
        value = plain_json(default, self._evaluator)
        return found | (Keywords({}, frozenset(("default",))) if value is UNKNOWN else Keywords({"default": value}))


def is_annotated(value: Value) -> bool:
    """`Annotated[int, ...]`, or Ninja's `QueryEx[int, P(...)]` and its like."""
    return foreign_name(value) in ("Annotated", "QueryEx", "PathEx", "HeaderEx", "CookieEx", "BodyEx", "FormEx")


def _settings_of(marker: Value) -> Arguments | None:
    if not isinstance(marker, Instance) or getattr(marker.of, "library", "") in _NOT_MARKERS:
        return None
    return marker.arguments if foreign_name(marker) in _MARKERS else None
