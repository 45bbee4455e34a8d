"""Excel and OpenDocument spreadsheets to tables."""

import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from gistmap.io import limits
from gistmap.io.arrow import cell_text, table_of
from gistmap.io.header import announce_header, find_header
from gistmap.io.limits import Unreadable, check_zip
from gistmap.io.tables import find_name, listing, match_name
from gistmap.progress import log

_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def read_sheet(content: bytes, source: str, sheet: str | None, expected: Sequence[str]) -> pa.Table:
    """The named or numbered sheet, else the visible one with the most text."""
    if content.startswith(b"PK"):
        _check_extent(zipfile.ZipFile(io.BytesIO(content)))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        raise Unreadable("encrypted; save it without a password") from None
    candidates = _candidates(book, sheet, source)
    name, cells = max(
        (
            (name, book.get_sheet_by_name(name, load_merged_cells=False).to_python())
            for name in candidates
        ),
        key=lambda pair: sum(len(cell) for row in pair[1] for cell in row if type(cell) is str),
    )
    if others := [other for other in candidates if other != name]:
        log.warning(
            "Reading sheet %r of %s. Use --sheet for another: %s", name, source, listing(others)
        )
    rows = [[_value(cell) for cell in row] for row in cells]
    top = [[cell_text(cell) for cell in row] for row in rows[:200]]
    if not any(cell.strip() for row in top for cell in row):
        return table_of({})
    header = find_header(top, expected)
    announce_header(header, source)
    body = [row for row in rows[header.first_row :] if not header.is_repeated_in(row)]
    if repeats := len(rows) - header.first_row - len(body):
        log.warning("%s: %s row(s) repeat the header, and are skipped.", source, f"{repeats:,}")
    return table_of(dict(zip(header.names, zip(*body, strict=True), strict=False)))


def _candidates(book: CalamineWorkbook, sheet: str | None, source: str) -> list[str]:
    names = book.sheet_names
    if sheet is None:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible] or names
    if not match_name(names, sheet) and sheet.isdecimal() and 0 < int(sheet) <= len(names):
        return [names[int(sheet) - 1]]
    return [find_name(names, sheet, source, "sheet")]


def _value(cell: Any) -> Any:
    """A cell's value, with whole floats as integers and None for a blank."""
    if type(cell) is float and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    return None if cell == "" else cell


def _check_extent(archive: zipfile.ZipFile) -> None:
    """Refuse a sheet with a far-off cell: it is loaded as a full grid, and would fill memory."""
    check_zip(archive, 4 * limits.FILE_BYTES)
    for name in archive.namelist():
        if not name.startswith("xl/worksheets/"):
            continue
        with archive.open(name) as file:
            extent = _EXTENT.search(file.read(4096))
        if extent:
            width = sum((letter - 64) * 26**at for at, letter in enumerate(extent[1][::-1]))
            if width * int(extent[2]) > limits.SHEET_CELLS:
                raise Unreadable(
                    f"a sheet reaches to {(extent[1] + extent[2]).decode()}, over the limit of "
                    f"{limits.SHEET_CELLS:,} cells; delete the stray cells"
                )
