"""Clusters as distributions over sparse features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, kernel

Entries = tuple[Array, Array, Array]


@dataclass(frozen=True, eq=False)
class Multinomials:
    sums: Sparse
    """Features by clusters."""
    prior_share: float = 0.3
    """How much each cluster borrows from all together, as a share of an average cluster's mass."""

    @staticmethod
    def of(counts: Sparse, labels: Array, k: int) -> "Multinomials":
        return Multinomials(group_sums(counts, labels, k).T.tocsr())

    def scores(self, counts: Sparse, own: Array, evidence: Array | None = None) -> Array:
        """Each row's log-likelihood under each cluster, relative to the background.

        A row that is part of cluster `own` is left out of it first; -1 says that it is in none.
        """
        prior, masses, _, _ = self._parts
        lengths = counts.sum(axis=1)
        seen = self.evidence(counts, own) if evidence is None else evidence
        scores: Array = seen - np.outer(lengths, np.log1p(masses / np.float32(prior)))
        rows = np.flatnonzero(own >= 0)
        rest = np.maximum(masses[own[rows]] - lengths[rows], 0)
        scores[rows, own[rows]] += lengths[rows] * np.log(
            (masses[own[rows]] + prior) / (rest + prior)
        )
        return scores

    def evidence(self, counts: Sparse, own: Array) -> Array:
        """The part of `scores` that comes from features the cluster has seen; never negative."""
        _, _, borrowed, gains = self._parts
        total = np.zeros((counts.shape[0], self.sums.shape[1]), np.float32)
        rows = _plain(counts)
        _add_evidence(rows, own.astype(np.int64), _plain(self.sums), gains, borrowed, total)
        return total

    def advantage(self, features: Array, clusters: Array) -> Array:
        """For each pair, the feature's log-probability in the cluster over that in all clusters."""
        prior, masses, borrowed, _ = self._parts
        if not len(features):
            return np.zeros(0)
        inside = (self.sums[features, clusters] + borrowed[features]) / (masses[clusters] + prior)
        overall = (self.sums.sum(axis=1) + borrowed) / (masses.sum() + prior)
        return np.asarray(np.log(inside / overall[features]))

    @cached_property
    def _parts(self) -> tuple[float, Array, Array, Array]:
        masses, totals = self.sums.sum(axis=0), self.sums.sum(axis=1)
        prior = max(self.prior_share * float(masses.mean()), 1.0)
        # Flatter than the corpus's own frequencies, or rare words would decide everything.
        background = np.sqrt(totals) + 1e-6
        borrowed = (prior * background / background.sum()).astype(np.float32)
        gains = np.log1p(self.sums.data / np.repeat(borrowed, np.diff(self.sums.indptr)))
        gains = gains.astype(np.float32, copy=False)
        return prior, masses, borrowed, gains


def _plain(matrix: Sparse) -> Entries:
    """In one set of types, so that the kernel is compiled once."""
    ends, columns = (each.astype(np.int32, copy=False) for each in (matrix.indptr, matrix.indices))
    return ends, columns, matrix.data.astype(np.float32, copy=False)


@kernel
def _add_evidence(
    rows: Entries, own: Array, model: Entries, gains: Array, borrowed: Array, total: Array
) -> None:
    ends, features, weights = rows
    cluster_ends, clusters, sums = model
    for row in range(len(own)):
        for entry in range(ends[row], ends[row + 1]):
            feature, weight = features[entry], weights[entry]
            for place in range(cluster_ends[feature], cluster_ends[feature + 1]):
                gain = gains[place]
                if clusters[place] == own[row]:
                    rest = max(sums[place] - weight, np.float32(0))
                    gain = np.log(np.float32(1) + rest / borrowed[feature])
                total[row, clusters[place]] += weight * gain
