"""Compares how the parts of a multipart or form body are encoded."""

from fnmatch import fnmatchcase

from memind_lint.core.words import quote
from memind_lint.diff.change import ALTERED, NARROWER, WIDER, key_or_whole
from memind_lint.diff.graph import Pair
from memind_lint.diff.normal.keywords import Unquoted
from memind_lint.model.node import Node
from memind_lint.model.objects.body import Body, essence
from memind_lint.model.schema.schema import Schema

_KEYS = ("encoding", "prefixEncoding", "itemEncoding")
_ANY_FILE = "application/octet-stream"


def compare_encodings(pair: Pair, old: Body, new: Body) -> None:
    if not old.is_json:  # on which `encoding` has no effect
        _compare_parts(pair, old.holder, new.holder, old.schema, new.schema)


def _compare_parts(pair: Pair, old: Node, new: Node, was: Schema | None, now: Schema | None) -> None:
    """`old` and `new` hold the encodings of the parts that the two schemas describe."""
    before, after = _encodings(old), _encodings(new)
    for key, name in before | after:
        schemas = _part_schema(was, key, name), _part_schema(now, key, name)
        if (was or now) and None in schemas:
            continue  # the part itself came or went, or is in neither version
        what = f"the part {quote(name)}" if key == "encoding" else "each item" if name is None else f"item {name}"
        earlier, later = before.get((key, name)), after.get((key, name))
        place = later or new
        types = _media_types(earlier, schemas[0]), _media_types(later, schemas[1])
        if effect := NARROWER * (not _covers(*types[::-1])) | WIDER * (not _covers(*types)):
            pair.note("keyword", effect, what, key_or_whole(place, "contentType", key), "its media type", *types)
        styles = _style(earlier, schemas[0]), _style(later, schemas[1])
        if None not in styles and styles[0] != styles[1]:
            address = key_or_whole(place, "style", "explode", key)
            pair.note("keyword", ALTERED, what, address, "its serialisation", *styles)
        headers = _required_headers(earlier), _required_headers(later)
        for header in sorted(headers[0] ^ headers[1]):
            effect = NARROWER if header in headers[1] else WIDER
            pair.note("required", effect, what, key_or_whole(place, "headers", key), header, "absent", kind="header")
        if earlier and later:
            _compare_parts(pair, earlier, later, *schemas)


def _encodings(holder: Node) -> dict[tuple[str, str | int | None], Node]:
    found: dict[tuple[str, str | int | None], Node] = {}
    for key in _KEYS:
        part = holder.parts.get(key, ())
        named = [(None, part)] if isinstance(part, Node) else part.items() if type(part) is dict else enumerate(part)
        found.update({(key, name): site.core for name, site in named})
    return found


def _part_schema(whole: Schema | None, key: str, name: str | int | None) -> Schema | None:
    if whole is None or key != "encoding":
        return whole and (whole.items or whole)
    return next((one.fields[str(name)].schema for one in whole.branches if name in one.fields), None)


def _media_types(encoding: Node | None, schema: Schema | None) -> list[str]:
    """The media types that a part may have: as they are written, or else OpenAPI's default for its type."""
    if encoding and (written := encoding.text("contentType")):
        return sorted(map(essence, written.split(",")))
    schema = schema and (schema.items or schema)
    if not schema or not schema.types or schema.format in ("binary", "byte") or schema.has("contentMediaType"):
        return [_ANY_FILE]
    return ["application/json" if "object" in schema.types else "text/plain"]


def _covers(outer: list[str], inner: list[str]) -> bool:
    return _ANY_FILE in outer or all(any(fnmatchcase(one, pattern) for pattern in outer) for one in inner)


def _style(encoding: Node | None, schema: Schema | None) -> Unquoted | None:
    """How a list or an object is spread over a form; None where no style applies."""
    is_written = encoding and not encoding.raw.keys().isdisjoint(("style", "explode"))
    if not schema or not ("array" in schema.types or (is_written and "object" in schema.types)):
        return None
    style = (encoding and encoding.text("style")) or "form"
    is_exploded = style == "deepObject" or (encoding.raw if encoding else {}).get("explode", style == "form")
    return Unquoted(f"{style} ({'exploded' if is_exploded else 'not exploded'})")


def _required_headers(encoding: Node | None) -> set[str]:
    headers = encoding.parts.get("headers", {}) if encoding else {}
    return {name.lower() for name, site in headers.items() if site.core.required} - {"content-type"}
