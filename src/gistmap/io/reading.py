"""`read` and `read_chunks`: files, folders and DataFrames to documents."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from typing import Any

from gistmap.errors import GistmapError
from gistmap.io.columns import tells_rows_apart
from gistmap.io.documents import PATH, Choice, Documents, from_table, is_table, source_name
from gistmap.io.formats import TABLES, format_of, is_named_as_document
from gistmap.io.limits import reason
from gistmap.io.sources import Input, Source, resolve
from gistmap.io.splitting import UNITS, split_rows
from gistmap.io.tables import listing, name_key
from gistmap.io.tabular import TableReader
from gistmap.progress import log

_TWEETS = re.compile(r"tweets?(-part\d+)?\.js")
_CHAT = re.compile(r"(_chat|.*WhatsApp.*)\.txt")
_CHAT_ATTACHMENT = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\.\w+|0\d{7}-.+\.\w+")
"""As WhatsApp names them on Android and on iOS."""


def read(
    *inputs: Any,
    text: str | Sequence[str] = (),
    id: str | None = None,
    sheet: str | int | None = None,
    split: str | None = None,
    prefer_text: Sequence[str] = (),
) -> Documents:
    """Read tables, records and documents: files, folders, patterns, zip files, `-`, DataFrames.

    Args:
        text: The column or columns with the text. Found if not given.
        id: The column that names each row.
        sheet: A spreadsheet's sheet, by name or by number from 1.
        split: "paragraph" or "page", to get a row for each of those.
        prefer_text: Columns to take without detection, if the table has them.
    """
    whole = Documents.concat(_pieces(inputs, text, id, sheet, split, prefer_text))
    # An id column is detected from the first rows, and may not hold for the rest.
    if whole.id_column and not id and not tells_rows_apart(whole.table, whole.id_column):
        return replace(whole, id_column=None)
    return whole


def read_chunks(*inputs: Any, rows: int = 20_000, **options: Any) -> Iterator[Documents]:
    """Like `read`, `rows` at a time. Memory stays flat for CSV, JSON Lines and Parquet."""
    waiting: list[Documents] = []
    count = 0
    for piece in _pieces(inputs, **options):
        waiting.append(piece)
        count += len(piece)
        if count >= rows:
            whole = Documents.concat(waiting)
            end = count - count % rows
            yield from (whole.slice(start, start + rows) for start in range(0, end, rows))
            waiting, count = [whole.slice(end, count)], count - end
    if count:
        yield Documents.concat(waiting)


def _pieces(
    inputs: Sequence[Any],
    text: str | Sequence[str] = (),
    id: str | None = None,
    sheet: str | int | None = None,
    split: str | None = None,
    prefer_text: Sequence[str] = (),
) -> Iterator[Documents]:
    choice = Choice([text] if isinstance(text, str) else list(text or ()), id, prefer_text)
    if split is not None and split not in UNITS:
        raise GistmapError(f"Cannot split by {split!r}. Choose paragraph or page.")
    if not inputs:
        raise GistmapError("There is nothing to read. Name a file or folder.")
    with ExitStack() as cleanup:
        resolved = [given if is_table(given) else _resolved(given, cleanup) for given in inputs]
        name = source_name(each.name if isinstance(each, Input) else "table" for each in resolved)
        tables = TableReader(choice, None if sheet is None else str(sheet))
        rows_in = rows_out = 0
        for whole in _read_each(resolved, tables, split):
            piece = replace(whole, source=name, start=rows_in, split=split)
            if split and piece.text_columns:
                piece = replace(split_rows(piece, split), start=rows_out)
            rows_in, rows_out = rows_in + len(whole), rows_out + len(piece)
            yield piece
    if not rows_out:
        raise GistmapError(f"There are no documents in {name}. Check that it is the right input.")
    if rows_out == 1 and not split and not piece.text_columns:
        log.info("%s is one document. For its parts, give --split paragraph or page.", name)


def _resolved(given: Any, cleanup: ExitStack) -> Input:
    if not isinstance(given, str | os.PathLike):
        raise GistmapError(
            f"Cannot read a {type(given).__name__}. Give each path or DataFrame as an argument."
        )
    try:
        return resolve(given, cleanup)
    except OSError as error:
        raise GistmapError(f"Cannot read {str(given)[:200]}: {error.strerror}.") from error


def _read_each(inputs: list[Any], tables: TableReader, split: str | None) -> Iterator[Documents]:
    by_line = len(inputs) == 1 and not split
    jobs = [job for each in inputs for job in _jobs(each, by_line)]
    table_count = sum(not isinstance(job, Source) for job in jobs)
    for are_files, run in groupby(jobs, lambda job: isinstance(job, Source)):
        if are_files:
            from gistmap.io.files import read_files

            pieces = read_files(list(run), tables.choice, split, label=len(jobs) > 1)
            for number, piece in enumerate(pieces):
                if not (number or table_count or piece.text_columns):
                    _check_no_columns(tables.choice)
                yield piece
            continue
        for job in run:
            if isinstance(job, Input):
                yield from tables.documents(job, label=len(jobs) > 1)
            else:
                yield from_table(job, tables.choice)


def _jobs(given: Any, by_line: bool) -> list[Any]:
    """An `Input` or DataFrame for each table, and a `Source` for each other file."""
    if not isinstance(given, Input):
        return [given]
    sources = given.sources
    if len(sources) == 1 and not given.is_folder:
        return [replace(given, name=sources[0].name)] if _is_table(sources[0], by_line) else sources
    sources = _without_attachments(given)
    tables = [source for source in sources if source.suffix in TABLES]
    others = [source for source in sources if source.suffix not in TABLES]
    if not tables:
        return sources
    records = [source for source in others if _holds_records(source)]
    paths = {source.path for source in records}
    others = [source for source in others if source.path not in paths]
    # Documents often come with an index, or with a JSON file each; tables with a note or two.
    if sum(map(is_named_as_document, others)) >= max(len(tables) + len(records), 2):
        return sources
    if others:
        names = listing([source.name for source in others], 5)
        log.warning("Reading the tables in %s, and not its other files: %s", given.name, names)
    # JSON and Parquet come in many small files; other tables each have columns of their own.
    if {TABLES[source.suffix] for source in tables} in ({"json"}, {"parquet"}):
        return [replace(given, sources=tables), *records]
    return [*(Input(source.name, [source]) for source in tables), *records]


def _without_attachments(given: Input) -> list[Source]:
    """Of a Twitter archive only its posts, and a WhatsApp export without its pictures."""
    kept = [source for source in given.sources if _TWEETS.fullmatch(source.name)]
    if not any(map(_holds_records, kept)):
        kept = [source for source in given.sources if not _CHAT_ATTACHMENT.fullmatch(source.name)]
        if not any(_CHAT.fullmatch(source.name) for source in kept):
            return given.sources
    if skipped := len(given.sources) - len(kept):
        log.info("Skipping %s attachments and other files in %s", f"{skipped:,}", given.name)
    return kept


def _holds_records(source: Source) -> bool:
    from gistmap.io.records.recognition import holds_records  # A plain table need not load it.

    return holds_records(source)


def _is_table(source: Source, by_line: bool) -> bool:
    """With `by_line`, a text file that holds no records is a table with a row for each line."""
    try:
        with source.open() as file:
            format = format_of(source, file)
            if format == "text" and by_line:
                from gistmap.io.records.recognition import is_plain_lines

                return is_plain_lines(file, source.path)
    except Exception as error:
        if by_line or source.suffix in TABLES:
            raise GistmapError(f"Cannot read {source.path}: {reason(error)}.") from error
        return False  # It is listed as an unreadable document.
    return format in TABLES.values()


def _check_no_columns(choice: Choice) -> None:
    if choice.text or (choice.id and name_key(choice.id) != PATH):
        option = "--text" if choice.text else "--id"
        raise GistmapError(
            f"{option} names a column, but these inputs are documents and not tables. "
            "Leave it out, or name the table itself."
        )
