"""Searches JavaScript and TypeScript for comparisons and switches on a field. Routes are only noticed."""

from collections.abc import Callable, Iterator
from functools import cache

from memind_lint.scan.facts import Comparison, Scan, Switch, Unread
from memind_lint.scan.files import Files
from memind_lint.scan.javascript import signs
from memind_lint.scan.javascript.constants import Constants, Site
from memind_lint.scan.javascript.script import Script, bare, parts
from memind_lint.scan.languages import JAVASCRIPT
from memind_lint.scan.source_file import SourceFile
from memind_lint.scan.suppressions import MARKER

_CONVERSIONS = ("toString", "trim", "toLowerCase", "toUpperCase")
_MOST_VARIABLES = 3  # through which a field is followed


def scan(files: Files) -> Scan:
    clients, found = _Clients(files), Scan()
    for file in clients.scanned:
        span = None if files.is_implied else signs.first_route(file.text)
        if file in files.named:
            clients.script(file).require(None)
        if (span or MARKER in file.text) and clients.is_written(file):
            clients.script(file)  # for its comments, and the declarations that name a place
            if span:
                found.unread.append(
                    Unread.of_kind(file.address(span, "<routes>"), "Routes in JavaScript and TypeScript")
                )
    found.comparisons, found.switches = clients.comparisons, clients.switches
    return found


class _Clients:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.scanned = files.written_in(JAVASCRIPT)
        self.script = cache(Script)
        self._constants = Constants(self.scanned, self.script)

    def is_written(self, file: SourceFile) -> bool:
        """Whether a file is somebody's source, and not what a build made of it."""
        if file not in self._files.named and signs.is_built(file.text):
            self._files.passed_over.add(file.path)
        return file.path not in self._files.passed_over

    def _scripts(self, field: str, places: Callable[[str, str], list[int]]) -> Iterator[Script]:
        for file in self.scanned:
            if field in file.text and self.is_written(file) and (offsets := places(file.text, field)):
                self.script(file).require(offsets)
                if not file.fault:
                    yield self.script(file)

    def comparisons(self, field: str) -> Iterator[Comparison]:
        for script in self._scripts(field, signs.possible_comparisons):
            for subject, others in _tests(script):
                if read := _read(subject, field):
                    values = [value for other in others for value in self._constants.strings(other)]
                    yield Comparison(script.file.address(read.node.byte_range, field), field, values)

    def switches(self, field: str) -> Iterator[Switch]:
        for script in self._scripts(field, signs.possible_switches):
            for whole, subject, labels, has_default in _switches(script):
                if _read(subject, field) or subject.text == field:
                    cases = [(self._constants.strings(one) or one.text.split("."))[-1] for one in labels]
                    address = script.file.address(whole.node.children[0].byte_range, f"switch {field}")
                    yield Switch(address, field, cases, has_default)


def _tests(script: Script) -> Iterator[tuple[Site, list[Site]]]:
    """Each expression that is tested, with what it is tested against."""
    for test in (Site(one, script) for one in script.around(r"[!=]==?")):
        if (left := test.field("left")) and (right := test.field("right")):
            yield from ((left, [right]), (right, [left]))
    for method in (Site(one, script) for one in script.around(r"has|includes|indexOf")):
        if (holder := method.field("object")) and (given := method.parent.arguments):
            yield given[0], [holder]
    yield from ((subject, labels) for _, subject, labels, _ in _switches(script))


def _switches(script: Script) -> Iterator[tuple[Site, Site, list[Site], bool]]:
    """Each `switch` with its subject, the values of its labels, and whether it has a default."""
    for whole in (Site(one, script) for one in script.around("switch") if one.type == "switch_statement"):
        if (subject := whole.field("value")) and (body := whole.field("body")):
            labels = [one.child_by_field_name("value") for one in parts(body.node)]
            yield whole, subject, [Site(bare(one), script) for one in labels if one], None in labels


def _read(site: Site | None, field: str, variables: int = _MOST_VARIABLES) -> Site | None:
    """The name by which an expression reads a field of some object, directly or through a variable."""
    while site and site.node.type in ("call_expression", "binary_expression"):
        callee = site.field("function")
        if not callee:
            site = site.field("left") if site.field_text("operator") in ("??", "||") else None
        elif callee.text == "String":
            site = next(iter(site.arguments), None)
        else:
            site = callee.field("object") if callee.field_text("property") in _CONVERSIONS else None
    if not site:
        return None
    if key := site.field("property") or site.field("index"):
        return key if field == (key.text if site.node.type == "member_expression" else key.string) else None
    if not (name := site.declaration):
        return None
    if name.node.type == "shorthand_property_identifier_pattern":
        return site if name.text == field else None
    owner = name.parent.parent if name.parent.node.type == "assignment_pattern" else name.parent
    if owner.node.type == "pair_pattern":
        return site if owner.field_text("key") == field else None
    is_variable = variables and owner.node.type == "variable_declarator"
    return site if is_variable and _read(owner.field("value"), field, variables - 1) else None
