"""The default method: an ensemble over views and scales, then a refinement.

The constants were set by mean AMI on the benchmark corpora and on cuts of them.
"""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, one_hot, renumber
from gistmap.cluster.consensus import consensus
from gistmap.cluster.graph import smooth
from gistmap.cluster.kmeans import kmeans
from gistmap.cluster.refine import Refiner
from gistmap.cluster.spherical import spherical_kmeans
from gistmap.cluster.vote import group_average
from gistmap.methods.recipe import Job, Method
from gistmap.methods.space import Space
from gistmap.methods.topic_count import choose_k
from gistmap.parallel import map_threads

_AXES = 96
"""The leading axes that are clustered. More are as accurate, and slower."""
_FEW_TOPICS, _STARTS_FOR_FEW = 10, 3
"""One misplaced centre among few spoils a whole run, so k-means starts several times."""
_WORD_MEMBERS_FROM = 0.4
"""The `Space.word_weight` from which the words alone give usable clusters."""
_SMALL = 1200
"""Up to this many texts, neighbours reach across topics, and a group average leaves strays."""
_PLAIN_RUNS, _PLAIN_WORD_WEIGHT = 8, 2.5
"""The runs without smoothing in a small corpus, and their terms' weight over `word_weight`."""
_RUN_ROUNDS, _FINAL_ROUNDS = 1, 3
"""Of refinement. More rounds move few texts, and gain nothing."""
_USUAL_LEAK = 0.2
"""The share of a step that leaves its cluster, at which members smooth for their listed steps."""
_LEAST_REACH, _MOST_REACH, _TOPICS_PER_REACH = 0.3, 2, 6
"""Limits of the factor on those steps. With few topics, long walks promote mere subtopics."""

Member = tuple[Array, Sparse, int]
"""Points, the walk that smooths them, and its usual number of steps."""


def default(job: Job) -> Array:
    """A label for each text: `job.k` topics, or a chosen number if that is 0."""
    k, space = job.k or choose_k(job), job.space
    if k == 1:
        return np.zeros(len(job.corpus), int)
    refiner = Refiner(space.logs, np.ascontiguousarray(space.points[:, :_AXES]), space.mixed_walk)
    is_small, reach = len(job.corpus) <= _SMALL, _reach(space, k)
    starts = _STARTS_FOR_FEW if k <= _FEW_TOPICS else 1
    sizes = [k if is_small else round(k * it) for it in job.effort.run_sizes]

    def runs_of(numbered: tuple[int, Member]) -> list[Array]:
        number, (points, walk, steps) = numbered
        view = smooth(points[:, :_AXES], walk, max(1, round(reach * steps)))
        runs = (kmeans(view, size, [job.seed, number, i], starts) for i, size in enumerate(sizes))
        return [refiner.refine(run, _RUN_ROUNDS) for run in runs]

    runs = [run for some in map_threads(runs_of, enumerate(_members(space))) for run in some]
    agreed = _small_consensus(space, refiner, runs, k) if is_small else group_average(runs, k)
    labels = refiner.refine(agreed, _FINAL_ROUNDS)
    return labels if job.k else refiner.without_strays(labels)


def _members(space: Space) -> list[Member]:
    """Long, medium and short walks on the joined points, and short ones on the words alone."""
    near, mixed = space.near_walk, space.mixed_walk
    members = [(space.points, near, 24), (space.points, near, 8), (space.points, mixed, 5)]
    if space.word_weight > _WORD_MEMBERS_FROM:
        members += [(space.words, mixed, 4), (space.words, near, 3)]
    if space.vectors is None:
        members += [(space.words, space.term_walk, 4)]
    return members


def _small_consensus(space: Space, refiner: Refiner, runs: list[Array], k: int) -> Array:
    """Fodeh's consensus, which favours even sizes, of `runs` and of runs on unsmoothed texts."""
    terms = _PLAIN_WORD_WEIGHT * space.word_weight * space.weights
    plain = sparse.hstack([terms, refiner.points], format="csr")
    seeds = range(space.seed * _PLAIN_RUNS, (space.seed + 1) * _PLAIN_RUNS)
    more = [refiner.refine(spherical_kmeans(plain, k, seed, 2), _RUN_ROUNDS) for seed in seeds]
    return renumber(consensus(runs + more, [1.0] * (len(runs) + len(more)), k))


def _reach(space: Space, k: int) -> float:
    """The factor on the members' steps: larger where less of a step leaves its cluster.

    Long walks shrink a large topic to a point, so that small topics get centres of their own.
    """
    labels = kmeans(smooth(space.points[:, :_AXES], space.near_walk, 3), k, space.seed)
    stays = (space.near_walk @ one_hot(labels, k))[np.arange(len(labels)), labels].mean()
    most = min(_MOST_REACH, k / _TOPICS_PER_REACH)
    return float(np.clip(_USUAL_LEAK / max(1 - stays, 0.01), _LEAST_REACH, most))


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
