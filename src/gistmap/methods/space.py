"""The default method's views of a corpus, joined into one set of points and their neighbours."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, unit_rows, with_values
from gistmap.cluster import graph
from gistmap.cluster.alignment import aligned
from gistmap.cluster.svd import leading_components, principal
from gistmap.text.corpus import Corpus
from gistmap.text.detection import language_of_each
from gistmap.views.sources import FeatureSource, Knowledge
from gistmap.views.words import character_counts, evenness, inverse_frequency, repeated, tfidf

_AXES = 128
_ONE_LANGUAGE_FROM = 0.96


@dataclass(frozen=True, eq=False)
class Space:
    """Two views stand side by side: a text's words, and its meaning.

    Meaning is the encoder's vector or, without one, the words that its own words occur with.
    """

    corpus: Corpus
    vectors: Array | None
    seed: int
    knowledge: Knowledge = field(default_factory=Knowledge)

    @cached_property
    def _languages(self) -> Array | None:
        """Each text's, in a mixed corpus whose vectors can join them."""
        if self.vectors is None or "+" not in self.corpus.language:
            return None
        languages = language_of_each(self.corpus.texts, self.corpus.language)
        # A few stray or misjudged texts must not cost the others the words that they lack.
        is_mixed = np.bincount(languages).max() < _ONE_LANGUAGE_FROM * len(languages)
        return languages if is_mixed else None

    @cached_property
    def _terms(self) -> tuple[Sparse, Array]:
        """Texts by the stems and Chinese characters that link them, and what each is worth."""
        parts = [self.corpus.stem_counts, 0.5 * character_counts(self.corpus)]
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
        counts, worth = self._terms
        return with_values(counts, np.log1p(counts.data) * worth[counts.indices])

    @cached_property
    def weights(self) -> Sparse:
        counts, worth = self._terms
        return tfidf(counts, inverse_frequency(counts) * worth, sublinear=True)

    @cached_property
    def words(self) -> Array:
        return self._across_languages(latent(self.weights, _AXES, self.seed))

    @cached_property
    def meaning(self) -> Array:
        if self.vectors is None:
            return cooccurrence_vectors(self.weights, self.words)
        return self._across_languages(centred(self.vectors))

    def _across_languages(self, points: Array) -> Array:
        return points if self._languages is None else aligned(points, self._languages)

    @cached_property
    def word_weight(self) -> float:
        """Beside an encoder, words are noise until there are enough of them to learn from."""
        if self.vectors is None:
            return 0.7
        evidence = max(self.counts.nnz / np.sqrt(len(self.corpus)), 1)
        return float(np.clip(0.45 * np.log(evidence / 150), 0.1, 0.63))

    @cached_property
    def points(self) -> Array:
        """Unit points; the axes of most spread come first."""
        parts = [self.word_weight * self.words, self.meaning]
        for source, features in self._sources:
            if self._is_in_points(source):
                parts.append(source.point_weight * latent(features, _AXES // 2, self.seed))
        return np.asarray(unit_rows(principal(np.hstack(parts), _AXES)))

    @cached_property
    def graph(self) -> Sparse:
        return graph.neighbour_graph(self.points)

    @cached_property
    def term_walk(self) -> Sparse:
        """To the texts that share rare words, senses or concepts, which the points leave out."""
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
    """Each word lies where its texts do, and each text where its words do."""
    return centred(weights @ unit_rows(weights.T @ points))


def centred(points: Array) -> Array:
    points = unit_rows(points.astype(np.float32, copy=False))
    return np.asarray(unit_rows(points - points.mean(axis=0)))
