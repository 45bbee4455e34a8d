"""The page, used in Chromium as a reader would."""

import csv
import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from gistmap.analysis.explain import deciding_words
from gistmap.edit.changes import apply
from gistmap.features.parts import Parts
from gistmap.fit.fit import fit
from gistmap.io.documents import as_documents
from gistmap.model.counts import Counts
from gistmap.model.settings import Settings
from gistmap.model.topic import Link, Node
from gistmap.model.tree import Tree
from gistmap.report.assemble import notebook_html, render
from gistmap.report.packing import Limits
from gistmap.run.run import Run

expect.set_options(timeout=20_000)

SMALL_DESK = {"width": 1000, "height": 650}
NAME_BOXES = """async () => {
  await new Promise(requestAnimationFrame);
  const box = (name) => ({ ...name.getBoundingClientRect().toJSON(), kind: name.classList[0] });
  return [...document.querySelectorAll("#names g")].map(box);
}"""


@pytest.fixture
def page(visit, result):
    return visit(render(result))


def with_nodes(result, nodes):
    return replace(result, tree=result.tree.changed(nodes))


def topic(result, name):
    return next(each for each in result.topics if each.name == name)


def open_topic(page, name):
    page.locator(".topic-row .name", has_text=name).click()


def search(page, query, count):
    page.fill("#search", query)
    expect(page.locator("#selection .filter")).to_contain_text(query)
    expect(page.locator("#selection strong")).to_have_text(str(count))


def download(page, selector):
    with page.expect_download() as started:
        page.click(selector)
    return started.value


def csv_rows(file):
    with file.path().open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def test_topics_are_listed_and_their_documents_paged(page, result):
    expect(page.locator(".figures strong").first).to_have_text("186")
    for each in result.topics:
        row = page.locator(f"[data-id=topic-{each.id}]")
        expect(row.locator(".count")).to_have_text(str(each.size))
        expect(row).to_contain_text(each.keywords[0])
    open_topic(page, "space")
    expect(page.locator(".doc-card .text").first).to_have_text(topic(result, "space").examples[0])
    page.click("text=Borderline")
    expect(page.locator(".doc-card").first).to_contain_text("runner-up")
    page.click("[data-key=Documents-all]")
    page.get_by_label("Next page").click()
    expect(page.locator(".pager")).to_have_text(f"21–40 of {topic(result, 'space').size}")


def test_typical_documents_are_the_examples_despite_greetings_and_moves(visit, result):
    moved = apply(result, [{"op": "move", "document": "ticket-0", "topic": "space"}])
    texts = [f"Dear team, {text} Regards, Jo" for text in moved.documents.texts]
    parts = Parts.whole(texts, moved.parts.keys, moved.labelling.main_texts)
    page = visit(
        render(replace(moved, documents=replace(moved.documents, texts=texts), parts=parts))
    )
    open_topic(page, "space")
    expect(page.locator(".doc-card")).to_have_count(5)
    listed = page.locator(".doc-card .text").all_inner_texts()
    assert listed[:3] == [f"Dear team, {it} Regards, Jo" for it in topic(moved, "space").examples]
    assert texts[0] not in listed


def test_paper_gets_every_topic_of_a_groups_table(visit, result):
    many = [Node(id=id, name=f"Subject {id}", is_topic=True) for id in range(3, 20)]
    page = visit(render(with_nodes(result, many)))
    page.click("#groups-tab")
    expect(page.locator(".share-table tbody tr")).to_have_count(12)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".share-table tbody tr")).to_have_count(20)


def test_search_filters_the_counts_lists_map_and_download(page, result):
    texts = result.documents.texts
    wanted = [row for row, text in enumerate(texts) if "comet" in text and "orbit" in text]
    search(page, "Comet orbit", len(wanted))
    expect(page.locator(".topic-row .count")).to_have_text([str(len(wanted))])
    expect(page.locator("#names .topic")).to_have_text(["space"])
    expect(page.locator(".doc-card mark").first).to_be_visible()
    rows = csv_rows(download(page, "#selection [data-key=download]"))
    assert [(row["id"], row["text"]) for row in rows] == [(f"ticket-{n}", texts[n]) for n in wanted]
    assert {row["topic_name"] for row in rows} == {"space"}

    search(page, '"comet orbit"', sum("comet orbit" in text for text in texts))
    search(page, "creme brulee", 1)
    expect(page.locator(".doc-card mark")).to_have_text(["Crème", "BRÛLÉE"])
    search(page, "音乐", 1)
    search(page, "ticket-17", 1)
    expect(page.locator(".doc-card .text")).to_have_text(texts[17])
    search(page, "(.*", 0)
    page.click("#selection .filter")
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#selection .total")).to_have_text("All 186 documents")


def test_a_download_agrees_with_the_run_and_runs_no_formula(page, result):
    rows = csv_rows(download(page, "#selection [data-key=download]"))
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
    open_topic(page, "pwned")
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
    expect(page.locator("#panel .chip")).to_have_text(
        deciding_words(result, result.labelling.main_texts[[row]])[0]
    )
    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_be_hidden()
    expect(page.locator("#points")).to_be_focused()

    page.keyboard.press("Enter")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    ring = page.locator("#rings circle").bounding_box()
    page.get_by_role("button", name="Read them").click()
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
    expect(page.locator("#selection strong")).to_have_text(str(december))
    page.click("#selection .filter")
    page.click("#groups-tab")
    chat = page.locator("#groups .cards .card", has_text="chat")
    expect(chat.locator(".difference").first).to_contain_text("space100%")
    chat.locator(".group-name").click()
    expect(page.locator("#selection strong")).to_have_text("60")


def correct(page):
    open_topic(page, "fruit")
    page.click("[data-key=rename]")
    for refused in (" ", "Music"):
        page.fill("form input", refused)
        page.keyboard.press("Enter")
        expect(page.locator(".problem")).not_to_be_empty()
    page.fill("form input", "Food and song")
    page.keyboard.press("Enter")
    for other in ("space", "music"):
        page.click("[data-key=merge]")
        option = page.locator("option", has_text=other).get_attribute("value")
        page.select_option("form select", option)
        page.click("form .solid")
        if other == "space":
            page.click("[data-key=undo]")
    return download(page, "[data-key=save]")


def test_corrections_show_at_once_and_download(page, result):
    fruit, music = topic(result, "fruit"), topic(result, "music")
    file = correct(page).path()
    assert json.loads(file.read_text()) == {
        "gistmap_changes": 1,
        "run": result.fingerprint,
        "changes": [
            {"op": "rename", "topic": fruit.id, "name": "Food and song"},
            {"op": "merge", "topics": [fruit.id, music.id]},
        ],
    }
    rows = csv_rows(download(page, "#panel [data-key=download]"))
    assert [row["topic_name"] for row in rows] == ["Food and song"] * (fruit.size + music.size)
    applied = Run(result).apply(file).result
    assert (applied.topics[0].name, applied.topics[0].size) == ("Food and song", len(rows))


def test_a_large_run_says_what_it_left_out_and_counts_everything(visit, result):
    noise = np.random.default_rng(0)
    texts = [f"{text} {noise.bytes(5000).hex()}" for text in result.documents.texts]
    long = replace(result, documents=replace(result.documents, texts=texts))
    html = render(long, Limits(documents=100, file_bytes=700_000))
    assert len(html.encode()) < 700_000
    page = visit(html)
    expect(page.locator(".topic-row .count").first).to_have_text(str(result.topics[0].size))
    file = download(page, "#selection [data-key=download]")
    assert file.suggested_filename.endswith("-sample-shortened.csv")
    rows = csv_rows(file)
    assert [row["text_shortened"] for row in rows] == ["yes"] * 100
    assert all(texts[int(row["row"]) - 1].startswith(row["text"].lstrip("'")) for row in rows)
    page.click("#about-tab")
    expect(page.locator("#about")).to_contain_text("sample of 100 of the 186")
    page.fill("#search", "comet")
    expect(page.locator("#selection")).to_contain_text("of 100 sampled documents")
    expect(page.locator("#selection")).to_contain_text("Searched up to")


def test_a_run_that_keeps_a_sample_and_an_empty_topic_counts_right(visit, result):
    tenfold = sum([result.counts] * 10, Counts())
    pooled = with_nodes(result, [Node(id=9, name="unused", is_topic=True)])
    page = visit(render(replace(pooled, corpus_counts=tenfold)))
    expect(page.locator(".figures strong").first).to_have_text("1,860")
    open_topic(page, "unused")
    expect(page.locator(".size-line")).to_contain_text("0 documents")
    page.click("#groups-tab")
    page.locator(".group-name", has_text="chat").click()
    expect(page.locator("#selection .total")).to_have_text("60 of 186 sampled documents")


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
    expect(page.locator(".size-line")).to_contain_text("186 documents")


def test_a_dark_phone_fits_and_prints_light(visit, result):
    page = visit(render(result), viewport={"width": 340, "height": 700}, color_scheme="dark")
    open_topic(page, "music")
    page.get_by_label("Close").click()
    for view in ("time", "groups", "about", "map"):
        page.click(f"#{view}-tab")
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    expect(page.locator("#groups")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_notebook_frame_works_and_is_sealed(visit, result):
    page = visit(notebook_html(result), ready="iframe")
    frame = page.frame_locator("iframe")
    frame.locator("#search").fill("音乐")
    expect(frame.locator("#selection strong")).to_have_text("1")
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None


def test_without_scripts_the_topics_are_a_table(visit, result):
    page = visit(render(result), ready="table", java_script_enabled=False)
    names = page.locator("tbody td:first-child").all_inner_texts()
    assert names == [each.name for each in result.topics]


def test_the_shown_command_names_an_id_only_if_the_user_did(result):
    named = replace(result, settings=result.settings.changed(id_column="id"))
    assert "--id id" in render(named)
    assert "--id id" not in render(result)
