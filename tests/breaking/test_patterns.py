"""Whether one pattern holds another."""

import re
from itertools import product
from random import Random

import pytest
from support.comparisons import both_ways, compared

from memind_lint.diff.normal.patterns import holds


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("^[a-zA-Z0-9_-]{1,255}$", r"^\w{3,200}$"),
        ("^(?:usr|org)_.+$", "^usr_[0-9a-f]{24}$"),
        ("@", r"^[^@\s]+@[^@\s]+\.[a-z]{2,}$"),
        ("^a|b$", "^ab$"),
        (r"^[\u4e00-\u9fa5]+$", "^[一-龠]+$"),
        (r"^(?<year>\d{4})(-\d\d)*?$", r"^\d{4}-\d{2}$"),
        ("^[$^]$", r"^\$$"),
    ],
)
def test_one_way_only(outer, inner):
    assert holds(outer, inner)
    assert not holds(inner, outer)


@pytest.mark.parametrize(
    "hard", ["^(?!b)a$", r"^(a)\1$", r"\ba", r"^\p{L}$", "(a", "a)", "[a", "*", "^[b-a]$", "a.{99}$"]
)
def test_what_cannot_be_worked_out_holds_only_itself(hard):
    assert holds(hard, hard)
    assert not holds(hard, f"(?:{hard})")


def test_answers_agree_with_trying_every_short_text():
    random = Random(1)
    texts = ["".join(letters) for size in range(7) for letters in product("abc", repeat=size)]

    def pattern():
        atoms = random.choices(["a", "b", "[ab]", "[^a]", "(a|bb)", "(a|)"], k=random.randint(1, 2))
        middle = "".join(atom + random.choice(["", "", "*", "+", "?", "{0}", "{1,2}"]) for atom in atoms)
        return random.choice(["^", "^", ""]) + middle + random.choice(["$", "$", ""])

    matched = {one: set(filter(re.compile(one).search, texts)) for one in [pattern() for _ in range(20)]}
    for outer, inner in product(matched, repeat=2):
        assert holds(outer, inner) == (matched[outer] >= matched[inner]), (outer, inner)


@pytest.mark.parametrize(
    ("pattern", "rules"),
    [("^[a-z]+$", []), ("^a", ["breaking/input-narrowed"]), ("(?i)^A", ["breaking/input-narrowed"])],
)
def test_a_new_pattern_beside_an_enum_is_harmless_only_if_each_value_is_known_to_match(pattern, rules):
    enum = {"type": "string", "enum": ["ab", "cd"]}
    assert [one.rule for one in compared(both_ways(enum), both_ways(enum | {"pattern": pattern})).findings] == rules
