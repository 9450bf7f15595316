"""Reports a fault once when both a rule of `spectral:oas` and one of our own find it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memind_lint.core.address import File, KeyPath
from memind_lint.core.finding import Severity, most_severe
from memind_lint.engine.run import Hit
from memind_lint.engine.suppress import Suppression, unsuppressed
from memind_lint.spectral.run import Breach


class RulesetHit(Hit):
    """Unlike its base it has no slots, so it can be given a `twin`."""


class Reported(NamedTuple):
    hit: RulesetHit  # without a severity where an override switches its rule off
    breach: Breach
    is_switched: bool  # whether the team chose its severity


def once_each(
    own: list[Hit], reported: list[Reported], suppressions: Sequence[Suppression], severities: Mapping[str, Severity]
) -> list[Hit]:
    """The ruleset's finding stays, since its name is the one that the team knows.

    It takes our rule's severity if that is higher and the team chose none, so adding a ruleset makes no run pass.
    A suppression of either rule covers it, and it has our rule's fix.
    """
    at: dict[tuple[str, File, KeyPath], list[Reported]] = {}
    above: dict[tuple[str, File, KeyPath], list[Reported]] = {}
    for one in reported:
        file, route = one.breach.address.file, one.breach.extent
        for twin in one.breach.rule.same_as:
            for depth in range(len(route) + 1) if twin in severities else ():
                (above if depth < len(route) else at).setdefault((twin, file, route[:depth]), []).append(one)
    kept, twins = [], {twin for twin, _, _ in at}
    pairs: dict[Hit, list[Reported]] = {}
    for hit in own:
        file, route, _ = hit.problem.address
        if (twin := hit.rule.id) in twins:
            # Either may point further into the faulty thing than the other.
            around = (at.get((twin, file, route[:depth])) for depth in range(len(route), -1, -1))
            if same := next(filter(None, around), None) or above.get((twin, file, route)):
                pairs[hit] = same
                continue
        kept.append(hit)
    heard = set(unsuppressed(list(pairs), suppressions))
    for hit, same in pairs.items():
        if hit.rule.fix and (taker := next((one.hit for one in same if not one.hit.twin), None)):
            taker.twin = hit
        for partner, _, is_switched in same:
            if hit not in heard:
                partner.severity = None
            elif partner.severity and not is_switched:
                partner.severity = most_severe(partner.severity, severities[hit.rule.id])
    return kept + [one.hit for one in reported if one.hit.severity]
