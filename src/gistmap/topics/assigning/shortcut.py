"""Sparing the encoder the texts whose words leave no doubt about their topic.

A ridge regression estimates a text's vector from its terms. Where the estimate is far nearer to
one topic than to any other, it stands in for the vector. That depends on the text alone.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, row_norms, scale_rows, unit_rows, with_values
from gistmap.cluster.regression import regress
from gistmap.topics.assigning.assigner import Assigner, known_columns
from gistmap.topics.assigning.familiarity import on_grid
from gistmap.topics.assigning.features import Features, as_int8

_MOST_TERMS = 20_000
_DIRECTIONS = 128
_LEAST_TRIALS, _MOST_TRIALS = 200, 4000
_MOST_CHANGED = 0.03
"""The share of all texts that may get another topic than the encoder would give them."""
_STRANGEST, _LEAST_CLEAR = 0.1, 0.15
"""The shares of texts that are encoded in any case: those with the most unknown terms, and those
with the least lead. Only the encoder can tell that a text belongs nowhere."""


@dataclass(frozen=True, eq=False)
class Shortcut:
    terms: Array
    """Hashes, ascending."""
    rarity: Array
    weights: Array
    """From terms to coordinates."""
    basis: Array
    """From coordinates to a vector, less the centre."""
    centre: Array
    directions: Array
    """From coordinates to each topic's score."""
    limits: Array
    """The least lead over the second topic, and the least share of known terms."""

    @staticmethod
    def learn(features: Features, verdicts: Array, assigner: Assigner) -> "Shortcut | None":
        """From encoded texts. Some that the assigner did not learn from set the limits."""
        others = np.flatnonzero(~verdicts["learned"])
        trials = others[: min(len(others) // 2, _MOST_TRIALS)]
        rows = np.setdiff1d(np.flatnonzero(verdicts["topic"] >= 0), trials)
        ids, topics = np.unique(verdicts["topic"][rows], return_inverse=True)
        if len(trials) < _LEAST_TRIALS or len(ids) < 2:
            return None
        draft = _regression(features.take(rows), topics)
        terms = features.terms[trials]
        vectors, lead, known = draft._estimate(terms)
        estimated = assigner.judge(Features(terms, vectors))["topic"]
        least_known = np.quantile(known, _STRANGEST)
        order = np.argsort(-lead, kind="stable")
        changed = ((estimated != verdicts["topic"][trials]) & (known >= least_known))[order]
        allowed = (np.cumsum(changed) <= _MOST_CHANGED * len(trials)).sum()
        allowed = np.clip(allowed, 1, round((1 - _LEAST_CLEAR) * len(trials)))
        return replace(draft, limits=np.array([lead[order[allowed - 1]], least_known]))

    def vectors(self, terms: Sparse) -> tuple[Array, Array]:
        """Estimates in int8, and the rows that need the encoder all the same."""
        vectors, lead, known = self._estimate(terms)
        return vectors, np.flatnonzero((lead <= self.limits[0]) | (known < self.limits[1]))

    def _estimate(self, terms: Sparse) -> tuple[Array, Array, Array]:
        weights, basis, directions = self._exact
        weighted = _weighted(terms, self.terms, self.rarity)
        points = on_grid(weighted @ weights)
        scores = np.partition(points @ directions, -2, axis=1)
        vectors = as_int8(points @ basis + self.centre)
        return vectors, scores[:, -1] - scores[:, -2], row_norms(weighted)

    @cached_property
    def _exact(self) -> tuple[Array, Array, Array]:
        return self.weights.astype(np.float32), on_grid(self.basis), on_grid(self.directions)


def _regression(features: Features, topics: Array) -> Shortcut:
    hashes, frequency = np.unique(features.terms.indices, return_counts=True)
    common = np.sort(np.argsort(-frequency, kind="stable")[:_MOST_TERMS])
    terms, rarity = hashes[common], np.log1p(len(features) / frequency[common]).astype(np.float32)
    vectors = unit_rows(features.vectors.astype(np.float32))
    weights, basis, centre = regress(_weighted(features.terms, terms, rarity), vectors, _DIRECTIONS)
    directions = unit_rows(group_sums((vectors - centre) @ basis.T, topics)).T
    return Shortcut(
        terms, rarity, weights.astype(np.float16), basis, centre, directions, np.zeros(2)
    )


def _weighted(terms: Sparse, known: Array, rarity: Array) -> Sparse:
    """TF-IDF over the known terms. Unknown ones count in the length, and so weaken the rest."""
    counts = known_columns(terms, known)
    unknown = np.maximum(row_norms(terms) ** 2 - row_norms(counts) ** 2, 0)
    weighted = with_values(counts, counts.data * rarity[counts.indices])
    lengths = np.sqrt(row_norms(weighted) ** 2 + unknown * rarity.max(initial=1) ** 2)
    return scale_rows(weighted, 1 / np.maximum(lengths, 1e-9))
