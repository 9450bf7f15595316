"""One recorded request with its response: the subject of the rules on traffic."""

import re
from collections.abc import Collection
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import jiter

from memind_lint.contract.casing import is_identifier
from memind_lint.contract.contract import Contract
from memind_lint.core.address import Address, KeyPath
from memind_lint.core.cached import cached_property
from memind_lint.core.words import quote
from memind_lint.har.credentials import REDACTED, is_credential, secrets_of
from memind_lint.har.file import BODY, BODY_DEPTH, HarFile
from memind_lint.har.message import Message, mapping, text_of
from memind_lint.har.route import Route
from memind_lint.har.value import Value
from memind_lint.load.json_file import JsonFile
from memind_lint.model.node import value_under
from memind_lint.model.objects.operation import Response
from memind_lint.model.schema.schema import Schema
from memind_lint.model.validate.values import Validation, judge

HIDDEN = "***"
_LONGEST_COMMENT = 300
_THIS_MACHINE = ("127.0.0.1", "::1", "0.0.0.0", "testserver", "test")  # the last two are test clients' names for it
_BROKEN = object()


class Exchange:
    """`waived` are the rules on documents that the project has switched off."""

    route: Route  # set for an exchange under the contract

    def __init__(self, file: HarFile, number: int, contract: Contract, waived: Collection[str]) -> None:
        self.address = Address(file, ("log", "entries", number))
        self.contract, self.waived = contract, waived
        self._entry = entry = mapping(file.entries[number])
        self.request = Message(mapping(entry.get("request")), "postData", file.count_inflated)
        self.response = Message(mapping(entry.get("response")), "content", file.count_inflated)
        self.method = text_of(self.request.raw.get("method")).lower()
        status = str(self.response.raw.get("status")).removesuffix(".0")
        self.status = int(status) if re.fullmatch("[1-5][0-9][0-9]", status) else 0  # 0 if no answer came
        self.is_success, self.is_failure = 200 <= self.status < 300, self.status >= 400
        self.is_from_cache = bool(entry.get("_fromCache"))
        try:
            url = urlsplit(text_of(self.request.raw.get("url")))
            self.host, path, self._query = url.hostname or "", url.path, url.query
        except ValueError:
            self.host = path = self._query = ""
        self.is_readable = bool(re.fullmatch("[a-z-]{1,20}", self.method) and (path or self.host))
        self.host = "localhost" if self.host in _THIS_MACHINE else self.host
        # An encoded slash stays within its segment, and `;jsessionid=` is no part of a route.
        self.path = "/".join(unquote(one.partition(";")[0]).replace("/", "%2F") for one in path.rstrip("/").split("/"))

    @property
    def reach(self) -> int:
        return self.route.reach

    @property
    def status_address(self) -> Address:
        return self.address.value_at("response", "status")

    @property
    def body_address(self) -> Address:
        return self.address.value_at(*BODY)

    @cached_property
    def _sent(self) -> Any:
        """The request's JSON; None if it has none, or the recording does not show it."""
        request = self.request
        if not (request.is_json and request.text):
            return None
        try:
            return jiter.from_json(request.text.removeprefix("\ufeff").encode(errors="replace"))
        except ValueError as error:
            is_too_much = re.search("recursion limit|out of range|surrogate|end of hex escape", str(error))
            return None if is_too_much or request.may_be_damaged else _BROKEN

    @property
    def sent_broken_json(self) -> bool:
        return self._sent is _BROKEN

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """The members of the request's body, and its query. A parameter that is given twice has None."""
        query: dict[str, str | None] = {}
        for name, value in parse_qsl(self._query, keep_blank_values=True):
            query[name] = None if name in query else value
        return mapping(self._sent) | query

    @property
    def shows_inputs(self) -> bool:
        return self.method == "get" or type(self._sent) is dict

    @cached_property
    def _parsed(self) -> tuple[Any, ...]:
        """The response's JSON in a tuple, which is empty if there is none."""
        response, (file, route, _) = self.response, self.address
        if not (response.is_json or self.is_failure or not response.media_type) or not response.text:
            return ()
        name = f"the response in entry {int(route[-1]) + 1} of {file.name}"
        body = JsonFile(file.path, name, response.text.removeprefix("\ufeff"))
        if not body.text.strip():
            return ()
        body.parse(body.text.encode(errors="replace"))
        return () if body.syntax_error else (body.value,)

    @cached_property
    def body(self) -> Value | None:
        shape = self.contract.success if self.is_success else self.contract.error
        return Value(self._parsed[0], self.body_address, shape) if self._parsed and self.has_body_rules else None

    @cached_property
    def has_body_rules(self) -> bool:
        """False for a download or a stream. A failure is judged in any media type."""
        response, documented = self.response, self.documented
        if self.is_failure:
            return True
        if self.status == 206 or response.headers.get("content-disposition", "").lower().startswith("attachment"):
            return False
        if documented and documented.bodies and not documented.json_bodies:
            return False
        if response.is_json or self.status == 204:
            return True
        return not response.media_type and (response.state == "empty" or bool(self._parsed))

    @cached_property
    def is_body_lost(self) -> bool:
        """Whether the rules need a body that the recording does not hold whole."""
        response = self.response
        if self.status in (204, 205) or self._parsed or not self.has_body_rules:
            return False
        if response.media_type and not response.is_json:
            return False  # a failure's media type shows that it is no envelope
        return response.state == "lost" or (response.state == "whole" and response.may_be_damaged)

    @cached_property
    def payload(self) -> Value | None:
        """The result of a success: its `data`, or the whole body where the contract wraps none."""
        key = self.contract.payload_key
        return self.body.find([key] if key else []) if self.body and self.is_success else None

    @property
    def ids(self) -> list[str]:
        """The ids that the result gives itself, by which a name in the path is told from a word."""
        body = mapping(self._parsed[0]) if self._parsed and self.is_success else {}
        result = mapping(body.get(self.contract.payload_key or "")) or body
        return [one for name, one in result.items() if type(one) is str and one and is_identifier(name)]

    @cached_property
    def documented(self) -> Response | None:
        """The document's response for this status. Beside a success, `default` describes the failures."""
        if not (operation := self.route.operation):
            return None
        responses = operation.responses
        default = responses.get("default") if self.is_failure or not operation.successes else None
        return responses.get(str(self.status)) or responses.get(f"{self.status // 100}XX") or default

    @cached_property
    def schema(self) -> Schema | None:
        bodies = self.documented.json_bodies if self.documented else []
        body = next((one for one in bodies if one.media_type == self.response.media_type), next(iter(bodies), None))
        return body.schema if body else None

    @cached_property
    def validation(self) -> Validation:
        return judge(self.body.raw, self.schema, "response") if self.body and self.schema else Validation()

    def declared(self, keys: KeyPath) -> list[str]:
        """A route in the body as it may be shown: `[]` for a position, and `*` for a key that no schema declares."""
        return self._follow(keys)[0]

    def _follow(self, keys: KeyPath) -> tuple[list[str], list[Schema]]:
        """The declared steps, and the schemas that they lead to."""
        schemas, steps = [self.schema] if self.schema else [], []
        for key in keys:
            branches = dict.fromkeys(branch for schema in schemas for branch in schema.branches)
            if type(key) is int:
                schemas = [branch.items for branch in branches if branch.items]
                steps.append("[]")
            elif schemas := [branch.fields[str(key)].schema for branch in branches if key in branch.fields]:
                steps.append(str(key))
            else:
                others = (layer.parts.get("additionalProperties") for branch in branches for layer in branch.layers)
                schemas = [one.core for one in others if one]
                steps.append("*")
        return steps, schemas

    def value_at(self, keys: KeyPath) -> Any:
        return value_under(self._parsed[0], keys)

    @cached_property
    def _secrets(self) -> list[str]:
        literal = self.route.path.split("/")
        in_path = [segment for segment in self.path.split("/") if segment not in literal]
        return sorted(secrets_of(self._entry, in_path), key=len, reverse=True)

    def holds_secret(self, text: str) -> bool:
        return any(secret in text for secret in self._secrets)

    def shown(self, address: Address) -> str:
        """A faulty value of the body as a report may show it, which is not at all if it is or holds anything else."""
        keys = address.route[BODY_DEPTH:]
        try:
            value = self.value_at(keys) if keys else {}
        except (LookupError, TypeError):
            return HIDDEN
        if isinstance(value, (dict, list)) or any(type(key) is str and is_credential(key) for key in keys):
            return HIDDEN
        is_password = any(branch.format == "password" for one in self._follow(keys)[1] for branch in one.branches)
        return HIDDEN if is_password or value == REDACTED or self.holds_secret(str(value)) else quote(value)

    @property
    def comment(self) -> str:
        """The name of the test that made the request, or whatever else the recorder noted."""
        comment = " ".join(text_of(self._entry.get("comment")).split())
        # A test's name is the project's own text, but its parameters are data.
        name = re.match(r"[\w./\\:-]*::[\w:]+", comment)
        rest = comment[name.end() :] if name else comment
        for secret in self._secrets if rest else ():
            rest = rest.replace(secret, HIDDEN)
        return ((name[0] if name else "") + rest)[:_LONGEST_COMMENT]
