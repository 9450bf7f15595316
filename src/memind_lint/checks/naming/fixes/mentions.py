"""Finds every place that writes a field's name or an enum value, and which of them must change together."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from memind_lint.checks.fixing import FixContext
from memind_lint.checks.naming.fixes.schema_sets import SchemaSet, SchemaSets
from memind_lint.core.address import Address
from memind_lint.core.cached import cached_property
from memind_lint.edit.edits import THROUGH_ALIAS, Refusal
from memind_lint.edit.member_changes import existing_part
from memind_lint.model.objects.document import Document
from memind_lint.model.objects.example import ABSENT
from memind_lint.model.schema.schema import Schema


class LinkedPlaces:
    """The places that write one name. An address is `on_value` unless the name is a key there."""

    def __init__(self, schemas: SchemaSet) -> None:
        self.places: list[Address] = []
        self.sets = [schemas]
        # Discriminators that find a variant by its name being this value, with that variant.
        self.implied: list[tuple[Schema, Schema]] = []


class Mentions:
    def __init__(self, context: FixContext) -> None:
        self.declarations: set[Address] = set()  # the places that rules report
        self._by_name: dict[str, _MentionsOfName] = defaultdict(_MentionsOfName)
        self._sets = SchemaSets(context.document)
        self._refusal: Refusal | None = None
        try:
            self._read_document(context.document)
        except Refusal as refusal:
            self._refusal = refusal

    def linked_to(self, name: str, declaration: Address) -> LinkedPlaces:
        if self._refusal or not (linked := self._by_name[name].holding(declaration)):
            raise Refusal(str(self._refusal or THROUGH_ALIAS))
        return linked

    def _read_document(self, document: Document) -> None:
        for schemas in self._sets:
            for member in schemas.members:
                self._read_keywords(member, schemas)
                for value, address in _own_values(member.raw, member.address):
                    self._read_value(value, address, schemas)
        for example in document.examples:
            if example.schema and example.value is not ABSENT and example.holder.kind != "schema":
                self._read_value(example.value, example.address, self._sets.of([example.schema]))
        for site in (one for one in document.references if isinstance(one, Schema) and one.raw):
            # Before 3.1 what stands beside a reference does not count, but people write and read it.
            if (written := existing_part(site.file.value, site.route)[1]) is not site.raw:
                for value, address in _own_values(written, site.address):
                    self._read_value(value, address, self._sets.of([site]))
        for media in document.nodes("media type"):
            for name in media.parts.get("encoding", ()) if "schema" in media.parts else ():
                self._note(self._sets.of([media.parts["schema"]]), True, name, media.at("encoding", name))

    def _read_keywords(self, member: Schema, schemas: SchemaSet) -> None:
        raw = member.raw
        for name, site in member.parts.get("properties", {}).items():
            self.declarations.add(site.address)
            self._note(schemas, True, name, site.address)
        if "enum" in raw or "const" in raw:
            self.declarations.update(address for _, address in member.written_values(lambda one: type(one) is str))
        for index, name in enumerate(raw["required"]) if type(raw.get("required")) is list else ():
            self._note(schemas, True, name, member.value_at("required", index))
        for keyword in ("dependentRequired", "dependentSchemas"):
            for name, others in raw[keyword].items() if type(raw.get(keyword)) is dict else ():
                self._note(schemas, True, name, member.at(keyword, name))
                for index, other in enumerate(others) if type(others) is list else ():
                    self._note(schemas, True, other, member.value_at(keyword, name, index))
        for keyword in ("x-enumDescriptions", "x-enum-descriptions"):
            for value in raw[keyword] if type(raw.get(keyword)) is dict else ():
                self._note(schemas, False, value, member.at(keyword, value))
        if "discriminator" in raw:
            self._read_discriminator(member, schemas)

    def _read_discriminator(self, member: Schema, schemas: SchemaSet) -> None:
        if not member.discriminator or member.discriminator[0] not in schemas.fields:
            return
        name, address = member.discriminator
        self._note(schemas, True, name, address)
        tags = schemas.fields[name]
        mapped = [str(route[1]) for route in member.mapped if route[0] == "mapping"]
        for tag in mapped:
            self._note(tags, False, tag, member.at("discriminator", "mapping", tag))
        for variant in schemas.members:
            if variant.name in tags.values and variant.name not in mapped:
                self._by_name[variant.name].mentions.append((tags, False, (member, variant)))

    def _read_value(self, value: Any, address: Address, schemas: SchemaSet) -> None:
        if type(value) is str:
            self._note(schemas, False, value, address.value_at())
        elif type(value) is dict and schemas.members:
            for name, member in value.items():
                self._note(schemas, True, name, address.at(name))
                self._read_value(member, address.at(name), schemas.fields.get(name) or schemas.others)
        elif type(value) is list and schemas.members:
            for index, item in enumerate(value):
                self._read_value(item, address.at(index), schemas.items)

    def _note(self, schemas: SchemaSet, is_field: bool, name: object, place: Address) -> None:
        if type(name) is str and name in (schemas.fields if is_field else schemas.values):
            self._by_name[name].mentions.append((schemas, is_field, place))


class _MentionsOfName:
    """The places that write one name. They are linked on first use, since most names are never changed."""

    def __init__(self) -> None:
        # A set of schemas, whether the name is a field there, and a place or else an entry of `LinkedPlaces.implied`.
        self.mentions: list[tuple[SchemaSet, bool, Address | tuple[Schema, Schema]]] = []

    def holding(self, place: Address) -> LinkedPlaces | None:
        return self._by_place.get(place)

    @cached_property
    def _by_place(self) -> dict[Address, LinkedPlaces]:
        by_place: dict[Address, LinkedPlaces] = {}
        by_view: dict[tuple[SchemaSet, bool], LinkedPlaces] = {}
        merged: dict[LinkedPlaces, LinkedPlaces] = {}

        def head(linked: LinkedPlaces) -> LinkedPlaces:
            while linked in merged:
                linked = merged[linked]
            return linked

        for schemas, is_field, place in self.mentions:
            linked = head(
                by_view.get((schemas, is_field)) or by_view.setdefault((schemas, is_field), LinkedPlaces(schemas))
            )
            if not isinstance(place, Address):
                linked.implied.append(place)
            elif place not in by_place:
                by_place[place] = linked
                linked.places.append(place)
            elif (other := head(by_place[place])) is not linked:
                small, large = sorted((linked, other), key=lambda one: len(one.places) + len(one.sets))
                merged[small] = large
                large.places += small.places
                large.sets += small.sets
                large.implied += small.implied
        return {place: head(linked) for place, linked in by_place.items()}


def _own_values(raw: dict[str, Any], schema: Address) -> Iterator[tuple[Any, Address]]:
    """The values of its own kind that a schema writes."""
    for keyword in ("const", "default", "example", "x-example"):
        if keyword in raw:
            yield raw[keyword], schema.at(keyword)
    for keyword in ("enum", "examples", "x-extensible-enum"):
        for index, value in enumerate(raw[keyword]) if type(raw.get(keyword)) is list else ():
            yield value, schema.at(keyword, index)
    listed = raw["x-ms-enum"].get("values") if type(raw.get("x-ms-enum")) is dict else None
    for index, named in enumerate(listed) if type(listed) is list else ():
        if type(named) is dict and "value" in named:
            yield named["value"], schema.at("x-ms-enum", "values", index, "value")
