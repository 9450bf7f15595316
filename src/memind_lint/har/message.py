"""A request or a response as a HAR holds it. Programs leave out and mistype much, so nothing here is taken on trust."""

import base64
import re
import zlib
from collections.abc import Callable
from typing import Any, Literal

from memind_lint.core.cached import cached_property
from memind_lint.load.limits import MAX_BYTES
from memind_lint.model.objects.body import essence, is_json

# `lost` is a body that was sent, and that the recording does not hold whole.
BodyState = Literal["whole", "empty", "lost"]


def mapping(value: Any) -> dict[str, Any]:
    return value if type(value) is dict else {}


def text_of(value: Any) -> str:
    return value if type(value) is str else ""


def pairs(value: Any) -> list[dict[str, Any]]:
    """The sound members of a list of headers, cookies or parameters."""
    members = value if type(value) is list else ()
    return [one for one in members if type(one) is dict and type(one.get("name")) is type(one.get("value")) is str]


class Message:
    """`body_key` is `postData` for a request, and `content` for a response.

    `count_inflated` is told the size of a compressed body, and may refuse it.
    """

    def __init__(self, raw: dict[str, Any], body_key: str, count_inflated: Callable[[int], None] | None = None) -> None:
        self.raw, self._count_inflated = raw, count_inflated
        self.content = mapping(raw.get(body_key))
        values: dict[str, list[str]] = {}
        for header in pairs(raw.get("headers")):
            values.setdefault(header["name"].lower(), []).append(header["value"].strip())
        self.headers = {name: ", ".join(listed) for name, listed in values.items()}
        self._content_type = self.headers.get("content-type") or text_of(self.content.get("mimeType"))
        media_type = essence(self._content_type.partition(",")[0])
        # Browsers write "x-unknown" where the server named no type.
        self.media_type = media_type if re.fullmatch(r"[\w.+-]+/[\w.+-]+", media_type) else ""
        self.is_json = is_json(self.media_type)
        self.is_encoded = text_of(self.content.get("encoding")).lower() == "base64"

    @cached_property
    def text(self) -> str | None:
        """The body as it was recorded; None if it cannot be decoded."""
        text = text_of(self.content.get("text"))
        if not self.is_encoded:
            return text
        try:
            content = base64.b64decode("".join(text.split()) + "==", b"-_" if "-" in text or "_" in text else None)
            if content.startswith(b"\x1f\x8b"):
                inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
                content = inflater.decompress(content, MAX_BYTES + 1)
                if self._count_inflated:
                    self._count_inflated(len(content))
                if not inflater.eof:
                    return None
            charset = re.search(r"(?i)charset=\"?([\w-]+)", self._content_type)
            return content.decode(charset[1] if charset else "utf-8")
        except (ValueError, LookupError, zlib.error):
            return None

    @property
    def state(self) -> BodyState:
        if self.text or self.text is None:
            return "whole" if self.text else "lost"
        length = self.headers.get("content-length")
        if length is None and self.content.get("size") == 0 and "transfer-encoding" not in self.headers:
            return "empty" if "text" in self.content or not self.media_type else "lost"
        return "empty" if length == "0" else "lost"

    @property
    def may_be_damaged(self) -> bool:
        """Whether the recorder may be to blame for a text that does not parse: it is cut short, or compressed."""
        text, length = self.text or "", self.headers.get("content-length", "")
        if self.headers.get("content-encoding", "identity") != "identity" and text.lstrip()[:1] not in ("{", "[", "<"):
            return True
        sizes = (self.content.get("size"), int(length) if re.fullmatch("[0-9]{1,18}", length) else None)
        return any(type(size) is int and size > len(text.encode(errors="replace")) for size in sizes)
