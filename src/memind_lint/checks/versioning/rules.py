"""Version prefixes and deprecation."""

import re
from collections.abc import Iterator

from memind_lint.api import Contract, Document, Problem, Problems, quote, quoted, rule
from memind_lint.api.internal import PATH_PREFIX, Node, ServedPath

_OPENS_WITH_DEPRECATED = r"""(?ix) [\W_]{0,12} deprecated (?! [a-z] )
    # Not a label that is denied: "Deprecated: No", "Deprecated since: N/A".
    (?! (?: [ ] since )? [\W_]{1,12} (?: false | no | none | never | n/?a | not (?: [ ] (?: yet | deprecated ) )? )
        [*_` \t]* (?: [\r\n.,;!|)(<] | $ ) )
    # Nor the adjective in a sentence about other things: "Deprecated crates are listed here".
    (?! [ ] \w+s [ ] (?: that | which ) \b )
    (?! (?: ,? \s+ (?! (?: that | which | they | these | in | as | since | because | use | see | please ) \b ) [\w-]+
        ){1,5} (?<! \b and ) (?<! \b but ) \s+ (?: are | aren.t | were | have ) \b )
"""


@rule(PATH_PREFIX, reports_gaps=True)
def path_prefix(served: ServedPath, contract: Contract) -> Problems:
    """Every path, and every route in code, lies under one of the contract's versioned prefixes.

    The major version is part of the address. No other contract rule looks at a path outside these prefixes, so
    `--select` leaves this one on beside them. The profile's `exempt-paths`, such as `/.well-known/**`, need no prefix.

    The contract applies to every other path if none lies under the prefixes, or if this rule is switched off.
    """
    if served.outside:
        prefixes = quoted(contract.scope.spelt("1"), "or")
        advice = f"move it under {prefixes}, or list it in exclude-paths"
        yield Problem(served, f"Path {quote(served.path)} is not checked; {advice}")


@rule(
    "versioning/deprecated-flag",
    fix="flag_deprecated",
    severity="warning",
    applies=lambda document: any(_described_as_deprecated(document)),
)
def deprecated_flag(document: Document) -> Problems:
    """What is described as deprecated is marked `deprecated: true`.

    Generators and reference pages read the flag, not the prose. "Deprecated: No" and "Deprecated notes are left out"
    describe nothing as deprecated.
    """
    for node in _described_as_deprecated(document):
        # A field called `deprecated` or `includeDeprecated` is described by that word too.
        if not _is_settled(node) and "deprecat" not in (node.text("name") or str(node.route[-1:])).lower():
            message = 'The description says "Deprecated"; add "deprecated: true"'
            yield Problem(node.at("description"), message, about=node)


def _described_as_deprecated(document: Document) -> Iterator[Node]:
    """In Swagger 2.0 only an operation can carry the flag."""
    for kind in ("operation",) if document.version < (3, 0) else ("operation", "parameter", "header", "schema"):
        for node in document.schemas_with("description") if kind == "schema" else document.nodes(kind):
            description = node.raw.get("description")
            if type(description) is str and _says_deprecated(description) and node.in_scope:
                yield node


def _says_deprecated(description: str) -> bool:
    return "deprecated" in description[:22].lower() and bool(re.match(_OPENS_WITH_DEPRECATED, description))


def _is_settled(node: Node) -> bool:
    """A parameter and its schema are one thing, and generators repeat the description on both."""
    holder = node.parent if node.parent and node.parent.kind in ("parameter", "header") else None
    if holder and holder.text("description") == node.text("description"):
        return True
    parts = filter(None, (node, holder, node.target, node.parts.get("schema")))
    return any(part.raw.get("deprecated") is True or "deprecated" in part.unknown for part in parts)
