"""Clusters as Gaussians that share one covariance."""

import numpy as np

from gistmap.arrays import Array, group_sums


def means_of(points: Array, labels: Array, k: int) -> tuple[Array, Array]:
    """Each cluster's mean and size."""
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    return group_sums(points, labels, k) / np.maximum(sizes, 1)[:, None].astype(points.dtype), sizes


def whitening(points: Array, means: Array, sizes: Array, scatter: Array | None = None) -> Array:
    """A map after which the spread within clusters is the same in every direction."""
    scatter = points.T @ points if scatter is None else scatter
    within = (scatter - means.T @ (means * sizes[:, None])) / max(len(points) - len(means), 1)
    variances, directions = np.linalg.eigh(within.astype(np.float64))
    # Few points cannot tell a narrow direction from an unseen one.
    shrinkage = 0.05 + points.shape[1] / len(points)
    floor = shrinkage * max(variances.mean(), 1e-3 / points.shape[1])
    return np.asarray(directions / np.sqrt(np.maximum(variances, 0) + floor), points.dtype)


def scores(points: Array, means: Array, sizes: Array, own: Array) -> Array:
    """Log-likelihoods of whitened points, each left out of its `own` cluster first."""
    distances = points @ (-2 * means.T)
    distances += np.square(points).sum(axis=1)[:, None]
    distances += np.square(means).sum(axis=1)
    rows = np.flatnonzero(own >= 0)
    size = sizes[own[rows]]
    # Without the point the mean moves away by n / (n - 1); a mean of few is also less sure.
    distances[rows, own[rows]] *= size / np.maximum(size - 1, 1) * (size + 1) / np.maximum(size, 1)
    distances *= -0.5 * (sizes / (sizes + 1) + (sizes == 0)).astype(distances.dtype)
    return np.asarray(distances)
