"""Names of fields and parameters that an outside standard fixes."""

import re
from collections.abc import Collection
from itertools import islice

_GEOJSON = ("geometry", "coordinates", "features", "type", "properties", "bbox")
_MOST_SIBLINGS = 20  # enough to tell a map of codes, and each of its keys is asked

# HAL, JSON-LD with Hydra, JSON Schema, OData, JOSE, OAuth 1, XML's text, SAML, WebSub and captchas.
# Each has a mark that sets it apart.
_RESERVED = (
    r"_(?:links|embedded|templates)|hydra:\w+|\w*@odata\.\w+|odata\.\w+"
    r"|@(?:base|container|context|direction|graph|id|import|included|index|json|language|list|nest|none|prefix"
    r"|propagate|protected|reverse|set|type|value|version|vocab)"
    r"|\$(?:ref|schema|id|defs|apply|count|expand|filter|format|orderby|search|select|skip|skip[tT]oken|top)"
    r"|oauth_(?:token(?:_secret)?|verifier|callback|consumer_key|signature(?:_method)?|nonce|timestamp|version)"
    r"|x5t#S256|jwks_uri|#text|SAML(?:Request|Response|art)|RelayState"
    r"|hub\.(?:verify_token|lease_seconds)|(?:g-recaptcha|h-captcha|cf-turnstile)-response"
    r"|urn:\S+|https?://\S+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # identifiers as keys
    r"|<[^<>]+>|\{[^{}]+\}"  # placeholders for any key
)
_OPENINGS = ("_", "oauth_", "jwks_", "SAML", "RelayState")

# OAuth 2.0 (RFC 6749) with PKCE, the device flow, token exchange, assertions and OpenID Connect.
_OAUTH = (
    r"(?:access|refresh|id|subject|actor)_token|(?:grant|response|token)_type|client_(?:id|secret|assertion(?:_type)?)"
    r"|(?:subject|actor|requested|issued)_token_type|(?:redirect|request|error)_uri|(?:\w+_)?expires_in|error(?:_description)?"
    r"|code(?:_verifier|_challenge(?:_method)?)?|(?:device|user)_code|verification_uri(?:_complete)?|response_mode"
    r"|(?:login|id_token|token_type)_hint|max_age|ui_locales|acr_values|scope|state|nonce|prompt|username|password"
)

# Formats that APIs pass on as they are: members that together mark an object as one, and the names that it then fixes.
_FORMATS = (
    (("access_token", "token_type", "expires_in"), _OAUTH),
    (("error", "error_description"), _OAUTH),
    (("issuer", "authorization_endpoint"), r"[a-z0-9_]+"),  # a server's metadata (RFC 8414)
    (("redirect_uris", "token_endpoint_auth_method"), r"[a-z0-9_]+"),  # a client's registration (RFC 7591)
    # OpenID Connect's claims, and its address.
    (("sub",), r"(?:given|family|middle)_name|preferred_username|email_verified|phone_number(?:_verified)?|auth_time"),
    (("sub", "iss"), r"(?:at|c|s)_hash|updated_at|session_state"),
    (("locality", "street_address"), r"street_address|postal_code"),
    (("kty",), r"key_ops"),  # a JSON Web Key
    # SCIM's list and error (RFC 7644), and its user (RFC 7643).
    (("schemas", "totalResults"), r"Resources|totalResults|startIndex|itemsPerPage"),
    (("scimType",), r"scimType"),
    (("schemas", "userName"), r"[a-z][A-Za-z0-9]*"),
    # WebAuthn's credential, its response and its options, and the Push API's subscription.
    (("rawId", "response"), r"[a-z][A-Za-z]*"),
    (("clientDataJSON",), r"[a-z][A-Za-z]*"),
    (("challenge", "pubKeyCredParams"), r"[a-z][A-Za-z]*"),
    (("endpoint", "keys"), r"expirationTime"),
    (("localPosts",), r"local(?:Posts|Comments)"),  # NodeInfo
    (("activeHalfyear",), r"active(?:Halfyear|Month)"),
    (("protocols", "software"), r"openRegistrations"),
    (("took", "hits"), r"timed_out|terminated_early|_shards|_scroll_id"),  # Elasticsearch's result
    (("numFound", "docs"), r"numFound(?:Exact)?|maxScore"),  # Solr's
    (("resultType", "result"), r"resultType"),  # Prometheus's
    (("AccountSid", "MessageSid"), r"[A-Z]\w*"),  # what Twilio sends
    (("AccountSid", "CallSid"), r"[A-Z]\w*"),
    # The form of an upload to S3.
    (("key", "AWSAccessKeyId"), r".+"),
    (("key", "x-amz-signature"), r".+"),
    (("key", "X-Amz-Signature"), r".+"),
)


def is_reserved(name: str) -> bool:
    has_mark = not name.isidentifier() or name.startswith(_OPENINGS)  # spares most runs the compiling
    return has_mark and bool(re.fullmatch(_RESERVED, name))


def is_oauth_name(name: str) -> bool:
    """Whether OAuth fixes this name. It does so only at its own endpoints; elsewhere a `client_id` is the API's."""
    return bool(re.fullmatch(_OAUTH, name))


def is_oauth_request(inputs: Collection[str]) -> bool:
    """Whether an endpoint with these inputs is OAuth's token or authorisation endpoint."""
    if "grant_type" in inputs:
        return any(map(inputs.__contains__, ("client_id", "code", "refresh_token", "username", "assertion", "scope")))
    return "response_type" in inputs and "client_id" in inputs


def is_oauth_answer(name: str, inputs: Collection[str]) -> bool:
    """Whether an input is one that an authorisation server adds when it sends the user back."""
    return name in ("error_description", "error_uri", "session_state") and "code" in inputs and "state" in inputs


def is_standard_field(name: str, siblings: Collection[str], label: str) -> bool:
    """Whether an object's other fields, or its folded name, show that a standard spells this field.

    So it is in `_FORMATS`, GraphQL requests, GeoJSON and OpenAPI documents, and in a map by header, code or size.
    """
    if is_oauth_request(siblings):
        return is_oauth_name(name)
    for marks, names in _FORMATS:
        if marks[0] in siblings and all(map(siblings.__contains__, marks)) and re.fullmatch(names, name):
            return True
    if "keyvaluepair" in label:  # .NET's own type, whose two names no attribute can change
        return name.lower() in ("key", "value")
    if name == "additionalProperties" and len(siblings) == 1:
        return True  # the keyword, written one level too deep
    if name.startswith("/") or ("paths" in siblings and "info" in siblings):
        return True
    if name in _GEOJSON and "type" in siblings:
        return any(map(siblings.__contains__, _GEOJSON[:3]))
    if name[:1].isdecimal():
        return len(siblings) > 1 and all(other[:1].isdecimal() for other in islice(siblings, _MOST_SIBLINGS))
    if name == "operationName":
        return "query" in siblings
    if label.endswith("headers") and ("-" in name or name.istitle()):
        return True
    if "-" in name and name.islower() and (label.startswith("links") or label.endswith("links")):
        return True  # link relations are spelt as IANA's are: `edit-form`
    if label in ("properties", "fields") and name[:1].isupper():
        return any(" " in other for other in islice(siblings, _MOST_SIBLINGS))  # captions that users wrote
    if not (name.isupper() or "-" in name or "/" in name or name[-2:].isupper()):
        return False
    from memind_lint.contract.standard_values import standard_values

    return name in standard_values(tuple(dict.fromkeys((*islice(siblings, _MOST_SIBLINGS), name))), label)
