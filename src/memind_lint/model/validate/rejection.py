"""Words what a schema found wrong with a value that is written in the document."""

from collections.abc import Iterator

from memind_lint.core.address import Address, pointer
from memind_lint.core.problem import Problem
from memind_lint.core.words import quote
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import value_under
from memind_lint.model.validate.values import Mismatch


def rejection(faults: list[Mismatch], value: Address, subject: str) -> Problem:
    """One problem, at the first fault: `In the example, "data.itemId" is null, ...`."""
    route = faults[0].route
    steps = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in route).removeprefix(".")
    opening = f"In the {subject}, {quote(steps)}" if route else f"The {subject}"
    further = f" (and {len(faults) - 1} more in this {subject})" if len(faults) > 1 else ""
    parts = tuple(dict.fromkeys(pointer(fault.route) for fault in faults if fault.route))
    message = f"{opening} {faults[0].complaint_with_value}{further}; correct it or the schema"
    return Problem(value.value_at(*route), message, parts, known_as=value.route, values=tuple(_rejected(faults, value)))


def _rejected(faults: list[Mismatch], value: Address) -> Iterator[tuple[object, ...]]:
    """Each wrong value and each missing member, after the nearest key."""
    for route, keyword, _, missing, _ in faults:
        try:
            found = value_under(value.file.value if isinstance(value.file, DataFile) else None, value.route + route)
        except (LookupError, TypeError):
            continue
        key = [step for step in route if type(step) is str][-1:]
        if keyword in ("required", "dependentRequired"):
            yield from ((*key, "absent", name) for name in missing)
        else:
            yield (*key, found)
