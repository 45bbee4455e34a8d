"""Labels from scores, and centroids from labels."""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Matrix, group_sums, unit_rows


def centroids(matrix: Matrix, labels: Array, k: int) -> Array:
    """Each cluster's direction, from rows of unit length; rows labelled -1 are left out."""
    sums = group_sums(matrix, labels, k)
    return np.asarray(unit_rows(sums.toarray() if sparse.issparse(sums) else sums))


def best_clusters(scores: Array) -> Array:
    """Each row's best column, with every column used if there are rows enough."""
    labels = np.asarray(scores.argmax(axis=1))
    fill_empty(labels, scores.max(axis=1), min(scores.shape))
    return labels


def fill_empty(labels: Array, fits: Array, k: int) -> None:
    """Give each empty cluster the worst-fitting row that is not alone in its own."""
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        spare = np.bincount(labels)[labels] > 1
        labels[np.where(spare, fits, np.inf).argmin()] = empty
