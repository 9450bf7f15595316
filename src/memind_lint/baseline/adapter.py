"""What a baseline must know of an input: what tells its findings apart, and how far it was checked."""

import json
import re
from collections.abc import Collection, Iterable
from typing import Any
from zlib import crc32

from memind_lint.baseline.message_values import interpolated_words
from memind_lint.core.address import Address
from memind_lint.core.extent import Extent
from memind_lint.core.finding import Finding
from memind_lint.core.gaps import Gap
from memind_lint.engine.rule import Rule
from memind_lint.engine.run import Hit
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import value_under

Container = dict[str, Any] | list[Any]

_LONGEST_VALUE = 80
_NOTHING = object()
_EXTENSION = re.compile(r"\.(?:json|ya?ml)(?=#|\Z)")


class BaselineAdapter:
    """Each kind of input has a subclass. Identities come from a hit's subject and place, so no rule can forget them."""

    def extents(self, gaps: list[Gap], rules: list[Rule]) -> list[Extent]:
        """How far the check by these rules went. Without an extent, every entry of the input is kept."""
        return []

    def is_per_operation(self, hit: Hit) -> bool:
        """Whether each operation that a finding affects is itself at fault."""
        return False

    def values_within(self, hit: Hit, finding: Finding, written: Container) -> Iterable[object] | None:
        """What is wrong, where a finding points at a whole mapping or list."""
        return None

    def identify(self, located: list[tuple[Hit, Finding]], kind: str, team: Collection[Rule]) -> None:
        for hit, finding in located:
            gap = hit.subject if isinstance(hit.subject, Gap) else None
            values = [(kind, *gap.values)] if gap else self._values(hit, finding, hit.rule in team)
            finding.values = None if values is None else tuple(sorted(set(map(value_text, values))))
            finding.is_per_operation = self.is_per_operation(hit)

    def _values(self, hit: Hit, finding: Finding, is_teams: bool) -> Iterable[object] | None:
        """The wrong values of a finding. None where its place says it all, as for a misspelt name or a missing key."""
        problem = hit.problem
        if problem.values is not None:
            return problem.values
        written, route = _written_at(problem.address), finding.stable_route
        if isinstance(written, (dict, list)):
            if (values := self.values_within(hit, finding, written)) is not None:
                return values
        elif written is not _NOTHING and problem.address.on_value and not problem.known_as:
            if route[-1:] == (f"[{written}]",) or (route[-1:] == ("name",) and route[-2:-1] and route[-2][:1] == "["):
                return None
            return [_EXTENSION.sub("", written) if route[-1:] == ("$ref",) and type(written) is str else written]
        return interpolated_words(problem.message, hit.rule.check) if is_teams and not problem.parts else None


def is_known_by_place(hit: Hit) -> bool:
    """Whether a baseline knows a hit by its address. A repeated id, for one, is known by the id instead."""
    known_as = hit.problem.known_as or ()
    return hit.problem.address.route[: len(known_as)] == known_as


def _written_at(address: Address) -> Any:
    value: Any = address.file.value if isinstance(address.file, DataFile) else _NOTHING
    try:
        return value_under(value, address.route)
    except (LookupError, TypeError):
        return _NOTHING


def value_text(value: object) -> str:
    """A value as baselines record it. The text is fixed, and does not depend on how the value was written."""
    if isinstance(value, tuple):
        text = ": ".join(map(value_text, value))
    elif isinstance(value, str):
        text = " ".join(value.split())
    else:
        text = json.dumps(
            int(value) if type(value) is float and value.is_integer() else value, sort_keys=True, default=str
        )
    if len(text) <= _LONGEST_VALUE:
        return text
    return f"{text[: _LONGEST_VALUE - 12]}... {crc32(text.encode(errors='replace')):08x}"
