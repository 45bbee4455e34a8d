"""How many topics a corpus has, if any."""

import numpy as np

from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.cluster.graph import neighbour_graph, smooth, walk
from gistmap.cluster.ladder import agreed_k
from gistmap.cluster.svd import principal
from gistmap.methods.recipe import Job
from gistmap.methods.space import Space, company, latent
from gistmap.parallel import map_threads
from gistmap.views.words import document_frequency

_SAMPLE, _AXES = 5000, 48
_TOO_FEW, _TESTABLE = 4, 50
_NO_AGREEMENT, _CLEAR_AGREEMENT = 0.03, 0.55


def choose_k(job: Job) -> int:
    """1 where the texts have no topics."""
    space, count = job.space, len(job.corpus)
    if count < _TOO_FEW:
        return 1
    rows = np.random.default_rng(job.seed).permutation(count)[:_SAMPLE]
    are_random = _words_are_random(space, rows)
    if space.vectors is None:
        halves = (space.weights[:, half::2] for half in (0, 1))
        views = map_threads(lambda half: _meaning(half, job.seed), halves)
        return 1 if are_random else _agreed(*views, space, rows)[0]
    k, agreement = _agreed(space.words, space.meaning, space, rows)
    if are_random or agreement < _NO_AGREEMENT:
        # The words say nothing, as in one-word answers, so two halves of the vectors must agree.
        k, agreement = _agreed(space.meaning[:, ::2], space.meaning[:, 1::2], space, rows)
        return 1 if are_random and agreement < _CLEAR_AGREEMENT else k
    return k


def _meaning(weights: Sparse, seed: int) -> Array:
    weights = unit_rows(weights)
    return company(weights, latent(weights, _AXES, seed))


def _agreed(first: Array, second: Array, space: Space, rows: Array) -> tuple[int, float]:
    def smoothed(view: Array) -> Array:
        points = unit_rows(principal(view[rows], 100))
        return smooth(points[:, :_AXES], walk(neighbour_graph(points)), 5 if len(rows) > 200 else 2)

    first, second, joined = map_threads(smoothed, (first, second, space.points))
    return agreed_k(first, second, joined, space.seed)


def _words_are_random(space: Space, rows: Array) -> bool:
    """Whether half of the vocabulary says no more of the other half than after a shuffle."""
    lengths = np.diff(space.corpus.counts.indptr)
    if len(rows) < _TESTABLE or np.median(lengths) < 4:
        return False
    weights = space.weights[rows[:2000]]
    common = np.argsort(-document_frequency(weights), kind="stable")[:1000]
    halves = [unit_rows(weights[:, common[half::2]]).toarray() for half in (0, 1)]
    both = halves[0].any(axis=1) & halves[1].any(axis=1)
    if both.sum() < _TESTABLE // 2:
        return space.counts.nnz < 0.05 * lengths.sum()  # real texts share some words
    first, second = (half[both] - half[both].mean(axis=0) for half in halves)
    random = np.random.default_rng(0)
    orders = [np.arange(len(first)), *(random.permutation(len(first)) for _ in range(2))]
    found, *chance = (np.square(first.T @ second[order]).sum() for order in orders)
    return bool(found < 1.04 * np.mean(chance))
