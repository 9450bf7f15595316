"""Hides from libyaml the characters that YAML 1.2 allows and it does not, without moving any offset."""

import json
import re

# A character is masked by moving it into a private-use plane.
_PLANE = 0x100000
_LINE_LIKE = "\x7f-\x9f\u2028\u2029\ufeff"
_MASKED = "[\U00100009\U0010005c\U0010007f-\U0010009f\U00102028\U00102029\U0010feff]"
_SURROGATE_ESCAPE = r"\\\\|(\\)u[dD][89a-fA-F][0-9a-fA-F]{2}"
_TAB_OPENING_BLOCK = r"[|>][-+]?[ ]*\r?\n(?:[ ]*\r?\n)*[ ]+(\t)"


def mask(text: str) -> str:
    """The text with awkward characters masked, or the very same object if it has none."""
    utf8 = text.encode()  # many times quicker to search than the text
    has_c1 = b"\xc2" in utf8 and re.search(rb"\xc2[\x80-\x9f]", utf8)
    if has_c1 or b"\x7f" in utf8 or (len(utf8) > len(text) and any(char in text for char in "\u2028\u2029\ufeff")):
        text = re.sub(f"[{_LINE_LIKE}]", lambda match: chr(_PLANE + ord(match[0])), text)
    if b"\\ud" in utf8 or b"\\uD" in utf8:
        text = re.sub(_SURROGATE_ESCAPE, _mask_group, text)
    if b"\t" in utf8:
        text = re.sub(_TAB_OPENING_BLOCK, _mask_group, text)
    return text


def unmask(scalar: str, double_quoted: bool) -> str:
    if scalar.isascii():
        return scalar
    if double_quoted:
        scalar = re.sub(f"(?:{chr(_PLANE + 0x5C)}u....)+", _decode_surrogates, scalar)
    return re.sub(_MASKED, lambda match: chr(ord(match[0]) - _PLANE), scalar)


def _mask_group(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0]
    index = match.start(1) - match.start()
    return match[0][:index] + chr(_PLANE + ord(match[1])) + match[0][index + 1 :]


def _decode_surrogates(match: re.Match[str]) -> str:
    halves: str = json.loads('"' + match[0].replace(chr(_PLANE + 0x5C), "\\") + '"')
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
