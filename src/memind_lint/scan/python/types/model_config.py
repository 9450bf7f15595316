"""A model's settings, from each of the places where pydantic and msgspec take them."""

from functools import cache, partial

from memind_lint.core.cached import cached_property
from memind_lint.scan.python.evaluate.classes import Class, foreign_origins
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import Arguments, DictValue, Value, arguments_of
from memind_lint.scan.python.syntax.tree import END
from memind_lint.scan.text_search import AnyOf

# What runs under only one major version of pydantic.
_SIGNS = {
    1: AnyOf(r"from pydantic import (?:\([^()]*|.*)\bBaseSettings\b", r"\b__root__ *:"),
    2: AnyOf(
        r"\bmodel_(?:config|dump|validate|validator)\b", r"\bfield_(?:validator|serializer)\b", r"\bcomputed_field\b",
        r"\bConfigDict\b", r"\bRootModel\b", r"\bpydantic(?:_settings|\.v1|\.alias_generators)\b",
    ),
}  # fmt: skip


class ModelConfigs:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._found: dict[Class, DictValue] = {}
        self.decorators = cache(self._decorators)

    def of(self, cls: Class) -> DictValue:
        """The settings of a class and its bases. As in pydantic, a later base overrides an earlier one."""
        if cls not in self._found:
            self._found[cls] = merged = DictValue(cls.frame, 0)
            for table in (*(self.of(one) for one in cls.parents if isinstance(one, Class)), *self._own(cls)):
                merged.add(table)
        return self._found[cls]

    def _own(self, cls: Class) -> list[Value]:
        evaluator = self._evaluator
        own = partial(evaluator.variable, at=END, frame=cls.frame)
        marked = (arguments_of(mark, "dataclass", "with_config") for mark in self.decorators(cls))
        stated = [evaluator.force(mark.get("config", 0) or mark.named) for mark in marked if mark]
        tables = [*filter(None, [own("model_config"), own("__pydantic_config__")]), *stated]
        if isinstance(older := own("Config"), Class):
            tables.append(table := DictValue(cls.frame, 0))
            names = (name for one in older.lineage for name in one.definition.bindings)
            table.entries = {name: value for name in names if (value := older.find(name))}
        made = [arguments_of(one, "ConfigDict", "SettingsConfigDict") for one in tables]
        tables = [given.named if given else one for given, one in zip(made, tables, strict=True)]
        return [*tables, self.class_keywords(cls).named]

    def _decorators(self, cls: Class) -> list[Value]:
        return [self._evaluator.evaluate(mark, cls.frame) for mark in cls.definition.decorators]

    def class_keywords(self, cls: Class) -> Arguments:
        assert cls.definition.header
        return self._evaluator.arguments(cls.definition.header, cls.frame)

    def pydantic_version(self, cls: Class) -> int | None:
        """The major version that a model runs under; None if the code does not show it."""
        if any(one.name.startswith("pydantic.v1.") for one in foreign_origins(cls)):
            return 1
        return self._installed_version

    @cached_property
    def _installed_version(self) -> int | None:
        texts = [file.text for file in self._evaluator.modules.scanned if "pydantic" in file.text]
        shown = [version for version, has_sign in _SIGNS.items() if any(map(has_sign, texts))]
        return shown[0] if len(shown) == 1 else None

    def configured_fields(self, cls: Class) -> dict[Class, dict[object, Arguments]] | None:
        """Pydantic 1's `Config.fields` for each class in the lineage that has or inherits one, as `Field` takes it."""
        if "fields" not in self.of(cls).entries or self.pydantic_version(cls) == 2:
            return {}
        if not self.pydantic_version(cls):
            return None
        evaluator, stated = self._evaluator, dict[Class, dict[object, Arguments]]()
        for one in cls.lineage:
            config, given = evaluator.variable("Config", END, one.frame), self.class_keywords(one).get("fields")
            if not (given := given or (config.find("fields") if isinstance(config, Class) else None)):
                continue
            if not (isinstance(table := evaluator.force(given), DictValue) and table.is_whole):
                return None
            stated[one] = {}
            for name, entry in table.entries.items():
                if not isinstance(named := evaluator.force(entry), DictValue):
                    named = DictValue(table.frame, table.at)
                    named.entries["alias"] = entry
                if not named.is_whole:
                    return None
                stated[one][name] = Arguments([], named)
        nearest = {one: next(filter(stated.__contains__, one.lineage), None) for one in cls.lineage}
        return {one: stated[source] for one, source in nearest.items() if source}
