"""What counts as paging. Documents and code are both judged here."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from memind_lint.contract.casing import fold, folded, is_identifier
from memind_lint.contract.shapes import Shape
from memind_lint.contract.wire import Wire
from memind_lint.core.problem import Problem, Problems
from memind_lint.core.words import quote

# With more fields of its own than this, and no word of pages, it is a record that happens to hold a list and a count.
_MOST_OTHER_FIELDS = 2
# Names that would suit a list of anything.
GENERAL_NAMES = ("items", "data", "results", "result", "list", "records", "rows", "content", "value", "elements")
RECOGNITION = ("signals", "page-spellings", "size-spellings", "counts")  # the keys that all styles share


class _Input(Protocol):
    @property
    def schema(self) -> Wire: ...


Input = TypeVar("Input", bound=_Input)


class Paging:
    """One way to page. The contract's first also holds its alternatives, and tells paging of any of these styles.

    `envelope_names` are the members that a body may have around a page without being a record of its own.
    `specs` are those of all the styles, where this is an alternative.
    """

    def __init__(
        self,
        spec: Mapping[str, Any],
        shapes: Mapping[str, Shape],
        envelope_names: Collection[str] = (),
        specs: Sequence[Mapping[str, Any]] = (),
    ) -> None:
        self.header: str | None = spec.get("header")  # the one that links to other pages
        self.shape = shapes.get(spec.get("shape", "" if specs and self.header else "page"))
        self.is_beside_payload: bool = spec.get("beside-payload", False)  # the page is the whole body
        self.is_optional: bool = spec.get("optional", False)  # a list may be answered whole
        shared = {key: spec[key] for key in RECOGNITION if key in spec}
        others = [{**shared, **one} for one in spec.get("alternatives", {}).values()]
        specs = specs or [spec, *others]
        self.styles: list[Paging] = [self, *(Paging(one, shapes, envelope_names, specs) for one in others)]
        self.shapes = [style.shape for style in self.styles if style.shape]
        self.headers = [style.header for style in self.styles if style.header]
        pages, sizes = ([one[key] for one in specs if key in one] for key in ("page-parameter", "size-parameter"))
        self.parameters = {*pages, *sizes}  # of all the styles
        self._families = {name.partition("[")[0] for name in self.parameters if "[" in name}
        self._envelope_names = {*envelope_names, "message", "msg"}
        self.page_parameter: str | None = spec.get("page-parameter")
        self.size_parameter: str | None = spec.get("size-parameter")
        self.first_page: int | None = spec.get("first-page")  # None where pages are not numbered, as with cursors
        self.max_size: int | None = spec.get("max-size")
        bounds = (("page-parameter", "first-page"), ("size-parameter", "max-size"))
        self.bounded = {one.get(name) for one in specs for name, bound in bounds if bound in one}  # by a paging rule
        self.figures: dict[str, str] = spec.get("figures", {})
        self.signals = folded([*spec.get("signals", ()), *pages])
        self.page_spellings = folded([*spec.get("page-spellings", ()), *pages])
        self.size_spellings = folded([*spec.get("size-spellings", ()), *sizes])
        self._spellings = self.signals | self.page_spellings | self.size_spellings
        self.counts = folded(filter(None, spec.get("counts", ())))

    def style_of(self, inputs: Callable[[], Collection[str]], results: Iterable[Wire]) -> "Paging":
        """The style that an endpoint comes nearest to: by its page parameter, then its result, then its size."""
        if len(self.styles) == 1:
            return self
        names, fields = inputs(), {name for wire in results for name in wire.fields}
        spelt = folded(names)

        def nearness(style: Paging) -> tuple[int, ...]:
            page, members = style.page_parameter or "", style.shape.members if style.shape else ()
            return page in names, fold(page) in spelt, len(fields.intersection(members)), style.size_parameter in names

        return max(self.styles, key=nearness)

    def inputs(
        self, query: Mapping[str, Input], body: Mapping[str, Input], payloads: Iterable[Wire]
    ) -> dict[str, Input]:
        """The query parameters and body fields, without those that only share a paging parameter's name."""
        if self._families:
            query, body = unnested(query, self._families), unnested(body, self._families)
        in_body = {name: one for name, one in body.items() if fold(name) not in self.signals or _may_page(name, one)}
        inputs = {**in_body, **query}
        named = {name: inputs[name].schema for name in inputs if fold(name) in self._spellings}
        for name, wire in list(named.items()):
            if name not in self.parameters and not name.endswith("[*]") and not _may_count(wire):
                del inputs[name], named[name]
        if "offset" in named and "offset" not in self.parameters:
            # Text beside another position is a time zone's offset. So is a lone one where no list is answered.
            is_text = named["offset"].types == {"string"}
            has_position = any(name != "offset" and fold(name) in self.page_spellings for name in named)
            results = list(payloads) if is_text or len(named) == 1 else []
            if (is_text and has_position) or (results and not any(_holds_list(one, is_text) for one in results)):
                del inputs["offset"]
        elif "page" in named and named.keys().isdisjoint(self.parameters):
            results = list(payloads)  # without a list, it is the page of a document
            if results and not any(_holds_list(one, False) for one in results):
                del inputs["page"]
        return inputs

    def is_paginated(
        self,
        method: str,
        *,
        success_statuses: Collection[str],
        answers_json: bool,
        inputs: Callable[[], Iterable[str]],
        results: Iterable[Wire],
        names_page: bool = False,
    ) -> bool:
        """Whether an endpoint takes a paging parameter, or answers with one array beside a count.

        `results` are its success bodies and their payloads. `names_page` says that one is a page by its name, or
        by a header.
        """
        # What is created, queued or updated may well have a `pageSize` or an `offset` of its own.
        only_creates = success_statuses and all(status in ("201", "202") for status in success_statuses)
        if method not in ("get", "post", "query") or only_creates or not answers_json:
            return False
        if names_page or not self.signals.isdisjoint(map(fold, names := inputs())):
            return True
        if self._families and any(name.partition("[")[0] in self._families for name in names if "[" in name):
            return True
        return any(map(self.is_page_like, results))

    def has_position(self, inputs: Iterable[str]) -> bool:
        """Whether one of these inputs says where a page starts, in whatever spelling."""
        return not self.page_spellings.isdisjoint(map(fold, inputs))

    def is_linked(self, headers: Container[str], results: Iterable[Wire], path: str) -> bool:
        """Whether a list comes with a header that leads to other pages. `headers` is asked for names in lower case."""
        has_header = any(name.lower() in headers for name in self.headers)
        return has_header and any(self.is_bare_list(one, path) for one in results)

    def _has_shape(self, wire: Wire) -> bool:
        shape = self.shape
        if not (shape and len(shape.needed) + bool(shape.named_list) > 1 and shape.has_members(wire)):
            return False
        if not self.is_beside_payload:
            # Any record may have `links` and some list.
            return not (shape.named_list and "id" in wire.fields and "id" not in shape.members)
        # One record may have `links` or `meta` beside it too.
        held = ((shape.members[name], wire.fields[name].schema) for name in shape.needed)
        return all(
            one.types == {"array"} if member.type == "array" else not member.shape or member.shape.has_members(one)
            for member, one in held
        )

    def is_page_like(self, wire: Wire) -> bool:
        """Whether a body is the page shape, or one array beside a count or a page number."""
        fields = wire.fields
        if self.counts.isdisjoint(map(fold, fields)):
            return any(style._has_shape(wire) for style in self.styles) if self.styles[1:] else self._has_shape(wire)
        arrays = [name for name, field in fields.items() if field.schema.types == {"array"}]
        counts = [fold(name) for name, field in fields.items() if self._is_count(name, field.schema)]
        if len(arrays) != 1 or not counts or not wire.knows("properties"):
            return False
        if not all(field.schema.types or field.schema.knows("type") for field in fields.values()):
            return False  # there may be a second array
        paging_words = ("page", "total", "count", "size", "limit", "offset", "next", "prev", "more", "cursor")
        others = [
            name
            for name in fields
            if name != arrays[0]
            and name not in self._envelope_names
            and not any(word in fold(name) for word in paging_words)
        ]
        if any(map(is_identifier, others)):
            return False
        return len(others) <= _MOST_OTHER_FIELDS or (len(counts) > 1 and any("page" in name for name in counts))

    def _is_count(self, name: str, wire: Wire) -> bool:
        if fold(name) not in self.counts:
            return False
        is_number = "number" in wire.types and fold(name) != "total"  # a fractional `total` is a sum of money
        return is_number or "integer" in wire.types or any(fold(inner) in self.counts for inner in wire.fields)

    def corrections(self, figures: Mapping[str, Any]) -> dict[str, int | bool]:
        """The right value of each figure that the others contradict."""
        implied = _implied(figures, self.first_page or 0).items()
        return {
            name: right for name, right in implied if type(figures.get(name)) is type(right) and figures[name] != right
        }

    @property
    def advice(self) -> str | None:
        """What to do about a list that is answered whole; None if the contract allows that."""
        if self.is_optional or not (self.shape or self.header):
            return None
        if self.shape:
            return f"return {self.shape.title} {self.shape.outline}"
        return f"page it, with a {quote(self.header)} header"

    def naming_problems(self, page: Wire, path: str) -> Problems:
        """A list that should be named after its resource, and is called `items` or the like.

        Any other name will do, since `/followers` may well list `users`. A custom method has no resource to go by.
        """
        name = self.shape.list_in(page) if self.shape and self.shape.named_list else None
        if name and fold(name) in GENERAL_NAMES and (collection := _collection(path)) and fold(name) not in collection:
            message = f'{quote(name)} does not say what the list holds; name it after its resource, as in "books"'
            yield Problem(page.fields[name], message, (name,), values=())

    def is_bare_list(self, wire: Wire, path: str = "") -> bool:
        """Whether a result is an array, or an object that holds only the page's list."""
        if wire.types == {"array"}:
            return True
        key = self.shape.list_in(wire) if self.shape else None
        if key and self.shape and self.shape.named_list and fold(key) not in (_collection(path), *GENERAL_NAMES):
            return False  # a record with one field
        holds_only_list = key is not None and list(wire.fields) == [key] and wire.fields[key].schema.types == {"array"}
        return holds_only_list and wire.knows("properties")


def unnested(inputs: Mapping[str, Input], families: Collection[str]) -> dict[str, Input]:
    """The inputs, with an object of these names as `deepObject` sends it: `page[size]`, or `page[*]` if it is open."""
    found: dict[str, Any] = {}
    for name, one in inputs.items():
        if name in families and one.schema.types == {"object"}:
            inner: Mapping[str, Any] = one.schema.fields
            found |= {f"{name}[{key}]": field for key, field in inner.items()} or {f"{name}[*]": one}
        else:
            found[name] = one
    return found


def _collection(path: str) -> str:
    """The last segment of a path, folded, unless that is a parameter, a custom method or a search."""
    last = path.rstrip("/").rpartition("/")[2]
    return "" if "{" in last or ":" in last or "search" in last or "query" in last else fold(last)


def _implied(figures: Mapping[str, Any], first_page: int) -> dict[str, int | bool]:
    page, size, items, pages = (
        value if type(value := figures.get(figure)) is int else None
        for figure in ("page", "size", "total-items", "total-pages")
    )
    implied: dict[str, int | bool] = {}
    if size and size > 0 and items is not None:
        pages = implied["total-pages"] = -(-items // size)
    if page is not None:
        implied["has-previous"] = page > first_page
        if pages is not None:
            implied["has-next"] = page - first_page + 1 < pages
    return implied


def _holds_list(wire: Wire, must_show: bool) -> bool:
    """Whether a result is or holds a list. Unless it `must_show` one, a result that says nothing may."""
    fields = wire.fields
    if not (must_show or fields or wire.types - {"object"}):
        return True
    return "array" in wire.types or ("id" not in fields and any("array" in one.schema.types for one in fields.values()))


def _may_count(wire: Wire) -> bool:
    """False for what can be neither a position nor a size: a flag, a list, a date or a choice of words."""
    if wire.types and wire.types <= {"boolean", "array", "object"}:
        return False
    is_choice = wire.enum and not any(str(value).isdecimal() for value in wire.enum)
    return not is_choice and wire.format not in ("date", "time", "uri", "url")


def _may_page(name: str, field: _Input) -> bool:
    """In a body, a `page` that is text or an object is the domain's own: a wiki's page, a colour's offset."""
    types = field.schema.types
    return (
        (not types and field.schema.knows("type"))
        or not types.isdisjoint(("integer", "number"))
        or ("string" in types and any(word in name.lower() for word in ("cursor", "token", "after", "marker")))
    )
