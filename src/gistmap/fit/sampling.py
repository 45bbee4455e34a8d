"""Choosing the texts to learn from, so that rare topics keep their members."""

import numpy as np

from gistmap.arrays import Array
from gistmap.cluster.graph import nearest

_ANCHORS, _RANK = 1000, 10
_RESERVED = 0.1


def thin(points: Array, size: int) -> Array:
    """`size` of the rows, ascending. The points come in an order that is as good as random.

    A point's region is sparse if it has to reach far to take in a hundredth of all points. The
    sparsest are all kept, and the rest of the sample is uniform.
    """
    density = nearest(points, points[:_ANCHORS], _RANK)[1][:, -1]
    density[~points.any(axis=1)] = np.inf  # nothing is known of these texts
    is_common = np.ones(len(points), bool)
    is_common[np.argsort(density, kind="stable")[: round(_RESERVED * size)]] = False
    return np.sort(np.argsort(is_common, kind="stable")[:size])
