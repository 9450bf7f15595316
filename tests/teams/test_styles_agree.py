"""A running FastAPI application of each style: its document, its code and its traffic fail on the same routes."""

import json
import runpy
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from support.recordings import har

from memind_lint import lint

SAMPLES = Path(__file__).parents[2] / "fixtures/profiles"


def exchanges(app):
    """One request to each operation, with each of its parameters, and one to no route."""
    client, paths = TestClient(app), app.openapi()["paths"]
    for path, item in [*paths.items(), (next(iter(paths)) + "/no/such", {"get": {}})]:
        for method, operation in item.items():
            query = "&".join(f"{one['name']}=1" for one in operation.get("parameters", ()) if one["in"] == "query")
            url = f"{path.replace('{', '').replace('}', '')}?{query}"
            reply = client.request(method, url)
            headers = {name.title(): value for name, value in reply.headers.items()}
            body = {"body": reply.text} if reply.text else {}
            yield {"request": f"{method.upper()} {url}", "status": reply.status_code, "headers": headers, **body}


def failing(result, group=""):
    findings = (one for one in result.findings if one.rule.startswith(group) and one.rule != "traffic/undocumented")
    return {label.split()[1] for one in findings for label in one.operations or ["no /route"]}


@pytest.mark.parametrize("style", ["google-aip", "json-api", "rfc-9457", "code-msg-data", "mixed"])
def test_each_input_fails_on_the_wrong_routes_and_no_other(project, style):
    source = SAMPLES / style / "app.py"
    app = runpy.run_path(str(source))["app"]
    document = app.openapi()
    for operation in (one for item in document["paths"].values() for one in item.values()):
        operation["responses"].pop("422", None)
    for name in ("HTTPValidationError", "ValidationError"):
        document["components"]["schemas"].pop(name, None)
    project({"app.py": source.read_text("utf-8"), "api.json": json.dumps(document), "a.har": har(*exchanges(app))})
    profile = str(SAMPLES / style / "profile.yaml") if style == "mixed" else style
    wrong = {path for path in document["paths"] if "wrong" in path}
    sent = {path for path in wrong if "casing" not in path}

    assert failing(lint("api.json", profile=profile)) == wrong
    in_code = lint(sources="app.py", profile=profile, ignore="source/default-errors")
    assert failing(in_code) == {path for path in wrong if "header" not in path}
    assert failing(lint("api.json", traffic="a.har", profile=profile), "traffic") == sent
    assert failing(lint(traffic="a.har", profile=profile)) == sent
