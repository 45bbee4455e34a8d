"""Two small runs, and their reports in a browser."""

import random
from dataclasses import replace

import pytest

from gistmap.fit.fit import fit
from gistmap.io.arrow import table_of
from gistmap.io.documents import Documents
from gistmap.model.settings import Settings
from gistmap.report.assemble import render
from tests.support import browser as chromium
from tests.support.mentions import with_mentions
from tests.support.subjects import FIRST

browser, browse = chromium.browser, chromium.browse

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


@pytest.fixture(scope="session")
def mentioned():
    """Two mentions in each document. Complaints about sport cost two stars."""
    documents = [[(FIRST[n // 40], n % 3 - 1), (FIRST[n % 4], -1)] for n in range(160)]
    stars = [4 - 2 * (("sport", -1) in it) + n // 16 % 2 for n, it in enumerate(documents)]
    result = with_mentions(documents, stars=stars, year=[2020 + n % 5 for n in range(160)])
    return replace(result, settings=result.settings.changed(scores=("stars",), date="year"))


@pytest.fixture
def visit(browse, tmp_path):
    def open_page(html, **options):
        path = tmp_path / "report.html"
        path.write_text(html, encoding="utf-8")
        return browse(path.as_uri(), **options)

    return open_page


@pytest.fixture
def page(visit, result):
    return visit(render(result))
