"""Compares two schemas: null, types and unions. Each pair of variants goes on to the other modules."""

from copy import copy

from memind_lint.core.address import Address
from memind_lint.core.words import quote
from memind_lint.diff.change import ALTERED, NARROWER, REQUEST, WIDER, key_or_whole
from memind_lint.diff.gaps import substance, unjudged
from memind_lint.diff.graph import Graph, Pair, Test
from memind_lint.diff.normal.form import NormalForm, are_apart
from memind_lint.diff.normal.keywords import ANY, KEYWORDS, Unquoted, applies, family
from memind_lint.diff.normal.variant import Variant
from memind_lint.diff.schemas.conditions import compare_conditions
from memind_lint.diff.schemas.matching import Matching, VariantIndex, discriminators
from memind_lint.diff.schemas.members import compare_fields, compare_subschemas
from memind_lint.diff.schemas.overlap import Overlaps, are_choices
from memind_lint.diff.schemas.unknowns import are_known, drop_uncertain, knows_null
from memind_lint.diff.schemas.values import compare_limits, compare_types, compare_values, type_place
from memind_lint.diff.verdicts import BREAKS, breaks_requests, breaks_responses
from memind_lint.model.node import Node
from memind_lint.model.schema.schema import Schema

_UNREAD_KEYWORDS = ("xml", "$recursiveRef", "dependencies", "additionalItems")


def compare_schemas(pair: Pair, old: Schema, new: Schema, site: Node | None, with_null: bool) -> None:
    """`site` is where `new` is used. Outside JSON, as in a query string, there is no null."""
    if pair.graph.is_unchanged(old.core, new.core):
        return
    site = site or new
    if pair.passes_over_unstable(old, old, new, site) or not are_known(pair, old, new, site):
        return
    before, after = pair.graph.old.of(old), pair.graph.new.of(new)
    name = next((name for layer in after.schema.layers if (name := layer.name)), None)
    # A new name may be the old schema, renamed or extracted, unless it is of another type altogether.
    is_other = name in pair.graph.old.names or (_is_retyped(before, after) and site.core is not site)
    is_redirected = name and is_other and all(layer.name != name for layer in before.schema.layers)
    pair.follow(_compare_forms, before, after, site if is_redirected else None if name else pair.site)
    if with_null and before.nullable != after.nullable:
        if not (knows_null(before) and knows_null(after)):
            return  # comparing the forms notes the gap
        if before.is_anything or after.is_anything or _is_retyped(before, after):
            return  # the change of type says it all
        owner = site if is_redirected else _null_owner(before, after) or site
        pair.note("null", WIDER if after.nullable else NARROWER, owner, key_or_whole(owner, "nullable", "x-nullable"))


def _null_owner(before: NormalForm, after: NormalForm) -> Schema | None:
    """The layer that was edited to let null in or keep it out. A shared one that is as it was is not to blame."""
    earlier = {layer.name: layer for layer in before.schema.layers if layer.name}
    layer = after.null_layer if after.nullable else before.null_layer
    if layer is None or not layer.name:
        return layer if after.nullable else None
    later = next((one for one in after.schema.layers if one.name == layer.name), None)
    if later and layer.name in earlier:
        return later if later.nullable != earlier[layer.name].nullable else None
    return layer if after.nullable else after.schema  # it was renamed or extracted


def _is_retyped(before: NormalForm, after: NormalForm) -> bool:
    was, now = (set(map(family, form.types)) for form in (before, after))
    return bool(was and now) and was.isdisjoint(now) and ANY not in was | now


def _compare_forms(pair: Pair, before: NormalForm, after: NormalForm) -> None:
    _compare_kinds(pair, before, after)
    if before.unknown or after.unknown:
        drop_uncertain(pair, before, after)
    _note_unjudged(pair, before, after)
    was_whole, is_whole = _resolves_subtypes(before), _resolves_subtypes(after)
    pair.can_read("A variant that the discriminator maps", after.schema, was_whole, is_whole, is_fine=True)


def _note_unjudged(pair: Pair, before: NormalForm, after: NormalForm) -> None:
    old, new = before.schema, after.schema
    for keyword in _UNREAD_KEYWORDS:
        if old.get(keyword) != (now := new.get(keyword)):
            pair.skip(unjudged(new.where(keyword), f"{quote(keyword)} changed", keyword, substance(now)))


def _compare_kinds(pair: Pair, before: NormalForm, after: NormalForm) -> None:
    if before.large and after.large and not _is_retyped(before, after):
        _compare_unions(pair, before, after)
        return
    olds, news = before.variants, after.variants
    if len(olds) == len(news) == 1 and olds[0].type == news[0].type and olds[0].tag == news[0].tag:
        pair.follow(compare_variants, olds[0], news[0], pair.site)
        return
    types = (*type_place(after.schema), "type", before.shown, after.shown)
    if before.is_anything != after.is_anything:
        pair.note("keyword", NARROWER if before.is_anything else WIDER, *types)
    elif not olds or after.is_nothing:
        if olds or news:
            pair.note("keyword", NARROWER if olds else WIDER, *types)
    elif _is_retyped(before, after) or not news:
        pair.note("type", ALTERED, *types)
    elif len(olds) == len(news) == 1 and not (olds[0].tag and news[0].tag):
        pair.follow(compare_variants, olds[0], news[0], pair.site)
    else:
        _compare_unions(pair, before, after)


def _resolves_subtypes(form: NormalForm) -> bool:
    return all(None not in layer.mapped.values() for layer in form.schema.layers)


class _Unions:
    """How the variants of two unions correspond. It is worked out once, however many fields add null to them.

    Those of a `large` member are left to its own correspondence, if no other variant could stand for one of them.
    """

    def __init__(self, pair: Pair, before: NormalForm, after: NormalForm) -> None:
        graph, self.before, self.after = pair.graph, before, after
        self.large: _Unions | None = None
        if (was := before.large) and (now := after.large):
            own_types = {variant.type for variant in (*before.own, *after.own)}
            self.large = _unions(pair, was, now) if are_apart(was.types | now.types, own_types) else None
        self.olds, self.news = (before.own, after.own) if self.large else (before.variants, after.variants)
        matching = Matching(graph, lambda old, new: _holds(pair, old, new, BREAKS[pair.direction]))
        self.gone, self.added = matching.match(self.olds, self.news)
        self.pairs = matching.pairs
        self.earlier, self.later = VariantIndex(self.olds, graph.old), VariantIndex(self.news, graph.new)
        self.tags = [{name for names in discriminators(side) for name in names} for side in (self.olds, self.news)]


def _holds(pair: Pair, old: Variant, new: Variant, breaks: Test) -> bool:
    overlap = family(old.type) == family(new.type) or ANY in (old.type, new.type)
    if not overlap or old.clashes_with(new):
        return False
    return not pair.graph.finds(pair.trial(compare_variants, old, new), breaks)


def _union_place(form: NormalForm) -> tuple[Schema, Address]:
    return (form.union[0], form.union[0].at(form.union[1])) if form.union else type_place(form.schema)


def _unions(pair: Pair, before: NormalForm, after: NormalForm) -> _Unions:
    key = (before.bare, after.bare, pair.direction)
    unions: _Unions = pair.graph.unions.get(key) or pair.graph.unions.setdefault(key, _Unions(pair, *key[:2]))
    return unions


def _compare_unions(pair: Pair, before: NormalForm, after: NormalForm) -> None:
    graph, unions = pair.graph, _unions(pair, before, after)
    owner, address = _union_place(after)
    if before.count == 1:
        for old, new in unions.pairs:
            # An object that split into "needs a, or needs b" requires neither of them.
            if (choices := [new, *(one for one in unions.added if are_choices(new, one))])[1:]:
                if not any(choice.required <= old.required for choice in choices):
                    pair.note("keyword", NARROWER, owner, address, "required", _demands([old]), _demands(choices))
                new = copy(new)
                new.required = frozenset.intersection(*(choice.required for choice in choices))
            pair.follow(compare_variants, old, new, pair.site)
    pair.follow(_compare_matched, before.bare, after.bare, pair.site)
    for part in filter(None, (unions.large, unions)):
        edited = _edited_unions(graph, before, after) if part.gone or part.added else {}
        for old in part.gone:
            if not any(_holds(pair, old, new, breaks_requests) for new in part.later.near(old, graph.old)):
                pair.note("variant", NARROWER, edited.get(old, owner), address, _label(old))
        for new in part.added:
            if not any(_holds(pair, old, new, breaks_responses) for old in part.earlier.near(new, graph.new)):
                pair.note("variant", WIDER, edited.get(new, owner), address, _label(new))
        was, now = part.tags
        if was and now and was.isdisjoint(now):
            pair.note("keyword", ALTERED, owner, owner.at("discriminator"), "discriminator", min(was), min(now))


def _edited_unions(graph: Graph, before: NormalForm, after: NormalForm) -> dict[Variant, Schema]:
    """For each variant, the innermost named union that has it and is a member of this one in both versions."""
    found: dict[Variant, Schema] = {}
    pending, seen = [(before, after)], set()
    for old, new in pending:
        earlier = graph.old.named_unions(old)
        for name, now in graph.new.named_unions(new).items():
            if name in earlier and name not in seen:
                seen.add(name)
                pending.append((earlier[name], now))
                found |= dict.fromkeys((*earlier[name].variants, *now.variants), _union_place(now)[0])
    return found


def _compare_matched(pair: Pair, before: NormalForm, after: NormalForm) -> None:
    unions = _unions(pair, before, after)
    if unions.large:
        pair.follow(_compare_pairs, unions.large.before, unions.large.after, pair.site)
    if before.count > 1:
        _compare_pairs(pair, before, after)
    _compare_overlaps(pair, unions)


def _compare_pairs(pair: Pair, before: NormalForm, after: NormalForm) -> None:
    for old, new in _unions(pair, before, after).pairs:
        pair.follow(compare_variants, old, new, pair.site)


def _compare_overlaps(pair: Pair, unions: _Unions) -> None:
    """`oneOf` refuses a value that matches two of its members."""
    before, after = unions.before, unions.after
    place = _union_place(after)
    earlier, later = Overlaps(before, unions.olds, pair.graph.old), Overlaps(after, unions.news, pair.graph.new)
    keywords = [Unquoted(form.union[1]) for form in (before, after) if form.union]
    if len(set(keywords)) == 2:
        exclusive, effect = (later, NARROWER) if keywords[1] == "oneOf" else (earlier, WIDER)
        if any(map(exclusive.rival_of, unions.news if exclusive is later else unions.olds)):
            pair.note("keyword", effect, *place, "its union", *keywords)
        return
    for old, new in unions.pairs if pair.direction == REQUEST else ():
        if (rival := later.rival_of(new)) and not earlier.rival_of(old):
            pair.note("overlap", NARROWER, *place, _label(new), after=_label(rival))
            return


def _demands(choices: list[Variant]) -> Unquoted:
    return Unquoted(" or ".join(sorted(f"[{', '.join(sorted(choice.required))}]" for choice in choices)))


def _label(variant: Variant) -> str:
    """What a reader knows a variant by. It also tells one from another in a baseline."""
    if variant.tag:
        return ", ".join(value for _, value in variant.tag)
    if variant.name:
        return variant.name
    traits = [f"{name}={next(iter(values))}" for name, values in variant.enum_fields.items() if len(values) == 1]
    traits = traits or [
        f"{name}{'' if name in variant.required else '?'}" for name in {*variant.fields, *variant.required}
    ]
    traits += [f"{name} {KEYWORDS[name].show(limit.value)}" for name, limit in variant.limits.items()]
    traits += map(str, variant.values.values())
    if items := variant.under("items"):
        traits.append(f"of {items.core.name or ' or '.join(sorted(items.core.types)) or ANY}")
    return Unquoted(f"{variant.type} ({', '.join(sorted(traits))})" if traits else variant.type)


def compare_variants(pair: Pair, old: Variant, new: Variant) -> None:
    _compare_keywords(pair, old, new)
    if old.unknown or new.unknown:
        drop_uncertain(pair, old, new)


def _compare_keywords(pair: Pair, old: Variant, new: Variant) -> None:
    if old.type != new.type:
        compare_types(pair, old, new)
        if old.is_anything or new.is_anything:
            return
    if old.values or new.values or old.is_closed != new.is_closed:
        compare_values(pair, old, new)
    compare_limits(pair, old, new)
    written = {key for key in old.written | new.written if applies(key, old.type) and applies(key, new.type)}
    if "properties" in written or "required" in written:
        compare_fields(pair, old, new)
    compare_subschemas(pair, old, new, written)
    compare_conditions(pair, old, new, written)
