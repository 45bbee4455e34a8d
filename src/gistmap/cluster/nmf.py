"""Non-negative matrix factorisation by Lee and Seung's multiplicative updates."""

import numpy as np

from gistmap.arrays import Array, Sparse, row_norms

_TINY = np.float32(1e-9)
_TOLERANCE = 1e-5


def factorise(matrix: Sparse, k: int, seed: int = 0, rounds: int = 200) -> tuple[Array, Array]:
    """Rows by `k` and features by `k`, whose product approximates `matrix`.

    The second factor's columns have unit length, so the first's are comparable (Xu, Liu and
    Gong, 2003). Updates stop once a round improves the fit by less than 1 part in 100,000.
    """
    random = np.random.default_rng(seed)
    rows = random.random((matrix.shape[0], k), np.float32)
    features = random.random((matrix.shape[1], k), np.float32)
    transposed = matrix.T.tocsr()
    explained = 0.0
    for _ in range(rounds):
        features = _update(features, transposed @ rows, rows.T @ rows)
        products, gram = matrix @ features, features.T @ features
        rows = _update(rows, products, gram)
        # The squared error is the matrix's squared norm, less this.
        before, explained = explained, _total(rows * (2 * products - rows @ gram))
        if explained - before <= _TOLERANCE * abs(explained):
            break
    lengths = np.maximum(row_norms(features.T), _TINY)
    return rows * lengths, features / lengths


def cluster_terms(features: Array) -> Array:
    """Kim and Park's term sets: the weights above the mean of those that are not zero."""
    positive = features[features > 1e-6]
    return np.asarray(features > positive.sum() / max(len(positive), 1))


def _update(factor: Array, products: Array, gram: Array) -> Array:
    # The floor keeps weights out of the subnormal range, where arithmetic is very slow.
    return np.asarray(np.maximum(factor * products / (factor @ gram + _TINY), _TINY))


def _total(values: Array) -> float:
    return float(values.sum(dtype=np.float64))
