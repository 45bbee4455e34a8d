"""Fodeh's weighted consensus of many partitions, without the n by n matrix.

With H the runs' one-hot memberships side by side and W their weights, the co-association matrix
is S = H W Hᵀ. The consensus is spherical k-means on the rows of S, which needs only their dot
products with k centroids: S Sᵀ times k columns, which is four products with the sparse H.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, one_hot, renumber, scale_rows
from gistmap.cluster.labels import best_clusters
from gistmap.parallel import map_threads

_STARTS, _MAX_ROUNDS = 10, 20


class CoAssociation:
    """How often, by weight, the runs put two rows together."""

    def __init__(self, runs: Sequence[Array], weights: Sequence[float]) -> None:
        blocks = [one_hot(labels) for labels in runs]
        self._memberships = sparse.hstack(blocks, format="csr")
        widths = [block.shape[1] for block in blocks]
        self._weights = np.repeat(weights, widths).astype(np.float32)[:, None]
        self.lengths = np.sqrt(_squared_lengths(runs, weights))
        """The length of each row of S."""

    def times(self, columns: Array) -> Array:
        """S `columns`."""
        return np.asarray(self._memberships @ (self._weights * (self._memberships.T @ columns)))


def consensus(runs: Sequence[Array], weights: Sequence[float], k: int) -> Array:
    """Spherical k-means on the co-association's rows, started from the heaviest runs."""
    if not any(weights):
        weights = [1.0] * len(runs)
    together = CoAssociation(runs, weights)
    k = min(k, len(runs[0]))
    heaviest = np.argsort(weights, kind="stable")[-_STARTS:]
    results = map_threads(lambda run: _settle(together, runs[run], k), heaviest)
    return max(results, key=lambda result: result[0])[1]


def _settle(together: CoAssociation, labels: Array, k: int) -> tuple[float, Array]:
    """The sum of cosines and the labels that batch updates reach from `labels`."""
    scales = (1 / together.lengths).astype(np.float32)
    rows = np.arange(len(labels))
    labels = np.minimum(renumber(labels), k - 1)
    for _ in range(_MAX_ROUNDS):
        dots = together.times(together.times(scale_rows(one_hot(labels, k), scales).toarray()))
        lengths = np.sqrt(np.bincount(labels, dots[rows, labels] * scales, k))
        dots /= np.maximum(lengths, 1e-12)
        dots *= scales[:, None]
        before, labels = labels, best_clusters(dots)
        if np.array_equal(before, labels):
            break
    return float(lengths.sum()), labels


def _squared_lengths(runs: Sequence[Array], weights: Sequence[float]) -> Array:
    """The diagonal of S Sᵀ: for each two runs, how many rows share both of a row's clusters."""
    total = np.zeros(len(runs[0]))
    for first, second in combinations_with_replacement(range(len(runs)), 2):
        cells = runs[first].astype(np.int64) * (runs[second].max() + 1) + runs[second]
        orders = 1 if first == second else 2
        total += orders * weights[first] * weights[second] * np.bincount(cells)[cells]
    return total
