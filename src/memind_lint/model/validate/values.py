"""Whether a schema accepts a value, by OpenAPI's reading of JSON Schema.

The descent is ours, because OpenAPI changes it: `nullable`, `readOnly` and `writeOnly`, discriminators, and parts
that are unknown. It costs the size of the value, not that of all the schema reaches. The keywords that judge a single
value are left to the JSON Schema library, through `assertions`.
"""

from functools import cache
from typing import Any, NamedTuple

from memind_lint.core.address import KeyPath
from memind_lint.core.words import article, joined, quote, quoted
from memind_lint.model.schema.contradictions import is_contradicted
from memind_lint.model.schema.json_types import has_type, json_type
from memind_lint.model.schema.keywords import HIDDEN_BY
from memind_lint.model.schema.schema import Schema
from memind_lint.model.validate import assertions
from memind_lint.model.validate.official_schemas import META_SCHEMA
from memind_lint.model.validate.patterns import matches
from memind_lint.model.validate.unevaluated import UNEVALUATED, unevaluated

_MOST_TRIALS = 500  # of one value, against the variants of nested unions
_SPECIAL = frozenset((
    "additionalProperties", "patternProperties", "unevaluatedProperties", "propertyNames", "dependentSchemas",
    "contains", "unevaluatedItems", "not", "if",
))  # fmt: skip


class Mismatch(NamedTuple):
    """One way in which a value breaks its schema."""

    route: KeyPath  # within the value
    keyword: str  # the one that failed; `false` for a schema that allows nothing
    complaint: str  # the end of a sentence, which never quotes the value
    missing: tuple[str, ...] = ()  # the required members that are absent
    cause: tuple[Any, Schema] | None = None  # the value and its schema, where the schema may be to blame

    @property
    def complaint_with_value(self) -> str:
        if self.cause and self.keyword in ("enum", "format"):
            return f"is {quote(self.cause[0])}, which {self.complaint}"
        return self.complaint


class Validation:
    __slots__ = ("date_times", "faults", "unsure")

    def __init__(self) -> None:
        self.faults: list[Mismatch] = []
        self.date_times: list[tuple[KeyPath, str]] = []  # the date-time strings in the value
        self.unsure = False  # some part could not be judged

    @property
    def own_faults(self) -> list[Mismatch]:
        """The faults other than those that are mended in a schema which contradicts itself."""
        return self.faults and [one for one in self.faults if not (one.cause and is_contradicted(*one.cause))]


def judge(value: Any, schema: Schema, direction: str | None = None) -> Validation:
    """`direction` is `request`, `response`, or None where the value may travel either way."""
    validation = Validation()
    try:
        _Judge(direction).check(value, schema, (), validation)
    except RecursionError:
        validation.faults.clear()
        validation.unsure = True
    return validation


class _Constraints:
    """What a flattened schema asks of a value, gathered once and cached on the schema."""

    __slots__ = (
        "access",
        "assertions",
        "is_date_time",
        "known",
        "nothing",
        "settled_types",
        "special",
        "types",
        "unions",
    )

    def __init__(self, schema: Schema) -> None:
        self.known = schema.known
        self.types = schema.declared_types
        self.unions = schema.unions
        self.nothing = self.is_date_time = False
        self.assertions: list[assertions.Assertions] = []
        self.special: list[Schema] = []
        self.access: tuple[str, ...] = ()
        for layer in schema.layers:
            if "readOnly" in layer.raw or "writeOnly" in layer.raw:
                self.access += tuple(keyword for keyword in HIDDEN_BY[None] if layer.raw.get(keyword) is True)
            self.nothing |= layer.allows_nothing
            self.is_date_time |= layer.raw.get("format") == "date-time"
            if found := assertions.of(layer.raw):
                self.assertions.append(found)
            if layer.parts and not _SPECIAL.isdisjoint(layer.parts):
                self.special.append(layer)
        if not self.known and any(member.raw.get("$ref") == META_SCHEMA for member in schema.members):
            self.assertions.append(assertions.of_meta_schema())
        # Most values are scalars of which only the type is asked.
        asks_more = self.nothing or self.assertions or self.special or self.unions or not self.known
        self.settled_types = () if asks_more else _scalar_classes(self.types)
        schema.constraints = self


@cache
def _scalar_classes(types: frozenset[str] | None) -> tuple[type, ...]:
    return tuple(type(sample) for sample in ("", True, 1, 0.5) if types is None or has_type(sample, types))


class _Judge:
    def __init__(self, direction: str | None) -> None:
        self.direction = direction
        self.hidden_by = HIDDEN_BY[direction][0]
        self.trials: dict[tuple[KeyPath, Schema], Validation] = {}
        self.trials_at: dict[KeyPath, int] = {}

    def check(self, value: Any, schema: Schema, route: KeyPath, validation: Validation) -> None:
        constraints = schema.constraints or _Constraints(schema)
        if type(value) in constraints.settled_types:
            return
        if not constraints.known:
            validation.unsure = True  # the keywords that can be read may still reject it
        if constraints.nothing and not (value is None and schema.nullable):
            validation.faults.append(Mismatch(route, "false", "is not allowed"))
            return
        if value is None:
            if not schema.nullable:
                validation.faults.append(Mismatch(route, "nullable", "is null, but its schema is not nullable"))
                return
            if schema.has("nullable", "x-nullable", "oneOf", "anyOf"):
                validation.unsure |= schema.has("oneOf")  # several variants may allow null
                return  # these speak for whatever stands beside them
        elif constraints.types is not None and not has_type(value, constraints.types):
            wanted = joined(map(article, sorted(constraints.types) or ["null"]), "or")
            is_quoted = type(value) is str and value.lstrip().startswith(("{", "["))
            actual = "JSON in quotes" if is_quoted else article(json_type(value))
            validation.faults.append(
                Mismatch(route, "type", f"is {actual}, but must be {wanted}", cause=(value, schema))
            )
            return
        for assertion in constraints.assertions:
            if keyword := assertion.failed_keyword(value):
                validation.faults.append(Mismatch(route, keyword, assertion.complaint(keyword), cause=(value, schema)))
                return
            if keyword is None:
                validation.unsure = True
        kind = type(value)
        if kind is dict:
            self.check_members(value, schema, route, validation)
        elif kind is list:
            self.check_items(value, schema, route, validation)
        elif constraints.is_date_time and kind is str:
            validation.date_times.append((route, value))
        for layer in constraints.special:
            self.check_logic(value, layer, route, validation)
            if kind is dict:
                self.check_other_members(value, layer, route, validation)
            if UNEVALUATED.get(kind, "") in layer.parts:
                self.check_unevaluated(value, layer, route, validation)
        for layer, keyword in constraints.unions:
            self.check_union(value, layer, keyword, route, validation)

    def check_members(self, value: dict[str, Any], schema: Schema, route: KeyPath, validation: Validation) -> None:
        fields = schema.fields
        if not value.keys() >= schema.required:
            missing = [name for name in sorted(schema.required) if name not in value and not self.excused(schema, name)]
            if missing:
                validation.faults.append(
                    Mismatch(route, "required", f"lacks the required {quoted(missing)}", (*missing,))
                )
        for name, member in value.items():
            if (field := fields.get(name)) is not None:
                self.check(member, field.schema, route + (name,), validation)
                if self.direction and self.hidden_by in field.schema.constraints.access:
                    fault = f"is {self.hidden_by}, so a {self.direction} does not carry it"
                    validation.faults.append(Mismatch(route + (name,), self.hidden_by, fault))

    def excused(self, schema: Schema, name: str) -> bool:
        """A required member may be absent if it is a file, does not travel this way, or can only be null."""
        if not (field := schema.fields.get(name)):
            return not schema.knows("properties")
        if (
            not field.schema.known
            or field.schema.format == "binary"
            or any(layer.is_null for layer in field.schema.layers)
        ):
            return True
        return any(field.schema.get(keyword) is True for keyword in HIDDEN_BY[self.direction])

    def check_other_members(self, value: Any, layer: Schema, route: KeyPath, validation: Validation) -> None:
        parts = layer.parts
        declared, patterns = parts.get("properties", ()), parts.get("patternProperties", {})
        judges_declared = patterns or "propertyNames" in parts or "dependentSchemas" in parts
        for name, member in value.items():
            if name in declared and not judges_declared:
                continue
            matched = {pattern: matches(pattern, name) for pattern in patterns}
            applying = [patterns[pattern] for pattern in patterns if matched[pattern]]
            if None in matched.values():
                validation.unsure = True
            elif not applying and name not in declared and "additionalProperties" in parts:
                applying = [parts["additionalProperties"]]
            for rule in applying:
                self.check(member, rule.core, (*route, name), validation)
            if "propertyNames" in parts and self.trial(name, parts["propertyNames"], (*route, name, "")).faults:
                fault = "has a name that its schema does not allow"
                validation.faults.append(Mismatch((*route, name), "propertyNames", fault))
            if dependent := parts.get("dependentSchemas", {}).get(name):
                _adopt(self.trial(value, dependent, route), validation)

    def check_unevaluated(self, value: Any, layer: Schema, route: KeyPath, validation: Validation) -> None:
        def accepts(schema: Schema, index: int | None) -> bool | None:
            part, way = (value, route) if index is None else (value[index], (*route, index))
            trial = self.trial(part, schema, way)
            validation.unsure |= trial.unsure
            return False if trial.faults else None if trial.unsure else True

        keys = unevaluated(value, layer, accepts)
        validation.unsure |= keys is None
        for key in keys or ():
            self.check(value[key], layer.parts[UNEVALUATED[type(value)]].core, (*route, key), validation)

    def check_items(self, value: list[Any], schema: Schema, route: KeyPath, validation: Validation) -> None:
        if not schema.has("prefixItems"):
            for index, item in enumerate(value) if schema.items else ():
                self.check(item, schema.items, route + (index,), validation)  # type: ignore[arg-type]
            return
        for layer in schema.layers:
            prefix = layer.parts.get("prefixItems", ())
            for index, item in enumerate(value):
                if rule := prefix[index] if index < len(prefix) else layer.parts.get("items"):
                    self.check(item, rule.core, route + (index,), validation)

    def check_logic(self, value: Any, layer: Schema, route: KeyPath, validation: Validation) -> None:
        parts = layer.parts
        if "not" in parts and not (trial := self.trial(value, parts["not"], route)).faults and not trial.unsure:
            validation.faults.append(Mismatch(route, "not", 'matches what its schema rules out with "not"'))
        if "if" in parts and not (trial := self.trial(value, parts["if"], route)).unsure:
            outcome = parts.get("else" if trial.faults else "then")
            if outcome:
                _adopt(self.trial(value, outcome, route), validation)
        if "contains" in parts and type(value) is list:
            trials = [self.trial(item, parts["contains"], (*route, index)) for index, item in enumerate(value)]
            matching = sum(not trial.faults for trial in trials)
            if not layer.raw.get("minContains", 1) <= matching <= layer.raw.get("maxContains", matching):
                validation.faults.append(Mismatch(route, "contains", f'has {matching} items that match "contains"'))

    def check_union(self, value: Any, layer: Schema, keyword: str, route: KeyPath, validation: Validation) -> None:
        options = _discriminated(value, layer, keyword) or layer.options(keyword)
        trials = [self.trial(value, option, route) for option in options]
        passed = [trial for trial in trials if not trial.faults]
        if passed:
            _adopt(passed[0], validation)
            if (
                keyword == "oneOf"
                and "discriminator" not in layer.unknown
                and sum(not trial.unsure for trial in passed) > 1
            ):
                validation.faults.append(Mismatch(route, keyword, 'matches more than one variant of "oneOf"'))
            return
        near = [trial for trial, option in zip(trials, options, strict=True) if _may_be(value, option)]
        if len(near) == 1:
            _adopt(near[0], validation)
        else:
            validation.faults.append(Mismatch(route, keyword, f'matches no variant of "{keyword}"'))

    def trial(self, value: Any, schema: Schema, route: KeyPath) -> Validation:
        """Judge a value into a validation of its own. Cached, or nested unions would take exponential time."""
        key = (route, schema.core)
        if key not in self.trials:
            self.trials[key] = under_way = Validation()
            under_way.unsure = True  # a union may lead back to itself
            self.trials_at[route] = tried = self.trials_at.get(route, 0) + 1
            if tried > _MOST_TRIALS:
                return under_way
            validation = Validation()
            self.check(value, schema.core, route, validation)
            self.trials[key] = validation
        return self.trials[key]


def _adopt(trial: Validation, validation: Validation) -> None:
    validation.faults += trial.faults
    validation.date_times += trial.date_times
    validation.unsure |= trial.unsure


def _may_be(value: Any, option: Schema) -> bool:
    return not option.types or has_type(value, option.types)


def _discriminated(value: Any, layer: Schema, keyword: str) -> list[Schema]:
    """The variant that the value's discriminating property names, if it names one."""
    discriminator = layer.raw.get("discriminator")
    tag = value.get(discriminator.get("propertyName")) if type(value) is type(discriminator) is dict else None
    if not isinstance(tag, str):
        return []
    mapped = layer.mapped.get(("mapping", tag))
    return [option for option in layer.options(keyword) if (option is mapped.core if mapped else option.name == tag)]
