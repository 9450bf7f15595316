"""Real pydantic, in both versions, says which fields a model sends and by which names."""

import runpy

import pytest

HEAD = """
import dataclasses
from typing import Annotated, Final
from {} import BaseModel, Field
def to_camel(name): return name.replace("_b", "B").replace("_d", "D")
"""
ROUTE = "from fastapi import FastAPI\nfrom models import M\napp = FastAPI()\n@app.get('/a')\ndef a() -> M: ...\n"
FINAL = """
class M(BaseModel):
    MAX_SIZE: Final[int] = 3
    BARE: Final = 3
    QUOTED: "Final[int]" = 3
    COMPUTED: Final[int] = int("3")
    no_default: Final[int]
    described: Final[int] = Field(description="")
    required: Final[int] = Field(...)
"""
CONFIGURED = """
class Base(BaseModel):
    a_b: int
    c_d: int = Field(alias="own")
    e_f: int
    secret_key: int
    class Config:
        fields = {"a_b": "plain", "c_d": "outranked", "e_f": {"alias": "eF"}, "secret_key": {"exclude": True}}
"""
CASES = [
    ("pydantic.v1", CONFIGURED + "M = Base"),
    ("pydantic.v1", CONFIGURED + "class M(Base): ..."),
    ("pydantic.v1", CONFIGURED + "class M(Base):\n    a_b: int"),
    ("pydantic.v1", CONFIGURED + "class M(Base):\n    g_h: int\n    class Config:\n        fields = {'e_f': 'later'}"),
    ("pydantic.v1", CONFIGURED + "class M(Base, alias_generator=to_camel):\n    x_b: int"),
    ("pydantic.v1", "class M(BaseModel, fields=dict(a_b='aB')):\n    a_b: int"),
    ("pydantic.v1", FINAL),
    ("pydantic", FINAL + "    LIMIT: Final[int] = Field(3)\n    NOTED: Annotated[Final[int], Field(gt=0)] = 3"),
]


def fields_of(scanned, library, models):
    (endpoint,) = scanned({"models.py": HEAD.format(library) + models, "main.py": ROUTE}).endpoints
    return set(endpoint.handler.answers[0].body.fields)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("library", "models"), CASES)
def test_fields_are_those_that_pydantic_sends(scanned, library, models):
    read = fields_of(scanned, library, models)
    model = runpy.run_path("models.py")["M"]
    assert read == set(model.construct(**dict.fromkeys(model.__fields__, 1)).dict(by_alias=True))


def test_a_dataclass_sends_its_final_fields(scanned):
    assert fields_of(scanned, "pydantic", "@dataclasses.dataclass\nclass M:\n    a_b: Final[int] = 3") == {"a_b"}


@pytest.mark.parametrize("table", ["load()", "{**load()}", "{'a_b': load()}", "{'a_b': {**load()}}"])
def test_configured_fields_that_cannot_be_worked_out_are_unknown(scanned, table):
    models = f"class M(BaseModel):\n    a_b: int\n    class Config:\n        fields = {table}"
    assert fields_of(scanned, "pydantic.v1", models) == set()
