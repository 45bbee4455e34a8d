"""Ridge regression from sparse rows to vectors."""

import numpy as np

from gistmap.arrays import Array, Sparse, row_norms

_RIDGE, _ROUNDS = 1.0, 6


def regress(inputs: Sparse, vectors: Array, directions: int) -> tuple[Array, Array, Array]:
    """Weights, a basis and a centre: `inputs @ weights @ basis + centre` is near `vectors`."""
    centre = vectors.mean(axis=0)
    centred = vectors - centre
    basis = np.linalg.eigh(centred.T @ centred)[1][:, -directions:]
    return _ridge(inputs, centred @ basis), basis.T, centre


def _ridge(inputs: Sparse, targets: Array) -> Array:
    """Preconditioned conjugate gradients, for all the target columns at once."""
    transposed = inputs.T.tocsr()
    scale = 1 / (row_norms(transposed)[:, None] ** 2 + _RIDGE)
    residual = transposed @ targets
    weights, step = np.zeros_like(residual), residual * scale
    size = (residual * step).sum(axis=0)
    for _ in range(_ROUNDS):
        change = transposed @ (inputs @ step) + _RIDGE * step
        length = size / np.maximum((step * change).sum(axis=0), 1e-30)
        weights += length * step
        residual -= length * change
        size, before = (residual**2 * scale).sum(axis=0), size
        step = residual * scale + size / np.maximum(before, 1e-30) * step
    return np.asarray(weights)
