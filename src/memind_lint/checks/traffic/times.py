"""The times that the server answered."""

import re
from collections.abc import Iterator
from typing import Any

from memind_lint.api import Contract, Problem, Problems, quote, rule
from memind_lint.api.internal import is_date_time
from memind_lint.api.traffic import REDACTED, Exchange

_Keys = tuple[str | int, ...]
_READS_AS_TIME = re.compile(
    r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]|[0-9]:[0-9]{2}.*[0-9]{4}|[0-9]{4} [0-9]+:|^[0-9]{9}"
).search
_LEAST_EPOCH = 10**8  # of seconds; in 1973


def _has_times(exchange: Exchange) -> object:
    names = exchange.contract.profile.get("naming", {})
    return exchange.body and (exchange.body.shape or "timestamp-name" in names or "timestamp-suffix" in names)


@rule("traffic/timestamp", enabled="by default", applies=_has_times, replaces=("traffic/schema", "traffic/envelope"))
def timestamp(exchange: Exchange) -> Problems:
    """A recorded timestamp is ISO 8601 in UTC.

    That is the envelope's, each `date-time` of the document, and in a success each field called `timestamp` or `…At`
    that holds a time. An epoch number leaves its unit to guesswork, and a local time its zone. What the document leaves
    free-form, and an error's details, may repeat a client's own data and are not judged by name.
    A profile with `timestamps: offset` allows any offset.
    """
    contract = exchange.contract
    if not (body := exchange.body):
        return
    depth = len(body.address.route)
    expected = (one for one in body.expected_members if one.member and one.member.type == "date-time")
    in_envelope = {one.address.route[depth:]: one.raw for one in expected if one.raw is not None}
    named = _named_times(body.raw, (), contract) if exchange.is_success else ()
    times = {keys: raw for keys, raw in named if _fault(raw, contract) and not _is_free_form(keys, exchange)}
    times.update(exchange.validation.date_times)
    for keys, raw in (times | in_envelope).items():
        if fault := _fault(raw, contract):
            name = next((key for key in reversed(keys) if type(key) is str), "")
            is_named = name in contract.timestamp_names or keys in in_envelope
            name = name if is_named else "".join(exchange.declared(keys)[-1:])
            message = f'{quote(name)} {fault}; write it like "2026-05-11T08:00:00Z"'
            yield Problem(body.address.value_at(*keys), message, known_as=keys if keys in in_envelope else (name,))


def _fault(raw: Any, contract: Contract) -> str | None:
    if type(raw) is str and raw[10:11] != " " and is_date_time(raw):
        return contract.zone_fault(raw)
    return None if raw == REDACTED else "is not an ISO 8601 date and time"


def _is_free_form(keys: _Keys, exchange: Exchange) -> bool:
    return exchange.schema is not None and exchange.declared(keys)[-1] == "*"


def _named_times(value: Any, keys: _Keys, contract: Contract) -> Iterator[tuple[_Keys, Any]]:
    for key, member in value.items() if type(value) is dict else enumerate(value) if type(value) is list else ():
        if type(key) is str and key in contract.timestamp_names and _is_time(key, member):
            yield (*keys, key), member
        elif type(member) in (dict, list):
            yield from _named_times(member, (*keys, key), contract)


def _is_time(name: str, raw: Any) -> bool:
    """`lookAt` and `startAt` may hold anything, and a `timestamp` a position in a video. `createdAt` is a time."""
    if type(raw) is str:
        return bool(raw and (re.search(r"(?i)ed[-_]?at\Z", name) or _READS_AS_TIME(raw[:100])))
    if type(raw) is list:  # Jackson's [year, month, day, ...]
        return len(raw) > 2 and all(type(part) is int for part in raw) and raw[0] > 1900 and 1 <= raw[1] <= 12
    return type(raw) in (int, float) and raw >= _LEAST_EPOCH
