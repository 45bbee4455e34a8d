"""The table of parts: the spans of the documents' own texts that are given topics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array

PART = np.dtype(
    [
        ("row", "<i4"),  # the document
        ("start", "<i4"),  # the span in its raw text
        ("end", "<i4"),
        ("text", "<i4"),  # its place among the unique texts, which equal parts share
        ("tone", "i1"),  # 1 for praise, -1 for a complaint, else 0
    ]
)


@dataclass(frozen=True, eq=False)
class Parts:
    """A document with one subject has one part, and one that is empty or unreadable has none."""

    table: Array
    """Of `PART`, in the order of the rows."""
    keys: Array
    """A hash of each document's raw text, by which a model knows it again; 0 for a blank one."""

    @staticmethod
    def of(rows: Array, starts: Array, ends: Array, texts: Array, keys: Array) -> "Parts":
        table = np.zeros(len(rows), PART)
        table["row"], table["start"], table["end"], table["text"] = rows, starts, ends, texts
        return Parts(table[np.argsort(rows, kind="stable")], keys)

    @staticmethod
    def whole(raw: Sequence[str], keys: Array, text_of_row: Array) -> "Parts":
        """One part for each document that has a text, spanning all of it."""
        rows = np.flatnonzero(text_of_row >= 0)
        lengths = np.fromiter(map(len, raw), int, len(raw))[rows]
        return Parts.of(rows, 0 * rows, lengths, text_of_row[rows], keys)

    @staticmethod
    def concat(tables: Sequence["Parts"]) -> "Parts":
        """The documents of several tables, one after another."""
        table = np.concatenate([it.table for it in tables])
        offsets = np.cumsum([0, *(len(it.keys) for it in tables[:-1])], dtype=np.int32)
        table["row"] += np.repeat(offsets, [len(it.table) for it in tables])
        return Parts(table, np.concatenate([it.keys for it in tables]))

    @property
    def rows(self) -> Array:
        return self.table["row"]

    @property
    def texts(self) -> Array:
        return self.table["text"]

    @property
    def per_document(self) -> Array:
        return np.bincount(self.rows, minlength=len(self.keys))

    def take(self, rows: Array) -> "Parts":
        """The parts of some documents, which become rows 0, 1, ...; -1 gives a blank document."""
        counts = np.append(self.per_document, 0)
        firsts, counts = (np.cumsum(counts) - counts)[rows], counts[rows]
        owners = np.repeat(np.arange(len(rows)), counts)
        table = self.table[np.arange(len(owners)) + (firsts - np.cumsum(counts) + counts)[owners]]
        table["row"] = owners
        return Parts(table, np.append(self.keys, np.uint64(0))[rows])

    def with_texts(self, places: Array) -> "Parts":
        """With text `i` now at `places[i]`."""
        table = self.table.copy()
        table["text"] = places[self.texts]
        return Parts(table, self.keys)
