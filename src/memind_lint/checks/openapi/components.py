"""Components that nothing uses."""

from memind_lint.api import Contract, Document, Problem, Problems, Schema, quote, rule
from memind_lint.api.internal import COMPONENT_KINDS, UNREACHED, Node, reachable


@rule("openapi/unused-component", severity="warning")
def unused_component(document: Document, contract: Contract) -> Problems:
    """Every component is reached from a path or a webhook.

    An unused component still ends up in generated clients, and readers take it for part of the API.
    The contract's common schemas are exempt.
    """
    if not document.is_whole or not (document.all_operations or document.raw.get("webhooks")):
        return
    unreached = [
        (section, name, site)
        for section, named in document.components.items()
        for name, site in named.items()
        if _is_unreached(site) and section != "securitySchemes"
    ]
    if unreached:
        depth = len(document.components_node.route) + 2
        entered = {
            (node.target.file, node.target.route[:depth])
            for node in document.references
            if node.target and node.phase != UNREACHED
        }
        meant = document.probably_meant
        excused = reachable(
            site
            for section, name, site in unreached
            if name in meant or (section == "schemas" and _is_common(name, site, contract))
        )
        for section, name, site in unreached:
            if site not in excused and site.core not in excused and (site.file, site.route) not in entered:
                yield _unused(COMPONENT_KINDS[section], name, site)
    holders = document.security_holders
    required = {document.security_scheme(name, holder) for holder in holders for name, _ in holder.security_names()}
    for name, site in document.components.get("securitySchemes", {}).items():
        if site not in required and site.phase == UNREACHED and all(one.knows("security") for one in holders):
            yield _unused("security scheme", name, site)


def _is_unreached(site: Node) -> bool:
    """Whether nothing leads to a component. One that only names another file is in use if that file is."""
    return site.phase == UNREACHED and (site.core.file is site.file or site.core.phase == UNREACHED)


def _is_common(name: str, schema: Schema, contract: Contract) -> bool:
    return any(name == shape.name or schema.declares(shape) for shape in contract.shapes.values())


def _unused(kind: str, name: str, site: Node) -> Problem:
    return Problem(site.at(), f"Nothing uses the {kind} {quote(name)}; reference it or remove it")
