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
from gistmap.io.sources import Input, Source, read_whole, reason
from gistmap.io.tables import Rows, flattened, match_name, stack, with_columns

_PARQUET_ROWS = 10_000
_DECIDE_AT_ROWS = (1_000, 200_000)
_PARTITION = re.compile(r"([^/=]+)=([^/]*)/")


@dataclass
class TableReader:
    """Reads one table after another, and keeps to the columns chosen for the first."""

    choice: Choice
    sheet: str | None
    chosen: tuple[str, ...] = ()

    def documents(self, table: Input, label: bool) -> Iterator[Documents]:
        """The input's files are parts of one table. With `label`, each row names its file."""
        pieces = (
            (source, rows)
            for source in table.sources
            for rows in self._rows(source, alone=len(table.sources) == 1)
            if len(rows.table)
        )
        first: list[tuple[Source, Rows]] = []

        def look_ahead() -> Iterator[pa.Table]:
            for piece in pieces:
                first.append(piece)
                yield piece[1].table

        sample = self._decide(look_ahead(), table.name)
        if sample is None:
            return
        id_column = self.choice.id_column(sample, table.name)
        for source, rows in chain(first, pieces):
            texts = joined_texts(rows.table, self.chosen)
            ours = {"file": [source.path] * len(texts)} if label else {}
            columns = with_columns(rows.table, ours)
            yield Documents(columns, texts, rows.problems, self.chosen, id_column)

    def _decide(self, tables: Iterator[pa.Table], name: str) -> pa.Table | None:
        """Choose the text from as few of the first pieces as will do, and return those."""
        choice = replace(self.choice, prefer_text=self.chosen or self.choice.prefer_text)
        seen: list[pa.Table] = []
        for enough in _DECIDE_AT_ROWS:
            count = sum(map(len, seen))
            while count < enough and (table := next(tables, None)) is not None:
                seen.append(table)
                count += len(table)
            if not seen:
                return None
            sample = stack(seen)
            if columns := choice.text_columns(sample, name):
                if columns != self.chosen:
                    announce(columns, name)
                self.chosen = columns
                return sample
        raise no_text_error(sample, name)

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
    """Folders such as `year=2024/` on the path become columns, as their writer meant."""
    table = flattened(pa.Table.from_batches([batch]))
    for key, value in _PARTITION.findall(path):
        if not match_name(table.column_names, key):
            cell = None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            table = table.append_column(key, strings([cell] * len(table)))
    return table
