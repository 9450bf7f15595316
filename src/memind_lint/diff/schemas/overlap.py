"""Finds the values that two members of a `oneOf` both match, and that the union therefore refuses."""

from collections.abc import Set

from memind_lint.core.cached import cached_property
from memind_lint.diff.normal.form import NormalForm, NormalForms
from memind_lint.diff.normal.keywords import family
from memind_lint.diff.normal.variant import Variant
from memind_lint.diff.schemas.matching import VariantIndex, digest
from memind_lint.model.schema.schema import Schema

_PLAIN_OBJECT = frozenset(("type", "properties", "required"))
_OBJECT = _PLAIN_OBJECT | {"additionalProperties"}
_DEPTH = 2  # how far in two fields must agree to be taken for the same


class Overlaps:
    """Only a sure overlap counts, so a variant with any keyword that is not weighed here has none."""

    def __init__(self, form: NormalForm, variants: list[Variant], forms: NormalForms) -> None:
        self._forms = forms
        self._index = VariantIndex(variants, forms)
        layer, keyword = form.union or (form.schema, "")
        self._members = set(layer.options(keyword)) if keyword == "oneOf" else set()

    def rival_of(self, variant: Variant) -> Variant | None:
        """A variant of another member that takes some of this one's values."""
        if variant.tag or not (own := self._members_of(variant)):
            return None
        near = self._index.near(variant, self._forms)
        others = (one for one in near if (members := self._members_of(one)) and own.isdisjoint(members))
        return next((other for other in others if self._share_a_value(variant, other)), None)

    def _members_of(self, variant: Variant) -> set[Schema]:
        return self._members.intersection(variant.schema.layers) or self._nested.get(variant, set())

    @cached_property
    def _nested(self) -> dict[Variant, set[Schema]]:
        """A variant is made once, where it is first met, so its layers may lack the inner union that it is in."""
        return {one: {member} for member in self._members if member.unions for one in self._forms.of(member).variants}

    def _share_a_value(self, one: Variant, other: Variant) -> bool:
        if one.unknown or other.unknown or family(one.type) != family(other.type):
            return False
        if one.type == "object":
            return self._take_all_fields(one, other) or self._takes_plainest(other, one)
        return _is_within(one, other) or _is_within(other, one) or _share_a_constant(one, other)

    def _take_all_fields(self, one: Variant, other: Variant) -> bool:
        """Whether two choices both take an object that has what either requires."""
        if not (are_choices(one, other) and one.written | other.written <= _OBJECT):
            return False
        names = one.required | other.required
        is_closed = "additionalProperties" in one.written | other.written
        return (not is_closed or names <= one.fields.keys()) and self._agree(one, other, names & one.fields.keys())

    def _agree(self, one: Variant, other: Variant, names: Set[str]) -> bool:
        return all(
            digest(one.fields[name].schema, self._forms, _DEPTH)
            == digest(other.fields[name].schema, self._forms, _DEPTH)
            for name in names
        )

    def _takes_plainest(self, taker: Variant, variant: Variant) -> bool:
        """Whether one object's values that have only the required fields match another object."""
        if not (taker.written <= _PLAIN_OBJECT and taker.required <= variant.required and variant.required):
            return False
        shared = variant.required & taker.fields.keys()
        is_declared = shared <= variant.fields.keys()
        return is_declared and not taker.clashes_with(variant) and self._agree(taker, variant, shared)


def are_choices(one: Variant, other: Variant) -> bool:
    """Whether two variants are one object under different demands."""
    is_same_object = one.type == other.type == "object" and one.fields.keys() == other.fields.keys()
    return is_same_object and one.required != other.required and not one.clashes_with(other)


def _is_within(one: Variant, other: Variant) -> bool:
    is_scalar = other.type in ("string", "number", "integer")
    return is_scalar and other.says_only_its_type and other.type in (one.type, family(one.type))


def _share_a_constant(one: Variant, other: Variant) -> bool:
    return one.is_closed and other.is_closed and not one.values.keys().isdisjoint(other.values)
