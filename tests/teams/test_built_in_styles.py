"""The built-in profiles of public style guides, on their samples."""

import re
from pathlib import Path

import pytest
from support.team_projects import rules_found

from memind_lint import lint
from memind_lint.config.profile_loader import built_in_profiles

SAMPLES = Path(__file__).parents[2] / "fixtures/profiles"
STYLES = ("google-aip", "json-api", "rfc-9457", "code-msg-data")


def sample(style, name):
    return (SAMPLES / style / f"{name}.yaml").read_text("utf-8")


@pytest.mark.parametrize("style", STYLES)
def test_the_conforming_sample_passes_only_under_its_style(project, style):
    project({"api.yaml": sample(style, "conforming")})
    assert [one for one in STYLES if not rules_found(profile=one)] == [style]


@pytest.mark.parametrize("style", STYLES)
def test_the_faulty_sample_has_what_its_comments_say(project, style):
    project({"api.yaml": (text := sample(style, "faulty"))})
    lines = enumerate(text.splitlines(), 1)
    expected = [(number, found[1]) for number, line in lines if (found := re.search(r" # (\S+)$", line))]
    assert [(one.line, one.rule) for one in lint(profile=style).findings] == expected


@pytest.mark.parametrize("style", built_in_profiles())
def test_a_copy_of_a_built_in_is_accepted(project, style):
    """Built-in profiles are trusted, so only a copy meets the schema and the checks for contradictions."""
    text = (SAMPLES.parents[1] / f"rules/profiles/{style}.yaml").read_text("utf-8")
    project({"ours.yaml": text, "api.yaml": sample("openapi", "conforming")})
    assert lint("api.yaml", profile="ours.yaml").checked["document"] == 1
