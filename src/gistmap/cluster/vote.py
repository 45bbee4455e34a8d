"""A consensus of partitions that lets clusters differ widely in size."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, group_sums, one_hot, renumber

_SPARE_CELLS = 200


def group_average(runs: Sequence[Array], k: int) -> Array:
    """Join the rows that the runs most often put together, until `k` groups are left.

    Rows on which all runs agree form a cell. Only the largest cells are agglomerated, after the
    other rows have joined the nearest, so the cost is linear in the rows. No group is
    under half the size of the smallest cluster in the runs with the fewest.
    """
    memberships = sparse.hstack([one_hot(labels) for labels in runs], format="csr")
    signature = np.zeros(len(runs[0]), np.int64)
    for labels in runs:
        signature = renumber(signature * (labels.max() + 1) + labels)
    _, first, sizes = np.unique(signature, return_index=True, return_counts=True)
    leaders = first[np.argsort(-sizes, kind="stable")[: k + _SPARE_CELLS]]
    cells = (memberships @ memberships[leaders].T.toarray()).argmax(axis=1)
    sizes = np.bincount(cells).astype(np.float32)
    profiles = group_sums(memberships, cells).toarray() / sizes[:, None]
    fewest = min(labels.max() for labels in runs)
    least = min(np.bincount(labels).min() for labels in runs if labels.max() == fewest) / 2
    groups = _large_groups(profiles @ profiles.T, sizes, k, least)[cells]
    means = group_sums(memberships, groups).toarray() / np.bincount(groups[groups >= 0])[:, None]
    closeness = memberships @ means.T.astype(np.float32)
    return np.asarray(np.where(groups < 0, closeness.argmax(axis=1), groups))


def _large_groups(likeness: Array, sizes: Array, k: int, least: float) -> Array:
    """Each item's group at the last stage with `k` groups of `least` rows; -1 in smaller ones.

    Outliers join last, so the stage with `k` groups in all spends some of them on outliers.
    """
    wanted = k
    while wanted <= len(sizes):
        groups = join(likeness, sizes, wanted)
        is_large = np.bincount(groups, sizes) >= least
        if is_large.sum() == k:
            return renumber(np.where(is_large[groups], groups, -1))
        wanted += k - is_large.sum()
    return join(likeness, sizes, k)


def join(likeness: Array, sizes: Array, k: int, balance: float = 0, floor: float = -1) -> Array:
    """Each item's group after joining those of greatest mean likeness, down to `k` or `floor`.

    With `balance`, large groups wait for small ones.
    """
    likeness, sizes, group = likeness.copy(), sizes.astype(np.float32), np.arange(len(sizes))
    np.fill_diagonal(likeness, -np.inf)
    for _ in range(len(sizes) - k):
        appeal = likeness / np.add.outer(sizes, sizes) ** balance if balance else likeness
        first, second = divmod(int(appeal.argmax()), len(sizes))
        if likeness[first, second] <= floor:
            break
        total = sizes[first] + sizes[second]
        mean = (sizes[first] * likeness[first] + sizes[second] * likeness[second]) / total
        likeness[first] = likeness[:, first] = mean
        likeness[second] = likeness[:, second] = -np.inf
        sizes[first], group[group == second] = total, first
    return renumber(group)
