"""Scores, findings and the method in the page's data, the figures, the workbook and the command."""

import copy
import json
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from gistmap import GistMap, GistmapError, read
from gistmap.analysis.findings import find_findings
from gistmap.io import workbook
from gistmap.io.arrow import table_of
from gistmap.io.writing import write_table
from gistmap.report.assemble import render
from gistmap.report.figure import plot
from gistmap.report.methods import methods_paragraph
from gistmap.report.workbook import write_workbook
from gistmap.run.folder import save_run
from gistmap.run.run import Run
from tests.support.subjects import about, corpus, rows_of

HOSTILE = r"=1+1 <b>$5 or $\x"


def reviews():
    """Sport gets low ratings, and space comes late and by chat."""
    row = np.arange(120)
    stars = np.where(row < 30, 1 + row % 2, 3 + row % 3)
    return {
        "text": corpus(),
        "stars": ["n/a", *(f"{it} stars" for it in stars[1:])],
        "year": np.where(row // 30 == 2, 2023, 2020 + row % 4),
        "channel": np.where((row // 30 == 2) | (row % 5 == 0), "chat", "mail"),
    }


@pytest.fixture(scope="module")
def scored():
    model = GistMap(4, encoder="none", score="stars", date="year", groups=["channel"])
    model.fit(read(table_of(reviews()), text="text"))
    return model.rename(int(model.labels_[0]), HOSTILE)


def data_of(page):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    contents = re.search(r'id="contents">(.*?)</script>', page)[1]
    summary = json.loads(contents, parse_constant=refuse)["summary"]
    return summary | summary["analysis"]


def sheets_of(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_the_command_offers_a_rating_and_then_explains_it(command, tmp_path):
    write_table(table_of(reviews()), tmp_path / "in.csv")
    words = ["cluster", tmp_path / "in.csv", "-o", tmp_path / "out", "-k", 4, "--encoder", "none"]
    assert "add --score stars\n" in command(*words)
    assert not (tmp_path / "out" / "scores.csv").exists()
    printed = command(*words, "--score", "Stars")
    lowest = min(rows_of(tmp_path / "out" / "scores.csv"), key=lambda row: float(row["impact"]))
    assert (lowest["documents"], lowest["difference"]) == ("29", "lower")
    assert printed.startswith("- The largest topics are")
    assert f"“{lowest['topic_name']}”: these 29 documents average 1.5, against 4.0" in printed
    assert "add --score" not in printed
    assert "119 documents; 1 without a score" in (tmp_path / "out/methods.txt").read_text("utf-8")

    command("rename", tmp_path / "out", lowest["topic"], "Football")
    assert "Football" in {row["topic_name"] for row in rows_of(tmp_path / "out" / "scores.csv")}
    command("report", tmp_path / "out", "-o", tmp_path / "copy.xlsx")
    assert "“Football”: these 29" in str(sheets_of(tmp_path / "copy.xlsx")["findings"])
    assert GistMap.load(tmp_path / "out").score == ("Stars",)


def test_a_bad_score_column_stops_the_fit():
    with pytest.raises(GistmapError, match="'chat'"):
        GistMap(encoder="none", score="channel").fit(read(table_of(reviews()), text="text"))


def test_topics_that_the_user_adds_to_documents_are_held_equal(scored):
    model = copy.deepcopy(scored).code([f"row:{row}" for row in range(41, 101)], HOSTILE)
    row = next(it for it in model.score_table().to_pylist() if it["topic_name"] == HOSTILE)
    assert row["documents"] == 89
    assert row["low"] < 0 < row["high"]
    assert "on indicators of the topics by least squares" in model.methods_paragraph()


def test_the_pages_data_agrees_with_the_tables(scored):
    page = render(scored.result_)
    data, scores, topics = data_of(page), scored.score_table(), scored.topic_table().to_pydict()
    assert [it["text"] for it in data["findings"]] == list(map(str, scored.findings()))
    assert {it["kind"] for it in data["findings"]} >= {"largest", "lower", "new", "group"}
    assert data["methods"] == scored.methods_paragraph()
    assert "--score stars" in data["command"]
    effects = data["scores"][0]["effects"]["mention"]
    assert effects["low"] == pytest.approx(scores["low"].to_pylist(), abs=1e-4)
    for name in ("size", "stability"):
        assert [it[name] for it in data["nodes"][:4]] == pytest.approx(topics[name], abs=1e-4)
    assert sum(data["trends"]["totals"]) == sum(data["groups"][0]["totals"]) == 120
    plain = re.search("<noscript>(.*)</noscript>", page, re.S)[1]
    assert "&lt;b&gt;$5 or $\\x”: these 29 documents" in plain


def test_with_mentions_the_page_and_workbook_have_tones(mentioned, tmp_path):
    data = data_of(render(mentioned))
    assert list(data["scores"][0]["effects"]) == ["mention", "complaint", "praise"]
    assert "complaints about “sport”" in next(it for it in data["findings"] if it["column"])["text"]
    assert "regressed “stars”" in data["methods"]
    write_workbook(mentioned, tmp_path / "all.xlsx")
    assert list(sheets_of(tmp_path / "all.xlsx"))[-3:] == ["documents", "mentions", "codes"]


def test_the_workbook_stands_beside_the_tables_and_holds_them(scored, tmp_path):
    result = scored.result_
    save_run(Run(replace(result, settings=result.settings.changed(format="xlsx"))), tmp_path, None)
    sheets = sheets_of(tmp_path / "report.xlsx")
    cover = [row[0] for row in sheets.pop("findings")]
    assert {*map(str, find_findings(result)), methods_paragraph(result)} <= set(cover)
    assert " ".join(sheets) == "topics scores trends topics_over_time groups documents"
    for name, rows in sheets.items():
        [alone] = sheets_of(tmp_path / f"{name}.xlsx").values()
        assert set(zip(*rows, strict=True)) == set(zip(*alone, strict=True))
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert book["findings"]["A4"].alignment.wrap_text
    assert (book["topics"]["D2"].value, book["topics"]["D2"].number_format) == (0.25, "0.0%")
    assert {cell.data_type for cell in book["topics"]["B"]} == {"s"}
    with pytest.raises(GistmapError, match="already exists"):
        scored.report(tmp_path / "topics.xlsx")


def test_a_table_too_long_for_excel_is_not_lost(mentioned, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 200)
    result = replace(mentioned, settings=mentioned.settings.changed(format="xlsx"))
    save_run(Run(result), tmp_path, None)
    assert len(rows_of(tmp_path / "mentions.csv")) == 320
    assert "mentions is left out" in str(sheets_of(tmp_path / "report.xlsx")["findings"])


def test_without_texts_no_person_or_lone_score_is_shown(tmp_path):
    columns = {
        "text": corpus() + [f"{it} says Zofia Wrobel" for it in about("cooking", 10, length=3)],
        "pay": ["ask Oyelaran", *(100 + n // 3 for n in range(129))],
        "agent": ["Nakamura"] * 30 + ["Lindqvist"] * 100,
    }
    model = GistMap(5, encoder="none", score="pay", groups=["agent", "pay"])
    model.fit(read(table_of(columns), text="text"))
    assert "Nakamura" in str(model.findings())
    data = data_of(model.report(tmp_path / "a.html", text=False).read_text("utf-8"))
    sheets = sheets_of(model.report(tmp_path / "a.xlsx", text=False))
    for shown in ((tmp_path / "a.html").read_text("utf-8"), str(sheets)):
        assert "agent 2" in shown
        assert not re.search("(?i)wrobel|oyelaran|nakamura|lindqvist", shown)
    assert "documents" not in sheets
    assert data["scores"][0]["effects"]["mention"]["mean"] == pytest.approx(
        model.score_table()["mean"].to_pylist(), abs=1e-4
    )

    columns["pay"] = [*range(100, 122), *[None] * 107, 98765]
    model.set_params(groups=()).fit(read(table_of(columns), text="text"))
    assert 98765 in model.score_table()["mean"].to_pylist()
    assert "98765" not in str(
        data_of(model.report(tmp_path / "b.html", text=False).read_text("utf-8"))
    )
    assert "98765" not in str(sheets_of(model.report(tmp_path / "b.xlsx", text=False)))


@pytest.mark.parametrize("kind", ["topics", "scores", "trends", "groups"])
def test_a_chart_names_the_topics_as_plain_text(scored, kind, tmp_path):
    figure = scored.plot(kind)
    figure.savefig(tmp_path / "chart.pdf")
    texts = " ".join(it.get_text() for it in figure.findobj(lambda it: hasattr(it, "get_text")))
    assert all(topic.name in texts for topic in scored.topics_)


def test_charts_draw_the_tables_numbers(scored, mentioned):
    assert [bar.get_width() for bar in scored.plot("topics").axes[0].patches] == [0.25] * 4
    assert [bar.get_height() for bar in scored.plot("volume").axes[0].patches] == [22, 22, 23, 53]
    points = scored.plot("scores", "STARS").axes[0].collections[1].get_offsets()[:, 0]
    assert points.tolist() == pytest.approx(
        sorted(scored.score_table()["effect"].to_pylist()), abs=1e-5
    )
    widths = [bar.get_width() for bar in plot(mentioned, "tones").axes[0].containers[0]]
    assert widths == [-topic.negative / 160 for topic in mentioned.topics]


@pytest.mark.parametrize(
    ("choice", "cure"),
    [(["pie"], "one of map"), (["tones"], "mentions"), (["groups", "x"], "'channel'")],
)
def test_a_chart_that_cannot_be_drawn_says_why(scored, choice, cure):
    with pytest.raises(GistmapError, match=cure):
        scored.plot(*choice)
