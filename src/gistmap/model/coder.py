"""What a model adds to its classifier's predictions: second topics, codes, and corrections."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, group_sums, on_grid, row_norms, unit_rows
from gistmap.features.features import Features, known_columns
from gistmap.mentions.clauses import Clauses
from gistmap.mentions.codebook import Codebook
from gistmap.mentions.coding import Lessons, assign_codes
from gistmap.mentions.space import SubjectSpace
from gistmap.model.classifier import SUREST, Classifier
from gistmap.model.tree import Tree
from gistmap.text.corpus import Corpus

_SECOND_TOPIC, _ITS_CONFIDENCE = (0.42, 0.8), (0.5, 0.9)
"""A part mentions a second topic from this cosine to it; see docs/mentions-method.md."""


@dataclass(frozen=True, eq=False)
class Coder:
    """Finds the codes of a codebook."""

    codebook: Codebook
    leaves: Sequence[Sequence[int]]
    """For each code, a leaf of each node that it feeds. So a code follows merges and splits."""
    lessons: Lessons | None = None
    space: SubjectSpace | None = None
    """Its own, where the texts are whole documents and their vectors are no points of a space."""

    def log_odds(self, corpus: Corpus, features: Features, space: SubjectSpace | None) -> Array:
        """Texts by codes. `space` is the featurizer's."""
        space, points = self.space or space, features.unit_vectors
        if self.space:
            points = self.space.points(corpus, points)
        assert space is not None
        assert points is not None
        odds = self.codebook.log_odds(corpus, points, space)
        clauses = Clauses(corpus, np.arange(len(corpus)))
        return self.lessons.log_odds(odds, clauses, space, points) if self.lessons else odds


@dataclass(frozen=True, eq=False)
class Rule:
    """A correction that spreads: texts like this one have a leaf's node, or lack it."""

    features: Features
    leaf: int
    has: bool
    least_cosine: float

    def likeness(self, features: Features) -> Array:
        """Each text's cosine with the corrected one; 0 if that is too low."""
        if features.vectors.size:
            own, others = (
                self.features.vectors.astype(np.float64),
                features.vectors.astype(np.float64),
            )
            cosines = others @ unit_rows(own).round(4)[0] / np.maximum(row_norms(others), 1)
        else:
            own = self.features.terms
            shared = known_columns(features.terms, own.indices) @ own.data
            cosines = shared / np.maximum(row_norms(features.terms) * row_norms(own), 1e-9)
        return np.where(cosines >= self.least_cosine, cosines.round(4), 0)


def with_second_topics(
    predictions: Array, features: Features, classifier: Classifier, tree: Tree
) -> Array:
    """With `also` set for the parts that name a second topic, as "the room was clean" does."""
    topics = classifier.topic_ids
    has_subject = np.array([it in tree.names and not tree[it].is_general for it in topics.tolist()])
    sums = classifier.centroids * classifier.sizes[:, None]
    centres = unit_rows(group_sums(sums, np.searchsorted(topics, classifier.topics)))
    own = tree.topic_of(predictions["leaf"])
    cosines = _cosines(features, centres) * (has_subject & (topics != own[:, None]))
    rows = np.flatnonzero(
        (cosines.max(axis=1) >= _SECOND_TOPIC[0]) & np.isin(own, topics[has_subject])
    )
    allowed = classifier.topics == topics[cosines[rows].argmax(axis=1)][:, None]
    scores = np.where(allowed, _cosines(features.take(rows), unit_rows(classifier.centroids)), -2)
    predictions = predictions.copy()
    predictions["second"][rows] = classifier.leaves[scores.argmax(axis=1)]
    predictions["also"][rows] = np.interp(cosines[rows].max(axis=1), _SECOND_TOPIC, _ITS_CONFIDENCE)
    return predictions


def with_codes(
    predictions: Array,
    odds: Array,
    coder: Coder,
    features: Features,
    classifier: Classifier,
    tree: Tree,
    *,
    several: bool,
) -> Array:
    """With a coder's codes, from its `odds`, in place of whatever else the texts had of them."""
    predictions, confidence = predictions.copy(), assign_codes(odds)
    nodes = [[it for it in map(tree.owner, leaves) if it >= 0] for leaves in coder.leaves]
    for own in nodes:
        take_away(predictions, np.arange(len(predictions)), own, tree)
    # The surer of a text's codes goes in last, and so leads.
    ranked = np.argsort(confidence, axis=1, kind="stable")[:, -2:]
    for codes in ranked.T:
        sure = confidence[np.arange(len(codes)), codes]
        for code in np.unique(codes[sure > 0]).tolist():
            rows = np.flatnonzero((codes == code) & (sure > 0))
            if leaves := [leaf for node in nodes[code] for leaf in tree.leaves(node)]:
                best = _nearest_leaves(features.take(rows), leaves, classifier)
                put_first(predictions, rows, best, sure[rows], several=several)
    return predictions


def with_rules(
    predictions: Array, features: Features, rules: Sequence[Rule], tree: Tree, *, several: bool
) -> Array:
    """With each rule's change made to the texts that are like its own; later rules win."""
    predictions = predictions.copy()
    for rule in (it for it in rules if tree.has_leaf(it.leaf)):
        likeness, node = rule.likeness(features), tree.owner(rule.leaf)
        rows = np.flatnonzero(likeness)
        if rule.has:
            own = predictions[rows]
            second = np.where(own["also"] > 0, own["second"], -1)
            rows = rows[(tree.places(own["leaf"], [node]) < 0) & (tree.places(second, [node]) < 0)]
            put_first(
                predictions, rows, np.full(len(rows), rule.leaf), likeness[rows], several=several
            )
        else:
            take_away(predictions, rows, [node], tree)
    return predictions


def put_first(
    predictions: Array, rows: Array, leaves: Array, confidence: Array, *, several: bool
) -> None:
    """Give texts another leaf. The one they had is the runner-up and, with `several`, a mention."""
    own = predictions[rows]
    had = own["leaf"] >= 0
    own["second"][had], own["also"][had] = own["leaf"][had], own["confidence"][had] * several
    own["leaf"], own["confidence"], own["learned"] = (
        leaves,
        np.round(np.minimum(confidence, SUREST), 4),
        False,
    )
    predictions[rows] = own


def take_away(predictions: Array, rows: Array, nodes: Sequence[int], tree: Tree) -> None:
    """Take some nodes from texts. A second mention moves up."""
    own = predictions[rows]
    own["also"][tree.places(own["second"], nodes) >= 0] = 0
    lost = tree.places(own["leaf"], nodes) >= 0
    own["leaf"][lost] = np.where(own["also"] > 0, own["second"], -1)[lost]
    own["confidence"][lost], own["learned"][lost] = own["also"][lost], False
    own["second"][lost & (own["also"] > 0)], own["also"][lost] = -1, 0
    predictions[rows] = own


def _nearest_leaves(features: Features, leaves: list[int], classifier: Classifier) -> Array:
    """For each text, the nearest of those `leaves` that the classifier knows, else the first."""
    known = np.flatnonzero(np.isin(classifier.leaves, leaves))
    if not len(known) or not features.vectors.size:
        return np.full(len(features), leaves[0])
    scores = _cosines(features, unit_rows(classifier.centroids[known]))
    return np.asarray(classifier.leaves[known[scores.argmax(axis=1)]])


def _cosines(features: Features, directions: Array) -> Array:
    """Exact, so that they are the same in any batch."""
    whole = features.vectors.astype(np.float64)
    return np.asarray(whole @ on_grid(directions).T / np.maximum(row_norms(whole), 1)[:, None])
