"""Ward's agglomeration for weighted points, which SciPy's does not take."""

import numpy as np

from gistmap.arrays import Array, renumber


def ward(points: Array, weights: Array, k: int) -> Array:
    """Labels after the merges that add least to the weighted squared distances, down to `k`.

    The weights are positive. Time and memory grow with the square of the number of points.
    """
    weights, groups = weights.astype(np.float64), np.arange(len(points))
    squares = np.square(points).sum(axis=1)
    costs = squares[:, None] + squares - 2 * points @ points.T
    costs = costs * (np.outer(weights, weights) / np.add.outer(weights, weights))
    np.fill_diagonal(costs, np.inf)
    partners = costs.argmin(axis=1)
    for _ in range(len(points) - k):
        first = costs[np.arange(len(points)), partners].argmin()
        pair = [first, partners[first]]
        # The update of Lance and Williams (1967).
        joined = ((weights[pair, None] + weights) * costs[pair]).sum(axis=0)
        joined = (joined - weights * costs[*pair]) / (weights[pair].sum() + weights)
        costs[first] = costs[:, first] = joined
        costs[pair[1]] = costs[:, pair[1]] = np.inf
        weights[first] += weights[pair[1]]
        groups[groups == pair[1]] = first
        stale = np.flatnonzero((partners == first) | (partners == pair[1]))
        partners[stale] = costs[stale].argmin(axis=1)
        partners[pair[1]] = pair[1]
    return renumber(groups)
