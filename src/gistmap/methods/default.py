"""The default method: an ensemble over views and scales, then a refinement."""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, one_hot, renumber
from gistmap.cluster.consensus import consensus
from gistmap.cluster.graph import smooth, walk
from gistmap.cluster.kmeans import kmeans
from gistmap.cluster.refine import Refiner
from gistmap.cluster.spherical import spherical_kmeans
from gistmap.cluster.vote import group_average
from gistmap.methods.recipe import Job, Method
from gistmap.methods.space import Space
from gistmap.methods.topic_count import choose_k
from gistmap.parallel import map_threads

_AXES = 96
_RUNS_EACH, _PLAIN_RUNS = 2, 8
_SMALL = 1200
_WORDS_COUNT_FROM = 0.3  # of `Space.word_weight`; below it they get no members of their own


def default(job: Job) -> Array:
    k, space = job.k or choose_k(job), job.space
    if k == 1:
        return np.zeros(len(job.corpus), int)
    near = walk(space.graph)
    share = 1.4 * (space.word_weight - _WORDS_COUNT_FROM)
    mixed = (1 - share) * near + share * space.term_walk if share > 0 else near
    refiner = Refiner(space.logs, np.ascontiguousarray(space.points[:, :_AXES]), mixed)
    starts = 3 if k <= 10 else 1  # one misplaced centre among few spoils the whole run
    reach = _reach(space.points, near, k, job.seed)

    def runs_of(numbered: tuple[int, tuple[Array, Sparse, int]]) -> list[Array]:
        number, (points, steps, times) = numbered
        view = smooth(points[:, :_AXES], steps, max(1, round(reach * times)))
        seeds = ([job.seed, number, run] for run in range(_RUNS_EACH))
        return [refiner.refine(kmeans(view, k, seed, starts), rounds=2) for seed in seeds]

    members = map_threads(runs_of, enumerate(_members(space, near, mixed)))
    runs = [run for some in members for run in some]
    if len(job.corpus) > _SMALL:
        agreed = group_average(runs, k)
    else:
        agreed = _small_consensus(space, refiner, runs, k)
    labels = refiner.refine(agreed, rounds=15)
    return labels if job.k else refiner.without_strays(labels)


def _small_consensus(space: Space, refiner: Refiner, runs: list[Array], k: int) -> Array:
    """Among few texts, neighbours reach across topics and a group average leaves strays.

    Runs on the texts' own words and Fodeh's consensus, which favours even sizes, make up for that.
    """
    plain = sparse.hstack([2.5 * space.word_weight * space.weights, refiner.points], format="csr")
    seeds = range(space.seed * _PLAIN_RUNS, (space.seed + 1) * _PLAIN_RUNS)
    runs = runs + [refiner.refine(spherical_kmeans(plain, k, seed, 2), rounds=2) for seed in seeds]
    return renumber(consensus(runs, [1.0] * len(runs), k))


def _members(space: Space, near: Sparse, mixed: Sparse) -> list[tuple[Array, Sparse, int]]:
    """Each member's points, the walk that smooths them, and for how many steps."""
    members = [(space.points, near, 24), (space.points, near, 8), (space.points, mixed, 5)]
    if space.word_weight > _WORDS_COUNT_FROM + 0.1:
        members += [(space.words, mixed, 4), (space.words, near, 3)]
    if space.vectors is None:
        members += [(space.words, space.term_walk, 4)]
    return members


def _reach(points: Array, near: Sparse, k: int, seed: int) -> float:
    """How far to smooth: the less a walk leaks out of its cluster, the longer it may go on.

    Long walks shrink a large topic to a point, so that small topics get centres of their own.
    With few topics they would promote mere subtopics.
    """
    labels = kmeans(smooth(points[:, :_AXES], near, 3), k, seed)
    stays = (near @ one_hot(labels, k))[np.arange(len(labels)), labels].mean()
    return float(np.clip(0.2 / max(1 - stays, 0.01), 0.3, min(2, k / 6)))


METHODS = (
    Method(
        "default",
        "An ensemble over words and meaning, refined along a neighbour graph",
        "gistmap",
        default,
        uses_encoder=True,
        finds_k=True,
    ),
)
