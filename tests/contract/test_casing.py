"""Casing judges only what the owner chose, and its advice can be followed."""

import re
from random import Random

import pytest

from memind_lint.contract import code_lists
from memind_lint.contract.casing import CASING_NAMES, casing, fold
from memind_lint.contract.contract import Contract
from memind_lint.contract.enum_values import miscased_values

WORDS = ["shelf", "Code", "net_weight", "homePort", "IN_TRANSIT", "half-open", "sha256"]
FORMS = ["{}", "-{}", "+{}", "${}", "{}[]", "{}[{}]", "{}.{}", "{}[0].{}", "{}:{}", "{},-{}", "{}>="]


def wrong(values, style="lower_snake_case", label=""):
    return set(miscased_values(values, casing(style), None, lambda: [label], set))


@pytest.mark.parametrize("name", CASING_NAMES)
def test_correction_fits_and_keeps_letters_and_syntax(name):
    chance, style, corrected = Random(13), casing(name), 0
    for _ in range(300):
        form = chance.choice(FORMS)
        written = form.format(*chance.choices(WORDS, k=2))
        if not style.fits(written):
            new = style.corrected(written)
            assert style.fits(new)
            assert fold(new) == fold(written)
            assert re.fullmatch(re.escape(form).replace(r"\{\}", r"\w[\w-]*"), new)
            corrected += 1
    assert corrected > 100


@pytest.mark.parametrize(
    ("codes", "style"),
    [
        (code_lists.CURRENCIES, "lower_snake_case"),
        (code_lists.COUNTRIES, "lower_snake_case"),
        (code_lists.LONG_COUNTRIES, "camelCase"),
        (code_lists.LANGUAGES, "UPPER_SNAKE_CASE"),
    ],
    ids=["currencies", "countries", "long countries", "languages"],
)
def test_any_handful_of_codes_is_left_alone_and_a_word_beside_them_is_not(codes, style):
    chance = Random(13)
    for _ in range(100):
        assert wrong([*chance.sample(sorted(codes), 6), "Not_Known"], style) == {"Not_Known"}


def test_withdrawn_code_in_a_long_list_is_a_code():
    assert not wrong(["EUR", "USD", "JPY", "CHF", "DEM"])


def test_what_the_contract_demands_or_allows_fits():
    styles = {"fields": "camelCase", "parameters": "camelCase", "enums": "kebab-case"}
    contract = Contract(
        {
            "casing": {**styles, "allowed-names": ["ETag"], "allowed-values": ["iOS"]},
            "shapes": {"accepted": {"members": {"job_id": "string", "state": {"values": ["QUEUED"]}}}},
            "pagination": {"page-parameter": "page_no"},
        }
    )
    for style in (contract.field_case, contract.parameter_case):
        assert all(map(style.fits, ["ETag", "job_id", "page_no"]))
        assert not any(map(style.fits, ["iOS_app", "QUEUED", "page_size"]))
    assert all(map(contract.enum_case.fits, ["iOS", "QUEUED"]))
    assert not any(map(contract.enum_case.fits, ["ETag", "job_id"]))


@pytest.mark.parametrize(
    ("style", "value", "exempt", "is_wrong"),
    [
        ("lower_snake_case", "net_weight", (), True),
        ("lower_snake_case", "net_weight", ("net_weight",), False),
        ("UPPER_SNAKE_CASE", "NET_WEIGHT", (), False),
        ("UPPER_SNAKE_CASE", "true", (), False),
    ],
)
def test_sort_key_follows_the_fields_unless_it_is_allowed_or_a_constant(style, value, exempt, is_wrong):
    found = miscased_values(
        [value], casing(style, frozenset(exempt)), casing("camelCase"), lambda: ["sort"], lambda: {"netweight"}
    )
    assert bool(found) == is_wrong
