"""A model's field as it travels: its type after any serialiser, its limits, and whether it is always there."""

from collections.abc import Callable, Mapping

from memind_lint.core.cached import cached_property
from memind_lint.scan import wire_type
from memind_lint.scan.keywords import Keywords
from memind_lint.scan.python.evaluate.classes import Class
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    Arguments,
    DictValue,
    Function,
    LazyValue,
    Unevaluated,
    Value,
    arguments_of,
    foreign_name,
)
from memind_lint.scan.python.types.library_types import (
    BINARY,
    FORMATTED,
)
from memind_lint.scan.python.types.limits import ANY_LIMITS, limited, stated_limits
from memind_lint.scan.python.types.models import Direction, ModelField, Models, is_pydantic
from memind_lint.scan.wire_type import ANYTHING, NOT_JSON, NULL, WireField, WireType

Bound = Mapping[str, WireType]  # what type variables stand for

MAY_BE_ABSENT = Keywords({}, frozenset(("required",)))
_LENGTHS = {"minLength": "str_min_length", "maxLength": "str_max_length"}
# The settings that send times as numbers, and the formats that each of them affects.
_NUMERIC_TIMES = {"ser_json_timedelta": ["duration"], "ser_json_temporal": ["duration", "date-time", "date", "time"]}


class WireFields:
    """Reads the fields of one model, in one direction."""

    def __init__(
        self,
        evaluator: Evaluator,
        models: Models,
        of_type: Callable[[LazyValue | None, Direction, Bound], WireType],
        cls: Class,
        direction: Direction,
    ) -> None:
        self._evaluator, self._models, self._of_type = evaluator, models, of_type
        self._cls, self._direction = cls, direction
        self._config = config = models.configs.of(cls).entries
        self._lengths = {keyword: config[key] for keyword, key in _LENGTHS.items() if key in config}

    def of(self, field: ModelField, name: str, bound: Bound) -> WireField:
        declaration, is_input = field.declaration, self._direction == "in"
        schema = self._of_type(declaration.annotation, self._direction, bound)
        sent = schema if is_input else self._as_sent(field.name, schema, bound)
        keywords = declaration.keywords(schema) if sent is schema else Keywords({}, ANY_LIMITS.unknown | {"default"})
        if self._lengths and "string" in sent.types:
            keywords = stated_limits(self._lengths, sent, self._evaluator) | keywords
        required = self._is_required(field, sent)
        return WireField(
            name,
            field.address,
            BINARY if sent is NOT_JSON else sent,
            required=required is not False,
            keywords=keywords | MAY_BE_ABSENT if required is None else keywords,
            hidden=foreign_name(declaration.type) == "SkipJsonSchema",
            unused_alias=lambda: None if is_input else self._models.wire_name(self._cls, field, "out"),
        )

    def _is_required(self, field: ModelField, schema: WireType) -> bool | None:
        """Whether a field must be received, or is always sent. None if that cannot be told."""
        cls, declaration, configs = self._cls, field.declaration, self._models.configs
        if "TypedDict" in cls.base_names:
            is_total = self._evaluator.constant(configs.class_keywords(field.owner).get("total")) is not False
            return {"Required": True, "NotRequired": False}.get(foreign_name(declaration.type), is_total)
        default = declaration.default
        if self._direction != "in":
            omits = default and (foreign_name(default) == "UNSET" or self._config.get("omit_defaults"))
            return not (omits or declaration.option("exclude_if"))
        if not default and schema.declares_null and is_pydantic(cls) and not declaration.settings:
            return {1: False, 2: True}.get(configs.pydantic_version(cls) or 0)
        return not default

    def _as_sent(self, name: str, declared: WireType, bound: Bound) -> WireType:
        """A field's type after its model's serialisers and encoders."""
        for method, given, names in self._serialisers:
            if not given or None in names:
                return wire_type.UNKNOWN
            if names & {name, "*"}:
                return serialised(
                    declared, method, given, lambda one: self._of_type(one, self._direction, bound), self._evaluator
                )
        if (encoded := self._encoded) is None:
            return wire_type.UNKNOWN
        held = (one for branch in declared.branches for one in (branch, *branch.arguments))
        return declared if not encoded or encoded.isdisjoint(held) else wire_type.UNKNOWN

    @cached_property
    def _serialisers(self) -> list[tuple[Function, Arguments | None, set[str | None]]]:
        """Each with its decorator's arguments, and the fields that those name."""
        found = []
        for method, mark in self._models.methods(self._cls, "field_serializer"):
            given = arguments_of(mark, "field_serializer")
            found.append((method, given, set(map(self._evaluator.text, given.positional if given else ()))))
        return found

    @cached_property
    def _encoded(self) -> set[WireType] | None:
        """The types that the model's settings send in another form; None if they cannot be listed."""
        evaluator, config = self._evaluator, self._config
        found = {
            FORMATTED[one]
            for key, formats in _NUMERIC_TIMES.items()
            if key in config and evaluator.text(config[key]) != "iso8601"
            for one in formats
        }
        if "json_encoders" in config:
            if not isinstance(table := evaluator.force(config["json_encoders"]), DictValue):
                return None
            found.update(self._of_type(key, self._direction, {}) for key, _ in table.others)
        return found


def serialised(
    declared: WireType,
    function: Value,
    given: Arguments,
    of_type: Callable[[LazyValue | None], WireType],
    evaluator: Evaluator,
) -> WireType:
    """What a serialiser sends in the place of a declared type: the type that it says it returns."""
    result = given.get("return_type")
    if not result and isinstance(function, Function) and function.definition.annotation is not None:
        result = Unevaluated(function.definition.annotation, function.frame)
    wire = of_type(result or (function if foreign_name(function) == "str" else None))
    wire = wire_type.UNKNOWN if wire is ANYTHING else limited(wire, ANY_LIMITS)
    skips_null = "unless-none" in (evaluator.text(given.get("when_used")) or "")
    return wire_type.union_of([wire, NULL]) if skips_null and declared.declares_null else wire
