import os
import shutil

import pytest

_FLAGS = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--window-size=1280,1000",
)  # fmt: skip


@pytest.fixture(scope="session")
def tool():
    """Finds the first of some programs. Without any, a test is skipped on a laptop and fails in CI."""

    def find(*names):
        if found := next(filter(None, map(shutil.which, names)), None):
            return found
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")

    return find


@pytest.fixture(scope="session")
def browser(tool, tmp_path_factory):
    """The system's own browser and driver, both named so that Selenium downloads nothing."""
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = os.environ.get("CHROME_BIN") or tool("chromium", "chromium-browser", "google-chrome")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*_FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}", *["--no-sandbox"] * is_root):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(tool("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def open_page(browser):
    """Opens an HTML report. The test fails if the page throws, or tries to load or run anything else."""

    def open_page(path, view=""):
        browser.get("about:blank")
        browser.get(path.as_uri() + view)
        return browser

    yield open_page
    assert browser.get_log("browser") == []


@pytest.fixture(autouse=True)
def _outside_any_job(monkeypatch):
    """The tests may themselves run in a GitHub job, whose summary they must not write to."""
    for name in ("GITHUB_STEP_SUMMARY", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
