"""A group of rules: the part of their ids before the slash."""

import sys
from typing import NamedTuple


class Group(NamedTuple):
    """A team's group has these defaults, and its id as its title."""

    id: str
    title: str
    position: int = sys.maxsize  # in reports, which follow the order of the contract
    needs: str = ""  # the option without which its rules have nothing to check
    scoped: bool = True  # its rules look only at the paths under the contract's prefixes
    always_loaded: bool = False  # some of its rules run even if no profile or setting names the group
    judges_operations: bool = True
    is_opt_in: bool = False  # no built-in profile has it; selecting it switches it on, and a team may take its name


RULESETS = Group("spectral", "Spectral rulesets", scoped=False)
