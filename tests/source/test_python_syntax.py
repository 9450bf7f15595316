"""Code in the syntax of any Python up to 3.15 is read under 3.11, at the right places, and invalid code is refused."""

import ast
import io
import random
import tokenize
from pathlib import Path
from unittest import mock

import pytest

from memind_lint import lint
from memind_lint.scan.python.syntax import tree
from memind_lint.scan.python.syntax.newer_syntax import in_older_syntax
from memind_lint.scan.python.syntax.parser import parse, parse_lazily
from memind_lint.scan.python.syntax.source import InvalidSyntaxError
from memind_lint.scan.python.syntax.tokens import comments
from memind_lint.scan.text_search import AnyOf, holds

OWN_CODE = sorted((Path(__file__).parent.parent.parent / "src" / "memind_lint" / "scan").rglob("*.py"))[::5]
NEWER = [
    "class A[T: (int, str) = str, *Ts = *tuple[int], **P = [int],](B[T]): pass",
    "async def f[\n    T: 'a]',  # ]\n](a: T): pass",
    "type A = int; type B[T] = list[T]",
    "if a: type A = int",
    "type : int = 1\ntype = type(1)\nlazy = [type for type in a]\ntype A = int",
    'a = f"{b["c"]!r:>{d["e"]}} {{ \\N{BULLET} {"\\n".join(g)} {h != 1} {i = }"',
    "a = f'{\n    b =  # it's }\n}' rf'\\{f'{c}'}' 'd'",
    'a = t"{b}" Rt"""{c}"""',
    "try: pass\nexcept A, b.C: pass\nexcept D,: pass",
    "try: pass\nexcept* A, B: pass",
    "lazy import a\nlazy from b import c",
    "a = [*b for b in c], {**d for d in e}, [*(f for f in g)]",
]
INVALID = [
    "def f(:", "a = 1 +", "  a = 1", "else: pass", "print 'a'", "f(a=1, b)", "a = 'b", "a = 1\0", "class A[]: pass",
    "class A[T U]: pass", "class A[T:]: pass", "class A[*T: int]: pass", "type A", "type A[T]", "a = f'{b'",
    "a = f'{}'", "a = f'{b c}'", "a = f'}'", "lazy a", "a = (1", "a = f'{b!z}'", r"a = f'{b}\xz'",
]  # fmt: skip


@pytest.mark.parametrize("text", NEWER)
def test_newer_syntax_moves_nothing(text):
    text = f"# é\n{text}\né = 'ü'; last = g()\n"
    module = parse(text).definitions[0]
    assert text[slice(*module.bindings["last"][0].span)] == "last"
    assert module.calls[-1].at == text.rindex("(")
    ast.parse(in_older_syntax(text), feature_version=(3, 11))


@pytest.mark.parametrize("before", ["", *NEWER[:3], *NEWER[5:7]])
def test_invalid_code_is_refused_at_its_line(before):
    for line in INVALID:
        with pytest.raises(InvalidSyntaxError) as caught:
            parse(text := f"{before}\né = 1\n{line}\n")
        assert text.count("\n", 0, caught.value.offset) == before.count("\n") + 2, line


def test_type_parameters_and_aliases_are_read():
    bindings = parse("\n".join(NEWER[:2]) + "\ntype B[K, V] = dict[K, V]").definitions[0].bindings
    found = {name: (one.value.kind, one.value.type_parameters) for name, (one,) in bindings.items()}
    assert found == {"A": ("class", ["T", "Ts", "P"]), "f": ("function", ["T"]), "B": ("alias", ["K", "V"])}


def test_a_rewrite_leaves_strings_alone():
    bindings = parse('a = "class A[T]: lazy import b"\ntype B = int').definitions[0].bindings
    assert bindings["a"][0].value == tree.Literal("class A[T]: lazy import b", (4, 31))


def test_a_path_is_worked_out_from_an_f_string_with_its_own_quotes(project):
    app = 'from fastapi import FastAPI\napp = FastAPI()\nP = {"v": "v1"}\n@app.get(f"/open/{P["v"]}" "/a")\n'
    project({"app.py": app + "def a() -> str: ...\n"})
    (finding,) = lint(sources=".", select=["source/return-type"]).findings
    assert list(finding.operations) == ["GET /open/v1/a"]


@pytest.mark.parametrize("path", OWN_CODE, ids=lambda path: path.name)
def test_offsets_agree_with_the_tokenizer(path):
    text = path.read_text(encoding="utf-8")
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    assert [text[start:end] for start, end in comments(text)] == [
        t.string for t in tokens if t.type == tokenize.COMMENT
    ]
    returns = (span for one in parse(text).definitions for _, span in one.returns if one.name != "<lambda>")
    lines = sorted(text.count("\n", 0, span[0]) + 1 for span in returns)
    assert lines == [token.start[0] for token in tokens if token.string == "return"]


def test_damaged_newer_syntax_is_read_or_refused():
    rng, refused = random.Random(1), 0
    for _ in range(1500):
        text = list(rng.choice(NEWER))
        for _ in range(rng.randint(1, 2)):
            text[rng.randrange(len(text))] = rng.choice(["", *"[](){}'\"\\\n#:,=*é "])
        try:
            parse("".join(text))
        except InvalidSyntaxError as error:
            refused += 1
            assert 0 <= error.offset <= len(text)
    assert 500 < refused < 1500


def test_any_of_finds_what_one_expression_finds():
    signs = AnyOf(r"\bglobals\(\)", "after_(?:app_)?request", "colou?r")
    texts = ["a_globals() globals()", "after_app_request", "color", "a_globals()", "after_", ""]
    assert [signs(text) for text in texts] == [True, True, True, False, False, False]


@pytest.mark.parametrize("word", ["", "a", "é𠀀", "a\nb", "\0", "\\d", *"^$.*+?()[]{}|/-", "a{2}"])
def test_holds_agrees_with_in(word):
    texts = ["", "aa", "1", "e", f"ü{word}b"]
    assert [bool(holds(word)(text)) for text in texts] == [word in text for text in texts]


def _contents(parsed):
    """All that a tree holds, with each definition known by its span."""
    names = ("decorators", "parameters", "bindings", "steps", "calls", "returns", "comparisons", "matches", "yields")
    with mock.patch.object(tree.Definition, "__repr__", lambda one: str(one.span)):
        held = [repr([getattr(one, name) for name in names]) for one in parsed.definitions]
    return held, parsed.imports, parsed.spellings, [(one.name, one.start) for one in parsed.declarations]


AWKWARD_BODIES = [
    'def f():\n    return """\nat the margin\n"""\nb = 1\n',
    "def f():\n    a = g(\n1)\n    return a\n",
    "def f():\n    a = g()\n# at the margin\n    return a\n",
    'A = """\ndef f():\n    return g()\n"""\n',
    "class A:\n    def f(\n        self,\n    ) -> int:\n        é = 'é'\n\n        yield f'{é}'\n    b = 1\n",
    "def f():\n    a = 1 + \\\n2\n",
    "def f():\n    type A = int\n    return A\ndef g():\n    import a\n",
]


@pytest.mark.parametrize("text", [*AWKWARD_BODIES, *OWN_CODE], ids=lambda one: "")
def test_deferring_bodies_changes_nothing(text):
    text = f"\n{text}" if isinstance(text, str) else text.read_text(encoding="utf-8")
    for start, end in reversed(comments(text) * ("margin" not in text)):  # a deferred body takes in a last comment
        text = text[:start].rstrip() + text[end:]
    assert _contents(parse_lazily(text)) == _contents(parse(text))


@pytest.mark.parametrize(
    ("used", "other", "line"),
    [("return {} {}", "pass", 3), ("return {}", "return (1 + 1", 5), ("return {}", "return 1 + + ", None)],
)
def test_a_fault_in_an_imported_function_is_reported_if_it_can_matter(project, used, other, line):
    app = "from fastapi import FastAPI\nfrom lib import used\napp = FastAPI()\n@app.get(used())\ndef a(): ...\n"
    project({"app.py": app, "lib.py": f"\ndef used():\n    {used}\ndef other():\n    {other}\n"})
    faults = [(one.file, one.line) for one in lint(sources=".").findings if one.rule == "source/syntax"]
    assert faults == ([("lib.py", line)] if line else [])


def test_a_fault_in_an_f_string_of_one_body_leaves_the_next_readable():
    parsed, faults = parse_lazily("\ndef a():\n    return f'{b c}'\ndef d():\n    return e()\n"), []
    parsed.on_fault.append(lambda cause, offset: faults.append(offset))
    assert [len(one.calls) for one in parsed.definitions] == [0, 0, 1]
    assert len(faults) == 1


def test_the_type_of_what_a_dependency_provides_is_not_read(project):
    app = """
from fastapi import Depends, FastAPI
from orm import User
app = FastAPI()
def current(user_key: str): ...
class Paging:
    def __init__(self, page_no: int): ...
@app.get("/open/v1/a")
def a(user: User = Depends(current), paging: Paging = Depends(None)): ...
"""
    project({"app.py": app, "orm.py": "class User(:\n"})
    found = lint(sources=".", select=["source/parameter-case"]).findings
    assert [(one.rule, one.line) for one in found] == [("source/parameter-case", 5), ("source/parameter-case", 7)]


def test_a_lone_surrogate_under_a_coding_line_is_searched_like_any_text(project):
    project({"app.py": "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef a() -> str: ...\n"})
    Path("lib.py").write_bytes(b"# coding: raw_unicode_escape\nA = '\\ud800 \xff'\n")
    assert [one.file for one in lint(sources=".", select=["source/return-type"]).findings] == ["app.py"]


def _field_faults(project, lib, encoding="utf-8", model="Item"):
    app = f"from fastapi import FastAPI\nfrom lib import {model}, PATH\napp = FastAPI()\n"
    project({"app.py": f"{app}@app.get(PATH)\ndef a() -> {model}: ...\n"})
    Path("lib.py").write_bytes(f"{lib}\n    Bad_name: int\nfrom pydantic import BaseModel\n".encode(encoding))
    found = lint(sources=".", select=["source/field-case", "source/syntax"]).findings
    return [(one.line, *one.operations) for one in found]


@pytest.mark.parametrize(
    ("written", "path"),
    [
        (r'f"/open/\x61{"b"}\N{DIGIT ONE}é\144"', "/open/ab1éd"),
        ('f"/open/\\\n{"a"}"', "/open/a"),
        (r'rf"/open/\x61{"b"}"', r"/open/\x61b"),
        (r'"/open/\ud800" f"\udc00"', "/open/??"),
    ],
)
def test_escapes_in_a_path_are_read(project, written, path):
    lib = f"PATH = {written}\nclass Item(BaseModel):"
    assert _field_faults(project, lib) == [(lib.count("\n") + 2, f"GET {path}")]


@pytest.mark.parametrize(("encoding", "word"), [("latin-1", "é"), ("shift_jis", "表")])
def test_a_coding_line_is_followed(project, encoding, word):
    lib = f"# coding: {encoding}\nPATH = '/open/{word}'\nclass Item(BaseModel):"
    assert _field_faults(project, lib, encoding) == _field_faults(project, lib) == [(4, f"GET /open/{word}")]


def test_a_name_is_normalised_as_python_does(project):
    name = "Size\N{MICRO SIGN}m"
    assert _field_faults(project, f"PATH = '/open/a'\nclass {name}(BaseModel):", model=name) == [(3, "GET /open/a")]


def test_a_long_chain_of_mixed_operators_is_read():
    assert len(parse("a = 1" + " + f() - g()" * 400).definitions[0].calls) == 800
