"""The parts that a run leaves unchecked: an `Exemption` if it was asked to, and otherwise a `Gap` with a place.

The summary's "Skipped" is worked out from these two alone, so nothing can be counted there without being either.
"""

from enum import StrEnum

from memind_lint.core.address import Address

NOT_CHECKED = "lint/not-checked"


class Exemption(StrEnum):
    """A part that the contract or the user leaves out on purpose. Each value is a phrase for `words.counted`."""

    EXCLUDED_OPERATION = "operation(s) in exclude-paths"
    EXCLUDED_ROUTE = "route(s) in exclude-paths"
    FIXED_OPERATION = "operation(s) in the profile's exempt-paths"
    FIXED_ROUTE = "route(s) in the profile's exempt-paths"
    BODILESS_OPERATION = "operation(s) exempt from body rules"
    BODILESS_ROUTE = "route(s) exempt from body rules"
    STANDARD_OPERATION = "operation(s) of a protocol such as OAuth or SCIM"
    SCHEMA_OUTSIDE = "schema(s) that only other paths, webhooks or callbacks use"
    TEST_PATH = "test or build path"
    NEW_DOCUMENT = "comparison(s) of a document that is new"
    NEW_CODE = "comparison(s) of code that is new"
    CODE_WITHOUT_HISTORY = "comparison(s) of code, which need a git ref"
    RETIRED_OPERATION = "operation(s) of a retired major version"
    COMPARISON_SWITCHED_OFF = 'comparison(s) for which no "breaking" rule is on'
    COMPARISON_WITHOUT_DOCUMENT = "comparison(s) in a run without documents"
    EXCLUDED_REQUEST = "request(s) in exclude-paths"
    OTHER_REQUEST = "request(s) outside the contract"
    OTHER_HOST = "request(s) to other hosts"
    UNANSWERED_REQUEST = "request(s) that got no answer"
    BODILESS_REQUEST = "redirected, HEAD or OPTIONS request(s)"
    ALLOWED_BREAK = "break(s) that the policy allows"
    ACCEPTED_BREAK = "accepted break"
    SUPPRESSED = "suppressed finding"
    OVERRIDDEN = "finding(s) that an override switches off"
    BASELINED = "finding(s) in the baseline"


class Gap:
    """Something in scope that could not be checked.

    `noun` counts it in the summary, and `message` gives the cause and what to do.
    `explained_by` names the rule that reports the cause. While that rule runs, the gap needs no finding of its own.
    """

    # What is unchecked there, as data, so that a baseline can tell another gap in the same place from the one it knows.
    values: tuple[object, ...] = ()
    # Of a part that a comparison could not read: what it is called, and whether that is so in both versions.
    unread_part: tuple[str, bool] | None = None

    def __init__(self, address: Address, noun: str, message: str, reach: int = 0, explained_by: str = "") -> None:
        self.address = address
        self.noun = noun
        self.message = message
        self.reach = reach
        self.explained_by = explained_by


class Unchecked(Gap):
    """A gap of a whole operation, route, router, file or comparison."""


class Unknown(Gap):
    """A gap of a finer part, such as one keyword or one field's type."""


class Inconclusive(Gap):
    """An input on which a pass would mean nothing. It fails the run, whatever is selected or accepted."""


class UnknownError(Exception):
    """An attribute is invalid or unresolved, so the rule says nothing of this subject. The engine notes the gap."""
