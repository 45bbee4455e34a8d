import csv
import json
import subprocess
import sys
from datetime import date, datetime

import numpy as np
import openpyxl
import pyarrow as pa
import pytest

from gistmap import GistmapError, read
from gistmap.io.arrow import to_column
from gistmap.io.atomic import atomic_file
from gistmap.io.tables import with_columns
from gistmap.io.writing import check_writable, write_chunks, write_table

RISKY = ["=1+1", "+SUM(A1)", "-2+3", "@cell", "\t=1", "\r=1", "- a list"]
SAFE = ["-5", "+1.5e3", "-1,200.50", "007", "NA", 'a "b",\nc', "é\u2028漢", "<r>x</r>", "100%s"]


def test_csv_escapes_formulas_and_nothing_else(tmp_path):
    values = RISKY + SAFE
    write_table(pa.table({"=name": values, "n": [-1] * len(values)}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=name", "n"]
    assert rows == [[value, "-1"] for value in [*(f"'{risky}" for risky in RISKY), *SAFE]]


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "xlsx"])
def test_other_formats_hold_each_value(tmp_path, suffix):
    values = [*RISKY, *SAFE, "bell\x07"]
    table = pa.table({"text": values, "n %s": range(len(values)), "x": [0.1] * len(values)})
    write_table(table, tmp_path / f"a.{suffix}")
    assert read(tmp_path / f"a.{suffix}").table.to_pydict() == table.to_pydict()


def test_excel_gets_no_formula_and_loses_no_digit_or_word(tmp_path):
    long = "word " * 14_000
    table = pa.table({"text": [long, "=1+1"], "id": [2**60, 7], "day": [date(2024, 1, 2), None]})
    write_table(table, tmp_path / "a.xlsx")
    header, first, second = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert [cell.value for cell in header] == [
        "text",
        "text (part 2)",
        "text (part 3)",
        "id",
        "day",
    ]
    assert "".join(cell.value for cell in first[:3]) == long
    assert (first[3].value, first[4].value.date()) == (str(2**60), date(2024, 1, 2))
    assert (second[0].value, second[0].data_type, second[3].value) == ("=1+1", "s", 7)


def test_what_cannot_be_written_is_refused_beforehand():
    large = pa.table({"a": pa.nulls(1_048_576)})
    check_writable(large, "csv")
    with pytest.raises(GistmapError, match="1,048,575 rows"):
        check_writable(large, "xlsx")
    with pytest.raises(GistmapError, match=r"\.parquet"):
        check_writable(large, "doc")


def test_json_lists_come_back_as_lists(tmp_path):
    record = {"text": "a text to read", "tags": ["a", {"b": 1}], "done": False, "x": None}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    write_chunks([read(tmp_path / "in.jsonl").table], tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == record


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl", "xlsx"])
def test_a_late_chunk_may_bring_new_columns_and_types(tmp_path, suffix):
    chunks = [
        pa.table({"id": [1], "text": ["the first text"]}),
        pa.table({"id": ["b"], "late": ["x"], "text": ["the second text"]}),
    ]
    write_chunks(iter(chunks), tmp_path / f"a.{suffix}")
    back = read(tmp_path / f"a.{suffix}")
    assert back.table.column_names == ["id", "late", "text"]
    assert (back.ids, back.column("late")[1]) == (["1", "b"], "x")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def chunks():
        yield pa.table({"a": [1]})
        raise KeyboardInterrupt

    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_chunks(chunks(), tmp_path / "a.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.csv": "old"}


def test_an_impossible_place_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file" / "a.csv"):
        with pytest.raises(GistmapError, match="Cannot write"), atomic_file(path):
            pass


def test_our_columns_never_replace_the_users():
    table = pa.table({"Status": ["open"], "topic": ["x"], "gistmap_topic": [1]})
    ours = {"topic": np.array([3]), "status": ["ok"], "confidence": np.array([0.5])}
    assert with_columns(table, ours).to_pylist() == [
        table.to_pylist()[0]
        | {"gistmap_gistmap_topic": 3, "gistmap_status": "ok", "confidence": 0.5}
    ]


@pytest.mark.parametrize("values", [np.arange(9)[::2], np.array([True, False]), np.zeros(0, "f")])
def test_arrays_become_columns_unchanged(values):
    back = to_column(values).to_numpy(zero_copy_only=False)
    assert (back.tolist(), back.dtype) == (values.tolist(), values.dtype)


def test_writing_does_not_import_pandas(tmp_path):
    program = """
import sys, numpy
from gistmap.io import as_documents, write_table
from gistmap.io.tables import with_columns
table = with_columns(as_documents(["=a", None]).take([1, 0]).table, {"n": numpy.ones(2, "f")})
for suffix in ("csv", "jsonl", "parquet", "xlsx"):
    write_table(table, f"a.{suffix}")
print("pandas" in sys.modules)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).strip() == b"False"
    )


def test_nanoseconds_are_written_without_pandas(tmp_path):
    times = pa.array([1_500_000_001], pa.duration("ns"))
    lists = pa.ListArray.from_arrays([0, 1], times)
    write_table(pa.table({"text": ["a"], "d": times, "l": lists}), tmp_path / "in.parquet")
    program = """
import sys
class NoPandas:
    def find_spec(self, name, *_):
        if name == "pandas":
            raise ImportError(name)
sys.meta_path.insert(0, NoPandas())
from gistmap.io import read, write_table
for suffix in ("csv", "jsonl", "xlsx"):
    write_table(read("in.parquet").table, f"a.{suffix}")
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert read(tmp_path / "a.xlsx").column("d") == ["0:00:01.500000"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [100, 100_000, 450_000])
def test_a_full_disk_is_a_clear_error_and_leaves_nothing(tmp_path, room):
    program = f"""
import os, resource, pyarrow, gistmap.io, gistmap.io.writing, xlsxwriter
table = pyarrow.table({{"a": [os.urandom(100).hex() for _ in range(3000)]}})
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
try:
    gistmap.io.write_table(table, "a.xlsx")
except gistmap.GistmapError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert b"free some space" in run.stdout
    assert (run.stderr, list(tmp_path.iterdir())) == (b"", [])


def test_a_workbook_shows_its_dates_and_texts(tmp_path):
    table = pa.table({"when": [None, datetime(2025, 1, 2, 9, 5)], "text": ["word " * 200, "a"]})
    write_table(table, tmp_path / "out.xlsx")
    columns = openpyxl.load_workbook(tmp_path / "out.xlsx").active.column_dimensions
    assert len("2025-01-02 09:05:00") < columns["A"].width < columns["B"].width < 80
