"""The members of an ensemble: clusterings of random samples of the features, and their worth."""

from collections.abc import Iterator

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, row_norms
from gistmap.cluster.spherical import spherical_kmeans
from gistmap.parallel import map_threads, spans

_MANY_ROWS = 5000
"""With fewer, a single start ends in a poor optimum so often that it can sway the consensus."""


def subspace_runs(
    rows: Sparse, k: int, runs: int, random: np.random.Generator, chances: Array | None = None
) -> Iterator[tuple[Array, float]]:
    """Each run's labels and weight, from rows of unit length.

    A run keeps each feature with its given chance; without `chances`, from half to all but one.
    """
    count = rows.shape[1]
    half = (count + 1) // 2
    agreement = Agreement(rows)
    starts = 3 if rows.shape[0] < _MANY_ROWS else 1

    def run(own: np.random.Generator) -> tuple[Array, float]:
        if chances is None:
            kept = own.permutation(count) < own.integers(half, max(count, half + 1))
        else:
            kept = own.random(count) < chances
        labels = spherical_kmeans(rows[:, kept], k, int(own.integers(2**31)), starts)
        return labels, max(agreement(labels), 0.0)

    return map_threads(run, random.spawn(runs))


class Agreement:
    """Pearson's correlation, over pairs of rows, between sharing a cluster and cosine."""

    def __init__(self, rows: Sparse) -> None:
        """`rows` have unit length, or are zero and take no part."""
        self._live = row_norms(rows) > 0
        self._rows = rows[self._live].astype(np.float64)
        count = self._rows.shape[0]
        self._pairs = count * (count - 1.0)
        self._cosines = float(np.square(self._rows.sum(axis=0)).sum()) - count
        self._squared_cosines = _gram_square_sum(rows) - count

    def __call__(self, labels: Array) -> float:
        labels = labels[self._live]
        together = float(np.square(np.bincount(labels), dtype=np.float64).sum()) - len(labels)
        within = float(np.square(group_sums(self._rows, labels).data).sum()) - len(labels)
        cosine_spread = self._pairs * self._squared_cosines - self._cosines**2
        spreads = cosine_spread * together * (self._pairs - together)
        if spreads <= 0:
            return 0.0
        return float((self._pairs * within - self._cosines * together) / np.sqrt(spreads))


def _gram_square_sum(rows: Sparse) -> float:
    """The sum of all squared cosines, as ‖XᵀX‖², a block of features at a time."""
    features = rows.T.tocsr()

    def block(span: slice) -> float:
        return float(np.square((features[span] @ rows).data, dtype=np.float64).sum())

    return sum(map_threads(block, spans(features.shape[0], 256)))
