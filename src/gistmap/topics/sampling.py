"""Choosing the texts to learn from, so that rare topics keep their members."""

import numpy as np

from gistmap.arrays import Array
from gistmap.cluster.graph import nearest

_ANCHORS = 8000
_CLOSE_RANK = 4
_RARE_SHARE = 0.01
_RESERVED = 0.2


def thin(points: Array, size: int) -> Array:
    """`size` of the rows, ascending. The points come in an order that is as good as random.

    A member of a small topic has close neighbours, but not many: the likeness falls steeply before
    a hundredth of all points is reached. Those with the steepest fall are all kept, and the rest
    of the sample is uniform.
    """
    if len(points) <= size:
        return np.arange(len(points))
    far_rank = 10
    close = nearest(points, points[-_ANCHORS:], _CLOSE_RANK + 1)[1]
    is_anchor = np.arange(len(points)) >= len(points) - _ANCHORS  # and so its own neighbour
    close = np.where(is_anchor, close[:, -1], close[:, -2])
    far = nearest(points, points[: round(far_rank / _RARE_SHARE)], far_rank)[1][:, -1]
    rare = np.zeros(len(points), bool)
    rare[np.argsort(far - close, kind="stable")[: round(_RESERVED * size)]] = True
    return np.sort(np.argsort(~rare, kind="stable")[:size])
