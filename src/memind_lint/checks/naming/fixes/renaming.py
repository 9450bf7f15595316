"""The edits that rename a field, a parameter or an enum value in all the places that write it."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast

from memind_lint.checks.fixing import FixContext
from memind_lint.checks.fixing.pointers import Pointers, reference
from memind_lint.checks.naming.fixes.mentions import LinkedPlaces, Mentions
from memind_lint.checks.naming.fixes.new_names import objection, respelt, spellings
from memind_lint.contract.casing import Casing, fold
from memind_lint.contract.enum_values import selects_fields
from memind_lint.core.address import Address
from memind_lint.edit.edits import NAME_TAKEN, THROUGH_ALIAS, Edit, Refusal, put, rename
from memind_lint.edit.member_changes import existing_part
from memind_lint.load.data_file import DataFile
from memind_lint.model.node import closure
from memind_lint.model.objects.example import ABSENT, examples_in, item_branches
from memind_lint.model.objects.operation import Input, Operation
from memind_lint.model.objects.parameter import Parameter
from memind_lint.model.validate import assertions
from memind_lint.model.validate.patterns import matches


def rename_input(subject: Input, new: str, context: FixContext, alone: bool = False) -> list[Edit]:
    """`alone` is for a name that is right in itself, and so has no finding of its own at each declaration."""
    renamer = context.cached(_Renamer)
    if renamer.is_linked(subject.name):
        raise Refusal("a link or a callback uses the old name")
    if isinstance(subject, Parameter):
        return renamer.parameter(subject, new, alone)
    if subject.name in context.cached(_selected_names):
        raise Refusal("a parameter that sorts or selects by it uses the old name")
    linked = context.cached(Mentions).linked_to(subject.name, subject.address)
    style = context.contract.field_case
    return renamer.once((linked, new, alone), lambda: renamer.everywhere(linked, True, style, subject.name, new, alone))


def rename_value(address: Address, old: str, new: str, style: Casing, context: FixContext) -> list[Edit]:
    renamer, linked = context.cached(_Renamer), context.cached(Mentions).linked_to(old, address)
    if renamer.is_linked(old):
        raise Refusal("a link or a callback uses the old name")
    return renamer.once((linked, new), lambda: renamer.everywhere(linked, False, style, old, new, False))


def _selected_names(context: FixContext) -> set[str]:
    """The words in the values of parameters such as `sort`, other than those that are respelt as enum values."""
    values: list[Any] = []
    for parameter in (one for one in context.document.nodes("parameter") if selects_fields(fold(one.name))):
        schemas = (*parameter.schema.branches, *item_branches(parameter.schema.branches))
        layers = [layer for schema in schemas for layer in schema.layers]
        if listed := [pair for layer in layers for pair in layer.written_values(bool)]:
            values += [value for value, address in listed if address not in context.reported]
        else:
            values += [layer.raw.get("default") for layer in layers]
            values += [one.value for holder in (parameter, *layers) for one in examples_in(holder, None)]
    return set(re.findall(r"\w[\w-]*", str([one for one in values if one is not None and one is not ABSENT])))


def _telling_apart(schema: dict[str, Any], is_field: bool, old: str, new: str) -> str | None:
    """A keyword that limits spellings, and would treat the new one otherwise than the old."""
    if is_field:
        if any(matches(pattern, old) != matches(pattern, new) for pattern in schema.get("patternProperties", ())):
            return "patternProperties"
        return "propertyNames" if "propertyNames" in schema else None
    for keyword in ("pattern", "minLength", "maxLength"):
        limit = assertions.of({keyword: schema[keyword]}) if keyword in schema else None
        if limit and limit.failed_keyword(new) and not limit.failed_keyword(old):
            return keyword
    return None


class _Renamer:
    def __init__(self, context: FixContext) -> None:
        self._context = context
        self._done: dict[object, list[Edit] | str] = {}
        self._spellings: dict[object, Counter[str]] = {}
        document = context.document
        self._is_whole = document.is_whole
        link_keys = ("parameters", "requestBody", "operationRef")
        passed = [[link.raw.get(key) for key in link_keys] for link in document.nodes("link")]
        expressions = json.dumps([passed, [list(callback.raw) for callback in document.nodes("callback")]])
        self._linked_words = set(re.findall(r"\w[\w-]*", expressions))
        # The operations of a path share its template, and so the names of their path parameters.
        self._scopes: dict[Parameter, list[Any]] = {}
        self._members: dict[tuple[Any, str], list[Parameter]] = {}
        for operation in document.all_operations:
            for core in (site.core for site in operation.parameter_sites):
                scope = operation.path_item if core.location == "path" else operation
                self._scopes.setdefault(core, []).append(scope)
                self._members.setdefault((scope, core.location), []).append(core)
        self._kin: dict[Parameter, tuple[Parameter, ...]] = {}

    def is_linked(self, name: str) -> bool:
        """Whether a link or a callback may use the name."""
        return self._linked_words.issuperset(re.findall(r"\w[\w-]*", name))

    def once(self, key: object, edits: Callable[[], Iterable[Edit]]) -> list[Edit]:
        """The edits or their refusal, worked out once for each key, since one name may have thousands of findings."""
        if key not in self._done:
            try:
                self._done[key] = list(edits())
            except Refusal as refusal:
                self._done[key] = str(refusal)
        if isinstance(done := self._done[key], str):
            raise Refusal(done)
        return done

    def everywhere(
        self, linked: LinkedPlaces, is_field: bool, style: Casing | None, old: str, new: str, alone: bool
    ) -> Iterator[Edit]:
        context = self._context
        if not self._is_whole or not all(schemas.is_whole for schemas in linked.sets):
            raise Refusal("a part that is invalid or unresolved may use the old name")
        for schemas in linked.sets:
            self._refuse_clash(
                (schemas, is_field, style), schemas.fields if is_field else schemas.values, style, old, new
            )
        for owner in dict.fromkeys(member for schemas in linked.sets for member in schemas.members):
            if keyword := _telling_apart(owner.raw, is_field, old, new):
                raise Refusal(f'"{keyword}" holds to the old spelling')
            if is_field and old in owner.written_fields and (why := objection(owner.written_fields[old], new, context)):
                raise Refusal(why)
        declarations = context.cached(Mentions).declarations
        self._refuse_unreported([place for place in linked.places if place in declarations], alone)
        for place in linked.places:
            if not place.on_value and place.route[-1:] != (old,):
                raise Refusal(THROUGH_ALIAS)
            yield from [put(place, new)] if place.on_value else self._key(place, new)
        for holder, variant in linked.implied:
            if context.document.version < (3, 0):
                raise Refusal("a discriminator needs the value to be the name of its schema")
            yield put(holder.at("discriminator", "mapping", new), reference(variant.address, holder.file))

    def _key(self, place: Address, new: str, part: tuple[str, str] | None = None) -> Iterator[Edit]:
        if new in existing_part(cast(DataFile, place.file).value, place.route[:-1])[1]:
            raise Refusal(NAME_TAKEN)
        yield rename(place, part[1], part[0]) if part else rename(place, new)
        yield from self._context.cached(Pointers).following(place, new)

    def _refuse_clash(self, key: object, names: Iterable[str], style: Casing | None, old: str, new: str) -> None:
        """Two names must not become one, whichever of them is renamed first."""
        if key not in self._spellings:
            self._spellings[key] = spellings(names, style)
        if self._spellings[key][new] > (respelt(old, style) == new):
            raise Refusal(NAME_TAKEN)

    def _refuse_unreported(self, declarations: list[Address], alone: bool) -> None:
        is_only_place = alone and len(declarations) == 1
        if not (is_only_place or all(place in self._context.reported for place in declarations)):
            raise Refusal("the same name must change where it is suppressed, baselined or outside the contract")

    def parameter(self, subject: Parameter, new: str, alone: bool) -> list[Edit]:
        if subject not in self._kin:
            kin = closure([subject], self._namesakes)
            self._kin.update(dict.fromkeys(kin, tuple(kin)))
        together = self._kin[subject]
        return self.once((together[0], new, alone), lambda: self._parameters(together, new, alone))

    def _namesakes(self, one: Parameter) -> Iterator[Parameter]:
        for scope in self._scopes.get(one, ()):
            yield from (other for other in self._members[scope, one.location] if other.name == one.name)

    def _parameters(self, kin: tuple[Parameter, ...], new: str, alone: bool) -> Iterator[Edit]:
        old, location = kin[0].name, kin[0].location
        self._refuse_unreported([one.address for one in kin], alone)
        yield from (put(one.address, new) for one in kin)
        for scope in dict.fromkeys(scope for one in kin for scope in self._scopes.get(one, ())):
            names = [one.name for one in self._members[scope, location]]
            names += scope.query if isinstance(scope, Operation) and location == "query" else ()
            self._refuse_clash((scope, location), names, self._context.contract.case_in(location), old, new)
            if location == "path" and f"{{{old}}}" in scope.path:
                if scope.node.route[-1:] != (scope.path,):
                    raise Refusal(THROUGH_ALIAS)
                part = (f"{{{old}}}", f"{{{new}}}")
                yield from self._key(scope.node.address, scope.path.replace(*part), part)
