"""Vectors kept on disk, keyed by text and model."""

import hashlib
import os
from pathlib import Path

import numpy as np

from gistmap.arrays import Array
from gistmap.io.atomic import atomic_file


class VectorCache:
    """Each batch is one file of (key, vector) records, so that a killed run keeps its batches."""

    def __init__(self, folder: Path, model: str) -> None:
        self.folder = folder / hashlib.sha256(model.encode()).hexdigest()[:16]
        self._batches = [
            batch for path in sorted(self.folder.glob("[!.]*.npy")) if (batch := _open(path))
        ]

    def fill(self, keys: Array, vectors: Array) -> Array:
        """Write the vectors that are known into `vectors`, and return the rows that are not."""
        missing = np.ones(len(keys), bool)
        for known, records in self._batches:
            places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
            found = known[places] == keys
            if found.any():
                vectors[found] = records["vector"][places[found]]
                missing &= ~found
        return np.flatnonzero(missing)

    def add(self, keys: Array, vectors: Array) -> None:
        order = np.argsort(keys)
        records = np.empty(len(keys), [("key", "<u8"), ("vector", "i1", vectors.shape[1:])])
        records["key"], records["vector"] = keys[order], vectors[order]
        with atomic_file(self.folder / f"{os.urandom(8).hex()}.npy") as draft:
            np.save(draft, records)


def _open(path: Path) -> tuple[Array, Array] | None:
    try:
        records = np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError):  # a damaged batch is only encoded again
        return None
    return np.array(records["key"]), records
