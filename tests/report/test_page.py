"""The page, used in Chromium as a reader would."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from gistmap import GistMap, read
from gistmap.analysis.table import topics_of
from gistmap.fit.fit import fit
from gistmap.io.arrow import table_of
from gistmap.io.documents import as_documents
from gistmap.model.counts import Counts
from gistmap.model.settings import Settings
from gistmap.model.topic import Link, Node
from gistmap.model.tree import Tree
from gistmap.report.assemble import notebook_html, render
from gistmap.report.packing import Limits
from tests.support.browser import PHONE, barriers, csv_rows, download, open_topic, search
from tests.support.subjects import FIRST, corpus

SMALL_DESK = {"width": 1400, "height": 700}
NAME_BOXES = """async () => {
  await new Promise(requestAnimationFrame);
  const box = (name) => ({ ...name.getBoundingClientRect().toJSON(), kind: name.classList[0] });
  return [...document.querySelectorAll("#names g")].map(box);
}"""


def with_nodes(result, nodes):
    return replace(result, tree=result.tree.changed(nodes))


def topic(result, name):
    return next(each for each in result.topics if each.name == name)


def csv_of(page):
    return download(page, page.locator("[data-key=download]:visible").last)


def test_topics_are_listed_and_their_documents_paged(page, result):
    expect(page.locator("#scope .total")).to_have_text("All 185 documents")
    for each in result.topics:
        row = page.locator(f"#topics [data-key=topic-{each.id}]")
        expect(row.locator(".count")).to_have_text(str(each.size))
        expect(row.locator(".share")).to_have_text(f"{each.size / 185:.0%}")
        expect(row).to_contain_text(each.keywords[0])
    open_topic(page, "space")
    expect(page.locator("#panel .description")).to_have_text(topic(result, "space").description)
    expect(page.locator(".doc-card")).to_have_count(5)
    page.click("text=Doubtful")
    expect(page.locator(".doc-card").first).to_contain_text("runner-up")
    page.click("[data-key=Documents-all]")
    page.get_by_label("Next page").click()
    expect(page.locator(".pager")).to_have_text(f"21–40 of {topic(result, 'space').size}")


def test_search_filters_the_counts_lists_map_and_download(page, result):
    texts = result.documents.texts
    wanted = [row for row, text in enumerate(texts) if "comet" in text and "orbit" in text]
    search(page, "Comet orbit", len(wanted))
    expect(page.locator(".topic-row .count")).to_have_text([str(len(wanted))])
    expect(page.locator("#names .topic")).to_have_text(["space"])
    expect(page.locator(".doc-card mark").first).to_be_visible()
    rows = csv_rows(csv_of(page))
    assert [(row["id"], row["text"]) for row in rows] == [(f"ticket-{n}", texts[n]) for n in wanted]
    assert {row["topic_name"] for row in rows} == {"space"}

    search(page, '"comet orbit"', sum("comet orbit" in text for text in texts))
    search(page, "creme brulee", 1)
    expect(page.locator(".doc-card mark")).to_have_text(["Crème", "BRÛLÉE"])
    search(page, "音乐", 1)
    search(page, "ticket-17", 1)
    expect(page.locator(".doc-card .text")).to_have_text(texts[17])
    search(page, "(.*", 0)
    page.click("#scope .filter")
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#scope .total")).to_have_text("All 185 documents")


def test_a_download_agrees_with_the_run_and_runs_no_formula(page, result):
    rows = csv_rows(csv_of(page))
    expected = [f"'{text}" if text[:1] == "=" else text for text in result.documents.texts]
    assert [row["text"] for row in rows] == expected
    assert [int(row["topic"]) for row in rows] == result.labelling.topics.tolist()
    assert [int(row["second_topic"]) for row in rows] == result.labelling.second.tolist()
    assert [row["status"] for row in rows] == result.labelling.status
    assert [row["when"] for row in rows] == result.documents.column("when")
    assert [float(row["confidence"]) for row in rows] == pytest.approx(
        result.labelling.main["confidence"], abs=1e-3
    )


def test_users_text_stays_text(visit, result):
    markup = result.documents.texts[180]
    links = (Link("Orbit", "https://en.wikipedia.org/wiki/Orbit"), Link(markup, "javascript:1"))
    first = replace(
        result.tree[result.topics[0].id], name=markup, keywords=(markup,), articles=links
    )
    marked = with_nodes(result, [first])
    page = visit(render(replace(marked, notes=(markup,), set_aside=((markup, 3),))))
    open_topic(page, markup)
    expect(page.locator("#panel h2")).to_have_text(markup)
    expect(page.locator("#panel a[href]")).to_have_text(["Orbit"])
    page.keyboard.press("Escape")
    search(page, "pwned", 1)
    page.click(".doc-card")
    expect(page.locator(".full-text")).to_have_text(markup)
    for view in ("time", "groups", "about"):
        page.click(f"#{view}-tab")
    expect(page.locator("h1:visible")).to_have_text("<b>notes.csv")
    assert page.evaluate("[window.pwned, document.querySelector('img, b, i')]") == [None, None]
    search(page, "שלום", 1)
    expect(page.locator(".doc-card .text")).to_have_css("direction", "rtl")


def test_a_point_shows_its_text_and_why_it_is_there(visit, result):
    scattered = np.random.default_rng(0).random(result.positions.shape)
    page = visit(render(replace(result, positions=scattered)))
    for key in ["+", "+", "ArrowLeft", "Enter"]:
        page.locator("#points").press(key)
    row = int(page.inner_text(".doc-title").rpartition("-")[2])
    expect(page.locator(".full-text")).to_have_text(result.documents.texts[row])
    reasons = page.locator("#panel .chip").all_inner_texts()
    assert reasons
    assert set(reasons) <= set(result.documents.texts[row].split())
    page.keyboard.press("Escape")
    expect(page.locator("#panel h2")).to_have_text("Findings")
    expect(page.locator("#points")).to_be_focused()

    page.keyboard.press("Enter")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    ring = page.locator("#rings circle").bounding_box()
    page.keyboard.press("Escape")
    page.mouse.move(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    expect(page.locator("#tooltip p")).to_have_text(result.documents.texts[row])
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".doc-title")).to_have_text(f"Document ticket-{row}")


def test_a_lasso_selects_what_it_encloses(visit, result):
    in_space = result.labelling.topics[result.first_parts["row"]] == topic(result, "space").id
    jitter = np.random.default_rng(0).random((len(in_space), 2))
    page = visit(render(replace(result, positions=jitter + np.outer(in_space, [20, 0]))))
    name = page.locator("#names .topic", has_text="space").bounding_box()
    x, y = name["x"] + name["width"] / 2, name["y"] + name["height"] / 2
    page.get_by_label("Select an area").click()
    page.mouse.move(x - 60, y - 120)
    page.mouse.down()
    for right, down in [(60, -120), (60, 120), (-60, 120)]:
        page.mouse.move(x + right, y + down)
    page.mouse.up()
    expect(page.locator(".topic-row .count")).to_have_text([str(topic(result, "space").size)])


def test_names_never_overlap_and_grow_finer(visit, result):
    """Sixty topics of three documents each, with a subtopic for each document."""
    predictions = result.predictions.copy()
    predictions["leaf"] = np.arange(len(predictions)) % 180
    nodes = [Node(id=10_000 + id, name=f"Family {id}") for id in range(6)]
    nodes += [
        Node(id=id, name=f"Subject number {id}", above=10_000 + id // 10, is_topic=True)
        for id in range(60)
    ]
    nodes += [
        Node(id=20_000 + n, name=f"Part {n % 3}", above=n // 3, leaves=(n,)) for n in range(180)
    ]
    positions = np.random.default_rng(0).random((62, 2)).repeat(3, axis=0)[: len(predictions)]
    positions += np.random.default_rng(1).random(positions.shape) / 20
    crowded = replace(result.with_predictions(predictions), tree=Tree().changed(nodes))
    page = visit(render(replace(crowded, positions=positions)), viewport=SMALL_DESK)

    def kinds():
        boxes = page.evaluate(NAME_BOXES)
        for a, b in itertools.combinations(boxes, 2):
            apart = [a["left"] - b["right"], b["left"] - a["right"]]
            assert max(*apart, a["top"] - b["bottom"], b["top"] - a["bottom"]) > 0
        return {box["kind"] for box in boxes}

    assert kinds() == {"parent", "topic"}
    for _ in range(4):
        page.get_by_label("Zoom in").click()
    assert kinds() == {"topic", "subtopic"}


def test_trends_and_groups_are_shown_and_filter(page, result):
    page.click("#time-tab")
    expect(page.locator(".featured .trend-card").first).to_contain_text("spacenew")
    page.locator(".volume .bar").last.click()
    december = sum(day.startswith("2024-12") for day in result.documents.column("when"))
    expect(page.locator("#scope .total")).to_have_text(f"{december} of 185 documents")
    page.click("#scope .filter")
    page.click("#groups-tab")
    chat = page.locator("#view .cards .card", has_text="chat")
    expect(chat.locator(".difference").first).to_contain_text("space100%")
    chat.locator("button.name").click()
    expect(page.locator("#scope .total")).to_have_text("60 of 185 documents")


def test_the_report_offers_no_edit(page):
    open_topic(page, "fruit")
    expect(page.get_by_role("button", name="Rename")).to_have_count(0)


def test_a_topic_shows_its_tones_quotes_effects_and_stability(visit, mentioned):
    page, sport = visit(render(mentioned)), topic(mentioned, "sport")
    expect(page.locator("#panel .finding.lower")).to_contain_text("complaints about sport")
    open_topic(page, "sport")
    expect(page.locator(".tone-split strong")).to_have_text(
        [str(sport.negative), str(sport.positive)]
    )
    mentions = mentioned.labelling.mention_table().to_pylist()
    for style, tone in {"complaint": "negative", "praise": "positive"}.items():
        own = {it["quote"] for it in mentions if (it["topic"], it["tone"]) == (sport.id, tone)}
        quotes = page.locator(f".quote.{style} .text").all_inner_texts()
        assert len(quotes) == 3
        assert set(quotes) <= own
    row = next(it for it in topics_of(mentioned).to_pylist() if it["topic"] == sport.id)
    interval = f"95% interval {row['share_low']:.0%} to {row['share_high']:.0%}"
    expect(page.locator(".size-line")).to_contain_text(interval)
    expect(page.locator("#panel")).to_contain_text(f"Stability{row['stability']:.2f}")

    page.locator(".quote").first.click()
    number = int(page.inner_text(".doc-title").split()[1])
    own = [it["quote"] for it in mentions if it["row"] == number]
    expect(page.locator(".full-text .mention")).to_have_text(own)
    page.click("#scores-tab")
    worst = page.locator("button.effect-row").first
    expect(worst).to_contain_text("sport")
    expect(worst.locator(".effect strong")).to_contain_text("−")


def test_agreement_with_coded_rows_is_shown(visit):
    codes = [FIRST[n // 30] if n % 3 else "" for n in range(120)]
    model = GistMap(encoder="none", coded="code")
    model.fit(read(table_of({"text": corpus(), "code": codes}), text="text"))
    page = visit(render(model.result_))
    page.click("#agreement-tab")
    for row in model.agreement_tables()["agreement"].to_pylist():
        figures = [f"{row[it]:.2f}" for it in ("precision", "recall", "kappa")]
        cells = page.locator("#view tr", has_text=row["topic_name"]).locator("td")
        expect(cells).to_have_text([str(row["coded"]), *figures])


@pytest.mark.parametrize(
    ("name", "device", "addresses"),
    [
        ("result", {}, ["", "view=time", "view=groups", "topic=0&query=a"]),
        ("mentioned", PHONE | {"color_scheme": "dark"}, ["", "topic=0", "row=1", "view=scores"]),
    ],
    ids=["laptop", "phone"],
)
def test_no_view_has_a_barrier(visit, request, name, device, addresses):
    page = visit(render(request.getfixturevalue(name)), **device)
    for address in addresses:
        page.evaluate("(hash) => (location.hash = hash)", address)
        assert barriers(page) == []


def test_a_large_run_says_what_it_left_out_and_counts_everything(visit, result):
    noise = np.random.default_rng(0)
    texts = [f"{text} {noise.bytes(5000).hex()}" for text in result.documents.texts]
    long = replace(result, documents=replace(result.documents, texts=texts))
    html = render(long, Limits(documents=100, file_bytes=700_000))
    assert len(html.encode()) < 700_000
    page = visit(html)
    expect(page.locator(".topic-row .count").first).to_have_text(str(result.topics[0].size))
    file = csv_of(page)
    assert file.suggested_filename.endswith("-sample-shortened.csv")
    rows = csv_rows(file)
    assert [row["text_shortened"] for row in rows] == ["yes"] * 100
    assert all(texts[int(row["row"]) - 1].startswith(row["text"].lstrip("'")) for row in rows)
    page.click("#about-tab")
    expect(page.locator("#view")).to_contain_text("sample of 100 of the 186")
    page.fill("#search", "comet")
    expect(page.locator("#scope")).to_contain_text("of 99 sampled documents")
    expect(page.locator("#scope")).to_contain_text("Searched up to")


def test_a_run_that_keeps_a_sample_and_an_empty_topic_counts_right(visit, result):
    tenfold = sum([result.counts] * 10, Counts())
    pooled = with_nodes(result, [Node(id=9, name="unused", is_topic=True)])
    page = visit(render(replace(pooled, corpus_counts=tenfold)))
    expect(page.locator("#scope .total")).to_have_text("All 1,850 documents")
    open_topic(page, "unused")
    expect(page.locator(".size-line")).to_contain_text("0 of 1,850 documents")
    page.click("#groups-tab")
    page.locator("button.name", has_text="chat").click()
    expect(page.locator("#scope .total")).to_have_text("60 of 185 sampled documents")


def test_a_report_without_text_still_works(visit, result):
    page = visit(render(replace(result, settings=result.settings.changed(report_text=False))))
    search(page, "space", topic(result, "space").size)
    page.locator("#points").press("Enter")
    expect(page.locator("#panel h2")).to_have_text("space")
    expect(page.locator(".doc-card, [data-key=download]")).to_have_count(0)


def test_one_text_or_no_topic_gives_a_page(visit, result):
    alone = fit(as_documents(["apple juice"]), Settings().changed(encoder="none", language="en"))
    page = visit(render(alone))
    page.locator("#points").press("Enter")
    expect(page.locator(".full-text")).to_have_text("apple juice")

    page = visit(render(replace(result, tree=Tree())))
    open_topic(page, "No topic")
    for view in ("time", "groups", "about"):
        page.click(f"#{view}-tab")
    expect(page.locator(".size-line")).to_contain_text("185 of 185 documents")


def test_a_dark_phone_fits_and_prints_light(visit, result):
    page = visit(render(result), viewport={"width": 340, "height": 700}, color_scheme="dark")
    open_topic(page, "music")
    page.get_by_label("Close").click()
    for view in ("time", "groups", "about", "overview"):
        page.click(f"#{view}-tab")
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator("#paper h1")).to_have_css("color", "rgb(29, 28, 26)")


def test_the_notebook_frame_works_and_is_sealed(visit, result):
    page = visit(notebook_html(result), ready="iframe")
    frame = page.frame_locator("iframe")
    frame.locator("#search").fill("音乐")
    expect(frame.locator("#scope .total")).to_have_text("1 of 185 documents")
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None


def test_without_scripts_the_topics_are_a_table(visit, result):
    page = visit(render(result), ready="table", java_script_enabled=False)
    names = page.locator("tbody td:first-child").all_inner_texts()
    assert names == [each.name for each in result.topics]


def test_the_shown_command_names_an_id_only_if_the_user_did(result):
    named = replace(result, settings=result.settings.changed(id_column="id"))
    assert "--id id" in render(named)
    assert "--id id" not in render(result)
