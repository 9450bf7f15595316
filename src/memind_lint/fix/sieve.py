"""Finds the few members that make a batch fail."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from memind_lint.fix.edits import Refusal

Member = TypeVar("Member")
Trial = TypeVar("Trial")


def sieve(
    members: Sequence[Member], attempt: Callable[[list[Member]], Trial], most_attempts: int
) -> tuple[list[Member], Trial | None, list[tuple[Member, str]]]:
    """The members that pass together, what `attempt` gave for them, and the others with the reason for each.

    A batch that is refused is halved. Once the attempts are used up, it is left out whole.
    """
    kept: list[Member] = []
    trial, left_out = None, list[tuple[Member, str]]()
    pending = [list(members)] if members else []
    while pending:
        batch = pending.pop()
        most_attempts -= 1
        try:
            trial = attempt(kept + batch)
            kept += batch
        except Refusal as refusal:
            if len(batch) > 1 and most_attempts > len(pending) + 1:
                pending += (batch[len(batch) // 2 :], batch[: len(batch) // 2])
            else:
                cause = (
                    str(refusal) if len(batch) == 1 else f"of {len(batch):,} fixes tried together, one fails: {refusal}"
                )
                left_out += [(member, cause) for member in batch]
    return kept, trial, left_out
