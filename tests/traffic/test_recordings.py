"""Reading recordings: where they come from, where findings point, and what is untidy in them."""

import base64
import copy
import gzip
import json
import os
import random

import pytest
from support.recordings import CODE, NOTES, document, failed, get, har, ok
from support.repositories import git

from memind_lint import LintError, lint
from memind_lint.app.options import Options
from memind_lint.app.run import run

SOUND, BARE = get(NOTES, ok(None)), get(NOTES + "/7", {"title": "A"})


def rules(result):
    return [finding.rule for finding in result.findings]


def with_content(content, status=200, **headers):
    """A sound exchange, and a second one with this content."""
    value = json.loads(har(SOUND, get(NOTES + "/7", "", status)))
    pairs = [{"name": name.replace("_", "-"), "value": text} for name, text in headers.items()]
    value["log"]["entries"][1]["response"].update(content={"mimeType": "application/json", **content}, headers=pairs)
    return json.dumps(value)


def encoded(content):
    return {"text": base64.b64encode(content).decode(), "encoding": "base64"}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("is_ascii", [True, False])
def test_a_finding_points_at_the_value_within_the_body(project, indent, is_ascii):
    body = "\ufeff" + json.dumps(ok('é\\"\n😀', timestamp="noon"), indent=indent, ensure_ascii=False)
    text = json.dumps(json.loads(har(SOUND, get(NOTES, body))), indent=indent, ensure_ascii=is_ascii)
    project({"run.har": text})
    (finding,) = lint(traffic="run.har").findings
    assert text.split("\n")[finding.line - 1][finding.column - 1 : finding.end_column - 1] == r"\"noon\""
    assert finding.pointer == "/log/entries/1/response/content/text"


def test_one_fault_in_several_files_is_one_finding_that_names_its_tests(project):
    tests = [{**BARE, "comment": f"tests/test_notes.py::test_{name}"} for name in "abcde"]
    project({"runs/1.har": har(*tests[:2], tests[0]), "runs/deep/2.HAR": har(*tests[2:]), "runs/notes.txt": ""})
    (finding,) = lint(traffic="runs").findings
    names = "tests/test_notes.py::test_a, tests/test_notes.py::test_b, tests/test_notes.py::test_c and 2 others"
    assert finding.message.startswith(f"GET /open/v1/notes/{{id}} answered 200 (6 times in {names}): ")


def test_a_folder_is_read_though_git_ignores_its_recordings(project):
    project({".gitignore": "*.har\n", "runs/1.har": har(BARE)})
    git("init")
    assert rules(lint(traffic="runs")) == ["traffic/envelope"]


def test_the_settings_list_recordings_and_exclude_paths(project):
    settings = 'traffic = ["run.har"]\nexclude-paths = ["/open/v1/old/**"]\n'
    project({"memind-lint.toml": settings, "run.har": har(BARE, get("/open/v1/old/1", []))})
    result = lint()
    assert rules(result) == ["traffic/envelope"]
    assert result.skipped["request(s) in exclude-paths"] == 1


def test_what_a_project_allows_in_its_document_it_may_answer(project):
    project({"run.har": har({"request": f"DELETE {NOTES}/7", "status": 204}, get(NOTES, {"code": 0, **ok(1)}))})
    assert rules(lint(traffic="run.har", select="traffic")) == ["traffic/envelope"] * 2
    project({"memind-lint.toml": 'ignore = ["envelope/no-204", "envelope/business-code"]\n'})
    assert rules(lint(traffic="run.har")) == []


def test_an_operation_is_judged_by_its_documents_profile(project):
    settings = 'documents = ["jobs.json"]\ntraffic = ["run.har"]\n[profiles]\n"jobs.json" = "operations-v2"\n'
    recorded = har(get("/v2/notes", []), get(NOTES, []))
    project({"memind-lint.toml": settings, "jobs.json": document().replace("/open/v1", "/v2"), "run.har": recorded})
    (finding,) = lint(select="traffic/envelope").findings
    assert finding.message.startswith(f"GET {NOTES} answered")


def test_a_hook_checks_recordings_only_when_they_change(project):
    project({"memind-lint.toml": 'traffic = ["run.har"]\n', "run.har": har(BARE), "README.md": ""})
    assert rules(run(Options(["run.har"], changed=True))) == ["traffic/envelope"]
    assert rules(run(Options(["README.md"], changed=True))) == []
    os.remove("run.har")
    assert rules(run(Options(["README.md"], changed=True))) == []


def test_a_recording_is_not_taken_for_a_document(project):
    project({"run.har": har(SOUND)[:-9]})
    with pytest.raises(LintError, match="put --traffic before it"):
        lint("run.har")


def test_a_recording_may_be_a_buffer(project):
    assert rules(run(Options(traffic=["tests.har"], buffers={"tests.har": har(BARE)}))) == ["traffic/envelope"]


@pytest.mark.parametrize("documents", [[], ["openapi.json"]])
def test_a_finding_names_the_handler_and_a_hidden_route_needs_no_document(project, documents):
    recorded = har(get(NOTES + "/shopping", []), get("/open/v1/debug", ok(1)))
    project({"app.py": CODE, "openapi.json": document(), "run.har": recorded})
    (finding,) = lint(documents, sources="app.py", traffic="run.har", select="traffic").findings[-1:]
    assert (finding.rule, finding.related.label, finding.related.line) == ("traffic/envelope", 'handler "read_note"', 7)
    assert "shopping" not in finding.message


def test_the_summary_says_what_was_never_seen(project, command):
    project({"openapi.json": document(), "run.har": har(get(NOTES + "/7", failed("not_found"), 404), SOUND)})
    done = command("openapi.json", "--traffic=run.har", "--select=traffic", "--format=json")
    summary = json.loads(done.stdout)["summary"]
    assert summary["notes"] == [
        "The traffic reached 2 of 3 operations and 2 of 4 documented responses.",
        "Operations never seen: POST /open/v1/notes.",
        "Statuses never seen: GET /open/v1/notes/{noteId} (200).",
    ]
    assert [(one["seen"], one["never"]) for one in summary["seen"]] == [
        (["404"], ["200"]),
        (["200"], []),
        ([], ["200"]),
    ]


def test_what_is_left_out_is_counted(project):
    others = [get("/app.js", ""), get(NOTES, "", 0), get(NOTES, "", 304), get("https://maps.example/open/v1/a", [])]
    project({"openapi.json": document(), "run.har": har(SOUND, *others)})
    result = lint("openapi.json", traffic="run.har", select="traffic")
    assert (rules(result), result.checked["exchange"]) == ([], 1)
    assert sorted(noun for noun, number in result.skipped.items() if number == 1) == [
        "redirected, HEAD or OPTIONS request(s)",
        "request(s) outside the contract",
        "request(s) that got no answer",
        "request(s) to other hosts",
    ]


def test_without_prefixes_the_busiest_host_is_the_api(project):
    jobs = [get(f"https://api.example/v2/{name}", {}, 202) for name in ("a", "b")]
    project({"run.har": har(*jobs, get("https://ads.example/x", {}, 202), get("https://api.example/a.json", {}, 202))})
    found = lint(traffic="run.har", profile="operations-v2").findings
    assert [one.message[:9] for one in found] == ["GET /v2/a", "GET /v2/b"]


@pytest.mark.parametrize(
    ("recorded", "expected"),
    [
        (with_content(encoded(b"[]")), "traffic/envelope"),
        (with_content(encoded(gzip.compress(b"[]"))), "traffic/envelope"),
        (with_content(encoded(b'["\xe9"]'), Content_Type="application/json; charset=latin1"), "traffic/envelope"),
        (with_content({"text": '{"data": ', "size": 9}), "traffic/envelope"),
        (with_content({"size": 0}, 500, Content_Length="0"), "traffic/envelope"),
        (with_content({"size": 90, "mimeType": "text/html"}, 502), "traffic/envelope"),
        (with_content({"text": "[]", "mimeType": "x-unknown"}), "traffic/envelope"),
        (with_content({"size": 90}), "lint/not-checked"),
        (with_content({"size": 0, "text": ""}, Content_Length="90"), "lint/not-checked"),
        (with_content({"text": '{"data": ', "size": 2_000_000}), "lint/not-checked"),
        (with_content({"text": "é?", "encoding": "base64"}), "lint/not-checked"),
        (with_content({"text": "\x1b\x02"}, Content_Encoding="br"), "lint/not-checked"),
    ],
    ids=range(12),
)  # fmt: skip
def test_a_fault_of_the_server_is_told_from_one_of_the_recorder(project, recorded, expected):
    project({"run.har": b"\xef\xbb\xbf" + recorded.encode()})
    assert rules(lint(traffic="run.har")) == [expected]


def test_a_recording_in_which_nothing_could_be_judged_fails(project):
    project({"blind.har": har(get(NOTES, "", headers={"Content-Length": 9})), "run.har": har(SOUND)})
    assert rules(lint(traffic="blind.har")) == ["lint/inconclusive"]
    project({"bare.yaml": "name: bare\nrules: {openapi: on}\n"})
    assert rules(lint(traffic="run.har", profile="bare.yaml")) == ["lint/inconclusive"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "run.har is no HAR recording: it is empty"),
        ("token: [", "run.har is no HAR recording: it is not JSON"),
        (har(SOUND)[:-9], "on line 1, this is not valid JSON: the file ends too early"),
        ("[]", 'it has no list "log.entries"'),
        (har(), "run.har has no exchange under the contract; it holds no entries"),
        (har(get("/api/a", [])), 'only 1 request outside the contract; the contract covers "/open/v<n>/"'),
        (har(get(NOTES, "", 0)), "only 1 request that got no answer"),
        ('{"log": {"entries": [3]}}', "only 1 request without a method and a URL"),
        ("[" * 300 + "]" * 300, "run.har nests deeper than the limit"),
        (har(get(NOTES, "[" * 300 + "]" * 300)), "entry 1 of run.har nests deeper than the limit"),
    ],
    ids=range(10),
)
def test_a_file_with_nothing_to_check_is_refused_with_the_cause(project, command, text, cause):
    project({"run.har": text, "sound.har": har(SOUND)})
    done = command("--traffic=sound.har", "--traffic=run.har")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_no_damage_to_an_entry_crashes_the_run(project):
    draw = random.Random(15)
    page = {"items": [1], "page": {"page": 1, "pageSize": 2, "totalItems": 1, "totalPages": 1, "hasNext": True}}
    bodies = [ok(page), ok({"createdAt": 10**9, "operationId": "a", "status": "accepted", "mode": "a"}), failed("x")]
    junk = [None, True, 0, -1, 1e308, 10**30, "", "x", "http://[", "\ud800", [], [None], {}, {"name": 1}, [[{}]]]

    def damaged(value):
        if draw.random() < 0.04:
            return copy.deepcopy(draw.choice(junk))
        if isinstance(value, dict):
            return {key: damaged(one) for key, one in value.items() if draw.random() > 0.03}
        return list(map(damaged, value)) if isinstance(value, list) else value

    sent = {"sent": {"page": 2}, "sent-headers": {"X-Request-Id": "a"}, "comment": "a"}
    exchanges = [
        get(f"{NOTES}/{path}?page=1", damaged(draw.choice(bodies)), draw.choice([200, 202, 400]), **sent)
        for path in ["7", "a/b"] * 750
    ]  # fmt: skip
    value = json.loads(har(*exchanges))
    value["log"]["entries"] = list(map(damaged, value["log"]["entries"]))
    project({"openapi.json": document({"type": "string"}), "run.har": json.dumps(value)})
    assert len(set(rules(lint("openapi.json", traffic="run.har", select="traffic")))) == 9


def test_a_folder_without_recordings_is_refused(project):
    project({"runs/a.json": "{}"})
    with pytest.raises(LintError, match=r"no \.har file in runs"):
        lint(traffic="runs")


def test_compressed_bodies_count_together_towards_the_size_limit(project, monkeypatch):
    monkeypatch.setattr("memind_lint.har.file.MAX_BYTES", 1500)
    value = json.loads(with_content(encoded(gzip.compress(json.dumps(ok("a" * 1000)).encode()))))
    entries = value["log"]["entries"]
    download = copy.deepcopy(entries[1])
    download["response"]["content"]["mimeType"] = "application/gzip"
    entries.append(download)
    project({"run.har": json.dumps(value)})
    assert not lint(traffic=["run.har"]).findings
    entries.append(entries[1])
    project({"run.har": json.dumps(value)})
    with pytest.raises(LintError, match=r"run\.har has compressed bodies that together pass the limit"):
        lint(traffic=["run.har"])


def test_only_a_success_shows_that_a_word_in_the_path_is_an_id(project):
    project({"run.har": har(get(NOTES + "/draft", {"noteId": "draft"}), get(NOTES + "/old", {"noteId": "old"}, 404))})
    routes = [finding.message.partition(" answered")[0] for finding in lint(traffic=["run.har"]).findings]
    assert routes == [f"GET {NOTES}/{{id}}", f"GET {NOTES}/old"]


def test_an_address_without_a_path_and_headers_of_the_wrong_type_are_read(project):
    value = json.loads(har(SOUND, SOUND))
    first, second = value["log"]["entries"]
    first["request"]["url"] = "http://localhost"
    second["response"]["headers"] += [{"name": "Age", "value": 5}, {"value": "a"}, None]
    project({"run.har": json.dumps(value)})
    result = lint(traffic=["run.har"])
    assert not result.findings
    assert list(result.skipped) == ["request(s) outside the contract"]
