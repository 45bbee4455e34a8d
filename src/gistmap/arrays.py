"""Array types and the few operations that every layer needs."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import blake2b
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any
"""A `scipy.sparse.csr_array`; SciPy ships no types."""
Matrix: TypeAlias = Any
"""An `Array` or a `Sparse`."""

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with Numba on first call, keep the code on disk, and release the GIL."""
    import numba

    compiled = numba.njit(nogil=True, fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder that we may write to: compile each time
        compiled.enable_caching()
    return cast(Function, compiled)


def row_norms(matrix: Matrix) -> Array:
    if sparse.issparse(matrix):
        return np.asarray(np.sqrt(matrix.power(2).sum(axis=1))).ravel()
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)))


def scale_rows(matrix: Matrix, factors: Array) -> Matrix:
    if not sparse.issparse(matrix):
        return matrix * factors[:, None]
    scaled = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return with_values(matrix, scaled)


def with_values(matrix: Sparse, values: Array) -> Sparse:
    """The same pattern of entries, holding other values."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: Matrix) -> Matrix:
    """Rows scaled to length one; zero rows stay zero."""
    return scale_rows(matrix, 1 / np.maximum(row_norms(matrix), 1e-12))


def on_grid(values: Array) -> Array:
    """Rounded so that their products and sums are exact, and so the same in any batch."""
    return np.asarray(np.round(values.astype(np.float64) * 2.0**12) / 2.0**12)


def one_hot(labels: Array, width: int | None = None) -> Sparse:
    """A row for each label with a one in its column; a negative label gives an empty row."""
    present = labels >= 0
    ends = np.concatenate([[0], np.cumsum(present)]).astype(np.int32)
    entries = (np.ones(ends[-1], np.float32), labels[present].astype(np.int32), ends)
    columns = int(labels.max(initial=-1)) + 1 if width is None else width
    return sparse.csr_array(entries, shape=(len(labels), columns))


def group_sums(matrix: Matrix, labels: Array, groups: int | None = None) -> Matrix:
    """The sum of each label's rows."""
    return one_hot(labels, groups).T.tocsr() @ matrix


def members(labels: Array, groups: int | None = None) -> list[Array]:
    """The rows of each label 0, 1, ..., in order."""
    rows = one_hot(labels, groups).T.tocsr()
    return np.split(rows.indices, rows.indptr[1:-1]) if rows.shape[0] else []


def renumber(labels: Array) -> Array:
    """Labels 0, 1, ... without gaps; negative ones become -1."""
    used = np.unique(labels[labels >= 0])
    return np.where(labels >= 0, np.searchsorted(used, labels), -1)


def compact(ids: Array) -> tuple[Array, Array]:
    """As `renumber` for ids that are not far apart, but faster; and the distinct ids, ascending."""
    used = np.flatnonzero(np.bincount(ids[ids >= 0])).astype(np.int32)
    places = np.full(ids.max(initial=0) + 2, -1, np.int32)
    places[used] = np.arange(len(used))
    return places[ids], used


def used_columns(matrix: Sparse) -> tuple[Sparse, Array]:
    """The matrix without its empty columns, and the places of the others."""
    columns, used = compact(matrix.indices)
    shape = (matrix.shape[0], len(used))
    return sparse.csr_array((matrix.data, columns, matrix.indptr), shape), used


def column_sums(matrix: Sparse, labels: Array, groups: int) -> Sparse:
    """The sum of each label's columns, with every row's entries in order."""
    sums = matrix @ one_hot(labels, groups)
    sums.sort_indices()
    return sums


def rows_of(matrix: Sparse) -> Array:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def find(keys: Array, wanted: Array, order: Array | None = None) -> Array:
    """Each wanted key's place in `keys`, or -1. `keys` is sorted, or `order` sorts it."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.minimum(np.searchsorted(keys, wanted, sorter=order), len(keys) - 1)
    places = places if order is None else order[places]
    return np.where(keys[places] == wanted, places, -1)


def text_keys(texts: Iterable[str]) -> Array:
    """A 64-bit hash of each text. Models and packs store these, so they must never change."""
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def rank_in_group(groups: Array, values: Array | None = None) -> Array:
    """0 for the largest value of each group, or else its first item, 1 for the next, and so on."""
    order = np.lexsort((groups,) if values is None else (-values, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks
