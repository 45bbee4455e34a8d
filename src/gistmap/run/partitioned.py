"""A corpus in partitioned Parquet, which only the workers ever read whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gistmap.arrays import Array, text_keys
from gistmap.errors import GistmapError
from gistmap.fit.fit import fit
from gistmap.fit.prepare import Resources
from gistmap.io.chunks import Piece, absolute, parquet_bytes, parquet_files, write_part
from gistmap.io.columns import tells_rows_apart
from gistmap.io.documents import Documents
from gistmap.io.reading import read_chunks
from gistmap.io.sources import is_url
from gistmap.model.counts import Counts
from gistmap.model.model import Model
from gistmap.model.result import Result
from gistmap.model.settings import Settings
from gistmap.parallel import Workers
from gistmap.progress import log, stage

_ANY_KEY = np.uint64(2**64 - 1)


@dataclass(frozen=True, eq=False)
class Partitioned:
    pieces: list[Piece]
    head: Documents
    """The first rows, from which the columns were chosen."""
    workers: Workers

    def __len__(self) -> int:
        return sum(len(piece.rows) for piece in self.pieces)

    @staticmethod
    def among(inputs: Sequence[str], workers: Workers, **reading: Any) -> "Partitioned | None":
        """None where the inputs have to pass through this machine."""
        files = parquet_files(inputs) if workers.remote and not reading.get("split") else []
        if not files:
            return None
        if not all(_reachable(file.address, workers) for file in (files[0], files[-1])):
            log.info("The workers do not see %s, so it is read here", files[0].address)
            return None
        head = next(read_chunks(*inputs, rows=1, **reading))
        pieces = [piece for some in workers.map(Piece.divided, files) for piece in some]
        return Partitioned(pieces, head, workers)

    def cluster(self, settings: Settings, resources: Resources, folder: Path) -> Result:
        """Write every document's topic to `folder`. The result holds the pool's documents."""
        pool = self._pool(settings.clustering.pool)
        result = fit(pool.documents, settings, replace(resources, copies=pool.copies))
        counts = self.label(result.model, str(folder))
        note = (
            f"The sizes are of all {len(self):,} documents, which are in the folder `documents`. "
            f"The map and the lists show a sample of {len(pool.keys):,} different texts."
        )
        scale = len(self) / pool.copies.sum() if len(pool.keys) == settings.clustering.pool else 1
        set_aside = tuple((what, round(count * scale)) for what, count in result.set_aside)
        return replace(
            result, notes=(*result.notes, note), set_aside=set_aside, corpus_counts=counts
        )

    def label(self, model: Model, folder: str) -> Counts:
        """Write a part for each piece, with our columns added, to a folder that exists."""
        folder = absolute(folder)
        target = folder if _reachable(folder, self.workers) else None
        work, total = partial(_label, model, self.head.text_columns, target), Counts()
        with stage("Labelling the documents", len(self), "documents") as advance:
            done = self.workers.map(work, enumerate(self.pieces))
            for number, (counts, content) in enumerate(done):
                if content is not None:
                    write_part(folder, number, content)
                total += counts
                advance(len(self.pieces[number].rows))
        return total

    def _pool(self, size: int) -> "_Pool":
        bound, parts = _ANY_KEY, list[_Pool]()

        def requests() -> Iterator[tuple[Piece, np.uint64]]:
            # Drawn one by one, so each has the latest bound, and later pieces send back little.
            for piece in self.pieces:
                yield piece, bound

        with stage("Drawing a sample", len(self), "documents") as advance:
            found = self.workers.map(partial(_survey, self.head.text_columns), requests())
            for piece, part in zip(self.pieces, found, strict=True):
                parts.append(part)
                if sum(len(each.keys) for each in parts) > 1.2 * size:
                    parts = [_Pool.merged(parts, size)]
                    bound = parts[0].keys[-1] if len(parts[0].keys) == size else bound
                advance(len(piece.rows))
        pool = _Pool.merged(parts, size)
        if not len(pool.keys):
            raise GistmapError(f"{self.head.source} holds no text. Name the column with --text.")
        ids = self.head.id_column
        ids = ids if ids and tells_rows_apart(pool.documents.table, ids) else None
        documents = replace(pool.documents, id_column=ids, source=self.head.source)
        return replace(pool, documents=documents)


@dataclass(frozen=True, eq=False)
class _Pool:
    """The first document that holds each of some raw texts, in the order of their keys."""

    documents: Documents
    keys: Array
    copies: Array

    @staticmethod
    def merged(parts: Sequence["_Pool"], size: int) -> "_Pool":
        every = np.concatenate([part.keys for part in parts])
        keys, first, places = np.unique(every, return_index=True, return_inverse=True)
        copies = np.bincount(places, np.concatenate([part.copies for part in parts]))
        documents = Documents.concat(part.documents for part in parts).take(first[:size])
        return _Pool(documents, keys[:size], copies[:size].astype(np.int64))


def _survey(text_columns: Sequence[str], request: tuple[Piece, np.uint64]) -> _Pool:
    piece, bound = request
    documents = piece.read(text_columns)
    every = text_keys(documents.texts)
    rows = np.flatnonzero((every <= bound) & np.fromiter(map(bool, documents.texts), bool))
    keys, first, copies = np.unique(every[rows], return_index=True, return_counts=True)
    return _Pool(documents.take(rows[first]), keys, copies)


def _label(
    model: Model, text_columns: Sequence[str], folder: str | None, numbered: tuple[int, Piece]
) -> tuple[Counts, bytes | None]:
    """Without a folder, the part goes back to the client."""
    number, piece = numbered
    table, counts = labelled(model, piece.read(text_columns))
    if folder is None:
        return counts, parquet_bytes(table)
    write_part(folder, number, parquet_bytes(table))
    return counts, None


def labelled(model: Model, documents: Documents) -> tuple[Any, Counts]:
    """The documents' table with our columns added, and its counts."""
    labelling = model.label(documents)
    return labelling.document_table(), labelling.counts


def _reachable(address: str, workers: Workers) -> bool:
    return is_url(address) or workers.all_see(Path(address))
