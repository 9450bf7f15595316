"""Ties the findings in documents to the code: each repeats a finding there, or is given the place to mend it at."""

from collections.abc import Iterator
from typing import Any

from memind_lint.app.inputs.base import Input
from memind_lint.app.inputs.checker import Checker
from memind_lint.core.address import Address, File
from memind_lint.core.finding import Finding
from memind_lint.core.reach import Reach
from memind_lint.diff.breaks import Break
from memind_lint.engine.run import Hit
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import template
from memind_lint.scan.code import Code
from memind_lint.scan.drift.advice import GENERATORS, TITLES
from memind_lint.scan.drift.related import related
from memind_lint.scan.facts import Answer, Endpoint

# The rules on code that report what a rule on documents does, where their names differ.
_OTHER_NAMES = {
    "envelope/success": "return-type",
    "envelope/error": "return-type",
    "envelope/error-on-success": "return-type",
    "async/no-200": "async-status",
    "pagination/bare-list": "page-result",
    "errors/unknown-code": "error-code",
}
_SHAPE = "source/envelope-shape"
_SHAPED = ("envelope", "pagination", "async")

Raised = tuple[Hit, Finding | None]  # without a finding if it is suppressed


def generator_of(document: Document, code: Code) -> str | None:
    """The framework that a document is taken to come from. Generators write one file, and no comments."""
    handlers = code.counterparts.handlers
    frameworks = [
        code.framework_of(one) for operation in document.all_operations for one in handlers.get(operation, ())[:1]
    ]
    generating = [name for name in frameworks if name in GENERATORS]
    is_by_hand = document.files[1:] or any(
        line.lstrip().startswith("# ") for line in document.file.text.splitlines()[:200]
    )
    return TITLES[generating[0]] if len(generating) * 2 > len(document.all_operations) and not is_by_hand else None


def link(checker: Checker, code: Code) -> None:
    documents: dict[File, Document] = {
        file: document for document in code.documented.documents for file in document.files
    }
    generated = {document for document in code.documented.documents if generator_of(document, code)}
    raised = [(input, *one) for input, located in checker.kept for one in _raised(input, located)]
    links = _Links(
        code, [(hit, finding, input) for input, hit, finding in raised if hit.problem.address.file not in documents]
    )
    silenced: list[Finding] = []
    repeated: set[Finding] = set()
    for input, hit, finding in raised:
        if not (document := documents.get(hit.problem.address.file)):
            continue
        endpoints = links.endpoints(hit, document)
        origins = code.counterparts.origins(hit.problem.address)
        twins = list(links.twins(hit, input, origins, endpoints))
        shown = [one for _, one in twins if one]
        if finding is None:
            silenced += shown
            continue
        finding.fixable = None if document in generated else finding.fixable
        if twins:
            finding.repeats = shown
            repeated.update(shown)
        elif origin := _best(origins, endpoints):
            framework = code.framework_of(endpoints[0]) if endpoints else ""
            finding.related = related(finding, origin, framework, hit.problem)
    for finding in silenced:
        finding.repeats = None if finding in repeated else []


def _raised(input: Input, located: list[tuple[Hit, Finding]]) -> list[Raised]:
    return [*located, *((hit, None) for hit in input.suppressed)]


def _best(origins: list[Any], endpoints: list[Endpoint]) -> Any:
    """The place in code to name. None for a part that several handlers share."""
    if origins and not isinstance(origins[0], (Answer, Endpoint)):
        return origins[0]
    return endpoints[0] if len({one.address for one in endpoints}) == 1 else None


class _Links:
    def __init__(self, code: Code, in_code: list[tuple[Hit, Finding | None, Input]]) -> None:
        self._code = code
        self._endpoints: dict[object, list[Endpoint]] = {}
        self._at: dict[tuple[str, Address], list[Raised]] = {}
        self._breaks: dict[object, list[tuple[set[str], Raised]]] = {}
        for hit, finding, input in in_code:
            self._at.setdefault((hit.rule.id, hit.problem.address), []).append((hit, finding))
            for change in _changes(hit):
                self._breaks.setdefault(change, []).append((_routes(hit, input), (hit, finding)))

    def endpoints(self, hit: Hit, document: Document) -> list[Endpoint]:
        """The handlers of the operations that a hit affects."""
        if (key := (document, hit.reach.bit_length(), hit.reach)) not in self._endpoints:
            operations = (one for one in document.all_operations if one.reach & hit.reach)
            self._endpoints[key] = [
                one for each in operations for one in self._code.counterparts.handlers.get(each, ())
            ]
        return self._endpoints[key]

    def twins(self, hit: Hit, input: Input, origins: list[Any], endpoints: list[Endpoint]) -> Iterator[Raised]:
        """The hits in code that say all that a hit in a document does; none if any of it is left unsaid."""
        if isinstance(hit.subject, Break):
            routes = _routes(hit, input)
            same = [
                [one for own, one in self._breaks.get(change, ()) if _overlap(own, routes)] for change in _changes(hit)
            ]
            yield from (one for found in same for one in found) if all(same) else ()
            return
        id = hit.rule.id
        ids = (id, f"source/{_OTHER_NAMES.get(id, id.partition('/')[2])}")
        places = dict.fromkeys(place for origin in origins for place in _places(origin, endpoints))
        found = [
            one for place in places for name in ids for one in self._at.get((name, place), ()) if _agree(hit, one[0])
        ]
        if not found and hit.rule.group in _SHAPED:
            yield from self._in_shapes(hit, origins)
            return
        is_of_handlers = origins and isinstance(origins[0], (Answer, Endpoint))  # which may share one response
        if not is_of_handlers or all(any(one.reach & each.reach for one, _ in found) for each in endpoints):
            yield from found

    def _in_shapes(self, hit: Hit, origins: list[Any]) -> Iterator[Raised]:
        """In code, all the faults of an envelope are one finding at its type, which lists the members concerned."""
        members = set(hit.problem.parts or [str(hit.problem.address.route[-1])])
        for origin in origins:
            file, route, _ = origin.address
            for owner in (route, route[:-1]):
                for one in self._at.get((_SHAPE, Address(file, owner)), ()):
                    yield from [one] if members <= {*one[0].problem.parts} else ()


def _places(origin: Any, endpoints: list[Endpoint]) -> list[Address]:
    """The addresses in code at which a finding about this origin may stand. A status may be answered in several."""
    if not isinstance(origin, Answer):
        return [origin.address]
    answers = (one for each in endpoints for one in each.handler.answers if one.status == origin.status)
    places = [place for one in answers for place in (one.address, one.body_address)]
    return [one for one in places if not origin.is_failure or all(one != each.address for each in endpoints)]


def _agree(in_document: Hit, in_code: Hit) -> bool:
    """Whether the hit in code names all the parts that the hit in the document does."""
    own, parts = in_code.problem.parts, in_document.problem.parts
    return not own or set(parts or [str(in_document.problem.address.route[-1])]) <= set(own)


def _changes(hit: Hit) -> list[tuple[str, str, str]]:
    changes = hit.subject.changes.values() if isinstance(hit.subject, Break) else ()
    return [
        (hit.rule.id, one.topic, "" if one.topic in ("operation", "document") else repr(one.name)) for one in changes
    ]


def _routes(hit: Hit, input: Input) -> set[str]:
    return set(map(template, Reach(input.subjects.labels, hit.reach)))


def _overlap(in_code: set[str], in_document: set[str]) -> bool:
    """Whether two sets of operations share one. Either side may leave a base path out."""
    if not in_code.isdisjoint(in_document):
        return True
    pairs = ((one.partition(" "), other.partition(" ")) for one in in_code for other in in_document)
    return any(a[0] in (b[0], "ANY") and (a[2].endswith(b[2]) or b[2].endswith(a[2].lstrip("."))) for a, b in pairs)
