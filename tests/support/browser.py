"""Chromium as fixtures that fail a test on any error or foreign request, and steps in a page."""

import csv
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 30_000
LAPTOP = {"viewport": {"width": 1366, "height": 680}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=PATIENCE)


# Playwright holds the thread's event loop, which Dask's tests need, so it lasts for one module.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=chromium, timeout=2 * PATIENCE)
        yield launched
        launched.close()


@pytest.fixture
def browse(browser):
    """Open an address in a browser profile of its own."""
    contexts, faults = [], []

    def open_page(address, *, ready="body[data-ready=all]", **options):
        parts = urlsplit(address)
        own = (f"{parts.scheme}://{parts.netloc}/", "data:", "blob:")
        context = browser.new_context(**LAPTOP | {"reduced_motion": "reduce"} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda it: faults.append(it.error.stack))
        context.on("request", lambda it: it.url.startswith(own) or faults.append(it.url))
        # The app's refusals are logged as failed loads.
        context.on("console", lambda it: "Failed to load" in it.text or faults.append(it.text))
        page = context.new_page()
        page.goto(address)
        page.wait_for_selector(ready)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, faults


def topic_row(page, name):
    named = page.locator(".name").get_by_text(name, exact=True)
    return page.locator("#topics .topic-row").filter(has=named)


def open_topic(page, name):
    topic_row(page, name).click()
    expect(page.locator("#panel h2")).to_have_text(name)


def search(page, query, count):
    page.fill("#search", query)
    expect(page.locator("#scope .filter").last).to_have_text(f"Search: {query}")
    expect(page.locator("#scope .total")).to_contain_text(f"{count} of ")
    assert page.inner_text("#scope .total").startswith(f"{count} ")


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value


def csv_rows(file):
    with file.path().open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def barriers(page):
    """What axe finds against the rules of WCAG 2.1 at level AA."""
    if not AXE.exists():
        pytest.skip("Run `npm install` for axe-core")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
    found = page.evaluate(
        "async (runOnly) => (await axe.run({ runOnly, preload: false })).violations", tags
    )
    return [(rule["id"], node["html"][:200]) for rule in found for node in rule["nodes"]]
