"""The one rule that puts a text in a topic, whichever method found the topics.

Each subtopic is a distribution over terms and a Gaussian over encoder vectors. A text that was
learned from is left out of its own subtopic when it is scored, so its confidence is earned.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, row_norms
from gistmap.cluster import gaussian
from gistmap.cluster.multinomial import Multinomials
from gistmap.parallel import map_threads, spans
from gistmap.topics.features import Features

VERDICT = np.dtype(
    [
        ("topic", "<i4"),  # -1: fits none
        ("subtopic", "<i4"),
        ("second", "<i4"),
        ("confidence", "<f4"),
        ("fit", "<f4"),  # how like its subtopic the text is; see `Assigner.floor`
        ("learned", "?"),  # whether it is part of its subtopic's profile
    ]
)
_AT_ONCE = 2048
_DIRECTIONS = 128
_GRID = 2.0**-12  # numbers on this grid multiply and sum exactly, in any batch
_MISFIT_QUANTILE = 0.01
_SOFTENING = 0.6  # the weights are fitted to the method's labels, which are not the truth


@dataclass(frozen=True, eq=False)
class Assigner:
    subtopics: Array
    """Ids, ascending. The arrays below follow this order."""
    topics: Array
    """Each subtopic's topic. A dropped topic's subtopics have -1, and still draw its texts."""
    sizes: Array
    terms: Array
    """The hashes of the known terms, ascending."""
    term_sums: Sparse
    centroids: Array
    projection: Array
    """From an encoder vector to coordinates in which the subtopics are round."""
    weights: Array
    """Of the terms' score and of the vector's."""
    floor: float
    """A text whose fit is not above this belongs to no topic."""

    @staticmethod
    def train(features: Features, subtopics: Array, topics: Array) -> "Assigner":
        """From each text's subtopic and topic id. Texts of subtopic -1 are not learned from."""
        rows = np.flatnonzero(subtopics >= 0)
        features = features.take(rows) if len(rows) < len(features) else features
        ids, first, own = np.unique(subtopics[rows], return_index=True, return_inverse=True)
        hashes, frequency = np.unique(features.terms.indices, return_counts=True)
        # In a large corpus a term seen once says nothing, and such terms are the majority.
        terms = hashes[frequency > (len(rows) > 200)]
        sums = Multinomials.of(known_columns(features.terms, terms), own, len(ids)).sums
        centroids, projection = _geometry(features.unit_vectors, own, len(ids))
        parts = (ids, topics[rows][first], np.bincount(own), terms, sums, centroids, projection)
        draft = Assigner(*parts, np.ones(2), 0.0)
        some = np.arange(0, len(own), len(own) // 1500 + 1)
        scores, fits = draft._views(features.take(some), own[some])
        usual = fits[np.arange(len(some)), own[some]][draft.sizes[own[some]] > 1]
        floor = min(np.median(usual) / 2, np.quantile(usual, _MISFIT_QUANTILE)) if len(usual) else 0
        right = draft.topics == draft.topics[own[some], None]
        weights = _fit_weights(scores, right, draft._log_prior)
        return replace(draft, weights=_SOFTENING * weights, floor=max(float(floor), 0.0))

    @cached_property
    def topic_ids(self) -> Array:
        """The columns of `probabilities`, ascending."""
        return np.unique(self.topics)

    def judge(
        self, features: Features, given: Array | None = None, *, force: bool = False
    ) -> Array:
        """A verdict for each text. One that has a subtopic in the verdicts `given` keeps it.

        With `force`, texts that fit nothing get the nearest topic.
        """
        known = unjudged(len(features)) if given is None else given
        parts = map_threads if len(features) > _AT_ONCE else map
        judged = parts(
            lambda rows: self._judge(features.take(rows), known[rows], force),
            spans(len(features), _AT_ONCE),
        )
        return np.concatenate([known[:0], *judged])

    def probabilities(self, features: Features, given: Array | None = None) -> Array:
        """Texts by `topic_ids`."""
        known = unjudged(len(features)) if given is None else given
        rows = spans(len(features), _AT_ONCE)
        parts = (self._assess(features.take(some), known[some])[0] for some in rows)
        return np.concatenate([np.zeros((0, len(self.topic_ids))), *parts])

    def term_support(self, terms: Sparse, subtopics: Array) -> Sparse:
        """What each term adds to the score of its text's subtopic, over the average subtopic.

        Columns follow `self.terms`.
        """
        counts = known_columns(terms, self.terms)
        rows = np.repeat(np.arange(len(subtopics)), np.diff(counts.indptr))
        scale = self.weights[0] / _damping(counts)
        gain = self._multinomials.advantage(counts.indices, self.places(subtopics)[rows])
        entries = (counts.data * gain * scale[rows], counts.indices, counts.indptr)
        return sparse.csr_array(entries, shape=counts.shape)

    def places(self, subtopics: Array) -> Array:
        """Where some subtopic ids stand in the arrays; -1 for one that is not there."""
        return find(self.subtopics, subtopics)

    def _judge(self, features: Features, given: Array, force: bool) -> Array:
        chances, places, fits = self._assess(features, given, force)
        rows, columns = np.arange(len(places)), np.searchsorted(self.topic_ids, self.topics[places])
        verdicts = given.copy()
        kept = self.places(given["subtopic"]) >= 0
        placed = kept | force | (fits > self.floor)
        verdicts["subtopic"] = np.where(placed, self.subtopics[places], -1)
        verdicts["topic"] = np.where(placed, self.topics[places], -1)
        verdicts["fit"] = fits
        sure = verdicts["topic"] >= 0
        verdicts["confidence"] = np.where(sure, np.round(chances[rows, columns], 4), 0)
        # For a text without a topic, the runner-up is the nearest one.
        chances[rows[sure], columns[sure]] = -1
        chances[:, self.topic_ids < 0] = -1
        has_second = (chances.max(axis=1) >= 0) & (fits > 0)
        verdicts["second"] = np.where(has_second, self.topic_ids[chances.argmax(axis=1)], -1)
        return verdicts

    def _assess(
        self, features: Features, given: Array, force: bool = False
    ) -> tuple[Array, Array, Array]:
        """Each text's chances by topic, the place of its subtopic, and its fit there."""
        kept = self.places(given["subtopic"])
        views, fits = self._views(features, np.where(given["learned"], kept, -1))
        scores = self.weights[0] * views[0] + self.weights[1] * views[1] + self._log_prior
        if force and self.topics.max() >= 0:
            scores[:, self.topics < 0] -= 1e6
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        order = np.argsort(self.topics, kind="stable")
        starts = np.searchsorted(self.topics[order], self.topic_ids)
        chances = np.add.reduceat(np.ascontiguousarray(odds[:, order]), starts, axis=1)
        best = self.topic_ids[chances.argmax(axis=1)]
        places = np.where(self.topics == best[:, None], odds, -1).argmax(axis=1)
        places = np.where(kept >= 0, kept, places)
        # A topic that the method or the user chose comes first, however narrowly.
        rows, columns = np.arange(len(kept)), np.searchsorted(self.topic_ids, self.topics[places])
        overruled = self.topic_ids[columns] != best
        chances[rows[overruled], columns[overruled]] = 1.001 * chances[overruled].max(axis=1)
        chances /= chances.sum(axis=1, keepdims=True)
        return chances, places, fits.max(axis=1)

    def _views(self, features: Features, own: Array) -> tuple[Array, Array]:
        """The terms' and the vector's scores, and the fit, each texts by subtopics."""
        counts = known_columns(features.terms, self.terms)
        evidence = self._multinomials.evidence(counts, own)
        by_terms = self._multinomials.scores(counts, own, evidence) / _damping(counts)[:, None]
        if not self.projection.size:
            fits = evidence / np.maximum(features.terms.sum(axis=1), 1e-9)[:, None]
            return np.stack([by_terms, np.zeros_like(by_terms)]), fits
        whole = features.vectors.astype(np.float64)
        lengths = np.maximum(row_norms(whole), 1)[:, None]
        points = _on_grid(whole @ self._exact[0] / lengths)
        by_vector = gaussian.scores(points, self._exact[1], self.sizes, own)
        by_vector -= by_vector.max(axis=1, keepdims=True)
        return np.stack([by_terms, by_vector]), self._cosines(whole, lengths, own)

    def _cosines(self, whole: Array, lengths: Array, own: Array) -> Array:
        centroids = self._exact[2]
        products = whole @ centroids.T / lengths
        norms = np.maximum(row_norms(centroids), 1e-9)
        cosines: Array = products / norms
        rows = np.flatnonzero((own >= 0) & (self.sizes[own] > 1))
        size, product = self.sizes[own[rows]], products[rows, own[rows]]
        rest = (size * norms[own[rows]]) ** 2 - 2 * size * product + 1
        cosines[rows, own[rows]] = (size * product - 1) / np.sqrt(np.maximum(rest, 1e-9))
        return cosines

    @cached_property
    def _exact(self) -> tuple[Array, Array, Array]:
        projection, centroids = _on_grid(self.projection), _on_grid(self.centroids)
        return projection, _on_grid(centroids @ projection), centroids

    @cached_property
    def _multinomials(self) -> Multinomials:
        return Multinomials(self.term_sums)

    @cached_property
    def _log_prior(self) -> Array:
        return np.asarray(0.5 * np.log(self.sizes))


def unjudged(count: int) -> Array:
    verdicts = np.zeros(count, VERDICT)
    verdicts["topic"] = verdicts["subtopic"] = verdicts["second"] = -1
    return verdicts


def find(ascending: Array, wanted: Array) -> Array:
    """Each wanted value's place, or -1."""
    if not len(ascending):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(ascending, wanted), len(ascending) - 1)
    return np.where(ascending[places] == wanted, places, -1)


def known_columns(terms: Sparse, known: Array) -> Sparse:
    """Hashed terms as columns of the known ones."""
    places = find(known, terms.indices)
    kept = places >= 0
    ends = np.concatenate([[0], np.cumsum(kept)])[terms.indptr].astype(np.int32)
    entries = (terms.data[kept], places[kept].astype(np.int32), ends)
    return sparse.csr_array(entries, shape=(terms.shape[0], len(known)))


def _damping(counts: Sparse) -> Array:
    """A text's words are not independent witnesses: n of them count as the root of n."""
    return np.asarray(np.sqrt(np.maximum(counts.sum(axis=1), 1)))


def _on_grid(values: Array) -> Array:
    return np.asarray(np.round(values.astype(np.float64) / _GRID) * _GRID)


def _geometry(vectors: Array | None, own: Array, count: int) -> tuple[Array, Array]:
    if vectors is None:
        return np.zeros((count, 0), np.float32), np.zeros((0, 0), np.float32)
    centroids, sizes = gaussian.means_of(vectors, own, count)
    directions = np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIRECTIONS:]
    whitening = gaussian.whitening(vectors @ directions, centroids @ directions, sizes)
    return centroids, directions @ whitening


def _fit_weights(scores: Array, right: Array, prior: Array) -> Array:
    """The views' weights under which the method's topics are likeliest, by Newton's steps."""
    usual = np.array([1.0, 0.3])
    weights, scores = usual, scores.astype(np.float32)
    stiffness = np.diag(3 / usual**2)  # keeps perfectly separated topics from infinite weights
    for _ in range(8):
        total = np.tensordot(weights.astype(np.float32), scores, 1) + prior.astype(np.float32)
        everywhere, in_topic = _softmax(total), _softmax(np.where(right, total, -np.inf))
        centred = scores - (everywhere * scores).sum(axis=2, keepdims=True)
        slope = (in_topic * centred).sum(axis=(1, 2)) - stiffness @ (weights - usual)
        flat = centred.reshape(2, -1)
        step = np.linalg.solve((flat * everywhere.ravel()) @ flat.T + stiffness, slope)
        weights = np.clip(weights + step, weights / 2, weights * 2)
    return weights


def _softmax(scores: Array) -> Array:
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -60))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
