"""Laying groups of points over each other."""

import numpy as np

from gistmap.arrays import Array, members, unit_rows
from gistmap.cluster.graph import nearest

_COMPARED, _ROUNDS = 1500, 3
_ALIKE = 0.5
_DOUBT = 20  # in pairs: a few do not move a whole group


def aligned(points: Array, groups: Array) -> Array:
    """Unit points, with each group shifted onto the largest.

    The shift is measured on pairs that are each other's nearest. The groups' means would not do:
    they also differ when a group has a cluster to itself.
    """
    main, *others = sorted(filter(len, members(groups)), key=len, reverse=True)
    points, targets = points.copy(), points[main[:_COMPARED]]
    for rows in others * _ROUNDS:
        some = points[rows[:_COMPARED]]
        there, likeness = (each[:, 0] for each in nearest(some, targets, 1))
        mutual = nearest(targets, some, 1)[0][there, 0] == np.arange(len(some))
        pairs = np.flatnonzero(mutual & (likeness > _ALIKE))
        points[rows] -= (some[pairs] - targets[there[pairs]]).sum(axis=0) / (len(pairs) + _DOUBT)
    return np.asarray(unit_rows(points - points.mean(axis=0)))
