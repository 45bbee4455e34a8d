"""Learning from documents that are already coded, and giving each part its codes."""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array
from gistmap.mentions.clauses import Clauses, word_marks
from gistmap.mentions.logistic import Columns, Loss, chance, fit
from gistmap.mentions.space import SubjectSpace

HAS, LACKS, UNKNOWN = 1, 0, -1
CODED_FROM = 0.33
"""The confidence from which a part has a code. At a half, rarer codes would go uncounted."""

_POINT_SCALE, _WORD_SCALE, _ODDS_SCALE = 2.7, 0.5, 0.12  # the larger, the freer its weights
_RIDGE = 1.0
_SHARPNESS = 1.5  # of the soft maximum over a document's parts; 0 is their mean
_ANCHORS, _ANCHOR_WEIGHT = 250, 0.5  # uncoded documents, and what each counts beside a coded one
_FAIR_SAMPLE = 25  # with each so many coded documents, they count a factor of e less
_CERTAIN = 12.0  # log-odds


@dataclass(frozen=True, eq=False)
class Lessons:
    """For each code, weights that correct the codebook's log-odds."""

    weights: Array

    def log_odds(self, odds: Array, parts: Clauses, space: SubjectSpace, points: Array) -> Array:
        """Parts by codes, from the codebook's `odds`."""
        columns = _columns(odds, parts, space, points)
        return np.asarray(odds + np.column_stack([columns.scores(it) for it in self.weights]))


def learn_lessons(
    coded: Array, odds: Array, parts: Clauses, space: SubjectSpace, points: Array
) -> Lessons:
    """`coded` is documents by codes, each `HAS`, `LACKS` or `UNKNOWN`; `odds` are those so far.

    Nobody says which part of a document has its code, so the likeliest parts take the credit.
    """
    columns, documents = _columns(odds, parts, space, points), parts.documents
    spread = np.arange(len(coded)) % (len(coded) // _ANCHORS + 1) == 0
    lessons = np.zeros((coded.shape[1], columns.width), np.float32)
    for code in np.flatnonzero((coded != UNKNOWN).any(axis=0)):
        is_known = coded[:, code] != UNKNOWN
        # Other documents are held to their present odds, or one added code would spread to all.
        anchoring = np.exp(-is_known.sum() / _FAIR_SAMPLE)
        weights = np.where(is_known, 1, spread * anchoring * _ANCHOR_WEIGHT)[documents]
        rows = np.flatnonzero(weights)
        given = (documents[rows], coded[documents[rows], code], weights[rows], odds[rows, code])
        # All parts share the credit at first, or a poor first guess would keep it for good.
        start = fit(columns.take(rows), _document_loss(*given, 0), _RIDGE)
        lessons[code] = fit(columns.take(rows), _document_loss(*given, _SHARPNESS), _RIDGE, start)
    return Lessons(lessons)


def assign_codes(odds: Array) -> Array:
    """Parts by codes: the confidence of each part's two likeliest codes, and 0 for the rest."""
    confidence = chance(odds.clip(-_CERTAIN, _CERTAIN))
    ranks = np.argsort(np.argsort(-confidence, axis=1, kind="stable"), axis=1)
    confidence[(ranks >= 2) | (confidence < CODED_FROM)] = 0
    return confidence


def _columns(odds: Array, parts: Clauses, space: SubjectSpace, points: Array) -> Columns:
    dense = np.hstack([_POINT_SCALE * points, _ODDS_SCALE * odds], dtype=np.float32)
    return Columns(dense, _WORD_SCALE * word_marks(parts.corpus, space.words))


def _document_loss(
    documents: Array, coded: Array, weights: Array, first: Array, sharpness: float
) -> Loss:
    """Log loss of each document's soft maximum over its parts, which start at the odds `first`.

    The arrays have an entry for each part. An `UNKNOWN` document should stay as it starts.
    """
    _, opening, documents = np.unique(documents, return_index=True, return_inverse=True)

    def pool(scores: Array) -> tuple[Array, Array]:
        highest = np.maximum.reduceat(scores, opening)
        shares = np.exp(sharpness * (scores - highest[documents]))
        shares /= np.bincount(documents, shares)[documents]
        pooled = np.bincount(documents, shares * scores)
        return pooled, shares * (1 + sharpness * (scores - pooled[documents]))

    targets = np.where(coded[opening] == UNKNOWN, chance(pool(first)[0]), coded[opening] == HAS)

    def loss(scores: Array) -> tuple[float, Array]:
        pooled, slopes = pool((first + scores).astype(np.float64))
        value = weights[opening] @ (np.logaddexp(0, pooled) - targets * pooled)
        return float(value), weights * slopes * (chance(pooled) - targets)[documents]

    return loss
