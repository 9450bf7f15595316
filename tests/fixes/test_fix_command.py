"""`--fix` and `--diff` as they meet files, settings and the other options."""

import codecs
import os
import re
import subprocess

import pytest
from fixing import contents, fix, getting, read, ref

from memind_lint import LintError
from memind_lint.app import fix_run
from memind_lint.fix import drafts

NOTES = """\
openapi: 3.1.0  # naïve 😀
info: {title: Notes, version: "1"}
paths:
  /notes:
    get:
      description: Deprecated, as of today.
      responses:
        "200":
          description: Ok
          content:
            application/json:
              schema:
                properties:
                  user_name: {type: string}  # who
"""
FLAGGED = NOTES.replace("today.\n", "today.\n      deprecated: true\n")
FLAG = "versioning/deprecated-flag"
TWO = ["--select", f"{FLAG},naming/field-case"]


def test_the_report_counts_what_each_option_then_fixes(project, command):
    folder = project({"a.yaml": NOTES})
    assert "1 finding can be fixed with --fix, and 1 more with --unsafe-fixes." in command(*TWO).stdout
    done = command(*TWO, "--fix")
    assert (done.returncode, (folder / "a.yaml").read_text("utf-8")) == (1, FLAGGED)
    assert f"Fixed 1 finding in 1 file: 1 {FLAG}." in done.stdout
    assert command(*TWO, "--fix", "--unsafe-fixes").returncode == 0
    assert (folder / "a.yaml").read_text("utf-8") == FLAGGED.replace("user_name", "userName")


def test_the_diff_writes_nothing_and_is_what_fix_does(project, command):
    project({"a.yaml": NOTES, "b/b.json": getting({"properties": {"a_b": {}}})})
    before = contents()
    done = command("--diff", "--unsafe-fixes", "--update-baseline")
    assert (done.returncode, contents()) == (1, before)
    assert re.search(r"Would fix \d+ findings in 2 files", done.stderr)
    subprocess.run(["git", "apply"], input=done.stdout.encode(), check=True)
    patched = contents()
    again = command("--diff", "--unsafe-fixes")
    assert (again.returncode, again.stdout) == (0, "")
    project(before)
    fix()
    assert contents() == patched


def test_the_diff_of_what_does_not_parse_is_no_pass(project, command):
    project({"a.yaml": NOTES + "]"})
    done = command("--diff")
    assert (done.returncode, done.stdout) == (1, "")
    assert "not valid YAML" in done.stderr


def test_standard_input_gives_a_patch_and_cannot_be_written(project, command):
    assert "+      deprecated: true\n" in command("-", "--diff", input=NOTES).stdout
    done = command("-", "--fix", input=NOTES)
    assert (done.returncode, contents()) == (2, {})
    assert "use --diff" in done.stderr


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
        (b"", "utf-16-le"),
    ],
)
def test_encoding_and_line_ends_survive(project, mark, encoding, newline):
    project({"a.yaml": mark + NOTES.replace("\n", newline).encode(encoding)})
    fix(select=[FLAG])
    assert contents() == {"a.yaml": mark + FLAGGED.replace("\n", newline).encode(encoding)}


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and modes")
def test_a_symlink_and_the_mode_survive(project):
    folder = project({"real/a.yaml": NOTES})
    (folder / "real/a.yaml").chmod(0o640)
    (folder / "link.yaml").symlink_to("real/a.yaml")
    fix("link.yaml", select=[FLAG])
    assert (folder / "link.yaml").is_symlink()
    assert ((folder / "real/a.yaml").stat().st_mode & 0o777, contents()["real/a.yaml"].decode()) == (0o640, FLAGGED)


def test_a_read_only_file_is_skipped_and_the_others_are_fixed(project):
    (project({"a.yaml": NOTES, "b.yaml": NOTES}) / "a.yaml").chmod(0o444)
    assert fix(select=[FLAG]).notes[-1] == f"Not fixed, since a.yaml is read-only: {FLAG} at a.yaml:6:7."
    assert contents() == {"a.yaml": NOTES.encode(), "b.yaml": FLAGGED.encode()}


def test_a_file_that_changed_meanwhile_is_not_overwritten(project, monkeypatch):
    def write_after_a_save(made):
        project({"a.yaml": NOTES + "# saved\n"})
        drafts.write_together(made)

    project({"a.yaml": NOTES})
    monkeypatch.setattr(fix_run, "write_together", write_after_a_save)
    result = fix(select=[FLAG])
    assert "a.yaml changed while it was being fixed" in result.notes[-1]
    assert (len(result.findings), contents()["a.yaml"].decode()) == (1, NOTES + "# saved\n")


def sharing(*names, example=None):
    text = getting({"$ref": "user.yaml"}, example=example or {"user_name": "a"})
    return {"user.yaml": "required: [user_name]\nproperties: {user_name: {}}\n", **dict.fromkeys(names, text)}


def test_a_failed_write_leaves_no_half_of_a_fix(project, monkeypatch):
    write, calls = drafts.write_atomically, []

    def fail_second(path, chunks):
        calls.append(path)
        if len(calls) == 2:
            raise LintError("no space")
        write(path, chunks)

    project(sharing("a.json"))
    before = contents()
    monkeypatch.setattr(drafts, "write_atomically", fail_second)
    with pytest.raises(LintError, match="no space"):
        fix(select=["naming"])
    assert contents() == before


def test_a_shared_fragment_is_renamed_in_every_document(project):
    project(sharing("a.json", "b.json"))
    assert fix(select=["naming", "openapi"]).findings == []
    assert not any(b"user_name" in content for content in contents().values())


def test_a_fragment_stays_if_a_document_outside_the_run_shares_it(project):
    project(sharing("a.json", "b.json"))
    before = contents()
    assert "also change b.json" in fix("a.json", select=["naming"]).notes[-1]
    assert contents() == before


@pytest.mark.parametrize("damage", ["", "]"])
def test_a_document_in_another_folder_counts_even_if_it_does_not_parse(project, damage):
    files = sharing("a.json")
    text = files.pop("a.json").replace("user.yaml", "../user.yaml")
    project({**files, "a/a.json": text, "b/b.json": text + damage, ".git/HEAD": ""})
    before = contents()
    assert "also change b/b.json" in fix("a/a.json", select=["naming"]).notes[-1]
    assert contents() == before


def test_only_what_another_document_takes_from_a_root_stays(project):
    schemas = {"Taken": {"properties": {"a_b": {}}}, "Own": {"properties": {"c_d": {}}}}
    root = getting({"allOf": [ref("Taken"), ref("Own")]}, schemas=schemas)
    project({"a.json": root, "b.json": getting({"$ref": "a.json#/components/schemas/Taken"}), ".git/HEAD": ""})
    assert "also change b.json" in fix("a.json", select=["naming"]).notes[-1]
    assert contents()["a.json"].decode() == root.replace("c_d", "cD")


def test_a_patch_that_reaches_above_the_current_folder_applies_from_the_top(project, command, monkeypatch):
    files = sharing("a.json")
    folder = project({"a/a.json": files.pop("a.json").replace("user.yaml", "../user.yaml"), **files})
    subprocess.run(["git", "init", "-q"], check=True)
    monkeypatch.chdir("a")
    done = command("--diff", "--unsafe-fixes", "--select", "naming")
    assert f"Apply the patch in {folder}." in done.stderr
    subprocess.run(["git", "apply"], input=done.stdout.encode(), check=True, cwd=folder)
    assert "userName" in (folder / "user.yaml").read_text("utf-8")


def test_workers_fix_what_one_process_does(project, monkeypatch):
    files = {**sharing("a.json", "b.json"), "c.yaml": NOTES, "d.yaml": "openapi: 3.1.0\n]"}
    project(files)
    alone, fixed = fix(), contents()
    project(files)
    monkeypatch.setattr(fix_run, "_BYTES_PER_WORKER", 100)
    assert (fix(parallel=True).notes, contents()) == (alone.notes, fixed)


def test_a_run_that_cannot_be_done_writes_nothing(project):
    project({"a.yaml": NOTES, "b.yaml": "no: document\n"})
    with pytest.raises(LintError, match="not an OpenAPI document"):
        fix("a.yaml", "b.yaml")
    assert contents()["a.yaml"].decode() == NOTES


def test_a_shared_fragment_stays_if_one_document_has_no_objection(project):
    files = sharing("a.json", "b.json")
    files["b.json"] = files["b.json"].replace("/notes", "/legacy")
    project({**files, "memind-lint.toml": 'exclude-paths = ["/legacy"]'})
    before = contents()
    assert "another document uses" in fix(select=["naming"]).notes[-1]
    assert contents() == before


def test_a_shared_operation_is_not_tied_to_one_of_its_documents(project):
    root = "openapi: 3.1.0\npaths: {/notes: {$ref: notes.yaml}}\n"
    project({"a.yaml": root, "b.yaml": root, "notes.yaml": "get: {description: Deprecated., responses: {200: {}}}\n"})
    assert "need different ones" in fix(select=["errors", FLAG]).notes[-1]
    assert read("notes.yaml") == {"get": {"description": "Deprecated.", "deprecated": True, "responses": {"200": {}}}}


def test_an_alias_is_skipped_and_not_offered(project, command):
    text = NOTES.replace("get:", "get: &shared") + "  /more: {get: *shared}\n"
    project({"a.yaml": text})
    assert "can be fixed" not in command(*TWO).stdout
    assert "since it goes through a YAML alias" in command(*TWO, "--fix", "--unsafe-fixes").stdout
    assert contents()["a.yaml"].decode() == text


def test_baselined_findings_stay_and_so_does_what_holds_them(project):
    def nested(inner, **others):
        return getting({"properties": {"user_info": {"properties": inner}, **others}})

    project({"a.json": nested({"id": {}}), "memind-lint.toml": 'baseline = "known.json"'})
    fix(select=["naming/identifier"], update_baseline=True)
    project({"a.json": nested({"id": {}}, a_b={})})
    assert "it would add a finding of naming/identifier" in fix(select=["naming"]).notes[-1]
    assert contents()["a.json"].decode() == nested({"id": {}}, aB={})

    fix(select=["naming"], update_baseline=True)
    assert fix(select=["naming"]).notes[-1] == "Nothing was fixed."


def test_a_fix_that_a_team_rule_forbids_is_left_out(project):
    rule = "id: acme/no-503\nsummary: No 503.\nfor: response\nrequire: {status: {matches: '^2'}}\nmessage: No.\n"
    project({"a.yaml": NOTES, "rules/r.yaml": rule, "memind-lint.toml": 'rule-paths = ["rules"]'})
    assert "it would add a finding of acme/no-503" in fix(select=["acme", "errors", FLAG]).notes[-1]
    assert contents()["a.yaml"].decode() == FLAGGED
