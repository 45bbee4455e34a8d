"""Vectors kept on disk, keyed by text and model."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from gistmap.arrays import Array
from gistmap.io.atomic import atomic_file

_DAMAGE = (OSError, ValueError, EOFError, IndexError)  # a damaged batch is only encoded again
_ENTRY = np.dtype([("key", "<u8"), ("batch", "<i4"), ("row", "<i4")])


class VectorCache:
    """Each batch is one file of (key, vector) records, so that a killed run keeps its batches.

    Only the keys are held in memory, as they were when the cache was opened.
    """

    def __init__(self, folder: Path, model: str) -> None:
        self.folder = folder / hashlib.sha256(model.encode()).hexdigest()[:16]
        self._batches = sorted(self.folder.glob("[!.]*.npy"))
        listed = map(self._entries, range(len(self._batches)))
        entries = np.concatenate([np.zeros(0, _ENTRY), *listed])
        self._keys, first = np.unique(entries["key"], return_index=True)
        self._index = entries[first]

    def fill(self, keys: Array, vectors: Array) -> Array:
        """Copy the cached vectors of `keys` into `vectors`, and return the rows still missing."""
        missing = np.ones(len(keys), bool)
        places = np.searchsorted(self._keys, keys)
        rows = np.flatnonzero(places < len(self._keys))
        rows = rows[self._keys[places[rows]] == keys[rows]]
        entries = self._index[places[rows]]
        for batch in np.unique(entries["batch"]):
            inside = entries["batch"] == batch
            with suppress(*_DAMAGE):
                vectors[rows[inside]] = self._records(batch)["vector"][entries["row"][inside]]
                missing[rows[inside]] = False
        return np.flatnonzero(missing)

    def add(self, keys: Array, vectors: Array) -> None:
        records = np.empty(len(keys), [("key", "<u8"), ("vector", "i1", vectors.shape[1:])])
        records["key"], records["vector"] = keys, vectors
        with atomic_file(self.folder / f"{os.urandom(8).hex()}.npy") as draft:
            np.save(draft, records)

    def _entries(self, batch: int) -> Array:
        try:
            keys = self._records(batch)["key"]
        except _DAMAGE:
            return np.zeros(0, _ENTRY)
        entries = np.empty(len(keys), _ENTRY)
        entries["key"], entries["batch"], entries["row"] = keys, batch, np.arange(len(keys))
        return entries

    def _records(self, batch: int) -> Array:
        return np.asarray(np.load(self._batches[batch], mmap_mode="r"))
