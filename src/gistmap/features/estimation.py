"""Estimating a text's vector from its terms, by ridge regression, to spare the encoder."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmap.arrays import Array, Sparse, on_grid, row_norms, scale_rows, unit_rows, with_values
from gistmap.cluster.regression import regress
from gistmap.features.features import as_int8, known_columns

_MOST_TERMS = 20_000


@dataclass(frozen=True, eq=False)
class VectorEstimator:
    terms: Array
    """The columns that it learned from, ascending."""
    rarity: Array
    weights: Array
    """From terms to coordinates."""
    basis: Array
    """From coordinates to a vector, less the centre."""
    centre: Array

    @staticmethod
    def learn(counts: Sparse, vectors: Array, axes: int) -> "VectorEstimator":
        """From some texts' damped term counts and their int8 vectors."""
        columns, frequency = np.unique(counts.indices, return_counts=True)
        common = np.sort(np.argsort(-frequency, kind="stable")[:_MOST_TERMS])
        rarity = np.log1p(len(vectors) / frequency[common]).astype(np.float32)
        inputs = _weighted(counts, columns[common], rarity)
        weights, basis, centre = regress(inputs, unit_rows(vectors.astype(np.float32)), axes)
        return VectorEstimator(columns[common], rarity, weights.astype(np.float16), basis, centre)

    def coordinates(self, counts: Sparse) -> tuple[Array, Array]:
        """Each text's estimate along the basis, and how much of the text is known, from 0 to 1."""
        weighted = _weighted(counts, self.terms, self.rarity)
        return on_grid(weighted @ self._exact[0]), row_norms(weighted)

    def vectors(self, coordinates: Array) -> Array:
        return as_int8(coordinates @ self._exact[1] + self.centre)

    @cached_property
    def _exact(self) -> tuple[Array, Array]:
        return self.weights.astype(np.float32), on_grid(self.basis)


@dataclass(frozen=True, eq=False)
class Shortcut:
    """Lets an estimate stand in for a vector where it is far nearer to one topic than any other."""

    estimator: VectorEstimator
    directions: Array
    """From coordinates to each topic's score."""
    limits: Array
    """The least lead over the second topic, and the least share of known terms."""

    def estimate(self, terms: Sparse) -> tuple[Array, Array, Array]:
        """Each text's vector in int8, its lead, and its share of known terms."""
        coordinates, known = self.estimator.coordinates(terms)
        scores = np.partition(coordinates @ on_grid(self.directions), -2, axis=1)
        return self.estimator.vectors(coordinates), scores[:, -1] - scores[:, -2], known

    def vectors(self, terms: Sparse) -> tuple[Array, Array]:
        """Estimates in int8, and the rows that need the encoder all the same."""
        vectors, lead, known = self.estimate(terms)
        return vectors, np.flatnonzero((lead <= self.limits[0]) | (known < self.limits[1]))


def _weighted(counts: Sparse, known: Array, rarity: Array) -> Sparse:
    """TF-IDF over the known terms. Unknown ones count in the length, and so weaken the rest."""
    kept = known_columns(counts, known)
    unknown = np.maximum(row_norms(counts) ** 2 - row_norms(kept) ** 2, 0)
    weighted = with_values(kept, kept.data * rarity[kept.indices])
    lengths = np.sqrt(row_norms(weighted) ** 2 + unknown * rarity.max(initial=1) ** 2)
    return scale_rows(weighted, 1 / np.maximum(lengths, 1e-9))
