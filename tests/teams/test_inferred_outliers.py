"""What a drafted profile reports is an outlier, and not a habit of the API or the spelling of a standard."""

import json

import pytest
import yaml
from support.team_projects import TEXT, document, record

from memind_lint import lint
from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.infer.profile import draft_profile
from memind_lint.load.read import Reader


@pytest.fixture
def drafted(project):
    """Gives the draft of an API, and the messages of one group or rule under it."""

    def draft(api, rules):
        folder = project({"openapi.json": document(api)})
        project({"ours.yaml": draft_profile(str(folder / "openapi.json"), Plan(Options()))})
        findings = lint("openapi.json", profile="ours.yaml").findings
        profile = Reader().load(str(folder / "ours.yaml")).value
        return profile, [one.message for one in findings if one.rule.startswith(rules)]

    return draft


def answering(schema):
    return {"responses": {"200": {"schema": schema}}}


def with_enums(*enums):
    return {"GET /a": answering(record(**{f"f{at}": {"enum": values} for at, values in enumerate(enums)}))}


def test_codes_have_no_vote_and_no_finding(drafted):
    codes = (["EUR", "USD"], ["DE", "FR"], ["GET", "PUT"], ["add", "remove", "replace"])
    profile, messages = drafted(with_enums(*codes, ["onHold"]), "naming")
    assert (profile["casing"]["enums"], messages) == ("camelCase", [])


@pytest.mark.parametrize(("following", "reported"), [(2, 0), (4, 1)])
def test_enum_is_an_outlier_only_beside_four_others(drafted, following, reported):
    _, messages = drafted(with_enums(*([f"IS_{at}"] for at in range(following)), ["odd_one"]), "naming")
    assert len(messages) == reported


def test_names_that_are_set_apart_on_purpose_are_allowed(drafted):
    names = ["_id", "odd_one", *(f"order_Part{at}" for at in range(10)), *(f"part{at}Name" for at in range(50))]
    profile, (message,) = drafted({"GET /a": answering(record(**dict.fromkeys(names, TEXT)))}, "naming/field-case")
    assert profile["casing"]["allowed-names"] == ["_id", "order_*"]
    assert "odd_one" in message


def test_highest_stated_page_size_is_the_limit(drafted):
    def paged(**limit):
        return {"parameters": [{"name": "page"}, {"name": "limit", "schema": {"type": "integer", **limit}}]}

    api = {f"GET /a{at}": paged(maximum=50) for at in range(8)} | {"GET /b": paged(maximum=100), "GET /c": paged()}
    profile, messages = drafted(api, "pagination/page-size-limit")
    assert (profile["pagination"]["max-size"], len(messages)) == (100, 1)


@pytest.mark.parametrize(
    ("others", "reported"),
    [
        (["/warmup"], 0),
        (["/b/v2beta"], 0),
        (["/a0/auth/check"], 0),
        (["/radio/a", "/radio/b"], 0),
        (["/a0/x", "/a0/y"], 2),
        (["/b"], 1),
    ],
)
def test_paths_that_lie_apart_on_purpose_are_no_errors(drafted, others, reported):
    api = {f"GET {path}": {} for path in [*(f"/v1/a{at}" for at in range(9)), *others]}
    assert len(drafted(api, "versioning")[1]) == reported


def test_references_to_other_records_do_not_outvote_a_records_own_id(drafted):
    fields = dict.fromkeys(("id", "aId", "bId", "cId", "dId", "eId"), TEXT)
    assert drafted({"GET /a": answering(record(**fields))}, "naming/identifier")[1] == []


def test_scalar_result_is_no_envelope(drafted):
    api = {f"GET /a{at}": answering(record(result=TEXT)) for at in range(5)}
    profile, messages = drafted({**api, "GET /b": answering(record(day=TEXT))}, "envelope")
    assert (profile["shapes"]["success"], messages) == (False, [])


def test_without_an_envelope_only_a_get_needs_a_body(drafted):
    api = {f"GET /a{at}": answering(record(**{f"f{at}": TEXT})) for at in range(9)}
    empty = {"responses": {"200": {}}}
    download = {"responses": {"200": {"content": {"*/*": {}}}}}
    api |= {"DELETE /a0": empty, "POST /a1": empty, "GET /empty": empty, "GET /file": download}
    assert len(drafted(api, "operation/success-response")[1]) == 1


def test_missing_404_is_one_finding(drafted):
    api = {f"GET /a{at}/{{key}}": {"responses": {"200": {}, "404": {}}} for at in range(9)}
    assert len(drafted({**api, "GET /b/{key}": {}}, "errors")[1]) == 1


def test_rare_status_is_not_required_because_a_range_covers_it(drafted):
    api = {f"GET /a{at}": {"responses": {"200": {}, "4XX": {}}} for at in range(5)}
    api["GET /a0"]["responses"]["423"] = {}
    assert drafted(api, "errors")[0]["required-statuses"] == ["4XX"]


def test_code_that_lacks_its_quotes_is_in_the_table(drafted):
    failure = {"schema": record(code=TEXT), "example": {"code": 51007}}
    profile, messages = drafted({f"GET /a{at}": {"responses": {"422": failure}} for at in range(2)}, "errors")
    assert profile["error-codes"] == {"51007": 422}
    assert set(messages) == {'Error code 51007 is not a string; write "51007"'}


def test_parameter_on_most_operations_is_no_outlier(drafted):
    usual = {"name": "api-version", "schema": {"enum": ["Beta"]}}
    api = {
        f"GET /a{at}": {"parameters": [usual, {"name": f"by{at}Name", "schema": {"enum": [f"is_{at}"]}}]}
        for at in range(9)
    }
    api["GET /b"] = {"parameters": [{"name": "odd-one"}]}
    (message,) = drafted(api, "naming")[1]
    assert "odd-one" in message


def test_path_and_query_may_each_have_a_style(drafted):
    api = {f"GET /a{at}/{{a{at}Id}}": {} for at in range(9)}
    api["GET /b"] = {"parameters": [{"name": "dry_run"}, {"name": "api_id"}]}
    assert drafted(api, "naming/parameter-case")[1] == []


def test_command_may_answer_the_envelope_without_a_result(drafted):
    api = {f"GET /a{at}": answering(record(status=TEXT, data=record(**{f"f{at}": TEXT}))) for at in range(9)}
    api |= {"POST /b": answering(record(status=TEXT)), "GET /c": answering(record(other=TEXT))}
    assert len(drafted(api, "envelope/success")[1]) == 1


def test_graphql_request_keeps_its_names(drafted):
    fields = dict.fromkeys(("query", "operationName", "a_b", "c_d", "e_f"), TEXT)
    assert drafted({"GET /a": answering(record(**fields))}, "naming/field-case")[1] == []


def test_receipt_is_no_error_for_having_a_message(drafted):
    failure = {"400": {"schema": record(message=TEXT)}}
    api = {f"GET /a{at}": {"responses": {"200": {"schema": record(**{f"f{at}": TEXT})}, **failure}} for at in range(9)}
    api["DELETE /a0"] = answering(record(message=TEXT))
    api["GET /b"] = {"responses": {"default": {"schema": record(zone=TEXT)}}}
    assert drafted(api, "envelope")[1] == []


def test_status_that_one_method_goes_without_is_not_required(drafted):
    api = {f"GET /a{at}": {"responses": {"200": {}, "406": {}}} for at in range(15)}
    assert drafted(api | {f"DELETE /a{at}": {} for at in range(3)}, "errors")[0]["required-statuses"] == []


def test_envelope_is_not_demanded_where_many_bodies_are_untyped(drafted):
    api = {f"GET /a{at}": answering(record(data=record(**{f"f{at}": TEXT}))) for at in range(4)}
    api |= {f"PUT /a{at}": answering({"type": "object"}) for at in range(4)}
    assert drafted(api, "envelope/success")[1] == []


def test_status_with_a_body_of_its_own_is_no_outlier(drafted):
    usual = {status: {"schema": record(detail=TEXT)} for status in ("401", "403", "404", "429", "500")}
    api = {f"GET /a{at}": {"responses": {**usual, "400": {"schema": record(fields=TEXT)}}} for at in range(3)}
    assert drafted(api, "envelope/error")[1] == []


@pytest.mark.parametrize(("beside", "is_page"), [("total", True), ("symbol", False)])
def test_page_says_where_it_stands(drafted, beside, is_page):
    rows = answering(record(rows={"type": "array", "items": TEXT}, **{beside: {"type": "integer"}}))
    api = {f"GET /a{at}": {"parameters": [{"name": "page"}], **rows} for at in range(5)}
    profile, messages = drafted({**api, "GET /whole": rows}, "pagination")
    assert (bool(profile["shapes"]["page"]), messages) == (is_page, [])


@pytest.mark.parametrize(("method", "reported"), [("DELETE", 0), ("GET", 3)])
def test_what_one_method_never_does_is_a_habit(drafted, method, reported):
    api = {f"GET /a{at}/{{key}}": {"responses": {"200": {}, "404": {}}} for at in range(15)}
    api |= {f"{method} /b{at}/{{key}}": {} for at in range(3)}
    assert len(drafted(api, "errors")[1]) == reported


def test_links_are_no_payload(drafted):
    api = {f"GET /a{at}": answering(record(links=record(**{f"to{at}": TEXT}))) for at in range(4)}
    assert drafted(api, "envelope")[0]["shapes"]["success"] is False


def test_page_of_a_document_is_no_paging(drafted):
    rows = answering(record(rows={"type": "array", "items": TEXT}))
    inputs = [{"name": name, "schema": {"type": "integer"}} for name in ("offset", "limit", "page")]
    api = {f"GET /a{at}": {"parameters": inputs[:2], **rows} for at in range(9)}
    api["GET /preview"] = {"parameters": inputs[2:], **answering(record(image=TEXT))}
    assert drafted(api, "pagination")[1] == []


def test_page_is_to_be_replaced_where_the_api_pages_by_offset(drafted):
    rows = answering(record(rows={"type": "array", "items": TEXT}))
    inputs = [{"name": name, "schema": {"type": "integer"}} for name in ("offset", "limit", "page")]
    api = {f"GET /a{at}": {"parameters": inputs[:2], **rows} for at in range(9)}
    (message,) = drafted({**api, "GET /b": {"parameters": inputs[1:], **rows}}, "pagination")[1]
    assert 'replace "page" with "offset"' in message


def test_many_names_that_are_never_sent_are_allowed(drafted):
    api = {"GET /a": answering(record(**{f"is_{at}": TEXT for at in range(50)}))}
    api["schemas"] = {"Left": record(**{f"Odd{at}": TEXT for at in range(10)})}
    assert drafted(api, "naming/field-case")[1] == []


@pytest.mark.parametrize(("size", "reported"), [(4, 4), (5, 0)])
def test_long_vocabulary_in_a_style_of_its_own_is_allowed(drafted, size, reported):
    fields = {f"is_{at}": {"enum": [f"is_{at}"]} for at in range(50)}
    fields["shade"] = {"enum": ["dark-red", "Dark blue", "PALE", "offWhite", "Sea_green"][:size]}
    assert len(drafted({"GET /a": answering(record(**fields))}, "naming")[1]) == reported


def test_geojson_keeps_its_names(drafted):
    fields = {f"Part{at}": TEXT for at in range(20)} | {"Place": record(type=TEXT, coordinates=TEXT), "type": TEXT}
    assert len(drafted({"GET /a": answering(record(**fields))}, "naming/field-case")[1]) == 1


@pytest.mark.parametrize(("copies", "reported"), [(9, 9), (10, 0)])
def test_field_that_is_declared_often_is_a_habit(drafted, copies, reported):
    parts = {f"part_{at}": record(**{"page-type": TEXT, f"is_{at}": TEXT}) for at in range(copies)}
    assert len(drafted({"GET /a": answering(record(**parts))}, "naming/field-case")[1]) == reported


def test_probe_is_exempt(drafted):
    api = {f"GET /a{at}": answering(record(data=record(**{f"f{at}": TEXT}))) for at in range(9)}
    profile, messages = drafted({**api, "GET /util/ping": answering(record(up=TEXT))}, "envelope/success")
    assert ({"/util/ping", "/.well-known/**"} <= {*profile["exempt-paths"]}, messages) == (True, [])


def test_acronym_is_no_slip(drafted):
    fields = dict.fromkeys(("SKU", "ROLES", *(f"is_{at}" for at in range(9))), TEXT)
    (message,) = drafted({"GET /a": answering(record(**fields))}, "naming/field-case")[1]
    assert "ROLES" in message


TEXTS = {"type": "array", "items": TEXT}


def snake_api(**odd):
    return {"GET /a": answering(record(**{f"is_{at}": {"enum": [f"is_{at}"]} for at in range(50)}, **odd))}


@pytest.mark.parametrize(
    ("odd", "reported"),
    [
        ({"enum": ["KG", "G", "OZ"]}, 0),
        ({"enum": ["L", "G"]}, 2),
        ({"enum": ["YYYY-MM-DD", "h:mm A", "MM-X"]}, 1),
        ({"enum": ["de", "fr", "zh-hans", "sr-latn"]}, 0),
        (record(**{f"claim{at}Name": TEXT for at in range(9)}, is_on=TEXT), 9),
        (record(**{f"claim{at}Name": TEXT for at in range(10)}, is_on=TEXT), 0),
        ({"enum": ["EUR", "USD", "CHF", "JPY", "UNKNOWN"]}, 0),
        ({"enum": ["OPEN", "SHUT", "AJAR"]}, 3),
        ({"enum": ["open", "shut", "ajar", "locked", "barred", "HALF_OPEN"]}, 1),
        (record(**dict.fromkeys(("a-b", "c-d", "e/f", "gH"), TEXT)), 0),
        (record(**dict.fromkeys(("a-b", "c-d", "e/f", "gH", "i_j"), TEXT)), 4),
        (record(**dict.fromkeys(("A", "MX", "CNAME", "is_dead", "seenAt"), TEXT)), 1),
        (record(**dict.fromkeys(("CVSSv3", "CVEs", "3dSecure", "ID", "is_on"), TEXT)), 1),
        ({"oneOf": [record(**{name: TEXT}) for name in ("ByCard", "ByCash", "ByWire", "ByPost")]}, 0),
    ],
)
def test_vocabulary_is_allowed_and_an_outlier_among_its_siblings_is_not(drafted, odd, reported):
    assert len(drafted(snake_api(odd=odd), "naming")[1]) == reported


@pytest.mark.parametrize(("status", "reported"), [("406", 0), ("456", 0), ("429", 1), ("503", 1)])
def test_status_is_demanded_only_where_it_can_occur(drafted, status, reported):
    api = {f"GET /a{at}": {"responses": {"200": {}, status: {}}} for at in range(9)}
    assert len(drafted({**api, "GET /b": {}}, "errors")[1]) == reported


@pytest.mark.parametrize(("limited", "reported"), [(0, 0), (4, 3)])
def test_text_needs_limits_only_where_other_text_has_them(drafted, limited, reported):
    schemas = [{"type": "string", "format": "uuid"}] * 20 + [{**TEXT, "maxLength": 9}] * limited + [TEXT, TEXT, TEXTS]
    api = {f"GET /a{at}": {"parameters": [{"name": f"by{at}", "schema": one}]} for at, one in enumerate(schemas)}
    assert len(drafted(api, "operation/parameter-limits")[1]) == reported


def test_parameter_that_never_has_limits_is_a_habit(drafted):
    limited = [{"name": f"by{at}", "schema": {**TEXT, "maxLength": 9}} for at in range(5)]
    api = {f"GET /a{at}": {"parameters": [*limited, {"name": "token", "schema": TEXT}]} for at in range(3)}
    assert drafted(api, "operation/parameter-limits")[1] == []


def listing(key, *inputs, **beside):
    parameters = [{"name": name, "schema": {"type": "integer"}} for name in inputs]
    return {"parameters": parameters, **answering(record(**{key: {"type": "array", "items": TEXT}}, **beside))}


def test_pages_of_one_resource_are_no_model_for_other_lists(drafted):
    api = {f"GET /a{at}/posts": listing("posts", "page", page=TEXT) for at in range(9)}
    assert drafted({**api, "GET /groups": answering(TEXTS), "GET /b": listing("bs", "page")}, "pagination")[1] == []


@pytest.mark.parametrize(("names", "reported"), [(["dry_run"], 1), (["dry_run", "api_id"], 0)])
def test_one_parameter_sets_no_style_against_the_fields(drafted, names, reported):
    parameters = [{"name": name} for name in ("q", "lang", "sort", *names)]
    api = {"GET /a": {"parameters": parameters, **answering(record(**{f"is{at}Set": TEXT for at in range(9)}))}}
    assert len(drafted(api, "naming")[1]) == reported


def test_parameter_may_name_a_field(drafted):
    names = ["is0Set[gte]", "oddOne", *(f"by_{at}" for at in range(20))]
    fields = record(**{f"is{at}Set": TEXT for at in range(9)}, by_0=TEXT)
    (message,) = drafted({"GET /a": {"parameters": [{"name": one} for one in names], **answering(fields)}}, "naming")[1]
    assert "oddOne" in message


@pytest.mark.parametrize(("count", "reported"), [(1, 1), (2, 0)])
@pytest.mark.parametrize("other", [answering(TEXTS), listing("rows", "cursor", total=TEXT)])
def test_second_way_to_answer_a_list_is_a_slip_only_once(drafted, other, count, reported):
    api = {f"GET /a{at}": listing("rows", "page", total=TEXT) for at in range(12)} | {"POST /b0": {}}
    assert len(drafted(api | {f"GET /b{at}": other for at in range(count)}, "pagination")[1]) == reported


def test_page_needs_only_what_tells_its_position(drafted):
    api = {f"GET /a{at}": listing("rows", "page", total=TEXT, message=TEXT) for at in range(9)}
    assert drafted({**api, "GET /b": listing("rows", "page", total=TEXT)}, "pagination")[1] == []


def test_page_may_name_its_list_after_the_resource(drafted):
    api = {f"GET /a{at}": listing(f"a{at}s", "page", links=record(next=TEXT), owner=TEXT) for at in range(5)}
    profile, (message,) = drafted({**api, "GET /b": listing("bs", "page")}, "pagination")
    assert list(profile["shapes"]["page"]["members"]) == ["links", "{resource}"]
    assert "{<resource>, links}" in message


@pytest.mark.parametrize(("inputs", "reported"), [((), 0), (("offset", "limit"), 1)])
def test_list_that_takes_no_limit_need_not_repeat_one(drafted, inputs, reported):
    count = {"type": "integer"}
    api = {f"GET /a{at}": listing("rows", "offset", "limit", total=count, limit=count) for at in range(9)}
    assert len(drafted({**api, "GET /b": listing("rows", *inputs, total=count)}, "pagination")[1]) == reported


@pytest.mark.parametrize(("key", "reported"), [("content", 1), ("airport_list", 0)])
def test_resource_name_is_no_payload_key(drafted, key, reported):
    api = {f"GET /a{at}": answering(record(**{key: record(**{f"f{at}": TEXT})})) for at in range(5)}
    assert len(drafted({**api, "GET /b": answering(record(land=TEXT))}, "envelope/success")[1]) == reported


def test_record_under_a_202_is_no_accepted_work(drafted):
    whole = record(**{f"f{at}": TEXT for at in range(9)})
    api = {f"POST /a{at}": {"responses": {"202": {"schema": whole}}} for at in range(9)}
    assert drafted({**api, "PATCH /b": answering(whole)}, "async")[1] == []


def test_capitalised_id_is_as_bare_as_a_small_one(drafted):
    api = {f"GET /a{at}": answering(record(Id=TEXT, PartName=TEXT)) for at in range(9)}
    assert drafted({**api, "GET /b/{id}": {}}, "naming/identifier")[1] == []


@pytest.mark.parametrize("path", ["/api/", "/api/docs/Swagger"])
def test_index_and_description_need_no_version(drafted, path):
    assert drafted({f"GET {one}": {} for one in [*(f"/api/v1/a{at}" for at in range(9)), path]}, "versioning")[1] == []


@pytest.mark.parametrize(("path", "reported"), [("/api/oauth/authorize", 0), ("/api/oauth/clients", 1)])
def test_oauth_keeps_its_names_at_its_usual_addresses(drafted, path, reported):
    api = {f"GET /a{at}": {"parameters": [{"name": f"by{at}Name"}]} for at in range(9)}
    api[f"GET {path}"] = {"parameters": [{"name": "redirect_uri"}]}
    assert len(drafted(api, "naming/parameter-case")[1]) == reported


def test_result_that_is_not_ready_needs_no_body(drafted):
    api = {f"GET /a{at}": answering(record(**{f"f{at}": TEXT})) for at in range(9)}
    api["GET /a0"]["responses"]["202"] = {}
    assert drafted(api, "operation/success-response")[1] == []


def test_grants_and_keys_keep_their_spelling(drafted):
    fields = {f"is{at}Set": {"enum": [f"IS_{at}"]} for at in range(20)} | dict.fromkeys(("jwks_uri", "x5t#S256"), TEXT)
    fields["login"] = record(client_id=TEXT, client_secret=TEXT)
    fields["grantType"] = {"enum": ["client_credentials", "refresh_token"]}
    assert drafted({"GET /a": answering(record(**fields))}, "naming")[1] == []


def test_one_paginated_result_is_too_few_for_a_page(drafted):
    page = record(items={"type": "array", "items": TEXT}, total={"type": "integer"})
    profile, _ = drafted({"GET /a": {"parameters": [{"name": "page"}], **answering(page)}}, "pagination")
    assert profile["shapes"]["page"] is False


@pytest.mark.parametrize(("kinds", "is_envelope"), [(2, False), (3, True)])
def test_member_of_any_name_is_a_payload_once_it_holds_three_kinds(drafted, kinds, is_envelope):
    api = {f"GET /a{at}": answering(record(body=record(**{f"f{at % kinds}": TEXT}))) for at in range(6)}
    assert bool(drafted(api, "envelope")[0]["shapes"]["success"]) == is_envelope


@pytest.mark.parametrize(("others", "is_envelope"), [(7, True), (8, False)])
def test_wide_record_is_no_envelope(drafted, others, is_envelope):
    body = record(data=record(id=TEXT), **{f"f{at}": TEXT for at in range(others)})
    profile, _ = drafted({f"GET /a{at}": answering(body) for at in range(3)}, "envelope")
    assert bool(profile["shapes"]["success"]) == is_envelope


def test_member_of_swaggers_file_type_is_drafted_as_any(project):
    responses = {"400": {"description": "No", "schema": record(log={"type": "file"})}}
    paths = {f"/a{at}": {"get": {"responses": responses}} for at in range(2)}
    folder = project({"a.json": json.dumps({"swagger": "2.0", "info": {"title": "A", "version": "1"}, "paths": paths})})
    profile = yaml.safe_load(draft_profile(str(folder / "a.json"), Plan(Options())))
    assert profile["shapes"]["error"]["members"] == {"log": "any"}


def test_answers_without_a_body_have_no_vote_on_the_envelope(drafted):
    api = {f"GET /a{at}": answering(record(data=record(id=TEXT))) for at in range(4)}
    api |= {f"GET /b{at}": answering(record(**{f"f{at}": TEXT})) for at in range(2)}
    api |= {f"GET /c{at}": {"responses": {"200": {"content": {"text/csv": {}}}}} for at in range(20)}
    profile, messages = drafted(api, "envelope/success")
    assert profile["shapes"]["success"]
    assert (profile["rules"]["envelope/success"], messages) == ("off", [])


def test_objects_of_one_field_have_no_vote_on_reuse(drafted):
    copied = record(street=TEXT, city=TEXT, country=TEXT, code=TEXT)
    api = {f"GET /a{at}": answering(copied) for at in range(3)}
    api |= {f"GET /b{at}": answering(record(**{f"f{at}": TEXT})) for at in range(30)}
    profile, messages = drafted(api, "schema/reuse")
    assert (profile["rules"]["schema/reuse"], messages) == ("off", [])


def test_shapes_are_drafted_two_levels_down(drafted):
    failure = {"schema": record(a=record(b=record(c=record(d=TEXT))))}
    profile, _ = drafted({f"GET /a{at}": {"responses": {"400": failure}} for at in range(2)}, "envelope")
    assert profile["shapes"]["error-a-b"]["members"] == {"c": "object"}


def test_status_that_does_not_exist_is_not_drafted(drafted):
    responses = {status: {"schema": record(code=TEXT), "example": {"code": f"c{status}"}} for status in ("400", "4000")}
    profile, _ = drafted({f"GET /a{at}": {"responses": responses} for at in range(2)}, "errors")
    assert (profile["required-statuses"], profile["error-codes"]) == ([400], {"c400": 400})


def test_reads_without_a_cursor_have_no_vote_on_paging(drafted):
    paged = {"parameters": [{"name": "page"}]}
    api = {f"GET /a{at}": paged for at in range(3)} | {f"GET /b{at}": {} for at in range(9)}
    assert drafted(api, "pagination")[0]["pagination"]["page-parameter"] == "page"


def with_fields(*objects):
    """An API in snake_case that also has these objects."""
    usual = record(**{f"usual_{at}": TEXT for at in range(60)})
    return {f"GET /a{at}": answering(one) for at, one in enumerate((usual, *objects))}


@pytest.mark.parametrize(
    "names",
    [
        ["$canEdit"],
        ["content-type"],
        ["ISIN", "ISIN_name"],
        ["status_TARGET"],
        ["C", "N"],
        ["pdf", "svg-editable"],
        ["languagesIso639_1"],
        ["self-harm", "hate/mild", "hate/severe"],
        ["IP", "is_on"],
        ["numFound", "docs", "is_on"],
        ["Acme__Key", "is_on"],
        ["IOSSNumber", "is_on"],
        ["stripeToken", "is_on"],
        ["Key", "Value", "is_on"],
        ["anonymousId", "sessionId", "type"],
        ["red wine", "beer"],
    ],
)
def test_names_from_elsewhere_are_allowed_beside_a_slip(drafted, names):
    (message,) = drafted(with_fields(record(**dict.fromkeys(names, TEXT)), record(oddOne=TEXT)), "naming")[1]
    assert "oddOne" in message


def test_keys_of_a_map_by_an_enum_are_allowed(drafted):
    api = with_fields(
        record(state={"enum": ["Open", "Done"]}), record(Open=TEXT, Done=TEXT), record(Lost=TEXT, Done=TEXT, is_on=TEXT)
    )
    (message,) = drafted(api, "naming/field-case")[1]
    assert '"Lost"' in message


def test_extension_of_oauth_is_spelt_as_oauth_is(drafted):
    token = dict.fromkeys(("access_token", "token_type", "expires_in", "user_info", "OddOne"), TEXT)
    usual = {f"usual{at}Name": TEXT for at in range(20)}
    (message,) = drafted({"GET /a": answering(record(**token)), "GET /b": answering(record(**usual))}, "naming")[1]
    assert "OddOne" in message


@pytest.mark.parametrize(("keys", "reported"), [(3, 3), (10, 0)])
def test_outermost_keys_of_requests_may_have_a_style_of_their_own(drafted, keys, reported):
    api = {f"POST /b{at}": {"requestBody": {"schema": record(**{f"key{at}Name": TEXT})}} for at in range(keys)}
    assert len(drafted(with_fields() | api, "naming/field-case")[1]) == reported


def test_parameter_that_is_declared_for_every_operation_is_no_outlier(drafted):
    names = [{"$ref": "#/components/parameters/shared"}, *({"name": f"by{at}Name"} for at in range(9))]
    shared = {"name": "upload_protocol", "in": "query", "schema": TEXT}
    api = {"GET /a": {"parameters": [*names, {"name": "odd_one"}]}, "components": {"parameters": {"shared": shared}}}
    (message,) = drafted(api, "naming/parameter-case")[1]
    assert "odd_one" in message


def test_values_that_follow_codes_or_name_fields_are_allowed(drafted):
    api = with_enums(
        *([f"is_{at}"] for at in range(20)), ["GET", "POST", "JSON"], ["byCard", "byCash"], ["oddOne"], ["PNG", "raw"]
    )
    api["GET /b"] = answering(record(byCard=TEXT, byCash=TEXT))
    (message,) = drafted(api, "naming/enum-case")[1]
    assert "oddOne" in message


def test_fields_settle_a_tie_between_enums(drafted):
    enums = with_enums(*([f"word{at}"] for at in range(5)), ["on_hold"], ["odd-one"])
    (message,) = drafted(with_fields() | enums, "naming/enum-case")[1]
    assert "odd-one" in message


def test_public_operations_need_no_401(drafted):
    api = {f"GET /a{at}": {"responses": {"200": {}, "401": {}}} for at in range(9)}
    api |= {
        "GET /open": {"security": []},
        "GET /oauth/authorize": {},
        "GET /b": {},
        "GET /c": {"security": [{"key": []}]},
    }
    _, messages = drafted(api | {"document": {"security": [{"key": []}]}}, "errors")
    assert [message.partition("; ")[2] for message in messages] == [
        'add it, or write "security: []" if the operation is public',
        "add it",
    ]


def test_probe_shows_that_a_status_is_not_on_every_operation(drafted):
    api = {f"GET /v1/a{at}": {"responses": {"200": {}, "429": {}, "500": {}}} for at in range(9)}
    assert drafted(api | {"GET /v1/health": {}}, "errors")[0]["required-statuses"] == [500]


def test_account_in_every_path_may_go_without_404(drafted):
    api = {f"GET /{{account}}/a{at}/{{key}}": {"responses": {"200": {}, "404": {}}} for at in range(15)}
    lists = {f"{method} /{{account}}/b": {} for method in ("GET", "POST", "PUT")}
    assert drafted(api | lists, "errors")[1] == []


@pytest.mark.parametrize(("other", "reported"), [({"type": "integer", "minimum": 0}, 0), ({**TEXT, "maxLength": 9}, 1)])
def test_limits_on_numbers_say_nothing_of_a_lone_text(drafted, other, reported):
    parameters = [{"name": "q", "schema": TEXT}, *({"name": f"p{at}", "schema": other} for at in range(9))]
    assert len(drafted({"GET /a": {"parameters": parameters}}, "operation/parameter-limits")[1]) == reported


def test_without_an_envelope_a_get_may_be_a_command(drafted):
    api = {f"GET /a{at}": answering(record(**{f"f{at}": TEXT})) for at in range(9)}
    api["GET /a0"]["responses"]["206"] = {}
    api |= {f"GET {path}": {"responses": {"200": {}}} for path in ("/b/addToGroup/{key}", "/LogOut", "/addresses")}
    assert len(drafted(api, "operation/success-response")[1]) == 1


def test_command_may_be_done_at_once_or_later(drafted):
    api = {f"POST /a{at}": {"responses": {"202": {}}} for at in range(9)}
    assert drafted(api | {"POST /b": {"responses": {"200": {}, "202": {}}}}, "async/no-200")[1] == []


@pytest.mark.parametrize(("method", "reported"), [("POST", 1), ("PUT", 0)])
def test_lone_list_needs_pages_only_if_clients_can_add_to_it(drafted, method, reported):
    api = {f"GET /a{at}": listing("rows", "page", total=TEXT) for at in range(9)}
    assert len(drafted(api | {"GET /b": answering(TEXTS), f"{method} /b": {}}, "pagination/bare-list")[1]) == reported


def enveloped(**members):
    """Nine operations whose envelope has these members beside `data`, and requires none."""
    return {
        f"GET /a{at}": answering({"properties": {"data": record(**{f"f{at}": TEXT}), **members}}) for at in range(9)
    }


def test_envelope_need_not_declare_a_member_that_none_requires(drafted):
    api = enveloped(links=TEXT) | {
        "GET /b": answering({"properties": {"data": TEXT}}),
        "GET /c": answering(record(c=TEXT)),
    }
    (message,) = drafted(api, "envelope")[1]
    assert "not the success envelope" in message


def test_error_need_not_declare_a_member_that_none_requires(drafted):
    def failing(*names):
        return {"responses": {"400": {"schema": {"properties": dict.fromkeys(names, TEXT)}}}}

    api = {f"GET /a{at}": failing("code", "message", "step", "cause") for at in range(9)}
    api |= {"GET /b": failing("code", "message", "longest"), "GET /c": failing("other")}
    assert len(drafted(api, "envelope/error")[1]) == 1


@pytest.mark.parametrize(("shown", "reported"), [({}, 0), ({"a": 1}, 1)])
def test_command_may_show_an_empty_result(drafted, shown, reported):
    answer = {"schema": {"properties": {"data": {"type": "object"}}}, "example": {"data": shown}}
    assert len(drafted(enveloped() | {"PUT /b": {"responses": {"200": answer}}}, "envelope")[1]) == reported


@pytest.mark.parametrize(("other", "reported"), [("GET", 0), ("DELETE", 1)])
def test_method_needs_a_body_only_where_it_has_one_elsewhere(drafted, other, reported):
    api = enveloped() | {"DELETE /b": {"responses": {"200": {}}}, f"{other} /c": answering(record(data=TEXT))}
    assert len(drafted(api, "operation/success-response")[1]) == reported


@pytest.mark.parametrize(("other", "reported"), [("hasMore", 0), ("note", 1)])
def test_page_that_only_says_whether_there_is_more_needs_no_total(drafted, other, reported):
    def paged(name):
        fields = {"rows": {"type": "array", "items": TEXT}, "pageSize": TEXT, name: {"type": "integer"}}
        return {"parameters": [{"name": "page"}], **answering(record(**fields))}

    api = {f"GET /a{at}": paged("total") for at in range(9)} | {"GET /b": paged(other)}
    assert len(drafted(api, "pagination/page-result")[1]) == reported


@pytest.mark.parametrize(
    ("path", "name", "reported"), [("/b", "Card", 2), ("/stripe/b", "Card", 0), ("/b", "SlackCard", 0)]
)
def test_object_of_another_service_keeps_its_names(drafted, path, name, reported):
    api = {f"GET {path}": answering({"$ref": name}), "schemas": {name: record(expMonth=TEXT, expYear=TEXT, is_on=TEXT)}}
    assert len(drafted(with_fields() | api, "naming/field-case")[1]) == reported


@pytest.mark.parametrize(("others", "reported"), [(["state", "size", "checksum"], 0), ([], 1)])
def test_record_of_a_failed_job_is_no_error_envelope(drafted, others, reported):
    error = record(code=TEXT, message=TEXT)
    failure = {"400": {"schema": record(error=error)}}
    api = {f"GET /a{at}": {"responses": {"200": {"schema": record(**{f"f{at}": TEXT})}, **failure}} for at in range(9)}
    api["GET /job"] = answering(record(error=error, **dict.fromkeys(others, TEXT)))
    assert len(drafted(api, "envelope/error-on-success")[1]) == reported


def test_item_of_errors_need_not_declare_what_none_requires(drafted):
    def failing(*names):
        item = {"properties": dict.fromkeys(names, TEXT)}
        return {"responses": {"400": {"schema": record(errors={"type": "array", "items": item})}}}

    api = {f"GET /a{at}": failing("reason", "field") for at in range(9)} | {"GET /b": failing("reason")}
    assert drafted(api, "envelope/error")[1] == []


def test_maximum_of_a_list_without_a_position_counts_too(drafted):
    def paged(highest, *names):
        limit = {"name": "limit", "schema": {"type": "integer", "maximum": highest}}
        page = record(rows=TEXTS, links=record(next=TEXT))
        return {"parameters": [limit, *({"name": name} for name in names)], **answering(page)}

    api = {f"GET /a{at}": paged(100, "offset") for at in range(9)} | {"GET /b": paged(500)}
    assert drafted(api, "pagination")[0]["pagination"]["max-size"] == 500


def test_one_slip_does_not_cost_an_enum_its_vote(drafted):
    (message,) = drafted(with_enums(["NEW", "OPEN", "ON_HOLD", "DONE", "odd_one"]), "naming")[1]
    assert "odd_one" in message


def test_one_name_gives_the_query_no_style_of_its_own(drafted):
    api = {f"GET /b{at}/{{b{at}_id}}": {"parameters": [{"name": f"word{at}"}]} for at in range(9)}
    (message,) = drafted(with_fields() | api | {"GET /c": {"parameters": [{"name": "oddOne"}]}}, "naming")[1]
    assert "oddOne" in message


def test_brands_and_values_with_marks_are_allowed(drafted):
    api = with_enums(*([f"is_{at}"] for at in range(20)), ["n/a", "known"], ["oddOne"])
    api["GET /b"] = answering(record(provider={"enum": ["Apertium", "Yandex"]}))
    (message,) = drafted(api, "naming/enum-case")[1]
    assert "oddOne" in message


def test_runtime_types_and_keys_of_flags_are_allowed(drafted):
    api = with_fields(
        {"$ref": "WaitHandle"}, record(feature_flags=record(**{"build-forks": TEXT})), record(oddOne=TEXT)
    )
    (message,) = drafted(api | {"schemas": {"WaitHandle": record(IsClosed=TEXT)}}, "naming/field-case")[1]
    assert "oddOne" in message


def test_page_is_no_envelope_for_single_records(drafted):
    def page(at):
        return answering(record(results={"type": "array", "items": record(**{f"f{at}": TEXT})}, pageSize=TEXT))

    api = {f"GET /a{at}": page(at) for at in range(9)} | {"GET /b": answering(record(name=TEXT))}
    assert drafted(api, "envelope/success")[1] == []


@pytest.mark.parametrize(("status", "reported"), [("422", 0), ("404", 1)])
def test_validator_may_have_a_body_of_its_own(drafted, status, reported):
    api = {f"GET /a{at}": {"responses": {"400": {"schema": record(message=TEXT)}}} for at in range(9)}
    api["POST /b"] = {"responses": {status: {"schema": TEXTS}}}
    assert len(drafted(api, "envelope/error")[1]) == reported


@pytest.mark.parametrize(("lists", "reported"), [(3, 3), (4, 0)])
def test_many_arrays_called_list_are_a_habit(drafted, lists, reported):
    fields = {f"part{at}s": TEXTS for at in range(30)} | {f"other{at}List": TEXTS for at in range(lists)}
    assert len(drafted({"GET /a": answering(record(**fields))}, "naming/collection")[1]) == reported


@pytest.mark.parametrize(("name", "reported"), [("taskId", 0), ("note", 1)])
def test_other_work_may_have_another_identifier(drafted, name, reported):
    api = {f"POST /a{at}": {"responses": {"202": {"schema": record(commandId=TEXT)}}} for at in range(9)}
    api["POST /b"] = {"responses": {"202": {"schema": record(**{name: TEXT})}}}
    assert len(drafted(api, "async/accepted-body")[1]) == reported


@pytest.mark.parametrize(("values", "reported"), [(["Post", "Comment", "User"], 0), (["GO", "STOP", "WARN"], 3)])
def test_titles_are_names_and_capitals_are_slips(drafted, values, reported):
    assert len(drafted(with_enums(*([f"is_{at}"] for at in range(20)), values), "naming")[1]) == reported


def test_name_from_a_path_is_allowed(drafted):
    api = with_fields(record(**{"pay-method": TEXT}))
    api |= {"GET /pay-methods": answering(record(**{"odd-one": TEXT, "is_usual": TEXT}))}
    (message,) = drafted(api, "naming/field-case")[1]
    assert "odd-one" in message


@pytest.mark.parametrize(("status", "reported"), [("503", 0), ("400", 1)])
def test_report_on_health_is_the_same_when_it_is_bad(drafted, status, reported):
    api = {f"GET /a{at}": {"responses": {status: {"schema": record(message=TEXT)}}} for at in range(9)}
    api["GET /b"] = {"responses": {"200": {"schema": record(checks=TEXTS)}, status: {"schema": record(checks=TEXTS)}}}
    assert len(drafted(api, "envelope/error")[1]) == reported


def test_payload_that_a_page_does_not_require_is_one_finding(drafted):
    def paged(at):
        rows = {"type": "array", "items": record(**{f"f{at}": TEXT})}
        return {"parameters": [{"name": "page"}], **answering(record(data=rows, links=record(next=TEXT)))}

    api = {f"GET /a{at}": paged(at) for at in range(9)}
    api["GET /a0"]["responses"]["200"]["schema"]["required"] = ["links"]
    assert len(drafted(api, ("envelope/success", "pagination"))[1]) == 1


@pytest.mark.parametrize(
    "names", [["oddOne", "type"], ["oddOne", "oddTwo", "is_on"], ["oddOne", "odd-two"], ["red wine", "is_on"], ["ID"]]
)
def test_slips_in_an_object_that_has_no_style_of_its_own_are_reported(drafted, names):
    messages = drafted(with_fields(record(**dict.fromkeys(names, TEXT))), "naming/field-case")[1]
    assert len(messages) == len(set(names) - {"type", "is_on"})


@pytest.mark.parametrize(
    ("values", "reported"),
    [
        (["simple", "AI"], 0),
        (["simple", "NEW"], 1),
        (["plain", "key-6VMVochwUWo"], 0),
        (["mail", "sAMAccountName"], 0),
        (["givenName", "userPrincipalName"], 0),
        (["given_name", "userPrincipalName"], 1),
        (["TCP", "ICMP"], 0),
        (["4x6", "Letter"], 0),
        (["unix", "RFC3339"], 0),
        (["ACCEPT", "DROP"], 0),
    ],
)
def test_values_that_are_no_words_of_the_owner_are_allowed(drafted, values, reported):
    assert len(drafted(snake_api(odd={"enum": values}), "naming")[1]) == reported


@pytest.mark.parametrize(("copies", "reported"), [(9, 9), (10, 0)])
def test_value_that_is_declared_often_is_a_habit(drafted, copies, reported):
    api = snake_api(**{f"copy_{at}": {"enum": ["day", "half year"]} for at in range(copies)})
    assert len(drafted(api, "naming")[1]) == reported


def test_field_and_value_may_name_each_other(drafted):
    api = with_enums(*([f"is-{at}"] for at in range(20)), ["plain", "usual_1"], ["plain", "odd_one"])
    api |= with_fields(record(**{"is-1": TEXT, "is_on": TEXT}))
    (message,) = drafted(api, "naming")[1]
    assert "odd_one" in message


def test_parameter_may_be_spelt_as_its_resource_or_its_key_is(drafted):
    names = ["priceBook_id", "search.scan.PatientID", "oddOne", *(f"by_{at}" for at in range(20))]
    api = {"GET /priceBooks": {"parameters": [{"name": name} for name in names]}}
    (message,) = drafted(api, "naming/parameter-case")[1]
    assert "oddOne" in message


@pytest.mark.parametrize(("count", "reported"), [(9, 9), (10, 0)])
def test_many_odd_parameters_of_one_operation_are_a_vocabulary(drafted, count, reported):
    names = [*(f"by_{at}" for at in range(50)), *(f"shop{at}Key" for at in range(count))]
    api = {"GET /a": {"parameters": [{"name": name} for name in names]}}
    assert len(drafted(api, "naming/parameter-case")[1]) == reported


@pytest.mark.parametrize(("uses", "reported"), [(1, 2), (3, 0)])
def test_few_parameters_that_are_much_used_show_that_there_is_no_style(drafted, uses, reported):
    api = {f"GET /b{at}": {"parameters": [{"name": "fromDay"}, {"name": "toDay"}]} for at in range(uses)}
    api |= {"GET /c": {"parameters": [{"name": f"by_{at}"} for at in range(6)]}}
    assert len(drafted(with_fields() | api, "naming/parameter-case")[1]) == reported


def test_keys_of_links_and_names_of_another_service_are_allowed(drafted):
    link = record(href=TEXT)
    api = with_fields(record(self=link, nextStep=link), {"$ref": "SlackUser"}, record(oddOne=TEXT))
    (message,) = drafted(api | {"schemas": {"SlackUser": record(realName=TEXT)}}, "naming/field-case")[1]
    assert "oddOne" in message


def test_status_of_what_is_not_implemented_is_not_required(drafted):
    api = {f"GET /a{at}": {"responses": {"200": {}, "500": {}, "501": {}}} for at in range(9)} | {"GET /b": {}}
    assert drafted(api, "errors")[0]["required-statuses"] == [500]


@pytest.mark.parametrize(("summary", "reported"), [("Push notification", 0), ("Sign up", 1)])
def test_webhook_that_is_written_as_a_path_is_exempt(drafted, summary, reported):
    api = {f"POST /a{at}": {"responses": {"200": {}, "429": {}}} for at in range(9)}
    api |= {"POST /b": {"summary": summary, "security": []}, "document": {"security": [{"key": []}]}}
    assert len(drafted(api, "errors/common-responses")[1]) == reported


def enveloped_list(at, *inputs, **meta):
    rows = {"type": "array", "items": record(**{f"f{at}": TEXT})}
    return {"parameters": [{"name": name} for name in inputs], **answering(record(data=rows, meta=record(**meta)))}


@pytest.mark.parametrize(("figure", "inputs", "reported"), [("next", [], 1), ("next", ["limit"], 1), ("page", [], 2)])
def test_list_that_is_answered_whole_does_not_switch_paging_off(drafted, figure, inputs, reported):
    api = {f"GET /a{at}": enveloped_list(at, "offset", "limit", **{figure: TEXT}) for at in range(9)}
    api["GET /whole"] = enveloped_list(9, *inputs, **{figure: TEXT})
    api["GET /slip"] = enveloped_list(10, "offset", "perPage", **{figure: TEXT})
    profile, messages = drafted(api, "pagination/parameters")
    assert (len(messages), profile["pagination"].get("optional", False)) == (reported, figure == "next")


def test_record_with_links_and_a_list_is_no_page(drafted):
    api = {f"GET /a{at}": listing(f"parts{at}", "offset", links=record(next=TEXT)) for at in range(9)}
    api["GET /b"] = listing("tags", id=TEXT, links=record(self=TEXT))
    profile, messages = drafted(api, "pagination")
    assert ("optional" in profile["pagination"], messages) == (False, [])


@pytest.mark.parametrize(("inputs", "reported"), [([], 0), (["page"], 1)])
def test_branch_beside_a_page_is_none_unless_pages_are_asked_for(drafted, inputs, reported):
    api = {f"GET /a{at}": listing("rows", "page", total={"type": "integer"}) for at in range(9)}
    either = {"anyOf": [record(state=TEXT), record(rows=TEXTS, total={"type": "integer"})]}
    api["POST /b"] = {"parameters": [{"name": name} for name in inputs], **answering(either)}
    assert len(drafted(api, "pagination/page-result")[1]) == reported


def test_item_without_a_needed_member_is_just_an_object(drafted):
    def failing(item):
        return {"responses": {"400": {"schema": record(errors={"type": "array", "items": item})}}}

    items = [{"properties": dict.fromkeys(names, TEXT)} for names in ["a"] * 7 + ["b"] * 2]
    api = {f"GET /a{at}": failing(item) for at, item in enumerate([*items, TEXT])}
    assert drafted(api, "envelope/error")[1] == ['"errors" must have items that are each an object']


def test_mark_of_no_result_is_no_business_code(drafted):
    api = {f"GET /a{at}": answering(record(data=record(**{f"f{at}": TEXT}))) for at in range(9)}
    api |= {f"DELETE /a{at}": answering(record(success=TEXT)) for at in range(2)}
    api["GET /b"] = answering(record(data=record(g=TEXT), success=TEXT))
    profile, _ = drafted(api, "envelope")
    assert "success" in profile["shapes"]["success"]["members"].keys() - set(profile["business-codes"])


def test_parameter_that_no_operation_takes_is_allowed(drafted):
    names = [{"name": name} for name in ("oddOne", *(f"by_{at}" for at in range(20)))]
    unused = {"name": "Endpoint", "in": "query", "schema": TEXT}
    (message,) = drafted({"GET /a": {"parameters": names}, "components": {"parameters": {"a": unused}}}, "naming")[1]
    assert "oddOne" in message


@pytest.mark.parametrize(("uses", "reported"), [(3, 3), (4, 0)])
def test_name_that_recurs_in_paths_may_follow_the_fields(drafted, uses, reported):
    names = [*(f"b{at}Id" for at in range(9)), *["job_key"] * uses]
    api = {
        f"GET /b{at}/{{{name}}}": {"parameters": [{"name": f"by_{at}"}, {"name": name, "in": "path", "required": True}]}
        for at, name in enumerate(names)
    }
    assert len(drafted(with_fields() | api, "naming/parameter-case")[1]) == reported


def test_command_may_be_run_together_with_its_object(drafted):
    api = {f"GET /a{at}": answering(record(**{f"f{at}": TEXT})) for at in range(9)}
    api |= {key: {"responses": {"200": {}}} for key in ("GET /verifyotp", "GET /verifications")}
    assert len(drafted(api, "operation/success-response")[1]) == 1


def test_fields_settle_a_tie_between_two_parameters(drafted):
    api = with_fields() | {"GET /b": {"parameters": [{"name": "by_day"}, {"name": "oddOne"}]}}
    (message,) = drafted(api, "naming/parameter-case")[1]
    assert "oddOne" in message


def test_health_of_a_record_is_exempt(drafted):
    api = {f"GET /a{at}": {"responses": {"400": {"schema": record(message=TEXT)}}} for at in range(9)}
    api["GET /b/{key}/health"] = {"responses": {"503": {"schema": record(checks=TEXTS)}}}
    api["GET /c"] = {"responses": {"400": {}}}
    profile, messages = drafted(api, "envelope/error")
    assert ("/b/*/health" in profile["exempt-paths"], len(messages)) == (True, 1)


def test_field_may_be_called_as_the_key_that_it_hands_out(drafted):
    api = with_fields(record(**{"acme-auth": TEXT, "odd-one": TEXT, "is_on": TEXT}))
    api["components"] = {"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "acme-auth"}}}
    (message,) = drafted(api, "naming/field-case")[1]
    assert "odd-one" in message


def test_second_habit_of_enums_is_recorded_and_a_lone_slip_is_not(drafted):
    usual = ([f"is_{at}", "on_hold"] for at in range(12))
    habit = ([f"WAS_{at}", "LATE"] for at in range(4))
    profile, (message,) = drafted(with_enums(*usual, *habit, ["open", "on_hold", "halfShut"]), "naming/enum-case")
    assert profile["casing"]["allowed-values"] == ["LATE", "WAS_0", "WAS_1", "WAS_2", "WAS_3"]
    assert "halfShut" in message


@pytest.mark.parametrize(("field", "value", "reported"), [("made_by", "halfShut", 1), ("madeBy", "half_shut", 0)])
def test_one_value_sets_no_style_against_fields_in_snake_case(drafted, field, value, reported):
    api = with_enums(*([f"v{at}", "open"] for at in range(5)), ["open", value])
    api["GET /b"] = answering(record(**{f"{field}{at}": TEXT for at in range(5)}))
    assert len(drafted(api, "naming/enum-case")[1]) == reported


@pytest.mark.parametrize(("names", "reported"), [(["client_id", "redirect_uri"], 0), (["client_id", "shelf_no"], 2)])
def test_names_of_oauth_mark_each_other_in_a_query(drafted, names, reported):
    usual = {"parameters": [{"name": f"byPart{at}"} for at in range(20)]}
    api = {"GET /a": usual, "GET /mail": {"parameters": [{"name": name} for name in names]}}
    assert len(drafted(api, "naming/parameter-case")[1]) == reported


def test_page_that_names_no_list_is_still_asked_for_one(drafted):
    def paged(**fields):
        return {"parameters": [{"name": "page"}], **answering(record(**fields))}

    keys = ("data", "items", "rows", "results", "content")
    api = {f"GET /{key}": paged(**{key: TEXTS}, total={"type": "integer"}) for key in keys}
    (message,) = drafted(api | {"GET /odd": paged(things=TEXTS)}, "pagination/page-result")[1]
    assert "{<list>, total}" in message


@pytest.mark.parametrize(
    ("summary", "reported"), [("Flashes the lamp", 0), ("Forward", 0), ("Settings", 1), ("Stops near it", 1)]
)
def test_get_may_say_that_it_is_a_command(drafted, summary, reported):
    api = {f"GET /a{at}": answering(record(**{f"f{at}": TEXT})) for at in range(9)}
    api["GET /lamp"] = {"summary": summary, "responses": {"200": {}}}
    assert len(drafted(api, "operation/success-response")[1]) == reported


@pytest.mark.parametrize(("kinds", "reported"), [(1, 0), (2, 1)])
def test_list_of_one_kind_of_thing_lends_its_name_to_no_other(drafted, kinds, reported):
    def paged(key, kind):
        things = {"type": "array", "items": record(**{f"f{kind}": TEXT})}
        return {"parameters": [{"name": "page"}], **answering(record(**{key: things}, total={"type": "integer"}))}

    api = {f"GET /a{at}": paged("matches", at % kinds) for at in range(5)} | {"GET /b": paged("stops", 9)}
    assert len(drafted(api, "pagination/page-result")[1]) == reported


def test_get_that_switches_protocols_needs_no_body(drafted):
    api = {f"GET /a{at}": answering(record(**{f"f{at}": TEXT})) for at in range(9)}
    api["GET /console"] = {"responses": {"101": {}, "200": {}}}
    assert not drafted(api, "operation/success-response")[1]


def test_key_that_repeats_a_value_is_reported_at_the_value(drafted):
    api = snake_api(state={"enum": ["is_out", "is_in", "ON_HOLD"]}, counts=record(ON_HOLD=TEXT, made_by=TEXT))
    (message,) = drafted(api, "naming")[1]
    assert message.startswith("Enum value")


def test_range_is_not_asked_of_an_operation_that_names_its_statuses(drafted):
    api = {f"GET /a{at}": {"responses": {"200": {}, "5XX": {}}} for at in range(9)}
    api["GET /b"] = {"responses": {"200": {}, "500": {}, "503": {}}}
    assert not drafted(api, "errors/common-responses")[1]


def test_page_that_needs_no_member_asks_for_none(drafted):
    def paged(key, *inputs, **fields):
        return {
            "parameters": [{"name": one} for one in ("page", *inputs)],
            **answering(record(**{key: TEXTS}, **fields)),
        }

    keys = ("data", "items", "rows", "results", "content")
    api = {f"GET /{key}": paged(key, "limit", limit={"type": "integer"}) for key in keys}
    profile, messages = drafted(api | {"GET /odd": paged("things")}, "pagination/page-result")
    assert (profile["shapes"]["page"]["members"]["limit"]["optional"], messages) == (True, [])
