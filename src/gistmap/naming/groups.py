"""Groups of texts, and the stems that set each apart."""

from dataclasses import dataclass

import numpy as np

from gistmap.arrays import Array, Sparse, group_sums, rows_of, scale_rows, unit_rows, with_values

_DISCOUNT = 0.8
"""Less than one, so that "card" can stand in a name although a whole corpus is about cards."""


@dataclass(frozen=True, eq=False)
class Groups:
    labels: Array
    sizes: Array
    weights: Sparse
    """Unit rows over stems: how far the group's mean TF-IDF exceeds that of the texts around it."""
    shares: Sparse
    """The share of the group's texts that hold each stem."""


def contrast(
    tfidf: Sparse, labels: Array, count: int, family_of_group: Array | None = None
) -> Groups:
    """Compare each group with the rest of its family, or else with all other texts."""
    sizes = np.bincount(labels[labels >= 0], minlength=count)
    sums = group_sums(tfidf, labels, count)
    sums.sort_indices()
    rows = rows_of(sums)
    totals = family_totals(tfidf, sums, family_of_group)
    if family_of_group is None:
        family_sizes = np.full(count, len(labels))
    else:
        family_sizes = np.bincount(family_of_group, sizes)[family_of_group]
    outside = (totals - sums.data) / np.maximum(family_sizes - sizes, 1)[rows]
    excess = np.maximum(sums.data / sizes[rows] - _DISCOUNT * outside, 1e-6)
    holding = group_sums(with_values(tfidf, np.ones_like(tfidf.data)), labels, count)
    shares = scale_rows(holding, 1 / np.maximum(sizes, 1))
    return Groups(labels, sizes, unit_rows(with_values(sums, excess)), shares)


def family_totals(by_text: Sparse, sums: Sparse, family_of_group: Array | None) -> Array:
    """For each entry of the groups' sums, the sum over its family, or else over all texts."""
    if family_of_group is None:
        totals = np.bincount(by_text.indices, by_text.data, by_text.shape[1])
        return np.asarray(totals[sums.indices])
    return look_up(group_sums(sums, family_of_group), family_of_group[rows_of(sums)], sums.indices)


def look_up(matrix: Sparse, rows: Array, columns: Array) -> Array:
    """The values at these places, which broadcast; zero where the column is -1."""
    rows, columns = np.broadcast_arrays(rows, columns)
    values, present = np.zeros(rows.shape), columns >= 0
    if present.any():
        matrix.sum_duplicates()  # sorts each row, which allows a binary search
        values[present] = matrix[rows[present], columns[present]]
    return values


def best_of_each(rows: Array, scores: Array, count: int) -> Array:
    """The places of each row's `count` highest scores, by row and then best first."""
    order = np.argsort(rows - scores / (2 * scores.max(initial=0) + 1e-9), kind="stable")
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    return order[ranks < count]
