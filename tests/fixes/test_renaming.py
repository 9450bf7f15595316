"""A name changes wherever it means the same thing, and nowhere else."""

import json

import pytest
from support.fix_runs import answer, contents, document, fix, getting, read, ref

from memind_lint.app.options import Options
from memind_lint.app.run import run

TEXT = {"type": "string"}
META = {
    "type": "object",
    "required": ["requestId", "timestamp"],
    "properties": {"requestId": TEXT, "timestamp": {"type": "string", "format": "date-time"}},
}
RULES = ["naming", "openapi", "schema/timestamp"]


def assert_renamed(project, text, old, new):
    """In `text`, NAME stands for what must be renamed, and OTHER for the same word where it must stay."""
    project({"a.json": text.replace("NAME", old).replace("OTHER", old)})
    assert fix("a.json", unsafe=False, select=RULES).notes[-1] == "Nothing was fixed."
    fix("a.json", select=RULES)
    assert contents()["a.json"].decode() == text.replace("NAME", new).replace("OTHER", old)


def test_a_field_takes_its_mentions_along(project):
    schemas = {
        "Base": {"properties": {"NAME": TEXT, "tags": {"additionalProperties": TEXT}}, "description": "Has OTHER."},
        "User": {
            "allOf": [ref("Base"), {"required": ["NAME"], "properties": {"NAME": {"minLength": 1}}}],
            "properties": {"twin": ref("Base/properties/NAME"), "friends": {"items": ref("User")}},
            "dependentRequired": {"NAME": ["twin"], "twin": ["NAME"]},
            "examples": [{"NAME": "OTHER", "tags": {"OTHER": "x"}, "friends": [{"NAME": "b"}]}],
            "default": {"NAME": "a"},
        },
    }
    shown = {"one": {"value": {"NAME": "a"}}}
    text = getting(ref("User"), "3.1.0", schemas, examples=shown, encoding={"NAME": {"contentType": "text/plain"}})
    assert_renamed(project, text, "user_name", "userName")


def test_a_discriminators_property(project):
    tagged = {"required": ["NAME"], "properties": {"NAME": TEXT}}
    union = {"oneOf": [ref("A"), ref("B")], "discriminator": {"propertyName": "NAME"}}
    assert_renamed(project, getting(union, schemas={"A": tagged, "B": tagged}), "pet_kind", "petKind")


def test_an_enum_value_takes_its_mentions_along(project):
    schemas = {
        "Kind": {"type": "string", "enum": ["NAME", "plain"], "default": "NAME"},
        "Block": {
            "required": ["kind"],
            "properties": {"kind": {**ref("Kind"), "example": "NAME"}, "label": TEXT},
            "discriminator": {"propertyName": "kind", "mapping": {"NAME": ref("Tool")["$ref"]}},
        },
        "Tool": {"allOf": [ref("Block"), {"properties": {"kind": {"enum": ["NAME"]}}}]},
    }
    text = getting({"items": ref("Block")}, schemas=schemas, example=[{"kind": "NAME", "label": "OTHER"}])
    assert_renamed(project, text, "TOOL_USE", "tool_use")


def test_a_value_that_named_its_schema_gets_a_mapping(project):
    schemas = {name: {"required": ["kind"], "properties": {"kind": {"enum": [name]}}} for name in ("Cat", "Dog")}
    schemas["Pet"] = {"oneOf": [ref("Cat"), ref("Dog")], "discriminator": {"propertyName": "kind"}}
    project({"a.json": getting(ref("Pet"), schemas=schemas)})
    assert fix("a.json", select=RULES).findings == []
    mapping = read("a.json")["components"]["schemas"]["Pet"]["discriminator"]["mapping"]
    assert mapping == {"cat": ref("Cat")["$ref"], "dog": ref("Dog")["$ref"]}


def in_path(name):
    return {"name": name, "in": "path", "required": True, "schema": TEXT}


def test_path_parameters_take_their_templates_along(project):
    ok = {"responses": {"200": answer(TEXT)}}
    paths = {
        "/OTHER/{NAME}": {"parameters": [ref("N", "parameters")], "get": ok},
        "/a/{NAME}/{NAME2}": {
            "get": {"parameters": [ref("N", "parameters"), in_path("NAME2")], **ok},
            "put": {"parameters": [in_path("NAME"), {"$ref": "#/paths/~1a~1{NAME}~1{NAME2}/get/parameters/1"}], **ok},
        },
    }
    assert_renamed(project, document(paths, parameters={"N": in_path("NAME")}), "note_key", "noteKey")


SUPPRESSED = {"x-memind-lint-ignore": {"naming/field-case": "Old clients read it."}}


@pytest.mark.parametrize(
    ("schema", "told"),
    [
        ({"properties": {"user_name": TEXT, "userName": TEXT}}, "the new name is taken"),
        ({"allOf": [{"properties": {"user_name": TEXT}}, {"properties": {"UserName": TEXT}}]}, "the new name is taken"),
        ({"enum": ["IN_USE", "InUse"]}, "the new name is taken"),
        ({"properties": {"created_at": {"type": "integer"}}}, "it would add a finding of schema/timestamp"),
        ({"allOf": [{"properties": {"a_b": TEXT}}, {"properties": {"a_b": TEXT}, **SUPPRESSED}]}, "is suppressed"),
        ({"properties": {"a_b": TEXT}, "allOf": [{"$ref": "gone.yaml"}]}, "invalid or unresolved"),
        ({"enum": ["UP", "DOWN"], "pattern": "^[A-Z]+$"}, '"pattern" holds to the old spelling'),
        ({"allOf": [{"enum": ["InUse"]}, {"maxLength": 5}]}, '"maxLength" holds'),
        ({"properties": {"a_b": TEXT}, "patternProperties": {"_": TEXT}}, '"patternProperties" holds'),
        ({"properties": {"a_b": TEXT}, "propertyNames": {"enum": ["a_b"]}}, '"propertyNames" holds'),
        ({"properties": {"a_b": TEXT}, **SUPPRESSED}, "Nothing was fixed"),
        ({"properties": {"_links": TEXT, "@type": {"enum": ["-created", "text/html"]}}}, "Nothing was fixed"),
    ],
)
def test_what_cannot_be_renamed_stays(project, schema, told):
    project({"a.json": getting(schema, "3.1.0")})
    before = contents()
    result = fix("a.json", select=RULES)
    assert told in result.notes[-1]
    assert not any(finding.fixable for finding in result.findings)
    assert contents() == before


def test_generators_lists_of_values_follow(project):
    schema = {"enum": ["NAME"], "x-ms-enum": {"values": [{"value": "NAME", "name": "OTHER"}]}}
    assert_renamed(project, getting({**schema, "x-extensible-enum": ["NAME"]}), "IN_USE", "in_use")


def test_the_document_stays_valid_whichever_rules_are_selected(project):
    project({"a.json": getting({"propertyNames": {"enum": ["RED"]}}, "3.1.0", example={"RED": 1})})
    assert "add a finding of openapi/invalid-example" in fix("a.json", select=["naming/enum-case"]).notes[-1]


@pytest.mark.parametrize("keyword", ["oneOf", "anyOf"])
def test_a_discriminator_that_is_added_in_the_same_run_has_the_new_names(project, keyword):
    schemas = {
        tag: {"type": "object", "required": ["pet_kind"], "properties": {"pet_kind": {"const": f"BIG_{tag}"}}}
        for tag in "AB"
    }
    project({"a.json": getting(ref("Pet"), "3.1.0", {"Pet": {keyword: [ref("A"), ref("B")]}, **schemas})})
    assert fix("a.json", select=["naming", "schema"]).findings == []
    assert read("a.json")["components"]["schemas"]["Pet"]["discriminator"] == {
        "propertyName": "petKind",
        "mapping": {"big_a": ref("A")["$ref"], "big_b": ref("B")["$ref"]},
    }


def sorted_by(**more):
    value = json.loads(getting({"properties": {"user_key": TEXT}}))
    value["paths"]["/notes"]["get"]["parameters"] = [{"name": "sort", "in": "query", "schema": TEXT, **more}]
    return json.dumps(value)


@pytest.mark.parametrize(
    "more",
    [
        {"schema": TEXT | {"default": "-user_key"}},
        {"example": "name,user_key"},
        {"schema": {"type": "array", "items": {"enum": ["user_key"]}}},
    ],
)
def test_a_field_that_a_parameter_sorts_by_stays(project, more):
    project({"a.json": sorted_by(**more)})
    assert "sorts or selects by it" in fix("a.json", select=["naming/field-case"]).notes[-1]
    assert read("a.json") == json.loads(sorted_by(**more))


def test_a_sort_parameter_without_values_holds_no_name(project):
    project({"a.json": sorted_by().replace("user_key", "None")})
    assert fix("a.json", select=["naming/field-case"]).findings == []


def test_a_field_is_renamed_with_the_enum_that_sorts_by_it(project):
    project({"a.json": sorted_by(schema={"enum": ["user_key", "-user_key"], "default": "user_key"})})
    assert fix("a.json", select=["naming"]).findings == []
    assert "user_key" not in json.dumps(read("a.json"))


def test_a_name_that_a_link_reads_stays(project):
    value = json.loads(getting({"properties": {"user_key": TEXT}}))
    link = {"operationId": "x", "parameters": {"key": "$response.body#/user_key"}}
    value["paths"]["/notes"]["get"]["responses"]["200"]["links"] = {"user": link}
    project({"a.json": json.dumps(value)})
    assert "a link or a callback uses the old name" in fix("a.json", select=RULES).notes[-1]


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"ID": {"type": "string"}}, "naming/identifier"),
        ({"tag_list": {"type": "array", "items": {}}}, "naming/collection"),
        ({"tag_list": {"type": "string"}}, None),
        ({"created_at": {"type": "string", "format": "date-time"}}, None),
        ({"Created_At": {"type": "integer"}}, None),  # reported under its old name too
        ({"data": {}, "Meta": {"type": "string"}}, "envelope/meta"),
        ({"Meta": {"type": "string"}}, None),
        ({"data": {}, "Meta": META}, None),
        ({"data": {}, "Code": {"type": "string"}}, "envelope/business-code"),
        ({"Code": {"type": "string"}}, None),
    ],
)
def test_no_rename_is_offered_that_another_rule_would_object_to(project, fields, rule):
    project({"a.json": getting({"type": "object", "required": list(fields), "properties": fields})})

    def offers(**options):
        result = run(Options(paths=["a.json"], mark_fixable=True, **options))
        return [one.fixable for one in result.findings if one.rule == "naming/field-case"]

    assert offers() == [None if rule else "unsafe"]
    assert offers(ignore=[rule] if rule else []) == ["unsafe"]


def test_respelling_keeps_syntax_and_leaves_what_a_standard_spells(project):
    def text(parameter, field, key):
        parameters = [
            {"name": parameter, "in": "query", "schema": {"enum": ["EUR", "USD"]}},
            {"name": "sort", "in": "query", "schema": {"enum": [key, f"-{key}"], "default": f"-{key}"}},
        ]
        body = {"properties": {field: {"enum": ["pt-BR", "image/png", ""]}, "_links": {}}}
        return document({"/open/v1/a": {"get": {"parameters": parameters, "responses": {"200": answer(body)}}}})

    project({"a.json": text("filter[paid_in][]", "net_weight", "net_weight")})
    fix("a.json", select=RULES)
    assert contents()["a.json"].decode() == text("filter[paidIn][]", "netWeight", "netWeight")


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_paging_field_keeps_its_name_if_another_schema_declares_it_too(project, is_shared):
    page, size = {"type": "integer", "minimum": 1, "default": 1}, {"type": "integer", "maximum": 100}
    schemas = {"Query": {"properties": {"page": page, "limit": size}}}
    if is_shared:
        schemas["Export"] = {"allOf": [ref("Query"), {"properties": {"limit": {"minimum": 1}}}]}
    body = {"content": {"application/json": {"schema": ref("Query")}}}
    search = {"requestBody": body, "responses": {"200": answer({"type": "array", "items": TEXT})}}
    project({"a.json": document({"/notes/search": {"post": search}}, schemas=schemas)})
    assert len(fix("a.json", select=["pagination/parameters"]).findings) == is_shared
    assert ("limit" in read("a.json")["components"]["schemas"]["Query"]["properties"]) == is_shared
