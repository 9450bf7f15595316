"""`init --infer` finds each part of a house style, and its draft then reports the one operation that strays."""

import random

import pytest
import yaml
from support.team_projects import TEXT, document, record

from memind_lint import lint
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.infer.profile import draft_profile
from memind_lint.load.read import Reader

NUMBER = {"type": "integer"}
OF_STYLE = ("envelope", "pagination", "errors", "versioning", "naming/parameter-case", "schema/timestamp")
TYPE = "application/vnd.api+json"


def array(items):
    return {"type": "array", "items": items}


def thing(at, **more):
    return record(**{f"field{at}": TEXT}, **more)


def resource(at):
    return thing(at, id=TEXT, type=TEXT)


def taking(*names, schema=None, **response):
    parameters = [name if isinstance(name, dict) else {"name": name} for name in names]
    return {"parameters": parameters, "responses": {"200": {"schema": schema or array(TEXT), **response}}}


def answering(status, **response):
    return {"responses": {"200": {"schema": TEXT}, status: response}}


def deep(**fields):
    return {"name": "page", "style": "deepObject", "explode": True, "schema": record(**fields)}


def header(name):
    return {name: {"schema": TEXT}}


def timed(time):
    return taking(schema=record(createdAt={"type": "string", "format": "date-time", "example": time}))


def coded(status, code):
    return answering(status, schema=record(code=NUMBER | {"default": 0}, msg=TEXT), example={"code": code, "msg": "No"})


def listing_code(status):
    return answering(status, schema=record(errors=array(record(code=TEXT))), example={"errors": [{"code": "gone"}]})


def in_path(name, query):
    return {"parameters": [{"name": name, "in": "path", "required": True}, {"name": query}], **answering("204")}


def two_styles(at):
    if at % 2:
        return taking("cursor", "limit", schema=record(rows=array(thing(at)), next=TEXT))
    return taking("page", "size", schema=record(items=array(thing(at)), total=NUMBER))


# Each has a usual operation by its number, the stray one, a key of the draft with its value, and the rule that reports.
STYLES = {
    "a list named after its resource": (
        lambda at: taking("pageToken", schema=record(**{f"kind{at}s": array(thing(at))}, nextPageToken=TEXT)),
        taking("pageToken", schema=record(items=array(TEXT), nextPageToken=TEXT)),
        ("shapes.page.members.{resource}", "array", "pagination/page-result"),
    ),
    "members beside the payload": (
        lambda at: (
            taking("page", schema=record(data=array(thing(at)), total=NUMBER))
            if at % 2
            else taking(schema=record(data=thing(at)))
        ),
        taking("page", schema=record(data=array(TEXT))),
        ("pagination.beside-payload", True, "pagination/page-result"),
    ),
    "the items of a page": (
        lambda at: (
            taking("page", schema=record(rows=array(resource(at)), total=NUMBER))
            if at < 5
            else taking(schema=thing(at))
        ),
        taking("page", schema=record(rows=array(record(id=TEXT)), total=NUMBER)),
        ("shapes.page.members.rows.items", "page-item", "pagination/page-result"),
    ),
    "one resource or a list of them": (
        lambda at: taking(schema=record(data=array(resource(at)) if at % 2 else resource(at))),
        taking(schema=record(data=array(record(id=TEXT)))),
        ("shapes.success.members.data.or-list", True, "envelope/success"),
    ),
    "the items of errors": (
        lambda at: answering("400", schema=record(errors=array(record(title=TEXT)))),
        answering("400", schema=record(errors=array(TEXT))),
        ("shapes.error.members.errors.items", "error-item", "envelope/error"),
    ),
    "a deepObject": (
        lambda at: taking(deep(offset=NUMBER, limit=NUMBER)),
        taking("page[offset]", "limit"),
        ("pagination.size-parameter", "page[limit]", "pagination/parameters"),
    ),
    "a Link header": (
        lambda at: taking("page", "per_page", headers=header("link")),
        taking("page", "per_page"),
        ("pagination.header", "Link", "pagination/page-result"),
    ),
    "two styles": (
        two_styles,
        taking("cursor", "size", schema=record(rows=array(TEXT), next=TEXT)),
        ("pagination.alternatives.number.page-parameter", "page", "pagination/parameters"),
    ),
    "a media type": (
        lambda at: {"responses": {"200": {"content": {TYPE: {"schema": thing(at)}}}}},
        taking(schema=TEXT),
        ("media-types.success", TYPE, "envelope/media-type"),
    ),
    "a bodiless 201": (
        lambda at: answering("201", headers=header("Location")),
        answering("201"),
        ("bodiless.201", "Location", "envelope/bodiless"),
    ),
    "integer codes": (
        lambda at: coded("404", 40401),
        coded("409", 40401),
        ("error-codes.40401", 404, "errors/code-status"),
    ),
    "codes in a list": (
        lambda at: listing_code("404"),
        listing_code("409"),
        ("error-codes.gone", 404, "errors/code-status"),
    ),
    "offsets": (
        lambda at: timed(f"2027-01-02T08:00:0{at}+02:00"),
        timed("2027-01-02T08:00:00"),
        ("timestamps", "offset", "schema/timestamp"),
    ),
}


def check(project, usual, stray, key, value, rule):
    folder = project({"openapi.json": document(usual | stray)})
    project({"ours.yaml": draft_profile(str(folder / "openapi.json"), Plan(Options()))})
    found = Reader().load(str(folder / "ours.yaml")).value
    for step in key.split("."):
        found = found[step]
    assert found == value
    findings = [one for one in lint("openapi.json", profile="ours.yaml").findings if one.rule.startswith(OF_STYLE)]
    assert [(one.rule, *one.operations) for one in findings] == [(rule, *stray)]


@pytest.mark.parametrize("style", STYLES)
def test_the_draft_holds_the_style_and_reports_the_stray(project, style):
    usual, stray, expected = STYLES[style]
    check(project, {f"GET /a{at}": usual(at) for at in range(10)}, {"GET /strays": stray}, *expected)


@pytest.mark.parametrize("seed", range(12))
def test_a_draft_of_any_mix_of_styles_is_accepted(project, seed):
    chance = random.Random(seed)
    chosen = chance.sample(list(STYLES.values()), chance.randint(2, 3))
    api = {f"GET /a{at}": chance.choice(chosen)[0](at) for at in range(chance.randint(2, 16))}
    folder = project({"openapi.json": document(api)})
    project({"ours.yaml": draft_profile(str(folder / "openapi.json"), Plan(Options()))})
    assert lint("openapi.json", profile="ours.yaml").checked["operation"] == len(api)


def test_a_version_with_a_stage(project):
    usual = {f"GET /{version}/a": answering("204") for version in ("v1", "v1beta1", "v2alpha", "v1p1beta1", "v2")}
    check(project, usual, {"GET /a": answering("204")}, "prefixes", ["/v{n}{stage}/"], "versioning/path-prefix")


def test_an_envelope_with_its_result_or_else_its_metadata(project):
    links, meta = record(self=TEXT), record(count=NUMBER)

    def body(**fields):
        return taking(schema={"type": "object", "properties": fields})

    usual = {f"GET /a{at}": body(data=thing(at), links=links, **{"meta": meta} if at < 3 else {}) for at in range(12)}
    usual |= {f"DELETE /a{at}": body(meta=meta) for at in range(4)}
    check(project, usual, {"GET /b": body(name=TEXT)}, "shapes.success.any-of", ["data", "meta"], "envelope/success")


def test_a_name_in_the_paths_own_style_is_no_exception(project):
    api = {f"GET /a{at}/{{kind-id}}": in_path("kind-id", f"sort_by_{at}") for at in range(20)}
    folder = project({"openapi.json": document(api | {"GET /b/{other-id}": in_path("other-id", "sort_by_0")})})
    drafted = yaml.safe_load(draft_profile(str(folder / "openapi.json"), Plan(Options())))["casing"]
    assert (drafted["path-parameters"], drafted.get("allowed-names")) == ("kebab-case", None)


def test_a_style_each_for_path_and_query(project):
    usual = {f"GET /a{at}/{{kind{at}_id}}": in_path(f"kind{at}_id", f"sortBy{at}") for at in range(5)}
    stray = {"GET /b/{otherId}": in_path("otherId", "sortBy0")}
    check(project, usual, stray, "casing.path-parameters", "snake_case", "naming/parameter-case")


@pytest.mark.parametrize("style", STYLES)
def test_a_folder_gives_the_draft_of_one_document_with_all_its_operations(project, style):
    api = [(f"GET /a{at}", STYLES[style][0](at)) for at in range(10)]
    parts = {"whole.json": api, "first.json": api[:5], "second.json": api[5:]}
    folder = project({name: document(dict(part)) for name, part in parts.items()})
    whole, first, second = (str(folder / name) for name in parts)
    drafts = draft_profile(whole, Plan(Options())), draft_profile(first, Plan(Options()), [second])
    assert yaml.safe_load(drafts[0]) == yaml.safe_load(drafts[1])
