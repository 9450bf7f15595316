import json

import pytest

SERVICE = """
    from fastapi import FastAPI
    from company.web import ApiResult
    app = FastAPI()
    @app.get("/open/v1/notes/{note_id:int}")
    def note() -> ApiResult[str]: ...
    @app.get("/health")
    def health() -> str: ...
"""
ITEM = {"get": {}, "head": {}, "options": {}}


@pytest.mark.parametrize(
    "document",
    [
        {"servers": [{"url": "/"}], "paths": {"/open/v1/notes/{noteId}": ITEM}},
        {"servers": [{"url": "/gateway"}], "paths": {"/open/v1/notes/{noteId}": ITEM}},
        {"servers": [{"url": "/open/v1"}], "paths": {"/notes/{noteId}": ITEM}},
        {"servers": [{"url": "https://example.com/gateway/open/v1"}], "paths": {"/notes/{noteId}": ITEM}},
        {"paths": {"/notes/{noteId}": {**ITEM, "servers": [{"url": "/open/v1"}]}}},
    ],
)
def test_base_path_neither_hides_a_route_nor_draws_another_into_scope(found, document):
    files = {"openapi.json": json.dumps({"openapi": "3.1.0", **document}), "main.py": SERVICE}
    assert found(files, paths="openapi.json", select=["source"]) == []
    files["main.py"] = SERVICE.replace("v1", "v2")
    rules = sorted(rule for rule, _ in found(files, paths="openapi.json", select=["source"]))
    assert rules == ["source/stale-operation", "source/undocumented-route"]
