"""The one rule that puts a text in a topic, whichever method found the topics.

Each subtopic is a distribution over terms and a Gaussian over encoder vectors. A text that was
learned from is left out of its own subtopic when it is scored, so its confidence is earned.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, find, one_hot, row_norms, rows_of
from gistmap.cluster import gaussian
from gistmap.cluster.multinomial import Multinomials
from gistmap.parallel import map_threads, spans
from gistmap.topics.assigning.familiarity import Familiarity, on_grid, variance
from gistmap.topics.assigning.features import Features
from gistmap.topics.assigning.shares import word_shares
from gistmap.topics.assigning.view_weights import fit_weights

VERDICT = np.dtype(
    [
        ("topic", "<i4"),  # -1: fits none
        ("subtopic", "<i4"),
        ("second", "<i4"),
        ("confidence", "<f4"),
        ("fit", "<f4"),  # how like the learned texts it is; see `Assigner.floor`
        ("learned", "?"),  # whether it is part of its subtopic's profile
    ]
)
_AT_ONCE = 2048
_DIRECTIONS = 128
_MISFIT_QUANTILE = 0.005
_RARE = 0.03  # of the learned texts
_SOFTENING = 0.6  # the weights are fitted to the method's labels, which are not the truth
_MOST_SHARED, _HALF_SHARED = 0.8, 25  # the word shares' part in the chances grows with the length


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
    familiarity: Familiarity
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
        counts = known_columns(features.terms, terms)
        sums = Multinomials.of(counts, own, len(ids)).sums
        centroids, projection = _geometry(features.unit_vectors, own, len(ids))
        parts = (ids, topics[rows][first], np.bincount(own), terms, sums, centroids, projection)
        draft = Assigner(*parts, np.ones(2), Familiarity.of(features.vectors), 0.0)
        some = np.arange(0, len(own), len(own) // 1500 + 1)
        sample = features.take(some)
        scores, fits = draft._views(sample, counts[some], own[some])
        right = draft.topics == draft.topics[own[some], None]
        weights = fit_weights(scores, right, draft._log_prior)
        return replace(draft, weights=_SOFTENING * weights, floor=_floor(fits, sample))

    @cached_property
    def topic_ids(self) -> Array:
        """The columns of `probabilities`, ascending."""
        return np.unique(self.topics)

    def judge(
        self,
        features: Features,
        given: Array | None = None,
        *,
        force: bool = False,
        among: Sequence[int] = (),
    ) -> Array:
        """A verdict for each text. A subtopic or a confidence in the verdicts `given` stands.

        With `force`, texts that fit nothing get the nearest topic; with `among`, all get one of
        those topics.
        """
        known = unjudged(len(features)) if given is None else given
        if force and not among:
            among = self.topic_ids[self.topic_ids >= 0].tolist()
        parts = map_threads if len(features) > _AT_ONCE else map
        judged = parts(
            lambda rows: self._judge(features.take(rows), known[rows], among),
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
        rows = rows_of(counts)
        scale = self.weights[0] / _damping(counts)
        gain = self._multinomials.advantage(counts.indices, self.places(subtopics)[rows])
        entries = (counts.data * gain * scale[rows], counts.indices, counts.indptr)
        return sparse.csr_array(entries, shape=counts.shape)

    def view_scores(self, features: Features, given: Array) -> Array:
        """What the terms and what the vector add to each subtopic's score, for each text."""
        own = np.where(given["learned"], self.places(given["subtopic"]), -1)
        views, _ = self._views(features, known_columns(features.terms, self.terms), own)
        return np.asarray(self.weights[:, None, None] * views)

    def places(self, subtopics: Array) -> Array:
        """Where some subtopic ids stand in the arrays; -1 for one that is not there."""
        return find(self.subtopics, subtopics)

    def _judge(self, features: Features, given: Array, among: Sequence[int]) -> Array:
        chances, places, fits = self._assess(features, given, among)
        rows, columns = np.arange(len(places)), self._columns[places]
        verdicts = given.copy()
        kept = self.places(given["subtopic"]) >= 0
        placed = kept | bool(among) | (fits > self.floor) | self._is_of_rare(features, places)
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

    def _is_of_rare(self, features: Features, places: Array) -> Array:
        """Which texts are as like their subtopic as its members, and it in a rare topic.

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
    ) -> tuple[Array, Array, Array]:
        """Each text's chances by topic, the place of its subtopic, and its fit."""
        kept = self.places(given["subtopic"])
        own = np.where(given["learned"], kept, -1)
        counts = known_columns(features.terms, self.terms)
        views, fits = self._views(features, counts, own)
        scores = self.weights[0] * views[0] + self.weights[1] * views[1] + self._log_prior
        chances = self._chances(counts, own, scores, views[0])
        allowed = np.isin(self.topic_ids, among) if among else True
        columns = np.where(allowed, chances, -1).argmax(axis=1)
        places = np.where(self._columns == columns[:, None], scores, -np.inf).argmax(axis=1)
        places = np.where(kept >= 0, kept, places)
        _put_first(chances, self._columns[places], given["confidence"])
        return chances, places, fits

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
        """The terms' and the vector's scores, each texts by subtopics, and each text's fit."""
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
        """Each subtopic's place in `topic_ids`."""
        return np.searchsorted(self.topic_ids, self.topics)

    @cached_property
    def _topic_sums(self) -> Sparse:
        return (self.term_sums @ one_hot(self._columns)).tocsr()

    @cached_property
    def _multinomials(self) -> Multinomials:
        # Among many small subtopics, each predicts new texts better for borrowing more.
        return Multinomials(self.term_sums, max(0.3, 0.04 * len(self.subtopics)))

    @cached_property
    def _log_prior(self) -> Array:
        return np.asarray(0.5 * np.log(self.sizes))


def unjudged(count: int) -> Array:
    verdicts = np.zeros(count, VERDICT)
    verdicts["topic"] = verdicts["subtopic"] = verdicts["second"] = -1
    return verdicts


def known_columns(terms: Sparse, known: Array) -> Sparse:
    """Hashed terms as columns of the known ones."""
    hashes, hash_of_entry = np.unique(terms.indices, return_inverse=True)
    places = find(known, hashes)[hash_of_entry]  # faster than a search for each entry
    kept = places >= 0
    ends = np.concatenate([[0], np.cumsum(kept)])[terms.indptr].astype(np.int32)
    entries = (terms.data[kept], places[kept].astype(np.int32), ends)
    return sparse.csr_array(entries, shape=(terms.shape[0], len(known)))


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
