"""A profile's values, ready for rules to use."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from memind_lint.contract.async_work import AsyncWork
from memind_lint.contract.casing import Casing, casing, fold, is_identifier
from memind_lint.contract.error_table import ErrorTable, is_integer, is_listed
from memind_lint.contract.http import Http
from memind_lint.contract.paging import Paging
from memind_lint.contract.scope import Scope
from memind_lint.contract.shapes import build_shapes
from memind_lint.contract.wire import Wire
from memind_lint.core.words import nearest, quote

# What envelopes of any make hold beside their payload. Any other field is a record's own.
_ENVELOPE_WORDS = (
    r"(?:error|err|status|result|ret|response)?(?:s|code|message|msg)s?|(?:is)?(?:success|ok)|status|error|warnings"
    r"|meta(?:data)?|links|included|time(?:stamp)?|(?:req|request|trace|correlation)id|(?:api)?version|path"
    r"|.*(?:pag(?:e|ing|ination)|total|count|limit|offset|next|prev|more|cursor).*"
)

STABILITY_LEVELS = ("draft", "alpha", "beta", "stable")  # where a profile lists none


class Contract:
    """Whatever a profile leaves out is None or empty, and the rules that need it have nothing to say."""

    def __init__(
        self, profile: Mapping[str, Any], exclude_paths: Sequence[str] = (), enforces_prefixes: bool = True
    ) -> None:
        self.profile = profile
        self.name: str = profile.get("name", "")
        self.scope = Scope(
            profile.get("prefixes", ()), exclude_paths, profile.get("exempt-paths", ()), enforces_prefixes
        )

        self.shapes = build_shapes(profile.get("shapes", {}))
        styles = profile.get("casing", {})
        names, values = self._demanded()
        self.demanded_names = frozenset(names)
        names.update(styles.get("allowed-names", ()))
        self.field_case = _style(styles.get("fields"), names)
        self.parameter_case = _style(styles.get("parameters"), names, of_parameters=True)
        self._case_by_location = {
            location: _style(styles[key], names, of_parameters=True)
            for location in ("path", "query")
            if (key := f"{location}-parameters") in styles
        }
        self.enum_case = _style(styles.get("enums"), {*values, *styles.get("allowed-values", ())})
        naming = profile.get("naming", {})
        self.bare_identifier: str | None = naming.get("bare-identifier")
        self.list_names = self._names(naming.get("list-name"), naming.get("list-suffix"))
        self.timestamp_names = self._names(naming.get("timestamp-name"), naming.get("timestamp-suffix"))
        self.allows_offsets: bool = profile.get("timestamps") == "offset"
        self.http = Http(profile)

        self.success = self.shapes.get("success")
        self.error = self.shapes.get("error")
        self.meta = self.shapes.get("meta")
        self.page = self.shapes.get("page")
        self.accepted = self.shapes.get("accepted")
        demanded = self.success.members if self.success else {}
        # As in {code, msg, data}, where only the code's value tells an error from a result.
        self.has_one_envelope = bool(
            demanded and self.error and not self.error.payload and demanded.keys() >= {*self.error.needed}
        )
        self.business_codes: list[str] = [name for name in profile.get("business-codes", ()) if name not in demanded]
        self.request_id_header: str | None = profile.get("request-id-header")

        self.error_code_route: list[str] = profile["error-code-at"].split(".") if "error-code-at" in profile else []
        self.error_codes: ErrorTable = profile.get("error-codes", {})
        self.has_integer_codes = self._type_of_code() in ("integer", "number")
        if self.has_integer_codes:
            self.error_codes = {int(code): status for code, status in self.error_codes.items() if is_integer(code)}
        self._code_advice = cache(self._advise_on_code)
        self.required_statuses = [str(status) for status in profile.get("required-statuses", ())]
        self.version_checks: list[str] = profile.get("version-checks", [])

        envelope_names = [*(self.success.members if self.success else ()), *self.business_codes]
        self.pagination = Paging(profile.get("pagination", {}), self.shapes, envelope_names)
        if self.success and self.success.payload not in (None, *self.success.needed):
            pages = [style.shape for style in self.pagination.styles if style.shape and style.is_beside_payload]
            if not any(page.named_list for page in pages):
                self.success.stand_ins = {name for page in pages for name in page.members}
        self.async_work = AsyncWork(profile.get("async", {}), self.shapes)

    def _type_of_code(self) -> str | None:
        shape, member = self.error, None
        for name in self.error_code_route:
            member = shape.members.get(name) if shape else None
            shape = member.held_shape if member else None
        return member.type if member else None

    def _demanded(self) -> tuple[set[str], list[str]]:
        """The names and the values that the contract itself asks for, and that no casing may therefore refuse."""
        members = [member for shape in self.shapes.values() for member in shape.members.values()]
        paging, open_enums = self.profile.get("pagination", {}), self.profile.get("open-enums", {})
        names = {member.name for member in members}
        for style in (paging, *paging.get("alternatives", {}).values()):
            written = [style[key] for key in ("page-parameter", "size-parameter") if key in style]
            names.update(written, *(re.findall(r"[^][]+", name) for name in written))  # `page[size]` is two names too
        lists = [*(member.values for member in members), *open_enums.values(), self.profile.get("error-codes", ())]
        return names, [value for values in lists for value in values if isinstance(value, str)]

    def _names(self, whole: str | None, last_word: str | None) -> "NamePattern":
        return NamePattern(whole, (self.field_case or casing("camelCase")).suffix(last_word) if last_word else None)

    def case_in(self, location: str) -> Casing | None:
        """The style of the parameters in the `path`, the `query` or elsewhere."""
        return self._case_by_location.get(location, self.parameter_case)

    def zone_fault(self, date_time: str) -> str | None:
        """What is wrong with the zone of an ISO 8601 time, as the end of a sentence about it."""
        if self.allows_offsets:
            return None if re.search("[Zz+-]", date_time[10:]) else "has no offset"
        return None if date_time.endswith(("Z", "z", "+00:00", "+0000", "+00")) else "is not in UTC"

    @property
    def payload_key(self) -> str | None:
        """The success envelope's member that holds the result; None where bodies are not wrapped."""
        return self.success.payload if self.success else None

    def is_wrapped(self, wire: Wire) -> bool:
        """Whether a body carries a result under `data`. A record may merely have a field of that name."""
        fields = wire.fields
        if not self.success or self.success.payload not in fields:
            return False
        if len(fields) <= 2 or self.success.has_members(wire):
            return True
        others = [name for name in fields if name not in self.success.members and name not in self.business_codes]
        own = [name for name in others if len(others) > 1 and not re.fullmatch(_ENVELOPE_WORDS, fold(name))]
        return len(own) < (2 if any(map(is_identifier, own)) else 3)

    def is_like_error(self, wire: Wire) -> bool:
        """Whether a body resembles an error where it might also be a result.

        One member of several that each will do is too little, and so is all that a success has too, as `{code, msg}`.
        """
        error = self.error
        if not error or error.payload in wire.fields:
            return bool(error)
        return error.has_most(wire) and not (self.has_one_envelope and self._is_bare_success(wire))

    def _is_bare_success(self, wire: Wire) -> bool:
        success = self.success
        return bool(success and success.has_members(wire) and wire.fields.keys() <= success.members.keys())

    def is_success_envelope(self, wire: Wire) -> bool:
        """Whether a body is meant to be the success envelope, with its payload or, where it may, without."""
        success = self.success
        if not (success and success.resembles(wire)):
            return False
        if success.payload in wire.fields:
            return self.is_wrapped(wire)
        return not success.payload or success.has_members(wire)

    def is_error_envelope(self, wire: Wire) -> bool:
        """Whether a body is an error. Resembling one is not enough: a job's record may have an `error` field."""
        error, fields = self.error, wire.fields
        if not error or not self.is_like_error(wire) or self.payload_key in fields or not wire.knows("properties"):
            return False
        payload = error.members.get(error.payload or "")
        if payload and payload.name not in fields:
            return False
        if payload and payload.shape and error.has_members(wire):
            # Where the envelope is its payload alone, only the lack of other fields tells it from a failed job.
            return len(error.needed) > 1 or len(fields.keys() - error.members.keys()) < 3
        if payload and payload.shape and not payload.shape.resembles(fields[payload.name].schema):
            return False
        return all(name in error.members or name in self.business_codes for name in fields)

    def unknown_code_message(self, code: object) -> str | None:
        """What to say about an error code, or None if it is in the table or there is no table."""
        if not self.error_codes or is_listed(code, self.error_codes):
            return None
        if self.has_integer_codes and isinstance(code, str) and is_integer(code) and int(code) in self.error_codes:
            return f"Error code {quote(code)} is not an integer; write {code}"
        if str(code) in self.error_codes:
            return f"Error code {quote(code)} is not a string; write {quote(str(code))}"
        return f"Error code {quote(code)} is not in the contract; {self._code_advice(str(code))}"

    def _advise_on_code(self, code: str) -> str:
        by_status = [known for known, status in self.error_codes.items() if str(status) == code]
        # Numbers that look alike mean nothing alike.
        match = (
            by_status[0] if by_status else not self.has_integer_codes and nearest(code, self.error_codes, cutoff=0.5)
        )
        return f"use {quote(match)}" if match else "use one from the table, or add it under [contract.error-codes]"


class NamePattern:
    """A whole name, or the ending of a longer one."""

    def __init__(self, whole: str | None, ending: str | None) -> None:
        self._whole = whole
        self._endings = (ending,) if ending else ()

    def __contains__(self, name: object) -> bool:
        has_ending = isinstance(name, str) and name.endswith(self._endings) and name not in self._endings
        return has_ending or name == self._whole


def _style(name: str | None, exempt: set[str], of_parameters: bool = False) -> Casing | None:
    return casing(name, frozenset(exempt), of_parameters) if name else None
