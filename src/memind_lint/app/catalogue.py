"""Every rule that a run could use. Built-in groups are imported only when they are asked for."""

import os
from collections.abc import Iterable, Sequence
from importlib import import_module

from memind_lint import checks
from memind_lint.core.lazy import lazy
from memind_lint.engine.rule import Rule
from memind_lint.load.read import Reader


class Catalogue:
    def __init__(self, rule_paths: Sequence[str], reader: Reader, python_rules: bool = True) -> None:
        self.team: list[Rule] = []
        self._modules: dict[str, list[str]] = {}
        for name in sorted(os.listdir(checks.__path__[0])):
            if name.endswith(".py") and not name.startswith("_"):
                self._modules.setdefault(name[:-3].partition("_")[0], []).append(f"{checks.__name__}.{name[:-3]}")

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys([*self._modules, *(rule.group for rule in self.team)]))

    def in_groups(self, groups: Iterable[str]) -> list[Rule]:
        groups = list(groups)
        modules = [import_module(name) for group in groups for name in self._modules.get(group, ())]
        built_in = [value for module in modules for value in vars(module).values() if isinstance(value, Rule)]
        return [*dict.fromkeys(built_in), *(rule for rule in self.team if rule.group in groups)]

    @lazy
    def rules(self) -> dict[str, Rule]:
        """All of them, by id."""
        return {rule.id: rule for rule in self.in_groups(self.groups)}
