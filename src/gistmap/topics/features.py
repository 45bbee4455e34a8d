"""What the assigner knows of a text."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, unit_rows

TERM_SPACE = 2**31 - 1
"""Terms are known by a hash below this, so new words need no new vocabulary."""


@dataclass(frozen=True, eq=False)
class Features:
    terms: Sparse
    """Texts by hashed terms (stems, senses, concepts), holding ln(1 + count)."""
    vectors: Array
    """The encoder's, in int8 at any scale. No columns without an encoder."""

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, rows: Array | slice) -> "Features":
        return Features(self.terms[rows], self.vectors[rows])

    @property
    def unit_vectors(self) -> Array | None:
        return unit_rows(self.vectors.astype(np.float32)) if self.vectors.shape[1] else None

    @staticmethod
    def stack(parts: Sequence["Features"]) -> "Features":
        terms = sparse.vstack([part.terms for part in parts], format="csr")
        return Features(terms, np.concatenate([part.vectors for part in parts]))


def as_int8(vectors: Array) -> Array:
    """Directions in a quarter of the memory, and in whole numbers, which sum exactly."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True, initial=0), 1e-30)
    return np.asarray(np.round(vectors / largest * 127), np.int8)


def text_keys(texts: Iterable[str]) -> Array:
    """A 64-bit hash of each text. Sorting by it gives an order that ignores the input's."""
    digests = (
        hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest() for text in texts
    )
    return np.frombuffer(b"".join(digests), "<u8")


@dataclass(frozen=True, eq=False)
class Distinct:
    """The different texts among some rows, in the order of their keys."""

    texts: list[str]
    keys: Array
    of_row: Array
    """Each row's place in `texts`; -1 for a blank row."""
    embeddings: Array | None = None
    """The caller's own vectors, averaged over each text's rows."""

    def __len__(self) -> int:
        return len(self.texts)

    @staticmethod
    def among(texts: Sequence[str], embeddings: Array | None = None) -> "Distinct":
        rows = [row for row, text in enumerate(texts) if text]
        all_keys = text_keys(texts[row] for row in rows)
        keys, first, places = np.unique(all_keys, return_index=True, return_inverse=True)
        of_row = np.full(len(texts), -1)
        of_row[rows] = places
        if embeddings is not None:
            # Whole numbers first, so that the sum does not depend on the rows' order.
            sums = np.zeros((len(keys), embeddings.shape[1]), np.float32)
            np.add.at(sums, places, as_int8(embeddings[rows]))
            embeddings = as_int8(sums)
        return Distinct([texts[rows[place]] for place in first], keys, of_row, embeddings)

    def take(self, places: Array) -> "Distinct":
        """Some of the texts, each as its own only row."""
        embeddings = None if self.embeddings is None else self.embeddings[places]
        texts = [self.texts[place] for place in places]
        return Distinct(texts, self.keys[places], np.arange(len(texts)), embeddings)

    @property
    def copies(self) -> Array:
        return np.bincount(self.of_row[self.of_row >= 0], minlength=len(self))
