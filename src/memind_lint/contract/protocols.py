"""Protocols that an API may serve beside its own operations, and that fix all their names and bodies."""

import re
from collections.abc import Collection

MEDIA_TYPES = ("application/scim+json", "application/fhir+json", "application/dicom+json")
# A resource must follow, since `/scim/settings` is the API's own. FHIR's are in the singular, and only an id, a
# history, an operation or another resource comes behind one.
_ADDRESS = (
    r"(?i:/scim)(?:/[^/]+)*/(?:Users|Groups|Me|Bulk|Schemas|ResourceTypes|ServiceProviderConfigs?)(?:/|$)"
    r"|(?i:/fhir)(?:/[^/]+)?/(?:[A-Z][a-z][A-Za-z]*[^\W\ds_]|metadata)(?:/[{_$A-Z][^/]*)*/?$"
)
_MAP_SERVICES = frozenset(("WMS", "WMTS", "WFS", "WCS"))


def is_protocol_address(path: str) -> bool:
    """Whether a path is that of one of SCIM's or FHIR's resources."""
    lowered = path.lower()
    return ("/scim" in lowered or "/fhir" in lowered) and bool(re.search(_ADDRESS, path))


def names_map_service(values: Collection[object]) -> bool:
    """Whether all these values of a parameter called `service` are those that OGC's requests begin with."""
    return bool(values) and all(str(value) in _MAP_SERVICES for value in values)
