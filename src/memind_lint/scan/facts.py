"""What the scanners find. Nothing here depends on a language or a framework."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.core.gaps import Gap
from memind_lint.scan.failures import Failures
from memind_lint.scan.keywords import UNREAD_KEYWORDS, Keywords
from memind_lint.scan.wire_type import NOT_JSON, UNKNOWN, SourceConstant, WireField, WireType

ANY_METHOD = "any"
SUCCESS_CODES = ("success", "200")  # what clients must not look for in a body


class Answer(NamedTuple):
    """One way in which a handler answers. `status` is None where it cannot be worked out."""

    status: int | None
    body: WireType
    address: Address
    is_declared: bool = False  # by the handler's signature, and not by one of its `return` statements
    media_type: str | None = None  # empty where it is unknown, and None where it is the handler's

    @property
    def body_address(self) -> Address:
        """Where the body is to be changed. A literal body may stand in a helper that many handlers share."""
        return self.body.address if self.body.is_literal else self.address

    @property
    def may_succeed(self) -> bool:
        """Whether the answer can be a 2xx with a body."""
        return self.status is None or (200 <= self.status < 300 and self.status != 204)

    @property
    def is_failure(self) -> bool:
        return self.status is not None and self.status >= 400


class WireParameter(WireField):
    """`location` is `query`, `path`, `header` or `cookie`. Each field of an object in the query is one."""

    def __init__(
        self,
        name: str,
        location: str,
        address: Address,
        schema: WireType = UNKNOWN,
        required: bool = False,
        keywords: Keywords = UNREAD_KEYWORDS,
        hidden: bool = False,
    ) -> None:
        super().__init__(name, address, schema, required=required, keywords=keywords, hidden=hidden)
        self.location = location

    @classmethod
    def of_field(cls, field: WireField, location: str = "query") -> "WireParameter":
        return cls(field.name, location, field.address, field.schema, field.required, field.keywords, field.hidden)


class SentConstant(NamedTuple):
    """A constant in a body, and the statuses that this body is sent with."""

    value: object
    statuses: Sequence[int]
    address: Address


class Handler:
    """What a function says of its requests and answers, wherever it is routed."""

    def __init__(self, name: str, address: Address, language: str, framework: str) -> None:
        self.name = name
        self.address = address
        self.language = language
        self.framework = framework
        self.returns: str | None = None  # the declared result, as it is written
        self.answers: list[Answer] = []
        self.lacks_declaration = False  # its framework reads a result type, and it gives none
        self.is_rewrapped = False  # the application may wrap whatever it returns
        self.parameters: dict[tuple[str, str], WireParameter] = {}  # by location and name
        self.parameters_known = False  # whether it surely takes no other parameter, and no other body
        self.request_bodies: list[WireType] = []
        self.media_type = ""  # of the results that the framework serialises; empty where it is unknown
        self.request_media_type = "application/json"
        self.request_required: bool | None = None  # None where that is unknown
        # Searches for the constants that it sends at a path of keys, such as `error.code`.
        self.sent: Callable[[Sequence[str]], Iterable[SentConstant]] = lambda keys: ()
        self.operation_id: str | None = None
        self.extensions: list[str] = []  # the `x-` keys that it sets to true in the generated document

    def add(self, parameter: WireParameter) -> None:
        self.parameters[parameter.location, parameter.name] = parameter

    def located(self, location: str) -> dict[str, WireParameter]:
        return {one.name: one for one in self.parameters.values() if one.location == location}


class Endpoint:
    """One method of one path in code.

    `path` is None where its prefix cannot be worked out; `tail` is then the part that can.
    """

    def __init__(self, method: str, path: str | None, tail: str, handler: Handler) -> None:
        self.method = method  # in lower case; "any" where the route takes every method
        self.path = path
        self.tail = tail
        self.handler = handler
        self.address = handler.address
        self.name = handler.name
        self.language = handler.language
        self.framework = handler.framework
        self.returns = handler.returns
        self.query = list(handler.located("query"))
        self.headers = list(handler.located("header"))
        self.statuses = sorted({str(answer.status) for answer in handler.answers if answer.status})
        self.hidden = False  # left out of the generated document on purpose
        self.is_mounted = True  # False where no application was seen to take its router
        self.has_other_paths = False  # it is also served under a prefix that cannot be worked out
        self.base = ""  # the path that the server puts before all others
        self.is_base_known = False  # if so, an empty one means that there is none
        # These depend on the contract, and are set once it is known.
        self.reach = 0
        self.prefix = ""  # the contract's, such as `/open/v1`
        self.is_excluded = False
        self.is_exempt = False  # the profile lists its address as one that others fix
        self.is_outside = False  # of the contract's prefixes
        self.in_scope = True
        self.is_async = False
        self.is_paginated = False

    @property
    def is_placed(self) -> bool:
        """Whether the whole path is certain."""
        return self.path is not None and self.is_mounted

    @property
    def has_body_rules(self) -> bool:
        return self.method not in ("head", "options")

    @cached_property
    def answers_json(self) -> bool:
        """False for a download, a stream, a page or a redirect."""
        answers = [one for one in self.handler.answers if not one.is_failure]
        is_exempt = all(one.body is NOT_JSON or (one.status or 200) // 100 in (1, 3) for one in answers)
        return self.has_body_rules and not (answers and is_exempt)

    @property
    def label(self) -> str:
        """`GET /items`, or `GET .../items` where the prefix is unknown."""
        return f"{self.method.upper()} {'...' + self.tail if self.path is None else self.path}"

    def __repr__(self) -> str:
        return f"<Endpoint {self.label}>"


class Fact:
    """Something in code that belongs to no one endpoint."""

    reach = 0

    def __init__(self, address: Address) -> None:
        self.address = address


class ExceptionHandler(Fact):
    def __init__(self, handler: Handler) -> None:
        super().__init__(handler.address)
        self.name = handler.name
        self.answers = handler.answers
        self.sent = handler.sent


class Middleware(ExceptionHandler):
    """A failure that a middleware or a filter answers by itself, for the paths that open in one of some ways."""

    def __init__(self, handler: Handler, paths: Sequence[str]) -> None:
        super().__init__(handler)
        self._paths = tuple(paths)

    def guards(self, endpoint: Endpoint) -> bool:
        return endpoint.answers_json and (endpoint.path or "").startswith(self._paths)


class Comparison(Fact):
    """A field of some object, compared with constant strings."""

    def __init__(self, address: Address, field: str, values: Sequence[str]) -> None:
        super().__init__(address)
        self.field = field
        self.values = values

    @property
    def success_values(self) -> list[str]:
        return [value for value in self.values if value.lower() in SUCCESS_CODES]


class Switch(Fact):
    """A `match` or `switch` on a field."""

    def __init__(self, address: Address, field: str, cases: Sequence[str], has_default: bool) -> None:
        super().__init__(address)
        self.field = field
        self.cases = cases  # the strings, or the names of the constants, that it tests for
        self.has_default = has_default


class Unparsed(Fact):
    def __init__(self, address: Address, message: str) -> None:
        super().__init__(address)
        self.message = message


class Unread(Fact):
    """Routes that are there, and cannot be listed. `paths` are theirs, where that much is known.

    Several that have one `router` are reported once.
    """

    def __init__(self, address: Address, message: str, paths: Sequence[str] = (), router: object = None) -> None:
        super().__init__(address)
        self.message = message
        self.paths = paths
        self.router = router or address

    @classmethod
    def of_kind(cls, address: Address, kind: str, paths: Sequence[str] = ()) -> "Unread":
        """Routes of a kind that is never read. Those of one file count as one router."""
        advice = "check them through an OpenAPI document, and suppress this"
        return cls(address, f"{kind} are not read; {advice}", paths, address.file)


class Scan:
    """All that one language's scanner found. Its searches parse further files, so each is made only on demand."""

    def __init__(self) -> None:
        self.endpoints: list[Endpoint] = []
        self.exception_handlers: list[ExceptionHandler] = []
        self.middleware: list[Middleware] = []
        self.failures = Failures()
        self.has_app = True  # False if there are only routers, with nothing that serves them
        self.unread: list[Unread] = []
        self.gaps: list[Gap] = []  # besides those that follow from the facts above
        self.title: Callable[[], str] = lambda: ""  # the name that the application gives its API
        self.comparisons: Callable[[str], Iterable[Comparison]] = lambda field: ()
        self.switches: Callable[[str], Iterable[Switch]] = lambda field: ()
        # The constants given for a field, first or by name, to a type of this name that is defined elsewhere.
        self.given_to_foreign: Callable[[str, str], Iterable[SourceConstant]] = lambda type_name, field: ()
        self.wraps_bodies: Callable[[str], bool] = lambda key: False  # whether middleware puts results under this key
        self.types_named: Callable[[str], Iterable[WireType]] = lambda name: ()
