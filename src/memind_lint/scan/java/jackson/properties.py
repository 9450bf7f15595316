"""The properties that Jackson finds in a class or a record, and the names that it gives them."""

import re
from typing import NamedTuple

from memind_lint.contract.casing import fold
from memind_lint.scan.case_conversion import Rename
from memind_lint.scan.java.beans import CREATOR, FIELD, GETTER, IS_GETTER, SETTER, Beans, Member
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.project import TypeReference
from memind_lint.scan.java.jackson import naming
from memind_lint.scan.java.jackson.mapper import Mapper
from memind_lint.scan.java.syntax.units import Annotation, Annotations, chosen

_NAMING = {
    "jackson": {"JsonGetter": "value", "JsonSetter": "value", "JsonProperty": "value"},
    "gson": {"SerializedName": "value"},
    "fastjson": {"JSONField": "name"},
}
# Any of these makes a property of a member, however private it is.
_MARKS = {"JsonView", "JsonFormat", "JsonTypeInfo", "JsonUnwrapped", "JsonManagedReference"}
_MARKS_BY_DIRECTION = {False: {"JsonSerialize", "JsonRawValue"}, True: {"JsonDeserialize", "JsonMerge"}}
_NOT_PROPERTIES = {"JsonAnyGetter", "JsonAnySetter", "JsonBackReference", "JacksonInject"}
_LEVELS = ("PUBLIC", "PROTECTED", "PACKAGE", "PRIVATE")
_IS_COLLECTION = re.compile(r"[\w.]*(?:List|Set|Collection|Map)\b").match
_FORCED = "FORCED"
_SEEN = {"none": 0, "publiconly": 1, "protectedandpublic": 2, "nonprivate": 3, "any": 4}  # how many of the levels
_DETECTED = {FIELD: "FIELDS", GETTER: "GETTERS", IS_GETTER: "IS_GETTERS", SETTER: "SETTERS", CREATOR: "CREATORS"}


class Use(NamedTuple):
    """What decides a type's form on the wire, besides the type itself."""

    is_input: bool = False
    view: TypeReference | None = None  # of the handler's `@JsonView`
    only: frozenset[str] | None = None  # these two come from the property that holds the object
    without: frozenset[str] = frozenset()


class Property(NamedTuple):
    """A field with its accessors, which pool their annotations. `member` is the one that Jackson uses."""

    name: str
    member: Member
    members: list[Member]
    annotations: Annotations

    @property
    def place(self) -> Member:
        """Where to change the property, whichever way it travels: at its field, or else at its getter."""
        return min(self.members, key=lambda one: (FIELD, GETTER, IS_GETTER, SETTER, CREATOR).index(one.kind))


class UnclearError(Exception):
    """The properties of a class cannot be told."""


class PropertyFinder:
    """Finds them for one class. `is_open` says afterwards whether further ones may travel."""

    def __init__(self, evaluator: JavaEvaluator, beans: Beans, mapper: Mapper, of: TypeReference, use: Use) -> None:
        self._evaluator, self._beans, self._mapper, self._reference, self._use = evaluator, beans, mapper, of, use
        self._naming = _NAMING[mapper.library]
        self._is_jackson = mapper.library == "jackson"
        self._marks = {*self._naming, *(_MARKS | _MARKS_BY_DIRECTION[use.is_input] if self._is_jackson else ())}
        self.annotations = beans.type_annotations(of) if self._is_jackson else {}
        self._seen = {kind: _LEVELS[: self._visibility(kind)] for kind in _DETECTED}
        self.is_open = "JsonAppend" in self.annotations

    def find(self) -> list[Property]:
        use, rename = self._use, self._strategy()
        groups = self._linked(self._beans.of(self._reference, self._is_on("USE_STD_BEAN_NAMING")))
        found = {one.name: one for name, members in groups.items() if (one := self._property(name, members, rename))}
        only, without = listed(self._evaluator, self.annotations, use.is_input)
        return [
            one
            for name, one in found.items()
            if name not in without | use.without
            and all(name in names for names in (only, use.only) if names is not None)
        ]

    def _is_on(self, feature: str) -> bool:
        if (value := self._mapper.is_on(feature)) is None:
            raise UnclearError
        return value

    def _strategy(self) -> Rename:
        stated = self.annotations.get("JsonNaming")
        written = stated.word("value") if stated else self._mapper.option("property-naming-strategy")
        is_own = any(one.declared for one in self._evaluator.classes(stated, "value"))
        if is_own or not (rename := naming.strategy(written)):
            raise UnclearError
        return rename

    def _visibility(self, kind: str) -> int:
        if self._mapper.library == "gson":
            return _SEEN["any" if kind == FIELD else "none"]
        seen = _SEEN["any" if kind in (SETTER, CREATOR) else "publiconly"] * self._is_on(
            f"AUTO_DETECT_{_DETECTED[kind]}"
        )
        keys = (fold(f"visibility.{kind}"), fold("visibility.all"))
        stated = [value for key, value in self._mapper.options.items() if key in keys]
        for value in (*stated, chosen(self.annotations, "JsonAutoDetect", f"{kind}Visibility")):
            if value is None:
                raise UnclearError
            seen = _SEEN.get(fold(value), seen)
        return seen

    def _linked(self, groups: dict[str, list[Member]]) -> dict[str, list[Member]]:
        """Joins an annotated field and the accessors that Lombok names otherwise, as for `boolean isOpen`.

        Whether the accessors' name travels too depends on the versions of Lombok and Jackson.
        """
        marked = {
            one.site: name
            for name, members in groups.items()
            for one in members
            if one.kind == FIELD and (self._is_marked(one) or self._is_ignored(one))
        }
        # Jackson 3 also joins `xAxis` and `getXAxis()`.
        fields = {name.lower(): name for name, members in groups.items() if members[0].kind == FIELD}
        linked: dict[str, list[Member]] = {}
        for name, members in groups.items():
            has_field = any(one.kind == FIELD for one in members)
            target = name if has_field else next((marked[one.site] for one in members if one.site in marked), name)
            self.is_open |= target != name and not any(name in self._stated(one) for one in groups[target])
            target = name if any(map(self._is_marked, members)) else target
            if self._mapper.version == 3 and not has_field:
                target = fields.get(target.lower(), target)
            linked.setdefault(target, []).extend(members)
        return linked

    def _stated(self, member: Member) -> list[str | None]:
        notes = member.annotations
        return [self._evaluator.text(notes[key], element) for key, element in self._naming.items() if key in notes]

    def _is_marked(self, member: Member) -> bool:
        return not self._marks.isdisjoint(member.annotations)

    def _is_ignored(self, member: Member) -> bool:
        notes = member.annotations
        if not self._is_jackson:
            return chosen(notes, "JSONField", "deserialize" if self._use.is_input else "serialize") == "false"
        is_transient = member.has_modifier("transient") and self._is_on("PROPAGATE_TRANSIENT_MARKER")
        return is_transient or ("JsonIgnore" in notes and chosen(notes, "JsonIgnore") != "false")

    def _is_visible(self, member: Member) -> bool:
        is_seen = member.level in self._seen[member.kind] and not member.has_modifier("transient")
        return is_seen or member.level == _FORCED or self._is_marked(member)

    def _property(self, name: str, members: list[Member], rename: Rename) -> Property | None:
        is_input = self._use.is_input
        if any(("JsonAnySetter" if is_input else "JsonAnyGetter") in one.annotations for one in members):
            self.is_open = True
        kept = [one for one in members if not self._is_ignored(one)]
        if len(kept) < len(members) and not any(map(self._is_marked, kept)):
            return None
        order = (CREATOR, SETTER, FIELD, GETTER, IS_GETTER) if is_input else (GETTER, IS_GETTER, FIELD, CREATOR, SETTER)
        kept.sort(key=lambda one: order.index(one.kind))
        access = next(filter(None, (chosen(one.annotations, "JsonProperty", "access") for one in kept)), "AUTO")
        if access == ("READ_ONLY" if is_input else "WRITE_ONLY"):
            return None
        unused = {"READ_ONLY": (SETTER, CREATOR), "WRITE_ONLY": (GETTER, IS_GETTER)}.get(access, ())
        # With a stated access, a member is used however private it is.
        kept = [
            one if access == "AUTO" or one.level == "NONE" else one._replace(level=_FORCED)
            for one in kept
            if one.kind not in unused
        ]
        notes = {key: note for one in reversed(kept) for key, note in one.annotations.items()}
        member = self._mutator(kept) if is_input else self._accessor(kept)
        if is_input and not member and self._is_on("USE_GETTERS_AS_SETTERS") and (getter := self._accessor(kept)):
            self.is_open |= bool(_IS_COLLECTION(getter.site.unit.text(getter.type_node)))  # it may be filled in place
        if not member or (self._is_jackson and not self._travels(member, notes, members)):
            return None
        stated = (text for one in kept for text in self._stated(one))
        if (written := next((one for one in stated if one != ""), "")) is None:
            raise UnclearError
        return Property(written or rename(name), member, kept, notes)

    def _accessor(self, members: list[Member]) -> Member | None:
        visible = [one for one in members if one.kind in (GETTER, IS_GETTER, FIELD) and self._is_visible(one)]
        return next((one for one in visible if self._is_marked(one)), visible[0]) if visible else None

    def _mutator(self, members: list[Member]) -> Member | None:
        """A private field is filled too, if it has a getter."""
        is_inferred = self._accessor(members) and self._is_on("INFER_PROPERTY_MUTATORS")
        for one in members:
            if one.kind not in (GETTER, IS_GETTER) and (self._is_visible(one) or (is_inferred and one.kind == FIELD)):
                is_fixed = one.has_modifier("final") and not self._is_on("ALLOW_FINAL_FIELDS_AS_MUTATORS")
                return None if is_fixed else one
        return None

    def _travels(self, member: Member, notes: Annotations, members: list[Member]) -> bool:
        project, (is_input, view, *_) = self._evaluator.project, self._use
        if self._beans.is_of_ignored_type(member) or not _NOT_PROPERTIES.isdisjoint(notes):
            return False
        needs_mutator = not is_input and self._is_on("REQUIRE_SETTERS_FOR_GETTERS")
        if needs_mutator and not (any(map(self._is_marked, members)) or self._mutator(members)):
            return False
        if not view:
            return True
        views = self._evaluator.classes(notes.get("JsonView") or self.annotations.get("JsonView"), "value")
        active = {one.declared or one.name for one in project.lineage(view)}
        return (
            any((one.declared or one.name) in active for one in views)
            if views
            else self._is_on("DEFAULT_VIEW_INCLUSION")
        )


def listed(
    evaluator: JavaEvaluator, notes: Annotations, is_input: bool
) -> tuple[frozenset[str] | None, frozenset[str]]:
    """The only properties that a class or a property lets through, if it says so, and those that it leaves out."""

    def names(annotation: Annotation | None) -> frozenset[str]:
        if None in (written := evaluator.texts(annotation, "value")):
            raise UnclearError
        return frozenset(filter(None, written))

    is_allowed = chosen(notes, "JsonIgnoreProperties", "allowSetters" if is_input else "allowGetters") == "true"
    only = names(notes["JsonIncludeProperties"]) if "JsonIncludeProperties" in notes else None
    return only, names(None if is_allowed else notes.get("JsonIgnoreProperties"))
