"""The word view: stem counts, weighted."""

import numpy as np

from gistmap.arrays import Array, Sparse, unit_rows, with_values


def document_frequency(counts: Sparse) -> Array:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequency(counts: Sparse) -> Array:
    """ln(n / df) for each column."""
    frequency = np.maximum(document_frequency(counts), 1)
    return np.asarray(np.log(max(counts.shape[0], 1) / frequency), np.float32)


def tfidf(counts: Sparse, idf: Array | None = None, *, sublinear: bool = False) -> Sparse:
    """Unit-length rows of tf * idf, or of ln(1 + tf) * idf."""
    weights = inverse_frequency(counts) if idf is None else idf
    values = np.log1p(counts.data) if sublinear else counts.data
    return unit_rows(with_values(counts, values * weights[counts.indices]))
