"""Which files a run checks: those named, those found in a folder, and standard input."""

import json
import os
import subprocess

import pytest
from support.documents import HEAD
from support.equivalent_documents import SAMPLES, sample
from support.repositories import commit_all, git

from memind_lint import lint
from memind_lint.app.options import Options
from memind_lint.app.run import run
from memind_lint.load.read import Reader

FAULTY = (SAMPLES / "faulty.yaml").read_text(encoding="utf-8")


def checked(*paths):
    return sorted({finding.file for finding in lint(paths).findings})


def test_search_picks_root_documents_by_content(project):
    documents = {
        "a/b/service.yml": HEAD,
        "late.json": '{"info": {"title": "}"}, "x-a": [{"b": 1}], "openapi": "3.0.3"}',
        "marked.yaml": "# An API\n---\n" + HEAD.replace("openapi:", '"openapi":'),
        "old.json": '{"swagger": "2.0"}',
        "torn.json": '{"openapi": "3.0.3", "info": {',
        "torn.yaml": "openapi: 3.1.0\ninfo: [\n",
        "wide.yaml": HEAD.encode("utf-16"),
    }
    others = {
        "package.json": '{"scripts": {"openapi": "3to2"}, "dependencies": {"swagger": "0.7.5"}}',
        "application.yaml": "springdoc:\n  openapi: 3.1\n",
        "config.yaml": "swagger:\n  enabled: true\n",
        "chart.yaml": "{{- if .Values.openapi }}\n",
        "manifest.yaml": "kind: ConfigMap\ndata:\n  api.yaml: |\n    openapi: 3.0.3\n",
        "list.json": '[{"openapi": "3.0.3"}]',
        "empty.json": "",
        "binary.json": bytes(range(256)),
        "notes.md": HEAD,
    }
    project(documents | others)
    assert checked() == checked(".") == sorted(documents)


def test_search_agrees_with_git_on_what_is_ignored(project):
    names = ["api.yaml", "build/api.yaml", "a/build/api.yaml", "a/api.gen.yaml", "a/keep.gen.yaml", "top.yaml",
             "a/top.yaml", "a/local.yaml", "b/local.yaml", "out/keep.yaml", "b/x.gen.yaml",
             "docs/x/y/api.yaml"]  # fmt: skip
    project(dict.fromkeys(names, HEAD))
    project({".gitignore": "build/\r\n*.gen.yaml\r\n!keep*\r\n/top.yaml\r\nout/\r\ndocs/**/api.yaml\r\n"})
    project({"a/.gitignore": "local.yaml\n", "b/.gitignore": "!x.gen.yaml\n"})
    git("init", "-q")
    listing = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.yaml"]
    kept = subprocess.check_output(listing, text=True).split()
    assert checked() == kept
    assert checked("a") == [name for name in kept if name.startswith("a/")]


def test_what_is_named_is_checked_though_git_ignores_it(project):
    project({".gitignore": "build\n", "build/api.yaml": HEAD, ".git/HEAD": ""})
    assert checked("build/api.yaml") == checked("build") == ["build/api.yaml"]


def test_search_passes_over_installed_packages(project):
    project(
        dict.fromkeys(["api.yaml", "node_modules/a/api.yaml", "env/api.yaml", "env/pyvenv.cfg", ".git/api.yaml"], HEAD)
    )
    assert checked() == ["api.yaml"]


def test_document_named_twice_is_checked_once(project):
    project({"a/api.yaml": FAULTY})
    result = lint(["a", "a/api.yaml", "./a/../a/api.yaml"])
    assert (result.checked["document"], len(result.findings)) == (1, 6)


def test_settings_name_the_documents_when_no_path_does(project):
    project({"memind-lint.toml": 'documents = ["a.yaml"]', "a.yaml": HEAD, "b.yaml": HEAD})
    assert (checked(), checked("b.yaml")) == (["a.yaml"], ["b.yaml"])


@pytest.mark.parametrize("text", [FAULTY, json.dumps(sample("faulty")), "\ufeff" + FAULTY], ids=["yaml", "json", "bom"])
def test_standard_input(project, process, text):
    done = process("-", "--format", "json", input=text)
    assert done.returncode == 1
    assert [finding["file"] for finding in json.loads(done.stdout)["findings"]] == ["<stdin>"] * 6


def test_standard_input_references_files_from_the_current_folder(project, command):
    project({"user.yaml": "properties: {user_name: {}}", "api.yaml": FAULTY})
    text = HEAD + "components: {schemas: {User: {$ref: user.yaml}}}"
    done = command("-", "api.yaml", "--select", "naming/field-case", "--format", "concise", input=text)
    assert [line.partition(":")[0] for line in done.stdout.splitlines()[:2]] == ["api.yaml", "user.yaml"]


def test_tracked_file_is_never_ignored(project):
    names = ["build/api.yaml", "node_modules/a/api.yaml", "top.json"]
    project(dict.fromkeys(names, HEAD))
    commit_all()
    project({".gitignore": "build/\n*.json\n", "build/new.yaml": HEAD, "node_modules/b/api.yaml": HEAD})
    assert checked() == names
    assert checked("build") == ["build/api.yaml", "build/new.yaml"]


def test_search_honours_a_clones_own_excludes_and_enters_other_repositories(project):
    project(dict.fromkeys(["api.yaml", "local.yaml", "inner/api.yaml", "inner/out.yaml"], HEAD))
    project({"inner/.gitignore": "out.yaml"})
    commit_all("inner")
    git("init", "-q")
    project({".git/info/exclude": "local.yaml\n"})
    assert checked() == ["api.yaml", "inner/api.yaml"]


def test_without_git_nothing_in_a_repository_counts_as_ignored(project, monkeypatch):
    project({"api.yaml": HEAD, "other.yaml": HEAD})
    commit_all()
    project({".gitignore": "api.yaml"})
    monkeypatch.setenv("PATH", "")
    assert checked() == ["api.yaml", "other.yaml"]


def test_search_runs_no_program_of_the_repository(project):
    folder = project({"api.yaml": HEAD})
    commit_all()
    git("config", "core.fsmonitor", "touch ran #")
    assert checked() == ["api.yaml"]
    assert not (folder / "ran").exists()


BODY = '"info": {"title": "Notes", "version": "1"}, "paths": {}}'
NEAR_MISSES = {
    "log.json": f'Starting the server\n{{"openapi": "3.0.3", {BODY}',
    "bracket.json": f'[INFO] "Starting {{\n{{"openapi": "3.0.3", {BODY}',
    "same-line.json": f'Document: {{"openapi": "3.0.3", {BODY}',
    "structured.json": f'{{"level": "info"}}\n{{"openapi": "3.0.3", {BODY}',
    "banner.yaml": "   Starting\n" + HEAD,
    "word.yaml": HEAD.replace("3.0.3", "three"),
    "unset.yaml": HEAD.replace("3.0.3", ""),
    "template.yaml": HEAD.replace("3.0.3", "${version}"),
    "future.yaml": HEAD.replace("3.0.3", "4.0.0"),
    "prefixed.yaml": HEAD.replace("3.0.3", "v3.0.3"),
    "misspelt.yaml": HEAD.replace("openapi", "opneapi"),
    "capital.json": f'{{"OpenAPI": "3.0.3", {BODY}',
}


@pytest.mark.parametrize("name", NEAR_MISSES)
@pytest.mark.parametrize("hook", [False, True])
def test_near_miss_is_a_finding(project, name, hook):
    project({name: NEAR_MISSES[name], "api.yaml": FAULTY})
    result = run(Options([name] * hook, changed=hook, select=["openapi/structure"]))
    assert {finding.file for finding in result.findings} == {name}
    assert result.fails()


NO_DOCUMENTS = {
    "application.yml": "info:\n  version: 1\nswagger:\n  enabled: true\n",
    "application-dev.yaml": "swagger: 2\ninfo: {title: Notes}\n",
    "service.yaml": "info:\n  description: Notes\nswagger:\n  # for staging\n  enabled: true\n",
    "flow.yaml": "info: {title: Notes}\nswagger: {enabled: true}\n",
    "switch.yaml": "info: {title: Notes}\nopenapi: false\n",
    "ingress.yaml": "info: {title: Notes}\npaths:\n  - /notes\n",
    "folders.json": '{"info": {"version": "1"}, "paths": {"logs": "/var/log"}}',
    "generator.yaml": "openapi: ./api.yaml\npaths: [src]\n",
    ".swagger.yaml": 'swagger: "2.0"\ninfo: {title: Notes}\n',
    "values.yaml": "openapi: 3.0.3\ninfo: {title: Notes}\n",
    "package.json": '{"swagger": "2.0", "info": {"title": "Notes"}}',
    "openapi.config.json": "",
    "swagger.json": '{"outputDirectory": "build"}',
    "openapi.yaml": "errors:\n  NotFound: {description: Not found}\n",
    "schemas/swagger.json": '{"title": "A schema for documents", "properties": {"status": {}}}',
    "answer.json": '{"detail": "Not Found"}',
}


@pytest.mark.parametrize("hook", [False, True])
def test_settings_and_data_are_no_near_misses(project, hook):
    documents = {"a/application.yaml": FAULTY, "a/.api.yaml": FAULTY}
    project(NO_DOCUMENTS | documents)
    commit_all()
    result = run(Options([*NO_DOCUMENTS, *documents] * hook, changed=hook))
    assert {finding.file for finding in result.findings} == set(documents)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n",
        "null",
        '{"detail":"Not Found"}',
        "<html>502</html>",
        "404 page not found",
        '{"type": "about:blank", "status": 500}',
    ],
)
@pytest.mark.parametrize("name", ["crates.yaml", "crates.json", "openapi.json"])
def test_failed_export_is_a_finding(project, name, text):
    project({"api.yaml": HEAD, name: text if name == "openapi.json" else json.dumps(sample("faulty"))})
    commit_all()
    project({name: text, "untracked/openapi.json": text})
    for options in (Options(), Options([name, "untracked/openapi.json"], changed=True)):
        result = run(options._replace(select=["openapi/structure"]))
        assert {finding.file for finding in result.findings} == {name}
        assert result.fails()


@pytest.mark.parametrize(
    "schema",
    [
        '{"$ref": "part.yaml"}',
        '{"\\u0024ref": "part.yaml"}',
        "{? $ref : part.yaml}",
        "{discriminator: {propertyName: kind, mapping: {a: ./part.yaml}}}",
    ],
)
def test_the_hook_parses_only_documents_that_may_use_a_changed_file(project, monkeypatch, schema):
    loaded, load = [], Reader.load
    monkeypatch.setattr(Reader, "load", lambda self, path: loaded.append(self.name(path)) or load(self, path))
    user = HEAD + f"components: {{schemas: {{Part: {schema}}}}}"
    project({"user.yaml": user, "other.yaml": user.replace(schema, "{$ref: '#/info'}"), "part.yaml": "type: 1"})
    result = run(Options(["part.yaml"], changed=True, select=["openapi/structure"]))
    assert {finding.file for finding in result.findings} == {"part.yaml"}
    assert "other.yaml" not in loaded


def test_reference_to_a_name_beyond_ascii_in_the_c_locale(project, process):
    project({"api.yaml": HEAD + "components: {schemas: {Size: {$ref: größe.yaml}}}", "größe.yaml": "type: integer"})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert process("api.yaml", "--select", "openapi/unresolved-ref", env=os.environ | locale).returncode == 0
