"""The parts from which an input's `Extent` is made, in the spelling of a baseline's entries."""

from collections.abc import Iterable, Sequence
from typing import Any

from memind_lint.contract.scope import PATH_PREFIX
from memind_lint.core.address import Address, pointer
from memind_lint.core.extent import Place
from memind_lint.core.gaps import Gap
from memind_lint.core.reach import Reach
from memind_lint.engine.rule import Rule
from memind_lint.model.objects.operation import template

# The rules whose findings lie in code, and rest on the documents too.
DRIFT_RULES = ("source/undocumented-route", "source/field-drift", "source/parameter-drift", "source/status-drift")


def within_contract(gaps: Iterable[Gap]) -> list[Gap]:
    """The gaps other than paths outside the prefixes. Those were read, and judged by the unscoped rules."""
    return [gap for gap in gaps if gap.explained_by != PATH_PREFIX]


def operation_sets(labels: Sequence[str], affected: int, outside: int) -> dict[str, Any]:
    every = (1 << len(labels)) - 1
    parts = {"affected": affected, "outside": outside, "judged": ~(affected | outside)}
    return {f"{name}_operations": frozenset(map(template, Reach(labels, bits & every))) for name, bits in parts.items()}


def rule_ids(rules: Iterable[Rule]) -> frozenset[str]:
    return frozenset(rule.id for rule in rules)


def places(addresses: Iterable[Address]) -> frozenset[Place]:
    return frozenset((file.path, pointer(file.stable_route(route))) for file, route, _ in addresses)
