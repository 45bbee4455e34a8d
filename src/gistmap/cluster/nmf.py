"""Non-negative matrix factorisation by Lee and Seung's multiplicative updates."""

import warnings

import numpy as np
from sklearn.decomposition import non_negative_factorization
from sklearn.exceptions import ConvergenceWarning

from gistmap.arrays import Array, Sparse, row_norms

_TINY = np.float32(1e-9)
_TOLERANCE = 1e-5


def factorise(matrix: Sparse, k: int, seed: int = 0, rounds: int = 200) -> tuple[Array, Array]:
    """Rows by `k` and features by `k`, whose product approximates `matrix`.

    The second factor's columns have unit length, so the first's are comparable (Xu, Liu and
    Gong, 2003).
    """
    if not matrix.nnz:
        return np.zeros((matrix.shape[0], k)), np.zeros((matrix.shape[1], k))
    start = np.random.default_rng(seed).random((sum(matrix.shape), k), np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        rows, transposed, _ = non_negative_factorization(
            matrix.astype(np.float32),
            W=start[: matrix.shape[0]],
            H=start[matrix.shape[0] :].T.copy(),
            n_components=k,
            init="custom",
            solver="mu",
            tol=_TOLERANCE,
            max_iter=rounds,
        )
    features = transposed.T
    lengths = np.maximum(row_norms(features.T), _TINY)
    return rows * lengths, features / lengths


def cluster_terms(features: Array) -> Array:
    """Kim and Park's term sets: the weights above the mean of those that are not zero."""
    positive = features[features > 1e-6]
    return np.asarray(features > positive.sum() / max(len(positive), 1))
