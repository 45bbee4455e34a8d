"""Leading singular directions, without scikit-learn's import time."""

import numpy as np
from scipy import sparse

from gistmap.arrays import Array, Matrix


def leading_components(matrix: Matrix, count: int, seed: int = 0, rounds: int = 3) -> Array:
    """Rows' coordinates (U times sigma) on the leading right singular vectors.

    Randomised subspace iteration (Halko, Martinsson and Tropp, 2011).
    """
    width = min(count + 10, *matrix.shape)
    transposed = matrix.T.tocsr() if sparse.issparse(matrix) else matrix.T
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[0], width), np.float32)
    for _ in range(rounds):
        basis = _orthonormal(matrix @ (transposed @ basis))
    projected = transposed @ basis
    variances, directions = np.linalg.eigh((projected.T @ projected).astype(np.float64))
    scaled = (directions * np.sqrt(np.maximum(variances, 0)))[:, ::-1][:, :count]
    return np.asarray(basis @ scaled.astype(np.float32), np.float32)


def principal(points: Array, count: int) -> Array:
    """Dense points on their `count` leading axes, exactly."""
    directions = np.linalg.eigh(points.T @ points)[1][:, ::-1][:, :count]
    return np.asarray(points @ np.ascontiguousarray(directions))


def explained(targets: Array, predictors: Array) -> float:
    """The sum of squares of `targets` that a linear regression on `predictors` accounts for."""
    return float(np.square(_orthonormal(predictors).T @ targets).sum())


def _orthonormal(columns: Array) -> Array:
    """An orthonormal basis by the Gram matrix, far faster than QR for tall matrices."""
    precise = columns.astype(np.float64)
    variances, directions = np.linalg.eigh(precise.T @ precise)
    kept = variances > variances.max(initial=0) * 1e-12
    return np.asarray(precise @ (directions[:, kept] / np.sqrt(variances[kept])), np.float32)
