"""A schema as the list of variants that it allows, however its unions, bases and types were spelt."""

from collections.abc import Iterator
from copy import copy
from itertools import chain, product

from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.diff.normal.keywords import ANY, APPLIES_TO, Unquoted, family, number_type
from memind_lint.diff.normal.variant import Variant, unknown_in
from memind_lint.model.objects.document import Document
from memind_lint.model.schema.discriminators import Subtypes, name_of, tags_of
from memind_lint.model.schema.flatten import UNION_KEYWORDS, combine
from memind_lint.model.schema.json_types import has_type
from memind_lint.model.schema.nulls import names_null
from memind_lint.model.schema.schema import Schema
from memind_lint.model.schema.variants import expand

# Unions side by side multiply. Past these sizes a schema is not compared.
_MOST_EXTRA_BRANCHES = 2048
_MOST_NESTED_UNIONS = 64
LARGE_UNION = 12
_SCALARS = ("string", "integer", "number", "boolean")
_says_nothing = APPLIES_TO.keys().isdisjoint
_TYPE_BY_KEYWORD = {key: type for key, type in APPLIES_TO.items() if type != ANY}

Branch = tuple[Schema, tuple[Schema, ...]]  # a schema without open choices, and the options that led to it


class NormalForm:
    """`large` is a large union that is one member of this one, and has no type in common with the `own` variants.

    Each of its variants may hold such a form, so the work on one must not grow with their number.
    """

    def __init__(
        self, schema: Schema, variants: list[Variant], branches: list[Branch] | None, large: "NormalForm | None" = None
    ) -> None:
        self.schema = schema
        self.own, self.large = variants, large
        self.count: int = len(variants) + (large.count if large else 0)
        self.types: set[str] = {variant.type for variant in variants} | (large.types if large else set())
        self.is_too_branched = branches is None
        self.unknown = frozenset[str]().union(*(variant.unknown for variant in variants))
        is_unreadable = self.unknown and not large and all(one.is_unreadable for one in variants)
        self.known = branches is not None and not is_unreadable
        self.is_anything = any(variant.is_anything for variant in variants)
        # The layer that allows null in so many words. A schema that only implies its type is not meant to allow it.
        layers = {layer: None for branch, _ in branches or () for layer in branch.layers}
        self.null_layer = next(filter(names_null, layers), None)
        is_open = self.null_layer or ANY in self.types
        self.nullable = bool(self.known and is_open and schema.nullable)
        self.bare = self  # for "a union or null", the form of that union
        self.digests: dict[int, int] = {}

    @cached_property
    def variants(self) -> list[Variant]:
        return self.large.variants + self.own if self.large else self.own

    def or_null(self, wrapper: Schema) -> "NormalForm":
        """The form of a schema that only adds null to this one. They share their variants."""
        form = copy(self)
        form.schema = wrapper
        form.null_layer = self.null_layer or next(filter(names_null, wrapper.layers), None)
        form.nullable = bool(form.null_layer and wrapper.nullable)
        return form

    @property
    def address(self) -> Address:
        return self.schema.address

    @property
    def is_nothing(self) -> bool:
        return not self.count and not self.nullable

    @property
    def shown(self) -> Unquoted:
        """The types, for a message."""
        types = [ANY] if self.is_anything else sorted(self.types)
        return Unquoted(" or ".join(types) or ("null" if self.nullable else "false"))

    @cached_property
    def is_union_of_shapes(self) -> bool:
        return self.count > 1 and not any(one.unknown or one.values or one.type == ANY for one in self.own)

    @property
    def union(self) -> tuple[Schema, str] | None:
        """The layer and keyword that list the variants."""
        places = product(self.schema.layers, UNION_KEYWORDS)
        return next(((layer, key) for layer, key in places if key in layer.parts), None)


class NormalForms:
    """The forms of one document's schemas."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._subtypes = Subtypes(document.schemas)
        self._forms: dict[Schema, NormalForm] = {}
        self._named_unions: dict[NormalForm, dict[str, NormalForm]] = {}
        self._variants: dict[object, Variant] = {}

    @cached_property
    def names(self) -> set[str]:
        return {name for schema in self.document.schemas if (name := schema.name)}

    def of(self, site: Schema) -> NormalForm:
        schema = site.core
        if (form := self._forms.get(schema)) is None:
            # Each variant of a union may hold "that union or null", which is therefore not expanded again.
            if (union := _wrapped_union(schema)) and (bare := self.of(union)).is_union_of_shapes:
                form = self._forms[schema] = bare.or_null(schema)
                return form
            form = self._forms[schema] = self._around_large_union(schema) or self._expanded(schema)
        return form

    def named_unions(self, form: NormalForm) -> dict[str, NormalForm]:
        """The members of a union that are unions themselves, by name."""
        if form not in self._named_unions:
            members = [option.core for option in form.union[0].options(form.union[1])] if form.union else []
            unions = (member for member in members if member.has("oneOf", "anyOf"))
            self._named_unions[form] = {union.name: self.of(union) for union in unions if union.name}
        return self._named_unions[form]

    def _expanded(self, schema: Schema) -> NormalForm:
        branches = self._branches(schema)
        variants = dict.fromkeys(variant for branch in branches or () for variant in self._variants_of(*branch))
        return NormalForm(schema, _joined_enums(list(variants), schema), branches)

    def _around_large_union(self, schema: Schema) -> NormalForm | None:
        """The form of "a large union, or something else", which takes over that union's variants as they are."""
        if _is_large_union(schema) or len(schema.unions) != 1 or len(schema.layers) != 1 or unknown_in(schema):
            return None
        options = schema.options(schema.unions[0][1])
        large = {option: self.of(option) for option in options if _is_large_union(option)}
        if not (large and _is_silent(schema) and all(form.is_union_of_shapes for form in large.values())):
            return None
        branches: list[Branch] = []
        own: dict[Schema, list[Variant]] = {}
        for option in options:
            if option in large:
                branches += [(layer, ())] if (layer := large[option].null_layer) else []
            elif (found := self._branches(combine([option, schema]))) is None:
                return None
            else:
                branches += found
                own[option] = [one for branch, chosen in found for one in self._variants_of(branch, (*chosen, option))]
        first, *others = large.values()
        is_apart = not others and are_apart(first.types, {one.type for listed in own.values() for one in listed})
        lists = own.values() if is_apart else (own[one] if one in own else large[one].variants for one in options)
        variants = _joined_enums(list(dict.fromkeys(chain.from_iterable(lists))), schema)
        return NormalForm(schema, variants, [*branches, (schema, ())], first.bare if is_apart else None)

    def _branches(self, schema: Schema) -> list[Branch] | None:
        branches: list[Branch] = []
        offered: set[Schema] = set()
        for branch, chosen, options in expand(schema, self._further_options):
            if len(branches) > len(offered) + _MOST_EXTRA_BRANCHES or len(chosen) > _MOST_NESTED_UNIONS:
                return None
            offered.update(options)
            if not options:
                branches.append((branch, chosen))
        return branches

    def _further_options(self, schema: Schema, chosen: tuple[Schema, ...]) -> list[Schema]:
        return schema.options_past_circle or self._subtypes.open_choice(schema, chosen)

    def _variants_of(self, branch: Schema, chosen: tuple[Schema, ...]) -> Iterator[Variant]:
        if branch.excludes_all_but_null:
            return
        layers = tuple(layer for layer in branch.layers if not _says_nothing(layer.raw))
        unknown = unknown_in(branch)
        for type, tag in product(_types(branch), tags_of(branch, chosen)):
            key = (layers, type, tag if type == "object" else (), unknown)
            if key not in self._variants:
                self._variants[key] = Variant(branch, *key[:3], name_of(chosen[0] if chosen else branch))
            yield self._variants[key]


def are_apart(types: set[str], others: set[str]) -> bool:
    """Whether no value has one of these types and one of the others."""
    return ANY not in types | others and set(map(family, types)).isdisjoint(map(family, others))


def _wrapped_union(schema: Schema) -> Schema | None:
    """The union to which a schema adds no more than null or a description."""
    if len(schema.unions) != 1 or (union := schema.unions[0][0]) is schema or unknown_in(schema):
        return None
    outer = set(schema.layers) - set(union.layers)
    return union if outer and all(map(_is_silent, outer)) and union.unions == schema.unions else None


def _is_silent(layer: Schema) -> bool:
    return _says_nothing(layer.raw) and "discriminator" not in layer.raw


def _is_large_union(schema: Schema) -> bool:
    return any(len(schema.options(keyword)) > LARGE_UNION for keyword in UNION_KEYWORDS)


def _types(branch: Schema) -> list[str]:
    """The types that a branch declares, or else those that its values or its keywords imply."""
    if branch.declared_types is not None:
        types = {"string" if name == "file" else name for name in branch.declared_types}
        if len(types) > 1 and branch.enum:
            types = {name for name in types if any(has_type(one, frozenset([name])) for one in branch.enum)} or types
    elif not branch.knows("type"):
        types = {ANY}
    else:
        types = set(branch.implied_types(_TYPE_BY_KEYWORD, ("properties",)))
        # ASP.NET writes "a number, or a string of digits" in 3.0 as a format and a pattern without a type.
        if not branch.enum and "number" not in types and (numeric := number_type(branch.format)):
            types.add(numeric)
        types = types or {ANY}
    return sorted(types - {"integer"} if "number" in types else types)


def _joined_enums(variants: list[Variant], schema: Schema) -> list[Variant]:
    """A union of constants is an enum, and one that also takes any value of their type is an open enum."""
    for type in _SCALARS if len(variants) > 1 else ():
        lists = [variant for variant in variants if variant.type == type and variant.is_closed and not variant.unknown]
        plain = [variant for variant in variants if variant.type == type and variant.says_only_its_type]
        if lists and len(lists) + len(plain) > 1:
            joined = copy(lists[0])
            joined.values = {key: value for variant in lists for key, value in variant.values.items()}
            joined.is_closed = not plain
            joined.limits, joined.digests, joined.features = {}, {}, None
            union = next((layer for layer, _ in schema.unions), schema)
            joined.values_place = (union, union.address) if len(lists) > 1 else lists[0].values_place
            taken = {*lists, *plain}
            variants = [joined, *(variant for variant in variants if variant not in taken)]
    return variants
