"""Fodeh's ensembles: cluster many random samples of features, then take a weighted consensus."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gistmap.arrays import Array, Sparse
from gistmap.methods.recipe import Method
from gistmap.parallel import map_threads
from gistmap.views.words import tfidf


class View(NamedTuple):
    """One view's part in an ensemble."""

    counts: Sparse
    """Texts by features, before TF-IDF."""
    coefficient: float
    runs: int
    chances: Array | None = None
    """Each feature's chance of being in a run. Without it, a run draws half of them or more."""


def ensemble(views: Sequence[View | tuple[Sparse, float, int]], k: int, seed: int) -> Array:
    """The consensus of every view's runs, each weighted by its view's coefficient and its fit."""
    from gistmap.cluster.consensus import consensus

    return consensus(*ensemble_runs(views, k, seed), k)


def ensemble_runs(
    views: Sequence[View | tuple[Sparse, float, int]], k: int, seed: int
) -> tuple[list[Array], list[float]]:
    """The members' labels and weights."""
    from gistmap.cluster.consensus import Agreement

    runs, weights = [], []
    for place, view in enumerate(View(*view) for view in views):
        rows = tfidf(view.counts, sublinear=True)
        agreement = Agreement(rows)
        randoms = np.random.default_rng([seed, place]).spawn(view.runs)
        for labels in map_threads(partial(_run, rows, view.chances, k), randoms):
            runs.append(labels)
            weights.append(view.coefficient * max(agreement(labels), 0))
    return runs, weights


def _run(rows: Sparse, chances: Array | None, k: int, random: np.random.Generator) -> Array:
    from gistmap.cluster.spherical import spherical_kmeans

    count = rows.shape[1]
    if chances is None:
        half = (count + 1) // 2
        kept = random.permutation(count) < random.integers(half, max(count, half + 1))
    else:
        kept = random.random(count) < chances
    return spherical_kmeans(rows[:, kept], k, int(random.integers(2**31)), starts=1)


METHODS: tuple[Method, ...] = ()
