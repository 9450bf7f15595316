"""Real FastAPI and pydantic say what the right answer is."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

from memind_lint import lint

CHECKOUT = Path(__file__).parent.parent.parent
EXAMPLE = CHECKOUT / "fixtures" / "fastapi-example"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout


def test_example_lints_clean_in_document_and_source(project, command):
    folder = project({})
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    project({"openapi.json": (document := python("-m", "notes_api.main"))})
    assert "422" not in document

    done = command("openapi.json", "--source", "notes_api", "--fail-on", "warning")
    assert done.returncode == 0, done.stdout
    assert "4 routes and 3 exception handlers" in " ".join(done.stdout.split())
    assert "could not" not in done.stdout

    # It is clean because it was understood: a fault in a shared type is found on both sides, and shown once.
    envelopes = folder / "notes_api" / "envelopes.py"
    envelopes.write_text(envelopes.read_text().replace('= "not_found"', '= "missing"'))
    project({"openapi.json": python("-m", "notes_api.main")})
    rules = {finding.rule for finding in lint("openapi.json", sources="notes_api").findings}
    assert rules == {"source/error-code"}
    assert {finding.rule for finding in lint("openapi.json").findings} == {"errors/unknown-code"}


def test_example_answers_as_it_says(monkeypatch):
    from fastapi.testclient import TestClient

    monkeypatch.syspath_prepend(EXAMPLE)
    from notes_api.main import app

    client = TestClient(app, headers={"X-Request-Id": "r1"})
    invalid = client.get("/open/v1/notes?page=0")
    assert (invalid.status_code, invalid.json()["error"]["code"]) == (400, "validation_failed")
    assert client.get("/open/v1/notes/9").json()["error"]["code"] == "not_found"
    listed = client.get("/open/v1/notes").json()
    assert (listed["data"]["items"], listed["meta"]["requestId"]) == ([{"noteId": 1, "text": "Buy milk"}], "r1")
    assert client.post("/open/v1/notes/async/reindex").status_code == 202
    for body, media_type, expected in [
        (b'{"text": "Buy milk"}', "application/json", (409, "conflict")),
        (b"{", "application/json", (400, "malformed_json")),
        (b"Buy tea", "text/plain", (415, "unsupported_media_type")),
    ]:
        refused = client.post("/open/v1/notes", content=body, headers={"Content-Type": media_type})
        assert (refused.status_code, refused.json()["error"]["code"]) == expected
    for path in ("/open/v1/notes", "/open/v1/missing"):
        unnamed = TestClient(app).get(path)
        assert unnamed.headers["X-Request-Id"] == unnamed.json()["meta"]["requestId"]


def random_module(rng, index, children):
    """A router with a model and a route, which includes its children in one of several ways."""
    config = rng.choice(
        ["", "model_config = ConfigDict(alias_generator=to_camel)", "model_config = {'alias_generator': to_pascal}"]
    )
    field = rng.choice(
        ["", " = Field(alias='x_y')", " = Field(serialization_alias='outName')", " = Field(exclude=True)"]
    )
    base = f"m{children[0]}.Model{children[0]}" if children and rng.random() < 0.5 else "BaseModel"
    own = rng.choice(["", f"prefix='/r{index}'", "prefix=f'/{NAME}'", "prefix='/' + NAME.upper()"])
    lines = [
        "from fastapi import APIRouter",
        "from pydantic import BaseModel, ConfigDict, Field",
        "from pydantic.alias_generators import to_camel, to_pascal",
        *(rng.choice([f"from . import m{child}", f"import generated.m{child} as m{child}"]) for child in children),
        f"NAME = 'n{index}'",
        f"class Model{index}({base}):\n    {config}\n    first_{index}_name: str\n    second_name{index}: int{field}",
        f"router = APIRouter({own})",
        f"@router.{rng.choice(['get', 'put'])}('/e{index}/{{rest:path}}', include_in_schema={rng.random() < 0.9})",
        f"def handle{index}(rest: str) -> {rng.choice([f'Model{index}', repr(f'Model{index}')])}: ...",
    ]
    for child in children:
        ways = [
            f"router.include_router(m{child}.router)",
            f"for prefix in ('/a', '/b'):\n    router.include_router(m{child}.router, prefix=prefix)",
            f"def add(parent, *, at='/c'):\n    parent.include_router(m{child}.router, prefix=at)\nadd(router)",
        ]
        lines.append(rng.choice(ways))
    return "\n".join(lines) + "\n"


def test_random_projects_have_the_paths_and_field_names_that_fastapi_gives_them(scanned):
    rng, size = random.Random(7), 60
    parents = {index: rng.randrange(index // 3, index // 2 + 1) for index in range(1, size)}
    children = {index: [child for child, parent in parents.items() if parent == index] for index in range(size)}
    files = {f"generated/m{index}.py": random_module(rng, index, children[index]) for index in range(size)}
    files["generated/__init__.py"] = (
        "from fastapi import FastAPI\nfrom .m0 import router\napp = FastAPI()\napp.include_router(router)\n"
    )
    code = scanned(files)
    document = json.loads(
        python("-W", "ignore", "-c", "import generated, json; print(json.dumps(generated.app.openapi()))")
    )

    expected = {}
    for path, item in document["paths"].items():
        for method, operation in item.items():
            name = operation["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
            expected[method, path] = set(document["components"]["schemas"][name]["properties"])
    shown = [endpoint for endpoint in code.all_endpoints if not endpoint.hidden]
    assert len(expected) > size
    assert {(one.method, one.path): set(one.handler.answers[0].body.fields) for one in shown} == expected


def test_manual_lists_the_examples_routes_as_they_are(command):
    manual = (CHECKOUT / "docs" / "source.md").read_text(encoding="utf-8")
    assert command("routes", "--source", "notes_api", cwd=EXAMPLE).stdout in manual
