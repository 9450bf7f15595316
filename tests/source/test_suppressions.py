import pytest

IGNORE = "memind-lint: ignore[source/return-type] The old UI reads it"
PYTHON = """from fastapi import FastAPI
app = FastAPI()
<above>
@app.get(  <decorator>
    "/open/v1/a",
)  <bracket>
def legacy(
    name: bool = "#",  <parameter>
) -> str:  <result>
    return name  <body>
@app.get("/open/v1/b")
def other() -> str: ...
"""
JAVA = """@RestController class Notes {
<above>
    @GetMapping(  <decorator>
        "/open/v1/a"
    )  <bracket>
    String legacy(
        boolean name  <parameter>
    ) {  <result>
        return "//";  <body>
    }
    @GetMapping("/open/v1/b")
    String other() { return ""; }
}
"""
PLACES = ("above", "decorator", "bracket", "parameter", "result", "body")


def commented(text, place, comment):
    for one in PLACES:
        text = text.replace(f"<{one}>", comment if one == place else "")
    return text


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("name", "text", "comment"),
    [("app.py", PYTHON, f"# {IGNORE}"), ("Notes.java", JAVA, f"// {IGNORE}"), ("Notes.java", JAVA, f"/* {IGNORE} */")],
    ids=["python", "java", "java block"],
)
def test_comment_covers_its_declaration_and_no_other(found, name, text, comment, place):
    assert found({name: commented(text, place, comment)}) == [("source/return-type", 12)]


@pytest.mark.parametrize(
    "comment",
    ["ignore[source/return-type]", "ignore[source/retrun-type] Why", "ignore[source/no-204] Why", "ignore Why"],
)
def test_one_that_silences_nothing_is_reported(found, comment):
    assert found({"app.py": commented(PYTHON, "result", f"# memind-lint: {comment}")}) == [
        ("source/return-type", 7),
        ("lint/unused-suppression", 9),
        ("source/return-type", 12),
    ]


def test_text_in_a_string_is_no_suppression(found):
    assert len(found({"app.py": commented(PYTHON, "body", f'+ "# {IGNORE}"')})) == 2


def test_field_class_and_several_rules(found):
    text = """
        from typing import Literal
        from fastapi import FastAPI
        from pydantic import BaseModel
        from company.web import ApiResult
        app = FastAPI()
        class One(BaseModel):
            first_name: str  # memind-lint: ignore[source/field-case] Stored under this name
            last_name: str
        class Two(BaseModel):  # noqa  # memind-lint: ignore[source/field-case, source/enum-case] A partner's format
            nick_name: Literal["Big"]
        @app.get("/open/v1/a")
        def a() -> ApiResult[One | Two]: ...
    """
    assert found({"app.py": text}) == [("source/field-case", 9)]


def test_document_suppresses_a_stale_operation(found):
    document = """
        openapi: 3.1.0
        info: {title: Notes, version: "1"}
        paths:
          /open/v1/a:
            get: {}
          /open/v1/proxied:
            x-memind-lint-ignore: {source/stale-operation: The gateway serves it}
            get: {}
          /open/v1/b:
            x-memind-lint-ignore: {source/stale-operation: No longer so}
            get: {}
    """
    files = {"openapi.yaml": document, "app.py": commented(PYTHON, "", "")}
    options = {"paths": "openapi.yaml", "select": ["source/stale-operation", "lint"]}
    assert found(files, **options) == [("lint/unused-suppression", 11)]


def test_outside_any_declaration_it_covers_one_line(found):
    script = """
        # memind-lint: ignore[source/client-success-code] The old server
        print(old["code"] == "200")
        print(other["code"] == "200")  # memind-lint: ignore[source/client-success-code] Another old server
        print(new["code"] == "200")
    """
    assert found({"script.py": script}) == [("source/client-success-code", 5)]


def test_misspelt_rule_is_reported_though_it_is_near_one_that_needs_the_whole_application(found):
    files = {"app.py": commented(PYTHON, "above", "# memind-lint: ignore[source/default-error] Known")}
    assert found(files, "app.py", select="lint/unused-suppression") == [("lint/unused-suppression", 3)]
