"""One small real run, and a browser that fails a test on any error or request."""

import random
import shutil
from dataclasses import replace

import pytest

from gistmap.fit.fit import fit
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.model.settings import Settings

SUBJECTS = {
    "fruit": "apple banana cherry mango peach orchard harvest juice",
    "space": "rocket orbit planet comet launch telescope galaxy astronaut",
    "music": "guitar piano violin melody concert rhythm chorus singer",
}
AWKWARD = [
    '</script><script>window.pwned=1</script><img src=x onerror="window.pwned=1"> apple juice',
    '=HYPERLINK("x","y"), a "quoted"\nrocket orbit',
    "<!-- Crème BRÛLÉE with mango and peach",
    "שלום עולם guitar piano",
    "东京的音乐会 violin concert",
    "",
]


@pytest.fixture(scope="session")
def result():
    """180 texts on three subjects, then the awkward ones. Space comes late, and by chat."""
    chance, rows = random.Random(0), []
    for subject, words in SUBJECTS.items():
        for _ in range(60):
            month = chance.randint(10 if subject == "space" else 1, 12)
            channel = "chat" if subject == "space" else chance.choice(["<i>mail</i>", "phone"])
            text = " ".join(chance.choices(words.split(), k=7))
            rows.append((text, f"2024-{month:02}-{chance.randint(1, 28):02}", channel))
    rows += [(text, "", "phone") for text in AWKWARD]
    texts, dates, channels = map(list, zip(*rows, strict=True))
    ids = [f"ticket-{number}" for number in range(len(rows))]
    table = table_of({"id": ids, "text": texts, "when": dates, "channel": channels})
    documents = Documents(table, texts, {}, ("text",), "id", "<b>notes.csv")
    settings = Settings().changed(
        n_topics=3, encoder="none", language="en", date="when", groups=("channel",)
    )
    found = fit(documents, settings)
    ids = found.labelling.topics[:180:60].tolist()
    named = (replace(found.tree[it], name=name) for it, name in zip(ids, SUBJECTS, strict=True))
    return replace(found, tree=found.tree.changed(named))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    pages, faults = [], []

    def open_page(html, *, ready="body[data-ready=all]", **options):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        usual = {"viewport": {"width": 1400, "height": 850}, "reduced_motion": "reduce"}
        page = browser.new_page(**usual | options)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda asked: asked.url == path.as_uri() or faults.append(asked.url))
        page.goto(path.as_uri())
        page.wait_for_selector(ready)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
