"""Fodeh's ensembles: cluster many random samples of features, then take a weighted consensus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gistmap.arrays import Array, Sparse, unit_rows
from gistmap.cluster.consensus import consensus
from gistmap.methods.classic import FODEH
from gistmap.methods.features import nouns_of, senses_of
from gistmap.methods.recipe import Job, Method
from gistmap.progress import stage
from gistmap.views.limits import check_choice, check_range
from gistmap.views.relations import cohesive
from gistmap.views.senses import Senses
from gistmap.views.weighting import binary, weigh

MOST_RUNS = 200


class View(NamedTuple):
    """One view's part in an ensemble."""

    counts: Sparse
    """Texts by features, before TF-IDF."""
    coefficient: float
    runs: int
    chances: Array | None = None
    """Each feature's chance of being in a run. Without it, a run draws half of them or more."""


def ensemble(views: Sequence[View], k: int, seed: int, weighting: str = "tfidf") -> Array:
    """The consensus of every view's runs, each weighted by its view's coefficient and its fit."""
    from gistmap.cluster.subspaces import subspace_runs

    runs, weights = [], []
    with stage("Clustering", sum(view.runs for view in views), "runs") as advance:
        for place, view in enumerate(views):
            random = np.random.default_rng([seed, place])
            rows = unit_rows(weigh(view.counts, weighting))
            for labels, fit in subspace_runs(rows, k, view.runs, random, view.chances):
                runs.append(labels)
                weights.append(view.coefficient * fit)
                advance(1)
    return consensus(runs, weights, k)


def of_nouns(job: Job, *, runs: int = 30, weighting: str = "tfidf") -> Array:
    check_range(1, MOST_RUNS, runs=runs)
    return ensemble([View(nouns_of(job).counts, 1, runs)], job.k, job.seed, weighting)


def of_senses(job: Job, *, runs: int = 30, sampling: str = "uniform", candidates: int = 3) -> Array:
    check_range(1, MOST_RUNS, runs=runs)
    senses = senses_of(job, candidates)
    view = View(binary(senses.counts), 1, runs, _chances(job, senses, sampling))
    return ensemble([view], job.k, job.seed)


def of_both(
    job: Job,
    *,
    runs: int = 30,
    alpha: float = 0.5,
    sampling: str = "uniform",
    candidates: int = 3,
    weighting: str = "tfidf",
) -> Array:
    """Each view supplies half of the runs; `alpha` is the senses' share of the weight.

    The dissertation prints 0.8, which lets the weaker view outvote the stronger. At 0.5 the
    runs' own weights decide.
    """
    check_range(2, MOST_RUNS, runs=runs)
    check_range(0, 1, alpha=alpha)
    senses = senses_of(job, candidates)
    views = [
        View(senses.nouns.counts, 1 - alpha, runs - runs // 2),
        View(binary(senses.counts), alpha, runs // 2, _chances(job, senses, sampling)),
    ]
    return ensemble(views, job.k, job.seed, weighting)


def _chances(job: Job, senses: Senses, sampling: str) -> Array | None:
    check_choice(("uniform", "cohesion"), sampling=sampling)
    if sampling == "uniform":
        return None
    return np.where(cohesive(senses.synsets, job.knowledge.lexicon), 0.7, 0.2)


METHODS: tuple[Method, ...] = tuple(
    Method(name, summary, FODEH, recipe, needs_english=True)
    for name, summary, recipe in (
        ("ens-noun", "Weighted consensus of k-means runs on samples of nouns", of_nouns),
        ("ens-sense", "Weighted consensus of k-means runs on samples of senses", of_senses),
        ("ens-both", "Weighted consensus of runs on nouns and runs on senses", of_both),
    )
)
