"""The hooks, run by real pre-commit on real commits. They share one install of the project."""

import sys

import pytest
from support.injected_faults import NAMED, at, edited

pytestmark = pytest.mark.slow

HEALTH = f"{NAMED}/Health"
MISNAMED = edited({"/properties/up_since": {"type": "string"}}, at(HEALTH))
CONTROLLER = '@RestController class Notes { @GetMapping("/open/v1/note") Reply<String> note() { return null; } }'


def test_hook_checks_what_a_commit_touches(run, clone, commit):
    hooks = {"repos": [{"repo": str(clone), "rev": "v0", "hooks": [{"id": "memind-lint"}]}]}
    run("git", "init")
    commit({".pre-commit-config.yaml": hooks, "old/openapi.json": edited({HEALTH: MISNAMED})})
    run(sys.executable, "-m", "pre_commit", "install")

    # A conforming document passes, and a faulty one that the commit does not touch is left alone.
    assert "Passed" in commit(
        {"api/openapi.json": edited({HEALTH: {"$ref": "health.json"}}), "api/health.json": at(HEALTH)}
    )

    # Editing only a fragment checks its root.
    printed = commit({"api/health.json": MISNAMED}, status=1)
    assert all(text in printed for text in ("naming/field-case", "api/health.json", "GET /admin/v1/health"))
    assert "old/openapi.json" not in printed
    assert "openapi/syntax" in commit({"api/health.json": "{"}, status=1)

    # Unrelated files cause no complaint, even if they do not parse.
    assert "Passed" in commit({"package.json": {"name": "notes"}, "chart.yaml": "{{ not: yaml", "empty.yml": ""})

    # A change to the settings bears on every document.
    assert "old/openapi.json" in commit({"memind-lint.toml": 'ignore = ["schema"]'}, status=1)

    # A fragment that is deleted breaks its document, though pre-commit passes no file.
    run("git", "rm", "api/health.json")
    assert "openapi/unresolved-ref" in commit({}, status=1)

    # So many fragments change that pre-commit splits them into batches, and their document is still reported once.
    parts = {f"api/{'part' * 30}/{number}.json": {"type": "string"} for number in range(1200)}
    schemas = {f"{NAMED}/Part{number}": {"$ref": name.removeprefix("api/")} for number, name in enumerate(parts)}
    printed = commit({"api/openapi.json": edited({HEALTH: MISNAMED, **schemas}), **parts}, status=1)
    assert printed.count("error[naming/field-case]") == 1
    assert "the batch of files before" in printed


def test_hook_checks_the_code_when_a_commit_touches_it(run, clone, commit):
    hooks = {"repos": [{"repo": str(clone), "rev": "v0", "hooks": [{"id": "memind-lint-source"}]}]}
    run("git", "init")
    commit({".pre-commit-config.yaml": hooks})
    run(sys.executable, "-m", "pre_commit", "install")

    assert "Passed" in commit({"Notes.java": CONTROLLER, "Reply.java": "record Reply<T>(T data, ResponseMeta meta) {}"})
    # The commit holds only the type, which is judged by the controller that uses it.
    assert "source/envelope-shape" in commit({"Reply.java": "record Reply<T>(T data) {}"}, status=1)
    assert "source/client-success-code" in commit({"client.py": 'worked = body["code"] == "success"\n'}, status=1)
    assert "Skipped" in commit({"README.md": "Notes\n"})
