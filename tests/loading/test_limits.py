"""Size, depth and aliases are limited. Chains of `$ref` and `allOf` are not."""

import json

import pytest
from support.documents import HEAD, answering, with_schemas

from memind_lint import LintError, lint
from memind_lint.model.schema import flatten

LINKS = 3000
USER = {"type": "object", "properties": {"user_name": {"type": "string"}}}


def ref(number):
    return {"$ref": f"#/components/schemas/S{number}"}


@pytest.mark.parametrize("given", ["big.yaml", ".", "root/openapi.json"])
def test_file_past_the_size_limit_is_refused_by_name(project, given):
    folder = project({"big.yaml": HEAD, "root/openapi.json": answering({"$ref": "../big.yaml"})})
    with open(folder / "big.yaml", "r+b") as stream:
        stream.truncate(256 * 2**20 + 1)
    with pytest.raises(LintError, match=r"big\.yaml.*256 MiB"):
        lint(given)


def test_search_passes_over_a_huge_file_that_is_no_document(project):
    folder = project({"dump.json": "[", "openapi.yaml": HEAD})
    with open(folder / "dump.json", "r+b") as stream:
        stream.truncate(256 * 2**20 + 1)
    assert lint().checked["document"] == 1


def _nested(name, depth, innermost):
    lists = "[" * (depth - 2) + innermost + "]" * (depth - 2)
    if name.endswith(".yaml"):
        return f"{HEAD}x-deep: {lists}\n"
    repeated = '"paths": {}, ' if name == "repeated.json" else ""
    return json.dumps(with_schemas({}))[:-1] + f', {repeated}"x-deep": {lists}}}'


@pytest.mark.parametrize("name", ["deep.json", "repeated.json", "deep.yaml"])
@pytest.mark.parametrize("innermost", ["[1]", "[]", "{}"])
def test_depth_limit(project, name, innermost):
    project({name: _nested(name, 200, innermost)})
    assert lint(name).checked["document"] == 1
    for depth in (201, 100_000):
        project({name: _nested(name, depth, innermost)})
        with pytest.raises(LintError, match=f"{name}.*200"):
            lint(name)


YAML_NESTING = {
    "dashes": lambda depth: "\n" + "- " * depth + "a",
    "braces": lambda depth: "{a: " * depth + "}" * depth,
    "braces with explicit keys": lambda depth: "{? a : " * depth + "}" * depth,
    "keys": lambda depth: "".join(f"\n{' ' * n} a:" for n in range(depth)),
    "anchored keys": lambda depth: "".join(f"\n{' ' * n} &k{n} a: &v{n}" for n in range(depth)),
}


@pytest.mark.parametrize("kind", YAML_NESTING)
def test_depth_limit_in_each_yaml_notation(project, kind):
    project({"openapi.yaml": f"{HEAD}x-deep: {YAML_NESTING[kind](199)}\n"})
    assert not lint(select="openapi").findings
    for depth in (200, 2000):
        project({"openapi.yaml": f"{HEAD}x-deep: {YAML_NESTING[kind](depth)}\n"})
        with pytest.raises(LintError, match="200"):
            lint()


@pytest.mark.parametrize("keyword", ["items", "not", "additionalProperties"])
@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
def test_schema_at_the_depth_limit_is_checked_to_the_bottom(project, keyword, version):
    schema = {"properties": {"user_name": {}, "age": {"type": "years"}}}
    for _ in range(193):
        schema = {keyword: schema}
    project({"openapi.json": json.dumps(with_schemas({"Deep": schema}, version))})
    assert {"naming/field-case", "openapi/structure"} <= {finding.rule for finding in lint().findings}


@pytest.mark.parametrize("line", ["x-{n}: &a{n} [{aliases}]", "x-{n}: &a{n} {{<<: [{aliases}]}}"])
def test_aliases_that_multiply_past_the_size_limit_are_refused(project, line):
    lines = [line.format(n=n, aliases=", ".join([f"*a{n - 1}"] * 9)) for n in range(1, 12)]
    project({"openapi.yaml": HEAD + "x-0: &a0 {a: b}\n" + "\n".join(lines)})
    with pytest.raises(LintError, match=r"openapi\.yaml.*aliases.*256 MiB"):
        lint()


def test_aliases_that_nest_past_the_depth_limit_are_refused(project):
    project({"openapi.yaml": HEAD + "x-0: &a0 []\n" + "".join(f"x-{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 300))})
    with pytest.raises(LintError, match="200"):
        lint()


def test_many_harmless_aliases_are_fine(project):
    project({"openapi.yaml": HEAD + "x-a: &a {b: c}\nx-all:\n" + "- *a\n" * 20_000})
    assert lint().checked["document"] == 1


CHAINS = {
    "$ref": ref,
    "allOf": lambda number: {"allOf": [ref(number)]},
    "allOf, twice over": lambda number: {"allOf": [ref(number), ref(number)]},
    "allOf with fields": lambda number: {"allOf": [ref(number), {"properties": {f"field{number}": {}}}]},
    "oneOf": lambda number: {"oneOf": [ref(number)]},
    "anyOf, twice over": lambda number: {"anyOf": [ref(number), ref(number)]},
    "properties": lambda number: {"properties": {"next": ref(number)}},
    "items": lambda number: {"type": "array", "items": ref(number)},
}


@pytest.mark.parametrize("kind", CHAINS)
def test_long_chain_is_followed_to_its_end(project, kind):
    schemas = {f"S{number}": CHAINS[kind](number + 1) for number in range(LINKS)} | {f"S{LINKS}": USER}
    project({"openapi.json": answering({"allOf": [ref(0)], "example": {"user_name": "a"}}, schemas=schemas)})
    findings = lint(ignore="schema/discriminator").findings
    (misnamed,) = [finding for finding in findings if finding.rule == "naming/field-case"]
    assert list(misnamed.operations) == ["GET /open/v1/notes"]
    assert "envelope/success" in {finding.rule for finding in findings}


@pytest.mark.parametrize(("last", "misplaced"), [("object", 0), (["object", "null"], 0), ("string", 200)])
def test_links_of_a_chain_are_flattened_only_if_a_type_may_rule_out_their_fields(project, monkeypatch, last, misplaced):
    links = {f"S{n}": {"allOf": [ref(n + 1)], "properties": {f"field{n}": {}}} for n in range(200)}
    project({"openapi.json": answering(ref(0), schemas=links | {"S200": {"type": last}}).replace("3.0.3", "3.1.0")})
    flattened, layers_of = [], flatten._layers_of
    monkeypatch.setattr(flatten, "_layers_of", lambda starts: flattened.append(starts) or layers_of(starts))
    assert sum(one.rule == "openapi/misplaced-keyword" for one in lint().findings) == misplaced
    assert misplaced or len(flattened) < 10


def test_long_loop_of_bare_references_is_one_finding(project):
    schemas = {f"S{number}": ref((number + 1) % LINKS) for number in range(LINKS)}
    project({"openapi.json": answering(ref(0), schemas=schemas)})
    assert [finding.rule for finding in lint(select="openapi,envelope").findings] == ["openapi/unresolved-ref"]


def test_long_chain_of_files(project):
    project({f"{number}.json": json.dumps({"$ref": f"{number + 1}.json"}) for number in range(1200)})
    project({"1200.json": json.dumps(USER), "openapi.json": answering({"$ref": "0.json"})})
    assert [finding.file for finding in lint("openapi.json", select="naming").findings] == ["1200.json"]
