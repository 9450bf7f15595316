"""Security requirements against the schemes that they name."""

from collections.abc import Iterator

from memind_lint.api import Address, Document, Problem, Problems, quote, quoted, rule
from memind_lint.api.internal import MOST_SUGGESTIONS, Node, suggestion


@rule("openapi/undefined-security")
def undefined_security(document: Document) -> Problems:
    """A security requirement names a declared scheme.

    Generated clients send no credentials for a scheme that they cannot find.
    """
    declared = document.components.get("securitySchemes", {})
    is_section_seen = document.root.knows("components", "securityDefinitions")
    if not (is_section_seen and document.components_node.knows("securitySchemes") and document.is_whole):
        return
    for holder in document.security_holders:
        for name, address in holder.security_names():
            # An address that leads nowhere is an unresolved reference.
            if name not in declared and (holder.file, name) not in document.schemes_by_address:
                advice = suggestion(name, declared) or "; declare it among the security schemes"
                yield Problem(address, f"Security scheme {quote(name)} is not declared{advice}", about=holder)


@rule("openapi/undefined-scope", severity="warning")
def undefined_scope(document: Document) -> Problems:
    """A security requirement asks for scopes that its OAuth 2.0 scheme offers.

    A client that is made from the document cannot request any other. A scheme that lists no scope at all is
    reported once, at the scheme.
    """
    offers: dict[Node, set[str]] = {}
    unlisted: dict[Node, dict[str, None]] = {}
    advice: dict[tuple[Node, str], str] = {}
    for holder, scheme, scopes, address in _scope_lists(document):
        if scheme.text("type") != "oauth2" or scheme.is_invalid:
            continue
        if scheme not in offers:
            offers[scheme] = _offered(scheme)
        if not offers[scheme]:
            unlisted.setdefault(scheme, {}).update(dict.fromkeys(scopes))
            continue
        for index, scope in enumerate(scopes):
            if scope not in offers[scheme]:
                if (scheme, scope) not in advice and len(advice) < MOST_SUGGESTIONS:
                    advice[scheme, scope] = suggestion(scope, sorted(offers[scheme]), 0.9)
                ending = advice.get((scheme, scope)) or "; add it to the scopes of a flow, or correct it"
                message = f"Scheme {quote(address.route[-1])} has no scope {quote(scope)}{ending}"
                yield Problem(address.value_at(index), message, about=holder)
    for scheme, used in unlisted.items():
        message = f'The scheme offers no scope, yet {quoted(used, most=3)} must be granted; list each under "scopes"'
        yield Problem(scheme, message, tuple(used))


def _offered(scheme: Node) -> set[str]:
    """The scopes of all of a scheme's flows. In Swagger 2.0 a scheme is its one flow."""
    flows = (scheme.raw, *scheme.mapping("flows").values())
    return {
        scope for flow in flows if type(flow) is dict and type(flow.get("scopes")) is dict for scope in flow["scopes"]
    }


@rule("openapi/unexpected-scopes", versions=("2", "3.0"))
def unexpected_scopes(document: Document) -> Problems:
    """Only OAuth 2.0 and OpenID Connect schemes are required with scopes.

    Before 3.1 the list must be empty for any other scheme. From 3.1 on it may hold role names.
    A scheme is reported once, where it is first given some.
    """
    reported = set()
    for _, scheme, _, address in _scope_lists(document):
        if scheme.text("type") in ("apiKey", "http", "basic") and scheme not in reported:
            reported.add(scheme)
            fault = f"Scheme {quote(address.route[-1])} is of type {quote(scheme.text('type'))}, which has no scopes"
            message = f"{fault}; write [] wherever it is required, or move to OpenAPI 3.1"
            yield Problem(address, message, known_as=scheme.route)


def _scope_lists(document: Document) -> Iterator[tuple[Node, Node, list[str], Address]]:
    """Each list of scopes that is not empty, with its holder and its scheme."""
    for holder in document.security_holders:
        for name, address in holder.security_names():
            scopes = holder.raw["security"][address.route[-2]][name]
            is_list = scopes and type(scopes) is list and all(type(scope) is str for scope in scopes)
            if is_list and (scheme := document.security_scheme(name, holder)):
                yield holder, scheme.core, scopes, address
