"""JavaScript and TypeScript are read for the rules on clients, and only where that can matter."""

import pytest

from memind_lint import LintError

RULE = "source/client-success-code"
CLIENT = 'export function worked(reply) {\n  return reply.code === "success"\n}\n'
SERVER = 'const express = require("express")\nconst app = express()\napp.get("/open/v1/wind", wind)\n'


@pytest.mark.parametrize("extension", ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"])
def test_every_extension_is_read(found, extension):
    assert found({f"client.{extension}": CLIENT}) == [(RULE, 2)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((name, CLIENT) for name in ("a.min.js", "a.d.ts", "a.test.ts", "a.spec.tsx", "dist/a.js", "vendor/a.js")),
        *((name, CLIENT) for name in ("node_modules/a/a.js", "__tests__/a.ts", ".next/a.js")),
        ("static/index-4f3a.js", 'function a(e){return e.code==="success"};' * 100),
        ("static/main.js", f"{CLIENT}//# sourceMappingURL=main.js.map\n"),
    ],
    ids=lambda value: value[:24],
)
def test_what_nobody_edits_is_passed_over(found, name, text):
    assert found({name: text, "other.ts": "export {}"}) == []


def test_a_long_line_of_data_is_no_bundle(found):
    assert found({"a.ts": f'{CLIENT}const logo = "{"A" * 9000}"\n'}) == [(RULE, 2)]


def test_a_syntax_error_counts_only_where_it_may_hide_a_finding(found, scanned):
    code = scanned({"a.ts": 'if (error.code === "ENOENT") { ((( toast("success")', "b.js": "{% endif %}"})
    assert code.comparisons == []
    assert not code.faults
    assert found({"c.ts": 'function a(reply) { return reply.code === "200" +* }'}) == [("source/syntax", 1)]


@pytest.mark.parametrize("comment", ["// {}", "/* {} */"])
def test_a_comment_covers_its_declaration_and_no_other(found, comment):
    above = comment.format(f"memind-lint: ignore[{RULE}] Another API")
    assert found({"a.ts": f"{above}\n{CLIENT}{CLIENT.replace('worked', 'other')}"}) == [(RULE, 6)]


def test_a_switch_on_an_open_enum(found):
    text = """\
        switch (operation.stage) { case Stage.Queued: break }
        switch (operation.stage) { case "queued": break; default: break }
        switch (shape.kind) { case "circle": break }
        """
    assert found({"a.ts": text}, profile="operations-v2") == [("source/open-enum-default", 1)]


@pytest.mark.parametrize(
    "text",
    [
        SERVER,
        'router.post("/kites", async (req, res) => res.json({}))',
        '@Controller("kites")\nexport class Kites {}',
        "export async function GET(request) {}",
    ],
)
def test_routes_alone_do_not_pass(found, text):
    assert {rule for rule, _ in found({"server.ts": text})} == {"lint/not-checked", "lint/inconclusive"}


def test_calls_and_mocks_are_no_routes(found):
    mock = 'import { rest } from "msw"\nrest.get("/kites", (req, res) => res())'
    assert found({"api.ts": 'api.get("/kites", { params })', "mock.ts": mock}) == []


def test_a_folder_of_bundles_is_refused(found):
    with pytest.raises(LintError, match="nothing to check"):
        found({"a.min.js": CLIENT})


def test_a_commit_is_checked_only_if_its_front_end_files_can_matter(write, command):
    write({"client.ts": CLIENT, "button.tsx": "export const Button = () => <b />", "server.js": SERVER})
    assert command("--changed", "button.tsx").returncode == 0
    done = command("--changed", "client.ts")
    assert RULE in done.stdout
    assert "lint/inconclusive" not in done.stdout  # nobody said that the server is among the sources
