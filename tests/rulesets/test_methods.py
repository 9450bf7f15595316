"""A filter's operators and methods give what a JavaScript engine gives, with any number of arguments."""

import json
from random import Random

import pytest

from memind_lint.core.errors import LintError
from memind_lint.spectral.javascript.methods import FUNCTIONS, METHODS, WITHOUT_ARGUMENTS, ThrownError
from memind_lint.spectral.jsonpath.filters import parse_filter

OWNERS = ("'abcab'", "' A1,b '", "''", "['a', 'b', 1, 'a', null]", "[]", "12", "true", "null", "/(a)(x)?/")
VALUES = (
    "'a'", "'b'", "'ab'", "''", "','", "'0x1f'", "'12.5px'", "'<$&$1$2$$$`>'", "0", "1", "2", "-1", "-9", "9", "16",
    "1.5", "null", "undefined", "true", "['a']", "/b/g", "/(a)(x)?/g",
)  # fmt: skip
OPERATORS = ("??", "||", "&&", "==", "!=", "===", "!==", "<", "<=", ">", ">=", "+", "-", "*", "/", "%")


def expression(random):
    if random.random() < 0.3:
        left, right = random.choices(VALUES, k=2)
        return f"({random.choice(('', '!', '+', '-'))}({left}) {random.choice(OPERATORS)} {right})"
    name = random.choice(sorted({*FUNCTIONS, *(name for methods in METHODS.values() for name in methods)}))
    arguments = ", ".join(random.choices(VALUES, k=0 if name in WITHOUT_ARGUMENTS else random.randrange(4)))
    if name in FUNCTIONS:
        return f"{name}({random.choice((*VALUES, *OWNERS))}, {arguments})"
    return f"({random.choice(OWNERS)}){random.choice(('.', '?.'))}{name}({arguments})"


def ours(text):
    try:
        return parse_filter(f"String([typeof {text}, String({text})])")[0].term.evaluate(None, "", (None, (), None))
    except (ThrownError, LintError):
        return "throws"


def test_random_calls_give_what_the_engine_gives(seed=1, rounds=2500):
    engine, random = pytest.importorskip("quickjs").Context(), Random(seed)
    wrong = []
    for text in (expression(random) for _ in range(rounds)):
        wanted = engine.eval(f"try {{ String([typeof {text}, String({text})]) }} catch {{ 'throws' }}")
        if (found := ours(text)) != wanted:
            wrong.append((text, found, wanted))
    assert not wrong, json.dumps(wrong[:20], indent=0)
