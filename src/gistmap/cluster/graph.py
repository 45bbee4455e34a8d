"""The nearest-neighbour graph."""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Sparse, kernel, scale_rows
from gistmap.parallel import map_threads, spans

_BLOCK = 256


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


def edges(found: Array, weights: Array) -> Sparse:
    """A square matrix with a row for each list of neighbours."""
    ends = np.arange(len(found) + 1, dtype=np.int32) * found.shape[1]
    entries = (weights.astype(np.float32).ravel(), found.flatten(), ends)
    return sparse.csr_array(entries, shape=(len(found), len(found)))


def walk(graph: Sparse) -> Sparse:
    """Rows scaled to sum to one, so that a product averages over neighbours."""
    return scale_rows(graph, 1 / np.maximum(graph.sum(axis=1), 1e-12))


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
    last = found.shape[1] - 1
    for row in range(len(tile)):
        floor = products[row, last]
        for column in range(tile.shape[1]):
            product = tile[row, column]
            if product > floor:
                place = last
                while place > 0 and products[row, place - 1] < product:
                    products[row, place] = products[row, place - 1]
                    found[row, place] = found[row, place - 1]
                    place -= 1
                products[row, place], found[row, place] = product, first + column
                floor = products[row, last]
