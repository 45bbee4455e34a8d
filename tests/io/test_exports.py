"""Tables as survey tools, chat programs and spreadsheets export them."""

import csv
import json

import openpyxl
import pytest

from gistmap import GistmapError, read

TEXTS = [f"My order number {n} came late, and the box was damaged" for n in range(12)]
ROWS = [[f"2024-03-{n + 1:02} 10:00:00", 40 + n, "", text] for n, text in enumerate(TEXTS)]
QUESTION = "What could we do better?"
QUALTRICS = [
    ["StartDate", "Progress", "Q1", "Q2"],
    ["Start Date", "Progress", "Which do you use?", QUESTION],
    [json.dumps({"ImportId": name}) for name in ("startDate", "progress", "QID1", "QID2_TEXT")],
]


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path):
    def save(rows):
        path = tmp_path / f"export.{request.param}"
        if request.param == "csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        return path

    return save


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (QUALTRICS, QUALTRICS[0]),
        (QUALTRICS[:2], QUALTRICS[0]),
        (
            [["Start Date", "Which?", "", QUESTION], ["", "Card", "App", "Open-Ended Response"]],
            ["Start Date", "Which?", "App", QUESTION],
        ),
        (
            [["Order", "", "Feedback", ""], ["Day", "Items", "Kind", "Comment"]],
            ["Order", "Items", "Feedback", "Comment"],
        ),
    ],
    ids=["Qualtrics", "without import ids", "SurveyMonkey", "merged cells"],
)
def test_further_header_rows_are_no_documents(saved, header, names):
    documents = read(saved(header + ROWS))
    assert (documents.table.column_names, documents.texts) == (names, TEXTS)


@pytest.mark.parametrize(
    "values", [["", ""], ["n/a", "n/a"], ["unknown", 7], ["soon", ""], ["no date", "n/a"]]
)
def test_a_first_row_with_missing_values_stays(saved, values):
    first = [*values, "", "The very first answer"]
    assert read(saved([QUALTRICS[0], first, *ROWS])).texts == [first[-1], *TEXTS]


def test_rows_that_a_spreadsheet_left_in_one_cell_are_named_as_such(saved):
    lines = [f'{number},"{text}"' for number, text in enumerate(TEXTS)]
    path = saved([[line] for line in ["id,text", *lines]])
    with pytest.raises(GistmapError, match="in one cell"):
        read(path)
    assert read(path, text="id,text").texts == lines


def test_a_chat_export_gives_its_messages_and_not_its_users(tmp_path, caplog):
    message = {"type": "message", "user": "U1", "ts": "1709546400.000200"}
    files = {
        "channels.json": [{"id": "C1", "name": "general", "members": ["U1"]}],
        "general/2024-03-04.json": [message | {"text": text} for text in TEXTS],
        "general/2024-03-05.json": [message | {"files": []}],
        "users.json": [{"id": "U1", "name": "ann", "profile": {"phone": "555 0100"}}],
    }
    (tmp_path / "general").mkdir()
    for name, records in files.items():
        (tmp_path / name).write_text(json.dumps(records))
    documents = read(tmp_path)
    assert documents.texts == [*TEXTS, ""]
    assert "profile.phone" not in documents.table.column_names
    assert "users.json" in caplog.text


def test_two_exports_under_one_another_have_one_header(saved):
    assert read(saved((QUALTRICS + ROWS) * 2)).texts == TEXTS * 2
