"""Examples against their schemas."""

from memind_lint.api import Example, Problem, Problems, rule
from memind_lint.model.conformance import describe


@rule("openapi/invalid-example", everywhere=True)
def invalid_example(example: Example) -> Problems:
    """An example is valid against its schema.

    People copy examples and mock servers serve them, so either the example or the schema misleads.
    A request need not carry `readOnly` fields, nor a response `writeOnly` ones, and a member that can only be null
    may be left out. Of the formats, `date-time`, `date` and `uuid` are checked.
    """
    if faults := example.verdict.faults:
        further = f" (and {len(faults) - 1} more in this example)" if len(faults) > 1 else ""
        yield Problem(
            example.address.value_at(*faults[0][0]),
            describe(faults[0], "example") + further + "; correct it or the schema",
        )
