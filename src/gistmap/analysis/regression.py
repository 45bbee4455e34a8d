"""The effect of each 0/1 column of a sparse matrix on a score, with robust intervals."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gistmap.analysis.chance import CONFIDENCE, ratio
from gistmap.arrays import Array, Sparse, rows_of, scale_rows
from gistmap.parallel import spans

LEAST_DOCUMENTS = 5
"""With fewer on either side of a comparison, no effect is estimated."""
_CELLS_AT_ONCE = 2**22
_SINGULAR = 1e-10


class Estimates(NamedTuple):
    """An entry for each column; NaN where the documents cannot tell."""

    effect: Array
    low: Array
    high: Array
    p_value: Array


def against_the_rest(marks: Sparse, scores: Array) -> Estimates:
    """The mean score of each column's documents, less that of all the others."""
    count = len(scores)
    scores = scores - scores.sum() / max(count, 1)
    sizes = marks.sum(axis=0)
    sums, squares = marks.T @ scores, marks.T @ scores**2
    sides = np.array([sizes, count - sizes])
    means = ratio(np.array([sums, -sums]), sides)
    scatter = np.maximum(np.array([squares, scores @ scores - squares]) - sides * means**2, 0)
    separate = ratio(scatter, sides * (sides - 1)).sum(axis=0)
    pooled = scatter.sum(axis=0) / max(count - 2, 1) * ratio(np.ones(1), sides).sum(axis=0)
    return _estimates(means[0] - means[1], np.maximum(separate, pooled), sides.min(axis=0) - 1)


def others_held_equal(marks: Sparse, scores: Array) -> Estimates:
    """The coefficients of a least-squares fit on all columns and a constant, with HC3 errors.

    Columns that always go together have no effects of their own, and get NaN.
    """
    scores, count = scores - scores.mean(), len(scores)
    design = sparse.hstack([marks, np.ones((count, 1))], "csr")
    spreads, axes = np.linalg.eigh((design.T @ design).toarray())
    kept = spreads > _SINGULAR * spreads[-1]
    inverse = (axes[:, kept] / spreads[kept]) @ axes[:, kept].T
    is_identified = np.square(axes[:, ~kept]).sum(axis=1) < _SINGULAR
    effects = inverse @ (design.T @ scores)
    residuals, spare = scores - design @ effects, count - int(kept.sum())
    chunks = (design[it] for it in spans(count, max(_CELLS_AT_ONCE // len(inverse), 1)))
    leverage = np.concatenate([_leverage(it, inverse) for it in chunks])
    weights = np.square(residuals / np.maximum(1 - leverage, 1e-6))
    robust = ((design.T @ scale_rows(design, weights)) @ inverse * inverse).sum(axis=0)
    classical = inverse.diagonal() * (residuals @ residuals) / max(spare, 1)
    sizes = design.sum(axis=0)
    freedom = np.minimum(np.minimum(sizes, count - sizes) - 1, spare) * is_identified
    return _estimates(effects[:-1], np.maximum(robust, classical)[:-1], freedom[:-1])


def _leverage(design: Sparse, inverse: Array) -> Array:
    rows = rows_of(design)
    return np.bincount(rows, (design @ inverse)[rows, design.indices] * design.data)


def _estimates(effects: Array, variances: Array, freedom: Array) -> Estimates:
    """By Student's t.

    Both callers pass the larger of a robust and a classical variance, and take the degrees of
    freedom from the smaller side: six documents that all give five stars have no spread, and a
    robust variance alone would take that for certainty.
    """
    from scipy.special import stdtr, stdtrit

    effects = np.where(freedom >= LEAST_DOCUMENTS - 1, effects, np.nan)
    errors, freedom = np.sqrt(np.maximum(variances, 1e-20)), np.maximum(freedom, 1)
    reach = stdtrit(freedom, (1 + CONFIDENCE) / 2) * errors
    p_values = 2 * stdtr(freedom, -np.abs(effects) / errors)
    return Estimates(effects, effects - reach, effects + reach, p_values)
