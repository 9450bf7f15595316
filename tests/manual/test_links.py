"""Every link in the manual leads to a file and a heading that exist."""

import re
from functools import cache

import pytest
from reports.making import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


@cache
def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text("utf-8"))


def anchors(page):
    """What GitHub makes of a page's headings."""
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in re.findall(r"(?m)^#+ (.+)", prose(page))}


def links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        yield (page.parent / name).resolve() if name else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    known = cache(anchors)
    assert [(to.name, at) for to, at in links(page) if not to.exists() or (at and at not in known(to))] == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - {to for to, _ in links(REPOSITORY / "README.md")} == {REPOSITORY / "README.md"}
