"""The sets of schemas that describe one value together. A name means the same thing throughout such a set."""

from collections.abc import Iterable, Iterator

from memind_lint.core.cached import cached_property
from memind_lint.edit.edits import Refusal
from memind_lint.model.node import closure
from memind_lint.model.objects.document import Document
from memind_lint.model.schema.composition import IN_PLACE
from memind_lint.model.schema.discriminators import Subtypes
from memind_lint.model.schema.schema import Schema

_ITEMS = ("items", "prefixItems", "contains", "unevaluatedItems")
_OTHER_MEMBERS = ("additionalProperties", "patternProperties", "unevaluatedProperties")
_MOST_MEMBERS_PER_SCHEMA = 200  # unions can combine in more ways than there is time for


class SchemaSet:
    def __init__(self, members: list[Schema], sets: "SchemaSets") -> None:
        self.members = [member for member in members if not member.broken]
        self.is_whole = len(self.members) == len(members)
        self._sets = sets

    @cached_property
    def fields(self) -> dict[str, "SchemaSet"]:
        sites: dict[str, list[Schema]] = {}
        for member in self.members:
            for name, site in member.parts.get("properties", {}).items():
                sites.setdefault(name, []).append(site)
        return {name: self._sets.of(declared) for name, declared in sites.items()}

    @cached_property
    def items(self) -> "SchemaSet":
        return self._sets.of(_under(_ITEMS, self.members))

    @cached_property
    def others(self) -> "SchemaSet":
        """For the members that are not fields."""
        return self._sets.of(_under(_OTHER_MEMBERS, self.members))

    @cached_property
    def values(self) -> set[str]:
        """The strings that `enum` and `const` list."""
        listed = ((*member.raw.get("enum", ()), member.raw.get("const")) for member in self.members)
        return {value for values in listed for value in values if type(value) is str}


class SchemaSets:
    def __init__(self, document: Document) -> None:
        self._schemas = document.schemas
        self._by_sites: dict[frozenset[Schema], SchemaSet] = {}
        self._allowance = _MOST_MEMBERS_PER_SCHEMA * (len(self._schemas) + 1000)
        self._subtypes = Subtypes(document.schemas)

    def of(self, sites: Iterable[Schema]) -> SchemaSet:
        starts = dict.fromkeys(site.core for site in sites)
        key = frozenset(starts)
        if key not in self._by_sites:
            members = closure(starts, self._applied_with)
            self._allowance -= len(members)
            if self._allowance < 0:
                raise Refusal("the schemas combine in too many ways to follow a name through them")
            self._by_sites[key] = SchemaSet(members, self)
        return self._by_sites[key]

    def _applied_with(self, member: Schema) -> Iterable[Schema]:
        if not (member.parts or member.target or "discriminator" in member.raw):
            return ()
        # A value that is described by a parent with a discriminator is one of its subtypes.
        subtypes = self._subtypes.of(member) if "discriminator" in member.raw else ()
        return (one.core for one in filter(None, (member.target, *subtypes, *member.nodes_under(*IN_PLACE))))

    def __iter__(self) -> Iterator[SchemaSet]:
        def inner(schemas: SchemaSet) -> Iterable[SchemaSet]:
            return (
                (*schemas.fields.values(), schemas.items, schemas.others)
                if any(one.parts for one in schemas.members)
                else ()
            )

        return iter(closure((self.of([schema]) for schema in self._schemas), inner))


def _under(keywords: Iterable[str], holders: Iterable[Schema]) -> Iterator[Schema]:
    return (schema for holder in holders for schema in holder.nodes_under(*keywords))
