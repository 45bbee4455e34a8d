"""Exports of references and news articles."""

import gzip

import docx
import pytest

from gistmap import GistmapError, read
from gistmap.io import limits, read_chunks
from gistmap.io.dates import parse_dates

TEXTS = ["Bees in the city\nWe counted 50% more bees. Roofs help.", "Café noise"]

RIS = """1.
TY  - JOUR
T1  - Bees in the city
A1  - Müller, A.
A1  - Lee, B.
N2  - We counted 50% more bees.
N2  - Roofs help.
KW  - bees
green roofs
Y1  - 2019/05//
JF  - Urban Life
ER  -
NL  - Urban L

Link to the full text: https://example.com/1

Record #2 of 2
TY  -  BOOK
TI  -  Café
noise
AU  -  Diaz, C.
PY  -  2021
"""
MEDLINE = """
PMID- 101
DP  - 2019 May-Jun
TI  - Bees in the city
AB  - We counted 50% more
      bees. Roofs help.
FAU - Müller, A.
AU  - Müller A
FAU - Lee, B.
JT  - Urban Life
OT  - bees
OT  - green roofs
AID - 10.1/abc [doi]

PMID- 102
DP  - 2021
TI  - Café noise
FAU - Diaz, C.
"""
WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Müller, A.
   Lee, B.
TI Bees in the
   city
SO Urban Life
DE bees; green
   roofs
AB We counted 50% more bees.
   Roofs help.
PY 2019
ER

PT B
AU Diaz, C.
TI Café noise
EA JAN 2021
ER

EF"""
BIBTEX = r"""% Encoding: UTF-8
@string{urban = "Urban"}
@comment{a note}
@ARTICLE{van Dijk2019,
  Title = {{Bees} in the \emph{city}},
  author = {M{\"u}ller, A. and Lee, B.},
  journal = Urban # " Life",
  abstract = "We counted 50% more
     bees. Roofs help.",
  keywords = {bees; green roofs}, year = 2019, year = 2019,
}
@book{diaz, title = {Caf\'e noise}, author = {Diaz, C.}, date = {2021-03-01}}
"""
REFERENCES = {"RIS": RIS, "MEDLINE": MEDLINE, "Web of Science": WEB_OF_SCIENCE, "BibTeX": BIBTEX}
WAYS = {
    "plain": str.encode,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("format", REFERENCES)
def test_each_format_gives_the_same_columns(load_text, format, way):
    documents = load_text(WAYS[way](REFERENCES[format]))
    assert (documents.texts, documents.text_columns) == (TEXTS, ("title", "abstract"))
    assert documents.column("year") == ["2019", "2021"]
    assert documents.column("author") == ["Müller, A.; Lee, B.", "Diaz, C."]
    assert documents.column("journal") == ["Urban Life", ""]
    assert documents.column("keywords") == ["bees; green roofs", ""]


@pytest.mark.parametrize("format", REFERENCES)
def test_joined_exports_give_every_record(load_text, format):
    assert load_text((REFERENCES[format] + "\n").encode("utf-8-sig") * 2).texts == TEXTS * 2


def test_ids_other_fields_and_options(load_text):
    documents = load_text(MEDLINE, text="Title")
    assert (documents.ids, documents.texts) == (["101", "102"], ["Bees in the city", "Café noise"])
    assert documents.column("doi") == ["10.1/abc", ""]
    assert documents.column("AU") == ["Müller A", None]


def test_a_folder_of_exports_is_one_table(tmp_path):
    for name, content in REFERENCES.items():
        (tmp_path / f"{name}.txt").write_text(content, encoding="utf-8")
    assert read(tmp_path).texts == TEXTS * 4
    assert read(tmp_path, text="title").texts == ["Bees in the city", "Café noise"] * 4
    (tmp_path / "scopus.csv").write_text("Title,Abstract\nOwls at night,They hunt in parks.\n")
    documents = read(tmp_path)
    assert documents.texts == ["Owls at night\nThey hunt in parks.", *TEXTS * 4]
    assert len(set(documents.column("file"))) == 5
    assert [len(chunk) for chunk in read_chunks(tmp_path, rows=5)] == [5, 4]


def test_records_and_documents_in_one_folder_are_both_read(tmp_path):
    (tmp_path / "a.txt").write_text("A note.\nIts second line.")
    (tmp_path / "b.ris").write_text(RIS, encoding="utf-8")
    assert read(tmp_path).texts == ["A note.\nIts second line.", *TEXTS]


def test_an_export_may_be_larger_than_a_document(load_text, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100)
    assert load_text(RIS).texts == TEXTS


def test_web_of_science_as_a_table(load_text, tmp_path):
    cited = "Old A, 1999, Journal of Long Titles about Many Things; " * 9
    rows = [
        f'J\tLee, B\t"Bees" of town {n}\tWe saw {n} hives.\t{n} {cited}\t2019\t' for n in range(9)
    ]
    documents = load_text("\n".join(["PT\tAU\tTI\tAB\tCR\tPY", *rows]).encode("utf-16"))
    assert documents.texts == [f'"Bees" of town {n}\nWe saw {n} hives.' for n in range(9)]
    (tmp_path / "export (2).txt").write_bytes((tmp_path / "export.txt").read_bytes())
    assert read(tmp_path).texts == documents.texts * 2


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Gar\c{c}on, \v Skoda, na\"{\i}ve, {\AA}s", "Garçon, Škoda, naïve, Ås"),
        (r"Stra\ss e, Bj\o rn, \L{}\'od\'z", "Straße, Bjørn, Łódź"),
        (r"5\% of R\&D, 5% of R&D, C# and F#", "5% of R&D, 5% of R&D, C# and F#"),
        (r"from $5 to $6, \$7, $\alpha$-helix", "from $5 to $6, $7, α-helix"),
        (r"{\em very} \textbf{bold}~text, 1--2 {[}sic]", "very bold text, 1–2 [sic]"),
        (r"\textcopyright 2020 \LaTeX{} users", "© 2020 LaTeX users"),
    ],
)
def test_latex_becomes_plain_text(load_text, latex, text):
    assert load_text(f"@misc{{key, title = {{{latex}}}}}", "a.bib").texts == [text]


def test_a_broken_bibtex_entry_is_listed_and_the_rest_read(load_text):
    documents = load_text("@misc{a, title = {Open {brace}\n\n@misc{b, title = {Fine}}\n")
    assert documents.texts == ["", "Fine"]
    assert "line 1" in documents.problems[0]


CLASSIC = """Download Request: All Documents: 1-2
Terms: (harbour)

                               1 of 2 DOCUMENTS

                                The Coast Post

                          March 3, 2015 Tuesday 9:15 AM GMT
                                  Late Edition

Harbour to close;
Boats must move

BYLINE: Ann Lee

LENGTH: 12 words

DATELINE: PORT

The harbour closes
in May.

MAYOR: We had no choice.

LOAD-DATE: March 4, 2015

COMPANY: Port Ltd

                         Copyright 2015 The Coast Post
                              All Rights Reserved

                               Dokument 2 von 2

                                 Küstenblatt

                             Montag 2. März 2015

Hafen bleibt offen

AUTOR: Jan Roth

LÄNGE: 4 Wörter

Der Hafen bleibt offen.

                           Copyright 2015 Küstenblatt
"""
UNI = """Date and Time: Monday, March 9, 2020 10:00:00 AM
Documents (2)
1. Harbour to close; Boats must move
Timeline: Jan 01, 2015 to Dec 31, 2015
Harbour to close; Boats must move
The Coast Post
March 3, 2015 Tuesday
Late Edition
Copyright 2015 The Coast Post All Rights Reserved
Length:\xa012 words
Byline:\xa0Ann Lee
Body
The harbour closes in May.
MAYOR: We had no choice.
Graphic
The harbour from above
Classification
Language:\xa0ENGLISH
Load-Date:\xa0March 4, 2015
End of Document
Hafen bleibt offen
Küstenblatt
Montag 2. März 2015
Copyright 2015 Küstenblatt
Byline:\xa0Jan Roth
Body
Der Hafen bleibt offen.
Load-Date:\xa0March 3, 2015
End of Document
"""


@pytest.mark.parametrize("way", ["classic", "not centred", "uni", "docx", "rtf"])
def test_nexis_gives_headline_and_body(load_text, tmp_path, way):
    word = docx.Document()
    for line in UNI.splitlines():
        word.add_paragraph(line)
    word.save(tmp_path / "a.docx")
    content, name = {
        "classic": (CLASSIC, "a.TXT"),
        "not centred": ("\n".join(map(str.strip, CLASSIC.split("\n"))), "a.txt"),
        "uni": (UNI.replace("\n", "\n\n"), "a.txt"),
        "docx": ((tmp_path / "a.docx").read_bytes(), "a.DOCX"),
        "rtf": (("{\\rtf1 " + UNI.replace("\n", "\\par ") + "}").encode("cp1252"), "a.doc"),
    }[way]
    documents = load_text(content, name)
    assert documents.texts == [
        "Harbour to close; Boats must move\nThe harbour closes in May.\n\nMAYOR: We had no choice.",
        "Hafen bleibt offen\nDer Hafen bleibt offen.",
    ]
    assert documents.column("publication") == ["The Coast Post", "Küstenblatt"]
    assert documents.column("author") == ["Ann Lee", "Jan Roth"]
    days = parse_dates(documents.column("date"), "date").astype("datetime64[D]").astype(str)
    assert days.tolist() == ["2015-03-03", "2015-03-02"]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("%0 Journal Article\n%T Bees {n}\n%X We counted them.\n", "EndNote"),
        ("RT Journal Article\nT1 Bees {n}\nAB We counted them.\n", "RefWorks"),
        ("<{n}>\nTitle\n  Bees in town\nAbstract\n  We counted them.\n", "Ovid"),
        ("1. Urban L. 2019 May;3(1):{n}.\n\nBees.\n\nWe counted.\n\nPMID: 1{n}\n", "PubMed"),
        ("Title: Bees {n}\nAuthor: Ann Lee\nAbstract: We counted them.", "'Title', 'Author'"),
        ("review/score: {n}.0\nreview/text: It works well.\n", "'review/score'"),
        ("Verfasser: Ann Lee\nWerk: Von {n} Bienen.\nKurzfassung: Wir zählen sie.\n", "'Werk'"),
        (".I {n}\n.T\nbees in town\n.W\nwe counted them", "fields of records"),
        ("AN {n}\nHD Bees in town\nTD We counted them.", "'HD'"),
    ],
)
def test_other_record_formats_are_refused(load_text, record, message):
    content = "\n".join(record.format(n=n) for n in range(5))
    with pytest.raises(GistmapError, match=message):
        load_text(content)
    assert len(load_text(f"text\n{content}")) == len(content.splitlines())
