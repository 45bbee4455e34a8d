"""How well clusters match known classes. The label -1 counts as one more cluster."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from gistmap.arrays import Array


def contingency(classes: ArrayLike, clusters: ArrayLike) -> Array:
    """Clusters by classes, both in sorted order: the number of documents in each pair."""
    from sklearn.metrics.cluster import contingency_matrix

    return np.asarray(contingency_matrix(clusters, classes))


def purity(table: Array) -> float:
    """The share of documents in their cluster's largest class."""
    return float(table.max(axis=1).sum() / table.sum())


def entropy(table: Array) -> float:
    """The entropy of the classes within a cluster, in nats, averaged over documents."""
    return max(_entropy(table) - _entropy(table.sum(axis=1)), 0.0)


def nmi(table: Array, normaliser: Literal["mean", "max", "counts"] = "mean") -> float:
    """Mutual information over the mean or the greater of the two entropies.

    `mean` is scikit-learn's and `max` is Kim and Park's. `counts` is Fodeh's, which divides by
    the mean logarithm of the numbers of clusters and classes.
    """
    entropies = [_entropy(table.sum(axis=1)), _entropy(table.sum(axis=0))]
    bounds = {"mean": sum(entropies) / 2, "max": max(entropies), "counts": np.log(table.size) / 2}
    shared = max(sum(entropies) - _entropy(table), 0.0)
    return float(shared / bounds[normaliser]) if table.size > 1 else 1.0


def f_measure(table: Array) -> float:
    """Each class's best F1 score with any cluster, averaged over documents."""
    class_sizes = table.sum(axis=0)
    scores = 2 * table / (table.sum(axis=1)[:, None] + class_sizes)
    return float(scores.max(axis=0) @ class_sizes / table.sum())


def accuracy(table: Array) -> float:
    """The share of documents that are right under the best one-to-one matching."""
    from scipy.optimize import linear_sum_assignment

    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def ami(classes: ArrayLike, clusters: ArrayLike) -> float:
    """Mutual information, adjusted so that chance scores 0."""
    from sklearn.metrics import adjusted_mutual_info_score

    return float(adjusted_mutual_info_score(classes, clusters))


def score(classes: ArrayLike, clusters: ArrayLike) -> dict[str, float]:
    """Every measure, by name."""
    from sklearn.metrics import adjusted_rand_score

    table = contingency(classes, clusters)
    return {
        "purity": purity(table),
        "entropy": entropy(table),
        "nmi": nmi(table),
        "nmi_max": nmi(table, "max"),
        "nmi_counts": nmi(table, "counts"),
        "ami": ami(classes, clusters),
        "ari": float(adjusted_rand_score(classes, clusters)),
        "accuracy": accuracy(table),
        "f_measure": f_measure(table),
    }


def _entropy(counts: Array) -> float:
    return float(entr(counts / counts.sum()).sum())
