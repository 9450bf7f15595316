"""`memind-lint lsp`, through a real client."""

import json
import subprocess

import pytest
from support.equivalent_documents import SAMPLES
from support.fix_runs import contents, fix, getting
from support.lsp_client import Editor

from memind_lint import lint
from memind_lint.app.options import Options
from memind_lint.app.run import run
from memind_lint.lsp.session import Session
from memind_lint.lsp.tasks import Task

FIELD = "naming/field-case"
USER = "properties:\n  user_name: {type: string}\n"
CONTROLLER = """\
from fastapi import FastAPI

app = FastAPI()


@app.delete("/open/v1/notes", status_code=204)
def clear():
    pass
"""


@pytest.fixture
def start(project):
    editors = []

    def start(files, **options):
        editors.append(Editor(project(files), **options))
        return editors[-1]

    yield start
    for editor in editors:
        assert not any("fail" in message or "Error" in message for message in editor.messages)
        assert editor.leave() == 0


def has(code):
    return lambda codes: code in codes


def lacks(code):
    return lambda codes: code not in codes


def one(editor, name, code):
    (found,) = [one for one in editor.found(name, has(code)) if one.code == code]
    return found


def test_diagnostics_are_the_commands_findings_for_the_unsaved_text(start):
    faulty = (SAMPLES / "faulty.yaml").read_text("utf-8")
    editor = start({"a.yaml": faulty, "other.yaml": "kind: Pod\n"})
    editor.type("other.yaml")
    editor.type("a.yaml")
    told = [(d.range.start.line + 1, d.code, d.message, d.severity == 1) for d in editor.found("a.yaml")]
    assert told == [(f.line, f.rule, f.message, f.severity == "error") for f in lint("a.yaml").findings] != []

    editor.type("a.yaml", faulty + "]")
    (syntax,) = editor.found("a.yaml")
    assert (syntax.code, editor.actions("a.yaml", syntax)) == ("openapi/syntax", [])
    editor.type("a.yaml", "openapi: 9\n")
    assert "Not checked: " in editor.found("a.yaml")[0].message
    editor.type("a.yaml", (SAMPLES / "conforming.yaml").read_text("utf-8"))
    assert editor.found("a.yaml") == []

    editor.type("untitled:Untitled-1", faulty)
    assert len(editor.found("untitled:Untitled-1")) == len(told)
    editor.close("untitled:Untitled-1")
    assert editor.found("untitled:Untitled-1") == []
    assert editor.uri("other.yaml") not in editor.diagnostics


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_follow_the_encoding(start, encoding):
    value = json.loads(getting({"description": "é😀\u2028笔", "properties": {"user_name": {}}}))
    one_line = json.dumps(value, ensure_ascii=False)
    editor = start({"a.json": ""}, encoding=encoding, rich=False)
    assert editor.server.capabilities.position_encoding == encoding
    for text in (one_line, "\ufeff" + one_line, one_line.replace(", ", ",\r\n").replace("{", "{\r", 1)):
        editor.type("a.json", text)
        found = one(editor, "a.json", FIELD)
        assert editor.marked("a.json", found) == '"user_name"'
        editor.replace("a.json", found, '"😀_a": {}, "user_name"')
        marked = [editor.marked("a.json", one) for one in editor.found("a.json") if one.code == FIELD]
        assert marked == ['"😀_a"', '"user_name"']
        editor.type("a.json", text)
        found = one(editor, "a.json", FIELD)
        editor.apply(editor.actions("a.json", found)[0])
        assert editor.text("a.json") == text.replace("user_name", "userName")


def test_a_fragment_is_checked_through_its_document_and_fixed_with_it(start):
    editor = start(
        {"api/a.json": getting({"$ref": "parts/user.yaml"}, example={"user_name": 1}), "api/parts/user.yaml": USER}
    )
    part = "api/parts/user.yaml"
    editor.type(part)
    found = one(editor, part, FIELD)
    editor.found("api/a.json", has("openapi/invalid-example"))

    editor.type(part, USER.replace("string", "integer"))
    editor.found("api/a.json", lacks("openapi/invalid-example"))
    rename = editor.actions(part, found)[0]
    assert (rename.title, rename.is_preferred) == ('Rename to "userName" (may affect clients)', False)
    editor.apply(rename)
    assert editor.found(part) == []
    assert '"userName": 1' in editor.text("api/a.json")
    assert contents()[part].decode() == USER

    editor.close(part)
    assert editor.marked(part, one(editor, part, FIELD)) == "user_name"


def test_no_action_edits_an_installed_package_or_breaks_a_neighbour(start):
    installed, shared = "node_modules/user.yaml", "user.yaml"
    document = getting({"anyOf": [{"$ref": installed}, {"$ref": shared}]})
    editor = start({"a.json": document, "b.json": getting({"$ref": shared}), installed: USER, shared: USER})
    editor.type("a.json")
    assert not editor.actions(installed, one(editor, installed, FIELD))
    assert [action.title.split()[0] for action in editor.actions(shared, one(editor, shared, FIELD))] == ["Suppress"]


def test_fixing_all_is_the_commands_safe_fix(start):
    editor = start({"a.yaml": getting({"properties": {"a_b": {"type": "string", "nullable": True}}}, "3.1.0")})
    editor.type("a.yaml")
    before = editor.text("a.yaml")
    (action,) = editor.actions("a.yaml", editor.found("a.yaml")[0], ["source.fixAll"])
    editor.apply(action)
    fix("a.yaml", unsafe=False)
    assert editor.text("a.yaml") == contents()["a.yaml"].decode() != before


def suppress(editor, name, code):
    (action,) = [one for one in editor.actions(name, one(editor, name, code)) if f"Suppress {code}" in one.title]
    editor.apply(action)
    assert "gives no reason" in one(editor, name, "lint/unused-suppression").message
    assert one(editor, name, code)
    text, cursor = editor.text(name), editor.offset(name, editor.shown.pop().selection.start)
    editor.type(name, f"{text[:cursor]}Old clients need it.{text[cursor:]}")
    editor.found(name, lambda codes: not {code, "lint/unused-suppression"} & set(codes))


def test_a_suppression_works_once_it_has_a_reason(start):
    editor = start({"a.json": getting({"$ref": "user.yaml"}), "user.yaml": USER})
    for name, code in (("user.yaml", FIELD), ("a.json", "errors/common-responses")):
        editor.type(name)
        suppress(editor, name, code)


def test_a_suppression_is_not_written_beside_a_reference(start):
    whole = json.loads(getting({}))
    whole["paths"]["/notes"]["get"]["responses"]["204"] = {"$ref": "#/components/responses/Empty"}
    whole["components"]["responses"] = {"Empty": {"description": "Done"}}
    editor = start({"a.json": json.dumps(whole, indent=2)})
    editor.type("a.json")
    actions = editor.actions("a.json", one(editor, "a.json", "envelope/no-204"), only=["quickfix"])
    editor.apply(next(action for action in actions if action.title.startswith("Suppress")))
    operation = json.loads(editor.text("a.json"))["paths"]["/notes"]["get"]
    assert operation["x-memind-lint-ignore"] == {"envelope/no-204": ""}


def test_hover_gives_the_rules_help(start):
    editor = start({"a.json": getting({"properties": {"user_name": {}}})})
    editor.type("a.json")
    place = one(editor, "a.json", FIELD).range.start
    help = editor.hover("a.json", place).contents.value
    assert lint("a.json").rules[FIELD].summary in help
    assert "```yaml" in help
    place.line = place.character = 0
    assert editor.hover("a.json", place) is None


def test_controller_code_is_checked_without_settings(start):
    editor = start({"app.py": ""})
    editor.type("app.py", CONTROLLER)
    suppress(editor, "app.py", "source/no-204")


def test_code_and_document_are_compared_as_either_is_typed(start):
    settings = 'documents = ["a.json"]\nsources = ["src"]\n'
    text = getting({}).replace("/notes", "/open/v1/notes")
    files = {"memind-lint.toml": settings, "a.json": text, "src/app.py": "", "tools/x.py": CONTROLLER}
    editor = start({f"service/{name}": content for name, content in files.items()})
    editor.type("service/tools/x.py")
    editor.type("service/src/app.py", CONTROLLER)
    editor.type("service/a.json")
    editor.found("service/src/app.py", has("source/undocumented-route"))
    editor.found("service/a.json", lambda codes: {"source/stale-operation", "operation/tags"} <= set(codes))
    editor.type("service/a.json", text.replace('"get"', '"delete"'))
    editor.found("service/src/app.py", lacks("source/undocumented-route"))
    assert editor.uri("service/tools/x.py") not in editor.diagnostics


def test_settings_are_read_again_when_they_change(start, project):
    editor = start({"a.json": getting({"properties": {"user_name": {}}})})
    editor.type("a.json")
    editor.found("a.json", has(FIELD))
    assert editor.watched
    for settings, expected in (
        ("ignore = [", has(None)),
        ('ignore = ["naming"]', lambda codes: not {None, FIELD} & {*codes}),
    ):
        project({"memind-lint.toml": settings})
        editor.changed_on_disk("memind-lint.toml")
        assert editor.found("a.json", expected)


RULE = '''\
from memind_lint.api import Operation, Problem, rule

open(__file__ + ".ran", "w").close()
print("This must not reach the protocol.")


@rule("acme/never")
def never(operation: Operation):
    """No ![image](x) or <b>operation</b> will do."""
    yield Problem(operation, "No")
'''


@pytest.mark.parametrize("options", [None, {"pythonRules": "false"}, {"pythonRules": True}])
def test_python_rules_run_only_if_the_editor_allows_it(start, options):
    files = {"a.json": getting({}), "rules/r.py": RULE, "memind-lint.toml": 'rule-paths = ["rules"]'}
    editor, is_allowed = start(files, options=options), options == {"pythonRules": True}
    editor.type("a.json")
    found = editor.found("a.json")
    editor.actions("a.json", found[0], ["source.fixAll"])
    assert ("acme/never" in [one.code for one in found]) == ("rules/r.py.ran" in contents()) == is_allowed
    assert any("pythonRules" in message for message in editor.messages) != is_allowed
    if is_allowed:
        help = editor.hover("a.json", one(editor, "a.json", "acme/never").range.start).contents.value
        assert r"!\[image\](x) or \<b\>" in help


def test_no_suppression_is_written_into_a_string(start):
    editor = start({"app.py": CONTROLLER.replace("def clear():\n    pass", 'def clear(note="""a\nb"""):\n    pass')})
    editor.type("app.py")
    assert editor.actions("app.py", one(editor, "app.py", "source/no-204")) == []


def test_diagnostics_are_cleared_only_under_a_name_that_a_file_no_longer_has(start):
    editor = start({"a.json": getting({"properties": {"user_name": {}}})})
    editor.type("a.json")
    editor.found("a.json", has(FIELD))
    editor.type("a.json", editor.text("a.json") + "\n")
    editor.found("a.json", has(FIELD))
    assert all(count for _, count in editor.published)  # an empty list in between would make them flicker

    try:
        (editor.folder / "link.json").symlink_to("a.json")
    except OSError:
        pytest.skip("this account may not make symlinks")
    editor.type("link.json")
    editor.found("link.json", has(FIELD))
    assert editor.diagnostics[editor.uri("a.json")].diagnostics in ([], ())


ROUTER = """\
from fastapi import APIRouter

router = APIRouter()


@router.delete("/notes", status_code=204)
def clear():
    pass
"""
MAIN = """\
from fastapi import FastAPI
from notes import router

app = FastAPI()
app.include_router(router, prefix="/open/v1")
"""


@pytest.mark.parametrize("root_settings", [None, 'sources = ["."]\n'])
def test_code_in_several_services_gets_what_the_hook_and_the_command_report(start, project, root_settings):
    files = {
        f"{service}/{name}": text
        for service in ("plain", "listed", "lenient")
        for name, text in (("main.py", MAIN), ("notes.py", ROUTER))
    }
    files["listed/memind-lint.toml"] = 'sources = ["."]\n'
    files["lenient/memind-lint.toml"] = '[severity]\n"source/no-204" = "warning"\n'
    project({"memind-lint.toml": root_settings} if root_settings else {})
    subprocess.run(["git", "init", "-q"], check=True)
    editor = start(files)
    for name in files:
        if name.endswith(".py"):
            editor.type(name)
            told = [(one.range.start.line + 1, one.code, one.severity == 1) for one in editor.found(name)]
            assert name.endswith("main.py") or (7, "source/no-204", "lenient" not in name) in told
            for result in (run(Options([name], changed=True)), lint(sources=".")):
                assert told == [(f.line, f.rule, f.severity == "error") for f in result.findings if f.file == name]


def test_a_document_follows_the_settings_that_list_it_from_another_folder(start):
    settings = 'documents = ["../specs/a.json"]\n[severity]\nnaming = "warning"\n'
    editor = start(
        {"service/memind-lint.toml": settings, "specs/a.json": getting({"$ref": "user.yaml"}), "specs/user.yaml": USER}
    )
    editor.type("specs/a.json")
    assert one(editor, "specs/user.yaml", FIELD).severity == 2
    editor.close("specs/a.json")
    editor.type("specs/user.yaml")
    assert one(editor, "specs/user.yaml", FIELD).severity == 2


def test_the_faulty_settings_of_one_service_leave_another_checked(start):
    editor = start({"a/memind-lint.toml": "ignore = [", "b/memind-lint.toml": "", "b/app.py": CONTROLLER})
    editor.type("b/app.py")
    editor.found("b/app.py", has("source/no-204"))


def test_an_editor_is_not_asked_for_what_it_says_it_lacks(start):
    editor = start({"a.json": getting({"properties": {"user_name": {}}})}, supports=False)
    editor.type("a.json")
    actions = editor.actions("a.json", one(editor, "a.json", FIELD))
    assert [action.command for action in actions if action.title.startswith("Suppress")] == [None]
    assert not editor.watched


def test_a_long_document_has_the_saved_files_findings_after_each_edit(project):
    def shown(findings):
        return [(one.line, one.column, one.end_column, one.rule, one.message) for one in findings]

    text = (SAMPLES / "faulty.yaml").read_text("utf-8")
    padding = "".join(f"  key{number}:\n    text: {'word ' * 20}\n" for number in range(100))
    text = f"x-before:\n{padding}{text}x-behind:\n{padding}"
    file, session = project({"a.yaml": text}).resolve() / "a.yaml", Session()
    for old, new in [("", ""), ("key3:", "key3: #\n\n"), ("summary:", "summery:"), ("key7:", "key8:"), ("get:", "[")]:
        file.write_text(text := text.replace(old, new, 1), "utf-8", newline="")
        session.edit(str(file), text)
        session.run(*session.stale)
        assert shown(one for one, _ in session.findings_in(str(file))) == shown(lint([file]).findings) != []


def test_findings_for_an_earlier_text_are_not_shown(project):
    text = getting({"properties": {"user_name": {}}})
    path, session = str(project({"a.json": text}) / "a.json"), Session()
    session.edit(path, text)
    session.run(*session.tasks[path])
    assert FIELD in {finding.rule for finding, _ in session.findings_in(path)}
    session.edit(path, "\n" + text)
    assert not list(session.findings_in(path))


def test_settings_where_the_server_was_started_do_not_reach_a_stray_file(project, tmp_path):
    project({"memind-lint.toml": 'ignore = ["naming"]'})
    (stray := tmp_path.resolve() / "a.json").write_text(getting({"properties": {"user_name": {}}}))
    session = Session()
    session.edit(str(stray), stray.read_text())
    assert session.tasks[str(stray)] == [Task(str(stray.parent), (str(stray),))]
