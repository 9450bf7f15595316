"""A document parses, follows the official schema and resolves. The model finds these faults as it is built."""

from memind_lint.api import Problem, Problems, quote, rule
from memind_lint.api.internal import ReferenceFault, RepeatedKey, StructureFault, SyntaxFault


@rule("openapi/syntax", always=True)
def syntax(fault: SyntaxFault) -> Problems:
    """A document parses as JSON or YAML.

    Nothing in a file that does not parse can be checked, so this rule cannot be switched off.
    """
    yield Problem(fault, fault.message)


@rule("openapi/duplicate-key")
def duplicate_key(key: RepeatedKey) -> Problems:
    """A key is written once in a mapping.

    Most tools keep the last value and drop the first without a word. `200` and `"200"` are the same key.
    Overriding a key that `<<` merged in is fine.
    """
    yield Problem(key, f"Key {quote(key.message)} is written twice in this mapping; merge the two or remove one")


@rule("openapi/structure")
def structure(fault: StructureFault) -> Problems:
    """A document follows the official schema for its version.

    Generators and gateways reject or misread an invalid document. Referenced files are held to the same schema.
    Other rules read an invalid keyword where its meaning is plain, as with a name that `required` lists twice.
    Otherwise they conclude nothing from it, and still judge the rest of its object.
    """
    yield Problem(fault, fault.message)


@rule("openapi/unresolved-ref")
def unresolved_ref(fault: ReferenceFault) -> Problems:
    """Every reference leads to a definition inside the project.

    What a broken reference stands for cannot be checked or generated. Remote addresses are never fetched,
    and files outside the project are never read.
    """
    yield Problem(fault, fault.message)
