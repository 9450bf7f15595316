"""What the rules had to check, so that a report can tell a clause that holds from one that was never tried."""

from collections.abc import Sequence
from typing import NamedTuple


class Coverage(NamedTuple):
    """Of one document, one comparison, or the code. Each number is a set of operations, a bit for each of `labels`."""

    origin: str  # the document's name; empty for code
    labels: Sequence[str]  # the very list that its findings' `operations` refer to
    prefixes: dict[str, int]  # the operations under the contract, by API prefix; "" for none; empty in a comparison
    rules: dict[str, int]  # each rule that had something to check, and the operations that this concerned
    left_out: Sequence[str]  # the rules and whole groups that the profile asks for, and that did not run
    unseen: int = 0  # the operations that lead to an invalid or unresolved part, which rules pass over
