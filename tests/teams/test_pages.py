"""Runs the examples in the pages on settings, profiles and rules. A block's first line names its file."""

import re
from pathlib import Path

import pytest
from support.team_projects import document, refusal

from memind_lint import api, lint
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.config.validation import published
from memind_lint.examples.case import cases_of
from memind_lint.team_rules.language.attributes import KINDS
from memind_lint.team_rules.language.conditions import WORDS

DOCS = Path(__file__).parents[2] / "docs"
SMALL = document("GET /notes: {}")


def page(name):
    return (DOCS / name).read_text("utf-8")


def blocks(name):
    texts = re.findall(r"(?ms)^```(?:yaml|toml|python|java)\n(.*?)^```", page(name))
    return [(re.match(r"(?:#|//) (\S+)\n", text)[1], text) for text in texts]


def test_every_rule_in_the_guide_fails_and_passes_as_shown(project, command):
    project(dict(blocks("writing-rules.md")))
    done = command("test")
    assert done.returncode == 0, done.stdout + done.stderr
    rules = Plan(Options()).catalogue.team
    assert len(rules) == len(re.findall(r'(?:id: |@rule\(")acme/', page("writing-rules.md")))
    assert all({"fail", "pass"} <= {case.verdict for case in cases_of(rule)} for rule in rules)


@pytest.mark.parametrize(
    ("name", "text"),
    [*blocks("settings.md"), *blocks("profiles.md"), *blocks("operations-v2.md")],
    ids=lambda value: value[:20],
)
def test_settings_and_profiles_are_accepted(project, name, text):
    project({name: text, "api/openapi.yaml": SMALL, "api/collections.yaml": SMALL})
    assert lint("api", profile=None if name == "memind-lint.toml" else name).checked["document"] == 2


def test_the_message_shown_is_the_one_given(project):
    project({"memind-lint.toml": "ignroe = []"})
    assert f"memind-lint: {refusal()}\n" in page("settings.md")


@pytest.mark.parametrize(("name", "text"), blocks("baseline.md"), ids=lambda value: value[:20])
def test_each_suppression_shown_silences_something(project, name, text):
    project({name: text})
    where = {"paths": name} if name.endswith(".yaml") else {"sources": name}
    result = lint(**where, select="naming,lint" + ",source" * ("sources" in where))
    assert result.findings == []
    assert result.skipped["suppressed finding"] > 0


def test_the_reference_lists_every_operator_and_attribute():
    sections = dict(re.findall(r"(?ms)^###? (.+?)\n(.*?)(?=^#|\Z)", page("writing-rules.md")))
    listed = {
        name: set(re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\|([^|]*)", text))))
        for name, text in sections.items()
    }
    assert listed["Operators"] == set(WORDS)
    for kind in KINDS.keys() - {"data", "example"}:
        own = {name for name, one in KINDS[kind].items() if one != f"schema.{name}"}
        assert listed[kind] == own - {"raw"}


def test_the_python_attributes_shown_exist(project):
    rows = dict(re.findall(r"(?m)^\| `([A-Z]\w+)` \| (.*) \|$", page("writing-rules.md")))
    shown = {kind: re.findall(r"`(\w+)", names) for kind, names in rows.items()}
    reach = {"Body": ("Response", "one.bodies[0]"), "Contract": ("Document", "contract")}
    code = "from memind_lint.api import *\n"
    for kind, names in shown.items():
        subject, target = reach.get(kind, (kind, "one"))
        code += f"@rule('acme/{kind.lower()}')\ndef {kind.lower()}(one: {subject}, contract):\n"
        code += f"    yield Problem(one, str([name for name in {names} if not hasattr({target}, name)]))\n"
    project(
        {
            "memind-lint.toml": 'rule-paths = ["rules.py"]',
            "rules.py": code,
            "openapi.json": document(
                """
                POST /a:
                  parameters: [{name: q}]
                  requestBody: {schema: {}}
                  responses: {200: {schema: {properties: {a: {}}}, example: {}, headers: {A: {}}}}
                components: {securitySchemes: {a: {type: http, scheme: bearer}}}
                document: {tags: [{name: a}], servers: [{url: /}]}
                """
            ),
            "app.py": "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef a(): ...",
        }
    )
    findings = lint("openapi.json", sources="app.py", select="acme").findings
    assert {(one.rule, one.message) for one in findings} == {(f"acme/{kind.lower()}", "[]") for kind in shown}
    assert set(shown) <= set(api.__all__)


@pytest.mark.parametrize(
    ("schema", "pages"),
    [("settings", ["settings.md"]), ("profile", ["profiles.md", "operations-v2.md", "breaking-changes.md"])],
)
def test_every_key_is_documented(schema, pages):
    def keys(value):
        if isinstance(value, dict):
            yield from value.get("properties", ())
        for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            yield from keys(inner)

    text = "".join(map(page, pages))
    named = set(keys(published(f"{schema}.schema.json"))) - {"$schema"}
    assert {key for key in named if not re.search(rf"`\[?{key}\]?`|\b{key}:", text)} == set()
