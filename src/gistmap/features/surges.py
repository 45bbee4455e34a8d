"""Messages that many rows repeat, and that no topic is about.

A method sees each text once, so to it a thousand copies are one stray.
"""

import numpy as np

from gistmap.arrays import Array, Matrix, members, renumber
from gistmap.cluster.vote import join
from gistmap.features.features import Features
from gistmap.features.similarity import comparable_rows, unrelated_cosine

_LEAST_COPIES, _MOST_REPEATED = 3, 300
_FEWEST_ROWS, _PLENTY_ROWS, _LEAST_SHARE = 10, 100, 0.01
"""A surge has a hundredth of the rows, within these bounds."""
_SAME_SUBJECT = {True: 0.45, False: 0.2}
_WITNESS = {True: 0.45, False: 0.4}
_SAME_MESSAGE = {True: 0.65, False: 0.5}
"""Cosines, above that of unrelated texts, with an encoder and without one."""
_WITNESSES = 3
_MOST_COMPARED = 20_000


def find_surges(features: Features, labels: Array, copies: Array, movable: Array) -> Array:
    """Each text's surge 0, 1, ..., or -1. Only `movable` texts form or join one.

    A surge is the repeated wordings of one subject, with their close variants. It is none if a
    few other texts of the topic that it has in `labels` are on that subject too.
    """
    surges = np.full(len(copies), -1)
    fewest = np.clip(_LEAST_SHARE * copies.sum(), _FEWEST_ROWS, _PLENTY_ROWS)
    by_copies = np.argsort(-copies * movable, kind="stable")[:_MOST_REPEATED]
    repeated = by_copies[(copies * movable)[by_copies] >= _LEAST_COPIES]
    if copies[repeated].sum() < fewest:
        return surges
    compared = np.union1d(repeated, np.arange(0, len(copies), len(copies) // _MOST_COMPARED + 1))
    some = features.take(compared)
    has_vectors, unrelated = bool(some.vectors.size), unrelated_cosine(some)
    points, own = comparable_rows(some), np.searchsorted(compared, repeated)
    likeness = (_dense(points[own] @ points.T) - unrelated) / (1 - unrelated)
    subjects = join(likeness[:, own], np.ones(len(own)), 1, floor=_SAME_SUBJECT[has_vectors])
    for wordings in members(subjects):
        texts, nearest = repeated[wordings], likeness[wordings].max(axis=0)
        if copies[texts].sum() < fewest:
            continue
        inside = (nearest >= _SAME_MESSAGE[has_vectors]) | np.isin(compared, texts)
        inside &= movable[compared] & (surges[compared] < 0)
        topic = np.bincount(labels[texts] + 1, copies[texts]).argmax() - 1
        witnesses = (labels[compared] == topic) & ~inside & (nearest >= _WITNESS[has_vectors])
        if topic < 0 or witnesses.sum() < _WITNESSES:
            surges[compared[inside]] = surges.max() + 1
    return renumber(surges)


def _dense(matrix: Matrix) -> Array:
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray())
