"""Compares what two variants hold: fields, items and the other subschemas that describe a part of the value."""

from collections.abc import Mapping, Set

from memind_lint.core.address import Address
from memind_lint.diff.change import NARROWER, WIDER, key_or_whole
from memind_lint.diff.graph import Pair
from memind_lint.diff.markers import compare_markers
from memind_lint.diff.normal.form import NormalForms
from memind_lint.diff.normal.keywords import ANY, Unquoted
from memind_lint.diff.normal.variant import REST, Variant
from memind_lint.diff.schemas.unknowns import are_known, note_unknown
from memind_lint.diff.schemas.values import compare_defaults
from memind_lint.model.node import Node
from memind_lint.model.schema.keywords import HIDDEN_BY
from memind_lint.model.schema.schema import Field, Schema

# Each keyword that takes several schemas, with the one that speaks for a member that it lacks.
_FALLS_TO = {"prefixItems": "items", "patternProperties": "additionalProperties"}
_NOTHING, _SOME, _ANYTHING = range(3)


def _hidden(fields: Mapping[str, Field], flag: str) -> set[str]:
    return {name for name, field in fields.items() if field.schema.get(flag) is True}


def _doubtful(
    pair: Pair, before: Mapping[str, Field], after: Mapping[str, Field], names: Set[str], flag: str
) -> set[str]:
    """The fields that one version hides and that the other may hide too, since its flags cannot be read."""
    doubtful = set()
    for name in sorted(names & before.keys() & after.keys()):
        schemas = (before[name].schema, after[name].schema)
        was, now = ({flag} if not (one.has(flag) or one.knows(flag)) else set[str]() for one in schemas)
        if was or now:
            note_unknown(pair, schemas[1], was, now, is_fine=False)
            doubtful.add(name)
    return doubtful


def compare_fields(pair: Pair, old: Variant, new: Variant) -> None:
    flag = HIDDEN_BY[pair.direction][0]
    before, after = old.fields, new.fields
    was_hidden, is_hidden = _hidden(before, flag), _hidden(after, flag)
    if was_hidden != is_hidden and (doubtful := _doubtful(pair, before, after, was_hidden ^ is_hidden, flag)):
        was_hidden, is_hidden = was_hidden | doubtful, is_hidden | doubtful
    gone = set()
    for name, field in before.items():
        now = after.get(name)
        if name in was_hidden:
            if now and name not in is_hidden:
                pair.note("shown field", 0, now.site, now.address, after=flag)
            continue
        if now is None:
            gone.add(name)
            owner = new.counterpart(field.owner)
            pair.note("field", WIDER, owner, owner.address, name, former=field.site)
        elif name in is_hidden:
            gone.add(name)
            pair.note("hidden field", NARROWER, now.site, now.address, after=flag)
        elif not (old.tag and _is_pinned(name, old) and _is_pinned(name, new)):
            pair.link(field.schema, now.schema, now.site)
            compare_markers(pair, field.site, now.site, now.site)
            if name not in old.required and name not in new.required and not pair.graph.policy.is_unstable(field.site):
                compare_defaults(pair, field.schema, now.schema)
    for name, field in after.items():
        if name not in before and not field.schema.says_nothing:
            pair.note("field", NARROWER, field.owner, field.address, name)

    was_required, is_required = old.required - was_hidden, new.required - is_hidden
    for name in sorted(is_required - was_required):
        owner = new.required_by[name]
        is_new = name not in before and name in after
        state = flag if name in was_hidden else "absent" if is_new else "optional"
        pair.note("required", NARROWER, owner, owner.at("required"), name, state, kind="field")
    for name in sorted(was_required - is_required - gone):
        owner = new.counterpart(old.required_by[name])
        pair.note("required", WIDER, owner, key_or_whole(owner, "required"), name, kind="field")


def _is_pinned(name: str, variant: Variant) -> bool:
    """A discriminator's field holds the variant's own value, whatever else a shared enum lists."""
    value = dict(variant.tag).get(name)
    schema = variant.fields[name].schema
    return value is not None and schema.types <= {"string"} and value in (schema.enum or [value])


def compare_subschemas(pair: Pair, old: Variant, new: Variant, written: Set[str]) -> None:
    for keyword in (*REST, "contentSchema"):
        spellings = (keyword, REST.get(keyword, keyword))
        if not written.isdisjoint(spellings):
            holder = new.holder(*spellings) or new.counterpart(old.holder(*spellings))
            name = spellings[spellings[1] in holder.raw]
            compare_optional(pair, old.under(keyword), new.under(keyword), name, holder, key_or_whole(holder, name))
    for keyword, rest in _FALLS_TO.items():
        if keyword in written:
            before, after = old.each_under(keyword), new.each_under(keyword)
            holder = new.holder(keyword) or new.counterpart(old.holder(keyword))
            place = key_or_whole(holder, keyword)
            for key in before | after:
                was, now = before.get(key) or old.under(rest), after.get(key) or new.under(rest)
                compare_optional(pair, was, now, f"{keyword}[{key}]", holder, place)


def compare_optional(
    pair: Pair, old: Schema | None, new: Schema | None, keyword: str, owner: Node, place: Address
) -> None:
    """Two schemas of which either may be left out, and then allows anything."""
    graph = pair.graph
    if not are_known(pair, old, new, owner):
        return
    was, now = openness(old, graph.old), openness(new, graph.new)
    if was != now:
        shown = (forms.of(one).shown if one else Unquoted(ANY) for forms, one in ((graph.old, old), (graph.new, new)))
        is_opened = was == _NOTHING and keyword in ("additionalProperties", REST["additionalProperties"])
        topic = "further fields" if is_opened else "keyword"
        pair.note(topic, NARROWER if now < was else WIDER, owner, place, keyword, *shown)
    elif old and new and was == _SOME:
        pair.link(old, new)


def openness(schema: Schema | None, forms: NormalForms) -> int:
    """A rank for allowing nothing, some values or anything."""
    if schema is None:
        return _ANYTHING
    form = forms.of(schema)
    return _ANYTHING if form.is_anything else _NOTHING if form.is_nothing else _SOME
