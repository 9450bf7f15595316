"""Compares the credentials that two operations ask for, by what is sent and not by a scheme's name."""

from memind_lint.diff.change import NARROWER
from memind_lint.diff.graph import Pair
from memind_lint.diff.keywords import Shown
from memind_lint.model.document import Document
from memind_lint.model.node import Node
from memind_lint.model.operation import Operation

Way = frozenset[str]  # credentials and scopes that are enough together


def compare_security(pair: Pair, old: Operation, new: Operation) -> None:
    before, after = _ways(old, pair.graph.old.document), _ways(new, pair.graph.new.document)
    if before is None or after is None:
        return
    holder = _holder(new)
    for way in before:
        if not any(other <= way for other in after):
            owner = new.label if holder is new.node else "The API"
            pair.note("credentials", NARROWER, owner, holder.at("security"), None, _shown([way]), _shown(after))


def _holder(operation: Operation) -> Node:
    return operation.node if "security" in operation.raw else operation.root


def _ways(operation: Operation, document: Document) -> list[Way] | None:
    """Each way to be let in; None if one of them names a scheme that is not known."""
    written = _holder(operation).raw.get("security") or [{}]
    schemes = document.components.get("securitySchemes", {})
    if not isinstance(written, list) or not all(isinstance(requirement, dict) for requirement in written):
        return None
    ways = []
    for requirement in written:
        way = set()
        for name, scopes in requirement.items():
            if name not in schemes or schemes[name].core.broken or not isinstance(scopes, list):
                return None
            way |= {_credential(schemes[name].core), *(f"the scope {scope}" for scope in scopes)}
        ways.append(frozenset(way))
    return ways


def _credential(scheme: Node) -> str:
    type, location, name = scheme.text("type"), scheme.text("in"), scheme.text("name")
    if type == "apiKey":
        return f"the {location} key {name.lower() if location == 'header' else name}"
    if type == "mutualTLS":
        return "a client certificate"
    # OAuth and OpenID Connect end in a bearer token, and Swagger 2.0 has the type `basic`.
    return f"{scheme.text('scheme').lower() or ('basic' if type == 'basic' else 'bearer')} authorization"


def _shown(ways: list[Way]) -> Shown:
    return Shown(", or ".join(sorted({" and ".join(sorted(way)) or "no credentials" for way in ways})))
