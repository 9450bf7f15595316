"""Tells root OpenAPI documents from other JSON and YAML files, without parsing them."""

import os
import re
from collections.abc import Iterable, Iterator

from memind_lint.core.errors import LintError
from memind_lint.load.read import Reader, decoded
from memind_lint.load.workspace.paths import work_tree
from memind_lint.load.workspace.search import files_below

DOCUMENT_EXTENSIONS = (".json", ".yaml", ".yml")
_VERSION_KEYS = ("openapi", "swagger")
_JSON_TOKEN = r""""([^"\\]*+(?>\\.[^"\\]*+)*+)"(\s*+:)?|(\w++)(\s*+:)|([{\[])|([}\]])"""
_IS_VERSION = re.compile(r"""\s*+["']?[0-9]""").match

_BLANK = r"(?>\s++|#.*+|&\S++)*+"  # with comments and anchors
# How each member's value opens in a document, and not in settings that happen to have the same key.
_OPENINGS = {
    "openapi": rf"""(?i)(?![ \t]*+(?:#.*+)?[\r\n]{_BLANK}(?<=[ \t])["']?[\w.-]++["']?:)"""
    rf"""(?!{_BLANK}(?:\{{(?!\{{)|\[|-\s|["']?(?:true|false|on|off|yes|no)\b))""",
    "info": rf"""{_BLANK}\{{?{_BLANK}["']?(?:title|version|description|summary|contact|license|termsOf|x-|\$ref|\}})""",
    "paths": rf"""{_BLANK}\{{?{_BLANK}(?:["']?(?:/\S*?["']?\s*+:|\$ref|x-)|\}}|\Z)""",
}
# Spring's, Helm's, npm's and other tools' settings. A document of such a name needs both a version and paths.
_SETTINGS_NAME = r"\..*|package\.json|(?:application|bootstrap|values)(?:[-.].*)?\.ya?ml"

_EXPORT_NAME = r"(?:openapi|swagger)(?:\.v?[0-9][\w.]*)?\.(?:json|ya?ml)"
_FAILED_EXPORT = r"""(?ix) \s*+ (?:
    (?: null | \{\} )? \s*+ \Z
    | < [!?a-z]
    | \{ \s*+ " (?: detail | errors? | message | msg | status (?: _?code )? | code | timestamp | success ) " \s*:
    | \{ \s*+ " (?: type | title ) " [^{]*? "status" \s*:  # a problem report, and not a JSON Schema
    | (?: curl | wget | error ) :[ ] | traceback [ ]
    | (?: \w [^\n:#]* )? \b (?: not[ ]found | error | unauthori[sz]ed | forbidden | gateway | unavailable | timeout )
      \b (?! \S*: )
)"""


def documents_below(folder: str, reader: Reader) -> list[str]:
    return documents_among(files_below(folder, DOCUMENT_EXTENSIONS), reader)


def documents_among(paths: Iterable[str], reader: Reader) -> list[str]:
    """The files that are meant as documents, and those where a failed export has taken a document's place."""
    found: list[str] = []
    failed: dict[str | None, list[str]] = {}  # by work tree
    for path in paths:
        text = _text_of(path, reader)
        if is_meant_as_document(text, path):
            found.append(path)
        elif re.match(_FAILED_EXPORT, text[:500]) and not re.fullmatch(_SETTINGS_NAME, os.path.basename(path)):
            failed.setdefault(work_tree(path), []).append(path)
    return sorted([*found, *(path for tree, inside in failed.items() if tree for path in _exports(inside, tree))])


def _exports(paths: list[str], tree: str) -> Iterator[str]:
    """The tracked files that are named like a document, or were one at the last commit."""
    from memind_lint.load.workspace.tracked import contents_at, tracked_files

    named = {path for path in paths if re.fullmatch(_EXPORT_NAME, os.path.basename(path).lower())}
    named &= tracked_files(tree) if named else set()
    earlier = contents_at("HEAD", tree, paths)
    return (path for path in paths if path in named or is_meant_as_document(decoded(earlier.get(path, b"")), path))


def is_root_document(path: str, reader: Reader) -> bool:
    """Whether a file is meant as a document, be it a faulty one."""
    return is_meant_as_document(_text_of(path, reader), path)


def may_be_composed(content: bytes) -> bool:
    """False if a document surely references no other file. An escape or UTF-16 could hide a reference."""
    outward = rb"""\$(?:ref|dynamicRef)(?!["']?\s*+:\s*+["']#)"""
    if b"\0" in content or b"\\u0024" in content or re.search(outward, content):
        return True
    # In a discriminator's mapping, nothing tells the name of a file from that of a schema.
    return b"discriminator" in content and (b"mapping" in content or b"defaultMapping" in content)


def _text_of(path: str, reader: Reader) -> str:
    try:
        return decoded(reader.peek(path))
    except LintError:
        return decoded(_opening(path))


def _opening(path: str) -> bytes:
    """The start of a file past the size limit: a huge document must be refused, and a huge data file passed over."""
    try:
        with open(path, "rb") as stream:
            return stream.read(1 << 20)
    except OSError as error:
        raise LintError(f"cannot read {path}, which may be a document: {error.strerror}") from None


def is_meant_as_document(text: str, path: str) -> bool:
    """Whether a text names a version, or has two members that only a document has, even if it does not parse.

    A key alone is not enough, or every package.json with an "openapi" entry would be a document.
    """
    if not (any(key in text for key in _VERSION_KEYS) or ("paths" in text and "info" in text)):
        return False
    may_be_settings = re.fullmatch(_SETTINGS_NAME, os.path.basename(path))
    for keys in _readings(text, is_json=path.lower().endswith(".json")):
        seen, has_version = set(), False
        for key, value_start in keys:
            has_version = has_version or bool(key in _VERSION_KEYS and _IS_VERSION(text, value_start))
            if has_version and not may_be_settings:
                return True
            member = "openapi" if key.lower() in _VERSION_KEYS else key
            if member in _OPENINGS and re.compile(_OPENINGS[member]).match(text, value_start):
                seen.add(member)
            if (has_version and "paths" in seen) if may_be_settings else len(seen) > 1:
                return True
    return False


def _readings(text: str, is_json: bool) -> Iterator[Iterator[tuple[str, int]]]:
    """The top-level keys, for each place where the document may start: a generator may have logged before it."""
    if re.match(r"\s*+[{\[]", text):
        yield _flow_keys(text, 0)
    elif indent := re.search(r"(?:^|[\r\n])( *)(?!---)[^\s#%]", text):
        yield _block_keys(text, indent[1])
    yield _block_keys(text, "")
    opening = r"""\{(?=\s*+"(?:openapi|swagger|info|components|paths|servers)")"""
    if re.match(r"\s*+(?:\{\s*+\"|\[\s*+[{\[\"])", text):
        opening = rf"(?<=[}}\]]\n){opening}|(?<=[}}\]]\r\n){opening}"  # the log is JSON too
    elif not is_json:
        opening = rf"(?m)^{opening}"  # further in, it is a value of some other YAML
    if start := re.search(opening, text):
        yield _flow_keys(text, start.start())


def _block_keys(text: str, indent: str) -> Iterator[tuple[str, int]]:
    key = rf"""{indent}["']?(\w++)["']?[ \t]*:"""
    if first := re.match(key, text):
        yield first[1], first.end()
    for found in re.finditer(rf"[\r\n]{key}", text):
        yield found[1], found.end()


def _flow_keys(text: str, start: int) -> Iterator[tuple[str, int]]:
    depth = 0
    for token in re.compile(_JSON_TOKEN).finditer(text, start):
        if depth == 1 and (token[2] or token[4]):
            yield token[1] or token[3] or "", token.end()
        depth += bool(token[5]) - bool(token[6])
