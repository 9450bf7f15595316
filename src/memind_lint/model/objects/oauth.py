"""Finds OAuth's operations. The protocol, and not the API's owner, fixes their names and bodies."""

import re
from collections.abc import Iterator

from memind_lint.contract.standard_names import is_oauth_request
from memind_lint.model.node import Node
from memind_lint.model.objects.operation import Operation, used_by
from memind_lint.model.objects.resolved import ResolvedDocument

_ADDRESSES = ("authorizationUrl", "tokenUrl", "refreshUrl", "deviceAuthorizationUrl")
_OAUTH_PATH = r"/oauth2?/(?:v?\d+/)?(?:token|authorize|revoke|introspect)/?$"
_MAY_BE_OAUTH = ("token", "auth", "login")


def mark_oauth(document: ResolvedDocument) -> None:
    """Marks the operations at a scheme's or OAuth's usual addresses or with its own request, and all they lead to."""
    addresses = {path for scheme in document.nodes("security scheme") for path in _paths(scheme)}
    found = [one for one in document.all_operations if (addresses and _is_at(one, addresses)) or _takes_oauth(one)]
    for node in used_by(found):
        node.serves_oauth = True
    # RFC 6750 lets a token travel in the query of any operation.
    for parameter in document.nodes("parameter") if addresses else ():
        if parameter.name == "access_token":
            parameter.serves_oauth = True


def _paths(scheme: Node) -> Iterator[str]:
    flows = scheme.raw.get("flows")
    for flow in flows.values() if isinstance(flows, dict) else (scheme.raw,):
        for key in _ADDRESSES if isinstance(flow, dict) else ():
            if isinstance(flow.get(key), str) and (path := re.sub(r"^[^/]*//[^/]*|[?#].*", "", flow[key]).strip("/")):
                yield f"/{path}"


def _is_at(operation: Operation, addresses: set[str]) -> bool:
    path = operation.path.rstrip("/")
    is_there = path in addresses or any(base + path in addresses for base in operation.path_item.bases)
    return is_there and operation.method in ("get", "post")


def _takes_oauth(operation: Operation) -> bool:
    if not any(map(operation.path.lower().__contains__, _MAY_BE_OAUTH)):
        return False
    if re.search(_OAUTH_PATH, operation.path):
        return True
    inputs = [*operation.query, *operation.request_fields]
    return "grant_type" in inputs or is_oauth_request(inputs)  # a client may name itself in a header
