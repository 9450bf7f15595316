"""Finds the document's own error responses and common schemas, and declares those that it lacks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from http import HTTPStatus
from itertools import chain, count
from typing import Any

from memind_lint.checks.fixing import FixContext
from memind_lint.checks.fixing.pointers import reference
from memind_lint.contract.casing import fold
from memind_lint.contract.declarations import declaration
from memind_lint.contract.error_table import fitting_codes, is_listed, is_stray
from memind_lint.contract.matcher import member_problems
from memind_lint.contract.shapes import Shape
from memind_lint.core.address import Address, File
from memind_lint.core.cached import cached_property
from memind_lint.edit.edits import Edit, put
from memind_lint.model.node import Node
from memind_lint.model.objects.error_codes import ErrorCodes, codes_written_in
from memind_lint.model.objects.operation import Response
from memind_lint.model.schema.schema import Schema

Component = tuple[Address, list[Edit]]  # where it is, and the edits that put it there if it is new

_FILLER = re.compile("error|response|http|status|generic|common|default|api").sub


class Components:
    def __init__(self, context: FixContext) -> None:
        self._document, self._contract = context.document, context.contract
        self._is_swagger = context.document.version < (3, 0)
        self._errors = [one for one in context.document.responses if one.is_error and one.operation.has_body_rules]
        self._rules = context.rules
        self._own_response = cache(lambda status: self._usual_response(status) or self._fitting_response(status))
        self._new_responses = cache(self._new_response)
        self.own_envelope = cache(self._own_envelope)
        self._conforms = cache(_conforms)
        self._declared: dict[tuple[Shape, bool], Component] = {}
        self._is_contract_chosen = context.is_contract_chosen

    def response(self, status: str) -> Component:
        """The response to reference for a status."""
        own = self._own_response(status)
        return (own.address, []) if own else self._new_responses(status)

    def has_response(self, status: str) -> bool:
        """Whether the document's own components can answer this status."""
        return bool(self._own_response(status) or self.own_envelope(status))

    def has_envelope(self, response: Response) -> bool:
        is_described = bool(response.schemas) and all(body.schema for body in response.json_bodies)
        return is_described and all(map(self._is_envelope, response.schemas))

    def rule_against_repeating(self, default: Response, statuses: Sequence[str]) -> str | None:
        """The rule that would speak if these statuses answered as the `default` does."""
        is_copied = "$ref" not in default.site.raw
        is_judged = self._contract.error and default.operation.has_body_rules and "envelope/error" in self._rules
        if is_copied and is_judged and not self.has_envelope(default):
            return "envelope/error"
        is_fitting = all(self._admits_shown(status, codes) for status in statuses for codes in default.error_codes)
        return "errors/code-status" if not is_fitting and "errors/code-status" in self._rules else None

    def _usual_response(self, status: str) -> Node | None:
        """The shared response that other operations give this status, unless it is special to a few of them."""
        documented = [response for response in self._errors if response.status == status]
        usable = (one for one in documented if one.known and (one.json_bodies or not one.bodies))
        shared = (one.site.target for one in usable if "$ref" in one.site.raw)
        fewest = max(len(documented) / 2, 1 if status in self._contract.required_statuses else 2)
        for target, uses in Counter(filter(None, shared)).most_common():
            if uses >= fewest or self._is_named_for(status, target):
                return target
        return None

    def _fitting_response(self, status: str) -> Node | None:
        """A conforming component that is named for the status, or that already serves any."""
        served: dict[Node, set[str]] = {}
        for response in self._errors:
            served.setdefault(response.node, set()).add(response.status)
        sites = list(self._document.components.get("responses", {}).values())
        named = [site for site in sites if self._is_named_for(status, site)]
        general = [site for site in sites if len(used := served.get(site.core, ())) > 1 or "default" in used]
        operation = next((one for one in self._document.operations if one.has_body_rules), None)
        for site in chain(named, general) if operation else ():
            response = Response(operation, status, site)  # type: ignore[arg-type]
            conforms = site.core.in_scope and self.has_envelope(response)
            if conforms and all(self._admits(status, codes) for codes in response.error_codes):
                return site  # type: ignore[no-any-return]
        return None

    def _is_named_for(self, status: str, node: Node) -> bool:
        """`BadRequest`, `Error400` and `validation_failed` are; `UserNotFound` is not."""
        name = fold(str(node.route[-1]) if node.route else node.file.name.rpartition("/")[2].rpartition(".")[0])
        rest = _FILLER("", name.replace(status, ""))
        codes = [str(code) for code, own in self._contract.error_codes.items() if str(own) == status]
        phrase = _phrase(status)
        titles = [phrase, *codes, *(word for word in phrase.split() if len(word) > 5)]
        return rest in (_FILLER("", fold(title)) for title in titles) if rest else status in name

    def _new_response(self, status: str) -> Component:
        """The new response's description is the status's reason phrase, so no prose is made up."""
        phrase = _phrase(status)
        address = self._free_place("responses", re.sub(r"\W", "", phrase.title()))
        written: dict[str, Any] = {"description": phrase}
        if self._is_contract_chosen and (header := self._contract.request_id_header):
            text = {"type": "string"}
            written["headers"] = {header: text if self._is_swagger else {"schema": text}}
        body, declarations = self.error_body(status, address.file)
        return address, [put(address, written | body), *declarations]

    def error_body(self, status: str, file: File) -> tuple[dict[str, Any], list[Edit]]:
        """The members that give a response in this file the error envelope, and the edits that they need."""
        shape = self._contract.error
        if not shape:
            return {}, []
        own = self.own_envelope(status)
        address, declarations = (own.address, []) if own else self.declare(shape)
        schema = {"schema": {"$ref": reference(address, file)}}
        return schema if self._is_swagger else {
            "content": {self._contract.http.media_type("error"): schema}
        }, declarations

    def _own_envelope(self, status: str) -> Schema | None:
        route = self._contract.error_code_route
        return next((own for own in self._own_envelopes if self._admits(status, ErrorCodes(own, [], route))), None)

    @cached_property
    def _own_envelopes(self) -> list[Schema]:
        """The named error envelopes, most used first. An unused one counts if it is no more than the envelope."""
        shape = self._contract.error
        used = Counter(schema for response in self._errors for schema in response.schemas)
        bare = [one for one in self._named if shape and one.fields.keys() <= shape.members.keys()]
        candidates = dict.fromkeys([*(schema for schema, _ in used.most_common()), *bare])
        return [schema for schema in candidates if schema.name and self._is_envelope(schema)]

    @cached_property
    def _named(self) -> list[Schema]:
        return [site.core for site in self._document.components.get("schemas", {}).values()]

    def _is_envelope(self, schema: Schema) -> bool:
        return self._contract.error is not None and self._conforms(schema, self._contract.error)

    def _admits_shown(self, status: str, codes: ErrorCodes) -> bool:
        """Whether the codes that a body allows and shows would be right under this status."""
        table = self._contract.error_codes
        if codes.allowed and all(is_stray(code, status, table) for code in codes.allowed):
            return False
        return not any(is_stray(code, status, table) for code, _ in codes.shown)

    def _admits(self, status: str, codes: ErrorCodes) -> bool:
        """Whether a body, which may be unused so far, would have no wrong code under this status."""
        table = self._contract.error_codes
        fitting = fitting_codes(status, table)
        if not table:
            return True
        if (allowed := codes.allowed) is not None and not any(code in fitting for code in allowed):
            return False
        if not all(code in fitting for code, _ in codes.shown):
            return False
        # The codes on a schema are judged once it is in use, and its examples only while one status has it.
        written = (code for layer in codes.layers for code, _ in codes_written_in(layer))
        return any(codes.schemas == other.schemas for one in self._errors for other in one.error_codes) or (
            all(code in fitting for code, _ in codes.illustrated) and all(is_listed(code, table) for code in written)
        )

    def states(self, schema: Schema, shape: Shape) -> bool:
        """Whether the schema conforms, with no member that is unknown or a union."""
        members = [(schema.fields[name].schema, one) for name, one in shape.members.items() if name in schema.fields]
        return self._conforms(schema, shape) and all(
            self.states(said, member.shape) if member.shape else said.known for said, member in members
        )

    def declare(self, shape: Shape, like: Schema | None = None) -> Component:
        """A new schema for the shape, which says no more than `like` does. Inner shapes are the document's own."""
        if (key := (shape, like is None)) not in self._declared:
            address, edits = self._declared[key] = self._free_place("schemas", shape.name), list[Edit]()
            written = declaration(shape, self._document.version)
            properties = written["properties"]
            for name, member in shape.members.items():
                said = like.fields[name].schema if like and name in like.fields else None
                if like and not said:
                    del properties[name]
                elif member.shape:
                    own = (said if said.name else None) if said else next(self._own_parts(name, member.shape), None)
                    inner, declarations = (own.address, []) if own else self.declare(member.shape, said)
                    properties[name] = {"$ref": reference(inner, address.file)}
                    edits += declarations
                elif member.items and member.items.shape:
                    held = said.items if said else None
                    inner, declarations = (
                        (held.address, []) if held and held.name else self.declare(member.items.shape, held)
                    )
                    properties[name]["items"] = {"$ref": reference(inner, address.file)}
                    edits += declarations
                elif said and said.enum is None:
                    properties[name].pop("enum", None)
            if like:
                required = [name for name in written.pop("required", ()) if like.fields[name].required]
                written |= {"required": required} if required else {}
            edits.insert(0, put(address, written))
        return self._declared[key]

    def _own_parts(self, member: str, shape: Shape) -> Iterator[Schema]:
        """The document's general schemas for an inner shape: named as the shape, or held in responses as `member`."""
        responses = self._document.responses
        holders = (holder for response in responses for holder in (*response.branches(), *response.payloads))
        used = (holder.fields[member].schema for holder in holders if member in holder.fields)
        for schema in dict.fromkeys(chain((one for one in self._named if one.name == shape.name), used)):
            limited = [name for name, field in schema.fields.items() if field.schema.enum is not None]
            is_general = all(name in shape.members and shape.members[name].values for name in limited)
            if schema.name and is_general and _conforms(schema, shape):
                yield schema

    def _free_place(self, section: str, name: str) -> Address:
        named = self._document.components.get(section, {})
        first = next(iter(named.values()), None)
        key = "definitions" if self._is_swagger and section == "schemas" else section
        # A reference may stand for the whole section.
        home = Address(first.file, first.route[:-1]) if first else self._document.components_node.at(key)
        # Generators write a file for each name, and some file systems ignore case.
        taken = {fold(other) for other in named}
        names = chain((name, f"Common{name}"), (f"Common{name}{number}" for number in count(2)))
        return home.at(next(free for free in names if fold(free) not in taken))


def _conforms(schema: Schema, shape: Shape) -> bool:
    is_sound = schema.known and schema.in_scope and not schema.unions
    return is_sound and shape.has_members(schema) and not any(member_problems(schema, shape))


def _phrase(status: str) -> str:
    return next((known.phrase for known in HTTPStatus if str(known.value) == status), f"Status {status}")
