"""Partitioned Parquet, in pieces that any machine can read and write through fsspec."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from gistmap.errors import GistmapError
from gistmap.io.columns import joined_texts
from gistmap.io.documents import Documents
from gistmap.io.formats import TABLES
from gistmap.io.limits import reason
from gistmap.io.sources import is_url, resolve
from gistmap.io.tables import stack
from gistmap.io.tabular import parquet_rows
from gistmap.parallel import spans

_PIECE_ROWS = 40_000
_BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Piece:
    """Consecutive rows of one Parquet file."""

    path: str
    """As the user would write it."""
    address: str
    """A URL or an absolute path."""
    rows: range = range(0)

    def divided(self) -> list["Piece"]:
        """Split the whole file into pieces that are small enough to retry."""
        with self._open() as file:
            count = file.metadata.num_rows
        size = -(-count // -(-count // _PIECE_ROWS)) if count else 1
        return [replace(self, rows=range(span.start, span.stop)) for span in spans(count, size)]

    def read(self, text_columns: Sequence[str]) -> Documents:
        with self._open() as file:
            table = stack(list(self._tables(file)))
        return Documents(table, joined_texts(table, text_columns), {}, tuple(text_columns))

    def _tables(self, file: Any) -> Iterator[pa.Table]:
        sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
        starts = np.cumsum([0, *sizes])
        first, last = np.searchsorted(starts, [self.rows[0], self.rows[-1]], "right") - 1
        at = int(starts[first])
        for batch in file.iter_batches(_BATCH_ROWS, row_groups=range(first, last + 1)):
            start, stop = max(self.rows.start - at, 0), self.rows.stop - at
            if start < len(batch):
                yield parquet_rows(batch.slice(start, stop - start), self.path)
            at += len(batch)
            if at >= self.rows.stop:
                return

    @contextmanager
    def _open(self) -> Iterator[Any]:
        import fsspec
        import pyarrow.parquet

        try:
            system, path = fsspec.url_to_fs(self.address)
            with system.open(path) as file:
                yield pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        except Exception as error:  # each file system has errors of its own
            raise GistmapError(f"A worker cannot read {self.path}: {reason(error)}.") from error


def parquet_files(inputs: Sequence[str]) -> list[Piece]:
    """The files, if the inputs are a folder of Parquet files or several of them, and no more."""
    if "-" in inputs or any(Path(each).is_fifo() for each in inputs):  # can be read only once
        return []
    with ExitStack() as cleanup:
        found = [resolve(each, cleanup) for each in inputs]
    sources = [source for each in found for source in each.sources]
    if any(TABLES.get(Path(each.name).suffix.lower()[1:]) != "parquet" for each in sources):
        return []
    if not all(is_url(each.path) or Path(each.path).is_file() for each in sources):
        return []
    if len(sources) == 1 and not found[0].is_folder:
        return []
    return [Piece(source.path, absolute(source.path)) for source in sources]


def absolute(place: str) -> str:
    """An absolute path or URL, which works in a process with another working folder."""
    return place if is_url(place) else str(Path(place).resolve())


def parquet_bytes(table: pa.Table) -> bytes:
    import pyarrow.parquet

    sink = pa.BufferOutputStream()
    pyarrow.parquet.write_table(table, sink)
    return bytes(sink.getvalue())


def write_part(folder: str, number: int, content: bytes) -> None:
    """Write one output file. Names sort in input order, and a retry replaces the first try."""
    import fsspec

    with _writing(folder):
        system, path = fsspec.url_to_fs(folder)
        system.pipe_file(f"{path.rstrip('/')}/part-{number:07}.parquet", content)


@contextmanager
def new_folder(place: str) -> Iterator[str]:
    """Yield where to write the files. On disk they appear together; at a URL, `_SUCCESS` ends them.

    A folder that holds anything is never written to.
    """
    import fsspec

    with _writing(place):
        system, path = fsspec.url_to_fs(absolute(place))
        is_taken = system.isfile(path) or (system.exists(path) and system.ls(path))
    if is_taken:
        raise GistmapError(f"{place} already holds files. Name a new folder.")
    draft = path if is_url(place) else Path(path).with_name(f".gistmap-{os.urandom(6).hex()}")
    with _writing(place):
        system.makedirs(str(draft), exist_ok=True)
    if is_url(place):
        yield place
        with _writing(place):
            system.pipe_file(f"{path.rstrip('/')}/_SUCCESS", b"")
        return
    try:
        yield str(draft)
        with suppress(FileNotFoundError):
            Path(path).rmdir()
        Path(draft).rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _writing(place: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each file system has errors of its own
        raise GistmapError(f"Cannot write to {place}: {error}") from error
