"""The default method's views of a corpus, joined into one set of points and their neighbours.

The weights were set by mean AMI on the benchmark corpora and on cuts of them.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, unit_rows, with_values
from gistmap.cluster import graph
from gistmap.cluster.alignment import aligned
from gistmap.cluster.svd import explained, leading_components, principal
from gistmap.parallel import map_threads
from gistmap.text.corpus import Corpus
from gistmap.text.detection import language_of_each
from gistmap.views.sources import FeatureSource, Knowledge
from gistmap.views.words import character_counts, evenness, inverse_frequency, repeated, tfidf

_ONE_LANGUAGE_FROM = 0.96
"""This share of the texts in one language makes the others strays or misjudged."""
_CHARACTER_WEIGHT = 0.5
"""Of a Chinese character, beside the word that it is part of."""
_WEIGHT_WITHOUT_ENCODER = 0.7
"""Of the words, beside their own co-occurrence vectors."""
_LEAST_EVIDENCE, _WEIGHT_PER_LOG = 150, 0.45
"""The words' weight is 0 at this many terms over the root of the number of texts, and grows with
the logarithm."""
_LEAST_WEIGHT, _FULL_WEIGHT = 0.1, 0.63
"""Its limits, beside an encoder that knows as much as the words do."""
_MOST_WEIGHT = 2.0
"""Beside an encoder that knows less. At this weight the words have four fifths of the say."""
_TRIAL_TEXTS, _TRIAL_AXES = 3000, 48
"""For comparing the words with the encoder; enough for a steady ratio."""
_TERM_WALK_FROM, _TERM_WALK_SLOPE = 0.3, 1.4
"""The term walk's share of the mixed walk starts at this word weight, and grows at this slope."""


@dataclass(frozen=True, eq=False)
class Space:
    """Two views of each text: its words, and its meaning.

    Meaning is the encoder's vector or, without an encoder, a vector from word co-occurrence.
    """

    corpus: Corpus
    vectors: Array | None
    seed: int
    knowledge: Knowledge = field(default_factory=Knowledge)
    extra_vectors: Array | None = None
    """Other encoders' vectors, centred, weighted and side by side. They join the meaning."""
    axes: int = 128

    @cached_property
    def _languages(self) -> Array | None:
        """Each text's language, if the corpus is mixed and has vectors that can join them."""
        if self.vectors is None or "+" not in self.corpus.language:
            return None
        languages = language_of_each(self.corpus.texts, self.corpus.language)
        # A few stray or misjudged texts must not cost the others the words that they lack.
        is_mixed = np.bincount(languages).max() < _ONE_LANGUAGE_FROM * len(languages)
        return languages if is_mixed else None

    @cached_property
    def _terms(self) -> tuple[Sparse, Array]:
        """Counts of the stems and Chinese characters that several texts hold, and their weights."""
        parts = [self.corpus.stem_counts, _CHARACTER_WEIGHT * character_counts(self.corpus)]
        counts = repeated(sparse.hstack(parts, format="csr"))
        if self._languages is None:
            return counts, np.ones(counts.shape[1], np.float32)
        # A word of one language would part the languages, so only the encoder may speak for it.
        worth = evenness(counts, self._languages) ** 0.5
        return counts[:, np.flatnonzero(worth)], worth[worth > 0]

    @property
    def counts(self) -> Sparse:
        return self._terms[0]

    @cached_property
    def logs(self) -> Sparse:
        """ln(1 + count) for each text and term."""
        counts, worth = self._terms
        return with_values(counts, np.log1p(counts.data) * worth[counts.indices])

    @cached_property
    def weights(self) -> Sparse:
        """TF-IDF, in rows of unit length."""
        counts, worth = self._terms
        return tfidf(counts, inverse_frequency(counts) * worth, sublinear=True)

    @cached_property
    def words(self) -> Array:
        """Latent semantic coordinates, centred and of unit length."""
        return self._across_languages(latent(self.weights, self.axes, self.seed))

    @cached_property
    def meaning(self) -> Array:
        if self.vectors is None:
            return cooccurrence_vectors(self.weights, self.words)
        points = centred(self.vectors)
        if self.extra_vectors is not None:
            points = unit_rows(np.hstack([points, self.extra_vectors]))
        return self._across_languages(points)

    def _across_languages(self, points: Array) -> Array:
        return points if self._languages is None else aligned(points, self._languages)

    @cached_property
    def word_weight(self) -> float:
        """How far the words can be relied on: they are noise until there are enough of them."""
        if self.vectors is None:
            return _WEIGHT_WITHOUT_ENCODER
        evidence = max(self.counts.nnz / np.sqrt(len(self.corpus)), 1)
        weight = _WEIGHT_PER_LOG * np.log(evidence / _LEAST_EVIDENCE)
        return float(np.clip(weight, _LEAST_WEIGHT, _FULL_WEIGHT))

    @cached_property
    def _joining_weight(self) -> float:
        """The words' weight in the points, which is greater where they know more than the encoder.

        Half of the vocabulary is held out, and predicted from the other half and from the vectors.
        """
        if self.word_weight != _FULL_WEIGHT or self._languages is not None:
            return self.word_weight
        weights = self.weights[:_TRIAL_TEXTS]
        known, held_out = map_threads(
            lambda half: latent(unit_rows(weights[:, half::2]), _TRIAL_AXES, 0), (0, 1)
        )
        meaning = principal(self.meaning[:_TRIAL_TEXTS], _TRIAL_AXES)
        ratio = explained(held_out, known) / max(explained(held_out, meaning), 1e-9)
        return float(np.clip(_FULL_WEIGHT * ratio**2, _FULL_WEIGHT, _MOST_WEIGHT))

    @cached_property
    def points(self) -> Array:
        """Unit points; the axes of most spread come first."""
        parts = [self._joining_weight * self.words, self.meaning]
        for source, features in self._sources:
            if self._is_in_points(source):
                parts.append(source.point_weight * latent(features, self.axes // 2, self.seed))
        return np.asarray(unit_rows(principal(np.hstack(parts), self.axes)))

    @cached_property
    def graph(self) -> Sparse:
        return graph.neighbour_graph(self.points)

    @cached_property
    def near_walk(self) -> Sparse:
        """One step to a text's nearest points."""
        return graph.walk(self.graph)

    @cached_property
    def mixed_walk(self) -> Sparse:
        """One step of `near_walk` or, the more often the more the words weigh, of `term_walk`."""
        share = _TERM_WALK_SLOPE * (self.word_weight - _TERM_WALK_FROM)
        if share <= 0:
            return self.near_walk
        return (1 - share) * self.near_walk + share * self.term_walk

    @cached_property
    def term_walk(self) -> Sparse:
        """One step to the texts that share rare words, senses or concepts, which SVD drops."""
        known = [it.link_weight * by for it, by in self._sources if not self._is_in_points(it)]
        terms = unit_rows(sparse.hstack([self.weights, *known], format="csr"))
        found, products = graph.sparse_neighbours(terms, graph.neighbour_count(len(self.corpus)))
        links = graph.edges(found, products**2 + 1e-6)
        return graph.walk((links + links.T).tocsr())

    @cached_property
    def _sources(self) -> list[tuple[FeatureSource, Sparse]]:
        # Beside an encoder, WordNet's senses were measured to add nothing.
        senses = self.vectors is None and self.corpus.language.startswith("en")
        return [(it, it.text_features(self.corpus)) for it in self.knowledge.sources(senses=senses)]

    def _is_in_points(self, source: FeatureSource) -> bool:
        """An encoder knows what a source would add to the points; there it only links texts."""
        return self.vectors is None and source.point_weight > 0


def latent(weights: Sparse, axes: int, seed: int) -> Array:
    """Latent semantic coordinates."""
    if not weights.data.any():
        return np.zeros((weights.shape[0], 2), np.float32)
    found = leading_components(weights, axes, seed)
    return centred(np.pad(found, ((0, 0), (0, max(2 - found.shape[1], 0)))))


def cooccurrence_vectors(weights: Sparse, points: Array) -> Array:
    """A term's vector is the mean of its texts' points, and a text's the sum of its terms'."""
    return centred(weights @ unit_rows(weights.T @ points))


def centred(points: Array) -> Array:
    """The directions from the mean of the unit points to each."""
    points = unit_rows(points.astype(np.float32, copy=False))
    return np.asarray(unit_rows(points - points.mean(axis=0)))
