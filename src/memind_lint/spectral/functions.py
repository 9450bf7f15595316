"""Spectral's core functions. Each passes over the types that it says nothing about."""

import re
import unicodedata
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from memind_lint.core.address import KeyPath, unescaped
from memind_lint.spectral.calls import Check, Context, Fault, Faults, Function
from memind_lint.spectral.javascript.patterns import Pattern, compiled
from memind_lint.spectral.javascript.values import (
    CONTAINERS,
    NUMBERS,
    UNDEFINED,
    as_number,
    is_truthy,
    length_of,
    member,
    printed,
    strictly_equal,
)

PROPERTY, VALUE = '#{{print("property")}}', '#{{print("value")}}'

# The first character, the others, and each further word; `9` stands for the digits.
_CASES = {
    "flat": "[a-z][a-z9]*+",
    "camel": "[a-z][a-z9]*+(?>[A-Z](?:[a-z9]++|\\Z))*+",
    "pascal": "[A-Z][a-z9]*+(?>[A-Z](?:[a-z9]++|\\Z))*+",
    "kebab": "[a-z][a-z9]*+(?>-[a-z9]++)*+",
    "cobol": "[A-Z][A-Z9]*+(?>-[A-Z9]++)*+",
    "snake": "[a-z][a-z9]*+(?>_[a-z9]++)*+",
    "macro": "[A-Z][A-Z9]*+(?>_[A-Z9]++)*+",
}
_PUNCTUATION = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # in the order of Unicode's collation


def _demanding(holds: Any, wording: str) -> Function:
    faults = (Fault(f"{PROPERTY}must be {wording}"),)
    return lambda options: lambda value, route, context: () if holds(value) else faults


def _pattern_in(written: str) -> Pattern:
    literal = re.fullmatch("/(.+)/([a-z]*)", written)
    return compiled(*literal.groups()) if literal else compiled(written)


def pattern(options: Any) -> Check:
    tests = [
        (_pattern_in(options[key]), key == "match", Fault(f"{VALUE} must {verb} the pattern {printed(options[key])}"))
        for key, verb in (("match", "match"), ("notMatch", "not match"))
        if key in options
    ]
    known: dict[str, Faults] = {}  # names and descriptions repeat

    def check(value: Any, route: KeyPath, context: Context) -> Faults:
        if type(value) is not str:
            return ()
        if value not in known:
            known[value] = [fault for one, wanted, fault in tests if one.test(value) is not wanted] or ()
        return known[value]

    return check


def casing(options: Any) -> Check:
    form = _CASES[options["type"]].replace("9", "" if options.get("disallowDigits") else "0-9")
    if separator := options.get("separator"):
        mark = re.escape(separator["char"]) or "(?!)"
        form = f"{form}(?>{mark}{form})*+"
        form = f"{mark}|(?:{mark})?{form}" if separator.get("allowLeading") else form
    fits, faults = re.compile(form).fullmatch, (Fault(f"must be {options['type']} case"),)
    return lambda value, route, context: faults if value and type(value) is str and not fits(value) else ()


def enumeration(options: Any) -> Check:
    values = options["values"]
    fault = Fault(f"{VALUE} must be equal to one of the allowed values: {', '.join(map(printed, values))}")

    def check(value: Any, route: KeyPath, context: Context) -> Faults:
        if value is not UNDEFINED and type(value) not in CONTAINERS:
            return () if any(strictly_equal(value, one) for one in values) else (fault,)
        return ()

    return check


def length(options: Any) -> Check:
    def check(value: Any, route: KeyPath, context: Context) -> Faults:
        size = length_of(value) if type(value) in (str, *CONTAINERS) else value
        if type(size) in NUMBERS:
            if size < options.get("min", size):
                yield Fault(f"{PROPERTY}must be longer than {printed(options['min'])}")
            if size > options.get("max", size):
                yield Fault(f"{PROPERTY}must be shorter than {printed(options['max'])}")

    return check


def _one_of(options: Any, is_exclusive: bool) -> Check:
    names = options["properties"]
    listed = '"' + '" or "'.join(names if len(names) <= 4 else names[:3]) + '"'
    others = f" or {len(names) - 3} other properties" if len(names) > 4 else ""

    def check(value: Any, route: KeyPath, context: Context) -> Faults:
        if type(value) is dict:
            present = [key for key in value if key in names]
            if not present:
                yield Fault(f"At least one of {listed}{others} must be defined")
            if is_exclusive and len(present) > 1:
                yield Fault('Just one of "' + '" and "'.join(present) + '" must be defined')

    return check


def collated(text: str) -> tuple[object, ...]:
    """The order of `localeCompare`: by letters, then by accents, and last with lower case first."""
    letters = unicodedata.normalize("NFD", text)
    bare = [one for one in letters.lower() if not unicodedata.combining(one)]
    ranks = [_PUNCTUATION.index(one) if one in _PUNCTUATION else len(_PUNCTUATION) + ord(one) for one in bare]
    return ranks, letters.lower(), letters.swapcase()


def _comes_after(first: Any, second: Any) -> bool:
    one, other = as_number(first), as_number(second)
    if (type(first) in NUMBERS or one != one) and other == other:
        return one - other >= 1
    return type(first) is str is type(second) and collated(first) > collated(second)


def alphabetical(options: Any) -> Check:
    key = (options or {}).get("keyedBy")

    def check(value: Any, route: KeyPath, context: Context) -> Faults:
        if type(value) not in CONTAINERS or len(items := list(value)) < 2:
            return ()
        if key is not None:
            if not all(type(item) in CONTAINERS for item in items):
                return (Fault(f"{PROPERTY}must be an object"),)
            items = [member(item, key) for item in items]
        if not all(type(item) in (str, *NUMBERS) for item in items):
            return (Fault(f"{PROPERTY}must be one of the allowed types: number, string"),)
        for index, (first, second) in enumerate(pairwise(items)):
            if _comes_after(first, second):
                if key is not None:
                    return (Fault("properties must follow the alphabetical order"),)
                place = (*route, index if type(value) is list else first)
                return (Fault(f"{printed(first)} must be placed after {printed(second)}", place),)
        return ()

    return check


def unreferenced(options: Any) -> Check:
    steps = unquote(options["reusableObjectsLocation"]).split("/")[1:]
    home = tuple(map(unescaped, steps))

    def check(value: Any, route: KeyPath, context: Context) -> Faults:
        for name in value if type(value) is dict else ():
            if (*home, name) not in context.view.referenced:
                yield Fault("Potential orphaned reusable object has been detected", (*home, name))

    return check


def schema(options: Any) -> Check:
    from memind_lint.spectral.json_schema.faults import refuse_unbuilt, schema_faults
    from memind_lint.spectral.json_schema.validator import Validator

    validator = Validator(options.get("dialect"), options.get("allErrors", False))
    refuse_unbuilt(options["schema"], validator.dialect_of(options["schema"]))

    def check(value: Any, route: KeyPath, context: Context) -> Faults:
        return schema_faults(validator, options["schema"], value, route)

    return check


def lost_references(options: Any) -> list[str]:
    """The references that lead nowhere in the options of `schema`. With one of them, it passes every value."""
    from memind_lint.spectral.json_schema.faults import flaws_of
    from memind_lint.spectral.json_schema.parts import target_of
    from memind_lint.spectral.json_schema.validator import Validator

    root = options["schema"]
    _, references = flaws_of(Validator(options.get("dialect")), root, root)
    return sorted(one for one in references if target_of(one, root) is UNDEFINED)


CORE: dict[str, Function] = {
    "alphabetical": alphabetical,
    "casing": casing,
    "defined": _demanding(lambda value: value is not UNDEFINED, "defined"),
    "enumeration": enumeration,
    "falsy": _demanding(lambda value: not is_truthy(value), "falsy"),
    "length": length,
    "or": lambda options: _one_of(options, is_exclusive=False),
    "pattern": pattern,
    "schema": schema,
    "truthy": _demanding(is_truthy, "truthy"),
    "undefined": _demanding(lambda value: value is UNDEFINED, "undefined"),
    "unreferencedReusableObject": unreferenced,
    "xor": lambda options: _one_of(options, is_exclusive=True),
}
