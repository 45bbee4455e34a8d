"""Tables to Excel workbooks, within Excel's limits and without loss."""

import io
import math
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.arrow import Column, as_text, cell_text

MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
CELL_UNITS = 32_767
"""What a cell holds, in UTF-16 code units. A longer text goes on in added columns."""
_LARGEST_EXACT = 999_999_999_999_999
_OUR_COLUMNS = 8
_BATCH_ROWS = 20_000
_NARROWEST, _WIDEST, _MEASURED_ROWS = 10, 70, 1_000
_PROSE_WIDTH, _TALLEST = 110, 409
_FILTER_BUTTON = 2


@dataclass(frozen=True)
class Sheet:
    chunks: Callable[[], Iterator[pa.Table]]
    schema: pa.Schema
    name: str | None = None
    formats: Mapping[str, str] = field(default_factory=dict)
    """Excel's number formats, such as `0.0%`, by column."""

    @staticmethod
    def of(table: pa.Table, name: str, formats: Mapping[str, str]) -> "Sheet":
        return Sheet(lambda: slices(table), table.schema, name, formats)


@dataclass(frozen=True)
class Cover:
    """A first sheet of prose."""

    name: str
    title: str
    sections: Mapping[str, Sequence[str]]
    """Paragraphs by heading. A heading without any is left out."""


def slices(table: pa.Table) -> Iterator[pa.Table]:
    return (table.slice(start, _BATCH_ROWS) for start in range(0, len(table), _BATCH_ROWS))


def fits(rows: int, columns: int) -> bool:
    return rows <= MAX_ROWS and columns + _OUR_COLUMNS <= MAX_COLUMNS


def check_size(rows: int, columns: int) -> None:
    if not fits(rows, columns):
        raise GistmapError(
            f"An Excel sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, "
            "which is too few for this table. Write CSV or Parquet."
        )


def write(chunks: Callable[[], Iterator[pa.Table]], schema: pa.Schema, path: Path) -> None:
    write_sheets([Sheet(chunks, schema)], path)


def write_sheets(sheets: Sequence[Sheet], path: Path, cover: Cover | None = None) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    # After a failure XlsxWriter leaves its temporary files behind and its zip file open, so they
    # go in a folder of their own and in memory.
    packed = io.BytesIO()
    with TemporaryDirectory(
        prefix=".gistmap-", dir=path.parent, ignore_cleanup_errors=True
    ) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(packed, options) as book:
                if cover:
                    _add_cover(book, cover)
                for sheet in sheets:
                    _add_table(book, sheet)
        except FileCreateError as error:  # It wraps the OSError, such as a full disk.
            raise OSError(*error.args[0].args) from error
    path.write_bytes(packed.getbuffer())


def _add_cover(book: Any, cover: Cover) -> None:
    page = _Sheet(book, cover.name)
    page.sheet.hide_gridlines(2)
    page.sheet.fit_to_pages(1, 0)
    page.sheet.set_column(0, 0, _PROSE_WIDTH)

    def add(text: str, points: int = 11, **style: Any) -> None:
        # A row's height is not fitted to wrapped text by every spreadsheet program.
        lines = len(textwrap.wrap(text, _PROSE_WIDTH * 11 // points))
        look = book.add_format({"text_wrap": True, "valign": "top", "font_size": points} | style)
        page.sheet.set_row(page.row, min(1.36 * points * lines + 5, _TALLEST), look)
        page.append([text], [1])

    add(cover.title, 16, bold=True)
    for heading, paragraphs in cover.sections.items():
        if paragraphs:
            page.row += 1
            add(heading, 13, bold=True)
        for paragraph in paragraphs:
            add(paragraph)


def _add_table(book: Any, table: Sheet) -> None:
    widths = [1] * len(table.schema)
    for chunk in table.chunks():
        widths = list(map(max, widths, map(_cells_needed, chunk.columns)))
    check_size(0, sum(widths))
    header = [
        f"{name} (part {part + 1})" if part else name
        for name, width in zip(table.schema.names, widths, strict=True)
        for part in range(width)
    ]
    sheet = _Sheet(book, table.name)
    sheet.sheet.freeze_panes(1, 0)
    if (first := next(table.chunks(), None)) is not None:
        formats = {name: book.add_format({"num_format": it}) for name, it in table.formats.items()}
        sheet.widen(header, first, widths, formats)
    sheet.sheet.set_row(0, None, book.add_format({"bold": True, "bottom": 1}))
    sheet.append(header, [1] * len(header))
    for chunk in table.chunks():
        for values in zip(*map(_values, chunk.columns), strict=True):
            sheet.append(values, widths)
    sheet.sheet.autofilter(0, 0, sheet.row - 1, len(header) - 1)


def _values(column: Column) -> list[Any]:
    kind = column.type
    if pa.types.is_float32(kind):
        column = as_text(column).cast(pa.float64())
    elif pa.types.is_timestamp(kind) and (kind.tz or kind.unit == "ns"):
        column = as_text(column)  # Excel has neither zones nor nanoseconds.
    return list(column.to_pylist())


def _cells_needed(column: Column) -> int:
    texts = as_text(column).to_pylist()
    return max((len(_pieces(text)) for text in texts if text), default=1)


def _pieces(text: str) -> list[str]:
    """Cut a text so that each piece fits a cell, even if all its characters take two units."""
    if len(text) <= CELL_UNITS // 2:
        return [text]
    size = CELL_UNITS if max(text) <= "\uffff" else CELL_UNITS // 2
    return [text[start : start + size] for start in range(0, len(text), size)]


class _Sheet:
    def __init__(self, book: Any, name: str | None) -> None:
        self.sheet = book.add_worksheet(name)
        self.day = book.add_format({"num_format": "yyyy-mm-dd"})
        self.moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.plain = book.add_format()
        self.row = 0

    def widen(
        self, names: list[str], first: pa.Table, widths: list[int], formats: Mapping[str, Any]
    ) -> None:
        """Fit the columns to the first rows: Excel shows a date that doesn't fit as ####."""
        at = 0
        for column, width in zip(first.slice(0, _MEASURED_ROWS).columns, widths, strict=True):
            if pa.types.is_timestamp(column.type):
                longest = len("yyyy-mm-dd hh:mm:ss")
            elif names[at] in formats:
                longest = max(len(f"{it or 0:,.3f}") for it in [0, *column.to_pylist()])
            else:
                longest = max(len(text or "") for text in ["", *as_text(column).to_pylist()])
            shown = min(max(longest, len(names[at]) + _FILTER_BUTTON, _NARROWEST), _WIDEST)
            self.sheet.set_column(at, at + width - 1, shown + 2, formats.get(names[at]))
            at += width

    def append(self, values: Any, widths: list[int]) -> None:
        column = 0
        for value, width in zip(values, widths, strict=True):
            if value is not None and value != "":
                self._put(column, value)
            column += width
        self.row += 1

    def _put(self, column: int, value: Any) -> None:
        if isinstance(value, str):
            self._put_text(column, value)
        elif isinstance(value, bool):
            self.sheet.write_boolean(self.row, column, value)
        elif _is_exact_number(value):
            self.sheet.write_number(self.row, column, value)
        elif isinstance(value, datetime) and value.year > 1900 and not value.microsecond % 1000:
            self.sheet.write_datetime(self.row, column, value, self.moment)
        elif type(value) is date and value.year > 1900:
            self.sheet.write_datetime(self.row, column, value, self.day)
        elif value == value:  # NaN stays blank.
            self._put_text(column, cell_text(value))

    def _put_text(self, column: int, text: str) -> None:
        for at, piece in enumerate(_pieces(text), column):
            if piece.startswith("<r>") and piece.endswith("</r>"):
                # XlsxWriter would take this for its own markup, and copy it into the XML.
                self.sheet.write_rich_string(self.row, at, piece[0], self.plain, piece[1:])
            else:
                self.sheet.write_string(self.row, at, piece)


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, int):
        return abs(value) <= _LARGEST_EXACT
    return isinstance(value, float) and math.isfinite(value)
