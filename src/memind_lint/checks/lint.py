"""The linter's own housekeeping."""

from memind_lint.api import Problem, Problems, quote, rule
from memind_lint.core.words import suggestion
from memind_lint.engine.suppress import IdleSuppression


@rule("lint/unused-suppression", severity="warning")
def unused_suppression(suppression: IdleSuppression) -> Problems:
    """Every suppression silences something.

    One that is left over hides the next fault in that place, and one that is misspelt or gives no reason never worked.
    A suppression of a rule that did not run is not judged.
    """
    name = quote(suppression.rule)
    if suppression.rule not in suppression.known_rules:
        yield Problem(
            suppression, f"There is no rule {name} to suppress{suggestion(suppression.rule, suppression.known_rules)}"
        )
    elif not suppression.reason:
        yield Problem(suppression, f"The suppression of {name} gives no reason, so it is not applied; add one")
    elif suppression.rule_ran:
        yield Problem(suppression, f"The suppression of {name} silences nothing; remove it")
