"""From a file to a run, in Chromium against the real server."""

from playwright.sync_api import expect

from gistmap.run.storage import load_run
from tests.support.app import SECONDS, running
from tests.support.browser import PHONE, barriers
from tests.support.subjects import EXAMPLES, corpus

LONG = 1000 * SECONDS
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def role(page, column):
    return page.get_by_label(f"What {column} holds")


def test_a_dropped_table_is_previewed_and_an_error_keeps_the_choices(app, browse):
    rows = [
        f"{text},0{1 + at % 9}/0{1 + at % 4}/2025,{'ab'[at % 2]},{1 + at % 5}"
        for at, text in enumerate(corpus())
    ]
    page = browse(app.link)
    assert barriers(page) == []
    page.evaluate(DROP, ["<b>week.csv", "\n".join(["note,day,team,stars", *rows])])
    found = {"note": "text", "day": "date", "team": "group", "stars": "score"}
    for column, expected in found.items():
        expect(role(page, column)).to_have_value(expected, timeout=LONG)
    expect(page.locator(".lede")).to_contain_text("120 documents.")
    role(page, "team").select_option("")
    page.get_by_label("Effort").select_option("low")

    page.get_by_role("button", name="Find the topics").click()
    expect(page.get_by_role("alert")).to_contain_text("with “Order of dates”", timeout=LONG)
    expect(role(page, "team")).to_have_value("")
    assert not list(app.home.iterdir())
    assert barriers(page) == []
    page.get_by_label("Order of dates").select_option("mdy")
    page.get_by_label("Your own topics").fill("Money: bank, loan")
    page.get_by_role("button", name="Find the topics").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator(".finding").first).to_be_visible(timeout=LONG)
    result = load_run(app.home / "_b_week-topics").result
    assert [(it.name, it.description) for it in result.seeds] == [("Money", "bank, loan")]
    settings = result.settings.flat()
    chosen = {"date_order": "mdy", "groups": (), "scores": ("stars",), "effort": "low"}
    assert settings == settings | chosen

    page.get_by_label("All runs").click()
    page.get_by_role("link", name="_b_week-topics").click()
    expect(page.locator("h1")).to_have_text("_b_week.csv")


def test_a_chosen_folder_can_be_started_and_cancelled_by_touch(app, browse, tmp_path):
    (letters := tmp_path / "letters").mkdir()
    for at, text in enumerate(corpus()[:12]):
        (letters / f"{at}.txt").write_text(text)
    page, before = browse(app.link, **PHONE), set(app.home.iterdir())
    page.locator("input[webkitdirectory]").set_input_files(letters)
    expect(page.locator(".lede")).to_contain_text("12 documents.", timeout=LONG)
    expect(page.locator(".columns")).to_contain_text("letters/0.txt")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_label("Level of detail").select_option("fine")
    page.get_by_role("button", name="Find the topics").tap()
    page.get_by_role("button", name="Cancel").tap()
    expect(page.get_by_label("Level of detail")).to_have_value("fine")
    assert set(app.home.iterdir()) == before


def test_a_clustering_outlives_its_page(app, browse):
    id = app.upload({"late.csv": "\n".join(["text", *corpus()]).encode()})
    arguments = {"reading": {}, "seeds": [], "settings": {"encoder": "none"}}
    page = browse(app.link)
    app.ask("POST", f"uploads/{id}/jobs", {"task": "cluster", "arguments": arguments})
    page.reload()
    expect(page.locator(".working h2")).to_have_text("Making late-topics")
    expect(page.locator("#title h1")).to_have_text("late.csv", timeout=LONG)


def test_an_unreadable_file_says_why(app, browse):
    page = browse(app.link)
    page.evaluate(DROP, ["broken.xlsx", "PK\x03\x04 not a workbook"])
    expect(page.get_by_role("alert")).to_contain_text("broken.xlsx", timeout=LONG)
    page.get_by_role("button", name="Choose other files").click()
    expect(page.locator(".drop-zone")).to_be_visible()


def test_an_input_named_in_the_command_is_previewed_and_left_alone(browse, tmp_path):
    source = tmp_path / "own.csv"
    source.write_bytes((EXAMPLES / "next-week.csv").read_bytes())
    with running(tmp_path, source.name) as app:
        page = browse(app.link, ready="main")
        expect(role(page, "message")).to_have_value("text", timeout=LONG)
        page.get_by_role("button", name="Choose other files").click()
        expect(page.get_by_text("Runs are kept in")).to_be_visible()
    assert list(tmp_path.iterdir()) == [source]
