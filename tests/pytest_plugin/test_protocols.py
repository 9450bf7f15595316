"""What the recorder makes of calls that the usual clients do not make."""

import importlib
import sys
from io import BytesIO

import pytest

from memind_lint.pytest_plugin.import_watcher import ImportWatcher
from memind_lint.pytest_plugin.protocols import recording_wsgi
from memind_lint.pytest_plugin.recorder import Recorder


def recorded(status="200 OK", headers=(), **environ):
    def app(environ, start_response):
        start_response(status, list(headers))
        return [b"{}"]

    recorder = Recorder()
    list(recording_wsgi(app, recorder)({"REQUEST_METHOD": "GET", "PATH_INFO": "/a", **environ}, lambda *given: None))
    return recorder.exchanges[0].as_har()


def test_without_a_host_header_the_servers_name_is_the_host():
    assert recorded(SERVER_NAME="api")["request"]["url"] == "http://api/a"


def test_a_closed_request_body_is_left_alone():
    (body := BytesIO(b"{}")).close()
    assert "postData" not in recorded(**{"wsgi.input": body})["request"]


@pytest.mark.parametrize(
    ("status", "headers", "is_kept"),
    [
        ("200 OK", [], True),
        ("200 OK", [("Content-Type", "text/csv")], False),
        ("500 Error", [("Content-Type", "text/html")], True),
    ],
)
def test_a_body_is_kept_only_if_a_rule_may_read_it(status, headers, is_kept):
    assert ("text" in recorded(status, headers)["response"]["content"]) == is_kept


def test_a_folder_named_like_a_client_is_imported_as_it_would_be(tmp_path, monkeypatch):
    (tmp_path / "some_client").mkdir()
    imported = []
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(
        sys, "meta_path", [ImportWatcher(["some_client"], lambda *one: imported.append(one)), *sys.meta_path]
    )
    assert list(importlib.import_module("some_client").__path__) == [str(tmp_path / "some_client")]
    del sys.modules["some_client"]
    assert not imported
