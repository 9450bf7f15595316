"""Matches the routes in code with the operations in documents."""

from collections.abc import Sequence

from memind_lint.core.gaps import Gap, Unchecked
from memind_lint.core.words import counted
from memind_lint.engine.rule import Rule
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Operation, path_forms
from memind_lint.scan.facts import ANY_METHOD, Endpoint, Fact


class Documented:
    """`is_whole` is False where there is no document, or some of one could not be read."""

    def __init__(self, documents: Sequence[Document] = (), is_whole: bool = False) -> None:
        self.documents = documents
        self.is_whole = is_whole
        self.bases = list(dict.fromkeys(base for document in documents for base in document.bases if base))
        self._by_path: dict[str, list[Operation]] = {}
        for document in documents:
            for operation in document.all_operations:
                for form in path_forms(operation.path, operation.path_item.bases):
                    self._by_path.setdefault(form, []).append(operation)

    def operations_at(self, endpoint: Endpoint) -> list[Operation]:
        """The operations at an endpoint's path, whatever their method."""
        return [one for form in path_forms(endpoint.tail, [endpoint.base]) for one in self._by_path.get(form, ())]

    def operations_of(self, endpoint: Endpoint) -> list[Operation]:
        return [one for one in self.operations_at(endpoint) if endpoint.method in (one.method, ANY_METHOD)]

    def lacks(self, endpoint: Endpoint) -> bool:
        """Whether a route belongs in a document, and was found in none."""
        is_due = endpoint.is_placed and endpoint.has_body_rules and not endpoint.hidden
        return is_due and not self.operations_of(endpoint)


class Served(Fact):
    """An operation, and whether code handles it."""

    def __init__(self, operation: Operation, has_handler: bool) -> None:
        super().__init__(operation.address)
        self.label = operation.label
        self.reach = operation.reach
        # Frameworks answer HEAD and OPTIONS by themselves.
        self.has_handler = has_handler or not operation.has_body_rules


class Operations:
    """A document's operations, as subjects beside the code. None is called stale while a route may be missing."""

    def __init__(self, document: Document, handled: set[Operation], has_every_route: bool) -> None:
        self.labels = document.labels
        self.document = document
        served = [Served(operation, operation in handled) for operation in document.operations]
        self._served = served if has_every_route else []
        self._undecided = [] if has_every_route else [one for one in served if not one.has_handler]

    def gaps(self) -> list[Gap]:
        if not self._undecided:
            return []
        missing = f"{counted(len(self._undecided), 'operation')}, such as {self._undecided[0].label}"
        cause = "but some routes could not be worked out; `memind-lint routes` shows which"
        message = f"No handler was found for {missing}, {cause}"
        reach = sum(one.reach for one in self._undecided)
        address = self.document.where("paths")
        return [Unchecked(address, "document(s) that could not be compared with the code", message, reach)]

    def subjects(self, rule: Rule) -> list[Served]:
        return self._served if rule.subject is Served else []
