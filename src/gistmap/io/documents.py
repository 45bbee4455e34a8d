"""`Documents`: texts, with the table rows that they came from."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.arrow import as_text, cell_text, strings, table_of, take, to_column
from gistmap.io.columns import detect_id, detect_text, joined_texts
from gistmap.io.tables import (
    find_name,
    flattened,
    in_microseconds,
    listing,
    match_name,
    stack,
    unique_names,
)
from gistmap.progress import log

PATH, PLACE, OPENING = "path", "place", "opening"
"""The columns of documents that came from files. A place is a page, paragraph or message."""


@dataclass(frozen=True, eq=False, repr=False)
class Documents:
    table: pa.Table
    """A row for each document: the user's own columns or, for files, path and opening words."""
    texts: list[str]
    """Blank where a document is empty or unreadable."""
    problems: dict[int, str] = field(default_factory=dict)
    """The reason for each unreadable row, by its index."""
    text_columns: tuple[str, ...] = ()
    """The columns that the texts came from; none for files."""
    id_column: str | None = None
    source: str = "texts"
    """A short name to show, such as `tickets.csv`."""
    start: int = 0
    """How many rows came before these, when reading in chunks."""
    split: str | None = None
    """The unit that `read` split the documents by: "page", "paragraph" or None."""

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __repr__(self) -> str:
        return f"<{len(self):,} documents from {self.source}>"

    @cached_property
    def ids(self) -> list[str]:
        """Each row's id, else its file and place, else its number counted from 1."""
        names = self.table.column_names
        given = joined_texts(self.table, [self.id_column] if self.id_column else [])
        if PATH in names and OPENING in names:
            files = zip(*(joined_texts(self.table, [name]) for name in (PATH, PLACE)), strict=True)
            places = (f"{path}#{place}" if place else path for path, place in files)
            given = [own or place for own, place in zip(given, places, strict=True)]
        return [name or str(number) for number, name in enumerate(given, self.start + 1)]

    def column(self, name: str) -> list[Any]:
        """A column's values. Case does not matter in the name."""
        column = self.table[find_name(self.table.column_names, name, self.source)]
        return list(in_microseconds(column).to_pylist())

    def cells(self, name: str) -> list[str]:
        """A column as text; a missing value is blank."""
        column = self.table[find_name(self.table.column_names, name, self.source)]
        return [cell or "" for cell in as_text(column).to_pylist()]

    def take(self, rows: Iterable[int]) -> "Documents":
        chosen = [int(row) for row in rows]
        problems = {
            new: self.problems[old] for new, old in enumerate(chosen) if old in self.problems
        }
        texts = [self.texts[row] for row in chosen]
        table = take(self.table, chosen)
        return replace(self, table=table, texts=texts, problems=problems, start=0)

    def slice(self, start: int, stop: int) -> "Documents":
        """Consecutive rows, which keep their numbers."""
        return replace(
            self,
            table=self.table.slice(start, stop - start),
            texts=self.texts[start:stop],
            problems={
                row - start: why for row, why in self.problems.items() if start <= row < stop
            },
            start=self.start + start,
        )

    @staticmethod
    def concat(parts: Iterable["Documents"]) -> "Documents":
        """All their rows in order, under the union of their columns."""
        parts = list(parts)
        if len(parts) < 2:
            return parts[0] if parts else as_documents([])
        problems: dict[int, str] = {}
        start = 0
        for part in parts:
            problems |= {start + row: why for row, why in part.problems.items()}
            start += len(part)
        return Documents(
            stack([part.table for part in parts]),
            list(chain.from_iterable(part.texts for part in parts)),
            problems,
            tuple(dict.fromkeys(name for part in parts for name in part.text_columns)),
            next((part.id_column for part in parts if part.id_column), None),
            source_name([part.source for part in parts]),
            parts[0].start,
            parts[0].split,
        )


def source_name(names: Iterable[str]) -> str:
    first, *others = dict.fromkeys(names)
    return f"{first} and {len(others):,} more" if others else first


@dataclass(frozen=True)
class Choice:
    """The text and id columns that the user named. What is not named is detected."""

    text: Sequence[str] = ()
    id: str | None = None
    prefer_text: Sequence[str] = ()

    def text_columns(
        self, table: pa.Table, source: str, default: tuple[str, ...] = ()
    ) -> tuple[str, ...]:
        """The named columns, else the preferred, else `default`, else those detected, if any."""
        names = table.column_names
        if self.text:
            return tuple(dict.fromkeys(find_name(names, name, source) for name in self.text))
        preferred = [match_name(names, name) for name in self.prefer_text]
        if preferred and all(preferred):
            return tuple(filter(None, preferred))
        return default or detect_text(table, source)

    def id_column(self, table: pa.Table, source: str) -> str | None:
        return find_name(table.column_names, self.id, source) if self.id else detect_id(table)


def no_text_error(table: pa.Table, source: str) -> GistmapError:
    return GistmapError(
        f"No column of {source} holds text. Its columns: {listing(table.column_names)}. "
        "Name one with --text COLUMN."
    )


def announce(columns: Sequence[str], source: str) -> None:
    log.info("Text column%s of %s: %s", "s" * (len(columns) > 1), source, listing(columns))


def as_documents(texts: Any) -> Documents:
    """Documents from a list, Series, array or iterator of texts, a DataFrame or Arrow table."""
    if isinstance(texts, Documents):
        return texts
    if isinstance(texts, str | bytes | os.PathLike):
        raise GistmapError(
            "Expected several texts, but got one string or path. "
            "Put a single text in a list; read a file with gistmap.read(path)."
        )
    if is_table(texts):
        return from_table(texts, Choice())
    if isinstance(texts, np.ndarray) and texts.shape[1:] == (1,):
        texts = texts[:, 0]
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        texts = as_text(texts).to_pylist()
    if isinstance(texts, Mapping) or not isinstance(texts, Iterable):
        raise GistmapError(f"Expected a list of texts, but got {type(texts).__name__}.")
    column = strings(text if type(text) is str else _item_text(text) for text in texts)
    return Documents(table_of({"text": column}), column.to_pylist(), text_columns=("text",))


def _item_text(item: Any) -> str:
    if isinstance(item, str):
        return str(item)
    if isinstance(item, Iterable | os.PathLike):
        raise GistmapError(
            f"Expected each document to be a string, but one is of type {type(item).__name__}. "
            "Pass one column of texts; read files with gistmap.read(path)."
        )
    return "" if _is_missing(item) else cell_text(item)


def _is_missing(item: Any) -> bool:
    """Whether a value is None, NaN, or pandas' NA or NaT."""
    return not isinstance(item, str | Iterable) and str(item) in ("None", "nan", "<NA>", "NaT")


def is_table(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "__arrow_c_stream__")


def from_table(frame: Any, choice: Choice) -> Documents:
    """Documents from a pandas or Polars DataFrame, or an Arrow table."""
    source = "the table"
    if hasattr(frame, "iloc"):
        frame = _from_pandas(frame)
    table = flattened(pa.RecordBatchReader.from_stream(frame).read_all())
    columns = choice.text_columns(table, source)
    if not columns:
        raise no_text_error(table, source)
    announce(columns, source)
    texts = joined_texts(table, columns)
    return Documents(table, texts, {}, columns, choice.id_column(table, source), "table")


def _from_pandas(frame: Any) -> pa.Table:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = unique_names(map(str, frame.columns))
    return table_of({name: _from_series(frame.iloc[:, at]) for at, name in enumerate(names)})


def _from_series(series: Any) -> Any:
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError):  # Values of mixed types.
        return to_column([None if _is_missing(value) else value for value in series])
