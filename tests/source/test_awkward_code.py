"""Damaged, circular and explosive code ends in a result."""

import random
import re

import pytest

from memind_lint import LintError, lint
from memind_lint.app.catalogue import Catalogue
from memind_lint.examples.case import cases_of
from memind_lint.load.read import Reader

APP = "from fastapi import *\nfrom pydantic import BaseModel\napp = FastAPI()\n"
ROUTE = '@app.get("/open/v1/a")\ndef a() -> %s: ...\n'
DOUBLING = "r{0} = APIRouter()\nr{0}.include_router(r{1})\nr{0}.include_router(r{1})\n"
CONTROLLER = "@RestController class C { @GetMapping(%s) %s a() { return null; } }\n"


@pytest.mark.parametrize(
    "text",
    [
        APP + "A = B\nB = A\n" + ROUTE % "A",
        APP + "class A(B): ...\nclass B(A): ...\n" + ROUTE % "A",
        APP + 'Json = dict[str, "Json"] | list["Json"]\n' + ROUTE % "Json",
        APP + 'class N[T](BaseModel):\n    a: "N[list[T]]"\n    b: "N[dict[str, T]]"\n' + ROUTE % "N[int]",
        APP + "def f(x): return f(x) + g(x)\ndef g(x): return f(f(x))\n@app.get(g(1))\ndef a(): return f(1)",
        APP + 'p0 = "/ab"\n' + "".join(f"p{i + 1} = p{i} + p{i}\n" for i in range(50)) + "@app.get(p50)\ndef a(): ...",
        APP + "r0 = app\n" + "".join(DOUBLING.format(i + 1, i) for i in range(50)) + ROUTE % "str",
        APP + "app.include_router(app)\n" + ROUTE % "str",
        APP + 'app.middleware("http")(lambda request, call_next: Response(status_code=401))\n' + ROUTE % "str",
        APP + "x = " + " + ".join("1" * 3000) + "\ny = a" + ".b()" * 100 + "\n" + ROUTE % "str",
        APP + "x = " + "[" * 2000 + "]" * 2000 + "\n",
        APP + "if a: pass\n" + "elif a: pass\n" * 400 + ROUTE % "str",
        APP + "".join(f"class A{i + 1}(A{i}): ...\n" for i in range(60)) + ROUTE % "A60",
        "class A extends B {} class B extends A {}" + CONTROLLER % ('"/a"', "A"),
        "record N<T>(N<List<T>> a, N<Set<T>> b) {}" + CONTROLLER % ('"/a"', "N<String>"),
        "interface P { String A = B + B; String B = A + A; }" + CONTROLLER % ("P.A", "String"),
        "sealed interface A permits B {} sealed interface B permits A {}" + CONTROLLER % ('"/a"', "A"),
        "class A { @JsonUnwrapped B b; } class B { @JsonUnwrapped A a; }" + CONTROLLER % ('"/a"', "A"),
        CONTROLLER % (" + ".join(['"/a"'] * 3000), "List<" * 2000 + "String" + ">" * 2000),
    ],
    ids=lambda text: "",
)  # fmt: skip
def test_circular_and_explosive_code(project, text):
    project({"app.py" if text.startswith("from") else "C.java": text})
    result = lint(sources=".")
    assert result.checked["route"] or [finding.rule for finding in result.findings] == ["source/syntax"]


def test_inheritance_too_deep_to_follow_is_refused(project):
    project({"app.py": APP + "".join(f"class A{i + 1}(A{i}): ...\n" for i in range(2000)) + ROUTE % "A2000"})
    with pytest.raises(LintError, match="too deeply"):
        lint(sources=".")


def test_damaged_examples_never_crash(project):
    rules = [rule for rule in Catalogue([], Reader()).rules.values() if rule.group == "source"]
    examples = [case.content["files"] for rule in rules for case in cases_of(rule)]
    rng, unparsed = random.Random(3), 0
    for turn in range(400):
        files = dict(rng.choice(examples))
        name = rng.choice(list(files))
        pieces = re.split(r'("[^"\n]*"|\w+)', files[name])
        for _ in range(rng.randint(1, 3)):
            pieces[rng.randrange(1, len(pieces), 2)] = rng.choice([*pieces[1::2], "", "None", "()", "[]", "{}", "1"])
        project({f"{turn}/{one}": text for one, text in (files | {name: "".join(pieces)}).items()})
        findings = lint(sources=str(turn)).findings
        assert all(finding.line >= 1 and finding.column >= 1 for finding in findings)
        unparsed += any(finding.rule == "source/syntax" for finding in findings)
    assert 0 < unparsed < 300


@pytest.mark.parametrize(("written", "sent"), [(r"\ud83d\ude00", "\N{GRINNING FACE}"), (r"\ud800", "\ufffd")])
def test_surrogates_in_a_java_string_are_joined_or_replaced(project, written, sent):
    project({"C.java": "class A { public int Bad_name; }" + CONTROLLER % (f'"/open/v1/{written}"', "A")})
    (finding,) = lint(sources=".", select=["source/field-case"]).findings
    assert list(finding.operations) == [f"GET /open/v1/{sent}"]
