"""Tables in any format to documents."""

import io
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain
from urllib.parse import unquote

import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io import limits
from gistmap.io.arrow import strings
from gistmap.io.columns import joined_texts
from gistmap.io.decoding import utf8_blocks
from gistmap.io.delimited import read_delimited
from gistmap.io.documents import Choice, Documents, announce, no_text_error
from gistmap.io.formats import format_of
from gistmap.io.jsonrows import looks_like_json, read_json
from gistmap.io.limits import read_whole, reason
from gistmap.io.sources import Input, Source
from gistmap.io.tables import Rows, flattened, match_name, stack, with_columns
from gistmap.progress import log

_PARQUET_ROWS = 10_000
_DECIDE_AT_ROWS = (1_000, 200_000)
_PARTITION = re.compile(r"([^/=]+)=([^/]*)/")

_Piece = tuple[Source, Rows]


@dataclass
class TableReader:
    """Reads one table after another, and keeps to the columns chosen for the first."""

    choice: Choice
    sheet: str | None
    chosen: tuple[str, ...] = ()

    def documents(self, table: Input, label: bool) -> Iterator[Documents]:
        """Read the input's files as one table. With `label`, each row names its file."""
        pieces = (
            (source, rows)
            for source in table.sources
            for rows in self._rows(source, alone=len(table.sources) == 1)
            if len(rows.table)
        )
        first = self._choose_columns(pieces, table.name)
        if not first:
            return
        id_column = self.choice.id_column(stack([rows.table for _, rows in first]), table.name)
        fields = (set(rows.table.column_names) for _, rows in first)
        usual = set().union(*(names for names in fields if names & set(self.chosen)))
        for source, rows in chain(first, pieces):
            if (
                len(table.sources) > 1
                and source.suffix == "json"
                and self._is_unrelated(rows, usual)
            ):
                log.warning("Skipping %s, whose records are of another kind", source.path)
                continue
            texts = joined_texts(rows.table, self.chosen)
            columns = with_columns(
                rows.table, {"file": [source.path] * len(texts)} if label else {}
            )
            yield Documents(columns, texts, rows.problems, self.chosen, id_column)

    def _choose_columns(self, pieces: Iterator[_Piece], name: str) -> list[_Piece]:
        """Choose the text columns from the first pieces, and return the pieces that were read."""
        choice = replace(self.choice, prefer_text=self.chosen or self.choice.prefer_text)
        seen: list[_Piece] = []
        count = 0
        for enough in _DECIDE_AT_ROWS:
            while count < enough and (piece := next(pieces, None)):
                seen.append(piece)
                count += len(piece[1].table)
            if not seen:
                return []
            sample = stack([rows.table for _, rows in seen])
            if columns := choice.text_columns(sample, name):
                if columns != self.chosen:
                    announce(columns, name)
                self.chosen = columns
                return seen
        raise no_text_error(sample, name)

    def _is_unrelated(self, rows: Rows, usual: set[str]) -> bool:
        """Whether rows lack the text and most `usual` fields, as a chat's list of users does."""
        names = set(rows.table.column_names)
        return names.isdisjoint(self.chosen) and len(names & usual) < len(names) / 2

    def _rows(self, source: Source, alone: bool) -> Iterator[Rows]:
        try:
            with source.open() as file:
                yield from self._parse(source, file, alone)
        except Exception as error:  # Each parser and decompressor has errors of its own.
            if type(error) is GistmapError:
                raise
            raise GistmapError(f"Cannot read {source.path}: {reason(error)}.") from error

    def _parse(self, source: Source, file: io.BufferedReader, alone: bool) -> Iterable[Rows]:
        format = format_of(source, file)
        expected = [*self.choice.text, *filter(None, [self.choice.id])]
        if format == "parquet":
            return map(Rows, _parquet(file, source.path))
        if format == "sheet":
            from gistmap.io.sheets import read_sheet

            content = read_whole(file, limits.FILE_BYTES)
            return [Rows(read_sheet(content, source.name, self.sheet, expected))]
        rest = utf8_blocks(file)
        first = next(rest, b"")
        blocks = chain([first], rest)
        if format == "json" or (format == "text" and looks_like_json(first)):
            return read_json(blocks, source.suffix, alone)
        return map(Rows, read_delimited(blocks, source.name, expected, format == "text"))


def _parquet(file: io.BufferedReader, path: str) -> Iterator[pa.Table]:
    import pyarrow.parquet

    with ExitStack() as cleanup:
        content = file if file.seekable() else cleanup.enter_context(tempfile.TemporaryFile())
        if content is not file:
            shutil.copyfileobj(file, content)
        reader = pyarrow.parquet.ParquetFile(content, buffer_size=limits.MB, pre_buffer=False)
        for batch in reader.iter_batches(_PARQUET_ROWS):
            yield parquet_rows(batch, path)


def parquet_rows(batch: pa.RecordBatch, path: str) -> pa.Table:
    """The batch as a flat table, with a column for each Hive partition such as `year=2024/`."""
    table = flattened(pa.Table.from_batches([batch]))
    for key, value in _PARTITION.findall(path):
        if not match_name(table.column_names, key):
            cell = None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            table = table.append_column(key, strings([cell] * len(table)))
    return table
