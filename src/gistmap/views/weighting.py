"""The papers' ways to weigh counts, by name."""

import numpy as np

from gistmap.arrays import Array, Sparse, unit_rows, with_values
from gistmap.views.limits import check_choice
from gistmap.views.words import tfidf

WEIGHTINGS = ("log-tfidf", "tfidf", "binary-idf", "binary", "counts")


def binary(counts: Sparse) -> Sparse:
    return with_values(counts, np.ones(counts.nnz, np.float32))


def weigh(counts: Sparse, weighting: str, idf: Array | None = None) -> Sparse:
    """Rows of unit length, except that `counts` leaves them as they are."""
    check_choice(WEIGHTINGS, weighting=weighting)
    match weighting:
        case "log-tfidf":
            return tfidf(counts, idf, sublinear=True)
        case "tfidf":
            return tfidf(counts, idf)
        case "binary-idf":
            return tfidf(binary(counts), idf)
        case "binary":
            return unit_rows(binary(counts))
    return counts
