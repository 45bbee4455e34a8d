"""The nearest-neighbour graph."""

from typing import Any

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, kernel, rows_of, scale_rows, unit_rows
from gistmap.parallel import map_threads, spans

_BLOCK = 256
_QUERY_ENTRIES, _POSTINGS = 32, 150


def nearest(queries: Array, points: Array, count: int) -> tuple[Array, Array]:
    """Each query's `count` points of greatest dot product, best first, and those products."""
    count = min(count, len(points))
    found = np.zeros((len(queries), count), np.int32)
    products = np.full((len(queries), count), -1e30, np.float32)

    def search(rows: slice) -> None:
        # Tiles small enough to be scanned while they are still in the cache.
        for columns in spans(len(points), 4 * _BLOCK):
            tile = queries[rows] @ points[columns].T
            _keep_best(tile, columns.start, found[rows], products[rows])

    list(map_threads(search, spans(len(queries), _BLOCK)))
    return found, products


def neighbours(points: Array, count: int) -> tuple[Array, Array]:
    """`nearest` among the points themselves, leaving each point out of its own list."""
    found, products = nearest(points, points, count + 1)
    others = found != np.arange(len(points))[:, None]
    others[others.all(axis=1), -1] = False  # a point can lose its own place to its twins
    shape = (len(points), found.shape[1] - 1)
    return found[others].reshape(shape), products[others].reshape(shape)


def sparse_neighbours(rows: Sparse, count: int) -> tuple[Array, Array]:
    """`neighbours` for sparse rows, approximately: by each row's and column's heaviest entries.

    That makes the cost linear. A list with too few is filled with the row itself, at product 0.
    """
    queries, postings = _heaviest(rows, _QUERY_ENTRIES), _heaviest(rows.T.tocsr(), _POSTINGS)
    found = np.repeat(np.arange(rows.shape[0], dtype=np.int32)[:, None], count, axis=1)
    products = np.zeros(found.shape, np.float32)

    def search(some: slice) -> None:
        scores = queries[some] @ postings
        columns, values = scores.indices.astype(np.int32), scores.data.astype(np.float32)
        ends = scores.indptr.astype(np.int64)
        _keep_best_entries(ends, columns, values, some.start, found[some], products[some])

    list(map_threads(search, spans(rows.shape[0], 4 * _BLOCK)))
    return found, products


def _heaviest(matrix: Sparse, most: int) -> Sparse:
    lengths = np.diff(matrix.indptr)
    row = rows_of(matrix)
    order = np.argsort(row - matrix.data / (2.0 * matrix.data.max(initial=1)), kind="stable")
    kept = order[np.arange(len(row)) - matrix.indptr[row] < most]
    ends = np.concatenate([[0], np.cumsum(np.minimum(lengths, most))]).astype(np.int32)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], ends), shape=matrix.shape)


def edges(found: Array, weights: Array) -> Sparse:
    """A square matrix with a row for each list of neighbours."""
    ends = np.arange(len(found) + 1, dtype=np.int32) * found.shape[1]
    entries = (weights.astype(np.float32).ravel(), found.flatten(), ends)
    return sparse.csr_array(entries, shape=(len(found), len(found)))


def walk(graph: Sparse) -> Sparse:
    """Rows scaled to sum to one, so that a product averages over neighbours."""
    return scale_rows(graph, 1 / np.maximum(graph.sum(axis=1), 1e-12))


def smooth(points: Array, steps: Sparse, times: int) -> Array:
    """Unit points, each replaced `times` over by the mean of its neighbours in the walk `steps`."""
    points = np.ascontiguousarray(points)
    for _ in range(times):
        points = steps @ points
    return np.asarray(unit_rows(points))


def neighbour_graph(points: Array) -> Sparse:
    if len(points) < 2:
        return edges(np.zeros((len(points), 1), np.int32), np.ones((len(points), 1)))
    return fuzzy_graph(*neighbours(points, neighbour_count(len(points))))


def neighbour_count(rows: int) -> int:
    """Fifteen, or fewer where that would reach beyond a small corpus's own topics."""
    return int(np.clip(np.sqrt(rows), 2, 15))


def fuzzy_graph(found: Array, products: Array) -> Sparse:
    """Symmetric weights that fade with distance at each point's own scale, as UMAP's do."""
    beyond = products[:, :1] - products
    scale = np.ones((len(found), 1), np.float32)
    wanted = np.log2(found.shape[1] + 1)
    for step in 2.0 ** (8 / 2 ** np.arange(9)):
        too_wide = np.exp(-beyond / scale).sum(axis=1, keepdims=True) > wanted
        scale *= np.where(too_wide, 1 / step, step).astype(np.float32)
    directed = edges(found, np.exp(-beyond / scale))
    return (directed + directed.T - directed * directed.T).tocsr()


@kernel
def _keep_best(tile: Array, first: int, found: Array, products: Array) -> None:
    for row in range(len(tile)):
        floor = products[row, -1]
        for start in range(0, tile.shape[1], 64):
            # Most stretches hold nothing better, which a count finds out many at a time.
            stretch, better = tile[row, start : start + 64], np.int32(0)
            for column in range(len(stretch)):
                better += np.int32(stretch[column] > floor)
            for column in range(len(stretch) if better else 0):
                if stretch[column] > floor:
                    floor = _insert(found, products, row, first + start + column, stretch[column])


@kernel
def _keep_best_entries(
    ends: Array, columns: Array, values: Array, first: int, found: Array, products: Array
) -> None:
    for row in range(len(found)):
        floor = products[row, -1]
        for entry in range(ends[row], ends[row + 1]):
            if values[entry] > floor and columns[entry] != first + row:
                floor = _insert(found, products, row, np.int64(columns[entry]), values[entry])


@kernel
def _insert(found: Array, products: Array, row: int, point: Any, product: float) -> Any:
    """Put a point in its place in a row's list, and return the list's new lowest product."""
    place = found.shape[1] - 1
    while place > 0 and products[row, place - 1] < product:
        products[row, place], found[row, place] = products[row, place - 1], found[row, place - 1]
        place -= 1
    products[row, place], found[row, place] = product, point
    return products[row, -1]
