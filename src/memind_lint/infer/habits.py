"""Tells a few outliers from a kind of operation that has a convention of its own."""

from collections import Counter
from collections.abc import Iterable

from memind_lint.api import Operation, Parameter, Response

_TEXT = "text parameter"


def habit(failing: Iterable[object], subjects: Iterable[object]) -> str | None:
    """A kind of operation, response or parameter for which failing is usual, as when no DELETE answers 404."""
    totals, failures = (Counter(kind for one in each for kind in _kinds(one)) for each in (subjects, failing))
    usual = (kind for kind in sorted(totals) if 2 < failures[kind] > totals[kind] / 2)
    # A generator gives every number a format. That says nothing of text, unless some text has limits too.
    return next(usual, _TEXT if 0 < failures[_TEXT] == totals[_TEXT] else None)


def _kinds(subject: object) -> list[str]:
    if isinstance(subject, Operation):
        method = subject.method.upper()
        return [method, *(f"{method} with {one.status}" for one in subject.successes)]
    if isinstance(subject, Parameter):
        schema = subject.schema.items or subject.schema
        is_text = schema.types == {"string"} and not (schema.enum or schema.format)
        return [f"parameter called {subject.name}", *[_TEXT] * is_text]
    return [subject.status] if isinstance(subject, Response) else []
