"""The HTML report, used in a real browser."""

import json
import re

import pytest
from reports.making import CONFORMING, MIGRATING, api
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait


@pytest.fixture
def report(project, command, open_page):
    def show(files, *arguments, view=""):
        folder = project(files)
        assert command("--format=html", "--output=report.html", *arguments).returncode in (0, 1)
        return open_page(folder / "report.html", view)

    return show


def one(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def texts(page, selector):
    return page.execute_script("return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector)


def grid(page):
    columns = texts(page, "#grid thead th")[1:]
    cells = iter(texts(page, "#grid td"))
    return {name: {column: next(cells) for column in columns} for name in texts(page, "#grid tbody th")}


def clause(page, title):
    return page.find_element(By.XPATH, f"//*[@id='clauses']/*[span='{title}']")


def test_the_page_loads_nothing_else(report, project):
    page = report({"api.yaml": MIGRATING})
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert not re.search(r"https?:|src=|href=|url\(|@import", (project({}) / "report.html").read_text("utf-8"))


def test_the_overview_draws_each_clause_to_scale(report):
    page = report({"api.yaml": MIGRATING})
    assert one(page, ".ring").text == "54%"
    assert texts(page, ".figure strong")[1:] == ["9", "4"]
    holds, fails = clause(page, "Naming").find_elements(By.CSS_SELECTOR, ".bar span")
    assert (holds.text, fails.text) == ("7", "4")
    assert holds.size["width"] / fails.size["width"] == pytest.approx(7 / 4, rel=0.1)
    assert holds.value_of_css_property("background-color") != fails.value_of_css_property("background-color")
    assert clause(page, "Compatibility").text.endswith("Not checked without --against")


def test_the_grid_agrees_with_the_json_report(report, command):
    rows = grid(report({"api.yaml": MIGRATING}))
    findings = json.loads(command("--format=json").stdout)["findings"]
    assert len(rows) == 11
    for operation, cells in rows.items():
        groups = [finding["rule"].partition("/")[0] for finding in findings if operation in finding["operations"]]
        assert {name: int(cell) for name, cell in cells.items() if cell.isdigit()} == {
            g: groups.count(g) for g in groups
        }
    assert (rows["GET /open/v1/books"]["pagination"], rows["POST /open/v1/books"]["pagination"]) == ("✓", "·")


def test_the_grid_filters_by_prefix_text_and_findings(report):
    page = report({"api.yaml": MIGRATING})
    Select(one(page, "#grid-prefix")).select_by_visible_text("/open/v1")
    assert len(grid(page)) == 6
    one(page, "#grid-failing").click()
    assert list(grid(page)) == ["DELETE /open/v1/books/{bookId}", "POST /open/v1/search"]
    one(page, "#grid-search").send_keys("delete BOOKS")
    assert list(grid(page)) == ["DELETE /open/v1/books/{bookId}"]


def test_a_cell_lists_its_findings_with_code_frames(report):
    page = report({"api.yaml": MIGRATING})
    one(page, "#grid tbody tr:nth-child(5) [title^='Pagination']").click()
    assert one(page, "#count").text == "2 of 13"
    assert texts(page, ".finding mark") == ["pageNo", "Members"]
    assert texts(page, ".finding pre")[0] == "47- {name: pageNo, in: query, schema: {type: integer, minimum: 1}}"
    assert texts(page, ".finding .advice")[0].startswith('Fix replace "pageNo" with "page"')
    one(page, "#operation").click()
    one(page, "#clear").click()
    assert len(texts(page, ".finding")) == 13


def test_filters_combine_and_live_in_the_address(report):
    page = report({"api.yaml": MIGRATING})
    clause(page, "Naming").click()
    Select(one(page, "#severity")).select_by_value("error")
    one(page, "#search").send_keys("camelcase")
    assert texts(page, ".finding mark") == ["full_name", "joined_on"]
    page.refresh()
    assert texts(page, ".finding mark") == ["full_name", "joined_on"]
    one(page, "#search").send_keys(" absent")
    assert one(page, "#list").text == "Nothing matches."
    page.back()
    WebDriverWait(page, 30).until(lambda page: one(page, "#count").text == "13")


def test_a_first_fix_lists_its_findings_and_their_operations(report):
    page = report({"api.yaml": MIGRATING})
    page.find_element(By.XPATH, "//*[@id='tasks']//button[contains(., 'full_name')]").click()
    assert texts(page, ".finding mark") == ["full_name", "joined_on"]
    one(page, ".affects .link").click()
    assert len(texts(page, ".finding:first-child .affects .chip")) == 4


def test_documents_with_the_same_operation_have_a_row_each(report):
    files = {"a.json": api({"Item": ["name"]}), "b.json": api({"Item": ["bad_name"]}), "c.json": api({"Item": ["id"]})}
    page = report(files, "--select=naming")
    assert [cells["naming"] for cells in grid(page).values()] == ["✓", "1", "1"]
    Select(one(page, "#file")).select_by_value("c.json")
    assert texts(page, ".finding mark") == ['"id"']


def test_a_clean_api_and_a_broken_file_look_nothing_alike(report):
    page = report({"api.yaml": CONFORMING})
    assert (one(page, ".ring").text, one(page, "#list").text) == ("100%", "No findings.")
    page = report({"api.yaml": "openapi: 3.0.3\npaths: {"})
    assert "No operation was checked." in one(page, ".progress").text
    assert texts(page, ".is-holds, .cell.holds") == [] and len(texts(page, ".finding")) == 1


def test_a_partly_checked_clause_has_no_tick(report):
    page = report({"api.yaml": CONFORMING}, "--select=naming/field-case")
    assert "~" in texts(page, ".cell")
    assert texts(page, ".holds:not(.legend *), .is-holds") == []


def test_the_baseline_is_told_from_what_is_new(report, project, command):
    project({"api.json": api({"Item": ["old_name"]})})
    command("--select=naming", "--baseline=known.json", "--update-baseline")
    page = report({"api.json": api({"Item": ["old_name", "new_name"]})}, "--select=naming", "--baseline=known.json")
    assert texts(page, ".figure")[1:] == ["1new error", "0new warnings", "1in the baseline"]
    assert grid(page)["GET /open/v1/item"]["naming"] == "2"
    one(page, ".figure:last-child").click()
    assert texts(page, ".finding mark") == ['"old_name"']
    Select(one(page, "#age")).select_by_value("new")
    assert texts(page, ".finding mark") == ['"new_name"']


def test_a_phone_needs_no_sideways_scrolling(report):
    page = report({"api.yaml": MIGRATING})
    phone = {"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    width = page.execute_script("return document.documentElement.scrollWidth")
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width <= 375


def test_thirty_thousand_findings_are_built_only_as_they_come_into_view(crowded, open_page):
    page = open_page(crowded / "html.html")
    assert one(page, "#count").text == "31,200"
    assert page.execute_script("return document.querySelectorAll('*').length") < 3000
    page.execute_script("scrollTo(0, document.body.scrollHeight)")
    WebDriverWait(page, 30).until(lambda page: len(texts(page, ".finding")) > 40)
    one(page, "#search").send_keys("field_599_49")
    assert texts(page, ".finding .chip") == ["GET /open/v1/s599"]
    one(page, "#grid-search").send_keys("s599")
    assert grid(page)["GET /open/v1/s599"]["naming"] == "51"
