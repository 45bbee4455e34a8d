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
"""How far below its best texts a seed reaches: further if the seeds are meant to cover all."""
_NEAR_PART, _FAR_PART = 0.3, 0.2
"""The least part of those texts' affinity that it takes, in each case."""
_MOST_SKEW, _CLEAR_PART = 0.4, 0.5
"""A seed that fits only some of a cluster, as "Tennis" does sport, leaves a long upper tail there.
That is excused only where the whole cluster has this part of the best texts' affinity."""
_ENOUGH_SEEDS = 0.8
"""For each cluster that the method found. So many seeds are meant to cover all."""
_EVIDENT = 0.85
"""The `Matches.evidence` from which a seed may take one text out of another subject's cluster."""


@dataclass(frozen=True, eq=False)
class _Claims:
    affinity: Array
    """Texts by seeds."""
    smoothed: Array
    """The same, along the neighbour graph; far below zero for a seed whose subject is absent."""
    peak: Array
    known: Array
    present: Array
    lead: Array
    """Texts by seeds: above zero where the seed is about as near as the text's own cluster."""
    evident: Array
    """Texts by seeds: whether the text itself, or an example, speaks for the seed."""

    def floors(self, covers: bool) -> Array:
        """For each seed, the smoothed affinity above which it claims a text."""
        reach, part = (_FAR, _FAR_PART) if covers else (_NEAR, _NEAR_PART)
        return np.asarray(np.maximum(self.peak - reach, part * self.peak))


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
    clusters = renumber(found + 1)
    enough = bool(claims.present.sum() >= _ENOUGH_SEEDS * (found.max() + 1))
    covers = enough if others is None else others == 0
    margins, whole = claims.smoothed - claims.floors(covers), _whole(claims, clusters, covers)
    allowed = whole[clusters] | claims.evident | covers
    margins = np.where(allowed, margins, np.minimum(margins, 0)).max(axis=1)
    taken = (margins > 0) | whole[clusters].any(axis=1) | (others == 0)
    labels = _refined(job, claims, np.where(taken, -1, clusters), clusters, margins, allowed)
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
    has_examples = np.isin(np.arange(len(seeds)), known)
    present = (matches.strength(slice(None), min(best, _TELLING)) > 1) | has_examples
    peak = np.sort(smoothed, axis=0)[-best:].mean(axis=0)
    lead = np.where(has_examples, 1, matches.lead(features, found + 1))
    evident = (matches.evidence > _EVIDENT) & (lead > 0) & present | has_examples
    return _Claims(affinity, smoothed - 100 * ~present, peak, known, present, lead, evident)


def _whole(claims: _Claims, clusters: Array, covers: bool) -> Array:
    """Clusters by seeds: whether the seed claims the whole cluster."""

    def mean(values: Array) -> Array:
        return np.asarray(group_sums(values, clusters) / np.bincount(clusters)[:, None])

    means = mean(claims.smoothed)
    whole = means > claims.floors(covers)
    if not covers:
        apart = claims.smoothed - means[clusters]
        is_even = mean(apart**3) <= _MOST_SKEW * mean(apart**2) ** 1.5
        return np.asarray(
            whole & (mean(claims.lead) > 0) & (is_even | (means > _CLEAR_PART * claims.peak))
        )
    # A name such as "World" lifts no text much. It still takes the best cluster that prefers it.
    means[means < means.max(axis=1, keepdims=True)] = -np.inf
    return np.asarray(whole | (means == means.max(axis=0)) & (means > claims.peak - _FAR))


def _refined(
    job: Job, claims: _Claims, left: Array, clusters: Array, margins: Array, allowed: Array
) -> Array:
    """From the clusters of the texts that are `left`; -1 for those that seeds have claimed.

    A text only ever joins a seed that is `allowed` for it.
    """
    count, known, barred = len(claims.peak), claims.known, np.where(allowed, 0, -np.inf)
    best, prior = (claims.smoothed + barred).argmax(axis=1), _PRIOR * claims.affinity + barred
    refiner = Refiner(job.space.logs, job.space.points, walk(job.space.graph))
    unclaimed = claims.smoothed.max(axis=1) - np.maximum(margins, 0)
    labels = np.where(known >= 0, known, np.where(left < 0, best, left + count))
    for turn in range(6):
        ids, own = np.unique(labels, return_inverse=True)
        scores, is_seed = refiner.scores(own, len(ids)), ids < count
        scores[:, is_seed] += prior[:, ids[is_seed]]
        scores[:, ~is_seed] += _PRIOR * np.maximum(unclaimed, -1)[:, None]
        # A text leaves the method's cluster only for a seed, unless that cluster is gone.
        stands = np.isin(clusters + count, ids)[:, None]
        scores[stands & ~is_seed & (ids != (clusters + count)[:, None])] = -np.inf
        labels = np.where(known >= 0, known, ids[scores.argmax(axis=1)])
        if turn in (1, 3):  # the mere rim of a claimed cluster is no topic
            sizes = np.bincount(labels, minlength=count + clusters.max() + 1)
            rim = np.bincount(labels, margins, len(sizes)) > 0
            rim[count:] |= sizes[count:] < np.bincount(clusters) / 8
            labels = np.where((labels >= count) & rim[labels] & allowed.any(axis=1), best, labels)
    return labels
