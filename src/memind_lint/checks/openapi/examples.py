"""Examples against their schemas."""

from memind_lint.api import Example, Problems, rule
from memind_lint.api.internal import rejection


@rule("openapi/invalid-example", everywhere=True)
def invalid_example(example: Example) -> Problems:
    """An example is valid against its schema.

    People copy examples and mock servers serve them, so either the example or the schema misleads.
    A request need not carry `readOnly` fields, nor a response `writeOnly` ones, and a member that can only be null
    may be left out. Of the formats, `date-time`, `date` and `uuid` are checked.
    A schema that contradicts itself is left to `openapi/empty-range` and `openapi/enum-type`.
    """
    if faults := example.validation.own_faults:
        yield rejection(faults, example.address, "example")
