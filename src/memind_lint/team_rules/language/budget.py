"""Counts the members that a rule looks at in one subject, since references can multiply them without bound."""

from threading import local

from memind_lint.config.value import ConfigValue

_MOST_MEMBERS = 500_000


class _Budget(local):
    spent = 0

    def spend(self, members: int, written: ConfigValue) -> None:
        self.spent += members
        if self.spent > _MOST_MEMBERS:
            cause = f"this rule looks at more than {_MOST_MEMBERS:,} members of one subject"
            raise written.mistake((), f'{cause}; use fewer "*", "each" and "some", or a smaller subject after "for"')


budget = _Budget()
