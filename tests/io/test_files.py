import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing
from email.message import EmailMessage
from pathlib import Path

import docx
import pyarrow as pa
import pytest

from benchmarks.reading import pdf
from gistmap import GistmapError, read
from gistmap.io.limits import Unreadable
from gistmap.io.worker import Workers

PAGE = """<!DOCTYPE html><html><head><title>Refunds</title><style>p {}</style></head><body>
<header>Shop</header><nav><ul class="menu"><li>Home</li></ul></nav><script>track()</script>
<p>We re<b>fund</b> within
  five days &amp; more.</p><ul><li>One</li><li>Two</li></ul><footer>Imprint</footer>"""


def mail(subject, body, **options):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "ann@example.com"
    message["Date"] = "Mon, 04 Mar 2024 10:00:00 +0100"
    message.set_content(body, **options)
    message.add_attachment("not the text", filename="log.txt")
    return message.as_bytes()


def by_name(documents, values):
    return {Path(documents.ids[row]).name: value for row, value in values}


@pytest.fixture
def folder(tmp_path):
    files = {
        "a.txt": "Le café était déjà payé.\r\nMerci.".encode("cp1252"),
        "b.md": b"---\ntitle: 'Returns'\nlayout: post\n---\nSend it back.",
        "c.html": PAGE.encode(),
        "d.pdf": pdf([["The first page is about deliv-", "ery times."], ["The second page."]]),
        "e.eml": mail("Grüße", "<p>Schöne Karte</p>", subtype="html", cte="base64"),
        "sub/51174": b"A file without an extension",
        ".hidden": b"skipped",
        "old-topics/model/model.json": b"{}",
        "old-topics/report.html": b"<html>skipped",
    }
    for name, content in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    word = docx.Document()
    word.add_paragraph("Before the table.")
    word.add_table(1, 1).cell(0, 0).text = "In a cell."
    word.add_paragraph("After it.")
    word.save(tmp_path / "in" / "f.docx")
    return tmp_path / "in"


@pytest.mark.parametrize("way", ["folder", "zip", "pattern"])
def test_each_format_gives_its_text(folder, way):
    given = {
        "folder": folder,
        "zip": shutil.make_archive(str(folder), "zip", folder),
        "pattern": folder / "**" / "*",
    }
    documents = read(given[way])
    assert by_name(documents, enumerate(documents.texts)) == {
        "a.txt": "Le café était déjà payé.\nMerci.",
        "b.md": "Returns\n\nSend it back.",
        "c.html": "Refunds\n\nWe refund within five days & more.\n\nOne\nTwo",
        "d.pdf": "The first page is about delivery times.\fThe second page.",
        "e.eml": "Grüße\n\nSchöne Karte",
        "f.docx": "Before the table.\n\nIn a cell.\n\nAfter it.",
        "51174": "A file without an extension",
    }
    assert len(documents) == 7
    assert documents.column("opening")[0] == "Le café était déjà payé. Merci."


def test_unreadable_files_are_listed_and_the_run_goes_on(folder):
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O(%s)/U(%s)>>/Root" % (b"o" * 32, b"u" * 32)
    bad = {
        "scan.pdf": (pdf([[]]), "scanned"),
        "stamped.pdf": (pdf([laid_out(["Copy"], [], [f"Page {n}"]) for n in "12"]), "scanned"),
        "locked.pdf": (pdf([["secret"]]).replace(b"/Root", lock), "encrypted"),
        "cut.pdf": (b"%PDF-1.4 and no more", "damaged"),
        "cut.docx": (b"PK\x03\x04", "damaged"),
        "cut.zip": (b"PK\x03\x04", "damaged"),
        "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(99), "not text"),
        "index.csv": (b"a,b\n1,2\n", "table"),
    }
    for name, (content, _) in bad.items():
        (folder / name).write_bytes(content)
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(65 * 2**20)
    documents = read(folder)
    problems = by_name(documents, documents.problems.items())
    assert "limit of 64 MB" in problems.pop("huge.txt")
    assert set(problems) == set(bad)
    assert all(word in problems[name] for name, (_, word) in bad.items())
    assert sum(map(bool, documents.texts)) == 7


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")
def test_loops_and_pipes_in_a_folder_do_not_hang(tmp_path):
    (tmp_path / "a.txt").write_text("some text")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "lost").symlink_to(tmp_path / "absent")
    os.mkfifo(tmp_path / "pipe")
    documents = read(tmp_path)
    assert (documents.texts, list(documents.problems)) == (["some text", "", ""], [1, 2])


def test_a_cut_letter_spoils_no_other(tmp_path):
    (tmp_path / "a.txt").write_bytes("Schöne Grüß".encode()[:-1])
    assert read(tmp_path).texts == ["Schöne Grü\ufffd"]


def test_a_line_like_the_start_of_a_picture_is_still_text(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"A note\n" * 20 + b"\xff\n")
    assert read(tmp_path).texts[0].startswith("A note\n" * 20)


def multipart(kind, *parts):
    inner = "".join(f"--b\nContent-Type: {part}\n" for part in parts)
    return f"Content-Type: multipart/{kind}; boundary=b\n\n{inner}--b--\n"


@pytest.mark.parametrize(
    ("rest", "body"),
    [
        (multipart("alternative", "text/plain\n\nOne", "text/html\n\n<p>One"), "One"),
        (multipart("alternative", "text/plain\n\n", "text/html\n\n<p>One"), "One"),
        (multipart("mixed", "text/plain\n\nA", "image/png\n\nxx", "text/plain\n\nB"), "A\n\nB"),
        (multipart("mixed", "text/plain\n\nOne", "text/plain; name=log.txt\n\nNo"), "One"),
        (multipart("mixed", "image/png\n\nxx", "text/plain; name=body.txt\n\nOne"), "One"),
        ('From: Lee, Ann <a@>, "\n\nOne', "One"),
    ],
    ids=[
        "both",
        "blank plain part",
        "around a picture",
        "named file",
        "named body",
        "malformed sender",
    ],
)
def test_a_mail_gives_what_a_mail_program_shows(tmp_path, rest, body):
    subject = "Die Rückerstattung für März"
    (tmp_path / "a.eml").write_bytes(f"Subject: {subject}\n{rest}".encode("cp1252"))
    assert read(tmp_path).texts == [f"{subject}\n\n{body}"]


@pytest.mark.parametrize(
    "start",
    [
        b"From ann@example.com Mon Mar  4 10:00:00 2024\n",
        b"From ann at example.com  Mon Mar  4 10:00:00 2024\n",
        b"From 17@xxx Mon Mar 04 10:00:00 +0000 2024\r\n",
        b"From \r\n",
    ],
)
def test_a_mailbox_gives_each_message(tmp_path, start):
    messages = [mail("Card", "From here on it fails."), mail("Refund", "Still waiting.")]
    (tmp_path / "Inbox").write_bytes(b"".join(start + message + b"\n" for message in messages))
    documents = read(tmp_path / "Inbox")
    assert documents.texts == ["Card\n\nFrom here on it fails.", "Refund\n\nStill waiting."]
    assert documents.ids[1].endswith("Inbox#message 2")
    assert documents.column("date")[0] == "2024-03-04T10:00:00+01:00"


def test_a_list_archive_keeps_its_senders_and_drops_notes_on_attachments(load_text):
    message = (
        "From ann at example.com  Mon Mar  4 10:00:00 2024\nFrom: ann at example.com (Ann Lee)\n"
        "Subject: Card\n\nFrom Monday at 10:00\nit fails.\n"
        "-------------- next part --------------\nAn HTML attachment was scrubbed...\n\n"
    )
    documents = load_text(message * 2, "2024-March.txt")
    assert documents.texts == ["Card\n\nFrom Monday at 10:00\nit fails."] * 2
    assert documents.column("from")[0] == "ann at example.com (Ann Lee)"


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("Più tè", "latin-1", "ISO-8859-1"),
        ("50 €", "iso8859-15", "iso-8859-15"),
        ("Да", "iso8859-5", "iso-8859-5"),
        ("It’s late", "cp1252", "iso-8859-1"),
        ("Schöne Grüße", "utf-8", "us-ascii"),
        ("Schöne Grüße", "utf-8", "unknown-8bit"),
    ],
)
def test_a_mail_is_read_in_its_declared_charset_if_that_fits(load_text, text, encoding, declared):
    content = f"Content-Type: text/plain; charset={declared}\n\n{text}".encode(encoding)
    assert load_text(content, "a.eml").texts == [text]


@pytest.mark.parametrize(
    ("options", "body", "text"),
    [
        ("", "It is \nlate.\n From me\n-- \nAnn", "It is late.\nFrom me\n-- \nAnn"),
        ("; DelSp=Yes", "届いて \nいません", "届いていません"),
        ("", "> Is it \n> late? \nYes.", "> Is it late? \nYes."),
    ],
)
def test_flowed_lines_are_joined(load_text, options, body, text):
    content = f"Content-Type: text/plain; charset=utf-8; format=Flowed{options}\n\n{body}"
    assert load_text(content.replace("\n", "\r\n"), "a.eml").texts == [text]


@pytest.mark.parametrize("sender", ['"Ann Lee" <ann@example.com>', "Ann Lee\n <ann@example.com>"])
def test_a_sender_has_one_spelling(tmp_path, sender):
    (tmp_path / "a.eml").write_text(f"From: {sender}\nSubject: Card\n\nIt fails.")
    assert read(tmp_path).column("from") == ["Ann Lee <ann@example.com>"]


def test_parts_of_a_pdf_know_their_place(tmp_path):
    first = ["One paragraph that runs", "over a few short lines", "and then it ends."]
    second = ["Another one that also", "runs over the line."]
    (tmp_path / "a.pdf").write_bytes(pdf([[*first, "", *second], [], second]))
    assert read(tmp_path / "a.pdf", split="page").column("place") == ["page 1", "page 3"]
    parts = read(tmp_path / "a.pdf", split="paragraph")
    assert parts.texts == ["\n".join(lines) for lines in (first, second, second)]
    assert parts.ids[1].endswith("a.pdf#page 1, paragraph 2")


def laid_out(top, body, bottom):
    """A page's lines, with the first of `bottom` near its foot."""
    return [*top, "", "", *body, *[""] * (57 - len(top) - len(body)), *bottom]


BODIES = [["Refunds are paid within", "five days of a return."], ["Parcels leave", "at noon."]]


@pytest.mark.parametrize("split", [None, "page", "paragraph"])
def test_a_pdf_loses_its_running_headers_and_footers(tmp_path, split):
    pages = [
        laid_out(["Shop handbook", "Confidential"], body, [f"Page {number} of 2"])
        for number, body in enumerate(BODIES, 1)
    ]
    (tmp_path / "a.pdf").write_bytes(pdf(pages))
    words = " ".join(read(tmp_path, split=split).texts).split()
    assert " ".join(words) == " ".join(BODIES[0] + BODIES[1])


@pytest.mark.parametrize(
    "pages",
    [
        [laid_out([title], BODIES[0], []) for title in ("Refunds", "Returns")],
        [[f"Ticket {number}", *BODIES[0], *BODIES[1]] for number in range(3)],
    ],
    ids=["titles", "not set apart"],
)
def test_other_lines_at_the_top_of_a_page_stay(tmp_path, pages):
    (tmp_path / "a.pdf").write_bytes(pdf(pages))
    assert read(tmp_path).texts[0].split() == " ".join(map(" ".join, pages)).split()


def drawn(pages, turn):
    """A PDF from each line's place, size and text. PDFium mends the offsets that this upsets."""
    content = pdf([[f"page {number}"] for number in range(len(pages))])
    for lines in pages:
        shown = (f"BT /F {size} Tf {turn} {x} {y} Tm ({text}) Tj ET" for x, y, size, text in lines)
        content = re.sub(rb"BT /F 10 Tf 12 TL.*", " ".join(shown).encode(), content, count=1)
    return content


SIDEWAYS = [(95, 36, 14, "Invoices are late"), (135, 72, 14, "We pay"), (165, 72, 14, "Most agree")]
NARROW = [
    (36, 800, 11, "Refund policy"),
    (36, 760, 11, "Send it back."),
    (36, 700, 18, "Heading"),
    (36, 660, 11, "More text."),
    (36, 40, 11, "Large refunds need approval."),
]
SLIDE = [(36, 780, 24, "Battery recycling"), (36, 600, 18, "Lithium"), (36, 570, 18, "Cobalt")]


@pytest.mark.parametrize(
    ("pages", "turn"),
    [([SIDEWAYS], "0 1 -1 0"), ([NARROW], "1 0 0 1"), ([SLIDE, SLIDE], "1 0 0 1")],
    ids=["a turned page", "narrow margins and a heading", "slides under one title"],
)
def test_a_pdf_keeps_text_that_only_resembles_a_header(tmp_path, pages, turn):
    (tmp_path / "a.pdf").write_bytes(drawn(pages, turn))
    texts = [line[-1] for lines in pages for line in lines]
    assert read(tmp_path).texts[0].split() == " ".join(texts).split()


def test_small_print_on_the_rim_of_a_single_page_is_a_footer(tmp_path):
    lines = [*BODIES[0], *BODIES[1]]
    large, small = (b"T* <" + b"....".hex().encode() + b"> Tj", b"/F 7 Tf 0 -690 Td")
    content = pdf([[*lines, "....", "Shop Ltd"]]).replace(large, small.ljust(len(large)))
    (tmp_path / "a.pdf").write_bytes(content)
    assert read(tmp_path).texts[0].split() == " ".join(lines).split()


@pytest.mark.parametrize(
    ("end", "start", "texts"),
    [
        ("It is paid with-", "in five days.", ["It is paid within five days."]),
        ("It is paid", "in five days.", ["It is paid\nin five days."]),
        ("It is paid.", "eBay is told.", ["It is paid.", "eBay is told."]),
        ("First slide", "Second slide", ["First slide", "Second slide"]),
    ],
)
def test_a_paragraph_runs_on_over_a_page(tmp_path, end, start, texts):
    (tmp_path / "a.pdf").write_bytes(pdf([[end], [start]]))
    parts = read(tmp_path, split="paragraph")
    assert (parts.texts, parts.column("place")[0]) == (texts, "page 1, paragraph 1")


def test_a_signature_is_no_paragraph_of_its_own(tmp_path):
    body = "It fails.\n\nPlease help.\n\nRegards,\n\nAnn\n\n-- \nShop Ltd\n\nThis mail is private."
    (tmp_path / "a.eml").write_bytes(mail("My card", body))
    assert read(tmp_path, split="paragraph").texts[-2:] == [
        "It fails.",
        "Please help.\nRegards,\nAnn\n-- \nShop Ltd\nThis mail is private.",
    ]


def test_word_pages(tmp_path):
    word = docx.Document()
    word.add_paragraph("First page.")
    word.add_page_break()
    word.add_paragraph("Second page.")
    word.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx", split="page").texts == ["First page.", "Second page."]


def test_word_changes_count_as_accepted_and_a_text_box_once(tmp_path):
    box = "<txbxContent><p><r><t>In a box.</t></r></p></txbxContent>"
    body = (
        "<p><moveFrom><r><t>Moved.</t></r></moveFrom><r><t>It costs </t></r>"
        "<del><r><delText>five.</delText></r></del><ins><r><t>ten.</t></r></ins></p>"
        "<p><moveTo><r><instrText>PAGE</instrText><t>Moved.</t></r></moveTo>"
        f"<AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></p>"
    )
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as word:
        link = '<Relationship Type="links/officeDocument" Target="/word/document2.xml"/>'
        word.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
        word.writestr("word/document2.xml", f'<document xmlns="w"><body>{body}</body></document>')
    assert read(tmp_path).texts == ["It costs ten.\n\nMoved.\n\nIn a box."]


def test_a_heading_stays_with_its_paragraph(tmp_path):
    (tmp_path / "a.txt").write_text("Fees\n\nWe charge\nnothing at all.\n \nAsk us why.\n")
    parts = read(tmp_path / "a.txt", split="paragraph")
    assert parts.texts == ["Fees\nWe charge\nnothing at all.", "Ask us why."]


def test_the_rows_of_a_table_can_be_split():
    table = pa.table({"id": ["a", "b"], "text": ["First part.\n\nSecond part.", ""]})
    parts = read(table, split="paragraph")
    assert parts.texts == ["First part.", "Second part.", ""]
    assert parts.ids == ["a#paragraph 1", "a#paragraph 2", "b"]


def test_files_have_no_text_column(folder):
    with pytest.raises(GistmapError, match="documents and not tables"):
        read(folder, text="body")


def test_a_script_needs_no_main_guard(folder, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, gistmap\nprint(gistmap.read(sys.argv[1]).problems)")
    assert subprocess.check_output([sys.executable, script, folder], text=True) == "{}\n"


def test_a_worker_that_dies_costs_one_file():
    with closing(Workers()) as workers:
        with pytest.raises(Unreadable, match="crashed"):
            workers.run(os._exit, 1)
        assert workers.run(len, "next") == 4


def test_an_output_folder_is_no_input_but_its_table_is(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "model.json").write_text("{}")
    (tmp_path / "documents.csv").write_text("text,topic\nMy parcel is late,0\n")
    with pytest.raises(GistmapError, match="folder that gistmap wrote"):
        read(tmp_path)
    assert read(tmp_path / "documents.csv").texts == ["My parcel is late"]
