"""YAML that is parsed in sections, edit after edit, against the same text parsed whole."""

from random import Random

import pytest

from memind_lint.load.read import parse
from memind_lint.lsp import sections
from memind_lint.lsp.reader import EditorReader
from memind_lint.lsp.sections import JoinedFile, SectionParser

TEXT = """\
info:
  description: |+
    looks:
      like:
        keys:

tags:
- name: a
  docs:
    url: b
paths:
  "/a":
    get:
      summary: plain text
        on two lines
      parameters:
        - in: query
          schema:
            type: string
      # Between keys
      responses:
        200:
          text: "quoted
            twice"
        '404':
          empty:
          flow: {a: [1,
            2]}
  /b#c:
    put:
      folded: >
        text
    post:

components:
    schemas:
        A:
            type: object
        B:
            enum:
            - é😀
"""
OPENINGS = ["", "", "# A comment\n---\n", "\ufeff"]
PIECES = [*" \t\n\r:#\"'[]{}|>?-\0\ufeff", "  ", "a:\n", "get:\n", "paths:\n", "---\n", "...\n", "- ", "&x ", "*x",
          "!!str ", "!!map ", "<<: {q: 1}\n", "<<:\n", "\n\n", "%TAG ! a\n---\n", "%YAML 1.2\n"]  # fmt: skip


def routes_in(value, route=()):
    yield from (route, (*route, "absent"))
    for key, member in value.items() if type(value) is dict else enumerate(value) if type(value) is list else ():
        yield from routes_in(member, (*route, key))


def facts(file):
    if file.syntax_error:
        return file.text, file.syntax_error[0], file.syntax_error[1].span
    entries = file.entries_at(list(routes_in(file.value)))
    return file.text, repr(file.value), entries, [one.route for one in file.repeated_keys], file.aliased


def edited(text, random):
    lines = text.splitlines(keepends=True)
    at = random.randrange(len(lines))
    column = random.choice([0, -1, random.randrange(len(lines[at]))])
    lines[at] = random.choice(
        ["", lines[at] + random.choice(lines), lines[at][:column] + random.choice(PIECES) + lines[at][column:]]
    )
    return "".join(lines)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("size", [12, 40])
def test_any_edit_gives_what_the_whole_text_does(monkeypatch, size, newline, rounds=100):
    monkeypatch.setattr(sections, "SECTION_SIZE", size)
    random, parser, joined = Random(size), SectionParser("/a.yaml", "a.yaml"), 0
    text = TEXT
    for number in range(rounds):
        text = edited(text if number % 3 else (random.choice(OPENINGS) + TEXT).replace("\n", newline), random)
        file = parser.parse(text.encode())
        assert facts(file) == facts(parse("/a.yaml", "a.yaml", text.encode())), text
        joined += type(file) is JoinedFile
    assert joined > rounds / 10


@pytest.fixture
def parsed(monkeypatch):
    """The length of each text that sections.py parses."""
    lengths = []
    monkeypatch.setattr(sections, "parse", lambda *given: lengths.append(len(given[2])) or parse(*given))
    return lengths


def test_only_the_section_of_an_edit_is_parsed_again_even_after_a_syntax_error(parsed):
    text = "paths:\n" + "".join(f"  /p{number}:\n    get:\n      summary: s{number}.\n" for number in range(3000))
    parser = SectionParser("/a.yaml", "a.yaml")
    parser.parse(text.encode())
    for number in (2999, 0, 1500):
        assert parser.parse(text.replace(f" s{number}.", ' "').encode()).syntax_error
        parsed.clear()
        text = text.replace(f" s{number}.", " longer than it was")
        assert parser.parse(text.encode()).value["paths"][f"/p{number}"] == {"get": {"summary": "longer than it was"}}
        assert sum(parsed) < len(text) / 10


def test_a_file_is_parsed_again_only_if_it_changed_on_disk(project):
    folder = project({"a.yaml": "a: 1\n"}).resolve()
    path = str(folder / "a.yaml")
    first = EditorReader({}, folder, None)
    file = first.load(path)
    second = EditorReader({}, folder, first)
    assert second.load(path) is file
    assert second.opened == {path}
    (folder / "a.yaml").write_text("a: 2\n")
    assert EditorReader({}, folder, second).load(path).value == {"a": 2}
