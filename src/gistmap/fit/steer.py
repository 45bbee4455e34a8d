"""Bending a method's clusters to the topics that the user asked for.

A seed claims the texts that are close to it, and whole clusters that are close to it on average.
The claims are then refined as the default method refines its clusters, with the seeds as a prior.
What no seed claims stays as the method found it.
"""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, group_sums, renumber
from gistmap.cluster.graph import walk
from gistmap.cluster.refine import Refiner
from gistmap.edit.move import pinned
from gistmap.features.features import Features
from gistmap.features.featurizer import Featurizer
from gistmap.features.seed_matches import Matches, known_seeds
from gistmap.io.tables import listing
from gistmap.methods.recipe import Job
from gistmap.methods.table import find_method, run_method
from gistmap.model.result import Result
from gistmap.model.settings import Clustering
from gistmap.progress import log
from gistmap.seeds.seed import Seed

_PRIOR = 10
_TELLING = 20  # texts, which show that a subject is there
_SMOOTHING, _OWN_PART = 5, 0.3
_NEAR, _FAR = 0.15, 0.3
"""How far below its best texts a seed reaches: further if the seeds seem meant to cover all."""
_MOST_OF_ALL = 0.45
_LEAST_PART = 0.2


@dataclass(frozen=True, eq=False)
class _Claims:
    affinity: Array
    """Texts by seeds."""
    smoothed: Array
    """The same, along the neighbour graph; far below zero for a seed whose subject is absent."""
    peak: Array
    known: Array
    present: Array

    def margins(self, reach: float) -> Array:
        """Above zero where a seed claims a text."""
        return np.asarray(self.smoothed - np.maximum(_LEAST_PART * self.peak, self.peak - reach))


def steer(
    featurizer: Featurizer,
    job: Job,
    keys: Array,
    features: Features,
    found: Array,
    seeds: tuple[Seed, ...],
    settings: Clustering,
) -> Array:
    """Seeds are the labels 0, 1, ..., which may stay unused; other topics follow."""
    claims, count = _claims(featurizer, job, keys, features, found, seeds), len(seeds)
    others = settings.n_topics - count if settings.n_topics else None
    enough = claims.present.sum() >= 0.75 * (found.max() + 1)
    covers = enough or (claims.margins(_NEAR).max(axis=1) > 0).mean() > _MOST_OF_ALL
    reach = _FAR if covers and not others else _NEAR
    margins = claims.margins(reach).max(axis=1)
    clusters = renumber(found + 1)
    taken = (margins > 0) | _whole(claims, clusters, reach)[clusters] | (others == 0)
    labels = _refined(job, claims, np.where(taken, -1, clusters), clusters, margins)
    labels = np.where((labels >= count) & (found < 0), -1, labels)
    if others and len(np.unique(labels[labels >= count])) != others:
        # The texts that the seeds claim least are given up, if too few are left.
        order = np.lexsort((margins, claims.known >= 0, (labels >= 0) & (labels < count)))
        free = np.count_nonzero((labels < 0) | (labels >= count))
        rest = np.sort(order[: max(free, others * max(len(order) // (4 * (count + others)), 1))])
        again = run_method(find_method(settings.method), job.take(rest, others), settings.params)
        labels[rest] = np.where(again >= 0, again + count, -1)
    return labels


def with_examples_pinned(result: Result) -> Result:
    """With each seed's examples in its topic at full confidence."""
    known = known_seeds(result.featurizer, result.texts.keys, result.seeds)
    texts = np.flatnonzero(known >= 0)
    return pinned(result, texts, known[texts])


def warn_of_empty_seeds(result: Result) -> None:
    if names := [it.name for it in result.topics if it.named_by_user and not it.size]:
        log.warning(
            "No documents match the seed topics %s. A description or keywords may help.",
            listing(names, 10),
        )


def _claims(
    featurizer: Featurizer,
    job: Job,
    keys: Array,
    features: Features,
    found: Array,
    seeds: tuple[Seed, ...],
) -> _Claims:
    known, matches = known_seeds(featurizer, keys, seeds), Matches.of(featurizer, features, seeds)
    smoothed = affinity = matches.affinities(job.space.points, known)
    steps = walk(job.space.graph)
    for _ in range(_SMOOTHING):
        smoothed = steps @ smoothed
    smoothed = (1 - _OWN_PART) * smoothed + _OWN_PART * affinity
    quarter = len(keys) // max(len(seeds), found.max() + 1) // 4
    best = int(np.clip(quarter, 3, max(len(keys) // 200, _TELLING)))
    present = (matches.strength(slice(None), min(best, _TELLING)) > 1) | np.isin(
        np.arange(len(seeds)), known
    )
    peak = np.sort(smoothed, axis=0)[-best:].mean(axis=0)
    return _Claims(affinity, smoothed - 100 * ~present, peak, known, present)


def _whole(claims: _Claims, clusters: Array, reach: float) -> Array:
    """The clusters that seeds claim whole."""
    whole = np.bincount(clusters, claims.margins(reach).max(axis=1)) > 0
    # A name such as "World" lifts no text much. It still takes the best cluster that prefers it.
    means = group_sums(claims.smoothed, clusters) / np.bincount(clusters)[:, None]
    means[means < means.max(axis=1, keepdims=True)] = -np.inf
    least = claims.peak - reach if reach == _FAR else np.maximum(claims.peak - reach, 0)
    whole[means.argmax(axis=0)[means.max(axis=0) > least]] = True
    return np.asarray(whole)


def _refined(job: Job, claims: _Claims, left: Array, clusters: Array, margins: Array) -> Array:
    """From the clusters of the texts that are `left`; -1 for those that seeds have claimed."""
    count, best, known = len(claims.peak), claims.smoothed.argmax(axis=1), claims.known
    refiner = Refiner(job.space.logs, job.space.points, walk(job.space.graph))
    unclaimed = claims.smoothed.max(axis=1) - np.maximum(margins, 0)
    labels = np.where(known >= 0, known, np.where(left < 0, best, left + count))
    for turn in range(6):
        ids, own = np.unique(labels, return_inverse=True)
        scores, is_seed = refiner.scores(own, len(ids)), ids < count
        scores[:, is_seed] += _PRIOR * claims.affinity[:, ids[is_seed]]
        scores[:, ~is_seed] += _PRIOR * np.maximum(unclaimed, -1)[:, None]
        # A text leaves the method's cluster only for a seed, unless that cluster is gone.
        stands = np.isin(clusters + count, ids)[:, None]
        scores[stands & ~is_seed & (ids != (clusters + count)[:, None])] = -np.inf
        labels = np.where(known >= 0, known, ids[scores.argmax(axis=1)])
        if turn in (1, 3):  # the mere rim of a claimed cluster is no topic
            sizes = np.bincount(labels, minlength=count + clusters.max() + 1)
            rim = np.bincount(labels, margins, len(sizes)) > 0
            rim[count:] |= sizes[count:] < np.bincount(clusters) / 8
            labels = np.where((labels >= count) & rim[labels], best, labels)
    return labels
