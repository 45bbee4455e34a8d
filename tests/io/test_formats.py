import bz2
import gzip
import json
import lzma
import subprocess
import sys
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gistmap import GistmapError, read
from gistmap.io import decoding, limits, read_chunks

TEXTS = ["My card has not arrived yet", "The café charged me twice", "Where is my refund now"]
RECORDS = [{"n": number, "text": text} for number, text in enumerate(TEXTS)]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
FRAME = pd.DataFrame(RECORDS)

JSON_SHAPES = {
    "lines": LINES,
    "array": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2),
    "in a row": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "strings": json.dumps(TEXTS),
    "wrapped": json.dumps({"message": "ok", "tags": [1, 2, 3, 4], "data": {"items": RECORDS}}),
    "by key": json.dumps({f"T-{record['n']}": record for record in RECORDS}),
    "lists": json.dumps(FRAME.to_dict("list")),
    **{orient: FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "values")},
}


@pytest.mark.parametrize("name", ["rows.json", "rows"])
@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json_shapes(tmp_path, shape, name):
    (tmp_path / name).write_text(JSON_SHAPES[shape], encoding="utf-8")
    assert read(tmp_path / name).texts == TEXTS


def test_nested_fields_and_exact_values(tmp_path):
    records = [
        {"id": 2**70, "at": "2024-01-02", "ticket": {"body": TEXTS[0], "zip": "007"}},
        {"id": 2**53 + 1, "ticket": {"body": "half a pair \ud83d", "zip": 8}},
    ]
    (tmp_path / "a.json").write_text(json.dumps(records))
    documents = read(tmp_path / "a.json", text="Ticket.Body")
    assert documents.texts == [TEXTS[0], "half a pair \ufffd"]
    assert documents.ids == [str(2**70), str(2**53 + 1)]
    assert documents.column("ticket.zip") == ["007", "8"]
    assert documents.column("at") == ["2024-01-02", None]


def test_a_broken_line_is_listed_and_the_rest_read(tmp_path):
    (tmp_path / "a.jsonl").write_text(LINES + '{"n": 3, "te\n' + LINES)
    documents = read(tmp_path / "a.jsonl")
    assert documents.texts == [*TEXTS, "", *TEXTS]
    assert list(documents.problems) == [3]


def test_chunks_keep_one_text_column_and_go_on_counting(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 5000)
    late = json.dumps({"note": "this is another column that holds long prose"}) + "\n"
    (tmp_path / "a.jsonl").write_text(LINES * 500 + late * 600)
    *_, last = read_chunks(tmp_path / "a.jsonl", rows=500)
    assert (last.text_columns, set(last.texts), last.ids[-1]) == (("text",), {""}, "2100")


def zstd(content):
    return pa.compress(content, "zstd", asbytes=True)


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", zstd),
        ("zip", None),
    ],
)
@pytest.mark.parametrize("format", ["csv", "json", "parquet", "xlsx"])
def test_any_table_may_be_compressed(tmp_path, format, suffix, pack):
    plain, packed = tmp_path / f"a.{format}", tmp_path / f"a.{format}.{suffix}"
    getattr(FRAME, "to_excel" if format == "xlsx" else f"to_{format}")(plain)
    if pack:
        packed.write_bytes(pack(plain.read_bytes()))
    else:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(plain, plain.name)
    assert read(packed).texts == TEXTS
    packed.write_bytes(packed.read_bytes()[:-12])
    with pytest.raises(GistmapError, match="damaged or cut short"):
        read(packed)


def test_partitioned_parquet_is_one_table(tmp_path):
    table = pa.table({"year": [2023, 2024, 2024], "ticket": [{"body": text} for text in TEXTS]})
    pq.write_to_dataset(table, tmp_path, ["year"])
    (tmp_path / "_SUCCESS").touch()
    assert read(tmp_path).table.to_pydict() == {
        "ticket.body": TEXTS,
        "year": ["2023", "2024", "2024"],
    }


def test_several_tables_are_stacked_and_name_their_file(tmp_path):
    (tmp_path / "a.csv").write_text(f"text,kind\n{TEXTS[0]},x\n")
    (tmp_path / "b.csv").write_text(f"n;Body\n1;{TEXTS[2]}\n")
    (tmp_path / "README.md").write_text("About these files")
    for documents in (read(tmp_path), read(tmp_path / "*.csv")):
        assert documents.texts == [TEXTS[0], TEXTS[2]]
        assert [path[-5:] for path in documents.column("file")] == ["a.csv", "b.csv"]


def test_a_folder_of_json_files_with_a_record_each(tmp_path):
    for record in RECORDS:
        content = record | {"likes": [{"by": "ann"}, {"by": "bo"}]}
        (tmp_path / f"{record['n']}.json").write_text(json.dumps(content, indent=1))
    assert read(tmp_path).texts == TEXTS


def test_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    sheet = book.create_sheet("Tickets")
    for row in [["March"], [], ["no", "zip", "day", "text"]]:
        sheet.append(row)
    for number, text in enumerate(TEXTS):
        sheet.append([number, "007", date(2024, 3, 1), text])
    book.create_sheet("Old").append(["an older text to read"])
    book.save(path := tmp_path / "a.xlsx")
    first = {"no": 0, "zip": "007", "day": date(2024, 3, 1), "text": TEXTS[0]}
    assert read(path).table.to_pylist()[0] == first
    assert read(path, sheet="old").texts == read(path, sheet=3).texts == ["an older text to read"]
    with pytest.raises(GistmapError, match=r"no sheet 'New'.*'Tickets'"):
        read(path, sheet="New")


def test_open_document_sheets(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(t)}</table:table-row>" for t in ["text", *TEXTS])
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    assert read(tmp_path / "a.ods").texts == TEXTS


@pytest.mark.parametrize(
    "content", [FRAME.to_csv(header=["a", "b"], index=False), LINES, "\n".join(TEXTS)]
)
def test_standard_input_is_read_without_heavy_imports(content):
    program = (
        "import json, sys, gistmap; texts = gistmap.read('-').texts;"
        "print(json.dumps([texts, list({'pandas', 'scipy'} & set(sys.modules))]))"
    )
    output = subprocess.check_output([sys.executable, "-c", program], input=content.encode())
    assert json.loads(output) == [TEXTS, []]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no documents"),
        ("a.csv", b"id,text\n", "no documents"),
        ("a.csv", bytes(range(256)) * 9, "not text"),
        ("a.json", b'[{"text": "cut', "line 1"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
        ("a.xls", b"<table><tr><td>some text</td></tr></table>", "web page"),
        ("a.xls", b'<?xml version="1.0"?>\n<Workbook/>', "XML"),
        ("a.parquet", b"not really", "damaged"),
        ("a.tar.gz", gzip.compress(b"files"), "unpack it"),
        ("a.json", b"[" * 100_000, "nested over 100"),
        ("a.jsonl", b'{"a":' * 150 + b"1" + b"}" * 150, "nested over 100"),
        ("a.jsonl", b'{"a":' + b"[" * 150 + b"]" * 150 + b"}", "nested over 100"),
    ],
    ids=range(12),
)
def test_bad_tables_get_one_clear_line(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(GistmapError, match=message) as caught:
        read(tmp_path / name)
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(GistmapError, match="no file or folder"):
        read(tmp_path / "absent.csv")


def test_files_that_unpack_without_end_are_refused(tmp_path):
    megabyte = b"x" * (limits.MB - 1) + b"\n"
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(megabyte) * 5000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", megabyte * 70)
    for name in ("a.csv.gz", "a.zip"):
        with pytest.raises(GistmapError, match="200 times its size"):
            read(tmp_path / name)


def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"text\n" + b"word " * 15 * limits.MB)
    with pytest.raises(GistmapError, match="limit of 64 MB"):
        read(tmp_path / "a.csv")


def test_a_far_off_cell_is_refused(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(GistmapError, match="XFD1048576"):
        read(tmp_path / "a.xlsx")
