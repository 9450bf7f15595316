"""A team's rules for documents, run on code."""

import pytest

from memind_lint import lint

APP = """
    from fastapi import FastAPI, Header
    from pydantic import BaseModel
    from company.web import ApiResult
    app = FastAPI()
    class Login(BaseModel):
        password: str
    @app.post("/open/v1/jobs", status_code=202)
    def start(query: str) -> ApiResult[Login]: ...
    @app.put("/open/v1/jobs", status_code=202)
    def redo(key: str = Header(alias="Idempotency-Key")) -> ApiResult[str]: ...
"""


def lines(found, name, rule):
    files = {"app.py": APP, "memind-lint.toml": 'rule-paths = ["rules"]', name: rule}
    return [line for _, line in found(files, "app.py", select=["acme"])]


@pytest.mark.parametrize(
    ("subject", "conditions", "expected"),
    [
        ("field", "where: {in_response: true}\nrequire: {name: {not: password}}", [7]),
        ("parameter", "where: {location: query}\nrequire: {maxLength: {present: true}}", [9]),
        ("operation", "where: {statuses: {includes: '202'}}\nrequire: {headers: {includes: Idempotency-Key}}", [9]),
        # Code does not tell these.
        ("operation", "require: {statuses: {includes: '401'}}", []),
        ("operation", "require: {x-owner: {present: true}}", []),
        ("operation", "require: {security: {present: true}}", []),
        ("field", "require: {description: {present: true}}", []),
        ("response", "require: {headers: {includes: ETag}}", []),
    ],
)
def test_yaml_rule_judges_what_code_tells(found, subject, conditions, expected):
    assert lines(found, "rules/own.yaml", f"id: acme/own\nsummary: Ours.\nfor: {subject}\n{conditions}\n") == expected


@pytest.mark.parametrize(
    ("test", "expected"),
    [("'query' in one.query", [9]), ("not one.summary", []), ("not one.tags", []), ("not one.documents('429')", [])],
)
def test_python_rule_judges_what_code_tells(found, test, expected):
    rule = f"""
        from memind_lint.api import Operation, Problem, rule
        @rule("acme/own")
        def own(one: Operation):
            if {test}:
                yield Problem(one, "Wrong; mend it")
    """
    assert lines(found, "rules/own.py", rule) == expected


@pytest.mark.parametrize(
    ("subject", "require", "expected"),
    [
        ("operation", "{method: [post, put]}", []),
        ("operation", "{x-owner: {present: true}}", [9, 11]),
        ("operation", "{statuses: {includes: '401'}}", [9, 11]),
        ("response", "{schema.fields: {includes: data}}", [9, 11]),
        ("endpoint", "{path: {starts-with: /open/}}", [13]),
    ],
)
def test_a_check_that_code_leaves_open_is_counted_and_listed(write, subject, require, expected):
    elsewhere = "    @app.get(company.PATH)\n    def other() -> Login: ...\n"
    rule = f"id: acme/own\nsummary: Ours.\nfor: {subject}\nrequire: {require}\n"
    write({"app.py": APP + elsewhere, "memind-lint.toml": 'rule-paths = ["rules"]', "rules/own.yaml": rule})
    result = lint(sources="app.py", select=["acme", "lint/unknown-part"])
    assert [one.line for one in result.findings if one.message.startswith("acme/own is not checked")] == expected
    assert sum(count for noun, count in result.skipped.items() if noun.startswith("check(s)")) == len(expected)


def test_an_endpoint_whose_prefix_is_unknown_has_the_segments_that_are_known(found):
    app = """
        from fastapi import APIRouter, FastAPI
        from company import settings
        app, router = FastAPI(), APIRouter(prefix=settings.PREFIX)
        @router.get("/user_notes")
        def notes(): ...
        app.include_router(router)
    """
    rule = "id: acme/own\nsummary: Ours.\nfor: endpoint\nrequire: {segments: {each: {casing: kebab-case}}}\n"
    files = {"app.py": app, "memind-lint.toml": 'rule-paths = ["rules"]', "rules/own.yaml": rule}
    assert "acme/own" in [name for name, _ in found(files, "app.py", select=["acme"])]
