"""A ruleset's own functions, and the limits of the sandbox."""

import pytest

from memind_lint import LintError


@pytest.fixture
def run(check):
    """Runs a function on `info`, and gives its messages."""

    def run(source, files=None, given="$.info"):
        ruleset = {"functions": ["own"], "rules": {"own": {"given": given, "then": {"function": "own"}}}}
        check(ruleset, {"functions/own.js": source, **(files or {})})
        return [finding.message for finding in check.result.findings]

    return run


def telling(expression):
    return f"module.exports = (value, options, context) => [{{ message: String({expression}) }}];"


@pytest.mark.parametrize(
    "source",
    [
        "module.exports = function ({ title }) { return [{ message: title }] }",
        "exports.default = async ({ title }) => [{ message: title }]",
        "export default ({ title }) => [{ message: title }]",
        "import * as all from './a.js'\nexport default function named(info) { return all.tell(info) }",
        "import {\n  tell as say, // renamed\n} from './a';export{say as default}",
        "import tell from 'teller'; export default tell",
        "module.exports = require('@stoplight/teller')",
        "export { tell as default } from '../functions/a.js'",
        "const { key } = require('./key.json'); module.exports = (info) => [{ message: info[key] }]",
    ],
)
def test_a_function_is_a_module_of_either_kind(run, source):
    files = {
        "functions/a.js": "export const tell = ({ title }) => [{ message: title }];",
        "functions/key.json": '{"key": "title"}',
        "node_modules/@stoplight/teller.js": "module.exports = require('teller');",
        "node_modules/teller/index.js": "module.exports = ({ title }) => [{ message: title }];",
    }
    assert run(source, files) == ["Notes"]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("context.documentInventory.resolved.paths['/notes'].get.responses[200].description", "The notes."),
        ("Object.keys(context.document.data.paths['/notes'].get.responses[200])", "$ref"),
        ("context.document.formats.has(require('@stoplight/spectral-formats').oas3_0)", "true"),
        ("context.documentInventory.findAssociatedItemForPath(['paths', '/notes', 'get', 'responses', 200], 1).path",
         "components,responses,Notes"),
        ("require('@stoplight/spectral-functions').pattern('A', { notMatch: /a/i }).length", "1"),
        ("new URL('https://Shop.test:443/a?b').origin + ['b', 'A', 'a'].sort((a, b) => a.localeCompare(b))",
         "https://shop.test" + "a,A,b"),
        ("['../c', '#d', '//e.test', '?f'].map((one) => new URL(one, 'https://a.test/a/b/?q'))",
         "https://a.test/a/c,https://a.test/a/b/?q#d,https://e.test/,https://a.test/a/b/?f"),
        ("new URL('#/a', new URL('/b', 'resolve://'))", "resolve:///b#/a"),
        ("context.document.parserResult.data.info.title", "Notes"),
        ("[typeof ask, typeof std, typeof os, Object.keys(process.env).length, console.log('unseen')]",
         "undefined,undefined,undefined,0,"),
    ],
)  # fmt: skip
def test_a_function_has_what_spectral_gives_it_and_no_more(run, expression, message):
    assert run(telling(expression)) == [message]


def test_a_function_is_called_on_each_route_to_a_shared_value(run):
    assert run(telling("context.path[2]"), given="$.paths..schema") == ["get", "post"]


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (telling("require('fs')"), 'imports "fs"'),
        (telling("require('../api.yaml')"), 'imports "../api.yaml"'),
        (telling("require('../../outside.json')"), 'imports "../../outside.json"'),
        (telling("require('./' + 'key.json')"), 'imports "./key.json"'),
        ("module.exports = () => import('./key.json')", "could not load module"),
        ("module.exports = () => { try { fetch('/') } catch {} }", "no files, network"),
        (telling("value.none.at"), r"own.js: TypeError.*\(at #/info\); correct the function"),
        ("module.exports = () => new Promise(() => {})", "never settles"),
        ("module.exports = () => 5", "TypeError"),
        ("module.exports = {}", "exports no function"),
        ("module.exports = (", "SyntaxError"),
        ("const again = () => again(); module.exports = again", "call stack"),
        ("module.exports = () => { const all = []; for (;;) all.push(new Array(1e6).fill(0)) }", "more than 32 MB"),
    ],
)
def test_what_a_function_may_not_or_cannot_do_stops_the_run(run, project, monkeypatch, source, told):
    monkeypatch.setattr("memind_lint.spectral.sandbox._BYTES", 32 << 20)
    monkeypatch.setattr("memind_lint.spectral.sandbox._SECONDS", 60)  # on a busy machine, time must not run out first
    (project({"functions/key.json": "{}"}).parent / "outside.json").write_text("{}")
    with pytest.raises(LintError, match=told):
        run(source)


@pytest.mark.parametrize(
    "body",
    ["for (;;) try { for (;;); } catch {}", "Array.prototype.join.call({ length: 2 ** 50 }, '')", "await 0; for (;;);"],
)
def test_a_function_that_never_returns_is_ended(run, monkeypatch, body):
    monkeypatch.setattr("memind_lint.spectral.sandbox._SECONDS", 1)
    with pytest.raises(LintError, match="ran for more than"):
        run(f"module.exports = async () => {{ {body} }}")


def test_without_the_engine_the_run_stops_even_if_nothing_matches(run, monkeypatch):
    monkeypatch.setattr("memind_lint.spectral.sandbox.find_spec", lambda name: None)
    with pytest.raises(LintError, match=r'install "memind-lint\[javascript\]"'):
        run(telling(1), given="$.nothing")
