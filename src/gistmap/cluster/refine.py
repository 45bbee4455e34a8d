"""Moving each row to the cluster that its counts, its point and its neighbours together favour."""

import numpy as np

from gistmap.arrays import Array, Sparse, one_hot, rank_in_group, renumber
from gistmap.cluster import gaussian
from gistmap.cluster.multinomial import Multinomials

_BY_COUNTS, _BY_POINT, _BY_NEIGHBOURS = 1.5, 0.3, 1.5
_STRAY_ROWS, _STRAY_SHARE = 8, 0.001
_STAYING_SHARE = 0.5
_STRANGER = 0.05  # the vote for a cluster that holds no neighbour


class Refiner:
    def __init__(self, counts: Sparse, points: Array, walk: Sparse) -> None:
        self.counts, self.points, self.walk = counts, points, walk
        self._scatter = points.T @ points
        # A text's words are not independent witnesses: n of them count as the root of n.
        self._trust = (_BY_COUNTS / np.sqrt(np.maximum(counts.sum(axis=1), 1)))[:, None]

    def refine(self, labels: Array, rounds: int) -> Array:
        """Labels after at most `rounds` of moves. Every cluster keeps half of its rows.

        Sizes and neighbours' votes are those of the first labels. If they followed the moves, a
        cluster would win rows for being large, and swallow the rest where the rows differ little.
        """
        k = int(labels.max()) + 1
        prior, first = self._prior(labels, k), labels
        staying = np.ceil(_STAYING_SHARE * np.bincount(first))[first]
        for _ in range(rounds):
            scores = self._likelihoods(labels, k) + prior
            loss = scores.max(axis=1) - scores[np.arange(len(first)), first]
            stays = rank_in_group(first, -loss) < staying
            before, labels = labels, np.where(stays, first, scores.argmax(axis=1))
            if np.count_nonzero(labels != before) <= len(labels) // 1000:
                break
        return labels

    def without_strays(self, labels: Array) -> Array:
        """With the rows of clusters far smaller than the others in their next best."""
        sizes = np.bincount(labels)
        strays = sizes < min(max(_STRAY_ROWS, _STRAY_SHARE * len(labels)), sizes.mean() / 10)
        if not strays.any():
            return labels
        next_best = np.where(strays, -np.inf, self.scores(labels, len(sizes))).argmax(axis=1)
        return renumber(np.where(strays[labels], next_best, labels))

    def scores(self, labels: Array, k: int) -> Array:
        """Rows by clusters: the log of how likely each row is to belong to each."""
        return np.asarray(self._likelihoods(labels, k) + self._prior(labels, k))

    def _likelihoods(self, labels: Array, k: int) -> Array:
        """Rows by clusters. Each row is left out of its own, or it would vote for itself."""
        scores = Multinomials.of(self.counts, labels, k).scores(self.counts, labels)
        scores *= self._trust
        means, sizes = gaussian.means_of(self.points, labels, k)
        whitening = gaussian.whitening(self.points, means, sizes, self._scatter)
        by_point = gaussian.scores(self.points @ whitening, means @ whitening, sizes, labels)
        scores += _BY_POINT * by_point
        return scores

    def _prior(self, labels: Array, k: int) -> Array:
        """Rows by clusters: the log of the neighbours' vote, and of the cluster's size."""
        votes = (self.walk @ one_hot(labels, k)).toarray() + _STRANGER
        sizes = np.maximum(np.bincount(labels, minlength=k), 1)
        return np.asarray(_BY_NEIGHBOURS * np.log(votes) + np.log(sizes, dtype=np.float32))
