"""Sorts the entries of HAR files: those under the contract by their route, and the others by why they are left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from memind_lint.app.inputs.base import quoted_prefixes
from memind_lint.app.plan import Plan
from memind_lint.core.address import Address
from memind_lint.core.errors import LintError
from memind_lint.core.gaps import Exemption, Gap, Inconclusive, Unchecked, Unknown
from memind_lint.core.words import counted, joined
from memind_lint.engine.rule import Rule
from memind_lint.har.exchange import Exchange
from memind_lint.har.file import HarFile
from memind_lint.har.route import Route, Templates, guessed_template
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.operation import Operation, path_forms

if TYPE_CHECKING:
    from memind_lint.scan.code import Code

_ASSET = re.compile(
    r"(?i)\.(?:m?js|css|map|html?|json|webmanifest|ico|png|jpe?g|gif|svg|webp|woff2?|ttf|wasm)\Z"
).search


class Recording:
    """All of a project's files, since one fault is one finding in however many it was recorded.

    `has_all_documents` is False where some part of one could not be read, so that no route is known to be missing.
    """

    def __init__(
        self,
        files: Sequence[HarFile],
        plan: Plan,
        documents: Sequence[Document],
        has_all_documents: bool,
        code: "Code | None",
    ) -> None:
        self.files, self.documents, self._has_all_documents = files, documents, has_all_documents
        self.code = code
        self._policy = policy = plan.policy()
        self._scope = policy.contract.scope
        self._operations: Templates[Operation] = Templates()
        for operation in (one for document in documents for one in document.all_operations):
            for form in sorted(path_forms(operation.path, operation.path_item.bases)):
                self._operations.add(form, operation.method, operation, operation.path)
        self._endpoints: Templates[Any] = Templates()
        for endpoint in code.all_endpoints if code else ():
            for form in sorted(path_forms(endpoint.tail, [endpoint.base])):
                self._endpoints.add(form, endpoint.method, endpoint, endpoint.tail)
        self._handlers = code.counterparts.handlers if code and documents else {}
        # As in a document: where no path lies under the prefixes, the contract applies to every path.
        own = (one for one in documents if one.contract is policy.contract)
        self._takes_any_path = not self._scope.prefixes or any(not one.has_prefixed_paths for one in own)

        self.routes: dict[object, Route] = {}
        self.labels: list[str] = []
        self.exchanges: list[Exchange] = []  # those that the rules judge
        self.answered: list[Exchange] = []  # those, and the others that a route under the contract answered
        self.left_out: dict[str, Counter[Exemption]] = {file.path: Counter() for file in files}
        envelope_rules = plan.catalogue.in_groups(["envelope"])
        self._waived = {
            own.contract: {one.id for one in envelope_rules if not (own.severity_of(one) or own.is_deselected(one))}
            for own in plan.policies.values()
        }
        waived = self._waived[policy.contract]
        every = [Exchange(file, n, policy.contract, waived) for file in files for n in range(len(file.entries))]
        self._unreadable = [one for one in every if not one.is_readable]
        placed = [(one, self._find(self._operations, one, one.method)) for one in every if one.is_readable]
        hosts = self._own_hosts(placed)
        for exchange, found in placed:
            if reason := self._place(exchange, found, hosts):
                self.left_out[exchange.address.file.path][reason] += 1
            else:
                self.exchanges.append(exchange)
        self._judged_files = {one.address.file.path for one in self.exchanges}

    def _from_prefix(self, path: str) -> tuple[str, str]:
        """The contract's prefix, and the path from there on. A gateway or a context path may stand before it."""
        prefix = self._scope.prefix_of("", [path]) if self._scope.prefixes else None
        return (prefix, path[path.index(prefix) :]) if prefix else ("", path)

    def _find(self, templates: Templates[Any], exchange: Exchange, *methods: str) -> tuple[str, Any] | None:
        path = exchange.path
        return templates.find(path, *methods) or templates.find(self._from_prefix(path)[1], *methods)

    def _under_another_method(self, exchange: Exchange) -> tuple[str, Any] | None:
        paths = (exchange.path, self._from_prefix(exchange.path)[1])
        found = (one.find_for_any_method(path) for one in (self._operations, self._endpoints) for path in paths)
        return next(filter(None, found), None)

    def _own_hosts(self, placed: list[tuple[Exchange, Any]]) -> set[str] | None:
        """The API's hosts: those with a documented operation, else the one with most JSON. None if prefixes decide."""
        if hosts := {one.host for one, found in placed if found and found[1].in_scope}:
            return hosts
        answers = Counter(one.host for one, _ in placed if one.response.is_json and not _ASSET(one.path))
        return {max(sorted(answers), key=answers.__getitem__)} if self._takes_any_path and answers else None

    def _place(
        self, exchange: Exchange, found: tuple[str, Operation] | None, hosts: set[str] | None
    ) -> Exemption | None:
        """Gives an exchange its route, and says why the rules leave it out, if they do."""
        scope, (prefix, path) = self._scope, self._from_prefix(exchange.path)
        operation = found[1] if found else None
        if any(map(scope.excludes, (exchange.path or "/", path))) or (operation and operation.path_item.excluded):
            return Exemption.EXCLUDED_REQUEST
        if hosts is not None and exchange.host not in hosts:
            return Exemption.OTHER_HOST
        in_code = self._find(self._endpoints, exchange, exchange.method, "any")
        if not prefix and not (operation and operation.in_scope):
            is_api = in_code or (exchange.response.is_json and not _ASSET(path))
            if operation or not (self._takes_any_path and is_api) or scope.exempts(path):
                return Exemption.OTHER_REQUEST
        if not exchange.status:
            return Exemption.UNANSWERED_REQUEST
        known = found or in_code or (self._under_another_method(exchange) if exchange.status == 405 else None)
        template = self._from_prefix(known[0])[1] if known else guessed_template(path, exchange.ids) or "/"
        if (key := operation or (exchange.method, template)) not in self.routes:
            route = self.routes[key] = Route(exchange.method, template, prefix, operation, 1 << len(self.labels))
            self.labels.append(route.label)
            handlers = self._handlers.get(operation, ()) if operation else ()
            route.handler = next(iter(handlers), in_code and in_code[1])
            is_hidden = route.handler and route.handler.hidden
            route.belongs_in_document = bool(self.documents) and self._has_all_documents and not is_hidden
        exchange.route = self.routes[key]
        exchange.route.headers.update(exchange.response.headers)
        exchange.contract = operation.contract if operation else exchange.contract
        exchange.waived = self._waived.get(exchange.contract, exchange.waived)
        self.answered.append(exchange)
        is_judged = exchange.method not in ("head", "options") and (exchange.is_success or exchange.is_failure)
        return None if is_judged else Exemption.BODILESS_REQUEST

    def refuse_if_idle(self, name: str, paths: list[str]) -> None:
        """A file or folder that was given must hold something to check."""
        if not self._judged_files.isdisjoint(paths):
            return
        reasons = sum((self.left_out[path] for path in paths), Counter[Exemption]())
        held = [counted(number, reason) for reason, number in reasons.items()]
        if unreadable := sum(one.address.file.path in paths for one in self._unreadable):
            held.append(counted(unreadable, "request(s) without a method and a URL"))
        cause = f"only {joined(held)}" if held else "no entries"
        if Exemption.OTHER_REQUEST in reasons and not self._takes_any_path:
            cause += f"; the contract covers {quoted_prefixes(self._policy)}"
        raise LintError(f"nothing to check: {name} has no exchange under the contract; it holds {cause}")

    def subjects(self, rule: Rule) -> list[Exchange]:
        return self.exchanges if rule.subject is Exchange else []

    def gaps(self) -> Iterator[Gap]:
        """What could not be judged. Of several gaps alike, the first is a finding and the others are counted."""
        for number, one in enumerate(self._unreadable):
            message = "This entry has no request with a method and a URL, so it was not checked; record it again"
            yield (Unknown if number else Unchecked)(one.address, "recorded request(s) that cannot be read", message)
        settled = {(one.route, one.status) for one in self.exchanges if not one.is_body_lost}
        is_blind = not settled
        for one in self.exchanges:
            if one.is_body_lost:
                kind = Inconclusive if is_blind else Unknown if (one.route, one.status) in settled else Unchecked
                message = f"The body of the {one.status} from {one.route.label} was not recorded whole"
                message += f"{', nor was any other' if is_blind else ''}; save the recording with its content"
                yield kind(
                    one.address.at("response", "content"), "response(s) without a recorded body", message, one.reach
                )
                settled.add((one.route, one.status))
                is_blind = False
            elif one.validation.unsure and not one.validation.faults:
                message = f"Some of the {one.status} from {one.route.label} could not be judged by its schema"
                yield Unknown(one.body_address, "response(s) that a schema judged in part", message, one.reach)
        rules = [rule for rule in self._policy.rules if rule.subject is Exchange]
        if (
            rules
            and settled
            and not any(rule.applies and rule.applies(one) for one in self.exchanges for rule in rules)
        ):
            if any(one.is_body_lost for one in self.exchanges):
                return
            message = "No rule had anything to judge in the recording; give a document, or a profile with envelopes"
            yield Inconclusive(Address(self.files[0], ("log", "entries")), "", message)
