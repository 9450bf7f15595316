"""The breaking changes of a set of documents, as subjects for rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from memind_lint.core.address import Address
from memind_lint.core.gaps import Gap, Unchecked
from memind_lint.core.words import quote, quoted
from memind_lint.diff.breaks import Break, Judged, gather_breaks, judge
from memind_lint.diff.change import NARROWER, REQUEST, RESPONSE, Change, key_or_whole
from memind_lint.diff.gaps import unjudged, unreadable
from memind_lint.diff.graph import Graph, Pair
from memind_lint.diff.lost_files import lost_files
from memind_lint.diff.markers import compare_markers
from memind_lint.diff.operations.bodies import compare_requests, compare_responses
from memind_lint.diff.operations.endpoints import (
    Endpoints,
    addresses,
    bases_of,
    has_unread_paths,
    is_compared,
    is_retired,
)
from memind_lint.diff.operations.parameters import compare_parameters
from memind_lint.diff.operations.security import compare_security
from memind_lint.diff.operations.webhooks import compare_callbacks, compare_webhook, webhooks_of
from memind_lint.diff.policy import ChangePolicy
from memind_lint.diff.schemas.compare import compare_schemas
from memind_lint.diff.verdicts import OPERATION_REMOVED
from memind_lint.engine.rule import Rule
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Operation, template
from memind_lint.model.objects.path_items import operation_sites, unread_parts
from memind_lint.model.reach import reach_of

RETIRED = "its major version is retired"
Versions = tuple[Document | None, Document | None]  # the earlier and the later; a new or deleted document has one


class Changes:
    """What breaks in one document. For a deleted document, `document` is the earlier version."""

    def __init__(self, earlier: Document | None, document: Document) -> None:
        self.document = document
        self.earlier = earlier
        self.labels = list(document.labels)  # and then those of the removed operations and the webhooks
        self.compared = 0  # one bit for each operation that has an earlier version
        self._gaps: dict[object, Gap] = {}
        self._pairs: dict[Document, list[tuple[Operation, Operation]]] = {earlier: []} if earlier else {}
        self.policy = ChangePolicy(earlier or document, document)
        self.judged: list[Judged] = []  # every change
        self.breaks: list[Break] = []

    def gaps(self) -> list[Gap]:
        return list(self._gaps.values())

    def add_gap(self, gap: Gap) -> None:
        self._gaps.setdefault((gap.address, gap.message), gap).reach |= gap.reach

    def subjects(self, rule: Rule) -> list[Break]:
        return self.breaks if rule.subject is Break else []

    def add_pair(self, earlier: Document, old: Operation, new: Operation) -> None:
        self._pairs.setdefault(earlier, []).append((old, new))
        self.compared |= new.reach

    def add_loss(self, change: Change, operation: Operation, reach: int = 0) -> None:
        reach = reach or self._labelled(operation.label)
        self.judged += judge(change, None, reach, self.policy, reach * self.policy.is_unstable(operation.node))

    def add_retirement(self, operation: Operation) -> None:
        change = Change("operation", NARROWER, operation.label, self.document.address, operation.label)
        reach = self._labelled(operation.label)
        self.judged.append(Judged(change, None, reach, OPERATION_REMOVED, RETIRED))

    def _labelled(self, label: str) -> int:
        """A new bit, for something that is not among the later version's operations."""
        self.labels.append(label)
        return 1 << (len(self.labels) - 1)

    def compare(self) -> None:
        for earlier, pairs in self._pairs.items():
            graph = Graph(earlier, self.document, compare_schemas)
            roots = []
            unstable = sum({new.reach for old, new in pairs if graph.policy.is_unstable(old.node)})
            for old, new in pairs:
                for direction, compare in ((REQUEST, _compare_inputs), (RESPONSE, compare_responses)):
                    roots.append(graph.pair(compare, old, new, direction, None))
                    roots[-1].own_reach = new.reach
            if earlier is self.earlier and earlier is not self.document:
                for name, item in webhooks_of(earlier).items():
                    roots.append(graph.pair(compare_webhook, name, self.document, REQUEST, None))
                    roots[-1].own_reach = reach = self._labelled(f"webhook {name}")
                    calls = [site.core for site in operation_sites(item).values()]
                    unstable |= reach * (bool(calls) and all(map(graph.policy.is_unstable, calls)))
            for pair in graph.changed(roots):
                for change in pair.changes:
                    self.judged += judge(change, pair, reach_of(pair), graph.policy, unstable)
            for gap in graph.gaps():
                self.add_gap(gap)
        for gap in lost_files(self.earlier, self.document, self.gaps()) if self.earlier else ():
            self.add_gap(gap)
        self._leave_to_document()
        self.breaks = gather_breaks(self.judged)

    def _leave_to_document(self) -> None:
        """Where the later version's own check shows a part as unchecked, a second finding would add nothing."""
        if caused := [gap for gap in self._gaps.values() if gap.explained_by]:
            places = (gap.address for gap in self.document.gaps() if type(gap) is Unchecked)
            shown = {(place.file, route) for place in places for route in (place.route, place.route[:-1])}
            for gap in caused:
                if gap.address[:2] in shown:
                    gap.explained_by = "lint/not-checked"


def _compare_inputs(pair: Pair, old: Operation, new: Operation) -> None:
    compare_markers(pair, old.node, new.node, new.label)
    _compare_sdk_names(pair, old, new)
    compare_parameters(pair, old, new)
    compare_requests(pair, old, new)
    compare_security(pair, old, new)
    compare_callbacks(pair, old, new)
    _note_lost_servers(pair, old, new)


def _compare_sdk_names(pair: Pair, old: Operation, new: Operation) -> None:
    """Generators name a method after the operation's id, and its class after the first tag."""
    names = {"operationId": (old.id, new.id), "tags": ("".join(old.tags[:1]), "".join(new.tags[:1]))}
    for key, (was, now) in names.items():
        if was and was != now and new.node.knows(key):
            name = "its first tag" if key == "tags" else key
            pair.note("sdk name", NARROWER, new.label, new.where(key), name, was, now or None)


def _note_lost_servers(pair: Pair, old: Operation, new: Operation) -> None:
    """Notes the loss of one of several servers as a gap. It may be a staging copy that nobody misses."""
    kept = set(map(template, addresses(new)))
    lost = {base or "/" for base in bases_of(old) if template(base + old.path) not in kept}
    if lost and bases_of(new) and len(lost) < len(set(bases_of(old))):
        owner, address = _servers_place(new)
        pair.skip(unjudged(address, f"{owner} is no longer served under {quoted(sorted(lost))}", *sorted(lost)))


def _servers_place(operation: Operation) -> tuple[str, Address]:
    """Who has the servers that an operation answers at, and where they are written."""
    holders = (operation.node, operation.path_item.node)
    if holder := next((one for one in holders if "servers" in one.raw), None):
        return operation.label if holder is operation.node else f"Path {quote(operation.path)}", holder.at("servers")
    return "The API", key_or_whole(operation.root, "servers", "basePath")


def compare_documents(
    versions: Sequence[Versions], others: Callable[[], Sequence[Versions]], service_of: Callable[[Document], str]
) -> Iterator[Changes]:
    """The changes of each document that there is something to compare with.

    An operation may move between them, or into one of the `others`, of which nothing else is compared.
    A major version is retired only by a later one of the same service.
    """
    endpoints = {new: Endpoints(new) for _, new in versions if new}
    changes = {old or new: Changes(old, later) for old, new in versions if (later := new or old)}
    matched: set[Operation] = set()
    missing: list[tuple[Document, Document | None, Operation]] = []
    for old, new in versions:
        for operation in old.all_operations if old else ():
            assert old
            if new and (now := _successor(operation, endpoints[new], changes[old])):
                matched.add(now)
                if is_compared(operation.path_item) and is_compared(now.path_item):
                    changes[old].add_pair(old, operation, now)
            elif is_compared(operation.path_item):
                missing.append((old, new, operation))

    by_document = {one.document: one for one in changes.values()}
    for old, new in others() if missing else ():
        assert new
        endpoints[new], by_document[new] = Endpoints(new), Changes(None, new)
        matched.update(filter(None, map(endpoints[new].at, old.all_operations if old else ())))
    remaining: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for document, successor in endpoints.items() if missing else ():
        remaining[service_of(document)] |= successor.versions
    # Another service may always have had the same address, so only an operation that is new there can have moved.
    arrivals = {
        (now.method, template(address)): (document, now)
        for document in (endpoints if missing else ())
        for now in document.all_operations
        if now not in matched
        for address in addresses(now)
    }
    for old, new, operation in missing:
        found = (arrivals.get((operation.method, template(address))) for address in addresses(operation))
        if moved := next(filter(None, found), None):
            by_document[moved[0]].add_pair(old, operation, moved[1])
        elif is_retired(operation, remaining[service_of(new or old)]) or (
            new and is_retired(operation, endpoints[new].versions)
        ):
            changes[old].add_retirement(operation)
        elif new and (unread := endpoints[new].unread_part_for(operation)):
            changes[old].add_gap(unreadable(operation.label, unread, before=False, now=True))
        else:
            _note_removal(operation, endpoints[new] if new else None, changes[old])

    for old, new in versions:
        for gap in _unread_operations(old, endpoints[new] if new else Endpoints(old)) if old else ():
            changes[old].add_gap(gap)
    for one in by_document.values():
        if one.earlier or one.compared:
            one.compare()
            yield one


def _unread_operations(old: Document, later: Endpoints) -> Iterator[Gap]:
    """Gaps for the operations that the earlier version may have had behind a part that cannot be read."""
    root = later.document.root
    if has_unread_paths(old):
        yield unreadable("The paths", root, before=True, now=has_unread_paths(later.document))
    for item in filter(is_compared, old.paths):
        for _, _, method in unread_parts(item.node):
            now = later.item_of(item)
            unread = next((node for node, _, other in unread_parts(now.node) if other == method), None) if now else None
            what = f"{method.upper()} {item.path}" if method else f"The operations of {item.path}"
            yield unreadable(what, unread or (now.node if now else root), before=True, now=unread is not None)


def _successor(operation: Operation, later: Endpoints, changes: Changes) -> Operation | None:
    if now := later.at(operation):
        return now
    now = later.at(operation, with_base=False)
    if now is None or is_retired(operation, later.versions):
        return None
    # A version without servers says nothing of its base path.
    before, after = bases_of(operation), bases_of(now)
    if before and after and is_compared(operation.path_item):
        change = Change("base path", NARROWER, *_servers_place(now), None, _bases(before), _bases(after))
        changes.add_loss(change, operation, now.reach)
    return now


def _bases(bases: Iterable[str]) -> str:
    return ", ".join(sorted({base or "/" for base in bases}))


def _note_removal(operation: Operation, later: Endpoints | None, changes: Changes) -> None:
    if later is None:
        address = changes.document.address
        change = Change("document", NARROWER, "The document", address, operation.label, kind="operation")
        changes.add_loss(change._replace(former=operation.node), operation, operation.reach)
    else:
        item = later.item_of(operation.path_item)
        address = item.node.address if item else later.document.where("paths")
        change = Change("operation", NARROWER, operation.label, address, operation.label, former=operation.node)
        changes.add_loss(change, operation)
