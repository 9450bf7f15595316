"""Fixes: which findings have one, and applying them."""

from memind_lint.core.finding import Finding
from memind_lint.engine.run import Hit, Subjects


def mark_fixable(source: Subjects, located: list[tuple[Hit, Finding]]) -> None:
    """No rule has a fix yet."""
