"""Correcting a run in Chromium against the real server. Each edit is checked on the disk."""

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from gistmap.analysis.findings import find_findings
from gistmap.run.storage import load_run
from tests.support.app import SECONDS
from tests.support.browser import PHONE, barriers, download, open_topic, search, topic_row
from tests.support.subjects import EXAMPLES


@pytest.fixture
def enter(app, browse):
    return lambda folder, hash="", **device: browse(
        f"{app.root}runs/{folder.name}/{hash}", **device
    )


def stored(folder):
    return load_run(folder).result


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def saved(page, words):
    expect(page.locator("#toast")).to_contain_text(f"Saved the {words}")


def pick(page, name):
    page.get_by_label("Find a topic").fill(name)
    page.keyboard.press("Enter")


def menu(page, opener, item):
    press(page, opener)
    page.get_by_role("menuitem", name=item).click()


def shows(page, result):
    """The list holds the stored run's names and counts."""
    for selector, field in {".name bdi": "name", ".count": "size"}.items():
        shown = page.locator(f".topic-row:not([data-id='-1']) {selector}").all_inner_texts()
        assert sorted(shown) == sorted(str(getattr(it, field)) for it in result.topics)


def test_topics_are_edited_and_the_history_goes_both_ways(enter, folder):
    page, first = enter(folder), stored(folder)
    one, two, three, four = first.topics[:4]
    open_topic(page, one.name)
    press(page, "Rename")
    page.get_by_label("Name", exact=True).fill(two.name)
    page.keyboard.press("Enter")
    expect(page.locator("dialog .problem")).to_contain_text("already called")
    expect(page.get_by_label("Name", exact=True)).to_have_value(two.name)
    assert barriers(page) == []
    page.get_by_label("Name", exact=True).fill("<i>Mine</i>")
    page.keyboard.press("Enter")
    saved(page, "rename")
    assert stored(folder).tree[one.id].name == "<i>Mine</i>"
    expect(page.locator("#panel h2")).to_have_text("<i>Mine</i>")
    expect(page.locator("[data-key=edit-Rename]")).to_be_focused()

    open_topic(page, two.name)
    press(page, "Merge")
    pick(page, "mine")
    saved(page, "merge")
    expect(page.locator(".size-line")).to_contain_text(f"{one.size + two.size} of")
    page.keyboard.press("Escape")
    findings = [it.text.replace("“", "").replace("”", "") for it in find_findings(stored(folder))]
    shown = page.locator(".finding p").all_text_contents()
    assert sorted(it.replace("“", "").replace("”", "") for it in shown) == sorted(findings)

    open_topic(page, three.name)
    press(page, "Regroup")
    pick(page, "My family")
    saved(page, "regroup")
    press(page, "My family")
    press(page, "Rename")
    page.get_by_label("Name", exact=True).fill("Ours")
    page.keyboard.press("Enter")
    saved(page, "rename of My family")
    open_topic(page, four.name)
    for edit in ("Split", "Drop"):
        press(page, edit)
        press(page, edit)
        saved(page, edit.lower())
    last = stored(folder)
    assert last.tree[last.tree[three.id].above].name == "Ours"
    assert four.id not in last.tree.names
    page.reload()
    page.wait_for_selector("body[data-ready=all]")
    shows(page, last)

    page.keyboard.press("Control+z")
    expect(page.locator("#toast")).to_contain_text("Took back the drop")
    press(page, "Redo")
    expect(page.locator("#toast")).to_contain_text("Brought back the drop")
    press(page, "History")
    expect(page.locator(".history li")).to_have_count(7)
    expect(page.locator(".history li").nth(4)).to_contain_text(
        f"Merge of <i>Mine</i> and {two.name}"
    )
    assert barriers(page) == []
    page.locator(".history button").last.click()
    expect(page.locator("#toast")).to_contain_text("Took back 6 changes")
    assert stored(folder).topics == first.topics
    shows(page, first)


def test_a_document_and_a_selection_are_moved_and_coded(enter, folder):
    first = stored(folder)
    page, goal = enter(folder, "#row=1"), first.topics[6]
    press(page, "Move")
    assert barriers(page) == []
    pick(page, goal.name)
    saved(page, f"move of document {first.documents.ids[0]} to {goal.name}")
    assert stored(folder).labelling.topics[0] == goal.id

    rows = [at for at, text in enumerate(first.documents.texts) if "password" in text.lower()]
    search(page, "password", len(rows))
    press(page, f"Add a topic to all {len(rows)}")
    pick(page, first.topics[5].name)
    saved(page, "coding")
    assert stored(folder).labelling.membership([first.topics[5].id])[rows].sum() == len(rows)
    press(page, f"Move all {len(rows)}")
    pick(page, goal.name)
    saved(page, f"move of {len(rows)} documents")
    assert set(stored(folder).labelling.topics[rows]) == {goal.id}


def test_a_selection_has_the_servers_findings(enter, folder):
    page, result = enter(folder, "#by.channel=chat"), stored(folder)
    rows = np.flatnonzero(np.array(result.documents.column("channel")) == "chat")
    counts = find_findings(result, rows)[0].text.split("(")[1].split(")")[0]
    expect(page.locator(".finding").first).to_contain_text(counts)


def test_doubtful_documents_are_gone_through_by_keyboard(enter, folder):
    page, first = enter(folder, "#view=review"), stored(folder)
    assert barriers(page) == []

    def decide(key):
        asked = page.inner_text(".review .card > .note")
        page.keyboard.press(key)
        expect(page.locator(".review .card > .note")).not_to_have_text(asked)
        return first.documents.ids.index(asked.split()[1])

    kept, second, skipped, rejected = map(decide, "yrsn")
    last = stored(folder).labelling
    assert (last.topics[kept], last.main["confidence"][kept]) == (first.labelling.topics[kept], 1)
    assert last.topics[second] == first.labelling.second[second]
    assert last.topics[skipped] == first.labelling.topics[skipped]
    assert last.topics[rejected] == -1
    decide("u")
    assert decide("b") == rejected
    assert decide("s") == skipped


def test_mentions_are_corrected_by_touch(enter, reviews):
    page, first = enter(reviews, **PHONE), stored(reviews)

    def tap(name):
        page.get_by_role("button", name=name, exact=True).last.tap()

    def has(row, topic):
        return stored(reviews).labelling.membership([topic.id])[[row]].sum() == 1

    one = first.topics[0]
    topic_row(page, one.name).tap()
    page.locator(".quote").first.tap()
    row = first.documents.ids.index(page.inner_text(".doc-title").split()[1])
    other = next(it for it in first.topics if not has(row, it))
    assert barriers(page) == []
    tap(f"Move from {one.name}")
    page.locator(f"[data-key=pick-{other.id}]").tap()
    saved(page, f"coding of document {first.documents.ids[row]} as {other.name} and not {one.name}")
    assert (has(row, one), has(row, other)) == (False, True)
    tap(f"Remove {other.name}")
    saved(page, f"coding of document {first.documents.ids[row]} as not")
    assert not has(row, other)

    tap("Close")
    tap("Edit")
    page.get_by_role("menuitem", name="Add a code").tap()
    page.get_by_label("Name", exact=True).fill("Coffee")
    tap("Add and find it")
    expect(page.locator("#panel h2")).to_have_text("Coffee")
    expect(page.locator(".doc-card").first).to_contain_text("coffee")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_level_of_detail_changes(enter, folder):
    page, count = enter(folder), len(stored(folder).topics)
    for level, way in {"Finer": 1, "Broader": -1}.items():
        menu(page, "Edit", f"{level} topics")
        saved(page, f"change to {level.lower()}")
        before, count = count, len(stored(folder).topics)
        assert np.sign(count - before) == way
        shows(page, stored(folder))


def test_another_tab_and_a_command_show_without_a_reload(enter, folder, command):
    first, second, (one, two) = enter(folder), enter(folder), stored(folder).topics[:2]
    for page, topic in ((first, one), (second, two)):
        open_topic(page, topic.name)
        press(page, "Rename")
        page.get_by_label("Name", exact=True).fill(f"Name {topic.id}")
    for page in (first, second):
        page.keyboard.press("Enter")
        expect(page.locator("dialog")).to_have_count(0)
    command("rename", folder, stored(folder).topics[2].id, "By command")
    for page in (first, second):
        for name in (f"Name {one.id}", f"Name {two.id}", "By command"):
            expect(topic_row(page, name)).to_be_visible()


def test_next_weeks_file_is_added_and_the_run_is_exported(enter, folder, rows_of, tmp_path):
    page, new = enter(folder), rows_of(EXAMPLES / "next-week.csv")
    menu(page, "More", "Add documents")
    page.locator("dialog input[multiple]").set_input_files(EXAMPLES / "next-week.csv")
    expect(page.locator("dialog")).to_contain_text("Added ", timeout=1000 * SECONDS)
    press(page, "Done")
    result = stored(folder)
    expect(page.locator("#scope .total")).to_have_text(f"All {result.counts.answers} documents")
    search(page, new[-1]["id"], 1)
    expect(page.locator(".doc-card .text")).to_have_text(new[-1]["message"])

    def export(item):
        press(page, "Export")
        file = download(page, page.get_by_role("menuitem", name=item))
        file.save_as(path := tmp_path / file.suggested_filename)
        return path

    assert openpyxl.load_workbook(export("Excel"))["documents"].max_row == len(result.documents) + 1
    with_text, without = (export(it).read_text("utf-8") for it in ("to send", "Report without"))
    assert ['class="texts"' in it for it in (with_text, without)] == [True, False]
    assert page.url.split("/")[3] not in with_text


def test_an_edit_that_does_not_reach_the_server_is_not_confirmed(enter, folder):
    page, one = enter(folder), stored(folder).topics[0]
    open_topic(page, one.name)
    page.context.set_offline(True)
    press(page, "Rename")
    page.get_by_label("Name", exact=True).fill("Mine")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .problem")).to_contain_text("does not answer")
    expect(page.locator("#panel h2")).to_have_text(one.name)
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    saved(page, "rename")
