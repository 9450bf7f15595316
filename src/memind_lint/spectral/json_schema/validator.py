"""JSON Schema as Spectral runs it. It reports only the first error, so the order of the keywords decides the line.

The schema is read as the value is walked: compiling one for each example would take time for all that it references.
"""

import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from memind_lint.core.address import KeyPath
from memind_lint.core.errors import LintError
from memind_lint.spectral.javascript.patterns import compiled
from memind_lint.spectral.javascript.values import CONTAINERS, NUMBERS, as_number, as_text, is_integer, member
from memind_lint.spectral.json_schema.parts import target_of
from memind_lint.spectral.json_schema.string_formats import has_format


class Breach(NamedTuple):
    keyword: str
    route: KeyPath  # within the value
    message: str
    detail: Any = None  # the member that is missing or unexpected, or the values that are allowed


Breaches = list[Breach]

JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_FOR_ANY_TYPE = ("$ref", "const", "enum", "not", "anyOf", "oneOf", "allOf", "if")
_FOR_TYPE = {
    "number": ("maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "multipleOf", "format"),
    "string": ("maxLength", "minLength", "pattern", "format"),
    "array": (
        "maxItems", "minItems", "additionalItems", "prefixItems", "items", "contains", "uniqueItems",
        "unevaluatedItems",
    ),
    "object": (
        "maxProperties", "minProperties", "required", "propertyNames", "additionalProperties", "dependencies",
        "properties", "patternProperties", "dependentRequired", "dependentSchemas", "unevaluatedProperties",
    ),
}  # fmt: skip
_SINCE_2019 = ("dependentRequired", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties", "prefixItems")
_MOST_CHECKS = 2_000_000  # for one value; references can multiply them without bound
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COUNTED = {"Length": "characters", "Items": "items", "Properties": "properties"}
_DRAFT = re.compile(r"https?://json-schema\.org/draft(?:-0([467])|/(2019-09|2020-12))/").match


def draft_of(address: Any) -> str | None:
    found = _DRAFT(address) if type(address) is str else None
    return found and f"draft{found[1] or found[2]}"


def json_keys(values: Iterable[Any]) -> list[Any]:
    """A key for each, equal for the values that JSON Schema holds equal. What references share is read once."""
    by_id: dict[int, Any] = {}
    by_content: dict[Any, Any] = {}

    def key_of(value: Any) -> Any:
        if (kind := type(value)) not in CONTAINERS:
            return (bool, value) if kind is bool else value
        if id(value) not in by_id:
            members = value.items() if kind is dict else enumerate(value)
            content = frozenset([(at, key_of(one)) for at, one in members])
            by_id[id(value)] = by_content.setdefault((kind, content), object())
        return by_id[id(value)]

    return [key_of(one) for one in values]


def _is_among(value: Any, values: list[Any]) -> bool:
    if type(value) is str:
        return value in values
    alike = [one for one in values if type(one) is type(value) or type(one) in NUMBERS]
    key, *others = json_keys([value, *alike]) if alike else [None]
    return key in others


class Validator:
    """`nullable` names the keywords that let a value be null. `unrequired` is `readOnly` or `writeOnly`."""

    def __init__(
        self,
        dialect: str | None = None,
        all_errors: bool = False,
        nullable: tuple[str, ...] = ("nullable",),
        unrequired: str | None = None,
    ) -> None:
        self.dialect = None if dialect == "auto" else dialect
        self.all_errors = all_errors
        self.nullable = nullable
        self.unrequired = unrequired
        self.flaws: dict[int, Any] = {}  # what is known of each schema's own validity
        self._plans: dict[tuple[int, type], list[tuple[Callable[..., Any], str]]] = {}
        self._root: Any = None
        self._is_branch = False
        self._checks = 0
        self._passed: set[tuple[str, int, str | None]] = set()  # so that a value that references share is read once

    def dialect_of(self, schema: Any) -> str:
        return self.dialect or draft_of(member(schema, "$schema")) or "draft7"

    def breaches(self, schema: Any, value: Any) -> Breaches:
        """The schema must be valid, and must outlive the validator."""
        self._root, self._is_branch, self._checks, self._passed = schema, False, 0, set()
        return self._check(schema, value, ())

    def _check(self, schema: Any, value: Any, route: KeyPath) -> Breaches:
        if type(schema) is not dict:
            return [Breach("false", route, "boolean schema is false")] if schema is False else []
        if (plan := self._plans.get((id(schema), type(value)))) is None:
            plan = self._plans[id(schema), type(value)] = self._plan(schema, type(value))
        self._checks += 1
        if self._checks > _MOST_CHECKS:
            raise LintError(f"a value takes more than {_MOST_CHECKS:,} checks against its schema; switch the rule off")
        found: Breaches = []
        for check, keyword in plan:
            if outcome := check(self, schema[keyword], value, route, schema, keyword):
                found += [Breach(keyword, route, outcome)] if type(outcome) is str else outcome
                if not self.all_errors:
                    break
        self._checks += len(found)  # each is copied at every level above it
        if found and self.all_errors and "errorMessage" in schema:
            return _reworded(found, schema["errorMessage"], route)
        return found

    def _plan(self, schema: dict[str, Any], kind: type) -> list[tuple[Callable[..., Any], str]]:
        """A single type that has keywords of its own in the schema is checked where those would be."""
        written = schema.get("type")
        is_late = type(written) is str and not schema.keys().isdisjoint(_FOR_TYPE.get(written, ()))
        is_late = is_late and not any(schema.get(keyword) is True for keyword in self.nullable)
        order = [*_FOR_ANY_TYPE, *_FOR_TYPE.get(JSON_TYPES.get(kind, ""), ())]
        order.insert(len(_FOR_ANY_TYPE) if is_late else 0, "type")
        unknown = {"draft2020-12": (), "draft2019-09": ("prefixItems",)}.get(self.dialect_of(self._root), _SINCE_2019)
        return [(_KEYWORDS[keyword], keyword) for keyword in order if keyword in schema and keyword not in unknown]

    def _each(self, pairs: list[tuple[Any, Any, KeyPath]]) -> Breaches:
        found: Breaches = []
        for schema, value, route in pairs:
            found += self._check(schema, value, route)
            if found and not self.all_errors:
                break
        return found

    def _branch(self, schema: Any, value: Any, route: KeyPath) -> Breaches:
        was_branch, self._is_branch = self._is_branch, True
        found = self._check(schema, value, route)
        self._is_branch = was_branch
        return found

    def _type(self, written: Any, value: Any, route: KeyPath, schema: Any, keyword: str) -> str | None:
        names = [written] if type(written) is str else written
        if JSON_TYPES.get(type(value), "null") in names or ("integer" in names and is_integer(value)):
            return None
        if value is None and any(schema.get(keyword) is True for keyword in self.nullable):
            return None
        return f"must be {','.join(names)}"

    def _reference(self, reference: str, value: Any, route: KeyPath, *_: Any) -> Breaches:
        if (key := (reference, id(value), self.unrequired)) in self._passed:
            return []
        if not (found := self._check(target_of(reference, self._root), value, route)):
            self._passed.add(key)
        return found

    def _const(self, wanted: Any, value: Any, *_: Any) -> str | None:
        return None if _is_among(value, [wanted]) else "must be equal to constant"

    def _enum(self, values: list[Any], value: Any, route: KeyPath, *_: Any) -> Breaches:
        if _is_among(value, values):
            return []
        return [Breach("enum", route, "must be equal to one of the allowed values", values)]

    def _not(self, schema: Any, value: Any, route: KeyPath, *_: Any) -> str | None:
        unrequired, self.unrequired = self.unrequired, None
        found = self._branch(schema, value, route)
        self.unrequired = unrequired
        return None if found else "must not be valid"

    def _choice(self, branches: list[Any], value: Any, route: KeyPath, schema: Any, keyword: str) -> Breaches:
        found: Breaches = []
        matched = 0
        for branch in branches:
            found += (own := self._branch(branch, value, route))
            matched += not own
            if matched == (1 if keyword == "anyOf" else 2):
                break
        wanted = "a schema" if keyword == "anyOf" else "exactly one schema"
        return [] if matched == 1 else [*found, Breach(keyword, route, f"must match {wanted} in {keyword}", matched)]

    def _all_of(self, members: list[Any], value: Any, route: KeyPath, *_: Any) -> Breaches:
        return self._each([(one, value, route) for one in members])

    def _if(self, condition: Any, value: Any, route: KeyPath, schema: Any, *_: Any) -> Breaches:
        clause = "else" if self._branch(condition, value, route) else "then"
        found = self._check(schema.get(clause), value, route)
        if found and (self.all_errors or self._is_branch):
            found.append(Breach("if", route, f'must match "{clause}" schema'))
        return found

    def _bound(self, limit: Any, value: Any, route: KeyPath, schema: Any, keyword: str) -> str | None:
        is_open = keyword[0] == "e" or schema.get(f"exclusive{keyword.title()}") is True
        mark = ("<" if keyword.endswith("aximum") else ">") + ("" if is_open else "=")
        return (
            None
            if type(limit) not in NUMBERS or _COMPARISONS[mark](value, limit)
            else f"must be {mark} {as_text(limit)}"
        )

    def _multiple(self, factor: Any, value: Any, *_: Any) -> str | None:
        is_multiple = (
            value % factor == 0
            if type(value) is int is type(factor)
            else is_integer(as_number(value) / as_number(factor))
        )
        return None if is_multiple else f"must be multiple of {as_text(factor)}"

    def _count(self, limit: int, value: Any, route: KeyPath, schema: Any, keyword: str) -> str | None:
        if len(value) <= limit if keyword[:3] == "max" else len(value) >= limit:
            return None
        return f"must not have {'more' if keyword[:3] == 'max' else 'fewer'} than {limit} {_COUNTED[keyword[3:]]}"

    def _pattern(self, source: str, value: str, *_: Any) -> str | None:
        return None if compiled(source).test(value) else f'must match pattern "{source}"'

    def _format(self, name: str, value: Any, *_: Any) -> str | None:
        return None if has_format(value, name) else f'must match format "{name}"'

    def _items(self, written: Any, items: list[Any], route: KeyPath, schema: Any, keyword: str) -> Breaches | str:
        if type(written) is list:
            return self._each([(written[at], item, route + (at,)) for at, item in enumerate(items[: len(written)])])
        first = schema.get("prefixItems" if keyword == "items" else "items")
        if keyword == "additionalItems" and type(first) is not list:
            return []
        start = len(first) if type(first) is list else 0
        if written is False and 0 < start < len(items):
            return f"must not have more than {start} items"
        return self._each([(written, items[at], route + (at,)) for at in range(start, len(items))])

    def _contains(self, wanted: Any, items: list[Any], route: KeyPath, schema: Any, *_: Any) -> Breaches:
        outcomes = [self._branch(wanted, item, route + (at,)) for at, item in enumerate(items)]
        limits = schema if self.dialect_of(self._root).startswith("draft20") else {}
        least, most = limits.get("minContains", 1), limits.get("maxContains", len(items))
        if least <= outcomes.count([]) <= most:
            return []
        upper = f" and no more than {most}" if "maxContains" in limits else ""
        own = Breach("contains", route, f"must contain at least {least}{upper} valid item(s)")
        return [*(breach for found in outcomes if self.all_errors or self._is_branch for breach in found), own]

    def _unique(self, is_unique: bool, items: list[Any], *_: Any) -> str | None:
        last: dict[Any, int] = {}
        repeat = None
        for at, key in enumerate(json_keys(items) if is_unique else ()):
            repeat = (last[key], at) if key in last else repeat
            last[key] = at
        return repeat and f"must not have duplicate items (items ## {repeat[0]} and {repeat[1]} are identical)"

    def _required(self, names: list[str], value: Any, route: KeyPath, schema: Any, *_: Any) -> Breaches:
        missing = [name for name in names if name not in value]
        if self.unrequired:
            missing = [
                one for one in missing if member(member(schema.get("properties"), one), self.unrequired) is not True
            ]
        found = [Breach("required", route, f'must have required property "{name}"', name) for name in missing]
        return found if self.all_errors else found[:1]

    def _names(self, schema: Any, value: Any, route: KeyPath, *_: Any) -> Breaches:
        found: Breaches = []
        for name in value:
            if (not found or self.all_errors) and (own := self._branch(schema, name, route)):
                found += [*own, Breach("propertyNames", route, "property name must be valid")]
        return found

    def _others(self, written: Any, value: Any, route: KeyPath, schema: Any, keyword: str) -> Breaches:
        is_own = keyword == "additionalProperties"
        parts = [] if is_own else self._applied_with(schema, value)
        if not is_own and _evaluates_all(schema, parts, keyword, "additionalProperties"):
            return []
        known = _declared(schema, value).union(*[_declared(one, value) for one in parts])
        others = [name for name in value if name not in known]
        if written is not False:
            return self._each([(written, value[name], route + (name,)) for name in others])
        message = f"must not have {keyword.removesuffix('Properties')} properties"
        return [Breach(keyword, route, message, name) for name in others[: None if self.all_errors else 1]]

    def _other_items(self, written: Any, items: list[Any], route: KeyPath, schema: Any, keyword: str) -> Breaches | str:
        parts = self._applied_with(schema, items)
        lists = [one.get(key) for one in (schema, *parts) for key in ("prefixItems", "items")]
        if _evaluates_all(schema, parts, keyword, "contains", "additionalItems") or {dict, bool} & set(
            map(type, lists)
        ):
            return []
        start = max(len(one or ()) for one in lists)
        if written is False and start < len(items):
            return f"must not have more than {start} items"
        return self._each([(written, items[at], route + (at,)) for at in range(start, len(items))])

    def _applied_with(self, schema: dict[str, Any], value: Any) -> list[dict[str, Any]]:
        """The other schemas that evaluate the same value, at any depth of `allOf`, `$ref` and their like."""
        parts = [one for key in ("anyOf", "oneOf") for one in schema.get(key, ()) if not self._branch(one, value, ())]
        parts += [*schema.get("allOf", ()), "$ref" in schema and target_of(schema["$ref"], self._root)]
        parts += [
            one for name, one in schema.get("dependentSchemas", {}).items() if type(value) is dict and name in value
        ]
        if "if" in schema:
            parts += (
                [schema.get("else")] if self._branch(schema["if"], value, ()) else [schema["if"], schema.get("then")]
            )
        return [one for part in parts if type(part) is dict for one in (part, *self._applied_with(part, value))]

    def _dependent(self, written: dict[str, Any], value: Any, route: KeyPath, schema: Any, keyword: str) -> Breaches:
        found: Breaches = []
        for name, needs in written.items():
            if name in value and (not found or self.all_errors):
                if type(needs) is not list:
                    found += self._check(needs, value, route)
                elif not all(one in value for one in needs):
                    listed = f"{'property' if len(needs) == 1 else 'properties'} {', '.join(needs)}"
                    found.append(Breach(keyword, route, f"must have {listed} when property {name} is present"))
        return found

    def _properties(self, schemas: dict[str, Any], value: Any, route: KeyPath, *_: Any) -> Breaches:
        return self._each([(schema, value[name], route + (name,)) for name, schema in schemas.items() if name in value])

    def _patterned(self, schemas: dict[str, Any], value: Any, route: KeyPath, *_: Any) -> Breaches:
        matches = [(source, name) for source in schemas for name in value if compiled(source).test(name)]
        return self._each([(schemas[source], value[name], route + (name,)) for source, name in matches])


_KEYWORDS: dict[str, Callable[..., Any]] = {
    "$ref": Validator._reference,
    "allOf": Validator._all_of,
    "const": Validator._const,
    "contains": Validator._contains,
    "enum": Validator._enum,
    "format": Validator._format,
    "if": Validator._if,
    "multipleOf": Validator._multiple,
    "not": Validator._not,
    "pattern": Validator._pattern,
    "patternProperties": Validator._patterned,
    "properties": Validator._properties,
    "propertyNames": Validator._names,
    "required": Validator._required,
    "type": Validator._type,
    "unevaluatedItems": Validator._other_items,
    "uniqueItems": Validator._unique,
    **dict.fromkeys(("anyOf", "oneOf"), Validator._choice),
    **dict.fromkeys(("additionalItems", "items", "prefixItems"), Validator._items),
    **dict.fromkeys(("additionalProperties", "unevaluatedProperties"), Validator._others),
    **dict.fromkeys(("dependencies", "dependentRequired", "dependentSchemas"), Validator._dependent),
    **dict.fromkeys(("exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum"), Validator._bound),
    **dict.fromkeys((end + counted for end in ("max", "min") for counted in _COUNTED), Validator._count),
}


def _evaluates_all(schema: dict[str, Any], parts: list[dict[str, Any]], unevaluated: str, *keywords: str) -> bool:
    return any(unevaluated in one for one in parts) or any(key in one for one in (schema, *parts) for key in keywords)


def _declared(schema: dict[str, Any], value: dict[str, Any]) -> set[str]:
    patterns = [compiled(source) for source in schema.get("patternProperties", ())]
    named = schema.get("properties", ())
    return {name for name in value if name in named or any(pattern.test(name) for pattern in patterns)}


def _reworded(found: Breaches, wording: Any, route: KeyPath) -> Breaches:
    """A schema's `errorMessage`: one text, or texts by keyword, by member, and for all else under `_`."""
    kept = []
    texts: dict[Breach, None] = {}
    for breach in found:
        inner = breach.route[len(route) : len(route) + 1]
        text = member(member(wording, "properties"), inner[0]) if inner else member(wording, breach.keyword)
        text = member(text, breach.detail) if type(text) is dict and type(breach.detail) is str else text
        if type(text) is not str:
            text, inner = member(wording, "_") if type(wording) is dict else wording, ()
        if type(text) is str and breach.keyword != "errorMessage":
            texts[Breach("errorMessage", route + inner, text)] = None
        else:
            kept.append(breach)
    return [*kept, *texts]
