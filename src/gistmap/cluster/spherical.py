"""Spherical k-means: the partition with the greatest sum of cosines to its centroids.

Rows move one at a time, each move judged by its exact effect on that sum (the "first variation"
of Dhillon, Guan and Kogan). A batch update lets a sparse row's own words hold it in whichever
cluster it started, and stops far short of this.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Matrix, Sparse, kernel, row_norms, unit_rows
from gistmap.parallel import map_threads

_MAX_PASSES = 30
_SETTLED = 0.002
"""A run ends when a pass moves no more than this share of the rows."""


def spherical_kmeans(
    matrix: Matrix, k: int, seed: int = 0, starts: int = 10, advance: Callable[[int], object] = int
) -> Array:
    """The best of `starts` runs: `k` clusters, or one for each row if there are fewer rows.

    Rows of zeros join the largest cluster. `advance` is told of each finished run.
    """
    k = min(k, matrix.shape[0])
    live = row_norms(matrix) > 0
    if live.sum() < k:
        live[:] = True
    rows = _unit_sparse(matrix)[live]
    seeds = np.random.SeedSequence(seed).spawn(starts)

    def run(start: np.random.SeedSequence) -> tuple[float, Array]:
        random = np.random.default_rng(start)
        return _descend(rows, random.permutation(rows.shape[0]) % k, k, random)

    most, best = -1.0, np.zeros(0, np.int64)
    for cosines, found in map_threads(run, seeds):
        if cosines > most:
            most, best = cosines, found
        advance(1)
    labels = np.full(matrix.shape[0], np.bincount(best, minlength=1).argmax())
    labels[live] = best
    return labels


def improve(matrix: Matrix, labels: Array, k: int, seed: int = 0) -> Array:
    """Continue spherical k-means from a partition."""
    return _descend(_unit_sparse(matrix), labels, k, np.random.default_rng(seed))[1]


def bisecting_kmeans(matrix: Matrix, k: int, seed: int = 0, trials: int = 5) -> Array:
    """Split the largest cluster in two until there are `k`."""
    labels = np.zeros(matrix.shape[0], np.int64)
    for new in range(1, min(k, matrix.shape[0])):
        rows = np.flatnonzero(labels == np.bincount(labels).argmax())
        labels[rows[spherical_kmeans(matrix[rows], 2, seed + new, trials) == 1]] = new
    return labels


def _unit_sparse(matrix: Matrix) -> Sparse:
    return unit_rows(sparse.csr_array(matrix, dtype=np.float32))


def _descend(
    rows: Sparse, start: Array, k: int, random: np.random.Generator
) -> tuple[float, Array]:
    """The sum of cosines and the labels that single moves reach from `start`."""
    labels = start.astype(np.int64)
    sums = np.zeros((rows.shape[1], k), np.float32)
    # Unsigned indices spare the compiled loop its test for negative ones.
    entries = (rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data)
    _add_rows(entries, labels, sums)
    squares = np.einsum("ij,ij->j", sums, sums, dtype=np.float64)
    order = random.permutation(len(labels))
    sizes, dots = np.bincount(labels, minlength=k), np.empty(k, np.float32)
    for _ in range(_MAX_PASSES):
        if _move_rows(entries, order, labels, sums, squares, sizes, dots) <= _SETTLED * len(labels):
            break
    return float(np.sqrt(np.maximum(squares, 0)).sum()), labels


@kernel
def _add_rows(entries: tuple[Array, Array, Array], labels: Array, sums: Array) -> None:
    offsets, columns, values = entries
    for row in range(len(labels)):
        for entry in range(offsets[row], offsets[row + 1]):
            sums[columns[entry], labels[row]] += values[entry]


@kernel
def _move_rows(
    entries: tuple[Array, Array, Array],
    order: Array,
    labels: Array,
    sums: Array,
    squares: Array,
    sizes: Array,
    dots: Array,
) -> int:
    """One pass. A cluster's sum of cosines is the length of its sum, the root of `squares`."""
    offsets, columns, values = entries
    k = len(squares)
    moves = 0
    for row in order:
        old = labels[row]
        if sizes[old] == 1:
            continue
        for cluster in range(k):
            dots[cluster] = 0
        own = 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            column, value = columns[entry], values[entry]
            own += value * value
            for cluster in range(k):
                dots[cluster] += value * sums[column, cluster]
        without = max(squares[old] - 2 * dots[old] + own, 0.0)
        new, best = old, np.sqrt(squares[old]) - np.sqrt(without) + 1e-6
        for cluster in range(k):
            joined = max(squares[cluster] + 2 * dots[cluster] + own, 0.0)
            gain = np.sqrt(joined) - np.sqrt(squares[cluster])
            if cluster != old and gain > best:
                new, best = cluster, gain
        if new != old:
            for entry in range(offsets[row], offsets[row + 1]):
                sums[columns[entry], old] -= values[entry]
                sums[columns[entry], new] += values[entry]
            squares[old], squares[new] = without, max(squares[new] + 2 * dots[new] + own, 0.0)
            sizes[old] -= 1
            sizes[new] += 1
            labels[row] = new
            moves += 1
    return moves
