"""Cluster the texts that hold a core semantic feature, then place the others by their senses."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, renumber, row_norms, unit_rows
from gistmap.cluster.labels import centroids
from gistmap.methods.classic import FODEH, best_kmeans
from gistmap.methods.features import senses_of
from gistmap.methods.recipe import Job, Method
from gistmap.progress import log
from gistmap.views.limits import check_choice, check_range
from gistmap.views.senses import Senses
from gistmap.views.weighting import weigh


@dataclass(frozen=True, eq=False)
class Core:
    """Clusters of the texts that the core features cover."""

    labels: Array
    """-1 for a text with no core feature."""
    features: Array
    """The core columns of `rows`."""
    rows: Sparse
    """Texts by all senses, of unit length."""

    def cosines(self, labels: Array, texts: Array | slice = slice(None)) -> Array:
        """Of some texts to the centroids of `labels`."""
        return np.asarray(self.rows[texts] @ centroids(self.rows, labels, labels.max() + 1).T)

    def completed(self, labels: Array) -> Array:
        """`labels`, with each unlabelled text at its nearest centroid."""
        return np.where(labels >= 0, labels, self.cosines(labels).argmax(axis=1))

    def within(self, z: float) -> Array:
        """Label the texts within `z` standard deviations of a cluster's mean distance."""
        distances = 1 - self.cosines(self.labels)
        labels = np.where(self.labels >= 0, self.labels, distances.argmin(axis=1))
        own = distances[np.arange(len(labels)), labels]
        covered = self.labels >= 0
        sizes = np.bincount(labels[covered])
        means = np.bincount(labels[covered], own[covered]) / sizes
        variances = np.bincount(labels[covered], (own - means[labels])[covered] ** 2) / sizes
        return np.where(covered | (own <= (means + z * np.sqrt(variances))[labels]), labels, -1)


def find_core(
    job: Job,
    senses: Senses,
    *,
    gain: float = 0.5,
    frequent: float = 0.3,
    polysemy: str = "wordnet",
    weighting: str = "binary-idf",
    starts: int = 10,
) -> Core:
    """With fewer covered texts than clusters, every sense counts as core."""
    from gistmap.views.core import core_senses

    check_range(0, gain=gain)
    check_choice(("corpus", "wordnet"), polysemy=polysemy)
    check_range(0, 1, frequent=frequent)
    rows = unit_rows(weigh(senses.counts, weighting))
    by_nouns = best_kmeans(job, weigh(senses.nouns.counts, weighting), starts)
    by_senses = best_kmeans(job, rows, starts)
    lexicon = job.knowledge.lexicon if polysemy == "wordnet" else None
    features = core_senses(senses, by_nouns, by_senses, gain, frequent, lexicon)
    covered = row_norms(rows[:, features]) > 0
    if covered.sum() < job.k:
        log.info("Core senses cover fewer texts than there are topics, so all senses are used")
        return Core(by_senses, np.arange(rows.shape[1]), rows)
    log.info("%d of %d senses are core, in %d texts", len(features), rows.shape[1], covered.sum())
    labels = np.full(len(covered), -1)
    labels[covered] = best_kmeans(job, rows[covered][:, features], starts)
    return Core(labels, features, rows)


def plain(job: Job, **choices: Any) -> Array:
    core = find_core(job, senses_of(job), **choices)
    return core.completed(core.labels)


def refine(job: Job, *, batches: int = 10, **choices: Any) -> Array:
    check_range(1, 1000, batches=batches)
    core = find_core(job, senses_of(job), **choices)
    labels = core.labels.copy()
    uncovered = np.random.default_rng(job.seed).permutation(np.flatnonzero(labels < 0))
    for batch in np.array_split(uncovered, batches):
        labels[batch] = core.cosines(labels, batch).argmax(axis=1)
    return labels


def threshold(job: Job, *, z: float = 3.0, **choices: Any) -> Array:
    check_range(0, 1000, z=z)
    return find_core(job, senses_of(job), **choices).within(z)


def iterative(job: Job, *, z: float = 3.0, rounds: int = 5, **choices: Any) -> Array:
    check_range(0, 1000, z=z)
    check_range(1, rounds=rounds)
    senses = senses_of(job)
    first = find_core(job, senses, **choices)
    labels = first.within(z)
    for round_ in range(1, rounds):
        left = np.flatnonzero(labels < 0)
        if len(left) <= job.k:
            break
        again = replace(job, seed=job.seed + round_)
        found = find_core(again, senses.take(left), **choices).within(z)
        labels[left] = np.where(found >= 0, found + labels.max() + 1, -1)
    return first.completed(_merge_closest(first.rows, labels, job.k))


def _merge_closest(rows: Sparse, labels: Array, k: int) -> Array:
    """Join the two clusters whose union loses the least sum of cosines, until `k` are left.

    Plain cosine between centroids would join the large clusters, which share common words.
    """
    sums = group_sums(rows, labels)
    dots = (sums @ sums.T).toarray().astype(np.float64)
    while len(dots) > k:
        squares = dots.diagonal()
        apart = np.add.outer(np.sqrt(squares), np.sqrt(squares))
        losses = apart - np.sqrt(np.add.outer(squares, squares) + 2 * dots)
        np.fill_diagonal(losses, np.inf)
        kept, gone = sorted(divmod(int(losses.argmin()), len(dots)))
        dots[kept] += dots[gone]
        dots[:, kept] += dots[:, gone]
        dots = np.delete(np.delete(dots, gone, axis=0), gone, axis=1)
        labels = renumber(np.where(labels == gone, kept, labels))
    return labels


METHODS: tuple[Method, ...] = tuple(
    Method(name, summary, FODEH, recipe, needs_english=True, passes_to=find_core)
    for name, summary, recipe in (
        ("csf", "Only the core senses, chosen by information gain", plain),
        ("csf-refine", "csf, with centroids updated as other texts join", refine),
        ("csf-threshold", "csf, leaving distant texts without a topic", threshold),
        ("csf-iterative", "csf-threshold, repeated on what it leaves out", iterative),
    )
)
