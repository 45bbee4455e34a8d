"""How well a view separates known classes, before any clustering. Rows have unit length."""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Matrix, group_sums, row_norms
from gistmap.parallel import spans

_CELLS_AT_ONCE = 2**22


def wilcoxon(rows: Matrix, classes: Array, queries: int = 1000) -> float:
    """How often a document is strictly closer to one of its own class than to one of another.

    The mean over at most `queries` documents, which keeps the cost linear.
    """
    sizes = np.bincount(classes)[classes]
    eligible = np.flatnonzero((sizes > 1) & (sizes < len(classes)))
    chosen = np.random.default_rng(0).permutation(eligible)[:queries]
    shares = []
    for span in spans(len(chosen), max(1, _CELLS_AT_ONCE // max(rows.shape))):
        cosines = rows @ _dense(rows[chosen[span]]).T
        for query, column in zip(chosen[span], cosines.T, strict=True):
            same = classes == classes[query]
            others = column[~same]
            same[query] = False
            shares.append(share_above(column[same], others))
    return float(np.mean(shares)) if shares else float("nan")


def share_above(first: Array, second: Array) -> float:
    """The share of pairs in which the value from `first` is strictly the greater."""
    return float(np.searchsorted(np.sort(second), first).mean() / len(second))


def scatter_ratio(rows: Matrix, classes: Array) -> float:
    """Class means' mean distance from the overall mean, over documents' from their class mean."""
    sizes = np.bincount(classes)
    means = _dense(group_sums(rows, classes)) / sizes[:, None]
    between = row_norms(means - sizes @ means / len(classes)).mean()
    dots = (rows @ means.T)[np.arange(len(classes)), classes]
    squares = row_norms(rows) ** 2 - 2 * dots + row_norms(means)[classes] ** 2
    within = np.sqrt(np.maximum(squares, 0)).mean()
    return float(between / within) if within > 1e-3 else float("nan")


def _dense(matrix: Matrix) -> Array:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)
