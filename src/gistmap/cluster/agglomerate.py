"""Group-average agglomerative clustering under any similarity."""

from collections.abc import Callable

import numpy as np

from gistmap.arrays import Array, Sparse, one_hot, renumber
from gistmap.parallel import map_threads, spans

EXACT_UP_TO = 4000
"""More rows than this are agglomerated by a sample of this size, and the rest assigned."""
_BLOCK = 500
_SMALLEST_SHARE = 0.25

Similarity = Callable[[Sparse, Sparse], Array]
"""Each row of the first matrix against each row of the second."""


def agglomerate(
    rows: Sparse,
    similarity: Similarity,
    k: int = 0,
    threshold: float = 0.5,
    seed: int = 0,
    exact_up_to: int = EXACT_UP_TO,
) -> Array:
    """`k` clusters; or with no `k`, merge while the mean similarity is at least `threshold`.

    Under the threshold, a row that joins no other is labelled -1.
    """
    count = rows.shape[0]
    chosen = np.sort(np.random.default_rng(seed).permutation(count)[: max(exact_up_to, k)])
    sample = rows[chosen]
    pairs = np.concatenate(
        list(map_threads(lambda span: similarity(sample[span], sample), spans(len(chosen), _BLOCK)))
    )
    merges, levels = merge_tree(pairs)
    labels = np.full(count, -1)
    labels[chosen] = _cut_at(merges, k) if k else _cut_below(merges, levels, threshold)
    shares = one_hot(labels[chosen])
    shares = shares * (1 / shares.sum(axis=0))
    waiting = np.flatnonzero(labels < 0) if k else np.setdiff1d(np.arange(count), chosen)

    def assign(span: slice) -> None:
        means = similarity(rows[waiting[span]], sample) @ shares
        fits = means.max(axis=1) >= (-np.inf if k else threshold)
        labels[waiting[span]] = np.where(fits, means.argmax(axis=1), -1)

    if shares.nnz:
        list(map_threads(assign, spans(len(waiting), _BLOCK)))
    return labels


def merge_tree(pairs: Array) -> tuple[Array, Array]:
    """Each merge's two nodes and their mean similarity. Merge `i` makes node `len(pairs) + i`."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    if len(pairs) < 2:
        return np.empty((0, 2), int), np.empty(0)
    condensed = squareform(pairs, checks=False).astype(np.float64)
    top = condensed.max()
    tree = linkage(np.subtract(top, condensed, out=condensed), "average")
    return tree[:, :2].astype(int), top - tree[:, 2]


def _cut_below(merges: Array, levels: Array, threshold: float) -> Array:
    labels = _groups(merges, int((levels >= threshold - 1e-7).sum()))
    return renumber(np.where(np.bincount(labels)[labels] > 1, labels, -1))


def _cut_at(merges: Array, k: int) -> Array:
    """The latest stage with `k` clusters of some size; the rows of smaller ones get -1.

    Outliers merge last, so the stage with `k` clusters in all is one giant and some strays.
    """
    count = len(merges) + 1
    sizes = np.ones(count + len(merges), int)
    for place, pair in enumerate(merges):
        sizes[count + place] = sizes[pair].sum()
    for smallest in range(max(int(_SMALLEST_SHARE * count / k), 1), 1, -1):
        large = sizes >= smallest
        stages = np.flatnonzero(np.cumsum(large[count:] - large[merges].sum(axis=1)) == k)
        if len(stages):
            labels = _groups(merges, stages[-1] + 1)
            return renumber(np.where(np.bincount(labels)[labels] >= smallest, labels, -1))
    return _groups(merges, max(count - k, 0))


def _groups(merges: Array, done: int) -> Array:
    """Each row's cluster after the first `done` merges."""
    count = len(merges) + 1
    tops = np.arange(count + done)
    for place in reversed(range(done)):
        tops[merges[place]] = tops[count + place]
    return renumber(tops[:count])
