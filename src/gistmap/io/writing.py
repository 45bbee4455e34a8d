"""Tables to CSV, JSON Lines, Parquet and Excel files."""

import json
import math
import os
import tempfile
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gistmap.errors import GistmapError
from gistmap.io import workbook
from gistmap.io.arrow import Column, as_text, cell_text, is_text, strings
from gistmap.io.atomic import atomic_file
from gistmap.io.tables import JSON_TEXT, common_schema, conformed

_FORMULA_START = r"^[=+\-@\t\r]"
_SIGNED_NUMBER = r"^[+-][.,]?\d[\d.,]*([eE][+-]?\d+)?%?$"


def check_writable(table: pa.Table, format: str) -> None:
    """Refuse now what `write_table` would refuse later. `format` is a name or a suffix."""
    if _writer(format) is workbook.write:
        workbook.check_size(len(table), table.num_columns)


def write_table(table: pa.Table, path: str | os.PathLike[str]) -> None:
    """Write in the format that the suffix names. The file is replaced whole or not at all."""
    check_writable(table, Path(path).suffix)
    with atomic_file(path) as draft:
        _writer(Path(path).suffix)(lambda: workbook.slices(table), table.schema, draft)


def write_chunks(tables: Iterable[pa.Table], path: str | os.PathLike[str]) -> None:
    """Like `write_table`, with one chunk in memory at a time.

    A late chunk may bring a column that the header must name, so chunks wait on disk.
    """
    suffix = Path(path).suffix
    write = _writer(suffix)
    with atomic_file(path) as draft, tempfile.TemporaryFile(dir=draft.parent) as spool:
        schemas, starts, rows = [], [], 0
        for table in tables:
            rows += len(table)
            if write is workbook.write:
                workbook.check_size(rows, table.num_columns)
            schemas.append(table.schema)
            starts.append(spool.tell())
            with pa.ipc.new_stream(spool, table.schema) as stream:
                stream.write_table(table)
        schema = common_schema(schemas)

        def replay() -> Iterator[pa.Table]:
            for start in starts:
                spool.seek(start)
                yield conformed(pa.ipc.open_stream(spool).read_all(), schema)

        write(replay, schema, draft)


Chunks = Callable[[], Iterator[pa.Table]]


def _writer(format: str) -> Callable[[Chunks, pa.Schema, Path], None]:
    writers = {"csv": _csv, "jsonl": _jsonl, "parquet": _parquet, "xlsx": workbook.write}
    name = format.lower().lstrip(".")
    if name not in writers:
        raise GistmapError(
            f"Cannot write {f'{name!r} files' if name else 'a file without a suffix'}. "
            "End the name in .csv, .jsonl, .parquet or .xlsx."
        )
    return writers[name]


def _csv(chunks: Chunks, schema: pa.Schema, path: Path) -> None:
    names = _escape_formulas(strings(schema.names)).to_pylist()
    with pa.OSFile(str(path), "wb") as file:
        file.write(BOM_UTF8)  # Without it Excel assumes the local code page.
        file.write((",".join(map(_header_cell, names)) + "\n").encode())
        options = pyarrow.csv.WriteOptions(include_header=False)
        for chunk in chunks():
            cells = pa.Table.from_arrays([_csv_cells(column) for column in chunk.columns], names)
            pyarrow.csv.write_csv(cells, file, options)


def _header_cell(name: str) -> str:
    return name if name.isidentifier() else '"' + name.replace('"', '""') + '"'


def _csv_cells(column: Column) -> Column:
    return column if _is_number(column.type) else _escape_formulas(as_text(column))


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def _escape_formulas(cells: Column) -> Column:
    """Put an apostrophe before each cell that a spreadsheet would run as a formula."""
    risky = pc.match_substring_regex(cells, _FORMULA_START)
    if not pc.any(risky).as_py():
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_replace_slice(cells, 0, 0, "'"), cells)


def _jsonl(chunks: Chunks, schema: pa.Schema, path: Path) -> None:
    keys = (encode_basestring(name).replace("%", "%%") for name in schema.names)
    line = "{" + ", ".join(f"{key}: %s" for key in keys) + "}\n"
    with path.open("w", encoding="utf-8", newline="") as file:
        for chunk in chunks():
            rows = zip(*map(_json_cells, chunk.columns, schema), strict=True)
            text = "".join([line % row for row in rows])
            for separator in "\x85\u2028\u2029":  # Some readers end a line at these.
                text = text.replace(separator, f"\\u{ord(separator):04x}")
            file.write(text)


def _json_cells(column: Column, field: pa.Field) -> list[str]:
    encode: Callable[[Any], str] = _json_value
    if field.metadata == JSON_TEXT or pa.types.is_integer(column.type):
        encode = str
    elif is_text(column.type) or pa.types.is_temporal(column.type):
        column, encode = as_text(column), encode_basestring
    elif pa.types.is_float32(column.type):
        column = as_text(column).cast(pa.float64())  # 0.1, and not 0.10000000149.
    return ["null" if value is None else encode(value) for value in column.to_pylist()]


def _json_value(value: Any) -> str:
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else "null" if value != value else f'"{value}"'
    return json.dumps(value, ensure_ascii=False, default=cell_text)


def _parquet(chunks: Chunks, schema: pa.Schema, path: Path) -> None:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for chunk in chunks():
            writer.write_table(chunk)
