"""Spectral's core functions. `differential/test_spectral.py` holds them to real Spectral."""

import pytest

from memind_lint.spectral.functions import CORE

TEXTS = {"items": {"type": "string"}}
EITHER = {"properties": ["a", "b"]}


@pytest.mark.parametrize(
    ("name", "options", "value", "wanted"),
    [
        ("xor", EITHER, {"a": 1}, []),
        ("xor", EITHER, {"a": 1, "b": 1}, ["Just one of"]),
        ("or", EITHER, {"a": 1, "b": 1}, []),
        ("or", EITHER, {"c": 1}, ["At least one of"]),
        ("length", {"min": 2, "max": 2}, "😀", []),
        ("length", {"min": 2, "max": 2}, [1], ["longer than 2"]),
        ("length", {"min": 2, "max": 2}, 3, ["shorter than 2"]),
        ("pattern", {"match": "/^a/i", "notMatch": "b$"}, "Ab", ["must not match"]),
        ("casing", {"type": "camel", "separator": {"char": "/", "allowLeading": True}}, "/aBc/c2", []),
        ("casing", {"type": "camel", "disallowDigits": True}, "c2", ["must be camel case"]),
        ("enumeration", {"values": [1]}, True, ["allowed values: 1"]),
        ("alphabetical", None, ["a", "B", "b"], ['"B" must be placed after "b"']),
        ("schema", {"schema": TEXTS}, [1, "a", 2], ["index 0"]),
        ("schema", {"schema": TEXTS, "allErrors": True}, [1, "a", 2], ["index 0", "index 2"]),
        ("schema", {"schema": {"multipleOf": 0}}, 1, ["must be above 0"]),
        ("schema", {"schema": {"enum": [[1], {"a": 1}]}}, [1.0], []),
        ("schema", {"schema": {"const": [1]}}, [True], ["equal to constant"]),
        ("schema", {"schema": {"uniqueItems": True}}, [[], {}, {"a": [1]}, {"a": [1]}], ["## 2 and 3"]),
        ("schema", {"schema": {"unevaluatedItems": False}}, [1], []),  # draft 7 has no such keyword
        (
            "schema",
            {"schema": {"allOf": [{"prefixItems": [True]}], "unevaluatedItems": False}, "dialect": "draft2020-12"},
            [1, 2],
            ["more than 1 items"],
        ),
    ],
)
def test_a_function_finds(name, options, value, wanted):
    found = [fault.message for fault in CORE[name](options)(value, (), None)]
    assert len(found) == len(wanted) and all(map(str.__contains__, found, wanted)), found
