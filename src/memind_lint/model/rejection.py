"""Words what a schema found wrong with a value that is written in the document."""

from memind_lint.core.address import Address, pointer
from memind_lint.core.problem import Problem
from memind_lint.core.words import quote
from memind_lint.model.conformance import Fault


def rejection(faults: list[Fault], value: Address, subject: str) -> Problem:
    """One problem, at the first fault: `In the example, "data.itemId" is null, ...`."""
    route, what = faults[0]
    steps = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in route).removeprefix(".")
    opening = f"In the {subject}, {quote(steps)}" if route else f"The {subject}"
    further = f" (and {len(faults) - 1} more in this {subject})" if len(faults) > 1 else ""
    parts = tuple(dict.fromkeys(pointer(fault[0]) for fault in faults if fault[0]))
    message = f"{opening} {what}{further}; correct it or the schema"
    return Problem(value.value_at(*route), message, parts, known_as=value.route)
