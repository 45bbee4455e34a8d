"""The clusterers as scikit-learn estimators, for sparse or dense rows."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.cluster.consensus import consensus
from gistmap.cluster.labels import best_clusters, centroids
from gistmap.cluster.nmf import factorise
from gistmap.cluster.spherical import bisecting_kmeans, spherical_kmeans
from gistmap.cluster.subspaces import subspace_runs
from gistmap.errors import GistmapError


class _CosineClusterer(ClusterMixin, BaseEstimator, ABC):
    """Learns `labels_` and `cluster_centers_`; `predict` gives the centre of greatest cosine."""

    n_clusters: int
    random_state: Any

    @abstractmethod
    def _cluster(self, rows: Sparse, seed: int) -> Array:
        """Labels for rows of unit length."""

    def fit(self, X: Any, y: Any = None) -> Self:
        for name, value in self.get_params().items():
            if name != "random_state":
                check_scalar(value, name, Integral, min_val=1)
        rows = self._rows(X, reset=True)
        if rows.shape[0] < self.n_clusters:
            raise GistmapError(f"n_samples={rows.shape[0]} is below n_clusters={self.n_clusters}.")
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        self.labels_ = self._cluster(rows, seed)
        self.cluster_centers_ = centroids(rows, self.labels_, self.n_clusters)
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.asarray((self._rows(X, reset=False) @ self.cluster_centers_.T).argmax(axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _rows(self, X: Any, *, reset: bool) -> Sparse:
        given = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=reset)
        rows = sparse.csr_array(given, copy=True)
        rows.sum_duplicates()
        return unit_rows(rows)


class SphericalKMeans(_CosineClusterer):
    """Cosine k-means: the best of `n_init` runs."""

    def __init__(self, n_clusters: int = 8, *, n_init: int = 10, random_state: Any = 0) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def _cluster(self, rows: Sparse, seed: int) -> Array:
        return spherical_kmeans(rows, self.n_clusters, seed, self.n_init)


class BisectingSphericalKMeans(SphericalKMeans):
    """Splits the largest cluster in two, by the best of `n_init` runs, until there are enough."""

    def _cluster(self, rows: Sparse, seed: int) -> Array:
        return bisecting_kmeans(rows, self.n_clusters, seed, self.n_init)


class SubspaceConsensus(_CosineClusterer):
    """Fodeh's ensemble: the weighted consensus of `n_runs` runs on samples of the features."""

    def __init__(self, n_clusters: int = 8, *, n_runs: int = 30, random_state: Any = 0) -> None:
        self.n_clusters = n_clusters
        self.n_runs = n_runs
        self.random_state = random_state

    def _cluster(self, rows: Sparse, seed: int) -> Array:
        found = subspace_runs(rows, self.n_clusters, self.n_runs, np.random.default_rng(seed))
        runs, weights = zip(*found, strict=True)
        return consensus(runs, weights, self.n_clusters)


class NMFClustering(_CosineClusterer):
    """Each row joins its strongest factor in a non-negative factorisation."""

    def __init__(self, n_clusters: int = 8, *, rounds: int = 200, random_state: Any = 0) -> None:
        self.n_clusters = n_clusters
        self.rounds = rounds
        self.random_state = random_state

    def _cluster(self, rows: Sparse, seed: int) -> Array:
        check_non_negative(rows, type(self).__name__)
        return best_clusters(factorise(rows, self.n_clusters, seed, self.rounds)[0])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags
