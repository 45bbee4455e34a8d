"""A corpus in partitioned Parquet, which only the workers ever read whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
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
        """Write a folder of parts in `folder` for each table of documents.

        The result holds the pool's documents.
        """
        pool = self._pool(settings.clustering.pool)
        result = fit(pool.documents, settings, replace(resources, copies=pool.copies))
        names = ["documents", *["mentions", "codes"] * result.has_mentions]
        for name in names:
            (folder / name).mkdir()
        counts = self.label(result.model, {name: str(folder / name) for name in names})
        note = (
            f"The sizes are of all {len(self):,} documents, which are in the folder `documents`. "
            f"The map and the lists show a sample of {len(pool.keys):,} different texts."
        )
        scale = len(self) / pool.copies.sum() if len(pool.keys) == settings.clustering.pool else 1
        set_aside = tuple((what, round(count * scale)) for what, count in result.set_aside)
        return replace(
            result, notes=(*result.notes, note), set_aside=set_aside, corpus_counts=counts
        )

    def label(self, model: Model, folders: dict[str, str]) -> Counts:
        """Write each piece's rows of some tables to the folders, which exist, named for them."""
        folders = {name: absolute(folder) for name, folder in folders.items()}
        is_seen = all(_reachable(folder, self.workers) for folder in folders.values())
        work = partial(_label, model, replace(self.head, table=None, texts=[]), folders, is_seen)
        starts, total = accumulate((len(it.rows) for it in self.pieces), initial=0), Counts()
        with stage("Labelling the documents", len(self), "documents") as advance:
            done = self.workers.map(work, enumerate(zip(starts, self.pieces, strict=False)))
            for number, (counts, contents) in enumerate(done):
                for folder, content in contents.items():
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
    model: Model,
    head: Documents,
    folders: dict[str, str],
    is_seen: bool,
    job: tuple[int, tuple[int, Piece]],
) -> tuple[Counts, dict[str, bytes]]:
    """If the worker does not see the folders, their new files go back to the client."""
    number, (start, piece) = job
    labelling = model.label(
        replace(piece.read(head.text_columns), start=start, id_column=head.id_column)
    )
    tables = {
        "documents": labelling.document_table,
        "mentions": labelling.mention_table,
        "codes": labelling.code_table,
    }
    contents = {folder: parquet_bytes(tables[name]()) for name, folder in folders.items()}
    for folder in folders.values() if is_seen else ():
        write_part(folder, number, contents.pop(folder))
    return labelling.counts, contents


def labelled(model: Model, documents: Documents) -> tuple[Any, Counts]:
    """The documents' table with our columns added, and its counts."""
    labelling = model.label(documents)
    return labelling.document_table(), labelling.counts


def _reachable(address: str, workers: Workers) -> bool:
    return is_url(address) or workers.all_see(Path(address))
