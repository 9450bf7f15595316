"""The path dialect and its filters. `differential/test_spectral.py` holds them to real Spectral."""

from random import Random

import pytest
from support import random_rules

from memind_lint.core.errors import LintError
from memind_lint.spectral.javascript.patterns import Pattern, PatternError
from memind_lint.spectral.jsonpath.filters import PathError
from memind_lint.spectral.jsonpath.paths import parse_path
from memind_lint.spectral.jsonpath.walk import Selector

DATA = {
    "paths": {
        "/a/{id}": {"get": {"tags": ["x", "y", "z"], "n": 1}, "put": None, "200": {"text": "Hello World"}},
        "/b": {"get": {"tags": [], "n": "1", "a.b": {"application/json": True}}},
    }
}


def selected(path, data=DATA):
    return [
        "/".join(map(str, route)).removeprefix("paths//")
        for route, _ in Selector([parse_path(path)]).select(data, {})[0]
    ]


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("$", [""]),
        ("$.paths.*[get,put]", ["a/{id}/get", "a/{id}/put", "b/get"]),
        ("$.paths./b.get,put", ["b/get"]),
        ("$..['a.b'].application/json", ["b/get/a.b/application/json"]),
        ("$.paths.[tags][-1:]", ["a/{id}/get/tags/2"]),
        ("$..tags[(@.length-1)]", ["a/{id}/get/tags/2"]),
        ("$..tags[::2]", ["a/{id}/get/tags/0", "a/{id}/get/tags/2"]),
        ("$..text^^", ["a/{id}"]),
        ("$..text^^.get.n", ["a/{id}/get/n"]),
        ("$..[?(@.n === 1)]", ["a/{id}/get"]),
        ("$..[?(@.n == 1)]", ["a/{id}/get", "b/get"]),
        ("$..[?(@.n == '1' && @.tags)]", ["a/{id}/get", "b/get"]),
        ("$..[?(@.tags == 'x,y,z' || @.text === 'Hello World')]", ["a/{id}/get", "a/{id}/200"]),
        ("$..[?(@property === '200' || @property == '2')]", ["a/{id}/get/tags/2", "a/{id}/200"]),
        ("$..[?(@.tags)]", ["a/{id}/get", "b/get"]),
        ("$..[?(@.tags.length)]", ["a/{id}/get"]),
        ("$.paths.*[?(!@.tags)]", ["a/{id}/200"]),  # and not the null
        ("$.paths.*[?(!@?.tags)]", ["a/{id}/put", "a/{id}/200"]),
        ("$.paths.*[?(@property >= 200 && @property < 300)]", ["a/{id}/200"]),
        ("$.paths.*[?(@property in ['put'])]", ["a/{id}/put"]),
        (r"$.paths[?(@property.match(/\/{.*}$/))]", ["a/{id}"]),
        (r"$.paths[?(!@path.match(/\}']$/))]", ["b"]),
        ("$.paths.*[?(@parentProperty == '/b' && @parent['/a/{id}'])]", ["b/get"]),
        ("$..[?(@.text.toLowerCase().split(' ')[1].startsWith('wor'))]", ["a/{id}/200"]),
        ("$..[?(@.text.replace(/(l+)/g, '<$1>') === 'He<ll>o Wor<l>d')]", ["a/{id}/200"]),
        ("$..[?(@.tags.includes('y') && typeof @.n === 'number')]", ["a/{id}/get"]),
        ("$..[?(@.tags[?(@ == 'z')])]", ["a/{id}/get"]),
        ("$..[?(@.tags.includes('y', 1) && @.tags.lastIndexOf('z') === 2)]", ["a/{id}/get"]),
        ("$..[?(@.tags.forEach && typeof @.n.match === 'function')]", ["b/get"]),
        ("$.paths.*[?(!@.text?.match(/^H/))]", ["a/{id}/get", "b/get"]),
        (r"$.paths[?(@property === '\u002f\x62')]", ["b"]),
        ("$..[?(@boolean())]", ["b/get/a.b/application/json"]),
        ("$.paths.*[?(@.n + 1 === '11' || @root.none)]", ["b/get"]),
    ],
)
def test_a_path_selects(path, wanted):
    assert selected(path) == wanted


def test_a_tilde_gives_the_key():
    assert [value for _, value in Selector([parse_path("$..text^~")]).select(DATA, {})[0]] == ["200"]


@pytest.mark.parametrize(
    ("path", "told"),
    [
        ("$.a[b", 'lacks its "]"'),
        ("$[?(@.a ==)]", "needs a value"),
        ("$[?(@.a.mach(/x/))]", 'did you mean "match"'),
        ("$[?(@.a == text)]", "put quotes around"),
        ("$[?(@.a.match(/(/))]", "not a JavaScript pattern"),
        ("$[?(@.constructor.constructor('return 1')())]", 'cannot call "constructor"'),
        ("$[?(@.a.toString(16))]", "only without arguments"),
        ("$[?(@.a.match(/b/).index)]", 'cannot read "index"'),
        ("$" + ".a^" * 5, "more than 3 times"),
        ("$" + ".a" * 101, "more than 100 steps"),
        ("$[?(__import__('os'))]", "does not know"),
        ("$[?(" + "(" * 500 + ")]", "nests too deeply"),
        ("$[?(" + "@.a + " * 500 + "1)]", "too long"),
    ],
)
def test_a_path_that_cannot_be_read_says_why(path, told):
    with pytest.raises(PathError, match=told.replace("]", r"\]")):
        parse_path(path)


def test_paths_walked_together_select_what_each_selects_alone():
    random = Random(2)
    shared = {key: random_rules.data(random, 3) for key in random_rules.KEYS}
    data = {"x-data": [shared, shared, {"b": {"c": shared}}, *(random_rules.data(random) for _ in range(4))]}
    paths = [parse_path(random_rules.path(random)) for _ in range(200)]
    together = Selector(paths, range(len(paths))).select(data, {id(shared): None})
    assert together == [Selector([path]).select(data, {})[0] for path in paths] and sum(map(bool, together)) > 100


def damaged(random, text):
    marks = [*"$@.*[]()?'\"/\\,:~^!=&|<+- 0{}", "..", "[?(", ")]", ".match(", "@property", ".length", "\0", "é"]
    for _ in range(random.randrange(1, 4)):
        at = random.randrange(len(text) + 1)
        text = text[:at] + random.choice(("", *marks)) + text[at + random.randrange(3) :]
    return text


def test_a_damaged_path_or_pattern_is_run_or_refused(seed=3, rounds=3000):
    random = Random(seed)
    data = {"x-data": [random_rules.data(random, 3), None, 1e308, 10**400, {"a": None}]}
    refused = 0
    for _ in range(rounds):
        try:
            Selector([parse_path(damaged(random, random_rules.path(random)))]).select(data, {})
            Pattern(damaged(random, random_rules.pattern(random))).groups("a-b")
        except (PathError, PatternError):
            refused += 1
    assert 0 < refused < rounds


def test_a_pattern_that_would_never_finish_stops_the_run(check, monkeypatch):
    monkeypatch.setattr("memind_lint.spectral.javascript.patterns._MOST_SECONDS", 0.05)
    document = {"api.yaml": f"openapi: 3.0.3\ninfo: {{title: {'a' * 60}b, version: '1'}}\npaths: {{}}\n"}
    for rule in (
        {"given": "$.info.title", "then": {"function": "pattern", "functionOptions": {"match": "^(a|a)+$"}}},
        {
            "given": "$.info.title",
            "then": {"function": "schema", "functionOptions": {"schema": {"pattern": "^(a|a)+$"}}},
        },
        {"given": "$.info[?(@.match(/^(a|a)+$/))]", "then": {"function": "truthy"}},
    ):
        with pytest.raises(LintError, match=r"took more than .* rewrite it"):
            check({"rules": {"slow": rule}}, document)


def test_both_engines_for_patterns_agree():
    random = Random(4)
    for _ in range(300):
        pattern = Pattern(random_rules.pattern(random), random.choice(("", "i", "m", "s")))
        for text in (*random_rules.TEXTS, "a\ud800"):
            match = pattern.search(text)
            assert pattern.test(text) is bool(match), (pattern.source, text)
            assert (pattern.groups(text) or [None])[0] == (match and match[0]), (pattern.source, text)
