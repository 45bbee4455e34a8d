"""The page keeps its reader's place, says what it shows, and hands over charts and paper."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from gistmap import GistMap, read
from gistmap.model.topic import Node
from gistmap.report.assemble import render
from gistmap.report.geography import survey
from gistmap.run.run import Run
from tests.support.browser import LAPTOP, PHONE, download, open_topic, search, topic_row


@pytest.fixture(scope="module")
def shop(example):
    model = GistMap(12, encoder="none", date="date", groups=["channel"])
    return model.fit(read(example, text="message")).result_


@pytest.fixture(scope="module")
def nested(result):
    """Music is a subtopic of fruit."""
    return Run(result).apply([{"op": "regroup", "topic": "music", "parent": "fruit"}]).result


def with_texts(result, texts):
    """With other words in some rows, whose topics stay."""
    own = [texts.get(row, text) for row, text in enumerate(result.documents.texts)]
    return replace(result, documents=replace(result.documents, texts=own))


def count(result, topic=None, channels=(), months=range(13)):
    columns = result.documents.column("channel"), result.documents.column("when")
    return sum(
        own >= 0
        and topic in (None, result.tree[own].name)
        and (not channels or channel in channels)
        and int(day[5:7] or 0) in months
        for own, channel, day in zip(result.labelling.topics, *columns, strict=True)
    )


@pytest.mark.parametrize(("device", "topics"), [(LAPTOP, 8), (PHONE, 3)], ids=["laptop", "phone"])
def test_it_opens_on_the_findings_and_the_largest_shares(visit, shop, device, topics):
    page = visit(render(shop), **device)
    expect(page.locator(".finding").first).to_be_in_viewport(ratio=1)
    for place in range(topics):
        expect(page.locator(".topic-row .share").nth(place)).to_be_in_viewport(ratio=1)


def test_back_reload_and_a_sent_address_give_the_same_view(visit, browse, nested):
    page = visit(render(nested))
    open_topic(page, "fruit")
    page.locator("#panel .bar-row", has_text="music").click()
    page.locator(".doc-card").first.click()
    title = page.inner_text(".doc-title")
    expect(browse(page.url).locator(".doc-title")).to_have_text(title)
    page.reload()
    expect(page.locator(".doc-title")).to_have_text(title)
    page.go_back()
    expect(page.locator("#panel h2")).to_have_text("music")
    page.keyboard.press("Escape")
    expect(page.locator("#panel h2")).to_have_text("fruit")


def test_a_tap_on_a_name_opens_that_topic(visit, shop):
    page = visit(render(shop), **PHONE)
    page.locator("#map").scroll_into_view_if_needed()
    expect(page.locator("#names g").nth(5)).to_be_attached()
    for id in page.eval_on_selector_all("#names g", "all => all.map((it) => it.dataset.id)"):
        expect(page.locator("#map")).to_be_in_viewport()
        expect(page.locator("#names .faded")).to_have_count(0)
        box = page.locator(f"#names [data-id='{id}']").bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#panel h2")).to_have_text(shop.tree[int(id)].name)
        assert page.url.endswith(f"#topic={id}")
        page.get_by_label("Close").tap()


def test_search_goes_by_the_starts_of_words(visit, result):
    texts = ["rain today", "a rainy day", "the train", "no Rain, no snow", "snow"]
    page = visit(render(with_texts(result, dict(enumerate(texts)))))
    for query, rows in {"rain": [0, 1, 3], '"rain"': [0, 3], "rainy OR snow": [1, 3, 4]}.items():
        search(page, query, len(rows))
        expect(page.locator(".doc-card .text")).to_have_text([texts[row] for row in rows])


def test_a_subtopic_has_its_own_heading_count_and_documents(visit, nested):
    page = visit(render(nested))
    open_topic(page, "fruit")
    page.locator("#panel .bar-row", has_text="music").click()
    music = next(it for it in nested.topics[0].subtopics if it.name == "music")
    expect(page.locator("#panel h2")).to_have_text("music")
    expect(page.locator(".size-line")).to_contain_text(f"{music.size} of 185")
    typical = page.locator(".doc-card .text").all_inner_texts()
    assert len(typical) == 5
    assert set(typical) <= set(nested.documents.texts[120:180])


def test_a_long_text_gives_its_reasons_and_is_scrolled_to_the_hit(visit, result):
    long = "and so on " * 2000 + "apple zeppelin " + "and so on " * 500
    page = visit(render(with_texts(result, {0: long})))
    search(page, "zeppelin", 1)
    page.click(".doc-card")
    expect(page.locator("#panel .chip")).to_have_text(["apple"])
    expect(page.locator(".full-text mark")).to_have_text(["zeppelin"])
    expect(page.locator(".full-text mark")).to_be_in_viewport()


def test_the_focus_is_visible_and_comes_back(visit, shop):
    page = visit(render(shop), viewport={"width": 1366, "height": 500})
    rows = page.locator(".topic-row")
    rows.last.focus()
    for _ in range(rows.count() - 1):
        page.keyboard.press("Shift+Tab")
        top = page.locator(":focus").bounding_box()["y"]
        heading = page.locator("#topics > .heading").bounding_box()
        assert top >= heading["y"] + heading["height"] - 1
    page.keyboard.press("Enter")
    expect(page.locator("#panel h2")).to_be_focused()
    expect(page.locator("#panel h2")).to_have_css("outline-style", "solid")
    page.keyboard.press("Escape")
    expect(rows.first).to_be_focused()


def test_a_topic_opens_within_the_group_or_period_that_was_clicked(page, result):
    page.click("#groups-tab")
    page.locator(".card", has_text="phone").locator(".difference", has_text="fruit").click()
    inside, whole = count(result, "fruit", ["phone"]), count(result, None, ["phone"])
    expect(page.locator(".size-line")).to_contain_text(f"{inside} of {whole} selected")
    page.click("#scope .filter")
    page.click("#time-tab")
    page.locator(".trend-card", has_text="space").locator(".bar").last.click()
    inside, whole = count(result, "space", months=[12]), count(result, months=[12])
    expect(page.locator("#panel h2")).to_have_text("space")
    expect(page.locator(".size-line")).to_contain_text(f"{inside} of {whole} selected")


def test_filters_combine_and_each_view_says_what_it_shows(page, result):
    page.get_by_role("button", name="Filter").click()
    for channel in ("chat", "phone"):
        page.locator("dialog .chip", has_text=channel).click()
    page.select_option("[data-key=dialog-from]", label="Sep 2024")
    page.select_option("[data-key=dialog-to]", label="Nov 2024")
    chosen = {"channels": ["chat", "phone"], "months": [9, 10, 11]}
    whole, inside = count(result, **chosen), count(result, "music", **chosen)
    page.get_by_role("button", name=f"Show {whole} documents").click()
    expect(page.locator("#scope .filter")).to_have_text(
        ["channel: phone, chat", "Sep 2024 to Nov 2024"]
    )
    expect(page.locator(".finding, .badge")).to_have_count(0)
    expect(topic_row(page, "music").locator(".share")).to_have_text(f"{inside / whole:.0%}")
    open_topic(page, "music")
    said = f"{inside} in music, among {whole} of 185 documents"
    expect(page.locator("#scope .total")).to_have_text(said)


def test_each_chart_and_the_map_save_as_png_and_svg(page):
    def saved(button, format):
        button.click()
        return download(page, page.get_by_role("menuitem", name=format)).path().read_bytes()

    pictures = page.locator("[aria-label^='Save as a picture']:visible")
    for view, named in {"overview": "fruit", "time": "space", "groups": "music"}.items():
        page.click(f"#{view}-tab")
        drawings = [ElementTree.fromstring(saved(it, "SVG")) for it in pictures.all()]
        words = ["".join(it.itertext()) for it in drawings]
        assert all("All 185 documents" in it for it in words)
        assert sum(named in it for it in words) >= 2
        with Image.open(io.BytesIO(saved(pictures.last, "PNG"))) as image:
            assert image.width > 1500
            assert len(image.getcolors(2**24)) > 50


@pytest.mark.parametrize("landscape", [False, True])
def test_paper_holds_the_open_topic_and_the_whole_map(visit, shop, landscape):
    def sheets():
        printed = pypdfium2.PdfDocument(page.pdf(format="A4", landscape=landscape))
        return [" ".join(it.get_textpage().get_text_range().split()) for it in printed]

    page = visit(render(shop))
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    names = page.locator("#paper .map-picture text").all_text_contents()
    assert len(names) > 8
    last = sheets()[-1]
    assert last.startswith("Map")
    assert [it for it in names if it not in last] == []
    open_topic(page, shop.topics[1].name)
    typical = " ".join(page.locator(".doc-card .text").first.inner_text().split()[:4])
    assert typical in sheets()[0]


def test_paper_gets_every_topic_of_a_groups_table(visit, shop):
    many = [Node(id=id, name=f"Subject {id}", is_topic=True) for id in range(100, 120)]
    sizes = shop.counts.sizes + type(shop.counts.sizes)({it.id: 1 for it in many})
    crowded = replace(
        shop, tree=shop.tree.changed(many), corpus_counts=replace(shop.counts, sizes=sizes)
    )
    page = visit(render(crowded))
    page.click("#groups-tab")
    expect(page.locator(".share-table tbody tr:visible")).to_have_count(12)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator(".share-table tbody tr:visible")).to_have_count(len(crowded.topics))


def test_edits_leave_other_topics_their_colours(shop):
    def colours(result):
        return dict(zip((it.id for it in result.topics), survey(result).colours, strict=True))

    ids, run = [it.id for it in shop.topics], Run(shop)
    for change in (
        {"op": "rename", "topic": ids[0], "name": "Other name"},
        {"op": "merge", "topics": [ids[7], ids[5]]},
        {"op": "split", "topic": ids[1]},
    ):
        before, run = colours(run.result), run.apply([change])
        after = colours(run.result)
        assert all(after[it] == before[it] for it in before.keys() & after.keys())


def test_two_selections_download_under_two_names(page):
    names = set()
    for query, hits in {"brulee": 1, '"brulee"': 1, "pwned": 1}.items():
        search(page, query, hits)
        names.add(download(page, page.locator("[data-key=download]")).suggested_filename)
    assert len(names) == 3
    assert "b-notes-documents-search-pwned.csv" in names
