"""An error code in each item of a list, as JSON:API has it, in documents, code and traffic."""

import pytest
from support.recordings import get, har
from support.team_projects import TEXT, document, record

from memind_lint import lint

PROFILE = "extends: json-api\nerror-codes: {invalid: 400, gone: 404}"
OF_CODES = "errors/unknown-code,errors/code-status"
UNKNOWN = 'Error code "bogus" is not in the contract'
STRAY = 'Error code "gone" belongs to 404, not 400'
CASES = [("invalid", []), ("bogus", [UNKNOWN]), ("gone", [STRAY])]


def said(*paths, **options):
    findings = lint(paths, profile="ours.yaml", **options).findings
    return [one.message.partition(";")[0].rpartition("): ")[2] for one in findings]


def errors(item, **more):
    return record(errors={"type": "array", "items": item, **more})


def listed(code):
    return [{"code": "invalid"}, {"code": code}]


PLACES = {
    "the body's example": lambda code: {"schema": errors(record(code=TEXT)), "example": {"errors": listed(code)}},
    "the list's example": lambda code: {"schema": errors(record(code=TEXT), example=listed(code))},
    "an item's example": lambda code: {"schema": errors(record(code=TEXT) | {"example": {"code": code}})},
    "an enum": lambda code: {"schema": errors({"allOf": [record(code=TEXT | {"enum": [code]})]})},
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("code", "messages"), CASES)
def test_in_a_document(project, place, code, messages):
    project({"ours.yaml": PROFILE, "api.json": document({"GET /a": {"responses": {400: PLACES[place](code)}}})})
    if (place, code) == ("an enum", "gone"):
        messages = ["None of the codes that are allowed here belongs to 400"]
    assert said("api.json", select=OF_CODES) == messages


def test_a_finding_points_into_its_item(project):
    response = PLACES["the body's example"]("bogus")
    project({"ours.yaml": PROFILE, "api.json": document({"GET /a": {"responses": {400: response}}})})
    (finding,) = lint("api.json", profile="ours.yaml", select=OF_CODES).findings
    assert finding.route[-3:] == ("errors", 1, "code")


@pytest.mark.parametrize(("code", "messages"), CASES)
def test_in_traffic(project, code, messages):
    project({"ours.yaml": PROFILE, "a.har": har(get("/a", {"errors": listed(code)}) | {"status": 400})})
    assert said(traffic="a.har", select="traffic/error-code") == messages


SOURCES = {
    "literal.py": """
from fastapi import FastAPI
from fastapi.responses import JSONResponse
app = FastAPI()
@app.get("/a")
def a():
    return JSONResponse({"errors": [{"code": "invalid"}, {"code": "CODE"}]}, status_code=400)
""",
    "models.py": """
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from pydantic import BaseModel
app = FastAPI()
class Fault(BaseModel):
    code: str
class Faults(BaseModel):
    errors: list[Fault]
@app.get("/a")
def a():
    return JSONResponse(Faults(errors=[Fault(code="invalid"), Fault(code="CODE")]).model_dump(), status_code=400)
""",
    "A.java": """
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.*;
record Fault(String code) {}
record Faults(List<Fault> errors) {}
@RestControllerAdvice
class Advice {
    @ExceptionHandler(Exception.class)
    ResponseEntity<Faults> refuse(Exception cause) {
        return ResponseEntity.status(400).body(new Faults(List.of(new Fault("invalid"), new Fault("CODE"))));
    }
}
""",
}


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize(("code", "messages"), CASES)
def test_in_code(project, name, code, messages):
    project({"ours.yaml": PROFILE, name: SOURCES[name].replace("CODE", code)})
    assert said(sources=name, select="source/error-code,source/code-status") == messages
