"""Which files are read, and what the command makes of them."""

import json
import subprocess
import sys

import pytest

from memind_lint import lint
from memind_lint.app.options import Options
from memind_lint.app.run import run

QUIET = {"ignore": ["source/default-errors"]}  # these applications have no error handlers
PYTHON = 'from fastapi import FastAPI\napp = FastAPI()  # größe\n@app.get("/open/v1/a")\ndef bare() -> str:\n    pass\n'
JAVA = (
    '// größe 😀\n@RestController\nclass A {\n    @GetMapping("/open/v1/b") /* é */ String bare() { return ""; }\n}\n'
)
DOCUMENT = 'openapi: 3.1.0\ninfo: {title: A, version: "1"}\nservers: [{url: %s}]\npaths: {%s: {get: {}}}\n'


def test_routes_as_json_and_text(project, command):
    project({"src/app.py": PYTHON, "src/A.java": JAVA})
    listed = json.loads(command("routes", "--source", "src", "--format", "json").stdout)
    assert [[one[key] for key in ("method", "path", "file", "line", "returns")] for one in listed] == [
        ["GET", "/open/v1/b", "src/A.java", 4, "String"],
        ["GET", "/open/v1/a", "src/app.py", 4, "str"],
    ]
    assert command("routes").stdout.splitlines()[1:] == [
        "GET     /open/v1/a  200  str  src/app.py:4",
        "Found 2 routes in 2 source files.",
    ]


def test_routes_names_a_file_that_does_not_parse(project, command):
    project({"app.py": PYTHON, "broken.py": PYTHON + "def ("})
    done = command("routes")
    assert (done.returncode, done.stderr[:12]) == (1, "broken.py:6:")
    assert "/open/v1/a" in done.stdout


@pytest.mark.parametrize("source", ["empty", "notes.txt", "missing"])
def test_nothing_to_check_is_refused(project, command, source):
    project({"empty/tests/test_app.py": PYTHON, "notes.txt": ""})
    done = command("--source", source)
    assert (done.returncode, done.stdout) == (2, "")
    assert source in done.stderr


def test_code_without_routes_says_so(project, command):
    project({"util.py": "def add(a, b): return a + b\n"})
    assert "No route was found" in " ".join(command("--source", ".").stdout.split())


def test_search_passes_over_tests_environments_and_output(project):
    skipped = [
        "tests/app.py",
        "src/test/java/A.java",
        "build/lib/app.py",
        "target/A.java",
        "env/app.py",
        "ignored/app.py",
    ]
    kept = ["shop/build/app.py", "shop/test_runs.py", "src/main/java/target/A.java"]
    project({name: JAVA if name.endswith(".java") else PYTHON for name in [*skipped, *kept]})
    project(
        {
            "env/pyvenv.cfg": "",
            ".gitignore": "ignored/",
            "shop/__init__.py": "",
            "test_a.py": "import pytest\n" + PYTHON,
        }
    )
    assert [finding.file for finding in lint(sources=".", **QUIET).findings] == kept
    assert [finding.file for finding in lint(sources="tests", **QUIET).findings] == ["tests/app.py"]


def test_syntax_is_one_finding_that_cannot_be_left_out(found):
    files = {"a.py": PYTHON + "def (", "b.py": PYTHON, "c.py": "x = ("}
    assert found(files, ignore="source/syntax") == [("source/syntax", 6), ("source/return-type", 4)]
    assert found(files, "c.py") == [("source/syntax", 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_positions_hold_however_a_file_is_saved(project, encoding, newline):
    project(
        {name: text.replace("\n", newline).encode(encoding) for name, text in {"a.py": PYTHON, "A.java": JAVA}.items()}
    )
    findings = lint(sources=".", **QUIET).findings
    assert [(one.line, one.excerpt[one.column - 1 : one.end_column - 1]) for one in findings] == [(4, "bare")] * 2


def test_an_encoding_that_breaks_the_syntax_is_named(project, command):
    project({"main.py": "from fastapi import APIRouter\ncafé = APIRouter()\n".encode("latin-1")})
    assert "main.py:2:4: error[source/syntax] This is not valid Python: it is not UTF-8" in (
        command("--source=.", "--format=concise").stdout
    )


def test_scanned_code_is_never_run(project):
    folder = project({"app.py": 'open("ran", "w").close()\n' + PYTHON.replace('"/open/v1/a"', 'open("ran", "w").name')})
    assert lint(sources=".", **QUIET).findings
    assert not (folder / "ran").exists()


def test_an_editors_buffers_are_read(project):
    folder = project({"app.py": "", "other.py": ""})
    buffers = {str(folder / "app.py"): PYTHON, str(folder / "New.java"): JAVA}
    assert [one.file for one in run(Options(sources=["."], buffers=buffers, **QUIET)).findings] == [
        "New.java",
        "app.py",
    ]


def test_baseline_survives_moved_lines(project, command):
    project({"app.py": PYTHON})
    assert command("--source", ".", "--baseline", "known.json", "--update-baseline").returncode == 0
    project({"app.py": PYTHON.replace("@app", '@app.get("/open/v1/new")\ndef new() -> int: ...\n\n@app')})
    assert [one.excerpt for one in lint(sources=".", baseline="known.json").findings] == ["def new() -> int: ..."]


def test_a_commit_of_code_is_compared_with_every_document(project, command):
    project(
        {"a.yaml": DOCUMENT % ("/", "/open/v1/a"), "b.yaml": DOCUMENT % ("/", "/open/v1/gone"), "src/app.py": PYTHON}
    )
    project({"memind-lint.toml": 'documents = ["a.yaml", "b.yaml"]\nsources = ["src"]\n', "tool.py": ""})
    printed = command("--changed", "src/app.py", "--format", "json", "--ignore", "source/default-errors").stdout
    assert [one["rule"] for one in json.loads(printed)["findings"]] == ["source/stale-operation", "source/return-type"]
    assert command("--changed", "tool.py").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "parsers"),
    [("'a.yaml'", []), ("sources='app.py'", ["memind_lint.scan.python"]), ("sources='A.java'", ["tree_sitter"])],
)
def test_only_the_parser_that_is_needed_is_imported(project, arguments, parsers):
    project({"a.yaml": DOCUMENT % ("/", "/a"), "app.py": PYTHON, "A.java": JAVA})
    script = (
        f"import memind_lint, sys; memind_lint.lint({arguments}); "
        "print(*{'memind_lint.scan.python', 'tree_sitter'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
        == parsers
    )
