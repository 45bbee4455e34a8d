"""The guides' commands and snippets, run as written, on files like those their readers have."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from datetime import datetime
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl

from benchmarks.reading import pdf

ROOT = Path(__file__).parents[2]
LONG_ID = "90071992547400"  # with four more digits, past what a float holds

GERMAN = {
    "late delivery": [
        "Mein Paket ist seit zwei Wochen unterwegs und immer noch nicht angekommen.",
        "Die Lieferung verspätet sich schon wieder, und der Kurier meldet sich nicht.",
        "Laut Sendungsverfolgung liegt das Paket seit Montag im Depot. Wann kommt es?",
        "Die Zustellung war für Freitag versprochen, aber es kam kein Paket.",
    ],
    "account login": [
        "Ich habe mein Passwort vergessen und kann mich nicht mehr anmelden.",
        "Mein Konto ist gesperrt, obwohl das Passwort richtig ist.",
        "Der Link zum Zurücksetzen des Passworts funktioniert nicht.",
        "Die Anmeldung schlägt fehl, und ich komme nicht in mein Konto.",
    ],
    "sizing": [
        "Fällt die Jacke klein aus, oder soll ich meine übliche Größe nehmen?",
        "Welche Größe passt bei einem Brustumfang von 96 Zentimetern?",
        "Die Hose ist mir zu eng. Gibt es eine Tabelle mit den Größen?",
        "Ich liege zwischen zwei Größen. Welche Schuhe passen besser?",
    ],
}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sheet_rows(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def follow(guide, folder):
    """Run each shell line, then all Python blocks as one script. Any other names its file."""
    page = (ROOT / "docs" / guide).read_text("utf-8")
    runs, script = [], []
    for kind, name, body in re.findall(r'```(\w+)(?: title="(.+?)")?\n(.*?)```', page, re.S):
        if kind == "sh":
            runs += [["-m", *shlex.split(line, comments=True)] for line in body.splitlines()]
        elif kind == "python":
            script.append(body)
        elif name:
            (folder / name).write_text(body, "utf-8")
    printed = ""
    for words in [*runs, ["-c", "\n".join(script)]]:
        done = subprocess.run(
            [sys.executable, *words],
            cwd=folder,
            env=os.environ | {"PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert done.returncode == 0, (words, done.stderr)
        printed += done.stdout
    return printed


def export(example, path):
    book = openpyxl.Workbook()
    book.active.append(["Support tickets"])
    book.active.append([])
    book.active.append(["Ticket ID", "Created", "Channel", "Status", "Description"])
    for row in rows_of(ROOT / "examples" / example):
        created = datetime.fromisoformat(row["date"]).replace(hour=9, minute=5)
        book.active.append([LONG_ID + row["id"], created, row["channel"], "open", row["message"]])
    book.save(path)


def archive(folder):
    """PDFs, Word files and mail in English and German, and a scan. Returns each file's subject."""
    rows = rows_of(ROOT / "examples" / "customer-messages.csv")
    subjects = {}
    for subject, german in GERMAN.items():
        english = [row["message"] for row in rows if row["subject"] == subject]
        for place, text in enumerate([*english[:12], *german]):
            kinds = ["docx", "eml", "pdf"] if text.isascii() else ["docx", "eml"]
            kind = kinds[place % len(kinds)]
            path = folder / "archive" / kind / f"{len(subjects):02}.{kind}"
            path.parent.mkdir(parents=True, exist_ok=True)
            save(text, path)
            subjects[path.relative_to(folder).as_posix()] = subject
    (folder / "archive" / "scan.pdf").write_bytes(pdf([[]]))
    return subjects


def save(text, path):
    if path.suffix == ".pdf":
        path.write_bytes(pdf([[text]]))
    elif path.suffix == ".docx":
        word = docx.Document()
        word.add_paragraph(text)
        word.save(path)
    else:
        mail = EmailMessage()
        mail["From"], mail["Date"] = "customer@example.com", "Mon, 03 Mar 2025 10:00:00 +0100"
        mail.set_content(text)
        path.write_bytes(mail.as_bytes())


def test_support(tmp_path):
    export("customer-messages.csv", tmp_path / "tickets.xlsx")
    export("next-week.csv", tmp_path / "next-week.xlsx")
    follow("guides/support.md", tmp_path)

    tickets = sheet_rows(tmp_path / "tickets-topics" / "documents.xlsx")
    assert [row["Ticket ID"] for row in tickets] == [f"{LONG_ID}{n}" for n in range(1001, 1368)]
    assert {row["Status"] for row in tickets} == {"open"}
    assert {"ok", "empty"} <= {row["gistmap_status"] for row in tickets}
    assert tickets[0]["Created"] == datetime(2025, 1, 2, 9, 5)
    names = {row["name"] for row in sheet_rows(tmp_path / "tickets-topics" / "topics.xlsx")}
    changes = json.loads((tmp_path / "changes.json").read_text("utf-8"))["changes"]
    assert {"Broken in transit", *(change["name"] for change in changes)} <= names
    assert len(sheet_rows(tmp_path / "next-week-labelled.xlsx")) == 45


def test_reviews(tmp_path):
    (tmp_path / "reviews.csv").write_bytes((ROOT / "examples/hotel-reviews.csv").read_bytes())
    printed = follow("guides/reviews.md", tmp_path)

    assert re.search(r"^Noise \d+ -", printed, re.M)
    assert "Traffic noise kept me awake until three" in printed
    topics = {row["name"]: row for row in sheet_rows(tmp_path / "reviews-topics" / "topics.xlsx")}
    assert {"Service", "Check-in", "Breakfast", "Noise"} <= topics.keys()
    assert topics["Breakfast"]["positive"] > 2 * topics["Breakfast"]["negative"] > 0
    assert "mentions" not in openpyxl.load_workbook(tmp_path / "summary.xlsx").sheetnames


def test_survey(tmp_path):
    words = {
        "Staff": "staff|reception",
        "Breakfast": "breakfast",
        "Noise": "nois|loud|quiet|drilling",
        "Price": "pric|expensive|value|rates?\\b",
        "Internet": "wifi|internet",
        "Cleanliness": "clean|dirty|dust|filthy|spotless",
    }
    book, truth = openpyxl.Workbook(), []
    book.active.append(["id", "answer", "codes"])
    for place, row in enumerate(rows_of(ROOT / "examples/hotel-reviews.csv")):
        truth.append({code for code, it in words.items() if re.search(it, row["review"], re.I)})
        cell = "; ".join(sorted(truth[-1])) or "none"
        book.active.append([int(row["id"]), row["review"], cell if place < 60 else None])
    book.save(tmp_path / "survey.xlsx")
    follow("guides/survey.md", tmp_path)

    out = tmp_path / "survey-topics"
    sheets = openpyxl.load_workbook(out / "report.xlsx").sheetnames
    assert {"topics", "codes", "agreement", "to_check"} <= set(sheets)
    coded = sheet_rows(out / "codes.xlsx")
    given = [{code for code in words if row[code]} for row in coded]
    assert given[:60] == truth[:60]
    wrong = sum(len(ours ^ theirs) for ours, theirs in zip(given, truth, strict=True))
    assert wrong < 0.25 * sum(map(len, truth[60:]))
    assert 12 <= sum(row["Parking"] for row in coded) <= 30


def test_literature(tmp_path):
    records = [
        f"TY  - JOUR\nTI  - {row['message']}\nPY  - {2012 + int(row['date'][5:7])}\nER  - \n"
        for row in rows_of(ROOT / "examples/customer-messages.csv")
        if len(row["message"]) > 10
    ]
    (tmp_path / "papers.ris").write_text("\n".join(records), "utf-8")
    printed = follow("guides/literature.md", tmp_path)

    assert f"We analysed {len(records)} documents" in printed
    assert "rising" in printed
    for figure in ("map.pdf", "topics.pdf", "trends.pdf"):
        assert (tmp_path / figure).read_bytes().startswith(b"%PDF")


def test_research(tmp_path):
    (tmp_path / "labelled.csv").write_bytes((ROOT / "examples/customer-messages.csv").read_bytes())
    printed = follow("guides/research.md", tmp_path)

    assert re.search(r"default +ens-both +wnmf", printed)
    for figure in ("ami.pdf", "confusion.pdf", "map.pdf"):
        assert (tmp_path / figure).read_bytes().startswith(b"%PDF")
    assert len(rows_of(tmp_path / "scores.csv")) == 3 * 3


def test_documents(tmp_path):
    subjects = archive(tmp_path)
    follow("guides/documents.md", tmp_path)

    out = tmp_path / "archive-topics"
    found = {row["path"]: row for row in rows_of(out / "documents.csv")}
    assert found.pop("archive/scan.pdf")["status"].startswith("unreadable")
    assert found.keys() == subjects.keys()
    # Topics follow subjects, and not languages or formats.
    parent_of = {row["topic"]: row["parent"] for row in rows_of(out / "topics.csv")}
    pairs = Counter((subjects[path], parent_of.get(row["topic"])) for path, row in found.items())
    best = pairs.most_common(len(GERMAN))
    assert len({parent for (_, parent), _ in best}) == len(GERMAN)
    assert sum(count for _, count in best) >= 0.85 * len(found)
    assert "paragraph" in rows_of(tmp_path / "paragraphs" / "documents.csv")[0]["place"]


def test_from_bertopic(tmp_path):
    (tmp_path / "messages.csv").write_bytes((ROOT / "examples/customer-messages.csv").read_bytes())
    assert "keywords" in follow("from-bertopic.md", tmp_path)
