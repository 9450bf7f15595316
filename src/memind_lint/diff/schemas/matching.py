"""Which variant of a union stands for which in the other version: by discriminator, or else by shape."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from memind_lint.core.cached import cached_property
from memind_lint.diff.graph import Graph
from memind_lint.diff.normal.form import LARGE_UNION, NormalForms
from memind_lint.diff.normal.keywords import family
from memind_lint.diff.normal.variant import Variant
from memind_lint.model.schema.schema import Schema

T = TypeVar("T")
Sides = tuple[list[T], list[T]]

_DEEPEST = 12  # variants that agree this far in are taken in the order of their names
_FEW = 40
_NEAREST = 4
_ALIKE = 0.5  # the share of their field names that two objects have in common


def digest(site: Schema, forms: NormalForms, depth: int) -> int:
    """A hash that is equal for schemas that are the same on the wire down to a depth."""
    form = forms.of(site)
    bare = form.bare
    if depth not in bare.digests:
        bare.digests[depth] = hash(frozenset([_digest(variant, forms, depth) for variant in bare.variants]))
    return hash((form.nullable, bare.digests[depth]))


def _digest(variant: Variant, forms: NormalForms, depth: int) -> int:
    if depth not in variant.digests:
        if depth:
            inner = frozenset([(label, digest(schema, forms, depth - 1)) for label, schema in variant.inner])
            variant.digests[depth] = hash((_digest(variant, forms, 0), inner))
        else:
            variant.digests[0] = hash(frozenset(_traits(variant)))
    return variant.digests[depth]


def _traits(variant: Variant) -> Iterator[Hashable]:
    yield ("type", variant.type, variant.is_closed)
    yield from (("value", key) for key in variant.values)
    yield from ((name, limit.value) for name, limit in variant.limits.items())
    yield from (("has", label) for label, _ in variant.inner)
    yield from (("required", name) for name in variant.required)
    yield from (("is", *mark) for mark in _constants(variant))


def _constants(variant: Variant) -> frozenset[tuple[str, Hashable]]:
    return frozenset(mark for mark in variant.enum_fields.items() if len(mark[1]) == 1)


def grouped(
    olds: Iterable[T], news: Iterable[T], key: Callable[[T], Hashable], new_key: Callable[[T], Hashable] | None = None
) -> Iterable[Sides[T]]:
    """The members of both sides that have each key."""
    groups: dict[Hashable, Sides[T]] = {}
    for side, members, key_of in ((0, olds, key), (1, news, new_key or key)):
        for member in members:
            groups.setdefault(key_of(member), ([], []))[side].append(member)
    return groups.values()


def discriminators(variants: Iterable[Variant]) -> set[tuple[str, ...]]:
    return {tuple(name for name, _ in variant.tag) for variant in variants if variant.type == "object"}


class Matching:
    """`fits` says whether one scalar can take another's place without a break."""

    def __init__(self, graph: Graph, fits: Callable[[Variant, Variant], bool]) -> None:
        self._old, self._new, self._fits, self._known = graph.old, graph.new, fits, graph.matched_objects
        self.pairs: list[tuple[Variant, Variant]] = []

    def match(self, olds: list[Variant], news: list[Variant]) -> Sides[Variant]:
        """Fill `pairs`, and return what is left on each side."""
        by_tag = discriminators(olds) == discriminators(news)
        for group in grouped(olds, news, lambda variant: (family(variant.type), by_tag and variant.tag)):
            # The objects of one union may be part of many others. How they pair up does not depend on `fits`.
            key, since = (tuple(group[0]), tuple(group[1])), len(self.pairs)
            if key in self._known:
                self.pairs += self._known[key]
                continue
            self._by_shape(*group, 0)
            if group[0] and group[0][0].type == "object":
                self._known[key] = self.pairs[since:]
        return self._left(olds, news)

    def _left(self, olds: list[Variant], news: list[Variant], since: int = 0) -> Sides[Variant]:
        taken = {variant for pair in self.pairs[since:] for variant in pair}
        return [old for old in olds if old not in taken], [new for new in news if new not in taken]

    def _by_shape(self, olds: list[Variant], news: list[Variant], depth: int) -> None:
        """Pair the variants that are the same at ever greater depth, and then the most alike of the rest."""
        if not olds or not news:
            return
        if len(olds) == len(news) == 1:
            self.pairs.append((olds[0], news[0]))
            return
        since = len(self.pairs)
        if depth <= _DEEPEST:
            keys = (lambda old: _digest(old, self._old, depth), lambda new: _digest(new, self._new, depth))
            for group in grouped(olds, news, *keys):
                self._by_shape(*group, depth + 1)
        self._by_likeness(*self._left(olds, news, since))

    def _by_likeness(self, olds: list[Variant], news: list[Variant]) -> None:
        index = VariantIndex(news, self._new)
        scores = {}
        for old in olds if news else ():
            features = _features(old, self._old)
            for new in index.near(old, self._old):
                is_namesake = old.name is not None and old.name == new.name
                if old.type not in ("object", "array"):
                    scores[old, new] = (old.is_closed == new.is_closed, self._fits(old, new), 0.0, is_namesake)
                elif not old.clashes_with(new) and (is_namesake or _may_be_the_same(old, new)):
                    likeness = _share(features, index.features[new])
                    scores[old, new] = (True, is_namesake and likeness >= _ALIKE, likeness, is_namesake)
        taken: set[Variant] = set()
        for pair in sorted(scores, key=scores.__getitem__, reverse=True):
            if taken.isdisjoint(pair):
                taken.update(pair)
                self.pairs.append(pair)


class VariantIndex:
    """The variants of one side, indexed so that no variant of a huge union is tried against every other."""

    def __init__(self, variants: list[Variant], forms: NormalForms) -> None:
        self._variants, self._forms = variants, forms

    @cached_property
    def features(self) -> dict[Variant, set[Hashable]]:
        return {variant: _features(variant, self._forms) for variant in self._variants}

    @cached_property
    def _index(self) -> dict[Hashable, list[Variant]]:
        """The variants by feature. The plainest come first, since they are the likeliest to include another."""
        index: dict[Hashable, list[Variant]] = {}
        for variant in sorted(self._variants, key=lambda variant: len(self.features[variant])):
            for feature in (*self.features[variant], ("name", variant.name)):
                index.setdefault(feature, []).append(variant)
        return index

    def near(self, other: Variant, forms: NormalForms) -> list[Variant]:
        """The candidates for a match: all variants if they are few, or else some that share its rarest features."""
        if len(self._variants) <= _FEW:
            return self._variants
        lists = [self._index[key] for key in (*_features(other, forms), ("name", other.name)) if key in self._index]
        lists.sort(key=lambda listed: (len(listed), len(self.features[listed[0]]), str(listed[0].head.route)))
        return list(dict.fromkeys(one for listed in (*lists[:_NEAREST], *lists[-1:]) for one in listed[:_NEAREST]))


def _features(variant: Variant, forms: NormalForms) -> set[Hashable]:
    if variant.features is not None:
        return variant.features
    features = variant.features = set(_traits(variant))
    for label, schema in variant.inner:
        # A large union may be the one that holds this variant, and would make each as large as all together.
        if (form := forms.of(schema)).count <= LARGE_UNION:
            features.update((label, trait) for inner in form.variants for trait in _traits(inner))
    return features


def _may_be_the_same(old: Variant, new: Variant) -> bool:
    before, after = set(old.fields), set(new.fields)
    if _constants(old) and _constants(old) == _constants(new):
        return True
    return _share(before, after) >= _ALIKE or bool(before and after and (before <= after or after <= before))


def _share(first: set[T], second: set[T]) -> float:
    return len(first & second) / len(first | second) if first or second else 1.0
