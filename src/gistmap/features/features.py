"""A text's features: its hashed terms and its vector."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, find, unit_rows
from gistmap.parallel import spans

TERM_SPACE = 2**31 - 1
"""Terms are known by a hash below this, so new words need no new vocabulary."""
_AT_ONCE = 16_384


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


def as_int8(vectors: Array) -> Array:
    """Directions in a quarter of the memory, and in whole numbers, which sum exactly."""
    whole = np.empty(vectors.shape, np.int8)
    for span in spans(len(vectors), _AT_ONCE):
        largest = np.abs(vectors[span]).max(axis=1, keepdims=True, initial=0)
        whole[span] = np.round(vectors[span] / np.maximum(largest, 1e-30) * 127)
    return whole


def known_columns(terms: Sparse, known: Array) -> Sparse:
    """Hashed terms as columns of the known ones."""
    hashes, hash_of_entry = np.unique(terms.indices, return_inverse=True)
    places = find(known, hashes)[hash_of_entry]  # faster than a search for each entry
    kept = places >= 0
    ends = np.concatenate([[0], np.cumsum(kept)])[terms.indptr].astype(np.int32)
    entries = (terms.data[kept], places[kept].astype(np.int32), ends)
    return sparse.csr_array(entries, shape=(terms.shape[0], len(known)))
