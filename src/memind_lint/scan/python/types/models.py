"""The fields of pydantic models, dataclasses, typed dictionaries and their like, with the names that they travel by."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from memind_lint.core.address import Address
from memind_lint.scan.python.evaluate.classes import Class, foreign_origins
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import (
    UNKNOWN,
    Arguments,
    DictValue,
    Foreign,
    Function,
    Instance,
    LazyValue,
    Unevaluated,
    Value,
    arguments_of,
    foreign_name,
    is_none,
)
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.tree import Definition, last_name
from memind_lint.scan.python.types.alias_generators import by_style, generated_alias
from memind_lint.scan.python.types.declarations import Declaration
from memind_lint.scan.python.types.model_config import ModelConfigs

# What is received; or what is sent by its aliases, without them, as each model's `serialize_by_alias` says, or in
# one of these ways that cannot be told.
Direction = Literal["in", "out", "unaliased", "configured", "undecided"]

OWN_SCHEMA = "__get_pydantic_core_schema__"
_MODELS = {"BaseModel", "GenericModel", "SQLModel", "BaseSettings", "FilterSchema", "TypedDict", "Struct"}
_CAMEL_MODELS = {"CamelModel": "fastapi_camelcase", "APIModel": "fastapi_utils"}
_ADD_NOTHING = {"Generic", "object", "ABC", "Protocol"}
_DATACLASSES = ("dataclass", "define", "frozen", "s")
_NOT_FIELDS = ("ClassVar", "InitVar", "KW_ONLY")
_ALIASES = {False: ("serialization_alias", "alias"), True: ("validation_alias", "alias")}


class ModelField(NamedTuple):
    name: str
    wire_name: str | None  # None if it cannot be worked out
    declaration: Declaration
    owner: Class
    address: Address


class Models:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self.configs = ModelConfigs(evaluator)
        self._decorated = cache(_decorated)
        self._own: dict[Class, list[ModelField]] = {}
        self._aliases: dict[tuple[Value, str], str | None] = {}

    def fields_of(self, cls: Class, direction: Direction) -> list[ModelField] | None:
        """A model's fields; None for another class, or if a base or a setting cannot be worked out."""
        if not self._is_model(cls) or (configured := self.configs.configured_fields(cls)) is None:
            return None
        fields: dict[str, ModelField | None] = {}
        for owner in reversed(cls.lineage):
            if owner not in self._own:
                self._own[owner] = list(self._declared(owner))
            for field in self._own[owner]:
                if configured and (stated := {c: by[field.name] for c, by in configured.items() if field.name in by}):
                    # Pydantic 1 ranks `Config.fields` below a class's own `Field`, and above one that it inherits.
                    own = [stated.pop(owner)] if owner in stated else []
                    later = [given for one, given in stated.items() if owner in one.lineage]
                    field = field._replace(declaration=field.declaration.between(later, own))
                is_sent = self._travels(field.declaration, direction)
                name = self.wire_name(cls, field, direction) if is_sent else None
                field = field if name == field.name else field._replace(wire_name=name)
                fields[field.name] = None if is_sent is False else field
        return [field for field in fields.values() if field]

    def _is_model(self, cls: Class) -> bool:
        origins = [one for one in foreign_origins(cls) if one.last not in _ADD_NOTHING]
        marks = (foreign_name(mark) for one in cls.lineage for mark in self.configs.decorators(one))
        if not (
            all(isinstance(base, Foreign) for base in cls.outside_bases)
            and all(map(_is_model_base, origins))
            and (origins or any(mark in _DATACLASSES for mark in marks))
        ):
            return False
        config = self.configs.of(cls)
        is_array = (
            "array_like" in config.entries and self._evaluator.constant(config.entries["array_like"]) is not False
        )
        return config.is_whole and not is_array

    def methods(self, cls: Class, decorator: str) -> Iterator[tuple[Function, Value]]:
        """The methods with a decorator of this name, nearest first, each with the decorator's value."""
        for owner, method, mark in self._decorated(cls, decorator):
            yield Function(method, owner.frame), self._evaluator.evaluate(mark, owner.frame)

    def _declared(self, owner: Class) -> Iterator[ModelField]:
        for name, bindings in owner.definition.bindings.items():
            binding = next((one for one in bindings if one.annotation is not None), bindings[-1])
            annotation: LazyValue
            if isinstance(value := binding.value, Definition):
                if not (mark := next((one for one in value.decorators if last_name(one) == "computed_field"), None)):
                    continue
                given = arguments_of(self._evaluator.evaluate(mark, owner.frame), "computed_field")
                given = given or Arguments([], DictValue(owner.frame, 0))
                default: LazyValue | None = Instance(self._evaluator.foreign("pydantic.computed_field"), given)
                annotation = given.get("return_type") or Unevaluated(value.annotation or tree.OPAQUE, owner.frame)
            elif (
                binding.annotation is None
                or name.startswith("_")
                or name == "model_config"
                or last_name(value) == "Relationship"
            ):
                continue
            else:
                annotation = owner.annotation(binding.annotation)
                default = None if value is None else Unevaluated(value, owner.frame)
                if foreign_name(annotation) in _NOT_FIELDS:
                    continue
            declaration = Declaration(annotation, default, self._evaluator)
            # `Final` with a default is a class variable in pydantic, and not in dataclasses.
            if not (foreign_name(declaration.type) == "Final" and declaration.default and is_pydantic(owner)):
                yield ModelField(name, name, declaration, owner, owner.frame.file.address(binding.span))

    def _travels(self, declaration: Declaration, direction: Direction) -> bool | None:
        if direction == "in":
            is_computed = any(foreign_name(one) == "computed_field" for one in declaration.markers)
            return not is_computed and self._evaluator.constant(declaration.option("init")) is not False
        excluded = self._evaluator.constant(given) if (given := declaration.option("exclude")) else False
        return None if excluded is UNKNOWN else not excluded

    def wire_name(self, cls: Class, field: ModelField, direction: Direction) -> str | None:
        evaluator, config = self._evaluator, self.configs.of(cls).entries
        if "Struct" in cls.base_names:  # msgspec's names hold in every direction
            given = field.declaration.option("name")
            return evaluator.text(given) if given else self._generated(config.get("rename"), field.name)
        flag = config.get("validate_by_alias" if direction == "in" else "serialize_by_alias")
        by_alias = {"out": True, "unaliased": False, "undecided": UNKNOWN}.get(direction)
        if by_alias is None:
            by_alias = evaluator.constant(flag) if flag else direction == "in"
        if not by_alias:
            return field.name
        alias = self._alias(cls, field, direction == "in")
        return alias if by_alias is not UNKNOWN or alias == field.name else None

    def _alias(self, cls: Class, field: ModelField, is_input: bool) -> str | None:
        evaluator, declaration, keys = self._evaluator, field.declaration, _ALIASES[is_input]
        generator = self.configs.of(cls).entries.get("alias_generator")
        if generator and (by_direction := arguments_of(evaluator.force(generator), "AliasGenerator")):
            generator = by_direction.get(keys[0]) or by_direction.get("alias", 0)
        is_outranked = generator and evaluator.constant(declaration.option("alias_priority")) == 1
        is_attrs = any(arguments_of(one, "field", "ib") for one in declaration.markers)  # its alias is for `__init__`
        if (given := declaration.option(*keys)) and not (is_outranked or is_attrs):
            return self.alias_text(given)
        if not declaration.is_whole:
            return None
        if not generator and not cls.base_names.isdisjoint(_CAMEL_MODELS):
            return by_style(field.name, "camel")
        return self._generated(generator, field.name)

    def _generated(self, generator: LazyValue | None, name: str) -> str | None:
        if generator is None or is_none(value := self._evaluator.force(generator)):
            return name
        if (value, name) not in self._aliases:
            self._aliases[value, name] = generated_alias(value, name, self._evaluator)
        return self._aliases[value, name]

    def alias_text(self, alias: LazyValue) -> str | None:
        """The first of several choices. A path that leads into another object is no name."""
        evaluator = self._evaluator
        if choices := arguments_of(evaluator.force(alias), "AliasChoices"):
            alias = choices.get("", 0) or UNKNOWN
        if (path := arguments_of(evaluator.force(alias), "AliasPath")) and len(path.positional) == 1:
            alias = path.positional[0]
        return evaluator.text(alias)


def _decorated(cls: Class, decorator: str) -> list[tuple[Class, Definition, tree.Expression]]:
    members = ((owner, bound[-1].value) for owner in cls.lineage for bound in owner.definition.bindings.values())
    methods = ((owner, one) for owner, one in members if isinstance(one, Definition))
    return [(owner, one, mark) for owner, one in methods for mark in one.decorators if last_name(mark) == decorator]


def is_pydantic(cls: Class) -> bool:
    return any(_is_model_base(one) and one.last not in ("TypedDict", "Struct") for one in foreign_origins(cls))


def _is_model_base(origin: Foreign) -> bool:
    if origin.last == "Schema":  # marshmallow has one too
        return origin.library.startswith("ninja")
    return origin.last in _MODELS or _CAMEL_MODELS.get(origin.last) == origin.library
