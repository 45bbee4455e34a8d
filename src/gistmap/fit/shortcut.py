"""Learning when a large corpus's texts can skip the encoder, as their words leave no doubt."""

from dataclasses import replace

import numpy as np

from gistmap.arrays import group_sums, unit_rows
from gistmap.features.estimation import Shortcut, VectorEstimator
from gistmap.features.features import Features
from gistmap.model.classifier import Classifier
from gistmap.model.predictions import Classified
from gistmap.model.tree import Tree

_AXES = 128
_LEAST_TRIALS, _MOST_TRIALS = 200, 4000
_MOST_CHANGED = 0.03
"""The share of all texts that may get another topic than the encoder would give them."""
_STRANGEST, _LEAST_CLEAR = 0.1, 0.15
"""The shares of texts that are encoded in any case: those with the most unknown terms, and those
with the least lead. Only the encoder can tell that a text belongs nowhere."""


def learn_shortcut(texts: Classified, classifier: Classifier, tree: Tree) -> Shortcut | None:
    """From encoded texts. Some that the classifier did not learn from set the limits."""
    others, topics = (
        np.flatnonzero(~texts.predictions["learned"]),
        tree.topic_of(texts.predictions["leaf"]),
    )
    trials = others[: min(len(others) // 2, _MOST_TRIALS)]
    rows = np.setdiff1d(np.flatnonzero(topics >= 0), trials)
    ids, labels = np.unique(topics[rows], return_inverse=True)
    if len(trials) < _LEAST_TRIALS or len(ids) < 2:
        return None
    known = texts.features.take(rows)
    estimator = VectorEstimator.learn(known.terms, known.vectors, _AXES)
    centred = unit_rows(known.vectors.astype(np.float32)) - estimator.centre
    directions = unit_rows(group_sums(centred @ estimator.basis.T, labels)).T
    draft, terms = Shortcut(estimator, directions, np.zeros(2)), texts.features.terms[trials]
    vectors, lead, share_known = draft.estimate(terms)
    estimated = tree.topic_of(classifier.classify(Features(terms, vectors))["leaf"])
    least_known = np.quantile(share_known, _STRANGEST)
    order = np.argsort(-lead, kind="stable")
    changed = ((estimated != topics[trials]) & (share_known >= least_known))[order]
    allowed = (np.cumsum(changed) <= _MOST_CHANGED * len(trials)).sum()
    allowed = np.clip(allowed, 1, round((1 - _LEAST_CLEAR) * len(trials)))
    return replace(draft, limits=np.array([lead[order[allowed - 1]], least_known]))
