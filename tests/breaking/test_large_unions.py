"""The work on a recursive union without tags grows as its variants do."""

import pytest
from support.comparisons import both_ways, compared, ref

from memind_lint.diff.normal import form
from memind_lint.diff.schemas import matching

TEXT = {"type": "string"}
CHILDREN = {
    "plain": ref("Subject"),
    "or null": {"anyOf": [ref("Subject"), {"type": "null"}]},
    "or text": {"anyOf": [ref("Subject"), TEXT]},
    "one or many": {"oneOf": [ref("Subject"), {"type": "array", "items": ref("Subject")}]},
    "described": {"allOf": [ref("Subject")], "description": "The next."},
}


def tree(size, child, **fields):
    variants = {
        f"V{n}": {"required": [f"f{n}"], "properties": {f"f{n}": TEXT, "child": child, **fields}} for n in range(size)
    }
    return both_ways({"oneOf": [ref(name) for name in variants]}, variants)


@pytest.mark.parametrize("child", CHILDREN.values(), ids=CHILDREN)
def test_work_is_linear(child, monkeypatch):
    calls, traits = [], matching._traits
    monkeypatch.setattr(matching, "_traits", lambda variant: calls.append(variant) or traits(variant))

    def work(size):
        calls.clear()
        findings = compared(tree(size, child, gone=TEXT), tree(size, child)).findings
        assert [one.rule for one in findings] == ["breaking/field-removed"] * size
        return len(calls)

    assert work(90) < 2.2 * work(45)


@pytest.mark.parametrize("child", ["or text", "one or many"])
def test_a_further_union_does_not_match_the_large_ones_variants_again(child, monkeypatch):
    sizes, match = [], matching.Matching.match
    monkeypatch.setattr(
        matching.Matching, "match", lambda self, *sides: sizes.append(len(sides[0])) or match(self, *sides)
    )
    compared(tree(30, CHILDREN[child], gone=TEXT), tree(30, CHILDREN[child]))
    assert sizes.count(30) == 2  # requests and responses
    assert max(sizes) == 30


def around(size, others, keyword="anyOf"):
    variants = {f"V{n}": {"required": [f"f{n}"], "properties": {f"f{n}": TEXT}} for n in range(size)}
    return both_ways({keyword: [ref("Large"), *others]}, {**variants, "Large": {"oneOf": list(map(ref, variants))}})


@pytest.mark.parametrize(
    "later",
    [
        around(15, [TEXT]),
        around(13, [TEXT]),
        around(14, [TEXT | {"maxLength": 3}]),
        around(14, [{"type": "integer"}]),
        around(14, [TEXT, {"required": ["other"], "properties": {"other": TEXT}}]),
        around(14, [TEXT, TEXT | {"maxLength": 3}], "oneOf"),
        around(14, [{}]),
    ],
)
def test_a_large_member_changes_no_finding(later, monkeypatch):
    def found():
        return sorted((one.rule, one.pointer, one.message) for one in compared(around(14, [TEXT]), later).findings)

    kept_apart = found()
    monkeypatch.setattr(form, "LARGE_UNION", 100)
    assert kept_apart == found() != []
