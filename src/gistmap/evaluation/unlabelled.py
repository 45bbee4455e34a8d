"""Measures that need no known classes."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, renumber
from gistmap.evaluation.measures import ami
from gistmap.views.weighting import binary, weigh

_TOP_TERMS = 10


def coherence(counts: Sparse, labels: Array) -> float:
    """The mean over topics of the NPMI between their ten heaviest terms, from -1 to 1."""
    weights = group_sums(weigh(counts, "log-tfidf"), renumber(labels))
    presence = binary(counts).tocsc()
    scores = []
    for topic in range(weights.shape[0]):
        own = weights[[topic]]
        terms = own.indices[np.lexsort((own.indices, -own.data))[:_TOP_TERMS]]
        if len(terms) > 1:
            scores.append(npmi(presence[:, terms]))
    return float(np.mean(scores)) if scores else float("nan")


def npmi(presence: Sparse) -> float:
    """Normalised pointwise mutual information, averaged over pairs of columns.

    Terms that never share a document score -1, and terms that always do, 1.
    """
    shares = (presence.T @ presence).toarray().astype(np.float64) / presence.shape[0]
    first, second = np.triu_indices(len(shares), 1)
    both, chance = shares[first, second], shares[first, first] * shares[second, second]
    scores = np.where(both > 0, 1.0, -1.0)
    some = (both > 0) & (both < 1)
    scores[some] = np.log(chance[some]) / np.log(both[some]) - 1
    return float(scores.mean())


def stability(runs: Sequence[Array]) -> float:
    """The mean AMI between the labels of two runs."""
    pairs = [ami(first, second) for first, second in combinations(runs, 2)]
    return float(np.mean(pairs)) if pairs else float("nan")
