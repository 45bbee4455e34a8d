"""What a name, a keyword and a report without texts may show."""

import random

import pyarrow as pa
import pytest

from gistmap import GistMap, read
from gistmap.text.identifiers import IDENTIFIER
from tests.support.subjects import about, corpus

SECRETS = ["DE44500105175407324931", "5550117788", "xK9mP2qr7", "swordfish99", "qzandria"]


def fitted(texts, **columns):
    table = read(pa.table({"text": texts, **columns}), text="text")
    return GistMap(5, encoder="none", groups=list(columns)).fit(table)


def shown(model, tmp_path):
    page = model.report(tmp_path / "report.html", text=False).read_text("utf-8")
    return page.lower()


def from_one_person(ending, count=10):
    return [f"{text} {ending}" for text in about("cooking", count, length=3)]


@pytest.mark.parametrize("text", [*SECRETS[:3], "jo@example.org", "@jo_77", "555 011 7788"])
def test_identifiers(text):
    assert IDENTIFIER.search(text)


@pytest.mark.parametrize("text", ["RTX4090", "mp3", "H1N1", "COVID-19", "iPhone15", "1999 to 2004"])
def test_product_names_and_years_are_no_identifiers(text):
    assert not IDENTIFIER.search(text)


def test_identifiers_name_nothing_in_any_run():
    ending = "account {} phone {} key {} password {} @{}".format(*SECRETS)
    model = fitted(corpus() + from_one_person(ending))
    words = [(it.name, it.parent_name, it.keywords, it.subtopics) for it in model.topics_]
    assert "password" in repr(words).lower()
    assert not [secret for secret in SECRETS if secret.lower() in repr(words).lower()]


@pytest.mark.parametrize(
    ("ending", "count"),
    [
        ("says Zofia Wrobel", 10),
        ("says zofia wrobel", 10),
        ("Zofia Wrobel 555 011 7788", 30),
        ("ask Dr Wrobel", 30),
    ],
)
def test_a_person_leaves_the_report_and_a_shared_product_stays(ending, count, tmp_path):
    texts = [f"{it} Zentrix" for it in corpus()[:30]] + corpus()[30:]
    model = fitted(texts + from_one_person(ending, count))
    assert "wrobel" in repr(model.topics_).lower()
    page = shown(model, tmp_path)
    assert "wrobel" not in page
    assert "zofia" not in page
    assert "zentrix" in page
    assert "rocket" in page or "orbit" in page


def test_groups_that_are_tiny_or_are_people_are_not_named(tmp_path):
    draw = random.Random(0)
    model = fitted(
        corpus(),
        contact=["big@example.org"] * 40 + [f"user{n}@example.org" for n in range(80)],
        agent=[draw.choice(["Wrobel", "Oyelaran"]) for _ in range(120)],
        office=["Tromsø"] * 60 + ["Ljubljana"] * 58 + ["Nuuk"] * 2,
    )
    page = shown(model, tmp_path)
    assert not [it for it in ("example.org", "wrobel", "oyelaran", "nuuk") if it in page]
    assert all(it in page for it in ("agent 1", "ljubljana", "(all others)"))
