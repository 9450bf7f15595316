"""What a contract asks of a message beside its body's shape: the media type, and a header where it has no body."""

from collections.abc import Collection, Container, Mapping
from typing import Any

from memind_lint.core.words import quote, quoted

_NOUNS = {"success": "A result", "error": "An error", "request": "A request body"}


class Http:
    def __init__(self, profile: Mapping[str, Any]) -> None:
        self.media_types: dict[str, list[str]] = {
            role: [name.lower() for name in ([written] if isinstance(written, str) else written)]
            for role, written in profile.get("media-types", {}).items()
        }
        # Each status that may have no body, with the header that it then needs, or True for none.
        self.bodiless: Mapping[str, str | bool] = profile.get("bodiless", {})

    def media_type(self, role: str) -> str:
        """The one to write for a `success`, an `error` or a `request`."""
        return self.media_types[role][0] if role in self.media_types else "application/json"

    def media_type_fault(self, role: str, offered: Collection[str]) -> str | None:
        """What is wrong with the media types that a JSON body comes in. Others may stand beside the right one."""
        wanted = self.media_types.get(role)
        if not (wanted and offered) or any(name in wanted for name in offered):
            return None
        return f"{_NOUNS[role]} is sent as {quoted(dict.fromkeys(offered), 'or', most=3)}; use {quoted(wanted, 'or')}"

    def may_be_empty(self, status: str) -> bool:
        is_error = status[:1] in ("4", "5") or status == "default"
        return ("errors" if is_error else status) in self.bodiless

    def bodiless_fault(self, status: str, headers: Container[str]) -> str | None:
        """What a response without a body lacks. `headers` is asked for names in lower case."""
        header = self.bodiless.get(status)
        if not isinstance(header, str) or header.lower() in headers:
            return None
        return f"The {status} has neither a body nor a {quote(header)} header; add the header"
