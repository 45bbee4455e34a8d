"""The classifier that puts a text in a leaf of the tree, whichever method found the topics.

Each leaf is a distribution over terms and a Gaussian over encoder vectors. A text that was
learned from is left out of its own leaf when it is scored, which keeps its confidence honest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from gistmap.arrays import Array, Sparse, find, on_grid, one_hot, row_norms, rows_of
from gistmap.cluster import gaussian
from gistmap.cluster.multinomial import Multinomials
from gistmap.features.features import Features, known_columns
from gistmap.model.familiarity import Familiarity, variance
from gistmap.model.predictions import blank_predictions
from gistmap.model.tree import Tree
from gistmap.model.view_weights import fit_weights
from gistmap.model.word_shares import word_shares
from gistmap.parallel import map_threads, spans

TRAINING_LABEL = np.dtype([("leaf", "<i4"), ("topic", "<i4")])
SUREST = 0.9999  # a confidence of 1 is the user's word
_AT_ONCE = 2048
_DIRECTIONS = 128
_MISFIT_QUANTILE = 0.005
_RARE = 0.03  # of the learned texts
_SOFTENING = 0.6  # the weights are fitted to the method's labels, which are not the truth
_MOST_SHARED, _HALF_SHARED = 0.8, 25  # the word shares' part in the chances grows with the length


@dataclass(frozen=True, eq=False)
class Classifier:
    leaves: Array
    """Ids, ascending. The arrays below follow this order."""
    topics: Array
    """Each leaf's topic. A dropped topic's leaves have -1, and still draw its texts."""
    sizes: Array
    terms: Array
    """The hashes of the known terms, ascending."""
    term_sums: Sparse
    centroids: Array
    projection: Array
    """From an encoder vector to coordinates in which the leaves are round."""
    weights: Array
    """Of the terms' score and of the vector's."""
    familiarity: Familiarity
    floor: float
    """A text whose fit is not above this belongs to no topic."""

    @staticmethod
    def train(features: Features, leaves: Array, topics: Array) -> "Classifier":
        """From each text's leaf and topic id. Texts of leaf -1 are not learned from."""
        rows = np.flatnonzero(leaves >= 0)
        features = features.take(rows) if len(rows) < len(features) else features
        ids, first, own = np.unique(leaves[rows], return_index=True, return_inverse=True)
        hashes, frequency = np.unique(features.terms.indices, return_counts=True)
        # In a large corpus a term seen once says nothing, and such terms are the majority.
        terms = hashes[frequency > (len(rows) > 200)]
        counts = known_columns(features.terms, terms)
        sums = Multinomials.of(counts, own, len(ids)).sums
        centroids, projection = _geometry(features.unit_vectors, own, len(ids))
        parts = (ids, topics[rows][first], np.bincount(own), terms, sums, centroids, projection)
        draft = Classifier(*parts, np.ones(2), Familiarity.of(features.vectors), 0.0)
        some = np.arange(0, len(own), len(own) // 1500 + 1)
        sample = features.take(some)
        scores, fits = draft._views(sample, counts[some], own[some])
        right = draft.topics == draft.topics[own[some], None]
        weights = fit_weights(scores, right, draft._log_prior)
        return replace(draft, weights=_SOFTENING * weights, floor=_floor(fits, sample))

    def under(self, tree: Tree) -> "Classifier":
        """The same classifier, with its leaves in the topics that a tree gives them."""
        topics = tree.topic_of(self.leaves)
        return self if np.array_equal(topics, self.topics) else replace(self, topics=topics)

    @cached_property
    def topic_ids(self) -> Array:
        """The columns of `probabilities`, ascending."""
        return np.unique(self.topics)

    def classify(
        self,
        features: Features,
        given: Array | None = None,
        *,
        force: bool = False,
        among: Sequence[int] = (),
    ) -> Array:
        """A prediction for each text. A leaf or a confidence in the predictions `given` stands.

        With `force`, texts that fit nothing get the nearest topic; with `among`, all get one of
        those leaves.
        """
        known = blank_predictions(len(features)) if given is None else given
        if force and not among:
            among = self.leaves[self.topics >= 0].tolist()
        parts = map_threads if len(features) > _AT_ONCE else map
        found = parts(
            lambda rows: self._classify(features.take(rows), known[rows], among),
            spans(len(features), _AT_ONCE),
        )
        return np.concatenate([known[:0], *found])

    def probabilities(self, features: Features, given: Array | None = None) -> Array:
        """Texts by `topic_ids`."""
        known = blank_predictions(len(features)) if given is None else given
        rows = spans(len(features), _AT_ONCE)
        parts = (self._assess(features.take(some), known[some])[0] for some in rows)
        return np.concatenate([np.zeros((0, len(self.topic_ids))), *parts])

    def term_support(self, terms: Sparse, leaves: Array) -> Sparse:
        """What each term adds to the score of its text's leaf, over the average leaf.

        Columns follow `self.terms`.
        """
        counts = known_columns(terms, self.terms)
        rows = rows_of(counts)
        scale = self.weights[0] / _damping(counts)
        gain = self._multinomials.advantage(counts.indices, self.places(leaves)[rows])
        entries = (counts.data * gain * scale[rows], counts.indices, counts.indptr)
        return sparse.csr_array(entries, shape=counts.shape)

    def view_scores(self, features: Features, given: Array) -> Array:
        """What the terms and what the vector add to each leaf's score, for each text."""
        own = np.where(given["learned"], self.places(given["leaf"]), -1)
        views, _ = self._views(features, known_columns(features.terms, self.terms), own)
        return np.asarray(self.weights[:, None, None] * views)

    def places(self, leaves: Array) -> Array:
        """Where some leaf ids stand in the arrays; -1 for one that is not there."""
        return find(self.leaves, leaves)

    def _classify(self, features: Features, given: Array, among: Sequence[int]) -> Array:
        chances, places, fits, scores = self._assess(features, given, among)
        rows, columns = np.arange(len(places)), self._columns[places]
        found = given.copy()
        kept = self.places(given["leaf"]) >= 0
        placed = kept | bool(among) | (fits > self.floor) | self._is_of_rare(features, places)
        found["leaf"], found["fit"] = np.where(placed, self.leaves[places], -1), fits
        has_topic = placed & (self.topics[places] >= 0)
        found["confidence"] = np.where(
            has_topic, np.round(np.minimum(chances[rows, columns], SUREST), 4), 0
        )
        # For a text without a topic, the runner-up is the nearest one.
        chances[rows[has_topic], columns[has_topic]] = -1
        chances[:, self.topic_ids < 0] = -1
        second = self.leaves[self._best_in(chances.argmax(axis=1), scores)]
        found["second"] = np.where((chances.max(axis=1) >= 0) & (fits > 0), second, -1)
        return found

    def _best_in(self, columns: Array, scores: Array) -> Array:
        """For each text, the place of its best leaf within one topic."""
        return np.asarray(np.where(self._columns == columns[:, None], scores, -np.inf).argmax(1))

    def _is_of_rare(self, features: Features, places: Array) -> Array:
        """Which texts are as like their leaf as its members, and it in a rare topic.

        Such a topic has too few texts to make its direction familiar.
        """
        rare = np.bincount(self._columns, self.sizes)[self._columns] < _RARE * self.sizes.sum()
        found = rare[places] & (self.sizes[places] > 4) & bool(self.projection.size)
        centroids, sizes = on_grid(self.centroids[places[found]]), self.sizes[places[found]]
        whole = features.vectors[found].astype(np.float64)
        of_two_members = (sizes * row_norms(centroids) ** 2 - 1) / (sizes - 1)
        likeness = (whole * centroids).sum(axis=1) / np.maximum(row_norms(whole), 1)
        found[found] = likeness > 0.7 * np.maximum(of_two_members, 0.3)
        return np.asarray(found)

    def _assess(
        self, features: Features, given: Array, among: Sequence[int] = ()
    ) -> tuple[Array, Array, Array, Array]:
        """Each text's chances by topic, the place of its leaf, its fit, and its scores by leaf."""
        kept = self.places(given["leaf"])
        own = np.where(given["learned"], kept, -1)
        counts = known_columns(features.terms, self.terms)
        views, fits = self._views(features, counts, own)
        scores = self.weights[0] * views[0] + self.weights[1] * views[1] + self._log_prior
        chances = self._chances(counts, own, scores, views[0])
        allowed = np.isin(self.leaves, among) | (not among)
        columns = np.where(np.bincount(self._columns, allowed), chances, -1).argmax(axis=1)
        places = self._best_in(columns, np.where(allowed, scores, -np.inf))
        places = np.where(kept >= 0, kept, places)
        _put_first(chances, self._columns[places], given["confidence"])
        return chances, places, fits, scores

    def _chances(self, counts: Sparse, own: Array, scores: Array, by_terms: Array) -> Array:
        """The topics' posterior, blended with the shares of the words that they account for."""
        posterior = self._by_topic(np.add, np.exp(scores - scores.max(axis=1, keepdims=True)))
        posterior /= posterior.sum(axis=1, keepdims=True)
        merit = self._by_topic(np.maximum, by_terms)
        merit[np.arange(len(own)), posterior.argmax(axis=1)] = np.inf
        columns = np.where(own >= 0, self._columns[own], -1)
        # Squared, as any text shares a few words with other topics.
        shares = word_shares(counts, self._topic_sums, columns, merit) ** 2
        lengths = counts.sum(axis=1)[:, None]
        part = _MOST_SHARED * lengths / (lengths + _HALF_SHARED)
        return np.asarray((1 - part) * posterior + part * shares / shares.sum(axis=1)[:, None])

    def _by_topic(self, join: np.ufunc, by_subtopic: Array) -> Array:
        order = np.argsort(self._columns, kind="stable")
        starts = np.searchsorted(self.topics[order], self.topic_ids)
        return join.reduceat(np.ascontiguousarray(by_subtopic[:, order]), starts, axis=1)

    def _views(self, features: Features, counts: Sparse, own: Array) -> tuple[Array, Array]:
        """The terms' and the vector's scores, each texts by leaves, and each text's fit."""
        evidence = self._multinomials.evidence(counts, own)
        by_terms = self._multinomials.scores(counts, own, evidence) / _damping(counts)[:, None]
        if not self.projection.size:
            fits = evidence.max(axis=1) / np.maximum(features.terms.sum(axis=1), 1e-9)
            return np.stack([by_terms, np.zeros_like(by_terms)]), fits
        whole = features.vectors.astype(np.float64)
        points = on_grid(whole @ self._exact[0] / np.maximum(row_norms(whole), 1)[:, None])
        by_vector = gaussian.scores(points, self._exact[1], self.sizes, own)
        by_vector -= by_vector.max(axis=1, keepdims=True)
        return np.stack([by_terms, by_vector]), self.familiarity.fits(features.vectors, own >= 0)

    @cached_property
    def _exact(self) -> tuple[Array, Array]:
        projection = on_grid(self.projection)
        return projection, on_grid(on_grid(self.centroids) @ projection)

    @cached_property
    def _columns(self) -> Array:
        """Each leaf's place in `topic_ids`."""
        return np.searchsorted(self.topic_ids, self.topics)

    @cached_property
    def _topic_sums(self) -> Sparse:
        return (self.term_sums @ one_hot(self._columns)).tocsr()

    @cached_property
    def _multinomials(self) -> Multinomials:
        # Among many small leaves, each predicts new texts better for borrowing more.
        return Multinomials(self.term_sums, max(0.3, 0.04 * len(self.leaves)))

    @cached_property
    def _log_prior(self) -> Array:
        return np.asarray(0.5 * np.log(self.sizes))


class Training:
    """The labels that a classifier learns from. It is trained when first needed.

    An edit that teaches the classifier therefore stores only the labels that it changed.
    """

    def __init__(self, labels: Array, trained: Classifier | None = None) -> None:
        self.labels, self._trained = labels, trained

    @staticmethod
    def of(leaves: Array, tree: Tree) -> "Training":
        """From each text's leaf, which is -1 for a text that is not to be learned from."""
        leaves = leaves[: np.flatnonzero(leaves >= 0)[-1] + 1]
        labels = np.empty(len(leaves), TRAINING_LABEL)
        labels["leaf"], labels["topic"] = leaves, tree.topic_of(leaves)
        return Training(labels)

    def classifier(self, features: Features) -> Classifier:
        """`features` start with those of the labelled texts."""
        if self._trained is None:
            with threadpool_limits(1, "blas"):
                self._trained = Classifier.train(
                    features, self.labels["leaf"], self.labels["topic"]
                )
        return self._trained


def _damping(counts: Sparse) -> Array:
    """A text's words are not independent witnesses: n of them count as the root of n."""
    return np.asarray(np.sqrt(np.maximum(counts.sum(axis=1), 1)))


def _floor(fits: Array, features: Features) -> float:
    """Below all but a few of the learned texts' fits, and well below the usual one."""
    rare, low, usual = np.quantile(fits, [_MISFIT_QUANTILE, 0.16, 0.5]).tolist()
    # However uniform the learned texts are, a new one may differ from them a little.
    vectors = features.unit_vectors
    highest = usual / 2 if vectors is None else 1 - 0.3 * variance(vectors)
    return float(max(min(rare, usual - 2.2 * (usual - low), highest), 0))


def _put_first(chances: Array, columns: Array, confidence: Array) -> None:
    """A topic that the method or the user chose leads, by the confidence on record if any."""
    rows = np.arange(len(columns))
    first = np.where(confidence > 0, confidence, chances[rows, columns])
    chances[rows, columns] = 0
    chances *= ((1 - first) / np.maximum(chances.sum(axis=1), 1e-300))[:, None]
    chances[rows, columns] = np.maximum(first, 1.001 * chances.max(axis=1))
    chances /= chances.sum(axis=1, keepdims=True)


def _geometry(vectors: Array | None, own: Array, count: int) -> tuple[Array, Array]:
    if vectors is None:
        return np.zeros((count, 0), np.float32), np.zeros((0, 0), np.float32)
    centroids, sizes = gaussian.means_of(vectors, own, count)
    directions = np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIRECTIONS:]
    whitening = gaussian.whitening(vectors @ directions, centroids @ directions, sizes)
    return centroids, directions @ whitening
