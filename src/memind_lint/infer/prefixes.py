"""An API's path prefixes."""

import re
from collections import Counter

from memind_lint.api import Document, Operation
from memind_lint.contract.scope import PATH_PREFIX, STAGE
from memind_lint.infer.draft import ProfileDraft, Share
from memind_lint.model.objects.operation import PLACEHOLDER

# The roots of addresses that serve operators, browsers and protocols rather than the API's clients.
_IS_SERVICE = re.compile(
    r"|internal|ping|status|version|warmup|docs?|(?:swagger|openapi).*|o?auth\d?|log(?:in|out)"
).fullmatch
is_probe = re.compile(
    r"[^{}*]*/_*(?:health(?:check)?|heartbeat|ping|ruok|warmup|swagger|openapi|api-docs)(?:\.\w+)?_*/?", re.IGNORECASE
).fullmatch
_NAMES_WEBHOOK = re.compile(r"(?i)webhook|callback|notification").search
_VERSIONED = re.compile(r"((?:/[^/{}]+){0,2}?)/v[0-9]+(" + STAGE + r")?(?=/|\Z)").match
_HAS_VERSION = re.compile(r"/v[0-9][^/]*(?:/|\Z)", re.IGNORECASE).search  # `/v2beta/…`, `/…/track/v1`


def infer_probes(document: Document, draft: ProfileDraft) -> None:
    """Exempts what clients do not call: probes that the base does not list, the API's description, and webhooks."""
    hooks = {one.path for one in document.operations if _is_webhook(one)}
    hooks -= {one.path for one in document.operations if not _is_webhook(one)}
    paths = [item.path for item in document.paths if not item.exempt and (is_probe(item.path) or item.path in hooks)]
    # A record's own health is reported as a probe's is, in one body whether it is good or bad.
    checked = (one.path for one in document.operations if one.template_names and "503" in one.responses)
    paths += dict.fromkeys(PLACEHOLDER.sub("*", path) for path in checked if path.endswith("/health"))
    if paths and len(paths) < len(document.paths):
        note = "for monitors, tools and webhooks" if hooks else "for monitors and tools"
        draft.set(("exempt-paths",), [*document.contract.profile.get("exempt-paths", ()), *paths], note)


def _is_webhook(operation: Operation) -> bool:
    """Whether a webhook is written as a path. Unlike a request to register one, it opts out of the API's security."""
    is_open = operation.raw.get("security") == [] and bool(operation.root.raw.get("security"))
    return is_open and operation.method == "post" and bool(_NAMES_WEBHOOK(operation.summary or ""))


def infer_prefixes(document: Document, draft: ProfileDraft) -> None:
    paths = [item.path for item in document.paths if not (item.excluded or item.exempt)]
    matches = list(map(_VERSIONED, paths))
    stage = "{stage}" * any(match and match[2] for match in matches)
    counts = Counter(f"{match[1]}/v{{n}}{stage}/" for match in matches if match)
    share = Share(counts.total(), len(matches), "paths")
    # A path outside the prefixes is an error and is not checked further, so they must cover nearly everything.
    if share.is_nearly_all:
        draft.set(("prefixes",), [prefix for prefix, _ in counts.most_common()], share)
        known = {_root(part) for match in matches if match for part in (match.string, match.string[match.end() :])}
        others = Counter(_root(path) for path, match in zip(paths, matches, strict=True) if not match)
        is_apart = any(_IS_SERVICE(root) or (count > 1 and root not in known) for root, count in others.items())
        inner = (
            _root(path.lstrip("/").partition("/")[2]) for path, match in zip(paths, matches, strict=True) if not match
        )
        is_apart |= any(root and _IS_SERVICE(root) for root in inner)  # `/api/auth/…` beside `/api/v1/…`
        is_index = any(prefix.startswith(path) for prefix in counts for path in paths)  # `/api/` lists the versions
        is_versioned = any(not match and _HAS_VERSION(path) for path, match in zip(paths, matches, strict=True))
        if is_apart or is_index or is_versioned or len(others.keys() - known) > 1:
            draft.set(("rules", PATH_PREFIX), "off", "other paths lie apart on purpose")
    else:
        draft.set(("prefixes",), [], f"every path is checked; {share} hold a version")


def _root(path: str) -> str:
    return path.lstrip("/").partition("/")[0]
