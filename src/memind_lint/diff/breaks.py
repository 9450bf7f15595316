"""Gathers the changes that break one rule at one place, however many operations lead there."""

import json
from collections.abc import Iterable
from typing import Any

from memind_lint.core.address import Address, pointer
from memind_lint.diff.change import ALTERED, NARROWER, REQUEST, WIDER, Change
from memind_lint.diff.graph import Pair
from memind_lint.diff.keywords import Shown
from memind_lint.diff.verdicts import verdict
from memind_lint.model.node import Node

_EFFECTS = {NARROWER: "narrower", WIDER: "wider", ALTERED: "changed"}


class Break:
    """What one finding reports. `is_redirected` says that `address` is a reference that now leads to `owner`."""

    def __init__(self, rule: str, owner: Node | str, address: Address, is_redirected: bool) -> None:
        self.rule = rule
        self.owner = owner
        self.address = address
        self.is_redirected = is_redirected
        self.reach = 0
        self.changes: dict[str, Change] = {}  # by `_part`

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.changes)


def gather_breaks(found: Iterable[tuple[Change, Pair | None, int]]) -> list[Break]:
    """Each change comes with the pair in which it was found, if any, and the operations that it affects."""
    breaks: dict[object, Break] = {}
    for change, pair, reach in found:
        if rule := verdict(change, pair.direction if pair else REQUEST):
            site = pair.site if pair and pair.site and not _is_inside(change.address, pair.site) else None
            address = site.address if site else change.address
            # The forms of Swagger 2.0 and combined schemas are made anew, so an owner is known by its place.
            owner = change.owner if isinstance(change.owner, str) else change.owner.address
            one = breaks.setdefault((rule, owner, address), Break(rule, change.owner, address, site is not None))
            one.reach |= reach
            one.changes.setdefault(_part(change, site is not None), change)
    return list(breaks.values())


def _is_inside(address: Address, site: Node) -> bool:
    return address.file is site.file and address.route[: len(site.route)] == site.route


def _part(change: Change, is_redirected: bool) -> str:
    """Baselines record this, so its spelling is fixed. With both values in it, it accepts no other change."""
    words = [_EFFECTS[change.effect], change.kind or change.topic]
    if change.name is not None or change.topic == "value":
        words.append(
            json.dumps(change.name, ensure_ascii=False, sort_keys=True) if change.topic == "value" else change.name
        )
    if change.topic in ("keyword", "type", "condition", "credentials", "base path"):
        words += ["from", _text(change.before), "to", _text(change.after)]
    if is_redirected:
        words += ["at", pointer(change.address.file.stable_route(change.address.route))]
    return " ".join(words)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(sorted(map(_text, value)))}]"
    if type(value) is float and value.is_integer():
        value = int(value)
    return value if isinstance(value, Shown) else json.dumps(value, ensure_ascii=False, sort_keys=True)
