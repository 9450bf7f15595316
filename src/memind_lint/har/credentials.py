"""Which parts of a recording are credentials, and how they are taken out."""

import base64
import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any
from urllib.parse import unquote, unquote_plus

from memind_lint.har.message import Message, mapping, pairs, text_of
from memind_lint.har.route import is_word

REDACTED = "REDACTED"
_ANYWHERE = re.compile(
    "password|passwd|passphrase|passcode|secret|credential|cookie|authorization|authentication|apikey|accesskey"
    "|(?:recovery|backup)code|(?:signing|encryption|master|recovery|license)key|seedphrase"
    "|privatekey|sessionid|sessionkey|signature|csrf|xsrf|token(?!s?(?:type|count|used|usage|limit|izer))"
)
_WORDS = frozenset(("auth", "jwt", "bearer", "pwd", "pass", "pin", "otp", "sig", "sid", "session", "assertion"))
_ABOUT_ONE = ("at", "type", "count", "status", "name")  # as in `tokenExpiresAt`
# In a body these are the domain's own: an error's code, a map's key.
_IN_ADDRESS_OR_HEADER = re.compile(r"(?i)code|code.?verifier|ticket|(?:(?!idempotency).*[-_])?key").fullmatch
_TOKEN = re.compile(r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]++\.[\w-]*+|(?<=\bBearer )(?=[a-zA-Z]*+[0-9._-])[\w.~+/-]{8,}+=*+")
_USER = re.compile(r"(?<=://)[^/?#@\s\"]++@")
_PARAMETER = re.compile(r"((?:^|(?<=[?&;#]))([\w.%\[\]-]++)=)([^&;#\s\"\\]++)")
_IN_PROSE = re.compile(r"((?<=\s)([\w.-]++)=)([^&;,\s\"'\\]++)")
_MEMBER = re.compile(r"""((?<![\w-])["']?([\w-]++)["']?\s*+:\s*+["'])((?<=")(?>[^"\\]|\\.)*+|(?>[^'\\]|\\.)*+)""")
_FORM_PART = re.compile(r'(; name="([^"\r\n]*+)"[^\r\n]{0,300}+(?>\r?\n[^\r\n]++){0,4}+\r?\n\r?\n)([^\r\n]*+)')
_ELEMENT = re.compile(r"(<(?:\w++:)?([\w-]++)(?:\s[^<>]{0,300}+)?>)([^<>]++)(?=</)")
_PATH = re.compile(r"(?>/[\w.~%=+-]++){2,}+")
_BEFORE_A_TOKEN = re.compile("(?i)reset|invit|verif|confirm|activat|magic|unsubscribe").search
# One member names a field and another holds its value, as in a list of headers or in a validation error.
_NAMING, _HOLDING = ("name", "key", "field", "loc"), ("value", "input", "rejectedValue")
_NEGOTIATES = re.compile(":|accept|content-|sec-|(?:host|connection|cache-control|pragma)$").match
_SHORTEST_SECRET = 4  # a shorter value turns up anywhere by chance
_SHORTEST_ECHO = 8  # likewise, where replacing it would change what a body means


@lru_cache(maxsize=4096)
def is_credential(name: str, in_body: bool = True) -> bool:
    """Whether a member, or else a header or a parameter, is named like a credential."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    if len(words) > 1 and words[-1] in _ABOUT_ONE:
        return False
    is_named = bool(_ANYWHERE.search("".join(words))) or not _WORDS.isdisjoint(words[-1:])
    return is_named or (not in_body and ("auth" in words or bool(_IN_ADDRESS_OR_HEADER(name))))


def without_credentials(har: Any) -> Any:
    """A copy of a HAR value in which each credential reads `REDACTED`, which the rules pass over.

    That is cookies, a URL's user, whatever is named like a credential, tokens, and echoes of any of these.
    """
    log = mapping(mapping(har).get("log"))
    if type(log.get("entries")) is not list:
        raise ValueError('this is no HAR: it has no list "log.entries"')
    # A browser gives each page its address for a title.
    rest = _clean_entry({key: None if key == "entries" else value for key, value in log.items()})
    return {**har, "log": {**rest, "entries": [_clean_entry(entry) for entry in log["entries"]]}}


def secrets_of(entry: dict[str, Any], in_path: list[str]) -> set[str]:
    """An entry's credentials, query values, request headers and path parameters, none of which a report may show."""
    request = mapping(entry.get("request"))
    query = text_of(request.get("url")).partition("?")[2]
    values = [part.partition("=")[2] or part for part in re.split("[&#]", query)]
    values += [*map(unquote_plus, values), *(one["value"] for one in pairs(request.get("queryString")))]
    headers = [one["value"] for one in pairs(request.get("headers")) if not _NEGOTIATES(one["name"].lower())]
    values += [one for one in (*headers, *in_path) if len(one) >= _SHORTEST_ECHO]
    return {value for value in (*values, *_Cleaner(entry).found) if len(value) >= _SHORTEST_SECRET}


def _basic_password(value: str) -> list[str]:
    scheme, _, encoded = value.partition(" ")
    try:
        return base64.b64decode(encoded).decode().split(":", 1)[1:] if scheme.lower() == "basic" else []
    except ValueError:
        return []


def _clean_entry(entry: Any) -> Any:
    first = _Cleaner(entry)
    rest = "\n".join(first.kept_texts)
    echoes = sorted((one for one in first.found if len(one) >= _SHORTEST_ECHO and one in rest), key=len, reverse=True)
    return _Cleaner(entry, echoes).cleaned if echoes else first.cleaned


class _Cleaner:
    """Copies an entry without its credentials, and without these `echoes` of them."""

    def __init__(self, entry: Any, echoes: Sequence[str] = ()) -> None:
        # Only as a whole word: the password "password" is no reason to spoil the code "password_expired".
        self._echoes = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, echoes))})(?![\w-])") if echoes else None
        self.found: set[str] = set()
        self.kept_texts: list[str] = []  # all that an echo could be in
        self.cleaned = self._entry(entry)
        self.found.discard(REDACTED)

    def _hide(self, value: str) -> str:
        # `Bearer a` and `a=b; c=d` are echoed in pieces.
        cookies = (part.partition("=")[2].strip('" ') for part in value.split(";"))
        self.found.update((value, unquote_plus(value), *re.findall(r"\A\w+ (\S+)\Z", value), *cookies))
        self.found.update(_basic_password(value))
        return REDACTED

    def _entry(self, entry: Any) -> Any:
        if type(entry) is not dict:
            return entry
        cleaned = {key: self._data(value) for key, value in entry.items() if key not in ("request", "response")}
        for key, body_key in (("request", "postData"), ("response", "content")):
            if key in entry:
                cleaned[key] = self._message(Message(mapping(entry[key]), body_key), body_key)
        return {key: cleaned[key] for key in entry}

    def _message(self, message: Message, body_key: str) -> dict[str, Any]:
        cleaned = {key: self._part(key, value) for key, value in message.raw.items() if key != body_key}
        if body_key not in message.raw:
            return cleaned
        body = cleaned[body_key] = {
            key: value if key == "text" else self._part(key, value) for key, value in message.content.items()
        }
        if message.text and (text := self._body(message.text)) != message.text:
            content = text.encode(errors="replace")
            body["text"] = base64.b64encode(content).decode() if message.is_encoded else text
            if not message.may_be_damaged:
                body.update({"size": len(content)} if "size" in body else {})
                for header in pairs(cleaned.get("headers")):
                    header.update({"value": str(len(content))} if header["name"].lower() == "content-length" else {})
        return cleaned

    def _part(self, key: str, value: Any) -> Any:
        if key not in ("headers", "cookies", "queryString", "params") or type(value) is not list:
            return self._data(value)
        return [self._pair(one, key == "cookies") for one in value]

    def _pair(self, pair: Any, is_cookie: bool) -> Any:
        if not pairs([pair]):
            return self._data(pair)
        is_secret = is_cookie or is_credential(pair["name"], in_body=False)
        return {**pair, "value": self._hide(pair["value"]) if is_secret else self._text(pair["value"])}

    def _body(self, text: str) -> str:
        try:
            value = json.loads(text.removeprefix("\ufeff"))
            cleaned = self._data(value)
        except (ValueError, RecursionError):
            return self._text(self._named(_FORM_PART, self._named(_MEMBER, self._named(_ELEMENT, text))))
        return text if cleaned == value else json.dumps(cleaned)

    def _data(self, value: Any, name: str = "") -> Any:
        """`name` is that of the credential which holds the value, if one does."""
        if type(value) is dict:
            within = name if _ANYWHERE.search(name.lower()) else ""  # a `session` has other members too
            held = dict.fromkeys(_HOLDING, field) if (field := _credential_named_in(value)) else {}
            return {
                key: self._data(one, key if is_credential(key) else held.get(key, within)) for key, one in value.items()
            }
        if type(value) is list:
            return [self._data(one, name) for one in value]
        if name and value and (type(value) is str or (type(value) is int and "tokens" not in name.lower())):
            return self._hide(str(value))
        return self._text(value) if type(value) is str else value

    def _text(self, text: str) -> str:
        if "eyJ" in text or "Bearer " in text:
            text = _TOKEN.sub(lambda token: self._hide(token[0]), text)
        if "@" in text:
            for secret in _passwords(text):
                self._hide(secret)
            text = _USER.sub("", text)
        text = self._named(_IN_PROSE, _PARAMETER.sub(self._parameter, text)) if "=" in text else text
        text = self._named(_MEMBER, text) if '":' in text else text  # JSON within a string
        text = _PATH.sub(self._path, text) if "/" in text else text
        self.kept_texts.append(text)
        return self._echoes.sub(REDACTED, text) if self._echoes else text

    def _path(self, match: re.Match[str]) -> str:
        steps = pairwise(match[0].split("/"))
        return "".join(f"/{self._hide(one) if _is_token_in_path(before, one) else one}" for before, one in steps)

    def _parameter(self, match: re.Match[str]) -> str:
        """A value may be an address with credentials of its own, as that of `redirect_uri` is."""
        lead, name, value = match.groups()
        inner = _PARAMETER.findall(unquote(unquote(value)))
        secrets = [one for _, key, one in inner if is_credential(key, in_body=False)]
        for secret in secrets:
            self._hide(secret)
        return str(lead + (self._hide(value) if secrets or is_credential(unquote(name), in_body=False) else value))

    def _named(self, pattern: re.Pattern[str], text: str) -> str:
        """The pattern's groups are all that stands before a value, the name within that, and the value."""
        return pattern.sub(lambda one: one[1] + self._hide(one[3]) if is_credential(one[2]) else one[0], text)


def _credential_named_in(members: dict[str, Any]) -> str:
    for key in _NAMING:
        name = members.get(key)
        name = name[-1] if type(name) is list and name else name
        if type(name) is str and is_credential(name):
            return name
    return ""


def _is_token_in_path(before: str, segment: str) -> bool:
    if len(segment) < _SHORTEST_ECHO or is_word(segment) or "." in before:  # a host's name says nothing of it
        return False
    return bool(is_credential(before) or _BEFORE_A_TOKEN(before))


def _passwords(text: str) -> Iterator[str]:
    return (user[:-1].rpartition(":")[2] for user in _USER.findall(text))
